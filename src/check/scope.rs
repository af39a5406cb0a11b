//! The variables in view while one declaration is checked, and the clauses that bring them in.

use std::sync::Arc;

use super::mismatch;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::program::{Binder, Builtin, Clause, Expr, GlobalId, Node, Query, Sequence, Slot};
use crate::program::{Symbol, Symbols, Type};
use crate::syntax::ast;
use crate::text::Span;

pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols,
    /// By slot.
    pub variables: Vec<Variable>,
    /// Whether `sg`, `wins` and the like may be used.
    pub may_ask: bool,
    pub findings: Findings,
}

pub(super) struct Variable {
    /// `None` if the user cannot name it.
    pub name: Option<Arc<str>>,
    pub value_type: Type,
    pub is_coordinate: bool,
    pub is_used: bool,
}

/// What checking turns up besides errors.
#[derive(Default)]
pub(super) struct Findings {
    pub warnings: Vec<Diagnostic>,
    pub used_globals: Vec<GlobalId>,
    pub amount_sources: Vec<(GlobalId, Span)>,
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
    pub fn new(symbols: &'a Symbols) -> Self {
        Self { symbols, variables: Vec::new(), may_ask: false, findings: Findings::default() }
    }

    pub fn bind(&mut self, name: &Arc<str>, value_type: Type) -> Binder {
        let binder = self.bind_hidden(name, value_type);
        self.variables[binder.slot].name = Some(Arc::clone(name));
        binder
    }

    /// A variable that lowering introduces. `role` names it in errors.
    pub fn bind_hidden(&mut self, role: &str, value_type: Type) -> Binder {
        self.variables.push(Variable {
            name: None,
            value_type,
            is_coordinate: false,
            is_used: false,
        });
        Binder { slot: self.variables.len() - 1, name: role.into() }
    }

    /// Runs `check`, and forgets the variables that it bound.
    pub fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let result = check(self);
        self.variables.truncate(outer);
        result
    }

    pub fn slot_of(&self, name: &str) -> Option<Slot> {
        self.variables.iter().rposition(|variable| variable.name.as_deref() == Some(name))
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
            (None, None) => Err(match Builtin::signatures_of(name).next() {
                Some(function) => {
                    needs_call("a function").help(format!("call it: `{}`", function.usage))
                }
                None => self.unknown_value(name, place),
            }),
        }
    }

    fn unknown_value(&self, name: &str, place: &Span) -> Error {
        let variables = self.variables.iter().filter_map(|variable| variable.name.as_deref());
        let globals = self.symbols.globals.iter().map(|global| &*global.name);
        let sequences = Sequence::NAMES.iter().map(|&(name, _)| name);
        let error = Error::invalid(format!("unknown name `{name}`"))
            .at(place)
            .suggest(name, variables.chain(globals).chain(sequences));
        let coordinates: Vec<&str> = (self.variables.iter())
            .filter_map(|variable| variable.name.as_deref().filter(|_| variable.is_coordinate))
            .collect();
        match coordinates.is_empty() || !error.diagnostics()[0].help.is_empty() {
            true => error,
            false => error.help(format!(
                "the state here is `{}`; bring in other names with `for`, `where`, `let` or `param`",
                coordinates.join(", ")
            )),
        }
    }

    pub fn unknown_function(&self, name: &ast::Name) -> Error {
        let own = self.symbols.functions.iter().map(|function| &*function.name);
        let games = self.symbols.games.iter().map(|game| &*game.name);
        let built_in = Builtin::SIGNATURES.iter().map(|function| function.name);
        let queries = Query::NAMES.iter().map(|&(name, _)| name);
        Error::invalid(format!("unknown function or game `{}`", name.text))
            .at(&name.span)
            .suggest(&name.text, own.chain(games).chain(built_in).chain(queries))
    }

    /// Checks the clauses, and leaves their variables bound.
    pub fn clauses(&mut self, clauses: &[ast::Clause]) -> Result<Vec<Clause>> {
        clauses.iter().map(|clause| self.clause(clause, false)).collect()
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
    let written = crate::diagnostic::abridged(set.text());
    let bounded = match written.ends_with("..") {
        true => format!("{written}n"),
        false => format!("upto({written}, n)"),
    };
    Error::invalid("this set is endless, and here it must be finite")
        .at(set)
        .help(format!("give it an end, as in `{bounded}`"))
}

fn element_type(source: &Expr) -> Type {
    match source.node {
        Node::Range(..) | Node::From(_) | Node::Sequence(_) => Type::Int,
        Node::Builtin(
            Builtin::Divisors | Builtin::PrimeFactors | Builtin::Digits | Builtin::Upto,
            _,
        ) => Type::Int,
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
