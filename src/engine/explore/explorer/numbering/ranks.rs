//! Numbers in dictionary order the keys whose bytes are within bounds, and in order wherever they
//! always have been. So a few piles, a bag or the rows of a staircase leave no number unused.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u16x16, u64x4};

use super::extent::{BYTES, Extent, KeyBytes};
use crate::engine::columns::Key;
use crate::engine::explore::explorer::marks::Mark;

const PAIRS: usize = BYTES / 2;
const ENTRIES: usize = 1 << u16::BITS;

/// A number for each pair of bytes in a key.
pub(crate) type Pairs = [u16; PAIRS];

/// A set of keys, in order.
struct Dictionary {
    least: KeyBytes,
    most: KeyBytes,
    /// All ones where a byte must be at most the one before it, or if not forward, at least that.
    links: KeyBytes,
    /// Whether the first byte counts for most, or else the last.
    is_forward: bool,
    /// What each value of each byte adds to a key's rank: how many ways there are to go on from a
    /// smaller one.
    skipped: Vec<[u32; 256]>,
    len: u32,
}

impl Dictionary {
    /// Forward, it makes use of the places where bytes only fall, and backward, where they only rise.
    fn of(extent: &Extent, is_forward: bool) -> Option<Self> {
        let varies = |at: usize| extent.least[at] != extent.most[at];
        let broken = if is_forward { &extent.has_risen } else { &extent.has_fallen };
        let mut all = Self {
            // Play mostly goes on down to zero.
            least: std::array::from_fn(|at| if varies(at) { 0 } else { extent.least[at] }),
            most: extent.most,
            links: std::array::from_fn(
                |at| if varies(at) && varies(at - 1) { !broken[at] } else { 0 },
            ),
            is_forward,
            skipped: vec![[0; 256]; BYTES],
            len: 1,
        };
        // How many ways there are to set the lesser bytes, if the first of them is at most so much.
        let mut ways = [1; 256];
        for at in all.by_weight().rev() {
            let (mut total, is_cap) = (0u32, all.caps_next(at));
            for (value, ways) in ways.iter_mut().enumerate() {
                all.skipped[at][value] = total;
                if all.values(at).contains(&value) {
                    total = total.checked_add(if is_cap { *ways } else { all.len })?;
                }
                *ways = total;
            }
            all.len = total;
        }
        Some(all)
    }

    fn values(&self, at: usize) -> Range<usize> {
        self.least[at].into()..usize::from(self.most[at]) + 1
    }

    /// The places of the bytes, from the one that counts for most.
    fn by_weight(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let is_forward = self.is_forward;
        (0..BYTES).map(move |at| if is_forward { at } else { BYTES - 1 - at })
    }

    /// Whether the byte that is next by weight is at most this one.
    fn caps_next(&self, at: usize) -> bool {
        self.links.get(at + usize::from(self.is_forward)).is_some_and(|&link| link != 0)
    }
}

/// Ranks keys with one look-up for each pair of bytes.
pub(crate) struct Ranks {
    pub(super) level: Level,
    dictionary: Dictionary,
    /// What each value of each pair adds to a key's rank.
    entries: Box<[u32; ENTRIES]>,
    /// A pair's entry is at its origin, plus the pair as a number, plus its second byte times its
    /// stride, with wrapping.
    origins: Pairs,
    strides: Pairs,
    /// In the other pairs, all keys are the same.
    varying: Range<usize>,
}

impl Ranks {
    /// With how many ranks there are, which is at most `room`.
    pub(super) fn of(extent: &Extent, room: usize) -> Option<(Box<Self>, usize)> {
        // A key's words are read as vectors of bytes.
        cfg!(target_endian = "little").then_some(())?;
        let both = [true, false].into_iter().filter_map(|way| Dictionary::of(extent, way));
        let dictionary = both.min_by_key(|it| it.len).filter(|it| it.len as usize <= room)?;
        let values = |pair: usize| [2 * pair, 2 * pair + 1].map(|at| dictionary.values(at));
        let count = |pair: usize| values(pair).iter().map(Range::len).product::<usize>();
        ((0..PAIRS).map(count).sum::<usize>() <= ENTRIES).then_some(())?;
        let (mut entries, mut origins, mut strides) = (vec![0; ENTRIES], [0; PAIRS], [0; PAIRS]);
        let mut filled = 0;
        for (pair, skipped) in dictionary.skipped.chunks(2).enumerate() {
            let [firsts, seconds] = values(pair);
            origins[pair] =
                usize::wrapping_sub(filled, firsts.start + seconds.start * firsts.len()) as u16;
            strides[pair] = (firsts.len() as u16).wrapping_sub(1 << u8::BITS);
            for second in &skipped[1][seconds] {
                for first in &skipped[0][firsts.clone()] {
                    // The sum can wrap only for two bytes that are out of order.
                    entries[filled] = u32::wrapping_add(*first, *second);
                    filled += 1;
                }
            }
        }
        let mut varying = (0..PAIRS).filter(|&pair| count(pair) > 1);
        let first = varying.next()?;
        let (varying, len) = (first..varying.next_back().unwrap_or(first) + 1, dictionary.len);
        let (level, entries) = (Level::new(), entries.try_into().ok()?);
        Some((
            Box::new(Self { level, dictionary, entries, origins, strides, varying }),
            len as usize,
        ))
    }

    /// Finds the keys' entries, and tells whether all of the keys have a rank.
    fn locate(&self, keys: &[Key], pairs: &mut [Pairs]) -> bool {
        dispatch!(self.level, simd => match self.dictionary.is_forward {
            true => self.locate_with::<_, true>(simd, keys, pairs),
            false => self.locate_with::<_, false>(simd, keys, pairs),
        })
    }

    #[inline(always)]
    fn locate_with<S: Simd, const FORWARD: bool>(
        &self,
        simd: S,
        keys: &[Key],
        pairs: &mut [Pairs],
    ) -> bool {
        let Dictionary { least, most, links, .. } = &self.dictionary;
        let (least, most) = (u8x32::from_slice(simd, least), u8x32::from_slice(simd, most));
        let origins = u16x16::from_slice(simd, &self.origins);
        let strides = u16x16::from_slice(simd, &self.strides);
        let (mut lowest, mut highest) = (least, most);
        let mut unordered = u8x32::splat(simd, 0);
        for (key, pairs) in keys.iter().zip(pairs) {
            let bytes: u8x32<S> = u64x4::from_slice(simd, key).bitcast();
            let earlier = bytes.shift_elements_right::<1>(0);
            (lowest, highest) = (lowest.min(bytes), highest.max(bytes));
            unordered |= match FORWARD {
                true => bytes.saturating_sub(earlier),
                false => earlier.saturating_sub(bytes),
            };
            let both: u16x16<S> = bytes.bitcast();
            (origins + both + (both >> 8) * strides).store_slice(pairs);
        }
        unordered &= u8x32::from_slice(simd, links);
        ((lowest ^ least) | (highest ^ most) | unordered).simd_eq(0).all_true()
    }

    /// Adds up `COUNT` entries for each key, among which are all that vary.
    #[inline(always)]
    fn add_up<const COUNT: usize>(&self, pairs: &[Pairs], array: &[Mark], marks: &mut [Mark]) {
        let first = self.varying.start.min(PAIRS - COUNT);
        for (mark, pairs) in marks.iter_mut().zip(pairs) {
            let mut rank = 0;
            for &entry in &pairs[first..][..COUNT] {
                rank += self.entries[usize::from(entry)];
            }
            *mark = array[rank as usize];
        }
    }

    pub(super) fn number(&self, key: &Key) -> usize {
        let mut pairs = [[0; PAIRS]];
        if !self.locate(std::slice::from_ref(key), &mut pairs) {
            return usize::MAX;
        }
        let entries = pairs[0][self.varying.clone()].iter();
        entries.map(|&entry| self.entries[usize::from(entry)] as usize).sum()
    }

    pub(super) fn look_up(
        &self,
        keys: &[Key],
        pairs: &mut [Pairs],
        array: &[Mark],
        marks: &mut [Mark],
    ) -> bool {
        if !self.locate(keys, pairs) {
            return false;
        }
        let pairs = &pairs[..keys.len()];
        match self.varying.len() {
            ..=4 => self.add_up::<4>(pairs, array, marks),
            5..=6 => self.add_up::<6>(pairs, array, marks),
            7..=8 => self.add_up::<8>(pairs, array, marks),
            9..=12 => self.add_up::<12>(pairs, array, marks),
            _ => self.add_up::<PAIRS>(pairs, array, marks),
        }
        true
    }

    pub(super) fn key(&self, mut rank: u32) -> Key {
        let mut key = [0; 4];
        for at in self.dictionary.by_weight() {
            let (values, skipped) = (self.dictionary.values(at), &self.dictionary.skipped[at]);
            let byte = values.start + skipped[values].partition_point(|&it| it <= rank) - 1;
            rank -= skipped[byte];
            key[at / 8] |= (byte as u64) << (at % 8 * 8);
        }
        key
    }
}
