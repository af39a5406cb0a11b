//! The state of one pass over a file, and how statements and definitions are added to it.

use std::collections::{HashMap, HashSet};

use super::code::{self, Line};
use super::formulas::Formulas;
use super::kind::Kind;
use super::names::Names;
use super::phrase::{Phrase, mixed};
use super::{refusal, too_long};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::text::Span;
use crate::emit::Language;
use crate::emit::expression::Level;
use crate::language::eval::World;
use crate::language::program::{FunctionId, GameId, GlobalId, Program, Slot, Symbol};
use crate::lower::{Lowerer, Var};

/// Python allows no more, one inside another.
const MOST_NESTED_LOOPS: usize = 20;
/// Nested tests become one, up to this length.
const LONGEST_TEST: usize = 64;
/// Alternatives repeat the steps after them, so the work can far outgrow the rules.
const MOST_BYTES_WRITTEN: usize = 1 << 20;

/// What a pass finds out too late to use. Passes repeat until one adds nothing.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Facts {
    pub kinds: HashMap<Holder, Kind>,
    /// Constants that the program computes, since they are too large to write down.
    pub computed: HashSet<GlobalId>,
    /// Params that may be used before the judge block sets them.
    pub defaults: HashSet<GlobalId>,
    /// The judge block's variables that are used outside the block that sets them.
    pub escaping: HashSet<Slot>,
    /// Games whose values are needed, and not only who wins.
    pub valued: HashSet<GameId>,
    /// The statement that empties each store of results, and what those depend on.
    pub stores: Vec<(String, Symbol)>,
}

/// What needs one type for all the values that it is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Param(GlobalId),
    /// Of the judge block, with the number of its declaration unless it escapes.
    Variable(Slot, Option<usize>),
    Argument(FunctionId, usize),
    Result(FunctionId),
}

/// What a definition is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Symbol(Symbol),
    Constant(String),
    /// The rows of a list by one column, or its members.
    Index(Symbol, Option<i64>),
    Outcome(GameId),
    Options(GameId),
    OptionsWorth(GameId),
    /// Under misère play, of any sum of a game's states.
    Sums(GameId, bool),
}

impl Purpose {
    pub fn is_function(&self) -> bool {
        matches!(self, Self::Symbol(Symbol::Function(_)))
    }
}

pub(super) struct Translator<'w> {
    pub world: &'w World,
    pub program: &'w Program,
    pub language: Language,
    pub is_misere: bool,
    pub lowerer: Lowerer<'w>,
    pub facts: Facts,
    pub formulas: &'w mut Formulas,
    pub names: Names,
    /// The names of the user's params, constants and functions, and of each game's `sg`.
    pub symbols: HashMap<Symbol, String>,
    /// The params that the judge block sets, each with whether that has surely happened by now.
    pub params: Vec<(GlobalId, bool)>,
    /// The statements so far of the innermost block.
    pub block: Vec<Line>,
    /// What each lowered variable stands for, and whether it has been used.
    pub variables: HashMap<usize, (Phrase, bool)>,
    pub definitions: Vec<String>,
    /// How to mention each of them.
    pub defined: HashMap<Purpose, Phrase>,
    /// The functions that are being written, each with its head until that is declared.
    pub unfinished: Vec<(String, Option<String>)>,
    pub stores: Vec<(String, Symbol)>,
    pub conjectures: Vec<String>,
    /// What the formulas so far have named.
    pub formula_names: Vec<(&'static str, String)>,
    /// Whether a name of the user's stands outside all functions.
    pub has_users_globals: bool,
    pub bytes_written: usize,
}

impl Translator<'_> {
    pub fn is_cpp(&self) -> bool {
        self.language == Language::Cpp
    }

    pub fn pick<T>(&self, in_cpp: T, in_python: T) -> T {
        if self.is_cpp() { in_cpp } else { in_python }
    }

    pub fn say(&mut self, statement: impl Into<String>) {
        self.block.push(Line::Plain(statement.into()));
    }

    pub fn give(&mut self, result: &Phrase) {
        self.say(format!("return {}", result.text));
    }

    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes_written += bytes;
        if self.bytes_written > MOST_BYTES_WRITTEN {
            Err(too_long())
        } else {
            self.world.budget().tick(1)
        }
    }

    /// The statements that `write` adds, as a block with names of its own.
    pub fn nest<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Line>, T)> {
        self.charge(1)?;
        let (outer, locals) = (std::mem::take(&mut self.block), self.names.locals.len());
        let result = with_stack(|| write(self))?;
        self.names.locals.truncate(locals);
        Ok((std::mem::replace(&mut self.block, outer), result))
    }

    pub fn when(
        &mut self,
        test: &Phrase,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if test.text == self.truth(true).text {
            return write(self);
        }
        if test.text != self.truth(false).text {
            let (mut body, ()) = self.nest(write)?;
            let mut test = test.clone();
            if let [Line::If(inner, then, otherwise)] = &mut body[..]
                && otherwise.is_empty()
                && test.text.len() + inner.len() < LONGEST_TEST
            {
                let has_or = inner.contains(self.pick(" || ", " or "));
                let inner =
                    Phrase::new(&**inner, if has_or { Level::Or } else { Level::And }, Kind::Bool);
                (test, body) = (self.junction(true, vec![test, inner]), std::mem::take(then));
            }
            self.block.push(Line::If(test.at(Level::Or), body, Vec::new()));
        }
        Ok(())
    }

    /// A variable that can be set again.
    pub fn declare(&mut self, name: &str, value: &Phrase) -> Phrase {
        let head = self.pick(format!("{} ", value.kind.spelt()), String::new());
        self.say(format!("{head}{name} = {}", value.text));
        Phrase::variable(name, value.kind.clone())
    }

    /// The same value as a name or a number.
    pub fn named(&mut self, wanted: &str, value: Phrase) -> Phrase {
        if value.is_word() {
            return value;
        }
        let name = self.names.local(wanted);
        let kind = if value.is_place { value.kind.borrowed() } else { value.kind.spelt() };
        self.say(format!("{}{name} = {}", self.pick(kind + " ", String::new()), value.text));
        let below = value.below.into_iter().chain([value.text]).collect();
        Phrase { below, ..Phrase::variable(&name, value.kind).at_least(value.least) }
    }

    pub fn bind(&mut self, variable: Var, value: Phrase) {
        self.variables.insert(variable.0, (value, false));
    }

    pub fn name_of(&self, variable: Var) -> String {
        self.lowerer.variables[variable.0].name.to_string()
    }

    /// Widens the holder's type to take in `kind`, and gives it.
    pub fn hold(&mut self, holder: Holder, kind: &Kind, place: &Span) -> Result<Kind> {
        let held = self.facts.kinds.entry(holder).or_default();
        *held = held.or(kind).ok_or_else(|| mixed(place))?;
        Ok(held.clone())
    }

    pub fn head(&self, name: &str, arguments: &[Phrase], result: &Kind) -> String {
        let declared = |one: &Phrase| {
            self.pick(format!("{} {}", one.kind.borrowed(), one.text), one.text.clone())
        };
        let arguments = arguments.iter().map(declared).collect::<Vec<_>>().join(", ");
        format!("{} {name}({arguments})", self.pick(result.spelt(), "def".to_owned()))
    }

    /// The statements of a function, which sees no locals of the one that needs it.
    pub fn apart<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Line>, T)> {
        let locals = std::mem::take(&mut self.names.locals);
        let written = self.nest(write);
        self.names.locals = locals;
        written
    }

    pub fn define(&mut self, about: &str, head: &str, body: &[Line], place: &Span) -> Result<()> {
        if !self.is_cpp() && code::loop_depth(body) > MOST_NESTED_LOOPS {
            return Err(refusal("these loops are nested too deeply for Python", place));
        }
        self.add_definition(about, &code::block(head, body, self.language));
        Ok(())
    }

    pub fn add_definition(&mut self, about: &str, definition: &str) {
        let comments = about.lines().map(|line| format!("{} {line}\n", self.pick("//", "#")));
        self.definitions.push(comments.collect::<String>() + definition);
    }

    /// Notes a store of results that a new value of a param may make stale.
    pub fn add_store(&mut self, clearing: String, depends_on: Symbol) {
        self.stores.push((clearing, depends_on));
    }
}
