//! Compiles integers and truths. What the evaluator would skip is run with those rows switched off.

use super::compiler::{Compiler, Held, Int};
use super::kernels::Kernel;
use super::lists::List;
use super::loops::Bits;
use super::op::{Binary, Function, ListOp, Op, Remembered};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::builtin::Body;
use crate::language::eval::Value;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Type, Var};

impl Compiler<'_> {
    pub(super) fn int(&mut self, expr: &Expr) -> Option<Int> {
        self.scalar(expr, &Type::Int)
    }

    pub(super) fn scalar(&mut self, expr: &Expr, wanted: &Type) -> Option<Int> {
        match self.value(expr)? {
            Held::Int(int) if expr.value_type.is(wanted) => Some(int),
            _ => None,
        }
    }

    /// A truth for the present rows, which is false where they are not active.
    pub(super) fn test(&mut self, expr: &Expr) -> Option<Int> {
        let truth = self.scalar(expr, &Type::Bool)?;
        let is_masked = matches!(expr.applied(), Some((Operation::Compare(_) | Operation::And, _)));
        if is_masked {
            Some(truth)
        } else {
            self.kernel(Kernel::And, truth, self.own(self.active()))
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Option<Held> {
        self.world.budget().tick(1).ok()?;
        let is_costly = match expr.applied() {
            Some((Operation::Builtin(Builtin::Min | Builtin::Max), [_, _, ..])) => false,
            Some((Operation::Builtin(_), _)) => true,
            _ => expr.value_type.is_list() && !expr.is_atom(),
        };
        if is_costly && self.hoists {
            let used = expr.free_variables().into_iter().map(|it| self.variables.get(&it));
            let depth = used.map(|held| held.map_or(self.depth(), Held::depth)).max().unwrap_or(0);
            return self.at_depth(depth, |this| with_stack(|| this.node(expr)));
        }
        with_stack(|| self.node(expr))
    }

    fn node(&mut self, expr: &Expr) -> Option<Held> {
        match &expr.node {
            Node::Variable(variable) => self.variables.get(variable).cloned(),
            Node::Constant(Value::Int(int), _) => self.number(*int).map(Held::Int),
            Node::Constant(Value::Bool(truth), _) => self.number(-i64::from(*truth)).map(Held::Int),
            Node::Given(steps, body) => self.steps(steps, &mut |_| Some(())).and(self.value(body)),
            Node::Apply(Operation::Index, both) => {
                let (list, index) = (self.list(&both[0])?, self.int(&both[1])?);
                self.require_index(index, list.len())?;
                self.item(&list, index)
            }
            _ if expr.value_type.is_list() => self.built_list(expr).map(Held::List),
            Node::Apply(operation, all) => self
                .remembered_whole(all, expr)
                .or_else(|| self.operation(*operation, all, expr))
                .map(Held::Int),
            _ => None,
        }
    }

    pub(super) fn kernel(&mut self, kernel: Kernel, a: Int, b: Int) -> Option<Int> {
        let (a, b, active) = (self.here(a)?, self.here(b)?, self.active());
        self.computed(|to| Op::Kernel { kernel, to, a, b, active })
    }

    pub(super) fn plus(&mut self, a: Int, constant: i64) -> Option<Int> {
        match self.constant(a) {
            Some(a) => self.number(a.checked_add(constant)?),
            None => self.number(constant).and_then(|b| self.kernel(Kernel::Add, a, b)),
        }
    }

    pub(super) fn select(&mut self, test: Int, then: Int, otherwise: Int) -> Option<Int> {
        let (test, then, otherwise) = (self.here(test)?, self.here(then)?, self.here(otherwise)?);
        self.computed(|to| Op::Select { to, test, then, otherwise })
    }

    /// Compiles each arm of a choice for the rows that take it, and gives those of the first.
    pub(super) fn arms<T>(
        &mut self,
        choice: &[Expr],
        mut compile: impl FnMut(&mut Self, &Expr) -> Option<T>,
    ) -> Option<(Int, T, T)> {
        let holds = self.test(&choice[0])?;
        let fails = self.kernel(Kernel::AndNot, self.own(self.active()), holds)?;
        let then = self.under(holds, |this| compile(this, &choice[1]))?;
        Some((holds, then, self.under(fails, |this| compile(this, &choice[2]))?))
    }

    fn apply(&mut self, function: Function, a: Int, b: Int, result: &Type) -> Option<Int> {
        let (a, b, active) = (self.here(a)?, self.here(b)?, self.active());
        let (int, zero) =
            (self.computed(|to| Op::Apply { function, to, a, b, active })?, self.number(0)?);
        match result {
            Type::Int => Some(int),
            Type::Bool => self.kernel(Kernel::Unequal, int, zero),
            _ => None,
        }
    }

    fn operation(&mut self, operation: Operation, operands: &[Expr], whole: &Expr) -> Option<Int> {
        let active = self.own(self.active());
        match (operation, operands) {
            (Operation::Arith(operator), [a, b]) => {
                let (a, b) = (self.int(a)?, self.int(b)?);
                self.arith(operator, a, b)
            }
            (Operation::Compare(relation), [a, b]) => self.compare(relation, a, b),
            (Operation::Not, [only]) => {
                self.test(only).and_then(|it| self.kernel(Kernel::AndNot, active, it))
            }
            (Operation::And, all) => all
                .iter()
                .try_fold(active, |so_far, next| self.under(so_far, |this| this.test(next))),
            (Operation::Or, all) => {
                let unsettled = all.iter().try_fold(active, |open, next| {
                    let holds = self.under(open, |this| this.test(next))?;
                    self.kernel(Kernel::AndNot, open, holds)
                })?;
                self.kernel(Kernel::AndNot, active, unsettled)
            }
            (Operation::Choice, all) => {
                let (test, then, otherwise) =
                    self.arms(all, |this, arm| this.scalar(arm, &whole.value_type))?;
                self.select(test, then, otherwise)
            }
            (Operation::Member, [item, set]) => self.member(item, set, whole),
            (Operation::Builtin(function), _) => self.function(function, operands, whole),
            _ => self.remembered(operation, operands, whole),
        }
    }

    fn arith(&mut self, operator: Arith, a: Int, b: Int) -> Option<Int> {
        let (base, by) = (self.constant(a), self.constant(b));
        let power_of_two = by.filter(|&by| by > 0 && by & (by - 1) == 0);
        let (kernel, a, b) = match (operator, power_of_two) {
            (Arith::Add, _) => (Kernel::Add, a, b),
            (Arith::Subtract, _) => (Kernel::Subtract, a, b),
            (Arith::Multiply, _) => (Kernel::Multiply, a, b),
            (Arith::ShiftLeft, _) => (Kernel::ShiftLeft, a, b),
            (Arith::ShiftRight, _) => (Kernel::ShiftRight, a, b),
            (Arith::BitAnd, _) => (Kernel::And, a, b),
            (Arith::BitOr, _) => (Kernel::Or, a, b),
            (Arith::Xor, _) => (Kernel::Xor, a, b),
            (Arith::Divide, Some(by)) => (Kernel::ShiftRight, a, self.number(by.ilog2().into())?),
            (Arith::Remainder, Some(by)) => (Kernel::And, a, self.number(by - 1)?),
            (Arith::Divide, None) => (Kernel::Divide, a, b),
            (Arith::Remainder, None) => (Kernel::Remainder, a, b),
            (Arith::Power, _) if base == Some(2) => (Kernel::ShiftLeft, self.number(1)?, b),
            (Arith::Power, _) => {
                let power = Function::Binary(|a, b| Arith::Power.apply(a, b).ok());
                return self.apply(power, a, b, &Type::Int);
            }
        };
        self.kernel(kernel, a, b)
    }

    fn compare(&mut self, relation: Relation, a: &Expr, b: &Expr) -> Option<Int> {
        if let Some(Bits { mask, index, pattern: 1, wanted, may_overflow: false }) =
            Bits::of(relation, a, b)
        {
            let (mask, index) = (self.int(mask)?, self.int(index)?);
            return self.kernel(Kernel::BitIs(wanted == 1), mask, index);
        }
        let is_equality = matches!(relation, Relation::Equal | Relation::Unequal);
        let (a, b) = match Type::common([a, b].map(|side| side.value_type.clone())) {
            Type::Bool if is_equality => (self.test(a)?, self.test(b)?),
            Type::List(_) => (self.order(a, b)?, self.number(0)?),
            _ => (self.int(a)?, self.int(b)?),
        };
        match relation {
            Relation::Equal => self.kernel(Kernel::Equal, a, b),
            Relation::Unequal => self.kernel(Kernel::Unequal, a, b),
            Relation::Less => self.kernel(Kernel::Less, a, b),
            Relation::AtMost => self.kernel(Kernel::AtMost, a, b),
            Relation::Greater => self.kernel(Kernel::Less, b, a),
            Relation::AtLeast => self.kernel(Kernel::AtMost, b, a),
        }
    }

    fn member(&mut self, item: &Expr, set: &Expr, whole: &Expr) -> Option<Int> {
        const SMALL: i64 = 1 << 12;
        let Some(constant) = set.as_constant() else {
            let item = self.int(item)?;
            if set.is_atom()
                && set.value_type.item() == Type::Int
                && let List::Short(short) = self.list(set)?
            {
                let (list, len, item) =
                    (self.lists_at(short)?, self.here(short.len)?, self.here(item)?);
                return self.computed(|to| Op::List(ListOp::Contains { to, list, len, item }));
            }
            return self.fold(set, &Type::Int, 0, |a, b| Some(a | b), &mut |this, member| {
                this.kernel(Kernel::Equal, item, member)
            });
        };
        let ints = if let Value::List(list) = constant { list.as_ints() } else { None };
        let Some(ints) = ints.filter(|ints| ints.iter().all(|int| (0..SMALL).contains(int))) else {
            return self.remembered(Operation::Member, &[item.clone(), set.clone()], whole);
        };
        let mut truths = vec![0; ints.iter().max().map_or(0, |&most| most as usize + 1)];
        ints.iter().for_each(|&member| truths[member as usize] = -1);
        let item = self.int(item)?;
        self.look_up(truths.into(), item)
    }

    fn function(&mut self, function: Builtin, operands: &[Expr], whole: &Expr) -> Option<Int> {
        let keep = &mut |_: &mut Self, item| Some(item);
        let is_extreme = matches!(function, Builtin::Min | Builtin::Max);
        let count = if is_extreme { 2 } else { operands.len() };
        match (function, function.form(count).body, operands) {
            (Builtin::Len, _, [list @ Expr { node: Node::Cases(..), .. }]) => {
                let item = list.value_type.item();
                self.fold(list, &item, 0, |count, _| Some(count + 1), keep)
            }
            (Builtin::Len, _, [list]) => self.list(list).map(|list| list.len()),
            (Builtin::Any, _, [list]) => self.fold(list, &Type::Bool, 0, |a, b| Some(a | b), keep),
            (Builtin::All, _, [list]) => self.fold(list, &Type::Bool, -1, |a, b| Some(a & b), keep),
            (Builtin::Popcount, _, [x]) => {
                self.int(x).and_then(|x| self.kernel(Kernel::Popcount, x, x))
            }
            (_, Body::Unary(apply), [x]) => self
                .int(x)
                .and_then(|x| self.apply(Function::Unary(apply), x, x, &whole.value_type)),
            (_, Body::Fold(start, apply), [list]) => {
                self.fold(list, &Type::Int, start, apply, keep)
            }
            (_, Body::Binary(apply), [list]) if is_extreme => {
                // An empty list leaves the start.
                let start = if function == Builtin::Min { i64::MAX } else { i64::MIN };
                let (extreme, start) =
                    (self.fold(list, &Type::Int, start, apply, keep)?, self.number(start)?);
                self.kernel(Kernel::Unequal, extreme, start)
                    .map(|has_one| self.require(has_one))?;
                Some(extreme)
            }
            (_, Body::Binary(apply), [first, later @ ..]) => {
                later.iter().try_fold(self.int(first)?, |a, next| {
                    match (function, self.int(next)?) {
                        (Builtin::Min, b) => self.kernel(Kernel::Min, a, b),
                        (Builtin::Max, b) => self.kernel(Kernel::Max, a, b),
                        (_, b) => self.apply(Function::Binary(apply), a, b, &whole.value_type),
                    }
                })
            }
            _ => self.remembered(Operation::Builtin(function), operands, whole),
        }
    }

    /// Combines what `map` makes of each item of a list, whose items are of this type.
    fn fold(
        &mut self,
        list: &Expr,
        item_type: &Type,
        start: i64,
        function: Binary,
        map: &mut dyn FnMut(&mut Self, Int) -> Option<Int>,
    ) -> Option<Int> {
        let start = self.number(start)?;
        let total = self.kernel(Kernel::Or, start, start)?;
        self.for_each_item(list, item_type, None, &mut |this, item| {
            let from = map(this, item).and_then(|mapped| this.here(mapped))?;
            let (rows, active) = (this.rows_at(total.depth)?, this.active());
            this.emit(Op::Fold { into: total.column, rows, from, active, function });
            Some(())
        })?;
        Some(total)
    }

    /// Leaves an operation to the interpreter, if all but one or two integers among the operands
    /// are constant.
    fn remembered(&mut self, operation: Operation, operands: &[Expr], whole: &Expr) -> Option<Int> {
        let (mut operands, mut inputs) = (operands.to_vec(), Vec::new());
        for operand in operands.iter_mut().filter(|operand| operand.as_constant().is_none()) {
            let variable = Var(inputs.len());
            inputs.push((variable, self.int(operand)?));
            operand.node = Node::Variable(variable);
        }
        let node = Node::Apply(operation, operands);
        self.interpreted(Expr::new(node, whole.value_type.clone(), &whole.span), &inputs)
    }

    /// The same for all of an expression that builds a list, if it has few values.
    fn remembered_whole(&mut self, operands: &[Expr], whole: &Expr) -> Option<Int> {
        let builds_a_list = operands.iter().any(|it| it.value_type.is_list() && !it.is_atom());
        (builds_a_list && self.has_few_values(whole)).then_some(())?;
        let input = |variable| match self.variables.get(&variable)? {
            Held::Int(int) => Some((variable, *int)),
            Held::List(_) => None,
        };
        let inputs: Vec<_> =
            whole.free_variables().into_iter().map(input).collect::<Option<_>>()?;
        self.interpreted(whole.clone(), &inputs)
    }

    fn interpreted(&mut self, expr: Expr, inputs: &[(Var, Int)]) -> Option<Int> {
        let (&[a @ b] | &[a, b]) = inputs else { return None };
        let (result, variables) = (expr.value_type.clone(), [a.0, b.0]);
        let remembered = Box::new(Remembered { expr, variables, results: Default::default() });
        self.apply(Function::Remembered(remembered), a.1, b.1, &result)
    }
}

impl Held {
    /// The innermost loop that it depends on.
    fn depth(&self) -> usize {
        match self {
            Self::Int(int) => int.depth,
            Self::List(List::Short(short)) => short.depth.max(short.len.depth),
            Self::List(List::Stretch { start, len, .. }) => start.depth.max(len.depth),
        }
    }
}
