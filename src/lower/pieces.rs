//! Takes a rule apart, so that each piece can get the method that suits it.

use super::{Expr, Node, Operation, Rule, Step, Var};
use crate::base::operator::Relation;
use crate::language::eval::Value;

/// A longer loop over constants is not written out.
const MOST_ALTERNATIVES: usize = 16;

impl Rule {
    fn with(&self, steps: Vec<Step>) -> Self {
        Self { game: self.game, state: self.state.clone(), steps }
    }

    /// Rules that together have its moves: one for each way through its first branch, or its first
    /// short loop over constants.
    pub fn alternatives(&self) -> Option<Vec<Self>> {
        let (at, all) =
            self.steps.iter().enumerate().find_map(|(at, it)| Some((at, it.ways()?)))?;
        let (before, after) = (&self.steps[..at], &self.steps[at + 1..]);
        Some(all.iter().map(|one| self.with([before, one, after].concat())).collect())
    }

    /// The steps that depend on the state alone, and the rule without their tests, other than those
    /// that it `keeps`. A state has the moves of the second if it gets through the first.
    pub fn without_guard(&self, keeps: impl Fn(&Expr) -> bool) -> (Self, Self) {
        let mut fixed: Vec<Var> = self.state.iter().flat_map(|it| it.value.as_variable()).collect();
        let (mut guard, mut rest) = (Vec::new(), Vec::new());
        for step in self.steps.iter().flat_map(Step::single_tests) {
            let is_fixed = |expr: &Expr| expr.free_variables().iter().all(|it| fixed.contains(it));
            match &step {
                Step::Let(variable, value) if is_fixed(value) => {
                    fixed.push(*variable);
                    guard.push(step.clone());
                    rest.push(step);
                }
                Step::If(test) | Step::Require(test) if is_fixed(test) && !keeps(test) => {
                    guard.push(step)
                }
                _ => rest.push(step),
            }
        }
        for at in (0..rest.len()).rev() {
            if let Step::Let(variable, _) = &rest[at]
                && fixed.contains(variable)
                && !Step::free_variables(&rest[at + 1..]).contains(variable)
            {
                rest.remove(at);
            }
        }
        (self.with(guard), self.with(rest))
    }

    /// Whether it picks rows by a key from a constant table with more than `rows` of them, as in
    /// `for a, b in EDGES if a == v`. The evaluator has an index for that.
    pub fn looks_up(&self, rows: usize) -> bool {
        self.steps.windows(2).any(|pair| {
            let [Step::Each { index: None, lists }, Step::If(test)] = pair else { return false };
            let is_table = lists.len() > 1 || lists[0].1.value_type.item().is_list();
            matches!(lists[0].1.as_constant(), Some(Value::List(list)) if list.len() > rows)
                && is_table
                && tests_a_key(test, &lists.iter().map(|(it, _)| *it).collect::<Vec<_>>())
        })
    }
}

/// Whether `test` holds only where a column of `row` equals something that is known beforehand.
fn tests_a_key(test: &Expr, row: &[Var]) -> bool {
    let is_column = |side: &Expr| {
        match side.applied() {
            Some((Operation::Index, [list, at])) if at.as_int().is_some() => list.as_variable(),
            _ => side.as_variable(),
        }
        .is_some_and(|it| row.contains(&it))
    };
    let is_key = |side: &Expr| side.free_variables().iter().all(|it| !row.contains(it));
    match test.applied() {
        Some((Operation::And, [first, ..])) => tests_a_key(first, row),
        Some((Operation::Or, all)) => all.iter().all(|one| tests_a_key(one, row)),
        Some((Operation::Compare(Relation::Equal), [a, b])) => {
            is_column(a) && is_key(b) || is_column(b) && is_key(a)
        }
        _ => false,
    }
}

impl Step {
    /// `if a and b` as `if a if b`.
    fn single_tests(&self) -> Vec<Self> {
        match self {
            Self::If(Expr { node: Node::Apply(Operation::And, all), .. }) => {
                all.iter().flat_map(|one| Self::If(one.clone()).single_tests()).collect()
            }
            Self::If(Expr { node: Node::Given(steps, test), .. }) => {
                [steps.clone(), Self::If((**test).clone()).single_tests()].concat()
            }
            other => vec![other.clone()],
        }
    }

    fn ways(&self) -> Option<Vec<Vec<Self>>> {
        let binding =
            |variable, value, at: &Expr| Self::Let(variable, Expr::constant(value, &at.span));
        match self {
            Self::Branch(all) => Some(all.clone()),
            Self::For(variable, first, last) => {
                let numbers = first.as_int()?..=last.as_int()?;
                let way = |number| vec![binding(*variable, Value::Int(number), first)];
                numbers.clone().nth(MOST_ALTERNATIVES).is_none().then(|| numbers.map(way).collect())
            }
            Self::Each { index: None, lists } => {
                let column = |(variable, list): &(Var, Expr)| match list.as_constant()? {
                    Value::List(items) if items.len() <= MOST_ALTERNATIVES => {
                        Some(items.iter().map(|item| binding(*variable, item, list)).collect())
                    }
                    _ => None,
                };
                let columns: Vec<Vec<Self>> = lists.iter().map(column).collect::<Option<_>>()?;
                let row = |at| columns.iter().map(|it| it.get(at).cloned()).collect::<Option<_>>();
                Some((0..).map_while(row).collect())
            }
            _ => None,
        }
    }
}
