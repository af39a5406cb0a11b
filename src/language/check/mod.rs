//! From the syntax tree to a checked program: names, types, warnings and lowering.

mod calls;
mod declare;
mod expressions;
mod file;
mod generators;
mod hoist;
mod judge;
mod memory;
mod octal;
mod rules;
mod scope;
mod targets;
mod unknown;
mod usage;

pub(crate) use file::check_file;
pub(crate) use generators::{negative_amount, zero_amount};
use scope::Scope;
pub(crate) use scope::endless_loop;
pub(crate) use targets::unknown_vertex;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, with_stack};
use crate::base::text::Span;
use crate::language::program::{Expr, GameId, Symbols, Target, Type};
use crate::language::syntax::ast;

/// Checks an expression from outside the file, which may use what the file declares.
pub(crate) fn check_value(symbols: &Symbols, value: &ast::Expr, budget: &Budget) -> Result<Expr> {
    with_stack(|| Ok(Scope::new(symbols, budget).value(value)?.expr))
}

/// Checks a position from outside the file. A state without a game's name is one of `game`.
pub(crate) fn check_position(
    symbols: &Symbols,
    game: GameId,
    position: &ast::Expr,
    budget: &Budget,
) -> Result<Target> {
    with_stack(|| Scope::new(symbols, budget).target(position, game))
}

/// The error for a value of the wrong type, found by the checker or during play.
#[cold]
pub(crate) fn mismatch(wanted: Type, found: Type, place: &Span) -> Error {
    let error = Error::invalid(format!("expected {wanted}, found {found}")).at(place);
    let written = crate::base::diagnostic::abridged(place.text());
    match (wanted, found) {
        (Type::Bool, Type::Int) if written.contains('|') => error
            .help("`|` joins bits; `d` divides `n` when `n % d == 0`")
            .help(format!("or compare it: `{written} != 0`")),
        (Type::Int, Type::List) if written.contains("..") => {
            error.help("a range stands for many numbers; to read `n` of them, write `read xs[n]`")
        }
        (Type::Bool, Type::Int) => error.help(format!("compare it: `{written} != 0`")),
        (Type::Bool, Type::List) => error.help(format!("test its length: `len({written}) > 0`")),
        (Type::Int, Type::Bool) => {
            error.help(format!("choose a number: `(1 if {written} else 0)`"))
        }
        (Type::List, Type::Int) if !written.chars().all(char::is_alphanumeric) => {
            error.help("write `{k}` for one number, or `a..b` for a range")
        }
        (Type::List, Type::Int) => error.help(format!(
            "write `{{{written}}}` for just this number, or `1..{written}` for a range"
        )),
        (Type::Board, Type::List | Type::Text) => error
            .help("make one with `rectangle`, `torus` or `picture`, or from another with `except`"),
        (Type::Graph, Type::List) => {
            error.help("make one with `undirected` or `directed`, or from another with `except`")
        }
        _ => error,
    }
}
