//! A whole source file for a formula.

use super::expression::{Level, Writer};
use super::{Dialect, Language, names, spelling};
use crate::formula::function::{Function, Op};
use crate::formula::term::Term;
use crate::formula::{Formula, Lists};
use crate::language::state::ListOrder;

/// What the code must mention for each to be needed.
const IMPORTS: [(&str, &str); 5] = [
    ("reduce", "from functools import reduce"),
    ("gcd", "from math import gcd"),
    ("isqrt", "from math import isqrt"),
    ("prod", "from math import prod"),
    ("reduce", "from operator import xor"),
];
const HEADERS: [(&[&str], &str); 8] = [
    (&["std::min", "std::max", "std::sort"], "algorithm"),
    (&["LLONG_MAX"], "climits"),
    (&["std::llabs"], "cstdlib"),
    (&["std::map"], "map"),
    (&["std::gcd"], "numeric"),
    (&["std::set"], "set"),
    (&["std::tie"], "tuple"),
    (&["std::vector"], "vector"),
];

pub(crate) fn source(formula: &Formula, language: Language) -> String {
    let (dialect, mark, gap) = match language {
        Language::Python => (Dialect::Python, "#", "\n\n\n"),
        Language::Cpp => (Dialect::Cpp, "//", "\n\n"),
    };
    let mut writer = Writer::new(formula, dialect);
    let function = writer.function();
    let own = writer.definitions.into_iter().chain([function]).collect::<Vec<_>>().join(gap);
    let code = spelling::needed_by(&own, dialect).into_iter().chain([&*own]);
    let code = code.collect::<Vec<_>>().join(gap);
    let needs: Vec<String> = match language {
        Language::Python => (IMPORTS.iter().filter(|(name, _)| spelling::calls(&code, name)))
            .map(|(_, line)| (*line).to_owned())
            .collect(),
        Language::Cpp => {
            (HEADERS.iter().filter(|(names, _)| names.iter().any(|it| code.contains(it))))
                .map(|(_, header)| format!("#include <{header}>"))
                .collect()
        }
    };
    let opening = opening(formula).into_iter().map(|line| format!("{mark} {line}")).chain(needs);
    format!("{}{gap}{code}\n", opening.collect::<Vec<_>>().join("\n"))
}

/// The definitions that a formula needs, and its function. `named` keeps several formulas' names apart.
pub(super) fn parts(
    formula: &Formula,
    language: Language,
    name: &str,
    named: &mut Vec<(&'static str, String)>,
) -> (Vec<String>, String) {
    let mut writer =
        Writer { name, named: std::mem::take(named), ..Writer::new(formula, language.into()) };
    let function = writer.function();
    // The others are a function's own.
    *named = writer.named.into_iter().filter(|(stem, _)| *stem != "total").collect();
    (writer.definitions, function)
}

/// The test of whether a formula is claimed for arguments with these names, to stand beside `and`.
pub(super) fn domain<'a>(
    formula: &Formula,
    language: Language,
    names: impl Iterator<Item = &'a str>,
) -> String {
    let mut writer = Writer::new(formula, language.into());
    writer.arguments.iter_mut().zip(names).for_each(|((own, _), name)| *own = name.to_owned());
    writer.text(&formula.setting.domain, Level::And)
}

pub(super) fn evidence(Formula { setting, .. }: &Formula) -> String {
    format!("checked on {} positions, {}.", setting.checked, names::comment(&setting.extent))
}

fn opening(formula: &Formula) -> Vec<String> {
    let setting = &formula.setting;
    let what = if formula.is_outcome {
        "Whether the player to move wins"
    } else {
        "The Sprague-Grundy value"
    };
    let play = if setting.misere { ", under misere play" } else { "" };
    let with = setting.fixed.iter().map(|param| format!(", with {}", names::comment(param)));
    let heading = names::comment(&setting.signature().heading());
    let mut lines = vec![format!("{what} in {heading}{}{play}.", with.collect::<String>())];
    lines.push(match formula.theorem {
        Some(theorem) => format!("Proved, by the {theorem}."),
        None => format!("Conjectured, not proved: {}", evidence(formula)),
    });
    let lists = Lists { sorts: false, ..setting.lists };
    let is_for_all = lists == Lists::ALL || lists == Lists::BAGS && is_bag(formula);
    let domain = Writer::new(formula, Dialect::Python).text(&setting.domain, Level::Choice);
    let factorises = formula.term.uses(Function::factorises);
    let leaps = formula.term.leaps();
    let remarks = [
        (!is_for_all).then(|| format!("It is only for {}.", setting.lists.describe())),
        (setting.domain != Term::Bool(true)).then(|| format!("It holds only where {domain}.")),
        (setting.misere && !formula.is_outcome).then(|| {
            "It is for one component alone: the values of a sum's parts do not xor.".to_owned()
        }),
        factorises.then(|| "It factorises by trial division, in square-root time.".to_owned()),
        leaps.then(|| "It takes equal steps together, in square-root time at worst.".to_owned()),
        formula
            .term
            .recurs_through_a_root()
            .then(|| "It takes square-root time at worst.".to_owned()),
        (has_varying_base(formula) && !leaps)
            .then(|| "The number of steps that it takes may grow with the params.".to_owned()),
    ];
    lines.extend(remarks.into_iter().flatten());
    lines
}

/// Whether it is a recurrence whose steps may depend on another argument.
fn has_varying_base(formula: &Formula) -> bool {
    formula.term.recurs() && formula.setting.arguments().count() > 1
}

fn is_bag(formula: &Formula) -> bool {
    formula.setting.arguments().any(|(_, kind)| kind.as_list() == Some(ListOrder::Sorted))
}

/// Whether each call of the formula is the last thing done, so that a loop can stand for it.
fn only_ends_in_calls(term: &Term) -> bool {
    match term {
        Term::If(test, then, otherwise) => {
            !test.recurs() && only_ends_in_calls(then) && only_ends_in_calls(otherwise)
        }
        _ => matches!(term, Term::Recur(..)) || !term.recurs(),
    }
}

impl Writer<'_> {
    fn function(&mut self) -> String {
        let (formula, is_cpp) = (self.formula, self.dialect == Dialect::Cpp);
        let sorts = formula.setting.lists.sorts || is_bag(formula) && formula.term.heeds_order();
        let list = self.list().to_owned();
        let mut lines = Vec::from_iter(sorts.then(|| match is_cpp {
            true => format!("std::sort({list}.begin(), {list}.end());"),
            false => format!("{list} = sorted({list})"),
        }));
        // Only these can nest deeper than Python allows.
        let may_run_long = has_varying_base(formula) || formula.term.recurs_through_a_root();
        let loops = may_run_long && only_ends_in_calls(&formula.term);
        if !is_cpp {
            self.name_repeated_folds();
        }
        let cases = self.cases(&formula.term, loops);
        lines.append(&mut self.statements);
        if loops {
            lines.push(if is_cpp { "while (true) {" } else { "while True:" }.to_owned());
            lines.extend(cases.iter().map(|line| format!("    {line}")));
            lines.extend(is_cpp.then(|| "}".to_owned()));
        } else {
            lines.extend(cases);
        }
        let body = lines.iter().fold(String::new(), |body, line| body + "\n    " + line);
        if !is_cpp {
            return format!("def {}:{body}", self.call(&[]));
        }
        let declared = self.arguments.iter().map(|(name, kind)| match kind.as_list() {
            None => format!("long long {name}"),
            Some(_) if sorts => format!("std::vector<long long> {name}"),
            Some(_) => format!("const std::vector<long long>& {name}"),
        });
        let head = match formula.term {
            _ if formula.is_outcome => "bool",
            Term::Binary(Op::NimProduct, ..) => "unsigned long long",
            _ => "long long",
        };
        format!("{head} {}({}) {{{body}\n}}", self.name, declared.collect::<Vec<_>>().join(", "))
    }

    /// One statement for each of the term's outermost cases.
    fn cases(&mut self, term: &Term, loops: bool) -> Vec<String> {
        let is_cpp = self.dialect == Dialect::Cpp;
        let end = if is_cpp { ";" } else { "" };
        let Term::If(test, then, otherwise) = term else {
            return vec![match term {
                Term::Recur(axis, index) if loops => {
                    let index = self.text(index, Level::Choice);
                    format!("{} = {index}{end}", self.integer(*axis))
                }
                _ => format!("return {}{end}", self.text(term, Level::Choice)),
            }];
        };
        let test = self.text(test, Level::Choice);
        let mut inside = self.cases(then, loops);
        inside.extend((loops && then.recurs()).then(|| format!("continue{end}")));
        let indented = inside.iter().map(|line| format!("    {line}"));
        let mut lines: Vec<String> = match &inside[..] {
            [only] if is_cpp => vec![format!("if ({test}) {only}")],
            _ if is_cpp => [format!("if ({test}) {{")]
                .into_iter()
                .chain(indented)
                .chain(["}".to_owned()])
                .collect(),
            _ => [format!("if {test}:")].into_iter().chain(indented).collect(),
        };
        lines.extend(self.cases(otherwise, loops));
        lines
    }
}
