//! The names that the language provides. A new function is one entry in [`table`]: the checker, the
//! evaluator, the engines and the manual all read it from there. Only the emitter needs more.

mod boards;
mod call;
mod folds;
mod graphs;
pub(crate) mod integers;
mod lists;
mod names;
mod random;
mod table;

use call::Call;
pub(crate) use names::{Query, Sequence};
pub(crate) use table::Builtin;

use crate::base::error::Result;
use crate::language::eval::Value;
use crate::language::program::Type;

/// What an argument must be, or what a result is.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Int,
    AtLeast(i64),
    Bool,
    List,
    /// A list of integers.
    Ints,
    Text,
    Board,
    /// A graph or a board.
    Graph,
    Anything,
}

impl Kind {
    pub fn value_type(self) -> Type {
        match self {
            Self::Int | Self::AtLeast(_) => Type::Int,
            Self::Bool => Type::Bool,
            Self::List | Self::Ints => Type::List,
            Self::Text => Type::Text,
            Self::Board => Type::Board,
            Self::Graph => Type::Graph,
            Self::Anything => Type::Unknown,
        }
    }

    pub fn element_type(self) -> Type {
        if let Self::Ints = self { Type::Int } else { Type::Unknown }
    }
}

/// How a result is computed. Any machine can call the functions of integers. They give `None`
/// where the evaluator raises an error, and 0 or 1 for a truth.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    Unary(fn(i64) -> Option<i64>),
    /// Further arguments are folded in from the left.
    Binary(fn(i64, i64) -> Option<i64>),
    /// Over one list of integers, from this first value.
    Fold(i64, fn(i64, i64) -> Option<i64>),
    /// Only the evaluator can call it.
    General(fn(&mut Call) -> Result<Value>),
}

/// One way to call a function.
pub(crate) struct Form {
    /// As in `digits(x, base)`. If it ends in `...)`, the last argument may be repeated.
    pub usage: &'static str,
    arguments: &'static [Kind],
    pub result: Kind,
    pub body: Body,
}

impl Form {
    #[inline]
    pub fn takes(&self, count: usize) -> bool {
        let least = self.arguments.len();
        count == least || count > least && self.usage.ends_with("...)")
    }

    #[inline]
    pub fn argument(&self, index: usize) -> Kind {
        self.arguments[index.min(self.arguments.len() - 1)]
    }
}

impl Builtin {
    /// Those that users can name.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|function| !function.name().is_empty())
    }

    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        self.forms()[0].usage.split('(').next().unwrap_or_default()
    }

    /// Whether only a `generate` block may call it.
    pub fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::Choice | Self::Shuffled)
    }

    /// The form of a checked call with this many arguments.
    #[inline]
    pub fn form(self, count: usize) -> &'static Form {
        self.forms().iter().find(|form| form.takes(count)).expect("the checker counted them")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_function() {
        const HEAD: &str = "| Function | Gives |\n| --- | --- |\n";
        let row = |function: Builtin| {
            let usages: Vec<&str> = function.forms().iter().map(|form| form.usage).collect();
            let (first, rest) = function.meaning().split_at(1);
            format!("| `{}` | {}{rest} |\n", usages.join("`, `"), first.to_uppercase())
        };
        let rows: String = Builtin::all().map(row).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/language.md");
        let manual = std::fs::read_to_string(path).unwrap();
        let listed = manual.split_once(HEAD).unwrap().1;
        let listed = &listed[..=listed.find("\n\n").unwrap()];
        match std::env::var_os("UPDATE_DOCS") {
            Some(_) => std::fs::write(path, manual.replace(listed, &rows)).unwrap(),
            None => assert_eq!(listed, rows, "run this test with UPDATE_DOCS=1"),
        }
    }

    /// The machines never look at the kinds of the arguments.
    #[test]
    fn functions_of_integers_refuse_what_their_form_refuses() {
        for form in Builtin::all().flat_map(Builtin::forms) {
            for (index, kind) in form.arguments.iter().enumerate() {
                let Kind::AtLeast(least) = kind else { continue };
                let at = |place| if place == index { least - 1 } else { 5 };
                match form.body {
                    Body::Unary(apply) => assert_eq!(apply(at(0)), None, "{}", form.usage),
                    Body::Binary(apply) => assert_eq!(apply(at(0), at(1)), None, "{}", form.usage),
                    Body::Fold(..) | Body::General(_) => {}
                }
            }
        }
    }
}
