//! A position as a graph: its vertices are the moves, with an arc where one spoils another.

use super::mask::mix;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};

/// The most moves that one search can hold.
pub(crate) const MAX_MOVES: usize = 1024;

/// Where a move comes from: which of the states that were added, and which case of its rules.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    pub state: usize,
    pub case: usize,
}

/// Which moves each move makes impossible, as rows of bits. Every move spoils itself.
#[derive(Debug)]
pub(super) struct Conflicts {
    /// What a move would be called in a larger position. They are only hints.
    names: Vec<u64>,
    pub sources: Vec<Source>,
    rows: Vec<u64>,
}

impl Conflicts {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn names(&self) -> &[u64] {
        &self.names
    }

    pub fn row(&self, of: usize) -> &[u64] {
        let words = self.len().div_ceil(64);
        &self.rows[of * words..][..words]
    }

    /// The position after a move. Each move that is left is an item too.
    pub fn after(&self, played: usize, budget: &Budget) -> Result<Takes> {
        let spoils = |one: usize, other: usize| self.row(one)[other / 64] >> (other % 64) & 1 == 1;
        let left: Vec<usize> = (0..self.len()).filter(|&one| !spoils(played, one)).collect();
        let mut takes = Takes::default();
        for &one in &left {
            let removes: Vec<usize> =
                left.iter().copied().filter(|&other| spoils(one, other)).collect();
            takes.push(self.names[one], self.sources[one], [&[one], &removes], budget)?;
        }
        Ok(takes)
    }
}

/// A position as the engine takes it.
pub(crate) struct Split {
    /// From the smallest. None is empty.
    pub(super) components: Vec<Conflicts>,
    _lease: Lease,
}

/// The moves of a position, each as the items that it needs and those that it removes. Items are
/// numbered from 0, and a move removes at least one that it needs.
#[derive(Debug, Default)]
pub(crate) struct Takes {
    /// For each move its needs, and then what it removes.
    items: MeteredVec<usize>,
    moves: MeteredVec<Take>,
    by_name: foldhash::HashMap<u64, usize>,
    lease: Lease,
    /// One more than the greatest item.
    range: usize,
}

#[derive(Clone, Copy, Debug)]
struct Take {
    name: u64,
    source: Source,
    /// Where its needs start, where they end, and where what it removes ends.
    bounds: [usize; 3],
}

const NONE: usize = usize::MAX;

impl Takes {
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// The first item that is greater than all so far.
    pub fn range(&self) -> usize {
        self.range
    }

    /// A name for a move. It should be the same in every position that has the move.
    pub fn name(words: impl IntoIterator<Item = i64>) -> u64 {
        words.into_iter().fold(0, |hash, word| mix(hash ^ word as u64))
    }

    /// Adds a move, unless it repeats the last one of its name.
    pub fn push(
        &mut self,
        name: u64,
        source: Source,
        [needs, removes]: [&[usize]; 2],
        budget: &Budget,
    ) -> Result<()> {
        let is_same = |&one: &usize| self.needs(one) == needs && self.removes(one) == removes;
        if self.by_name.get(&name).is_some_and(is_same) {
            return Ok(());
        }
        self.lease.cover(3 * size_of::<(u64, usize)>() * self.len(), budget)?;
        self.by_name.insert(name, self.len());
        let start = self.items.len();
        self.items.extend_from_slice(needs, budget)?;
        self.items.extend_from_slice(removes, budget)?;
        self.range = self.items[start..].iter().fold(self.range, |range, item| range.max(item + 1));
        self.moves.push(
            Take { name, source, bounds: [start, start + needs.len(), self.items.len()] },
            budget,
        )
    }

    fn needs(&self, of: usize) -> &[usize] {
        let [start, end, _] = self.moves[of].bounds;
        &self.items[start..end]
    }

    fn removes(&self, of: usize) -> &[usize] {
        let [_, start, end] = self.moves[of].bounds;
        &self.items[start..end]
    }

    /// `None` if a component has more than [`MAX_MOVES`]. Under misère play the whole is one.
    pub fn split(&self, misere: bool, budget: &Budget) -> Result<Option<Split>> {
        let moves = self.by_component(budget)?;
        let groups = || moves.chunk_by(|a, b| misere || a.0 == b.0);
        if groups().any(|group| group.len() > MAX_MOVES) {
            return Ok(None);
        }
        let bytes = |len: usize| 2 * size_of::<Conflicts>() + 8 * len * (3 + len.div_ceil(64));
        let lease = budget.lease(groups().map(|group| bytes(group.len())).sum())?;
        let conflicts = |group: &[(usize, usize)]| {
            self.conflicts(&group.iter().map(|&(_, one)| one).collect::<Vec<_>>(), budget)
        };
        let mut components = groups().map(conflicts).collect::<Result<Vec<_>>>()?;
        components.arrange_by_key(Conflicts::len);
        Ok(Some(Split { components, _lease: lease }))
    }

    /// The numbers of the moves, each after the first move of its component, in order.
    fn by_component(&self, budget: &Budget) -> Result<MeteredVec<(usize, usize)>> {
        budget.tick(self.items.len() as u64)?;
        // A forest in which each move points to an earlier one of its component, or to itself.
        let mut forest = MeteredVec::filled(self.len(), (0, 0), budget)?;
        forest.iter_mut().zip(0..).for_each(|(link, one)| *link = (one, one));
        // For each item, a move that needs it and a move that removes it.
        let mut users = MeteredVec::filled(self.range, [NONE; 2], budget)?;
        for one in 0..self.len() {
            self.needs(one).iter().for_each(|&item| users[item][0] = one);
            self.removes(one).iter().for_each(|&item| users[item][1] = one);
        }
        for one in 0..self.len() {
            let removers = self.needs(one).iter().map(|&item| users[item][1]);
            let needers = self.removes(one).iter().map(|&item| users[item][0]);
            for other in removers.chain(needers).filter(|&other| other != NONE) {
                let [a, b] = [one, other].map(|mut at| {
                    while forest[at].0 != at {
                        forest[at].0 = forest[forest[at].0].0;
                        at = forest[at].0;
                    }
                    at
                });
                forest[a.max(b)].0 = a.min(b);
            }
        }
        (0..self.len()).for_each(|one| forest[one].0 = forest[forest[one].0].0);
        forest.sort_unstable();
        Ok(forest)
    }

    /// The conflicts among some of the moves.
    fn conflicts(&self, moves: &[usize], budget: &Budget) -> Result<Conflicts> {
        let mut needers = MeteredVec::default();
        for (place, &one) in moves.iter().enumerate() {
            self.needs(one).iter().try_for_each(|&item| needers.push((item, place), budget))?;
        }
        needers.sort_unstable();
        let words = moves.len().div_ceil(64);
        let mut rows = vec![0; moves.len() * words];
        for (row, &one) in rows.chunks_exact_mut(words).zip(moves) {
            for &item in self.removes(one) {
                let from = &needers[needers.partition_point(|needer| needer.0 < item)..];
                let spoiled = from.iter().take_while(|needer| needer.0 == item);
                let count = spoiled.map(|(_, other)| row[other / 64] |= 1 << (other % 64)).count();
                budget.tick(1 + count as u64 / 8)?;
            }
        }
        let sources = moves.iter().map(|&one| self.moves[one].source).collect();
        Ok(Conflicts {
            sources,
            names: moves.iter().map(|&one| self.moves[one].name).collect(),
            rows,
        })
    }
}
