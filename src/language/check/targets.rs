//! Positions: which parts of an expression are components, and of which game.

use super::scope::Scope;
use crate::base::diagnostic::{abridged, counted};
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::text::Span;
use crate::language::program::{
    Builtin, Clause, CoordinateType, Expr, GameId, Layout, Node, Piece,
};
use crate::language::program::{StateExpr, Symbol, Target, Type};
use crate::language::syntax::ast::{self, Binary, Brackets, ExprKind, Vertex};

impl Scope<'_> {
    /// `expr` as a position. A state without a game's name is one of `game`.
    pub(super) fn target(&mut self, expr: &ast::Expr, game: GameId) -> Result<Target> {
        with_stack(|| match &expr.kind {
            ExprKind::Group(inner) => self.target(inner, game),
            ExprKind::Nothing => Ok(Target::Sum(Vec::new())),
            ExprKind::Binary(Binary::And, left, right) => {
                let mut parts = match self.target(left, game)? {
                    Target::Sum(parts) => parts,
                    one => vec![one],
                };
                parts.push(self.target(right, game)?);
                Ok(Target::Sum(parts))
            }
            ExprKind::Binary(Binary::Or, ..) => Err(Error::invalid("`or` does not join positions")
                .at(&expr.span)
                .help("write a rule for each alternative; `and` makes a sum of games")),
            ExprKind::Binary(Binary::CopiesOf, count, of) => Ok(Target::Copies {
                count: self.typed(count, Type::Int)?,
                of: Box::new(self.target(of, game)?),
            }),
            ExprKind::Each(list) => self.nested(|scope| scope.each(list, game)),
            ExprKind::Choice { condition, then, otherwise } => {
                self.choice(condition, [then, otherwise], game, &expr.span)
            }
            ExprKind::Call(name, arguments) => match self.game_called(&name.text) {
                Some(named) => self.state(named, arguments, &expr.span),
                None => self.state(game, std::slice::from_ref(expr), &expr.span),
            },
            _ => self.state(game, std::slice::from_ref(expr), &expr.span),
        })
    }

    /// A name taken from the file's name gives way to every other.
    fn game_called(&self, name: &str) -> Option<GameId> {
        match self.symbols.names.get(name) {
            Some(&Symbol::Game(game)) => Some(game),
            Some(Symbol::Function(_)) => None,
            _ => {
                let mut forms = Builtin::named(name)
                    .filter(|it| !it.is_random())
                    .into_iter()
                    .flat_map(Builtin::forms);
                let gives_a_heap = forms.any(|form| form.result.value_type() == Type::Int);
                self.symbols.game_named(name).filter(|_| !gives_a_heap)
            }
        }
    }

    pub(super) fn each(&mut self, list: &ast::Expr, game: GameId) -> Result<Target> {
        if let ExprKind::Comprehension(Brackets::Round, component, clauses) = &list.kind {
            let clauses = self.clauses(clauses)?;
            return Ok(Target::Each { clauses, of: Box::new(self.target(component, game)?) });
        }
        let source = self.typed(list, Type::List)?;
        Ok(self.each_of(source, game))
    }

    /// One component per element of `source`.
    pub(super) fn each_of(&mut self, source: Expr, game: GameId) -> Target {
        let span = source.span.clone();
        let variable = self.bind_hidden("element", Type::Unknown);
        let element = Expr { node: Node::Local(variable.slot), span: span.clone() };
        let state = match self.symbols.games[game.index()].coordinates() {
            [_, _, ..] => StateExpr::Packed(element),
            _ => StateExpr::Fields(vec![element]),
        };
        Target::Each {
            clauses: vec![Clause::For { variable, source }],
            of: Box::new(Target::State { game, state, span }),
        }
    }

    /// A choice between two states of one coordinate becomes one state, which engines handle best.
    fn choice(
        &mut self,
        condition: &ast::Expr,
        arms: [&ast::Expr; 2],
        game: GameId,
        span: &Span,
    ) -> Result<Target> {
        let condition = self.typed(condition, Type::Bool)?;
        Ok(match (self.target(arms[0], game)?, self.target(arms[1], game)?) {
            (
                Target::State { game, state: StateExpr::Fields(mut then), .. },
                Target::State { game: other, state: StateExpr::Fields(mut otherwise), .. },
            ) if game == other && then.len() == 1 => {
                let [condition, then, otherwise] =
                    [condition, then.remove(0), otherwise.remove(0)].map(Box::new);
                let choice =
                    Expr { node: Node::Choice { condition, then, otherwise }, span: span.clone() };
                Target::State { game, state: StateExpr::Fields(vec![choice]), span: span.clone() }
            }
            (then, otherwise) => {
                Target::Choice { condition, then: Box::new(then), otherwise: Box::new(otherwise) }
            }
        })
    }

    /// The state of `game` that has these coordinates.
    pub(super) fn state(
        &mut self,
        game: GameId,
        written: &[ast::Expr],
        span: &Span,
    ) -> Result<Target> {
        let signature = &self.symbols.games[game.index()];
        let coordinates = signature.coordinates();
        let wrong_count = |given: usize| {
            let wanted = counted(coordinates.len().max(1), "coordinate");
            let error = Error::invalid(format!(
                "a state of `{}` has {wanted}, not {given}",
                signature.heading()
            ))
            .at(span);
            match signature.is_heap() {
                _ if given == 0 => error.help(format!("write it as `{}`", signature.heading())),
                true => error.help("join several heaps with `and`"),
                false => error,
            }
        };
        let state = match (&signature.layout, written) {
            (Layout::NamedVertex(vertices), [vertex]) => {
                StateExpr::Fields(vec![self.vertex(vertex, vertices)?])
            }
            (Layout::NumberedVertex, [vertex]) => {
                StateExpr::Fields(vec![self.typed(vertex, Type::Int)?])
            }
            (Layout::Coordinates(_), [only]) => match (&only.ungrouped().kind, coordinates) {
                (ExprKind::Bracketed(Brackets::Round, fields), _)
                    if coordinates.len() > 1 || signature.is_heap() =>
                {
                    return self.state(game, fields, span);
                }
                (_, [(_, kind)]) => StateExpr::Fields(vec![self.coordinate(only, *kind)?]),
                _ => StateExpr::Packed(
                    self.value(only)?.expecting(Type::List).map_err(|_| wrong_count(1))?,
                ),
            },
            (Layout::Coordinates(_), _) if written.len() == coordinates.len() => {
                let fields = written
                    .iter()
                    .zip(coordinates)
                    .map(|(one, (_, kind))| self.coordinate(one, *kind));
                StateExpr::Fields(fields.collect::<Result<_>>()?)
            }
            _ => return Err(wrong_count(written.len())),
        };
        Ok(Target::State { game, state, span: span.clone() })
    }

    fn coordinate(&mut self, written: &ast::Expr, kind: CoordinateType) -> Result<Expr> {
        let value = self.value(written)?;
        let is_list = value.value_type == Type::List && kind.is_integer();
        value.expecting(kind.value_type()).map_err(|error| {
            let list = abridged(written.span.text());
            match is_list {
                true if self.variables.first().is_some_and(|first| first.coordinate.is_some()) => {
                    error
                        .help(format!("for a choice of moves, write `move to k for k in {list}`"))
                        .help(format!("for one move to a heap per element, write `each {list}`"))
                }
                true => error.help(format!("for one heap per element, write `each {list}`")),
                false => error,
            }
        })
    }

    fn vertex(&mut self, written: &ast::Expr, vertices: &[Vertex]) -> Result<Expr> {
        let ExprKind::Name(name) = &written.ungrouped().kind else {
            return self.typed(written, Type::Unknown);
        };
        let is_variable = self.slot_of(name).is_some()
            || matches!(self.symbols.names.get(name), Some(Symbol::Global(_)));
        match (vertices.binary_search(&Vertex::Name(name.clone())).is_ok(), is_variable) {
            (true, true) => {
                Err(Error::invalid(format!("`{name}` is both a vertex and a variable"))
                    .at(&written.span)
                    .help(format!("write `\"{name}\"` for the vertex, or rename the variable")))
            }
            (true, false) => Ok(Expr {
                node: Node::Text(vec![Piece::Plain(name.clone())]),
                span: written.span.clone(),
            }),
            (false, true) => self.typed(written, Type::Unknown),
            (false, false) => Err(unknown_vertex(name, vertices).at(&written.span)),
        }
    }
}

pub(crate) fn unknown_vertex(name: &str, vertices: &[Vertex]) -> Error {
    let names = vertices.iter().filter_map(|vertex| match vertex {
        Vertex::Name(name) => Some(&**name),
        Vertex::Number(_) => None,
    });
    Error::invalid(format!("the graph has no vertex `{}`", abridged(name))).suggest(name, names)
}
