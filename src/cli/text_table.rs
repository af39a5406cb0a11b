//! Tables as text, fitted to the terminal: rows of values for one coordinate, grids for two or
//! more, and a list for a graph's vertices.

use std::io::{self, Write};

use grundy::{Axis, Entry, Outcome, Period, Table};
use unicode_width::UnicodeWidthStr;

use crate::output::{FAINT, LOSING, Look, STRONG};
use crate::{repetition, text, words};

/// With a `period`, rows hold whole periods where they fit, so that what repeats stands in columns.
pub fn write(
    out: &mut impl Write,
    table: &Table,
    period: Option<&Period>,
    look: Look,
) -> io::Result<()> {
    let widest = table.entries().map(|entry| words::entry(&entry).width()).max().unwrap_or(1);
    let mut writer = Writer { out, table, look, widest: widest.max(1) };
    match table.axes() {
        [] => Ok(()),
        [heaps] if heaps.vertices.is_empty() => {
            writer.rows(heaps, period.and_then(|found| Some(found.repetition?.period)))
        }
        [_] => writer.vertices(),
        [outer @ .., rows, columns] => writer.grids(outer, rows, columns),
    }
}

/// Like [`write`], and then names the period, if the table is long enough to show it.
pub fn write_with_caption(
    out: &mut impl Write,
    table: &Table,
    period: Option<&Period>,
    look: Look,
) -> io::Result<()> {
    write(out, table, period, look)?;
    let is_shown = |found: &&Period| {
        found.repetition.is_some_and(|one| one.period < table.entries().len() as u64)
    };
    match period
        .filter(is_shown)
        .and_then(|found| repetition::describe(found, &table.axes()[0].name))
    {
        Some(caption) => writeln!(out, "{}", look.painter.paint(FAINT, caption)),
        None => Ok(()),
    }
}

struct Writer<'a, W> {
    out: &'a mut W,
    table: &'a Table,
    look: Look,
    /// Of the entries.
    widest: usize,
}

impl<W: Write> Writer<'_, W> {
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
            text::right(&format!("+{offset}"), (width + 1) * if offset == 0 { 1 } else { stride })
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
            (len(columns), self.look.width.saturating_sub(margin + 2) / (width + 1));
        let per_panel =
            if fitting >= row_len || fitting < 5 { fitting.max(1) } else { fitting / 5 * 5 };
        for grid in (0..self.table.entries().len()).step_by(len(rows) * row_len) {
            for first in (0..row_len).step_by(per_panel) {
                if grid + first > 0 {
                    writeln!(self.out)?;
                }
                if !outer.is_empty() {
                    let fixed = outer.iter().zip(self.table.coordinates(grid));
                    let fixed: Vec<_> =
                        fixed.map(|(axis, at)| format!("{} = {at}", axis.name)).collect();
                    writeln!(self.out, "{}", self.look.painter.paint(STRONG, fixed.join(", ")))?;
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
            write!(
                self.out,
                "{} {}",
                text::left(&name(index), margin),
                self.look.painter.paint(FAINT, "|")
            )?;
            self.cell(&entry, self.widest)?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn heading(&mut self, corner: &str, margin: usize, columns: &str) -> io::Result<()> {
        let line = format!("{} |{columns}", text::right(corner, margin));
        writeln!(self.out, "{}", self.look.painter.paint(FAINT, line))
    }

    fn row(
        &mut self,
        label: i64,
        margin: usize,
        indices: std::ops::Range<usize>,
        width: usize,
    ) -> io::Result<()> {
        write!(self.out, "{}", self.look.painter.paint(FAINT, format!("{label:>margin$} |")))?;
        let is_state = |&index: &usize| self.table.entry(index) != Some(Entry::OutOfRange);
        let end = indices.clone().rfind(is_state).map_or(0, |last| last + 1);
        for entry in (indices.start..end).filter_map(|index| self.table.entry(index)) {
            self.cell(&entry, width)?;
        }
        writeln!(self.out)
    }

    fn cell(&mut self, entry: &Entry, width: usize) -> io::Result<()> {
        let is_losing = entry.outcome() == Some(Outcome::Loss);
        let style = if is_losing { LOSING } else { anstyle::Style::new() };
        write!(self.out, " {:>width$}", self.look.painter.paint(style, words::entry(entry)))
    }
}

fn len(axis: &Axis) -> usize {
    axis.range.end().abs_diff(*axis.range.start()) as usize + 1
}

fn widest_number(axis: &Axis) -> usize {
    axis.range.start().to_string().len().max(axis.range.end().to_string().len())
}
