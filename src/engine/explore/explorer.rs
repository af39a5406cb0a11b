//! Memoised mex over any state space, depth first on an explicit stack.

mod gathering;

use gathering::{Gathering, Unresolved};

use super::store::{Chunk, StateId, Store, pack};
use super::{Mex, cycle_error};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::bytecode::{CompiledRules, Options};
use crate::language::eval::{CONTINUE, World};
use crate::language::program::{GameId, RuleSet};

/// Values that a better method supplies, so that the explorer need not go there. No game
/// with a list has any.
pub(crate) trait Known {
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>>;
}

#[derive(Default)]
pub(crate) struct Explorer {
    /// By game.
    memos: Vec<Memo>,
    mex: Mex,
    key: MeteredVec<Chunk>,
    /// How many states it has valued.
    finished: u64,
    /// The end of the path when it last failed.
    stalled_at: Option<Node>,
}

#[derive(Default)]
struct Memo {
    store: Store,
    /// By state. A value is below the number of options, which memory keeps below these marks.
    values: MeteredVec<u32>,
    compiled: Option<Box<CompiledRules>>,
    /// How many states there were when the rules were last compiled.
    compiled_at: usize,
}

impl Memo {
    fn intern(&mut self, key: &[Chunk], budget: &Budget) -> Result<StateId> {
        self.values.reserve(1, budget)?;
        let id = self.store.intern_packed(key, budget)?;
        if id as usize == self.values.len() {
            self.values.push(UNSEEN, budget)?;
        }
        Ok(id)
    }

    /// Rules are compiled once a game has enough states to repay that. Those that could not be are
    /// tried again now and then, as they may have needed a constant that play had not yet computed.
    fn take_compiled(
        &mut self,
        world: &World,
        game: GameId,
        rules: &RuleSet,
    ) -> Result<Option<Box<CompiledRules>>> {
        const GROWTH: usize = 16;
        let is_due = match &self.compiled {
            Some(compiled) => {
                self.store.len() >= GROWTH * self.compiled_at && !compiled.is_complete()
            }
            None => self.store.len() >= GROWTH,
        };
        if is_due {
            self.compiled = CompiledRules::new(world, game, rules)?;
            self.compiled_at = self.store.len();
        }
        Ok(self.compiled.take())
    }
}

/// The work of storing a state and visiting it, besides that of its moves.
const STEPS_PER_STATE: u64 = 8;
const UNSEEN: u32 = u32::MAX;
const ON_PATH: u32 = u32::MAX - 1;

#[derive(Clone, Copy, PartialEq)]
struct Node {
    game: GameId,
    id: StateId,
}

/// The states between the one asked about and the one being valued.
#[derive(Default)]
struct Path {
    visits: MeteredVec<Visit>,
    /// For each visit in turn, one value per option: the xor of its components valued so far.
    options: MeteredVec<u64>,
    /// For each visit in turn, the components still to be valued.
    waiting: MeteredVec<Waiting>,
    /// Components of the last visit's options that have not been looked up yet.
    batch: MeteredVec<Unresolved>,
    batch_keys: MeteredVec<Chunk>,
}

impl Path {
    fn explain(&self, error: Error) -> Error {
        const DEEP: usize = 1 << 12;
        match self.visits.len() {
            depth @ DEEP.. if error.kind() == ErrorKind::Limit => {
                let depth = 10usize.pow(depth.ilog10());
                error.note(format!(
                    "one line of play had gone on for over {depth} moves: does every game end?"
                ))
            }
            _ => error,
        }
    }

    fn clear_batch(&mut self) {
        self.batch.clear();
        self.batch_keys.clear();
    }
}

#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    first_option: usize,
    first_waiting: usize,
}

#[derive(Clone, Copy)]
struct Waiting {
    node: Node,
    /// The option that it counts towards. An even number of copies counts towards none, but is
    /// valued all the same, to find any cycle or error below it.
    option: Option<u32>,
}

impl Explorer {
    pub fn value(
        &mut self,
        world: &World,
        known: &mut dyn Known,
        game: GameId,
        state: &[i64],
    ) -> Result<u64> {
        self.memos.resize_with(world.program().games.len(), Memo::default);
        self.key.clear();
        self.stalled_at = None;
        pack(state, &mut self.key, world.budget())?;
        let root = Node { game, id: self.memos[game.index()].intern(&self.key, world.budget())? };
        if *self.slot(root) == UNSEEN {
            let mut path = Path::default();
            let result = self.explore(world, known, root, &mut path);
            self.stalled_at = path.visits.last().map(|visit| visit.node);
            // After an error, what was finished is kept for the next question.
            path.visits.iter().for_each(|visit| *self.slot(visit.node) = UNSEEN);
            result.map_err(|error| path.explain(error))?;
        }
        Ok((*self.slot(root)).into())
    }

    fn explore(
        &mut self,
        world: &World,
        known: &mut dyn Known,
        root: Node,
        path: &mut Path,
    ) -> Result<()> {
        let mut state = MeteredVec::default();
        self.enter(world, known, root, path, &mut state)?;
        while let Some(&visit) = path.visits.last() {
            let Some(&Waiting { node, option }) = path.waiting[visit.first_waiting..].last() else {
                let value = self.mex.of(&path.options[visit.first_option..], world.budget())?;
                *self.slot(visit.node) = value as u32;
                path.options.truncate(visit.first_option);
                path.visits.pop();
                self.finished += 1;
                continue;
            };
            match *self.slot(node) {
                UNSEEN => self.enter(world, known, node, path, &mut state)?,
                ON_PATH => return self.report_cycle(world, node, path),
                value => {
                    if let Some(option) = option {
                        path.options[visit.first_option + option as usize] ^= u64::from(value);
                    }
                    path.waiting.pop();
                }
            }
        }
        Ok(())
    }

    /// Puts `node` on the path, with its options.
    fn enter(
        &mut self,
        world: &World,
        known: &mut dyn Known,
        node: Node,
        path: &mut Path,
        state: &mut MeteredVec<i64>,
    ) -> Result<()> {
        let budget = world.budget();
        let first_option = path.options.len();
        path.visits
            .push(Visit { node, first_option, first_waiting: path.waiting.len() }, budget)?;
        *self.slot(node) = ON_PATH;
        let store = &self.memos[node.game.index()].store;
        store.read(node.id, state, budget)?;
        budget.report("states", store.len() as u64, None);
        budget.tick(STEPS_PER_STATE)?;
        let game = node.game;
        let Some(rules) = world.program().rules(game) else {
            let mut options =
                Gathering { memos: &mut self.memos, world, known, path, first_option };
            world.for_each_move(game, state, &mut |option, _| options.add(option).and(CONTINUE))?;
            return options.look_up_batch();
        };
        let mut compiled = self.memos[game.index()].take_compiled(world, game, rules)?;
        compiled.iter_mut().for_each(|compiled| compiled.load(world, game, state));
        let mut options = Gathering { memos: &mut self.memos, world, known, path, first_option };
        for (index, rule) in rules.rules.chunks(1).enumerate() {
            let before = (options.path.options.len(), options.path.waiting.len());
            let is_listed = match &mut compiled {
                Some(compiled) => compiled.run(index, world, &mut options)?,
                None => false,
            };
            if !is_listed {
                options.path.options.truncate(before.0);
                options.path.waiting.truncate(before.1);
                options.path.clear_batch();
                world.for_each_move_by(rule, game, state, &mut |option, _| {
                    options.add(option).and(CONTINUE)
                })?;
            }
            options.look_up_batch()?;
        }
        self.memos[game.index()].compiled = compiled;
        Ok(())
    }

    fn slot(&mut self, node: Node) -> &mut u32 {
        &mut self.memos[node.game.index()].values[node.id as usize]
    }

    fn report_cycle(&self, world: &World, again: Node, path: &Path) -> Result<()> {
        let nodes = path.visits.iter().map(|visit| visit.node).skip_while(|&node| node != again);
        let cycle = nodes
            .map(|node| Ok((node.game, self.words(world, node)?)))
            .collect::<Result<Vec<_>>>()?;
        Err(cycle_error(world, &cycle))
    }

    fn words(&self, world: &World, node: Node) -> Result<Vec<i64>> {
        let mut state = MeteredVec::default();
        self.memos[node.game.index()].store.read(node.id, &mut state, world.budget())?;
        Ok(state.into_vec())
    }

    /// The state that it was working on when it last failed.
    pub fn stalled_at(&self, world: &World) -> Result<Option<(GameId, Vec<i64>)>> {
        self.stalled_at.map(|node| Ok((node.game, self.words(world, node)?))).transpose()
    }

    pub fn finished(&self) -> u64 {
        self.finished
    }

    pub fn forget(&mut self, game: GameId) {
        if let Some(memo) = self.memos.get_mut(game.index()) {
            *memo = Memo::default();
        }
    }

    /// The states of a game that have been valued, in the order that they were found.
    pub fn states(&self, world: &World, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        let values = self.memos.get(game.index()).map_or(&[][..], |memo| &memo.values);
        let valued = (0..).zip(values).filter(|&(_, &value)| value < ON_PATH);
        valued.filter_map(move |(id, _)| self.words(world, Node { game, id }).ok())
    }
}
