//! How each rule of a game is run over its region.

use super::compile::{Lanes, compile};
use super::machine::{Machine, Routine};
use super::rays::{self, Rays};
use super::region::{Region, SHORT_ROW};
use super::survey::Survey;
use crate::base::diagnostic::counted;
use crate::base::error::Result;
use crate::language::eval::World;
use crate::language::program::Rule;
use crate::lower::{Lowerer, Order};

pub(super) struct Plan {
    /// By rule.
    pub rules: Vec<RulePlan>,
    pub rays: Option<Rays>,
    /// No state has more moves.
    pub most_moves: u64,
}

pub(super) struct RulePlan {
    /// For one state, at any time. Without it, the rule is left to the evaluator.
    pub single: Option<Routine>,
    pub in_order: InOrder,
}

/// What is done when states come in the order of their cells.
pub(super) enum InOrder {
    /// The same as at any time.
    Singly,
    InBatches(Routine),
    ByRays,
}

impl Plan {
    pub fn new(
        world: &World,
        regions: &[Region],
        own: usize,
        rules: &[Rule],
        survey: &Survey,
        machine: &mut Machine,
    ) -> Result<Self> {
        let region = &regions[own];
        let (mut plans, mut steps, mut most_moves) = (Vec::new(), Vec::new(), 0u64);
        for (rule, findings) in rules.iter().zip(&survey.0) {
            let rule = &Lowerer::new(world, Order::Free).rule(region.game, rule);
            let batched = compile(world, regions, own, rule, Lanes::States)?;
            let single = match &batched {
                Some(batched) => {
                    compile(world, regions, own, rule, Lanes::Cases(batched.widest_step()))?
                }
                None => None,
            };
            most_moves = most_moves
                .saturating_add(single.as_ref().map_or(u64::MAX, |single| single.most_moves));
            [&batched, &single]
                .into_iter()
                .flatten()
                .for_each(|compiled| machine.make_room_for(compiled.routine.needs));
            let rays = if findings.is_long { rays::directions(world, region, rule)? } else { None };
            // Across states, a long loop reads slices of earlier rows. Along a row, it would mostly
            // meet the batch's own states.
            let crosses_rows = findings.leaves_rows(region) && region.row_len >= SHORT_ROW;
            let in_order = match (rays, batched) {
                (Some(directions), _) => {
                    steps.extend(directions);
                    InOrder::ByRays
                }
                (None, Some(batched))
                    if crosses_rows || !findings.is_long || !batched.has_long_range() =>
                {
                    InOrder::InBatches(batched.routine)
                }
                _ => InOrder::Singly,
            };
            plans.push(RulePlan { single: single.map(|single| single.routine), in_order });
        }
        steps.sort_unstable();
        steps.dedup();
        let rays = if steps.is_empty() { None } else { Some(Rays::new(world, region, steps)?) };
        Ok(Self { rules: plans, rays, most_moves })
    }

    /// Whether each state in order needs work of its own.
    pub fn has_single_rules(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.in_order, InOrder::Singly))
    }

    pub fn describe(&self) -> String {
        let count =
            |test: fn(&RulePlan) -> bool| self.rules.iter().filter(|&rule| test(rule)).count();
        let ways = [
            (
                count(|rule| matches!(rule.in_order, InOrder::InBatches(_))),
                "run on many states at once",
            ),
            (
                count(|rule| {
                    matches!(rule, RulePlan { single: Some(_), in_order: InOrder::Singly })
                }),
                "run on many cases at once",
            ),
            (
                count(|rule| matches!(rule, RulePlan { single: None, in_order: InOrder::Singly })),
                "run one case at a time",
            ),
        ];
        let rays = self.rays.iter().map(|rays| {
            format!(
                "rays in {}, with a set of values for each line",
                counted(rays.direction_count(), "direction")
            )
        });
        let ways = ways
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, way)| format!("{} {way}", counted(*count, "rule")));
        std::iter::once("a dense table".to_owned())
            .chain(rays)
            .chain(ways)
            .collect::<Vec<_>>()
            .join("; ")
    }
}
