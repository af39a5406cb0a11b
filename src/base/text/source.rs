//! A named text, and a place in one.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Text as the user wrote it, with `\n` for every line break.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            text: with_plain_breaks(text),
            line_starts: OnceLock::new(),
        })
    }

    /// With each variant of an ASCII character replaced by it.
    pub fn in_plain_characters(name: &str, text: &str) -> Arc<Self> {
        Self::new(name, &super::plain(&with_plain_breaks(text)))
    }

    /// The most memory that a source with this text takes.
    pub fn footprint(text: &str) -> usize {
        text.len() + size_of::<u32>() * text.matches(['\n', '\r']).count()
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

fn with_plain_breaks(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    pieces.for_each(|piece| plain.extend(["\n", piece.strip_prefix('\n').unwrap_or(piece)]));
    plain
}

/// As much of a source as is worth showing around a span.
pub(crate) struct Excerpt<'a> {
    pub text: &'a str,
    /// The span, or the first part of a long one.
    pub marked: Range<usize>,
    /// Whether the start of the first line is left out.
    pub is_cut: bool,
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

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// The place of `part`, which is a slice of the source's text.
    pub fn of(&self, part: &str) -> Self {
        let start = part.as_ptr().addr() - self.source.text.as_ptr().addr();
        Self::new(&self.source, start..start + part.len())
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
        self.source.line_starts().partition_point(|&start| start <= self.start)
    }

    /// The lines that the span is on, unless they are very long or very many.
    pub fn excerpt(&self) -> Excerpt<'_> {
        const MOST_AROUND: usize = 400;
        const MOST_MARKED: usize = 1000;
        let (text, Range { start, end }) = (&self.source.text, self.bytes());
        let boundary = |at: usize| {
            (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
        };
        let end = end.min(boundary(start + MOST_MARKED));
        let line_start = self.source.line_starts()[self.line() - 1] as usize;
        let from = line_start.max(boundary(start.saturating_sub(MOST_AROUND)));
        let after = text[end..boundary(end + MOST_AROUND)].split('\n').next().unwrap_or_default();
        Excerpt {
            text: &text[from..end + after.len()],
            marked: start - from..end - from,
            is_cut: from > line_start,
        }
    }

    /// The character of its line at which the span starts, from 1.
    pub fn column(&self) -> usize {
        let line_start = self.source.line_starts()[self.line() - 1] as usize;
        self.source.text[line_start..self.start as usize].chars().count() + 1
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
