//! Puts pest's errors into plain words.

use pest::error::{ErrorVariant, InputLocation};

use super::Rule;
use crate::base::diagnostic::abridged;
use crate::base::error::Error;
use crate::base::limits::too_deep;
use crate::base::text::Normalised;

pub(super) fn explain(text: &Normalised, error: &pest::error::Error<Rule>) -> Error {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let (before, rest) = text.text.split_at(at);
    let found = first_token(rest);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return too_deep(&text.span(at..at + found.len()));
    };
    let written = before.trim_end_matches([' ', '\t', '\n', '#']);
    let starts_line = written.is_empty() || before[written.len()..].contains('\n');
    let slip = Slip { before: written, found, rest, wanted: positives, starts_line };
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
    let is_closed_wrongly = matches!(slip.found, "" | ")" | "]" | "}")
        || slip.starts_line && open_bracket(&text.text).is_some();
    let error = match open_bracket(before) {
        Some(at) if is_closed_wrongly && slip.wants_closing() => {
            let bracket = text.span(at..at + 1);
            error.note(format!(
                "the `{}` at line {}, column {} is still open",
                bracket.text(),
                bracket.line(),
                bracket.column()
            ))
        }
        None if matches!(slip.found, ")" | "]" | "}") => error.note("no bracket is open here"),
        _ => error,
    };
    slip.hint().into_iter().fold(error, Error::help)
}

/// Where the innermost bracket that `text` leaves open is. Quoted brackets do not count.
fn open_bracket(text: &str) -> Option<usize> {
    let (mut open, mut is_quoted) = (Vec::new(), false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'\'' if text.as_bytes().get(at + 2) == Some(&b'\'') => _ = bytes.nth(1),
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}

/// A word with its hyphens, a run of dots, an arrow, or one character.
fn first_token(text: &str) -> &str {
    let run = |belongs: fn(char) -> bool| &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())];
    match text.chars().next() {
        Some('.') => run(|c| c == '.'),
        Some('-') if text.starts_with("->") => "->",
        Some(c) if c.is_alphabetic() || c.is_ascii_digit() => {
            run(|c| c.is_alphanumeric() || c == '_' || c == '-').trim_end_matches('-')
        }
        Some(c) => &text[..c.len_utf8()],
        None => "",
    }
}

/// Where parsing stopped.
pub(super) struct Slip<'a> {
    pub before: &'a str,
    /// The token that `rest` starts with.
    pub found: &'a str,
    pub rest: &'a str,
    pub wanted: &'a [Rule],
    pub starts_line: bool,
}

impl Slip<'_> {
    pub fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    fn wants_closing(&self) -> bool {
        [Rule::close_round, Rule::close_square, Rule::close_curly]
            .into_iter()
            .any(|rule| self.wants(rule))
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
                name if self.wants(number) => "a vertex",
                name | names | coordinate | slot => "a name",
                chain => "a vertex",
                code => "a code such as `0.77`",
                game_rule => "a rule",
                file => "a rule or a declaration",
                kw_game => "a declaration",
                kw_read => "a statement",
                split | kw_split_into_two => "`split-into-two` or `split-into`",
                kw_in if !self.wants(plus) => "`in`",
                kw_if | choice if self.wanted.len() == 1 => "`if`",
                kw_else if !self.wants(game_rule) && !self.wants(comma) => "`else`",
                kw_clear => "`clear`",
                kw_to => "`to`",
                kw_from => "`from`",
                kw_eof => "`eof`",
                kind => "a kind of coordinate",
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
}
