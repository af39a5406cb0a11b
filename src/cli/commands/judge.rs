//! `grundy judge`

use std::io::{self, Write};
use std::path::PathBuf;

use crate::args::{GameArgs, TrustArgs};
use crate::failure::Result;
use crate::files;
use crate::session::Session;

/// Run the game's `judge` block on an online judge's input
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo '3  2 4 7' | grundy judge acwing_891\n  grundy judge my.game input.txt"
)]
pub struct Judge {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    trust: TrustArgs,
    /// The input [default: standard input]
    file: Option<PathBuf>,
}

impl Judge {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("judge", "the `judge` block says what is printed")?;
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        let printed = match self.file.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => solver.judge(files::open(path)?)?,
            None => solver.judge(io::stdin().lock())?,
        };
        session.conclude(&mut solver);
        Ok(session.out.write_all(printed.as_bytes())?)
    }
}
