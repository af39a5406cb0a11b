//! Puts pest's errors into plain words, with hints for the slips that people make.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::{Grammar, Rule};
use crate::diagnostic::{abridged, nearest};
use crate::error::Error;
use crate::limits::too_deep;
use crate::text::Normalised;

const RULE_WORDS: [&str; 6] =
    ["take-any", "take-from-set", "split-into-two", "split-into", "octal", "move to"];
const OTHER_WORDS: [&str; 26] = [
    "game", "graph", "param", "let", "start", "misere", "loopy", "expect", "judge", "then",
    "maybe", "unequal", "equal", "smaller", "for", "where", "else", "except", "union", "read",
    "print", "write", "until", "break", "list", "bag",
];

pub(super) fn explain(text: &Normalised, error: &pest::error::Error<Rule>) -> Error {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let (before, rest) = text.text.split_at(at);
    let found = first_token(rest);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return too_deep(&text.span(at..at + found.len()));
    };
    let slip = Slip { before: before.trim_end(), found, rest, wanted: positives };
    // At the end of the text, the last thing written is a better place than the blank after it.
    let place = match found {
        "" => text.span(slip.before.len()..slip.before.len()),
        _ => text.span(at..at + found.len()),
    };
    let found = match found {
        "" => "the end of the text".to_owned(),
        "\n" => "the end of the line".to_owned(),
        _ => format!("`{}`", abridged(&place.text().replace(char::is_control, "\u{FFFD}"))),
    };
    let error =
        Error::invalid(format!("expected {}, found {found}", slip.expectation())).at(&place);
    match slip.hint() {
        Some(hint) => error.help(hint),
        None => error,
    }
}

/// A word with its hyphens, a run of dots, or one character.
fn first_token(text: &str) -> &str {
    let run = |belongs: fn(char) -> bool| &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())];
    match text.chars().next() {
        Some('.') => run(|c| c == '.'),
        Some(c) if c.is_alphanumeric() => {
            run(|c| c.is_alphanumeric() || c == '_' || c == '-').trim_end_matches('-')
        }
        Some(c) => &text[..c.len_utf8()],
        None => "",
    }
}

struct Slip<'a> {
    before: &'a str,
    found: &'a str,
    rest: &'a str,
    wanted: &'a [Rule],
}

impl Slip<'_> {
    fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    fn expectation(&self) -> String {
        use Rule::*;
        if self.wants(close_quote) {
            return "a closing `\"`".to_owned();
        }
        let wants_value = [expr, value, phrase, negate].into_iter().any(|one| self.wants(one));
        let mut phrases: Vec<String> = Vec::new();
        for &one in self.wanted {
            let described = match one {
                _ if wants_value && !matches!(one, close_round | close_square | close_curly) => {
                    "a value"
                }
                comma => "`,`",
                colon => "`:`",
                assign => "`=`",
                arrow => "`->`",
                open_round | coordinates | arguments if !self.wants(name) => "`(`",
                open_curly | block => "`{`",
                close_round => "`)`",
                close_square => "`]`",
                close_curly => "`}`",
                name | names | coordinate | slot => "a name",
                chain => "a vertex",
                code => "a code such as `0.77`",
                game_rule => "a rule",
                file | kw_game => "a declaration",
                kw_read => "a statement",
                split | kw_split_into_two => "`split-into-two` or `split-into`",
                kw_in if !self.wants(plus) => "`in`",
                kw_if | choice if self.wanted.len() == 1 => "`if`",
                kw_else if !self.wants(game_rule) && !self.wants(comma) => "`else`",
                kw_to => "`to`",
                kw_from => "`from`",
                kw_eof => "`eof`",
                kw_list => "`list`",
                kw_bag => "`bag`",
                _ => continue,
            };
            if !phrases.iter().any(|known| known == described) {
                phrases.push(described.to_owned());
            }
        }
        // After a name, brackets could start a call, but that is seldom what is missing.
        if self.wants(plus) {
            phrases.retain(|phrase_text| phrase_text != "`(`");
        }
        match phrases.pop() {
            Some(last) if phrases.is_empty() => last,
            Some(last) => format!("{} or {last}", phrases.join(", ")),
            None if self.wants(plus) => "an operator".to_owned(),
            None => "a value".to_owned(),
        }
    }

    fn hint(&self) -> Option<String> {
        self.punctuation_hint().map(str::to_owned).or_else(|| self.word_hint())
    }

    fn punctuation_hint(&self) -> Option<&'static str> {
        let after_value = self.wants(Rule::plus);
        let starts_value = self.found.starts_with(|c: char| c.is_ascii_digit());
        Some(match self.found {
            "}" | "{" if self.wants(Rule::close_quote) => "write `{{` and `}}` for braces in text",
            _ if self.found.starts_with("...") => {
                "write a range, as in `{1..9}`, or a comprehension, as in `{2 * k for k in 1..9}`"
            }
            ".." => "a range needs its start, as in `0..9`",
            "=" if self.before.ends_with("==") => "comparison is `==`",
            "=" if after_value => "to compare, write `==`",
            ">" | "<" if self.before.ends_with(['=', '<']) => "write `>=`, `<=` or `!=`",
            "?" => "write a choice as `A if COND else B`",
            "~" => "write a range as `1..9`",
            "—" => "write `-` for minus, or `_` inside a name",
            "\\" => "to leave amounts out of a set, write `A except B`",
            "²" | "³" => "write a power as `k ** 2`",
            "'" => "text takes double quotes; `'X'` is the code of one character",
            "/" | "*" if self.rest.starts_with("/*") || self.before.ends_with('/') => {
                "a comment starts with `#`"
            }
            ":" if !self.wants(Rule::colon) => {
                "a block goes in `{ }`, and a set is `{EXPR for k in SET}`"
            }
            "," if after_value => {
                "a set goes in braces, `{1, 3}`, and a state in brackets, `(a, b)`"
            }
            "{" if self.before.ends_with("..") => "`a..` has no end when `{` follows it",
            "" if self.wants(Rule::close_curly) => "a `{` is still open",
            _ if starts_value && self.wants(Rule::comma) => "is a comma missing?",
            _ => return None,
        })
    }

    fn word_hint(&self) -> Option<String> {
        let word = self.found;
        let reserved =
            Grammar::parse(Rule::reserved, word).is_ok_and(|found| found.as_str() == word);
        let names_expected = [Rule::name, Rule::names, Rule::coordinate, Rule::slot, Rule::chain];
        if reserved && names_expected.into_iter().any(|rule| self.wants(rule)) {
            let quotes =
                if self.wants(Rule::chain) || self.wants(Rule::text) && !self.wants(Rule::negate) {
                    ", or put it in quotes"
                } else {
                    ""
                };
            return Some(format!("`{word}` is a reserved word: choose another name{quotes}"));
        }
        let lower = word.to_lowercase();
        let fixed = match lower.as_str() {
            "mod" => "the remainder is `%`",
            "for" | "if" | "where" if self.before.ends_with(';') => {
                "`;` ends a rule, so it cannot stand before the rule's clauses"
            }
            "for" | "if" | "where" => "clauses come after their rule, as in `take-any if n > 3`",
            "let" | "param" | "misere" | "loopy" | "start" | "expect" | "game" | "judge"
                if self.wants(Rule::close_curly) =>
            {
                "this belongs outside any block; inside a rule, name a value with `where`"
            }
            "take" | "split" => {
                "the generators are `take-any`, `take-from-set`, `split-into-two` and `split-into`"
            }
            _ if reserved => return None,
            _ => {
                let known = RULE_WORDS.into_iter().chain(OTHER_WORDS);
                return match nearest(word, known.chain(["move"])) {
                    Some(meant) if meant != lower => Some(format!("did you mean `{meant}`?")),
                    _ if self.wants(Rule::game_rule) || self.wants(Rule::file) => {
                        Some(format!("a rule starts with one of `{}`", RULE_WORDS.join("`, `")))
                    }
                    _ => None,
                };
            }
        };
        Some(fixed.to_owned())
    }
}
