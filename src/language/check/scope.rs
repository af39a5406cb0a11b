//! The variables in view while one declaration is checked, and the clauses that bring them in.

use std::sync::Arc;

use super::memory::Reservation;
use super::mismatch;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::remedy::Remedy;
use crate::base::text::Span;
use crate::language::program::{Binder, Builtin, Clause, Expr, GlobalId, Node, Sequence, Slot};
use crate::language::program::{CoordinateType, Symbol, Symbols, Type};
use crate::language::syntax::ast;

pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols,
    budget: &'a Budget,
    /// By slot.
    pub variables: Vec<Variable>,
    /// The innermost variable of each name.
    slots: foldhash::HashMap<Arc<str>, Slot>,
    /// Whether `sg`, `wins` and the like may be used.
    pub may_ask: bool,
    /// Whether this is a `generate` block.
    pub is_generating: bool,
    pub findings: Findings,
}

pub(super) struct Variable {
    /// `None` if the user cannot name it.
    pub name: Option<Arc<str>>,
    /// The outer variable of the same name.
    hides: Option<Slot>,
    pub value_type: Type,
    /// Its kind, if it is a coordinate.
    pub coordinate: Option<CoordinateType>,
    pub is_used: bool,
}

/// What checking turns up besides errors.
#[derive(Default)]
pub(super) struct Findings {
    pub warnings: Vec<Diagnostic>,
    pub used_globals: Vec<GlobalId>,
    pub amount_sources: Vec<(GlobalId, Span)>,
    pub memory: Reservation,
}

impl Findings {
    pub fn warn(&mut self, warning: Diagnostic) {
        /// More would only bury the first.
        const MOST_WARNINGS: usize = 20;
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }
}

pub(super) struct Typed {
    pub expr: Expr,
    pub value_type: Type,
}

impl Typed {
    pub fn expecting(self, wanted: Type) -> Result<Expr> {
        match self.value_type.fits(wanted) {
            true => Ok(self.expr),
            false => Err(mismatch(wanted, self.value_type, &self.expr.span)),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(symbols: &'a Symbols, budget: &'a Budget) -> Self {
        Self {
            symbols,
            budget,
            variables: Vec::new(),
            slots: foldhash::HashMap::default(),
            may_ask: false,
            is_generating: false,
            findings: Findings::default(),
        }
    }

    /// Sets memory aside for what is about to be built.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.findings.memory.add(bytes, self.budget)
    }

    /// Runs `check`, and also gives the memory of what it built.
    pub fn measured<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, usize)> {
        let before = self.findings.memory.bytes;
        Ok((check(self)?, self.findings.memory.bytes - before))
    }

    pub fn bind(&mut self, name: &Arc<str>, value_type: Type) -> Binder {
        let binder = self.bind_hidden(name, value_type);
        self.reveal(binder.slot, name);
        binder
    }

    /// Lets the user name a hidden variable from now on.
    pub fn reveal(&mut self, slot: Slot, name: &Arc<str>) {
        if self.variables[slot].name.replace(Arc::clone(name)).is_none() {
            self.variables[slot].hides = self.slots.insert(Arc::clone(name), slot);
        }
    }

    /// A variable that lowering introduces. `role` names it in errors.
    pub fn bind_hidden(&mut self, role: &str, value_type: Type) -> Binder {
        self.variables.push(Variable {
            name: None,
            hides: None,
            value_type,
            coordinate: None,
            is_used: false,
        });
        Binder { slot: self.variables.len() - 1, name: role.into() }
    }

    /// Runs `check`, and forgets the variables that it bound.
    pub fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let result = check(self);
        for variable in self.variables.drain(outer..).rev() {
            match (variable.name, variable.hides) {
                (Some(name), Some(hidden)) => _ = self.slots.insert(name, hidden),
                (Some(name), None) => _ = self.slots.remove(&name),
                (None, _) => {}
            }
        }
        result
    }

    pub fn slot_of(&self, name: &str) -> Option<Slot> {
        self.slots.get(name).copied()
    }

    pub fn name(&mut self, name: &str, place: &Span) -> Result<(Node, Type)> {
        if let Some(slot) = self.slot_of(name) {
            self.variables[slot].is_used = true;
            return Ok((Node::Local(slot), self.variables[slot].value_type));
        }
        let needs_call =
            |what| Error::invalid(format!("`{name}` is {what}, not a value")).at(place);
        match (self.symbols.names.get(name), Sequence::named(name)) {
            (Some(&Symbol::Global(id)), _) => {
                self.findings.used_globals.push(id);
                Ok((Node::Global(id), self.symbols.globals[id.index()].value_type))
            }
            (Some(Symbol::Game(_)) | None, Some(sequence)) => {
                Ok((Node::Sequence(sequence), Type::List))
            }
            (Some(Symbol::Game(game)), _) => Err(needs_call("a game").help(format!(
                "a position of it is `{}`",
                self.symbols.games[game.index()].heading()
            ))),
            (Some(Symbol::Function(_)), _) => {
                Err(needs_call("a function").help(format!("call it: `{name}(...)`")))
            }
            (None, None) => Err(match Builtin::named(name) {
                Some(function) => needs_call("a function")
                    .help(format!("call it: `{}`", function.forms()[0].usage)),
                None => self.unknown_value(name, place),
            }),
        }
    }

    /// Checks the clauses, and leaves their variables bound.
    pub fn clauses(&mut self, clauses: &[ast::Clause]) -> Result<Vec<Clause>> {
        clauses.iter().map(|clause| self.clause(clause, false)).collect()
    }

    /// In a question, such a variable looks as if it changed the rules.
    fn warn_if_param(&mut self, name: &ast::Name) {
        if let Some(&Symbol::Global(id)) = self.symbols.names.get(&name.text)
            && self.may_ask
            && self.symbols.globals[id.index()].is_param
        {
            let message = "this variable hides a param, and the rules still use the param";
            self.findings.warn(
                Diagnostic::warning(message, &name.span, "rename it").remedy(Remedy::SetParam),
            );
        }
    }

    pub fn clause(&mut self, clause: &ast::Clause, may_be_endless: bool) -> Result<Clause> {
        Ok(match clause {
            ast::Clause::If(condition) => Clause::If(self.typed(condition, Type::Bool)?),
            ast::Clause::Where { name, value } => {
                let value = self.value(value)?;
                Clause::Where {
                    variable: self.bind(&name.text, value.value_type),
                    value: value.expr,
                }
            }
            ast::Clause::For { names, source } => {
                let source = self.typed(source, Type::List)?;
                if !may_be_endless && matches!(source.node, Node::From(_) | Node::Sequence(_)) {
                    return Err(endless_loop(&source.span));
                }
                distinct(names)?;
                names.iter().for_each(|name| self.warn_if_param(name));
                match names.as_slice() {
                    [only] => Clause::For {
                        variable: self.bind(&only.text, element_type(&source)),
                        source,
                    },
                    _ => {
                        let variables =
                            names.iter().map(|name| self.bind(&name.text, Type::Unknown));
                        Clause::Unpack { variables: variables.collect(), source }
                    }
                }
            }
        })
    }
}

/// The error for an endless set where every member is needed.
pub(crate) fn endless_loop(set: &Span) -> Error {
    let written = crate::base::diagnostic::abridged(set.text());
    let bounded = match written.ends_with("..") {
        true => format!("{written}n"),
        false => format!("upto({written}, n)"),
    };
    Error::invalid("this set is endless, and here it must be finite")
        .at(set)
        .help(format!("give it an end, as in `{bounded}`"))
}

fn element_type(source: &Expr) -> Type {
    match &source.node {
        Node::Range(..) | Node::From(_) | Node::Sequence(_) => Type::Int,
        Node::Builtin(function, arguments) => function.form(arguments.len()).result.element_type(),
        _ => Type::Unknown,
    }
}

pub(super) fn distinct<'a>(names: impl IntoIterator<Item = &'a ast::Name>) -> Result<()> {
    let mut seen = foldhash::HashSet::default();
    match names.into_iter().find(|name| &*name.text != "_" && !seen.insert(&name.text)) {
        Some(again) => {
            Err(Error::invalid(format!("`{}` is named twice", again.text)).at(&again.span))
        }
        None => Ok(()),
    }
}
