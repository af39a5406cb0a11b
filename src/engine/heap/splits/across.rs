//! The values that a family of splits reaches, from the set of values of each total.
//!
//! The splits of one total are the same whichever heap and amount it came from, so their set is
//! found once. Amounts without end share one running union.

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;
use crate::base::values::Values;
use crate::engine::heap::OptionValues;
use crate::engine::shape::Amounts;
use crate::language::eval::World;

/// Sets of values as bits, for consecutive totals.
#[derive(Default)]
pub(crate) struct ValueSets {
    words: MeteredVec<u64>,
    /// Where each set ends in `words`.
    ends: MeteredVec<usize>,
    first_total: usize,
}

impl ValueSets {
    pub fn starting_at(first_total: usize) -> Self {
        Self { first_total, ..Self::default() }
    }

    /// The total that the next set is for.
    fn next_total(&self) -> usize {
        self.first_total + self.ends.len()
    }

    #[inline]
    pub fn get(&self, total: usize) -> &[u64] {
        let index = total - self.first_total;
        &self.words[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn push(&mut self, set: &[u64], budget: &Budget) -> Result<()> {
        let len = set.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.words.extend_from_slice(&set[..len], budget)?;
        self.ends.push(self.words.len(), budget)
    }

    /// Lets the sets of smaller totals go, once they are at least half of all.
    fn forget_below(&mut self, total: usize) {
        let stale = total.saturating_sub(self.first_total).min(self.ends.len());
        if 2 * stale < self.ends.len() {
            return;
        }
        let stale_words = self.ends[..stale].last().copied().unwrap_or(0);
        self.words.copy_within(stale_words.., 0);
        self.words.truncate(self.words.len() - stale_words);
        self.ends.copy_within(stale.., 0);
        self.ends.truncate(self.ends.len() - stale);
        self.ends.iter_mut().for_each(|end| *end -= stale_words);
        self.first_total = self.first_total.max(total);
    }
}

/// A way to find the values of all splits of a total.
pub(crate) trait SetsByTotal: Send {
    /// Their set, as bits. Totals rise from call to call, and `values` has every heap below `total`.
    fn set_of(&mut self, total: usize, values: &Values, budget: &Budget) -> Result<&[u64]>;

    fn describe(&self) -> String;
}

pub(crate) struct AcrossAmounts<S> {
    source: S,
    /// Without the endless run.
    amounts: Amounts,
    /// Those of `amounts` up to `listed_to`.
    listed: MeteredVec<usize>,
    listed_to: Option<usize>,
    /// Where the endless run starts.
    endless_from: Option<usize>,
    /// No total further below the heap than this is needed again.
    memory: usize,
    sets: ValueSets,
    /// The union of the sets of the first `united` totals, which the endless run reaches.
    union: MeteredVec<u64>,
    united: usize,
    /// The last word of values that was asked about for this heap, and its index.
    last_word: Option<(usize, u64)>,
}

impl<S: SetsByTotal> AcrossAmounts<S> {
    pub fn new(amounts: &Amounts, source: S) -> Self {
        let size = |amount: i64| saturating_usize(amount);
        let (amounts, endless_from, memory) = match amounts {
            Amounts::Runs(runs) => match runs.runs().last() {
                Some(last) if runs.is_endless() => {
                    let rest = Amounts::Runs(runs.except(&last.clone().into()));
                    (rest, Some(size(*last.start())), size(*last.start()))
                }
                last => (amounts.clone(), None, last.map_or(0, |last| size(*last.end()))),
            },
            Amounts::Scattered(_) => (amounts.clone(), None, usize::MAX),
        };
        Self {
            source,
            amounts,
            listed: MeteredVec::default(),
            listed_to: None,
            endless_from,
            memory,
            sets: ValueSets::default(),
            union: MeteredVec::default(),
            united: 0,
            last_word: None,
        }
    }

    /// A bit for each value from `64 * index` on that a move from `heap` reaches, where the bits of
    /// `ignored` may be set in any case.
    fn word(&self, index: usize, ignored: u64, heap: usize) -> u64 {
        let mut word = ignored | self.union.get(index).unwrap_or(&0);
        for total in self.listed.iter().map_while(|&amount| heap.checked_sub(amount)) {
            if word == u64::MAX {
                break;
            }
            word |= self.sets.get(total).get(index).unwrap_or(&0);
        }
        word
    }
}

impl<S: SetsByTotal> OptionValues for AcrossAmounts<S> {
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        let (heap, budget) = (values.len(), world.budget());
        self.last_word = None;
        if self.listed_to.is_none_or(|listed_to| listed_to < heap) {
            self.listed = self.amounts.up_to(2 * heap as i64, world)?;
            self.listed_to = Some(2 * heap);
        }
        budget.tick(self.listed.len() as u64 + 1)?;

        let oldest = heap.saturating_sub(self.memory);
        self.sets.forget_below(self.endless_from.map_or(oldest, |_| self.united));
        let least = self.listed.first().copied().or(self.endless_from);
        let totals_within =
            |amount: Option<usize>| (heap + 1).saturating_sub(amount.unwrap_or(heap + 1));
        for total in self.sets.next_total()..totals_within(least) {
            self.sets.push(self.source.set_of(total, values, budget)?, budget)?;
        }
        while self.united < totals_within(self.endless_from) {
            let set = self.sets.get(self.united);
            self.union.resize(self.union.len().max(set.len()), 0, budget)?;
            self.union.iter_mut().zip(set).for_each(|(union, word)| *union |= word);
            self.united += 1;
        }
        Ok(())
    }

    fn least_absent(&mut self, mut from: u64, values: &Values) -> u64 {
        loop {
            let (index, below) = ((from / 64) as usize, (1 << (from % 64)) - 1);
            let word = match self.last_word {
                Some((last, word)) if last == index => word | below,
                _ => self.word(index, below, values.len()),
            };
            self.last_word = Some((index, word));
            from = from / 64 * 64 + u64::from(word.trailing_ones());
            if word != u64::MAX {
                return from;
            }
        }
    }

    fn describe(&self) -> String {
        self.source.describe()
    }
}
