//! A game's coordinates and rules.

use super::memory::{DECLARATION_BYTES, MOVE_BYTES};
use super::scope::Scope;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::program::{Bounds, Expr, GameId, Node, Rule, Stray, Target};
use crate::language::program::{Clause, StateExpr, Type, take};
use crate::language::syntax::ast::{self, Binary, CoordinateKind, ExprKind, Head};

impl Scope<'_> {
    /// Binds the coordinates of `game`, and gives their bounds. `written` is empty for a game that
    /// declares none.
    pub(super) fn coordinates(
        &mut self,
        game: GameId,
        written: &[ast::Coordinate],
        name: &Span,
    ) -> Result<Vec<Bounds>> {
        let mut bounds = Vec::new();
        for (index, (coordinate, kind)) in
            self.symbols.games[game.index()].coordinates().iter().enumerate()
        {
            bounds.push(match written.get(index).map(|coordinate| &coordinate.kind) {
                Some(CoordinateKind::Within(range)) => self.bounds(range)?,
                _ => Bounds {
                    lowest: Expr { node: Node::Int(0), span: name.clone() },
                    highest: None,
                },
            });
            let slot = self.bind(coordinate, kind.value_type()).slot;
            self.variables[slot].coordinate = Some(*kind);
        }
        Ok(bounds)
    }

    fn bounds(&mut self, range: &ast::Expr) -> Result<Bounds> {
        let ExprKind::Binary(dots @ (Binary::Through | Binary::UpTo), first, end) =
            &range.ungrouped().kind
        else {
            return Err(Error::invalid("a coordinate's values must be a range")
                .at(&range.span)
                .help("write `LO..HI` or `LO..`, and put other conditions on the rules"));
        };
        let (lowest, highest) = self.range(*dots, first, end)?;
        Ok(Bounds { lowest: *lowest, highest: highest.map(|highest| *highest) })
    }

    /// The general moves that make up the `written`th rule of `game`.
    pub(super) fn rule(
        &mut self,
        rule: &ast::Rule,
        written: usize,
        game: GameId,
    ) -> Result<Vec<Rule>> {
        self.nested(|scope| {
            scope.charge(DECLARATION_BYTES)?;
            let (outer, outer_bytes) = scope.measured(|scope| scope.clauses(&rule.clauses))?;
            let line = rule.span.line();
            if let Head::MoveTo(position) = &rule.head {
                let target = scope.target(position, game)?;
                if outer.is_empty() {
                    scope.warn_of_bare_sum(&target, &position.span);
                }
                return Ok(vec![Rule {
                    clauses: outer,
                    target,
                    written,
                    line,
                    stray: Stray::SkippedIfAlone,
                }]);
            }
            let moves = match &rule.head {
                Head::TakeItems { needs, clears } => {
                    vec![scope.take(needs, clears.as_ref(), &rule.head_span, game)?]
                }
                head => scope.generator(head, &rule.head_span, game)?,
            };
            scope.charge(moves.len() * (MOVE_BYTES + outer_bytes))?;
            let rules = moves.into_iter().map(|(inner, target)| Rule {
                clauses: outer.iter().cloned().chain(inner).collect(),
                target,
                written,
                line,
                stray: Stray::Skipped,
            });
            Ok(rules.collect())
        })
    }

    fn take(
        &mut self,
        needs: &ast::Expr,
        clears: Option<&ast::Expr>,
        span: &Span,
        game: GameId,
    ) -> Result<(Vec<Clause>, Target)> {
        let signature = &self.symbols.games[game.index()];
        let slots = 0..signature.coordinates().len();
        let mut with_items =
            slots.clone().filter(|&slot| signature.coordinates()[slot].1.has_items());
        let (Some(coordinate), None) = (with_items.next(), with_items.next()) else {
            return Err(Error::invalid("`take` needs a game with just one set, board or graph")
                .at(span)
                .note(format!("it stands in `{}`", signature.heading()))
                .help(match signature.is_heap() {
                    true => "to take from a heap, write `take-any` or `take-from-set SET`",
                    false => "say where a move leads with `move to`",
                }));
        };
        let needs = self.typed(needs, Type::List)?;
        let clears = clears.map(|clears| self.typed(clears, Type::List)).transpose()?;
        let taken = self.bind_hidden("taken", Type::List);
        let (clauses, left) = take::lowered(coordinate, taken, needs, clears);
        let mut fields: Vec<Expr> =
            slots.map(|slot| Expr { node: Node::Local(slot), span: span.clone() }).collect();
        fields[coordinate] = left;
        let state = StateExpr::Fields(fields);
        Ok((clauses.into(), Target::State { game, state, span: span.clone() }))
    }

    fn warn_of_bare_sum(&mut self, target: &Target, place: &Span) {
        if matches!(target, Target::Sum(parts) if parts.len() > 1) {
            self.findings.warn(Diagnostic::warning(
                "this is one move, to a sum of several components",
                place,
                "for a choice of moves write a rule for each; to keep the sum, add a clause such as `if n >= 2`",
            ));
        }
    }
}
