//! The functions that make boards, and place pieces on them.

use super::Call;
use crate::base::arrange::Arrange;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::text::plain;
use crate::language::eval::{ListBuilder, Value};
use crate::language::state::figure::{Figure, Grid, Picture};

pub(super) fn full(call: &mut Call, is_torus: bool) -> Result<Value> {
    let grid = Grid::new(call.int(0)?, call.int(1)?, is_torus)?;
    Ok(Value::Board(Figure::full(grid, call.budget())?.into()))
}

pub(super) fn picture(call: &mut Call) -> Result<Value> {
    Ok(Value::Board(drawn(call, 0, |c| Ok(c == '.'))?.into()))
}

pub(super) fn complement(call: &mut Call) -> Result<Value> {
    let (board, budget) = (call.value(0)?.board(call.place(0))?, call.budget());
    let full = Figure::full(board.grid().expect("a board has a grid"), budget)?;
    Ok(Value::Board(full.without(board.vertices(), &[], budget)?.into()))
}

pub(super) fn placings(call: &mut Call) -> Result<Value> {
    let (board, budget) = (call.value(0)?.board(call.place(0))?, call.budget());
    let grid = board.grid().expect("a board has a grid");
    let piece = drawn(call, 1, |c| match c {
        '#' | '.' => Ok(c == '#'),
        _ => Err(Error::invalid(format!("a piece is drawn with `#` and `.`, not {c:?}"))),
    })?;
    let size = piece.vertices().len();
    if size == 0 {
        let error = Error::invalid("this piece covers no cell").at(call.place(1));
        return Err(error.help("draw its cells as `#`, as in \"##/#.\""));
    }
    let (mut found, mut cells) = (MeteredVec::default(), MeteredVec::default());
    for steps in orientations(&piece, budget)? {
        for &first in board.vertices() {
            let free = |&step| grid.step(first, step).filter(|&cell| board.has_vertex(cell));
            cells.clear();
            steps.iter().map_while(free).try_for_each(|cell| cells.push(cell, budget))?;
            // Round a torus, a piece may meet itself.
            cells.sort_and_dedup(budget)?;
            if cells.len() == size {
                found.extend_from_slice(&cells, budget)?;
            }
        }
    }
    let mut found = MeteredVec::collect(found.chunks(size), budget)?;
    found.sort_and_dedup(budget)?;
    let mut all = ListBuilder::new(budget);
    for cells in found.iter() {
        all.push(call.list_of(cells.iter().map(|&cell| Value::pair(grid.cell(cell))))?)?;
    }
    all.finish().map(Value::List)
}

/// The different ways to turn and flip a piece, each as the steps from its first cell to all.
fn orientations(piece: &Figure, budget: &Budget) -> Result<Vec<MeteredVec<[i64; 2]>>> {
    let (grid, mut all) = (piece.grid().expect("a piece has a grid"), Vec::new());
    for way in 0..8 {
        let sign = |bit: u8| if way & bit == 0 { 1 } else { -1 };
        let moved = piece.vertices().iter().map(|&cell| {
            let [row, column] = grid.cell(cell);
            let [row, column] = if way & 4 == 0 { [row, column] } else { [column, row] };
            [row * sign(1), column * sign(2)]
        });
        let mut steps = MeteredVec::collect(moved, budget)?;
        steps.arrange();
        let [top, left] = steps[0];
        steps.iter_mut().for_each(|step| *step = [step[0] - top, step[1] - left]);
        if all.iter().all(|known: &MeteredVec<_>| **known != *steps) {
            all.push(steps);
        }
    }
    Ok(all)
}

/// The cells that `counts` accepts in an argument, which is text or a list of rows. A row is text,
/// or a word as `read` gives it.
fn drawn(call: &mut Call, argument: usize, counts: fn(char) -> Result<bool>) -> Result<Figure> {
    let (rows, place, budget) = (call.value(argument)?, call.place(argument), call.budget());
    let mut picture = Picture::default();
    let mut add = |row: &str| {
        picture.add_row(&mut plain(row).chars().map(counts), budget).map_err(|e| e.at(place))
    };
    let expected = |what: &str, found: &Value| {
        Error::invalid(format!("expected {what}, found {}", found.brief())).at(place)
    };
    match &rows {
        Value::Text(text) => Picture::rows(&plain(text)).try_for_each(add)?,
        Value::List(rows) => rows.iter().try_for_each(|row| match &row {
            Value::Text(text) => add(text),
            Value::List(codes) => {
                let _text = budget.lease(codes.len().saturating_mul(size_of::<char>()))?;
                let character = |code| u32::try_from(code).ok().and_then(char::from_u32);
                let text: Option<String> =
                    codes.ints(place)?.map(|code| character(code).filter(|&c| c > ' ')).collect();
                add(&text.ok_or_else(|| {
                    expected("a word", &row).help("read the rows with `read word rows[h]`")
                })?)
            }
            _ => Err(expected("a row", &row).help("for a single row, write `[row]`")),
        })?,
        _ => return Err(expected("text or a list of words", &rows)),
    }
    picture.finish(false, budget)
}
