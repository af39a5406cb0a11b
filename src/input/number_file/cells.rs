//! One row of a file: its cells, and the integers in them.

use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::text::{decimal, is_digit_group};
use crate::language::syntax::parse_integer;

const PUNCTUATION: &[char] = &[',', ';'];

/// A row without its comment. Commas and semicolons part its cells or, if it has none, tabs do.
/// With no tab either it is one cell, of any number of words.
pub(super) struct Cells<'a> {
    line: &'a str,
    separators: &'static [char],
}

impl<'a> Cells<'a> {
    pub fn of(line: &'a str) -> Self {
        Self { line, separators: if line.contains(PUNCTUATION) { PUNCTUATION } else { &['\t'] } }
    }

    pub fn text(&self) -> &'a str {
        self.line
    }

    fn is_padding(c: char) -> bool {
        c.is_whitespace() || c == '"' || PUNCTUATION.contains(&c)
    }

    pub fn is_blank(&self) -> bool {
        self.line.chars().all(Self::is_padding)
    }

    /// How many empty cells come first.
    pub fn margin(&self) -> usize {
        let rest = self.line.trim_start_matches(Self::is_padding);
        self.line[..self.line.len() - rest.len()].matches(self.separators).count()
    }

    /// From the first cell that is not empty to the last.
    pub fn filled(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.line.trim_matches(Self::is_padding).split(self.separators)
    }

    /// Whether more than spaces part it.
    pub fn is_parted(&self) -> bool {
        self.filled().nth(1).is_some()
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.filled().flat_map(words)
    }

    /// Refuses a row of data whose columns or numbers could be told apart in two ways.
    pub fn refuse_doubts(&self, margin: usize) -> Result<()> {
        let line = self.line;
        let has_punctuation = self.separators == PUNCTUATION;
        let pairs = || line.split(',').zip(line.split(',').skip(1));
        let problem = if self.filled().any(is_grouped_by_spaces) {
            "a space parts two numbers, and cannot group digits"
        } else if !has_punctuation {
            return self.refuse_empty_cells(margin);
        } else if line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains(PUNCTUATION)) {
            "a quoted cell has a separator inside it"
        } else if line.contains(',') && line.trim_end().trim_end_matches(';').contains(';') {
            "this row has both `,` and `;`"
        } else if self.filled().any(|cell| words(cell).nth(1).is_some()) {
            "a cell has a space inside it"
        } else if pairs().any(|(a, b)| !a.trim().starts_with('0') && is_digit_group(b.trim_end())) {
            "a comma parts two numbers, and cannot group digits"
        } else {
            return self.refuse_empty_cells(margin);
        };
        Err(Error::invalid(problem)
            .help("write each integer plainly, as in `1000`, and part them all in one way"))
    }

    fn refuse_empty_cells(&self, margin: usize) -> Result<()> {
        match self.margin() != margin || self.filled().any(|cell| words(cell).next().is_none()) {
            true => Err(empty_cell()),
            false => Ok(()),
        }
    }
}

pub(super) fn empty_cell() -> Error {
    Error::invalid("a cell is empty").help("only the last cells of a row may be")
}

pub(super) fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split_whitespace().map(|word| word.trim_matches('"')).filter(|word| !word.is_empty())
}

/// Among data, a spreadsheet's `#NV` or `####` is a cell, so a comment needs a space after its `#`.
/// A row that starts with `%` is one too, unless it is a percentage such as `%5`, and so is a
/// Markdown fence.
pub(super) fn without_comment(line: &str) -> &str {
    let start = line.trim_start();
    let is_comment = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_digit());
    match line.split_once('#') {
        _ if start == "#" || start.starts_with("```") => "",
        _ if start.strip_prefix('%').is_some_and(is_comment) => "",
        Some((data, comment)) if comment.starts_with(' ') => data,
        _ => line,
    }
}

/// Whether `text` is the like of `1 400 000`, with groups parted by `is_gap`.
fn is_grouped(text: &str, is_gap: fn(char) -> bool) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '−', '+']).split_once(is_gap).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && is_digits(first)
            && rest.split(is_gap).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// Ordinary spaces part numbers, but nobody means `1 000` as two.
fn is_grouped_by_spaces(cell: &str) -> bool {
    let cell = cell.trim_matches([' ', '"']);
    is_grouped(cell, |c| c == ' ') && cell.split(' ').any(is_digit_group)
}

/// Refuses digits grouped by a no-break or thin space, as many locales write them, or by any space
/// between tabs. It needs the row as it was written.
pub(super) fn refuse_typeset_groups(row: &str) -> Result<()> {
    let is_typeset = |c| matches!(c, '\u{A0}' | '\u{2007}' | '\u{2009}' | '\u{202F}');
    let in_words =
        || row.split([' ', '\t', ',', ';', '"']).find(|word| is_grouped(word, is_typeset));
    let in_cells = || row.split('\t').find(|cell| is_grouped(cell.trim_matches('"'), |c| c == ' '));
    let found = (!row.is_ascii()).then(in_words).flatten();
    found.or_else(|| row.contains('\t').then(in_cells)?).map_or(Ok(()), |grouped| {
        Err(Error::invalid(format!("`{}` could be one number or several", abridged(grouped)))
            .help("write each integer plainly, as in `1000`, and part them all in one way"))
    })
}

pub(super) fn integer(word: &str) -> Result<i64> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let written =
        || parse_integer(digits).ok().or_else(|| whole_float(digits)).map(|value| sign * value);
    decimal(word).ok().or_else(written).ok_or_else(|| not_an_integer(word))
}

pub(super) fn not_an_integer(word: &str) -> Error {
    Error::invalid(format!("`{}` is not a 64-bit integer", abridged(word))).help(
        match word.contains('#') {
            true => "if this is a comment, put a space after its first `#`",
            false => "below any header, the file may hold only integers, with all their digits",
        },
    )
}

/// An integer that was saved as a float: `5.0`, `1e+06` or `2.50e+01`. Not `1.4e+03`, which may
/// have been rounded, nor `1.000`, whose point may separate thousands.
fn whole_float(written: &str) -> Option<i64> {
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let Some((whole, fraction)) = mantissa.split_once('.') else {
        return parse_integer(&format!("{mantissa}e{}", exponent.strip_prefix('+')?)).ok();
    };
    let (shifted, rest) = fraction.split_at_checked(exponent.parse().ok()?)?;
    let is_whole =
        rest.bytes().all(|digit| digit == b'0') && (mantissa != written || rest.len() != 3);
    format!("{whole}{shifted}").parse().ok().filter(|&value| is_whole && value >= 0)
}
