//! A hash table whose slots each hold a key, with its mark in the key's spare bits.

use super::marks::Mark;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::optimiser::prefetch;
use crate::engine::columns::{Key, MARK_BITS};

/// Some slot is always empty.
pub(super) struct Slots {
    words: MeteredVec<u64>,
    /// The words in a slot. The later ones of its key are zero.
    width: usize,
}

/// Calls the function with the slots as arrays, so that it is compiled for each width.
macro_rules! by_width {
    ($table:expr, $function:ident($chunks:ident $(, $argument:expr)*)) => {
        match $table.width {
            1 => $function($table.words.$chunks::<1>().0 $(, $argument)*),
            2 => $function($table.words.$chunks::<2>().0 $(, $argument)*),
            3 => $function($table.words.$chunks::<3>().0 $(, $argument)*),
            _ => $function($table.words.$chunks::<4>().0 $(, $argument)*),
        }
    };
}

impl Slots {
    pub fn new(count: usize, width: usize, budget: &Budget) -> Result<Self> {
        let words = count.checked_mul(width);
        let words = words.ok_or_else(|| Error::limit("this game has too many states"))?;
        Ok(Self { words: MeteredVec::filled(words, 0, budget)?, width })
    }

    /// The place of a key, or else of the empty slot that it would go in. It is beyond them all for
    /// a key that is too wide.
    #[inline]
    pub fn place(&self, key: &Key) -> usize {
        by_width!(self, place(as_chunks, key))
    }

    #[inline]
    pub fn mark_at(&self, place: usize) -> Option<Mark> {
        self.words.get(place).map(|&word| word as Mark)
    }

    #[inline]
    pub fn put(&mut self, place: usize, key: &Key, mark: Mark) {
        by_width!(self, put(as_chunks_mut, place, key, mark));
    }

    /// Gives the marks of many keys, unless one is too wide. Tells whether it has.
    #[inline]
    pub fn look_up(&self, keys: &[Key], homes: &mut [usize], marks: &mut [Mark]) -> bool {
        by_width!(self, look_up(as_chunks, keys, homes, marks))
    }

    /// Adds the entries of a table that is no wider.
    pub fn take_over(&mut self, old: &Self) {
        by_width!(self, take_over(as_chunks_mut, old));
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Mark)> {
        self.words.chunks_exact(self.width).filter(|slot| slot[0] != 0).map(|slot| {
            let mut key: Key = std::array::from_fn(|at| slot.get(at).copied().unwrap_or(0));
            key[0] = key[0] >> MARK_BITS << MARK_BITS;
            (key, slot[0] as Mark)
        })
    }
}

/// The first slot to try.
#[inline(always)]
fn home<const WIDTH: usize>(slots: &[[u64; WIDTH]], key: &Key) -> usize {
    const ODD: [u64; 4] = [
        0x9e37_79b9_7f4a_7c15,
        0xbf58_476d_1ce4_e5b9,
        0x94d0_49bb_1331_11eb,
        0xd6e8_feb8_6659_fd93,
    ];
    // A product's high bits depend on all of a word's, so they are folded down and spread again.
    let sum = (0..WIDTH)
        .fold(0u64, |sum, at| sum ^ key[at].wrapping_mul(ODD[at]).rotate_left(21 * at as u32));
    let hash = (sum ^ sum >> 32).wrapping_mul(ODD[0]);
    ((u128::from(hash) * slots.len() as u128) >> u64::BITS) as usize
}

/// The first slot from `at` on that holds the key, or is empty.
#[inline(always)]
fn probe<const WIDTH: usize>(slots: &[[u64; WIDTH]], key: &Key, mut at: usize) -> usize {
    loop {
        let slot = &slots[at];
        let differing = (1..WIDTH).fold(0, |bits, at| bits | slot[at] ^ key[at]);
        if (slot[0] ^ key[0]) >> MARK_BITS | differing == 0 || slot[0] == 0 {
            return at;
        }
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
}

#[inline(always)]
fn bits_beyond<const WIDTH: usize>(key: &Key) -> u64 {
    key[WIDTH..].iter().fold(0, |bits, word| bits | word)
}

#[inline(never)]
fn place<const WIDTH: usize>(slots: &[[u64; WIDTH]], key: &Key) -> usize {
    match bits_beyond::<WIDTH>(key) {
        0 => WIDTH * probe(slots, key, home(slots, key)),
        _ => usize::MAX,
    }
}

#[inline(always)]
fn put<const WIDTH: usize>(slots: &mut [[u64; WIDTH]], place: usize, key: &Key, mark: Mark) {
    let slot = &mut slots.as_flattened_mut()[place..][..WIDTH];
    slot.copy_from_slice(&key[..WIDTH]);
    slot[0] |= u64::from(mark);
}

/// All the slots are asked for first, so that the misses of the cache overlap.
#[inline(never)]
fn look_up<const WIDTH: usize>(
    slots: &[[u64; WIDTH]],
    keys: &[Key],
    homes: &mut [usize],
    marks: &mut [Mark],
) -> bool {
    let mut beyond = 0;
    for (at, key) in homes.iter_mut().zip(keys) {
        (*at, beyond) = (home(slots, key), beyond | bits_beyond::<WIDTH>(key));
        prefetch(&slots[*at], |slot| slot[0]);
    }
    for ((mark, key), &at) in marks.iter_mut().zip(keys).zip(&*homes) {
        *mark = slots[probe(slots, key, at)][0] as Mark;
    }
    beyond == 0
}

fn take_over<const WIDTH: usize>(slots: &mut [[u64; WIDTH]], old: &Slots) {
    for (key, mark) in old.entries() {
        put(slots, WIDTH * probe(slots, &key, home(slots, &key)), &key, mark);
    }
}
