//! A few figures in place of a table's entries.

use std::hint::select_unpredictable;

use serde_json::json;

use crate::base::answer::Basis;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::values::{Width, with_row};
use crate::exact::table::Table;
use crate::language::state::State;
use crate::report::words;

/// Over the entries that are numbers.
#[derive(serde::Serialize)]
pub struct Summary {
    count: u64,
    sum: u128,
    max: Option<u64>,
    /// The first state with the largest value.
    max_at: Option<State>,
    zeros: u64,
    last_zero: Option<State>,
    /// How many entries were left out for not being finite, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    infinite: Option<u64>,
    basis: Basis,
}

/// So few values that narrow sums hold them.
const BLOCK: usize = 1 << 12;

#[derive(Default)]
struct Totals {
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

impl Totals {
    /// Each figure has a pass of its own, which can use vectors.
    fn of<T: Width + Ord>(row: &[T]) -> Self {
        let (mut all, zero) = (Self { count: row.len() as u64, ..Self::default() }, T::default());
        for (block, values) in row.chunks(BLOCK).enumerate() {
            all.sum += match size_of::<T>() {
                ..=2 => values.iter().map(|value| value.wide() as u32).sum::<u32>().into(),
                _ => values.iter().map(|value| u128::from(value.wide())).sum::<u128>(),
            };
            all.zeros += u64::from(values.iter().map(|&it| u16::from(it == zero)).sum::<u16>());
            let max = values.iter().copied().fold(zero, T::max);
            if Some(max.wide()) > all.max {
                let at = values.iter().position(|&value| value == max);
                (all.max, all.max_at) = (Some(max.wide()), at.map(|at| block * BLOCK + at));
            }
        }
        Self { last_zero: row.iter().rposition(|&value| value == zero).unwrap_or(0), ..all }
    }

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
        let Totals { count, sum, zeros, infinite, max, max_at, last_zero, .. } = match &table.cells
        {
            Cells::Values(values) if table.measure == Measure::Value => {
                with_row!(values, row => Totals::of(row))
            }
            _ => table.entries().fold(Totals::default(), Totals::with),
        };
        let state = |index| words::state_at(table, index);
        Self {
            count,
            sum,
            max,
            max_at: max_at.map(state),
            zeros,
            last_zero: (zeros > 0).then(|| state(last_zero)),
            infinite: (infinite > 0).then_some(infinite),
            basis: table.basis(),
        }
    }

    /// Each with its name, and written as in JSON.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = vec![
            ("count", self.count.to_string()),
            ("sum", self.sum.to_string()),
            ("max", json!(self.max).to_string()),
            ("max_at", json!(self.max_at).to_string()),
            ("zeros", self.zeros.to_string()),
            ("last_zero", json!(self.last_zero).to_string()),
        ];
        figures.extend(self.infinite.map(|count| ("infinite", count.to_string())));
        figures
    }
}
