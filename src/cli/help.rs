//! The first page of help, with the commands grouped by what one wants to do.

use std::fmt::Write;

use clap::CommandFactory;

use crate::args::Cli;

const GROUPS: &[(&str, &[&str])] = &[
    ("Solve a game", &["run", "solve", "moves", "table"]),
    ("Find the law of its values", &["period", "pattern", "quotient", "sweep"]),
    ("Answer a contest problem", &["judge", "emit", "generate", "stress"]),
    ("See it and play it", &["plot", "graph", "play"]),
    ("Write rules", &["list", "show", "check", "test"]),
    ("Set up your tools", &["lsp", "completions"]),
];

/// The command line's definition. clap itself can list commands only under one heading.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let (heading, name) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (purpose, members) in GROUPS {
        _ = writeln!(page, "\n{heading}{purpose}:{heading:#}");
        for member in members.iter().filter_map(|member| command.find_subcommand(member)) {
            let about = member.get_about().cloned().unwrap_or_default();
            _ = writeln!(page, "  {name}{:<12}{name:#} {about}", member.get_name());
        }
    }
    _ = write!(page, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(page)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_is_listed_once() {
        let page = super::command().render_help().to_string();
        for member in super::command().get_subcommands() {
            let entry = format!("\n  {:<12} ", member.get_name());
            assert_eq!(page.matches(&entry).count(), 1, "{entry}");
        }
    }
}
