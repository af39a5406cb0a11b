//! A move that is typed as the cells, vertices or edges that it takes.

use super::typed::mistake;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::text::plain;
use crate::exact::legal::Taking;
use crate::language::position::Position;
use crate::language::state::State;
use crate::report::{figures, layout, positions};
use crate::solver::Solver;

/// The numbers in `take 1,2 1,3`, `[1, 2] [1, 3]` or `0-1`, which may follow `2:` for a component.
struct Typed {
    /// From 0.
    component: Option<u64>,
    numbers: Vec<i64>,
    /// Whether a `-` or a `>` joins two of them.
    has_edge: bool,
    /// Whether it says `take`, or names a component.
    is_explicit: bool,
}

impl Typed {
    fn read(line: &str) -> Option<Self> {
        let line = plain(line).to_lowercase();
        let (component, items) = match line.split_once(':') {
            Some((number, items)) => {
                (Some(number.trim().parse::<u64>().ok()?.checked_sub(1)?), items)
            }
            None => (None, &*line),
        };
        let is_explicit = component.is_some() || items.trim().starts_with("take");
        let items = items.trim().trim_start_matches("take").trim_start();
        let is_item = !items.starts_with('-') && !items.contains("->");
        let words = items
            .split(|c: char| c.is_whitespace() || ",()[]->".contains(c))
            .filter(|word| !word.is_empty());
        let numbers: Vec<i64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        (is_item && !numbers.is_empty()).then(|| Self {
            component,
            numbers,
            is_explicit,
            has_edge: items.contains(['-', '>']),
        })
    }

    /// How well it names a move: not at all, but for order or spelling, or just as it is shown.
    fn fit(&self, way: &Taking) -> u8 {
        let sorted = |mut numbers: Vec<i64>| {
            numbers.arrange();
            numbers
        };
        let is_same = match figures::figure_in(way.played.from.state()) {
            Some(State::Board(board)) => {
                let (width, taken) = (board.width() as i64, sorted(way.vertices(board.width())));
                let (cells, rest) = self.numbers.as_chunks();
                let is_on_board =
                    rest.is_empty() && cells.iter().all(|&[_, column]| column < width);
                let cells = cells
                    .iter()
                    .map(|&[row, column]| row.saturating_mul(width).saturating_add(column));
                (is_on_board && sorted(cells.collect()) == taken)
                    || (!way.takes_cells && sorted(self.numbers.clone()) == taken)
            }
            _ => sorted(self.numbers.clone()) == sorted(way.taken.concat()),
        };
        let has_edge = !way.takes_cells && way.taken.iter().any(|item| item.len() == 2);
        u8::from(is_same)
            * (1 + u8::from(self.numbers == way.taken.concat())
                + 2 * u8::from(self.has_edge == has_edge))
    }
}

/// `None` if the line is not for a game that takes items. A refusal is a mistake that the person can
/// put right.
pub fn resolve(line: &str, solver: &mut Solver, position: &Position) -> Result<Option<Taking>> {
    let Some(typed) = Typed::read(line) else { return Ok(None) };
    let (mut found, mut example, mut index) = (Vec::<Taking>::new(), None, 0u64);
    let mut has_other_moves = false;
    for component in position.components() {
        let copies = index..index.saturating_add(component.copies());
        index = copies.end;
        if typed.component.is_some_and(|named| !copies.contains(&named)) {
            continue;
        }
        let ways = solver.ways_to_move(component)?;
        has_other_moves |= ways.iter().all(|way| way.taken.is_empty())
            && solver.count_moves(&positions::alone(component), 1)? > 0;
        example = example.or(ways.iter().find_map(Taking::items));
        let best = ways.iter().map(|way| typed.fit(way)).max().filter(|&best| best > 0);
        for mut way in ways.into_iter().filter(|way| Some(typed.fit(way)) == best) {
            way.played.index = typed.component.unwrap_or(copies.start);
            if !found.iter().any(|other| {
                (&other.played.from, &other.played.to) == (&way.played.from, &way.played.to)
            }) {
                found.push(way);
            }
        }
    }
    // Beside a heap, a bare number is what the heap becomes.
    if has_other_moves && !typed.is_explicit && typed.numbers.len() == 1 {
        return Ok(None);
    }
    match (&found[..], example) {
        ([], Some(example)) if !has_other_moves => {
            let line = layout::shortened(line.trim().trim_start_matches("take").trim(), 40);
            Err(mistake(format!("No move takes just {line}.")).help(format!(
                "One that is legal is `take {example}`, and `moves` lists them all."
            )))
        }
        ([first, second, ..], _) if first.played.index != second.played.index => {
            let (number, items) = (first.played.index + 1, first.items().unwrap_or_default());
            Err(mistake(format!("Say which component that is in, as in `{number}: {items}`.")))
        }
        ([_, _, ..], _) => {
            Err(mistake("More than one move takes that. Type its number in the list of `moves`."))
        }
        _ => Ok(found.pop()),
    }
}
