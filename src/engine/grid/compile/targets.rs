//! The position that a move leads to: whether its parts are in range, and where their cells are.

use super::loops::Repeats;
use super::{Compiler, Condition, Int, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, Op};
use crate::engine::grid::region::{LIMIT, Region};
use crate::language::program::{Clause, Expr, GameId, Node, Rule, StateExpr, Stray, Target, Type};

/// How many times a part counts.
#[derive(Clone, Copy)]
struct Copies {
    count: Int,
    is_odd: Condition,
}

impl<'a> Compiler<'a> {
    pub(super) fn rule(&mut self, game: GameId, state: &[Int], rule: &Rule) -> Option<()> {
        // A box may hold points that are not states. They get no moves, and no move leads to them.
        let is_a_state = self.in_range(game, state)?;
        self.frame = state.iter().map(|&coordinate| Some(Term::Int(coordinate))).collect();
        self.when(is_a_state, |this| {
            this.cases(&rule.clauses, Some(0), Repeats::Harmless, &mut |this| {
                this.offer(&rule.target, rule.stray)
            })
        })
    }

    fn offer(&mut self, target: &Target, stray: Stray) -> Option<()> {
        match target {
            Target::Choice { condition, then, otherwise } => {
                let condition = self.truth(condition)?;
                self.when(condition, |this| this.offer(then, stray))?;
                return self.unless(condition, |this| this.offer(otherwise, stray));
            }
            Target::State { game, state, .. } if stray != Stray::Refused => {
                let state = self.fields(*game, state)?;
                let is_in_range = self.in_range(*game, &state)?;
                self.when(is_in_range, |this| {
                    let cell = this.cell(*game, &state)?;
                    let index = this.index(cell);
                    this.emit(Op::Move { index, active: this.active });
                    this.emit(Op::Offer);
                    Some(())
                })?;
            }
            _ => {
                self.emit(Op::Begin { active: self.active });
                let once = Copies { count: self.constant(1), is_odd: self.always(true) };
                self.parts(target, once, stray)?;
                self.emit(Op::Offer);
            }
        }
        self.most_moves = self.most_moves.saturating_add(self.most_turns);
        Some(())
    }

    fn parts(&mut self, target: &Target, copies: Copies, stray: Stray) -> Option<()> {
        self.statement(|this| match target {
            Target::State { game, state, .. } => {
                let state = this.fields(*game, state)?;
                let is_in_range = this.in_range(*game, &state)?;
                this.if_placed(is_in_range, stray, |this| {
                    this.cell(*game, &state).and_then(|cell| this.part(cell, copies))
                })
            }
            Target::Sum(parts) => parts.iter().try_for_each(|part| this.parts(part, copies, stray)),
            Target::Copies { count, of } => {
                let each = this.int(count).map(|each| this.at_least(each, 0))?;
                let has_copies = this.compare_to(each, Relation::Greater, 0);
                this.when(has_copies, |this| {
                    let count = this.arith(Arith::Multiply, copies.count, each);
                    let parity = this.apply_to(Arith::BitAnd, count, 1);
                    let is_odd = this.compare_to(parity, Relation::Equal, 1);
                    this.parts(of, Copies { count, is_odd }, stray)
                })
            }
            Target::Each { clauses, of } => {
                this.attempt(|this| this.stretch(clauses, of, copies, stray)).or_else(|| {
                    this.cases(clauses, None, Repeats::Matter, &mut |this| {
                        this.parts(of, copies, stray)
                    })
                })
            }
            Target::Choice { condition, then, otherwise } => {
                let condition = this.truth(condition)?;
                this.when(condition, |this| this.parts(then, copies, stray))?;
                this.unless(condition, |this| this.parts(otherwise, copies, stray))
            }
        })
    }

    /// Runs `body` where a part of a sum is in range, and deals with the other lanes.
    fn if_placed(
        &mut self,
        is_in_range: Condition,
        stray: Stray,
        body: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if stray == Stray::Skipped {
            self.emit_unless(is_in_range, |active| Op::Withdraw { active });
            return self.when(is_in_range, body);
        }
        self.require(is_in_range);
        body(self)
    }

    fn part(&mut self, cell: Int, copies: Copies) -> Option<()> {
        let index = self.index(cell);
        let counts = if copies.is_odd.known() == Some(true) {
            self.active
        } else {
            self.mask(copies.is_odd)
        };
        self.emit(Op::Part { index, active: self.active, counts });
        Some(())
    }

    /// `each a..b`, as the difference of two running xors.
    fn stretch(
        &mut self,
        clauses: &[Clause],
        of: &Target,
        copies: Copies,
        stray: Stray,
    ) -> Option<()> {
        let (
            [Clause::For { variable, source }],
            Target::State { game, state: StateExpr::Fields(fields), .. },
        ) = (clauses, of)
        else {
            return None;
        };
        let (_, region) = self.region(*game)?;
        let is_element =
            |field: &Expr| matches!(field.node, Node::Local(slot) if slot == variable.slot);
        let xors = region.running_xors.filter(|_| is_element(&fields[0]))?;
        let Term::Run(first, last) = self.term(source, Type::List)? else { return None };
        let has_parts = self.compare(first, Relation::AtMost, last);
        self.when(has_parts, |this| {
            let (first_fits, last_fits) =
                (this.in_range(*game, &[first])?, this.in_range(*game, &[last])?);
            let is_in_range = this.both(first_fits, last_fits);
            this.if_placed(is_in_range, stray, |this| {
                let (last, first) = (this.cell(*game, &[last])?, this.cell(*game, &[first])?);
                let (before, through) =
                    if region.axes[0].stride > 0 { (first, last) } else { (last, first) };
                let shift = (xors - region.cells.start) as i64;
                [(before, shift), (through, shift + 1)].into_iter().try_for_each(|(cell, shift)| {
                    let running_xor = this.apply_to(Arith::Add, cell, shift);
                    this.part(running_xor, copies)
                })
            })
        })
    }

    fn region(&self, game: GameId) -> Option<(usize, &'a Region)> {
        self.regions.iter().enumerate().find(|(_, region)| region.game == game)
    }

    fn fields(&mut self, game: GameId, state: &StateExpr) -> Option<Vec<Int>> {
        match state {
            StateExpr::Fields(fields) => fields.iter().map(|field| self.int(field)).collect(),
            StateExpr::Packed(list) => {
                let (list, count) = (self.term(list, Type::List)?, self.region(game)?.1.axes.len());
                self.unpacked(&list, Some(count))?.iter().map(Term::int).collect()
            }
        }
    }

    fn in_range(&mut self, game: GameId, state: &[Int]) -> Option<Condition> {
        let bounds = &self.world.program().rules(game)?.bounds;
        let frame = state.iter().map(|&coordinate| Some(Term::Int(coordinate))).collect();
        self.in_frame(frame, |this| {
            let mut so_far = this.always(true);
            for (&x, bounds) in state.iter().zip(bounds) {
                let fits = |this: &mut Self| {
                    let lowest = this.int(&bounds.lowest)?;
                    let highest = match &bounds.highest {
                        Some(highest) => this.int(highest)?,
                        None => this.constant(i64::MAX),
                    };
                    Some(this.between(lowest, x, highest))
                };
                so_far = match bounds.is_constant() {
                    true => fits(this).map(|fits| this.both(so_far, fits))?,
                    false => this.lazily(true, so_far, fits)?,
                };
            }
            Some(so_far)
        })
    }

    /// The cell of a state that is in range. Lanes where it is outside the box are in trouble.
    fn cell(&mut self, game: GameId, state: &[Int]) -> Option<Int> {
        let ((index, region), bounds) =
            (self.region(game)?, &self.world.program().rules(game)?.bounds);
        let mut terms = Vec::new();
        for (axis_index, ((&x, axis), bounds)) in
            state.iter().zip(&region.axes).zip(bounds).enumerate()
        {
            let mut end =
                |end: Option<&Expr>| self.int(end.filter(|end| end.is_constant())?)?.range.only();
            let (lowest, highest) = (end(Some(&bounds.lowest)), end(bounds.highest.as_ref()));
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
        terms.sort_by_key(|term| term.scalar().is_none());
        let origin = self.constant(region.origin);
        Some(terms.into_iter().fold(origin, |cell, term| self.arith(Arith::Add, cell, term)))
    }
}
