//! Statements, and how each language lays them out.

use super::phrase::Phrase;
use crate::emit::Language;

const WIDEST_LINE: usize = 100;

#[derive(Clone)]
pub(super) enum Line {
    /// Without its semicolon.
    Plain(String),
    Loop(String, Vec<Line>),
    If(String, Vec<Line>, Vec<Line>),
    /// An item for the enclosing fold, which puts a statement in its place.
    Item(Phrase),
}

/// How deeply the loops are nested.
pub(super) fn loop_depth(lines: &[Line]) -> usize {
    let depth = |line: &Line| match line {
        Line::Loop(_, body) => 1 + loop_depth(body),
        Line::If(_, then, otherwise) => loop_depth(then).max(loop_depth(otherwise)),
        _ => 0,
    };
    lines.iter().map(depth).max().unwrap_or(0)
}

/// A function or any other block, under its head.
pub(super) fn block(head: &str, body: &[Line], language: Language) -> String {
    let mut printer = Printer { text: String::new(), is_cpp: language == Language::Cpp };
    printer.open(head, body, 0);
    printer.close(0);
    printer.text.trim_end().to_owned()
}

struct Printer {
    text: String,
    is_cpp: bool,
}

impl Printer {
    fn put(&mut self, line: &str, depth: usize) {
        self.text.extend(std::iter::repeat_n("    ", depth).chain([line, "\n"]));
    }

    fn open(&mut self, head: &str, body: &[Line], depth: usize) {
        self.put(&format!("{head}{}", if self.is_cpp { " {" } else { ":" }), depth);
        body.iter().for_each(|line| self.line(line, depth + 1));
        if !self.is_cpp && body.is_empty() {
            self.put("pass", depth + 1);
        }
    }

    fn close(&mut self, depth: usize) {
        if self.is_cpp {
            self.put("}", depth);
        }
    }

    fn nested(&mut self, head: &str, body: &[Line], depth: usize) {
        match body {
            [Line::Plain(only)]
                if self.is_cpp && 4 * depth + head.len() + only.len() < WIDEST_LINE =>
            {
                self.put(&format!("{head} {only};"), depth)
            }
            _ => {
                self.open(head, body, depth);
                self.close(depth);
            }
        }
    }

    fn line(&mut self, line: &Line, depth: usize) {
        let is_cpp = self.is_cpp;
        let test = |word: &str, test: &str| match is_cpp {
            true => format!("{word} ({test})"),
            false => format!("{word} {test}"),
        };
        match line {
            Line::Plain(text) => {
                self.put(&format!("{text}{}", if is_cpp { ";" } else { "" }), depth)
            }
            Line::Loop(head, body) => self.nested(head, body, depth),
            Line::If(first, then, otherwise) if otherwise.is_empty() => {
                self.nested(&test("if", first), then, depth)
            }
            Line::If(first, then, otherwise) => {
                self.open(&test("if", first), then, depth);
                let mut rest = otherwise;
                while let [Line::If(next, then, otherwise)] = &rest[..] {
                    self.open(&test(if is_cpp { "} else if" } else { "elif" }, next), then, depth);
                    rest = otherwise;
                }
                if !rest.is_empty() {
                    self.open(if is_cpp { "} else" } else { "else" }, rest, depth);
                }
                self.close(depth);
            }
            Line::Item(_) => unreachable!("a fold leaves none of its items"),
        }
    }
}
