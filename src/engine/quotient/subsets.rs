//! Sets of elements, as bits.

use super::monoid::{Element, Monoid, charge};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// One set for each element of a monoid.
pub(super) struct Subsets {
    order: usize,
    words_per_set: usize,
    words: MeteredVec<u64>,
}

impl Subsets {
    /// For each element, those whose product with it `is_wanted`.
    pub fn by_product(
        monoid: &Monoid,
        is_wanted: impl Fn(Element) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        let (order, words_per_set) = (monoid.order(), monoid.order().div_ceil(64));
        let bits: Vec<u64> = monoid.elements().map(|x| is_wanted(x).into()).collect();
        let mut words = MeteredVec::filled(order * words_per_set, 0, budget)?;
        for (x, set) in monoid.elements().zip(words.chunks_mut(words_per_set)) {
            charge(order, budget)?;
            for (word, products) in set.iter_mut().zip(monoid.row(x).chunks(64)) {
                *word = products.iter().rfold(0, |word, &y| word << 1 | bits[usize::from(y)]);
            }
        }
        Ok(Self { order, words_per_set, words })
    }

    #[inline]
    pub fn get(&self, owner: Element) -> &[u64] {
        &self.words[usize::from(owner) * self.words_per_set..][..self.words_per_set]
    }

    #[inline]
    fn get_mut(&mut self, owner: Element) -> &mut [u64] {
        &mut self.words[usize::from(owner) * self.words_per_set..][..self.words_per_set]
    }

    #[inline]
    pub fn insert(&mut self, owner: Element, member: Element) {
        self.get_mut(owner)[usize::from(member / 64)] |= 1 << (member % 64);
    }

    pub fn remove(&mut self, owner: Element, member: Element) {
        self.get_mut(owner)[usize::from(member / 64)] &= !(1 << (member % 64));
    }

    /// Clears the bits past the last element.
    pub fn trim(&self, set: &mut [u64]) {
        set[self.words_per_set - 1] &= u64::MAX >> (64 * self.words_per_set - self.order);
    }
}

#[inline]
pub(super) fn has(set: &[u64], member: Element) -> bool {
    set[usize::from(member / 64)] >> (member % 64) & 1 == 1
}

/// Ascending.
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = Element> {
    (0..).step_by(64).zip(set).flat_map(|(first, &word): (Element, _)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| first + rest.trailing_zeros() as Element)
    })
}
