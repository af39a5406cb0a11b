//! Finds the periods and the conjectures that can stand in for a game's rules, and holds each to
//! the rules on small positions.

use std::collections::HashMap;
use std::rc::Rc;

use crate::base::answer::Outcome;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::ranges::for_each_point;
use crate::base::table::{Entry, Measure};
use crate::conjecture::formula_for_judge;
use crate::conjecture::patterns::{Finding, challenge, with_point};
use crate::engine::period::{Period, Repetition, Search, Theorem};
use crate::engine::shape::HeapShape;
use crate::exact::analysis::Analysis;
use crate::formula::{Formula, Sieve};
use crate::input::variation::Assignment;
use crate::language::eval::{Evaluator, Value};
use crate::language::program::{GameId, GlobalId};
use crate::language::state::ListOrder;

const STEPS_FOR_A_PROOF: u64 = 1 << 27;
const STEPS_FOR_A_CHECK: u64 = 1 << 17;
const LARGEST_HEAP: i64 = 1 << 20;
/// A formula in the params is tried with the least of them at each of these.
const TRIED_PARAMS: [i64; 4] = [2, 29, 200, 1009];

/// A proved period, with the values up to where they first repeat.
pub(super) struct Law {
    pub repetition: Repetition,
    pub theorem: &'static str,
    pub is_outcome: bool,
    pub lowest: i64,
    pub values: Vec<i64>,
}

/// What has been found for each game. It outlasts the passes, as the searches take time.
pub(super) struct Formulas {
    analysis: Analysis,
    may_conjecture: bool,
    laws: HashMap<(GameId, bool), Option<Rc<Law>>>,
    conjectures: HashMap<(GameId, bool), Option<Rc<Formula>>>,
}

impl Formulas {
    pub fn new(analysis: &Analysis) -> Self {
        let may_conjecture = analysis.answers.assumptions().is_some();
        Self {
            analysis: analysis.fork(),
            may_conjecture,
            laws: HashMap::new(),
            conjectures: HashMap::new(),
        }
    }

    pub fn takes_shortcuts(&self) -> bool {
        !self.analysis.answers.exact().is_reference
    }

    fn scratch(&self, game: GameId) -> Analysis {
        Analysis::beside(&self.analysis.world, game, self.analysis.is_misere())
    }

    /// A failure of work that nobody asked for only means that there is no result.
    fn attempt<T>(
        &self,
        scratch: &mut Analysis,
        steps: u64,
        work: impl FnOnce(&mut Analysis) -> Result<T>,
    ) -> Result<Option<T>> {
        let attempt = scratch.world.budget().open(Allowance::Steps(steps));
        let result = work(scratch);
        scratch
            .world
            .budget()
            .close(attempt, result)
            .or_else(|_| self.analysis.world.budget().check().map(|()| None))
    }

    pub fn law(
        &mut self,
        game: GameId,
        shape: &HeapShape,
        is_outcome: bool,
    ) -> Result<Option<Rc<Law>>> {
        if !self.laws.contains_key(&(game, is_outcome)) {
            let law = self.prove(game, shape, is_outcome)?;
            self.laws.insert((game, is_outcome), law.map(Rc::new));
        }
        Ok(self.laws[&(game, is_outcome)].clone())
    }

    fn prove(&self, game: GameId, shape: &HeapShape, is_outcome: bool) -> Result<Option<Law>> {
        let (measure, lowest) = (measure(is_outcome), shape.lowest);
        if Theorem::of(shape).is_none() {
            return Ok(None);
        }
        let law = self.attempt(&mut self.scratch(game), STEPS_FOR_A_PROOF, |scratch| {
            let found =
                scratch.period(measure, Search::UpTo(lowest.saturating_add(LARGEST_HEAP)))?;
            let Period { repetition: Some(repetition), theorem: Some(theorem), .. } = found else {
                return Ok(None);
            };
            let last = repetition.preperiod.saturating_add_unsigned(repetition.period - 1);
            if last - lowest > LARGEST_HEAP {
                return Ok(None);
            }
            let values = scratch
                .table(&[lowest..=last], measure)?
                .entries()
                .map(|entry| number(&entry))
                .collect::<Option<_>>();
            Ok(values.map(|values| Law { repetition, theorem, is_outcome, lowest, values }))
        })?;
        let Some(law) = law.flatten() else { return Ok(None) };
        let agrees = self.agrees(self.scratch(game), is_outcome, &|state| {
            let Repetition { preperiod, period, saltus, .. } = law.repetition;
            let rounds = (state[0] - preperiod).max(0) / period as i64;
            let value = law
                .values
                .get(usize::try_from(state[0] - rounds * period as i64 - lowest).ok()?)?;
            Some(value + rounds * saltus as i64)
        })?;
        Ok(agrees.then_some(law))
    }

    /// `open` are the params of the game that the judge block sets, all to integers. If
    /// `is_outcome`, a formula for who wins will do.
    pub fn conjecture(
        &mut self,
        game: GameId,
        open: &[GlobalId],
        is_outcome: bool,
    ) -> Result<Option<Rc<Formula>>> {
        if self.may_conjecture && !self.conjectures.contains_key(&(game, is_outcome)) {
            let mut found =
                formula_for_judge(&self.analysis, game, open, measure(is_outcome))?.map(Rc::new);
            if let Some(formula) = &found
                && !self.stands(formula)?
            {
                found = None;
            }
            if found.as_ref().is_some_and(|formula| !formula.is_outcome) {
                self.conjectures.insert((game, false), found.clone());
            }
            self.conjectures.insert((game, is_outcome), found);
        }
        Ok(self.conjectures.get(&(game, is_outcome)).cloned().flatten())
    }

    /// Whether a formula passes under small and large params, as far as it is claimed for them.
    fn stands(&self, formula: &Formula) -> Result<bool> {
        let (setting, budget) = (&formula.setting, self.analysis.world.budget());
        let rising = |least: i64| {
            Vec::from_iter((0..).take(setting.varied.len()).map(|at| least * (1 + 2 * at) + at))
        };
        let mut cases: Vec<Vec<i64>> = TRIED_PARAMS.map(rising).into();
        cases.extend(cases.clone().into_iter().map(|params| params.into_iter().rev().collect()));
        cases.arrange();
        cases.dedup();
        for params in &cases {
            let values = setting.varied.iter().cloned().zip(params.iter().copied().map(Value::Int));
            let mut scratch = self.scratch(setting.game);
            scratch.apply(&Assignment { values: values.collect() })?;
            let at = |state: &[i64]| {
                with_point(setting.signature(), state, params, |point| {
                    formula.at(point, Sieve::small(), budget).ok()??.try_into().ok()
                })
            };
            if !small_states(&scratch)
                .is_ok_and(|states| states.iter().any(|state| at(state).is_some()))
            {
                continue;
            }
            // The search has done as much under the params that the file fixes.
            let far = |scratch: &mut Analysis| challenge(scratch, formula, params, 8);
            let is_refuted = !params.is_empty()
                && matches!(
                    self.attempt(&mut scratch, u64::MAX, far)?,
                    Some(Finding::Objection(_))
                );
            if is_refuted || !self.agrees(scratch, formula.is_outcome, &at)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same as [`Self::agrees`], for values under the params as they are.
    pub fn holds(&self, game: GameId, value: &dyn Fn(&[i64]) -> Option<i64>) -> Result<bool> {
        self.agrees(self.scratch(game), false, value)
    }

    /// Whether `claimed`, where it says anything, gives what the definition does for small states.
    fn agrees(
        &self,
        mut scratch: Analysis,
        is_outcome: bool,
        claimed: &dyn Fn(&[i64]) -> Option<i64>,
    ) -> Result<bool> {
        scratch.answers.exact_mut().use_reference();
        let mut agrees = true;
        self.attempt(&mut scratch, STEPS_FOR_A_CHECK, |scratch| {
            for state in small_states(scratch)? {
                let (world, game) = (&scratch.world, scratch.selected);
                let Some(value) = claimed(&state) else { continue };
                if Evaluator::new(world).stray_coordinate(game, &state)?.is_none() {
                    let (entry, _) =
                        scratch.answers.entry(world, game, &state, measure(is_outcome))?;
                    agrees &= number(&entry) == Some(value);
                }
            }
            Ok(())
        })?;
        Ok(agrees)
    }
}

fn measure(is_outcome: bool) -> Measure {
    if is_outcome { Measure::Outcome } else { Measure::Value }
}

fn number(entry: &Entry) -> Option<i64> {
    match entry {
        Entry::Value(value) => u64::from(*value).try_into().ok(),
        Entry::Outcome(outcome) => Some((*outcome == Outcome::Win).into()),
        _ => None,
    }
}

/// As words, the smallest first. Some may be out of range.
fn small_states(analysis: &Analysis) -> Result<Vec<Vec<i64>>> {
    let (coordinates, axes) =
        (analysis.world.program().signature(analysis.selected).coordinates(), analysis.axes()?);
    let reach = match coordinates.len() {
        1 => 120,
        2 => 12,
        3 | 4 => 4,
        _ => 1,
    };
    let mut states = vec![Vec::new()];
    for (at, (_, kind)) in coordinates.iter().enumerate().take(12) {
        let lowest = axes.get(at).map_or(0, |axis| *axis.range.start());
        let mut fields: Vec<Vec<i64>> = Vec::new();
        match kind.as_list() {
            None => fields.extend((lowest..=lowest.saturating_add(reach)).map(|value| vec![value])),
            Some(order) => (0..=3).try_for_each(|len| {
                for_each_point(&vec![0..=3; len], |list| -> Result<()> {
                    let is_state = order == ListOrder::Kept || list.is_sorted();
                    fields.extend(is_state.then(|| [&[len as i64], list].concat()));
                    Ok(())
                })
            })?,
        }
        states = states
            .iter()
            .flat_map(|state| fields.iter().map(move |field| [&state[..], field].concat()))
            .collect();
    }
    states.retain(|_| coordinates.len() <= 12);
    states.arrange_by_key(|state| state.iter().map(|&word| i128::from(word)).sum::<i128>());
    Ok(states)
}
