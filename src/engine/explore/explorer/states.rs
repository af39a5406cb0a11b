//! What the explorer knows of one game's states.

use super::marks::{Mark, Marks};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::engine::columns::{Key, MARK_BITS, Packing};
use crate::engine::explore::store::{StateId, Store};

/// A state that was left unfinished has this mark, and one never entered has a lower.
pub(super) const ABANDONED: Mark = 1;
pub(super) const ON_PATH: Mark = 2;
/// Its value is too large for a mark.
const LARGE: Mark = 3;
/// Its value is not zero, and otherwise unknown.
pub(super) const WON: Mark = 4;
/// The mark of the value 0. The others follow it.
pub(super) const LOST: Mark = 5;

/// Set in the key of a state that is too long for one. The rest of it is the state's id.
const LONG: u64 = 1;
const BYTES_PER_LARGE_VALUE: usize = 96;

pub(super) struct States {
    packing: Option<Packing>,
    pub short: Marks,
    long: Marks,
    store: Store,
    large: foldhash::HashMap<Key, u64>,
    lease: Lease,
}

impl States {
    pub fn new(packing: Option<Packing>) -> Self {
        let (short, long, store, large, lease) = Default::default();
        Self { packing, short, long, store, large, lease }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.packing);
    }

    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub fn key(&mut self, state: &[i64], budget: &Budget) -> Result<Key> {
        match self.packing.and_then(|packing| packing.key(state)) {
            Some(key) => Ok(key),
            None => Ok([u64::from(self.store.intern(state, budget)?) << MARK_BITS | LONG, 0, 0, 0]),
        }
    }

    /// Replaces `state` with the one that has this key.
    pub fn read(&self, key: &Key, state: &mut Vec<i64>, budget: &Budget) -> Result<()> {
        match self.packing.filter(|_| key[0] & LONG == 0) {
            Some(packing) => packing.read(key, state),
            None => {
                let mut words = MeteredVec::default();
                self.store.read((key[0] >> MARK_BITS) as StateId, &mut words, budget)?;
                *state = words.into_vec();
            }
        }
        Ok(())
    }

    #[inline]
    pub fn mark(&self, key: &Key) -> Mark {
        if key[0] & LONG == 0 {
            self.short.get(key)
        } else {
            self.long.get(&[key[0] ^ LONG, 0, 0, 0])
        }
    }

    pub fn set_mark(&mut self, key: &Key, mark: Mark, budget: &Budget) -> Result<()> {
        match key[0] & LONG {
            0 => self.short.set(key, mark, budget),
            _ => self.long.set(&[key[0] ^ LONG, 0, 0, 0], mark, budget),
        }
    }

    /// The value of a state with this mark. If a sign will do, 1 may stand for any but zero.
    #[inline]
    pub fn value(&self, key: &Key, mark: Mark, sign_will_do: bool) -> Option<u64> {
        match mark {
            LOST.. => Some((mark - LOST).into()),
            WON if sign_will_do => Some(1),
            LARGE => Some(self.large[key]),
            _ => None,
        }
    }

    pub fn set_value(&mut self, key: &Key, value: u64, budget: &Budget) -> Result<()> {
        let mark = Mark::try_from(value).ok().and_then(|value| value.checked_add(LOST));
        if mark.is_none() {
            self.lease.cover((self.large.len() + 1) * BYTES_PER_LARGE_VALUE, budget)?;
            self.large.insert(*key, value);
        }
        self.set_mark(key, mark.unwrap_or(LARGE), budget)
    }

    /// The keys of the states that have been finished.
    pub fn finished(&self) -> impl Iterator<Item = Key> {
        let long = self.long.entries().map(|(key, mark)| ([key[0] | LONG, 0, 0, 0], mark));
        self.short.entries().chain(long).filter(|&(_, mark)| mark > ON_PATH).map(|(key, _)| key)
    }
}
