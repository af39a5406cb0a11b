//! `grundy plot`

use std::path::PathBuf;

use grundy::Measure;
use grundy::report::plot;

use crate::args::{GameArgs, PositionArgs};
use crate::failure::Result;
use crate::picture::{self, Format};
use crate::session::Session;

/// Draw the values: against the heap, as a heat map, or on the moves of a board or a graph
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy plot kayles 0..200 -o kayles.svg\n  grundy plot wythoff 0..200 0..200 -o wythoff.png\n  grundy plot cram 4x5 -o cram.png"
)]
pub struct Plot {
    #[command(flatten)]
    game: GameArgs,
    /// LO..HI (both included) or one number, for each coordinate [default: a screenful]; or a board
    /// or a graph [default: the file's `start`]
    #[arg(value_name = "RANGE|POSITION", allow_negative_numbers = true)]
    written: Vec<String>,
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
        let title =
            self.title.clone().unwrap_or_else(|| picture::title(&self.game, &game, &solver));
        let picture = if plot::is_of_position(&solver, &self.written) {
            let position = PositionArgs { words: self.written.clone() }.read(&solver)?;
            let picture = plot::moves(&mut solver, &position, measure, title)?;
            session.conclude(&mut solver);
            picture
        } else {
            let table = solver.table(&plot::ranges(&solver, &self.written, measure)?, measure)?;
            session.conclude(&mut solver);
            plot::draw(&mut solver, &table, title, format.finest_cell())?
        };
        session.bar.clear();
        format.save(&picture, &self.output, session)
    }
}
