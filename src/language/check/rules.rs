//! A game's coordinates and rules.

use super::memory::{DECLARATION_BYTES, MOVE_BYTES};
use super::scope::Scope;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::program::{Bounds, Expr, GameId, Node, Rule, Stray, Target};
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
            self.variables[slot].is_coordinate = true;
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
            let moves = scope.generator(&rule.head, &rule.head_span, game)?;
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
