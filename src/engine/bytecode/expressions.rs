//! Compiles expressions. A condition becomes jumps, so that what the evaluator would not look at
//! is not run, and each list fills a register of its own.

use super::compiler::{Compiler, Register};
use super::machine::LONGEST_LIST;
use super::op::{Int, Label, List, Op};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::builtin::Body;
use crate::language::eval::{self, Value};
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Type};

/// A list that is only indexed.
pub(super) enum Column {
    Ints(List),
    /// A constant list of lists.
    Rows(eval::List),
}

impl Compiler<'_> {
    pub(super) fn int(&mut self, expr: &Expr) -> Option<Int> {
        self.scalar(expr, Type::Int)
    }

    fn scalar(&mut self, expr: &Expr, wanted: Type) -> Option<Int> {
        match self.value(expr)? {
            Register::Int(register) if expr.value_type.is(&wanted) => Some(register),
            _ => None,
        }
    }

    pub(super) fn list(&mut self, expr: &Expr) -> Option<List> {
        if let Register::List(register) = self.value(expr)? { Some(register) } else { None }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Option<Register> {
        use Operation::*;
        self.world.budget().tick(1).ok()?;
        with_stack(|| match &expr.node {
            Node::Variable(variable) => self.variables.get(variable).copied(),
            Node::Constant(Value::Int(int), _) => self.number(*int).map(Register::Int),
            Node::Constant(Value::Bool(truth), _) => {
                self.number((*truth).into()).map(Register::Int)
            }
            Node::Constant(Value::List(list), _) if list.len() <= LONGEST_LIST => {
                self.list_register(list.ints(&expr.span).ok()?.collect()).map(Register::List)
            }
            Node::Given(steps, body) => self.steps(steps, &mut |_| Some(())).and(self.value(body)),
            Node::Cases(steps, item) => {
                let list = self.empty_list()?;
                self.steps(steps, &mut |this| this.push(list, item)).and(Some(Register::List(list)))
            }
            Node::Apply(Index, both) => {
                let (list, index) = (self.column(&both[0])?, self.int(&both[1])?);
                self.element(&list, index)
            }
            Node::Apply(Choice, all) => self.choice(&all[0], [&all[1], &all[2]], &expr.value_type),
            Node::Apply(Compare(_) | Not | And | Or, _) => {
                self.decided(false, |this, settled| this.jump(expr, false, settled))
            }
            Node::Apply(Builtin(function @ (self::Builtin::Any | self::Builtin::All)), list) => {
                let Node::Cases(steps, test) = &list[0].node else { return None };
                let settling = *function == self::Builtin::Any;
                self.decided(settling, |this, settled| {
                    this.steps(steps, &mut |this| this.jump(test, settling, settled))
                })
            }
            Node::Apply(operation, operands) if expr.value_type.is_list() => {
                self.built_list(*operation, operands).map(Register::List)
            }
            Node::Apply(operation, all) => self.operation(*operation, all).map(Register::Int),
            _ => None,
        })
    }

    pub(super) fn column(&mut self, list: &Expr) -> Option<Column> {
        match list.as_constant() {
            Some(Value::List(rows)) if list.value_type.item().is_list() => {
                Some(Column::Rows(rows.clone()))
            }
            _ => self.list(list).map(Column::Ints),
        }
    }

    pub(super) fn element(&mut self, column: &Column, index: Int) -> Option<Register> {
        match column {
            Column::Ints(list) => {
                self.computed(|to| Op::Index(to, *list, index)).map(Register::Int)
            }
            Column::Rows(rows) => {
                let row = self.empty_list()?;
                self.emit(Op::AppendRow(row, Box::new(rows.clone()), index))?;
                Some(Register::List(row))
            }
        }
    }

    pub(super) fn length(&mut self, column: &Column) -> Option<Int> {
        match column {
            Column::Ints(list) => self.computed(|to| Op::Len(to, *list)),
            Column::Rows(rows) => self.number(rows.len() as i64),
        }
    }

    pub(super) fn before(&mut self, x: Int) -> Option<Int> {
        let one = self.number(1)?;
        self.computed(|to| Op::Subtract(to, x, one))
    }

    fn operation(&mut self, operation: Operation, operands: &[Expr]) -> Option<Int> {
        match (operation, operands) {
            (Operation::Arith(operator), [a, b]) => {
                let (a, b) = (self.int(a)?, self.int(b)?);
                self.computed(|to| match operator {
                    Arith::Add => Op::Add(to, a, b),
                    Arith::Subtract => Op::Subtract(to, a, b),
                    _ => Op::Arith(to, operator, a, b),
                })
            }
            (Operation::Member, [item, set]) => match (self.int(item)?, set.as_constant()) {
                (item, Some(set)) => {
                    self.computed(|to| Op::Member(to, Box::new(set.clone()), item))
                }
                (item, None) => {
                    let list = self.list(set)?;
                    self.computed(|to| Op::Contains(to, list, item))
                }
            },
            (Operation::Builtin(Builtin::Len), [list]) => {
                self.column(list).and_then(|list| self.length(&list))
            }
            (Operation::Builtin(function), _) => self.function(function, operands),
            _ => None,
        }
    }

    fn function(&mut self, function: Builtin, operands: &[Expr]) -> Option<Int> {
        let is_extreme = matches!(function, Builtin::Min | Builtin::Max);
        let count = if is_extreme { 2 } else { operands.len() };
        match (function.form(count).body, operands) {
            (Body::Unary(apply), [x]) => {
                let x = self.int(x)?;
                self.computed(|to| Op::Unary(to, x, apply))
            }
            (Body::Fold(start, apply), [list]) => {
                let (start, list) = (self.number(start)?, self.list(list)?);
                self.computed(|to| Op::Fold(to, start, list, apply))
            }
            (Body::Binary(apply), [list]) => {
                let (zero, list) = (self.number(0)?, self.list(list)?);
                let first = self.computed(|to| Op::Index(to, list, zero))?;
                self.computed(|to| Op::Fold(to, first, list, apply))
            }
            (Body::Binary(apply), [first, later @ ..]) => {
                later.iter().try_fold(self.int(first)?, |a, next| {
                    let b = self.int(next)?;
                    self.computed(|to| match function {
                        Builtin::Min => Op::Min(to, a, b),
                        Builtin::Max => Op::Max(to, a, b),
                        _ => Op::Binary(to, a, b, apply),
                    })
                })
            }
            _ => None,
        }
    }

    /// Jumps to `label` if `test` has the truth `when`.
    pub(super) fn jump(&mut self, test: &Expr, when: bool, label: Label) -> Option<()> {
        let (relation, a, b) = match test.applied() {
            Some((Operation::Not, [only])) => return self.jump(only, !when, label),
            Some((join @ (Operation::And | Operation::Or), [earlier @ .., last])) => {
                let settling = join == Operation::Or;
                return self.block(|this, end| {
                    let settled = if settling == when { label } else { end };
                    earlier.iter().try_for_each(|one| this.jump(one, settling, settled))?;
                    this.jump(last, when, label)
                });
            }
            Some((Operation::Compare(relation), [a, b])) => {
                match (self.value(a)?, self.value(b)?) {
                    (Register::List(a), Register::List(b)) => {
                        (relation, self.computed(|to| Op::Order(to, a, b))?, self.number(0)?)
                    }
                    (Register::Int(x), Register::Int(y)) => {
                        let common = Type::common([a, b].map(|side| side.value_type.clone()));
                        (common != Type::Unknown).then_some((relation, x, y))?
                    }
                    _ => return None,
                }
            }
            _ => (Relation::Unequal, self.scalar(test, Type::Bool)?, self.number(0)?),
        };
        self.emit(Op::jump_if(if when { relation } else { relation.opposite() }, a, b, label))
    }

    /// `settling` if the code of `test` jumps to its label, and otherwise the opposite.
    fn decided(
        &mut self,
        settling: bool,
        test: impl FnOnce(&mut Self, Label) -> Option<()>,
    ) -> Option<Register> {
        let (first, second) = (self.number(settling.into())?, self.number((!settling).into())?);
        let result = self.computed(|to| Op::Copy(to, first))?;
        self.block(|this, end| test(this, end).and(this.emit(Op::Copy(result, second))))?;
        Some(Register::Int(result))
    }

    fn choice(&mut self, test: &Expr, arms: [&Expr; 2], result: &Type) -> Option<Register> {
        let to = match result {
            Type::Int | Type::Bool => Register::Int(self.number(0)?),
            _ => Register::List(self.empty_list()?),
        };
        let arm = |this: &mut Self, arm| match (to, this.value(arm)?) {
            (Register::Int(to), Register::Int(from)) => this.emit(Op::Copy(to, from)),
            (Register::List(to), Register::List(from)) => this.emit(Op::Append(to, from)),
            _ => None,
        };
        self.block(|this, end| {
            this.block(|this, otherwise| {
                this.jump(test, false, otherwise)?;
                arm(this, arms[0])?;
                this.emit(Op::Jump(end))
            })?;
            arm(this, arms[1])
        })?;
        Some(to)
    }

    fn empty_list(&mut self) -> Option<List> {
        let list = self.list_register(Vec::new())?;
        self.emit(Op::Clear(list)).map(|()| list)
    }

    fn push(&mut self, list: List, item: &Expr) -> Option<()> {
        self.int(item).and_then(|item| self.emit(Op::Push(list, item)))
    }

    fn append(&mut self, list: List, more: &[Expr]) -> Option<()> {
        more.iter()
            .try_for_each(|one| self.list(one).and_then(|one| self.emit(Op::Append(list, one))))
    }

    fn built_list(&mut self, operation: Operation, operands: &[Expr]) -> Option<List> {
        use Builtin::*;
        use Operation::{Builtin as Function, Except, Join, Range, Slice, Union};
        let list = self.empty_list()?;
        let op = match (operation, operands) {
            (Operation::List, all) => {
                return all.iter().try_for_each(|one| self.push(list, one)).and(Some(list));
            }
            (Join, all) => return self.append(list, all).and(Some(list)),
            (Union, all) => self.append(list, all).and(Some(Op::Sort { list, distinct: true }))?,
            (Range, [first, last]) => Op::AppendRange(list, self.int(first)?, self.int(last)?),
            (Slice, [from, first, last @ ..]) => {
                let (from, first) = (self.list(from)?, self.int(first)?);
                let last = match last.first() {
                    Some(last) => self.int(last)?,
                    None => self.length(&Column::Ints(from)).and_then(|len| self.before(len))?,
                };
                Op::AppendSlice(list, from, first, last)
            }
            (Function(function @ (Divisors | PrimeFactors)), [n]) => {
                Op::AppendFactors(list, function, self.int(n)?)
            }
            (Function(Repeat), [item, count]) => {
                Op::AppendRepeat { to: list, item: self.int(item)?, count: self.int(count)? }
            }
            _ => {
                let (original, others) = operands.split_at_checked(1)?;
                self.append(list, original)?;
                if matches!(operation, Except | Function(Amounts)) {
                    self.emit(Op::Sort { list, distinct: true })?;
                }
                match (operation, others) {
                    (Except, excluded) => Op::Except(list, self.built_list(Union, excluded)?),
                    (Function(Amounts), [most]) => Op::KeepAmounts(list, self.int(most)?),
                    (Function(With), [index, item]) => {
                        Op::Set { list, index: self.int(index)?, item: self.int(item)? }
                    }
                    (Function(Without), [index]) => Op::Remove(list, self.int(index)?),
                    (Function(Sorted), _) => Op::Sort { list, distinct: false },
                    (Function(Reversed), _) => Op::Reverse(list),
                    _ => return None,
                }
            }
        };
        self.emit(op).map(|()| list)
    }
}
