//! The position that a move leads to: whether its parts are in range, and where their cells are.

use super::{Compiler, Condition, Int, Term};
use crate::base::arrange::Arrange;
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, Op};
use crate::engine::grid::region::{LIMIT, Region};
use crate::language::program::GameId;
use crate::lower::{Field, Part, Rule, Step, Var};

impl<'a> Compiler<'a> {
    pub(super) fn rule(&mut self, state: &[Int], rule: &Rule) -> Option<()> {
        self.variables.extend((0..).map(Var).zip(state.iter().copied().map(Term::Int)));
        // A box may hold points that are not states. They get no moves, and no move leads to them.
        let is_a_state = self.in_range(&rule.state, state)?;
        self.when(is_a_state, |this| this.steps_from(0, rule))
    }

    fn steps_from(&mut self, index: usize, rule: &Rule) -> Option<()> {
        let Some(step) = rule.steps.get(index) else {
            // A rule ends in its offers, so only a guard gets here.
            self.emit(Op::Pass { active: self.active });
            return Some(());
        };
        self.within(Some(index), |this| {
            this.step(step, &mut |this| this.steps_from(index + 1, rule))
        })
    }

    pub(super) fn offer(&mut self, parts: &[Step]) -> Option<()> {
        self.most_moves = self.most_moves.saturating_add(self.most_turns);
        if let [Step::Part(part)] = parts
            && part.may_stray
            && part.copies.as_int() == Some(1)
        {
            let (state, is_in_range) = self.state(part)?;
            return self.when(is_in_range, |this| {
                let index = this.cell(part, &state).map(|cell| this.index(cell))?;
                this.emit(Op::Move { index, active: this.active });
                this.emit(Op::Offer);
                Some(())
            });
        }
        self.emit(Op::Begin { active: self.active });
        self.statement(|this| this.steps(parts, &mut |_| Some(())))?;
        self.emit(Op::Offer);
        Some(())
    }

    pub(super) fn part(&mut self, part: &Part) -> Option<()> {
        let (state, is_in_range) = self.state(part)?;
        self.if_placed(is_in_range, part, |this| {
            this.cell(part, &state).and_then(|cell| this.add_cell(cell, part))
        })
    }

    /// Runs `body` where a part of a sum is in range, and deals with the other lanes.
    fn if_placed(
        &mut self,
        is_in_range: Condition,
        part: &Part,
        body: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if part.may_stray {
            self.emit_unless(is_in_range, |active| Op::Withdraw { active });
            return self.when(is_in_range, body);
        }
        self.require(is_in_range);
        body(self)
    }

    fn add_cell(&mut self, cell: Int, part: &Part) -> Option<()> {
        let parity =
            self.int(&part.copies).map(|copies| self.apply_to(Arith::BitAnd, copies, 1))?;
        let (index, is_odd) = (self.index(cell), self.compare_to(parity, Relation::Equal, 1));
        let counts = if is_odd.known() == Some(true) { self.active } else { self.mask(is_odd) };
        self.emit(Op::Part { index, active: self.active, counts });
        Some(())
    }

    /// `each a..b`, as the difference of two running xors.
    pub(super) fn stretch(&mut self, steps: &[Step]) -> Option<()> {
        let [Step::For(variable, first, last), Step::Part(part)] = steps else { return None };
        let (_, region) = self.region(part.game)?;
        let [heap, copies] = [&part.fields[0].value, &part.copies].map(|it| it.as_variable());
        let xors = region.running_xors.filter(|_| heap == Some(*variable) && copies != heap)?;
        let (first, last) = (self.int(first)?, self.int(last)?);
        let has_parts = self.compare(first, Relation::AtMost, last);
        self.when(has_parts, |this| {
            let [first_fits, last_fits] =
                [first, last].map(|end| this.in_range(&part.fields, &[end]));
            let is_in_range = this.both(first_fits?, last_fits?);
            this.if_placed(is_in_range, part, |this| {
                let (last, first) = (this.cell(part, &[last])?, this.cell(part, &[first])?);
                let (before, through) =
                    if region.axes[0].stride > 0 { (first, last) } else { (last, first) };
                let shift = (xors - region.cells.start) as i64;
                [(before, shift), (through, shift + 1)].into_iter().try_for_each(|(cell, shift)| {
                    let running_xor = this.apply_to(Arith::Add, cell, shift);
                    this.add_cell(running_xor, part)
                })
            })
        })
    }

    fn region(&self, game: GameId) -> Option<(usize, &'a Region)> {
        self.regions.iter().enumerate().find(|(_, region)| region.game == game)
    }

    /// The coordinates of a part, and whether they are in range.
    fn state(&mut self, part: &Part) -> Option<(Vec<Int>, Condition)> {
        let state: Vec<Int> =
            part.fields.iter().map(|it| self.int(&it.value)).collect::<Option<_>>()?;
        self.in_range(&part.fields, &state).map(|is_in_range| (state, is_in_range))
    }

    fn in_range(&mut self, fields: &[Field], state: &[Int]) -> Option<Condition> {
        let mut so_far = self.always(true);
        for (&x, Field { lowest, highest, .. }) in state.iter().zip(fields) {
            let fits = |this: &mut Self| {
                let (lowest, highest) = (this.int(lowest)?, this.int(highest)?);
                Some(this.between(lowest, x, highest))
            };
            so_far = match lowest.is_atom() && highest.is_atom() {
                true => fits(self).map(|fits| self.both(so_far, fits))?,
                false => self.lazily(true, so_far, fits)?,
            };
        }
        Some(so_far)
    }

    /// The cell of a state that is in range. Lanes where it is outside the box are in trouble.
    fn cell(&mut self, part: &Part, state: &[Int]) -> Option<Int> {
        let ((index, region), mut terms) = (self.region(part.game)?, Vec::new());
        for (axis_index, (axis, field)) in region.axes.iter().zip(&part.fields).enumerate() {
            let (lowest, highest) = (field.lowest.as_int(), field.highest.as_int());
            let x = state[axis_index];
            let x = self.assume(x, lowest.unwrap_or(i64::MIN), highest.unwrap_or(i64::MAX));
            let x = self.at_least(x, axis.first);
            let is_inside = self.compare_to(x, Relation::AtMost, axis.last);
            self.unless(is_inside, |this| {
                let limit = this.constant(LIMIT);
                let capped = this.apply(Function::Min, x, limit);
                let coordinate = this.greatest(capped).scalar()?;
                this.emit(Op::Escape {
                    region: index,
                    axis: axis_index,
                    coordinate,
                    active: this.active,
                });
                Some(())
            })?;
            let x = self.assume(x, axis.first, axis.last);
            terms.push(self.apply_to(Arith::Multiply, x, axis.stride));
        }
        // Scalars first, so that fewer of the additions are of vectors.
        terms.arrange_by_key(|term| term.scalar().is_none());
        let origin = self.constant(region.origin);
        Some(terms.into_iter().fold(origin, |cell, term| self.arith(Arith::Add, cell, term)))
    }
}
