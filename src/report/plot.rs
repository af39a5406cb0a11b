//! Values as a picture: against one coordinate, as a heat map over two, or on a board or a graph.

use std::ops::RangeInclusive;

use crate::base::answer::Outcome;
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::exact::legal::Taking;
use crate::exact::table::{Axis, Table};
use crate::language::position::{Component, Position};
use crate::language::state::State;
use crate::report::extent::{Extent, varies};
use crate::report::picture::moves::{Panel, Rated};
use crate::report::picture::{Heading, Picture, heat_map, scatter};
use crate::report::{figures, picture, repetition, words};
use crate::solver::Solver;

/// The ranges that are written, or some that suit a picture if there are none. At most two vary.
pub fn ranges(
    solver: &Solver,
    written: &[String],
    of: Measure,
) -> Result<Vec<RangeInclusive<i64>>> {
    let axes = solver.axes()?;
    if axes.is_empty() {
        let message = format!(
            "`{}` has more than integers in its state, so it has no plot",
            solver.game_name()
        );
        return Err(Error::invalid(message).refused().remedy(Remedy::DrawGraph));
    }
    // These may search whole positions, whose number grows very fast with the heap.
    let is_costly = solver.is_misere() || of == Measure::Remoteness;
    let mut ranges =
        Extent(if is_costly { [41, 8, 8] } else { [201, 64, 32] }).unless(written, solver)?;
    if written.is_empty() {
        ranges.iter_mut().skip(2).for_each(|range| *range = *range.start()..=*range.start());
    }
    if ranges.len() == axes.len() && ranges.iter().filter(|range| varies(range)).count() > 2 {
        return Err(too_many_coordinates());
    }
    Ok(ranges)
}

fn too_many_coordinates() -> Error {
    Error::invalid("a plot has room for two coordinates").refused().remedy(Remedy::FixCoordinates)
}

/// Draws a table that `solver` has made. No cell of a heat map has a side below `finest_cell`
/// units: 2 keeps an SVG small, and 1 suits a picture that is turned into pixels.
pub fn draw(
    solver: &mut Solver,
    table: &Table,
    title: String,
    finest_cell: f64,
) -> Result<Picture> {
    let heading = Heading { title, subtitle: subtitle(table, solver)? };
    let varying: Vec<&Axis> = table.axes().iter().filter(|axis| varies(&axis.range)).collect();
    let axis = match varying[..] {
        [] => &table.axes()[0],
        [axis] => axis,
        [across, up] => return Ok(heat_map::draw(table, [across, up], &heading, finest_cell)),
        _ => return Err(too_many_coordinates()),
    };
    Ok(scatter::draw(table, axis, &heading, repetition::in_table(solver, table)?.as_ref()))
}

/// Whether the words after the game's name are a position to draw, and not ranges. With no words,
/// the file's start is drawn.
pub fn is_of_position(solver: &Solver, written: &[String]) -> bool {
    match written {
        [] => solver.start().ok().flatten().is_some_and(|start| has_figure(&start)),
        _ if solver.has_figures() && solver.axes().is_ok_and(|axes| axes.is_empty()) => true,
        _ => solver.has_figures() && !written.iter().all(|word| solver.range(word).is_ok()),
    }
}

/// Whether [`moves`] has a board or a graph to draw.
pub fn has_figure(position: &Position) -> bool {
    position.components().iter().any(|one| one.state().has_figure())
}

/// Draws the boards and graphs of a position, with what each move leaves and the winning ones marked.
pub fn moves(
    solver: &mut Solver,
    position: &Position,
    of: Measure,
    title: String,
) -> Result<Picture> {
    const MOST_CELLS: usize = 400;
    const MOST_VERTICES: usize = 200;
    const MOST_EDGES: usize = 800;
    const MOST_MOVES: usize = 1000;
    let too_large = |what: String| Error::limit(format!("a picture has room for {what}"));
    let (mut ways, mut index) = (Vec::<(&Component, &State, Vec<Taking>)>::new(), 0u64);
    for component in position.components() {
        let figure = figures::figure_in(component.state());
        if let Some(figure) =
            figure.filter(|_| ways.iter().all(|(drawn, ..)| drawn.single() != component.single()))
        {
            let is_too_large = match figure {
                State::Board(board) => board.height() * board.width() > MOST_CELLS,
                State::Graph(graph) => {
                    graph.vertices().len() > MOST_VERTICES || graph.edges().len() > MOST_EDGES
                }
                _ => false,
            };
            if is_too_large {
                return Err(too_large(format!(
                    "{MOST_CELLS} cells, or {MOST_VERTICES} vertices and {MOST_EDGES} edges"
                )));
            }
            let mut found = solver.ways_to_move(component)?;
            found.iter_mut().for_each(|way| way.played.index = index);
            ways.push((component, figure, found));
        }
        index = index.saturating_add(component.copies());
    }
    if ways.is_empty() {
        let error = Error::invalid("this position has no board and no graph to draw");
        return Err(error.refused().remedy(Remedy::DrawGraph));
    } else if ways.iter().map(|(.., found)| found.len()).sum::<usize>() > MOST_MOVES {
        return Err(too_large(format!("{MOST_MOVES} moves")));
    }
    let (whole, mut panels) = (solver.measure(position, of)?.0, Vec::new());
    for (_, figure, found) in ways {
        let rate = |way: Taking| {
            let after = position.after(&way.played).expect("the move is one of this position's");
            let (entry, _) = solver.measure(&after, of)?;
            Ok(Rated {
                way,
                value: words::entry(&entry),
                wins: entry.outcome() == Some(Outcome::Loss),
            })
        };
        panels.push(Panel { figure, moves: found.into_iter().map(rate).collect::<Result<_>>()? });
    }
    let (subject, whole) =
        (if of == Measure::Value { "value" } else { words::measure(of) }, words::entry(&whole));
    let convention = if solver.is_misere() { "misère " } else { "" };
    let subtitle =
        format!("The {convention}{subject} is {whole}. Each move shows the one that it leaves.");
    Ok(picture::moves::draw(&panels, &Heading { title, subtitle }))
}

/// "Outcomes under misère play for a = 0..40, b = 3"
fn subtitle(table: &Table, solver: &Solver) -> Result<String> {
    let subject = match table.measure {
        Measure::Value => "Sprague–Grundy values",
        Measure::Outcome => "Outcomes",
        Measure::Remoteness => "Remoteness",
        Measure::Genus => return Err(Error::invalid("a genus is no number, so it has no plot")),
    };
    let span = |axis: &Axis| {
        if axis.range.clone().take(axis.vertices.len() + 1).count() == axis.vertices.len() {
            return "every vertex".to_owned();
        }
        let [first, last] =
            [axis.range.start(), axis.range.end()].map(|&at| words::state_on(axis, at));
        let rest = if first == last { String::new() } else { format!("..{last}") };
        format!("{} = {first}{rest}", axis.name)
    };
    let spans: Vec<String> = table.axes().iter().map(span).collect();
    let convention = if solver.is_misere() { " under misère play" } else { "" };
    Ok(format!("{subject}{convention} for {}", spans.join(", ")))
}
