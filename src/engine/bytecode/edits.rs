//! Most moves on a list change some of its items and keep its length. While the list is short and
//! its items are small, such an edit is a few operations on one vector of bytes. This compiles
//! them, for the [`Editor`](super::editor::Editor) to carry out.

use super::compiler::{Compiler, Held};
use super::op::{Int, List};
use crate::base::operator::{Arith, Comparison, Relation};
use crate::language::program::{Builtin, Clause, Expr, Node, Slot};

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
type Variables<'a> = &'a [(Slot, Vector)];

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
            Node::Local(_) => {
                let is_first = matches!(self.value(list)?, Held::List(List(0)));
                (is_first && self.has_list_coordinate()).then_some(ITEMS)
            }
            Node::Builtin(Builtin::With, arguments) => {
                let before = self.edited(&arguments[0], edit)?;
                let (index, item) = (self.int(&arguments[1])?, self.int(&arguments[2])?);
                edit.indices.push(index);
                let (index, item) = (edit.spread(index)?, edit.spread(item)?);
                let is_there = edit.step(Operator::Equal, INDICES, index)?;
                edit.step(Operator::Choose(is_there), item, before)
            }
            Node::ListOf(cases) => {
                let variables = match cases.clauses.as_slice() {
                    [Clause::For { variable, source }] => {
                        vec![(variable.slot, self.edited(source, edit)?)]
                    }
                    [Clause::Unpack { variables, source }] => {
                        match (&variables[..], &source.node) {
                            ([index, item], Node::Builtin(Builtin::Enumerate, list)) => {
                                vec![
                                    (index.slot, INDICES),
                                    (item.slot, self.edited(&list[0], edit)?),
                                ]
                            }
                            _ => return None,
                        }
                    }
                    _ => return None,
                };
                self.byte_items(&cases.body, &variables, edit)
            }
            _ => None,
        }
    }

    fn byte_items(&mut self, item: &Expr, variables: Variables, edit: &mut Edit) -> Option<Vector> {
        let (operator, left, right) = match &item.node {
            Node::Local(slot) if variables.iter().any(|(own, _)| own == slot) => {
                return variables.iter().find(|(own, _)| own == slot).map(|&(_, each)| each);
            }
            Node::Local(_) | Node::Int(_) | Node::Global(_) => {
                return edit.spread(self.int(item)?);
            }
            Node::Arith(Arith::Add, a, b) => (Operator::Add, &**a, &**b),
            Node::Arith(Arith::Subtract, a, b) => (Operator::Subtract, &**a, &**b),
            Node::Arith(Arith::Xor, a, b) => (Operator::Xor, &**a, &**b),
            Node::Builtin(Builtin::Min, two) if two.len() == 2 => (Operator::Min, &two[0], &two[1]),
            Node::Builtin(Builtin::Max, two) if two.len() == 2 => (Operator::Max, &two[0], &two[1]),
            Node::Choice { condition, then, otherwise } => {
                let truths = self.byte_truths(condition, variables, edit)?;
                (Operator::Choose(truths), &**then, &**otherwise)
            }
            _ => return None,
        };
        let left = self.byte_items(left, variables, edit)?;
        let right = self.byte_items(right, variables, edit)?;
        edit.step(operator, left, right)
    }

    fn byte_truths(
        &mut self,
        test: &Expr,
        variables: Variables,
        edit: &mut Edit,
    ) -> Option<Vector> {
        match &test.node {
            Node::Compare(left, links) => {
                let [(Comparison::Order(relation), right)] = links.as_slice() else { return None };
                let left = self.byte_items(left, variables, edit)?;
                let right = self.byte_items(right, variables, edit)?;
                match relation {
                    Relation::Equal => edit.step(Operator::Equal, left, right),
                    Relation::Unequal => edit.step(Operator::Unequal, left, right),
                    Relation::Less => edit.step(Operator::Less, left, right),
                    Relation::AtMost => edit.step(Operator::AtMost, left, right),
                    Relation::Greater => edit.step(Operator::Less, right, left),
                    Relation::AtLeast => edit.step(Operator::AtMost, right, left),
                }
            }
            Node::And(left, right) | Node::Or(left, right) => {
                let operator =
                    if matches!(test.node, Node::And(..)) { Operator::And } else { Operator::Or };
                let left = self.byte_truths(left, variables, edit)?;
                let right = self.byte_truths(right, variables, edit)?;
                edit.step(operator, left, right)
            }
            _ => None,
        }
    }
}
