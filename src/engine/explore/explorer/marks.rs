//! A mark for each key, in as little room as the keys allow.

use std::hint::select_unpredictable;

use super::numbering::{Extent, Numbering, Pairs};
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
/// Fewer keys than this do not repay the tables that rank them.
const FEWEST_RANKED: usize = 1 << 9;

/// Either a hash table, whose slots hold a key with its mark, or an array for keys that have a
/// [`Numbering`]. Either way, looking up a key is one miss of the cache.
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
    /// How many keys there were when they were last ranked. One key can outgrow the ranks, so they
    /// are made again only for twice as many.
    ranked: usize,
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

/// Room for [`Marks::glance`] to work in.
#[repr(C, align(64))]
pub(super) struct Scratch {
    pairs: [Pairs; ROWS],
    homes: [usize; ROWS],
    marks: [Mark; ROWS],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { pairs: [[0; _]; ROWS], homes: [0; ROWS], marks: [0; ROWS] }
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
    let (Scratch { homes, marks, .. }, mut beyond, mut touched) = (scratch, 0, 0);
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

    pub fn is_array(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Mark {
        match self.is_array() {
            true => self.dense.get(self.numbering.number(key)).copied().unwrap_or(0),
            false => by_width!(self, slots => slots[find(slots, key)][0] as Mark),
        }
    }

    /// Looks up many keys at once, and gives a few of them 0 although they have a mark. Nothing
    /// waits for a result, so the misses of the cache overlap.
    #[inline]
    pub fn glance<'a>(&self, keys: &[Key], scratch: &'a mut Scratch) -> &'a [Mark] {
        if self.is_array() {
            self.numbering.look_up(keys, &mut scratch.pairs, &self.dense, &mut scratch.marks);
        } else {
            by_width!(self, slots => glance(slots, keys, scratch));
        }
        &scratch.marks[..keys.len()]
    }

    /// `mark` is not zero. This cannot fail for a key that has one.
    pub fn set(&mut self, key: &Key, mark: Mark, budget: &Budget) -> Result<()> {
        if self.is_array() {
            if let Some(own) = self.dense.get_mut(self.numbering.number(key)) {
                self.len += usize::from(std::mem::replace(own, mark) == 0);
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
                self.len += 1;
                return Ok(());
            }
        }
        self.make_room(key, budget)?;
        self.set(key, mark, budget)
    }

    #[cold]
    fn make_room(&mut self, key: &Key, budget: &Budget) -> Result<()> {
        let extent = Extent::of(self.entries().map(|it| it.0).chain([*key]));
        let width = extent.width();
        // Near the limit, a table that is merely large enough will do.
        let most = budget.memory_left() / (width * size_of::<u64>());
        let sparseness = if self.len < ROOMY_BELOW { 4 } else { 3 };
        let slots = (sparseness * self.len).min(most).max(self.len + self.len * 2 / 3).max(16);
        let room = (DENSE_SHARE * slots).min(most) * width * size_of::<u64>() / size_of::<Mark>();
        let mut larger = Self { width, ranked: self.ranked, ..Self::default() };
        let may_rank = self.len >= FEWEST_RANKED.max(2 * self.ranked);
        if let Some((numbering, numbers)) = Numbering::of(&extent, room, may_rank) {
            if matches!(numbering, Numbering::Ranks(_)) {
                larger.ranked = self.len;
            }
            larger.numbering = numbering;
            larger.dense.resize(numbers, 0, budget)?;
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
        let dense = self.dense.iter().enumerate().filter(|it| *it.1 != 0);
        let dense = dense.map(|(at, &mark)| (self.numbering.key(at), mark));
        hashed.filter(|&(_, mark)| mark != 0).chain(dense)
    }
}
