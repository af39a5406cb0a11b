//! Gives each state of a game a small id. States are packed end to end, about a byte per word.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::bytecode::SmallList;
use crate::error::{Error, Result};
use crate::limits::{Budget, Lease, MeteredVec};

/// Ids count up from 0 in the order that states were first seen.
pub(crate) type StateId = u32;

/// Eight packed bytes. A state fills whole chunks, so it is hashed and compared a chunk at a time.
pub(super) type Chunk = u64;

/// Set in every byte of a word but its last. The other seven bits are the word's, lowest first.
const MORE: u8 = 0x80;

#[derive(Default)]
pub(crate) struct Store {
    /// Each state as its number of words and then the words, so none begins another.
    chunks: MeteredVec<Chunk>,
    /// By id: where the state's chunks start.
    starts: MeteredVec<u32>,
    entries: HashTable<Entry>,
    entries_lease: Lease,
    key: MeteredVec<Chunk>,
}

/// The start is kept here too, which saves a cache miss on every look-up.
#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    id: StateId,
}

#[derive(Clone, Copy)]
pub(super) struct Guess(Entry);

impl Store {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// The state's id, which is new if it equals the length before the call.
    pub fn intern(&mut self, state: &[i64], budget: &Budget) -> Result<StateId> {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        let id = pack(state, &mut key, budget).and_then(|()| self.intern_packed(&key, budget));
        self.key = key;
        id
    }

    /// The id that a state from [`pack`] probably has, found without reading any stored state.
    #[inline]
    pub fn likely(&self, key: &[Chunk]) -> Option<Guess> {
        self.entries.find(hash_of(key), |_| true).copied().map(Guess)
    }

    #[inline]
    pub fn confirm(&self, Guess(entry): Guess, key: &[Chunk]) -> Option<StateId> {
        self.has_key(&entry, key).then_some(entry.id)
    }

    #[inline]
    fn has_key(&self, entry: &Entry, key: &[Chunk]) -> bool {
        let stored = self.chunks[entry.start as usize..].iter();
        stored.zip(key).all(|(stored, wanted)| stored == wanted)
    }

    /// Like [`Store::intern`], for a state from [`pack`].
    #[inline]
    pub fn intern_packed(&mut self, key: &[Chunk], budget: &Budget) -> Result<StateId> {
        let hash = hash_of(key);
        match self.entries.find(hash, |entry| self.has_key(entry, key)) {
            Some(entry) => Ok(entry.id),
            None => self.insert(key, hash, budget),
        }
    }

    fn insert(&mut self, key: &[Chunk], hash: u64, budget: &Budget) -> Result<StateId> {
        let start = u32::try_from(self.chunks.len())
            .map_err(|_| Error::limit("this game has too many states"))?;
        if self.entries.len() == self.entries.capacity() {
            self.grow(budget)?;
        }
        let id = self.len() as StateId;
        self.starts.reserve(1, budget)?;
        self.chunks.extend_from_slice(key, budget)?;
        self.starts.push(start, budget)?;
        self.entries.insert_unique(hash, Entry { start, id }, |_| unreachable!("there is room"));
        Ok(id)
    }

    /// Doubles the table. The old one is freed first, as the states are enough to fill the new.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        self.entries_lease.resize(2 * self.entries.allocation_size(), budget)?;
        let capacity = 2 * self.entries.capacity().max(4);
        self.entries = HashTable::new();
        let mut entries = HashTable::with_capacity(capacity);
        for (id, &start) in (0..).zip(self.starts.iter()) {
            entries.insert_unique(hash_of(self.packed(id)), Entry { start, id }, |_| {
                unreachable!("there is room")
            });
        }
        self.entries = entries;
        Ok(())
    }

    fn packed(&self, id: StateId) -> &[Chunk] {
        let end = self.starts.get(id as usize + 1).map_or(self.chunks.len(), |&next| next as usize);
        &self.chunks[self.starts[id as usize] as usize..end]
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
pub(super) fn pack(state: &[i64], chunks: &mut MeteredVec<Chunk>, budget: &Budget) -> Result<()> {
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

/// Like [`pack`], for a state that is one list.
#[inline(always)]
pub(super) fn pack_small_list(list: SmallList, chunks: &mut MeteredVec<Chunk>, budget: &Budget) -> Result<()> {
    // The number of words and the list's length come before the items.
    const HEADER_BITS: u32 = 2 * u8::BITS;
    let mut carried = Chunk::from(list.len + 1) | Chunk::from(list.len) << u8::BITS;
    for &word in list.words {
        chunks.push(carried | word << HEADER_BITS, budget)?;
        carried = word >> (Chunk::BITS - HEADER_BITS);
    }
    let spills = usize::from(list.len) + 2 > size_of_val(list.words);
    if spills { chunks.push(carried, budget) } else { Ok(()) }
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
    let mut hasher = FixedState::default().build_hasher();
    packed.iter().for_each(|&chunk| hasher.write_u64(chunk));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_list_is_packed_as_any_state_is() {
        for len in 0..SmallList::BOUND - 1 {
            let mut bytes: Vec<u8> = (0..len).map(|at| 127 - at).collect();
            let state: Vec<i64> = [len].iter().chain(&bytes).map(|&byte| byte.into()).collect();
            bytes.resize(bytes.len().next_multiple_of(8), 0);
            let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
            let ([mut fast, mut usual], budget): ([MeteredVec<_>; 2], _) = Default::default();
            pack_small_list(SmallList { len, words: &words }, &mut fast, &budget).unwrap();
            pack(&state, &mut usual, &budget).unwrap();
            assert_eq!(*fast, *usual);
        }
    }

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
