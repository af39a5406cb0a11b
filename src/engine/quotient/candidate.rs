//! A claim about the misère value of every sum of some heaps.

use std::sync::Arc;

use super::heaps::Heap;
use super::monoid::{Element, Monoid, ONE, check_order};
use super::walk::{AddHeap, Key, Walk};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// A misère value, or the cap if it is that or more. A cap is below 128.
pub(crate) type Capped = u8;

/// The cap that tells only who wins, as the misère quotient of the literature does.
pub(crate) const OUTCOMES: Capped = 1;

/// A sum is said to have the value of the product of its heaps' elements.
pub(crate) struct Candidate {
    pub monoid: Arc<Monoid>,
    pub cap: Capped,
    /// By element. That of [`ONE`] is 1.
    pub values: Vec<Capped>,
    /// By heap.
    pub(super) elements: MeteredVec<Element>,
    pub(super) walk: Walk,
}

impl Candidate {
    /// For no heap but the dead one.
    pub(super) fn trivial(cap: Capped, budget: &Budget) -> Result<Self> {
        Self::spanned(1, cap, 0, &mut |key, _| Ok(key), &|_| 1, budget)
    }

    /// The monoid of the keys that sums of the first `heaps` heaps reach from `empty`.
    pub(super) fn spanned(
        heaps: usize,
        cap: Capped,
        empty: Key,
        add: &mut AddHeap,
        value_of: &dyn Fn(Key) -> Capped,
        budget: &Budget,
    ) -> Result<Self> {
        let walk = Walk::new(empty, &mut (1..heaps as Heap), add, budget)?;
        check_order(walk.len())?;
        let mut elements = MeteredVec::filled(1, ONE, budget)?;
        for heap in 1..heaps as Heap {
            elements.push(walk.number_of_sum(add(empty, heap)?) as Element, budget)?;
        }
        let values = walk.keys.iter().map(|&key| value_of(key)).collect();
        Ok(Self { monoid: walk.monoid(add, budget)?.into(), cap, values, elements, walk })
    }

    #[inline]
    pub fn value(&self, x: Element) -> Capped {
        self.values[usize::from(x)]
    }

    #[inline]
    pub fn is_losing(&self, x: Element) -> bool {
        self.value(x) == 0
    }

    pub fn losing(&self) -> impl Iterator<Item = Element> {
        self.monoid.elements().filter(|&x| self.is_losing(x))
    }
}
