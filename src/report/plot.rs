//! A table as a picture: values against one coordinate, or a heat map over two.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::exact::table::{Axis, Table};
use crate::report::extent::{Extent, varies};
use crate::report::picture::{Heading, Picture, heat_map, scatter};
use crate::report::{repetition, words};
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
