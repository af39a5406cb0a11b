//! Misère and loopy play, where no xor decides: what each move leaves the opponent.

use grundy::{Basis, Entry, Genus, Measure, Outcome, Position, Solver, Verdict};
use unicode_width::UnicodeWidthStr;

use super::columns::{Columns, xor};
use super::{MOST_MOVES, Page, move_name, name, sum};
use crate::failure::Result;
use crate::output::GOOD;
use crate::positions::alone;
use crate::{text, words};

const MOST_LISTED: usize = 12;

pub fn explain(
    page: &mut Page,
    solver: &mut Solver,
    position: &Position,
    verdict: &Verdict,
) -> Result {
    if solver.is_misere() {
        page.paragraph(
            "Under misère play the player who cannot move wins, and the values of a sum's parts do \
             not add by xor.",
        );
        if verdict.basis != Basis::Proved || !as_nim(page, solver, position, verdict)? {
            page.paragraph(
                "So positions are searched as wholes. One is won if it has no move, or has a move to \
                 a lost one. It is lost if it has moves and they all lead to won ones.",
            );
        }
    } else if verdict.infinite.is_some() {
        infinite_values(page, solver, position)?;
    } else {
        page.paragraph(
            "Only the outcome is known. A position is won exactly when some move leaves a lost one.",
        );
    }
    if verdict.basis == Basis::Conjectured {
        page.paragraph("These outcomes rest on a conjectured formula, which is not proved.");
    }
    list_moves(page, solver, position, verdict.outcome)
}

/// Bouton's rule for misère Nim. Gives whether the position follows it.
fn as_nim(
    page: &mut Page,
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
    page.paragraph(
        "Here, though, each part has the genus of a Nim heap, the one of its value under normal play, \
         and the position follows Bouton's rule for misère Nim: xor those values, and flip the last \
         bit if none is above 1.",
    );
    Columns::fitting(&[&rows]).write(page, &rows);
    let rule = if largest <= 1 {
        "No value is above 1, so the last bit flips"
    } else {
        "Some value is above 1, so the xor stands"
    };
    page.paragraph(&format!("{rule}: the misère value is {value}. Only 0 is lost."));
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

fn infinite_values(page: &mut Page, solver: &mut Solver, position: &Position) -> Result {
    page.paragraph(
        "Play here can go on for ever. Working back from where it ends, a position is won if some \
         move leaves a lost one, and lost if every move leaves a won one. What is left is drawn.",
    );
    page.paragraph(
        "A position that equals no Nim heap has the value ∞, with the finite values that one move \
         reaches. It is won if 0 is among them, and otherwise drawn.",
    );
    let parts = position.components();
    if parts.len() > 1 {
        let mut rows = vec![["part".to_owned(), "value".to_owned()]];
        for part in parts.iter().take(MOST_LISTED) {
            let value = words::value(&solver.solve(&alone(part))?).unwrap_or_default();
            rows.push([name(&Position::from_iter([part.clone()])), value]);
        }
        table(page, &rows, parts.len().saturating_sub(MOST_LISTED));
        page.paragraph(
            "Finite parts are xored into the set of an infinite one. Two infinite parts always draw.",
        );
    }
    Ok(())
}

fn list_moves(
    page: &mut Page,
    solver: &mut Solver,
    position: &Position,
    outcome: Outcome,
) -> Result {
    let count = solver.count_moves(position, MOST_MOVES + 1)?;
    let best = if outcome == Outcome::Loss { None } else { solver.best_move(position)? };
    // Finding even the first few of a huge number of moves can mean visiting them all.
    let mut moves = solver.moves(position, if count > MOST_MOVES { 0 } else { MOST_LISTED })?;
    if let Some(best) = best.as_ref().filter(|best| !moves.contains(best)) {
        moves.pop();
        moves.push(best.clone());
    }
    let mut rows = vec![["move".to_owned(), "leaves".to_owned(), "for the opponent".to_owned()]];
    for played in &moves {
        let after = position.after(played).expect("the move is one of this position's");
        let prospect = match solver.measure(&after, Measure::Outcome)?.0.outcome() {
            Some(Outcome::Loss) => page.look.painter.paint(GOOD, "lost").to_string(),
            Some(Outcome::Win) => "won".to_owned(),
            _ => "drawn".to_owned(),
        };
        rows.push([move_name(played), name(&after), prospect]);
    }
    if !moves.is_empty() {
        table(page, &rows, 0);
    }
    if (1..count).contains(&moves.len()) {
        let over = if count > MOST_MOVES { "over " } else { "" };
        let note = format!("  ... {over}{} moves in all", count.min(MOST_MOVES));
        page.line(&page.faint(&note));
    }
    page.paragraph(match outcome {
        Outcome::Win => "The first player wins by leaving a lost position.",
        Outcome::Loss => {
            "Every move leaves the opponent a won position, so the first player loses."
        }
        Outcome::Draw => "No move leaves a lost position, but some move leaves a drawn one.",
    });
    Ok(())
}

/// The first row is the heading.
fn table<const N: usize>(page: &mut Page, rows: &[[String; N]], left_out: usize) {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    page.gap();
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<String> =
            (0..N).map(|column| text::left(&row[column], width(column))).collect();
        let line = format!("  {}", cells.join("   ").trim_end());
        page.line(&if index == 0 { page.faint(&line) } else { line });
    }
    if left_out > 0 {
        page.line(&page.faint(&format!("  ... and {left_out} more")));
    }
}
