//! Runs a loop whose tests and cells are all linear in its counter, without lanes.
//!
//! The body is run for one turn, which also tells for how many turns each test keeps its truth.
//! Over that stretch, the cells of each part lie along a line of the table.

use fearless_simd::Simd;

use super::op::{Index, Logic, Op, Reg};
use super::seen::{MOST_LISTED, Seen};
use super::windows::Windows;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::engine::grid::region::Cell;

/// Few enough turns for their values to stay in the nearest cache.
const BLOCK: usize = 1 << 10;
/// A shorter interval is not worth a window.
const SHORTEST_WINDOW: usize = 32;
const MOST_WINDOWS: usize = 32;

#[derive(Default)]
pub(in crate::engine::grid) struct Lines {
    /// In place of the masks.
    truths: Vec<bool>,
    parts: Vec<Line>,
    /// For each move, where its parts end.
    ends: Vec<usize>,
    /// By the start of the loop, how many such moves it has made before, and their stride.
    windows: Vec<([usize; 3], Windows)>,
}

#[derive(Clone, Copy)]
struct Line {
    first: i64,
    step: i64,
    /// If not, its cells must have values, but add nothing.
    counts: bool,
}

impl Lines {
    pub fn new(masks: usize) -> Self {
        Self { truths: vec![false; masks], ..Self::default() }
    }

    /// Takes turns of the loop that `body` starts with dealing, and raises its counter past them.
    /// It stops early where anything needs more care.
    #[inline(never)]
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        (ops, start): (&[Op], usize),
        scalars: &mut [i64],
        cells: &[Cell],
        seen: &mut Seen,
        budget: &Budget,
    ) -> Result<()> {
        let Op::Deal { to, counter, last } = ops[start] else { return Ok(()) };
        self.truths[to] = true;
        let mut intervals = 0;
        while scalars[counter] <= scalars[last]
            && let Some(len) =
                self.trace(ops, start + 1, scalars[last] - scalars[counter] + 1, scalars)
        {
            let (len, mut first) = (len as usize, 0);
            for &end in &self.ends {
                budget.tick(8)?;
                let parts = &self.parts[std::mem::replace(&mut first, end)..end];
                if let [Line { first, step, counts: true }] = *parts
                    && step != 0
                    && len >= SHORTEST_WINDOW
                {
                    let key = [start, intervals, step.unsigned_abs() as usize];
                    let lowest = first.min(first + step * (len as i64 - 1)) as usize;
                    intervals += 1;
                    let windows = windows_for(&mut self.windows, key, budget)?;
                    if let Some(values) =
                        windows.and_then(|it| it.values(lowest, len, cells, budget))
                    {
                        seen.include(values, budget)?;
                        continue;
                    }
                }
                for skipped in (0..len).step_by(MOST_LISTED) {
                    let values = seen.room(MOST_LISTED.min(len - skipped), budget)?;
                    let count = values.len();
                    if simd.vectorize(
                        #[inline(always)]
                        || xor_along(parts, skipped, cells, values),
                    ) < 0
                    {
                        return Ok(());
                    }
                    seen.keep(count);
                    budget.tick((count * parts.len() / 16) as u64)?;
                }
            }
            scalars[counter] += len as i64;
        }
        Ok(())
    }

    /// Notes the moves of one turn, and gives how many of the next `turns` are like it.
    #[inline(never)]
    fn trace(
        &mut self,
        ops: &[Op],
        mut next: usize,
        mut turns: i64,
        scalars: &mut [i64],
    ) -> Option<i64> {
        let Self { truths, parts, ends, .. } = self;
        let mut is_move = true;
        parts.clear();
        ends.clear();
        loop {
            let op = &ops[next];
            next += 1;
            let mut add =
                |first: Reg, step, counts| parts.push(Line { first: scalars[first], step, counts });
            match *op {
                Op::Move { index: Index::Ramp { first, step }, .. } => add(first, step, true),
                Op::Part { index: Index::Ramp { first, step }, counts, .. } => {
                    add(first, step, truths[counts])
                }
                Op::Linear { to, a, b, scale } => {
                    scalars[to] = scalars[a].wrapping_add(scalars[b].wrapping_mul(scale));
                }
                Op::Apply { function, to, a, b, .. } => {
                    scalars[to] = function.apply(scalars[a], scalars[b])?
                }
                Op::Pick { to, condition, then, otherwise } => {
                    scalars[to] = scalars[if scalars[condition] != 0 { then } else { otherwise }];
                }
                Op::Span { to, a, b, step, least } => {
                    let slack = scalars[a].wrapping_sub(scalars[b]).wrapping_sub(least);
                    truths[to] = slack >= 0;
                    if truths[to] != (slack.saturating_add(step.saturating_mul(turns - 1)) >= 0) {
                        turns = if step < 0 { slack } else { !slack } / step.abs() + 1;
                    }
                }
                Op::Spread { to, scalar } => truths[to] = scalars[scalar] != 0,
                Op::Logic { logic: Logic::And, to, a, b } => truths[to] = truths[a] & truths[b],
                Op::Logic { logic: Logic::Or, to, a, b } => truths[to] = truths[a] | truths[b],
                Op::Logic { logic: Logic::AndNot, to, a, b } => truths[to] = truths[a] & !truths[b],
                Op::Enter { to, mask, wanted, end, .. } => {
                    truths[to] = truths[mask] == wanted;
                    next = if truths[to] { next } else { end };
                }
                Op::Test { scalar, wanted, end } if (scalars[scalar] != 0) != wanted => next = end,
                Op::Test { .. } | Op::Begin { .. } => {}
                Op::Withdraw { .. } => is_move = false,
                Op::Offer if std::mem::replace(&mut is_move, true) => ends.push(parts.len()),
                Op::Offer => parts.truncate(ends.last().copied().unwrap_or(0)),
                Op::Repeat { .. } => return Some(turns),
                _ => return None,
            }
        }
    }
}

fn windows_for<'a>(
    all: &'a mut Vec<([usize; 3], Windows)>,
    key @ [.., stride]: [usize; 3],
    budget: &Budget,
) -> Result<Option<&'a mut Windows>> {
    let at = all.iter().position(|(other, _)| *other == key).unwrap_or(all.len());
    if at == all.len() && at < MOST_WINDOWS {
        all.push((key, Windows::new(stride, budget)?));
    }
    Ok(all.get_mut(at).map(|(_, windows)| windows))
}

/// Fills `values` with the xors of the parts, after `skipped` turns. The result is negative if some
/// cell has no value.
#[inline(always)]
fn xor_along(parts: &[Line], skipped: usize, cells: &[Cell], values: &mut [Cell]) -> Cell {
    let mut marks = 0;
    for (block, values) in values.chunks_mut(BLOCK).enumerate() {
        if parts.is_empty() {
            values.fill(0);
        }
        for (index, &Line { first, step, counts }) in parts.iter().enumerate() {
            let first = first + step * (skipped + block * BLOCK) as i64;
            let last = first + step * (values.len() as i64 - 1);
            let Some(line) = cells.get(first.min(last) as usize..=first.max(last) as usize) else {
                return -1;
            };
            let (kept, counts) = (-Cell::from(index > 0), -Cell::from(counts));
            let mut add = |value: &mut Cell, cell: Cell| {
                *value = *value & kept ^ cell & counts;
                marks |= cell;
            };
            // With a step that is known here, the compiler uses vectors.
            macro_rules! by {
                ($step:expr) => {{
                    let (end, line) = line.split_last().expect("a block is not empty");
                    let cells = line.chunks_exact($step);
                    if step > 0 {
                        values.iter_mut().zip(cells).for_each(|(value, few)| add(value, few[0]));
                    } else {
                        values.iter_mut().rev().zip(cells).for_each(|(it, few)| add(it, few[0]));
                    }
                    add(&mut values[if step > 0 { values.len() - 1 } else { 0 }], *end);
                }};
            }
            match step.unsigned_abs() as usize {
                0 => values.iter_mut().for_each(|value| add(value, line[0])),
                1 => by!(1),
                2 => by!(2),
                3 => by!(3),
                4 => by!(4),
                other => by!(other),
            }
        }
    }
    marks
}
