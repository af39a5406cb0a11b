//! Lists, which are shared and not copied. A range takes no room, and a list of integers eight
//! bytes for each.

mod edit;
mod row_index;

use std::cmp::Ordering;
use std::ops::{Deref, Range, RangeInclusive};
use std::sync::Arc;

pub(super) use edit::Edit;
use row_index::LazyIndex;
pub(super) use row_index::RowIndex;
use smallvec::SmallVec;

use super::Value;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MAX_NESTING, MeteredVec};
use crate::base::text::Span;
use crate::language::state::figure::Figure;

#[derive(Clone, Debug)]
pub(crate) struct List(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    items: Items,
    /// Whether the items are known to ascend strictly. Only an edit leaves that unknown.
    is_set: bool,
    depth: u16,
    /// The bytes of this list and of all inside it, as if nothing were shared. Counting so also
    /// bounds the time that comparing or printing it takes.
    weight: usize,
    lease: Lease,
}

#[derive(Debug)]
enum Items {
    Run {
        first: i64,
        len: u64,
    },
    Ints(SmallVec<[i64; 2]>),
    /// Not all integers, and none endless.
    Mixed(Box<Mixed>),
    Vertices(Arc<Figure>),
    /// Of a board that has some. Each is made when it is asked for.
    Cells(Arc<Figure>),
}

#[derive(Debug)]
struct Mixed {
    values: Vec<Value>,
    index: LazyIndex,
}

impl Deref for Mixed {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.values
    }
}

/// A list's own allocation, with its reference counts.
const OVERHEAD: usize = size_of::<Shared>() + 2 * size_of::<usize>();

impl List {
    fn new(items: Items, depth: u16, item_bytes: usize, budget: &Budget) -> Result<Self> {
        let is_set = match &items {
            Items::Run { .. } | Items::Vertices(_) | Items::Cells(_) => true,
            Items::Ints(ints) => ints.is_sorted_by(|a, b| a < b),
            Items::Mixed(values) => values.is_sorted_by(|a, b| a.order(b).is_lt()),
        };
        let weight = OVERHEAD + item_bytes;
        Ok(Self(Arc::new(Shared { items, is_set, depth, weight, lease: budget.lease(weight)? })))
    }

    /// A list that owns too little to be leased.
    fn light(items: Items, is_set: bool, depth: u16, shared_bytes: usize) -> Self {
        let weight = OVERHEAD + shared_bytes;
        Self(Arc::new(Shared { items, is_set, depth, weight, lease: Lease::default() }))
    }

    pub fn pair(pair: [i64; 2]) -> Self {
        Self::light(Items::Ints(pair.into()), pair[0] < pair[1], 1, size_of_val(&pair))
    }

    pub fn vertices_of(graph: &Arc<Figure>) -> Self {
        Self::light(Items::Vertices(Arc::clone(graph)), true, 1, graph.footprint())
    }

    pub fn cells_of(board: &Arc<Figure>) -> Self {
        match board.vertices() {
            [] => Self::vertices_of(board),
            _ => Self::light(Items::Cells(Arc::clone(board)), true, 2, board.footprint()),
        }
    }

    pub fn range(range: RangeInclusive<i64>, budget: &Budget) -> Result<Self> {
        let (first, last) = range.into_inner();
        let len = if last < first {
            Some(0)
        } else {
            last.checked_sub(first).and_then(|gap| gap.checked_add(1))
        };
        let len = len.and_then(|len| u64::try_from(len).ok()).ok_or_else(Error::overflow)?;
        Self::new(Items::Run { first, len }, 1, 0, budget)
    }

    pub fn of_ints(ints: &[i64], budget: &Budget) -> Result<Self> {
        budget.tick(ints.len() as u64 / 8)?;
        Self::new(Items::Ints(ints.into()), 1, size_of_val(ints), budget)
    }

    pub fn collect(values: impl IntoIterator<Item = Value>, budget: &Budget) -> Result<Self> {
        let values = values.into_iter();
        let mut list = ListBuilder::new(budget);
        list.expect(values.size_hint().0)?;
        for value in values {
            list.push(value)?;
        }
        list.finish()
    }

    /// The length, even of a range that is too long for a `usize` of 32 bits.
    #[inline]
    pub fn size(&self) -> u64 {
        if let Items::Run { len, .. } = self.0.items { len } else { self.len() as u64 }
    }

    /// For walking the list or storing its items. It saturates.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0.items {
            Items::Run { len, .. } => usize::try_from(*len).unwrap_or(usize::MAX),
            Items::Ints(ints) => ints.len(),
            Items::Mixed(values) => values.len(),
            Items::Vertices(figure) | Items::Cells(figure) => figure.vertices().len(),
        }
    }

    pub fn weight(&self) -> usize {
        self.0.weight
    }

    pub fn is_set(&self) -> bool {
        self.0.is_set
    }

    /// The item at an index below the length.
    #[inline]
    pub fn at(&self, index: usize) -> Value {
        match &self.0.items {
            Items::Run { first, .. } => {
                assert!(index < usize::MAX - 1, "a range is too long to walk to its end");
                Value::Int(first + index as i64)
            }
            Items::Ints(ints) => Value::Int(ints[index]),
            Items::Mixed(values) => values[index].clone(),
            Items::Vertices(graph) => Value::Int(graph.vertices()[index]),
            Items::Cells(board) => {
                let grid = board.grid().expect("a board has a grid");
                Value::pair(grid.cell(board.vertices()[index]))
            }
        }
    }

    /// The item at an index below the size.
    #[inline]
    pub fn nth(&self, index: u64) -> Value {
        match self.0.items {
            Items::Run { first, .. } => Value::Int(first + index as i64),
            _ => self.at(index as usize),
        }
    }

    pub fn last(&self) -> Option<Value> {
        self.size().checked_sub(1).map(|index| self.nth(index))
    }

    /// A user's index, which must be below the size.
    #[inline]
    pub fn index(&self, index: i64, place: &Span) -> Result<u64> {
        checked_index(index, self.size(), place)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The items, if they are integers that are stored one by one.
    #[inline]
    pub fn as_ints(&self) -> Option<&[i64]> {
        match &self.0.items {
            Items::Ints(ints) => Some(ints),
            Items::Vertices(graph) => Some(graph.vertices()),
            _ => None,
        }
    }

    /// The items, if not all are integers and they are stored one by one.
    #[inline]
    pub fn as_mixed(&self) -> Option<&[Value]> {
        if let Items::Mixed(mixed) = &self.0.items { Some(mixed) } else { None }
    }

    /// The items, if they are stored as a range and there are any.
    pub fn as_run(&self) -> Option<RangeInclusive<i64>> {
        match self.0.items {
            Items::Run { first, len: len @ 1.. } => Some(first..=first + (len - 1) as i64),
            _ => None,
        }
    }

    /// The items, which must be integers.
    pub fn ints(
        &self,
        place: &Span,
    ) -> Result<impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + use<'_>> {
        if let Items::Mixed(_) | Items::Cells(_) = &self.0.items {
            self.iter().try_for_each(|value| value.int(place).map(drop))?;
        }
        Ok(self.iter().map(|value| {
            if let Value::Int(int) = value { int } else { unreachable!("just checked") }
        }))
    }

    pub fn slice(&self, Range { start, end }: Range<u64>, budget: &Budget) -> Result<Self> {
        match (&self.0.items, end.saturating_sub(start)) {
            (_, len) if len == self.size() => Ok(self.clone()),
            (_, 0) => Self::of_ints(&[], budget),
            (Items::Run { first, .. }, len) => {
                Self::new(Items::Run { first: first + start as i64, len }, 1, 0, budget)
            }
            (Items::Ints(ints), _) => Self::of_ints(&ints[start as usize..end as usize], budget),
            _ => Self::collect((start..end).map(|index| self.nth(index)), budget),
        }
    }

    /// How many items of a set come before `value`.
    pub fn rank(&self, value: &Value) -> u64 {
        let (mut low, mut high) = (0, self.size());
        while low < high {
            let middle = low + (high - low) / 2;
            if self.nth(middle).order(value).is_lt() { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn contains(&self, value: &Value, budget: &Budget) -> Result<bool> {
        if self.is_set() {
            let index = self.rank(value);
            return Ok(index < self.size() && self.nth(index).order(value).is_eq());
        }
        budget.tick(self.size())?;
        Ok(self.iter().any(|item| item.order(value).is_eq()))
    }

    pub fn order(&self, other: &Self) -> Ordering {
        // Two ranges may be far too long to walk, and their first items settle it.
        let both_runs = self.as_run().is_some() && other.as_run().is_some();
        let pairs = self.iter().zip(other.iter()).take(if both_runs { 1 } else { usize::MAX });
        let first_difference = pairs.map(|(a, b)| a.order(&b)).find(|order| order.is_ne());
        first_difference.unwrap_or_else(|| self.size().cmp(&other.size()))
    }

    /// Ascending, and if `distinct` without repeats.
    pub fn sorted(&self, distinct: bool, budget: &Budget) -> Result<Self> {
        budget.tick(if self.is_set() { 0 } else { self.len() as u64 })?;
        let _copy = budget.lease(if self.is_set() { 0 } else { self.0.weight })?;
        match &self.0.items {
            Items::Ints(ints) if !self.is_set() => {
                let mut ints = ints.clone();
                ints.sort_unstable();
                if distinct {
                    ints.dedup();
                }
                drop(_copy);
                let bytes = ints.capacity() * size_of::<i64>();
                Self::new(Items::Ints(ints), 1, bytes, budget)
            }
            Items::Mixed(values) if !self.is_set() => {
                let mut values = values.to_vec();
                values.sort_unstable_by(Value::order);
                values.dedup_by(|a, b| distinct && a.order(b).is_eq());
                Self::collect(values, budget)
            }
            _ => Ok(self.clone()),
        }
    }
}

#[inline]
pub(super) fn checked_index(index: i64, len: u64, place: &Span) -> Result<u64> {
    let fitting = u64::try_from(index).ok().filter(|&index| index < len);
    fitting.ok_or_else(|| bad_index(index, len, place))
}

#[cold]
fn bad_index(index: i64, len: u64, place: &Span) -> Error {
    let error = Error::invalid(format!("index {index} is out of range for a list of length {len}"))
        .at(place);
    match index {
        ..0 => error.help("the last element is `xs[len(xs) - 1]`"),
        _ if index == len as i64 => {
            error.help("indices start at 0; `0..<len(xs)` leaves the length out")
        }
        _ => error,
    }
}

/// What a value adds to a list that holds it, if a list can.
fn depth_and_weight(value: &Value) -> Result<(u16, usize)> {
    Ok(match value {
        Value::List(list) if usize::from(list.0.depth) >= MAX_NESTING => {
            return Err(Error::limit(format!("lists are nested more than {MAX_NESTING} deep")));
        }
        Value::List(list) => (list.0.depth, list.0.weight),
        Value::Text(text) => (0, OVERHEAD + text.len()),
        Value::Board(figure) | Value::Graph(figure) => (0, OVERHEAD + figure.footprint()),
        Value::Endless(_) => {
            return Err(Error::invalid("a list cannot hold an endless set")
                .help("cut it short with `upto(SET, max)`"));
        }
        Value::Int(_) | Value::Bool(_) => (0, 0),
    })
}

/// Makes a list item by item, within the budget.
pub(crate) struct ListBuilder<'a> {
    budget: &'a Budget,
    /// The items, until one is not an integer.
    ints: MeteredVec<i64>,
    mixed: MeteredVec<Value>,
    depth: u16,
    inner_weight: usize,
    inner_lease: Lease,
}

impl<'a> ListBuilder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (ints, mixed, inner_lease) = Default::default();
        Self { budget, ints, mixed, depth: 1, inner_weight: 0, inner_lease }
    }

    /// Refuses at once a length that cannot fit.
    pub fn expect(&mut self, len: usize) -> Result<()> {
        self.budget.lease(len.saturating_mul(size_of::<i64>())).map(drop)
    }

    #[inline]
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.budget.tick(1)?;
        match value {
            Value::Int(int) if self.mixed.is_empty() => self.ints.push(int, self.budget),
            _ => self.push_mixed(value),
        }
    }

    fn push_mixed(&mut self, value: Value) -> Result<()> {
        for int in std::mem::take(&mut self.ints).into_vec() {
            self.mixed.push(Value::Int(int), self.budget)?;
        }
        let (depth, weight) = depth_and_weight(&value)?;
        self.depth = self.depth.max(depth + 1);
        self.inner_weight += weight;
        self.inner_lease.cover(self.inner_weight, self.budget)?;
        self.mixed.push(value, self.budget)
    }

    pub fn extend(&mut self, list: &List) -> Result<()> {
        self.expect(list.len())?;
        list.iter().try_for_each(|item| self.push(item))
    }

    pub fn finish(self) -> Result<List> {
        drop(self.inner_lease);
        if self.mixed.is_empty() {
            let mut ints = SmallVec::from_vec(self.ints.into_vec());
            if ints.len() <= ints.inline_size() {
                ints.shrink_to_fit();
            }
            let bytes = ints.capacity() * size_of::<i64>();
            return List::new(Items::Ints(ints), 1, bytes, self.budget);
        }
        let mut values = self.mixed.into_vec();
        values.shrink_to_fit();
        let bytes = size_of::<Mixed>() + size_of_val(&*values) + self.inner_weight;
        let mixed = Box::new(Mixed { values, index: LazyIndex::default() });
        List::new(Items::Mixed(mixed), self.depth, bytes, self.budget)
    }
}
