//! `grundy test`

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use grundy::Game;
use similar::TextDiff;

use super::run::report;
use crate::args::Setup;
use crate::failure::{Exit, Failure, Result};
use crate::output::{BAD, GOOD, Look, Painter};
use crate::session::{Session, rendered};
use crate::{files, lookup, words};

/// The first line of a snapshot is this and the version of its format. The report follows.
const SNAPSHOT_HEADING: &str = "# grundy snapshot, format ";
const SNAPSHOT_VERSION: &str = "1";

/// Test the `expect` lines of rule files, and compare their reports with their snapshots
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy test my.game\n  grundy test my_games/ --update")]
pub struct Test {
    /// Rule files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write each file's `run` report to NAME.snap beside it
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
        let painter = session.look.painter;
        let (mut exit, mut passed) = (Exit::Done, 0);
        for path in &files {
            match self.test(session, path) {
                Ok(Findings { checked, failures }) if failures.is_empty() => {
                    writeln!(
                        session.out,
                        "{}   {} ({})",
                        painter.paint(GOOD, "ok"),
                        path.display(),
                        checked.join(", ")
                    )?;
                    passed += 1;
                }
                Ok(Findings { failures, .. }) => {
                    writeln!(
                        session.out,
                        "{} {}\n{}\n",
                        painter.paint(BAD, "FAIL"),
                        path.display(),
                        failures.join("\n\n")
                    )?;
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
            session.out.flush()?;
        }
        writeln!(session.out, "{passed} passed, {} failed", files.len() - passed)?;
        if exit == Exit::Done { Ok(()) } else { Err(Failure::Reported(exit)) }
    }

    fn test(&self, session: &Session, path: &Path) -> Result<Findings> {
        let game = lookup::game_at(path, &session.limits)?;
        let mut solver = session.solver(&game, &self.setup)?;
        let mut findings = Findings::default();
        let expectations = solver.expectations()?;
        findings.checked.push(words::counted(expectations.len() as u64, "claim"));
        let failures = expectations.iter().filter_map(|expectation| expectation.failure.as_ref());
        findings.failures.extend(failures.map(|failure| rendered(failure, session.look.painter)));
        session.conclude(&mut solver);
        if path.is_file() {
            self.test_snapshot(session, &game, &path.with_extension("snap"), &mut findings)?;
        }
        Ok(findings)
    }

    fn test_snapshot(
        &self,
        session: &Session,
        game: &Game,
        path: &Path,
        findings: &mut Findings,
    ) -> Result {
        let stored = read_snapshot(path)?;
        if stored.is_none() && !self.update {
            return Ok(());
        }
        // A fresh solver, so that the report is the one that `run` gives.
        let current = report(game, &mut session.quiet_solver(game, &self.setup)?, Look::FIXED)?;
        session.bar.clear();
        match stored {
            Some(stored)
                if stored.lines().map(str::trim_end).eq(current.lines().map(str::trim_end)) =>
            {
                findings.checked.push("snapshot".to_owned())
            }
            Some(stored) if !self.update => {
                findings.failures.push(difference(path, &stored, &current, session.look.painter))
            }
            _ => {
                files::write_atomically(
                    path,
                    format!("{SNAPSHOT_HEADING}{SNAPSHOT_VERSION}\n{current}").as_bytes(),
                )?;
                findings.checked.push("snapshot written".to_owned());
            }
        }
        Ok(())
    }
}

/// The report in a snapshot, if there is one.
fn read_snapshot(path: &Path) -> Result<Option<String>> {
    let text = match std::fs::read_to_string(path) {
        Ok(text) => text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"),
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(files::cannot("read", path, cause)),
    };
    let (heading, report) = text.split_once('\n').unwrap_or((&text, ""));
    match heading.strip_prefix(SNAPSHOT_HEADING).map(str::trim) {
        Some(SNAPSHOT_VERSION) => Ok(Some(report.to_owned())),
        Some(other) => Err(files::cannot(
            "read",
            path,
            format!("it is in format {other}, from a later release"),
        )),
        // Such as the output of `grundy run`, saved by hand.
        None => Ok(Some(text)),
    }
}

fn difference(path: &Path, stored: &str, current: &str, painter: Painter) -> String {
    let diff = TextDiff::from_lines(stored, current)
        .unified_diff()
        .header(&path.display().to_string(), "now")
        .to_string();
    let painted = diff.lines().map(|line| match line.chars().next() {
        Some('-') => painter.paint(BAD, line).to_string(),
        Some('+') => painter.paint(GOOD, line).to_string(),
        _ => line.to_owned(),
    });
    format!(
        "the report has changed; if that is right, run again with `--update`\n{}",
        painted.collect::<Vec<_>>().join("\n")
    )
}
