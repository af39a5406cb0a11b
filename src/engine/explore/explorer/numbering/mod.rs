//! Numbers for keys, so that their marks can be kept in an array.

mod extent;
mod ranks;
#[cfg(test)]
mod tests;

use extent::Extent;
pub(super) use ranks::Pairs;
use ranks::Ranks;

use super::marks::Mark;
use crate::engine::columns::{Key, MARK_BITS};

pub(super) enum Numbering {
    Bits(Bits),
    Ranks(Box<Ranks>),
}

impl Default for Numbering {
    fn default() -> Self {
        Self::Bits(Bits::default())
    }
}

impl Numbering {
    /// With how many numbers there are, which is at most `room`. `used` has the bits of all the keys.
    /// This is quicker than ranks, and leaves room for larger keys.
    pub fn by_bits(used: &Key, room: usize) -> Option<(Self, usize)> {
        let (bits, count) = Bits::of(used).filter(|it| it.1 <= room as u64)?;
        Some((Self::Bits(bits), count as usize))
    }

    pub fn by_ranks(keys: impl Iterator<Item = Key>, room: usize) -> Option<(Self, usize)> {
        Ranks::of(&Extent::of(keys), room).map(|(ranks, count)| (Self::Ranks(ranks), count))
    }

    /// Beyond any array, for a key that has no number.
    #[inline]
    pub fn number(&self, key: &Key) -> usize {
        match self {
            Self::Bits(bits) => bits.number(key),
            Self::Ranks(ranks) => ranks.number(key),
        }
    }

    /// Reads the marks of many keys from an array, and tells whether it has. It may not, if one of
    /// them has no number.
    #[inline]
    pub fn look_up(
        &self,
        keys: &[Key],
        pairs: &mut [Pairs],
        array: &[Mark],
        marks: &mut [Mark],
    ) -> bool {
        match self {
            Self::Bits(bits) => {
                for (mark, key) in marks.iter_mut().zip(keys) {
                    *mark = *array.get(bits.number(key)).unwrap_or(&0);
                }
                true
            }
            Self::Ranks(ranks) => ranks.look_up(keys, pairs, array, marks),
        }
    }

    pub fn key(&self, number: usize) -> Key {
        match self {
            Self::Bits(bits) => bits.key(number as u64),
            Self::Ranks(ranks) => ranks.key(number as u32),
        }
    }
}

/// Numbers the keys that are one or two small integers, by the bits that each has needed.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits {
    first_bits: u32,
    /// The bits that no key has had.
    unused: Key,
}

impl Bits {
    fn of(used: &Key) -> Option<(Self, u64)> {
        let [first, second] =
            [used[0], used[1]].map(|word| u64::BITS - (word >> MARK_BITS).leading_zeros());
        let unused = |bits: u32| !(((1u64 << bits) - 1) << MARK_BITS);
        let bits = Self { first_bits: first, unused: [unused(first), unused(second), !0, !0] };
        (first + second < 48 && bits.has(used)).then(|| (bits, 1 << (first + second)))
    }

    #[inline(always)]
    fn has(self, key: &Key) -> bool {
        (0..key.len()).fold(0, |bits, at| bits | key[at] & self.unused[at]) == 0
    }

    #[inline(always)]
    fn number(self, key: &Key) -> usize {
        let number = key[0] >> MARK_BITS | key[1] >> MARK_BITS << self.first_bits;
        if self.has(key) { number as usize } else { usize::MAX }
    }

    fn key(self, number: u64) -> Key {
        [number << MARK_BITS & !self.unused[0], number >> self.first_bits << MARK_BITS, 0, 0]
    }
}
