//! Tables as text: rows of values for one coordinate, a grid for two, and a list for more.

use std::io::{self, Write};

use grundy::{Outcome, Table};
use unicode_width::UnicodeWidthStr;

use crate::output::{FAINT, LOSING, Look};
use crate::words;

pub fn write(out: &mut impl Write, table: &Table, look: Look) -> io::Result<()> {
    let widest = table.entries().map(|entry| words::entry(&entry).width()).max().unwrap_or(1);
    match table.axes() {
        [heaps] if heaps.vertices.is_empty() => {
            let fitting = look.width.saturating_sub(heaps.range.end().to_string().len() + 4)
                / (widest.max(2) + 1);
            let per_row = [20, 10, 5].into_iter().find(|&count| count <= fitting).unwrap_or(1);
            let columns = (0..per_row.min(table.entries().len()))
                .map(|offset| format!("+{offset}"))
                .collect();
            let labels = heaps.range.clone().step_by(per_row);
            grid(out, table, &heaps.name, columns, labels, widest, look)
        }
        [rows, columns] => {
            let corner = format!("{} \\ {}", rows.name, columns.name);
            grid(
                out,
                table,
                &corner,
                columns.range.clone().map(|at| at.to_string()).collect(),
                rows.range.clone(),
                widest,
                look,
            )
        }
        _ => (table.entries().enumerate())
            .filter(|(_, entry)| entry.outcome().is_some())
            .try_for_each(|(index, entry)| {
                writeln!(out, "{}: {}", words::state_at(table, index), words::entry(&entry))
            }),
    }
}

fn grid(
    out: &mut impl Write,
    table: &Table,
    corner: &str,
    columns: Vec<String>,
    labels: impl Iterator<Item = i64> + Clone,
    widest: usize,
    look: Look,
) -> io::Result<()> {
    let width = columns.iter().map(String::len).fold(widest, usize::max);
    let margin =
        labels.clone().map(|label| label.to_string().len()).fold(corner.width(), usize::max);
    let heading: String = columns.iter().map(|column| format!(" {column:>width$}")).collect();
    writeln!(
        out,
        "{}",
        look.painter
            .paint(FAINT, format!("{}{corner} |{heading}", " ".repeat(margin - corner.width())))
    )?;
    let mut entries = table.entries();
    for label in labels {
        write!(out, "{}", look.painter.paint(FAINT, format!("{label:>margin$} |")))?;
        for entry in entries.by_ref().take(columns.len()) {
            let style =
                if entry.outcome() == Some(Outcome::Loss) { LOSING } else { anstyle::Style::new() };
            write!(out, " {:>width$}", look.painter.paint(style, words::entry(&entry)))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
