//! A judge's input, word by word.

use std::num::IntErrorKind;

use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::text::{Input, decimal, is_blank, line_at};
use crate::language::eval::{List, ListBuilder, Value};

pub(super) struct Reader<'a> {
    input: &'a Input<'a>,
    text: &'a str,
    /// Where the first bytes are that could not be decoded, or the end.
    damage: usize,
    /// Where the next word starts, or the end.
    at: usize,
    /// Where the last word read starts.
    last: usize,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a Input) -> Self {
        let (text, damage) = (&input.text, input.damage_in(&input.text));
        let mut reader = Self { input, text, damage: damage.unwrap_or(text.len()), at: 0, last: 0 };
        reader.skip(true);
        reader
    }

    /// Moves past a run of blanks, or of anything else.
    #[inline]
    fn skip(&mut self, blanks: bool) {
        let bytes = self.text.as_bytes();
        while bytes.get(self.at).is_some_and(|&byte| {
            if blanks { byte.is_ascii_whitespace() } else { byte.is_ascii_graphic() }
        }) {
            self.at += 1;
        }
        if bytes
            .get(self.at)
            .is_some_and(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace())
        {
            // What takes no room cannot be seen to part a word, so it does not.
            let ends_run = |c: char| if blanks { !is_blank(c) } else { c.is_whitespace() };
            self.at += self.text[self.at..].find(ends_run).unwrap_or(self.text.len() - self.at);
        }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The line of the last word read.
    pub fn line(&self) -> usize {
        line_at(self.text, self.last)
    }

    pub fn word(&mut self) -> Result<&'a str> {
        if self.is_at_end() {
            return Err(Error::invalid(match self.text.trim_start_matches(is_blank) {
                "" => "the input is empty".to_owned(),
                _ => format!("the input ends too soon, after line {}", self.line()),
            }));
        }
        self.last = self.at;
        self.skip(false);
        let word = &self.text[self.last..self.at];
        if self.at > self.damage {
            return Err(self.input.undecodable().note(format!("on line {}", self.line())));
        }
        self.skip(true);
        Ok(word)
    }

    pub fn ints(&mut self, count: usize, budget: &Budget) -> Result<List> {
        let mut next = |index: usize| {
            self.int().map_err(|error| error.note(format!("at item {} of {count}", index + 1)))
        };
        // Most rows are short, and need no more than their own allocation.
        let mut row = [0; 4];
        if let Some(row) = row.get_mut(..count) {
            for (index, int) in row.iter_mut().enumerate() {
                *int = next(index)?;
            }
            return List::of_ints(row, budget);
        }
        let mut list = ListBuilder::new(budget);
        (0..count).try_for_each(|index| list.push(Value::Int(next(index)?)))?;
        list.finish()
    }

    #[inline]
    pub fn int(&mut self) -> Result<i64> {
        /// So many digits cannot overflow.
        const MOST_DIGITS: usize = 18;
        let rest = &self.text.as_bytes()[self.at..];
        let digits = rest.iter().take(MOST_DIGITS).take_while(|byte| byte.is_ascii_digit());
        let (len, value) = digits
            .fold((0, 0), |(len, value), digit| (len + 1, 10 * value + i64::from(digit - b'0')));
        if len == 0 || !rest.get(len).is_some_and(u8::is_ascii_whitespace) {
            return self.unusual_int();
        }
        (self.last, self.at) = (self.at, self.at + len + 1);
        self.skip(true);
        Ok(value)
    }

    fn unusual_int(&mut self) -> Result<i64> {
        let word = self.word()?;
        decimal(word).map_err(|cause| {
            let problem = match cause.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "does not fit in 64 bits",
                _ => "is not an integer",
            };
            let error = Error::invalid(format!(
                "`{}` on line {} of the input {problem}",
                abridged(word),
                self.line()
            ));
            match word.contains([',', '，', ';']) {
                true => error.help("only white space may part the numbers"),
                false => error,
            }
        })
    }

    /// Refuses input that is left over.
    pub fn finish(mut self) -> Result<()> {
        if self.is_at_end() {
            return Ok(());
        }
        let word = abridged(self.word()?);
        Err(Error::invalid(format!("input is left over, from `{word}` on line {}", self.line()))
            .help("check the counts in the input, or end the block with `stop if true` to ignore the rest"))
    }
}
