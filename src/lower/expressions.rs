//! Expressions, with constants folded and users' functions inlined.

use super::loops::Repeats;
use super::{Expr, Interpreter, Lowerer, Node, Operation, Order, Step, Type};
use crate::base::limits::{Allowance, with_stack};
use crate::base::operator::{Arith, SetOp};
use crate::base::text::Span;
use crate::language::builtin::Body;
use crate::language::eval::{Endless, Recipe, Value};
use crate::language::program::{
    self, Builtin, FunctionId, GlobalId, Item, Node as Written, Piece, Symbol,
};

const DEEPEST_INLINING: usize = 32;
const MOST_INLINED_NODES: usize = 1 << 15;

impl Lowerer<'_> {
    /// Each variable that `expr` uses has been declared.
    pub fn expr(&mut self, expr: &program::Expr) -> Expr {
        self.inlined_nodes += usize::from(!self.calls.is_empty());
        with_stack(|| self.node(&expr.node, &expr.span))
    }

    fn node(&mut self, node: &Written, span: &Span) -> Expr {
        let (operation, operands) = match node {
            Written::Int(int) => return Expr::constant(Value::Int(*int), span),
            Written::Bool(truth) => return Expr::constant(Value::Bool(*truth), span),
            Written::Sequence(sequence) => {
                let set = Endless::value(Recipe::Sequence(*sequence));
                return Expr::constant(set.expect("it has no set inside it"), span);
            }
            Written::Local(slot) => {
                let atom = self.frame[*slot].clone().expect("the variable has been declared");
                return Expr { span: span.clone(), ..atom };
            }
            Written::Global(id) => return self.global(*id, span),
            Written::Call(id, arguments) => return self.call(*id, arguments, span),
            Written::Not(operand) => return self.expr(operand).negated(),
            Written::And(left, right) => return self.logic(Operation::And, left, right),
            Written::Or(left, right) => return self.logic(Operation::Or, left, right),
            Written::Compare(first, links) => {
                let first = self.expr(first);
                return self.chain(first, links, span);
            }
            Written::Query(query, position, arguments) => {
                let parts = self.position(position, span);
                return Expr::new(
                    Node::Query(*query, parts, self.all(arguments)),
                    query.result().into(),
                    span,
                );
            }
            Written::Choice { condition, then, otherwise } => {
                let condition = self.expr(condition);
                if let Some(holds) = condition.as_truth() {
                    return self.expr(if holds { then } else { otherwise });
                }
                (Operation::Choice, vec![condition, self.expr(then), self.expr(otherwise)])
            }
            Written::Negate(operand) => {
                let zero = Expr::constant(Value::Int(0), span);
                (Operation::Arith(Arith::Subtract), vec![zero, self.expr(operand)])
            }
            Written::Arith(operator, left, right) => {
                let both = self.all([&**left, right]);
                let joins = *operator == Arith::Add && both.iter().any(|x| x.value_type.is_list());
                (if joins { Operation::Join } else { Operation::Arith(*operator) }, both)
            }
            Written::Range(first, last) => (Operation::Range, self.all([&**first, last])),
            Written::From(first) => (Operation::From, self.all([&**first])),
            Written::SetOp(SetOp::Union, a, b) => (Operation::Union, self.all([&**a, b])),
            Written::SetOp(SetOp::Except, a, b) => (Operation::Except, self.all([&**a, b])),
            Written::Index(list, index) => (Operation::Index, self.all([&**list, index])),
            Written::Slice { list, first, last } => {
                (Operation::Slice, self.all([list, first].into_iter().chain(last).map(|x| &**x)))
            }
            Written::List(items) => match self.stretches(items, span) {
                one if matches!(&one[..], [only] if only.applied().is_some_and(is_finite)) => {
                    return one.into_iter().next().expect("there is one");
                }
                several => (Operation::Join, several),
            },
            Written::Set(items) => (Operation::Union, self.stretches(items, span)),
            Written::ListOf(cases) => return self.cases(cases, Repeats::Matter, span),
            Written::SetOf(cases) => {
                (Operation::Union, vec![self.cases(cases, Repeats::Harmless, span)])
            }
            Written::Text(pieces) => {
                let piece = |piece: &Piece| match piece {
                    Piece::Plain(words) => Expr::new(Node::Words(words.clone()), Type::Text, span),
                    Piece::Hole(expr) => self.expr(expr),
                };
                (Operation::Text, pieces.iter().map(piece).collect())
            }
            Written::Builtin(function, arguments) => {
                let mut operands = self.all(arguments);
                let is_range = matches!(operands[0].applied(), Some((Operation::Range, _)));
                let has_len = is_range && *function == Builtin::Len;
                if let Some(repeats) =
                    repeats_in_fold(*function, operands.len()).filter(|_| !has_len)
                {
                    let list = operands.remove(0);
                    operands.push(self.streamed(list, repeats));
                }
                (Operation::Builtin(*function), operands)
            }
        };
        self.apply(operation, operands, span)
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e program::Expr>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// The ranges among the items, and lists of the items between them.
    fn stretches(&mut self, items: &[Item], span: &Span) -> Vec<Expr> {
        let stretch = |items: &[Item]| {
            let mut lowered = self.all(items.iter().map(|(Item::One(x) | Item::Spread(x))| x));
            match items {
                [Item::Spread(_)] => lowered.remove(0),
                _ => self.apply(Operation::List, lowered, span),
            }
        };
        items.chunk_by(|a, b| matches!((a, b), (Item::One(_), Item::One(_)))).map(stretch).collect()
    }

    fn cases(&mut self, cases: &program::Comprehension, repeats: Repeats, span: &Span) -> Expr {
        let mut steps = Vec::new();
        (0..cases.clauses.len())
            .for_each(|at| self.clause(&cases.clauses, at, repeats, &mut steps));
        let item = self.expr(&cases.body);
        let value_type = item.value_type.clone().list();
        Expr::new(Node::Cases(steps, Box::new(item)), value_type, span)
    }

    /// The result is computed now if it is a constant that takes no room.
    pub(super) fn apply(&self, operation: Operation, operands: Vec<Expr>, span: &Span) -> Expr {
        let value_type = operation.result(&operands, &self.world.program().symbols);
        let folds = (matches!(value_type, Type::Int | Type::Bool) || operation == Operation::Range)
            && !matches!(operation, Operation::Call(_))
            && operands.iter().all(|operand| operand.as_constant().is_some());
        let expr = Expr::new(Node::Apply(operation, operands), value_type, span);
        let compute = || if folds { Interpreter::new(self.world).value(&expr) } else { Ok(None) };
        match self.world.budget().within(Allowance::Steps(self.patience), compute) {
            Ok(Some(Some(value))) => Expr::constant(value, span),
            _ => expr,
        }
    }

    /// What a constant or a param's default is defined as.
    pub fn definition(&mut self, id: GlobalId) -> Expr {
        let outer = std::mem::take(&mut self.frame);
        let definition = self.expr(&self.world.program().globals[id.index()]);
        self.frame = outer;
        definition
    }

    fn global(&mut self, id: GlobalId, span: &Span) -> Expr {
        let (world, is_open) = (self.world, self.open.contains(&Symbol::Global(id)));
        let declared = world.program().symbols.globals.get(id.index());
        let compute = || world.global(id).cloned();
        if self.spelt_out.contains(&id) {
            return self.definition(id);
        } else if !is_open
            && let Ok(Some(value)) = world.budget().within(Allowance::Steps(self.patience), compute)
        {
            let value_type = Type::of(&value);
            return Expr::new(Node::Constant(value, Some(id)), value_type, span);
        }
        let known = self.open_types.iter().find(|(open, _)| *open == id).map(|(_, it)| it.clone());
        let checked = || declared.map_or(Type::Unknown, |it| it.value_type.into());
        Expr::new(Node::Global(id), known.unwrap_or_else(checked), span)
    }

    fn call(&mut self, id: FunctionId, arguments: &[program::Expr], span: &Span) -> Expr {
        let (program, arguments) = (self.world.program(), self.all(arguments));
        if self.inlines
            && !self.calls.contains(&id)
            && self.calls.len() < DEEPEST_INLINING
            && self.inlined_nodes < MOST_INLINED_NODES
        {
            let (mut steps, kept_calls) = (Vec::new(), self.kept_calls);
            let names = &program.symbols.functions[id.index()].arguments;
            let frame = (names.iter().zip(arguments.clone()))
                .map(|(name, argument)| Some(self.named(name, argument, &mut steps)))
                .collect();
            let outer = std::mem::replace(&mut self.frame, frame);
            self.calls.push(id);
            let body = self.expr(&program.functions[id.index()]);
            self.calls.pop();
            self.frame = outer;
            // Calls from an inlined function could nest deeper than the language lets them.
            if self.kept_calls == kept_calls {
                return body.given(steps);
            }
        }
        self.kept_calls += 1;
        self.apply(Operation::Call(id), arguments, span)
    }

    /// The same list for a reader that only loops over it, once.
    pub(super) fn streamed(&mut self, list: Expr, repeats: Repeats) -> Expr {
        if self.order == Order::Kept || list.is_atom() || list.is_endless() {
            return list;
        }
        let (value_type, span) = (list.value_type.item(), list.span.clone());
        let (item, mut steps) = (self.variable("item", value_type.clone()), Vec::new());
        self.members(item, list, repeats, None, &mut steps);
        if let [Step::Each { index: None, lists }] = &mut steps[..]
            && lists[0].0 == item
        {
            return lists.remove(0).1;
        }
        let item = Box::new(self.mention(item, &span));
        Expr::new(Node::Cases(steps, item), value_type.list(), &span)
    }

    /// No value of an integer expression is less.
    pub(super) fn least(&self, expr: &Expr) -> i64 {
        let least = |operand| with_stack(|| self.least(operand));
        let bound = || match (&expr.node, expr.applied()) {
            (Node::Variable(variable), _) => Some(self.variables[variable.0].least),
            (_, Some((Operation::Builtin(Builtin::Min), all @ [_, _, ..]))) => {
                all.iter().map(least).min()
            }
            (_, Some((Operation::Builtin(Builtin::Max), all @ [_, _, ..]))) => {
                all.iter().map(least).max()
            }
            (_, Some((Operation::Arith(operator), [a, b]))) => {
                let (a, exactly, b) = (least(a), b.as_int(), least(b));
                let rises = match operator {
                    Arith::Add => true,
                    Arith::Subtract => exactly.is_some(),
                    Arith::Multiply => a >= 0 && b >= 0,
                    Arith::Divide | Arith::ShiftLeft | Arith::ShiftRight => exactly > Some(0),
                    _ => false,
                };
                operator.apply(a, b).ok().filter(|_| rises)
            }
            _ => expr.as_int(),
        };
        bound().unwrap_or(i64::MIN)
    }
}

fn is_finite((operation, _): (Operation, &[Expr])) -> bool {
    matches!(operation, Operation::List | Operation::Range)
}

/// For a call that boils one list down to a value.
fn repeats_in_fold(function: Builtin, arguments: usize) -> Option<Repeats> {
    match (function, function.form(arguments).body) {
        (Builtin::Min | Builtin::Max | Builtin::Any | Builtin::All, Body::General(_)) => {
            Some(Repeats::Harmless)
        }
        (Builtin::Len, _) | (_, Body::Fold(..)) => Some(Repeats::Matter),
        _ => None,
    }
}

impl Expr {
    pub(super) fn given(self, steps: Vec<Step>) -> Self {
        if steps.is_empty() {
            return self;
        }
        let (value_type, span) = (self.value_type.clone(), self.span.clone());
        Self { node: Node::Given(steps, Box::new(self)), value_type, span }
    }
}
