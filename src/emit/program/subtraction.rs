//! Recognises the games that take an amount from a set, even if the input says which set.

use super::Translator;
use super::positions::{is_lone, parts_in};
use super::sets::Set;
use crate::base::error::Result;
use crate::base::operator::{Arith, Relation};
use crate::engine::period::Interval;
use crate::language::eval::Value;
use crate::language::program::{Builtin, GameId};
use crate::lower::{Expr, Node, Operation, Rule, Step, Var};

/// The amounts from one integer to another, or from one up. They are positive.
pub(super) struct Ends {
    /// Names for what the ends use.
    pub steps: Vec<Step>,
    pub fewest: Expr,
    pub most: Option<Expr>,
}

/// Rules by which the moves from a heap are to that less each amount that fits.
pub(super) struct Subtraction {
    pub rules: Vec<Rule>,
    /// Whether all the amounts are in lists, however large the heap.
    pub is_finite: bool,
}

impl Translator<'_> {
    pub(super) fn subtraction(&mut self, game: GameId) -> Option<Subtraction> {
        let written =
            self.program.rules(game).filter(|_| self.program.signature(game).is_heap())?;
        let rules: Vec<Rule> =
            written.rules.iter().map(|rule| self.lowerer.rule(game, rule)).collect();
        let mut is_finite = true;
        for rule in &rules {
            let (heap, (Step::Offer(parts), earlier)) = (&rule.state[0], rule.steps.split_last()?)
            else {
                return None;
            };
            let is_unbounded =
                heap.lowest.as_int() == Some(0) && heap.highest.as_int() == Some(i64::MAX);
            let (heap, amount) = (heap.value.as_variable()?, amount_in(rule, parts)?);
            let mut reader = Reader { heap, amount: amount.as_variable(), is_finite };
            if !is_unbounded || !reader.is_apart(amount) || !reader.only_bounds(earlier) {
                return None;
            }
            is_finite = reader.is_finite;
        }
        Some(Subtraction { rules, is_finite })
    }

    /// If the amounts are all those of an interval.
    pub(super) fn ends(&mut self, game: GameId) -> Result<Option<Ends>> {
        let int = |value: u64| Expr::constant(Value::Int(value as i64), self.place_of(game));
        if let Some(Interval { lowest: 0, fewest, round }) =
            self.shape(game)?.as_ref().and_then(Interval::of)
        {
            let most = (round < u64::MAX).then(|| int(round - fewest));
            return Ok(Some(Ends { steps: Vec::new(), fewest: int(fewest), most }));
        }
        let Some(Subtraction { rules, .. }) = self.subtraction(game) else { return Ok(None) };
        let [rule] = &rules[..] else { return Ok(None) };
        let [steps @ .., Step::For(amount, first, last), Step::Offer(parts)] = &rule.steps[..]
        else {
            return Ok(None);
        };
        let heap = rule.state[0].value.as_variable();
        let most = match last.applied() {
            _ if last.as_variable() == heap => None,
            Some((Operation::Builtin(Builtin::Min), [a, b])) if a.as_variable() == heap => Some(b),
            Some((Operation::Builtin(Builtin::Min), [a, b])) if b.as_variable() == heap => Some(a),
            _ => Some(last),
        };
        let is_interval = steps.iter().all(|step| matches!(step, Step::Let(..) | Step::Require(_)))
            && amount_in(rule, parts).and_then(Expr::as_variable) == Some(*amount);
        Ok(is_interval.then(|| Ends {
            steps: steps.to_vec(),
            fewest: first.clone(),
            most: most.cloned(),
        }))
    }
}

/// What an offer takes from the heap.
pub(super) fn amount_in<'r>(rule: &Rule, parts: &'r [Step]) -> Option<&'r Expr> {
    let part = parts_in(parts).pop().filter(|part| {
        parts.len() == 1 && is_lone(parts) && part.game == rule.game && part.may_stray
    })?;
    let (Operation::Arith(Arith::Subtract), [heap, amount]) = part.fields[0].value.applied()?
    else {
        return None;
    };
    (heap.as_variable() == rule.state[0].value.as_variable()).then_some(amount)
}

struct Reader {
    heap: Var,
    amount: Option<Var>,
    is_finite: bool,
}

impl Reader {
    fn is_apart(&self, expr: &Expr) -> bool {
        !expr.free_variables().contains(&self.heap)
    }

    /// Whether the steps use the heap only to keep the amount from passing it.
    fn only_bounds(&mut self, steps: &[Step]) -> bool {
        steps.iter().all(|step| match step {
            Step::Require(_) => true,
            Step::Let(_, value) => self.is_apart(value),
            Step::If(test) => self.only_compares(test),
            Step::For(variable, first, last) => {
                self.is_finite = false;
                self.is_apart(first)
                    && (self.is_apart(last)
                        || Some(*variable) == self.amount && self.is_bound(last))
            }
            Step::Each { lists, .. } => lists.iter().all(|(variable, list)| match Set::of(list) {
                _ if self.is_apart(list) => true,
                Set::Cut(set, most, _) => {
                    self.is_finite &= matches!(set.node, Node::Global(_))
                        || !set.is_endless() && matches!(Set::of(set), Set::Listed);
                    Some(*variable) == self.amount && self.is_apart(set) && self.is_bound(most)
                }
                _ => false,
            }),
            Step::Branch(all) => all.iter().all(|steps| self.only_bounds(steps)),
            _ => false,
        })
    }

    fn is_bound(&self, most: &Expr) -> bool {
        match most.applied() {
            Some((Operation::Builtin(Builtin::Min), all @ [_, _, ..])) => {
                all.iter().all(|one| self.is_apart(one) || self.is_bound(one))
            }
            _ => most.as_variable() == Some(self.heap),
        }
    }

    fn only_compares(&self, test: &Expr) -> bool {
        let is_amount = |expr: &Expr| self.amount.is_some() && expr.as_variable() == self.amount;
        self.is_apart(test)
            || match test.applied() {
                Some((Operation::And, all)) => all.iter().all(|one| self.only_compares(one)),
                Some(
                    (Operation::Compare(Relation::AtMost), [a, b])
                    | (Operation::Compare(Relation::AtLeast), [b, a]),
                ) => is_amount(a) && self.is_bound(b),
                _ => false,
            }
    }
}
