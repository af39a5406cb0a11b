//! The lowered form.

use std::sync::Arc;

use super::Type;
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::base::text::Span;
use crate::language::eval::Value;
use crate::language::program::{Builtin, FunctionId, GameId, GlobalId, Query};

/// A variable's number. A rule's coordinates come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Var(pub usize);

/// With a lowerer of its own, its coordinates are the first variables.
pub(crate) struct Rule {
    pub game: GameId,
    /// The state that moves are from.
    pub state: Vec<Field>,
    pub steps: Vec<Step>,
}

/// Like a clause, each governs the steps after it.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Let(Var, Expr),
    If(Expr),
    /// It is an error if this is false.
    Require(Expr),
    /// Counts from the first integer to the last.
    For(Var, Expr, Expr),
    /// Goes through the lists together, as far as all of them go.
    Each {
        index: Option<Var>,
        lists: Vec<(Var, Expr)>,
    },
    /// Each ascending list of `parts` positive integers that add up to `total`.
    Partition {
        variable: Var,
        total: Expr,
        parts: Expr,
        unequal: bool,
    },
    /// Runs each of these in turn, followed by the later steps. They bind the same variable, if any.
    Branch(Vec<Vec<Step>>),
    /// One move, to the sum of the parts that these steps reach.
    Offer(Vec<Step>),
    Part(Box<Part>),
}

/// A component of a position.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub game: GameId,
    /// One for each coordinate, or one for the vertex.
    pub fields: Vec<Field>,
    /// A positive constant or variable.
    pub copies: Expr,
    /// Whether being out of range makes the position no move, where otherwise it is an error.
    pub may_stray: bool,
}

/// A coordinate with its bounds, which have a value only if the earlier coordinates are in range.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub value: Expr,
    pub lowest: Expr,
    pub highest: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub node: Node,
    pub value_type: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// With the global that it is the value of, if any.
    Constant(Value, Option<GlobalId>),
    Variable(Var),
    /// One that is left open, or that could not be computed.
    Global(GlobalId),
    Words(Arc<str>),
    Apply(Operation, Vec<Expr>),
    /// An expression after some `Let` and `Require` steps.
    Given(Vec<Step>, Box<Expr>),
    /// The list with an item for each case of the steps.
    Cases(Vec<Step>, Box<Expr>),
    /// About the sum of the parts that the steps reach, with any further arguments.
    Query(Query, Vec<Step>, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// `Add` may join lists, if neither type is known.
    Arith(Arith),
    Compare(Relation),
    /// Of an item and a set.
    Member,
    /// Never of a comparison, an `And` or an `Or`.
    Not,
    /// These two take any number of operands, and stop at the first that settles them.
    And,
    Or,
    /// Of a condition and two arms, one of which is computed.
    Choice,
    /// The list of the operands.
    List,
    /// Of any number of lists.
    Join,
    /// The same as a set, so with one operand it sorts and drops repeats.
    Union,
    Except,
    /// Both ends are included.
    Range,
    From,
    Index,
    /// Of a list, its first index, and perhaps its last.
    Slice,
    /// The operands as they are printed, end to end.
    Text,
    Builtin(Builtin),
    /// A function that leads to a recursion, or is too large to inline.
    Call(FunctionId),
}

impl Expr {
    pub fn new(node: Node, value_type: Type, span: &Span) -> Self {
        Self { node, value_type, span: span.clone() }
    }

    pub fn constant(value: Value, span: &Span) -> Self {
        let value_type = Type::of(&value);
        Self::new(Node::Constant(value, None), value_type, span)
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Node::Constant(value, _) = &self.node { Some(value) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Some(Value::Int(int)) = self.as_constant() { Some(*int) } else { None }
    }

    pub fn as_truth(&self) -> Option<bool> {
        if let Some(Value::Bool(truth)) = self.as_constant() { Some(*truth) } else { None }
    }

    pub fn as_variable(&self) -> Option<Var> {
        if let Node::Variable(variable) = self.node { Some(variable) } else { None }
    }

    pub fn applied(&self) -> Option<(Operation, &[Expr])> {
        if let Node::Apply(operation, all) = &self.node { Some((*operation, all)) } else { None }
    }

    /// Whether it takes no work, and cannot fail.
    pub fn is_atom(&self) -> bool {
        matches!(self.node, Node::Constant(..) | Node::Variable(_))
    }

    /// Whether its form shows that it may be a set with no end.
    pub fn is_endless(&self) -> bool {
        with_stack(|| match &self.node {
            Node::Constant(value, _) => matches!(value, Value::Endless(_)),
            Node::Apply(Operation::From | Operation::Builtin(Builtin::Powers), _) => true,
            Node::Apply(Operation::Union | Operation::Choice, all) => {
                all.iter().any(Self::is_endless)
            }
            Node::Apply(Operation::Except, both) => both[0].is_endless(),
            Node::Given(_, set) => set.is_endless(),
            Node::Cases(steps, _) => {
                matches!(steps.first(), Some(Step::Each { lists, .. }) if lists[0].1.is_endless())
            }
            _ => false,
        })
    }

    /// The variables that it uses and does not bind.
    pub fn free_variables(&self) -> Vec<Var> {
        let mut uses = Uses::default();
        uses.expr(self);
        uses.free
    }
}

impl Step {
    /// The variables that some steps use and do not bind.
    pub fn free_variables(steps: &[Self]) -> Vec<Var> {
        let mut uses = Uses::default();
        uses.steps(steps);
        uses.free
    }
}

#[derive(Default)]
struct Uses {
    bound: Vec<Var>,
    free: Vec<Var>,
}

impl Uses {
    fn expr(&mut self, expr: &Expr) {
        with_stack(|| match &expr.node {
            Node::Variable(one) if !self.bound.contains(one) && !self.free.contains(one) => {
                self.free.push(*one)
            }
            Node::Apply(_, operands) => operands.iter().for_each(|one| self.expr(one)),
            Node::Given(steps, body) | Node::Cases(steps, body) => {
                self.steps(steps);
                self.expr(body);
            }
            Node::Query(_, steps, arguments) => {
                self.steps(steps);
                arguments.iter().for_each(|one| self.expr(one));
            }
            Node::Variable(_) | Node::Constant(..) | Node::Global(_) | Node::Words(_) => {}
        })
    }

    fn bind<'a>(&mut self, variable: Var, from: impl IntoIterator<Item = &'a Expr>) {
        from.into_iter().for_each(|expr| self.expr(expr));
        self.bound.push(variable);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Let(variable, value) => self.bind(*variable, [value]),
                Step::If(test) | Step::Require(test) => self.expr(test),
                Step::For(variable, a, b)
                | Step::Partition { variable, total: a, parts: b, .. } => {
                    self.bind(*variable, [a, b])
                }
                Step::Each { index, lists } => {
                    self.bound.extend(index);
                    lists.iter().for_each(|(variable, list)| self.bind(*variable, [list]));
                }
                Step::Branch(all) => all.iter().for_each(|one| with_stack(|| self.steps(one))),
                Step::Offer(parts) => self.steps(parts),
                Step::Part(part) => {
                    let values =
                        part.fields.iter().flat_map(|it| [&it.value, &it.lowest, &it.highest]);
                    values.chain([&part.copies]).for_each(|expr| self.expr(expr));
                }
            }
        }
    }
}
