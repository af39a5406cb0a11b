//! Positions as engines hold them: flat words, with no allocation per component.
//!
//! A state is a slice of words, laid out as [`state`](super::state) says.

use std::hash::BuildHasher;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::language::program::GameId;

/// Some copies of one state of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part<'a> {
    pub game: GameId,
    pub state: &'a [i64],
    /// At least 1.
    pub copies: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Sum {
    words: MeteredVec<i64>,
    parts: MeteredVec<Entry>,
}

#[derive(Debug)]
struct Entry {
    game: GameId,
    /// Where its words end; they start where the previous part's end.
    end: u32,
    copies: u64,
}

impl Sum {
    pub const BYTES_PER_HEAP: usize = size_of::<i64>() + size_of::<Entry>();

    /// One component.
    pub fn of(game: GameId, state: &[i64], budget: &Budget) -> Result<Self> {
        let mut sum = Self::default();
        sum.push(Part { game, state, copies: 1 }, budget)?;
        Ok(sum)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    pub fn part(&self, index: usize) -> Part<'_> {
        let Entry { game, end, copies } = self.parts[index];
        let start = index.checked_sub(1).map_or(0, |before| self.parts[before].end);
        Part { game, state: &self.words[start as usize..end as usize], copies }
    }

    #[inline]
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'_>> + Clone {
        (0..self.len()).map(|index| self.part(index))
    }

    /// Its one component, if it has one and that has one copy.
    pub fn lone(&self) -> Option<Part<'_>> {
        (self.len() == 1).then(|| self.part(0)).filter(|part| part.copies == 1)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.parts.clear();
    }

    pub fn push(&mut self, part: Part, budget: &Budget) -> Result<()> {
        self.words.extend_from_slice(part.state, budget)?;
        self.close(part.game, part.copies, budget)
    }

    /// Adds one copy of each heap.
    pub fn push_heaps(
        &mut self,
        game: GameId,
        heaps: impl Iterator<Item = i64>,
        budget: &Budget,
    ) -> Result<()> {
        let count = heaps.size_hint().0;
        budget.lease(count.saturating_mul(Self::BYTES_PER_HEAP))?;
        self.words.reserve(count, budget)?;
        self.parts.reserve(count, budget)?;
        for heap in heaps {
            budget.tick(1)?;
            self.push_word(heap, budget)?;
            self.close(game, 1, budget)?;
        }
        Ok(())
    }

    /// Makes equal parts copies of one, where the order does not matter. It looks for each only in
    /// one place of a small table, so a few may stay apart.
    pub fn merge_equal_parts(&mut self) {
        const FEWEST_PARTS: usize = 64;
        const MOST_PLACES: usize = 1 << 14;
        if self.len() < FEWEST_PARTS {
            return;
        }
        let mut places = vec![0u32; self.len().next_power_of_two().min(MOST_PLACES)];
        let (mask, hasher) = (places.len() - 1, foldhash::fast::FixedState::default());
        let (mut kept, mut kept_end, mut start) = (0, 0, 0);
        for index in 0..self.len() {
            let Entry { game, end, copies } = self.parts[index];
            let words = std::mem::replace(&mut start, end as usize)..end as usize;
            let state = &self.words[words.clone()];
            let place = &mut places[hasher.hash_one(state) as usize & mask];
            let earlier = (*place as usize).checked_sub(1).filter(|&at| {
                let other = self.part(at);
                other.state.iter().eq(state)
                    && other.game == game
                    && other.copies | copies < 1 << 62
            });
            match earlier {
                Some(at) => self.parts[at].copies += copies,
                None => {
                    self.words.copy_within(words.clone(), kept_end);
                    kept_end += words.len();
                    self.parts[kept] = Entry { game, end: kept_end as u32, copies };
                    kept += 1;
                    *place = kept as u32;
                }
            }
        }
        self.words.truncate(kept_end);
        self.parts.truncate(kept);
    }

    /// This sum after one copy of `moved`, which is one of its parts, turns into `option`.
    pub fn after(&self, moved: Part, option: &Self, budget: &Budget) -> Result<Self> {
        budget.tick(self.len() as u64)?;
        let (mut after, at) = (Self::default(), self.parts().position(|part| part == moved));
        for (index, part) in self.parts().chain(option.parts()).enumerate() {
            let copies = part.copies - u64::from(Some(index) == at);
            if copies > 0 {
                after.push(Part { copies, ..part }, budget)?;
            }
        }
        Ok(after)
    }

    /// This sum without one copy of `part`.
    pub fn without(&self, part: Part, budget: &Budget) -> Result<Self> {
        self.after(part, &Self::default(), budget)
    }

    /// Adds a word to the component being written.
    #[inline]
    pub fn push_word(&mut self, word: i64, budget: &Budget) -> Result<()> {
        self.words.push(word, budget)
    }

    /// Adds a list or a bag to the component being written.
    #[inline]
    pub fn push_list(&mut self, list: &[i64], is_bag: bool, budget: &Budget) -> Result<()> {
        self.words.push(list.len() as i64, budget)?;
        let start = self.words.len();
        self.words.extend_from_slice(list, budget)?;
        if is_bag {
            self.words[start..].sort_unstable();
        }
        Ok(())
    }

    /// The words of the component being written.
    #[inline]
    pub fn open_words(&mut self) -> &mut [i64] {
        let start = self.parts.last().map_or(0, |last| last.end);
        &mut self.words[start as usize..]
    }

    /// Ends the component being written.
    #[inline]
    pub fn close(&mut self, game: GameId, copies: u64, budget: &Budget) -> Result<()> {
        let end = u32::try_from(self.words.len())
            .map_err(|_| Error::limit("this position has too many components"))?;
        self.parts.push(Entry { game, end, copies }, budget)
    }
}
