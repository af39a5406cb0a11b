//! For a list of rows of integers: which rows have a given field.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use super::{Items, List, Value};
use crate::base::limits::{Budget, Lease};

/// Making an index costs about as much as this many walks over the list.
const WALKS_BEFORE_INDEXING: u8 = 2;
/// No later column is indexed.
const MOST_COLUMNS: usize = 8;

/// Made when it has been wanted a few times.
#[derive(Debug, Default)]
pub(super) struct LazyIndex {
    walks: AtomicU8,
    index: OnceLock<Option<Box<RowIndex>>>,
}

#[derive(Debug)]
pub(crate) struct RowIndex {
    /// From the shortest row's to the longest's.
    pub widths: RangeInclusive<usize>,
    columns: [OnceLock<Option<Column>>; MOST_COLUMNS],
}

#[derive(Debug)]
struct Column {
    /// By their field, and then ascending.
    rows: Vec<u32>,
    places: foldhash::HashMap<i64, Range<u32>>,
    _lease: Lease,
}

impl List {
    /// `None` unless every item is a list of integers, and a walk over them has become a habit.
    pub fn row_index(&self) -> Option<&RowIndex> {
        let Items::Mixed(mixed) = &self.0.items else { return None };
        let LazyIndex { walks, index } = &mixed.index;
        if index.get().is_none() && walks.fetch_add(1, Ordering::Relaxed) < WALKS_BEFORE_INDEXING {
            return None;
        }
        let new = || {
            u32::try_from(mixed.len()).ok()?;
            let (shortest, longest) =
                mixed.iter().try_fold((usize::MAX, 0), |(low, high), row| {
                    ints_of(row).map(|row| (low.min(row.len()), high.max(row.len())))
                })?;
            Some(Box::new(RowIndex { widths: shortest..=longest, columns: Default::default() }))
        };
        index.get_or_init(new).as_deref()
    }

    /// The rows whose field in `column` is `key`, ascending. `index` is this list's.
    pub fn rows_with<'a>(
        &self,
        index: &'a RowIndex,
        column: usize,
        key: i64,
        budget: &Budget,
    ) -> Option<&'a [u32]> {
        let Items::Mixed(rows) = &self.0.items else { return None };
        let known = index.columns.get(column)?;
        let Column { rows, places, .. } =
            known.get_or_init(|| Column::new(rows, column, budget)).as_ref()?;
        Some(places.get(&key).map_or(&[], |at| &rows[at.start as usize..at.end as usize]))
    }
}

fn ints_of(row: &Value) -> Option<&[i64]> {
    if let Value::List(row) = row { row.as_ints() } else { None }
}

impl Column {
    fn new(rows: &[Value], column: usize, budget: &Budget) -> Option<Self> {
        const BYTES_PER_ROW: usize = 64;
        let _lease = budget.lease(rows.len().saturating_mul(BYTES_PER_ROW)).ok()?;
        let keyed = rows.iter().zip(0..).map(|(row, at)| Some((*ints_of(row)?.get(column)?, at)));
        let mut keyed: Vec<(i64, u32)> = keyed.collect::<Option<_>>()?;
        keyed.sort_unstable();
        let groups = || keyed.chunk_by(|a, b| a.0 == b.0);
        let (mut places, mut end) = (foldhash::HashMap::default(), 0);
        places.reserve(groups().count());
        for group in groups() {
            places.insert(group[0].0, end..end + group.len() as u32);
            end += group.len() as u32;
        }
        Some(Self { rows: keyed.iter().map(|&(_, at)| at).collect(), places, _lease })
    }
}
