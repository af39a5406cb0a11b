//! Conditions, and code that runs only in the lanes where one holds.

use super::arithmetic::RAMP_BITS;
use super::emit::{Kind, width_for};
use super::{Compiler, Condition, Form, Int, Interval, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, Label, Logic, Mask, Op, Reg};

impl Condition {
    /// Its truth, if that is the same in every case.
    pub fn known(self) -> Option<bool> {
        if let Self::Uniform(bit) = self { bit.range.only().map(|bit| bit == 1) } else { None }
    }
}

impl Compiler<'_> {
    pub(super) fn always(&mut self, truth: bool) -> Condition {
        Condition::Uniform(self.constant(truth.into()))
    }

    /// The condition that holds in these lanes of every tile.
    pub(super) fn fixed(&mut self, lanes: Mask) -> Condition {
        match lanes & self.possible {
            holding if holding.is_empty() => self.always(false),
            holding if holding == self.possible => self.always(true),
            holding => Condition::Fixed(holding),
        }
    }

    pub(super) fn compare_to(&mut self, a: Int, relation: Relation, b: i64) -> Condition {
        let b = self.constant(b);
        self.compare(a, relation, b)
    }

    pub(super) fn compare(&mut self, a: Int, relation: Relation, b: Int) -> Condition {
        let (function, active) = (Function::Order(relation), self.active);
        if let Some(bit) = Interval::of(function, a.range, b.range).and_then(Interval::only) {
            return self.always(bit == 1);
        }
        if let Some(fixed) = self.compare_apart(a, relation, b) {
            return fixed;
        }
        let (a, b) = (self.straightened(a), self.straightened(b));
        match (a.form, b.form) {
            // Ramps that keep their distance compare as their first lanes do.
            (Form::Ramp { first: first_a, step }, Form::Ramp { first: first_b, step: other })
                if step == other =>
            {
                let op = |to| Op::Apply { function, to, a: first_a, b: first_b, active };
                Condition::Uniform(self.computed_scalar(Interval::TRUTH, op))
            }
            (Form::Ramp { first: first_a, step }, Form::Ramp { first: first_b, step: other })
                if a.range.fits(RAMP_BITS) && b.range.fits(RAMP_BITS) =>
            {
                self.span(first_a, relation, first_b, step - other)
            }
            _ => {
                let width = width_for(&[a.range, b.range]);
                let (a, b) = (self.vector(a, width), self.vector(b, width));
                self.computed_mask(|to| Op::Compare { width, relation, to, a, b })
            }
        }
    }

    /// Compares `a + step * lane` with `b`.
    fn span(&mut self, a: Reg, relation: Relation, b: Reg, step: i64) -> Condition {
        let (a, b, step, least) = match relation {
            Relation::AtLeast => (a, b, step, 0),
            Relation::Greater => (a, b, step, 1),
            Relation::AtMost => (b, a, -step, 0),
            Relation::Less => (b, a, -step, 1),
            Relation::Equal | Relation::Unequal => {
                let [below, above] =
                    [Relation::Less, Relation::Greater].map(|side| self.span(a, side, b, step));
                let differs = self.either(below, above);
                return if relation == Relation::Equal { self.not(differs) } else { differs };
            }
        };
        self.computed_mask(|to| Op::Span { to, a, b, step, least })
    }

    fn computed_mask(&mut self, op: impl Fn(Reg) -> Op) -> Condition {
        Condition::Mask(self.computed(Kind::Mask, op))
    }

    pub(super) fn mask(&mut self, condition: Condition) -> Reg {
        match condition {
            Condition::Mask(mask) => mask,
            Condition::Fixed(lanes) => self.computed(Kind::Mask, |to| Op::Fix { to, lanes }),
            Condition::Uniform(bit) => {
                let scalar = bit.scalar().expect("a uniform condition is a scalar");
                self.computed(Kind::Mask, |to| Op::Spread { to, scalar })
            }
        }
    }

    pub(super) fn not(&mut self, condition: Condition) -> Condition {
        match condition {
            Condition::Uniform(bit) => {
                let one = self.constant(1);
                Condition::Uniform(self.arith(Arith::Subtract, one, bit))
            }
            Condition::Fixed(lanes) => self.fixed(!lanes),
            Condition::Mask(b) => {
                let a = self.active;
                self.computed_mask(|to| Op::Logic { logic: Logic::AndNot, to, a, b })
            }
        }
    }

    pub(super) fn both(&mut self, a: Condition, b: Condition) -> Condition {
        self.join(true, a, b)
    }

    pub(super) fn either(&mut self, a: Condition, b: Condition) -> Condition {
        self.join(false, a, b)
    }

    /// `a and b` if `neutral` is true, and otherwise `a or b`.
    fn join(&mut self, neutral: bool, a: Condition, b: Condition) -> Condition {
        match (a, a.known(), b, b.known()) {
            (_, Some(known), other, _) | (other, _, _, Some(known)) => {
                if known == neutral {
                    other
                } else {
                    self.always(known)
                }
            }
            (Condition::Uniform(a), _, Condition::Uniform(b), _) => Condition::Uniform(self.arith(
                if neutral { Arith::BitAnd } else { Arith::BitOr },
                a,
                b,
            )),
            (Condition::Fixed(a), _, Condition::Fixed(b), _) => {
                self.fixed(if neutral { a & b } else { a | b })
            }
            _ => {
                let (a, b, logic) =
                    (self.mask(a), self.mask(b), if neutral { Logic::And } else { Logic::Or });
                self.computed_mask(|to| Op::Logic { logic, to, a, b })
            }
        }
    }

    /// The same as [`Self::join`], with `rest` run only where `first` does not settle the matter.
    pub(super) fn lazily(
        &mut self,
        neutral: bool,
        first: Condition,
        rest: impl FnOnce(&mut Self) -> Option<Condition>,
    ) -> Option<Condition> {
        if first.known() == Some(!neutral) {
            return Some(first);
        }
        let rest = self.branch(first, neutral, rest)?;
        Some(self.join(neutral, first, rest))
    }

    /// Leaves active only the lanes where `condition` is `wanted`, and gives the jump that is taken
    /// if there are none.
    pub(super) fn restrict(&mut self, condition: Condition, wanted: bool) -> Label {
        match condition {
            Condition::Uniform(bit) => {
                let scalar = bit.scalar().expect("a uniform condition is a scalar");
                self.emit(Op::Test { scalar, wanted, end: 0 })
            }
            _ => {
                if let Condition::Fixed(lanes) = condition {
                    self.possible = self.possible & if wanted { lanes } else { !lanes };
                }
                let (mask, to) = (self.mask(condition), self.register(Kind::Mask));
                let active = std::mem::replace(&mut self.active, to);
                self.emit(Op::Enter { to, active, mask, wanted, end: 0 })
            }
        }
    }

    /// Runs `body` where `condition` is `wanted`. Elsewhere its result means nothing.
    pub(super) fn branch<T>(
        &mut self,
        condition: Condition,
        wanted: bool,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if condition.known() == Some(wanted) {
            return body(self);
        }
        self.scoped(|this| {
            let jump = this.restrict(condition, wanted);
            let result = body(this)?;
            this.land(jump);
            Some(result)
        })
    }

    pub(super) fn when(
        &mut self,
        condition: Condition,
        body: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if condition.known() == Some(false) { Some(()) } else { self.branch(condition, true, body) }
    }

    pub(super) fn unless(
        &mut self,
        condition: Condition,
        body: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if condition.known() == Some(true) { Some(()) } else { self.branch(condition, false, body) }
    }

    /// Emits an instruction for the active lanes where `condition` fails.
    pub(super) fn emit_unless(&mut self, condition: Condition, op: fn(Reg) -> Op) {
        self.unless(condition, |this| {
            this.emit(op(this.active));
            Some(())
        });
    }

    /// Puts in trouble the lanes where `condition` fails.
    pub(super) fn require(&mut self, condition: Condition) {
        self.emit_unless(condition, |active| Op::Fail { active });
    }

    /// Whether `x` is from `least` to `most`.
    pub(super) fn between(&mut self, least: Int, x: Int, most: Int) -> Condition {
        let (above, below) =
            (self.compare(x, Relation::AtLeast, least), self.compare(x, Relation::AtMost, most));
        self.both(above, below)
    }

    pub(super) fn select(
        &mut self,
        condition: Condition,
        then: Term,
        otherwise: Term,
    ) -> Option<Term> {
        match (then, otherwise) {
            (Term::Int(then), Term::Int(otherwise)) => {
                Some(Term::Int(self.select_int(condition, then, otherwise)))
            }
            (Term::Truth(then), Term::Truth(otherwise)) => {
                let fails = self.not(condition);
                let (then, otherwise) = (self.both(condition, then), self.both(fails, otherwise));
                Some(Term::Truth(self.either(then, otherwise)))
            }
            (Term::Tuple(then), Term::Tuple(otherwise)) if then.len() == otherwise.len() => {
                let pairs = then.into_iter().zip(otherwise);
                pairs
                    .map(|(a, b)| self.select(condition, a, b))
                    .collect::<Option<_>>()
                    .map(Term::Tuple)
            }
            _ => None,
        }
    }

    fn select_int(&mut self, condition: Condition, then: Int, otherwise: Int) -> Int {
        let range = then.range.hull(otherwise.range);
        let (then, otherwise) = (self.straightened(then), self.straightened(otherwise));
        if let (
            Condition::Uniform(bit),
            Form::Ramp { first: then, step },
            Form::Ramp { first: otherwise, step: other },
        ) = (condition, then.form, otherwise.form)
            && let Some(condition) = bit.scalar().filter(|_| step == other)
        {
            let first =
                self.computed(Kind::Scalar, |to| Op::Pick { to, condition, then, otherwise });
            return self.int_at(Form::Ramp { first, step }, range);
        }
        let (width, mask) = (width_for(&[range]), self.mask(condition));
        let (then, otherwise) = (self.vector(then, width), self.vector(otherwise, width));
        self.computed_vector(width, range, |to| Op::Select { width, to, mask, then, otherwise })
    }
}
