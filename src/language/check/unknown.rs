//! The errors for names that nothing declares, with what was probably meant.

use super::scope::Scope;
use crate::base::diagnostic::abridged;
use crate::base::error::Error;
use crate::base::text::Span;
use crate::language::program::{Builtin, Query, Sequence};
use crate::language::syntax::ast;

/// Names from other languages and from textbooks, and what to write here.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["range"], "write `a..b` to include both ends, or `a..<b` to leave `b` out"),
    (&["floor", "int"], "`/` rounds down by itself"),
    (&["ceil"], "to round `a / b` up, write `(a + b - 1) / b`"),
    (&["pow", "power"], "write a power as `a ** b`"),
    (&["log", "log2", "lg"], "`bit_length(x) - 1` is the logarithm to base 2, rounded down"),
    (&["odd", "even", "is_odd", "is_even"], "test `n % 2`, or write `n in odds` or `n in evens`"),
    (&["mod"], "the remainder is `a % b`"),
    (&["size", "length"], "the length of a list is `len(xs)`"),
    (&["count"], "write `len([x for x in xs if COND])`"),
    (&["factors"], "there are `divisors(x)` and `prime_factors(x)`"),
    (&["append", "push", "remove", "pop"], "add with `xs + [x]`, and remove with `without(xs, i)`"),
    (&["set", "list"], "a set is written `{x for x in xs}`, and a list `[x for x in xs]`"),
    (&["grundy", "nimber", "mex"], "the Sprague-Grundy value of a position is `sg(POSITION)`"),
    (&["inf", "infinity"], "a range with no end is written `1..`"),
    (&["three", "four", "five"], "write the number in digits, as in `split-into 3`"),
    (&["yes", "no", "alice", "bob", "first", "second"], "text goes in double quotes"),
];

fn foreign(name: &str) -> Option<&'static str> {
    let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
    FOREIGN_NAMES.iter().find(|(names, _)| names.iter().any(is_it)).map(|&(_, advice)| advice)
}

fn has_help(error: &Error) -> bool {
    !error.diagnostics()[0].help.is_empty()
}

impl Scope<'_> {
    pub(super) fn unknown_value(&self, name: &str, place: &Span) -> Error {
        let variables = self.variables.iter().filter_map(|variable| variable.name.as_deref());
        let globals = self.symbols.globals.iter().map(|global| &*global.name);
        let sequences = Sequence::NAMES.iter().map(|&(name, _)| name);
        let error = Error::invalid(format!("unknown name `{}`", abridged(name)))
            .at(place)
            .suggest(name, variables.chain(globals).chain(sequences));
        if has_help(&error) {
            return error;
        }
        error.help(foreign(name).map_or_else(|| self.how_to_bind(name), str::to_owned))
    }

    fn how_to_bind(&self, name: &str) -> String {
        let coordinates: Vec<&str> = (self.variables.iter())
            .filter_map(|variable| {
                variable.name.as_deref().filter(|_| variable.coordinate.is_some())
            })
            .collect();
        let mut of_games = self.symbols.games.iter().flat_map(|game| game.coordinates());
        if !coordinates.is_empty() {
            let state = abridged(&coordinates.join(", "));
            format!(
                "the state here is `{state}`; bring in other names with `for`, `where` or `let`, or as a `param`, which `judge` may read"
            )
        } else if self.may_ask {
            "give it values first: with a `for` clause in `expect`, or `read` or `let` in `judge`"
                .to_owned()
        } else if of_games.any(|(coordinate, _)| &**coordinate == name) {
            format!(
                "only rules can see the position; pass it to a function, as in `let f({name}) = ...`"
            )
        } else {
            "declare it with `let` or `param`".to_owned()
        }
    }

    pub(super) fn unknown_function(&self, name: &ast::Name) -> Error {
        let own = self.symbols.functions.iter().map(|function| &*function.name);
        let games = self.symbols.games.iter().map(|game| &*game.name);
        let built_in = Builtin::all().map(|function| function.name());
        let queries = Query::NAMES.iter().map(|&(name, _)| name);
        let error = Error::invalid(format!("unknown function or game `{}`", abridged(&name.text)))
            .at(&name.span);
        if let Some(advice) = foreign(&name.text) {
            return error.help(advice);
        }
        let error = error.suggest(&name.text, own.chain(games).chain(built_in).chain(queries));
        match has_help(&error) {
            true => error,
            false => error
                .help("declare it in this file, with `let NAME(x) = ...` or `game NAME { ... }`"),
        }
    }
}
