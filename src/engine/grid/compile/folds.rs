//! What boils a list down to one value: `sum`, `any` and their like, and `in`.
//!
//! They never stop early, so they meet every error that the language would, in whatever order.

use super::emit::Kind;
use super::{Compiler, Condition, Form, Int, Interval, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, Kernel, Logic, Op, Reg, Width};
use crate::language::eval::Value;
use crate::language::program::Builtin;
use crate::lower::{Expr, Type};

/// A constant set up to this size is searched by comparing with each member.
const LONGEST_COMPARED: usize = 4;

impl Compiler<'_> {
    /// `test` is that of `item` in `set`.
    pub(super) fn contains(&mut self, test: &Expr, item: &Expr, set: &Expr) -> Option<Condition> {
        let is_large = match set.as_constant() {
            Some(Value::List(list)) => list.len() > LONGEST_COMPARED && list.as_run().is_none(),
            other => other.is_some(),
        };
        if is_large && let Some(found) = self.attempt(|this| this.tabulated(test, &Type::Bool)) {
            return found.truth();
        }
        let item = self.term(item)?;
        let ends =
            |list| if let Term::Run(first, last) = list { Some((first, last)) } else { None };
        match self.attempt(|this| ends(this.direct(set)?)) {
            Some((first, last)) => Some(self.between(first, item.int()?, last)),
            None => {
                self.any(set, &mut |this, member| this.related(&item, Relation::Equal, &member))
            }
        }
    }

    fn any(
        &mut self,
        list: &Expr,
        test: &mut dyn FnMut(&mut Self, Term) -> Option<Condition>,
    ) -> Option<Condition> {
        let found = self.new_flag();
        self.within(None, |this| {
            this.items(list, &mut |this, item| {
                let passes = test(this, item)?;
                this.when(passes, |this| {
                    this.raise(found);
                    Some(())
                })
            })
        })?;
        Some(self.flag_is_raised(found))
    }

    /// A register that is false until it is raised.
    fn new_flag(&mut self) -> Reg {
        let to = self.register(if self.is_spread { Kind::Mask } else { Kind::Scalar });
        match self.is_spread {
            true => _ = self.emit(Op::Logic { logic: Logic::AndNot, to, a: to, b: to }),
            false => self.assign(to, 0),
        }
        to
    }

    fn raise(&mut self, flag: Reg) {
        match self.is_spread {
            true => {
                _ = self.emit(Op::Logic { logic: Logic::Or, to: flag, a: flag, b: self.active })
            }
            false => self.assign(flag, 1),
        }
    }

    fn flag_is_raised(&self, flag: Reg) -> Condition {
        let bit = Int { form: Form::Ramp { first: flag, step: 0 }, range: Interval::TRUTH };
        if self.is_spread { Condition::Mask(flag) } else { Condition::Uniform(bit) }
    }

    fn constant_register(&mut self, value: i64) -> Reg {
        self.constant(value).scalar().expect("a constant is a scalar")
    }

    fn assign(&mut self, to: Reg, value: i64) {
        let a = self.constant_register(value);
        self.emit(Op::Linear { to, a, b: a, scale: 0 });
    }

    pub(super) fn fold(&mut self, builtin: Builtin, list: &Expr) -> Option<Term> {
        let (function, kernel, start) = match builtin {
            Builtin::Any => return self.any(list, &mut |_, item| item.truth()).map(Term::Truth),
            Builtin::All => {
                let fails =
                    self.any(list, &mut |this, item| item.truth().map(|holds| this.not(holds)))?;
                return Some(Term::Truth(self.not(fails)));
            }
            Builtin::Min => (Function::Min, Kernel::Min, i32::MAX),
            Builtin::Max => (Function::Max, Kernel::Max, i32::MIN),
            Builtin::XorAll => (Function::Arith(Arith::Xor), Kernel::Xor, 0),
            Builtin::Sum | Builtin::Len => (Function::Arith(Arith::Add), Kernel::Add, 0),
            _ => return None,
        };
        if builtin == Builtin::Len
            && let Some(len) =
                self.attempt(|this| this.direct(list).and_then(|list| this.len(&list)))
        {
            return Some(Term::Int(len));
        }
        let is_extreme = start != 0;
        let (total, has_items) = (self.new_total(start), self.new_flag());
        // Items that all lanes share are folded as scalars.
        let (shared, lanes) = (self.new_scalar(start), self.active);
        let mut has_shared = false;
        let outer_turns = std::mem::replace(&mut self.most_turns, 1);
        // The hull of the items, and the most that they can add up to in size.
        let (mut hull, mut weight) = (None, 0u64);
        let result = self.within(None, |this| {
            this.items(list, &mut |this, item| {
                let item = if builtin == Builtin::Len { this.constant(1) } else { item.int()? };
                hull = Some(item.range.hull(hull.unwrap_or(item.range)));
                weight = weight.saturating_add(item.range.size().saturating_mul(this.most_turns));
                if is_extreme {
                    this.raise(has_items);
                }
                let is_shared = this.is_spread && this.active == lanes && item.scalar().is_some();
                has_shared |= is_shared;
                this.accumulate(if is_shared { shared } else { total }, function, kernel, item)
            })
        });
        self.most_turns = outer_turns;
        result?;
        if has_shared {
            self.accumulate(total, function, kernel, Int { form: shared, range: Interval::ALL })?;
        }
        let hull = hull.unwrap_or(Interval::new(0, 0));
        let range = match kernel {
            Kernel::Add => {
                let weight = i64::try_from(weight).ok()?;
                Interval::new(if hull.least < 0 { -weight } else { 0 }, weight)
            }
            Kernel::Xor => Interval::of(function, hull, hull)?,
            _ => {
                self.require(self.flag_is_raised(has_items));
                hull
            }
        };
        range.fits(31).then(|| Term::Int(self.int_at(total, range)))
    }

    fn new_scalar(&mut self, start: i32) -> Form {
        let first = self.register(Kind::Scalar);
        self.assign(first, start.into());
        Form::Ramp { first, step: 0 }
    }

    fn new_total(&mut self, start: i32) -> Form {
        if !self.is_spread {
            return self.new_scalar(start);
        }
        let (to, first) =
            (self.register(Kind::Vector(Width::Narrow)), self.constant_register(start.into()));
        self.emit(Op::Ramp { width: Width::Narrow, to, first, step: 0 });
        Form::Vector(Width::Narrow, to)
    }

    fn accumulate(
        &mut self,
        total: Form,
        function: Function,
        kernel: Kernel,
        item: Int,
    ) -> Option<()> {
        let active = self.active;
        match total {
            Form::Ramp { first, .. } => {
                self.emit(Op::Apply { function, to: first, a: first, b: item.scalar()?, active })
            }
            Form::Tiled(_) => unreachable!("a total is in a register"),
            Form::Vector(width, total) => {
                let (b, then) = (self.vector(item, width), self.register(Kind::Vector(width)));
                self.emit(Op::Kernel { width, kernel, to: then, a: total, b });
                self.emit(Op::Select { width, to: total, mask: active, then, otherwise: total })
            }
        };
        Some(())
    }
}
