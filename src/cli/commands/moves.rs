//! `grundy moves`

use grundy::report::MoveList;

use crate::args::{FormatArgs, GameArgs, PositionArgs};
use crate::failure::Result;
use crate::numbers;
use crate::session::Session;

/// List every legal move, with the value that it leaves and the line of its rule
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy moves kayles 5\n  grundy moves chomp '[3, 3]'")]
pub struct Moves {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// Cut the list short after this many
    #[arg(long, value_name = "N", default_value = "100000", value_parser = numbers::count)]
    max_moves: usize,
    #[command(flatten)]
    format: FormatArgs,
}

impl Moves {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let position = self.position.read(&solver)?;
        let moves = MoveList::of(&mut solver, position, self.max_moves)?;
        session.conclude(&mut solver);
        session.show(&moves, &self.format)
    }
}
