//! Gives every position an id, be it one component or a sum, and lists its options by id.
//!
//! A sum is a multiset, and leaves out components that have no move. Neither changes play under
//! any convention, and nothing else is assumed.

use smallvec::SmallVec;

use super::reach::{BYTES_PER_SEARCHED_STATE, check_reach};
use super::store::{StateId, Store};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::language::eval::{BREAK, CONTINUE, World};
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// Ids count up from 0.
pub(crate) type Node = StateId;

/// Components, each with its number of copies.
pub(crate) type Parts = SmallVec<[(Node, u64); 4]>;

#[derive(Default)]
pub(crate) struct Positions {
    /// A component is its game followed by its state. A sum is [`SUM`] followed by its parts.
    store: Store,
    kinds: MeteredVec<Kind>,
    /// The games that have a component here.
    games: foldhash::HashSet<GameId>,
    /// The options of components that stand in sums, which are needed again and again.
    kept_options: MeteredVec<Node>,
    /// By component: where those start and end, or an empty span.
    kept_spans: MeteredVec<(usize, usize)>,
    words: MeteredVec<i64>,
    reach_checks: usize,
}

/// The sizes at which it is worth asking whether all the positions could ever fit.
const REACH_CHECKS: [usize; 2] = [1 << 14, 1 << 19];
const SUM: i64 = 0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sum,
    Component { has_move: Option<bool> },
}

impl Positions {
    /// For a search that need not visit them all.
    pub fn without_end() -> Self {
        Self { reach_checks: REACH_CHECKS.len(), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn is_sum(&self, node: Node) -> bool {
        self.kinds[node as usize] == Kind::Sum
    }

    pub fn has_game(&self, game: GameId) -> bool {
        self.games.contains(&game)
    }

    pub fn component(&mut self, game: GameId, state: &[i64], budget: &Budget) -> Result<Node> {
        self.words.clear();
        self.words.push(game.index() as i64 + 1, budget)?;
        self.words.extend_from_slice(state, budget)?;
        let count = self.len();
        let node = self.intern(Kind::Component { has_move: None }, budget)?;
        if self.len() > count {
            self.games.insert(game);
        }
        Ok(node)
    }

    pub fn position(&mut self, world: &World, position: &Sum) -> Result<Node> {
        let (mut parts, budget) = (Parts::new(), world.budget());
        for part in position.parts() {
            budget.tick(1)?;
            let node = self.component(part.game, part.state, budget)?;
            if position.len() == 1 && part.copies == 1 {
                return Ok(node);
            }
            if self.has_move(world, node)? {
                parts.push((node, part.copies));
            }
        }
        self.sum(parts, budget)
    }

    fn sum(&mut self, mut parts: Parts, budget: &Budget) -> Result<Node> {
        if let [(only, 1)] = *parts {
            return Ok(only);
        }
        budget.tick(parts.len() as u64)?;
        parts.sort_unstable();
        self.words.clear();
        self.words.push(SUM, budget)?;
        for equal in parts.chunk_by(|a, b| a.0 == b.0) {
            let copies = equal.iter().try_fold(0u64, |all, part| all.checked_add(part.1));
            let copies =
                copies.ok_or_else(|| Error::limit("a position has too many components"))?;
            self.words.extend_from_slice(&[equal[0].0.into(), copies as i64], budget)?;
        }
        self.intern(Kind::Sum, budget)
    }

    fn intern(&mut self, kind: Kind, budget: &Budget) -> Result<Node> {
        self.kinds.reserve(1, budget)?;
        let node = self.store.intern(&self.words, budget)?;
        self.kinds.resize(self.store.len(), kind, budget)?;
        Ok(node)
    }

    /// The components of a position. A component's only one is itself.
    pub fn parts(&mut self, node: Node, budget: &Budget) -> Result<Parts> {
        if !self.is_sum(node) {
            return Ok(smallvec::smallvec![(node, 1)]);
        }
        self.store.read(node, &mut self.words, budget)?;
        Ok(self.words[1..].chunks(2).map(|part| (part[0] as Node, part[1] as u64)).collect())
    }

    /// The game and the state of a component.
    pub fn state(&self, component: Node, budget: &Budget) -> Result<(GameId, Vec<i64>)> {
        let mut words = MeteredVec::default();
        self.store.read(component, &mut words, budget)?;
        let mut state = words.into_vec();
        Ok((GameId::new(state.remove(0) as usize - 1), state))
    }

    fn has_move(&mut self, world: &World, component: Node) -> Result<bool> {
        if let Kind::Component { has_move: Some(known) } = self.kinds[component as usize] {
            return Ok(known);
        }
        let ((game, state), mut found) = (self.state(component, world.budget())?, false);
        world.for_each_move(game, &state, &mut |_, _| {
            found = true;
            BREAK
        })?;
        self.kinds[component as usize] = Kind::Component { has_move: Some(found) };
        Ok(found)
    }

    /// Appends the positions that one move leads to, each once.
    pub fn options(&mut self, world: &World, node: Node, out: &mut MeteredVec<Node>) -> Result<()> {
        let (first, budget) = (out.len(), world.budget());
        budget.report("positions", self.len() as u64, None);
        if self.is_sum(node) {
            self.options_of_sum(world, node, out)?;
        } else {
            let (game, state) = self.state(node, budget)?;
            world.for_each_move(game, &state, &mut |option, _| {
                out.push(self.position(world, option)?, budget)?;
                if REACH_CHECKS.get(self.reach_checks).is_some_and(|&due| self.len() >= due) {
                    self.reach_checks += 1;
                    check_reach(world, game, &state, BYTES_PER_SEARCHED_STATE)?;
                }
                CONTINUE
            })?;
        }
        sort_tail_as_set(out, first);
        Ok(())
    }

    /// Appends what a position is made of: a component's options, or a sum's components.
    pub fn makings(&mut self, world: &World, node: Node, out: &mut MeteredVec<Node>) -> Result<()> {
        if !self.is_sum(node) {
            return self.options(world, node, out);
        }
        let budget = world.budget();
        self.parts(node, budget)?.iter().try_for_each(|part| out.push(part.0, budget))
    }

    fn options_of_sum(
        &mut self,
        world: &World,
        sum: Node,
        out: &mut MeteredVec<Node>,
    ) -> Result<()> {
        let budget = world.budget();
        let parts = self.parts(sum, budget)?;
        for (index, &(moved, _)) in parts.iter().enumerate() {
            let mut rest = parts.clone();
            rest[index].1 -= 1;
            rest.retain(|part| part.1 > 0);
            let (start, end) = self.keep_options(world, moved)?;
            for at in start..end {
                let (option, mut after) = (self.kept_options[at], rest.clone());
                if self.is_sum(option) || self.has_move(world, option)? {
                    after.extend(self.parts(option, budget)?);
                }
                out.push(self.sum(after, budget)?, budget)?;
            }
        }
        Ok(())
    }

    fn keep_options(&mut self, world: &World, component: Node) -> Result<(usize, usize)> {
        let (index, budget) = (component as usize, world.budget());
        self.kept_spans.resize(self.kept_spans.len().max(index + 1), (0, 0), budget)?;
        if self.kept_spans[index] == (0, 0) {
            let (start, mut options) = (self.kept_options.len(), MeteredVec::default());
            self.options(world, component, &mut options)?;
            self.kept_options.extend_from_slice(&options, budget)?;
            self.kept_spans[index] = (start, self.kept_options.len());
        }
        Ok(self.kept_spans[index])
    }

    /// The error for a path that leads back to its start. Sums on it only link its components.
    pub fn cycle_error(&self, world: &World, path: &[Node]) -> Error {
        let components = path.iter().filter(|&&node| !self.is_sum(node));
        match components.map(|&node| self.state(node, world.budget())).collect::<Result<Vec<_>>>() {
            Ok(cycle) => super::cycle_error(world, &cycle),
            Err(error) => error,
        }
    }

    /// The states of a game, in the order that they were found.
    pub fn states(&self, world: &World, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        let count = if self.has_game(game) { self.len() as Node } else { 0 };
        (0..count)
            .filter(|&node| !self.is_sum(node))
            .filter_map(|node| self.state(node, world.budget()).ok())
            .filter_map(move |(of, state)| (of == game).then_some(state))
    }
}

/// Sorts the nodes from `first` on, and drops repeats among them.
pub(super) fn sort_tail_as_set(nodes: &mut MeteredVec<Node>, first: usize) {
    nodes[first..].sort_unstable();
    let mut kept = first;
    for at in first..nodes.len() {
        if kept == first || nodes[kept - 1] != nodes[at] {
            nodes[kept] = nodes[at];
            kept += 1;
        }
    }
    nodes.truncate(kept);
}
