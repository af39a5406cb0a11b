//! Advice for the slips that people make, mostly out of habit from other languages.

use pest::Parser;

use super::mistakes::Slip;
use super::{Grammar, Rule};
use crate::base::diagnostic::nearest;
use crate::base::error::Error;
use crate::base::text::{Span, plain};
use crate::language::state::ONLY_INTEGERS;

const RULE_WORDS: [&str; 6] =
    ["take-any", "take-from-set", "split-into-two", "split-into", "octal", "move to"];
const OTHER_WORDS: [&str; 19] = [
    "move", "game", "graph", "param", "let", "start", "misere", "loopy", "expect", "judge", "then",
    "maybe", "unequal", "equal", "smaller", "for", "where", "else", "generate",
];
const OPERATOR_WORDS: [&str; 3] = ["except", "union", "copies"];
const STATEMENT_WORDS: [&str; 8] =
    ["read", "print", "write", "let", "for", "until", "break", "stop"];

const CLEAR: &str = "write `take ITEMS then clear ITEMS`, and any clauses after that";
const COMMENT: &str = "a comment starts with `#`";
const COMPREHENSION: &str = "a set is written `{EXPR for k in SET}`";
const COORDINATE: &str =
    "a coordinate is `x` (an integer), `x in LO..HI`, or has a kind, as in `xs: list`";
const NO_COORDINATES: &str = "a game has a coordinate, and `game g { }` has the heap `n`; for a first \
    move with other rules, write `game opening(n) { move to later(n - k) for k in 1..<n }`";
const LOOP_CLAUSE: &str = "a loop is written `for k in 1..n`";
const RULE_EACH: &str = "for a choice of moves, give each rule a line of its own";

/// `//` after code divides. Where an error touches one that words follow, says so.
pub(crate) fn with_comment_hints(error: Error) -> Error {
    error.advise(|place: &Span| {
        let excerpt = place.excerpt();
        let (before, after) =
            (&excerpt.text[..excerpt.marked.start], &excerpt.text[excerpt.marked.start..]);
        let slashes = plain(excerpt.text)
            .split('#')
            .next()?
            .rsplit_once("//")
            .map(|(_, words)| words.trim().to_owned())?;
        let touches = before.contains("//")
            || after.starts_with("//")
            || excerpt.text[excerpt.marked.end..].trim_start().starts_with("//");
        let is_prose = slashes.starts_with(char::is_alphabetic)
            && (slashes.len() > 1 || after.starts_with("//"));
        (touches && is_prose).then_some("after code, `//` divides; a comment there starts with `#`")
    })
}

impl Slip<'_> {
    pub(super) fn hint(&self) -> Option<String> {
        let fixed = (self.graph_hint().or_else(|| self.judge_hint()))
            .or_else(|| self.declaration_hint())
            .or_else(|| self.punctuation_hint());
        fixed.map(str::to_owned).or_else(|| self.word_hint())
    }

    fn word(&self) -> String {
        self.found.to_lowercase()
    }

    /// The last line before the slip.
    fn line(&self) -> &str {
        self.before.rsplit('\n').next().unwrap_or_default().trim_start()
    }

    fn line_has(&self, word: &str) -> bool {
        self.line().split(|c: char| !c.is_alphanumeric()).any(|one| one.eq_ignore_ascii_case(word))
    }

    fn line_has_a_kind(&self) -> bool {
        let kind = self.line().rsplit_once(':').map(|(_, kind)| kind.trim().to_lowercase());
        matches!(kind.as_deref(), Some("list" | "bag" | "set"))
    }

    fn after_value(&self) -> bool {
        self.wants(Rule::plus)
    }

    /// Whether a name is followed by `=`, or by the like of `+=`.
    fn is_assignment(&self) -> bool {
        let after =
            self.rest[self.found.len()..].trim_start().trim_start_matches(['+', '-', '*', '^']);
        super::is_name(self.found) && after.starts_with('=')
    }

    fn graph_hint(&self) -> Option<&'static str> {
        if !self.wants(Rule::chain) && !self.wants(Rule::arrow) {
            return None;
        }
        Some(match self.found {
            "->" => "a comma list ends a chain: write `a -> c` and `b -> c` apart",
            "-" | "<" | "=" | ":" | ">" => {
                "an edge is written `a -> b`, and one each way `a -> b -> a`"
            }
            _ => return None,
        })
    }

    fn judge_hint(&self) -> Option<&'static str> {
        let at_statement = self.wants(Rule::kw_read);
        Some(match self.word().as_str() {
            "while" | "repeat" | "loop" if at_statement => {
                "the loops are `for i in 1..n { }` and `until eof { }`; leave one with `break if COND`"
            }
            "elif" | "elsif" if at_statement => "write `else if`",
            "input" | "cin" | "scanf" if at_statement => "input is read with `read n, xs[n]`",
            "output" | "cout" | "printf" | "puts" if at_statement => {
                "output is written with `print`"
            }
            "continue" | "return" if at_statement => {
                "use `if COND { }`, `break if COND` or `stop if COND`"
            }
            _ if at_statement && self.is_assignment() => "a variable is set with `let x = ...`",
            "[" if self.wants(Rule::assign) => {
                "change an element with `let xs = with(xs, i, value)`"
            }
            _ if self.wanted == [Rule::kw_if] => {
                "write `break if COND` or `stop if COND`; COND may be `true`"
            }
            _ if self.wants(Rule::kw_else) && self.wants(Rule::open_curly) => {
                "a choice is `A if COND else B`, and a statement is made conditional by `if COND { }`"
            }
            "(" if self.before.ends_with("read") => "`read` takes no brackets: `read n, xs[n]`",
            _ if at_statement
                && self.wants(Rule::comma)
                && !self.starts_line
                && super::is_name(self.found) =>
            {
                "is a comma missing?"
            }
            "read" | "print" | "write" if self.wants(Rule::game_rule) || self.wants(Rule::file) => {
                "this belongs in a `judge { }` block"
            }
            _ => return None,
        })
    }

    fn declaration_hint(&self) -> Option<&'static str> {
        let at_rule = self.wants(Rule::game_rule) || self.wants(Rule::file);
        let is_number = self.found.starts_with(|c: char| c.is_ascii_digit());
        Some(match self.word().as_str() {
            "const" | "var" | "int" if at_rule => "declare a value with `let` or `param`",
            "def" | "fn" | "function" if at_rule => "a function is written `let f(x) = EXPR`",
            "assert" | "test" if at_rule => "a claim is written `expect COND`",
            _ if at_rule && self.starts_line && self.is_assignment() => {
                "declare a value with `let` or `param`"
            }
            _ if at_rule && self.starts_line && self.rest.starts_with("0.") => {
                "a code is written `octal 0.77`"
            }
            "and" | "or" | "," if at_rule && !self.after_value() => RULE_EACH,
            "then"
                if at_rule && self.rest[self.found.len()..].trim_start().starts_with("clear") =>
            {
                CLEAR
            }
            "then" | "maybe" if at_rule => {
                "only a split can follow a take: `TAKE then SPLIT` or `TAKE then maybe SPLIT`"
            }
            "clear" if at_rule => CLEAR,
            _ if self.wants(Rule::kw_clear) => CLEAR,
            "different" | "distinct" if at_rule => "the word is `unequal`",
            _ if at_rule
                && self.line_has("start")
                && (self.found == "," || is_number && !self.starts_line) =>
            {
                "join heaps with `and`, and put a state's coordinates in brackets: `3 and 4`, `(3, 4)`"
            }
            "," if at_rule && self.line_has("move") => {
                "a state goes in brackets, `(a, b)`; each other move needs a rule of its own, or a `for` clause"
            }
            _ if self.wants(Rule::kw_to) => "write `move to POSITION`",
            _ if self.wants(Rule::kind) => COORDINATE,
            _ if self.wants(Rule::colon) && super::is_name(self.found) => COORDINATE,
            ")" if self.before.ends_with('(') && self.line_has("game") => NO_COORDINATES,
            "of" | "[" | "<" | "(" if self.line_has("game") && self.line_has_a_kind() => {
                ONLY_INTEGERS
            }
            "(" | "{" if self.before.ends_with("game") => "a game needs a name: `game g(a, b) { }`",
            "in" if self.wants(Rule::assign) => {
                "`where x = EXPR` names one value; a loop is `for x in SET`"
            }
            "=" if self.wants(Rule::kw_in) && !self.after_value() => LOOP_CLAUSE,
            _ if is_number && self.before.ends_with("for") => LOOP_CLAUSE,
            "=" if self.before.ends_with("start") => "`start` takes no `=`",
            _ if self.wants(Rule::assign) => {
                "a declaration is `param NAME = EXPR`, `let NAME = EXPR` or `let NAME(x) = EXPR`"
            }
            _ if self.wants(Rule::open_curly)
                && !self.wants(Rule::negate)
                && !self.wants(Rule::close_quote) =>
            {
                "a block goes in `{ }`"
            }
            _ => return None,
        })
    }

    fn punctuation_hint(&self) -> Option<&'static str> {
        let after_value = self.after_value();
        let starts_value = self.found.starts_with(|c: char| c.is_ascii_digit());
        Some(match self.found {
            "}" | "{" if self.wants(Rule::close_quote) && !self.is_quote_left_open() => {
                "write `{{` and `}}` for braces in text"
            }
            _ if self.wants(Rule::close_quote) => "text must end on the line where it starts",
            _ if self.found.starts_with("...") => {
                "write a range, as in `{1..9}`, or a comprehension, as in `{2 * k for k in 1..9}`"
            }
            ".." => "a range needs its start, as in `0..9`",
            "." if !self.rest[1..].starts_with(char::is_alphanumeric) => {
                "a rule needs no full stop"
            }
            "." if after_value => {
                "there are no methods: write `len(xs)`, `without(xs, i)` and the like"
            }
            "=" if self.before.ends_with("==") => "comparison is `==`",
            "=" if self.before.ends_with('=') => "a declaration takes one `=`",
            "=" if after_value => "to compare, write `==`",
            ">" | "<" if self.before.ends_with(['=', '<']) => "write `>=`, `<=` or `!=`",
            "->" => "a move is written `move to POSITION`",
            "(" if after_value => "to multiply, write `*`",
            "?" => "write a choice as `A if COND else B`",
            "~" => "write a range as `1..9`",
            "—" => "write `-` for minus, or `_` inside a name",
            "\\" => "to leave amounts out of a set, write `A except B`",
            "∩" => "write `{x for x in A if x in B}`",
            "∣" => "`d` divides `n` when `n % d == 0`",
            "∞" => "a range with no end is written `1..`",
            "⌊" => "`/` rounds down by itself",
            "⌈" => "to round `a / b` up, write `(a + b - 1) / b`",
            "√" => "`isqrt(n)` is the square root, rounded down",
            "²" | "³" => "write a power as `k ** 2`",
            "'" => "text takes double quotes; `'X'` is the code of one character",
            "/" | "*" if self.rest.starts_with("/*") || self.before.ends_with('/') => COMMENT,
            "-" if self.rest.starts_with("--") => COMMENT,
            ":" if self.wants(Rule::close_square) || self.before.ends_with('[') => {
                "a slice is `xs[i..j]`, with both ends, or `xs[i..]`"
            }
            ":" if self.wants(Rule::close_curly) => COMPREHENSION,
            "," if after_value => {
                "a set goes in braces, `{1, 3}`, and a state in brackets, `(a, b)`"
            }
            "{" if self.before.ends_with("..") => "`a..` has no end when `{` follows it",
            _ if starts_value && self.wants(Rule::comma) => "is a comma missing?",
            _ => return None,
        })
    }

    fn is_quote_left_open(&self) -> bool {
        !self.rest.lines().next().unwrap_or_default().contains('"')
    }

    fn word_hint(&self) -> Option<String> {
        let word = self.found;
        let reserved =
            Grammar::parse(Rule::reserved, word).is_ok_and(|found| found.as_str() == word);
        let names_expected = [Rule::name, Rule::names, Rule::coordinate, Rule::slot, Rule::chain];
        if names_expected.into_iter().any(|rule| self.wants(rule))
            && word.contains(char::is_alphabetic)
        {
            let is_vertex =
                self.wants(Rule::chain) || self.wants(Rule::text) && !self.wants(Rule::negate);
            let quotes = if is_vertex { ", or put it in quotes" } else { "" };
            if reserved {
                return Some(format!("`{word}` is a reserved word: choose another name{quotes}"));
            } else if word.contains('-') {
                return Some(format!("a name cannot have `-` in it: use `_`{quotes}"));
            }
        }
        let fixed = match self.word().as_str() {
            "mod" => "the remainder is `%`",
            "div" => "`/` divides, and rounds down",
            "to" if self.after_value() => "write a range as `1..9`",
            "is" => "compare with `==`, or test membership with `in`, as in `n in odds`",
            "when" | "unless" | "while" => "a condition is written `if COND`",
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
            _ if reserved || !word.contains(char::is_alphanumeric) => return None,
            _ => return self.spelling_hint(),
        };
        Some(fixed.to_owned())
    }

    fn spelling_hint(&self) -> Option<String> {
        let at_rule = self.wants(Rule::game_rule) || self.wants(Rule::file);
        let known = [
            (at_rule || self.wants(Rule::split), &RULE_WORDS[..]),
            (!self.wants(Rule::kw_read), &OTHER_WORDS),
            (self.after_value(), &OPERATOR_WORDS),
            (self.wants(Rule::kw_read), &STATEMENT_WORDS),
        ];
        let known = known.into_iter().filter(|&(fits, _)| fits).flat_map(|(_, words)| words);
        match nearest(self.found, known.copied()) {
            Some(meant) if meant != self.word() => Some(format!("did you mean `{meant}`?")),
            _ if at_rule && self.starts_line => {
                Some(format!("a rule starts with one of `{}`", RULE_WORDS.join("`, `")))
            }
            _ => None,
        }
    }
}
