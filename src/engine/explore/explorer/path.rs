//! The states between the one asked about and the one being valued.

use super::marks::MarkSet;
use super::states::LOST;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::columns::Key;
use crate::engine::explore::Mex;
use crate::language::program::GameId;

/// The values that a visit keeps as bits.
const SMALL_VALUES: u64 = (MarkSet::BITS - LOST as u32) as u64;
/// Set in a sum that has a part still to be valued. No value has this bit.
const OPEN: u64 = 1 << 63;

pub(super) struct Path {
    pub visits: MeteredVec<Visit>,
    /// For each visit in turn, one for each option that is a sum or has a large value: the xor of
    /// its components valued so far.
    pub sums: MeteredVec<u64>,
    /// For each visit in turn, the components still to be valued. The last comes first.
    pub waiting: MeteredVec<Waiting>,
    /// The value of a position with no move.
    ended: u64,
}

/// What a component's value goes into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feeds {
    /// It is a whole option.
    Alone,
    Sum(u32),
    /// An even number of copies is valued all the same, to find any cycle or error below it.
    Nothing,
}

#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub key: Key,
    pub game: GameId,
    pub feeds: Feeds,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub state: Waiting,
    /// The marks of the small values of its options.
    pub seen: MarkSet,
    first_sum: u32,
    first_waiting: u32,
    /// Whether all that is wanted is whether its value is zero.
    pub is_for_sign: bool,
    /// How many times its moves have been listed, each time further.
    pub listings: u8,
    pub has_all_moves: bool,
    /// What the last listing cost.
    pub cost: u32,
}

impl Visit {
    #[inline]
    pub fn is_won(&self) -> bool {
        self.is_for_sign && self.seen & 1 << LOST != 0
    }

    #[inline]
    pub fn needs_only_sign(&self, feeds: Feeds) -> bool {
        self.is_for_sign && feeds == Feeds::Alone
    }
}

fn index(len: usize) -> Result<u32> {
    u32::try_from(len).map_err(|_| Error::limit("this position has too many moves"))
}

impl Path {
    pub fn new(ended: u64) -> Self {
        let (visits, sums, waiting) = Default::default();
        Self { visits, sums, waiting, ended }
    }

    #[inline]
    pub fn last(&self) -> &Visit {
        self.visits.last().expect("a state is being visited")
    }

    #[inline]
    pub fn last_mut(&mut self) -> &mut Visit {
        self.visits.last_mut().expect("a state is being visited")
    }

    #[inline]
    pub fn enter(&mut self, state: Waiting, is_for_sign: bool, budget: &Budget) -> Result<()> {
        let (first_sum, first_waiting) = (index(self.sums.len())?, index(self.waiting.len())?);
        let (seen, listings, has_all_moves, cost) = Default::default();
        let visit = Visit {
            state,
            seen,
            first_sum,
            first_waiting,
            is_for_sign,
            listings,
            has_all_moves,
            cost,
        };
        self.visits.push(visit, budget)
    }

    /// Drops the last visit's sums and waiting components.
    #[inline]
    pub fn drop_options(&mut self) {
        let &Visit { first_sum, first_waiting, .. } = self.last();
        self.sums.truncate(first_sum as usize);
        self.waiting.truncate(first_waiting as usize);
    }

    pub fn open_sums(&mut self, count: usize, budget: &Budget) -> Result<u32> {
        let end = self.sums.len() + count;
        self.sums.resize(end, 0, budget)?;
        Ok(index(end)? - count as u32)
    }

    /// Notes whether one of the last sums is complete, and wins.
    pub fn close_sums(&mut self, count: usize) {
        let first = self.sums.len() - count;
        self.sums[first..].iter_mut().for_each(|sum| *sum ^= self.ended);
        if self.last().is_for_sign && self.sums[first..].contains(&0) {
            self.last_mut().seen |= 1 << LOST;
        }
    }

    #[inline]
    pub fn wait_for(&mut self, part: Waiting, budget: &Budget) -> Result<()> {
        match part.feeds {
            Feeds::Sum(sum) => self.sums[sum as usize] |= OPEN,
            Feeds::Nothing if self.last().is_for_sign => return Ok(()),
            _ => {}
        }
        self.waiting.push(part, budget)
    }

    /// Gives the last visit the value of a component of an option.
    #[inline]
    pub fn take(&mut self, value: u64, feeds: Feeds, budget: &Budget) -> Result<()> {
        match feeds {
            Feeds::Alone if value < SMALL_VALUES => {
                self.last_mut().seen |= 1 << (value + LOST as u64)
            }
            Feeds::Alone => self.sums.push(value, budget)?,
            Feeds::Sum(sum) => self.sums[sum as usize] ^= value,
            Feeds::Nothing => {}
        }
        Ok(())
    }

    /// The same for one that has waited, which may be the last that its sum needs.
    #[inline]
    pub fn take_awaited(&mut self, value: u64, feeds: Feeds, budget: &Budget) -> Result<()> {
        self.take(value, feeds, budget)?;
        if let (Feeds::Sum(sum), true) = (feeds, self.last().is_for_sign)
            && self.sums[sum as usize] == OPEN
            && self.own_waiting().last().is_none_or(|next| next.feeds != feeds)
        {
            self.last_mut().seen |= 1 << LOST;
        }
        Ok(())
    }

    #[inline]
    fn own_waiting(&mut self) -> &mut [Waiting] {
        let first = self.last().first_waiting as usize;
        &mut self.waiting[first..]
    }

    /// Makes the options come in the order of the rules, with whole sums after lone states.
    pub fn order_for_sign(&mut self) {
        if self.sums.len() > self.last().first_sum as usize {
            self.own_waiting().sort_by_key(|part| part.feeds);
        }
        self.own_waiting().reverse();
    }

    /// Makes the least key come first. Moves mostly lead to lesser keys, so each state then finds
    /// most of its options valued, and they need not be looked up twice.
    pub fn order_for_value(&mut self) {
        self.own_waiting().sort_unstable_by_key(|part| {
            let [a, b, c, d] = part.key.map(|word| u128::from(!word));
            (d << 64 | c, b << 64 | a)
        });
    }

    #[inline]
    pub fn next_waiting(&mut self) -> Option<Waiting> {
        if self.last().is_won() || self.own_waiting().is_empty() {
            None
        } else {
            self.waiting.pop()
        }
    }

    /// The least value that no option of the last visit has.
    #[inline]
    pub fn mex(&mut self, mex: &mut Mex, budget: &Budget) -> Result<u64> {
        let (first, seen) = (self.last().first_sum as usize, self.last().seen);
        if seen == 0 && first == self.sums.len() {
            return Ok(self.ended);
        } else if self.last().is_for_sign {
            return Ok(0);
        }
        self.sums[first..].iter_mut().for_each(|sum| *sum &= !OPEN);
        let small = self.sums[first..].iter().filter(|&&sum| sum < SMALL_VALUES);
        let least = small.fold(seen >> LOST, |bits, &sum| bits | 1 << sum).trailing_ones().into();
        if least < SMALL_VALUES {
            return Ok(least);
        }
        (0..SMALL_VALUES).try_for_each(|value| self.sums.push(value, budget))?;
        mex.of(&self.sums[first..], budget)
    }
}
