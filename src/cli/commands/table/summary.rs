//! `table --summary`: a few figures in place of the entries.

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

impl Summary {
    pub fn of(table: &Table) -> Self {
        let (mut count, mut sum, mut zeros, mut infinite) = (0, 0, 0, 0);
        let (mut max, mut max_at, mut last_zero) = (None, None, None);
        // `for_each` lets the table run a plain loop over its values.
        table.entries().enumerate().for_each(|(index, entry)| {
            let value = match entry {
                Entry::Value(value) => u64::from(value),
                Entry::Remoteness { moves: Some(moves), .. } => moves,
                other => {
                    infinite += u64::from(super::is_endless(&other));
                    return;
                }
            };
            count += 1;
            sum += u128::from(value);
            if Some(value) > max {
                (max, max_at) = (Some(value), Some(index));
            }
            zeros += u64::from(value == 0);
            last_zero = if value == 0 { Some(index) } else { last_zero };
        });
        let state = |index: Option<usize>| {
            index.map_or(Value::Null, |index| json::state(&words::state_at(table, index)))
        };
        Self {
            count,
            sum,
            max,
            max_at: state(max_at),
            zeros,
            last_zero: state(last_zero),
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
