//! Looks for a winning move along a loop that is too long to run through.
//!
//! A winning move is where two quantities meet: the value and the one wanted, or the sides of a
//! comparison in the formula. So each such pair is bisected, and matched bit by bit.

use super::Conjecturing;
use super::moves::Goal;
use super::preimages::{self, NEARBY};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::exact::moves::Choice;
use crate::formula::{Point, Term};
use crate::language::eval::{BREAK, CONTINUE, Loop, World};
use crate::language::position::Position;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

const STEPS_PER_CLAUSE: u64 = 1 << 24;
const STEPS_TO_CLIMB: u64 = 1 << 24;
/// At each step of the loop, only so many moves of the loops inside it are looked at.
const LANES: usize = 2;
const MOST_HEAPS: usize = 64;

/// Two quantities that should be equal.
type Pair = Option<(i128, i128)>;

pub(super) fn choice(world: &World, option: &Sum, line: usize, main: GameId) -> Choice {
    Choice { to: Position::new(world, option, main).sorted(), line }
}

impl Conjecturing {
    pub(super) fn probe(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
        main: GameId,
    ) -> Result<Option<Choice>> {
        let heaps = self.likely_heaps(world, part, goal)?;
        let rules = world.program().rules(part.game).into_iter().flat_map(|rules| &rules.rules);
        let mut found = None;
        for clause in rules.flat_map(|rule| (0..rule.clauses.len()).rev().map(move |at| (rule, at)))
        {
            world.budget().briefly(STEPS_PER_CLAUSE, || {
                world.for_each_loop(clause, part.game, part.state, &mut |along| {
                    let mut probe =
                        Probe { trusting: self, world, along, goal, main, lane: 0, found: None };
                    probe.run(&heaps)?;
                    found = probe.found;
                    if found.is_some() { BREAK } else { CONTINUE }
                })
            })?;
            if found.is_some() {
                break;
            }
        }
        Ok(found)
    }

    fn likely_heaps(&mut self, world: &World, part: Part, goal: Goal) -> Result<Vec<i64>> {
        let guess = self.guesses.of(world, part)?;
        let Some(guess) = guess.filter(|_| world.program().signature(part.game).is_heap()) else {
            return Ok(Vec::new());
        };
        if guess.formula.term.short_step().is_some() {
            return Ok(Vec::from_iter(self.climbed_heap(world, part, goal)?.map(|(_, heap)| heap)));
        }
        Ok(guess.with_point(part, |from| preimages::heaps(&guess.formula.term, from, goal.value())))
    }

    /// If the formula takes short steps, along which coordinate, and what that is in an option that meets the goal.
    pub(super) fn climbed_heap(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
    ) -> Result<Option<(usize, i64)>> {
        let guess = self.guesses.of(world, part)?;
        let Some(guess) = guess.filter(|it| it.formula.term.short_step().is_some()) else {
            return Ok(None);
        };
        let (formula, budget) = (&guess.formula.term, world.budget());
        let climb = |from: Point| preimages::climb(formula, from, goal.value(), budget);
        Ok(budget.briefly(STEPS_TO_CLIMB, || guess.with_point(part, climb))?.flatten())
    }

    /// The first is the last number of the option, with no mark. The second is its value.
    fn pairs(&mut self, world: &World, option: &Sum, goal: Goal) -> Result<Vec<Pair>> {
        let Some(last) = option.parts().last() else { return Ok(Vec::new()) };
        let value = self
            .quick_verdict(world, option, goal.need())?
            .and_then(|verdict| verdict.value)
            .map(u64::from);
        let mut pairs = vec![
            last.state.last().map(|&word| (word.into(), 0)),
            value.map(|value| (value.into(), goal.value().into())),
        ];
        if let Some(guess) = self.guesses.of(world, last)? {
            let formula = &guess.formula.term;
            guess.with_point(last, |point| {
                pairs.extend(formula.parts().into_iter().filter_map(|part| match part {
                    Term::Compare(_, a, b) => {
                        Some(formula.part_at(a, point).zip(formula.part_at(b, point)))
                    }
                    Term::Rank(..) => Some(formula.part_at(part, point).map(|rank| (rank % 2, 0))),
                    _ => None,
                }));
            });
        }
        Ok(pairs)
    }
}

struct Probe<'p, 'l, 'w> {
    trusting: &'p mut Conjecturing,
    world: &'p World,
    along: &'p mut Loop<'l, 'w>,
    goal: Goal,
    main: GameId,
    /// Which of the moves at a step is followed.
    lane: usize,
    /// Once this is set, all that is left to do ends at once.
    found: Option<Choice>,
}

impl Probe<'_, '_, '_> {
    fn run(&mut self, heaps: &[i64]) -> Result<()> {
        let last = self.along.len() as i128 - 1;
        let powers = (0..63).flat_map(|shift| [0, 1].map(|less| (1i128 << shift) - less));
        let mut grid: Vec<i128> = powers
            .flat_map(|step| [step, last - step])
            .chain((0..=32).map(|i| last * i / 32))
            .collect();
        grid.retain(|step| (0..=last).contains(step));
        grid.arrange();
        grid.dedup();
        for lane in 0..LANES {
            self.lane = lane;
            let seen = grid
                .iter()
                .map(|&step| Ok((step, self.look(step)?)))
                .collect::<Result<Vec<_>>>()?;
            for index in 1..seen.iter().map(|(_, pairs)| pairs.len()).max().unwrap_or(0) {
                self.bisect_all(&seen, index, 0)?;
                self.match_bits(0, index)?;
                self.match_bits(last, index)?;
            }
            for &heap in heaps.iter().take(MOST_HEAPS) {
                self.bisect_all(&seen, 0, heap.into())?;
            }
        }
        Ok(())
    }

    /// The pairs at a step, or none if it has no move. Notes a move that wins.
    fn look(&mut self, step: i128) -> Result<Vec<Pair>> {
        let Self { trusting, world, along, goal, main, lane, found } = self;
        let (mut pairs, mut seen) = (Vec::new(), 0);
        let step = u64::try_from(step).ok().filter(|&step| step < along.len() && found.is_none());
        let Some(step) = step else { return Ok(pairs) };
        along.for_each_move_at(step, &mut |option, origin| {
            seen += 1;
            if seen <= *lane {
                return CONTINUE;
            }
            match trusting.meets(world, option, *goal)? {
                Some(true) => *found = Some(choice(world, option, origin.line, *main)),
                _ => pairs = trusting.pairs(world, option, *goal)?,
            }
            BREAK
        })?;
        Ok(pairs)
    }

    /// Closes in on each place where a pair's difference passes `mark`.
    fn bisect_all(&mut self, seen: &[(i128, Vec<Pair>)], index: usize, mark: i128) -> Result<()> {
        let side =
            |pairs: &[Pair]| pairs.get(index).copied().flatten().map(|(a, b)| (a - b).cmp(&mark));
        let crossings = seen.windows(2).filter(|ends| side(&ends[0].1) != side(&ends[1].1));
        for ends in crossings {
            let (mut low, mut high) = (ends[0].0, ends[1].0);
            while high - low > 1 {
                let middle = low.midpoint(high);
                if side(&self.look(middle)?) == side(&ends[0].1) {
                    low = middle
                } else {
                    high = middle
                }
            }
            (low - i128::from(NEARBY)..=high + i128::from(NEARBY))
                .try_for_each(|step| self.look(step).map(drop))?;
        }
        Ok(())
    }

    /// Puts right the highest bit in which a pair differs, again and again. That works when the step
    /// comes into it by xor, as a Nim heap does.
    fn match_bits(&mut self, mut step: i128, index: usize) -> Result<()> {
        let mut difference = |step| {
            Ok::<_, crate::Error>(
                self.look(step)?.get(index).copied().flatten().map(|(a, b)| a ^ b),
            )
        };
        let Some(mut left) = difference(step)? else { return Ok(()) };
        while let Some(place) = left.checked_ilog2() {
            let mut best = (left, step);
            for next in [step - (1 << place), step + (1 << place)] {
                best = difference(next)?.map_or(best, |after| best.min((after, next)));
            }
            if best.0 >> place != 0 {
                break;
            }
            (left, step) = best;
        }
        Ok(())
    }
}
