//! Gives each state of a game a small id. States are packed end to end, about a byte per word.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::error::{Error, Result};
use crate::limits::{Budget, Lease, MeteredVec};

/// Ids count up from 0 in the order that states were first seen.
pub(crate) type StateId = u32;

#[derive(Default)]
pub(crate) struct Store {
    bytes: MeteredVec<u8>,
    /// By id: where the state's bytes end.
    ends: MeteredVec<usize>,
    ids: HashTable<StateId>,
    ids_lease: Lease,
    scratch: MeteredVec<u8>,
}

impl Store {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The state's id, which is new if it equals the length before the call.
    pub fn intern(&mut self, state: &[i64], budget: &Budget) -> Result<StateId> {
        pack(state, &mut self.scratch, budget)?;
        let Self { bytes, ends, ids, ids_lease, scratch } = self;
        let hash = hash_of(scratch);
        if let Some(&id) = ids.find(hash, |&id| packed(bytes, ends, id) == &**scratch) {
            return Ok(id);
        }
        let id = StateId::try_from(ends.len())
            .map_err(|_| Error::limit("this game has too many states"))?;
        if ids.len() == ids.capacity() {
            // While the table doubles, the old one and the new one are both held.
            ids_lease.resize(3 * ids.allocation_size(), budget)?;
            ids.reserve(1, |&id| hash_of(packed(bytes, ends, id)));
            ids_lease.resize(ids.allocation_size(), budget)?;
        }
        ends.reserve(1, budget)?;
        bytes.extend_from_slice(scratch, budget)?;
        ends.push(bytes.len(), budget)?;
        ids.insert_unique(hash, id, |&id| hash_of(packed(bytes, ends, id)));
        Ok(id)
    }

    /// Replaces `state` with the words of the state that has this id.
    pub fn read(&self, id: StateId, state: &mut MeteredVec<i64>, budget: &Budget) -> Result<()> {
        state.clear();
        for word in packed(&self.bytes, &self.ends, id).split_inclusive(|byte| byte & MORE == 0) {
            let bits =
                word.iter().rev().fold(0u64, |bits, byte| bits << 7 | u64::from(byte & !MORE));
            state.push(bits as i64, budget)?;
        }
        Ok(())
    }
}

/// Set in every byte of a word but its last. The other seven bits are the word's, lowest first.
const MORE: u8 = 0x80;

fn pack(state: &[i64], bytes: &mut MeteredVec<u8>, budget: &Budget) -> Result<()> {
    bytes.clear();
    for &word in state {
        let mut bits = word as u64;
        while bits >= MORE.into() {
            bytes.push(bits as u8 | MORE, budget)?;
            bits >>= 7;
        }
        bytes.push(bits as u8, budget)?;
    }
    Ok(())
}

fn packed<'a>(bytes: &'a [u8], ends: &[usize], id: StateId) -> &'a [u8] {
    let start = id.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &bytes[start..ends[id as usize]]
}

fn hash_of(packed: &[u8]) -> u64 {
    FixedState::default().hash_one(packed)
}
