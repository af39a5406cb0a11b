//! Computed values: a few to fit a formula to, and nine times as many to confirm it on.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use foldhash::fast::FixedState;

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// How many of so many points formulas are fitted to: a tenth, or up to half if they are very few.
pub(crate) fn fitted_count(points: usize) -> usize {
    (points / 10).max(points.min(64).div_ceil(2))
}

/// Not negative, and with no pattern in its bits.
pub(crate) fn scrambled(seed: u64) -> i64 {
    let luck = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((luck ^ luck >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 5) as i64
}

/// What a formula is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point<'a> {
    /// The integer coordinates, then the varied params.
    pub ints: &'a [i64],
    /// The list coordinate, if there is one.
    pub list: &'a [i64],
}

/// Points, each with its value.
#[derive(Debug, Default)]
pub(crate) struct Points {
    words: MeteredVec<i64>,
    entries: MeteredVec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Where its integers start, where its list starts, and where that ends.
    marks: [u32; 3],
    value: i64,
}

impl Points {
    pub fn push(&mut self, point: Point, value: i64, budget: &Budget) -> Result<()> {
        let start = self.words.len();
        self.words.extend_from_slice(point.ints, budget)?;
        self.words.extend_from_slice(point.list, budget)?;
        let marks = [start, start + point.ints.len(), self.words.len()].map(|mark| mark as u32);
        self.entries.push(Entry { marks, value }, budget)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, index: usize) -> (Point<'_>, i64) {
        let Entry { marks, value } = self.entries[index];
        let [start, middle, end] = marks.map(|mark| mark as usize);
        (Point { ints: &self.words[start..middle], list: &self.words[middle..end] }, value)
    }

    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Point<'_>, i64)> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// What the points of a sample look like.
#[derive(Clone, Debug, Default)]
pub(crate) struct Space {
    /// The values that each integer coordinate can have, as far as they are constant.
    pub coordinates: Vec<RangeInclusive<i64>>,
    /// The integer coordinates that no move seems to change, if there are others.
    pub steady: Vec<usize>,
    pub params: usize,
    pub has_list: bool,
    /// Whether the values are 1 for a win and 0 otherwise.
    pub is_outcome: bool,
}

impl Space {
    /// How far a point is from the least one.
    pub fn size(&self, point: Point) -> i64 {
        let offsets = self.coordinates.iter().zip(point.ints).map(|(range, x)| x - range.start());
        offsets.chain([point.list.iter().sum::<i64>() + point.list.len() as i64]).max().unwrap_or(0)
    }

    pub fn arity(&self) -> usize {
        self.coordinates.len() + self.params
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sample {
    pub space: Space,
    /// The smallest positions, smallest first.
    pub fitting: Points,
    /// No fitter looks at these.
    pub held_out: Points,
}

impl Sample {
    pub fn new(space: Space) -> Self {
        Self { space, ..Self::default() }
    }

    /// Puts the fitting points in order, once all are added.
    pub fn sort(&mut self) {
        let mut entries = std::mem::take(&mut self.fitting.entries);
        entries.sort_by_key(|entry| {
            let [start, middle, end] = entry.marks.map(|mark| mark as usize);
            let words = &self.fitting.words;
            self.space.size(Point { ints: &words[start..middle], list: &words[middle..end] })
        });
        self.fitting.entries = entries;
    }

    pub fn len(&self) -> usize {
        self.fitting.len() + self.held_out.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Point<'_>, i64)> + Clone {
        self.fitting.iter().chain(self.held_out.iter())
    }

    /// The sample of whatever `change` makes of each point: its integers and its value.
    pub fn derived(
        &self,
        space: Space,
        budget: &Budget,
        mut change: impl FnMut(Point, i64) -> Option<(Vec<i64>, i64)>,
    ) -> Result<Self> {
        let mut derived = Self::new(space);
        let halves =
            [(&self.fitting, &mut derived.fitting), (&self.held_out, &mut derived.held_out)];
        for (from, to) in halves {
            for (point, value) in from.iter() {
                budget.tick(1)?;
                if let Some((ints, value)) = change(point, value) {
                    let list = if derived.space.has_list { point.list } else { &[] };
                    to.push(Point { ints: &ints, list }, value, budget)?;
                }
            }
        }
        derived.sort();
        Ok(derived)
    }

    /// Who wins, from the values.
    pub fn outcomes(&self, budget: &Budget) -> Result<Self> {
        let space = Space { is_outcome: true, ..self.space.clone() };
        self.derived(space, budget, |point, value| Some((point.ints.to_vec(), (value != 0).into())))
    }

    /// Whether lists with the same elements have the same value.
    pub fn ignores_order(&self, budget: &Budget) -> Result<bool> {
        let _lease = budget.lease(self.len() * 32)?;
        let (mut seen, hasher) = (foldhash::HashMap::default(), FixedState::default());
        let mut sorted = Vec::new();
        for (point, value) in self.iter() {
            budget.tick(1)?;
            point.list.clone_into(&mut sorted);
            sorted.sort_unstable();
            if *seen.entry(hasher.hash_one((point.ints, &sorted))).or_insert(value) != value {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The values to fit, if they are those of one coordinate with no gaps.
    pub fn series(&self) -> Option<Series> {
        if self.space.has_list || self.space.arity() != 1 {
            return None;
        }
        let first = self.fitting.iter().next()?.0.ints[0];
        let in_step = self.fitting.iter().zip(first..).all(|((point, _), x)| point.ints[0] == x);
        let values = self.fitting.iter().map(|(_, value)| value).collect();
        (in_step && first >= 0).then_some(Series { first, values })
    }
}

/// The values at `first`, `first + 1` and so on.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// Not negative.
    pub first: i64,
    pub values: Vec<i64>,
}

impl Series {
    pub fn at(&self, x: i64) -> Option<i64> {
        self.values.get(usize::try_from(x - self.first).ok()?).copied()
    }

    /// Just past the last.
    pub fn end(&self) -> i64 {
        self.first + self.values.len() as i64
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i64, i64)> + Clone {
        self.values.iter().enumerate().map(|(index, &value)| (self.first + index as i64, value))
    }
}
