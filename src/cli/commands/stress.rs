//! `grundy stress`

mod program;

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use program::{End, Ran};

use crate::args::{Engine, GameArgs};
use crate::failure::{Exit, Failure, Result};
use crate::numbers;
use crate::session::Session;

/// How much more than the judge a program may print, or write as errors.
const SPARE_BYTES: u64 = 16 << 20;
const MOST_LINES_SHOWN: usize = 20;
const MOST_CHARACTERS_SHOWN: usize = 200;

/// Compare your program with the game's `judge` block on random inputs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy stress my.game -- ./a.out\n  \
    grundy stress my.game --rounds 1000 -- python3 main.py")]
pub struct Stress {
    #[command(flatten)]
    game: GameArgs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200", value_parser = numbers::positive)]
    rounds: NonZeroUsize,
    /// The seed of the first input; each round adds 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = numbers::natural)]
    seed: u64,
    /// The size of the last input; the first has the size 1
    #[arg(long, value_name = "N", default_value = "30", value_parser = numbers::natural)]
    size: u64,
    /// How long the program may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = numbers::seconds)]
    time_limit: Duration,
    /// The program and its arguments
    #[arg(value_name = "COMMAND", last = true, required = true)]
    command: Vec<OsString>,
}

impl Stress {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("stress", "the exit code says whether the program agrees")?;
        let (_, mut solver) = session.open(&self.game)?;
        let (rounds, started) = (self.rounds.get() as u64, Instant::now());
        for round in 0..rounds {
            let (seed, size) = (self.seed.wrapping_add(round), self.size_in(round, rounds));
            let input = solver.generate(seed, size)?;
            let repeat = || self.generating(session, seed, size);
            let expected = solver.judge_afresh(&input).inspect_err(|_| {
                if !crate::watch::is_interrupted() {
                    session.remark("note", &format!("this prints the input: {}", repeat()));
                }
            })?;
            let left = session.shared.timeout.map(|all| all.saturating_sub(started.elapsed()));
            let time = left.map_or(self.time_limit, |left| left.min(self.time_limit));
            let ran =
                program::run(&self.command, &input, time, expected.len() as u64 + SPARE_BYTES)?;
            if matches!(ran.end, End::OutOfTime) && time < self.time_limit {
                return Err(Failure::limit(format!(
                    "`--timeout` ended the run in round {}",
                    round + 1
                )));
            }
            if let Some(fault) = self.fault(&ran, &expected) {
                let mut report = format!("Round {}, of size {size}: {fault}.\n", round + 1);
                section(&mut report, "Input", &input);
                section(&mut report, "The judge block's output", &expected);
                section(&mut report, "The program's output", &ran.output);
                if !ran.errors.is_empty() {
                    section(&mut report, "The program's errors", &ran.errors);
                }
                let command = quoted(self.command.iter().map(|word| word.display().to_string()));
                session.bar.clear();
                // The exit code must tell of the fault even if nobody reads the report.
                _ = writeln!(session.out, "{report}\nTo repeat it:\n  {} | {command}", repeat());
                _ = session.out.flush();
                return Err(Failure::Reported(Exit::TestFailed));
            }
        }
        session.bar.clear();
        let largest = self.size_in(rounds - 1, rounds);
        let inputs = if rounds == 1 { "1 input".to_owned() } else { format!("{rounds} inputs") };
        Ok(writeln!(session.out, "The program agrees on {inputs}, of sizes up to {largest}.")?)
    }

    /// Sizes grow slowly at first, since a small failure is the easiest to understand.
    fn size_in(&self, round: u64, rounds: u64) -> i64 {
        let share = round as f64 / (rounds - 1).max(1) as f64;
        let more = self.size.saturating_sub(1);
        // To a huge size, they grow by a steady factor instead.
        let grown = (more as f64 * share).min((more as f64 + 1.0).powf(share) * 4.0 - 4.0);
        let size = if share == 1.0 { more } else { (grown as u64).min(more) };
        i64::try_from(size + 1).unwrap_or(i64::MAX)
    }

    fn fault(&self, ran: &Ran, expected: &str) -> Option<String> {
        match ran.end {
            End::OutOfTime => Some(format!("the program did not end within {:?}", self.time_limit)),
            End::Flooded => Some("the program printed far too much, and was ended".to_owned()),
            End::Exited(status) if !status.success() => {
                Some(format!("the program failed ({status})"))
            }
            End::Exited(_) => first_difference(expected, &ran.output),
        }
    }

    /// The command that prints this input.
    fn generating(&self, session: &Session, seed: u64, size: i64) -> String {
        let setup = &self.game.setup;
        let mut words = vec!["grundy", "generate", &self.game.source];
        words.extend(setup.params.iter().flat_map(|param| ["-p", param]));
        words.extend(setup.misere.then_some("--misere"));
        words.extend((setup.engine == Engine::Reference).then_some("--engine=reference"));
        if session.shared.encoding != grundy::Encoding::default() {
            words.extend(["--encoding", session.shared.encoding.name()]);
        }
        format!("{} --seed {seed} --size {size}", quoted(words.into_iter().map(str::to_owned)))
    }
}

fn quoted(words: impl Iterator<Item = String>) -> String {
    let words: Vec<String> = words.collect();
    shlex::try_join(words.iter().map(String::as_str)).expect("an argument holds no zero byte")
}

fn first_difference(expected: &str, printed: &str) -> Option<String> {
    let (mut expected, mut printed) = (expected.split_whitespace(), printed.split_whitespace());
    let pairs = std::iter::from_fn(|| Some((expected.next(), printed.next())));
    let (pair, nth) = (pairs.take_while(|pair| *pair != (None, None)).zip(1u64..))
        .find(|((expected, printed), _)| expected != printed)?;
    let shown = |word: Option<&str>| {
        word.map_or("nothing".to_owned(), |word| format!("`{}`", clipped(word)))
    };
    Some(format!(
        "word {nth} should be {}, and the program printed {}",
        shown(pair.0),
        shown(pair.1)
    ))
}

fn section(report: &mut String, title: &str, text: &str) {
    _ = writeln!(report, "\n{title}:{}", if text.trim().is_empty() { " nothing" } else { "" });
    let mut lines = text.trim_end().lines();
    lines
        .by_ref()
        .take(MOST_LINES_SHOWN)
        .for_each(|line| _ = writeln!(report, "  {}", clipped(line)));
    if let more @ 1.. = lines.count() {
        _ = writeln!(report, "  ... and {more} more");
    }
}

/// Short, and with nothing that could command the terminal or hide in it.
fn clipped(text: &str) -> String {
    let is_hidden = |c: char| c.is_control() && c != '\t' || c == '\u{FEFF}';
    let shown = |c: char| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() };
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(MOST_CHARACTERS_SHOWN).map(shown).collect();
    if chars.next().is_some() { start + "..." } else { start }
}
