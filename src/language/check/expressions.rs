//! Expressions: their types, and their checked form.

use std::sync::{Arc, OnceLock};

use super::memory::{LITERAL_BYTES, NODE_BYTES};
use super::mismatch;
use super::scope::{Scope, Typed};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Comparison, SetOp};
use crate::base::text::Span;
use crate::language::program::{Comprehension, Expr, Item, Node, Piece, Type};
use crate::language::syntax::ast::{self, Binary, Brackets, ExprKind};

impl Scope<'_> {
    pub(super) fn typed(&mut self, expr: &ast::Expr, wanted: Type) -> Result<Expr> {
        self.value(expr)?.expecting(wanted)
    }

    fn boxed(&mut self, expr: &ast::Expr, wanted: Type) -> Result<Box<Expr>> {
        self.typed(expr, wanted).map(Box::new)
    }

    pub(super) fn value(&mut self, expr: &ast::Expr) -> Result<Typed> {
        self.charge(match &expr.kind {
            ExprKind::Int(_) => LITERAL_BYTES,
            ExprKind::Text(_) => NODE_BYTES + expr.span.bytes().len(),
            _ => NODE_BYTES,
        })?;
        let (node, value_type) = with_stack(|| self.node(expr))?;
        Ok(Typed { expr: Expr { node, span: expr.span.clone() }, value_type })
    }

    fn node(&mut self, expr: &ast::Expr) -> Result<(Node, Type)> {
        let span = &expr.span;
        Ok(match &expr.kind {
            ExprKind::Int(value) => (Node::Int(*value), Type::Int),
            ExprKind::Bool(value) => (Node::Bool(*value), Type::Bool),
            ExprKind::Text(pieces) => (self.text(pieces)?, Type::Text),
            ExprKind::Name(name) => self.name(name, span)?,
            ExprKind::Group(inner) => self.node(inner)?,
            ExprKind::Bracketed(Brackets::Curly, items) if is_set_builder(items, self) => {
                return Err(Error::invalid("a set is not written with `|`")
                    .at(span)
                    .help("write `{EXPR for k in SET}`"));
            }
            ExprKind::Bracketed(brackets, items) => {
                (self.collection(*brackets, items)?, Type::List)
            }
            ExprKind::Comprehension(brackets, body, clauses) => (
                self.nested(|scope| scope.comprehension(*brackets, body, clauses, &expr.span))?,
                Type::List,
            ),
            ExprKind::Negate(operand) => match operand.kind {
                ExprKind::Int(literal) => (Node::Int(-literal), Type::Int),
                _ => (Node::Negate(self.boxed(operand, Type::Int)?), Type::Int),
            },
            ExprKind::Not(operand) => (Node::Not(self.boxed(operand, Type::Bool)?), Type::Bool),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span)?,
            ExprKind::Compare(first, rest) => (self.comparison(first, rest)?, Type::Bool),
            ExprKind::Choice { condition, then, otherwise } => {
                let condition = self.boxed(condition, Type::Bool)?;
                let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
                let agree = then.value_type == otherwise.value_type;
                let value_type = if agree { then.value_type } else { Type::Unknown };
                let (then, otherwise) = (Box::new(then.expr), Box::new(otherwise.expr));
                (Node::Choice { condition, then, otherwise }, value_type)
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, span)?,
            ExprKind::Index(list, index) => self.index(list, index)?,
            ExprKind::OpenEnd => {
                return Err(
                    Error::invalid("this range needs an end, or brackets around it").at(span)
                );
            }
            ExprKind::Nothing | ExprKind::Each(_) => return Err(not_a_value(span)),
        })
    }

    fn text(&mut self, pieces: &[ast::Piece]) -> Result<Node> {
        let pieces = pieces.iter().map(|piece| match piece {
            ast::Piece::Plain(text) => Ok(Piece::Plain(text.as_str().into())),
            ast::Piece::Hole(expr) => Ok(Piece::Hole(self.value(expr)?.expr)),
        });
        pieces.collect::<Result<_>>().map(Node::Text)
    }

    fn collection(&mut self, brackets: Brackets, items: &[ast::Expr]) -> Result<Node> {
        // A list that is collected has spare room, which would double a long list of pairs.
        let mut checked = Vec::with_capacity(items.len());
        for item in items {
            let is_range =
                matches!(item.kind, ExprKind::Binary(Binary::Through | Binary::UpTo, ..));
            let expr = self.value(item)?.expr;
            checked.push(if is_range && brackets != Brackets::Round {
                Item::Spread(expr)
            } else {
                Item::One(expr)
            });
        }
        Ok(if brackets == Brackets::Curly { Node::Set(checked) } else { Node::List(checked) })
    }

    fn comprehension(
        &mut self,
        brackets: Brackets,
        body: &ast::Expr,
        clauses: &[ast::Clause],
        span: &Span,
    ) -> Result<Node> {
        let is_set = brackets == Brackets::Curly;
        let clauses = (clauses.iter().enumerate())
            .map(|(index, clause)| self.clause(clause, is_set && index == 0))
            .collect::<Result<_>>()?;
        let body = self.value(body)?.expr;
        let comprehension =
            Arc::new(Comprehension { clauses, body, span: span.clone(), globals: OnceLock::new() });
        Ok(if is_set { Node::SetOf(comprehension) } else { Node::ListOf(comprehension) })
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: &ast::Expr,
        right: &ast::Expr,
        span: &Span,
    ) -> Result<(Node, Type)> {
        let mut both =
            |wanted| Ok::<_, Error>((self.boxed(left, wanted)?, self.boxed(right, wanted)?));
        Ok(match operator {
            Binary::Arith(Arith::Add) => self.addition(left, right)?,
            Binary::Arith(operator) => {
                let (left, right) = both(Type::Int)?;
                (Node::Arith(operator, left, right), Type::Int)
            }
            Binary::And | Binary::Or => {
                let (left, right) = both(Type::Bool)?;
                (
                    if operator == Binary::And {
                        Node::And(left, right)
                    } else {
                        Node::Or(left, right)
                    },
                    Type::Bool,
                )
            }
            Binary::Set(operator) => self.set_operation(operator, left, right)?,
            Binary::Through | Binary::UpTo => match self.range(operator, left, right)? {
                (first, Some(last)) => (Node::Range(first, last), Type::List),
                (first, None) => (Node::From(first), Type::List),
            },
            Binary::CopiesOf => return Err(not_a_value(span)),
        })
    }

    fn addition(&mut self, left: &ast::Expr, right: &ast::Expr) -> Result<(Node, Type)> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let value_type = match (left.value_type, right.value_type) {
            (Type::Unknown, Type::Unknown) => Type::Unknown,
            (Type::List, _) | (Type::Unknown, Type::List) => Type::List,
            _ => Type::Int,
        };
        let (left, right) = (left.expecting(value_type)?, right.expecting(value_type)?);
        Ok((Node::Arith(Arith::Add, Box::new(left), Box::new(right)), value_type))
    }

    fn set_operation(
        &mut self,
        operator: SetOp,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Result<(Node, Type)> {
        let left = self.value(left)?;
        let (value_type, left) = (left.value_type, Box::new(left.expecting(Type::List)?));
        if let Node::Local(slot) = left.node
            && self.variables[slot].coordinate.is_some_and(|kind| !kind.has_items())
        {
            return Err(Error::invalid(
                "`union` and `except` give sets, so repeats in this state would be lost",
            )
            .at(&left.span)
            .help("remove one element with `without(xs, i)`, or add one with `xs + [x]`"));
        }
        Ok((Node::SetOp(operator, left, self.boxed(right, Type::List)?), value_type))
    }

    /// The first and last members of a range.
    pub(super) fn range(
        &mut self,
        dots: Binary,
        first: &ast::Expr,
        end: &ast::Expr,
    ) -> Result<(Box<Expr>, Option<Box<Expr>>)> {
        let first = self.boxed(first, Type::Int)?;
        if dots == Binary::Through && matches!(end.kind, ExprKind::OpenEnd) {
            return Ok((first, None));
        }
        let mut last = self.boxed(end, Type::Int)?;
        if dots == Binary::UpTo {
            let one = Box::new(Expr { node: Node::Int(1), span: end.span.clone() });
            last = Box::new(Expr {
                node: Node::Arith(Arith::Subtract, last, one),
                span: end.span.clone(),
            });
        }
        Ok((first, Some(last)))
    }

    fn comparison(&mut self, first: &ast::Expr, rest: &[(Comparison, ast::Expr)]) -> Result<Node> {
        self.warn_of_bitwise_logic(rest);
        let first = self.value(first)?;
        let mut before = first.value_type;
        let mut links = Vec::new();
        for (comparison, operand) in rest {
            let operand = self.value(operand)?;
            let wanted = if let Comparison::Order(_) = comparison { before } else { Type::List };
            if !operand.value_type.fits(wanted) {
                return Err(mismatch(wanted, operand.value_type, &operand.expr.span));
            }
            before = operand.value_type;
            links.push((*comparison, operand.expr));
        }
        Ok(Node::Compare(Box::new(first.expr), links))
    }

    /// `a > 1 & b < 5` is the chain `a > (1 & b) < 5`.
    fn warn_of_bitwise_logic(&mut self, rest: &[(Comparison, ast::Expr)]) {
        let is_bitwise = |expr: &&ast::Expr| {
            matches!(expr.kind, ExprKind::Binary(Binary::Arith(Arith::BitAnd | Arith::BitOr), ..))
        };
        let mut between = rest.iter().rev().skip(1).map(|(_, operand)| operand);
        if let Some(operand) = between.find(is_bitwise) {
            self.findings.warn(Diagnostic::warning(
                "this works on bits, and is compared with both its neighbours",
                &operand.span,
                "join conditions with `and` or `or`; to keep the bitwise meaning, put it in brackets", ));
        }
    }

    fn index(&mut self, list: &ast::Expr, index: &ast::Expr) -> Result<(Node, Type)> {
        let list = self.boxed(list, Type::List)?;
        if let ExprKind::Binary(dots @ (Binary::Through | Binary::UpTo), first, end) =
            &index.ungrouped().kind
        {
            let (first, last) = self.range(*dots, first, end)?;
            return Ok((Node::Slice { list, first, last }, Type::List));
        }
        Ok((Node::Index(list, self.boxed(index, Type::Int)?), Type::Unknown))
    }
}

/// Whether the items of a set are those of `{k * k | k in 1..n}`, with `k` unknown.
fn is_set_builder(items: &[ast::Expr], scope: &Scope) -> bool {
    let Some(ExprKind::Compare(first, _)) = items.first().map(|item| &item.kind) else {
        return false;
    };
    let ExprKind::Binary(Binary::Arith(Arith::BitOr), _, variable) = &first.kind else {
        return false;
    };
    matches!(&variable.kind, ExprKind::Name(name) if scope.slot_of(name).is_none() && !scope.symbols.names.contains_key(name))
}

pub(super) fn not_a_value(place: &Span) -> Error {
    Error::invalid("this is a position, and a value is needed here").at(place).help(
        "a position goes after `move to` or `start`, or inside `sg(...)`, `wins(...)` and the like",
    )
}
