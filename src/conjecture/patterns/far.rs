//! Tests a conjecture far beyond its sample: at larger numbers, longer lists and other params.
//!
//! A true formula agrees with itself: at any position it gives the mex of what it gives for the
//! options. That takes only one position's moves, so it can be asked wherever they are few. Where
//! the formula says nothing of an option, the position is computed, if that is quick.

use std::ops::RangeInclusive;

use super::states::{state_of, with_point};
use super::{constants, sampling};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::table::Measure;
use crate::exact::analysis::Analysis;
use crate::exact::answers::Answers;
use crate::formula::{Formula, Point, Sieve, scrambled};
use crate::language::eval::{BREAK, CONTINUE, Evaluator, World};
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// Numbers below 10^18, which is as far as a formula is promised to go.
const MOST_BITS: u32 = 59;
/// For the first series of positions of each kind. The others get an eighth of it.
const STEPS: u64 = 1 << 20;
/// Lists are tried up to this length, or further if the rules hold a large number.
const LONG: usize = 48;
/// A formula that held this far, and well past the numbers in the rules, is for any length.
const LONG_ENOUGH: usize = 10;

/// Each gives a number with about so many bits. Powers of two are where most patterns change.
const SERIES: [fn(u32) -> i64; 6] = [
    |bits| 1 << bits,
    |bits| (1 << bits) - 1,
    |bits| (1 << bits) + 1,
    |bits| 3i64.pow(bits * 5 / 8),
    |bits| (1..=i64::from(bits) / 3).product(),
    |bits| (1 << (bits - 1)) + scrambled(bits.into()) % (1 << (bits - 1)),
];
/// The least element of a long list, and how many values its elements take.
const FILLINGS: [(i64, i64); 3] = [(1, 1), (0, 2), (0, 4)];

pub(crate) enum Finding {
    /// Why the formula is not to be believed, in words for people.
    Objection(&'static str),
    /// It held on lists up to this length, which was too short to speak for longer ones.
    HoldsUpTo(usize),
    Holds,
}

/// Tries a formula under the params that `analysis` has now, which it takes as `params`. It gets
/// one of so many `shares` of the work.
pub(crate) fn challenge(
    analysis: &mut Analysis,
    formula: &Formula,
    params: &[i64],
    shares: usize,
) -> Result<Finding> {
    let refuted = Finding::Objection("the shortest that fits them fails at larger ones");
    let mut trial = Trial::new(analysis, formula, params);
    let (world, game) = (trial.world, trial.game);
    let steps = |series| if series == 0 { STEPS } else { STEPS / 8 } / shares as u64;
    let mut is_cut_short = false;
    for series in 0..SERIES.len() {
        let states: Vec<_> = (2..=MOST_BITS).map(|bits| trial.large(series, bits)).collect();
        let holds = || trial.holds_along(states.into_iter(), &mut |_| ());
        match world.budget().briefly(steps(series), holds)? {
            Some(false) => return Ok(refuted),
            tried => is_cut_short |= tried.is_none(),
        }
    }
    // Then even a long sample rests on the values of a few heaps, and those of the next few show
    // only at its square or beyond. A recurrence through the root says as much, and has been tested.
    let is_explained = formula.term.recurs_through_a_root() && trial.largest_heap >= 1 << 20;
    let has_tiny_options = trial.has_large_option == Some(false) && !is_explained;
    if is_cut_short && has_tiny_options && formula.setting.signature().is_heap() {
        let objection = "moves lead only to heaps so small that these say little of larger ones";
        return Ok(Finding::Objection(objection));
    } else if !formula.setting.space.has_list {
        return Ok(Finding::Holds);
    }
    let number = usize::try_from(constants::largest(world, game)).unwrap_or(usize::MAX).min(1000);
    let is_round = |len: usize| len <= 16 || len.is_multiple_of(len.next_power_of_two() / 8);
    let is_tried = |&len: &usize| is_round(len) || len.abs_diff(number) <= 2;
    let lengths: Vec<usize> = (2..=LONG.max(3 * number)).filter(is_tried).collect();
    let mut longest = 0;
    for (series, filling) in FILLINGS.into_iter().enumerate() {
        let states: Vec<_> = lengths.iter().map(|&len| trial.long(filling, len)).collect();
        let mut note = |index: usize| longest = longest.max(lengths[index]);
        let holds = || trial.holds_along(states.into_iter(), &mut note);
        if world.budget().briefly(steps(series), holds)? == Some(false) {
            return Ok(refuted);
        }
    }
    let is_long_enough = longest >= LONG_ENOUGH.max(2 * number + 2);
    Ok(if is_long_enough { Finding::Holds } else { Finding::HoldsUpTo(longest) })
}

/// What the rules make of a state, if the formula is right about its options.
pub(super) fn due(
    analysis: &mut Analysis,
    formula: &Formula,
    state: &[i64],
) -> Result<Option<u64>> {
    Ok(Trial::new(analysis, formula, &[]).due_at(state)?.0)
}

struct Trial<'a> {
    world: &'a World,
    game: GameId,
    answers: &'a mut dyn Answers,
    formula: &'a Formula,
    params: &'a [i64],
    /// Whether a heap had an option well above its square root, once one has been tried.
    has_large_option: Option<bool>,
    largest_heap: i64,
}

/// What a formula says of a position.
#[derive(Clone, Copy, PartialEq)]
enum Said {
    Value(u64),
    /// It is about other positions.
    Nothing,
    /// It should have a value, and has none.
    Undefined,
}

impl<'a> Trial<'a> {
    fn new(analysis: &'a mut Analysis, formula: &'a Formula, params: &'a [i64]) -> Self {
        let (world, game, answers) = (&analysis.world, analysis.selected, &mut *analysis.answers);
        Self { world, game, answers, formula, params, has_large_option: None, largest_heap: 0 }
    }

    fn large(&self, series: usize, bits: u32) -> Vec<i64> {
        let seed = u64::from(bits) << 16 | (series as u64) << 8;
        let element = |place: u32| scrambled(seed + u64::from(place)) % (2 << (bits / 6));
        // A recurrence may take as many steps as a steady coordinate is large.
        let number = |index| match self.formula.setting.space.steady.contains(&index) {
            true => bits.into(),
            false => SERIES[(series + index) % SERIES.len()](bits),
        };
        self.state(&number, (0..6 + bits % 6).map(element).collect())
    }

    fn long(&self, (least, count): (i64, i64), len: usize) -> Vec<i64> {
        let element = |place| least + scrambled((len << 16 | place) as u64) % count;
        self.state(&|index| (len + index) as i64 % 4, (0..len).map(element).collect())
    }

    fn state(&self, number: &dyn Fn(usize) -> i64, mut list: Vec<i64>) -> Vec<i64> {
        let setting = &self.formula.setting;
        let coordinate = |(index, range): (usize, &RangeInclusive<i64>)| {
            let (x, width) = (number(index), range.end().saturating_sub(*range.start()));
            if range.contains(&x) { x } else { range.start() + x % width.saturating_add(1).max(1) }
        };
        let ints: Vec<i64> = setting.space.coordinates.iter().enumerate().map(coordinate).collect();
        if setting.lists.is_ordered() {
            list.sort_unstable();
        }
        setting.lists.member(&mut list);
        state_of(Point { ints: &setting.pins.filled(&ints), list: &list }, setting.signature())
    }

    /// Whether the formula holds at all the states. `note` hears of each that put it to the test.
    fn holds_along(
        &mut self,
        states: impl Iterator<Item = Vec<i64>>,
        note: &mut dyn FnMut(usize),
    ) -> Result<bool> {
        for (index, state) in states.enumerate() {
            match self.holds_at(&state, true) {
                Ok(Some(false)) => return Ok(false),
                Ok(Some(true)) => note(index),
                // Rules need not make sense at a position that nobody asked about.
                Err(error) if !error.is_invalid() && !error.is_overflow() => return Err(error),
                _ => {}
            }
        }
        Ok(true)
    }

    /// `None` if it does not apply. Lost positions are rare and test most, so if it `goes_on`, the
    /// one that a winning move leads to is tried too.
    fn holds_at(&mut self, state: &[i64], goes_on: bool) -> Result<Option<bool>> {
        let (world, game) = (self.world, self.game);
        let own = self.of_part(Part { game, state, copies: 1 })?;
        if own == Said::Nothing || Evaluator::new(world).stray_coordinate(game, state)?.is_some() {
            return Ok(None);
        }
        let (due, lost) = self.due_at(state)?;
        let holds = due.map(Said::Value) == Some(own);
        match lost.filter(|_| holds && goes_on) {
            Some(lost) => Ok(self.holds_at(&lost, false)?.or(Some(true))),
            None => Ok(Some(holds)),
        }
    }

    /// The value that follows from the options, and one of them that is lost.
    fn due_at(&mut self, state: &[i64]) -> Result<(Option<u64>, Option<Vec<i64>>)> {
        let (world, game, is_outcome) = (self.world, self.game, self.formula.is_outcome);
        let (mut values, mut gap, mut lost, mut largest) = (MeteredVec::default(), None, None, 0);
        world.for_each_move(game, state, &mut |option, _| {
            largest = option.parts().flat_map(|part| part.state).copied().fold(largest, i64::max);
            let said = self.of_sum(option)?;
            let Said::Value(value) = said else {
                gap = Some(said);
                return BREAK;
            };
            values.push(value, world.budget())?;
            if value == 0 && lost.is_none() {
                lost = option.lone().map(|part| part.state.to_vec());
            }
            // One move to a lost position settles who wins.
            if value == 0 && is_outcome { BREAK } else { CONTINUE }
        })?;
        self.largest_heap = self.largest_heap.max(state[0]);
        if state[0] >= 64 {
            *self.has_large_option.get_or_insert_default() |= largest > 2 * state[0].isqrt();
        }
        let due = match gap {
            Some(Said::Undefined) => None,
            // With cycles a value is not a plain mex.
            None if !world.program().loopy => Some(self.mex(&mut values)),
            _ => {
                let measure = if is_outcome { Measure::Outcome } else { Measure::Value };
                let (entry, _) = self.answers.entry(world, game, state, measure)?;
                sampling::number(&entry).map(|value| value as u64)
            }
        };
        Ok((due, lost))
    }

    /// What a position is worth, by the definition, if its options have these values.
    fn mex(&self, values: &mut [u64]) -> u64 {
        values.sort_unstable();
        let mex = values.iter().fold(0, |mex, &value| mex + u64::from(value == mex));
        match mex {
            _ if values.is_empty() => self.formula.setting.misere.into(),
            _ if self.formula.is_outcome => mex.min(1),
            _ => mex,
        }
    }

    fn of_sum(&self, option: &Sum) -> Result<Said> {
        let is_misere = self.formula.setting.misere;
        if option.len() == 0 {
            return Ok(Said::Value(is_misere.into()));
        } else if option.lone().is_none() && (is_misere || self.formula.is_outcome) {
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
        self.world.budget().tick(3 * part.state.len() as u64)?;
        if part.game != self.game {
            return Ok(Said::Nothing);
        }
        let said = |point: Point| match self.formula.covers(point) {
            true => Ok(self
                .formula
                .at(point, Sieve::small(), self.world.budget())?
                .map_or(Said::Undefined, Said::Value)),
            false => Ok(Said::Nothing),
        };
        with_point(self.formula.setting.signature(), part.state, self.params, said)
    }
}
