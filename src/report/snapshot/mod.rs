//! Snapshots: facts that the rules alone determine, stored so that a change to the game is noticed.
//!
//! Which facts they are, and how they are spelt, is the stored format. Nothing here may follow the
//! wording of a report, what we can prove, or which of several moves we pick.

mod format_1;

use std::collections::HashMap;
use std::fmt;

use crate::base::error::{Error, Result};
use crate::report::extent::Extent;
use crate::report::styled::{Style, Text};
use crate::report::words;
use crate::solver::Solver;

const HEADING: &str = "# grundy snapshot, format ";

/// A game's convention of play, its first values and the value of its `start`. It displays as the
/// text to store.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// Each subject, such as `state 3`, with its value, or its outcome if only that is known.
    facts: Vec<(String, String)>,
}

impl Snapshot {
    /// Of the selected game.
    pub fn of(solver: &mut Solver) -> Result<Self> {
        let (mut snapshot, is_misere) = (Self::default(), solver.is_misere());
        snapshot.add("play", if is_misere { "misere" } else { "normal" });
        if let Some(start) = solver.start()? {
            let verdict = solver.solve(&start)?;
            let value = words::value(&verdict);
            let value = value.as_deref().unwrap_or(words::letter(verdict.outcome));
            snapshot.add(format!("start {start}"), value);
        }
        let extent = Extent(if is_misere { [40, 8, 3] } else { [60, 12, 3] });
        if let Some(table) = extent.values(solver)? {
            let entries = table.entries().enumerate();
            for (index, entry) in entries.filter(|(_, entry)| entry.outcome().is_some()) {
                let state = words::state_at(&table, index);
                snapshot.add(format!("state {state}"), &words::entry(&entry));
            }
        }
        Ok(snapshot)
    }

    /// Reads a snapshot of any release up to this one.
    pub fn read(stored: &str) -> Result<Self> {
        let mut lines = stored.trim_start_matches('\u{FEFF}').lines().map(str::trim_end);
        let mut snapshot = Self::default();
        match lines.next().map(|heading| heading.strip_prefix(HEADING).map(str::trim)) {
            None => {}
            Some(Some("1")) => format_1::read(lines, &mut snapshot),
            Some(Some("2")) => {
                for line in lines.filter(|line| !line.is_empty()) {
                    let (subject, value) = line.rsplit_once(": ").unwrap_or((line, ""));
                    snapshot.add(subject, value);
                }
            }
            Some(Some(later)) => {
                return Err(Error::invalid(format!(
                    "it is in format {later}, from a later release"
                )));
            }
            Some(None) => {
                let message = format!("it is no snapshot, whose first line would be `{HEADING}2`");
                return Err(Error::invalid(message));
            }
        }
        Ok(snapshot)
    }

    /// The facts that no longer hold in `now`, each after `-`, and the new ones, each after `+`.
    pub fn changes(&self, now: &Self) -> Option<Text> {
        const MOST_SHOWN: usize = 24;
        let mut stored: HashMap<&String, &String> =
            self.facts.iter().map(|(a, b)| (a, b)).collect();
        let gone = |subject, value| Text::styled(Style::Bad, format!("-{subject}: {value}"));
        let mut lines = Vec::new();
        for (subject, value) in &now.facts {
            let is_short_for = |short: &&String| format_1::abbreviates(short, subject);
            let first = || self.facts.iter().take(2).map(|(short, _)| short).find(is_short_for);
            let old = stored.remove_entry(subject).or_else(|| stored.remove_entry(first()?));
            if !old.is_some_and(|(_, old)| agree(old, value)) {
                lines.extend(old.map(|(subject, old)| gone(subject, old)));
                lines.push(Text::styled(Style::Good, format!("+{subject}: {value}")));
            }
        }
        let left = self.facts.iter().filter(|(subject, _)| stored.contains_key(subject));
        lines.extend(left.map(|(subject, value)| gone(subject, value)));
        if lines.len() > MOST_SHOWN {
            let rest =
                Text::styled(Style::Faint, format!("... and {} more", lines.len() - MOST_SHOWN));
            lines.splice(MOST_SHOWN.., [rest]);
        }
        lines.into_iter().reduce(|all, next| all.then("\n").then(next))
    }

    fn add(&mut self, subject: impl Into<String>, value: &str) {
        self.facts.push((subject.into(), value.to_owned()));
    }
}

/// One release may know a value where another knows only the outcome.
fn agree(one: &str, other: &str) -> bool {
    let outcome = |value: &str| match value {
        "0" => Some("P"),
        _ if value.starts_with("∞{0") || value.parse::<u64>().is_ok() => Some("N"),
        _ => value.starts_with('∞').then_some("D"),
    };
    one == other || outcome(one) == Some(other) || outcome(other) == Some(one)
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}2")?;
        self.facts.iter().try_for_each(|(subject, value)| writeln!(f, "{subject}: {value}"))
    }
}
