//! Steps. A list that is only looped over is never built: what follows is compiled into the code
//! that would make its items.

use super::lists::Column;
use super::loops::Body;
use super::{Compiler, Int, Term};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::Function;
use crate::language::eval::Value;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Step, Var};

/// Compiles what is done in each case. It may be called several times.
pub(super) type Rest<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Option<()>;

impl<'a> Compiler<'a> {
    pub(super) fn steps(&mut self, steps: &[Step], rest: Rest<'_, 'a>) -> Option<()> {
        let Some((first, later)) = steps.split_first() else { return rest(self) };
        if self.attempt(|this| this.stretch(steps)).is_some() {
            return rest(self);
        }
        self.step(first, &mut |this| this.steps(later, rest))
    }

    pub(super) fn step(&mut self, step: &Step, rest: Rest<'_, 'a>) -> Option<()> {
        self.visit()?;
        let mut rest = |this: &mut Self| with_stack(|| rest(this));
        let mut binding = |this: &mut Self, variable: Var, term| {
            this.variables.insert(variable, term);
            rest(this)
        };
        match step {
            Step::Let(variable, value) => {
                self.term(value).and_then(|it| binding(self, *variable, it))
            }
            Step::If(test) => self.truth(test).and_then(|holds| self.when(holds, rest)),
            Step::Require(test) => {
                self.truth(test).map(|it| self.require(it)).and_then(|()| rest(self))
            }
            Step::For(variable, first, last) => self.statement(|this| {
                let run = Self::run(this.int(first)?, this.int(last)?)?;
                this.items_of(&run, None, &mut |this, item| binding(this, *variable, item))
            }),
            Step::Each { index: None, lists } if lists.len() == 1 => {
                self.items(&lists[0].1, &mut |this, item| binding(this, lists[0].0, item))
            }
            Step::Each { index, lists } => {
                self.statement(|this| this.rows(*index, lists, &mut rest))
            }
            Step::Branch(all) => {
                all.iter().try_for_each(|one| self.statement(|this| this.steps(one, &mut rest)))
            }
            Step::Offer(parts) => self.within(None, |this| this.offer(parts)),
            Step::Part(part) => self.statement(|this| this.part(part)).and_then(|()| rest(self)),
            Step::Partition { .. } => None,
        }
    }

    fn rows(
        &mut self,
        index: Option<Var>,
        lists: &[(Var, Expr)],
        rest: Rest<'_, 'a>,
    ) -> Option<()> {
        let columns: Vec<Term> =
            lists.iter().map(|(_, list)| self.term(list)).collect::<Option<_>>()?;
        let lens: Vec<Int> = columns.iter().map(|list| self.len(list)).collect::<Option<_>>()?;
        let len = lens.into_iter().reduce(|a, b| self.apply(Function::Min, a, b))?;
        self.indices(len, &columns[0], &mut |this, at| {
            this.variables.extend(index.map(|index| (index, Term::Int(at))));
            for ((variable, _), list) in lists.iter().zip(&columns) {
                let item = this.item(list, at)?;
                this.variables.insert(*variable, item);
            }
            rest(this)
        })
    }

    /// Loops over a list, in any order.
    pub(super) fn items(&mut self, list: &Expr, body: Body<'_, 'a>) -> Option<()> {
        use Builtin::{Amounts, Digits, Divisors, PrimeFactors, Upto};
        self.statement(|this| match (&list.node, list.applied()) {
            (Node::Cases(steps, item), _) => {
                this.steps(steps, &mut |this| this.term(item).and_then(|item| body(this, item)))
            }
            (_, Some((cut @ Operation::Builtin(Amounts | Upto), [set, most]))) => {
                let (set, most) = (set.as_constant()?.clone(), this.int(most)?);
                let both = vec![set, Value::Int(most.range.most)];
                let members = this.of_value(&cut.apply(both, this.world, &list.span).ok()?)?;
                this.items_of(&members, Some(most), body)
            }
            (_, Some((Operation::Builtin(Divisors), [of]))) => this.divisors(of, body),
            // Inside another loop, what is made of the factors is better remembered.
            (_, Some((Operation::Builtin(PrimeFactors), [of])))
                if this.step.is_some() || this.depth == 0 =>
            {
                let of = this.int(of).map(|of| this.at_least(of, 0))?;
                let factors = this.factor_table(of.range.most)?;
                this.prime_factors(of, factors, body)
            }
            (_, Some((Operation::Builtin(Digits), operands))) => this.digits(operands, body),
            _ => this.term(list).and_then(|list| this.items_of(&list, None, body)),
        })
    }

    fn divisors(&mut self, of: &Expr, body: Body<'_, 'a>) -> Option<()> {
        let (x, one) = (self.int(of)?, self.constant(1));
        let (root, x) = (self.apply(Builtin::Isqrt.into(), x, x), self.assume(x, 0, i64::MAX));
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

    fn prime_factors(&mut self, of: Int, factors: Column, body: Body<'_, 'a>) -> Option<()> {
        let has_factor = self.compare_to(of, Relation::Greater, 1);
        self.when(has_factor, |this| {
            let of = this.assume(of, 2, i64::MAX);
            let factor = this.look_up(factors, of);
            this.statement(|this| body(this, Term::Int(factor)))?;
            let rest = this.arith(Arith::Divide, of, factor);
            this.prime_factors(rest, factors, body)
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
