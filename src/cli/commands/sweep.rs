//! `grundy sweep`

mod family;
mod log;
mod workers;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use family::{Family, Member, Shard};
use grundy::report::{PeriodReport, QuotientReport};
use grundy::{Measure, Search, Solver};
use indicatif::{ProgressBar, ProgressStyle};
use log::Log;
use serde_json::{Map, Value, json};

use super::period;
use crate::args::GameArgs;
use crate::failure::{Exit, Failure, Result};
use crate::session::Session;

/// How long each member is searched when there is no `--max`, or its growth may never end.
const TIME_EACH: Duration = Duration::from_secs(10);
/// A line for a file waits this long for those before it. Then keeping it matters more than order.
const PATIENCE: Duration = Duration::from_secs(5);

/// Find the period or the quotient of every game in a family, on all cores, as one line of JSON each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy sweep '0.??' --max 2000
  grundy sweep set_nim --vary 'S in subsets(1..12, 3)' -o sets.jsonl
  grundy sweep '0.1??' --of quotient --max 200
  grundy sweep '0.????' --max 1e5 --shard 3/16 -o part3.jsonl")]
pub struct Sweep {
    #[command(flatten)]
    game: GameArgs,
    /// Give a param each value in a set. A later set may use earlier names
    #[arg(long, value_name = "'NAME in SET'")]
    vary: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
    /// Do only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Add the lines to this file, and skip the games that it has already
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Copy)]
struct SearchArgs {
    /// What to look for
    #[arg(long, default_value = "sg")]
    of: Sought,
    /// The largest heap to compute [default: as many as 10 seconds allow]
    #[arg(long, value_name = "N", value_parser = period::heap)]
    max: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sought {
    /// A period of the Sprague-Grundy values
    Sg,
    /// A period of who wins
    Outcome,
    /// The misère quotient, in at most 10 seconds each
    Quotient,
}

/// A member's line, or why it has none.
struct Finished {
    name: String,
    line: Result<Map<String, Value>>,
}

impl Sweep {
    pub fn run(&self, session: &mut Session) -> Result {
        let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let (threads, started) = (session.shared.threads.unwrap_or_else(cores), Instant::now());
        // Each game gets one thread, and the progress of one would say little.
        session.limits =
            session.limits.clone().with_threads(NonZeroUsize::MIN).with_progress(|_| {});
        let family = Family::open(session, &self.game, &self.vary, self.shard)?;
        let settings = self.settings(family.fingerprint);
        let mut log = self.output.as_deref().map(|path| Log::open(path, &settings)).transpose()?;
        let done = log.as_mut().map(Log::take_done).unwrap_or_default();
        let search = self.search;
        let members = family.members.filter(move |member| {
            !member.as_ref().is_ok_and(|member| done.contains(&log::key(&member.label())))
        });
        let open = family.open;
        let workers = workers::spawn(members, threads, move |member: Result<Member>| {
            let name = member.as_ref().map(Member::to_string).unwrap_or_default();
            let line =
                member.and_then(|member| line_for(&member, open(&member)?, search, &settings));
            Finished { name, line }
        })?;
        let bar = self.bar(session);
        let mut out = Output { session, log, bar, started, written: 0, given_up: 0 };
        let result = out.take_all(&workers.results);
        out.bar.finish_and_clear();
        match result {
            Ok(()) => out.conclude().and_then(|()| workers.join()),
            // A reader that has left changes nothing about the games that were given up.
            Err(closed) if closed.exit() == Exit::Done => out.conclude().and(Err(closed)),
            Err(failure) => Err(failure),
        }
    }

    /// The fields that all lines share, by which a file shows that it is of this sweep.
    fn settings(&self, fingerprint: u32) -> Map<String, Value> {
        let is_misere = self.game.setup.misere || self.search.of == Sought::Quotient;
        let play = if is_misere { "-misere" } else { "" };
        let fields = [
            ("of", json!(self.search.of.to_possible_value().as_ref().map(|of| of.get_name()))),
            ("max", json!(self.search.max)),
            ("setup", json!(format!("{fingerprint:08x}{play}"))),
            ("format", json!(log::FORMAT)),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// Lines on a terminal are progress enough.
    fn bar(&self, session: &Session) -> ProgressBar {
        let lines_show = self.output.is_none() && io::stdout().is_terminal();
        if session.shared.quiet || lines_show {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{spinner} {human_pos} games in {elapsed}");
        ProgressBar::no_length().with_style(style.expect("the template is well formed"))
    }
}

fn line_for(
    member: &Member,
    mut solver: Solver,
    SearchArgs { of, max }: SearchArgs,
    settings: &Map<String, Value>,
) -> Result<Map<String, Value>> {
    let mut line = member.label();
    if of == Sought::Quotient {
        let search = max.map_or(Search::For(TIME_EACH), |max| Search::UpToWithin(max, TIME_EACH));
        line.extend(QuotientReport::new(solver.quotient(None, search)?).outline());
    } else {
        let measure = if of == Sought::Sg { Measure::Value } else { Measure::Outcome };
        let found = solver.period(measure, max.map_or(Search::For(TIME_EACH), Search::UpTo))?;
        line.extend(
            json!(PeriodReport::new(found, measure)).as_object().cloned().unwrap_or_default(),
        );
    }
    line.extend(settings.clone());
    Ok(line)
}

struct Output<'a> {
    session: &'a mut Session,
    log: Option<Log>,
    bar: ProgressBar,
    started: Instant,
    written: u64,
    /// How many members reached a limit. They get no line, so a later run tries them again.
    given_up: u64,
}

impl Output<'_> {
    /// Writes the results in the order of their numbers, as far as [`PATIENCE`] allows.
    fn take_all(&mut self, results: &Receiver<(usize, Finished)>) -> Result {
        let mut waiting: BTreeMap<usize, Option<Finished>> = BTreeMap::new();
        let (mut next, mut waiting_since) = (0, Instant::now());
        loop {
            match results.recv_timeout(PATIENCE / 10) {
                Ok((number, finished)) => drop(waiting.insert(number, Some(finished))),
                Err(RecvTimeoutError::Timeout) => self.bar.tick(),
                // Any that still wait were behind one whose thread failed.
                Err(RecvTimeoutError::Disconnected) => {
                    return waiting.into_values().flatten().try_for_each(|last| self.take(last));
                }
            }
            while let Some(finished) = waiting.remove(&next) {
                finished.map_or(Ok(()), |finished| self.take(finished))?;
                next += 1;
            }
            if waiting.is_empty() {
                waiting_since = Instant::now();
            } else if self.log.is_some() && waiting_since.elapsed() >= PATIENCE {
                let has_line = |finished: &mut Finished| finished.line.is_ok();
                let mut lines = waiting.values_mut().filter_map(|slot| slot.take_if(has_line));
                lines.try_for_each(|finished| self.take(finished))?;
                waiting_since = Instant::now();
            }
        }
    }

    fn take(&mut self, Finished { name, line }: Finished) -> Result {
        let mut text = match line {
            Ok(line) => serde_json::to_string(&line)?,
            Err(failure) => return self.fail(&name, failure),
        };
        text.push('\n');
        match &mut self.log {
            Some(log) => log.append(&text)?,
            None => self
                .session
                .out
                .write_all(text.as_bytes())
                .and_then(|()| self.session.out.flush())?,
        }
        self.written += 1;
        self.bar.inc(1);
        Ok(())
    }

    /// A limit that one member reaches need not stop the others. Any other failure does.
    fn fail(&mut self, name: &str, failure: Failure) -> Result {
        let timeout = self.session.shared.timeout;
        // The clock that the library goes by started a moment before this one.
        let is_late = timeout.is_some_and(|time| self.started.elapsed() + PATIENCE / 10 >= time);
        if name.is_empty() || failure.exit() == Exit::Interrupted {
            return Err(failure);
        }
        self.bar.suspend(|| {
            self.session.report(&failure);
            self.session.remark("note", &format!("that was in the search for {name}"));
        });
        if failure.exit() != Exit::Limit || is_late {
            return Err(Failure::Reported(failure.exit()));
        }
        self.given_up += 1;
        Ok(())
    }

    fn conclude(self) -> Result {
        if let Some(log) = self.log {
            let summary = log.close(self.written)?;
            if !self.session.shared.quiet {
                self.session.remark("note", &summary);
            }
        }
        match self.given_up {
            0 => Ok(()),
            count => Err(Failure::limit(format!(
                "{} reached a limit",
                grundy::report::counted(count, "game")
            ))
            .help("allow more with `--max-memory`, or use fewer `--threads`, which share it")),
        }
    }
}
