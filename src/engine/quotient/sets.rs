//! Sets of sums of heaps, as a decision diagram.
//!
//! A set asks how many copies of its greatest heap a sum has, and passes the rest of the sum to one
//! of its *slices*, which repeat from some count on. Equal sets are stored once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::heaps::{DEAD, Heap};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MeteredVec};

pub(super) type Set = u32;

pub(super) const NONE: Set = 0;
pub(super) const ALL: Set = 1;

pub(super) type Slices = SmallVec<[Set; 16]>;

pub(super) struct Sets {
    nodes: MeteredVec<Node>,
    slices: MeteredVec<Set>,
    ids: HashTable<Set>,
    ids_lease: Lease,
    unions: Memo,
    shifts: Memo,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The greatest heap that the set depends on.
    pub heap: Heap,
    first: u32,
    /// After `len` slices, those from `repeat_from` on come again.
    repeat_from: u32,
    len: u32,
}

impl Node {
    /// Which of the slices stands for this many copies.
    #[inline]
    pub fn place(self, copies: usize) -> usize {
        let (repeat_from, len) = (self.repeat_from as usize, self.len as usize);
        if copies < len { copies } else { repeat_from + (copies - len) % (len - repeat_from) }
    }
}

impl Sets {
    pub fn new(budget: &Budget) -> Result<Self> {
        let (mut nodes, mut slices) = (MeteredVec::default(), MeteredVec::default());
        for constant in [NONE, ALL] {
            nodes.push(Node { heap: DEAD, first: constant, repeat_from: 0, len: 1 }, budget)?;
            slices.push(constant, budget)?;
        }
        let (ids, ids_lease, unions, shifts) = Default::default();
        Ok(Self { nodes, slices, ids, ids_lease, unions, shifts })
    }

    /// The place, and the set, of the slice for so many copies of a heap that is at least the set's.
    #[inline]
    pub fn slice(&self, set: Set, heap: Heap, copies: usize) -> (usize, Set) {
        let node = self.nodes[set as usize];
        if node.heap < heap {
            return (0, set);
        }
        let place = node.place(copies);
        (place, self.slices[node.first as usize + place])
    }

    pub fn has_empty_sum(&self, mut set: Set) -> bool {
        while set > ALL {
            set = self.slices[self.nodes[set as usize].first as usize];
        }
        set == ALL
    }

    /// The set with these slices for `heap`, of which those from `repeat_from` on repeat.
    pub fn of_slices(
        &mut self,
        heap: Heap,
        slices: &[Set],
        repeat_from: usize,
        budget: &Budget,
    ) -> Result<Set> {
        budget.tick(slices.len() as u64)?;
        let (slices, repeat_from) = shortest(slices, repeat_from);
        if let [same] = *slices {
            return Ok(same);
        }
        let (key, Self { nodes, slices: all, ids, ids_lease, .. }) =
            ((heap, repeat_from as u32, slices), &mut *self);
        let hash = FixedState::default().hash_one(key);
        if let Some(&known) = ids.find(hash, |&set| key_of(nodes[set as usize], all) == key) {
            return Ok(known);
        }
        let too_many = |_| Error::limit("the search for a quotient has too many sets");
        let (set, first) = (nodes.len() as Set, u32::try_from(all.len()).map_err(too_many)?);
        if ids.len() == ids.capacity() {
            ids_lease.resize(3 * ids.allocation_size(), budget)?;
        }
        all.extend_from_slice(slices, budget)?;
        nodes.push(Node { heap, first, repeat_from: key.1, len: slices.len() as u32 }, budget)?;
        ids.insert_unique(hash, set, |&set| {
            FixedState::default().hash_one(key_of(nodes[set as usize], all))
        });
        Ok(set)
    }

    pub fn union(&mut self, a: Set, b: Set, budget: &Budget) -> Result<Set> {
        let (a, b) = (a.min(b), a.max(b));
        if a == NONE || a == b {
            return Ok(b);
        }
        if a == ALL {
            return Ok(ALL);
        }
        budget.tick(1)?;
        if let Some(known) = self.unions.get(a, b) {
            return Ok(known);
        }
        let [left, right] = [a, b].map(|set| self.nodes[set as usize]);
        let heap = left.heap.max(right.heap);
        let start_of = |node: Node| if node.heap == heap { node.repeat_from as usize } else { 0 };
        let (repeat_from, mut slices, mut first_round) =
            (start_of(left).max(start_of(right)), Slices::new(), None);
        loop {
            let [(at, left), (other_at, right)] =
                [a, b].map(|set| self.slice(set, heap, slices.len()));
            if first_round == Some((at, other_at)) {
                break;
            }
            if slices.len() == repeat_from {
                first_round = Some((at, other_at));
            }
            slices.push(self.union(left, right, budget)?);
        }
        let union = self.of_slices(heap, &slices, repeat_from, budget)?;
        self.unions.insert(a, b, union, budget)
    }

    /// The sums that are in `set` once `heap` is added to them.
    pub fn shift(&mut self, set: Set, heap: Heap, budget: &Budget) -> Result<Set> {
        let node = self.nodes[set as usize];
        if node.heap < heap || heap == DEAD {
            return Ok(set);
        }
        budget.tick(1)?;
        if let Some(known) = self.shifts.get(set, heap) {
            return Ok(known);
        }
        let mut slices = Slices::new();
        for copies in 0..node.len as usize {
            slices.push(match node.heap == heap {
                true => self.slice(set, heap, copies + 1).1,
                false => self.shift(self.slice(set, node.heap, copies).1, heap, budget)?,
            });
        }
        let shifted = self.of_slices(node.heap, &slices, node.repeat_from as usize, budget)?;
        self.shifts.insert(set, heap, shifted, budget)
    }
}

fn key_of(node: Node, slices: &[Set]) -> (Heap, u32, &[Set]) {
    (node.heap, node.repeat_from, &slices[node.first as usize..][..node.len as usize])
}

/// The same endless sequence, with the least period and the earliest start.
fn shortest(slices: &[Set], mut repeat_from: usize) -> (&[Set], usize) {
    let round = &slices[repeat_from..];
    let is_period = |&period: &usize| {
        round.len().is_multiple_of(period)
            && round.iter().zip(&round[period..]).all(|(a, b)| a == b)
    };
    let period = (1..round.len()).find(is_period).unwrap_or(round.len());
    while repeat_from > 0 && slices[repeat_from - 1] == slices[repeat_from - 1 + period] {
        repeat_from -= 1;
    }
    (&slices[..repeat_from + period], repeat_from)
}

/// The results of an operation on two numbers.
#[derive(Default)]
pub(super) struct Memo {
    results: hashbrown::HashMap<(u32, u32), Set, FixedState>,
    lease: Lease,
}

impl Memo {
    #[inline]
    pub fn get(&self, a: u32, b: u32) -> Option<Set> {
        self.results.get(&(a, b)).copied()
    }

    /// Gives `result` back.
    pub fn insert(&mut self, a: u32, b: u32, result: Set, budget: &Budget) -> Result<Set> {
        if self.results.len() == self.results.capacity() {
            // While it doubles, the old table and the new are both there.
            self.lease.resize(3 * self.results.allocation_size(), budget)?;
        }
        self.results.insert((a, b), result);
        Ok(result)
    }
}
