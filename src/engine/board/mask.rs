//! Sets of moves, as a fixed number of words.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Mask<const W: usize>(pub [u64; W]);

impl<const W: usize> Mask<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut mask = Self::EMPTY;
        members.into_iter().for_each(|member| mask.0[member / 64] |= 1 << (member % 64));
        mask
    }

    pub fn from_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)))
    }

    #[inline]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64 % W] >> (member % 64) & 1 == 1
    }

    #[inline]
    pub fn only(member: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == member / 64) << (member % 64)))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The least member or else the number of bits.
    #[inline]
    pub fn first(self) -> usize {
        let earlier = |later, (index, &word): (usize, &u64)| {
            let here = index * 64 + word.trailing_zeros() as usize;
            std::hint::select_unpredictable(word == 0, later, here)
        };
        self.0.iter().enumerate().rev().fold(64 * W, earlier)
    }

    #[inline]
    pub fn without_first(mut self) -> Self {
        let mut borrow = true;
        for word in &mut self.0 {
            let less;
            (less, borrow) = word.overflowing_sub(u64::from(borrow));
            *word &= less;
        }
        self
    }

    #[inline]
    pub fn least(self) -> Self {
        self - self.without_first()
    }

    /// Takes out the least member.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let first = (!self.is_empty()).then(|| self.first())?;
        *self = self.without_first();
        Some(first)
    }

    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> {
        let (mut rest, mut index) = (self, 0);
        std::iter::from_fn(move || {
            if W <= 2 {
                return rest.pop();
            }
            while *rest.0.get(index)? == 0 {
                index += 1;
            }
            let word = rest.0[index];
            rest.0[index] &= word - 1;
            Some(index * 64 + word.trailing_zeros() as usize)
        })
    }

    #[inline]
    pub fn hash(self, seed: u64) -> u64 {
        self.0.iter().fold(seed.wrapping_mul(ODD), |hash, &word| mix(hash ^ word)).wrapping_mul(ODD)
    }

    /// Only its highest bits are well mixed.
    #[inline]
    pub fn quick_hash(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, &word| (hash.rotate_left(32) ^ word).wrapping_mul(ODD))
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

pub(super) const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Scatters the bits of a word.
#[inline]
pub(super) fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * u128::from(ODD);
    product as u64 ^ (product >> 64) as u64
}

impl<const W: usize> PartialEq for Mask<W> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.zip(*other, |a, b| a ^ b).is_empty()
    }
}

impl<const W: usize> BitAnd for Mask<W> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const W: usize> BitOr for Mask<W> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const W: usize> BitXor for Mask<W> {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl<const W: usize> Sub for Mask<W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
