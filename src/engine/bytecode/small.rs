//! A state that is one short list of small numbers, in the form in which the explorer stores it.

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
    pub fn set(&mut self, list: &[i64]) -> bool {
        let bits = list.iter().fold(0, |bits, &item| bits | item as u64);
        if HEADER + list.len() > BOUND || bits >= BOUND as u64 {
            return false;
        }
        let packed = |items: &[i64]| items.iter().rfold(0, |chunk, &item| chunk << 8 | item as u64);
        let (first, later) = list.split_at(list.len().min(8 - HEADER));
        let header = u64::from(u16::from_le_bytes(header(list.len())));
        self.chunks[0] = packed(first) << (8 * HEADER) | header;
        self.chunks[1..]
            .iter_mut()
            .zip(later.chunks(8))
            .for_each(|(to, eight)| *to = packed(eight));
        true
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
