//! `table --summary`: a few figures in place of the entries.

use std::hint::select_unpredictable;
use std::io::Write;

use grundy::{Entry, Table};
use serde_json::Value;

use super::Format;
use crate::failure::Result;
use crate::{json, words};

/// Over the entries that are numbers.
#[derive(serde::Serialize)]
pub struct Summary {
    count: u64,
    sum: u128,
    max: Option<u64>,
    /// The first state with the largest value.
    max_at: Value,
    zeros: u64,
    last_zero: Value,
    /// How many entries were left out for not being finite, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    infinite: Option<u64>,
    basis: &'static str,
}

#[derive(Default)]
struct Tally {
    /// That of the next entry.
    index: usize,
    count: u64,
    sum: u128,
    zeros: u64,
    infinite: u64,
    max: Option<u64>,
    max_at: Option<usize>,
    last_zero: usize,
}

impl Tally {
    #[inline(always)]
    fn with(mut self, entry: Entry) -> Self {
        match entry {
            Entry::Value(value) => self.add(value.into()),
            Entry::Remoteness { moves: Some(moves), .. } => self.add(moves),
            other => self.infinite += u64::from(super::is_endless(&other)),
        }
        Self { index: self.index + 1, ..self }
    }

    #[inline(always)]
    fn add(&mut self, value: u64) {
        self.count += 1;
        self.sum += u128::from(value);
        if Some(value) > self.max {
            (self.max, self.max_at) = (Some(value), Some(self.index));
        }
        self.zeros += u64::from(value == 0);
        self.last_zero = select_unpredictable(value == 0, self.index, self.last_zero);
    }
}

impl Summary {
    pub fn of(table: &Table) -> Self {
        // `fold` lets the table run a plain loop over its values.
        let Tally { count, sum, zeros, infinite, max, max_at, last_zero, .. } =
            table.entries().fold(Tally::default(), Tally::with);
        let state = |index: Option<usize>| {
            index.map_or(Value::Null, |index| json::state(&words::state_at(table, index)))
        };
        Self {
            count,
            sum,
            max,
            max_at: state(max_at),
            zeros,
            last_zero: state((zeros > 0).then_some(last_zero)),
            infinite: (infinite > 0).then_some(infinite),
            basis: words::basis(table.basis()),
        }
    }

    pub(super) fn write(&self, out: &mut impl Write, format: Format) -> Result {
        let mut figures = vec![
            ("count", self.count.to_string()),
            ("sum", self.sum.to_string()),
            ("max", Value::from(self.max).to_string()),
            ("max_at", self.max_at.to_string()),
            ("zeros", self.zeros.to_string()),
            ("last_zero", self.last_zero.to_string()),
        ];
        figures.extend(self.infinite.map(|count| ("infinite", count.to_string())));
        match format {
            Format::Json => json::print(out, self)?,
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                let rows: [Vec<&str>; 2] = [
                    figures.iter().map(|(name, _)| *name).collect(),
                    figures.iter().map(|(_, figure)| figure.as_str()).collect(),
                ];
                rows.iter()
                    .try_for_each(|row| writer.write_record(row))
                    .map_err(std::io::Error::from)?;
                out.write_all(&writer.into_inner().map_err(|failure| failure.into_error())?)?;
            }
            _ => {
                for (name, figure) in &figures {
                    writeln!(
                        out,
                        "{:<10} {}",
                        name.replace('_', " "),
                        if figure == "null" { "none" } else { figure }
                    )?;
                }
            }
        }
        Ok(())
    }
}
