//! The functions and classes that programs may use, of which each gets just those that it needs.

use std::collections::HashSet;

use crate::emit::Language;

/// Each line of an include or an import, and the words that need it.
const HEADERS: [(&str, &str); 14] = [
    (
        "algorithm",
        "min max sort reverse unique find binary_search lower_bound min_element max_element",
    ),
    ("climits", "LLONG_MAX LLONG_MIN"),
    ("cmath", "cbrt"),
    ("cstdlib", "llabs"),
    ("functional", "function"),
    ("iostream", "cin cout"),
    ("map", "map"),
    ("numeric", "gcd lcm"),
    ("optional", "optional"),
    ("set", "set"),
    ("string", "string to_string"),
    ("tuple", "tie tuple"),
    ("unordered_map", "unordered_map"),
    ("vector", "vector"),
];
const IMPORTS: [(&str, &str); 6] = [
    ("bisect", "bisect_right"),
    ("collections", "defaultdict"),
    ("functools", "lru_cache reduce"),
    ("itertools", "combinations"),
    ("math", "gcd isqrt prod"),
    ("operator", "xor"),
];

/// By name. What a program's library defines replaces the same in that of formulas.
fn definitions(language: Language) -> Vec<(&'static str, &'static str)> {
    let texts = match language {
        Language::Cpp => [
            include_str!("../library/programs.cpp"),
            include_str!("../library/figures.cpp"),
            include_str!("../library/functions.cpp"),
        ],
        Language::Python => [
            include_str!("../library/programs.py"),
            include_str!("../library/figures.py"),
            include_str!("../library/functions.py"),
        ],
    };
    let mut all: Vec<(&str, &str)> = Vec::new();
    for text in texts {
        // A definition ends at an empty line, unless it goes on indented.
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let ends = ends
            .filter(|&end| text[..end].ends_with("\n\n") && !text[end..].starts_with([' ', '\n']));
        let mut start = 0;
        for end in ends.chain([text.len()]) {
            let block = text[start..end].trim();
            if all.iter().all(|(name, _)| *name != name_in(block)) {
                all.push((name_in(block), block));
            }
            start = end;
        }
    }
    all
}

fn name_in(definition: &str) -> &str {
    let is_head = |line: &&str| !line.starts_with(['/', '#']) && !line.starts_with("template");
    let head = definition.lines().find(is_head).unwrap_or_default();
    let before = head.split(['(', '=', '{']).next().unwrap_or_default();
    before.trim_end_matches([' ', ':', ';']).rsplit(' ').next().unwrap_or_default()
}

pub(super) fn names(language: Language) -> impl Iterator<Item = &'static str> {
    definitions(language).into_iter().map(|(name, _)| name)
}

/// The words of some code outside comments and literals, each with the character before it.
fn words(code: &str, language: Language) -> HashSet<(char, &str)> {
    let comment = if language == Language::Cpp { "//" } else { "#" };
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut words, mut rest, mut before) = (HashSet::new(), code, ' ');
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = true;
        let is_closing = |c: char| {
            let closes = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        };
        let len = match first {
            _ if rest.starts_with(comment) => rest.find('\n'),
            '"' => rest.find(is_closing).map(|end| end + 1),
            _ if is_letter(first) => rest.find(|c| !is_letter(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, later) = rest.split_at(len.unwrap_or(rest.len()));
        words.insert((if ".:".contains(before) { before } else { ' ' }, token));
        (rest, before) = (later, first);
    }
    words
}

/// The definitions that `code` needs, each after those that it uses.
pub(super) fn needed_by(code: &str, language: Language) -> Vec<&'static str> {
    fn visit(
        code: &str,
        language: Language,
        unused: &mut Vec<(&'static str, &'static str)>,
        needed: &mut Vec<&'static str>,
    ) {
        let used = words(code, language);
        while let Some(at) = unused.iter().position(|(name, _)| used.contains(&(' ', name))) {
            let (_, definition) = unused.remove(at);
            visit(definition, language, unused, needed);
            needed.push(definition);
        }
    }
    let mut needed = Vec::new();
    visit(code, language, &mut definitions(language), &mut needed);
    needed
}

/// The lines that bring in what `code` uses of the standard library.
pub(super) fn imports(code: &str, language: Language) -> Vec<String> {
    let used = words(code, language);
    if language == Language::Cpp {
        let is_used =
            |word: &str| used.contains(&(if word.starts_with("LL") { ' ' } else { ':' }, word));
        let headers = HEADERS.iter().filter(|(_, words)| words.split(' ').any(is_used));
        return headers.map(|(header, _)| format!("#include <{header}>")).collect();
    }
    let from = |(module, words): &(&str, &str)| {
        let words: Vec<&str> =
            words.split(' ').filter(|word| used.contains(&(' ', word))).collect();
        (!words.is_empty()).then(|| format!("from {module} import {}", words.join(", ")))
    };
    let sys = used.contains(&(' ', "sys")).then(|| "import sys".to_owned());
    sys.into_iter().chain(IMPORTS.iter().filter_map(from)).collect()
}
