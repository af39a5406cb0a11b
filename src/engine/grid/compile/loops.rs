//! Loops, which are unrolled, run in turns, or spread over the lanes.

use std::ops::Range;

use super::emit::Kind;
use super::lists::LONGEST_UNROLLED;
use super::{Compiler, Form, Int, Interval, LONG_LOOP, Lanes, Term, Tile};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, LANES, Op};
use crate::engine::grid::region::LIMIT;

/// A range of constants is unrolled up to so many turns.
const UNROLLED: i64 = 4;
const UNROLLED_IN_A_TILE: i64 = 32;

/// Compiles what is done with each item. It may be called several times.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, Term) -> Option<()>;

/// The same for each number.
type Turn<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, Int) -> Option<()>;

impl<'a> Compiler<'a> {
    /// Compiles `body` as part of a step of the rule, or of none.
    pub(super) fn within<T>(
        &mut self,
        step: Option<usize>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.step, step);
        let result = body(self);
        self.step = outer;
        result
    }

    /// Loops over a list that is held whole. If `most` is given the list ascends, and is cut there.
    pub(super) fn items_of(
        &mut self,
        list: &Term,
        most: Option<Int>,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        if let Term::Run(first, last) = *list {
            let last = most.map_or(last, |most| self.apply(Function::Min, last, most));
            let turn: Turn = &mut |this, number| body(this, Term::Int(number));
            let unrolls = matches!(self.lanes, Lanes::Tile(Tile { unrolls: true, .. }));
            let most_turns = if unrolls { UNROLLED_IN_A_TILE } else { UNROLLED };
            return match (first.range.only(), last.range.only()) {
                (Some(first), Some(last)) if last - first < most_turns => {
                    self.unroll(first..last + 1, turn)
                }
                _ => Self::run(first, last).and_then(|_| self.count(first, last, turn)),
            };
        }
        let (len, mut exit) = (self.len(list)?, None);
        let is_unrolled = unrolled_len(len, list).is_some();
        self.indices(len, list, &mut |this, index| {
            let item = this.item(list, index)?;
            if let Some(most) = most {
                let is_wanted = this.compare(item.int()?, Relation::AtMost, most);
                if is_unrolled {
                    return this.when(is_wanted, |this| body(this, item));
                }
                exit = Some(this.restrict(is_wanted, true));
            }
            body(this, item)
        })?;
        if let Some(exit) = exit {
            self.land(exit);
            if !self.is_spread {
                self.emit(Op::Regroup);
            }
        }
        Some(())
    }

    /// Loops over the first `len` indices of a list.
    pub(super) fn indices(&mut self, len: Int, list: &Term, body: Turn<'_, 'a>) -> Option<()> {
        if let Some(len) = unrolled_len(len, list) {
            return self.unroll(0..len, body);
        } else if let Some(step) = self.step {
            self.loops[step].is_stored = true;
        }
        let (first, last) = (self.constant(0), self.apply_to(Arith::Subtract, len, 1));
        self.count(first, last, body)
    }

    fn unroll(&mut self, mut numbers: Range<i64>, body: Turn<'_, 'a>) -> Option<()> {
        numbers.try_for_each(|number| {
            let number = self.constant(number);
            self.statement(|this| body(this, number))
        })
    }

    /// Loops from `first` to `last`, which are ends that [`Self::run`] accepts.
    pub(super) fn count(&mut self, first: Int, last: Int, body: Turn<'_, 'a>) -> Option<()> {
        let range = Interval::new(first.range.least, last.range.most);
        if range.most < range.least {
            return Some(());
        }
        let turns = range.most.abs_diff(range.least) + 1;
        if let Some(step) = self.step {
            self.loops[step].most_turns = turns.max(self.loops[step].most_turns);
        }
        let outer_turns = self.most_turns;
        (self.most_turns, self.depth) = (outer_turns.saturating_mul(turns), self.depth + 1);
        let result = self.statement(|this| {
            if first.scalar().is_some() && last.scalar().is_some() {
                return match this.lanes {
                    Lanes::Cases { step: step @ Some(_), period }
                        if step == this.step && !this.is_spread && turns >= LONG_LOOP =>
                    {
                        this.spread_loop(first, last, period, body)
                    }
                    _ => this.uniform_loop(first, last, false, body),
                };
            }
            // The lanes take their turns together, each from its own start.
            let gap = this.arith(Arith::Subtract, last, first);
            let is_modest = this.compare_to(gap, Relation::Less, LIMIT);
            this.require(is_modest);
            let has_turns = this.compare_to(gap, Relation::AtLeast, 0);
            this.when(has_turns, |this| {
                let gap = this.assume(gap, 0, LIMIT);
                let (zero, longest) = (this.constant(0), this.greatest(gap));
                let mut exit = None;
                this.uniform_loop(zero, longest, false, &mut |this, turn| {
                    let goes_on = this.compare(turn, Relation::AtMost, gap);
                    exit = Some(this.restrict(goes_on, true));
                    this.on_active_lanes(|this| {
                        if !matches!(this.lanes, Lanes::Cases { .. }) {
                            let (counter, last) = (turn.scalar()?, longest.scalar()?);
                            this.emit(Op::Thin { counter, last, active: this.active });
                        }
                        let number = this.arith(Arith::Add, first, turn);
                        let number = this.assume(number, range.least, range.most);
                        body(this, number)
                    })
                })?;
                this.land(exit?);
                Some(())
            })
        });
        (self.most_turns, self.depth) = (outer_turns, self.depth - 1);
        result
    }

    /// A statement that a batch runs on no more lanes than cover the active ones.
    fn on_active_lanes(&mut self, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        // A sum or a fold that is under way needs all its lanes.
        if self.step.is_none() || matches!(self.lanes, Lanes::Cases { .. }) {
            return self.statement(body);
        }
        let outer = std::mem::replace(&mut self.fitted, self.active);
        self.emit(Op::Fit { active: self.active });
        let result = self.statement(body);
        self.emit(Op::Fit { active: outer });
        self.fitted = outer;
        result
    }

    /// Gives each turn a lane, with one pass for each remainder by `period`.
    fn spread_loop(
        &mut self,
        first: Int,
        last: Int,
        period: i64,
        body: Turn<'_, 'a>,
    ) -> Option<()> {
        if period == 1 {
            return self.uniform_loop(first, last, true, body);
        }
        (first.range.fits(32) && last.range.fits(32)).then_some(())?;
        let (zero, last_offset) = (self.constant(0), self.constant(period - 1));
        self.uniform_loop(zero, last_offset, false, &mut |this, offset| {
            let start = this.arith(Arith::Add, first, offset);
            let gap = this.arith(Arith::Subtract, last, start);
            let last_turn = this.apply_to(Arith::Divide, gap, period);
            this.uniform_loop(zero, last_turn, true, &mut |this, turn| {
                let distance = this.apply_to(Arith::Multiply, turn, period);
                let number = this.arith(Arith::Add, start, distance);
                let number = this.assume(number, first.range.least, last.range.most);
                body(this, number)
            })
        })
    }

    /// If it `spreads`, each turn has a lane.
    fn uniform_loop(
        &mut self,
        first: Int,
        last: Int,
        spreads: bool,
        body: Turn<'_, 'a>,
    ) -> Option<()> {
        let range = Interval::new(first.range.least, last.range.most);
        let (counter, first, last) = (self.register(Kind::Scalar), first.scalar()?, last.scalar()?);
        let start = self.emit(Op::Loop { counter, first, last, active: self.active, end: 0 });
        let was_spread = self.is_spread;
        // It is filled in below, once the body is known.
        let lines = spreads.then(|| self.emit(Op::Regroup));
        let result = self.scoped(|this| {
            if spreads {
                (this.active, this.is_spread) = (this.register(Kind::Mask), true);
                this.emit(Op::Deal { to: this.active, counter, last });
            }
            let number = this.int_at(Form::Ramp { first: counter, step: spreads.into() }, range);
            body(this, number)
        });
        self.is_spread = was_spread;
        result?;
        self.emit(Op::Repeat {
            counter,
            last,
            by: if spreads { LANES as i64 } else { 1 },
            body: lines.unwrap_or(start) + 1,
        });
        if let Some(lines) = lines {
            let end = self.emit(Op::Regroup);
            if self.routine.ops[lines..].iter().all(Op::is_linear) {
                self.routine.ops[lines] = Op::Lines { counter, last, end };
            }
        }
        self.land(start);
        Some(())
    }
}

fn unrolled_len(len: Int, list: &Term) -> Option<i64> {
    len.range.only().filter(|&len| len <= LONGEST_UNROLLED || matches!(list, Term::Tuple(_)))
}
