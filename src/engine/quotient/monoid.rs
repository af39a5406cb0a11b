//! A finite commutative monoid, as its table of products.

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

pub(crate) type Element = u16;

/// The element of the empty position.
pub(crate) const ONE: Element = 0;

/// The most elements that a monoid may have. Its table then takes half a gibibyte.
const MAX_ORDER: usize = 1 << 14;

/// So many reads of a table count as one step of the budget.
const READS_PER_STEP: usize = 8;

pub(super) fn charge(reads: usize, budget: &Budget) -> Result<()> {
    budget.tick((reads / READS_PER_STEP) as u64 + 1)
}

pub(super) fn check_order(order: usize) -> Result<()> {
    if order > MAX_ORDER {
        return Err(Error::limit(format!("a quotient may have at most {MAX_ORDER} elements")));
    }
    Ok(())
}

#[derive(Debug)]
pub(crate) struct Monoid {
    order: usize,
    table: MeteredVec<Element>,
}

impl Monoid {
    /// A monoid whose products are all [`ONE`] until they are written.
    fn blank(order: usize, budget: &Budget) -> Result<Self> {
        check_order(order)?;
        Ok(Self { order, table: MeteredVec::filled(order * order, ONE, budget)? })
    }

    pub(super) fn trivial(budget: &Budget) -> Result<Self> {
        Self::blank(1, budget)
    }

    /// Each element after [`ONE`] is given as an earlier one, and the map that takes it there and
    /// multiplies every other element alike.
    pub(super) fn from_actions<'a>(
        later: impl ExactSizeIterator<Item = (usize, &'a [Element])>,
        budget: &Budget,
    ) -> Result<Self> {
        let order = later.len() + 1;
        let mut monoid = Self::blank(order, budget)?;
        monoid.table.iter_mut().zip(0..order as Element).for_each(|(product, x)| *product = x);
        for (index, (earlier, action)) in later.enumerate() {
            charge(order, budget)?;
            let (done, rest) = monoid.table.split_at_mut((index + 1) * order);
            for (product, &before) in rest.iter_mut().zip(&done[earlier * order..][..order]) {
                *product = action[usize::from(before)];
            }
        }
        Ok(monoid)
    }

    /// Pairs each element `x` with a count that runs 0, 1, ..., `index`, `index + 1`, `index`, ...
    /// The pair is numbered `x + count * order`.
    pub(super) fn with_counter(&self, index: usize, budget: &Budget) -> Result<Self> {
        let mut pairs = Self::blank(self.order.saturating_mul(index + 2), budget)?;
        for (left, row) in pairs.table.chunks_mut(pairs.order).enumerate() {
            charge(row.len(), budget)?;
            for (more, products) in row.chunks_mut(self.order).enumerate() {
                let count = left / self.order + more;
                let count = count.checked_sub(index).map_or(count, |past| index + past % 2);
                for (product, x) in
                    products.iter_mut().zip(self.row((left % self.order) as Element))
                {
                    *product = x + (count * self.order) as Element;
                }
            }
        }
        Ok(pairs)
    }

    pub fn order(&self) -> usize {
        self.order
    }

    pub fn elements(&self) -> std::ops::Range<Element> {
        0..self.order as Element
    }

    /// The products of `x` with every element.
    #[inline]
    pub fn row(&self, x: Element) -> &[Element] {
        &self.table[usize::from(x) * self.order..][..self.order]
    }

    #[inline]
    pub fn product(&self, x: Element, y: Element) -> Element {
        self.table[usize::from(x) * self.order + usize::from(y)]
    }

    pub fn power(&self, mut x: Element, mut exponent: u64) -> Element {
        let mut power = ONE;
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = self.product(power, x);
            }
            (x, exponent) = (self.product(x, x), exponent / 2);
        }
        power
    }
}
