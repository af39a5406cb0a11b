//! A named text, and a place in one.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Text as the user wrote it, with `\n` for every line break.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            line_starts: OnceLock::new(),
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

/// A stretch of a source. It owns a handle on the source, so an error needs nothing else to print.
#[derive(Clone)]
pub(crate) struct Span {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    /// Sources are refused long before their offsets could pass 32 bits.
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Arc::clone(source), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, last: &Span) -> Span {
        Span { end: last.end.max(self.end), ..self.clone() }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.start as usize)
    }

    /// The character of its line at which the span starts, from 1.
    pub fn column(&self) -> usize {
        let line_start = self.source.line_starts()[self.line() - 1];
        self.source.text[line_start..self.start as usize].chars().count() + 1
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
