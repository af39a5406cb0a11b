//! How the values of the components add up, and how a winning move balances them.

use super::columns::{Columns, Row, xor};
use super::{Sheet, move_name, name, value_of};
use crate::base::error::Result;
use crate::language::position::{Component, Move, Position};
use crate::report::layout;
use crate::report::positions::alone;
use crate::solver::Solver;

/// The components beyond this many share a row.
const MOST_ROWS: usize = 12;

pub fn explain(
    sheet: &mut Sheet,
    solver: &mut Solver,
    position: &Position,
    best: Option<&Move>,
) -> Result<()> {
    let mut value = |position: &Position| value_of(solver, position);
    let before = rows(position, best, &mut value)?;
    let is_sum = !matches!(position.components(), [only] if only.copies() == 1);
    let Some(best) = best else {
        if is_sum {
            sheet.paragraph(
                "The value of a sum is the xor of its parts: add them in binary, with no carry.",
            );
            Columns::fitting(&[&before]).write(sheet, &before);
        }
        sheet.paragraph(match is_sum {
            true => "Every column has an even number of ones. Any move changes one value, and so unbalances \
                     a column, and the second player can always balance them again.",
            false => "The value is 0, so no option has the value 0. Whatever the first player does, the \
                      second can move back to a value of 0.",
        });
        return Ok(());
    };
    let (total, old, new) = (xor(&before), value(&alone(&best.from))?, value(&best.to)?);
    let mut left = rows(&best.to, None, &mut value)?;
    left.iter_mut().for_each(|row| row.is_moved = is_sum);
    let replaced = |row: &Row| if row.is_moved { left.clone() } else { vec![row.clone()] };
    let after: Vec<Row> = before.iter().flat_map(replaced).collect();
    let flip = layout::unbroken(&format!("{old} xor {total} = {new}"));
    let (columns, played) =
        (Columns::fitting(&[&before, &after]), layout::unbroken(&move_name(solver, best)?));
    if is_sum {
        sheet.paragraph(
            "The value of a sum is the xor of its parts: add them in binary, with no carry. \
             Each ^ marks a column with an odd number of ones.",
        );
        columns.write(sheet, &before);
        sheet.paragraph(&format!(
            "The xor is not 0, so the first player wins by flipping the marked bits of one value. The \
             move {played} does that, since {flip}:"
        ));
    } else {
        let joint =
            if after.len() > 1 { ". The value of a sum is the xor of its parts:" } else { "." };
        sheet.paragraph(&format!(
            "The value is not 0, so some option has the value 0, and moving there wins: {played}{joint}"
        ));
    }
    if is_sum || after.len() > 1 {
        columns.write(sheet, &after);
        sheet.paragraph("Now every column is balanced. Any reply unbalances one, and the first player balances them again, until the second has no move.");
    }
    Ok(())
}

/// A row for each component. The one that `best` moves in always has its own.
pub fn rows(
    position: &Position,
    best: Option<&Move>,
    value: &mut impl FnMut(&Position) -> Result<u64>,
) -> Result<Vec<Row>> {
    let components = position.components();
    let shown = if components.len() <= MOST_ROWS { MOST_ROWS } else { MOST_ROWS - 4 };
    let (mut rows, mut first_copy) = (Vec::new(), 0u64);
    let (mut others, mut others_value) = (0u128, 0);
    for (place, component) in components.iter().enumerate() {
        let (one, mut copies) = (value(&alone(component))?, component.copies());
        let indices = first_copy..first_copy.saturating_add(copies);
        first_copy = indices.end;
        if best.is_some_and(|best| indices.contains(&best.index)) {
            rows.push(Row { name: name(&alone(component)), value: one, is_moved: true });
            copies -= 1;
        }
        if place < shown {
            rows.extend(rows_of_copies(component, copies, one));
        } else {
            others += u128::from(copies);
            others_value ^= copies % 2 * one;
        }
    }
    if others > 0 {
        rows.push(Row {
            name: format!("xor of {others} more"),
            value: others_value,
            is_moved: false,
        });
    }
    Ok(rows)
}

/// Many copies cancel in pairs, so they need not be written out.
fn rows_of_copies(component: &Component, copies: u64, value: u64) -> Vec<Row> {
    let single = Row { name: name(&alone(component)), value, is_moved: false };
    if copies <= 3 {
        return vec![single; copies as usize];
    }
    let pairs =
        Row { name: format!("{} pairs of {}", copies / 2, single.name), value: 0, is_moved: false };
    std::iter::once(pairs).chain((copies % 2 == 1).then_some(single)).collect()
}
