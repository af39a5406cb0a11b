//! `grundy period`

use grundy::Search;
use grundy::report::PeriodReport;

use crate::args::{FormatArgs, GameArgs, Of};
use crate::checkpoint::CheckpointArgs;
use crate::failure::Result;
use crate::numbers;
use crate::session::Session;

/// Find where the values of a one-heap game start to repeat, and prove that they go on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy period kayles
  grundy period 'take-from-set {4, 6, 11, 14}' --of outcome
  grundy period 0.6 --max 1e8 --checkpoint officers.ckpt")]
pub struct PeriodCommand {
    #[command(flatten)]
    game: GameArgs,
    /// What should repeat
    #[arg(long, default_value = "sg")]
    of: Of,
    /// The largest heap to compute [default: as many as 10 seconds allow]
    #[arg(long, value_name = "N", value_parser = heap)]
    max: Option<i64>,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn heap(text: &str) -> Result<i64, String> {
    numbers::natural(text).map(|heap| i64::try_from(heap).unwrap_or(i64::MAX))
}

impl PeriodCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let (of, search) = (self.of, self.max.map_or(Search::Timed, Search::UpTo));
        let period =
            self.checkpoint.around(&mut solver, |solver| solver.period(of.measure(), search))?;
        session.conclude(&mut solver);
        session.show(&PeriodReport::new(period, of.measure()), &self.format)
    }
}
