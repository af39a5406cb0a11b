//! Compiles the expressions that make a list. Each fills a register of its own.

use super::compiler::{Compiler, Held};
use super::op::{List, Op};
use crate::base::operator::{Arith, SetOp};
use crate::language::program::{Builtin, Comprehension, Expr, Item, Node};

impl Compiler<'_> {
    pub(super) fn empty_list(&mut self) -> Option<List> {
        let list = self.list_register(Vec::new())?;
        self.emit(Op::Clear(list)).map(|()| list)
    }

    /// A new list with the items of each of `parts`.
    pub(super) fn joined(&mut self, parts: impl IntoIterator<Item = Held>) -> Option<List> {
        let list = self.empty_list()?;
        for part in parts {
            let part = self.held_list(part)?;
            self.emit(Op::Append(list, part))?;
        }
        Some(list)
    }

    fn copy_of(&mut self, expr: &Expr) -> Option<List> {
        let original = self.value(expr)?;
        self.joined([original])
    }

    fn make_set(&mut self, list: List) -> Option<List> {
        self.emit(Op::Sort { list, distinct: true }).map(|()| list)
    }

    pub(super) fn built_list(&mut self, expr: &Expr) -> Option<List> {
        match &expr.node {
            Node::List(items) => self.literal(items),
            Node::Set(items) => self.literal(items).and_then(|list| self.make_set(list)),
            Node::ListOf(cases) => self
                .attempt(|compiler| compiler.in_lanes(cases))
                .or_else(|| self.case_by_case(cases)),
            Node::SetOf(cases) => self.case_by_case(cases).and_then(|list| self.make_set(list)),
            Node::Range(first, last) => {
                let (first, last, list) = (self.int(first)?, self.int(last)?, self.empty_list()?);
                self.emit(Op::AppendRange(list, first, last)).map(|()| list)
            }
            Node::Slice { list, first, last } => {
                let (from, first) = (self.list(list)?, self.int(first)?);
                let last = match last {
                    Some(last) => self.int(last)?,
                    None => {
                        let (len, one) = (self.length(&Held::List(from))?, self.number(1)?);
                        self.arith(Arith::Subtract, len, one)?
                    }
                };
                let slice = self.empty_list()?;
                self.emit(Op::AppendSlice(slice, from, first, last)).map(|()| slice)
            }
            Node::SetOp(SetOp::Union, left, right) => {
                let sides = [self.value(left)?, self.value(right)?];
                self.joined(sides).and_then(|list| self.make_set(list))
            }
            Node::SetOp(SetOp::Except, left, right) => {
                let [all, excluded] = [left, right]
                    .map(|side| self.copy_of(side).and_then(|list| self.make_set(list)));
                self.emit(Op::Except(all?, excluded?)).and(all)
            }
            _ => None,
        }
    }

    fn literal(&mut self, items: &[Item]) -> Option<List> {
        let list = self.empty_list()?;
        for item in items {
            let op = match item {
                Item::One(one) => Op::Push(list, self.int(one)?),
                Item::Spread(range) => Op::Append(list, self.list(range)?),
            };
            self.emit(op)?;
        }
        Some(list)
    }

    fn case_by_case(&mut self, cases: &Comprehension) -> Option<List> {
        let list = self.empty_list()?;
        self.clauses(&cases.clauses, &mut |compiler| {
            let item = compiler.int(&cases.body)?;
            compiler.emit(Op::Push(list, item))
        })?;
        Some(list)
    }

    pub(super) fn list_function(&mut self, function: Builtin, arguments: &[Expr]) -> Option<List> {
        let starts_empty =
            matches!(function, Builtin::Divisors | Builtin::PrimeFactors | Builtin::Repeat);
        let list = if starts_empty { self.empty_list()? } else { self.copy_of(&arguments[0])? };
        let op = match (function, arguments) {
            (Builtin::Divisors | Builtin::PrimeFactors, [n]) => {
                Op::AppendFactors(list, function, self.int(n)?)
            }
            (Builtin::Repeat, [item, count]) => {
                Op::AppendRepeat { to: list, item: self.int(item)?, count: self.int(count)? }
            }
            (Builtin::With, [_, index, item]) => {
                Op::Set { list, index: self.int(index)?, item: self.int(item)? }
            }
            (Builtin::Without, [_, index]) => Op::Remove(list, self.int(index)?),
            (Builtin::Sorted, _) => Op::Sort { list, distinct: false },
            (Builtin::Reversed, _) => Op::Reverse(list),
            (Builtin::Amounts, [_, most]) => Op::KeepAmounts(self.make_set(list)?, self.int(most)?),
            _ => return None,
        };
        self.emit(op).map(|()| list)
    }
}
