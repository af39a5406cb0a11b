//! Reads a file of integers, as a person or a spreadsheet saves it. Whatever could be read in two
//! ways, such as `1,000` or an empty cell, is refused.

use std::io::Read;

use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::remedy::Remedy;
use crate::base::text::{Input, decimal, is_digit_group, line_at, plain};
use crate::language::eval::{List, ListBuilder, Value};
use crate::language::syntax::parse_integer;

const SEPARATORS: [char; 2] = [',', ';'];

/// A flat list if the file has one row or one column, and otherwise a list of rows. Blank rows,
/// comments, and the titles and headers above the first row are passed over.
pub(crate) fn read(name: &str, file: impl Read, budget: &Budget) -> Result<List> {
    let input = Input::read(name, file, budget)?;
    let (mut rows, mut offset) = (Rows::default(), 0);
    for line in input.text.split_inclusive(['\n', '\r']) {
        budget.tick(1)?;
        let _copy = budget.lease(if line.is_ascii() { 0 } else { 3 * line.len() })?;
        rows.add(without_comment(&plain(line)), budget).map_err(|error| {
            error.note(format!("on line {} of {name}", line_at(&input.text, offset)))
        })?;
        offset += line.len();
    }
    drop(input);
    if rows.ints.is_empty() {
        return Err(Error::invalid(format!("{name} has no integers")).remedy(Remedy::EmptyParam));
    }
    rows.finish(budget)
}

#[derive(Default)]
struct Rows {
    ints: MeteredVec<i64>,
    ends: MeteredVec<usize>,
    /// How many empty columns stand to the left of the table.
    margin: Option<usize>,
}

impl Rows {
    fn add(&mut self, line: &str, budget: &Budget) -> Result<()> {
        let is_padding = |c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c);
        let filled = line.trim_matches(is_padding);
        if filled.is_empty() || self.ints.is_empty() && is_heading(line) {
            return Ok(());
        }
        refuse_grouped_digits(line)?;
        let margin = line[..line.len() - line.trim_start_matches(is_padding).len()]
            .matches(SEPARATORS)
            .count();
        let has_empty_cell = filled.split(SEPARATORS).any(|cell| words(cell).next().is_none());
        if has_empty_cell || *self.margin.get_or_insert(margin) != margin {
            return Err(
                Error::invalid("a cell is empty").help("only the last cells of a row may be")
            );
        }
        for word in filled.split(SEPARATORS).flat_map(words) {
            budget.tick(1)?;
            self.ints.push(integer(word)?, budget)?;
        }
        self.ends.push(self.ints.len(), budget)
    }

    fn finish(self, budget: &Budget) -> Result<List> {
        if self.ends.len() == 1 || self.ends.len() == self.ints.len() {
            drop(self.ends);
            return List::collect(self.ints.iter().copied().map(Value::Int), budget);
        }
        let (mut rows, mut start) = (ListBuilder::new(budget), 0);
        for &end in self.ends.iter() {
            rows.push(Value::List(List::of_ints(&self.ints[start..end], budget)?))?;
            start = end;
        }
        rows.finish()
    }
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is a cell, and no comment.
fn without_comment(line: &str) -> &str {
    let Some((code, comment)) = line.split_once('#') else { return line };
    let word = comment
        .split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
        .next()
        .unwrap_or_default();
    let is_cell = word == "N/A"
        || word.ends_with(['!', '?']) && word.chars().all(|c| c.is_ascii() && !c.is_lowercase());
    if is_cell { line } else { code }
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split_whitespace().map(|word| word.trim_matches('"')).filter(|word| !word.is_empty())
}

/// A title or a header has words, and none of its cells starts like a number or marks a missing
/// one. So a slip in the first row of data is an error, and is not passed over.
fn is_heading(line: &str) -> bool {
    let is_data = |word: &str| {
        word.trim_start_matches(['-', '+', '.', '[', '{', '('])
            .starts_with(|c: char| c.is_ascii_digit() || c == '#')
            || ["nan", "n/a", "na", "null", "inf"]
                .iter()
                .any(|mark| mark.eq_ignore_ascii_case(word))
    };
    let cells = line.split([',', ';', '\t']);
    let is_one_cell = cells.clone().count() == 1;
    !cells.flat_map(|cell| words(cell).take(if is_one_cell { usize::MAX } else { 1 })).any(is_data)
}

/// Commas and spaces part numbers here, but elsewhere they group digits or start a fraction.
fn refuse_grouped_digits(line: &str) -> Result<()> {
    let problem =
        if !line.contains(SEPARATORS) {
            return Ok(());
        } else if line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains(SEPARATORS)) {
            "a quoted cell has a separator inside it"
        } else if line.contains(',') && line.trim_end().trim_end_matches(';').contains(';') {
            "this row has both `,` and `;`"
        } else if line.split(SEPARATORS).any(|cell| words(cell).nth(1).is_some()) {
            "a cell has a space inside it"
        } else if line.split(',').zip(line.split(',').skip(1)).any(|(before, after)| {
            !before.trim().starts_with('0') && is_digit_group(after.trim_end())
        }) {
            "a comma parts two numbers, and cannot group digits"
        } else {
            return Ok(());
        };
    Err(Error::invalid(problem)
        .help("write each integer plainly, as in `1000`, and part them all in one way"))
}

fn integer(word: &str) -> Result<i64> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let written =
        || parse_integer(digits).ok().or_else(|| whole_float(digits)).map(|value| sign * value);
    decimal(word).ok().or_else(written).ok_or_else(|| {
        Error::invalid(format!("`{}` is not a 64-bit integer", abridged(word)))
            .help("below any header, the file may hold only integers, with all their digits")
    })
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
