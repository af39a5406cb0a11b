//! Compiles arithmetic, indexing and the built-in functions.

use super::compiler::{Compiler, Held};
use super::op::{Int, Op};
use crate::base::operator::Arith;
use crate::language::eval::Value;
use crate::language::program::{Builtin, Expr, Node};

impl Compiler<'_> {
    pub(super) fn operation(&mut self, expr: &Expr) -> Option<Held> {
        match &expr.node {
            Node::Negate(operand) => {
                let (zero, operand) = (self.number(0)?, self.int(operand)?);
                self.arith(Arith::Subtract, zero, operand).map(Held::Int)
            }
            Node::Arith(operator, left, right) => match (self.value(left)?, self.value(right)?) {
                (Held::Int(a), Held::Int(b)) => self.arith(*operator, a, b).map(Held::Int),
                (left, right) if *operator == Arith::Add => {
                    self.joined([left, right]).map(Held::List)
                }
                _ => None,
            },
            Node::Index(list, index) => {
                let (list, index) = (self.value(list)?, self.int(index)?);
                self.element(list, index)
            }
            _ => None,
        }
    }

    pub(super) fn arith(&mut self, operator: Arith, a: Int, b: Int) -> Option<Int> {
        self.computed(|to| match operator {
            Arith::Add => Op::Add(to, a, b),
            Arith::Subtract => Op::Subtract(to, a, b),
            _ => Op::Arith(to, operator, a, b),
        })
    }

    /// An element of a list of integers, or a row of a constant list of those.
    pub(super) fn element(&mut self, list: Held, index: Int) -> Option<Held> {
        match list {
            Held::Constant(Value::List(rows))
                if matches!(rows.iter().next(), Some(Value::List(_))) =>
            {
                let row = self.empty_list()?;
                self.emit(Op::AppendRow(row, Box::new(rows.into()), index))
                    .map(|()| Held::List(row))
            }
            ints => {
                let list = self.held_list(ints)?;
                self.computed(|to| Op::Index(to, list, index)).map(Held::Int)
            }
        }
    }

    pub(super) fn length(&mut self, list: &Held) -> Option<Int> {
        match list {
            Held::List(list) => self.computed(|to| Op::Len(to, *list)),
            Held::Constant(Value::List(list)) => self.number(list.len() as i64),
            _ => None,
        }
    }

    pub(super) fn function(&mut self, function: Builtin, arguments: &[Expr]) -> Option<Held> {
        use Builtin::*;
        Some(match (function, arguments) {
            (Abs | Isqrt | Popcount | BitLength | IsPrime, [x]) => {
                let x = self.int(x)?;
                let result = self.computed(|to| Op::Function(to, function, x))?;
                if function == IsPrime { Held::Bool(result) } else { Held::Int(result) }
            }
            (Min | Max | Gcd, [first, later @ ..]) if !later.is_empty() => {
                let first = self.int(first)?;
                Held::Int(later.iter().try_fold(first, |so_far, next| {
                    let next = self.int(next)?;
                    self.computed(|to| match function {
                        Gcd => Op::Gcd(to, so_far, next),
                        Min => Op::Min(to, so_far, next),
                        _ => Op::Max(to, so_far, next),
                    })
                })?)
            }
            (Min | Max | Sum | XorAll, [list]) => {
                let list = self.list(list)?;
                Held::Int(self.computed(|to| Op::Fold(to, function, list))?)
            }
            (Len, [list]) => Held::Int(self.value(list).and_then(|list| self.length(&list))?),
            (Any | All, [Expr { node: Node::ListOf(cases), .. }]) => {
                let settles = function == Any;
                Held::Bool(self.decided(settles, |compiler, settled| {
                    compiler.clauses(&cases.clauses, &mut |compiler| {
                        compiler.jump(&cases.body, settles, settled)
                    })
                })?)
            }
            _ => Held::List(self.list_function(function, arguments)?),
        })
    }
}
