//! The period to point out in a table, a plot or an explanation, if one comes cheaply.

use crate::base::error::{ErrorKind, Result};
use crate::base::table::Measure;
use crate::engine::period::{Period, Repetition, Search};
use crate::exact::table::Table;
use crate::solver::Solver;

/// It is the same on every run. A solver of its own keeps the search from changing the warnings,
/// or the grounds of later answers.
pub fn brief(solver: &Solver, measure: Measure) -> Result<Option<Period>> {
    search(&mut solver.fork(), measure, Search::Brief)
}

/// One that holds all through the table.
pub fn in_table(solver: &mut Solver, table: &Table) -> Result<Option<Period>> {
    let measure = table.measure;
    let (Some(found), [axis]) = (brief(solver, measure)?, table.axes()) else { return Ok(None) };
    let (least, last) = (*solver.axes()?[0].range.start(), *axis.range.end());
    let heaps_to_last = last.abs_diff(least).saturating_add(1);
    if found.is_proved() || found.computed >= heaps_to_last {
        return Ok(Some(found));
    }
    // Looking as far as the table goes is cheap only if it holds most of the heaps on the way.
    let is_cheap = 2 * table.entries().len() as u64 >= heaps_to_last;
    if is_cheap { search(solver, measure, Search::UpTo(last)) } else { Ok(None) }
}

/// A game that can have no period, or whose search meets a limit, just goes without.
fn search(solver: &mut Solver, measure: Measure, search: Search) -> Result<Option<Period>> {
    match solver.period(measure, search) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        result => Ok(result.ok()),
    }
}

/// "period 12 from n = 71 (proved)"
pub fn describe(found: &Period, coordinate: &str) -> Option<String> {
    let Repetition { preperiod, period, saltus, .. } = found.repetition?;
    let rise = if saltus > 0 { format!(", rising by {saltus},") } else { String::new() };
    let grounds = if found.is_proved() { "proved" } else { "observed, not proved" };
    Some(format!("period {period}{rise} from {coordinate} = {preperiod} ({grounds})"))
}
