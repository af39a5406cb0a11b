//! Most moves on a list change some of its items and keep its length. While the list is short and
//! its items are small, such an edit is a few operations on one vector of bytes. This compiles
//! them, for the [`Editor`](super::editor::Editor) to carry out.

use super::compiler::{Compiler, Register};
use super::op::{Int, List};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::program::Builtin;
use crate::lower::{self, Expr, Node, Operation, Type, Var};

pub(super) const VECTORS: usize = 32;
/// The first vectors hold the state's list and its indices.
pub(super) const ITEMS: Vector = Vector(0);
pub(super) const INDICES: Vector = Vector(1);

/// A register that holds a byte for each item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vector(u8);

impl Vector {
    /// The remainder changes nothing, and saves a bounds check.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % VECTORS
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// These give all ones for true, and zero for false.
    Equal,
    Unequal,
    Less,
    AtMost,
    /// The left operand where this is true, and elsewhere the right.
    Choose(Vector),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub to: Vector,
    pub operator: Operator,
    pub left: Vector,
    pub right: Vector,
}

/// The new list is the result of the last step.
#[derive(Debug, Default)]
pub(super) struct Edit {
    /// The integers that are the same for every item.
    pub spreads: Vec<(Vector, Int)>,
    pub steps: Vec<Step>,
    /// Each must be an index of the list.
    pub indices: Vec<Int>,
}

/// What the variables of a comprehension stand for.
type Variables<'a> = &'a [(Var, Vector)];

impl Edit {
    fn next_vector(&self) -> Option<Vector> {
        let index = INDICES.index() + 1 + self.spreads.len() + self.steps.len();
        (index < VECTORS).then_some(Vector(index as u8))
    }

    fn spread(&mut self, int: Int) -> Option<Vector> {
        self.next_vector().inspect(|&to| self.spreads.push((to, int)))
    }

    fn step(&mut self, operator: Operator, left: Vector, right: Vector) -> Option<Vector> {
        self.next_vector().inspect(|&to| self.steps.push(Step { to, operator, left, right }))
    }
}

impl Compiler<'_> {
    /// The edit that makes `list` from the state's first list, after any code that this emits.
    pub(super) fn edit(&mut self, list: &Expr) -> Option<Edit> {
        let mut edit = Edit::default();
        let result = self.edited(list, &mut edit)?;
        (edit.steps.last()?.to == result).then_some(edit)
    }

    fn edited(&mut self, list: &Expr, edit: &mut Edit) -> Option<Vector> {
        match &list.node {
            Node::Variable(_) => {
                let first = Register::List(List(0));
                (self.value(list)? == first && self.coordinates.contains(&first)).then_some(ITEMS)
            }
            Node::Apply(Operation::Builtin(Builtin::With), operands) => {
                let before = self.edited(&operands[0], edit)?;
                let (index, item) = (self.int(&operands[1])?, self.int(&operands[2])?);
                edit.indices.push(index);
                let (index, item) = (edit.spread(index)?, edit.spread(item)?);
                let is_there = edit.step(Operator::Equal, INDICES, index)?;
                edit.step(Operator::Choose(is_there), item, before)
            }
            Node::Cases(steps, item) => {
                let [lower::Step::Each { index, lists }] = &steps[..] else { return None };
                let mut variables = Vec::from_iter(index.map(|index| (index, INDICES)));
                for (variable, list) in lists {
                    variables.push((*variable, self.edited(list, edit)?));
                }
                self.bytes(item, Type::Int, &variables, edit)
            }
            _ => None,
        }
    }

    /// An integer or a truth for each item.
    fn bytes(
        &mut self,
        expr: &Expr,
        wanted: Type,
        variables: Variables,
        edit: &mut Edit,
    ) -> Option<Vector> {
        (expr.value_type == wanted).then_some(())?;
        let Some((operation, mut operands)) = expr.applied() else {
            let own = variables.iter().find(|(own, _)| expr.as_variable() == Some(*own));
            let spread = || edit.spread(expr.is_atom().then(|| self.int(expr))??);
            return own.map(|&(_, each)| each).or_else(spread);
        };
        let operator = match operation {
            Operation::Arith(Arith::Add) => Operator::Add,
            Operation::Arith(Arith::Subtract) => Operator::Subtract,
            Operation::Arith(Arith::Xor) => Operator::Xor,
            Operation::Builtin(Builtin::Min) => Operator::Min,
            Operation::Builtin(Builtin::Max) => Operator::Max,
            Operation::And => Operator::And,
            Operation::Or => Operator::Or,
            Operation::Compare(Relation::Equal) => Operator::Equal,
            Operation::Compare(Relation::Unequal) => Operator::Unequal,
            Operation::Compare(Relation::Less | Relation::Greater) => Operator::Less,
            Operation::Compare(Relation::AtMost | Relation::AtLeast) => Operator::AtMost,
            Operation::Choice => Operator::Choose(self.bytes(
                operands.split_off_first()?,
                Type::Bool,
                variables,
                edit,
            )?),
            _ => return None,
        };
        let [left, right] = operands else { return None };
        let inner = if let Operation::Compare(_) = operation { Type::Int } else { wanted };
        let mut side = |side| with_stack(|| self.bytes(side, inner.clone(), variables, edit));
        let (left, right) = (side(left)?, side(right)?);
        match operation {
            Operation::Compare(Relation::Greater | Relation::AtLeast) => {
                edit.step(operator, right, left)
            }
            _ => edit.step(operator, left, right),
        }
    }
}
