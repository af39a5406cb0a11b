//! The items of each kind of list that a loop can run over.

use super::loops::{Body, Repeats};
use super::{Compiler, Int, Term};
use crate::base::operator::{Arith, Relation, SetOp};
use crate::engine::grid::machine::Function;
use crate::language::eval::{Evaluator, Value};
use crate::language::program::{Builtin, Expr, Item, Node, Type};

/// Keeps only the members up to `most`: for [`Builtin::Amounts`], only the positive ones.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    function: Builtin,
    most: Int,
}

impl<'a> Compiler<'a> {
    pub(super) fn items(
        &mut self,
        source: &Expr,
        repeats: Repeats,
        cut: Option<Cut>,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        self.statement(|this| match (&source.node, cut) {
            (Node::SetOp(..), _) if repeats == Repeats::Matter => None,
            (Node::SetOp(SetOp::Union, left, right), _) => {
                this.items(left, repeats, cut, body)?;
                this.items(right, repeats, cut, body)
            }
            (Node::SetOp(SetOp::Except, left, right), _) => {
                // The right side is computed, and may fail, even if the left is empty.
                let any = Term::Int(this.constant(0));
                this.contains(right, &any)?;
                this.items(left, repeats, cut, &mut |this, item| {
                    let is_excepted = this.contains(right, &Term::Int(item.int()?))?;
                    this.unless(is_excepted, |this| body(this, item))
                })
            }
            (_, Some(cut)) => this.cut_items(source, cut, body),
            (_, None) => this.all_items(source, repeats, body),
        })
    }

    fn cut_items(
        &mut self,
        source: &Expr,
        Cut { function, most }: Cut,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        let takes = function == Builtin::Amounts;
        if source.is_constant() {
            let mut evaluator = Evaluator::new(self.world);
            let (set, last) = (evaluator.value(source).ok()?, most.range.most);
            let members = match takes {
                true => evaluator.positive_members(function, &set, last, &source.span),
                false => evaluator.members_between(&set, i64::MIN, last, &source.span),
            };
            let members = self.of_value(&Value::List(members.ok()?))?;
            return self.items_of(&members, Some(most), body);
        }
        let (first, last) = match &source.node {
            Node::From(first) => (self.int(first)?, most),
            Node::Range(..) => {
                let Term::Run(first, last) = self.term(source, Type::List)? else { return None };
                (first, last)
            }
            _ => {
                return self.all_items(source, Repeats::Harmless, &mut |this, item| {
                    let (item, least) = (item.int()?, if takes { 1 } else { i64::MIN });
                    let (item, lowest) =
                        (if takes { this.at_least(item, 0) } else { item }, this.constant(least));
                    let is_wanted = this.between(lowest, item, most);
                    let item = this.assume(item, least, most.range.most.max(least));
                    this.when(is_wanted, |this| body(this, Term::Int(item)))
                });
            }
        };
        let mut first = first;
        if takes {
            let is_natural = self.compare_to(first, Relation::AtLeast, 0);
            let is_empty = match source.node {
                Node::From(_) => self.always(false),
                _ => self.compare(last, Relation::Less, first),
            };
            let (is_allowed, one) = (self.either(is_natural, is_empty), self.constant(1));
            self.require(is_allowed);
            first = self.apply(Function::Max, first, one);
        }
        self.items_of(&Self::run(first, last)?, Some(most), body)
    }

    fn all_items(&mut self, source: &Expr, repeats: Repeats, body: Body<'_, 'a>) -> Option<()> {
        // A comprehension's slots are used again after it, and a function has a frame of its own.
        let outer = self.frame.clone();
        let mut outside =
            |this: &mut Self, item| this.in_frame(outer.clone(), |this| body(this, item));
        match &source.node {
            Node::Set(_)
            | Node::SetOf(_)
            | Node::Builtin(Builtin::Amounts | Builtin::Upto | Builtin::PrimeFactors, _)
                if repeats == Repeats::Matter =>
            {
                None
            }
            Node::List(items) | Node::Set(items) => items.iter().try_for_each(|item| match item {
                Item::One(one) => self.statement(|this| {
                    this.term(one, Type::Unknown).and_then(|one| outside(this, one))
                }),
                Item::Spread(range) => self.items(range, repeats, None, &mut outside),
            }),
            Node::ListOf(comprehension) | Node::SetOf(comprehension) => {
                self.cases(&comprehension.clauses, None, repeats, &mut |this| {
                    this.term(&comprehension.body, Type::Unknown)
                        .and_then(|item| outside(this, item))
                })
            }
            Node::Arith(Arith::Add, first, second) => {
                self.items(first, repeats, None, &mut outside)?;
                self.items(second, repeats, None, &mut outside)
            }
            Node::Choice { condition, then, otherwise } => {
                let condition = self.truth(condition)?;
                self.when(condition, |this| this.items(then, repeats, None, &mut outside))?;
                self.unless(condition, |this| this.items(otherwise, repeats, None, &mut outside))
            }
            Node::Call(id, arguments) => self
                .inline(*id, arguments, |this, list| this.items(list, repeats, None, &mut outside)),
            Node::Builtin(function @ (Builtin::Amounts | Builtin::Upto), arguments) => {
                let cut = Cut { function: *function, most: self.int(&arguments[1])? };
                self.items(&arguments[0], repeats, Some(cut), body)
            }
            Node::Builtin(Builtin::Divisors, x) => self.divisors(&x[0], body),
            Node::Builtin(Builtin::PrimeFactors, x) => {
                self.divisors(&x[0], &mut |this, divisor| {
                    let is_prime = this.is_prime(divisor.int()?)?;
                    this.when(is_prime, |this| body(this, divisor))
                })
            }
            Node::Builtin(Builtin::Digits, arguments) => self.digits(arguments, body),
            _ => {
                let list = self.term(source, Type::List)?;
                self.items_of(&list, None, body)
            }
        }
    }

    fn divisors(&mut self, of: &Expr, body: Body<'_, 'a>) -> Option<()> {
        let (x, one) = (self.int(of)?, self.constant(1));
        let (root, x) = (self.apply(Function::Isqrt, x, x), self.assume(x, 0, i64::MAX));
        self.count(one, root, &mut |this, small| {
            let rest = this.arith(Arith::Remainder, x, small);
            let divides = this.compare_to(rest, Relation::Equal, 0);
            this.when(divides, |this| {
                this.statement(|this| body(this, Term::Int(small)))?;
                let large = this.arith(Arith::Divide, x, small);
                let (differs, large) = (
                    this.compare(large, Relation::Unequal, small),
                    this.assume(large, 1, i64::MAX),
                );
                this.when(differs, |this| body(this, Term::Int(large)))
            })
        })
    }

    fn digits(&mut self, arguments: &[Expr], body: Body<'_, 'a>) -> Option<()> {
        let mut rest = self.int(&arguments[0]).map(|x| self.at_least(x, 0))?;
        let base = arguments.get(1).map_or(Some(10), |base| self.int(base)?.range.only());
        let (base, mut has_digit) = (base.filter(|&base| base >= 2)?, self.always(true));
        while has_digit.known() != Some(false) {
            self.statement(|this| {
                this.when(has_digit, |this| {
                    let digit = this.apply_to(Arith::Remainder, rest, base);
                    body(this, Term::Int(digit))
                })
            })?;
            rest = self.apply_to(Arith::Divide, rest, base);
            has_digit = self.compare_to(rest, Relation::Greater, 0);
        }
        Some(())
    }
}
