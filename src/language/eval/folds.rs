//! The built-in functions that boil a list down to one value. A comprehension is folded as it is
//! computed, so it takes no memory, and `any` and `all` stop early.

use super::expressions::arithmetic;
use super::{BREAK, CONTINUE, Evaluator, Flow, Value};
use crate::base::error::{Error, Result};
use crate::base::number::gcd;
use crate::base::operator::Arith;
use crate::base::text::Span;
use crate::language::check::mismatch;
use crate::language::program::{Builtin, Expr, Node};

impl Evaluator<'_> {
    /// Folds several integers, or one list.
    pub(super) fn fold(
        &mut self,
        function: Builtin,
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Value> {
        let mut fold = Fold::new(function, span);
        match arguments {
            [Expr { node: Node::ListOf(cases), .. }] => {
                let body = &cases.body;
                _ = self.for_each_case(&cases.clauses, &mut |this| {
                    fold.add(this.value(body)?, &body.span)
                })?;
            }
            [only] => {
                let list = self.list(only)?;
                let wanted = match function {
                    Builtin::Len => return Ok(Value::Int(list.len() as i64)),
                    Builtin::Min if list.is_set() => 0..list.len().min(1),
                    Builtin::Max if list.is_set() => list.len().saturating_sub(1)..list.len(),
                    _ => 0..list.len(),
                };
                for index in wanted {
                    self.world.budget().tick(1)?;
                    if fold.add(list.at(index), &only.span)?.is_break() {
                        break;
                    }
                }
            }
            several => {
                for one in several {
                    _ = fold.add(Value::Int(self.int(one)?), &one.span)?;
                }
            }
        }
        fold.result.ok_or_else(|| {
            Error::invalid("an empty list has no least or greatest element").at(span)
        })
    }
}

struct Fold<'a> {
    function: Builtin,
    call: &'a Span,
    result: Option<Value>,
}

impl<'a> Fold<'a> {
    fn new(function: Builtin, call: &'a Span) -> Self {
        let result = match function {
            Builtin::Min | Builtin::Max => None,
            Builtin::Any | Builtin::All => Some(Value::Bool(function == Builtin::All)),
            _ => Some(Value::Int((function == Builtin::Lcm).into())),
        };
        Self { function, call, result }
    }

    #[inline]
    fn add(&mut self, item: Value, place: &Span) -> Result<Flow> {
        let result = match (self.function, self.result.take()) {
            (Builtin::Min | Builtin::Max, None) => item.finite(place)?,
            (Builtin::Min | Builtin::Max, Some(best)) => {
                if best.value_type() != item.value_type() {
                    return Err(
                        mismatch(best.value_type(), item.value_type(), place).label(item.brief())
                    );
                }
                let item = item.finite(place)?;
                if item.order(&best).is_lt() == (self.function == Builtin::Min) {
                    item
                } else {
                    best
                }
            }
            (_, Some(Value::Int(so_far))) => Value::Int(self.step(so_far, &item, place)?),
            _ => {
                let settles = item.truth(place)? == (self.function == Builtin::Any);
                self.result = Some(item);
                return if settles { BREAK } else { CONTINUE };
            }
        };
        self.result = Some(result);
        CONTINUE
    }

    fn step(&self, so_far: i64, item: &Value, place: &Span) -> Result<i64> {
        if self.function == Builtin::Len {
            return Ok(so_far + 1);
        }
        let item = item.int(place)?;
        let (a, b) = (so_far.unsigned_abs(), item.unsigned_abs());
        let natural = match self.function {
            Builtin::Sum => return arithmetic(Arith::Add, so_far, item, self.call),
            Builtin::XorAll => return Ok(so_far ^ item),
            Builtin::Gcd => Some(gcd(a, b)),
            _ => (a / gcd(a, b).max(1)).checked_mul(b),
        };
        natural
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| Error::overflow().at(self.call))
    }
}
