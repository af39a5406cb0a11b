//! Positions as engines hold them: flat words, with no allocation per component.
//!
//! A state is a slice of words, laid out as [`state`](super::state) says.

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
