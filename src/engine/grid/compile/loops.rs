//! Clauses and loops. A list that is only looped over is never built: the loop's body is compiled
//! into the code that would make its items.

use super::emit::Kind;
use super::lists::LONGEST_UNROLLED;
use super::{Compiler, Form, Int, Interval, LONG_LOOP, Lanes, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, LANES, Op};
use crate::engine::grid::region::LIMIT;
use crate::language::program::{Clause, Type};

/// Compiles what is done with each item. It may be called several times.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, Term) -> Option<()>;
/// The same for each case of some clauses.
pub(super) type Case<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Option<()>;

/// Whether it matters how often an item comes. Its place among the others never does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Matter,
    Harmless,
}

impl<'a> Compiler<'a> {
    /// `first` is the index of the first clause, if they are the rule's own.
    pub(super) fn cases(
        &mut self,
        clauses: &[Clause],
        first: Option<usize>,
        repeats: Repeats,
        case: Case<'_, 'a>,
    ) -> Option<()> {
        self.visit()?;
        let Some((clause, later)) = clauses.split_first() else { return case(self) };
        let outer = self.clause;
        let mut rest = |this: &mut Self| {
            this.in_clause(outer, |this| {
                crate::base::limits::with_stack(|| {
                    this.cases(later, first.map(|index| index + 1), repeats, case)
                })
            })
        };
        match clause {
            Clause::If(condition) => {
                let condition = self.truth(condition)?;
                self.when(condition, rest)
            }
            Clause::Where { variable, value } => {
                let value = self.term(value, Type::Unknown)?;
                self.bind(variable.slot, value);
                rest(self)
            }
            Clause::For { variable, source } => self.in_clause(first.or(outer), |this| {
                this.items(source, repeats, None, &mut |this, item| {
                    this.bind(variable.slot, item);
                    rest(this)
                })
            }),
            Clause::Unpack { variables, source } => self.in_clause(first.or(outer), |this| {
                this.items(source, repeats, None, &mut |this, row| {
                    let fields = this.unpacked(&row, Some(variables.len()))?;
                    variables
                        .iter()
                        .zip(fields)
                        .for_each(|(variable, field)| this.bind(variable.slot, field));
                    rest(this)
                })
            }),
            Clause::Partition { .. } => None,
        }
    }

    pub(super) fn in_clause<T>(
        &mut self,
        clause: Option<usize>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.clause, clause);
        let result = body(self);
        self.clause = outer;
        result
    }

    /// Loops over a list that is held whole. If `most` is given the list ascends, and is cut there.
    pub(super) fn items_of(
        &mut self,
        list: &Term,
        most: Option<Int>,
        body: Body<'_, 'a>,
    ) -> Option<()> {
        let len = match (list, most) {
            (Term::Run(first, last), None) => self.len_if_short(*first, *last, list),
            (Term::Run(first, last), Some(most)) => {
                let last = self.apply(Function::Min, *last, most);
                return self.items_of(&Self::run(*first, last)?, None, body);
            }
            _ => self.len(list),
        };
        let unrolled = len.and_then(|len| len.range.only());
        if let Some(len) =
            unrolled.filter(|&len| len <= LONGEST_UNROLLED || matches!(list, Term::Tuple(_)))
        {
            return (0..len).try_for_each(|index| {
                self.statement(|this| {
                    let index = this.constant(index);
                    let item = this.item(list, index)?;
                    let is_wanted = match most {
                        Some(most) => this.compare(item.int()?, Relation::AtMost, most),
                        None => this.always(true),
                    };
                    this.when(is_wanted, |this| body(this, item))
                })
            });
        }
        if let Term::Run(first, last) = list {
            return self.count(*first, *last, &mut |this, number| body(this, Term::Int(number)));
        }
        if let Some(clause) = self.clause {
            self.loops[clause].is_stored = true;
        }
        let (first, last) = (self.constant(0), self.apply_to(Arith::Subtract, len?, 1));
        let mut exit = None;
        self.count(first, last, &mut |this, index| {
            let item = this.item(list, index)?;
            if let Some(most) = most {
                let is_wanted = this.compare(item.int()?, Relation::AtMost, most);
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

    /// A range's length, if it is worth looking at for unrolling.
    fn len_if_short(&mut self, first: Int, last: Int, run: &Term) -> Option<Int> {
        (last.range.only()? - first.range.only()? < 4).then(|| self.len(run))?
    }

    /// Loops from `first` to `last`, which are ends that [`Self::run`] accepts.
    pub(super) fn count(
        &mut self,
        first: Int,
        last: Int,
        body: &mut dyn FnMut(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        let range = Interval::new(first.range.least, last.range.most);
        if range.most < range.least {
            return Some(());
        }
        let turns = range.most.abs_diff(range.least) + 1;
        if let Some(clause) = self.clause {
            self.loops[clause].most_turns = turns.max(self.loops[clause].most_turns);
        }
        let outer_turns = self.most_turns;
        self.most_turns = outer_turns.saturating_mul(turns);
        let result = self.statement(|this| {
            if first.scalar().is_some() && last.scalar().is_some() {
                let is_chosen = this.clause.is_some() && this.lanes == Lanes::Cases(this.clause);
                return this.uniform_loop(
                    first,
                    last,
                    is_chosen && !this.is_spread && turns >= LONG_LOOP,
                    body,
                );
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
                    this.statement(|this| {
                        if this.lanes == Lanes::States {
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
        self.most_turns = outer_turns;
        result
    }

    /// If it `spreads`, each turn has a lane.
    fn uniform_loop(
        &mut self,
        first: Int,
        last: Int,
        spreads: bool,
        body: &mut dyn FnMut(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        let range = Interval::new(first.range.least, last.range.most);
        let (counter, first, last) = (self.register(Kind::Scalar), first.scalar()?, last.scalar()?);
        let start = self.emit(Op::Loop { counter, first, last, active: self.active, end: 0 });
        let was_spread = self.is_spread;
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
            body: start + 1,
        });
        if spreads {
            self.emit(Op::Regroup);
        }
        self.land(start);
        Some(())
    }
}
