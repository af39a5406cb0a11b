//! Gives each state of a game a small id. States are packed end to end, about a byte per word.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MeteredVec};

/// Ids count up from 0 in the order that states were first seen.
pub(crate) type StateId = u32;

/// Eight packed bytes. A state fills whole chunks, so it is hashed and compared a chunk at a time.
type Chunk = u64;

/// Set in every byte of a word but its last. The other seven bits are the word's, lowest first.
const MORE: u8 = 0x80;

#[derive(Default)]
pub(crate) struct Store {
    /// Each state as its number of words and then the words, so none begins another.
    chunks: MeteredVec<Chunk>,
    places: Places,
    ids: HashTable<StateId>,
    ids_lease: Lease,
    key: MeteredVec<Chunk>,
}

/// Where each state's chunks are.
enum Places {
    /// While all states have one size, as in most games, that saves memory and a cache miss.
    Even { size: usize, count: usize },
    /// By id, where they start.
    Listed(MeteredVec<u32>),
}

impl Default for Places {
    fn default() -> Self {
        Self::Even { size: 0, count: 0 }
    }
}

impl Places {
    #[inline]
    fn len(&self) -> usize {
        match self {
            Self::Even { count, .. } => *count,
            Self::Listed(starts) => starts.len(),
        }
    }

    #[inline]
    fn start(&self, id: StateId) -> usize {
        match self {
            Self::Even { size, .. } => id as usize * size,
            Self::Listed(starts) => starts[id as usize] as usize,
        }
    }

    /// Adds a state of `chunks` chunks, from `start` on.
    fn push(&mut self, start: u32, chunks: usize, budget: &Budget) -> Result<()> {
        match self {
            Self::Even { size, count } if *count == 0 || *size == chunks => {
                (*size, *count) = (chunks, *count + 1)
            }
            Self::Even { size, count } => {
                let mut starts = MeteredVec::filled(*count + 1, 0, budget)?;
                starts.iter_mut().zip(0..).for_each(|(start, id)| *start = id * *size as u32);
                *self = Self::Listed(starts);
            }
            Self::Listed(starts) => starts.push(start, budget)?,
        }
        Ok(())
    }
}

impl Store {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The state's id, which is new if it equals the length before the call.
    pub fn intern(&mut self, state: &[i64], budget: &Budget) -> Result<StateId> {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        let id = pack(state, &mut key, budget).and_then(|()| self.intern_packed(&key, budget));
        self.key = key;
        id
    }

    /// No state begins another, so the one stored need not be measured.
    #[inline]
    fn holds(&self, id: StateId, key: &[Chunk]) -> bool {
        let stored = self.chunks[self.places.start(id)..].iter();
        stored.zip(key).all(|(stored, wanted)| stored == wanted)
    }

    #[inline]
    fn intern_packed(&mut self, key: &[Chunk], budget: &Budget) -> Result<StateId> {
        let hash = hash_of(key);
        match self.ids.find(hash, |&id| self.holds(id, key)) {
            Some(&id) => Ok(id),
            None => self.insert(key, hash, budget),
        }
    }

    fn insert(&mut self, key: &[Chunk], hash: u64, budget: &Budget) -> Result<StateId> {
        let start = u32::try_from(self.chunks.len())
            .map_err(|_| Error::limit("this game has too many states"))?;
        if self.ids.len() == self.ids.capacity() {
            self.grow(budget)?;
        }
        let id = self.len() as StateId;
        self.chunks.reserve(key.len(), budget)?;
        self.places.push(start, key.len(), budget)?;
        self.chunks.extend_from_slice(key, budget)?;
        self.ids.insert_unique(hash, id, |_| unreachable!("there is room"));
        Ok(id)
    }

    /// Doubles the table. The old one is freed first, as the states are enough to fill the new.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        self.ids_lease.resize(2 * self.ids.allocation_size(), budget)?;
        let capacity = 2 * self.ids.capacity().max(4);
        self.ids = HashTable::new();
        let mut ids = HashTable::with_capacity(capacity);
        for id in 0..self.len() as StateId {
            ids.insert_unique(hash_of(self.packed(id)), id, |_| unreachable!("there is room"));
        }
        self.ids = ids;
        Ok(())
    }

    fn packed(&self, id: StateId) -> &[Chunk] {
        let is_last = id as usize + 1 == self.len();
        let end = if is_last { self.chunks.len() } else { self.places.start(id + 1) };
        &self.chunks[self.places.start(id)..end]
    }

    /// Replaces `state` with the words of the state that has this id.
    pub fn read(&self, id: StateId, state: &mut MeteredVec<i64>, budget: &Budget) -> Result<()> {
        let mut bytes = self.packed(id).iter().flat_map(|chunk| chunk.to_le_bytes());
        let mut next_word = || {
            let mut bits = 0;
            for (index, byte) in bytes.by_ref().enumerate() {
                bits |= u64::from(byte & !MORE) << (7 * index);
                if byte & MORE == 0 {
                    break;
                }
            }
            bits
        };
        state.clear();
        (0..next_word()).try_for_each(|_| state.push(next_word() as i64, budget))
    }
}

/// Appends the packed form of a state.
#[inline]
fn pack(state: &[i64], chunks: &mut MeteredVec<Chunk>, budget: &Budget) -> Result<()> {
    let (start, mut all_bits) = (chunks.len(), state.len() as u64);
    let (mut chunk, mut filled) = (all_bits, u8::BITS);
    for &word in state {
        if filled == Chunk::BITS {
            chunks.push(chunk, budget)?;
            (chunk, filled) = (0, 0);
        }
        chunk |= (word as u64) << filled;
        filled += u8::BITS;
        all_bits |= word as u64;
    }
    if all_bits < MORE.into() {
        return chunks.push(chunk, budget);
    }
    // Some word did not fit in one byte.
    chunks.truncate(start);
    pack_long_words(state, chunks, budget)
}

fn pack_long_words(state: &[i64], chunks: &mut MeteredVec<Chunk>, budget: &Budget) -> Result<()> {
    let (mut chunk, mut filled) = (0, 0);
    let mut put = |byte: u64| {
        chunk |= byte << filled;
        filled = (filled + 8) % Chunk::BITS;
        if filled == 0 { chunks.push(std::mem::take(&mut chunk), budget) } else { Ok(()) }
    };
    let mut put_word = |mut bits: u64| {
        while bits >= MORE.into() {
            put((bits as u8 | MORE).into())?;
            bits >>= 7;
        }
        put(bits)
    };
    put_word(state.len() as u64)?;
    state.iter().try_for_each(|&word| put_word(word as u64))?;
    if filled == 0 { Ok(()) } else { chunks.push(chunk, budget) }
}

#[inline]
fn hash_of(packed: &[Chunk]) -> u64 {
    let (pairs, odd) = packed.as_chunks::<2>();
    let mut hasher = FixedState::default().build_hasher();
    for &[low, high] in pairs {
        hasher.write_u128(u128::from(low) | u128::from(high) << Chunk::BITS);
    }
    odd.iter().for_each(|&chunk| hasher.write_u64(chunk));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_come_back_as_they_went_in() {
        let (mut store, budget, mut words) =
            (Store::default(), Budget::default(), MeteredVec::default());
        let odd_ones = [vec![i64::MIN, -1, i64::MAX], vec![127, 128, 1 << 14]];
        let states: Vec<Vec<i64>> = (0..300).map(|len| vec![0; len]).chain(odd_ones).collect();
        for (id, state) in (0..).zip(&states).chain((0..).zip(&states)) {
            assert_eq!(store.intern(state, &budget).unwrap(), id);
            store.read(id, &mut words, &budget).unwrap();
            assert_eq!(&*words, state);
        }
    }
}
