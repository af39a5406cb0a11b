//! Registers, and putting an integer into the kind that an instruction needs.

use super::{Compiler, Form, Int, Interval, MOST_OPS, MOST_VISITS};
use crate::engine::grid::machine::{Index, Label, Op, Reg, Width};

/// A file of registers.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Scalar,
    Vector(Width),
    Mask,
}

impl Int {
    /// Its register, if it is the same in every lane.
    pub fn scalar(self) -> Option<Reg> {
        if let Form::Ramp { first, step: 0 } = self.form { Some(first) } else { None }
    }
}

/// The narrowest lanes that hold all of these.
pub(super) fn width_for(ranges: &[Interval]) -> Width {
    if ranges.iter().all(|range| range.fits(31)) { Width::Narrow } else { Width::Wide }
}

impl Compiler<'_> {
    /// Counts a step of compiling, unless there have been too many.
    pub(super) fn visit(&mut self) -> Option<()> {
        self.visits += 1;
        let size = self.routine.ops.len().max(self.tiled.len());
        (self.visits < MOST_VISITS && size < MOST_OPS).then_some(())
    }

    pub(super) fn register(&mut self, kind: Kind) -> Reg {
        let (used, needs) = (&mut self.used, &mut self.routine.needs);
        let (used, needed) = match kind {
            Kind::Scalar => {
                self.routine.scalars.push(0);
                return self.routine.scalars.len() - 1;
            }
            Kind::Vector(Width::Narrow) => (&mut used.narrow, &mut needs.narrow),
            Kind::Vector(Width::Wide) => (&mut used.wide, &mut needs.wide),
            Kind::Mask => (&mut used.masks, &mut needs.masks),
        };
        *used += 1;
        *needed = (*used).max(*needed);
        *used - 1
    }

    pub(super) fn emit(&mut self, op: Op) -> Label {
        self.cost += op.cost() * self.most_turns as f64;
        self.routine.ops.push(op);
        self.routine.ops.len() - 1
    }

    /// Makes the instruction at `jump` skip to what comes next.
    pub(super) fn land(&mut self, jump: Label) {
        let here = self.routine.ops.len();
        match &mut self.routine.ops[jump] {
            Op::Enter { end, .. } | Op::Test { end, .. } | Op::Loop { end, .. } => *end = here,
            other => unreachable!("{other:?} does not jump"),
        }
    }

    /// The result of an instruction, which is emitted unless it has run already.
    pub(super) fn computed(&mut self, kind: Kind, op: impl Fn(Reg) -> Op) -> Reg {
        let key = op(0);
        if let Some(&(_, register)) = self.available.iter().rfind(|(op, _)| *op == key) {
            return register;
        }
        let register = self.register(kind);
        self.emit(op(register));
        self.available.push((key, register));
        register
    }

    /// Compiles code that may be skipped, or run with fewer lanes.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (available, lanes) = (self.available.len(), (self.active, self.possible));
        let result = crate::base::limits::with_stack(|| body(self));
        self.available.truncate(available);
        (self.active, self.possible) = lanes;
        result
    }

    /// Compiles code whose results are not used afterwards.
    pub(super) fn statement(&mut self, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.visit()?;
        let used = self.used;
        let result = self.scoped(body);
        self.used = used;
        result
    }

    /// Leaves no trace if it fails.
    pub(super) fn attempt<T>(&mut self, body: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (ops, available, cost) = (self.routine.ops.len(), self.available.len(), self.cost);
        let result = crate::base::limits::with_stack(|| body(self));
        if result.is_none() {
            self.cost = cost;
            self.routine.ops.truncate(ops);
            self.available.truncate(available);
        }
        result
    }

    pub(super) fn constant(&mut self, value: i64) -> Int {
        let scalars = &mut self.routine.scalars;
        let first = *self.constants.entry(value).or_insert_with(|| {
            scalars.push(value);
            scalars.len() - 1
        });
        Int { form: Form::Ramp { first, step: 0 }, range: Interval::new(value, value) }
    }

    pub(super) fn int_at(&mut self, form: Form, range: Interval) -> Int {
        range.only().map_or(Int { form, range }, |value| self.constant(value))
    }

    pub(super) fn computed_scalar(&mut self, range: Interval, op: impl Fn(Reg) -> Op) -> Int {
        let first = self.computed(Kind::Scalar, op);
        self.int_at(Form::Ramp { first, step: 0 }, range)
    }

    pub(super) fn computed_vector(
        &mut self,
        width: Width,
        range: Interval,
        op: impl Fn(Reg) -> Op,
    ) -> Int {
        let register = self.computed(Kind::Vector(width), op);
        self.int_at(Form::Vector(width, register), range)
    }

    /// `x`, now known to be from `least` to `most` in each active lane that is not in trouble.
    pub(super) fn assume(&mut self, x: Int, least: i64, most: i64) -> Int {
        self.int_at(x.form, x.range.clamped(least, most))
    }

    pub(super) fn vector(&mut self, x: Int, width: Width) -> Reg {
        let kind = Kind::Vector(width);
        match self.straightened(x).form {
            Form::Tiled(id) => {
                let form = Form::Vector(Width::Narrow, self.spelt_out(id));
                self.vector(Int { form, ..x }, width)
            }
            Form::Ramp { first, step: 0 } => {
                self.computed(kind, |to| Op::Splat { width, to, scalar: first })
            }
            Form::Ramp { first, step } => {
                self.computed(kind, |to| Op::Ramp { width, to, first, step })
            }
            Form::Vector(held, register) if held == width => register,
            Form::Vector(_, from) => self.computed(kind, |to| Op::Convert { width, to, from }),
        }
    }

    /// `x` fits in 32 bits.
    pub(super) fn index(&mut self, x: Int) -> Index {
        match self.straightened(x).form {
            Form::Ramp { first, step } => Index::Ramp { first, step },
            _ => Index::Narrow(self.vector(x, Width::Narrow)),
        }
    }

    /// The greatest value of `x` in an active lane. `x` fits in 32 bits, unless it is a scalar.
    pub(super) fn greatest(&mut self, x: Int) -> Int {
        if x.scalar().is_some() {
            return x;
        }
        let (of, active) = (self.vector(x, Width::Narrow), self.active);
        self.computed_scalar(x.range, |to| Op::Greatest { to, of, active })
    }
}
