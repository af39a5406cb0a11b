//! A state that is one short list of small numbers, in the form in which the explorer stores it.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::row::{LANES, Row};

/// The number of words and the length of the list come before its items.
pub(super) const HEADER: usize = 2;
/// Every byte is below this.
const BOUND: usize = 128;

/// The count of a state's words and then those words, a byte each, and then zeros.
#[derive(Default)]
pub(super) struct SmallState {
    /// The lowest byte of each comes first.
    pub chunks: [u64; BOUND / 8],
}

impl SmallState {
    /// Becomes the state with this list, if it is small. Tells whether it was.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, list: &Row) -> bool {
        const HEADER_BITS: u32 = HEADER as u32 * u8::BITS;
        let len = list.len();
        if len > BOUND - LANES {
            return false;
        }
        let (places, zeros) = (u64x8::from_fn(simd, |lane| lane as u64), u64x8::splat(simd, 0));
        let (mut bits, mut carried) = (zeros, u64::from(u16::from_le_bytes(header(len))));
        for index in 0..len.div_ceil(LANES) {
            let is_item = places.simd_lt((len - index * LANES) as u64);
            let items = is_item.select(list.vector(simd, index * LANES).bitcast(), zeros);
            let bytes = u64::from_le_bytes(items.to_array().map(|item| item as u8));
            self.chunks[index] = carried | bytes << HEADER_BITS;
            (bits, carried) = (bits | items, bytes >> (u64::BITS - HEADER_BITS));
        }
        self.chunks[len.div_ceil(LANES)] = carried;
        bits.simd_lt(BOUND as u64).all_true()
    }
}

/// How many chunks a state takes, given the length of its list.
#[inline(always)]
pub(super) fn size(len: usize) -> usize {
    (HEADER + len).div_ceil(8)
}

#[inline(always)]
pub(super) fn header(len: usize) -> [u8; HEADER] {
    [len as u8 + 1, len as u8]
}

pub(super) fn sort(chunks: &mut [u64], len: usize) {
    let chunks = &mut chunks[..size(len)];
    let mut bytes = [[0; 8]; BOUND / 8];
    bytes.iter_mut().zip(&*chunks).for_each(|(bytes, chunk)| *bytes = chunk.to_le_bytes());
    bytes.as_flattened_mut()[HEADER..][..len].sort_unstable();
    chunks.iter_mut().zip(bytes).for_each(|(chunk, bytes)| *chunk = u64::from_le_bytes(bytes));
}
