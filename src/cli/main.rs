//! The `grundy` command. It uses only the library's public API.

mod args;
mod checkpoint;
mod commands;
mod failure;
mod files;
mod help;
mod lookup;
mod numbers;
mod output;
#[cfg(target_os = "linux")]
mod pages;
mod picture;
#[cfg(feature = "png")]
mod png;
mod session;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use clap::FromArgMatches;

use args::Cli;
use session::Session;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    pages::fit_limited_addresses();
    args::refuse_typeset_dashes();
    args::refuse_expanded_braces();
    let given = Cli::from_arg_matches(&help::command().get_matches());
    let Cli { command, shared } = given.unwrap_or_else(|error| error.exit());
    let mut session = Session::new(shared);
    let result = command.run(&mut session).and_then(|()| Ok(session.out.flush()?));
    watch::finish(|| session.finish(result))
}
