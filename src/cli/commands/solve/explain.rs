//! `solve --explain`: why the verdict is what it is.
//!
//! Where every component has a finite value under normal play, that is the Sprague-Grundy theorem:
//! the mex for each, then their xor. Otherwise it is the outcomes that the moves leave.

mod columns;
mod components;
mod outcomes;
mod sum;

use grundy::{Move, Outcome, Position, Solver, Verdict};

use crate::failure::Result;
use crate::output::{FAINT, Look};
use crate::{text, words};

/// A position's moves are looked at one by one only if there are no more than this.
const MOST_MOVES: usize = 5000;
/// The columns that the name of a component or a move may take in a table.
const WIDEST_NAME: usize = 44;

pub fn explain(
    solver: &mut Solver,
    position: &Position,
    verdict: &Verdict,
    look: Look,
) -> Result<String> {
    let mut page = Page { text: String::new(), look };
    if solver.count_moves(position, 1)? == 0 {
        page.paragraph(match solver.is_misere() {
            true => "The player to move has no move, and under misère play that wins.",
            false => "The player to move has no move, and so loses. The value is mex {} = 0.",
        });
    } else if solver.is_misere() || verdict.value.is_none() {
        outcomes::explain(&mut page, solver, position, verdict)?;
    } else {
        let best = if verdict.outcome == Outcome::Win { solver.best_move(position)? } else { None };
        components::explain(&mut page, solver, position, best.as_ref())?;
        sum::explain(&mut page, solver, position, best.as_ref())?;
    }
    Ok(page.text)
}

/// Blocks of text, each after an empty line.
struct Page {
    text: String,
    look: Look,
}

impl Page {
    fn paragraph(&mut self, prose: &str) {
        self.gap();
        self.prose("", prose);
    }

    fn gap(&mut self) {
        self.text.push('\n');
    }

    fn prose(&mut self, indent: &str, prose: &str) {
        self.text += &text::wrapped(prose, indent, self.look.width);
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line.trim_end(), "\n"]);
    }

    fn faint(&self, text: &str) -> String {
        self.look.painter.paint(FAINT, text).to_string()
    }
}

fn name(position: &Position) -> String {
    text::shortened(&words::position(position), WIDEST_NAME)
}

fn move_name(played: &Move) -> String {
    format!("{} -> {}", name(&Position::from_iter([played.from.clone()])), name(&played.to))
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
