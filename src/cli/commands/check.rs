//! `grundy check`

use std::io::Write;
use std::path::{Path, PathBuf};

use grundy::report::counted;

use crate::args::Setup;
use crate::failure::{Exit, Failure, Result};
use crate::session::Session;
use crate::{files, lookup};

/// Report the errors and warnings in rule files, without playing them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy check my.game\n  grundy check games/")]
pub struct Check {
    /// Rule files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

impl Check {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("check", "the exit code says whether there are errors")?;
        let files = files::game_files(&self.paths)?;
        let mut exit = Exit::Done;
        for path in &files {
            if let Err(failure) = self.check(session, path) {
                if failure.exit() == Exit::Interrupted {
                    return Err(failure);
                }
                session.report(&failure);
                exit = exit.max(failure.exit());
            }
        }
        match exit {
            Exit::Done if session.shared.quiet => Ok(()),
            Exit::Done => {
                Ok(writeln!(session.out, "No errors in {}.", counted(files.len(), "file"))?)
            }
            _ => Err(Failure::Reported(exit)),
        }
    }

    fn check(&self, session: &Session, path: &Path) -> Result {
        Ok(session.solver(&lookup::game(path, session)?, &self.setup)?.check()?)
    }
}
