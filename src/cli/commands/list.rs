//! `grundy list`

use std::io::Write;

use grundy::Game;
use grundy::report::{Style, headline};
use serde_json::json;

use crate::args::FormatArgs;
use crate::failure::Result;
use crate::session::Session;

/// List the built-in games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy list")]
pub struct List {
    #[command(flatten)]
    format: FormatArgs,
}

impl List {
    pub fn run(&self, session: &mut Session) -> Result {
        let is_judge = |name: &str| name != Game::short_name(name);
        if self.format.is_json(&session.shared) {
            let games = Game::built_in().map(|(name, text)| json!({"name": Game::short_name(name), "summary": headline(text), "judge": is_judge(name)}));
            return session.print_json(&json!({"games": games.collect::<Vec<_>>()}));
        }
        let width =
            Game::built_in().map(|(name, _)| Game::short_name(name).len()).max().unwrap_or(0);
        for (heading, judges) in [("Games", false), ("\nPrograms for online judges", true)] {
            writeln!(session.out, "{}", session.painter.paint(Style::Strong, heading))?;
            for (name, text) in Game::built_in().filter(|(name, _)| is_judge(name) == judges) {
                writeln!(
                    session.out,
                    "  {:width$}  {}",
                    Game::short_name(name),
                    headline(text).unwrap_or_default()
                )?;
            }
        }
        Ok(())
    }
}
