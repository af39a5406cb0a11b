//! `grundy test`

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use grundy::Solver;
use grundy::report::{Snapshot, Style, counted};

use crate::args::Setup;
use crate::failure::{Exit, Failure, Result};
use crate::session::{Session, rendered};
use crate::{files, lookup};

/// Test the `expect` lines of rule files, and compare their games with their snapshots
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy test my.game\n  grundy test my_games/ --update")]
pub struct Test {
    /// Rule files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write each game's first values to NAME.snap beside it
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    setup: Setup,
}

/// What became of one file.
#[derive(Default)]
struct Findings {
    checked: Vec<String>,
    failures: Vec<String>,
}

impl Test {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("test", "the exit code says whether all passed")?;
        let files = files::game_files(&self.paths)?;
        let painter = session.painter;
        let (mut exit, mut passed) = (Exit::Done, 0);
        for path in &files {
            match self.test(session, path) {
                Ok(Findings { checked, failures }) if failures.is_empty() => {
                    let (ok, checked) = (painter.paint(Style::Good, "ok"), checked.join(", "));
                    say(session, &format!("{ok}   {} ({checked})", path.display()))?;
                    passed += 1;
                }
                Ok(Findings { failures, .. }) => {
                    let (fail, failures) =
                        (painter.paint(Style::Bad, "FAIL"), failures.join("\n\n"));
                    say(session, &format!("{fail} {}\n{failures}\n", path.display()))?;
                    exit = exit.max(Exit::TestFailed);
                }
                Err(failure) if failure.exit() == Exit::Interrupted || files.len() == 1 => {
                    return Err(failure);
                }
                Err(failure) => {
                    session.report(&failure);
                    exit = exit.max(failure.exit());
                }
            }
        }
        say(session, &format!("{passed} passed, {} failed", files.len() - passed))?;
        if exit == Exit::Done { Ok(()) } else { Err(Failure::Reported(exit)) }
    }

    fn test(&self, session: &Session, path: &Path) -> Result<Findings> {
        let game = lookup::game(path, session)?;
        let mut solver = session.solver(&game, &self.setup)?;
        let mut findings = Findings::default();
        let expectations = solver.expectations()?;
        findings.checked.push(counted(expectations.len(), "claim"));
        let failures = expectations.iter().filter_map(|expectation| expectation.failure.as_ref());
        findings.failures.extend(failures.map(|failure| rendered(failure, session.painter)));
        session.conclude(&mut solver);
        if path.is_file() {
            self.test_snapshot(session, &mut solver, &path.with_extension("snap"), &mut findings)?;
        }
        Ok(findings)
    }

    fn test_snapshot(
        &self,
        session: &Session,
        solver: &mut Solver,
        path: &Path,
        findings: &mut Findings,
    ) -> Result {
        let stored = match std::fs::read_to_string(path) {
            Ok(text) => text,
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(files::cannot("read", path, cause));
            }
            Err(_) if self.update => String::new(),
            Err(_) => return Ok(()),
        };
        let old = Snapshot::read(&stored)
            .map_err(|error| files::cannot("read", path, error.diagnostics()[0].message()))?;
        let now = Snapshot::of(solver)?;
        session.bar.clear();
        if self.update && !stored.trim_start_matches('\u{FEFF}').lines().eq(now.to_string().lines())
        {
            files::write_atomically(path, now.to_string().as_bytes())?;
            findings.checked.push("snapshot written".to_owned());
        } else if let Some(changes) = old.changes(&now) {
            findings.failures.push(format!(
                "the game has changed; if that is right, run again with `--update`\n--- {}\n+++ now\n{}",
                path.display(),
                session.painter.paint_all(&changes)
            ));
        } else {
            findings.checked.push("snapshot".to_owned());
        }
        Ok(())
    }
}

/// The exit code is the result, so the tests go on when nobody reads the lines any more.
fn say(session: &mut Session, line: &str) -> io::Result<()> {
    match writeln!(session.out, "{line}").and_then(|()| session.out.flush()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
