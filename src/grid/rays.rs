//! Moves that go any distance in a fixed direction, as in Wythoff's game.
//!
//! Such a move reaches every earlier cell of a line, so each line keeps the set of its values, and
//! a state's options are the union of the sets of the lines through it. Cells that follow each
//! other on a line are a fixed distance apart in the table, so the lines in use form a ring.

use std::ops::Range;

use super::region::{Cell, Point, Region};
use crate::error::Result;
use crate::eval::{Evaluator, World};
use crate::limits::{Budget, MeteredVec};
use crate::program::{Bounds, Rule};
use crate::shape::{Affine, LinearCase, linear_cases};

/// Sets are joined this many words at a time.
const CHUNK: usize = 8;
const MOST_DIRECTIONS: usize = 64;

/// One step in each direction of a rule, if it is made of whole rays that lead to earlier cells.
pub(super) fn directions(
    world: &World,
    region: &Region,
    rule: &Rule,
) -> Result<Option<Vec<Point>>> {
    let bounds = &world.program().rules(region.game).expect("the game has this rule").bounds;
    if !bounds.iter().all(Bounds::is_constant) {
        return Ok(None);
    }
    let cases = || linear_cases(world, region.game, rule, |case| Ok(part_of_ray(case, region)));
    let Some(parts) = super::interpret(world, cases)?.flatten() else { return Ok(None) };
    let mut steps: Vec<Point> =
        parts.iter().filter(|part| part.is_whole).map(|part| part.step.clone()).collect();
    steps.sort_unstable();
    steps.dedup();
    let values: usize = steps.iter().map(|step| reach(step, region) as usize).sum();
    let lines: usize = steps.iter().map(|step| distance(step, region) as usize).sum();
    let is_worthwhile = (1..=MOST_DIRECTIONS).contains(&steps.len())
        && lines.saturating_mul(values / 4 + 8 * CHUNK) < world.budget().memory_left() / 2;
    Ok((is_worthwhile && parts.iter().all(|part| steps.contains(&part.step))).then_some(steps))
}

/// Some of the moves to `state + t * step`, for `t` from 1 up.
struct PartOfRay {
    step: Point,
    /// Whether it has all that stay in the box.
    is_whole: bool,
}

fn part_of_ray(case: &LinearCase, region: &Region) -> Option<PartOfRay> {
    let t = region.axes.len();
    let [fields] = case.components.as_slice() else { return None };
    if case.variables != t + 1 || case.refuses_strays {
        return None;
    }
    let constraints = case.as_constraints()?;
    // The move changes the state by `slope * multiple`, where `multiple` is the loop's variable
    // plus a function of the state.
    let changes: Vec<Affine> = (0..t).map(|axis| fields[axis] - Affine::variable(axis)).collect();
    let moved = changes.iter().find(|change| change.coefficients[t] != 0)?;
    let slope = moved.coefficients[t];
    let multiple = Affine {
        coefficients: moved.coefficients.map(|c| c / slope),
        constant: moved.constant / slope,
    };
    if changes.iter().any(|change| *change != multiple * change.coefficients[t]) {
        return None;
    }
    [1, -1].into_iter().find_map(|sign| {
        let step: Point =
            changes.iter().map(|change| (sign * change.coefficients[t]) as i64).collect();
        let variable = Affine::variable(t) * sign - (multiple - Affine::variable(t));
        let constraints = || constraints.iter().map(|c| c.substitute(t, variable).reduced());
        let goes_forward =
            constraints().any(|c| (c - Affine::variable(t)).as_constant().is_some_and(|c| c < 0));
        (goes_forward && reach(&step, region) > 0 && distance(&step, region) > 0).then(|| {
            let is_whole =
                constraints().all(|constraint| least_on_ray(constraint, &step, region) >= 0);
            PartOfRay { step, is_whole }
        })
    })
}

/// A lower bound on a function of the state and `t`, for moves that end in the box.
fn least_on_ray(function: Affine, step: &[i64], region: &Region) -> i128 {
    let least = |slope: i128, first: i64, last: i64| {
        slope * i128::from(if slope < 0 { last } else { first })
    };
    let (mut total, mut slope_in_t) = (function.constant, function.coefficients[step.len()]);
    for ((axis, &step), slope) in region.axes.iter().zip(step).zip(function.coefficients) {
        total += least(slope, axis.first, axis.last);
        slope_in_t -= slope * i128::from(step);
    }
    total + least(slope_in_t, 1, reach(step, region))
}

/// The most steps that fit in the box.
fn reach(step: &[i64], region: &Region) -> i64 {
    let moving = region.axes.iter().zip(step).filter(|&(_, &step)| step != 0);
    moving.map(|(axis, step)| (axis.last - axis.first) / step.abs()).min().unwrap_or(0)
}

/// How many cells back a step leads.
fn distance(step: &[i64], region: &Region) -> i64 {
    -region.axes.iter().zip(step).map(|(axis, step)| axis.stride * step).sum::<i64>()
}

/// The sets of all lines, for a sweep that visits each cell of the region in turn.
pub(super) struct Rays {
    rings: Vec<Ring>,
    /// The words in a line's set.
    width: usize,
    /// By axis, the greatest coordinate that is in range.
    highest: Point,
}

/// The lines in one direction.
struct Ring {
    step: Point,
    /// For each axis along which it moves, the coordinates from which a step stays in the box.
    inner: Vec<(usize, Range<i64>)>,
    lines: MeteredVec<Line>,
    sets: MeteredVec<u64>,
    /// The line through the current cell.
    current: usize,
}

#[derive(Clone, Copy, Default)]
struct Line {
    /// How many chunks at the start of its set are full.
    full: u32,
    has_failed: bool,
}

impl Rays {
    pub fn new(world: &World, region: &Region, steps: Vec<Point>) -> Result<Self> {
        let bounds = &world.program().rules(region.game).expect("rays come from rules").bounds;
        let highest = bounds.iter().map(|bounds| Ok(Evaluator::new(world).ends(bounds)?.1));
        let ring = |step: Point| {
            let len = distance(&step, region) as usize;
            let lines = MeteredVec::filled(len, Line::default(), world.budget())?;
            let moving =
                region.axes.iter().zip(&step).enumerate().filter(|(_, (_, step))| **step != 0);
            let inner = moving
                .map(|(index, (axis, step))| (index, axis.first - step..axis.last + 1 - step))
                .collect();
            Ok(Ring {
                step,
                inner,
                lines,
                sets: MeteredVec::filled(len * CHUNK, 0, world.budget())?,
                current: 0,
            })
        };
        let rings = steps.into_iter().map(ring).collect::<Result<_>>()?;
        Ok(Self { rings, width: CHUNK, highest: highest.collect::<Result<_>>()? })
    }

    pub fn direction_count(&self) -> usize {
        self.rings.len()
    }

    /// Starts the lines that begin at the current cell, and tells whether all its rays have values.
    #[inline(always)]
    pub fn arrive(&mut self, state: &[i64], region: &Region, escapes: &mut [i64]) -> bool {
        let mut has_failed = false;
        for ring in &mut self.rings {
            let next = || state.iter().zip(&ring.step[..]).map(|(x, step)| x + step);
            let mut is_inner = true;
            for (axis, inner) in &ring.inner {
                is_inner &= inner.contains(&state[*axis]);
            }
            if !is_inner {
                let ends = region.axes.iter().zip(&self.highest);
                let is_in_range = next()
                    .zip(ends)
                    .all(|(x, (axis, &highest))| (axis.first..=highest).contains(&x));
                if is_in_range {
                    escapes.iter_mut().zip(next()).for_each(|(most, x)| *most = x.max(*most));
                }
                ring.lines[ring.current] = Line { full: 0, has_failed: is_in_range };
                ring.sets[ring.current * self.width..][..self.width].fill(0);
            }
            has_failed |= ring.lines[ring.current].has_failed;
        }
        !has_failed
    }

    /// The first word in which the current cell's rays miss a value.
    #[inline(always)]
    pub fn first_open_word(&self) -> usize {
        let mut full = 0;
        for ring in &self.rings {
            full = full.max(ring.lines[ring.current].full as usize);
        }
        for start in (full..self.width / CHUNK).map(|chunk| chunk * CHUNK) {
            let mut union = [0; CHUNK];
            for ring in &self.rings {
                let words = &ring.sets[ring.current * self.width + start..][..CHUNK];
                (0..CHUNK).for_each(|word| union[word] |= words[word]);
            }
            let open =
                (0..CHUNK).fold(0, |open, word| open | u32::from(union[word] != u64::MAX) << word);
            if open != 0 {
                return start + open.trailing_zeros() as usize;
            }
        }
        self.width
    }

    /// The bits for the 64 values from `64 * word` on that the current cell's rays reach.
    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        let rings = if word < self.width { &self.rings[..] } else { &[] };
        let mut union = 0;
        for ring in rings {
            union |= ring.sets[ring.current * self.width + word];
        }
        union
    }

    /// The least value that the current cell's rays do not reach.
    #[inline(always)]
    pub fn mex(&self) -> u64 {
        let word = self.first_open_word();
        word as u64 * 64 + u64::from(self.word(word).trailing_ones())
    }

    /// Adds the current cell to its lines, and moves on to the next.
    #[inline(always)]
    pub fn leave(&mut self, cell: Cell, budget: &Budget) -> Result<()> {
        while cell >= 0 && cell as usize / 64 >= self.width {
            self.widen(budget)?;
        }
        for ring in &mut self.rings {
            let (line, set) = (
                &mut ring.lines[ring.current],
                &mut ring.sets[ring.current * self.width..][..self.width],
            );
            if let Ok(value) = usize::try_from(cell) {
                set[value / 64] |= 1 << (value % 64);
                if set[value / 64] == u64::MAX {
                    let chunks = set.chunks_exact(CHUNK).skip(line.full as usize);
                    line.full +=
                        chunks.take_while(|&chunk| chunk == [u64::MAX; CHUNK]).count() as u32;
                }
            } else {
                line.has_failed = true;
            }
            ring.current = if ring.current + 1 == ring.lines.len() { 0 } else { ring.current + 1 };
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self, budget: &Budget) -> Result<()> {
        let (old, new) = (self.width, (self.width * 3 / 2).next_multiple_of(CHUNK));
        for ring in &mut self.rings {
            ring.sets.resize(ring.lines.len() * new, 0, budget)?;
        }
        for ring in &mut self.rings {
            for line in (0..ring.lines.len()).rev() {
                ring.sets.copy_within(line * old..(line + 1) * old, line * new);
                ring.sets[line * new + old..(line + 1) * new].fill(0);
            }
        }
        self.width = new;
        Ok(())
    }
}
