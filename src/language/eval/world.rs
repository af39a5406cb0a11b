//! A program with its params set: the constants computed so far, and the budget for all work on it.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::{Evaluator, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec, with_stack};
use crate::language::program::{Edge, Expr, GameId, GlobalId, Moves, Program, Symbol};

pub(crate) struct World {
    program: Arc<Program>,
    budget: Budget,
    globals: Vec<Global>,
    /// By game: the edges of a `graph ... from`.
    graphs: Vec<OnceCell<MeteredVec<Edge>>>,
    /// How many endless comprehensions are being read, each for the sake of the one before.
    pub(super) open_reads: Cell<usize>,
}

#[derive(Default)]
struct Global {
    value: OnceCell<Value>,
    /// Whether the value was given from outside, in place of the definition.
    is_given: bool,
    in_progress: Cell<bool>,
}

impl World {
    pub fn new(program: Arc<Program>, budget: Budget) -> Self {
        let globals = program.globals.iter().map(|_| Global::default()).collect();
        let graphs = program.games.iter().map(|_| OnceCell::new()).collect();
        Self { program, budget, globals, graphs, open_reads: Cell::new(0) }
    }

    /// The same program and params, with nothing computed yet, for another thread or another job.
    pub fn fork(&self) -> Self {
        let mut fork =
            Self::new(Arc::clone(&self.program), Budget::new(self.budget.limits().clone()));
        for (copy, global) in
            fork.globals.iter_mut().zip(&self.globals).filter(|(_, global)| global.is_given)
        {
            *copy = Global { value: global.value.clone(), is_given: true, ..Global::default() };
        }
        fork
    }

    #[inline]
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    #[inline]
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn restart_timeout(&mut self) {
        self.budget.restart_timeout();
    }

    #[inline]
    pub fn global(&self, id: GlobalId) -> Result<&Value> {
        self.computed(id).map_or_else(|| self.compute(id), Ok)
    }

    /// The global's value, if anything has needed it.
    #[inline]
    pub fn computed(&self, id: GlobalId) -> Option<&Value> {
        self.globals[id.index()].value.get()
    }

    #[cold]
    fn compute(&self, id: GlobalId) -> Result<&Value> {
        let (global, definition) = (&self.globals[id.index()], &self.program.globals[id.index()]);
        if global.in_progress.replace(true) {
            return Err(
                Error::invalid("this value is defined in terms of itself").at(&definition.span)
            );
        }
        let value = with_stack(|| Evaluator::new(self).value(definition));
        global.in_progress.set(false);
        let value = value?;
        Ok(global.value.get_or_init(|| value))
    }

    /// Whether giving `param` this value would change nothing.
    pub fn is_given(&self, param: GlobalId, value: &Value) -> bool {
        let global = &self.globals[param.index()];
        let same = |old: &Value| !matches!(value, Value::Endless(_)) && old.order(value).is_eq();
        global.is_given && global.value.get().is_some_and(same)
    }

    /// Whether the param's value came from outside, in place of its definition.
    pub fn was_given(&self, param: GlobalId) -> bool {
        self.globals[param.index()].is_given
    }

    /// Gives `param` a value, and forgets what depended on it.
    pub fn set_param(&mut self, param: GlobalId, value: Value) {
        for symbol in self.program.affected_by(param) {
            match symbol {
                Symbol::Global(id) if !self.globals[id.index()].is_given => {
                    self.globals[id.index()] = Global::default()
                }
                Symbol::Game(game) => self.graphs[game.index()] = OnceCell::new(),
                Symbol::Global(_) | Symbol::Function(_) => {}
            }
        }
        self.globals[param.index()] =
            Global { value: value.into(), is_given: true, ..Global::default() };
    }

    /// The edges of a graph, ascending. A game with rules has none.
    pub fn edges(&self, game: GameId) -> Result<&[Edge]> {
        let known = &self.graphs[game.index()];
        match (&self.program.games[game.index()], known.get()) {
            (Moves::Rules(_), _) => Ok(&[]),
            (Moves::Edges(edges), _) => Ok(edges),
            (Moves::EdgesFrom(_), Some(edges)) => Ok(edges),
            (Moves::EdgesFrom(pairs), None) => {
                let edges = self.read_edges(pairs).map_err(Error::showing_variables)?;
                Ok(known.get_or_init(|| edges))
            }
        }
    }

    fn read_edges(&self, pairs: &Expr) -> Result<MeteredVec<Edge>> {
        let (mut edges, line) = (MeteredVec::default(), pairs.span.line());
        let list = Evaluator::new(self).list(pairs)?;
        for pair in list.iter() {
            self.budget.tick(1)?;
            let pair = pair.row(2, &pairs.span)?;
            let (from, to) = (pair.at(0).int(&pairs.span)?, pair.at(1).int(&pairs.span)?);
            edges.push(Edge { from, to, line }, &self.budget)?;
        }
        edges.sort_unstable();
        Ok(edges)
    }
}
