//! One thread's running account against its [`Limits`].

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Lease, Limits, Progress, SEARCH_TIME};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Instant;

/// Steps between looks at the clock. A step is roughly one move or one list element.
const STEPS_PER_POLL: u64 = 1 << 14;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// A cap on an attempt that has a fallback.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allowance {
    /// Ends at the same point on every run.
    Steps(u64),
    Time(Duration),
}

/// Where the innermost allowances end.
#[derive(Clone, Copy)]
struct Cutoff {
    step: u64,
    time: Option<Instant>,
}

/// An allowance that is in force until it is closed.
#[must_use]
pub(crate) struct Attempt {
    outer: Cutoff,
    inner: Cutoff,
}

pub(crate) struct Budget {
    limits: Limits,
    steps: Cell<u64>,
    next_poll: Cell<u64>,
    cutoff: Cell<Cutoff>,
    progress: Cell<Option<Progress>>,
    /// The total to report in place of that of the stage in hand.
    overall_total: Cell<Option<Option<u64>>>,
    /// See [`Progress::excluded`].
    excluded: Cell<u64>,
    reported_at: Cell<Instant>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            steps: Cell::new(0),
            next_poll: Cell::new(0),
            cutoff: Cell::new(Cutoff { step: u64::MAX, time: None }),
            progress: Cell::new(None),
            overall_total: Cell::new(None),
            excluded: Cell::new(0),
            reported_at: Cell::new(Instant::now()),
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn restart_timeout(&mut self) {
        if let Some((timeout, _)) = self.limits.timeout {
            self.limits = self.limits.clone().with_timeout(timeout);
        }
    }

    /// Counts work done. Every loop that input can make long calls this.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<()> {
        let total = self.steps.get().wrapping_add(steps);
        self.steps.set(total);
        if total < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// Fails at once if the work is cancelled or out of time.
    pub fn check(&self) -> Result<()> {
        self.poll()
    }

    #[cold]
    fn poll(&self) -> Result<()> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        let now = Instant::now();
        if let Some((timeout, _)) = self.limits.timeout.filter(|&(_, end)| now >= end) {
            return Err(Error::timeout(format!("no answer within the time limit of {timeout:?}")));
        }
        if self.is_past(self.cutoff.get()) {
            return Err(Error::limit("the search took longer than it was allowed"));
        }
        let next = self.steps.get().saturating_add(STEPS_PER_POLL);
        self.next_poll.set(next.min(self.cutoff.get().step));
        if let (Some(observer), Some(progress)) = (&self.limits.observer, self.progress.get())
            && now >= self.reported_at.get() + REPORT_INTERVAL
        {
            self.reported_at.set(now);
            observer(&progress);
        }
        Ok(())
    }

    fn is_past(&self, cutoff: Cutoff) -> bool {
        self.steps.get() >= cutoff.step || cutoff.time.is_some_and(|end| Instant::now() >= end)
    }

    /// Runs `attempt`, and gives `None` if it uses up `allowance`. Allowances nest.
    pub fn within<T>(
        &self,
        allowance: Allowance,
        attempt: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let opened = self.open(allowance);
        self.close(opened, attempt())
    }

    /// Like [`Budget::within`] so many steps, where running out of memory also gives `None`.
    pub fn briefly<T>(&self, steps: u64, attempt: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.within(Allowance::Steps(steps), attempt) {
            Err(error) if error.kind() == ErrorKind::Limit => self.check().map(|()| None),
            other => other,
        }
    }

    /// The first half of [`Budget::within`], for an attempt that cannot share a borrow with it.
    pub fn open(&self, allowance: Allowance) -> Attempt {
        let outer = self.cutoff.get();
        let inner = match allowance {
            Allowance::Steps(steps) => {
                Cutoff { step: self.steps.get().saturating_add(steps).min(outer.step), ..outer }
            }
            Allowance::Time(time) => {
                let ends = [Instant::now().checked_add(time), outer.time];
                Cutoff { time: ends.into_iter().flatten().min(), ..outer }
            }
        };
        self.cutoff.set(inner);
        self.next_poll.set(self.next_poll.get().min(inner.step));
        Attempt { outer, inner }
    }

    pub fn close<T>(
        &self,
        Attempt { outer, inner }: Attempt,
        result: Result<T>,
    ) -> Result<Option<T>> {
        self.cutoff.set(outer);
        match result {
            Err(error) if error.kind() == ErrorKind::Limit && self.is_past(inner) => {
                self.poll().map(|()| None)
            }
            other => other.map(Some),
        }
    }

    /// Runs `work` to its end, even if an allowance of steps runs out on the way.
    pub fn finishing<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.cutoff.replace(Cutoff { step: u64::MAX, ..self.cutoff.get() });
        let result = work();
        self.cutoff.set(outer);
        self.next_poll.set(self.next_poll.get().min(outer.step));
        result
    }

    /// How long a search for a proof, a period or a formula may run. Under a timeout it ends a
    /// little early, so that there is time to say what was found.
    pub fn search_time(&self) -> Duration {
        let left = |(_, end): (_, Instant)| end.saturating_duration_since(Instant::now());
        self.limits.timeout.map_or(SEARCH_TIME, |timeout| left(timeout).mul_f32(0.9))
    }

    /// For work that may be left out: it must not run into the timeout, and has no other end.
    pub fn all_but_the_last_moment(&self) -> Allowance {
        self.limits
            .timeout
            .map_or(Allowance::Steps(u64::MAX), |_| Allowance::Time(self.search_time()))
    }

    /// Says how far the work has come. Cheap: the observer hears of it at a later tick.
    #[inline]
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        let total = self.overall_total.get().unwrap_or(total);
        self.progress.set(Some(Progress { unit, done, total, excluded: self.excluded.get() }));
    }

    /// Runs `work` that goes in stages, each of which would report only its own end as the total.
    pub fn toward<T>(&self, total: Option<u64>, work: impl FnOnce() -> T) -> T {
        let outer = self.overall_total.replace(Some(total));
        let result = work();
        self.overall_total.set(outer);
        result
    }

    /// Runs `work` on a position whose value is known to be none of these.
    pub fn excluding<T>(&self, values: u64, work: impl FnOnce() -> T) -> T {
        let outer = self.excluded.replace(values);
        let result = work();
        self.excluded.set(outer);
        result
    }

    /// Sets memory aside until the lease is dropped.
    pub fn lease(&self, bytes: usize) -> Result<Lease> {
        let mut lease = Lease::default();
        lease.resize(bytes, self)?;
        Ok(lease)
    }

    /// How many threads may share a piece of work.
    pub fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.limits.threads.map_or_else(|| *CORES, |threads| threads.get().min(*CORES))
    }

    /// How many more bytes could be leased now.
    pub fn memory_left(&self) -> usize {
        self.limits.meter.left()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spin(budget: &Budget) -> Result<()> {
        loop {
            budget.tick(1)?;
        }
    }

    #[test]
    fn the_allowance_that_ran_out_is_the_one_that_catches() {
        let budget = Budget::default();
        let nested = |outer, inner| {
            let attempt = || budget.within(Allowance::Steps(inner), || spin(&budget));
            budget.within(Allowance::Steps(outer), attempt).unwrap()
        };
        assert_eq!(nested(100, 10), Some(None));
        assert_eq!(nested(10, 100), None);
    }

    #[test]
    fn a_restarted_timeout_has_its_full_length() {
        let spent = Some((Duration::from_secs(3600), Instant::now()));
        let mut budget = Budget::new(Limits { timeout: spent, ..Limits::default() });
        assert!(budget.tick(1).is_err());
        budget.restart_timeout();
        assert!(budget.tick(1).is_ok());
    }

    #[test]
    fn a_timeout_is_not_mistaken_for_an_allowance() {
        let budget = Budget::new(Limits::default().with_timeout(Duration::ZERO));
        let result = budget.within(Allowance::Steps(0), || spin(&budget));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Limit);
    }
}
