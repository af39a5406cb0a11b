//! Tests a conjecture far beyond its sample, where no value can be computed.
//!
//! A true formula agrees with itself: at any position it gives the mex of what it gives for the
//! options. That takes only one position's moves, so it can be asked wherever they are few.

use std::ops::RangeInclusive;

use super::sampling::{Plan, integers};
use super::states::{state_of, with_point};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::exact::analysis::Analysis;
use crate::formula::{Lists, Point, Space, Term};
use crate::language::eval::{BREAK, CONTINUE, Evaluator};
use crate::language::sum::{Part, Sum};

/// Numbers below 10^18, which is as far as a formula is promised to go.
const MOST_BITS: u32 = 59;
/// For the first series of positions. Powers of two are where most patterns change.
const STEPS: u64 = 1 << 20;
const STEPS_PER_OTHER_SERIES: u64 = 1 << 17;
/// Under how many assignments of the params, from the last. Two have both parities.
const CASES: usize = 2;

/// Each gives a number with about so many bits.
const SERIES: [fn(u32) -> i64; 6] = [
    |bits| 1 << bits,
    |bits| (1 << bits) - 1,
    |bits| (1 << bits) + 1,
    |bits| 3i64.pow(bits * 5 / 8),
    |bits| (1..=i64::from(bits) / 3).product(),
    |bits| (1 << (bits - 1)) + scrambled(bits.into()) % (1 << (bits - 1)),
];

impl Analysis {
    /// What is wrong with a term that fits its sample, in words for people, if anything is.
    pub(super) fn far_objection(
        &mut self,
        term: &Term,
        space: &Space,
        plan: &Plan,
    ) -> Result<Option<&'static str>> {
        // With cycles a value is not a plain mex.
        if self.world.program().loopy {
            return Ok(None);
        }
        let cases = plan.assignments.len().min(CASES);
        for assignment in plan.assignments.iter().rev().take(cases) {
            self.apply(assignment)?;
            let (params, reach) = (integers(assignment), Reach::default());
            let mut claim = Claim { solver: self, term, space, lists: plan.lists, params, reach };
            let mut is_cut_short = false;
            for series in 0..SERIES.len() {
                let steps = if series == 0 { STEPS } else { STEPS_PER_OTHER_SERIES } / cases as u64;
                match self.world.budget().briefly(steps, || claim.fails_along(series))? {
                    Some(true) => {
                        return Ok(Some("the shortest that fits them fails at larger ones"));
                    }
                    tried => is_cut_short |= tried.is_none(),
                }
            }
            if is_cut_short && self.is_one_heap() && claim.reach.has_only_tiny_options() {
                return Ok(Some(
                    "moves lead only to heaps so small that these say little of larger ones",
                ));
            }
        }
        Ok(None)
    }
}

/// How large the options were, of the heaps that were tried.
#[derive(Default)]
struct Reach {
    has_tried: bool,
    has_large_option: bool,
}

impl Reach {
    fn note(&mut self, heap: i64, largest_option: i64) {
        if heap >= 64 {
            self.has_tried = true;
            self.has_large_option |= largest_option > 2 * heap.isqrt();
        }
    }

    /// Then even a long sample rests on the values of a few heaps, and those of the next few show
    /// only at its square or beyond.
    fn has_only_tiny_options(&self) -> bool {
        self.has_tried && !self.has_large_option
    }
}

struct Claim<'a> {
    solver: &'a Analysis,
    term: &'a Term,
    space: &'a Space,
    lists: Lists,
    params: Vec<i64>,
    reach: Reach,
}

/// What a claim says of a position.
enum Said {
    Value(u64),
    /// It is about other positions.
    Nothing,
    /// It should have a value, and has none.
    Undefined,
}

impl Claim<'_> {
    fn fails_along(&mut self, series: usize) -> Result<bool> {
        for bits in 2..=MOST_BITS {
            match self.fails_at(&self.state(series, bits)) {
                // Rules need not make sense at a position that nobody asked about.
                Err(error) if error.is_invalid() || error.is_overflow() => {}
                Ok(false) => {}
                other => return other,
            }
        }
        Ok(false)
    }

    fn state(&self, series: usize, bits: u32) -> Vec<i64> {
        let coordinate = |(index, range): (usize, &RangeInclusive<i64>)| {
            // A recurrence may take as many steps as a steady coordinate is large.
            let x = match self.space.steady.contains(&index) {
                true => bits.into(),
                false => SERIES[(series + index) % SERIES.len()](bits),
            };
            let width = range.end().saturating_sub(*range.start()).saturating_add(1);
            if range.contains(&x) { x } else { range.start() + x % width.max(1) }
        };
        let ints: Vec<i64> = self.space.coordinates.iter().enumerate().map(coordinate).collect();
        let seed = u64::from(bits) << 16 | (series as u64) << 8;
        let element = |place: u32| scrambled(seed + u64::from(place)) % (2 << (bits / 6));
        let mut list: Vec<i64> = (0..6 + bits % 6).map(element).collect();
        if self.lists.is_ordered() {
            list.sort_unstable();
        }
        self.lists.member(&mut list);
        let signature = self.solver.world.program().signature(self.solver.selected);
        state_of(Point { ints: &ints, list: &list }, signature.coordinates())
    }

    /// Whether what is claimed for a state is not what follows from the claims for its options.
    fn fails_at(&mut self, state: &[i64]) -> Result<bool> {
        let (world, game) = (&self.solver.world, self.solver.selected);
        if Evaluator::new(world).stray_coordinate(game, state)?.is_some() {
            return Ok(false);
        }
        let (mut values, mut gap, mut largest) = (MeteredVec::default(), None, 0);
        world.for_each_move(game, state, &mut |option, _| {
            largest = option.parts().flat_map(|part| part.state).copied().fold(largest, i64::max);
            match self.of_sum(option)? {
                // One move to a lost position settles who wins.
                Said::Value(0) if self.space.is_outcome => {
                    values.push(0, world.budget()).and(BREAK)
                }
                Said::Value(value) => values.push(value, world.budget()).and(CONTINUE),
                other => {
                    gap = Some(other);
                    BREAK
                }
            }
        })?;
        self.reach.note(state[0], largest);
        let own = gap.map_or_else(|| self.of_part(Part { game, state, copies: 1 }), Ok)?;
        Ok(match own {
            Said::Value(value) => value != self.due(&mut values),
            Said::Nothing => false,
            Said::Undefined => true,
        })
    }

    /// What a position is worth, by the definition, if its options have these values.
    fn due(&self, values: &mut [u64]) -> u64 {
        values.sort_unstable();
        let mex = values.iter().fold(0, |mex, &value| mex + u64::from(value == mex));
        match mex {
            _ if values.is_empty() => self.solver.is_misere().into(),
            _ if self.space.is_outcome => mex.min(1),
            _ => mex,
        }
    }

    fn of_sum(&self, option: &Sum) -> Result<Said> {
        let is_misere = self.solver.is_misere();
        if option.len() == 0 {
            return Ok(Said::Value(is_misere.into()));
        } else if option.lone().is_none() && (is_misere || self.space.is_outcome) {
            return Ok(Said::Nothing);
        }
        let mut total = 0;
        for part in option.parts().filter(|part| part.copies % 2 == 1) {
            match self.of_part(part)? {
                Said::Value(value) => total ^= value,
                other => return Ok(other),
            }
        }
        Ok(Said::Value(total))
    }

    fn of_part(&self, part: Part) -> Result<Said> {
        let world = &self.solver.world;
        world.budget().tick(4 * part.state.len() as u64)?;
        if part.game != self.solver.selected {
            return Ok(Said::Nothing);
        }
        Ok(with_point(world, part, &self.params, |point| match self.lists.contains(point.list) {
            true => (self.term.at(point).and_then(|value| value.try_into().ok()))
                .map_or(Said::Undefined, Said::Value),
            false => Said::Nothing,
        }))
    }
}

/// Not negative, and with no pattern in its bits.
fn scrambled(seed: u64) -> i64 {
    let luck = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((luck ^ luck >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 5) as i64
}
