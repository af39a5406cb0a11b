//! A mark for each key, in as little room as the keys allow.

use std::cell::Cell;

use super::numbering::{Numbering, Pairs};
use super::slots::Slots;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::columns::{Key, ROWS};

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

/// Either way, looking up a key is one miss of the cache.
enum Table {
    Array(Numbering, MeteredVec<Mark>),
    Hashed { slots: Slots, capacity: usize },
}

impl Default for Table {
    fn default() -> Self {
        Self::Array(Numbering::default(), MeteredVec::default())
    }
}

#[derive(Default)]
pub(super) struct Marks {
    table: Table,
    len: usize,
    /// The bits of all the keys together.
    used: Key,
    /// The key last asked about, and its place. A state's mark is read, set and mostly set again
    /// before another's is.
    latest: Cell<Option<(Key, usize)>>,
    /// How many keys there were when they were last ranked. One key can outgrow the ranks, so they
    /// are made again only for twice as many.
    ranked: usize,
}

/// Room for [`Marks::get_all`] to work in.
#[repr(C, align(64))]
pub(super) struct Scratch {
    pairs: [Pairs; ROWS],
    homes: [usize; ROWS],
    /// Its result.
    pub marks: [Mark; ROWS],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { pairs: [[0; _]; ROWS], homes: [0; ROWS], marks: [0; ROWS] }
    }
}

impl Marks {
    pub fn len(&self) -> usize {
        self.len
    }

    #[cfg(test)]
    pub fn is_array(&self) -> bool {
        matches!(self.table, Table::Array(..))
    }

    /// Beyond the table, for a key that it has no place for.
    #[inline(always)]
    fn place(&self, key: &Key) -> usize {
        if let Some((latest, place)) = self.latest.get()
            && (0..key.len()).fold(0, |bits, at| bits | key[at] ^ latest[at]) == 0
        {
            return place;
        }
        let place = match &self.table {
            Table::Array(numbering, _) => numbering.number(key),
            Table::Hashed { slots, .. } => slots.place(key),
        };
        self.latest.set(Some((*key, place)));
        place
    }

    pub fn get(&self, key: &Key) -> Mark {
        let place = self.place(key);
        match &self.table {
            Table::Array(_, array) => array.get(place).copied().unwrap_or(0),
            Table::Hashed { slots, .. } => slots.mark_at(place).unwrap_or(0),
        }
    }

    /// Much faster than one key at a time.
    #[inline]
    pub fn get_all<'a>(&self, keys: &[Key], scratch: &'a mut Scratch) -> &'a [Mark] {
        let marks = &mut scratch.marks[..keys.len()];
        let is_done = match &self.table {
            Table::Array(numbering, all) => numbering.look_up(keys, &mut scratch.pairs, all, marks),
            Table::Hashed { slots, .. } => slots.look_up(keys, &mut scratch.homes, marks),
        };
        if !is_done {
            marks.iter_mut().zip(keys).for_each(|(mark, key)| *mark = self.get(key));
        }
        marks
    }

    /// `mark` is not zero. This cannot fail for a key that has one.
    pub fn set(&mut self, key: &Key, mark: Mark, budget: &Budget) -> Result<()> {
        let place = self.place(key);
        let old = match &mut self.table {
            Table::Array(_, array) => array.get_mut(place).map(|own| std::mem::replace(own, mark)),
            Table::Hashed { slots, capacity } => (slots.mark_at(place))
                .filter(|&old| old != 0 || self.len < *capacity)
                .inspect(|_| slots.put(place, key, mark)),
        };
        match old {
            Some(0) => (self.len, self.used) = (self.len + 1, self.used_with(key)),
            Some(_) => {}
            None => return self.set_in_a_larger_table(key, mark, budget),
        }
        Ok(())
    }

    #[inline]
    fn used_with(&self, key: &Key) -> Key {
        std::array::from_fn(|at| self.used[at] | key[at])
    }

    #[cold]
    fn set_in_a_larger_table(&mut self, key: &Key, mark: Mark, budget: &Budget) -> Result<()> {
        let mut larger = Self { table: self.table_with_room_for(key, budget)?, ..Self::default() };
        let is_ranked = matches!(larger.table, Table::Array(Numbering::Ranks(_), _));
        larger.ranked = if is_ranked { self.len } else { self.ranked };
        match (&mut larger.table, &self.table) {
            (Table::Hashed { slots, .. }, Table::Hashed { slots: old, .. }) => {
                slots.take_over(old);
                (larger.len, larger.used) = (self.len, self.used);
            }
            _ => self.entries().try_for_each(|(key, mark)| larger.set(&key, mark, budget))?,
        }
        *self = larger;
        self.set(key, mark, budget)
    }

    fn table_with_room_for(&self, key: &Key, budget: &Budget) -> Result<Table> {
        let used = self.used_with(key);
        let width = 1 + used.iter().rposition(|&word| word != 0).unwrap_or(0);
        // Near the limit, a table that is merely large enough will do.
        let most = budget.memory_left() / (width * size_of::<u64>());
        let sparseness = if self.len < ROOMY_BELOW { 4 } else { 3 };
        let count = (sparseness * self.len).min(most).max(self.len + self.len * 2 / 3).max(16);
        let room = (DENSE_SHARE * count).min(most) * width * size_of::<u64>() / size_of::<Mark>();
        let ranks_of = |most: usize| {
            Numbering::by_ranks(self.entries().map(|it| it.0).take(most).chain([*key]), room)
        };
        let numbered = Numbering::by_bits(&used, room).or_else(|| {
            // A few of the keys mostly show that the ranks would not fit.
            (self.len >= FEWEST_RANKED.max(2 * self.ranked)).then(|| ranks_of(FEWEST_RANKED))??;
            ranks_of(self.len)
        });
        Ok(match numbered {
            Some((numbering, len)) => Table::Array(numbering, MeteredVec::filled(len, 0, budget)?),
            None => Table::Hashed {
                slots: Slots::new(count, width, budget)?,
                capacity: (count / sparseness * 2).max(self.len + self.len / 8 + 1),
            },
        })
    }

    pub fn entries(&self) -> Box<dyn Iterator<Item = (Key, Mark)> + '_> {
        match &self.table {
            Table::Array(numbering, array) => {
                let marked = array.iter().enumerate().filter(|it| *it.1 != 0);
                Box::new(marked.map(|(number, &mark)| (numbering.key(number), mark)))
            }
            Table::Hashed { slots, .. } => Box::new(slots.entries()),
        }
    }
}
