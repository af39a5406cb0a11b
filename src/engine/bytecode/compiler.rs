//! Registers, labels and variables while rules are compiled. `None` means that the machine has no
//! way to do something, and the rule is left to the evaluator.

use super::machine::{LONGEST_LIST, Machine};
use super::op::{Int, Label, List, Op};
use super::row::Row;
use crate::base::limits::{Allowance, with_stack};
use crate::language::eval::{Value, World};
use crate::language::program::{
    Binder, CoordinateType, Expr, FunctionId, GameId, GlobalId, Node, Rule,
};

/// These keep the machine's memory small enough not to be counted.
const MOST_LISTS: usize = 1 << 8;
const MOST_OPS: usize = 1 << 13;
/// Calls are written out in place, so a recursive one ends here.
const DEEPEST_CALL: usize = 6;
/// The work allowed for a constant that play has not needed yet.
const STEPS_PER_CONSTANT: u64 = 1 << 14;

/// Where a value is, and its type.
#[derive(Clone)]
pub(super) enum Held {
    Int(Int),
    Bool(Int),
    List(List),
    /// A constant list or set, not put in a register unless it must be.
    Constant(Value),
}

pub(super) struct Compiler<'w> {
    pub world: &'w World,
    pub machine: Machine,
    coordinates: Vec<Held>,
    /// By slot.
    variables: Vec<Option<Held>>,
    code: Vec<Op>,
    /// By label: its place in the code.
    labels: Vec<usize>,
    calls: usize,
}

impl<'w> Compiler<'w> {
    pub fn new(world: &'w World, game: GameId) -> Option<Self> {
        let mut machine = Machine::default();
        let register = |(_, kind): &(_, CoordinateType)| match kind {
            CoordinateType::Int => machine.ints.push(0).map(Held::Int),
            _ => u16::try_from(push(&mut machine.lists, Row::default()))
                .ok()
                .map(List)
                .map(Held::List),
        };
        let coordinates = world
            .program()
            .signature(game)
            .coordinates()
            .iter()
            .map(register)
            .collect::<Option<_>>()?;
        Some(Self {
            world,
            machine,
            coordinates,
            variables: Vec::new(),
            code: Vec::new(),
            labels: Vec::new(),
            calls: 0,
        })
    }

    pub fn rule(&mut self, rule: &Rule) -> Option<Vec<Op>> {
        let (ints, lists) = (self.machine.ints.len, self.machine.lists.len());
        self.variables = self.coordinates.iter().cloned().map(Some).collect();
        self.labels.clear();
        self.calls = 0;
        let compiled =
            self.clauses(&rule.clauses, &mut |compiler| compiler.option(&rule.target, rule.stray));
        let mut code = std::mem::take(&mut self.code);
        if compiled.is_none() {
            self.machine.ints.len = ints;
            self.machine.lists.truncate(lists);
            return None;
        }
        code.iter_mut()
            .filter_map(Op::label_mut)
            .for_each(|label| label.0 = self.labels[usize::from(label.0)] as u16);
        Some(code)
    }

    pub fn has_list_coordinate(&self) -> bool {
        self.coordinates.iter().any(|held| matches!(held, Held::List(_)))
    }

    pub fn emit(&mut self, op: Op) -> Option<()> {
        (push(&mut self.code, op) < MOST_OPS).then_some(())
    }

    /// A new register, which starts with `value`.
    pub fn number(&mut self, value: i64) -> Option<Int> {
        self.machine.ints.push(value)
    }

    /// A new register with the result of `op`.
    pub fn computed(&mut self, op: impl FnOnce(Int) -> Op) -> Option<Int> {
        let to = self.number(0)?;
        self.emit(op(to)).map(|()| to)
    }

    /// A new register, which starts with `items`.
    pub fn list_register(&mut self, items: Vec<i64>) -> Option<List> {
        Some(push(&mut self.machine.lists, items.into()))
            .filter(|&index| index < MOST_LISTS)
            .map(|index| List(index as u16))
    }

    pub fn label(&mut self) -> Option<Label> {
        Some(push(&mut self.labels, 0))
            .filter(|&index| index < MOST_OPS)
            .map(|index| Label(index as u16))
    }

    /// Makes `label` stand for the next instruction.
    pub fn place(&mut self, label: Label) {
        self.labels[usize::from(label.0)] = self.code.len();
    }

    pub fn bind(&mut self, variable: &Binder, held: Held) {
        self.variables.resize(self.variables.len().max(variable.slot + 1), None);
        self.variables[variable.slot] = Some(held);
    }

    /// Runs `attempt`, and takes back its code if it fails.
    pub fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.code.len();
        let result = attempt(self);
        self.code.truncate(if result.is_some() { usize::MAX } else { before });
        result
    }

    pub fn value(&mut self, expr: &Expr) -> Option<Held> {
        self.world.budget().tick(1).ok()?;
        with_stack(|| match &expr.node {
            Node::Int(value) => self.constant(Value::Int(*value)),
            Node::Bool(value) => self.constant(Value::Bool(*value)),
            Node::Local(slot) => self.variables.get(*slot)?.clone(),
            Node::Global(id) => self.global(*id).and_then(|value| self.constant(value)),
            Node::Sequence(sequence) => self.constant(
                crate::language::eval::Endless::value(crate::language::eval::Recipe::Sequence(
                    *sequence,
                ))
                .ok()?,
            ),
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Not(_) | Node::And(..) | Node::Or(..) | Node::Compare(..) => {
                self.truth(expr).map(Held::Bool)
            }
            Node::Choice { condition, then, otherwise } => self.choice(condition, then, otherwise),
            Node::Negate(_) | Node::Arith(..) | Node::Index(..) => self.operation(expr),
            Node::Builtin(function, arguments) => self.function(*function, arguments),
            _ => self.built_list(expr).map(Held::List),
        })
    }

    pub fn int(&mut self, expr: &Expr) -> Option<Int> {
        if let Held::Int(register) = self.value(expr)? { Some(register) } else { None }
    }

    pub fn list(&mut self, expr: &Expr) -> Option<List> {
        let held = self.value(expr)?;
        self.held_list(held)
    }

    pub fn held_list(&mut self, held: Held) -> Option<List> {
        match held {
            Held::List(register) => Some(register),
            Held::Constant(Value::List(list)) => self.constant_list(list.iter()),
            _ => None,
        }
    }

    pub fn constant_list(&mut self, items: impl ExactSizeIterator<Item = Value>) -> Option<List> {
        (items.len() <= LONGEST_LIST).then_some(())?;
        let ints = items.map(|item| if let Value::Int(int) = item { Some(int) } else { None });
        self.list_register(ints.collect::<Option<_>>()?)
    }

    fn constant(&mut self, value: Value) -> Option<Held> {
        match value {
            Value::Int(int) => self.number(int).map(Held::Int),
            Value::Bool(truth) => self.number(truth.into()).map(Held::Bool),
            Value::List(_) | Value::Endless(_) => Some(Held::Constant(value)),
            Value::Text(_) => None,
        }
    }

    fn global(&self, id: GlobalId) -> Option<Value> {
        let compute = || self.world.global(id).cloned();
        self.world.budget().within(Allowance::Steps(STEPS_PER_CONSTANT), compute).ok()?
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr]) -> Option<Held> {
        (self.calls < DEEPEST_CALL).then_some(())?;
        let arguments =
            arguments.iter().map(|one| self.value(one).map(Some)).collect::<Option<_>>()?;
        let outer = std::mem::replace(&mut self.variables, arguments);
        self.calls += 1;
        let result = self.value(&self.world.program().functions[function.index()]);
        self.calls -= 1;
        self.variables = outer;
        result
    }
}

/// Gives the item's index.
fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}
