//! Fills a board cell by cell, a batch at a time. An option that lies ahead is valued first, depth
//! first, so the order of the cells affects only speed.

use fearless_simd::{Level, Simd, dispatch};

use super::Imports;
use super::board::Board;
use super::machine::{Batch, Context, LANES, Machine, Mask, Routine, SMALLEST_BATCH, Seen, Sink};
use super::plan::{InOrder, Plan};
use super::rays::Beside;
use super::region::{Cell, FAILED, ON_PATH, PENDING, Point, as_cell};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::language::eval::{BREAK, CONTINUE, Evaluator, World};
use crate::language::program::{Bounds, Rule};

/// A batch keeps the options of each state as a list if it has no more than this many.
const FEW_MOVES: u64 = 32;
/// Otherwise it keeps bits for at least so many values, which are all that its quick way finds.
const FEWEST_KEPT: u64 = 64;

pub(super) struct Sweep {
    pub board: Board,
    /// By region. A game that has none has its values from elsewhere.
    pub plans: Vec<Option<Plan>>,
    /// The cells before this one are done.
    pub cursor: usize,
    /// Cells to value out of order, the last first.
    stack: MeteredVec<u32>,
    machine: Machine,
    seen: Seen,
    batch: Batch,
    /// The batch has dropped the values from this on, so such a mex must be found again.
    doubtful_from: Cell,
}

/// The lanes of a batch whose rules have run.
#[derive(Clone, Copy)]
struct Lanes {
    /// The cell of lane 0.
    start: usize,
    len: usize,
    failed: Mask,
    /// Those that have failed, been set aside, or need no value.
    special: Mask,
}

/// Which of a state's rules are run.
#[derive(Clone, Copy, PartialEq)]
enum Rules {
    All,
    /// Those that the batch, the rays and the kernels have not dealt with.
    Remaining,
}

impl Sweep {
    pub fn new(board: Board, plans: Vec<Option<Plan>>, machine: Machine) -> Self {
        let (cursor, stack) = (board.regions[0].cells.start, MeteredVec::default());
        Self {
            board,
            plans,
            cursor,
            stack,
            machine,
            seen: Seen::default(),
            batch: Batch::default(),
            doubtful_from: Cell::MAX,
        }
    }

    /// Goes on until the cell `last` is done. After the budget has stopped it, it can go on again.
    pub fn fill_through(
        &mut self,
        last: usize,
        level: Level,
        world: &World,
        imports: &mut dyn Imports,
    ) -> Result<()> {
        let first = self.board.regions[0].cells.start;
        while self.cursor <= last {
            world.budget().report(
                "states",
                (self.cursor - first) as u64,
                Some((last + 1 - first) as u64),
            );
            // A kernel that is stopped has to start again.
            let has_kernels = self.plans.iter().flatten().any(|plan| plan.kernels.is_some());
            let mut next = || dispatch!(level, simd => self.next_batch(simd, last, world, imports));
            if has_kernels {
                world.budget().tick(1)?;
                world.budget().finishing(next)?;
            } else {
                next()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn next_batch<S: Simd>(
        &mut self,
        simd: S,
        last: usize,
        world: &World,
        imports: &mut dyn Imports,
    ) -> Result<()> {
        self.empty_stack(simd, world, imports)?;
        let (cursor, budget) = (self.cursor, world.budget());
        let own = self.board.region_of(cursor).expect("regions leave no gaps");
        let region = &self.board.regions[own];
        let (place, state) = (region.place_in_row(cursor), region.state(cursor));
        let left = region.row_len - place;
        budget.tick(LANES.min(left) as u64)?;
        let Some(plan) = &mut self.plans[own] else {
            for cell in cursor..cursor + LANES.min(left).min(last + 1 - cursor) {
                self.settle(simd, cell, world, imports)?;
                self.cursor += 1;
            }
            return Ok(());
        };
        // The lanes of a tile that lie before the cursor are idle.
        let (mut inputs, mut place) = (Point::from_slice(&state), place as i64);
        let idle = plan.tile.map_or(0, |tile| region.align(tile, &mut inputs, &mut place));
        let (start, mut len) = (cursor - idle, plan.tile.unwrap_or(LANES).min(idle + left));

        let cells = &self.board.cells[start..start + len];
        let mut pending = Mask::first(len as i64) & !Mask::first(idle as i64);
        let is_fresh = cells[idle..].iter().fold(true, |all, &cell| all & (cell == PENDING));
        if !is_fresh {
            pending = Mask::default();
            (idle..len)
                .filter(|&lane| cells[lane] == PENDING)
                .for_each(|lane| pending.insert(lane));
        }
        if !is_fresh && plan.rays.is_none() {
            let done = pending.lanes().next().unwrap_or(len);
            if done > idle {
                self.cursor = start + done;
                return Ok(());
            }
            len = 1 + cells.iter().rposition(|&cell| cell == PENDING).unwrap_or(0);
        }

        let (ceiling, moves) = (self.board.ceiling().min(plan.most_moves), plan.most_batched);
        let has_few = moves <= FEW_MOVES.max(ceiling / 512).min(1 << 10);
        let defers_all = has_few && (ceiling > 128 || plan.rays.is_some());
        // A few large values must not make every batch keep a bit for each.
        let kept = match ceiling > 2 * FEWEST_KEPT && !defers_all {
            true => self.board.likely_ceiling(own, cursor..start + len).clamp(FEWEST_KEPT, ceiling),
            false => ceiling,
        };
        self.doubtful_from = if kept < ceiling && moves > 0 { kept as Cell } else { Cell::MAX };
        self.batch.reset(start..start + len, (!defers_all).then_some(kept as usize), budget)?;
        let mut run = |routine: &mut Routine, lanes, batch: &mut Batch| {
            routine.scalars[..state.len()].copy_from_slice(&inputs);
            routine.scalars[state.len()] = place;
            let (cells, escapes) = (&self.board.cells[..], &mut self.board.escapes[..]);
            let mut context = Context { world, cells, escapes, sink: Sink::Batch(batch) };
            self.machine.run(simd, routine, lanes, &mut context)
        };
        // The rule itself decides whether a guard's trouble is real, and what a small heap can do.
        for (guard, passed) in plan.guards.iter_mut().zip(&mut plan.passed) {
            self.batch.passed = Mask::default();
            let trouble = run(guard, pending, &mut self.batch)?;
            (*passed, self.batch.incomplete) = (self.batch.passed, self.batch.incomplete | trouble);
        }
        if let Some(kernels) = &plan.kernels {
            self.batch.incomplete =
                self.batch.incomplete | Mask::first(kernels.settled_from - state[0]);
        }
        plan.rays.iter_mut().for_each(|rays| rays.open(&plan.passed));
        let mut failed = Mask::default();
        for routine in &mut plan.batched {
            if pending.count() < SMALLEST_BATCH && plan.rays.is_none() && plan.kernels.is_none() {
                self.batch.incomplete = pending;
                break;
            }
            failed = failed | run(routine, pending & !failed, &mut self.batch)?;
        }
        let special = failed | self.batch.incomplete | !pending;
        self.value_in_order(simd, own, Lanes { start, len, failed, special }, state, world, imports)
    }

    /// Values the states of the batch at the cursor in turn, from `state` on.
    #[inline(always)]
    fn value_in_order<S: Simd>(
        &mut self,
        simd: S,
        own: usize,
        lanes: Lanes,
        mut state: Point,
        world: &World,
        imports: &mut dyn Imports,
    ) -> Result<()> {
        let (start, budget) = (lanes.start, world.budget());
        let plan = self.plans[own].as_ref().expect("the game has rules");
        let (mut has_single_rules, most_moves) = (plan.has_single_rules(), plan.most_moves);
        let mut is_quick = !has_single_rules
            && plan.kernels.is_none()
            && (plan.rays.is_none() || self.batch.defers_all)
            && self.board.regions[own].running_xors.is_none();
        budget.tick(if plan.rays.is_some() { 2 * lanes.len as u64 } else { 0 })?;
        while self.cursor < start + lanes.len {
            let (cell, lane) = (self.cursor, self.cursor - start);
            let plan = self.plans[own].as_mut().expect("the game has rules");
            let (region, cells) = (&self.board.regions[own], &mut self.board.cells[..]);
            if is_quick && !lanes.special.has(lane) {
                let end =
                    (lanes.special & !Mask::first(lane as i64)).lanes().next().unwrap_or(LANES);
                let stop = match &mut plan.rays {
                    Some(rays) => {
                        let beside = Beside { batch: &self.batch, seen: &mut self.seen, budget };
                        let beside = (plan.most_batched > 0).then_some(beside);
                        rays.fill(simd, (region, &state), (cells, start), lane..end, beside)
                    }
                    None => self.batch.value_small(simd, cells, lane..end),
                };
                is_quick = stop > lane || plan.rays.is_some();
                if stop > lane {
                    self.cursor = start + stop;
                    self.board.value_bits |= cells[cell..self.cursor].iter().fold(0, |a, b| a | b);
                    if stop < lanes.len {
                        state = region.state(self.cursor);
                    }
                    continue;
                }
            }
            budget.tick(2)?;
            let escapes = &mut self.board.escapes[own];
            let has_rays =
                plan.rays.as_mut().is_none_or(|it| it.arrive(lane, &state, region, escapes));
            if cells[cell] == PENDING {
                let value = if self.batch.incomplete.has(lane) {
                    PENDING
                } else if lanes.failed.has(lane) || !has_rays {
                    FAILED
                } else {
                    if let Some(kernels) = &mut plan.kernels
                        && super::attempt(world, || kernels.arrive(state[0], region, cells, world))?
                            != Some(true)
                    {
                        plan.drop_kernels();
                        has_single_rules = true;
                    }
                    self.seen.reset(self.board.ceiling().min(most_moves) as usize, budget)?;
                    match has_single_rules
                        && !self.run_rules(simd, own, &state, Rules::Remaining, world)?
                    {
                        true => FAILED,
                        false => self.mex_in_order(simd, own, lane),
                    }
                };
                match value == PENDING || value >= self.doubtful_from {
                    true => self.settle(simd, cell, world, imports)?,
                    false => self.board.set(own, cell, value),
                }
            }
            if let Some(Plan { rays: Some(rays), .. }) = &mut self.plans[own] {
                rays.leave(self.board.cells[cell], budget)?;
            }
            self.board.regions[own].advance(&mut state);
            self.cursor += 1;
        }
        Ok(())
    }

    /// Joins what the batch, the rays, the kernels and the other rules have seen. Pending if an
    /// option is.
    #[inline(always)]
    fn mex_in_order<S: Simd>(&mut self, simd: S, own: usize, lane: usize) -> Cell {
        let (batch, seen) = (&self.batch, &mut self.seen);
        if !seen.waiting.is_empty() || !batch.mark_deferred(lane, &self.board.cells, seen) {
            return PENDING;
        }
        let Plan { rays, kernels, passed, .. } = self.plans[own].as_mut().expect("it has rules");
        let rays = &*rays;
        let mut mex = if let Some(rays) = rays { 64 * rays.first_open_word(lane) } else { 0 };
        let mut is_checked = false;
        loop {
            let from =
                if let Some(it) = kernels { it.skip_reached(mex, lane, passed) } else { mex };
            if is_checked && from == mex {
                return as_cell(mex as u64);
            }
            mex = seen.mex(
                simd,
                from,
                #[inline(always)]
                |word| {
                    batch.word(lane, word)
                        | if let Some(it) = rays { it.word(lane, word) } else { 0 }
                },
            );
            is_checked = true;
        }
    }

    /// Values a cell and whatever it needs, by the rules for single states.
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        cell: usize,
        world: &World,
        imports: &mut dyn Imports,
    ) -> Result<()> {
        self.stack.push(cell as u32, world.budget())?;
        self.empty_stack(simd, world, imports)
    }

    #[inline(never)]
    fn empty_stack<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        imports: &mut dyn Imports,
    ) -> Result<()> {
        while let Some(cell) = self.stack.last().map(|&cell| cell as usize) {
            world.budget().tick(8)?;
            let mark = self.board.cells[cell];
            let Some(own) =
                self.board.region_of(cell).filter(|_| mark == PENDING || mark == ON_PATH)
            else {
                self.stack.pop();
                continue;
            };
            let (game, state) = (self.board.regions[own].game, self.board.regions[own].state(cell));
            let Some(plan) = &self.plans[own] else {
                let value = super::attempt(world, || imports.import(world, game, &state))?;
                self.board.set(own, cell, value.flatten().map_or(FAILED, as_cell));
                continue;
            };
            self.seen.reset(self.board.ceiling().min(plan.most_moves) as usize, world.budget())?;
            let is_sound = self.run_rules(simd, own, &state, Rules::All, world)?;
            if is_sound && self.seen.waiting.is_empty() {
                let mex = simd.vectorize(
                    #[inline(always)]
                    || self.seen.mex(simd, 0, |_| 0),
                );
                self.board.set(own, cell, as_cell(mex as u64));
            } else if is_sound && mark == PENDING {
                self.stack.extend_from_slice(&self.seen.waiting, world.budget())?;
                self.board.cells[cell] = ON_PATH;
            } else {
                // What is still pending at the second visit is a running xor that reaches ahead.
                self.board.cells[cell] = FAILED;
            }
        }
        Ok(())
    }

    /// Marks the values of a state's options, and tells whether all went well.
    #[inline(never)]
    fn run_rules<S: Simd>(
        &mut self,
        simd: S,
        own: usize,
        state: &[i64],
        which: Rules,
        world: &World,
    ) -> Result<bool> {
        let plan = self.plans[own].as_mut().expect("the game has rules");
        for piece in &mut plan.pieces {
            if which == Rules::Remaining && !matches!(piece.in_order, InOrder::Singly) {
                continue;
            }
            let is_sound = match &mut piece.single {
                Some(routine) => run_single(
                    simd,
                    &mut self.machine,
                    routine,
                    state,
                    &mut self.board,
                    &mut self.seen,
                    world,
                )?,
                None => {
                    let rules = world
                        .program()
                        .rules(self.board.regions[own].game)
                        .expect("the game has rules");
                    let (rule, bounds) = (&rules.rules[piece.rule], &rules.bounds);
                    let evaluate = || {
                        evaluate(world, &mut self.board, own, (rule, bounds), state, &mut self.seen)
                    };
                    super::interpret(world, evaluate)? == Some(true)
                }
            };
            if !is_sound {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[inline(always)]
fn run_single<S: Simd>(
    simd: S,
    machine: &mut Machine,
    routine: &mut Routine,
    state: &[i64],
    board: &mut Board,
    seen: &mut Seen,
    world: &World,
) -> Result<bool> {
    routine.scalars.iter_mut().zip(state).for_each(|(input, &coordinate)| *input = coordinate);
    let mut context = Context {
        world,
        cells: &board.cells,
        escapes: &mut board.escapes,
        sink: Sink::State(seen),
    };
    Ok(machine.run(simd, routine, Mask::first(1), &mut context)?.is_empty())
}

/// Marks the options of a rule that is not compiled, and tells whether all are on the board.
fn evaluate(
    world: &World,
    board: &mut Board,
    own: usize,
    (rule, bounds): (&Rule, &[Bounds]),
    state: &[i64],
    seen: &mut Seen,
) -> Result<bool> {
    let game = board.regions[own].game;
    if !bounds.iter().all(Bounds::is_constant)
        && Evaluator::new(world).stray_coordinate(game, state)?.is_some()
    {
        return Ok(true);
    }
    let mut is_sound = true;
    world.for_each_move_by(std::slice::from_ref(rule), game, state, &mut |option, _| {
        let mut sum = 0;
        for part in option.parts() {
            let index = board.regions.iter().position(|region| region.game == part.game);
            let index = index.expect("the board has every game that can be reached");
            match board.regions[index].cell(part.state).map(|cell| (cell, board.cells[cell])) {
                Some((_, value @ 0..)) => sum ^= if part.copies % 2 == 1 { value } else { 0 },
                Some((cell, mark)) => is_sound &= seen.wait_for(cell, mark, world.budget())?,
                None => {
                    board.escapes[index]
                        .iter_mut()
                        .zip(part.state)
                        .for_each(|(most, &x)| *most = x.max(*most));
                    is_sound = false;
                }
            }
        }
        seen.mark(sum);
        if is_sound { CONTINUE } else { BREAK }
    })?;
    Ok(is_sound)
}
