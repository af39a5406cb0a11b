//! Integers that are a scalar plus a constant for each lane.
//!
//! If every batch starts at a multiple of 200, the last two digits of a heap depend only on its
//! lane, and the digits from the thousands up only on the batch. So most work on digits is done
//! once, here, or else on scalars, and many look-ups turn out to be slices. The same goes for bits,
//! and for the coordinates of short rows that have been joined.

use std::rc::Rc;

use super::arithmetic::as_division;
use super::emit::Kind;
use super::{Compiler, Condition, Form, Int, Interval};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, LANES, Mask, Op, Reg, Width};
use crate::language::builtin::integers;
use crate::language::program::Builtin::Popcount;

/// The base, the offsets and their sums are below 2^31 in size.
const BITS: u32 = 31;

#[derive(Clone)]
pub(super) struct Tiled {
    base: Int,
    /// It divides the base. It is 0 if the base is.
    grain: i64,
    /// They mean something only in the lanes that could be active where they were made.
    offsets: Rc<[i64; LANES]>,
}

impl Compiler<'_> {
    /// The number in `range` that is the scalar `first` in lane 0, and rises by 1 a lane. `first`
    /// is a multiple of `tile`.
    pub(super) fn along_tile(&mut self, first: Reg, tile: i64, range: Interval) -> Option<Int> {
        let [least, most] = [range.least, range.most].map(|end| end - end.rem_euclid(tile));
        let base = self.int_at(Form::Ramp { first, step: 0 }, Interval::new(least, most));
        self.possible = Mask::first(tile);
        self.tiled(base, tile, range, |lane| Some(lane as i64))
    }

    /// A function of integers, one of them tiled, if it can be applied to bases and offsets apart.
    pub(super) fn apply_apart(&mut self, function: Function, a: Int, b: Int) -> Option<Int> {
        let (x, y) = self.both_tiled(a, b)?;
        let range = Interval::of(function, a.range, b.range).unwrap_or(Interval::ALL);
        if x.grain == 0 && y.grain == 0 {
            let result = |lane: usize| function.apply(x.offsets[lane], y.offsets[lane]);
            return self.tiled(x.base, 0, range, result);
        } else if let Some(division) = b.range.only().and_then(|by| as_division(function, by)) {
            return self.divided(&x, division, range);
        }
        let (x, y, grain) = match (function, a.range.only(), b.range.only()) {
            (Function::Arith(Arith::Add | Arith::Subtract), ..) => {
                let grain = integers::gcd(x.grain, y.grain)?;
                (x, y, grain)
            }
            (Function::Arith(Arith::Multiply), Some(by), _) => return self.scaled(&y, by, range),
            (Function::Arith(Arith::Multiply), _, Some(by)) => return self.scaled(&x, by, range),
            (Function::Arith(Arith::ShiftLeft), _, Some(bits @ 0..31)) => {
                return self.scaled(&x, 1 << bits, range);
            }
            (Function::Arith(Arith::BitAnd | Arith::BitOr | Arith::Xor), ..) => {
                let grain = 1 << (x.grain | y.grain).trailing_zeros();
                (self.carried(&x, grain)?, self.carried(&y, grain)?, grain)
            }
            (Function::Builtin(Popcount), ..) => {
                let x = self.carried(&x, 1 << x.grain.trailing_zeros())?;
                (x.base.range.least >= 0).then_some(())?;
                (x.clone(), x, 1)
            }
            _ => return None,
        };
        let base = self.apply(function, x.base, y.base);
        self.tiled(base, grain, range, |lane| function.apply(x.offsets[lane], y.offsets[lane]))
    }

    /// A comparison that depends on the lane alone.
    pub(super) fn compare_apart(&mut self, a: Int, how: Relation, b: Int) -> Option<Condition> {
        let (x, y) = self.both_tiled(a, b).filter(|(x, y)| x.grain == 0 && y.grain == 0)?;
        let mut holds = Mask::default();
        (self.possible.lanes())
            .filter(|&lane| how.holds(x.offsets[lane].cmp(&y.offsets[lane])))
            .for_each(|lane| holds.insert(lane));
        Some(self.fixed(holds))
    }

    /// `x` as a ramp, if it is one in the lanes that can be active.
    pub(super) fn straightened(&mut self, x: Int) -> Int {
        let Form::Tiled(id) = x.form else { return x };
        let Tiled { base, offsets, .. } = self.tiled[id].clone();
        let mut lanes = self.possible.lanes().map(|lane| (lane as i64, offsets[lane]));
        let (lane, offset) = lanes.next().unwrap_or_default();
        let step = lanes.next().map_or(1, |(next, other)| (other - offset) / (next - lane));
        let at_first = offset - step * lane;
        if self.possible.lanes().any(|lane| offsets[lane] != at_first + step * lane as i64) {
            return x;
        }
        let first = self.apply_to(Arith::Add, base, at_first).scalar().expect("a base is a scalar");
        Int { form: Form::Ramp { first, step }, range: x.range }
    }

    /// The narrow vector of a tiled integer.
    pub(super) fn spelt_out(&mut self, id: usize) -> Reg {
        let Tiled { base, offsets, .. } = &self.tiled[id];
        let (base, offsets) =
            (base.scalar().expect("a base is a scalar"), offsets.map(|x| x as i32));
        let all = &mut self.routine.offsets;
        let known = all.iter().position(|other| *other == offsets).unwrap_or(all.len());
        all.extend((known == all.len()).then_some(offsets));
        self.computed(Kind::Vector(Width::Narrow), |to| Op::Offset { to, base, offsets: known })
    }

    /// A scalar if the offsets are all the same. `None` if one is missing, or the numbers are large.
    fn tiled(
        &mut self,
        base: Int,
        grain: i64,
        range: Interval,
        offset: impl Fn(usize) -> Option<i64>,
    ) -> Option<Int> {
        let (base, grain, shift) = match base.range.only() {
            Some(constant) => (self.constant(0), 0, constant),
            None => (base, grain, 0),
        };
        let mut offsets = [0; LANES];
        for lane in self.possible.lanes() {
            offsets[lane] = offset(lane)?.checked_add(shift)?;
        }
        let hull = self.hull_of(&offsets);
        let sums = Interval::of(Function::Arith(Arith::Add), base.range, hull)?;
        [base.range, hull, sums].iter().all(|it| it.fits(BITS)).then_some(())?;
        let form = match hull.only() {
            Some(offset) => self.apply_to(Arith::Add, base, offset).form,
            None => {
                self.tiled.push(Tiled { base, grain, offsets: Rc::new(offsets) });
                Form::Tiled(self.tiled.len() - 1)
            }
        };
        Some(self.int_at(form, sums.clamped(range.least, range.most)))
    }

    fn hull_of(&self, offsets: &[i64; LANES]) -> Interval {
        let each = self.possible.lanes().map(|lane| Interval::new(offsets[lane], offsets[lane]));
        each.reduce(Interval::hull).unwrap_or(Interval::new(0, 0))
    }

    /// If one is tiled, and the other is too or is a scalar.
    fn both_tiled(&mut self, a: Int, b: Int) -> Option<(Tiled, Tiled)> {
        [a, b].iter().any(|x| matches!(x.form, Form::Tiled(_))).then_some(())?;
        let mut as_tiled = |x: Int| match (x.form, x.range.only()) {
            (Form::Tiled(id), _) => Some(self.tiled[id].clone()),
            _ if x.scalar().is_none() || !x.range.fits(BITS) => None,
            (_, None) => Some(Tiled { base: x, grain: 1, offsets: Rc::new([0; LANES]) }),
            (_, Some(constant)) => Some(Tiled {
                base: self.constant(0),
                grain: 0,
                offsets: Rc::new([constant; LANES]),
            }),
        };
        Some((as_tiled(a)?, as_tiled(b)?))
    }

    fn scaled(&mut self, x: &Tiled, by: i64, range: Interval) -> Option<Int> {
        let base = self.apply_to(Arith::Multiply, x.base, by);
        self.tiled(base, x.grain.checked_mul(by.abs())?, range, |lane| {
            x.offsets[lane].checked_mul(by)
        })
    }

    fn divided(
        &mut self,
        x: &Tiled,
        (by, is_quotient): (i64, bool),
        range: Interval,
    ) -> Option<Int> {
        let operator = if is_quotient { Arith::Divide } else { Arith::Remainder };
        let grain = integers::gcd(x.grain, by)?;
        // Offsets below the common divisor never carry the base past a multiple of `by`.
        let x = if grain == by { x.clone() } else { self.carried(x, grain)? };
        let base = match grain == by && !is_quotient {
            true => self.constant(0),
            false => self.apply_to(operator, x.base, by),
        };
        let grain = if is_quotient { (x.grain / by).max(1) } else { grain };
        self.tiled(base, grain, range, |lane| operator.apply(x.offsets[lane], by).ok())
    }

    /// `x` with offsets from 0 to below `grain`, which divides its own, if that can be.
    fn carried(&mut self, x: &Tiled, grain: i64) -> Option<Tiled> {
        let hull = self.hull_of(&x.offsets);
        let carry = hull.least - hull.least.rem_euclid(grain);
        (hull.most - carry < grain).then(|| Tiled {
            base: self.apply_to(Arith::Add, x.base, carry),
            grain,
            offsets: Rc::new(x.offsets.map(|offset| offset - carry)),
        })
    }
}
