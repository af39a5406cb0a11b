//! Looks for a formula: by a theorem if one applies, and otherwise by fitting computed values.

mod asked;
mod constants;
mod far;
mod features;
mod lists;
mod proofs;
mod regions;
mod sampling;
mod states;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use constants::largest as largest_constant;
pub(crate) use far::{Finding, challenge};
pub(crate) use regions::{Family, Region, pins_through, values_of};
use sampling::{Drawn, Plan, integers};
pub(crate) use states::with_point;

use crate::base::error::{Error, Result};
use crate::base::limits::Instant;
use crate::base::limits::{Allowance, with_stack};
use crate::base::table::Measure;
use crate::exact::analysis::Analysis;
use crate::formula::{Effort, Fitter, Formula, Lists, Pattern, Sample, Setting, Term, mended};
use crate::input::variation::Assignment;
use crate::language::eval::Value;
use crate::language::program::{GameId, GlobalId};

/// More assignments than this are refused.
const MOST_ASSIGNMENTS: usize = 100_000;
/// A conjecture is tested far out under so many of the first and the last assignments. Two have
/// both parities.
const FAR_CASES: usize = 2;

impl Analysis {
    pub fn pattern(&self, measure: Measure, variations: &[&str]) -> Result<Pattern> {
        if !matches!(measure, Measure::Value | Measure::Outcome) {
            return Err(Error::invalid("a formula is for the values or for the outcomes"));
        }
        let signature = self.world.program().signature(self.selected);
        if signature.coordinates().is_empty() {
            return Err(Error::invalid(format!(
                "`{}` is a graph, so it has no formula",
                signature.name
            ))
            .help("`table` gives the value of every vertex"));
        }
        let assignments = self.assignments(variations)?.take(MOST_ASSIGNMENTS + 1);
        let assignments = assignments.collect::<Result<Vec<_>>>()?;
        check_assignments(&assignments)?;
        with_stack(|| self.fork().find_pattern(measure, &assignments))
    }

    /// There is at least one assignment, and all its values are integers. One is left set.
    pub(crate) fn find_pattern(
        &mut self,
        measure: Measure,
        assignments: &[Assignment],
    ) -> Result<Pattern> {
        let Some(whole) = Region::whole(self.world.program().signature(self.selected)) else {
            return Ok(Pattern::blocked("the state is not integers and one list".to_owned()));
        };
        let plan = self.plan(measure, assignments, &whole, Effort::Full);
        let mut found = self.search(&plan)?;
        if found.formula.is_some() {
            return Ok(found);
        }
        for region in &self.narrower_regions(&whole)? {
            let narrower = self.search(&Plan { region, ..plan })?;
            if narrower.formula.is_some() {
                return Ok(narrower);
            } else if narrower.outcome_formula.is_some() && found.outcome_formula.is_none() {
                found = narrower;
            }
        }
        Ok(found)
    }

    /// The kinds of list that play keeps, and then the states that the judge asks about.
    fn narrower_regions(&self, whole: &Region) -> Result<Vec<Region>> {
        let has_list = !self.world.program().signature(self.selected).is_integers();
        let kinds = if has_list { self.lists_that_play_keeps(whole.lists)? } else { Vec::new() };
        let pins = Some(asked::pins(&self.world, self.selected)).filter(|pins| !pins.is_empty());
        let by_lists = kinds.into_iter().map(|lists| Region { lists, ..whole.clone() });
        Ok(by_lists.chain(pins.map(|pins| Region { pins, ..whole.clone() })).collect())
    }

    /// A formula for `measure` or, failing that, for who wins. An error at a position or under
    /// params that nobody asked about only means that there is none.
    pub(crate) fn formula_in(
        mut self,
        region: &Region,
        measure: Measure,
        effort: Effort,
    ) -> Result<Option<Formula>> {
        let mut search = || -> Result<Option<Formula>> {
            let assignments = match &region.family {
                Some(family) => family.assignments(&mut self)?,
                None => vec![Assignment { values: Vec::new() }],
            };
            if assignments.is_empty() {
                return Ok(None);
            }
            let found = self.search(&self.plan(measure, &assignments, region, effort))?;
            Ok(found.formula.or(found.outcome_formula))
        };
        search().or_else(|_| self.world.budget().check().map(|()| None))
    }

    fn plan<'a>(
        &self,
        measure: Measure,
        assignments: &'a [Assignment],
        region: &'a Region,
        effort: Effort,
    ) -> Plan<'a> {
        let time = self.world.budget().search_time().min(Duration::from_secs(1 << 20));
        Plan {
            measure,
            assignments,
            region,
            effort,
            deadline: Instant::now() + time,
            tries_both: true,
        }
    }

    fn search(&mut self, plan: &Plan) -> Result<Pattern> {
        let is_outcome = plan.measure == Measure::Outcome;
        let is_provable = self.is_one_heap() && plan.assignments[0].values.is_empty();
        let proof = if is_provable {
            self.proved_formula(plan.measure, plan.effort, plan.share())?
        } else {
            None
        };
        let drawn = self.draw_telling_sample(plan)?;
        let (setting, sample) = (self.setting(plan, &drawn)?, &drawn.sample);
        let formula = |term, is_outcome, theorem| Formula {
            term,
            is_outcome,
            theorem: Some(theorem),
            setting: setting.clone(),
        };
        let mut pattern = Pattern {
            formula: None,
            outcome_formula: None,
            checked: setting.checked,
            fitted: sample.fitting.len() as u64,
            extent: setting.extent.clone(),
            obstacle: drawn.obstacle.clone(),
        };
        match proof {
            Some(proofs::Proved::Formula(term, theorem)) => {
                let formula = Some(formula(term, is_outcome, theorem));
                return Ok(Pattern { formula, obstacle: None, ..pattern });
            }
            Some(proofs::Proved::TooLong(remark)) => pattern.obstacle = Some(remark),
            None => {}
        }
        if drawn.obstacle.is_none() && !drawn.lacks_values {
            pattern.formula = self.fit(sample, plan, &setting, &mut pattern.obstacle)?;
        }
        if let Some(extent) = pattern.formula.as_ref().map(|it| it.setting.extent.clone()) {
            return Ok(Pattern { extent, obstacle: None, ..pattern });
        }
        if !plan.tries_both {
            return Ok(pattern);
        }
        let other = Plan {
            measure: if is_outcome { Measure::Value } else { Measure::Outcome },
            tries_both: false,
            ..*plan
        };
        if is_outcome {
            // Who wins can be hard to see until the values show why.
            return Ok(match self.search(&other)? {
                Pattern { formula: Some(values), checked, fitted, extent, .. }
                    if !values.term.recurs() =>
                {
                    let term = values.term.clone().equals(0).negated();
                    let formula = Some(Formula { term, is_outcome, ..values });
                    Pattern { formula, checked, fitted, extent, obstacle: None, ..pattern }
                }
                _ => pattern,
            });
        }
        if drawn.lacks_values {
            let outcomes = self.search(&other)?;
            let obstacle = Some("some positions have no finite value".to_owned());
            return Ok(Pattern {
                formula: None,
                outcome_formula: outcomes.formula,
                obstacle,
                ..outcomes
            });
        }
        if is_provable
            && let Some(proofs::Proved::Formula(term, theorem)) =
                self.proved_formula(Measure::Outcome, plan.effort, plan.share() / 4)?
        {
            pattern.outcome_formula = Some(formula(term, true, theorem));
        } else if drawn.obstacle.is_none() {
            let outcomes = sample.outcomes(self.world.budget())?;
            pattern.outcome_formula = self.fit(&outcomes, plan, &setting, &mut pattern.obstacle)?;
        }
        Ok(pattern)
    }

    fn fit(
        &mut self,
        sample: &Sample,
        plan: &Plan,
        setting: &Setting,
        obstacle: &mut Option<String>,
    ) -> Result<Option<Formula>> {
        let (budget, left) =
            (self.world.budget(), plan.deadline.saturating_duration_since(Instant::now()));
        let mut fitter = Fitter::new(sample, plan.effort, budget);
        budget.report("positions to fit", sample.len() as u64, None);
        if budget.within(Allowance::Time(left), || fitter.run())?.is_none() {
            obstacle.get_or_insert_with(|| "the search ran out of time".to_owned());
        }
        let (is_outcome, pins) = (sample.space.is_outcome, &setting.pins);
        let formula = |term: Term| {
            let term = term.substituted(&|free| Term::Argument(pins.place(free))).with_leaps();
            let lists = Lists { sorts: setting.lists.sorts && term.heeds_order(), ..setting.lists };
            Formula {
                term,
                is_outcome,
                theorem: None,
                setting: Setting { lists, ..setting.clone() },
            }
        };
        // A call changes one coordinate, and would leave behind any that follows it.
        let has_follower = pins.0.iter().any(|pin| pin.beside.is_some());
        if let Some(term) = fitter.best.filter(|term| !(has_follower && term.recurs()))
            && let Some(formula) = self.tested(formula(term), plan, obstacle)?
        {
            return Ok(Some(formula));
        }
        let Some(table) = features::table(self, sample, setting)? else { return Ok(None) };
        match mended(sample, table, self.world.budget())? {
            Some(term) => self.tested(formula(term), plan, obstacle),
            None => Ok(None),
        }
    }

    /// The formula, as far as it stands up beyond its sample.
    fn tested(
        &mut self,
        mut formula: Formula,
        plan: &Plan,
        obstacle: &mut Option<String>,
    ) -> Result<Option<Formula>> {
        let (is_outcome, has_list) = (formula.is_outcome, formula.setting.space.has_list);
        let constant = largest_constant(&self.world, self.selected);
        let cases = far_cases(plan.assignments, has_list, constant);
        let mut longest = Some(usize::MAX);
        for assignment in &cases {
            self.apply(assignment)?;
            match challenge(self, &formula, &integers(assignment), cases.len())? {
                Finding::Holds => longest = None,
                Finding::HoldsUpTo(len) => longest = longest.min(Some(len)),
                // The obstacle is told of what was asked for, and not of who wins in its stead.
                Finding::Objection(_) if is_outcome != (plan.measure == Measure::Outcome) => {
                    return Ok(None);
                }
                Finding::Objection(objection) => {
                    *obstacle = Some(objection.to_owned());
                    return Ok(None);
                }
            }
        }
        formula.setting.lists.longest = longest;
        let limit = longest.map(|len| format!("; it says nothing of lists longer than {len}"));
        formula.setting.extent.extend(limit);
        Ok(Some(formula))
    }

    fn setting(&self, plan: &Plan, drawn: &Drawn) -> Result<Setting> {
        let program = self.world.program();
        let varied: Vec<_> =
            plan.assignments[0].values.iter().map(|(name, _)| name.clone()).collect();
        let others = self.params_in_play().into_iter().filter_map(|param| {
            let name = &program.symbols.globals[param.index()].name;
            let value = self.world.computed(param).filter(|_| !varied.contains(name))?;
            Some(format!("{name} = {}", value.brief()))
        });
        Ok(Setting {
            program: program.clone(),
            game: self.selected,
            misere: self.is_misere(),
            fixed: others.collect(),
            varied,
            space: drawn.sample.space.clone(),
            lists: Lists { sorts: drawn.is_sorted, ..plan.region.lists },
            pins: plan.region.pins.clone(),
            domain: plan.region.domain(),
            clauses: drawn.clauses.clone(),
            has_draws: drawn.has_draws,
            checked: drawn.sample.len() as u64,
            extent: drawn.extent.clone(),
        })
    }
}

/// A formula for the questions that the `judge` block asks about `game`, as far as its domain goes.
/// Those of the params in `read` that the game depends on are arguments of it.
pub(crate) fn formula_for_judge(
    analysis: &Analysis,
    game: GameId,
    read: &[GlobalId],
    measure: Measure,
) -> Result<Option<Formula>> {
    let scratch = || Analysis::beside(&analysis.world, game, analysis.is_misere());
    let Some(whole) = Region::whole(analysis.world.program().signature(game)) else {
        return Ok(None);
    };
    let mut varied = scratch().params_in_play();
    varied.retain(|param| read.contains(param));
    let mut families = Vec::from_iter(varied.is_empty().then_some(None));
    for family in [true, false].into_iter().flat_map(|it| Family::around(&scratch(), &varied, it)) {
        families.extend(Some(Some(family)).filter(|family| !families.contains(family)));
    }
    for region in [whole.clone()].into_iter().chain(scratch().narrower_regions(&whole)?) {
        for family in families.iter().cloned() {
            let found = scratch().formula_in(
                &Region { family, ..region.clone() },
                measure,
                Effort::Full,
            )?;
            let is_enough = |formula: &Formula| measure == Measure::Outcome || !formula.is_outcome;
            if found.as_ref().is_some_and(is_enough) {
                return Ok(found);
            }
        }
    }
    Ok(None)
}

impl Pattern {
    fn blocked(obstacle: String) -> Self {
        let (formula, outcome_formula, extent) = (None, None, String::new());
        Self { formula, outcome_formula, checked: 0, fitted: 0, extent, obstacle: Some(obstacle) }
    }
}

/// The assignments to test a conjecture under. A list can outgrow only the small ones. A lone param
/// that counts up is taken on well past `constant`, the largest number so far.
fn far_cases(assignments: &[Assignment], has_list: bool, constant: i64) -> Vec<Assignment> {
    let (early, last) = assignments.split_at(assignments.len().saturating_sub(FAR_CASES));
    let first = early.iter().take(if has_list { FAR_CASES } else { 0 });
    let mut cases: Vec<Assignment> = first.chain(last).cloned().collect();
    let counts_up = assignments
        .windows(2)
        .all(|pair| integers(&pair[0])[0].checked_add(1) == Some(integers(&pair[1])[0]));
    if let [_, last] = last
        && let [(name, Value::Int(1..))] = &last.values[..]
        && counts_up
    {
        let larger = [3, 20].map(|times| constant.min(1 << 40) * times + times % 2);
        let larger = larger.map(|value| vec![(name.clone(), Value::Int(value))]);
        cases.extend(larger.map(|values| Assignment { values }));
    }
    cases
}

fn check_assignments(assignments: &[Assignment]) -> Result<()> {
    if assignments.is_empty() {
        return Err(Error::invalid("the sets to vary the params over leave no case"));
    }
    if assignments.len() > MOST_ASSIGNMENTS {
        return Err(Error::limit(format!(
            "the params vary over more than {MOST_ASSIGNMENTS} cases"
        ))
        .help("a few small values of each are enough, as in `k in 1..10`"));
    }
    let mut values = assignments.iter().flat_map(|assignment| &assignment.values);
    match values.find(|(_, value)| !matches!(value, Value::Int(_))) {
        None => Ok(()),
        Some((name, value)) => Err(Error::invalid(format!(
            "a formula takes integers, and `{name}` would be {}",
            value.brief()
        ))
        .help("give each number a param of its own, as in `take-from-set {A, B}`")),
    }
}
