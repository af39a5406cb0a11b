//! Finding where the values of a game on one heap repeat, and the theorems that prove that they
//! go on so. `docs/periods.md` has the proofs.

mod law;
mod prefix;
#[cfg(test)]
pub(crate) mod samples;
mod search;
#[cfg(test)]
mod tests;
mod theorems;

use std::time::Duration;

pub(crate) use law::{Interval, Law};
pub(crate) use prefix::{Cycle, Prefix};
pub(crate) use search::{Source, Subject};
pub(crate) use theorems::{Proof, Theorem};

/// What a search for a period found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least period, with the least preperiod for it. Unless it is proved, it is only observed:
    /// it fills the last half of what was computed, three times over or more.
    pub repetition: Option<Repetition>,
    /// The name of the theorem that proves the repetition, if one does.
    pub theorem: Option<&'static str>,
    /// How many values this rests on: for a proof, just those that its theorem needs.
    pub computed: u64,
    /// For an observed repetition, the heap up to which it must last for a theorem to prove it.
    /// `None` if no theorem could.
    pub provable_at: Option<i64>,
}

impl Period {
    /// Whether the repetition holds for every heap from its preperiod on.
    pub fn is_proved(&self) -> bool {
        self.theorem.is_some()
    }
}

/// `g(n + period) = g(n) + saltus`, for `n` from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repetition {
    /// The first heap that takes part.
    pub preperiod: i64,
    /// At least 1.
    pub period: u64,
    /// What each round adds to the values. For outcomes, 0.
    pub saltus: u64,
}

impl From<Cycle> for Repetition {
    fn from(Cycle { start, period, saltus }: Cycle) -> Self {
        Self { preperiod: start as i64, period: period as u64, saltus }
    }
}

/// How far to look for a period or a quotient. Every search ends early once it has a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// A fraction of a second's work, counted in steps, so the result is the same on every run.
    /// A rule that raises an error at some heap only ends the search there.
    Brief,
    /// Up to and including this heap.
    UpTo(i64),
    /// For ten seconds, or until shortly before the timeout if there is one, or until memory is full.
    Timed,
    /// For this long, or until memory is full.
    For(Duration),
    /// Up to and including this heap, but for no longer than this.
    UpToWithin(i64, Duration),
}

impl Search {
    pub(crate) fn last_heap(self) -> Option<i64> {
        match self {
            Self::UpTo(heap) | Self::UpToWithin(heap, _) => Some(heap),
            _ => None,
        }
    }
}
