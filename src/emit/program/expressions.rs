//! Operators, and the other forms of a lowered expression.

use super::Translator;
use super::code::Line;
use super::figures::refuse_figures;
use super::folds::Fold;
use super::kind::Kind;
use super::phrase::{Phrase, endless, least_of, mixed};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::base::text::Span;
use crate::emit::expression::{Level, symbol};
use crate::lower::{Expr, Node, Operation};

impl Translator<'_> {
    /// Whatever must run first is added to the block.
    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Phrase> {
        let place = &expr.span;
        let phrase = with_stack(|| match &expr.node {
            Node::Constant(value, global) => self.constant(value, *global, place),
            Node::Variable(variable) => {
                let (phrase, is_used) = self.variables.get_mut(&variable.0).expect("it is bound");
                *is_used = true;
                Ok(phrase.clone())
            }
            Node::Global(id) => self.global(*id, place),
            Node::Words(words) => Ok(self.quoted(words)),
            Node::Given(steps, body) => self.given(steps, |this| this.expr(body)),
            Node::Cases(..) => self.fold_over(Fold::Collect, expr),
            Node::Query(query, position, more) => self.question(*query, position, more, place),
            Node::Apply(operation, operands) => self.apply(*operation, operands, expr),
        })?;
        self.charge(phrase.text.len().min(64))?;
        Ok(phrase)
    }

    pub(super) fn all(&mut self, exprs: &[Expr]) -> Result<Vec<Phrase>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// A list whose items have one type, and that type.
    pub(super) fn uniform(&mut self, expr: &Expr) -> Result<(Phrase, Kind)> {
        let list = self.expr(expr).map(|list| self.as_list(list))?;
        let item = list.kind.item().ok_or_else(|| mixed(&expr.span))?;
        Ok((list, item))
    }

    pub(super) fn typed(&mut self, expr: &Expr, kind: Kind) -> Result<Phrase> {
        let phrase = self.expr(expr)?;
        self.fitted(phrase, &kind, &expr.span)
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Result<Phrase> {
        self.typed(expr, Kind::Int)
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Result<Phrase> {
        self.typed(expr, Kind::Bool)
    }

    fn apply(&mut self, operation: Operation, operands: &[Expr], whole: &Expr) -> Result<Phrase> {
        let place = &whole.span;
        match (operation, operands) {
            (Operation::Arith(operator), [a, b]) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                if operator == Arith::Add && !(a.kind.is_scalar() && b.kind.is_scalar()) {
                    return self.joined(vec![a, b], place);
                }
                let (a, b) =
                    (self.fitted(a, &Kind::Int, place)?, self.fitted(b, &Kind::Int, place)?);
                Ok(self.arithmetic(a, operator, b))
            }
            (Operation::Compare(relation), [a, b]) => self.comparison(a, relation, b),
            (Operation::Member, [item, set]) => {
                let item = self.expr(item)?;
                self.membership(item, set)
            }
            (Operation::Not, [test]) => self.test(test).map(|test| self.not(&test)),
            (Operation::And | Operation::Or, _) => {
                self.logic(operation == Operation::And, operands)
            }
            (Operation::Choice, [test, arms @ ..]) => {
                let test = self.test(test)?;
                self.choice(&test, place, &mut |this, arm| this.expr(&arms[arm]))
            }
            (Operation::List, _) => self.all(operands).and_then(|items| self.list(items, place)),
            (Operation::Join, _) => self.all(operands).and_then(|lists| self.joined(lists, place)),
            (Operation::Union | Operation::Except, _) => self.set(whole),
            (Operation::Range, [first, last]) => {
                let (first, last) = (self.integer(first)?, self.integer(last)?);
                Ok(self.range(&first, &last))
            }
            (Operation::Index, [list, index]) => {
                let (list, index) = (self.expr(list)?, self.integer(index)?);
                self.element(list, &index, place)
            }
            (Operation::Slice, [list, ends @ ..]) => {
                let (list, _) = self.uniform(list)?;
                let ends = ends.iter().map(|end| self.integer(end)).collect::<Result<Vec<_>>>()?;
                let all = std::iter::once(&list).chain(&ends);
                Ok(Phrase::call("sliced", all, list.kind.clone()).at_least(list.least))
            }
            (Operation::Text, _) => {
                let pieces = self.all(operands)?;
                pieces.iter().try_for_each(|piece| refuse_figures(&piece.kind, "print", place))?;
                Ok(self.concatenated(pieces))
            }
            (Operation::Builtin(function), _) => self.builtin(function, operands, whole),
            (Operation::Call(function), _) => self.call(function, operands, place),
            _ => Err(endless(place)),
        }
    }

    pub(super) fn arithmetic(&self, a: Phrase, operator: Arith, b: Phrase) -> Phrase {
        use Arith::*;
        let are_natural = a.least >= 0 && b.least >= 0;
        let is_known = a.least > i64::MIN && b.least > i64::MIN;
        let least = match operator {
            Add if is_known => a.least.saturating_add(b.least),
            Subtract if b.below.contains(&a.text) => 0,
            Subtract if is_known && b.as_int().is_some() => a.least.saturating_sub(b.least),
            Multiply if are_natural => a.least.saturating_mul(b.least),
            Divide | BitOr | Xor if are_natural => 0,
            Power | ShiftLeft | ShiftRight | BitAnd if a.least >= 0 => 0,
            Remainder | BitAnd if b.least >= 0 => 0,
            _ => i64::MIN,
        };
        let shrinks =
            matches!(operator, Subtract if b.least >= 0) || operator == Divide && are_natural;
        let below = a.below.iter().chain([&a.text]).filter(|_| shrinks).cloned().collect();
        let function = match operator {
            _ if !self.is_cpp() => None,
            Divide if !are_natural => Some("floor_div"),
            Remainder if !are_natural => Some("floor_mod"),
            Power => Some("power"),
            ShiftRight if b.as_int().is_none_or(|shift| shift > 30) => Some("shifted_right"),
            _ => None,
        };
        let phrase = match (function, a.as_int(), b.as_int()) {
            (_, Some(a), Some(b)) if operator.apply(a, b).is_ok() => {
                return Phrase::int(operator.apply(a, b).unwrap_or_default());
            }
            (_, _, Some(0)) if matches!(operator, Add | Subtract) => return a,
            (_, Some(0), _) if operator == Add => return b,
            (_, Some(1), _) if operator == Multiply => return b,
            (Some(function), ..) => Phrase::call(function, [&a, &b], Kind::Int),
            (_, Some(0), _) if operator == Subtract => {
                Phrase::new(format!("-{}", self.wide(b).at(Level::Atom)), Level::Sum, Kind::Int)
            }
            _ => {
                let is_short =
                    a.is_narrow && (b.is_narrow || matches!(operator, ShiftLeft | ShiftRight));
                self.infix(&if is_short { self.wide(a) } else { a }, operator, &b)
            }
        };
        Phrase { below, least, ..phrase }
    }

    fn infix(&self, a: &Phrase, operator: Arith, b: &Phrase) -> Phrase {
        let (level, left, right) = match operator {
            Arith::Add | Arith::Subtract => (Level::Sum, Level::Sum, Level::Product),
            Arith::Multiply | Arith::Divide | Arith::Remainder => {
                (Level::Product, Level::Product, Level::Cast)
            }
            Arith::Power => (Level::Cast, Level::Atom, Level::Atom),
            _ => (Level::Bits, Level::Cast, Level::Cast),
        };
        let symbol = match operator {
            Arith::Divide => self.pick("/", "//"),
            Arith::Xor => "^",
            _ => operator.symbol(),
        };
        Phrase::new(format!("{} {symbol} {}", a.at(left), b.at(right)), level, Kind::Int)
    }

    fn comparison(&mut self, a: &Expr, relation: Relation, b: &Expr) -> Result<Phrase> {
        let is_equation = matches!(relation, Relation::Equal | Relation::Unequal);
        let left = match a.applied() {
            // However a remainder is rounded, it is 0 in the same cases.
            Some((Operation::Arith(Arith::Remainder), [x, y]))
                if is_equation && b.as_int() == Some(0) =>
            {
                let (x, y) = (self.integer(x)?, self.integer(y)?);
                self.infix(&x, Arith::Remainder, &y)
            }
            _ => self.expr(a)?,
        };
        let right = self.expr(b)?;
        let left = if left.kind == Kind::Text && right.is_narrow { self.wide(left) } else { left };
        let (both, kind) = self.alike(vec![left, right], &a.span)?;
        if !is_equation {
            refuse_figures(&kind, "order", &a.span)?;
        }
        Ok(both[0].compared(symbol(relation), &both[1]))
    }

    /// An operand that needs statements runs only if those before it have not settled the result.
    fn logic(&mut self, is_all: bool, operands: &[Expr]) -> Result<Phrase> {
        let mut tests = vec![self.test(&operands[0])?];
        for operand in &operands[1..] {
            let name = self.names.helper("holds");
            let (mut body, test) = self.nest(|this| this.test(operand))?;
            if body.is_empty() {
                self.names.release(&name);
                tests.push(test);
                continue;
            }
            let so_far = self.junction(is_all, std::mem::take(&mut tests));
            let flag = self.declare(&name, &so_far);
            body.push(Line::Plain(format!("{name} = {}", test.text)));
            let is_open = if is_all { flag.clone() } else { self.not(&flag) };
            self.block.push(Line::If(is_open.text, body, Vec::new()));
            tests.push(flag);
        }
        Ok(self.junction(is_all, tests))
    }

    /// `arm` writes the arm with a number: 0 for where the test holds, and 1.
    pub(super) fn choice(
        &mut self,
        test: &Phrase,
        place: &Span,
        arm: &mut dyn FnMut(&mut Self, usize) -> Result<Phrase>,
    ) -> Result<Phrase> {
        let name = self.names.helper("chosen");
        let (mut first, then) = self.nest(|this| arm(this, 0))?;
        let (mut second, otherwise) = self.nest(|this| arm(this, 1))?;
        let (arms, kind) = self.alike(vec![then, otherwise], place)?;
        let least = least_of(&arms);
        if first.is_empty() && second.is_empty() {
            self.names.release(&name);
            let (test, then, otherwise) =
                (test.at(Level::Or), arms[0].at(Level::Or), &arms[1].text);
            let text = self.pick(
                format!("{test} ? {then} : {otherwise}"),
                format!("{then} if {test} else {otherwise}"),
            );
            let is_narrow = arms.iter().all(|arm| arm.is_narrow);
            return Ok(Phrase { is_narrow, least, ..Phrase::new(text, Level::Choice, kind) });
        }
        if self.is_cpp() {
            self.say(format!("{} {name}", kind.spelt()));
        }
        first.push(Line::Plain(format!("{name} = {}", arms[0].text)));
        second.push(Line::Plain(format!("{name} = {}", arms[1].text)));
        self.block.push(Line::If(test.at(Level::Or), first, second));
        Ok(Phrase::variable(&name, kind).at_least(least))
    }

    pub(super) fn joined(&self, lists: Vec<Phrase>, place: &Span) -> Result<Phrase> {
        let lists = lists.into_iter().map(|list| self.as_list(list)).collect();
        let (mut lists, kind) = self.alike(lists, place)?;
        let least = least_of(&lists);
        let whole = match lists.len() {
            _ if kind.item().is_none() => return Err(mixed(place)),
            0 => self.list(lists, place)?,
            1 => lists.remove(0),
            _ if self.is_cpp() => Phrase::call("joined", &lists, kind),
            _ => {
                let lists: Vec<String> = lists.iter().map(|list| list.at(Level::Sum)).collect();
                Phrase::new(lists.join(" + "), Level::Sum, kind)
            }
        };
        Ok(whole.at_least(least))
    }

    pub(super) fn element(&mut self, list: Phrase, index: &Phrase, place: &Span) -> Result<Phrase> {
        let list = self.as_list(list);
        let kind = match (&list.kind, index.as_int().and_then(|at| usize::try_from(at).ok())) {
            (Kind::Tuple(kinds), Some(at)) => kinds.get(at).cloned(),
            (other, _) => other.item(),
        };
        let kind = kind.ok_or_else(|| mixed(place))?;
        // In C++, part of a temporary list would not outlast it.
        let is_fleeting = self.is_cpp() && !list.is_place && kind != Kind::Int;
        let list = if is_fleeting { self.named("items", list) } else { list };
        let text = match list.kind {
            Kind::Tuple(_) if self.is_cpp() => format!("std::get<{}>({})", index.text, list.text),
            _ => format!("{}[{}]", list.at(Level::Atom), index.text),
        };
        Ok(Phrase {
            is_place: list.is_place,
            least: list.least,
            ..Phrase::new(text, Level::Atom, kind)
        })
    }

    fn concatenated(&self, mut pieces: Vec<Phrase>) -> Phrase {
        if pieces.len() <= 1 && pieces.iter().all(|only| only.kind == Kind::Text) {
            return pieces.pop().unwrap_or_else(|| self.quoted(""));
        }
        let are_pointers = pieces.iter().take(2).all(|one| one.kind == Kind::Text && one.is_narrow);
        let text = |(at, piece): (usize, Phrase)| match piece.kind {
            Kind::Text if at == 0 && are_pointers => self.wide(piece).at(Level::Product),
            Kind::Text => piece.at(Level::Product),
            Kind::Int => format!("{}({})", self.pick("std::to_string", "str"), piece.text),
            _ => format!("as_text({})", piece.text),
        };
        let texts: Vec<String> = pieces.into_iter().enumerate().map(text).collect();
        Phrase::new(texts.join(" + "), Level::Sum, Kind::Text)
    }
}
