//! Expressions in the emitted language, with what is known of their values.

use super::kind::Kind;
use super::{Translator, refusal};
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::language::eval::Value;

#[derive(Clone)]
pub(super) struct Phrase {
    pub text: String,
    pub level: Level,
    pub kind: Kind,
    /// No value is less, nor any integer inside a list.
    pub least: i64,
    /// The texts of expressions that are at least this one.
    pub below: Vec<String>,
    /// For a comparison, the one that denies it.
    pub opposite: Option<String>,
    /// Whether C++ takes it for an `int`, or for a pointer to characters.
    pub is_narrow: bool,
    /// Whether it is a variable or part of one, and so outlasts its statement.
    pub is_place: bool,
}

impl Phrase {
    pub fn new(text: impl Into<String>, level: Level, kind: Kind) -> Self {
        let (text, least, below) = (text.into(), i64::MIN, Vec::new());
        Self { text, level, kind, least, below, opposite: None, is_narrow: false, is_place: false }
    }

    pub fn variable(name: &str, kind: Kind) -> Self {
        Self { is_place: true, ..Self::new(name, Level::Atom, kind) }
    }

    pub fn int(value: i64) -> Self {
        let text = match value {
            i64::MIN => format!("{} - 1", value + 1),
            _ => value.to_string(),
        };
        let level = if value < 0 { Level::Sum } else { Level::Atom };
        let is_narrow = value.unsigned_abs() <= i32::MAX as u64;
        Self { is_narrow, ..Self::new(text, level, Kind::Int) }.at_least(value)
    }

    pub fn call<'a>(name: &str, of: impl IntoIterator<Item = &'a Self>, kind: Kind) -> Self {
        Self::new(format!("{name}({})", listed(of)), Level::Atom, kind)
    }

    pub fn at_least(self, least: i64) -> Self {
        Self { least, ..self }
    }

    pub fn as_int(&self) -> Option<i64> {
        self.text.parse().ok()
    }

    /// Whether it is a name or a number, which may be repeated at no cost.
    pub fn is_word(&self) -> bool {
        self.as_int().is_some() || self.text.chars().all(|c| c.is_alphanumeric() || c == '_')
    }

    /// As the result of `function`, which may give just whether a value is not 0.
    pub fn returned_by(self, function: &Self) -> Self {
        let is_truth = function.kind == Kind::Bool && self.kind != Kind::Bool;
        if is_truth { self.compared("!=", &Self::int(0)) } else { self }
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    pub fn at(&self, least: Level) -> String {
        if self.level < least { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn compared(&self, symbol: &str, other: &Self) -> Self {
        let text = |symbol| format!("{} {symbol} {}", self.at(Level::Sum), other.at(Level::Sum));
        let opposite = match symbol {
            "==" => Some(text("!=")),
            "in" => Some(text("not in")),
            _ => None,
        };
        Self { opposite, ..Self::new(text(symbol), Level::Comparison, Kind::Bool) }
    }
}

pub(super) fn listed<'a>(all: impl IntoIterator<Item = &'a Phrase>) -> String {
    all.into_iter().map(|one| &*one.text).collect::<Vec<_>>().join(", ")
}

pub(super) fn least_of<'a>(all: impl IntoIterator<Item = &'a Phrase>) -> i64 {
    all.into_iter().map(|one| one.least).min().unwrap_or(i64::MAX)
}

impl Translator<'_> {
    pub(super) fn truth(&self, truth: bool) -> Phrase {
        let text = if truth { self.pick("true", "True") } else { self.pick("false", "False") };
        Phrase::new(text, Level::Atom, Kind::Bool)
    }

    pub(super) fn not(&self, test: &Phrase) -> Phrase {
        if let Some(opposite) = &test.opposite {
            return Phrase::new(opposite, Level::Comparison, Kind::Bool);
        }
        let text = format!("{}{}", self.pick("!", "not "), test.at(Level::Atom));
        Phrase::new(text, Level::Not, Kind::Bool)
    }

    /// Whether all hold, or else whether any does.
    pub(super) fn junction(&self, is_all: bool, mut tests: Vec<Phrase>) -> Phrase {
        let (word, level) = match is_all {
            true => (self.pick(" && ", " and "), Level::And),
            false => (self.pick(" || ", " or "), Level::Or),
        };
        tests.retain(|test| test.text != self.truth(is_all).text);
        if tests.len() <= 1 {
            return tests.pop().unwrap_or_else(|| self.truth(is_all));
        }
        let text = |test: &Phrase| test.at(if test.level == level { level } else { Level::Not });
        Phrase::new(tests.iter().map(text).collect::<Vec<_>>().join(word), level, Kind::Bool)
    }

    /// With all of its type's room, as a template or an operator needs.
    pub(super) fn wide(&self, phrase: Phrase) -> Phrase {
        let (text, level) = match phrase.kind {
            _ if !phrase.is_narrow || !self.is_cpp() => return phrase,
            Kind::Text => (format!("std::string({})", phrase.text), Level::Atom),
            _ if phrase.as_int().is_some() => (format!("{}LL", phrase.text), phrase.level),
            _ => (format!("(long long){}", phrase.at(Level::Atom)), Level::Cast),
        };
        Phrase { text, level, is_narrow: false, ..phrase }
    }

    /// As a value of a type that holds it.
    pub(super) fn fitted(&self, phrase: Phrase, kind: &Kind, place: &Span) -> Result<Phrase> {
        let phrase = match (&phrase.kind, kind) {
            (Kind::Board, Kind::Graph) => Phrase::call("graph_of", [&phrase], Kind::Graph),
            (_, Kind::List(_)) => self.as_list(phrase),
            _ => phrase,
        };
        let text = match &phrase.kind {
            own if own.or(kind).is_none() => return Err(mixed(place)),
            own if !self.is_cpp() || *own == Kind::Open || own.spelt() == kind.spelt() => {
                phrase.text
            }
            Kind::List(item) if **item == Kind::Open => format!("{}{{}}", kind.spelt()),
            _ => return Err(mixed(place)),
        };
        Ok(Phrase { text, kind: kind.clone(), ..phrase })
    }

    /// Gives them all one type.
    pub(super) fn alike(&self, all: Vec<Phrase>, place: &Span) -> Result<(Vec<Phrase>, Kind)> {
        let kind = Kind::common(all.iter().map(|one| &one.kind)).ok_or_else(|| mixed(place))?;
        let fitted = all.into_iter().map(|one| self.fitted(one, &kind, place));
        Ok((fitted.collect::<Result<_>>()?, kind))
    }

    pub(super) fn list(&self, items: Vec<Phrase>, place: &Span) -> Result<Phrase> {
        let (kind, least) =
            (Kind::row(items.iter().map(|item| item.kind.clone()).collect()), least_of(&items));
        let items = if kind.item().is_some() { self.alike(items, place)?.0 } else { items };
        Ok(Phrase::new(self.bracketed(&listed(&items), &kind), Level::Atom, kind).at_least(least))
    }

    fn bracketed(&self, items: &str, kind: &Kind) -> String {
        if self.is_cpp() { format!("{}{{{items}}}", kind.spelt()) } else { format!("[{items}]") }
    }

    /// The integers from `first` to `last`, as a list.
    pub(super) fn range(&self, first: &Phrase, last: &Phrase) -> Phrase {
        Phrase::call("between", [first, last], Kind::Int.list()).at_least(first.least)
    }

    pub(super) fn literal(&self, value: &Value, place: &Span) -> Result<Phrase> {
        let kind = Kind::of(value).ok_or_else(|| endless(place))?;
        self.literal_as(value, &kind, place)
    }

    fn literal_as(&self, value: &Value, kind: &Kind, place: &Span) -> Result<Phrase> {
        Ok(match value {
            Value::Int(int) => Phrase::int(*int),
            Value::Bool(truth) => self.truth(*truth),
            Value::Text(text) => self.quoted(text),
            Value::List(list) => {
                if let Some(run) = list.as_run().filter(|_| list.len() > 4) {
                    return Ok(self.range(&Phrase::int(*run.start()), &Phrase::int(*run.end())));
                }
                let item = |(index, item): (usize, Value)| match kind {
                    Kind::Tuple(kinds) => self.literal_as(&item, &kinds[index], place),
                    _ => self.literal_as(&item, &kind.item().unwrap_or_default(), place),
                };
                let items: Vec<Phrase> =
                    list.iter().enumerate().map(item).collect::<Result<_>>()?;
                Phrase::new(self.bracketed(&listed(&items), kind), Level::Atom, kind.clone())
                    .at_least(least_of(&items))
            }
            Value::Board(figure) | Value::Graph(figure) => {
                self.figure_literal(figure, kind, place)?
            }
            Value::Endless(_) => return Err(endless(place)),
        })
    }

    /// Nothing in the text can end the literal, or the line.
    pub(super) fn quoted(&self, text: &str) -> Phrase {
        let mut literal = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => literal.extend(['\\', c]),
                '\n' => literal += "\\n",
                '\t' => literal += "\\t",
                // Two would start a trigraph.
                '?' if self.is_cpp() && literal.ends_with('?') => literal += "\\?",
                ' '..='~' => literal.push(c),
                _ if c.is_alphanumeric() => literal.push(c),
                _ if self.is_cpp() => {
                    literal.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03o}")))
                }
                '\0'..='\u{FFFF}' => literal += &format!("\\u{:04x}", u32::from(c)),
                _ => literal += &format!("\\U{:08x}", u32::from(c)),
            }
        }
        literal.push('"');
        match self.is_cpp() && text.contains('\0') {
            true => Phrase::new(
                format!("std::string({literal}, {})", text.len()),
                Level::Atom,
                Kind::Text,
            ),
            false => Phrase { is_narrow: true, ..Phrase::new(literal, Level::Atom, Kind::Text) },
        }
    }
}

pub(super) fn endless(place: &Span) -> Error {
    refusal("an endless set is kept as a value here", place)
}

pub(super) fn mixed(place: &Span) -> Error {
    refusal("this does not keep to one type", place)
        .note("in an emitted program, a variable and the items of a long list have one type each")
}
