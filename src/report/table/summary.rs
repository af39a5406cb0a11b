//! A few figures in place of a table's entries.

use std::hint::select_unpredictable;

use serde_json::json;

use crate::base::answer::Basis;
use crate::base::table::Entry;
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
        let Totals { count, sum, zeros, infinite, max, max_at, last_zero, .. } =
            table.entries().fold(Totals::default(), Totals::with);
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
