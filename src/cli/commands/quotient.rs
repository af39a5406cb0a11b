//! `grundy quotient`

use grundy::Search;
use grundy::report::QuotientReport;

use super::period;
use crate::args::{FormatArgs, GameArgs};
use crate::failure::Result;
use crate::session::Session;

/// Find the misère quotient, which tells who wins every sum, and prove its period
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy quotient kayles
  grundy quotient 0.07 --max 33
  grundy quotient notakto 3x3")]
pub struct QuotientCommand {
    #[command(flatten)]
    game: GameArgs,
    /// Take just what can follow from this [default: every heap, or else the file's start]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    position: Vec<String>,
    /// The largest heap to take in [default: as many as 10 seconds allow]
    #[arg(long, value_name = "HEAP", value_parser = period::heap)]
    max: Option<i64>,
    #[command(flatten)]
    format: FormatArgs,
}

impl QuotientCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let given = (!self.position.is_empty()).then(|| solver.position(&self.position.join(" ")));
        let search = self.max.map_or(Search::Timed, Search::UpTo);
        let quotient = solver.quotient(given.transpose()?.as_ref(), search)?;
        session.conclude(&mut solver);
        session.show(&QuotientReport::new(quotient), &self.format)
    }
}
