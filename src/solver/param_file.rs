//! Reads a file of integers, as a person or a spreadsheet saves it.

use std::io::Read;

use crate::diagnostic::abridged;
use crate::error::{Error, Result};
use crate::eval::{List, ListBuilder, Value};
use crate::limits::{Budget, MeteredVec};
use crate::syntax::parse_integer;
use crate::text::{Input, decimal, line_at, plain};

/// A flat list if the file has one row or one column, and otherwise a list of rows. Blank rows,
/// comments and a header row are passed over.
pub(super) fn read(name: &str, file: impl Read, budget: &Budget) -> Result<List> {
    let input = Input::read(name, file, budget)?;
    let (mut ints, mut row_ends) = (MeteredVec::default(), MeteredVec::default());
    let mut offset = 0;
    for line in input.text.split_inclusive(['\n', '\r']) {
        let failure = |error: Error| {
            error.note(format!("on line {} of {name}", line_at(&input.text, offset)))
        };
        let _copy = budget.lease(line.len())?;
        let text = plain(line);
        let text = text.split('#').next().unwrap_or_default();
        let before = ints.len();
        if !(ints.is_empty() && is_heading(text)) {
            read_row(text, &mut ints, budget).map_err(failure)?;
        }
        if ints.len() > before {
            row_ends.push(ints.len(), budget)?;
        }
        offset += line.len();
    }
    if ints.is_empty() && !input.text.trim().is_empty() {
        return Err(Error::invalid(format!("{name} has no integers")));
    }
    if row_ends.len() <= 1 || row_ends.len() == ints.len() {
        return List::of_ints(&ints, budget);
    }
    let (mut rows, mut start) = (ListBuilder::new(budget), 0);
    for &end in row_ends.iter() {
        rows.push(Value::List(List::of_ints(&ints[start..end], budget)?))?;
        start = end;
    }
    rows.finish()
}

const SEPARATORS: [char; 2] = [',', ';'];

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split_whitespace().map(|word| word.trim_matches('"')).filter(|word| !word.is_empty())
}

/// A title or a header has words, and none of its cells starts like a number. So a slip in the
/// first row of data is an error, and is not passed over.
fn is_heading(line: &str) -> bool {
    let starts_number = |word: &str| {
        word.trim_start_matches(['-', '+', '[', '{', '(']).starts_with(|c: char| c.is_ascii_digit())
    };
    let cells = line.split([',', ';', '\t']);
    let is_one_cell = cells.clone().count() == 1;
    !cells
        .flat_map(|cell| words(cell).take(if is_one_cell { usize::MAX } else { 1 }))
        .any(starts_number)
}

fn read_row(line: &str, ints: &mut MeteredVec<i64>, budget: &Budget) -> Result<()> {
    if line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains(SEPARATORS)) {
        return Err(Error::invalid("a quoted cell has a separator inside it")
            .help("write each integer plainly, as in `1000`"));
    }
    let filled =
        line.trim_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c));
    for cell in filled.split(SEPARATORS).filter(|_| !filled.is_empty()) {
        let before = ints.len();
        for word in words(cell) {
            budget.tick(1)?;
            ints.push(integer(word)?, budget)?;
        }
        if ints.len() == before {
            return Err(Error::invalid("a cell in the middle of a row is empty"));
        }
    }
    Ok(())
}

fn integer(word: &str) -> Result<i64> {
    if let Ok(value) = decimal(word) {
        return Ok(value);
    }
    // A spreadsheet may write 5 as `5.0`. With three zeros, the point may separate thousands.
    let whole = word.strip_suffix(".0").or_else(|| word.strip_suffix(".00")).unwrap_or(word);
    let (sign, digits) = whole.strip_prefix('-').map_or((1, whole), |digits| (-1, digits));
    parse_integer(digits)
        .map(|value| sign * value)
        .map_err(|_| Error::invalid(format!("`{}` is not a 64-bit integer", abridged(word))))
}
