//! Looks up the components of a state's options, and notes those that have no value yet.

use super::Known;
use super::marks::{Mark, SET_OF, Scratch};
use super::path::{Feeds, Path, Waiting};
use super::states::{LOST, States, WON};
use crate::base::error::Result;
use crate::engine::bytecode::Options;
use crate::engine::columns::{Key, KeySink};
use crate::language::eval::{Flow, World};
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// What an option costs that is listed by itself, where one of a column costs 1.
const COST_ALONE: u64 = 16;

/// Adds options to the last visit of the path.
pub(super) struct Gathering<'a> {
    pub world: &'a World,
    /// By game.
    pub states: &'a mut [States],
    pub known: &'a mut dyn Known,
    pub path: &'a mut Path,
    pub scratch: &'a mut Scratch,
    /// What the options so far have cost.
    pub cost: u64,
    /// The cost at which to stop, as one of them may already win.
    pub enough: u64,
}

impl Gathering<'_> {
    pub fn progress(&self) -> [usize; 2] {
        [self.path.sums.len(), self.path.waiting.len()]
    }

    /// Drops what has been left open since then.
    pub fn go_back_to(&mut self, [sums, waiting]: [usize; 2]) {
        self.path.sums.truncate(sums);
        self.path.waiting.truncate(waiting);
    }

    fn flow(&self) -> Flow {
        let is_over = self.cost >= self.enough || self.path.last().is_won();
        if is_over { Flow::Break(()) } else { Flow::Continue(()) }
    }

    #[inline]
    fn add_marked(&mut self, part: Waiting, mark: Mark) -> Result<()> {
        let (states, budget) = (&self.states[part.game.index()], self.world.budget());
        match states.value(&part.key, mark, self.path.last().needs_only_sign(part.feeds)) {
            Some(value) => self.path.take(value, part.feeds, budget),
            None => self.path.wait_for(part, budget),
        }
    }

    fn add_part(&mut self, game: GameId, state: &[i64], feeds: Feeds) -> Result<()> {
        let (world, budget) = (self.world, self.world.budget());
        if self.known.has_table(world, game)?
            && let Some(value) = self.known.known_value(world, game, state)?
        {
            return self.path.take(value, feeds, budget);
        }
        let key = self.states[game.index()].key(state, budget)?;
        self.add_marked(Waiting { key, game, feeds }, self.states[game.index()].mark(&key))
    }

    fn add_each(
        &mut self,
        game: GameId,
        keys: &[Key],
        feeds: impl Fn(usize) -> Feeds,
    ) -> Result<()> {
        let mut state = Vec::new();
        keys.iter().enumerate().try_for_each(|(at, key)| {
            self.states[game.index()].read(key, &mut state, self.world.budget())?;
            self.add_part(game, &state, feeds(at))
        })
    }
}

impl Options for Gathering<'_> {
    fn add(&mut self, option: &Sum) -> Result<Flow> {
        let budget = self.world.budget();
        self.cost += COST_ALONE;
        if let Some(Part { game, state, .. }) = option.lone() {
            self.add_part(game, state, Feeds::Alone)?;
        } else {
            let sum = self.path.open_sums(1, budget)?;
            for part in option.parts() {
                let feeds = if part.copies % 2 == 1 { Feeds::Sum(sum) } else { Feeds::Nothing };
                self.add_part(part.game, part.state, feeds)?;
            }
            self.path.close_sums(1);
        }
        Ok(self.flow())
    }
}

impl KeySink for Gathering<'_> {
    fn add_states(&mut self, game: GameId, keys: &[Key]) -> Result<Flow> {
        self.cost += keys.len() as u64;
        self.world.budget().tick(keys.len() as u64 / 2)?;
        if self.known.has_table(self.world, game)? {
            return self.add_each(game, keys, |_| Feeds::Alone).map(|()| self.flow());
        }
        let marks = self.states[game.index()].short.get_all(keys, self.scratch);
        // Marks that are no value do no harm among those seen.
        let seen = marks.iter().fold(0, |seen, &mark| seen | SET_OF[usize::from(mark.min(128))]);
        let visit = self.path.last_mut();
        visit.seen |= seen;
        let least = if visit.is_for_sign { WON } else { LOST };
        if seen.trailing_zeros() >= least.into() || visit.is_won() {
            return Ok(self.flow());
        }
        for (at, &key) in keys.iter().enumerate() {
            let mark = self.scratch.marks[at];
            if !(least..128).contains(&mark) {
                self.add_marked(Waiting { key, game, feeds: Feeds::Alone }, mark)?;
            }
        }
        Ok(self.flow())
    }

    fn open_sums(&mut self, count: usize) -> Result<i64> {
        self.cost += count as u64;
        self.path.open_sums(count, self.world.budget()).map(i64::from)
    }

    fn add_parts(&mut self, game: GameId, keys: &[Key], sums: &[i64]) -> Result<()> {
        self.world.budget().tick(keys.len() as u64)?;
        let feeds = |at: usize| u32::try_from(sums[at]).map_or(Feeds::Nothing, Feeds::Sum);
        if self.known.has_table(self.world, game)? {
            return self.add_each(game, keys, feeds);
        }
        self.states[game.index()].short.get_all(keys, self.scratch);
        for (at, &key) in keys.iter().enumerate() {
            self.add_marked(Waiting { key, game, feeds: feeds(at) }, self.scratch.marks[at])?;
        }
        Ok(())
    }

    fn close_sums(&mut self, count: usize) -> Flow {
        self.path.close_sums(count);
        self.flow()
    }
}
