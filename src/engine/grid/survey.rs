//! A look at some moves from a few states of a box. It guides choices that affect only speed:
//! which way to run through the box, and what to spread over the lanes.

use super::region::{Heading, Point, Ranges, Region, SHORT_ROW};
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::ranges::len_of;
use crate::language::eval::{CONTINUE, Evaluator, World};
use crate::language::program::{GameId, Rule};

const SAMPLES: u64 = 12;
/// A rule that needs more steps than this for some state counts as long.
const STEPS_PER_SAMPLE: u64 = 96;

/// By rule.
pub(super) struct Survey(pub Vec<Findings>);

#[derive(Default)]
pub(super) struct Findings {
    pub is_long: bool,
    /// For each part of a move that stays in the game, the sign of the change in each coordinate.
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
                                let change = part
                                    .state
                                    .iter()
                                    .zip(&state)
                                    .map(|(to, from)| to.cmp(from) as i64)
                                    .collect();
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

    /// An order of the axes, outermost first, in which as few moves as may be lead to later cells.
    pub fn order(&self, ranges: &Ranges) -> Vec<Heading> {
        let mut open: Vec<&Point> = self.0.iter().flat_map(|findings| &findings.changes).collect();
        let mut order: Vec<Heading> = Vec::new();
        loop {
            let unused =
                (0..ranges.len()).filter(|&axis| order.iter().all(|used| used.axis != axis));
            let headings =
                unused.flat_map(|axis| [false, true].map(|descends| Heading { axis, descends }));
            let best = headings.min_by_key(|&Heading { axis, descends }| {
                let forward = if descends { -1 } else { 1 };
                // Long axes are kept for the inside, where they fill the lanes.
                let is_long = len_of(&ranges[axis]) >= SHORT_ROW;
                (open.iter().filter(|change| change[axis] == forward).count(), is_long, descends)
            });
            let Some(best) = best else { return order };
            open.retain(|change| change[best.axis] == 0);
            order.push(best);
        }
    }
}

impl Findings {
    /// Whether the rule seems to lead out of a state's row, and never along it.
    pub fn leaves_rows(&self, region: &Region) -> bool {
        let leaves = |change: &Point| {
            region.nesting[region.row_axes..].iter().any(|&axis| change[axis] != 0)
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
