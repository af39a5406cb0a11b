//! `grundy plot`

use std::path::PathBuf;

use grundy::Measure;
use grundy::report::plot;

use crate::args::{GameArgs, RangeArgs};
use crate::failure::Result;
use crate::picture::{self, Format};
use crate::session::Session;

/// Draw the values: against the heap, or as a heat map over two coordinates
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy plot kayles 0..200 -o kayles.svg\n  grundy plot wythoff 0..200 0..200 -o wythoff.png"
)]
pub struct Plot {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    ranges: RangeArgs,
    /// The file to write: SVG or PNG, by its ending
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to draw for each state
    #[arg(long, default_value = "sg")]
    of: Of,
    /// The words above the picture [default: the game's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Of {
    /// The Sprague-Grundy value
    Sg,
    /// Whether the player to move wins, loses or draws
    Outcome,
    /// The length of play when the winner hurries and the loser delays
    Remoteness,
}

impl Plot {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("plot", "`grundy table --json` gives the same values")?;
        let format = Format::of(&self.output, ".svg or .png")?;
        let (game, mut solver) = session.open(&self.game)?;
        let measure = match self.of {
            Of::Sg => Measure::Value,
            Of::Outcome => Measure::Outcome,
            Of::Remoteness => Measure::Remoteness,
        };
        let table =
            solver.table(&plot::ranges(&solver, &self.ranges.written, measure)?, measure)?;
        session.conclude(&mut solver);
        let title =
            self.title.clone().unwrap_or_else(|| picture::title(&self.game, &game, &solver));
        let picture = plot::draw(&mut solver, &table, title, format.finest_cell())?;
        session.bar.clear();
        format.save(&picture, &self.output, session)
    }
}
