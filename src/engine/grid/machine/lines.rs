//! Runs a loop whose tests and cells are all linear in its counter, without lanes.
//!
//! The body is run for one turn, which also tells for how many turns each test keeps its truth.
//! Over that stretch, the cells of each part lie along a line of the table.

use fearless_simd::Simd;

use super::op::{Index, Logic, Op, Reg};
use super::seen::Seen;
use super::strides::Strides;
use super::windows::Windows;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::engine::grid::region::Cell;

/// A shorter interval is not worth a window.
const SHORTEST_WINDOW: usize = 32;
const MOST_WINDOWS: usize = 32;
/// So many values stay in the nearest cache from one part to the next.
const STRETCH: usize = 1 << 11;

#[derive(Default)]
pub(in crate::engine::grid) struct Lines {
    /// In place of the masks.
    truths: Vec<bool>,
    parts: Vec<Line>,
    /// For each move, where its parts end.
    ends: Vec<usize>,
    /// By the start of the loop, how many such moves it has made before, and their stride.
    windows: Vec<([usize; 3], Windows)>,
    strides: Strides,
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
                for skipped in (0..len).step_by(STRETCH) {
                    let values = seen.room(STRETCH.min(len - skipped), budget)?;
                    let count = values.len();
                    if parts.is_empty() {
                        values.fill(0);
                    }
                    for (index, &Line { first, step, counts }) in parts.iter().enumerate() {
                        let stride = step.unsigned_abs() as usize;
                        let lowest = (first
                            + step * (skipped + if step < 0 { count - 1 } else { 0 }) as i64)
                            as usize;
                        let (line, stride) =
                            match self.strides.line(lowest, stride, count, cells, budget) {
                                Some(line) => (line, 1),
                                None => (&cells[lowest..=lowest + (count - 1) * stride], stride),
                            };
                        // The order of the moves is free, so the first part is read forward.
                        let is_backward = (step < 0) != (parts[0].step < 0);
                        let kept = [index > 0, counts].map(|is_kept| -Cell::from(is_kept));
                        if simd.vectorize(
                            #[inline(always)]
                            || xor_into(values, line, stride, is_backward, kept),
                        ) < 0
                        {
                            return Ok(());
                        }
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

/// Xors every `stride`-th cell of `line` into `values`, after masking the value and the cell with
/// `kept`. The result is negative if some cell has no value.
#[inline(always)]
fn xor_into(
    values: &mut [Cell],
    line: &[Cell],
    stride: usize,
    is_backward: bool,
    kept: [Cell; 2],
) -> Cell {
    let mut marks = 0;
    let mut add = |value: &mut Cell, cell: Cell| {
        *value = *value & kept[0] ^ cell & kept[1];
        marks |= cell;
    };
    let last = values.len() - 1;
    match (stride, is_backward) {
        (1, false) => values.iter_mut().zip(line).for_each(|(it, &cell)| add(it, cell)),
        (1, true) => values.iter_mut().zip(line.iter().rev()).for_each(|(it, &cell)| add(it, cell)),
        _ => {
            for (at, value) in values.iter_mut().enumerate() {
                add(value, line[stride * if is_backward { last - at } else { at }]);
            }
        }
    }
    marks
}
