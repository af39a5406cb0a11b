//! Expressions: precedence, brackets and calls.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{Binary, Brackets, Expr, ExprKind, Piece};
use super::{Builder, Pair, Parts, Rule};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_NESTING, too_deep, with_stack};
use crate::base::operator::{Arith, Comparison, Relation, SetOp};
use crate::base::text::Span;

/// The tallest tree: a chain such as `a + b + c` grows one level per operator.
const MAX_HEIGHT: usize = 1024;

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let left = |rule| Op::infix(rule, Assoc::Left);
    let orders = left(equal) | left(unequal) | left(less) | left(at_most) | left(greater);
    PrattParser::new()
        .op(left(or))
        .op(left(and))
        .op(Op::prefix(not))
        .op(Op::infix(copies_of, Assoc::Right) | Op::prefix(kw_each))
        .op(orders | left(at_least) | left(kw_in) | left(not_in))
        .op(left(kw_union) | left(kw_except))
        .op(left(through) | left(up_to))
        .op(left(bit_or))
        .op(left(kw_xor) | left(caret))
        .op(left(bit_and))
        .op(left(shift_left) | left(shift_right))
        .op(left(plus) | left(minus))
        .op(left(times) | left(divide) | left(remainder))
        .op(Op::prefix(negate))
        .op(Op::infix(power, Assoc::Right))
        .op(Op::postfix(index))
});

/// An expression, unless it is too tall to walk.
pub(super) fn node(kind: ExprKind, span: Span) -> Result<Expr> {
    fn tallest<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> usize {
        exprs.into_iter().map(|expr| expr.height).max().unwrap_or(0)
    }
    use ExprKind::*;
    let below = match &kind {
        Int(_) | Bool(_) | Name(_) | OpenEnd | Nothing => 0,
        Text(pieces) => tallest(pieces.iter().filter_map(|piece| match piece {
            Piece::Hole(expr) => Some(expr),
            Piece::Plain(_) => None,
        })),
        Group(inner) | Negate(inner) | Not(inner) | Each(inner) => inner.height,
        Bracketed(_, items) | Call(_, items) => tallest(items),
        Comprehension(_, body, clauses) => {
            clauses.len() + body.height.max(tallest(clauses.iter().map(|clause| clause.expr())))
        }
        Binary(_, left, right) | Index(left, right) => left.height.max(right.height),
        Compare(first, rest) => first.height.max(tallest(rest.iter().map(|(_, expr)| expr))),
        Choice { condition, then, otherwise } => tallest([&**condition, then, otherwise]),
    };
    if below >= MAX_HEIGHT {
        return Err(too_long(&span));
    }
    Ok(Expr { kind, span, height: below + 1 })
}

fn too_long(place: &Span) -> Error {
    Error::limit(format!("this expression chains more than {MAX_HEIGHT} operations"))
        .at(place)
        .help("put the terms in a list, as in `sum([a, b, c])` or `n in {1, 2, 3}`")
}

impl Builder<'_> {
    pub(super) fn expr(&self, pair: Pair) -> Result<Expr> {
        self.budget.tick(1)?;
        let outer = self.nesting.get();
        self.nesting.set(outer + self.prefix_depth(&pair)? + 1);
        let result = with_stack(|| {
            PRECEDENCE
                .map_primary(|primary| self.primary(primary))
                .map_prefix(|operator, operand| self.prefix(&operator, operand?))
                .map_postfix(|list, index| self.index(list?, index))
                .map_infix(|left, operator, right| self.infix(left?, &operator, right?))
                .parse(pair.into_inner())
        });
        self.nesting.set(outer);
        result
    }

    /// The longest run of prefix operators. Refuses whatever the precedence parser, which
    /// recurses without a guard, could not survive.
    fn prefix_depth(&self, expr: &Pair) -> Result<usize> {
        let (mut run, mut longest) = (0, 0);
        for (count, token) in expr.clone().into_inner().enumerate() {
            let is_prefix = matches!(token.as_rule(), Rule::negate | Rule::not | Rule::kw_each);
            run = if is_prefix { run + 1 } else { 0 };
            longest = longest.max(run);
            if self.nesting.get() + run > MAX_NESTING {
                return Err(too_deep(&self.span(&token)));
            }
            if count > 4 * MAX_HEIGHT {
                return Err(too_long(&self.span(&token)));
            }
        }
        Ok(longest)
    }

    fn primary(&self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Int(self.number(&pair)?),
            Rule::character => ExprKind::Int(self.character(&pair)?),
            Rule::text => ExprKind::Text(self.pieces(pair)?),
            Rule::kw_true => ExprKind::Bool(true),
            Rule::kw_false => ExprKind::Bool(false),
            Rule::kw_nothing => ExprKind::Nothing,
            Rule::open_end => ExprKind::OpenEnd,
            Rule::name => ExprKind::Name(pair.as_str().into()),
            Rule::call => self.call(pair)?,
            Rule::data => self.data(&pair)?,
            Rule::square => self.bracketed(Brackets::Square, pair)?,
            Rule::curly => self.bracketed(Brackets::Curly, pair)?,
            _ => self.bracketed(Brackets::Round, pair)?,
        };
        node(kind, span)
    }

    fn call(&self, pair: Pair) -> Result<ExprKind> {
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let brackets = parts.required();
        let span = self.span(&brackets);
        let arguments = match self.bracketed(Brackets::Round, brackets)? {
            ExprKind::Bracketed(_, items) => items,
            ExprKind::Group(only) => vec![*only],
            comprehension => vec![node(comprehension, span)?],
        };
        Ok(ExprKind::Call(Box::new(name), arguments))
    }

    fn bracketed(&self, brackets: Brackets, pair: Pair) -> Result<ExprKind> {
        let has_comma = pair.clone().into_inner().any(|part| part.as_rule() == Rule::comma);
        let mut phrases = Parts::of(pair).peekable();
        let mut items = Vec::new();
        while let Some(phrase) = phrases.next() {
            let (item, clauses) = self.phrase(phrase, None)?;
            let Some(last) = clauses.last() else {
                items.push(item);
                continue;
            };
            if !items.is_empty() || phrases.peek().is_some() {
                return Err(Error::invalid("an item with clauses must be alone in its brackets")
                    .at(&item.span.to(&last.expr().span))
                    .help("give it brackets of its own; an `if` that chooses needs an `else`"));
            }
            return Ok(ExprKind::Comprehension(brackets, Box::new(item), clauses));
        }
        items.shrink_to_fit();
        Ok(match items.pop_if(|_| brackets == Brackets::Round && !has_comma) {
            Some(only) => ExprKind::Group(Box::new(only)),
            None => ExprKind::Bracketed(brackets, items),
        })
    }

    fn prefix(&self, operator: &Pair, operand: Expr) -> Result<Expr> {
        let span = self.span(operator).to(&operand.span);
        let operand = Box::new(operand);
        let kind = match operator.as_rule() {
            Rule::negate => ExprKind::Negate(operand),
            Rule::not => ExprKind::Not(operand),
            _ => ExprKind::Each(operand),
        };
        node(kind, span)
    }

    fn index(&self, list: Expr, brackets: Pair) -> Result<Expr> {
        let span = list.span.to(&self.span(&brackets));
        let index = self.value(Parts::of(brackets).required())?;
        node(ExprKind::Index(Box::new(list), Box::new(index)), span)
    }

    fn infix(&self, left: Expr, operator: &Pair, right: Expr) -> Result<Expr> {
        let span = match right.kind {
            ExprKind::OpenEnd => left.span.to(&self.span(operator)),
            _ => left.span.to(&right.span),
        };
        let kind = match (comparison(operator.as_rule()), binary(operator.as_rule())) {
            (Some(comparison), _) => match left.kind {
                ExprKind::Compare(first, mut rest) => {
                    let height = left.height.max(right.height + 1);
                    rest.push((comparison, right));
                    return Ok(Expr { kind: ExprKind::Compare(first, rest), span, height });
                }
                _ => ExprKind::Compare(Box::new(left), vec![(comparison, right)]),
            },
            (_, Some(binary)) => ExprKind::Binary(binary, Box::new(left), Box::new(right)),
            _ => {
                return Err(Error::invalid("`^` could mean two things")
                    .at(&self.span(operator))
                    .help("write `xor` for the bitwise operation, or `**` for a power"));
            }
        };
        node(kind, span)
    }
}

fn comparison(operator: Rule) -> Option<Comparison> {
    Some(Comparison::Order(match operator {
        Rule::kw_in => return Some(Comparison::In),
        Rule::not_in => return Some(Comparison::NotIn),
        Rule::equal => Relation::Equal,
        Rule::unequal => Relation::Unequal,
        Rule::less => Relation::Less,
        Rule::at_most => Relation::AtMost,
        Rule::greater => Relation::Greater,
        Rule::at_least => Relation::AtLeast,
        _ => return None,
    }))
}

fn binary(operator: Rule) -> Option<Binary> {
    Some(match operator {
        Rule::or => Binary::Or,
        Rule::and => Binary::And,
        Rule::copies_of => Binary::CopiesOf,
        Rule::kw_union => Binary::Set(SetOp::Union),
        Rule::kw_except => Binary::Set(SetOp::Except),
        Rule::through => Binary::Through,
        Rule::up_to => Binary::UpTo,
        Rule::bit_or => Binary::Arith(Arith::BitOr),
        Rule::kw_xor => Binary::Arith(Arith::Xor),
        Rule::bit_and => Binary::Arith(Arith::BitAnd),
        Rule::shift_left => Binary::Arith(Arith::ShiftLeft),
        Rule::shift_right => Binary::Arith(Arith::ShiftRight),
        Rule::plus => Binary::Arith(Arith::Add),
        Rule::minus => Binary::Arith(Arith::Subtract),
        Rule::times => Binary::Arith(Arith::Multiply),
        Rule::divide => Binary::Arith(Arith::Divide),
        Rule::remainder => Binary::Arith(Arith::Remainder),
        Rule::power => Binary::Arith(Arith::Power),
        _ => return None,
    })
}
