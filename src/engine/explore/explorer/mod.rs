//! Memoised mex over any state space, depth first on an explicit stack.
//!
//! Where only the sign of a value is wanted, which is whether it is zero, a state is left at its
//! first winning move.

mod gathering;
mod listing;
mod marks;
mod numbering;
mod path;
mod slots;
mod states;
#[cfg(test)]
mod tests;

use gathering::Gathering;
use listing::Lister;
use marks::Scratch;
use path::{Feeds, Path, Visit, Waiting};
use states::{ABANDONED, ON_PATH, States, WON};

use super::{Mex, ShortWins, cycle_error};
use crate::base::answer::Outcome;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::table::Measure;
use crate::engine::columns::Packing;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// The work of storing a state and visiting it, besides that of its moves.
const STEPS_PER_STATE: u64 = 8;
/// The cost of the moves that are tried for a win before more are listed.
const FIRST_LISTING: u64 = 512;
/// A line of play this long may be endless.
const DEEP: usize = 1 << 12;

/// Values that a better method supplies, so that the explorer need not go there.
pub(crate) trait Known {
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>>;

    /// Whether a game's values come so cheaply that the explorer should keep no copy.
    fn has_table(&mut self, _: &World, _: GameId) -> Result<bool> {
        Ok(false)
    }
}

/// Knows nothing.
impl Known for () {
    fn known_value(&mut self, _: &World, _: GameId, _: &[i64]) -> Result<Option<u64>> {
        Ok(None)
    }
}

pub(crate) struct Explorer {
    /// Only games that never split can be played this way.
    misere: bool,
    /// By game.
    states: Vec<States>,
    listers: Vec<Lister>,
    short_wins: ShortWins,
    mex: Mex,
    scratch: Box<Scratch>,
    state: Vec<i64>,
    /// The end of the path when it last failed.
    stalled_at: Option<Waiting>,
    pub effort: Effort,
}

/// What the explorer has done so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    pub entered: u64,
    pub finished: u64,
    /// The cost of all the options listed.
    pub listed: u64,
    /// The states that were left at a winning move.
    pub won_early: u64,
    /// The states that were searched for one in vain, and the cost of their options.
    lost: (u64, u64),
}

impl Effort {
    /// How many times as much it would cost to list every state's moves to the end.
    pub fn saving(self) -> u64 {
        (self.lost.1 / self.lost.0.max(1)) / (self.listed / self.entered.max(1)).max(1)
    }
}

/// One walk from the state asked about.
struct Walk<'a> {
    world: &'a World,
    known: &'a mut dyn Known,
    path: Path,
    /// Whether moves are taken in the order of the reference engine.
    in_order: bool,
}

impl Explorer {
    pub fn new(world: &World, misere: bool) -> Self {
        let program = world.program();
        Self {
            misere,
            states: program
                .game_ids()
                .map(|game| States::new(Packing::of(program, game)))
                .collect(),
            listers: program.game_ids().map(|_| Lister::default()).collect(),
            short_wins: ShortWins::new(misere),
            mex: Mex::default(),
            scratch: Box::default(),
            state: Vec::new(),
            stalled_at: None,
            effort: Effort::default(),
        }
    }

    /// A state's value. For an outcome, all that the number tells is whether it is zero.
    pub fn answer(
        &mut self,
        world: &World,
        known: &mut dyn Known,
        game: GameId,
        state: &[i64],
        measure: Measure,
    ) -> Result<u64> {
        let (budget, is_for_sign) = (world.budget(), measure == Measure::Outcome);
        let key = self.states[game.index()].key(state, budget)?;
        let (root, mut in_order) = (Waiting { key, game, feeds: Feeds::Alone }, false);
        self.stalled_at = None;
        loop {
            let states = &self.states[game.index()];
            if let Some(value) = states.value(&key, states.mark(&key), is_for_sign) {
                return Ok(value);
            }
            let mut walk = Walk { world, known, path: Path::new(self.misere.into()), in_order };
            let result = self.explore(&mut walk, root, is_for_sign);
            // What was finished is kept for the next question.
            for Visit { state: Waiting { key, game, .. }, .. } in walk.path.visits.iter() {
                let states = &mut self.states[game.index()];
                if states.mark(key) == ON_PATH {
                    states.set_mark(key, ABANDONED, budget)?;
                }
            }
            match result {
                Ok(()) => {}
                // Of several faults, every engine reports the same.
                Err(error) if error.is_invalid() && !in_order => in_order = true,
                Err(error) => {
                    self.stalled_at = walk.path.visits.last().map(|visit| visit.state);
                    return Err(explained(error, walk.path.visits.len()));
                }
            }
        }
    }

    /// Ends with the root settled.
    fn explore(&mut self, walk: &mut Walk, root: Waiting, is_for_sign: bool) -> Result<()> {
        let (world, budget) = (walk.world, walk.world.budget());
        let (started, mut deep) = (budget.steps(), if is_for_sign { DEEP } else { usize::MAX });
        self.states[root.game.index()].read(&root.key, &mut self.state, budget)?;
        self.enter(walk, root, is_for_sign)?;
        loop {
            let Some(next) = walk.path.next_waiting() else {
                let Visit { state, has_all_moves, .. } = *walk.path.last();
                if !has_all_moves && !walk.path.last().is_won() {
                    self.states[state.game.index()].read(&state.key, &mut self.state, budget)?;
                    self.list(walk)?;
                    continue;
                }
                let value = self.leave(walk)?;
                if walk.path.visits.is_empty() {
                    return Ok(());
                }
                walk.path.take_awaited(value, state.feeds, budget)?;
                continue;
            };
            let Waiting { key, game, feeds } = next;
            let (states, is_for_sign) =
                (&mut self.states[game.index()], walk.path.last().needs_only_sign(feeds));
            let mark = states.mark(&key);
            let mut value = states.value(&key, mark, is_for_sign);
            if mark == ON_PATH {
                return Err(self.cycle(world, next, &walk.path)?);
            } else if value.is_none() {
                states.read(&key, &mut self.state, budget)?;
                value = walk.known.known_value(world, game, &self.state)?;
                value.map_or(Ok(()), |value| states.set_value(&key, value, budget))?;
            }
            match value {
                Some(value) => walk.path.take_awaited(value, feeds, budget)?,
                None => self.enter(walk, next, is_for_sign)?,
            }
            if walk.path.visits.len() >= deep {
                deep = deep.saturating_mul(4);
                if self.settle_by_short_win(world, root, (budget.steps() - started) / 8)? {
                    return Ok(());
                }
            }
        }
    }

    /// Puts the state in hand on the path, with its options.
    fn enter(&mut self, walk: &mut Walk, state: Waiting, is_for_sign: bool) -> Result<()> {
        let (states, budget) = (&mut self.states[state.game.index()], walk.world.budget());
        walk.path.enter(state, is_for_sign, budget)?;
        states.set_mark(&state.key, ON_PATH, budget)?;
        self.effort.entered += 1;
        budget.report("states", states.len() as u64, None);
        budget.tick(STEPS_PER_STATE)?;
        self.list(walk)
    }

    /// Lists the moves of the state in hand, which is the last visit's. For a sign, it goes only
    /// some way further than last time.
    fn list(&mut self, Walk { world, known, path, in_order }: &mut Walk) -> Result<()> {
        path.drop_options();
        let &Visit { state: Waiting { game, .. }, is_for_sign, listings, .. } = path.last();
        let further = FIRST_LISTING.saturating_mul(4u64.saturating_pow(listings.into()));
        let enough = if is_for_sign { further } else { u64::MAX };
        let mut options = Gathering {
            world,
            states: &mut self.states,
            known: *known,
            path,
            scratch: &mut self.scratch,
            cost: 0,
            enough,
        };
        let flow = self.listers[game.index()].list(game, &self.state, *in_order, &mut options)?;
        let (cost, visit) = (options.cost, path.last_mut());
        self.effort.listed += cost;
        (visit.listings, visit.has_all_moves) = (listings + 1, flow.is_continue());
        visit.cost = cost.try_into().unwrap_or(u32::MAX);
        if is_for_sign && !visit.is_won() {
            path.order_for_sign();
        } else if !is_for_sign && !*in_order {
            path.order_for_value();
        }
        Ok(())
    }

    /// Takes the last visit off the path, and gives its value, or 1 if it has only been won.
    fn leave(&mut self, walk: &mut Walk) -> Result<u64> {
        let (visit, budget) = (*walk.path.last(), walk.world.budget());
        let (states, effort) = (&mut self.states[visit.state.game.index()], &mut self.effort);
        let value = if visit.is_won() {
            effort.won_early += 1;
            states.set_mark(&visit.state.key, WON, budget).map(|()| 1)?
        } else {
            if visit.is_for_sign {
                effort.lost = (effort.lost.0 + 1, effort.lost.1 + u64::from(visit.cost));
            }
            let value = walk.path.mex(&mut self.mex, budget)?;
            states.set_value(&visit.state.key, value, budget).map(|()| value)?
        };
        effort.finished += 1;
        walk.path.drop_options();
        walk.path.visits.pop();
        Ok(value)
    }

    /// Depth first, a search can be lost down an endless line while another move wins soon.
    fn settle_by_short_win(&mut self, world: &World, root: Waiting, steps: u64) -> Result<bool> {
        let (budget, state) = (world.budget(), self.words(world, &root)?);
        let position = Sum::of(root.game, &state, budget)?;
        let found = budget.briefly(steps, || self.short_wins.outcome(world, &position))?.flatten();
        let states = &mut self.states[root.game.index()];
        match found {
            Some(Outcome::Win) => states.set_mark(&root.key, WON, budget)?,
            Some(_) => states.set_value(&root.key, 0, budget)?,
            None => return Ok(false),
        }
        self.effort.won_early += 1;
        Ok(true)
    }

    fn cycle(&self, world: &World, again: Waiting, path: &Path) -> Result<Error> {
        let states = path.visits.iter().map(|visit| &visit.state);
        let cycle = states.skip_while(|state| (state.game, state.key) != (again.game, again.key));
        let cycle = cycle.map(|state| Ok((state.game, self.words(world, state)?)));
        Ok(cycle_error(world, &cycle.collect::<Result<Vec<_>>>()?))
    }

    fn words(&self, world: &World, state: &Waiting) -> Result<Vec<i64>> {
        let mut words = Vec::new();
        self.states[state.game.index()].read(&state.key, &mut words, world.budget()).map(|()| words)
    }

    /// The state that it was working on when it last failed.
    pub fn stalled_at(&self, world: &World) -> Result<Option<(GameId, Vec<i64>)>> {
        self.stalled_at.map(|state| Ok((state.game, self.words(world, &state)?))).transpose()
    }

    pub fn forget(&mut self, game: GameId) {
        self.states[game.index()].clear();
        self.listers[game.index()] = Lister::default();
        self.short_wins.forget(game);
    }

    /// The states of a game that have been settled.
    pub fn states(&self, world: &World, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        let keys = self.states[game.index()].finished();
        keys.filter_map(move |key| {
            self.words(world, &Waiting { key, game, feeds: Feeds::Alone }).ok()
        })
    }
}

fn explained(error: Error, depth: usize) -> Error {
    if depth < DEEP || error.kind() != ErrorKind::Limit {
        return error;
    }
    let depth = 10usize.pow(depth.ilog10());
    error.note(format!("one line of play had gone on for over {depth} moves: does every game end?"))
}
