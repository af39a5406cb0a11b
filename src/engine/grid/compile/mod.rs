//! Compiles a rule into a routine for the batch machine, given the params and the box.
//!
//! One variable is spread over the lanes: either the state, or a loop's variable for one state.
//! Whatever does not depend on it stays a scalar, and what is linear in it stays a ramp, which
//! makes a look-up a slice. Intervals choose between 32 and 64 bits and remove needless checks.
//!
//! The contract: wherever the rule would raise an error, the routine reports trouble. It may also
//! report trouble where there is none. A method gives `None` for what it cannot compile.

mod arithmetic;
mod conditions;
mod emit;
mod expressions;
mod folds;
mod formulas;
mod interval;
mod lists;
mod loops;
mod steps;
mod targets;
mod tiles;

use std::rc::Rc;

use foldhash::HashMap;
use interval::Interval;
use lists::Items;
use tiles::Tiled;

use super::machine::{ALL_ACTIVE, Function, LANES, Lines, Mask, Needs, Op, Reg, Routine, Width};
use super::region::{Axis, Region};
use crate::base::error::Result;
use crate::base::operator::Arith;
use crate::language::eval::World;
use crate::language::program::GlobalId;
use crate::lower::{Rule, Var};

/// Unrolling and inlining stop here.
const MOST_OPS: usize = 1 << 12;
/// The same for expressions visited, with attempts that failed.
const MOST_VISITS: usize = 1 << 15;
/// A shorter loop is not worth the lanes.
const LONG_LOOP: u64 = 16;

/// What the lanes stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    /// Consecutive states of a row. The inputs are the first one's coordinates and place in the row.
    States,
    /// The same, where the first is at the start of a tile.
    Tile(Tile),
    /// The cases of this step, if any, for one state. The inputs are its coordinates. Neighbouring
    /// lanes are `period` turns apart.
    Cases { step: Option<usize>, period: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tile {
    pub len: usize,
    /// Whether short loops are unrolled, so that what they divide or shift by is a constant.
    pub unrolls: bool,
}

pub(super) struct Compiled {
    pub routine: Routine,
    /// No state has more moves by this rule.
    pub most_moves: u64,
    /// With lanes this many times further apart, its quotients and remainders would be linear.
    pub period: i64,
    /// Factors, up to the number of lanes, of what it divides by. Work on bits counts as 2.
    pub divisors: Vec<i64>,
    /// A guess at the time of a run, in instructions on scalars.
    pub cost: f64,
    /// By step.
    loops: Vec<LoopSize>,
}

#[derive(Clone, Copy, Default)]
struct LoopSize {
    most_turns: u64,
    /// Whether it runs over a stored list, whose items lanes would have to gather.
    is_stored: bool,
}

impl Compiled {
    /// The step whose cases are best spread over the lanes: the innermost with a long loop.
    pub fn widest_step(&self) -> Option<usize> {
        let least = LONG_LOOP.max(self.longest_loop() / 8).min(256);
        self.loops.iter().rposition(|size| size.most_turns >= least)
    }

    pub fn longest_loop(&self) -> u64 {
        self.loops.iter().map(|size| size.most_turns).max().unwrap_or(0)
    }

    pub fn table_entries(&self) -> usize {
        self.routine.tables.iter().map(|table| table.cells.len()).sum()
    }

    pub fn is_linear(&self) -> bool {
        self.routine.ops.iter().all(Op::is_linear)
    }

    /// Whether the cells of some part are scattered, and are read one by one.
    pub fn gathers(&self) -> bool {
        self.routine.ops.iter().any(Op::gathers)
    }

    /// Whether its moves are to single states, in intervals along lines of the table.
    pub fn has_intervals(&self) -> bool {
        let ops = || self.routine.ops.iter();
        ops().any(|op| matches!(op, Op::Lines { .. }))
            && !ops().any(|op| matches!(op, Op::Begin { .. }))
    }

    /// Whether that step counts through a range.
    pub fn has_long_range(&self) -> bool {
        self.widest_step().is_some_and(|step| !self.loops[step].is_stored)
    }
}

/// An integer for each lane. Only the active lanes need be right, or inside `range`.
#[derive(Clone, Copy)]
struct Int {
    form: Form,
    range: Interval,
}

#[derive(Clone, Copy)]
enum Form {
    /// A scalar, plus `step` for each lane.
    Ramp {
        first: Reg,
        step: i64,
    },
    Vector(Width, Reg),
    /// An index into [`Compiler::tiled`].
    Tiled(usize),
}

#[derive(Clone, Copy)]
enum Condition {
    /// A scalar, 0 or 1.
    Uniform(Int),
    Mask(Reg),
    /// The same lanes in every tile.
    Fixed(Mask),
}

#[derive(Clone)]
enum Term {
    Int(Int),
    Truth(Condition),
    /// The integers from one to the other.
    Run(Int, Int),
    Tuple(Vec<Term>),
    /// A stretch of constant items.
    Stored {
        items: Rc<Items>,
        start: Int,
        len: Int,
    },
}

struct Compiler<'a> {
    world: &'a World,
    regions: &'a [Region],
    routine: Routine,
    /// The registers in use. Those of a loop's body are free again after it.
    used: Needs,
    constants: HashMap<i64, Reg>,
    globals: HashMap<GlobalId, Term>,
    /// The instructions that have certainly run, with their `to` as 0, and where their results are.
    available: Vec<(Op, Reg)>,
    variables: HashMap<Var, Term>,
    /// The mask in force.
    active: Reg,
    /// It has no other lanes than these.
    possible: Mask,
    /// The mask that the lanes in use were last fitted to.
    fitted: Reg,
    tiled: Vec<Tiled>,
    lanes: Lanes,
    /// Whether there may be more than one lane here.
    is_spread: bool,
    /// The step of the rule whose own loops are being compiled.
    step: Option<usize>,
    loops: Vec<LoopSize>,
    /// How often the code here can run.
    most_turns: u64,
    most_moves: u64,
    period: i64,
    divisors: Vec<i64>,
    cost: f64,
    /// How many loops are around the code here.
    depth: usize,
    visits: usize,
}

/// Compiles a rule of the game in `regions[own]`. One that offers no move is a guard.
pub(super) fn compile(
    world: &World,
    regions: &[Region],
    own: usize,
    rule: &Rule,
    lanes: Lanes,
) -> Result<Option<Compiled>> {
    let needs = Needs { masks: ALL_ACTIVE + 1, ..Needs::default() };
    let scalars = vec![0; regions[own].axes.len() + 1];
    let mut compiler = Compiler {
        world,
        regions,
        routine: Routine { scalars, needs, ..Routine::default() },
        used: needs,
        constants: HashMap::default(),
        globals: HashMap::default(),
        available: Vec::new(),
        variables: HashMap::default(),
        active: ALL_ACTIVE,
        possible: Mask::first(LANES as i64),
        fitted: ALL_ACTIVE,
        tiled: Vec::new(),
        lanes,
        is_spread: !matches!(lanes, Lanes::Cases { .. }),
        step: None,
        loops: vec![LoopSize::default(); rule.steps.len()],
        most_turns: 1,
        most_moves: 0,
        period: 1,
        divisors: Vec::new(),
        cost: 0.0,
        depth: 0,
        visits: 0,
    };
    let state = compiler.coordinates(&regions[own]);
    let is_compiled = compiler.rule(&state, rule).is_some();
    // A limit that was reached while computing a constant is reached again here.
    world.budget().tick(compiler.visits as u64)?;
    let Compiler { mut routine, most_moves, period, divisors, cost, loops, .. } = compiler;
    routine.lines = Lines::new(routine.needs.masks);
    Ok(is_compiled.then_some(Compiled { routine, most_moves, period, divisors, cost, loops }))
}

impl Compiler<'_> {
    fn coordinates(&mut self, region: &Region) -> Vec<Int> {
        let spread = &region.nesting[..if self.is_spread { region.row_axes } else { 0 }];
        let coordinates = region.axes.iter().enumerate().map(|(index, axis)| {
            let range = Interval::new(axis.first, axis.last);
            if !spread.contains(&index) {
                return self.int_at(Form::Ramp { first: index, step: 0 }, range);
            } else if spread.len() == 1 {
                return self.along_row(index, axis.pace, range);
            }
            let places = Interval::new(0, region.row_len as i64 - 1);
            let place = self.along_row(region.axes.len(), 1, places);
            let mut steps = self.apply_to(Arith::Divide, place, axis.pace.abs());
            if steps.range.most >= axis.len() as i64 {
                steps = self.apply_to(Arith::Remainder, steps, axis.len() as i64);
            }
            let offset = self.apply_to(Arith::Multiply, steps, axis.pace.signum());
            self.apply_to(Arith::Add, offset, axis.start())
        });
        let mut coordinates: Vec<Int> = coordinates.collect();
        if let Some(rest) = region.rest.filter(|_| self.is_spread) {
            // The first lane may be a hole, and each lane has the same total as it.
            let reach: i64 = region.axes.iter().map(|axis| axis.len() as i64).sum();
            let input = |this: &mut Self, index: usize| {
                let Axis { first, last, .. } = region.axes[index];
                let range = Interval::new(first - reach, last + reach);
                this.int_at(Form::Ramp { first: index, step: 0 }, range)
            };
            let mut left = input(self, rest);
            for &index in spread {
                let in_first_lane = input(self, index);
                left = self.arith(Arith::Add, left, in_first_lane);
                left = self.arith(Arith::Subtract, left, coordinates[index]);
            }
            coordinates[rest] = self.assume(left, region.axes[rest].first, region.axes[rest].last);
        }
        coordinates
    }

    /// An input that changes by `step` from lane to lane.
    fn along_row(&mut self, first: Reg, step: i64, range: Interval) -> Int {
        let tiled = match self.lanes {
            Lanes::Tile(Tile { len, .. }) => self.along_tile(first, len as i64, range),
            _ => None,
        };
        tiled.unwrap_or_else(|| self.int_at(Form::Ramp { first, step }, range))
    }

    fn apply_to(&mut self, operator: Arith, a: Int, b: i64) -> Int {
        let b = self.constant(b);
        self.apply(Function::Arith(operator), a, b)
    }
}
