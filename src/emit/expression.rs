//! A term as an expression, with no more brackets than a reader needs.

use super::spelling::{self, Spelling};
use super::{Dialect, names};
use crate::base::operator::Relation;
use crate::formula::Formula;
use crate::formula::function::Op;
use crate::formula::term::{Over, Term};
use crate::language::program::{CoordinateType, Symbols};

/// How tightly an expression binds. The languages rank the operators on bits differently, so those
/// are always in brackets among others.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Cast,
    Atom,
}

pub(super) type Written = (String, Level);

/// In C++, a set with more members is looked up, and not compared one by one.
const MOST_COMPARED: usize = 3;
/// In emitted code, a longer table gets a name.
const LONGEST_INLINE: usize = 16;

pub(super) struct Writer<'a> {
    pub formula: &'a Formula,
    pub dialect: Dialect,
    /// The coordinates, then the varied params.
    pub arguments: Vec<(String, CoordinateType)>,
    /// What an emitted function is called.
    pub name: &'a str,
    /// What must stand before the formula.
    pub definitions: Vec<String>,
    /// In C++, the statements that must run before the expression.
    pub statements: Vec<String>,
    /// What has been given a name, with the stem of that name.
    pub named: Vec<(&'static str, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(formula: &'a Formula, dialect: Dialect) -> Self {
        let arguments = (formula.setting.arguments().enumerate())
            .map(|(place, (name, kind))| (names::argument(name, place, dialect), kind))
            .collect();
        let (definitions, statements, named) = Default::default();
        let name = if formula.is_outcome { "wins" } else { "sg" };
        Self { formula, dialect, arguments, name, definitions, statements, named }
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    pub fn text(&mut self, term: &Term, least: Level) -> String {
        match self.written(term) {
            (text, level) if level < least => format!("({text})"),
            (text, _) => text,
        }
    }

    pub fn integer(&self, index: usize) -> &str {
        let mut integers = self.arguments.iter().filter(|(_, kind)| kind.is_integer());
        integers.nth(index).map_or("", |(name, _)| name)
    }

    pub fn list(&self) -> &str {
        let list = self.arguments.iter().find(|(_, kind)| kind.as_list().is_some());
        list.map_or("", |(name, _)| name)
    }

    /// A call of the formula, with other texts for some of the integer arguments.
    pub fn call(&self, changed: &[(usize, String)]) -> String {
        let setting = &self.formula.setting;
        let mut arguments: Vec<&str> = self.arguments.iter().map(|(name, _)| &**name).collect();
        for (index, text) in changed {
            let name = self.integer(*index);
            let place = self.arguments.iter().position(|(other, _)| other == name);
            arguments[place.unwrap_or(0)] = text;
        }
        let function = self.name;
        if self.dialect != Dialect::Rules {
            return format!("{function}({})", arguments.join(", "));
        }
        arguments.truncate(setting.signature().coordinates().len());
        let (function, state) = (self.word(function), arguments.join(", "));
        match arguments.len() {
            _ if setting.game != Symbols::MAIN => {
                format!("{function}({}({state}))", setting.signature().name)
            }
            1 => format!("{function}({state})"),
            _ => format!("{function}(({state}))"),
        }
    }

    pub fn word(&self, word: &str) -> String {
        match self.dialect {
            Dialect::Rules => names::word(word, &self.formula.setting),
            _ => word.to_owned(),
        }
    }

    /// A name for what `key` describes, and whether it is new.
    pub fn name(&mut self, stem: &'static str, key: String) -> (String, bool) {
        let alike: Vec<_> = self.named.iter().filter(|(other, _)| *other == stem).collect();
        let known = alike.iter().position(|(_, other)| *other == key);
        let name = match known.unwrap_or(alike.len()) {
            0 => stem.to_owned(),
            earlier => format!("{stem}_{}", earlier + 1),
        };
        self.named.extend(known.is_none().then_some((stem, key)));
        (self.word(&name), known.is_none())
    }

    pub fn known_name(&mut self, stem: &'static str, key: &str) -> Option<String> {
        let is_known = self.named.iter().any(|(other, known)| *other == stem && known == key);
        is_known.then(|| self.name(stem, key.to_owned()).0)
    }

    fn pick(&self, in_words: &'static str, in_cpp: &'static str) -> &'static str {
        if self.dialect == Dialect::Cpp { in_cpp } else { in_words }
    }

    fn written(&mut self, term: &Term) -> Written {
        let is_cpp = self.dialect == Dialect::Cpp;
        match term {
            Term::Int(value) => {
                (value.to_string(), if *value < 0 { Level::Sum } else { Level::Atom })
            }
            Term::Bool(truth) if self.dialect == Dialect::Python => {
                (if *truth { "True" } else { "False" }.to_owned(), Level::Atom)
            }
            Term::Bool(truth) => (truth.to_string(), Level::Atom),
            Term::Argument(index) => (self.integer(*index).to_owned(), Level::Atom),
            Term::Unary(function, x) => {
                self.fill(spelling::function(*function, self.dialect), &[x])
            }
            Term::Binary(op, a, b) => self.binary(term, *op, a, b),
            Term::Compare(relation, a, b) => {
                self.joined(symbol(*relation), [a, b], [Level::Sum; 2], Level::Comparison)
            }
            Term::Not(test) => match &**test {
                Term::Among(members, x) => self.among(members, x, false),
                Term::Within(members, x) => self.within(members, x, false),
                _ => (
                    format!("{}{}", self.pick("not ", "!"), self.text(test, Level::Atom)),
                    Level::Not,
                ),
            },
            Term::Both(a, b) => {
                self.joined(self.pick("and", "&&"), [a, b], [Level::And; 2], Level::And)
            }
            Term::Either(a, b) => {
                let least = |side: &Term| {
                    if matches!(side, Term::Either(..)) { Level::Or } else { Level::Not }
                };
                self.joined(self.pick("or", "||"), [a, b], [least(a), least(b)], Level::Or)
            }
            Term::If(test, then, otherwise) => {
                let (test, then) = (self.text(test, Level::Or), self.text(then, Level::Or));
                match self.text(otherwise, Level::Choice) {
                    otherwise if is_cpp => {
                        (format!("{test} ? {then} : {otherwise}"), Level::Choice)
                    }
                    otherwise => (format!("{then} if {test} else {otherwise}"), Level::Choice),
                }
            }
            Term::Table(entries, index) => (
                format!("{}[{}]", self.table(entries), self.text(index, Level::Choice)),
                Level::Atom,
            ),
            Term::Among(members, x) => self.among(members, x, true),
            Term::Within(members, x) => self.within(members, x, true),
            Term::Rank(members, x) => self.rank(members, x),
            Term::Recur(axis, index) => {
                let index = self.text(index, Level::Bits);
                (self.call(&[(*axis, index)]), Level::Atom)
            }
            Term::Leap(near, _) if self.dialect == Dialect::Rules => self.written(near),
            Term::Leap(_, far) => self.written(far),
            Term::Len if is_cpp => (format!("(long long){}.size()", self.list()), Level::Cast),
            Term::Len => (format!("{}({})", self.word("len"), self.list()), Level::Atom),
            Term::At(index)
                if self.dialect == Dialect::Rules && self.formula.setting.lists.sorts =>
            {
                let index = self.text(index, Level::Choice);
                (format!("{}({})[{index}]", self.word("sorted"), self.list()), Level::Atom)
            }
            Term::At(index) => {
                let index = self.text(index, Level::Choice);
                (format!("{}[{index}]", self.list()), Level::Atom)
            }
            Term::Counter(Over::Indices) => (self.word("i"), Level::Atom),
            Term::Counter(Over::Bits) => (self.word("bit"), Level::Atom),
            Term::Fold(fold, over, filter, body) => self.fold(term, *fold, *over, filter, body),
        }
    }

    fn joined(
        &mut self,
        symbol: &str,
        sides: [&Term; 2],
        least: [Level; 2],
        level: Level,
    ) -> Written {
        let (a, b) = (self.text(sides[0], least[0]), self.text(sides[1], least[1]));
        (format!("{a} {symbol} {b}"), level)
    }

    fn binary(&mut self, whole: &Term, op: Op, a: &Term, b: &Term) -> Written {
        if let (Op::Beatty, Term::Int(stride @ 2..), Dialect::Rules) = (op, b, self.dialect) {
            let root = format!("?isqrt({} * $ ** 2)", stride * stride + 4);
            let template = match stride - 2 {
                0 => format!("{root} / 2"),
                less => format!("({root} - {less} * $) / 2"),
            };
            return (self.expand(&template, &[a]), Level::Product);
        }
        let has_wide_side = a.is_wide() || b.is_wide();
        let (text, level) = match spelling::call(op, self.dialect, whole.is_wide() || has_wide_side)
        {
            Some(spelling) if op == Op::Distance && !spelling.0.contains("@2") => {
                self.fill(spelling, &[&a.clone().with(Op::Subtract, b.clone())])
            }
            Some(spelling) => self.fill(spelling, &[a, b]),
            None => {
                let (symbol, level) = self.operator(op);
                let is_chain = matches!(a, Term::Binary(inner, ..) if *inner == op);
                let least = match level {
                    Level::Sum => [Level::Sum, Level::Product],
                    Level::Bits if !is_chain => [Level::Cast; 2],
                    _ => [level, Level::Cast],
                };
                if self.dialect == Dialect::Cpp && whole.is_wide() && !has_wide_side {
                    let (a, b) = (self.text(a, Level::Cast), self.text(b, least[1]));
                    return (format!("(__int128){a} {symbol} {b}"), level);
                }
                self.joined(symbol, [a, b], least, level)
            }
        };
        match self.dialect == Dialect::Cpp && has_wide_side && !whole.is_wide() {
            true => (format!("(long long)({text})"), Level::Cast),
            false => (text, level),
        }
    }

    fn operator(&self, op: Op) -> (&'static str, Level) {
        match op {
            Op::Add => ("+", Level::Sum),
            Op::Subtract => ("-", Level::Sum),
            Op::Multiply => ("*", Level::Product),
            Op::Divide if self.dialect == Dialect::Python => ("//", Level::Product),
            Op::Divide => ("/", Level::Product),
            Op::Remainder => ("%", Level::Product),
            Op::ShiftRight => (">>", Level::Bits),
            Op::And => ("&", Level::Bits),
            Op::Or => ("|", Level::Bits),
            Op::Xor if self.dialect == Dialect::Rules => ("xor", Level::Bits),
            Op::Xor => ("^", Level::Bits),
            _ => unreachable!("the others are written as calls"),
        }
    }

    /// Puts the operands into a template, and in the rule language defines what it calls.
    pub fn fill(&mut self, (template, level): Spelling, operands: &[&Term]) -> Written {
        if self.dialect == Dialect::Rules {
            for definition in spelling::needed_by(template, self.dialect) {
                let definition = self.expand(definition, &[]);
                if !self.definitions.contains(&definition) {
                    self.definitions.push(definition);
                }
            }
        }
        (self.expand(template, operands), level)
    }

    pub fn expand(&mut self, mut template: &str, operands: &[&Term]) -> String {
        let mut text = String::new();
        while let Some(at) = template.find(['@', '$', '?']) {
            let (mark, rest) = (&template[at..=at], &template[at + 1..]);
            text += &template[..at];
            if mark == "?" {
                let end =
                    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
                text += &self.word(&rest[..end]);
                template = &rest[end..];
            } else {
                let place = usize::from(rest.starts_with('2'));
                text += &self
                    .text(operands[place], if mark == "$" { Level::Atom } else { Level::Choice });
                template = &rest[place..];
            }
        }
        text + template
    }

    fn table(&mut self, entries: &[i64]) -> String {
        let is_short = entries.len() <= LONGEST_INLINE;
        match self.dialect {
            Dialect::Rules => format!("[{}]", listed(entries)),
            Dialect::Python if is_short => format!("[{}]", listed(entries)),
            Dialect::Python => self.constant("table", entries, "NAME = [", "]"),
            Dialect::Cpp => self.constant("table", entries, "const long long NAME[] = {", "};"),
        }
    }

    fn constant(&mut self, stem: &'static str, entries: &[i64], open: &str, close: &str) -> String {
        let (name, is_new) = self.name(stem, listed(entries));
        let (name, lines) = (name.to_uppercase(), entries.chunks(24));
        let body = match entries.len() <= LONGEST_INLINE {
            true => listed(entries),
            false => {
                lines.fold("\n".to_owned(), |text, line| text + "    " + &listed(line) + ",\n")
            }
        };
        self.definitions.extend(is_new.then(|| open.replace("NAME", &name) + &body + close));
        name
    }

    fn among(&mut self, members: &[i64], x: &Term, is_in: bool) -> Written {
        let set = match self.dialect {
            Dialect::Cpp if members.len() <= MOST_COMPARED => {
                let tests = members.iter().map(|&member| x.clone().equals(member));
                let any = tests.fold(Term::Bool(false), Term::or);
                return self.written(&if is_in { any } else { any.negated() });
            }
            Dialect::Cpp => {
                let set =
                    self.constant("listed", members, "const std::set<long long> NAME = {", "};");
                let (x, relation) = (self.text(x, Level::Choice), if is_in { "!=" } else { "==" });
                return (format!("{set}.count({x}) {relation} 0"), Level::Comparison);
            }
            Dialect::Python if members.len() > LONGEST_INLINE => {
                self.constant("listed", members, "NAME = {", "}")
            }
            _ => format!("{{{}}}", listed(members)),
        };
        self.membership(x, &set, is_in)
    }

    pub fn membership(&mut self, x: &Term, set: &str, is_in: bool) -> Written {
        let relation = if is_in { "in" } else { "not in" };
        (format!("{} {relation} {set}", self.text(x, Level::Sum)), Level::Comparison)
    }
}

pub(super) fn listed(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
}

pub(super) fn symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "==",
        Relation::Unequal => "!=",
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Greater => ">",
        Relation::AtLeast => ">=",
    }
}
