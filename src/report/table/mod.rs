//! A table, its losing positions or its summary, in each format.

mod formats;
mod summary;
pub mod text;

use std::io;
use std::ops::RangeInclusive;

use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::table::{Entry, Measure};
use crate::engine::period::Period;
use crate::exact::table::Table;
use crate::report::extent::Extent;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::{repetition, words};
use crate::solver::Solver;
use summary::Summary;

/// What to show of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Every entry.
    Entries,
    /// The positions that the player to move loses.
    Losing,
    /// The count, the sum, the largest value and the zeros.
    Summary,
}

/// A view of a table.
#[derive(Debug)]
pub struct TableReport {
    game: String,
    table: Table,
    view: View,
    period: Option<Period>,
}

impl TableReport {
    /// The ranges that are written, such as `0..1e3`, or a screenful if there are none.
    pub fn ranges(
        solver: &Solver,
        written: &[String],
        of: Measure,
    ) -> Result<Vec<RangeInclusive<i64>>> {
        // These may search whole positions, whose number grows very fast with the heap.
        let is_costly = solver.is_misere() || matches!(of, Measure::Remoteness | Measure::Genus);
        Extent(if is_costly { [40, 8, 3] } else { [100, 16, 4] }).unless(written, solver)
    }

    /// For a table that `solver` has made.
    pub fn new(solver: &Solver, table: Table, view: View) -> Self {
        Self { game: solver.game_name().to_owned(), table, view, period: None }
    }

    /// Looks briefly for a period, which the text then names and sets in columns.
    pub fn find_period(&mut self, solver: &mut Solver) -> Result<()> {
        if self.view == View::Entries {
            self.period = repetition::in_table(solver, &self.table)?;
        }
        Ok(())
    }

    /// Names the period, if the table is long enough to show it.
    fn caption(&self) -> Option<String> {
        let is_shown = self.period?.repetition?.period < self.table.entries().len() as u64;
        repetition::describe(&self.period?, &self.table.axes()[0].name).filter(|_| is_shown)
    }
}

impl Report for TableReport {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let table = &self.table;
        match self.view {
            View::Entries => {
                text::write(page, table, self.period.as_ref(), look)?;
                self.caption().map_or(Ok(()), |caption| page.lead(Style::Faint, caption, "\n"))
            }
            View::Losing => losing(table)
                .try_for_each(|index| writeln!(page, "{}", words::state_at(table, index))),
            View::Summary => Summary::of(table).figures().iter().try_for_each(|(name, figure)| {
                let figure = if figure == "null" { "none" } else { figure };
                writeln!(page, "{:<10} {figure}", name.replace('_', " "))
            }),
        }
    }
}

/// The indices of the positions that the player to move loses.
pub fn losing(table: &Table) -> impl Iterator<Item = usize> + Clone {
    let entries = table.entries().enumerate();
    entries.filter(|(_, entry)| entry.outcome() == Some(Outcome::Loss)).map(|(index, _)| index)
}

/// Whether an entry would be a number, but for a cycle.
fn is_endless(entry: &Entry) -> bool {
    matches!(entry, Entry::Infinite(_) | Entry::Remoteness { moves: None, .. })
}
