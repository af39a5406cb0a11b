//! The syntax tree: what was written, with its place, before any name is looked up.

use std::sync::Arc;

use crate::base::operator::{Arith, Comparison, SetOp};
use crate::base::text::Span;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Declaration {
    Game { name: Name, coordinates: Option<Vec<Coordinate>>, rules: Vec<Rule> },
    Graph { name: Name, chains: Vec<Chain> },
    GraphFrom { name: Name, edges: Expr },
    Param { name: Name, default: Expr },
    Constant { name: Name, value: Expr },
    Function { name: Name, arguments: Vec<Name>, body: Expr },
    Start(Expr),
    Misere,
    Loopy,
    Expect { claim: Expr, clauses: Vec<Clause>, span: Span },
    Judge { body: Vec<Statement>, keyword: Span },
    Generate { body: Vec<Statement>, keyword: Span },
    Rule(Rule),
}

#[derive(Debug)]
pub(crate) struct Coordinate {
    pub name: Name,
    pub kind: CoordinateKind,
}

#[derive(Debug)]
pub(crate) enum CoordinateKind {
    Natural,
    Within(Expr),
    /// `xs: list`
    Named(Name),
}

/// `a -> b -> c, d`: the path `a`, `b`, and the ends `c`, `d`. Without an arrow the path is empty.
#[derive(Debug)]
pub(crate) struct Chain {
    pub path: Vec<Vertex>,
    pub ends: Vec<Vertex>,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Vertex {
    Number(i64),
    Name(Arc<str>),
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub head: Head,
    pub head_span: Span,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Head {
    MoveTo(Expr),
    Octal {
        code: String,
        span: Span,
    },
    Take {
        amounts: Amounts,
        then: Option<Then>,
    },
    Split(Split),
    /// `take NEEDS then clear CLEARS`
    TakeItems {
        needs: Expr,
        clears: Option<Expr>,
    },
}

#[derive(Debug)]
pub(crate) enum Amounts {
    Any,
    From(Expr),
}

#[derive(Debug)]
pub(crate) struct Then {
    pub optional: bool,
    pub split: Split,
}

#[derive(Debug)]
pub(crate) struct Split {
    /// How many heaps; `None` for `split-into-two`.
    pub counts: Option<Expr>,
    pub sizes: Sizes,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizes {
    Any,
    Unequal,
    Equal,
    Smaller,
}

#[derive(Debug)]
pub(crate) enum Clause {
    For { names: Vec<Name>, source: Expr },
    If(Expr),
    Where { name: Name, value: Expr },
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        let (Self::For { source: expr, .. } | Self::If(expr) | Self::Where { value: expr, .. }) =
            self;
        expr
    }
}

#[derive(Debug)]
pub(crate) enum Statement {
    Read(Vec<Reading>),
    Let { name: Name, value: Expr },
    Print { values: Vec<Expr>, ends_line: bool },
    For { names: Vec<Name>, source: Expr, body: Vec<Statement> },
    UntilEof { body: Vec<Statement>, keyword: Span },
    If { arms: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement> },
    Break { condition: Expr, keyword: Span },
    Stop { condition: Expr },
}

/// One target of `read`.
#[derive(Debug)]
pub(crate) struct Reading {
    pub name: Name,
    pub word: bool,
    /// Outermost first. `None` is `[*]`.
    pub lengths: Vec<Option<Expr>>,
    pub span: Span,
}

/// An expression or a position: only the checker can tell them apart.
#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// How deep a walk over it recurses.
    pub height: usize,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(Vec<Piece>),
    Name(Arc<str>),
    /// What stands after the dots of `a..`.
    OpenEnd,
    /// Items in brackets. One item in round brackets is a group, not a list.
    Bracketed(Brackets, Vec<Expr>),
    Group(Box<Expr>),
    Comprehension(Brackets, Box<Expr>, Vec<Clause>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Choice {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Call(Box<Name>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Nothing,
    Each(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brackets {
    Round,
    Square,
    Curly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Arith(Arith),
    Set(SetOp),
    And,
    Or,
    /// `a..b`
    Through,
    /// `a..<b`
    UpTo,
    CopiesOf,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Plain(String),
    Hole(Expr),
}

impl Expr {
    /// The expression inside any round brackets.
    pub fn ungrouped(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Group(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }
}
