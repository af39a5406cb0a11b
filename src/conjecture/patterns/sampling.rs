//! Computes as many small positions as a fixed amount of work allows.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::constants;
use super::regions::Region;
use super::states::steady_coordinates;
use crate::base::answer::Outcome;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Instant;
use crate::base::ranges::count_points;
use crate::base::table::{Entry, Measure};
use crate::exact::analysis::Analysis;
use crate::exact::table::Table;
use crate::formula::{Effort, Lists, Order, Pin, Point, Sample, Space, fitted_count};
use crate::input::variation::Assignment;
use crate::language::eval::{Evaluator, Value};
use crate::language::program::{Expr, Node};

/// The unit tests fit many games, each to a smaller sample.
const STEPS: u64 = if cfg!(test) { 2_000_000 } else { 20_000_000 };
const QUICK_STEPS: u64 = if cfg!(test) { STEPS } else { 6_000_000 };
const POINTS: usize = if cfg!(test) { 10_000 } else { 100_000 };
/// Rules with large numbers in them get a larger sample, up to this.
const MOST_POINTS: usize = 1_000_000;
/// If there are more assignments, only so many are computed.
const MOST_CASES: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub measure: Measure,
    pub assignments: &'a [Assignment],
    pub region: &'a Region,
    pub effort: Effort,
    pub deadline: Instant,
    /// Whether the outcomes are tried if the values have no formula, and the other way round.
    pub tries_both: bool,
}

impl Plan<'_> {
    /// The time for a step that others must follow. Steps run out first, except on a slow machine.
    pub fn share(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now()).mul_f32(0.4)
    }
}

/// What one assignment may use.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub points: usize,
    pub steps: u64,
    pub time: Duration,
}

#[derive(Default)]
pub(super) struct Drawn {
    pub sample: Sample,
    pub has_draws: bool,
    /// Whether some position has no finite value.
    pub lacks_values: bool,
    /// Whether its ascending lists stand for those in any order.
    pub is_sorted: bool,
    /// Why nothing can be concluded from the sample.
    pub obstacle: Option<String>,
    pub extent: String,
    pub clauses: String,
}

impl Drawn {
    pub fn add(
        &mut self,
        point: Point,
        entry: &Entry,
        is_fitted: bool,
        solver: &Analysis,
    ) -> Result<()> {
        self.has_draws |= entry.outcome() == Some(Outcome::Draw);
        let half = if is_fitted { &mut self.sample.fitting } else { &mut self.sample.held_out };
        match number(entry) {
            Some(value) => half.push(point, value, solver.world.budget())?,
            None => self.lacks_values |= *entry != Entry::OutOfRange,
        }
        Ok(())
    }
}

/// A value as itself, and an outcome as 1 for a win and otherwise 0.
pub(super) fn number(entry: &Entry) -> Option<i64> {
    match entry {
        Entry::Value(value) => u64::from(*value).try_into().ok(),
        Entry::Outcome(outcome) => Some((*outcome == Outcome::Win).into()),
        _ => None,
    }
}

/// Whether a sample simply ends where this error arose.
pub(super) fn ends_sample(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit || error.is_overflow()
}

impl Analysis {
    /// If the order of a list never matters, ascending ones say as much and reach further.
    pub(super) fn draw_telling_sample(&mut self, plan: &Plan) -> Result<Drawn> {
        let (drawn, lists) = (self.draw_sample(plan)?, plan.region.lists);
        let may_sort =
            drawn.sample.space.has_list && !lists.is_ordered() && drawn.obstacle.is_none();
        if !may_sort || !drawn.sample.ignores_order(self.world.budget())? {
            return Ok(drawn);
        }
        drop(drawn);
        let region =
            &Region { lists: Lists { order: Order::Ascending, ..lists }, ..plan.region.clone() };
        let mut drawn = self.draw_sample(&Plan { region, ..*plan })?;
        drawn.extent += ", whose order did not matter on smaller ones";
        Ok(Drawn { is_sorted: true, ..drawn })
    }

    fn draw_sample(&mut self, plan: &Plan) -> Result<Drawn> {
        let cases = spread(plan.assignments);
        let (share, count) = (plan.share(), cases.len());
        // Pinned states are a thin slice of those that are computed, so none can be spared.
        let is_quick = plan.effort == Effort::Quick && plan.region.pins.is_empty();
        let (steps, started) = (if is_quick { QUICK_STEPS } else { STEPS }, Instant::now());
        let mut drawn = Drawn::default();
        let (mut reached, mut used) = (Vec::<i64>::new(), Vec::new());
        for (index, &assignment) in cases.iter().enumerate() {
            self.apply(assignment)?;
            let space = self.space(plan, assignment)?;
            let pinned = plan.region.pins.0.iter().map(|pin| pin.offset.saturating_abs());
            let constant = pinned.fold(constants::largest(&self.world, self.selected), i64::max);
            let wanted = usize::try_from(constant).unwrap_or(usize::MAX).saturating_mul(30);
            let quota = Quota {
                points: wanted.clamp(POINTS, MOST_POINTS) / count,
                steps: steps / count as u64,
                time: share.saturating_sub(started.elapsed()) / (count - index).min(4) as u32,
            };
            // The last quarter of the assignments is held out whole, to confirm what params do.
            let case = Case {
                params: integers(assignment),
                is_fitted: index < count - count / 4,
                constant,
            };
            let is_box = !space.has_list && plan.region.pins.is_empty();
            let ends = match is_box {
                false => self.draw_by_sums(plan, &space, quota, &case, &mut drawn),
                true => self.draw_box(plan, &space, quota, &case, &mut drawn),
            };
            let note = |error: Error| {
                if case.params.is_empty() {
                    error
                } else {
                    error.note(format!("with {assignment}"))
                }
            };
            if let Some(ends) = ends.map_err(note)? {
                reached = if used.is_empty() {
                    ends
                } else {
                    reached.iter().zip(ends).map(|(a, b)| b.min(*a)).collect()
                };
                used.push(case.params);
            } else if used.is_empty() && index + 1 == count {
                drawn.obstacle = Some(format!(
                    "the positions that can be computed stop short of what the number {constant} in the rules may do"
                ));
            }
            if index == 0 {
                let steady = match is_box {
                    false => Vec::new(),
                    true => steady_coordinates(&self.world, self.selected, &space.coordinates)?,
                };
                drawn.sample.space = Space { steady, ..space };
            }
        }
        drawn.sample.sort();
        self.describe_sample(plan, &reached, &used, &mut drawn);
        Ok(drawn)
    }

    fn space(&self, plan: &Plan, assignment: &Assignment) -> Result<Space> {
        let (program, mut evaluator) = (self.world.program(), Evaluator::new(&self.world));
        let kinds = program.signature(self.selected).coordinates().iter().map(|(_, kind)| *kind);
        let mut end = |end: Option<&Expr>, open| {
            end.filter(|end| end.is_constant()).map_or(Ok(open), |end| evaluator.int(end))
        };
        let integers = kinds.clone().zip(self.bounds()).filter(|(kind, _)| kind.is_integer());
        let has_list = kinds.clone().any(|kind| !kind.is_integer());
        let free = integers.enumerate().filter(|&(at, _)| plan.region.pins.of(at).is_none());
        let coordinates = free
            .map(|(_, (_, bounds))| {
                Ok(end(Some(&bounds.lowest), 0)?..=end(bounds.highest.as_ref(), i64::MAX)?)
            })
            .collect::<Result<Vec<_>>>()?;
        Ok(Space {
            has_list,
            coordinates,
            steady: Vec::new(),
            params: assignment.values.len(),
            is_outcome: plan.measure == Measure::Outcome,
        })
    }

    /// Adds the largest box that the quota allows, and gives its last value on each axis; or adds
    /// nothing, if that falls short of the numbers in the rules.
    fn draw_box(
        &mut self,
        plan: &Plan,
        space: &Space,
        quota: Quota,
        case: &Case,
        drawn: &mut Drawn,
    ) -> Result<Option<Vec<i64>>> {
        if space.coordinates.iter().any(RangeInclusive::is_empty) {
            return Err(Error::invalid("this game has no position in its range"));
        }
        let falls_short = |reached: &mut dyn Iterator<Item = i64>| {
            let mut axes = space.coordinates.iter().zip(reached);
            axes.any(|(range, end)| end < *range.end() && !case.is_within(end))
        };
        if falls_short(&mut cube(&space.coordinates, quota.points).iter().map(|it| *it.end())) {
            return Ok(None);
        }
        let mut largest: Option<Table> = None;
        let grown = self.within(quota.steps, quota.time, |solver| {
            let mut points = 8;
            loop {
                let table = solver.table(&cube(&space.coordinates, points), plan.measure)?;
                largest = Some(table);
                if points >= quota.points {
                    return Ok(());
                }
                points = (points + points / 2).min(quota.points);
            }
        });
        match grown {
            Err(error) if largest.is_none() || !ends_sample(&error) => return Err(error),
            _ => {}
        }
        let Some(table) = largest else { return Ok(None) };
        let ends: Vec<i64> = table.axes().iter().map(|axis| *axis.range.end()).collect();
        if falls_short(&mut ends.iter().copied()) {
            return Ok(None);
        }
        let fitted = cube(&space.coordinates, fitted_count(table.entries().len()));
        for (index, entry) in table.entries().enumerate() {
            self.world.budget().tick(1)?;
            let mut ints = table.coordinates(index);
            let is_fitted =
                case.is_fitted && fitted.iter().zip(&ints).all(|(range, x)| range.contains(x));
            ints.extend(&case.params);
            drawn.add(Point { ints: &ints, list: &[] }, &entry, is_fitted, self)?;
        }
        Ok(Some(ends))
    }

    /// `reached` has the last value of each integer coordinate, and then for a list its greatest
    /// length and element. `used` has the params of each case.
    fn describe_sample(&self, plan: &Plan, reached: &[i64], used: &[Vec<i64>], drawn: &mut Drawn) {
        let coordinates = self.world.program().signature(self.selected).coordinates();
        let space = &drawn.sample.space;
        let small = [1000, 30, 8, 4]
            .get(coordinates.len() - plan.region.pins.0.len() - 1)
            .map_or(2, |&most| if space.has_list { 3 } else { most });
        let (mut extent, mut clauses) = (Vec::new(), Vec::new());
        let mut integers = space.coordinates.iter().enumerate();
        let mut names = Vec::new();
        for ((name, kind), bounds) in coordinates.iter().zip(self.bounds()) {
            let pin = plan.region.pins.of(names.len()).filter(|_| kind.is_integer());
            names.extend(kind.is_integer().then_some(&**name));
            if let Some(pin) = pin {
                extent.push(format!("{name} = {}", pinned_value(pin, &names)));
                clauses.push(format!("where {name} = {}", pinned_value(pin, &names)));
            } else if !kind.is_integer() {
                let example = format!("{:?}", plan.region.lists.example());
                clauses.push(format!("for {name} in subsets({example}) if len({name}) > 0"));
                if let [.., len, most] = reached {
                    extent.push(format!(
                        "{name} among small {} (lengths to {len}, elements to {most})",
                        plan.region.lists.describe()
                    ));
                }
            } else if let Some((index, range)) = integers.next() {
                let shown = range.start().saturating_add(small).min(*range.end());
                let end = reached.get(index).copied();
                extent.extend(end.map(|end| format!("{name} in {}..{end}", range.start())));
                let last = end.map_or(shown, |end| end.min(shown));
                let written = |end: &Expr| {
                    (!matches!(end.node, Node::Int(_))).then(|| end.span.text().to_owned())
                };
                let first = written(&bounds.lowest)
                    .map_or(range.start().to_string(), |it| format!("({it})"));
                let last = bounds
                    .highest
                    .as_ref()
                    .and_then(written)
                    .map_or(last.to_string(), |it| format!("min({it}, {last})"));
                clauses.push(format!("for {name} in {first}..{last}"));
            }
        }
        for (index, (name, _)) in plan.assignments[0].values.iter().enumerate() {
            let values = || used.iter().map(|params| params[index]);
            extent.extend(
                values()
                    .min()
                    .zip(values().max())
                    .map(|(least, most)| format!("{name} from {least} to {most}")),
            );
        }
        if (1..plan.assignments.len()).contains(&used.len()) {
            extent.push(format!(
                "in {} of the {} cases of the params",
                used.len(),
                plan.assignments.len()
            ));
        }
        (drawn.extent, drawn.clauses) = (extent.join(", "), clauses.join(" "));
    }
}

fn pinned_value(pin: Pin, names: &[&str]) -> String {
    match (pin.beside.map(|at| names[at]), pin.offset) {
        (None, offset) => offset.to_string(),
        (Some(name), 0) => name.to_owned(),
        (Some(name), offset @ 1..) => format!("{name} + {offset}"),
        (Some(name), offset) => format!("{name} - {}", offset.unsigned_abs()),
    }
}

/// One assignment of the varied params.
pub(super) struct Case {
    pub params: Vec<i64>,
    pub is_fitted: bool,
    /// The largest number in the rules.
    constant: i64,
}

impl Case {
    /// Whether positions up to `end` go well past the numbers in the rules.
    pub fn is_within(&self, end: i64) -> bool {
        self.constant <= 2 || self.constant <= end / 3
    }
}

pub(super) fn integers(assignment: &Assignment) -> Vec<i64> {
    let values = assignment.values.iter();
    values
        .filter_map(|(_, value)| if let Value::Int(value) = value { Some(*value) } else { None })
        .collect()
}

/// All of them, or if they are many, the first ones and an even spread of the rest.
fn spread(assignments: &[Assignment]) -> Vec<&Assignment> {
    let (first, rest) = assignments.split_at(assignments.len().min(MOST_CASES / 2));
    first.iter().chain(rest.iter().step_by(rest.len().div_ceil(MOST_CASES / 2).max(1))).collect()
}

/// The largest box with at most `points` points that has equal sides, where the ranges allow.
fn cube(ranges: &[RangeInclusive<i64>], points: usize) -> Vec<RangeInclusive<i64>> {
    let with_side = |side: usize| -> Vec<_> {
        let end = |range: &RangeInclusive<i64>| {
            range.start().saturating_add(side as i64 - 1).min(*range.end())
        };
        ranges.iter().map(|range| *range.start()..=end(range)).collect()
    };
    let (mut fitting, mut too_long) = (1usize, points.max(1) + 1);
    while too_long - fitting > 1 {
        let side = fitting.midpoint(too_long);
        *(if count_points(&with_side(side)) <= points { &mut fitting } else { &mut too_long }) =
            side;
    }
    with_side(fitting)
}
