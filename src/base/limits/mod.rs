//! What a computation may use: memory, time and threads, and how it is watched and stopped.

mod budget;
mod machine;
mod memory;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use budget::{Allowance, Budget};
use memory::Meter;
pub(crate) use memory::{Lease, MeteredVec, could_ever_fit};
// The standard clock panics in a browser.
pub(crate) use web_time::Instant;

use crate::base::error::Error;
use crate::base::number::saturating_usize;
use crate::base::text::Span;

/// The largest rule file, in bytes.
pub(crate) const MAX_SOURCE_BYTES: usize = 16 << 20;
/// How deeply brackets, prefix operators and lists may nest.
pub(crate) const MAX_NESTING: usize = 256;
/// How deeply calls of users' functions may nest.
pub(crate) const MAX_CALL_DEPTH: usize = 1000;
/// How long a search for a proof, a period or a formula runs when there is no timeout.
const SEARCH_TIME: Duration = Duration::from_secs(10);

pub(crate) fn too_deep(place: &Span) -> Error {
    Error::limit(format!("this is nested more than {MAX_NESTING} deep"))
        .at(place)
        .help("name the inner parts with `let` or `where`")
}

/// Runs `work` with enough machine stack for a walk over the tallest expression allowed.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 16 << 20, work)
}

type Observer = dyn Fn(&Progress) + Send + Sync;

/// Bounds on the work of a [`Solver`](crate::Solver), and the means to watch or cancel it.
///
/// Clones share one memory budget and one deadline, so solvers on several threads stay within
/// them together.
#[derive(Clone)]
pub struct Limits {
    meter: Arc<Meter>,
    timeout: Option<(Duration, Instant)>,
    threads: Option<NonZeroUsize>,
    cancel: Option<Arc<AtomicBool>>,
    observer: Option<Arc<Observer>>,
}

impl Default for Limits {
    /// 4 GiB or half the machine's memory, whichever is less; no timeout; every core.
    fn default() -> Self {
        Self { meter: Meter::new(None), timeout: None, threads: None, cancel: None, observer: None }
    }
}

impl Limits {
    /// Refuses work that needs more than this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { meter: Meter::new(Some(saturating_usize(bytes))), ..self }
    }

    /// Stops all work this long from now.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Instant::now().checked_add(timeout).map(|end| (timeout, end)), ..self }
    }

    /// Uses at most this many threads for one question.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Stops soon after `flag` becomes true.
    #[must_use]
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `observer` about ten times a second during long work.
    #[must_use]
    pub fn with_progress(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("memory", &self.meter.limit())
            .field("timeout", &self.timeout.map(|(timeout, _)| timeout))
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// How far a long piece of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, such as "heaps".
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
    /// In a search for a value, those that have been ruled out so far: bit `n` stands for `n`.
    pub excluded: u64,
}
