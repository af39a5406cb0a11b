//! A mark for each key, in as little room as the keys allow.

use std::hint::select_unpredictable;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::columns::{Key, MARK_BITS, ROWS};

/// Zero for a key that has none.
pub(super) type Mark = u16;

/// Which marks below 128 have been seen.
pub(super) type MarkSet = u128;

/// The set of each mark. Any from 128 on counts as 0, which is no value.
pub(super) static SET_OF: [MarkSet; 129] = {
    let (mut table, mut mark) = ([1; 129], 0);
    while mark < 128 {
        table[mark] = 1 << mark;
        mark += 1;
    }
    table
};

/// An array is used while it takes at most this many times the room of a hash table.
const DENSE_SHARE: usize = 2;
/// With fewer keys than this, speed counts for more than room, and slots are at most half full.
const ROOMY_BELOW: usize = 1 << 20;

/// Either a hash table, whose slots hold a key with its mark, or an array for keys that are small
/// numbers. Either way, looking up a key is one miss of the cache.
#[derive(Default)]
pub(super) struct Marks {
    /// Slots of `width` words. Later words are zero in every key so far.
    slots: MeteredVec<u64>,
    width: usize,
    /// How many keys the slots may hold.
    capacity: usize,
    dense: MeteredVec<Mark>,
    len: usize,
    numbering: Numbering,
    /// The bits of all keys together.
    used: Key,
}

/// Compiles the expression for each width, with `$slots` as arrays.
macro_rules! by_width {
    ($marks:expr, $slots:ident => $body:expr) => {
        match $marks.width {
            1 => by_width!(@ 1, $marks, $slots, $body),
            2 => by_width!(@ 2, $marks, $slots, $body),
            3 => by_width!(@ 3, $marks, $slots, $body),
            _ => by_width!(@ 4, $marks, $slots, $body),
        }
    };
    (@ $width:literal, $marks:expr, $slots:ident, $body:expr) => {{
        let $slots = $marks.slots.as_chunks::<$width>().0;
        $body
    }};
}

fn together(a: &Key, b: &Key) -> Key {
    std::array::from_fn(|at| a[at] | b[at])
}

fn width_of(key: &Key) -> usize {
    1 + key.iter().rposition(|&word| word != 0).unwrap_or(0)
}

/// Room for [`Marks::glance`] to work in.
pub(super) struct Scratch {
    homes: [usize; ROWS],
    marks: [Mark; ROWS],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { homes: [0; ROWS], marks: [0; ROWS] }
    }
}

/// Numbers the keys that are one or two small integers, by the bits that each has needed.
#[derive(Clone, Copy, Default)]
struct Numbering {
    first_bits: u32,
    /// The bits that no key has had.
    unused: Key,
}

impl Numbering {
    /// With how many numbers there are.
    fn of(used: &Key) -> Option<(Self, u64)> {
        let [first, second] =
            [used[0], used[1]].map(|word| u64::BITS - (word >> MARK_BITS).leading_zeros());
        let unused = |bits: u32| !(((1u64 << bits) - 1) << MARK_BITS);
        let numbering = Self { first_bits: first, unused: [unused(first), unused(second), !0, !0] };
        (first + second < 48 && numbering.has(used)).then(|| (numbering, 1 << (first + second)))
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

/// The first slot to try, which is never the last.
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
    ((u128::from(hash) * (slots.len() - 1) as u128) >> u64::BITS) as usize
}

#[inline(always)]
fn holds<const WIDTH: usize>(slot: &[u64; WIDTH], key: &Key) -> bool {
    let later = (1..key.len()).fold(0, |bits, at| bits | key[at] ^ slot.get(at).unwrap_or(&0));
    (slot[0] ^ key[0]) >> MARK_BITS | later == 0
}

/// The slot that holds a key, or else the empty one that it would go in.
#[inline(always)]
fn find<const WIDTH: usize>(slots: &[[u64; WIDTH]], key: &Key) -> usize {
    let mut at = home(slots, key);
    while !(holds(&slots[at], key) | (slots[at][0] == 0)) {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    at
}

/// Tries each key's first two slots.
#[inline(always)]
fn glance<const WIDTH: usize>(slots: &[[u64; WIDTH]], keys: &[Key], scratch: &mut Scratch) {
    let (Scratch { homes, marks }, mut beyond, mut touched) = (scratch, 0, 0);
    for (at, key) in homes.iter_mut().zip(keys) {
        *at = home(slots, key);
        beyond = key[WIDTH..].iter().fold(beyond, |bits, word| bits | word);
    }
    // So short a loop has many misses under way at once.
    homes[..keys.len()].iter().for_each(|&at| touched ^= slots[at][0] ^ slots[at + 1][WIDTH - 1]);
    std::hint::black_box(touched);
    for ((mark, key), &at) in marks.iter_mut().zip(keys).zip(&*homes) {
        // A slot's first word differs from its key's by just the mark.
        let difference = |slot: &[u64; WIDTH]| {
            let later = (1..WIDTH).fold(0, |bits, at| bits | slot[at] ^ key[at]);
            select_unpredictable(later == 0, slot[0] ^ key[0], u64::MAX)
        };
        let pair = &slots[at..at + 2];
        let least = difference(&pair[0]).min(difference(&pair[1]));
        *mark = select_unpredictable(least <= Mark::MAX.into(), least as Mark, 0);
    }
    if beyond != 0 {
        marks.fill(0);
    }
}

impl Marks {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Mark {
        match self.slots.is_empty() {
            true => self.dense.get(self.numbering.number(key)).copied().unwrap_or(0),
            false => by_width!(self, slots => slots[find(slots, key)][0] as Mark),
        }
    }

    /// Looks up many keys at once, and gives a few of them 0 although they have a mark. Nothing
    /// waits for a result, so the misses of the cache overlap.
    #[inline]
    pub fn glance<'a>(&self, keys: &[Key], scratch: &'a mut Scratch) -> &'a [Mark] {
        if self.slots.is_empty() {
            let each = scratch.marks.iter_mut().zip(keys);
            let (dense, numbering) = (&self.dense[..], self.numbering);
            each.for_each(|(mark, key)| *mark = *dense.get(numbering.number(key)).unwrap_or(&0));
            return &scratch.marks[..keys.len()];
        }
        by_width!(self, slots => glance(slots, keys, scratch));
        &scratch.marks[..keys.len()]
    }

    /// `mark` is not zero. This cannot fail for a key that has one.
    pub fn set(&mut self, key: &Key, mark: Mark, budget: &Budget) -> Result<()> {
        if self.slots.is_empty() {
            if let Some(own) = self.dense.get_mut(self.numbering.number(key)) {
                self.len += usize::from(std::mem::replace(own, mark) == 0);
                self.used = together(&self.used, key);
                return Ok(());
            }
        } else {
            let first = self.width * by_width!(self, slots => find(slots, key));
            if self.slots[first] != 0 {
                self.slots[first] = key[0] | u64::from(mark);
                return Ok(());
            }
            let is_full = self.len >= self.capacity;
            if !is_full && key[self.width..].iter().all(|&word| word == 0) {
                self.slots[first] = key[0] | u64::from(mark);
                (1..self.width).for_each(|at| self.slots[first + at] = key[at]);
                (self.len, self.used) = (self.len + 1, together(&self.used, key));
                return Ok(());
            }
        }
        self.make_room(key, budget)?;
        self.set(key, mark, budget)
    }

    #[cold]
    fn make_room(&mut self, key: &Key, budget: &Budget) -> Result<()> {
        let width = self.width.max(width_of(key));
        // Near the limit, a table that is merely large enough will do.
        let most = budget.memory_left() / (width * size_of::<u64>());
        let sparseness = if self.len < ROOMY_BELOW { 4 } else { 3 };
        let slots = (sparseness * self.len).min(most).max(self.len + self.len * 2 / 3).max(16);
        let room = (DENSE_SHARE * slots).min(most) * width * size_of::<u64>() / size_of::<Mark>();
        let mut larger = Self { width, ..Self::default() };
        if let Some((numbering, numbers)) = Numbering::of(&together(&self.used, key))
            && numbers <= room as u64
        {
            larger.numbering = numbering;
            larger.dense.resize(numbers as usize, 0, budget)?;
        } else {
            let words = slots.checked_mul(width);
            let words = words.ok_or_else(|| Error::limit("this game has too many states"))?;
            larger.slots.resize(words, 0, budget)?;
            larger.capacity = (slots / sparseness * 2).max(self.len + self.len / 8 + 1);
        }
        self.entries().try_for_each(|(key, mark)| larger.set(&key, mark, budget))?;
        *self = larger;
        Ok(())
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Mark)> {
        let hashed = self.slots.chunks(self.width.max(1)).map(|slot| {
            let mut key: Key = std::array::from_fn(|at| slot.get(at).copied().unwrap_or(0));
            key[0] = key[0] >> MARK_BITS << MARK_BITS;
            (key, slot[0] as Mark)
        });
        let dense = self.dense.iter().zip(0..).map(|(&mark, at)| (self.numbering.key(at), mark));
        hashed.chain(dense).filter(|&(_, mark)| mark != 0)
    }
}
