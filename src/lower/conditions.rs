//! Conditions, as `and` and `or` over single tests.

use super::loops::Repeats;
use super::{Expr, Lowerer, Node, Operation, Order, Step, Type};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Comparison, Relation};
use crate::base::text::Span;
use crate::language::eval::Value;
use crate::language::program::{self, Builtin};

impl Expr {
    pub fn negated(self) -> Self {
        let opposites = |all: Vec<Self>| all.into_iter().map(Self::negated).collect();
        let span = self.span.clone();
        let node = with_stack(|| match self.node {
            Node::Constant(Value::Bool(truth), _) => Node::Constant(Value::Bool(!truth), None),
            Node::Apply(Operation::Compare(relation), both) => {
                Node::Apply(Operation::Compare(relation.opposite()), both)
            }
            Node::Apply(Operation::And, all) => Node::Apply(Operation::Or, opposites(all)),
            Node::Apply(Operation::Or, any) => Node::Apply(Operation::And, opposites(any)),
            Node::Apply(Operation::Not, mut one) if one[0].value_type == Type::Bool => {
                one.remove(0).node
            }
            Node::Given(steps, body) => Node::Given(steps, Box::new(body.negated())),
            node => Node::Apply(Operation::Not, vec![Self { node, ..self }]),
        });
        Self { node, value_type: Type::Bool, span }
    }

    /// `And` or `Or` of some conditions, without those that cannot matter.
    pub(super) fn junction(operation: Operation, mut all: Vec<Self>, span: &Span) -> Self {
        let neutral = operation == Operation::And;
        all.retain(|one| one.as_truth() != Some(neutral));
        match &all[..] {
            [] => Self::constant(Value::Bool(neutral), span),
            [first, ..] if first.as_truth().is_some() => all.swap_remove(0),
            [only] if only.value_type == Type::Bool => all.swap_remove(0),
            _ => Self::new(Node::Apply(operation, all), Type::Bool, span),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn logic(&mut self, join: Operation, a: &program::Expr, b: &program::Expr) -> Expr {
        match self.expr(a) {
            settled if settled.as_truth() == Some(join == Operation::Or) => settled,
            first => Expr::junction(join, vec![first, self.expr(b)], &a.span),
        }
    }

    pub(super) fn compare(&self, a: &Expr, relation: Relation, b: &Expr) -> Expr {
        self.apply(Operation::Compare(relation), vec![a.clone(), b.clone()], &a.span)
    }

    pub(super) fn between(&self, least: &Expr, x: &Expr, most: &Expr) -> Expr {
        let both = [(least, x), (x, most)].map(|(a, b)| self.compare(a, Relation::AtMost, b));
        Expr::junction(Operation::And, both.into(), &x.span)
    }

    /// The test that `x` is not negative, which is a constant where that is plain.
    pub(super) fn is_natural(&self, x: &Expr) -> Expr {
        match self.least(x) {
            0.. => Expr::constant(Value::Bool(true), &x.span),
            _ => self.compare(x, Relation::AtLeast, &Expr::constant(Value::Int(0), &x.span)),
        }
    }

    pub(super) fn chain(
        &mut self,
        left: Expr,
        links: &[(Comparison, program::Expr)],
        span: &Span,
    ) -> Expr {
        let ((comparison, right), later) = links.split_first().expect("a chain has a link");
        let (mut right, mut steps, mut tests) = (self.expr(right), Vec::new(), Vec::new());
        if !later.is_empty() {
            right = self.named("middle", right, &mut steps);
            tests.push(with_stack(|| self.chain(right.clone(), later, span)));
        }
        let test = match comparison {
            Comparison::Order(order) => {
                self.apply(Operation::Compare(*order), vec![left, right], span)
            }
            Comparison::In => self.contains(left, right),
            Comparison::NotIn => self.contains(left, right).negated(),
        };
        tests.insert(0, test);
        Expr::junction(Operation::And, tests, span).given(steps)
    }

    fn contains(&mut self, mut item: Expr, set: Expr) -> Expr {
        let mut steps = Vec::new();
        if !set.is_atom() {
            item = self.named("item", item, &mut steps);
        }
        self.membership(&item, set, false, &mut steps).given(steps)
    }

    /// Tests `item` after `steps`. If the test `may_not_run`, those raise the set's errors.
    pub(super) fn membership(
        &mut self,
        item: &Expr,
        set: Expr,
        may_not_run: bool,
        steps: &mut Vec<Step>,
    ) -> Expr {
        let span = &set.span.clone();
        let int = |value| Expr::constant(Value::Int(value), span);
        let are_integers = item.value_type == Type::Int && set.value_type.item() == Type::Int;
        with_stack(|| match set.node {
            Node::Given(mut first, set) => {
                steps.append(&mut first);
                self.membership(item, *set, may_not_run, steps)
            }
            Node::Apply(operation @ (Operation::Union | Operation::Except), sets)
                if are_integers =>
            {
                let may_not_run = may_not_run || sets.len() > 1;
                let test = |set| self.membership(item, set, may_not_run, steps);
                let mut tests: Vec<Expr> = sets.into_iter().map(test).collect();
                if operation == Operation::Union {
                    return Expr::junction(Operation::Or, tests, span);
                }
                let is_kept = tests.remove(1).negated();
                Expr::junction(Operation::And, vec![tests.remove(0), is_kept], span)
            }
            Node::Apply(
                operation @ (Operation::List
                | Operation::Range
                | Operation::From
                | Operation::Builtin(Builtin::Divisors)),
                operands,
            ) if are_integers => {
                let atoms: Vec<Expr> =
                    operands.into_iter().map(|one| self.named("member", one, steps)).collect();
                match operation {
                    Operation::List => {
                        let is_it = |one| self.compare(item, Relation::Equal, one);
                        Expr::junction(Operation::Or, atoms.iter().map(is_it).collect(), span)
                    }
                    Operation::Range => self.between(&atoms[0], item, &atoms[1]),
                    Operation::From => self.compare(item, Relation::AtLeast, &atoms[0]),
                    _ => {
                        steps.extend(Step::requiring(self.is_natural(&atoms[0])));
                        let both = vec![atoms[0].clone(), item.clone()];
                        let rest = self.apply(Operation::Arith(Arith::Remainder), both, span);
                        let divides = self.compare(&rest, Relation::Equal, &int(0));
                        let is_in_reach = self.between(&int(1), item, &atoms[0]);
                        Expr::junction(Operation::And, vec![is_in_reach, divides], span)
                    }
                }
            }
            node => {
                let mut set = self.streamed(Expr { node, ..set }, Repeats::Harmless);
                if may_not_run && self.order == Order::Kept {
                    set = self.named("set", set, steps);
                } else if may_not_run && !set.is_atom() {
                    // Testing any item runs through the set without building it.
                    let trial = self.apply(Operation::Member, vec![int(0), set.clone()], span);
                    self.named("trial", trial, steps);
                }
                self.apply(Operation::Member, vec![item.clone(), set], span)
            }
        })
    }
}

impl Step {
    pub(super) fn requiring(test: Expr) -> Option<Self> {
        (test.as_truth() != Some(true)).then_some(Self::Require(test))
    }

    pub(super) fn guarding(test: Expr) -> Option<Self> {
        (test.as_truth() != Some(true)).then_some(Self::If(test))
    }
}
