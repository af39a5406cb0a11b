//! Checked expressions, clauses and positions.

use std::sync::{Arc, OnceLock};

use super::{Builtin, FunctionId, GameId, GlobalId, Query, Sequence, Symbol};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Comparison, Relation, SetOp};
use crate::base::text::Span;

/// A variable's index in its frame. Inner variables have higher slots than those around them.
pub(crate) type Slot = usize;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Int(i64),
    Bool(bool),
    Text(Vec<Piece>),
    Local(Slot),
    /// A param, a constant, or a hoisted expression. Computed once, when first needed.
    Global(GlobalId),
    Sequence(Sequence),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// `Add` also joins lists.
    Arith(Arith, Box<Expr>, Box<Expr>),
    /// A chain, as in `1 <= k < n`. It stops at the first link that fails.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Choice {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// Both ends are included.
    Range(Box<Expr>, Box<Expr>),
    /// `a..`
    From(Box<Expr>),
    SetOp(SetOp, Box<Expr>, Box<Expr>),
    List(Vec<Item>),
    Set(Vec<Item>),
    ListOf(Arc<Comprehension>),
    SetOf(Arc<Comprehension>),
    Index(Box<Expr>, Box<Expr>),
    /// Both ends are included.
    Slice {
        list: Box<Expr>,
        first: Box<Expr>,
        last: Option<Box<Expr>>,
    },
    Builtin(Builtin, Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
    /// The arguments are those after the position. For a count, each component is a state.
    Query(Query, Box<Target>, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Plain(Arc<str>),
    Hole(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    One(Expr),
    /// A range written among the items.
    Spread(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub clauses: Vec<Clause>,
    pub body: Expr,
    pub span: Span,
    /// The globals that it mentions, even through calls, ascending. Found when first needed.
    pub globals: OnceLock<Box<[GlobalId]>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub slot: Slot,
    pub name: Arc<str>,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For {
        variable: Binder,
        source: Expr,
    },
    /// `for a, b in PAIRS`
    Unpack {
        variables: Vec<Binder>,
        source: Expr,
    },
    If(Expr),
    Where {
        variable: Binder,
        value: Expr,
    },
    /// Each ascending list of `parts` positive integers that add up to `total`.
    Partition {
        variable: Binder,
        total: Expr,
        parts: Expr,
        unequal: bool,
    },
}

/// An expression for a position.
#[derive(Clone, Debug)]
pub(crate) enum Target {
    State {
        game: GameId,
        state: StateExpr,
        span: Span,
    },
    /// Empty for `nothing`.
    Sum(Vec<Target>),
    Copies {
        count: Expr,
        of: Box<Target>,
    },
    Each {
        clauses: Vec<Clause>,
        of: Box<Target>,
    },
    Choice {
        condition: Expr,
        then: Box<Target>,
        otherwise: Box<Target>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum StateExpr {
    /// One expression per coordinate, or one for the vertex.
    Fields(Vec<Expr>),
    /// One expression for the list of several coordinates.
    Packed(Expr),
}

impl Expr {
    /// Whether its value needs no frame and no work beyond the first time.
    pub fn is_constant(&self) -> bool {
        matches!(self.node, Node::Int(_) | Node::Bool(_) | Node::Global(_) | Node::Sequence(_))
    }

    /// Visits it and every expression inside it.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&Expr)) {
        visit(self);
        with_stack(|| self.for_each_child(&mut |child| child.walk(visit)));
    }

    /// Visits each global and function that it names.
    pub fn for_each_mention(&mut self, visit: &mut dyn FnMut(Symbol)) {
        self.walk(&mut |expr| match expr.node {
            Node::Global(id) => visit(Symbol::Global(id)),
            Node::Call(id, _) => visit(Symbol::Function(id)),
            _ => {}
        });
    }

    pub fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        use Node::*;
        match &mut self.node {
            Int(_) | Bool(_) | Local(_) | Global(_) | Sequence(_) => {}
            Text(pieces) => pieces.iter_mut().for_each(|piece| match piece {
                Piece::Hole(expr) => visit(expr),
                Piece::Plain(_) => {}
            }),
            Negate(only) | Not(only) | From(only) => visit(only),
            Arith(_, a, b) | And(a, b) | Or(a, b) | Range(a, b) | SetOp(_, a, b) | Index(a, b) => {
                visit(a);
                visit(b);
            }
            Compare(first, rest) => {
                visit(first);
                rest.iter_mut().for_each(|(_, expr)| visit(expr));
            }
            Choice { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(|expr| visit(expr));
            }
            List(items) | Set(items) => {
                items.iter_mut().for_each(|(Item::One(expr) | Item::Spread(expr))| visit(expr));
            }
            ListOf(comprehension) | SetOf(comprehension) => {
                let Comprehension { clauses, body, .. } = Arc::make_mut(comprehension);
                clauses.iter_mut().for_each(|clause| clause.for_each_expr(visit));
                visit(body);
            }
            Slice { list, first, last } => {
                [list, first].into_iter().chain(last).for_each(|expr| visit(expr));
            }
            Builtin(_, arguments) | Call(_, arguments) => arguments.iter_mut().for_each(visit),
            Query(_, target, arguments) => {
                target.for_each_expr(visit);
                arguments.iter_mut().for_each(visit);
            }
        }
    }
}

impl Clause {
    /// Whether `test` asks for the rows of this loop that have some field, as `a == v` does.
    pub fn is_keyed_by(&self, test: &Expr) -> bool {
        let is_own = |slot: &Slot| self.variables().iter().any(|variable| variable.slot == *slot);
        let is_field = |side: &Expr| match &side.node {
            Node::Local(slot) => is_own(slot),
            Node::Index(row, _) => matches!(&row.node, Node::Local(slot) if is_own(slot)),
            _ => false,
        };
        match &test.node {
            Node::And(a, b) => self.is_keyed_by(a) || self.is_keyed_by(b),
            Node::Or(a, b) => self.is_keyed_by(a) && self.is_keyed_by(b),
            Node::Compare(left, rest) => match &rest[..] {
                [(Comparison::Order(Relation::Equal), right)] => is_field(left) != is_field(right),
                [(Comparison::In, Expr { node: Node::List(items) | Node::Set(items), .. })] => {
                    items.iter().all(|item| matches!(item, Item::One(one) if is_field(one)))
                }
                [(Comparison::In, right)] => is_field(right),
                _ => false,
            },
            _ => false,
        }
    }

    pub fn variables(&self) -> &[Binder] {
        match self {
            Self::For { variable, .. }
            | Self::Where { variable, .. }
            | Self::Partition { variable, .. } => std::slice::from_ref(variable),
            Self::Unpack { variables, .. } => variables,
            Self::If(_) => &[],
        }
    }

    pub fn for_each_expr(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            Self::For { source: expr, .. }
            | Self::Unpack { source: expr, .. }
            | Self::If(expr)
            | Self::Where { value: expr, .. } => visit(expr),
            Self::Partition { total, parts, .. } => {
                visit(total);
                visit(parts);
            }
        }
    }
}

impl Target {
    pub fn for_each_expr(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            Self::State { state: StateExpr::Fields(fields), .. } => {
                fields.iter_mut().for_each(visit)
            }
            Self::State { state: StateExpr::Packed(list), .. } => visit(list),
            Self::Sum(parts) => parts.iter_mut().for_each(|part| part.for_each_expr(visit)),
            Self::Copies { count, of } => {
                visit(count);
                of.for_each_expr(visit);
            }
            Self::Each { clauses, of } => {
                clauses.iter_mut().for_each(|clause| clause.for_each_expr(visit));
                of.for_each_expr(visit);
            }
            Self::Choice { condition, then, otherwise } => {
                visit(condition);
                then.for_each_expr(visit);
                otherwise.for_each_expr(visit);
            }
        }
    }

    /// Visits the game of each component that it can have.
    pub fn for_each_game(&self, visit: &mut dyn FnMut(GameId)) {
        match self {
            Self::State { game, .. } => visit(*game),
            Self::Sum(parts) => parts.iter().for_each(|part| part.for_each_game(visit)),
            Self::Copies { of, .. } | Self::Each { of, .. } => of.for_each_game(visit),
            Self::Choice { then, otherwise, .. } => {
                then.for_each_game(visit);
                otherwise.for_each_game(visit);
            }
        }
    }
}
