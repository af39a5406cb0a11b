//! A look at some moves from a few states of a box. It guides choices that affect only speed:
//! which way to run through the box, and what to spread over the lanes.

use super::region::{
    Heading, LIMIT, Nesting, Point, Ranges, Region, SHORT_ROW, SHORT_ROW_OF_SHORT_RULES,
};
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::ranges::{count_points, len_of};
use crate::language::eval::{CONTINUE, Evaluator, World};
use crate::language::program::{GameId, Rule};

const SAMPLES: u64 = 12;
/// A rule that needs more steps than this for some state counts as long.
const STEPS_PER_SAMPLE: u64 = 96;

/// A table by total may have this many cells for each state.
const MOST_SPREAD: u64 = 8;

/// By rule.
pub(super) struct Survey(pub Vec<Findings>);

#[derive(Default)]
pub(super) struct Findings {
    pub is_long: bool,
    /// For each part of a move that stays in the game, the sign of the change in each coordinate,
    /// and then that of their total.
    changes: Vec<Point>,
}

impl Survey {
    pub fn of(world: &World, game: GameId, rules: &[Rule], ranges: &Ranges) -> Result<Self> {
        let mut survey = Self(rules.iter().map(|_| Findings::default()).collect());
        for state in (0..SAMPLES).map(|sample| sample_of(ranges, sample)) {
            if super::interpret(world, || Evaluator::new(world).stray_coordinate(game, &state))?
                != Some(None)
            {
                continue;
            }
            for (rule, findings) in rules.iter().zip(&mut survey.0) {
                let moves = || {
                    world.for_each_move_by(
                        std::slice::from_ref(rule),
                        game,
                        &state,
                        &mut |option, _| {
                            for part in option.parts().filter(|part| part.game == game) {
                                let change = change_between(&state, part.state);
                                if !findings.changes.contains(&change) {
                                    findings.changes.push(change);
                                }
                            }
                            CONTINUE
                        },
                    )
                };
                let attempt = || world.budget().within(Allowance::Steps(STEPS_PER_SAMPLE), moves);
                findings.is_long |= super::interpret(world, attempt)? == Some(None);
            }
        }
        Ok(survey)
    }

    /// An order in which as few moves as may be lead to later cells.
    pub fn order(&self, ranges: &Ranges) -> Nesting {
        let changes = || self.0.iter().flat_map(|findings| &findings.changes);
        let (headings, ahead) = nest(ranges, Vec::new(), changes().collect());
        let lens = || ranges.iter().map(|range| len_of(range) as u64);
        let (longest, len) = lens().enumerate().max_by_key(|&(_, len)| len).unwrap_or((0, 1));
        let cells = count_points(ranges) as u64 / len * lens().sum::<u64>();
        let fits = lens().sum::<u64>() <= MOST_SPREAD * len && cells < LIMIT as u64 / 2;
        let of_total = |change: &Point| change[ranges.len()];
        if ahead > 0 && fits && changes().all(|change| of_total(change) <= 0) {
            let outermost = vec![Heading { axis: longest, descends: false }];
            let level = changes().filter(|change| of_total(change) == 0).collect();
            if let (headings, 0) = nest(ranges, outermost, level) {
                return Nesting { headings, is_by_total: true, short_row: SHORT_ROW };
            }
        }
        let has_long_rules = self.0.iter().any(|findings| findings.is_long);
        let short_row =
            if has_long_rules || ahead > 0 { SHORT_ROW } else { SHORT_ROW_OF_SHORT_RULES };
        Nesting { headings, is_by_total: false, short_row }
    }
}

fn change_between(from: &[i64], to: &[i64]) -> Point {
    let changes = || to.iter().zip(from).map(|(&to, &from)| i128::from(to) - i128::from(from));
    changes().chain([changes().sum()]).map(|change| change.signum() as i64).collect()
}

/// Adds the other axes inside `order`, and tells how many of the `open` changes then lead ahead.
fn nest(ranges: &Ranges, mut order: Vec<Heading>, mut open: Vec<&Point>) -> (Vec<Heading>, usize) {
    let mut ahead = 0;
    loop {
        let unused = (0..ranges.len()).filter(|&axis| order.iter().all(|used| used.axis != axis));
        let headings =
            unused.flat_map(|axis| [false, true].map(|descends| Heading { axis, descends }));
        let leading_ahead = |&Heading { axis, descends }: &Heading| {
            open.iter().filter(|change| change[axis] == if descends { -1 } else { 1 }).count()
        };
        // Long axes are kept for the inside, where they fill the lanes.
        let best = headings.min_by_key(|it| {
            (leading_ahead(it), len_of(&ranges[it.axis]) >= SHORT_ROW, it.descends)
        });
        let Some(best) = best else { return (order, ahead) };
        ahead += leading_ahead(&best);
        open.retain(|change| change[best.axis] == 0);
        order.push(best);
    }
}

impl Findings {
    /// Whether the rule seems to lead out of a state's row, and never along it.
    pub fn leaves_rows(&self, region: &Region) -> bool {
        let leaves = |change: &Point| {
            let column = |axis| if Some(axis) == region.rest { region.axes.len() } else { axis };
            region.nesting[region.row_axes..].iter().any(|&axis| change[column(axis)] != 0)
        };
        !self.changes.is_empty() && self.changes.iter().all(leaves)
    }
}

/// The two far corners, and then points scattered over the box.
fn sample_of(ranges: &Ranges, sample: u64) -> Point {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let coordinate = |(axis, range): (u64, &std::ops::RangeInclusive<i64>)| match sample {
        0 => *range.end(),
        1 => *range.start(),
        _ => {
            let mixed = (sample * 8 + axis).wrapping_mul(GOLDEN);
            let mixed = (mixed ^ mixed >> 29).wrapping_mul(GOLDEN) >> 32;
            range.start() + (mixed % len_of(range) as u64) as i64
        }
    };
    (0..).zip(ranges).map(coordinate).collect()
}
