//! `grundy run`

use grundy::report::{Look, Overview};

use crate::args::GameArgs;
use crate::failure::Result;
use crate::session::Session;

/// Show one screen on a game: its first values, losing positions, period and start
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy run kayles\n  grundy run set_nim -p 'S={1,3,4}'")]
pub struct Run {
    #[command(flatten)]
    game: GameArgs,
}

impl Run {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("run", "`table`, `solve` and `period` print JSON")?;
        let (game, mut solver) = session.open(&self.game)?;
        let overview = Overview::of(&game, &mut solver)?;
        session.conclude(&mut solver);
        session.look.width = Look::default().width;
        session.print(&overview)
    }
}
