//! The engine for positions of up to 64 moves for each word: its starts, its table and its threads.

use super::conflicts::Conflicts;
use super::crew::Crew;
use super::facts::Facts;
use super::mask::Mask;
use super::moves::Moves;
use super::search::{Halt, Run, Scratch, Search};
use super::table::{Key, STARTS, Table};
use crate::base::error::Result;
use crate::base::limits::{Allowance, Budget, Lease};

/// A search gets more threads once it has taken this many steps.
const STEPS_ALONE: u64 = 1 << 18;
/// How often one search may forget half of the table, before it fails for want of memory.
const MAX_EVICTIONS: usize = 24;
/// A position is looked for among so many of the latest starts.
const RECENT_STARTS: usize = 4;

/// [`Width`], for any number of words.
pub(super) trait AnyWidth: Send {
    fn words(&self) -> usize;

    /// Facts that settle whether a position is worth `value`. It has a move, and under normal play
    /// it is connected.
    fn ask(&mut self, position: &Conflicts, value: u32, budget: &Budget) -> Result<Facts>;
}

pub(super) struct Width<const W: usize> {
    misere: bool,
    starts: Vec<Moves<W>>,
    /// The memory of the starts.
    bytes: usize,
    lease: Lease,
    table: Table<W>,
    /// For each thread so far.
    scratches: Vec<Scratch<W>>,
}

impl<const W: usize> Width<W> {
    pub fn boxed(misere: bool, budget: &Budget) -> Result<Box<dyn AnyWidth>> {
        let (table, scratches) = (Table::new(budget)?, vec![Scratch::new()]);
        let (starts, lease) = Default::default();
        Ok(Box::new(Self { misere, starts, bytes: 0, lease, table, scratches }))
    }

    /// The position as a part of a recent start, or else as a new one.
    fn key(&mut self, position: &Conflicts, budget: &Budget) -> Result<Key<W>> {
        let mut recent = self.starts.iter().enumerate().rev().take(RECENT_STARTS);
        let within =
            |(start, all): (_, &Moves<W>)| Some(Key { start, moves: all.locate(position)? });
        if let Some(key) = recent.find_map(within) {
            return Ok(key);
        }
        let bytes = size_of::<Moves<W>>() + position.len() * Moves::<W>::BYTES_PER_MOVE;
        if self.starts.len() == STARTS || self.bytes + bytes > budget.memory_left() {
            (self.starts, self.bytes, self.lease) = Default::default();
            self.table = Table::new(budget)?;
        }
        self.lease.cover(self.bytes + bytes, budget)?;
        self.bytes += bytes;
        self.starts.push(Moves::new(position));
        Ok(Key { start: self.starts.len() - 1, moves: Mask::of(0..position.len()) })
    }

    fn search(&mut self, key: Key<W>, value: u32, threads: usize, budget: &Budget) -> Run<Facts> {
        self.scratches.resize_with(self.scratches.len().max(threads), Scratch::new);
        self.table.shared = threads > 1;
        let (starts, table, misere) = (&self.starts[..], &self.table, self.misere);
        let crew = (threads > 1).then(Crew::new);
        let work = |scratch: &mut Scratch<W>, budget: &Budget, reports| {
            let crew = crew.as_ref();
            let found =
                Search { starts, table, misere, crew, budget, reports, scratch }.run(key, value);
            crew.inspect(|crew| crew.dismiss());
            found
        };
        let (mine, others) =
            self.scratches[..threads].split_first_mut().expect("there is a thread");
        if others.is_empty() {
            return work(mine, budget, true);
        }
        std::thread::scope(|scope| {
            // The search goes on without a thread that cannot be started.
            let helpers: Vec<_> = (others.iter_mut())
                .filter_map(|scratch| {
                    let limits = budget.limits().clone();
                    let help = move || work(scratch, &Budget::new(limits), false);
                    std::thread::Builder::new().spawn_scoped(scope, help).ok()
                })
                .collect();
            helpers.into_iter().fold(work(mine, budget, true), |found, helper| {
                let theirs = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if matches!(found, Err(Halt::Dismissed)) { theirs } else { found }
            })
        })
    }
}

impl<const W: usize> AnyWidth for Width<W> {
    fn words(&self) -> usize {
        W
    }

    fn ask(&mut self, position: &Conflicts, value: u32, budget: &Budget) -> Result<Facts> {
        let key = self.key(position, budget)?;
        let (mut evictions, mut threads) = (0, 1);
        loop {
            let found = if threads == 1 && budget.threads() > 1 {
                let alone = Allowance::Steps(STEPS_ALONE);
                let attempt = || match self.search(key, value, 1, budget) {
                    Err(Halt::Failed(error)) => Err(error),
                    other => Ok(other),
                };
                budget.within(alone, attempt)?.unwrap_or(Err(Halt::Dismissed))
            } else {
                self.search(key, value, threads, budget)
            };
            match found {
                Ok(facts) => return Ok(facts),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Dismissed) => threads = budget.threads(),
                Err(Halt::Crowded) => match self.table.grow(budget) {
                    Ok(()) => {}
                    Err(error) if evictions == MAX_EVICTIONS => return Err(error),
                    Err(_) => {
                        evictions += 1;
                        self.table.evict();
                    }
                },
            }
        }
    }
}
