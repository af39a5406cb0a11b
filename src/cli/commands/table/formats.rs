//! Tables for other programs to read.

use std::io::{self, Write};

use grundy::{Axis, Entry, Outcome, State, Table};
use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Format;
use crate::failure::{Failure, Result};
use crate::json::{self, Stream};
use crate::words;

pub fn json(out: &mut impl Write, game: &str, table: &Table) -> Result {
    #[derive(serde::Serialize)]
    struct Whole<'a, T> {
        game: &'a str,
        axes: Vec<Value>,
        basis: &'a str,
        values: Nested<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        infinite: Option<T>,
    }
    let axis = |axis: &Axis| {
        let mut object =
            json!({"name": axis.name, "from": axis.range.start(), "to": axis.range.end()});
        if !axis.vertices.is_empty() {
            object["vertices"] =
                axis.range.clone().map(|at| json::state(&words::state_on(axis, at))).collect();
        }
        object
    };
    let values = Nested { table, axes: table.axes(), first: 0, len: table.entries().len() };
    let infinite = table.entries().enumerate().filter_map(|(index, entry)| {
        let Entry::Infinite(value) = entry else { return None };
        let state = json::state(&words::state_at(table, index));
        Some(json!({"state": state, "set": json::infinite(&value)}))
    });
    json::print(
        out,
        &Whole {
            game,
            axes: table.axes().iter().map(axis).collect(),
            basis: words::basis(table.basis()),
            values,
            infinite: infinite.clone().next().map(|_| Stream(infinite)),
        },
    )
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
            return self.table.entry(self.first).as_ref().map(json::entry).serialize(serializer);
        };
        let len = self.len / (outer.range.end().abs_diff(*outer.range.start()) as usize + 1);
        let firsts = (self.first..self.first + self.len).step_by(len);
        serializer.collect_seq(firsts.map(|first| Nested { table: self.table, axes, first, len }))
    }
}

/// A row for each of `indices`: its coordinates, and its entry if that has a `heading`.
pub fn csv(
    out: &mut impl Write,
    table: &Table,
    heading: Option<&str>,
    indices: impl Iterator<Item = usize>,
) -> Result {
    let mut writer = csv::Writer::from_writer(out);
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    };
    writer
        .write_record(table.axes().iter().map(|axis| axis.name.as_str()).chain(heading))
        .map_err(failed)?;
    for index in indices {
        let Some(entry) = table.entry(index).filter(|entry| *entry != Entry::OutOfRange) else {
            continue;
        };
        let coordinates =
            table.axes().iter().zip(table.coordinates(index)).map(
                |(axis, at)| match words::state_on(axis, at) {
                    // A spreadsheet would run these as formulas.
                    State::Vertex(name) if name.trim_start().starts_with(['=', '+', '-', '@']) => {
                        format!("'{name}")
                    }
                    State::Vertex(name) => name,
                    number => number.to_string(),
                },
            );
        writer
            .write_record(coordinates.chain(heading.map(|_| words::entry(&entry))))
            .map_err(failed)?;
    }
    Ok(writer.flush()?)
}

pub fn bfile(out: &mut impl Write, table: &Table) -> Result {
    if let Some(index) = table.entries().position(|entry| super::is_endless(&entry)) {
        let state = words::state_at(table, index);
        return Err(Failure::invalid(format!(
            "a b-file holds integers, and the entry for {state} is not finite"
        ))
        .help("try `--format csv`, or `--of outcome`"));
    }
    for (at, entry) in table.axes()[0].range.clone().zip(table.entries()) {
        match entry {
            Entry::Outcome(outcome) => writeln!(
                out,
                "{at} {}",
                [Outcome::Loss, Outcome::Win].iter().take_while(|&&other| other != outcome).count()
            )?,
            _ => writeln!(out, "{at} {}", words::entry(&entry))?,
        }
    }
    Ok(())
}

pub fn losing(out: &mut impl Write, table: &Table, format: Format) -> Result {
    #[derive(serde::Serialize)]
    struct Losing<'a, T> {
        losing: T,
        basis: &'a str,
    }
    let indices = table
        .entries()
        .enumerate()
        .filter(|(_, entry)| entry.outcome() == Some(Outcome::Loss))
        .map(|(index, _)| index);
    let mut states = indices.clone().map(|index| words::state_at(table, index));
    match format {
        Format::Json => json::print(
            out,
            &Losing {
                losing: Stream(states.map(|state| json::state(&state))),
                basis: words::basis(table.basis()),
            },
        ),
        Format::Csv => csv(out, table, None, indices),
        Format::Bfile => Ok((1..)
            .zip(states)
            .try_for_each(|(index, state): (u64, _)| writeln!(out, "{index} {state}"))?),
        Format::Text => Ok(states.try_for_each(|state| writeln!(out, "{state}"))?),
    }
}
