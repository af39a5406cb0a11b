//! Places as editors count them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::text::Source;

/// A place between two characters, as the Language Server Protocol and JavaScript count it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    /// From 0.
    pub line: u32,
    /// From 0, in units of UTF-16: an emoji is two.
    pub character: u32,
}

/// The text between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    /// Before its first character.
    pub start: Point,
    /// After its last.
    pub end: Point,
}

/// Turns offsets in a source into points and back. A place past an end stands for that end.
pub(super) struct Lines {
    /// The text's start, the place after each line break and each character outside ASCII, and
    /// their points. In between, a byte is a character.
    marks: Vec<(usize, Point)>,
    /// Where each line break and each character outside ASCII begins, and the text's end.
    run_ends: Vec<usize>,
}

impl Lines {
    pub fn of(source: &Source) -> Self {
        let mut lines = Self { marks: vec![(0, Point::default())], run_ends: Vec::new() };
        let mut point = Point::default();
        for (at, letter) in source.text.char_indices() {
            point = match letter {
                '\n' => Point { line: point.line + 1, character: 0 },
                _ => Point { character: point.character + letter.len_utf16() as u32, ..point },
            };
            if letter == '\n' || !letter.is_ascii() {
                lines.run_ends.push(at);
                lines.marks.push((at + letter.len_utf8(), point));
            }
        }
        lines.run_ends.push(source.text.len());
        lines
    }

    fn point(&self, offset: usize) -> Point {
        let run = self.marks.partition_point(|&(start, _)| start <= offset) - 1;
        let (start, point) = self.marks[run];
        let further = offset.min(self.run_ends[run]) - start;
        Point { character: point.character + further as u32, ..point }
    }

    pub fn stretch(&self, bytes: &Range<usize>) -> Stretch {
        Stretch { start: self.point(bytes.start), end: self.point(bytes.end) }
    }

    pub fn offset(&self, point: Point) -> usize {
        let run = self.marks.partition_point(|&(_, start)| start <= point) - 1;
        let (start, first) = self.marks[run];
        match first.line == point.line {
            true => start.saturating_add((point.character - first.character) as usize),
            false => usize::MAX,
        }
        .min(self.run_ends[run])
    }
}
