//! Shares the time between computing an answer and looking for a formula.
//!
//! Neither can tell in advance whether it will succeed. So a search waits until computing has had
//! several times as long as all searches so far, unless computing is plainly hopeless.

use std::time::Duration;

use crate::base::error::{ErrorKind, Result};
use crate::base::limits::{Allowance, Instant};
use crate::formula::Effort;
use crate::language::eval::{CONTINUE, World};
use crate::language::sum::Part;

/// Computing gets this many times as long as searching has taken, beyond the first `FREE_SEARCH`.
const RATIO: u32 = 4;
const FREE_SEARCH: Duration = Duration::from_millis(150);
/// With no search left to try, how long before it is asked again whether a question brings one.
const IDLE: Duration = Duration::from_secs(1);
/// More states than this below a position are too many to compute, if play reaches them all.
const MANY_STATES: u64 = 1 << 28;
const STEPS_TO_LIST: u64 = 1 << 14;

/// How likely it is that a component can be computed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlook {
    Fair,
    /// Its numbers are large, but its moves are few, so play may reach few states.
    Doubtful,
    Hopeless,
}

impl Outlook {
    pub fn of(world: &World, part: Part) -> Result<Self> {
        let sides = part.state.iter().map(|word| word.unsigned_abs().saturating_add(1));
        if sides.fold(1, u64::saturating_mul) < MANY_STATES {
            return Ok(Self::Fair);
        }
        let list = || world.for_each_move(part.game, part.state, &mut |_, _| CONTINUE);
        match world.budget().briefly(STEPS_TO_LIST, list) {
            Ok(None) => Ok(Self::Hopeless),
            // An error in the rules is for the engines to report.
            _ => world.budget().check().map(|()| Self::Doubtful),
        }
    }
}

#[derive(Default)]
pub(super) struct Patience {
    computed: Duration,
    searched: Duration,
    /// How long computing may have taken before the next search is considered.
    due: Duration,
    /// The size of the largest state that `due` has allowed for.
    size: u64,
}

impl Patience {
    /// Whether it is time to consider a search, at a question about a state of this size.
    pub fn is_due(&mut self, size: u64) -> bool {
        let is_due = self.computed >= self.due || size / 2 > self.size;
        self.size = if is_due { self.size.max(size) } else { self.size };
        is_due
    }

    /// Whether such a search may start now. If not, it is due once computing has had its share.
    pub fn allows(&mut self, effort: Effort, outlook: Outlook) -> bool {
        let least = Duration::from_millis(match (outlook, effort) {
            (Outlook::Hopeless, _) => return true,
            (Outlook::Doubtful, Effort::Quick) => 30,
            (Outlook::Doubtful, Effort::Full) => 300,
            (Outlook::Fair, Effort::Quick) => 100,
            (Outlook::Fair, Effort::Full) => 2500,
        });
        self.due = least.max(self.searched.saturating_sub(FREE_SEARCH) * RATIO);
        self.computed >= self.due
    }

    pub fn idle(&mut self) {
        self.due = self.computed + IDLE;
    }

    pub fn search<T>(&mut self, search: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let found = search();
        self.searched += started.elapsed();
        self.due = Duration::ZERO;
        found
    }

    /// Runs `work` until a search is due, which gives `None`.
    pub fn compute<T>(
        &mut self,
        world: &World,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let (started, left) = (Instant::now(), self.due.saturating_sub(self.computed));
        let result = world.budget().within(Allowance::Time(left), work);
        self.computed += started.elapsed();
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            self.due = Duration::ZERO;
        }
        result
    }
}
