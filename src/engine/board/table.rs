//! The facts found so far, in a hash table that threads share without locks.
//!
//! While a search runs, entries are only added. When one finds no room the search stops, the table
//! is rebuilt, and the search starts again from what the table holds.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::facts::Facts;
use super::mask::{Mask, ODD};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};
use crate::base::optimiser::prefetch;

/// The table is rebuilt a shard at a time, so that it never needs its memory twice.
const SHARDS: usize = 16;
/// Slots come in groups, with a byte of each one's hash in a word that is kept apart. Most
/// look-ups fail, and these read nothing else.
const GROUP: usize = 8;
const LOW_BITS: u64 = u64::MAX / 255;
const HIGH_BITS: u64 = LOW_BITS << 7;
/// One entry in so many is counted, which spares threads a write to the same word.
const SAMPLE: usize = 16;

/// How many starts the table can tell apart.
pub(super) const STARTS: usize = 1 << 14;

// A slot's state is 32 bits of hash, two flags, 14 bits of start and 16 of facts.
const FILLED: u64 = 1 << 31;
/// Set in an entry that stands for every position that plays like its key.
const CLASS: u64 = 1 << 30;
const START: u64 = (STARTS as u64 - 1) << 16;
const FACTS: u64 = 0xffff;

/// A position: a set of the moves of one start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key<const W: usize> {
    pub start: usize,
    pub moves: Mask<W>,
}

/// Where an entry is filed: a hash and flags.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label(u64);

impl Label {
    #[inline]
    pub fn of_position<const W: usize>(key: Key<W>) -> Self {
        Self(key.moves.hash(key.start as u64) >> 32 << 32 | FILLED)
    }

    #[inline]
    pub fn of_class(fingerprint: u64) -> Self {
        Self(fingerprint.wrapping_mul(ODD) >> 32 << 32 | FILLED | CLASS)
    }

    #[inline]
    fn hash(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    fn tag(self) -> u64 {
        u64::from(self.hash() >> SHARDS.ilog2()) & 0x7f | 0x80
    }

    /// The high bit of each byte of `tags` that may be this label's.
    #[inline]
    fn matches(self, tags: u64) -> u64 {
        let differences = tags ^ (self.tag() * LOW_BITS);
        differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
    }
}

pub(super) struct Slot<const W: usize> {
    state: AtomicU64,
    moves: [AtomicU64; W],
}

impl<const W: usize> Slot<W> {
    #[inline]
    pub fn key(&self) -> Key<W> {
        Key {
            start: ((self.state.load(Relaxed) & START) >> 16) as usize,
            moves: Mask(std::array::from_fn(|word| self.moves[word].load(Relaxed))),
        }
    }

    pub fn hash(&self) -> u32 {
        Label(self.state.load(Relaxed)).hash()
    }

    #[inline]
    pub fn facts(&self) -> Facts {
        Facts(self.state.load(Relaxed) as u16)
    }

    /// Of two threads that write at once, one may lose its facts. What stays is true.
    #[inline]
    pub fn learn(&self, facts: Facts) {
        let state = self.state.load(Acquire);
        self.state.store(state & !FACTS | u64::from(Facts(state as u16).and(facts).0), Release);
    }
}

struct Shard<const W: usize> {
    tags: Vec<AtomicU64>,
    groups: Vec<[Slot<W>; GROUP]>,
}

impl<const W: usize> Shard<W> {
    fn new(groups: usize) -> Self {
        let zero = || AtomicU64::new(0);
        let slot = |_| Slot { state: zero(), moves: std::array::from_fn(|_| zero()) };
        Self {
            tags: (0..groups).map(|_| zero()).collect(),
            groups: (0..groups).map(|_| std::array::from_fn(slot)).collect(),
        }
    }

    #[inline]
    fn home(&self, label: Label) -> usize {
        ((u64::from(label.hash()) * self.tags.len() as u64) >> 32) as usize
    }

    #[inline]
    fn next(&self, group: usize) -> usize {
        if group + 1 == self.tags.len() { 0 } else { group + 1 }
    }

    /// `None` if the shard is full.
    #[inline]
    fn insert(&self, label: Label, key: Key<W>, facts: Facts, shared: bool) -> Option<&Slot<W>> {
        let home = self.home(label);
        let mut group = home;
        loop {
            let tags = self.tags[group].load(Relaxed);
            let free = !tags & HIGH_BITS;
            if free == 0 {
                group = Some(self.next(group)).filter(|&next| next != home)?;
                continue;
            }
            let lane = free.trailing_zeros() as usize / 8;
            let claimed = tags | label.tag() << (8 * lane);
            if !shared {
                self.tags[group].store(claimed, Relaxed);
            } else if self.tags[group].compare_exchange(tags, claimed, Relaxed, Relaxed).is_err() {
                continue;
            }
            let slot = &self.groups[group][lane];
            slot.moves.iter().zip(key.moves.0).for_each(|(place, word)| place.store(word, Relaxed));
            slot.state.store(label.0 | (key.start as u64) << 16 | u64::from(facts.0), Release);
            return Some(slot);
        }
    }

    fn filled(&self) -> impl Iterator<Item = &Slot<W>> {
        self.groups.as_flattened().iter().filter(|slot| slot.state.load(Relaxed) != 0)
    }
}

pub(super) struct Table<const W: usize> {
    shards: [Shard<W>; SHARDS],
    /// Roughly how many entries there are.
    len: AtomicUsize,
    /// Whether several threads are adding entries.
    pub shared: bool,
    lease: Lease,
}

impl<const W: usize> Table<W> {
    /// Of one group in each shard, and in the spare shard that rebuilding needs.
    const STEP_BYTES: usize = (SHARDS + 1) * (GROUP * size_of::<Slot<W>>() + 8);

    pub fn new(budget: &Budget) -> Result<Self> {
        let lease = budget.lease(2 * Self::STEP_BYTES)?;
        let shards = std::array::from_fn(|_| Shard::new(2));
        Ok(Self { shards, len: AtomicUsize::new(0), shared: false, lease })
    }

    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    fn groups(&self) -> usize {
        self.shards[0].tags.len()
    }

    #[inline]
    fn shard(&self, label: Label) -> &Shard<W> {
        &self.shards[label.hash() as usize % SHARDS]
    }

    /// Starts to load the tags that a look-up of this label will read.
    #[inline]
    pub fn prefetch_tags(&self, label: Label) {
        let shard = self.shard(label);
        prefetch(&shard.tags[shard.home(label)], |tags| tags.load(Relaxed));
    }

    /// Starts to load the slot that those tags point to, if any, without a branch.
    #[inline]
    pub fn prefetch_slot(&self, label: Label) {
        let shard = self.shard(label);
        let home = shard.home(label);
        let matches = label.matches(shard.tags[home].load(Relaxed));
        let slot = GROUP * home + matches.trailing_zeros() as usize / 8;
        let slot = std::hint::select_unpredictable(matches == 0, 0, slot);
        prefetch(&shard.groups.as_flattened()[slot].state, |state| state.load(Relaxed));
    }

    /// The first entry under `label` whose key is accepted.
    #[inline]
    pub fn find(&self, label: Label, mut accept: impl FnMut(Key<W>) -> bool) -> Option<&Slot<W>> {
        let shard = self.shard(label);
        let home = shard.home(label);
        let mut group = home;
        loop {
            let tags = shard.tags[group].load(Relaxed);
            let mut matches = label.matches(tags);
            while matches != 0 {
                let slot = &shard.groups[group][matches.trailing_zeros() as usize / 8];
                if slot.state.load(Acquire) & !(START | FACTS) == label.0 && accept(slot.key()) {
                    return Some(slot);
                }
                matches &= matches - 1;
            }
            group = shard.next(group);
            if tags & HIGH_BITS != HIGH_BITS || group == home {
                return None;
            }
        }
    }

    #[inline]
    pub fn facts(&self, label: Label, position: Key<W>) -> Facts {
        self.find(label, |key| key == position).map_or(Facts::default(), Slot::facts)
    }

    /// Makes an entry, or gives `None` if the table is crowded. Two threads may each make one for
    /// the same key. Both then hold true facts.
    #[inline]
    pub fn insert(&self, label: Label, key: Key<W>, facts: Facts) -> Option<&Slot<W>> {
        let counted = (label.tag() as usize).is_multiple_of(SAMPLE);
        if counted && self.len.fetch_add(SAMPLE, Relaxed) > self.groups() * SHARDS * GROUP / 4 * 3 {
            return None;
        }
        self.shard(label).insert(label, key, facts, self.shared)
    }

    /// Adds to the entry for a position, or makes it.
    #[inline]
    pub fn record(&self, label: Label, position: Key<W>, facts: Facts) -> Option<()> {
        match self.find(label, |key| key == position) {
            Some(slot) => slot.learn(facts),
            None => _ = self.insert(label, position, facts)?,
        }
        Some(())
    }

    /// Enlarges the table, or fails if the budget has no room for a worthwhile step.
    pub fn grow(&mut self, budget: &Budget) -> Result<()> {
        let groups = self.groups();
        let wanted = groups * if groups * Self::STEP_BYTES < 4 << 20 { 4 } else { 2 };
        // An eighth of what is free stays so, for the rest of the search.
        let spare = budget.memory_left() / 8 * 7 / Self::STEP_BYTES;
        let groups = wanted.min(groups + spare.max(groups.div_ceil(4)));
        self.lease.resize(groups.saturating_mul(Self::STEP_BYTES), budget)?;
        self.rebuild(groups, 0);
        Ok(())
    }

    /// Forgets at least half of the entries: those with the fewest moves, which are the quickest
    /// to find again.
    pub fn evict(&mut self) {
        let sample = self.shards.iter().flat_map(Shard::filled).take(4096);
        let mut sizes: Vec<u32> = sample.map(|slot| slot.key().moves.len()).collect();
        sizes.sort_unstable();
        self.rebuild(self.groups(), sizes.get(sizes.len() / 2).map_or(0, |median| median + 1));
    }

    fn rebuild(&mut self, groups: usize, fewest_moves: u32) {
        let mut len = 0;
        for shard in &mut self.shards {
            let old = std::mem::replace(shard, Shard::new(groups));
            for slot in old.filled() {
                if fewest_moves == 0 || slot.key().moves.len() >= fewest_moves {
                    let label = Label(slot.state.load(Relaxed) & !(START | FACTS));
                    len += shard.insert(label, slot.key(), slot.facts(), false).map_or(0, |_| 1);
                }
            }
        }
        self.len = AtomicUsize::new(len);
    }
}
