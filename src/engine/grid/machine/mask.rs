//! A set of lanes.

use std::ops::{BitAnd, BitOr, Not};

use super::{LANES, WORDS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::engine::grid) struct Mask(pub [u64; WORDS]);

impl Mask {
    /// The first `count` lanes. Any count will do.
    #[inline(always)]
    pub fn first(count: i64) -> Self {
        const PREFIXES: [Mask; LANES + 1] = {
            let mut prefixes = [Mask([0; WORDS]); LANES + 1];
            let mut lane = 0;
            while lane < LANES {
                prefixes[lane + 1] = prefixes[lane];
                prefixes[lane + 1].0[lane / 64] |= 1 << (lane % 64);
                lane += 1;
            }
            prefixes
        };
        static TABLE: [Mask; LANES + 1] = PREFIXES;
        TABLE[count.clamp(0, LANES as i64) as usize]
    }

    /// The lanes where `first + step * lane` is not negative. `step` is not 0.
    #[inline(always)]
    pub fn where_not_negative(first: i64, step: i64) -> Self {
        // Division is slow, and most steps are 1 or -1.
        let falling = |first: i64, by: i64| {
            Self::first(if by == 1 { first } else { first.div_euclid(by) }.saturating_add(1))
        };
        if step < 0 { falling(first, -step) } else { !falling(!first, step) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many words it takes to cover its lanes, and at least one.
    #[inline(always)]
    pub fn words(self) -> usize {
        self.0.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1)
    }

    #[inline(always)]
    pub fn last(self) -> Option<usize> {
        let word = self.words() - 1;
        Some(64 * word + self.0[word % WORDS].checked_ilog2()? as usize)
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.bits_from(lane) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64 % WORDS] |= 1 << (lane % 64);
    }

    /// The bits from `lane` to the end of its word.
    #[inline(always)]
    pub fn bits_from(&self, lane: usize) -> u64 {
        self.0[lane / 64 % WORDS] >> (lane % 64)
    }

    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while bits == 0 {
                    word += 1;
                    bits = *self.0.get(word)?;
                }
                let lane = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Some(lane % LANES)
            },
        )
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] &= other.0[word]);
        self
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] |= other.0[word]);
        self
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        (0..WORDS).for_each(|word| self.0[word] = !self.0[word]);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_where_it_turns_negative() {
        for (first, step) in (-800..800).flat_map(|first| [-3, -1, 1, 3].map(|step| (first, step)))
        {
            let expected = (0..LANES).filter(|&lane| first + step * lane as i64 >= 0);
            assert!(Mask::where_not_negative(first, step).lanes().eq(expected), "{first} {step}");
        }
    }
}
