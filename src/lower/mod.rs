//! Rules as typed [`Step`]s: the one form that the machines, the recogniser and the emitter read.
//!
//! Params are bound, constants folded and calls inlined. Each variable has a number of its own, so
//! there are no frames. Chains and `not` are spelt out, and so is `in` for a set that is written
//! in place. Whatever the language checks along the way is a [`Step::Require`].
//!
//! Lowering never fails. Where the evaluator raises an error, the lowered form has no result
//! either; it may also lack one elsewhere, and then the evaluator decides.

mod conditions;
mod expressions;
mod form;
mod interpreter;
mod loops;
mod pieces;
mod quotients;
mod rules;
mod types;

use std::sync::Arc;

pub(crate) use form::{Expr, Field, Node, Operation, Part, Rule, Step, Var};
pub(crate) use interpreter::Interpreter;
pub(crate) use types::Type;

use crate::base::text::Span;
use crate::language::eval::World;
use crate::language::program::{Binder, FunctionId, GlobalId, Symbol};

/// What a reader needs of the order of cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// The evaluator's. A list is built before a loop runs over it.
    Kept,
    /// Any, and moves may repeat. A loop runs inside the steps that would make its list.
    Free,
}

pub(crate) struct Variable {
    pub name: Arc<str>,
    pub value_type: Type,
    /// None of the integers that it has been bound to so far is less.
    least: i64,
}

pub(crate) struct Lowerer<'w> {
    world: &'w World,
    order: Order,
    /// These stay a [`Node::Global`]: some params, with all that they affect.
    pub open: Vec<Symbol>,
    /// So does a constant that takes more steps than this.
    pub patience: u64,
    /// Those of some open globals, where more is known than the checker could tell.
    pub open_types: Vec<(GlobalId, Type)>,
    /// The open globals whose definitions stand in for them.
    pub spelt_out: Vec<GlobalId>,
    /// If not, every call of a function of the user's is kept.
    pub inlines: bool,
    /// By [`Var`].
    pub variables: Vec<Variable>,
    /// By slot: a constant or a variable.
    frame: Vec<Option<Expr>>,
    /// The functions being inlined.
    calls: Vec<FunctionId>,
    inlined_nodes: usize,
    kept_calls: usize,
}

impl<'w> Lowerer<'w> {
    pub fn new(world: &'w World, order: Order) -> Self {
        let (open, open_types, spelt_out, variables, frame, calls, inlined_nodes, kept_calls) =
            Default::default();
        let (patience, inlines) = (u64::MAX, true);
        Self {
            world,
            order,
            open,
            patience,
            open_types,
            spelt_out,
            inlines,
            variables,
            frame,
            calls,
            inlined_nodes,
            kept_calls,
        }
    }

    /// A new variable for what the program calls `binder`, which may hold anything of its type.
    pub fn declare(&mut self, binder: &Binder, value_type: Type, span: &Span) -> Var {
        let variable = self.unbound(binder, value_type, span);
        self.may_be(variable, i64::MIN);
        variable
    }

    /// The same for one that holds only what steps made here bind it to.
    fn unbound(&mut self, binder: &Binder, value_type: Type, span: &Span) -> Var {
        let variable = self.variable(&binder.name, value_type);
        self.assign(binder, self.mention(variable, span));
        variable
    }

    pub fn variable(&mut self, name: &str, value_type: Type) -> Var {
        self.variables.push(Variable { name: name.into(), value_type, least: i64::MAX });
        Var(self.variables.len() - 1)
    }

    fn mention(&self, variable: Var, span: &Span) -> Expr {
        Expr::new(Node::Variable(variable), self.variables[variable.0].value_type.clone(), span)
    }

    fn assign(&mut self, binder: &Binder, atom: Expr) {
        self.frame.resize(self.frame.len().max(binder.slot + 1), None);
        self.frame[binder.slot] = Some(atom);
    }

    /// A constant or a variable with the value of `expr`, after `steps`.
    fn named(&mut self, name: &str, expr: Expr, steps: &mut Vec<Step>) -> Expr {
        if expr.is_atom() {
            return expr;
        }
        let variable = self.variable(name, expr.value_type.clone());
        let mention = self.mention(variable, &expr.span);
        steps.push(self.binding(variable, expr));
        mention
    }

    fn binding(&mut self, variable: Var, value: Expr) -> Step {
        self.may_be(variable, self.least(&value));
        Step::Let(variable, value)
    }

    fn may_be(&mut self, variable: Var, least: i64) {
        let known = &mut self.variables[variable.0].least;
        *known = least.min(*known);
    }
}
