//! `grundy pattern`

use grundy::report::PatternReport;

use crate::args::{FormatArgs, GameArgs, Language, Of};
use crate::failure::Result;
use crate::session::Session;

/// Find a formula for the values, or for who wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy pattern 'take-from-set 1..n / 2'
  grundy pattern wythoff --of outcome --emit cpp
  grundy pattern 'param M = 3; take-from-set 1..M' --vary 'M in 1..8'")]
pub struct PatternCommand {
    #[command(flatten)]
    game: GameArgs,
    /// What the formula gives
    #[arg(long, default_value = "sg")]
    of: Of,
    /// Make an integer param an argument of the formula, and fit it for these values
    #[arg(long, value_name = "NAME in SET")]
    vary: Vec<String>,
    /// Print the formula as a source file
    #[arg(long, value_name = "LANGUAGE")]
    emit: Option<Language>,
    #[command(flatten)]
    format: FormatArgs,
}

impl PatternCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let measure = self.of.measure();
        let variations: Vec<&str> = self.vary.iter().map(String::as_str).collect();
        let pattern = solver.pattern(measure, &variations)?;
        session.conclude(&mut solver);
        let language = self.emit.map(Into::into);
        session.show(&PatternReport::new(pattern, measure, language)?, &self.format)
    }
}
