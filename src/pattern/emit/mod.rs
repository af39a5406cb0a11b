//! Writes a formula in the rule language, in Python and in C++.

mod expression;
mod loops;
mod names;
mod source;
mod spelling;

use expression::{Level, Writer};
pub(super) use source::source;

use super::Formula;

/// A language that [`Formula::source`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.8 or later.
    Python,
    /// C++17, with `__int128` where 64 bits are too few.
    Cpp,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Rules,
    Python,
    Cpp,
}

pub(super) fn expression(formula: &Formula) -> String {
    Writer::new(formula, Dialect::Rules).text(&formula.term, Level::Choice)
}

pub(super) fn subject(formula: &Formula) -> String {
    Writer::new(formula, Dialect::Rules).call(None)
}

pub(super) fn expectation(formula: &Formula) -> String {
    let mut writer = Writer::new(formula, Dialect::Rules);
    let (subject, claimed) = (writer.call(None), writer.text(&formula.term, Level::Sum));
    let gap = if claimed.len() > 50 { "\n  " } else { " " };
    let claim = format!("expect {subject} == {claimed}{gap}{}", formula.setting.clauses);
    writer.definitions.into_iter().chain([claim]).collect::<Vec<_>>().join("\n")
}
