//! `grundy completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::failure::Result;
use crate::session::Session;

/// Print a script that completes grundy's commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  source <(grundy completions bash)\n  grundy completions fish > ~/.config/fish/completions/grundy.fish"
)]
pub struct Completions {
    /// The shell that will run the script
    shell: Shell,
}

impl Completions {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("completions", "it prints a script for the shell")?;
        // The generator panics if a write fails, as one to a closed pipe would.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grundy", &mut script);
        Ok(session.out.write_all(&script)?)
    }
}
