//! A short state as four words, of which the later ones are zero if it is shorter still.

use crate::language::program::{GameId, Program};

/// Its lowest [`MARK_BITS`] bits are zero, for a table to use.
pub(crate) type Key = [u64; 4];

pub(crate) const MARK_BITS: u32 = 16;
const KEY_BITS: u32 = 4 * u64::BITS;
/// A list is a row of bytes, or if an item needs more, of pairs of bytes. Its length is the third
/// of them, and its items follow.
pub(super) const FIRST_ITEM: usize = 3;
/// In the third byte, where no length can be this: the list is in pairs of bytes.
const WIDE: u64 = 0xff;

/// How the states of a game become keys.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    ints: u32,
    int_bits: u32,
    /// Which coordinate is a list, if one is. The integers are then at the far end.
    pub(super) list_at: Option<usize>,
}

/// Some bits of a key.
#[derive(Clone, Copy)]
pub(super) struct Place {
    first: u32,
    bits: u32,
}

impl Place {
    #[inline(always)]
    pub fn holds(self, x: i64) -> bool {
        x as u64 <= u64::MAX >> (u64::BITS - self.bits)
    }

    #[inline(always)]
    pub fn put(self, x: i64, key: &mut Key) {
        let (word, shifted) = (self.first as usize / 64, u128::from(x as u64) << (self.first % 64));
        key[word % 4] |= shifted as u64;
        key[(word + 1) % 4] |= (shifted >> 64) as u64;
    }

    fn get(self, key: &Key) -> i64 {
        let word = self.first as usize / 64;
        let both = u128::from(key[word]) | u128::from(key[(word + 1) % 4]) << 64;
        ((both >> (self.first % 64)) as u64 & u64::MAX >> (u64::BITS - self.bits)) as i64
    }
}

impl Packing {
    /// `None` unless the state is some integers and at most one list of them.
    pub fn of(program: &Program, game: GameId) -> Option<Self> {
        if program.rules(game).is_none() {
            return Some(Self { ints: 1, int_bits: u64::BITS, list_at: None });
        }
        let kinds = || program.signature(game).coordinates().iter().map(|(_, kind)| *kind);
        let ints = u32::try_from(kinds().filter(|kind| kind.is_integer()).count()).ok()?;
        let list_at = kinds().position(|kind| kind.as_list().is_some());
        match (kinds().count() - ints as usize, list_at, ints) {
            (0, None, 1..=60) => {
                let int_bits = u64::BITS.min((KEY_BITS - MARK_BITS) / ints);
                Some(Self { ints, int_bits, list_at })
            }
            (1, Some(_), 0..=8) => Some(Self { ints, int_bits: 16, list_at }),
            _ => None,
        }
    }

    /// Where an integer goes, counting only the integers.
    pub(super) fn place(self, index: usize) -> Place {
        let start = match self.list_at {
            Some(_) => KEY_BITS - self.ints * self.int_bits,
            None => MARK_BITS,
        };
        Place { first: start + index as u32 * self.int_bits, bits: self.int_bits }
    }

    /// How many items of so many bits there is room for.
    #[inline(always)]
    pub(super) fn room(self, bits: u32) -> usize {
        ((KEY_BITS - self.ints * self.int_bits) / bits) as usize - FIRST_ITEM
    }

    /// The integers before the list, its items, and the integers after it.
    #[inline]
    pub(super) fn split(self, state: &[i64]) -> [&[i64]; 3] {
        let Some(at) = self.list_at else { return [state, &[], &[]] };
        let (items, after) = state[at + 1..].split_at(state[at] as usize);
        [&state[..at], items, after]
    }

    pub fn key(self, state: &[i64]) -> Option<Key> {
        let [before, items, after] = self.split(state);
        let mut key = if self.list_at.is_some() { self.list_key(items)? } else { [0; 4] };
        for (index, &x) in before.iter().chain(after).enumerate() {
            Some(self.place(index)).filter(|place| place.holds(x))?.put(x, &mut key);
        }
        Some(key)
    }

    pub(super) fn list_key<T: Copy + Into<i64>>(self, items: &[T]) -> Option<Key> {
        let (bits, mut key) = match items.iter().fold(0, |all, &item| all | item.into()) {
            0..0x100 => (8, [0; 4]),
            0x100..0x1_0000 => (16, [WIDE << MARK_BITS, 0, 0, 0]),
            _ => return None,
        };
        (items.len() <= self.room(bits)).then_some(())?;
        let all = std::iter::once(items.len() as i64).chain(items.iter().map(|&item| item.into()));
        for (at, item) in (FIRST_ITEM as u32 - 1..).zip(all) {
            key[(at * bits / 64) as usize % 4] |= (item as u64) << (at * bits % 64);
        }
        Some(key)
    }

    /// Replaces `state` with the one that has this key.
    pub fn read(self, key: &Key, state: &mut Vec<i64>) {
        let int = |index| self.place(index).get(key);
        let before = self.list_at.unwrap_or(self.ints as usize);
        state.clear();
        (0..before).for_each(|index| state.push(int(index)));
        if self.list_at.is_some() {
            let words = key.map(u64::to_le_bytes);
            let bytes = words.as_flattened();
            if u64::from(bytes[FIRST_ITEM - 1]) == WIDE {
                let pairs = &bytes.as_chunks::<2>().0[FIRST_ITEM - 1..];
                let all = &pairs[..=pairs[0][0].into()];
                state.extend(all.iter().map(|&pair| i64::from(u16::from_le_bytes(pair))));
            } else {
                let all = &bytes[FIRST_ITEM - 1..][..=bytes[FIRST_ITEM - 1].into()];
                state.extend(all.iter().map(|&byte| i64::from(byte)));
            }
        }
        (before..self.ints as usize).for_each(|index| state.push(int(index)));
    }
}
