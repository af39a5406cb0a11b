//! Looks up the components of a state's options, and notes those that have no value yet.

use std::ops::Range;

use super::{Known, Memo, Node, ON_PATH, Path, UNSEEN, Waiting};
use crate::base::error::{Error, Result};
use crate::engine::bytecode::Options;
use crate::engine::explore::store::{Chunk, StateId, hash_of, pack};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

const BATCH: usize = 128;
/// No more than a word has bits.
const SMALL_BATCH: usize = 32;

/// A component that waits in the batch.
pub(super) struct Unresolved {
    game: GameId,
    key: Range<usize>,
    hash: u64,
    guess: Option<StateId>,
    /// Those of the guess.
    first_chunk: Chunk,
    value: u32,
    option: Option<u32>,
}

/// Adds options to the last visit of the path.
pub(super) struct Gathering<'a> {
    pub memos: &'a mut [Memo],
    pub world: &'a World,
    pub known: &'a mut dyn Known,
    pub path: &'a mut Path,
    pub first_option: usize,
}

impl Options for Gathering<'_> {
    #[inline]
    fn add(&mut self, option: &Sum) -> Result<()> {
        let mut sum = 0;
        for part in option.parts() {
            let counts = part.copies % 2 == 1;
            match self.known.known_value(self.world, part.game, part.state)? {
                Some(value) => sum ^= if counts { value } else { 0 },
                None => {
                    let key_start = self.path.batch_keys.len();
                    pack(part.state, &mut self.path.batch_keys, self.world.budget())?;
                    self.defer(part.game, key_start, counts)?;
                }
            }
        }
        self.path.options.push(sum, self.world.budget())?;
        check_count(self.path.options.len() - self.first_option)?;
        if self.path.batch.len() >= BATCH { self.look_up_batch() } else { Ok(()) }
    }

    #[inline(never)]
    fn add_small<const N: usize>(
        &mut self,
        game: GameId,
        states: &[[Chunk; N]],
        size: usize,
    ) -> Result<()> {
        if !self.path.batch.is_empty() {
            self.look_up_batch()?;
        }
        // The commonest sizes get code with no loop over their chunks.
        states.chunks(SMALL_BATCH).try_for_each(|states| match size {
            1 => self.look_up_small(game, states, 1),
            2 => self.look_up_small(game, states, 2),
            _ => self.look_up_small(game, states, size),
        })
    }
}

impl Gathering<'_> {
    /// Like [`Gathering::look_up_batch`], with far less to note for each state.
    #[inline(always)]
    fn look_up_small<const N: usize>(
        &mut self,
        game: GameId,
        states: &[[Chunk; N]],
        size: usize,
    ) -> Result<()> {
        let (memo, budget) = (&mut self.memos[game.index()], self.world.budget());
        let first = self.path.options.len();
        self.path.options.resize(first + states.len(), 0, budget)?;
        check_count(first + states.len() - self.first_option)?;
        let mut guesses = [StateId::MAX; SMALL_BATCH];
        for (guess, state) in guesses.iter_mut().zip(states) {
            *guess = memo.store.guess(hash_of(&state[..size])).unwrap_or(StateId::MAX);
        }
        let (options, mut unsettled) = (&mut self.path.options[first..], 0u64);
        for (index, (option, (&guess, state))) in
            options.iter_mut().zip(guesses.iter().zip(states)).enumerate()
        {
            let value = memo.values.get(guess as usize).copied().unwrap_or(UNSEEN);
            let is_settled = (value < ON_PATH) & memo.store.holds(guess, &state[..size]);
            *option = value.into();
            unsettled |= u64::from(!is_settled) << index;
        }
        while unsettled != 0 {
            let index = unsettled.trailing_zeros() as usize;
            unsettled &= unsettled - 1;
            let id = memo.intern(&states[index][..size], budget)?;
            options[index] = match memo.values[id as usize] {
                UNSEEN | ON_PATH => {
                    let option = Some((first + index - self.first_option) as u32);
                    self.path.waiting.push(Waiting { node: Node { game, id }, option }, budget)?;
                    0
                }
                value => value.into(),
            };
        }
        Ok(())
    }

    /// Leaves the component whose key was packed last to be looked up with the batch.
    #[inline(always)]
    fn defer(&mut self, game: GameId, key_start: usize, counts: bool) -> Result<()> {
        let option = counts.then_some((self.path.options.len() - self.first_option) as u32);
        let key = key_start..self.path.batch_keys.len();
        let hash = hash_of(&self.path.batch_keys[key_start..]);
        self.path.batch.push(
            Unresolved { game, key, hash, guess: None, first_chunk: 0, value: UNSEEN, option },
            self.world.budget(),
        )
    }

    /// Each step of looking up is done for all the states in turn, so that cache misses overlap.
    #[inline(never)]
    pub fn look_up_batch(&mut self) -> Result<()> {
        let (budget, memos) = (self.world.budget(), &mut *self.memos);
        let Path { options, waiting, batch, batch_keys, .. } = &mut *self.path;
        let (options, keys) = (&mut options[self.first_option..], &batch_keys[..]);
        for Unresolved { game, hash, guess, .. } in batch.iter_mut() {
            *guess = memos[game.index()].store.guess(*hash);
        }
        for Unresolved { game, guess, first_chunk, value, .. } in batch.iter_mut() {
            if let Some(id) = *guess {
                let memo = &memos[game.index()];
                (*first_chunk, *value) = (memo.store.first_chunk(id), memo.values[id as usize]);
            }
        }
        for &Unresolved { game, ref key, option, guess, first_chunk, value, .. } in batch.iter() {
            let (memo, key) = (&mut memos[game.index()], &keys[key.clone()]);
            let (id, value) = match guess {
                Some(id) if first_chunk == key[0] && memo.store.holds(id, key) => (id, value),
                _ => memo.intern(key, budget).map(|id| (id, memo.values[id as usize]))?,
            };
            match (value, option) {
                (UNSEEN | ON_PATH, _) => {
                    waiting.push(Waiting { node: Node { game, id }, option }, budget)?
                }
                (value, Some(option)) => options[option as usize] ^= u64::from(value),
                (_, None) => {}
            }
        }
        self.path.clear_batch();
        Ok(())
    }
}

/// A value is below the number of options, so this keeps it below the marks.
#[inline(always)]
fn check_count(options: usize) -> Result<()> {
    match options < ON_PATH as usize {
        true => Ok(()),
        false => Err(Error::limit("this position has too many moves")),
    }
}
