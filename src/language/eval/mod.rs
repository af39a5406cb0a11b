//! Runs a checked program: expressions, clauses, and the moves from a state.
//!
//! This is the definition of the language. Faster evaluators must agree with it, and leave to it
//! any state where something goes wrong, so that errors are the same everywhere.

mod captured;
mod changes;
mod clauses;
mod endless;
mod expressions;
mod list;
mod long_loops;
mod lookups;
mod moves;
mod partitions;
mod questions;
mod sets;
mod spelling;
mod states;
mod value;
mod world;

use std::ops::ControlFlow;

use captured::Captured;
pub(crate) use changes::Change;
pub(crate) use endless::{Endless, Recipe};
pub(crate) use list::{List, ListBuilder};
pub(crate) use long_loops::Loop;
pub(crate) use moves::Origin;
pub(crate) use questions::{HeapRange, Oracle, Question};
pub(crate) use value::Value;
pub(crate) use world::World;

use crate::base::error::Result;
use crate::language::program::Slot;

/// Whether a loop over cases goes on.
pub(crate) type Flow = ControlFlow<()>;
pub(crate) const CONTINUE: Result<Flow> = Ok(ControlFlow::Continue(()));
pub(crate) const BREAK: Result<Flow> = Ok(ControlFlow::Break(()));

/// The variables of an evaluation, by slot. A judge's may not be set yet.
pub(crate) type Frame = Vec<Option<Value>>;

pub(crate) struct Evaluator<'a> {
    world: &'a World,
    oracle: Option<&'a mut dyn Oracle>,
    /// The frames of all calls in progress, the current one from `base` on.
    stack: Frame,
    base: usize,
    calls: usize,
    /// Ascending. These stand for the world's globals while an endless comprehension is read.
    captured: &'a [Captured],
}

impl<'a> Evaluator<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, oracle: None, stack: Vec::new(), base: 0, calls: 0, captured: &[] }
    }

    /// An evaluator that can ask about positions, and starts with these variables.
    pub fn asking(world: &'a World, oracle: &'a mut dyn Oracle, frame: Frame) -> Self {
        Self { oracle: Some(oracle), stack: frame, ..Self::new(world) }
    }

    pub fn world(&self) -> &'a World {
        self.world
    }

    pub fn into_frame(self) -> Frame {
        self.stack
    }

    #[inline]
    pub fn variable(&self, slot: Slot) -> Option<&Value> {
        self.stack.get(self.base + slot)?.as_ref()
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) {
        let index = self.base + slot;
        if index >= self.stack.len() {
            self.stack.resize(index + 1, None);
        }
        self.stack[index] = Some(value);
    }

    /// Runs `body` in a new frame, which is empty at first.
    fn in_new_frame<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.base, self.stack.len());
        let result = body(self);
        self.stack.truncate(self.base);
        self.base = outer;
        result
    }
}
