//! Misère and loopy play, where no xor decides: what each move leaves the opponent.

use unicode_width::UnicodeWidthStr;

use super::columns::{Columns, xor};
use super::{MOST_MOVES, Sheet, faint, move_name, name, sum};
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::Result;
use crate::base::genus::Genus;
use crate::base::table::{Entry, Measure};
use crate::engine::quotient::Quotient;
use crate::language::position::Position;
use crate::report::positions::alone;
use crate::report::styled::{Style, Text};
use crate::report::{quotient, words};
use crate::solver::Solver;

const MOST_LISTED: usize = 12;

pub fn explain(
    sheet: &mut Sheet,
    solver: &mut Solver,
    position: &Position,
    verdict: &Verdict,
) -> Result<()> {
    if solver.is_misere() {
        sheet.paragraph(
            "Under misère play the player who cannot move wins, and the values of a sum's parts do \
             not add by xor.",
        );
        if let Some(found) = solver.quotient_behind(position)? {
            as_product(sheet, &found);
        } else if verdict.basis != Basis::Proved || !as_nim(sheet, solver, position, verdict)? {
            sheet.paragraph(
                "So positions are searched as wholes. One is won if it has no move, or has a move to \
                 a lost one. It is lost if it has moves and they all lead to won ones.",
            );
        }
    } else if verdict.infinite.is_some() {
        infinite_values(sheet, solver, position)?;
    } else {
        sheet.paragraph(
            "Only the outcome is known. A position is won exactly when some move leaves a lost one.",
        );
    }
    if verdict.basis == Basis::Conjectured {
        sheet.paragraph("These outcomes rest on a conjectured formula, which is not proved.");
    }
    list_moves(sheet, solver, position, verdict.outcome)
}

fn as_product(sheet: &mut Sheet, found: &Quotient) {
    const MOST_ELEMENTS_SHOWN: usize = 64;
    sheet.paragraph(&format!(
        "Instead, each part has an element phi of the misère quotient Q, and a sum is \
         lost just when the product is in P. Here Q has order {}, and is verified for {}.",
        found.order(),
        quotient::extent(found),
    ));
    if found.order() <= MOST_ELEMENTS_SHOWN {
        sheet.gap();
        quotient::presentation(found).iter().for_each(|line| sheet.prose("  ", line));
    }
    found.product.iter().for_each(|product| sheet.paragraph(&quotient::product(found, product)));
}

/// Bouton's rule for misère Nim. Gives whether the position follows it.
fn as_nim(
    sheet: &mut Sheet,
    solver: &mut Solver,
    position: &Position,
    verdict: &Verdict,
) -> Result<bool> {
    let (mut are_nim_heaps, mut largest) = (true, 0);
    let rows = sum::rows(position, None, &mut |part| {
        let size = match solver.measure(part, Measure::Genus) {
            Ok((Entry::Genus(genus), _)) => nim_heap_with(&genus),
            _ => None,
        };
        are_nim_heaps &= size.is_some();
        largest = largest.max(size.unwrap_or(0));
        Ok(size.unwrap_or(0))
    })?;
    let value = xor(&rows) ^ u64::from(largest <= 1);
    if !are_nim_heaps || verdict.value != Some(value.into()) {
        return Ok(false);
    }
    sheet.paragraph(
        "Here, though, each part has the genus of a Nim heap, the one of its value under normal play, \
         and the position follows Bouton's rule for misère Nim: xor those values, and flip the last \
         bit if none is above 1.",
    );
    Columns::fitting(&[&rows]).write(sheet, &rows);
    let rule = if largest <= 1 {
        "No value is above 1, so the last bit flips"
    } else {
        "Some value is above 1, so the xor stands"
    };
    sheet.paragraph(&format!("{rule}: the misère value is {value}. Only 0 is lost."));
    Ok(true)
}

/// The size of the Nim heap that has this genus.
fn nim_heap_with(genus: &Genus) -> Option<u64> {
    let size = u64::from(genus.value());
    let exponent = |twos: usize| match twos {
        0 if size <= 1 => size ^ 1,
        _ => size ^ (2 * (twos as u64 % 2)),
    };
    (0..8).all(|twos| u64::from(genus.exponent(twos)) == exponent(twos)).then_some(size)
}

fn infinite_values(sheet: &mut Sheet, solver: &mut Solver, position: &Position) -> Result<()> {
    sheet.paragraph(
        "Play here can go on for ever. Working back from where it ends, a position is won if some \
         move leaves a lost one, and lost if every move leaves a won one. What is left is drawn.",
    );
    sheet.paragraph(
        "A position that equals no Nim heap has the value ∞, with the finite values that one move \
         reaches. It is won if 0 is among them, and otherwise drawn.",
    );
    let parts = position.components();
    if parts.len() > 1 {
        let mut rows = vec![["part", "value"].map(Text::from)];
        for part in parts.iter().take(MOST_LISTED) {
            let value = words::value(&solver.solve(&alone(part))?).unwrap_or_default();
            rows.push([name(&Position::from_iter([part.clone()])), value].map(Text::from));
        }
        table(sheet, &rows, parts.len().saturating_sub(MOST_LISTED));
        sheet.paragraph(
            "Finite parts are xored into the set of an infinite one. Two infinite parts always draw.",
        );
    }
    Ok(())
}

fn list_moves(
    sheet: &mut Sheet,
    solver: &mut Solver,
    position: &Position,
    outcome: Outcome,
) -> Result<()> {
    let count = solver.count_moves(position, MOST_MOVES + 1)?;
    let best = if outcome == Outcome::Loss { None } else { solver.best_move(position)? };
    // Finding even the first few of a huge number of moves can mean visiting them all.
    let mut moves = solver.moves(position, if count > MOST_MOVES { 0 } else { MOST_LISTED })?;
    if let Some(best) = best.as_ref().filter(|best| !moves.contains(best)) {
        moves.pop();
        moves.push(best.clone());
    }
    let mut rows = vec![["move", "leaves", "for the opponent"].map(Text::from)];
    for played in &moves {
        let after = position.after(played).expect("the move is one of this position's");
        let prospect = match solver.measure(&after, Measure::Outcome)?.0.outcome() {
            Some(Outcome::Loss) => Text::styled(Style::Good, "lost"),
            Some(Outcome::Win) => "won".into(),
            _ => "drawn".into(),
        };
        rows.push([move_name(solver, played)?.into(), name(&after).into(), prospect]);
    }
    if !moves.is_empty() {
        table(sheet, &rows, 0);
    }
    if (1..count).contains(&moves.len()) {
        let over = if count > MOST_MOVES { "over " } else { "" };
        sheet.line(faint(format!("  ... {over}{} moves in all", count.min(MOST_MOVES))));
    }
    sheet.paragraph(match outcome {
        Outcome::Win => "The first player wins by leaving a lost position.",
        Outcome::Loss => {
            "Every move leaves the opponent a won position, so the first player loses."
        }
        Outcome::Draw => "No move leaves a lost position, but some move leaves a drawn one.",
    });
    Ok(())
}

/// The first row is the heading.
fn table<const N: usize>(sheet: &mut Sheet, rows: &[[Text; N]], left_out: usize) {
    let width = |cell: &Text| cell.to_string().width();
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    sheet.gap();
    for (index, row) in rows.iter().enumerate() {
        let mut line = Text::from("  ");
        for (column, cell) in row.iter().enumerate() {
            line.push(cell.clone()).push(" ".repeat(widest(column) - width(cell) + 3));
        }
        sheet.line(if index == 0 { faint(line.to_string().trim_end()) } else { line });
    }
    if left_out > 0 {
        sheet.line(faint(format!("  ... and {left_out} more")));
    }
}
