//! How each rule of a game is run over its region. A rule is taken apart where that gives a piece
//! of it a better method, and the options that all the methods find are merged.

use super::compile::{Compiled, Lanes, compile};
use super::kernels::Kernels;
use super::machine::{Machine, Mask, Routine};
use super::rays::{self, Rays};
use super::region::{Point, Region, SHORT_ROW};
use super::survey::{Findings, Survey};
use super::tiling;
use crate::base::arrange::Arrange;
use crate::base::diagnostic::counted;
use crate::base::error::Result;
use crate::engine::shape::{Amounts, HeapShape, Kind};
use crate::language::eval::World;
use crate::language::program;
use crate::lower::{Expr, Lowerer, Operation, Order, Rule};

/// The most pieces that one rule is tried in.
const MOST_PIECES: usize = 64;
/// A loop is split by its counter's remainder for divisors up to this, if that makes it linear.
const LONGEST_PERIOD: i64 = 12;
/// A loop with no more turns than this costs less in a batch than a start on each state would.
const SHORT_LOOP: u64 = 64;
/// A batch scans this many rows of a table in the time that an index takes for its states.
const LONGEST_SCAN: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Plan {
    pub pieces: Vec<Piece>,
    /// For the pieces that are run in batches.
    pub batched: Vec<Routine>,
    /// Each tells which states of a batch have the moves of some rays, or of a kernel.
    pub guards: Vec<Routine>,
    /// By guard: the lanes of the current batch that get through it.
    pub passed: Vec<Mask>,
    pub rays: Option<Rays>,
    pub kernels: Option<Kernels>,
    /// No state has more moves.
    pub most_moves: u64,
    /// The same for those that are run in batches.
    pub most_batched: u64,
    /// If batches must each cover one tile, its length.
    pub tile: Option<usize>,
}

/// A rule, or some of its moves.
pub(super) struct Piece {
    /// The index of the rule.
    pub rule: usize,
    /// For one state, at any time. Without it, the rule is left to the evaluator.
    pub single: Option<Routine>,
    pub in_order: InOrder,
}

/// What is done when states come in the order of their cells.
pub(super) enum InOrder {
    /// The same as at any time.
    Singly,
    InBatches,
    ByRays,
    ByKernel,
}

/// A method that does not look at each move.
enum Shortcut {
    Rays(Vec<Point>),
    Kernel(HeapShape),
}

/// A piece of a rule. If it has a shortcut, that may come with a guard.
type Choice = (Rule, Option<(Shortcut, Option<Compiled>)>);

struct Planner<'a> {
    world: &'a World,
    regions: &'a [Region],
    own: usize,
    findings: &'a Findings,
    pieces_tried: usize,
}

impl Plan {
    pub fn new(
        world: &World,
        regions: &[Region],
        own: usize,
        rules: &[program::Rule],
        survey: &Survey,
        machine: &mut Machine,
    ) -> Result<Self> {
        let (region, mut plan) = (&regions[own], Self::default());
        let (mut rays, mut kernels, mut in_batches) = (Vec::new(), Kernels::default(), Vec::new());
        let mut routine = |compiled: Compiled| {
            machine.make_room_for(compiled.routine.needs);
            compiled.routine
        };
        for (index, (rule, findings)) in rules.iter().zip(&survey.0).enumerate() {
            let mut planner = Planner { world, regions, own, findings, pieces_tried: 0 };
            let mut lowerer = Lowerer::new(world, Order::Free);
            for (mut rule, shortcut) in planner.choose(lowerer.rule(region.game, rule))? {
                if findings.is_long {
                    lowerer.skip_equal_quotients(&mut rule);
                }
                let batched = planner.compile(&rule, Lanes::States)?;
                let single =
                    batched.as_ref().map(|it| planner.single(&rule, it)).transpose()?.flatten();
                let moves = single.as_ref().map_or(u64::MAX, |single| single.most_moves);
                plan.most_moves = plan.most_moves.saturating_add(moves);
                let in_order = match (
                    shortcut,
                    batched.filter(|it| planner.suits_batches(it, single.as_ref())),
                ) {
                    (Some((shortcut, guard)), _) => {
                        let guard = guard.map(|guard| {
                            plan.guards.push(routine(guard));
                            plan.guards.len() - 1
                        });
                        match shortcut {
                            Shortcut::Rays(steps) => {
                                rays.extend(steps.into_iter().map(|step| (step, guard)));
                                InOrder::ByRays
                            }
                            Shortcut::Kernel(shape) => {
                                kernels.add(shape, guard);
                                InOrder::ByKernel
                            }
                        }
                    }
                    (None, Some(batched)) => {
                        plan.most_batched = plan.most_batched.saturating_add(batched.most_moves);
                        in_batches.push((rule, batched));
                        InOrder::InBatches
                    }
                    (None, None) => InOrder::Singly,
                };
                plan.pieces.push(Piece { rule: index, single: single.map(&mut routine), in_order });
            }
        }
        if rays.is_empty() && kernels.is_empty() {
            plan.tile = tiling::tile(world, regions, own, &mut in_batches)?;
        }
        plan.batched = in_batches.into_iter().map(|(_, batched)| routine(batched)).collect();
        plan.passed = vec![Mask::default(); plan.guards.len()];
        plan.rays = (!rays.is_empty()).then(|| Rays::new(world, region, rays)).transpose()?;
        plan.kernels = (!kernels.is_empty()).then_some(kernels);
        Ok(plan)
    }

    /// Whether each state in order needs work of its own.
    pub fn has_single_rules(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece.in_order, InOrder::Singly))
    }

    pub fn drop_kernels(&mut self) {
        self.kernels = None;
        for piece in self.pieces.iter_mut().filter(|it| matches!(it.in_order, InOrder::ByKernel)) {
            piece.in_order = InOrder::Singly;
        }
    }

    pub fn describe(&self, region: &Region) -> String {
        let way = |piece: &Piece| match (&piece.in_order, &piece.single) {
            (InOrder::InBatches, _) => Some("run on many states at once"),
            (InOrder::Singly, Some(_)) => Some("run on many cases at once"),
            (InOrder::Singly, None) => Some("run one case at a time"),
            (InOrder::ByRays | InOrder::ByKernel, _) => None,
        };
        let mut rules: Vec<_> =
            self.pieces.iter().filter_map(|it| Some((way(it)?, it.rule))).collect();
        rules.arrange();
        rules.dedup();
        let ways = rules.chunk_by(|a, b| a.0 == b.0);
        let ways = ways.map(|alike| format!("{} {}", counted(alike.len(), "rule"), alike[0].0));
        let rays = self.rays.iter().map(|rays| {
            let directions = counted(rays.direction_count(), "direction");
            format!("rays in {directions}, with a set of values for each line")
        });
        let kernels = self.kernels.iter().flat_map(Kernels::describe);
        let order = if region.rest.is_some() { " in the order of the total" } else { "" };
        let all =
            std::iter::once(format!("a dense table{order}")).chain(rays).chain(kernels).chain(ways);
        all.collect::<Vec<_>>().join("; ")
    }
}

impl Planner<'_> {
    fn compile(&self, rule: &Rule, lanes: Lanes) -> Result<Option<Compiled>> {
        if rule.looks_up(LONGEST_SCAN) {
            return Ok(None);
        }
        compile(self.world, self.regions, self.own, rule, lanes)
    }

    /// The routine for one state at a time.
    fn single(&self, rule: &Rule, batched: &Compiled) -> Result<Option<Compiled>> {
        let lanes = |period| Lanes::Cases { step: batched.widest_step(), period };
        let Some(plain) = self.compile(rule, lanes(1))? else { return Ok(None) };
        let (mut tried, mut period) = (1, plain.period);
        while (tried + 1..=LONGEST_PERIOD).contains(&period)
            && plain.most_moves / 64 >= period as u64
            && let Some(split) = self.compile(rule, lanes(period))?
        {
            if split.is_linear() {
                return Ok(Some(split));
            }
            (tried, period) = (period, period.saturating_mul(split.period));
        }
        Ok(Some(plain))
    }

    /// Across states, a long loop reads slices of earlier rows. Along a row, it would mostly meet the
    /// batch's own states, unless it takes great strides.
    fn suits_batches(&self, batched: &Compiled, single: Option<&Compiled>) -> bool {
        let region = &self.regions[self.own];
        let Some(single) = single.filter(|_| self.findings.is_long && batched.has_long_range())
        else {
            return true;
        };
        let crosses_rows = self.findings.leaves_rows(region) && region.row_len >= SHORT_ROW;
        let leaps =
            single.gathers() && !batched.gathers() && single.most_moves < region.row_len as u64 / 8;
        (crosses_rows || leaps || batched.longest_loop() <= SHORT_LOOP) && !single.has_intervals()
    }

    /// The rule, in as many pieces as it takes to find the shortcuts in it.
    fn choose(&mut self, rule: Rule) -> Result<Vec<Choice>> {
        self.pieces_tried += 1;
        if let Some(shortcut) = self.shortcut(&rule)? {
            return Ok(vec![(rule, Some((shortcut, None)))]);
        }
        // A shape may need to know that, say, `n > 0`.
        for keeps in [|_: &Expr| false, is_plain_bound] {
            let (guard, rest) = rule.without_guard(keeps);
            if !guard.steps.is_empty()
                && let Some(shortcut) = self.shortcut(&rest)?
                && let Some(guard) = self.compile(&guard, Lanes::States)?
            {
                return Ok(vec![(rule, Some((shortcut, Some(guard))))]);
            }
        }
        let mut pieces = Vec::new();
        let is_in_reach = |all: &Vec<Rule>| self.pieces_tried + all.len() <= MOST_PIECES;
        for one in rule.alternatives().filter(is_in_reach).into_iter().flatten() {
            pieces.extend(self.choose(one)?);
        }
        Ok(if pieces.iter().any(|(_, it)| it.is_some()) { pieces } else { vec![(rule, None)] })
    }

    fn shortcut(&self, rule: &Rule) -> Result<Option<Shortcut>> {
        let region = &self.regions[self.own];
        if let [axis] = region.axes[..]
            && axis.stride > 0
            && let Some(shape) =
                super::interpret(self.world, || HeapShape::of_rule(self.world, rule))?.flatten()
            && shape.families.iter().any(|family| has_many_moves(&family.kind))
        {
            return Ok(Some(Shortcut::Kernel(shape)));
        }
        Ok(if self.findings.is_long && region.rest.is_none() {
            rays::directions(self.world, region, rule)?.map(Shortcut::Rays)
        } else {
            None
        })
    }
}

fn is_plain_bound(test: &Expr) -> bool {
    matches!(test.applied(), Some((Operation::Compare(_), both)) if both.iter().all(Expr::is_atom))
}

/// If not, a batch is faster than a kernel.
fn has_many_moves(kind: &Kind) -> bool {
    const FEW: usize = 24;
    match kind {
        Kind::Take { amounts: Amounts::Runs(runs), .. } => runs.count() > FEW,
        Kind::Window { first, last, .. } => last.at(1 << 30) - first.at(1 << 30) > FEW as i64,
        _ => true,
    }
}
