//! Writes a formula in the rule language, and formulas and whole programs in Python and in C++.

mod expression;
mod loops;
mod names;
pub(crate) mod program;
mod source;
mod spelling;

use std::fmt;

use expression::{Level, Writer};

use crate::formula::Formula;

/// A language that [`Formula::source`] and [`Solver::emit`](crate::Solver::emit) can write.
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

impl From<Language> for Dialect {
    fn from(language: Language) -> Self {
        if language == Language::Cpp { Self::Cpp } else { Self::Python }
    }
}

impl Formula {
    /// What it gives, such as `sg(n)` or `wins((a, b))`.
    pub fn subject(&self) -> String {
        let mut writer = Writer::new(self, Dialect::Rules);
        let pins = self.setting.pins.0.iter();
        let pins: Vec<_> =
            pins.map(|pin| (pin.at, writer.text(&pin.value(), Level::Choice))).collect();
        writer.call(&pins)
    }

    /// Lines for the rule file that claim it for some small positions: an `expect`, after a `let`
    /// for each function that the formula uses and the language lacks.
    pub fn expectation(&self) -> String {
        let mut writer = Writer::new(self, Dialect::Rules);
        let (subject, claimed) = (writer.call(&[]), writer.text(&self.term, Level::Sum));
        let gap = if claimed.len() > 50 { "\n  " } else { " " };
        let claim = format!("expect {subject} == {claimed}{gap}{}", self.setting.clauses);
        writer.definitions.into_iter().chain([claim]).collect::<Vec<_>>().join("\n")
    }

    /// A source file that defines `sg` or `wins`, of the coordinates and then the varied params.
    /// It uses integers only, and none of them overflows for arguments up to 10^18.
    pub fn source(&self, language: Language) -> String {
        source::source(self, language)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Writer::new(self, Dialect::Rules).text(&self.term, Level::Choice))
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Formula({} == {self})", self.subject())
    }
}
