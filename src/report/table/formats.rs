//! Tables for other programs to read.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;

use super::{Summary, TableReport, View, is_endless, losing};
use crate::base::answer::Outcome;
use crate::base::error::{Error, Result};
use crate::base::ranges::len_of;
use crate::base::remedy::Remedy;
use crate::base::table::{Entry, Measure};
use crate::exact::table::{Axis, Table};
use crate::language::state::State;
use crate::report::extent::varies;
use crate::report::json::Stream;
use crate::report::styled::{Look, Page, Report};
use crate::report::words;

impl Serialize for TableReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = &self.table;
        if self.view == View::Summary {
            return Summary::of(table).serialize(serializer);
        }
        let mut object = serializer.serialize_map(None)?;
        if self.view == View::Losing {
            let states = losing(table).map(|index| words::state_at(table, index));
            object.serialize_entry("losing", &Stream(states))?;
            object.serialize_entry("basis", &table.basis())?;
            return object.end();
        }
        let axis = |axis: &Axis| {
            let mut object =
                json!({"name": axis.name, "from": axis.range.start(), "to": axis.range.end()});
            if !axis.vertices.is_empty() {
                object["vertices"] =
                    json!(Stream(axis.range.clone().map(|at| words::state_on(axis, at))));
            }
            object
        };
        object.serialize_entry("game", &self.game)?;
        object.serialize_entry("axes", &Stream(table.axes().iter().map(axis)))?;
        object.serialize_entry("basis", &table.basis())?;
        let values = Nested { table, axes: table.axes(), first: 0, len: table.entries().len() };
        object.serialize_entry("values", &values)?;
        let infinite = table.entries().enumerate().filter_map(|(index, entry)| {
            let Entry::Infinite(set) = entry else { return None };
            Some(json!({"state": words::state_at(table, index), "set": set}))
        });
        if infinite.clone().next().is_some() {
            object.serialize_entry("infinite", &Stream(infinite))?;
        }
        object.end()
    }
}

/// The `len` entries from `first`, as lists nested along `axes`.
#[derive(Clone, Copy)]
struct Nested<'a> {
    table: &'a Table,
    axes: &'a [Axis],
    first: usize,
    len: usize,
}

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some((outer, axes)) = self.axes.split_first() else {
            return self.table.entry(self.first).serialize(serializer);
        };
        let len = self.len / len_of(&outer.range);
        let firsts = (self.first..self.first + self.len).step_by(len);
        serializer.collect_seq(firsts.map(|first| Nested { table: self.table, axes, first, len }))
    }
}

impl TableReport {
    /// Writes it as CSV, under a row of headings.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (table, mut writer) = (&self.table, csv::Writer::from_writer(out));
        let written = match self.view {
            View::Entries => csv_rows(&mut writer, table, true, 0..table.entries().len()),
            View::Losing => csv_rows(&mut writer, table, false, losing(table)),
            View::Summary => {
                let (names, figures): (Vec<_>, Vec<_>) =
                    Summary::of(table).figures().into_iter().unzip();
                writer.write_record(names).and_then(|()| writer.write_record(figures))
            }
        };
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        })?;
        writer.flush()
    }

    /// Refuses, before it is computed, a table over `ranges` that cannot be a b-file.
    pub fn check_bfile(axes: &[Axis], ranges: &[RangeInclusive<i64>], view: View) -> Result<()> {
        let are_numbers = axes.first().is_some_and(|axis| axis.vertices.is_empty());
        let is_row = ranges.iter().filter(|range| varies(range)).count() <= 1;
        if are_numbers && is_row && view != View::Summary {
            return Ok(());
        }
        let message =
            "a b-file holds a sequence: a table of numbers in which one coordinate varies";
        Err(Error::invalid(message).refused().remedy(Remedy::Csv))
    }

    /// The sequence along the one coordinate that varies, as an OEIS b-file.
    pub fn bfile(&self) -> Result<impl Report> {
        let (table, axes) = (&self.table, self.table.axes());
        let ranges: Vec<_> = axes.iter().map(|axis| axis.range.clone()).collect();
        Self::check_bfile(axes, &ranges, self.view)?;
        let is_unfit = |entry| is_endless(&entry) || matches!(entry, Entry::Genus(_));
        if let Some(index) =
            table.entries().position(is_unfit).filter(|_| self.view == View::Entries)
        {
            let flaw = if table.measure == Measure::Genus { "a genus" } else { "not finite" };
            let state = words::state_at(table, index);
            let message = format!("a b-file holds integers, and the entry for {state} is {flaw}");
            return Err(Error::invalid(message).refused().remedy(Remedy::CsvOrOutcomes));
        }
        let along = ranges.iter().find(|range| varies(range)).unwrap_or(&ranges[ranges.len() - 1]);
        Ok(BFile { table, along: along.clone(), view: self.view })
    }
}

fn csv_rows(
    writer: &mut csv::Writer<&mut dyn Write>,
    table: &Table,
    has_entries: bool,
    indices: impl Iterator<Item = usize>,
) -> csv::Result<()> {
    let heading = has_entries.then(|| words::measure(table.measure));
    writer.write_record(table.axes().iter().map(|axis| axis.name.as_str()).chain(heading))?;
    let coordinate = |(axis, at)| match words::state_on(axis, at) {
        // A spreadsheet would run these as formulas.
        State::Vertex(name) if name.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{name}")
        }
        State::Vertex(name) => name,
        number => number.to_string(),
    };
    for index in indices {
        if let Some(entry) = table.entry(index).filter(|entry| *entry != Entry::OutOfRange) {
            let coordinates = table.axes().iter().zip(table.coordinates(index)).map(coordinate);
            writer.write_record(coordinates.chain(heading.map(|_| words::entry(&entry))))?;
        }
    }
    Ok(())
}

struct BFile<'a> {
    table: &'a Table,
    along: RangeInclusive<i64>,
    view: View,
}

impl Report for BFile<'_> {
    fn write(&self, page: &mut dyn Page, _: Look) -> io::Result<()> {
        let mut terms = self.along.clone().zip(self.table.entries());
        if self.view == View::Losing {
            let losing = terms.filter(|(_, entry)| entry.outcome() == Some(Outcome::Loss));
            return (1u64..)
                .zip(losing)
                .try_for_each(|(nth, (at, _))| writeln!(page, "{nth} {at}"));
        }
        terms.try_for_each(|(at, entry)| match entry {
            Entry::OutOfRange => Ok(()),
            Entry::Outcome(Outcome::Loss) => writeln!(page, "{at} 0"),
            Entry::Outcome(Outcome::Win) => writeln!(page, "{at} 1"),
            Entry::Outcome(Outcome::Draw) => writeln!(page, "{at} 2"),
            _ => writeln!(page, "{at} {}", words::entry(&entry)),
        })
    }
}
