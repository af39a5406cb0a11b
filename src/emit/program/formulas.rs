//! Finds the periods and the conjectures that can stand in for a game's rules, and holds each to
//! the rules on small positions.

use std::collections::HashMap;
use std::rc::Rc;

use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::ranges::for_each_point;
use crate::base::table::{Entry, Measure};
use crate::conjecture::patterns::{Finding, challenge, largest_constant, with_point};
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
/// By the number of params: the largest value that each is fitted with.
const LARGEST_FITTED: [i64; 4] = [0, 12, 7, 6];
/// A formula in the params is also tried with the least of them at each of these.
const FAR_PARAMS: [i64; 3] = [29, 200, 1009];

/// A proved period, with the values up to where they first repeat.
pub(super) struct Law {
    pub repetition: Repetition,
    pub theorem: &'static str,
    pub is_outcome: bool,
    pub lowest: i64,
    pub values: Vec<i64>,
}

pub(super) struct Conjecture {
    pub formula: Formula,
    /// The params that it takes, and the values that it is claimed for.
    pub family: Family,
}

/// Values of some params, which are at least `least`.
#[derive(Clone, Default)]
pub(super) struct Family {
    pub params: Vec<GlobalId>,
    pub least: i64,
    /// If there is one, each param exceeds the one before by at least this.
    pub gap: Option<i64>,
}

/// What has been found for each game. It outlasts the passes, as the searches take time.
pub(super) struct Formulas {
    analysis: Analysis,
    may_conjecture: bool,
    laws: HashMap<(GameId, bool), Option<Rc<Law>>>,
    conjectures: HashMap<GameId, Option<Rc<Conjecture>>>,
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

    /// `open` are the params of the game that the judge block sets, all to integers.
    pub fn conjecture(
        &mut self,
        game: GameId,
        open: &[GlobalId],
    ) -> Result<Option<Rc<Conjecture>>> {
        if self.may_conjecture && !self.conjectures.contains_key(&game) {
            let mut families = self.families(open).into_iter();
            let found =
                families.find_map(|family| self.fit(game, family).transpose()).transpose()?;
            self.conjectures.insert(game, found.map(Rc::new));
        }
        Ok(self.conjectures.get(&game).cloned().flatten())
    }

    /// From the widest. The defaults show how the params are meant to compare.
    fn families(&self, open: &[GlobalId]) -> Vec<Family> {
        let default = |id: &GlobalId| match self.analysis.world.global(*id) {
            Ok(&Value::Int(value)) => value,
            _ => 0,
        };
        let mut params = open.to_vec();
        params.sort_by_key(default);
        let shapes: &[(i64, Option<i64>)] = match params.len() {
            0 => &[(0, None)],
            1 => &[(1, None), (2, None)],
            2 | 3 if default(&params[0]) == default(&params[1]) => {
                &[(1, None), (1, Some(0)), (1, Some(1))]
            }
            2 | 3 => &[(1, Some(0)), (1, Some(1)), (2, Some(1))],
            _ => &[],
        };
        shapes.iter().map(|&(least, gap)| Family { params: params.clone(), least, gap }).collect()
    }

    fn fit(&self, game: GameId, family: Family) -> Result<Option<Conjecture>> {
        let (largest, symbols) =
            (LARGEST_FITTED[family.params.len()], &self.analysis.world.program().symbols);
        let assignment = |values: &[i64]| {
            let names = family.params.iter().map(|id| symbols.globals[id.index()].name.clone());
            Assignment {
                values: names.zip(values.iter().map(|&value| Value::Int(value))).collect(),
            }
        };
        let mut cases: Vec<Vec<i64>> = Vec::new();
        for_each_point(
            &vec![family.least..=largest; family.params.len()],
            |values| -> Result<()> {
                let is_member =
                    values.is_sorted_by(|a, b| family.gap.is_none_or(|gap| a + gap <= *b));
                cases.extend(is_member.then(|| values.to_vec()));
                Ok(())
            },
        )?;
        let found = self.attempt(&mut self.scratch(game), u64::MAX, |scratch| {
            let assignments: Vec<Assignment> =
                cases.iter().map(|values| assignment(values)).collect();
            scratch.apply(&assignments[0])?;
            // A number in the rules beyond those tried may be where a param starts to act otherwise.
            if !family.params.is_empty() && largest_constant(&scratch.world, game) >= largest {
                return Ok(None);
            }
            let found = scratch.find_pattern(Measure::Value, &assignments)?;
            let Some(formula) = found.formula.or(found.outcome_formula) else { return Ok(None) };
            for least in FAR_PARAMS.into_iter().filter(|_| !family.params.is_empty()) {
                let far: Vec<i64> = (0..)
                    .take(family.params.len())
                    .map(|place| least * (1 + 2 * place) + place)
                    .collect();
                scratch.apply(&assignment(&far))?;
                if let Finding::Objection(_) = challenge(scratch, &formula, &far, 8)? {
                    return Ok(None);
                }
            }
            Ok(Some(formula))
        })?;
        let Some(formula) = found.flatten() else { return Ok(None) };
        let (params, mut scratch) = (&cases[cases.len() / 2], self.scratch(game));
        scratch.apply(&assignment(params))?;
        let at = |state: &[i64]| {
            with_point(formula.setting.signature(), state, params, |point| {
                formula
                    .at(point, Sieve::small(), self.analysis.world.budget())
                    .ok()??
                    .try_into()
                    .ok()
            })
        };
        let agrees = self.agrees(scratch, formula.is_outcome, &at)?;
        Ok(agrees.then_some(Conjecture { formula, family }))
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
                if Evaluator::new(world).stray_coordinate(game, &state)?.is_none() {
                    let (entry, _) =
                        scratch.answers.entry(world, game, &state, measure(is_outcome))?;
                    agrees &= claimed(&state).is_none_or(|value| number(&entry) == Some(value));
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
    states.sort_by_key(|state| state.iter().map(|&word| i128::from(word)).sum::<i128>());
    Ok(states)
}
