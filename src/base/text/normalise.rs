//! Rewrites what a Chinese keyboard or a typeset page gives into the ASCII that the grammar reads,
//! and remembers where everything came from. Quoted text is left as it was written.

use std::ops::Range;
use std::sync::Arc;

use super::{Source, Span, plain_form};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MAX_NESTING, too_deep};

/// A source in the grammar's alphabet.
pub(crate) struct Normalised {
    pub text: String,
    source: Arc<Source>,
    /// In order: the bytes of `text` that differ from the source, and the bytes that they replace.
    replacements: Vec<(Range<usize>, Range<usize>)>,
    memory: Lease,
}

/// What is open at some point of the text.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket,
    /// Typeset quotes close only what they opened, so they may stand inside plain ones.
    Quote {
        typeset: bool,
    },
}

impl Normalised {
    /// Also refuses brackets nested too deeply, before the parser can recurse on them.
    pub fn new(source: &Arc<Source>, budget: &Budget) -> Result<Self> {
        let mut scanner = Scanner {
            original: &source.text,
            at: 0,
            open: Vec::new(),
            line_is_blank: true,
            out: Self {
                text: String::new(),
                source: Arc::clone(source),
                replacements: Vec::new(),
                memory: Lease::default(),
            },
        };
        while let Some(c) = scanner.peek(0) {
            let start = scanner.at;
            match scanner.open.last() {
                Some(&Open::Quote { typeset }) => scanner.quoted(c, typeset),
                _ => scanner.code(c),
            }
            let out = &mut scanner.out;
            out.memory.cover(out.text.len() + size_of_val(&*out.replacements), budget)?;
            budget.tick(1)?;
            // The margin is for the blocks and calls around an expression.
            if scanner.open.len() > MAX_NESTING + 8 {
                return Err(too_deep(&Span::new(source, start..scanner.at)));
            }
        }
        Ok(scanner.out)
    }

    /// The place in the source of these bytes of the normalised text.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.original(bytes.start, |replaced| replaced.start);
        let end = self.original(bytes.end, |replaced| replaced.end);
        Span::new(&self.source, start..end.max(start))
    }

    fn original(&self, offset: usize, inside: fn(&Range<usize>) -> usize) -> usize {
        let before = self.replacements.partition_point(|(new, _)| new.end <= offset);
        match self.replacements.get(before) {
            Some((new, old)) if new.start < offset => inside(old),
            _ => match before.checked_sub(1).map(|last| &self.replacements[last]) {
                Some((new, old)) => old.end + (offset - new.end),
                None => offset,
            },
        }
    }
}

struct Scanner<'a> {
    original: &'a str,
    at: usize,
    open: Vec<Open>,
    line_is_blank: bool,
    out: Normalised,
}

impl Scanner<'_> {
    fn peek(&self, ahead: usize) -> Option<char> {
        self.original[self.at..].chars().nth(ahead)
    }

    /// The first ASCII character that the one `ahead` stands for.
    fn peek_plain(&self, ahead: usize) -> Option<char> {
        let c = self.peek(ahead)?;
        plain_form(c).map_or(Some(c), |plain| plain.chars().next())
    }

    fn copy(&mut self, count: usize) {
        for c in self.original[self.at..].chars().take(count) {
            self.out.text.push(c);
            self.at += c.len_utf8();
        }
    }

    fn replace(&mut self, bytes: usize, with: &str) {
        let start = self.out.text.len();
        self.out.text.push_str(with);
        self.out.replacements.push((start..self.out.text.len(), self.at..self.at + bytes));
        self.at += bytes;
    }

    fn copy_plain(&mut self, c: char) {
        match plain_form(c) {
            Some(plain) => self.replace(c.len_utf8(), plain),
            None => self.copy(1),
        }
    }

    fn code(&mut self, c: char) {
        let plain = self.peek_plain(0);
        match plain {
            Some('#') => return self.comment(),
            Some('/') if self.line_is_blank && self.peek_plain(1) == Some('/') => {
                return self.comment();
            }
            // A Chinese keyboard types this for `_`. Read as two minus signs, it would add.
            Some('-') if c == '—' && self.peek(1) == Some('—') => return self.copy(2),
            Some('\'') => return self.character(c),
            Some('"') => self.open.push(Open::Quote { typeset: c != '"' }),
            Some('(' | '[' | '{') => self.open.push(Open::Bracket),
            Some(')' | ']' | '}') => drop(self.open.pop()),
            _ => {}
        }
        self.line_is_blank =
            plain == Some('\n') || self.line_is_blank && (c.is_whitespace() || plain.is_none());
        self.copy_plain(c);
    }

    fn comment(&mut self) {
        let rest = &self.original[self.at..];
        let ends_line = |c| c == '\n' || plain_form(c) == Some("\n");
        self.replace(rest.find(ends_line).unwrap_or(rest.len()), "#");
    }

    fn character(&mut self, quote: char) {
        self.line_is_blank = false;
        self.copy_plain(quote);
        let length = if self.peek(0) == Some('\\') { 2 } else { 1 };
        if let (Some(closing), Some('\'')) = (self.peek(length), self.peek_plain(length)) {
            self.copy(length);
            self.copy_plain(closing);
        }
    }

    fn quoted(&mut self, c: char, typeset: bool) {
        match c {
            '\\' => self.copy(2),
            '{' if self.peek(1) == Some('{') => self.copy(2),
            '{' => {
                self.open.push(Open::Bracket);
                self.copy(1);
            }
            _ if c == '"' || c == '\n' || typeset && plain_form(c) == Some("\"") => {
                self.open.pop();
                self.copy_plain(c);
            }
            _ => self.copy(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(text: &str) -> Normalised {
        Normalised::new(&Source::new("f", text), &Budget::default()).unwrap()
    }

    #[test]
    fn code_is_rewritten_and_quoted_text_is_not() {
        assert_eq!(normalised("｛１，n−2｝ “好，{a≥b}” '，'").text, "{1,n-2} \"好，{a>=b}\" '，'");
    }

    #[test]
    fn slashes_start_a_comment_only_at_the_start_of_a_line() {
        assert_eq!(normalised("  // it's\nn // 2").text, "  #\nn // 2");
    }

    #[test]
    fn spans_point_into_the_original() {
        let text = normalised("a ≥ ｂ\u{200B}c d");
        assert_eq!(text.text, "a >= bc d");
        assert_eq!(text.span(2..4).text(), "≥");
        assert_eq!(text.span(2..3).text(), "≥");
        assert_eq!(text.span(8..9).text(), "d");
    }
}
