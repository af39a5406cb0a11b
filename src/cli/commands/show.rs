//! `grundy show`

use std::io::Write;

use grundy::Game;

use crate::failure::Result;
use crate::lookup;
use crate::session::Session;

/// Print the rules of a built-in game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy show kayles > my.game")]
pub struct Show {
    /// A name from `grundy list`
    name: String,
}

impl Show {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("show", "`grundy list --json` describes the built-in games")?;
        let (_, text) = Game::find_built_in(&self.name)
            .ok_or_else(|| lookup::unknown(&self.name, "built-in game"))?;
        Ok(session.out.write_all(text.as_bytes())?)
    }
}
