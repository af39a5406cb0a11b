//! Tables as text, fitted to a width: rows of values for one coordinate, grids for two or
//! more, and a list for a graph's vertices.

use std::io;

use unicode_width::UnicodeWidthStr;

use crate::base::answer::Outcome;
use crate::base::ranges::len_of;
use crate::base::table::Entry;
use crate::engine::period::Period;
use crate::exact::table::{Axis, Table};
use crate::report::styled::{Look, Page, Style};
use crate::report::{layout, words};

/// With a `period`, rows hold whole periods where they fit, so that what repeats stands in columns.
pub fn write(
    page: &mut dyn Page,
    table: &Table,
    period: Option<&Period>,
    look: Look,
) -> io::Result<()> {
    let widest = table.entries().map(|entry| words::entry(&entry).width()).max().unwrap_or(1);
    let mut writer = Writer { page, table, look, widest: widest.max(1) };
    match table.axes() {
        [] => Ok(()),
        [heaps] if heaps.vertices.is_empty() => {
            writer.rows(heaps, period.and_then(|found| Some(found.repetition?.period)))
        }
        [_] => writer.vertices(),
        [outer @ .., rows, columns] => writer.grids(outer, rows, columns),
    }
}

struct Writer<'a> {
    page: &'a mut dyn Page,
    table: &'a Table,
    look: Look,
    /// Of the entries.
    widest: usize,
}

impl Writer<'_> {
    fn rows(&mut self, heaps: &Axis, period: Option<u64>) -> io::Result<()> {
        let (len, margin) =
            (self.table.entries().len(), widest_number(heaps).max(heaps.name.width()));
        let fits = |count: usize, width: usize| margin + 2 + count * (width + 1) <= self.look.width;
        let roomy = |count: usize| self.widest.max(format!("+{}", count - 1).len());
        let whole_periods = (period.and_then(|period| usize::try_from(period).ok()))
            .filter(|&period| period < len)
            .map(|period| if period < 5 { period * 10usize.div_ceil(period) } else { period })
            .filter(|&count| fits(count, self.widest));
        let round = || [20, 10, 5, 2].into_iter().find(|&count| fits(count, roomy(count)));
        let count = whole_periods.or_else(round).unwrap_or(1).min(len);
        // Where the headings are wider than there is room for, only every fifth is written.
        let (width, stride) =
            if fits(count, roomy(count)) { (roomy(count), 1) } else { (self.widest, 5) };
        let heading = (0..count).step_by(stride).map(|offset| {
            layout::right(&format!("+{offset}"), (width + 1) * if offset == 0 { 1 } else { stride })
        });
        self.heading(&heaps.name, margin, &heading.collect::<String>())?;
        for (first, heap) in (0..len).step_by(count).zip(heaps.range.clone().step_by(count)) {
            self.row(heap, margin, first..len.min(first + count), width)?;
        }
        Ok(())
    }

    /// One grid for each value of the outer coordinates. A wide one is cut into panels.
    fn grids(&mut self, outer: &[Axis], rows: &Axis, columns: &Axis) -> io::Result<()> {
        let corner = format!("{} \\ {}", rows.name, columns.name);
        let (margin, width) =
            (widest_number(rows).max(corner.width()), widest_number(columns).max(self.widest));
        let (row_len, fitting) =
            (len_of(&columns.range), self.look.width.saturating_sub(margin + 2) / (width + 1));
        let per_panel =
            if fitting >= row_len || fitting < 5 { fitting.max(1) } else { fitting / 5 * 5 };
        for grid in (0..self.table.entries().len()).step_by(len_of(&rows.range) * row_len) {
            for first in (0..row_len).step_by(per_panel) {
                if grid + first > 0 {
                    writeln!(self.page)?;
                }
                if !outer.is_empty() {
                    let fixed = outer.iter().zip(self.table.coordinates(grid));
                    let fixed: Vec<_> =
                        fixed.map(|(axis, at)| format!("{} = {at}", axis.name)).collect();
                    self.page.lead(Style::Strong, fixed.join(", "), "\n")?;
                }
                let count = per_panel.min(row_len - first);
                let labels = columns.range.clone().skip(first).take(count);
                self.heading(
                    &corner,
                    margin,
                    &labels.map(|at| format!(" {at:>width$}")).collect::<String>(),
                )?;
                for (start, label) in (grid + first..).step_by(row_len).zip(rows.range.clone()) {
                    self.row(label, margin, start..start + count, width)?;
                }
            }
        }
        Ok(())
    }

    fn vertices(&mut self) -> io::Result<()> {
        let table = self.table;
        let name = |index| words::state_at(table, index).to_string();
        let widest_name = (0..table.entries().len()).map(|index| name(index).width()).max();
        let margin = widest_name.unwrap_or(0).min(self.look.width / 2);
        for (index, entry) in table.entries().enumerate() {
            write!(self.page, "{} ", layout::left(&name(index), margin))?;
            self.page.put(Style::Faint, format_args!("|"))?;
            self.cell(&entry, self.widest)?;
            writeln!(self.page)?;
        }
        Ok(())
    }

    fn heading(&mut self, corner: &str, margin: usize, columns: &str) -> io::Result<()> {
        let line = format!("{} |{columns}", layout::right(corner, margin));
        self.page.lead(Style::Faint, line, "\n")
    }

    fn row(
        &mut self,
        label: i64,
        margin: usize,
        indices: std::ops::Range<usize>,
        width: usize,
    ) -> io::Result<()> {
        self.page.put(Style::Faint, format_args!("{label:>margin$} |"))?;
        let is_state = |&index: &usize| self.table.entry(index) != Some(Entry::OutOfRange);
        let end = indices.clone().rfind(is_state).map_or(0, |last| last + 1);
        for entry in (indices.start..end).filter_map(|index| self.table.entry(index)) {
            self.cell(&entry, width)?;
        }
        writeln!(self.page)
    }

    fn cell(&mut self, entry: &Entry, width: usize) -> io::Result<()> {
        let text = words::entry(entry);
        if entry.outcome() != Some(Outcome::Loss) {
            return write!(self.page, " {text:>width$}");
        }
        write!(self.page, " ")?;
        self.page.put(Style::Losing, format_args!("{text:>width$}"))
    }
}

fn widest_number(axis: &Axis) -> usize {
    axis.range.start().to_string().len().max(axis.range.end().to_string().len())
}
