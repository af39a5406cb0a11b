//! `grundy list`

use std::io::Write;

use grundy::Game;
use serde_json::json;

use crate::args::FormatArgs;
use crate::failure::Result;
use crate::json;
use crate::lookup::short_name;
use crate::output::STRONG;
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
        let is_judge = |name: &str| name != short_name(name);
        if self.format.is_json(&session.shared) {
            let games = Game::built_in().map(|(name, text)| json!({"name": short_name(name), "summary": headline(text), "judge": is_judge(name)}));
            return json::print(&mut session.out, &json!({"games": games.collect::<Vec<_>>()}));
        }
        let width = Game::built_in().map(|(name, _)| short_name(name).len()).max().unwrap_or(0);
        for (heading, judges) in [("Games", false), ("\nPrograms for online judges", true)] {
            writeln!(session.out, "{}", session.look.painter.paint(STRONG, heading))?;
            for (name, text) in Game::built_in().filter(|(name, _)| is_judge(name) == judges) {
                writeln!(
                    session.out,
                    "  {:width$}  {}",
                    short_name(name),
                    headline(text).unwrap_or_default()
                )?;
            }
        }
        Ok(())
    }
}

/// The comment on the first line of a rule file.
pub fn headline(rules: &str) -> Option<&str> {
    let first = rules.lines().next()?.trim_start();
    let comment = first.strip_prefix('#').or_else(|| first.strip_prefix("//"))?;
    Some(comment.trim()).filter(|comment| !comment.is_empty())
}
