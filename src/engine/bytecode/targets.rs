//! Compiles the position that a move leads to.

use super::compiler::Compiler;
use super::op::{Int, Label, Offering, Op};
use crate::base::operator::{Arith, Relation};
use crate::language::program::{CoordinateType, Expr, GameId, StateExpr, Stray, Target};

impl Compiler<'_> {
    pub(super) fn option(&mut self, target: &Target, stray: Stray) -> Option<()> {
        let (no_move, one) = (self.label()?, self.number(1)?);
        match self.lone_list(target) {
            Some((game, field, kind)) => {
                let (is_bag, refuses_strays) =
                    (kind == CoordinateType::Bag, stray == Stray::Refused);
                let offering = Offering { game, is_bag, refuses_strays, done: no_move };
                if let Some(edit) = self.attempt(|compiler| compiler.edit(field)) {
                    self.emit(Op::OfferEdit(Box::new(edit), offering))?;
                }
                let (list, stray) = (self.list(field)?, (!refuses_strays).then_some(no_move));
                self.emit(Op::OfferSmall(list, offering))?;
                self.emit(Op::Begin)?;
                self.emit(Op::WriteList { list, is_bag, stray })?;
                self.emit(Op::Close { game, copies: one })?;
            }
            None => {
                self.emit(Op::Begin)?;
                self.target(target, one, stray, no_move)?;
            }
        }
        self.emit(Op::Offer)?;
        self.place(no_move);
        Some(())
    }

    /// For a target that is one state of a game on one list or bag.
    fn lone_list<'t>(&self, target: &'t Target) -> Option<(GameId, &'t Expr, CoordinateType)> {
        let Target::State { game, state: StateExpr::Fields(fields), .. } = target else {
            return None;
        };
        match *self.world.program().signature(*game).coordinates() {
            [(_, kind)] if kind != CoordinateType::Int => Some((*game, &fields[0], kind)),
            _ => None,
        }
    }

    fn target(&mut self, target: &Target, copies: Int, stray: Stray, no_move: Label) -> Option<()> {
        let among_others = stray.among_others();
        match target {
            Target::State { game, state: StateExpr::Fields(fields), .. } => {
                self.state(*game, fields, (stray != Stray::Refused).then_some(no_move))?;
                self.emit(Op::Close { game: *game, copies })
            }
            Target::State { .. } => None,
            Target::Sum(parts) => {
                parts.iter().try_for_each(|part| self.target(part, copies, among_others, no_move))
            }
            Target::Each { clauses, of } => self.clauses(clauses, &mut |compiler| {
                compiler.target(of, copies, among_others, no_move)
            }),
            Target::Choice { condition, then, otherwise } => {
                self.either(condition, |compiler, is_then| {
                    compiler.target(if is_then { then } else { otherwise }, copies, stray, no_move)
                })
            }
            Target::Copies { count, of } => {
                let (count, zero, none) = (self.int(count)?, self.number(0)?, self.label()?);
                self.emit(Op::jump_if(Relation::Equal, count, zero, none))?;
                self.emit(Op::RequireNatural(count))?;
                let copies = self.arith(Arith::Multiply, copies, count)?;
                self.target(of, copies, among_others, no_move)?;
                self.place(none);
                Some(())
            }
        }
    }

    /// All the coordinates are computed before any is tested, as an error in one comes first.
    fn state(&mut self, game: GameId, fields: &[Expr], stray: Option<Label>) -> Option<()> {
        let program = self.world.program();
        let all_bounds = Some(&program.rules(game)?.bounds)
            .filter(|all| all.iter().all(|bounds| bounds.is_constant()))?;
        let mut writes = Vec::new();
        for ((field, (_, kind)), bounds) in
            fields.iter().zip(program.signature(game).coordinates()).zip(all_bounds)
        {
            writes.push(match kind {
                CoordinateType::Int => {
                    let highest = match &bounds.highest {
                        Some(highest) => self.int(highest)?,
                        None => self.number(i64::MAX)?,
                    };
                    Op::WriteInt {
                        value: self.int(field)?,
                        bounds: [self.int(&bounds.lowest)?, highest],
                        stray,
                    }
                }
                _ => Op::WriteList {
                    list: self.list(field)?,
                    is_bag: *kind == CoordinateType::Bag,
                    stray,
                },
            });
        }
        writes.into_iter().try_for_each(|write| self.emit(write))
    }
}
