//! Meets the elements that sums of heaps reach, each at its least position.
//!
//! Positions are ordered as a dictionary orders their heaps, listed from the greatest down. So an
//! option comes before its position, and adding a heap to two positions keeps their order.

use super::heaps::Heap;
use super::monoid::{Element, Monoid};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};

/// Heaps from the greatest down.
pub(super) type Position = Vec<Heap>;

/// Whatever tells the caller's elements apart.
pub(super) type Key = u32;

/// Adds a heap to a position of the element with this key.
pub(super) type AddHeap<'a> = dyn FnMut(Key, Heap) -> Result<Key> + 'a;

const BYTES_PER_KEY: usize = 24;

/// Elements are numbered in the order of their least positions. The empty position's is first.
#[derive(Default)]
pub(super) struct Walk {
    pub keys: MeteredVec<Key>,
    /// For each element but the first, its least position: that of an earlier one, plus a generator.
    pub steps: MeteredVec<Step>,
    /// The heaps whose elements no sum of earlier heaps has.
    pub generators: Vec<Heap>,
    numbers: foldhash::HashMap<Key, u32>,
    lease: Lease,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: usize,
    /// An index into the generators.
    pub generator: usize,
}

impl Walk {
    pub fn new(
        empty: Key,
        heaps: &mut dyn Iterator<Item = Heap>,
        add: &mut AddHeap,
        budget: &Budget,
    ) -> Result<Self> {
        let mut walk = Self::default();
        walk.meet(empty, budget)?;
        for heap in heaps {
            budget.tick(1)?;
            if walk.number(add(empty, heap)?).is_some() {
                continue;
            }
            let (generator, mut from) = (walk.generators.len(), 0);
            walk.generators.push(heap);
            while from < walk.len() {
                budget.tick(1)?;
                if walk.meet(add(walk.keys[from], heap)?, budget)? {
                    walk.steps.push(Step { from, generator }, budget)?;
                }
                from += 1;
            }
        }
        Ok(walk)
    }

    /// Whether the key is new.
    fn meet(&mut self, key: Key, budget: &Budget) -> Result<bool> {
        let next = self.len() as u32;
        let is_new = *self.numbers.entry(key).or_insert(next) == next;
        if is_new {
            self.lease.cover(self.len() * BYTES_PER_KEY, budget)?;
            self.keys.push(key, budget)?;
        }
        Ok(is_new)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn number(&self, key: Key) -> Option<usize> {
        self.numbers.get(&key).map(|&number| number as usize)
    }

    /// The number of an element that some sum of the heaps has.
    pub fn number_of_sum(&self, key: Key) -> usize {
        self.number(key).expect("the walk meets every sum's element")
    }

    /// The generators in an element's least position, as indices, from the greatest down.
    pub fn letters(&self, number: usize) -> impl Iterator<Item = usize> {
        let step_to = |number: usize| number.checked_sub(1).map(|index| self.steps[index]);
        std::iter::successors(step_to(number), move |step| step_to(step.from))
            .map(|step| step.generator)
    }

    pub fn least_position(&self, number: usize) -> Position {
        self.letters(number).map(|generator| self.generators[generator]).collect()
    }

    /// For each generator in turn, where it takes each element.
    pub fn actions(&self, add: &mut AddHeap, budget: &Budget) -> Result<MeteredVec<u32>> {
        let mut actions = MeteredVec::default();
        for &heap in &self.generators {
            budget.tick(self.len() as u64)?;
            for &key in self.keys.iter() {
                actions.push(self.number_of_sum(add(key, heap)?) as u32, budget)?;
            }
        }
        Ok(actions)
    }

    pub fn monoid(&self, add: &mut AddHeap, budget: &Budget) -> Result<Monoid> {
        let actions: Vec<Element> =
            self.actions(add, budget)?.iter().map(|&number| number as Element).collect();
        let action = |step: &Step| &actions[step.generator * self.len()..][..self.len()];
        Monoid::from_actions(self.steps.iter().map(|step| (step.from, action(step))), budget)
    }
}
