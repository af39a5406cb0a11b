//! Recognises the rules that are made of rays.

use super::Chunk;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::engine::grid::interpret;
use crate::engine::grid::region::{Point, Region};
use crate::engine::shape::{Affine, LinearCase, linear_cases};
use crate::language::eval::World;
use crate::lower::Rule;

const MOST_DIRECTIONS: usize = 64;

/// One step in each direction of a rule, if it is made of whole rays that lead to earlier cells.
pub(in crate::engine::grid) fn directions(
    world: &World,
    region: &Region,
    rule: &Rule,
) -> Result<Option<Vec<Point>>> {
    if !rule.state.iter().all(|field| field.lowest.as_int().and(field.highest.as_int()).is_some()) {
        return Ok(None);
    }
    let cases = || linear_cases(world, rule, |case| Ok(part_of_ray(case, region)));
    let Some(parts) = interpret(world, cases)?.flatten() else { return Ok(None) };
    let mut steps: Vec<Point> =
        parts.iter().filter(|part| part.is_whole).map(|part| part.step.clone()).collect();
    steps.arrange();
    steps.dedup();
    let values: usize = steps.iter().map(|step| reach(step, region) as usize).sum();
    let lines: usize = steps.iter().map(|step| distance(step, region) as usize).sum();
    let is_worthwhile = (1..=MOST_DIRECTIONS).contains(&steps.len())
        && lines.saturating_mul(values / 4 + size_of::<Chunk>()) < world.budget().memory_left() / 2;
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
pub(super) fn distance(step: &[i64], region: &Region) -> i64 {
    -region.axes.iter().zip(step).map(|(axis, step)| axis.stride * step).sum::<i64>()
}
