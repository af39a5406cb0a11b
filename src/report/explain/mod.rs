//! Why a verdict is what it is.
//!
//! Where every component has a finite value under normal play, that is the Sprague-Grundy theorem:
//! the mex for each, then their xor. Otherwise it is the outcomes that the moves leave.

mod columns;
mod components;
mod outcomes;
mod sum;

use crate::base::answer::{Outcome, Verdict};
use crate::base::error::Result;
use crate::language::position::{Move, Position};
use crate::report::styled::{Look, Style, Text};
use crate::report::{figures, layout, words};
use crate::solver::Solver;

/// A position's moves are looked at one by one only if there are no more than this.
const MOST_MOVES: usize = 5000;
/// The columns that the name of a component or a move may take in a table.
const WIDEST_NAME: usize = 44;

pub fn explain(
    solver: &mut Solver,
    position: &Position,
    verdict: &Verdict,
    look: Look,
) -> Result<Text> {
    let mut sheet = Sheet { text: Text::default(), look };
    if solver.count_moves(position, 1)? == 0 {
        sheet.paragraph(match solver.is_misere() {
            true => "The player to move has no move, and under misère play that wins.",
            false => "The player to move has no move, and so loses. The value is mex {} = 0.",
        });
    } else if solver.is_misere() || verdict.value.is_none() {
        outcomes::explain(&mut sheet, solver, position, verdict)?;
    } else {
        let best = if verdict.outcome == Outcome::Win { solver.best_move(position)? } else { None };
        components::explain(&mut sheet, solver, position, best.as_ref())?;
        sum::explain(&mut sheet, solver, position, best.as_ref())?;
    }
    Ok(sheet.text)
}

/// Blocks of text, each after an empty line.
struct Sheet {
    text: Text,
    look: Look,
}

impl Sheet {
    fn paragraph(&mut self, prose: &str) {
        self.gap();
        self.prose("", prose);
    }

    fn gap(&mut self) {
        self.text.push("\n");
    }

    fn prose(&mut self, indent: &str, prose: &str) {
        self.text.push(layout::wrapped(prose, indent, self.look.width));
    }

    fn line(&mut self, line: impl Into<Text>) {
        self.text.line(line);
    }
}

fn faint(text: impl std::fmt::Display) -> Text {
    Text::styled(Style::Faint, text)
}

fn name(position: &Position) -> String {
    layout::shortened(&words::position(position), WIDEST_NAME)
}

fn move_name(solver: &Solver, played: &Move) -> Result<String> {
    let from = name(&Position::from_iter([played.from.clone()]));
    Ok(match figures::taking(solver, played.clone())?.items() {
        Some(items) => format!("take {items} from {from}"),
        None => format!("{from} -> {}", name(&played.to)),
    })
}

/// The finite value of a position that is known to have one.
fn value_of(solver: &mut Solver, position: &Position) -> Result<u64> {
    Ok(solver.solve(position)?.value.expect("the parts of a finite sum are finite").into())
}

/// "{0..5, 7}", with the middle of a long one left out.
fn set(values: impl IntoIterator<Item = u64>) -> String {
    const MOST_TERMS: usize = 10;
    let mut values: Vec<u64> = values.into_iter().collect();
    values.sort_unstable();
    values.dedup();
    let spell = |run: &[u64]| match run {
        [first, _, _, _, .., last] => vec![format!("{first}..{last}")],
        _ => run.iter().map(u64::to_string).collect(),
    };
    let mut terms: Vec<String> = values.chunk_by(|a, b| a + 1 == *b).flat_map(spell).collect();
    if terms.len() > MOST_TERMS {
        terms.splice(MOST_TERMS - 2..terms.len() - 1, ["...".to_owned()]);
    }
    format!("{{{}}}", terms.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_stay_short() {
        assert_eq!(set([3, 0, 1, 1]), "{0, 1, 3}");
        assert_eq!(set((0..1000).chain([2000])), "{0..999, 2000}");
        assert_eq!(set((0..100).map(|k| 2 * k)), "{0, 2, 4, 6, 8, 10, 12, 14, ..., 198}");
    }
}
