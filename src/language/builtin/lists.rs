//! The functions that make lists.

use super::Call;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::number::{self, saturating_usize};
use crate::language::eval::{Endless, List, ListBuilder, Recipe, Value};

/// The list that `find` makes by factorising the argument.
pub(super) fn factorised(call: &mut Call, find: fn(u64) -> Vec<u64>) -> Result<Value> {
    let n = call.natural(0)?;
    call.budget().tick(number::factorising_steps(n))?;
    call.list_of(find(n).into_iter().map(|factor| Value::Int(factor as i64)))
}

pub(super) fn digits(call: &mut Call) -> Result<Value> {
    let n = call.int(0)?;
    let base = if call.count() > 1 { call.int(1)? } else { 10 };
    let shifted = std::iter::successors(Some(n), |rest| Some(rest / base).filter(|&rest| rest > 0));
    let lowest_first: Vec<i64> = shifted.map(|rest| rest % base).collect();
    call.list_of(lowest_first.into_iter().rev().map(Value::Int))
}

pub(super) fn powers(call: &mut Call) -> Result<Value> {
    Endless::value(Recipe::Powers(call.int(0)?))
}

pub(super) fn upto(call: &mut Call) -> Result<Value> {
    let (set, most) = (call.value(0)?, call.int(1)?);
    Ok(call.evaluator.members_between(&set, i64::MIN, most, call.place(0))?.into())
}

pub(super) fn positive_members(call: &mut Call) -> Result<Value> {
    let (set, most) = (call.value(0)?, call.int(1)?);
    Ok(call.evaluator.positive_members(call.function, &set, most, call.place(0))?.into())
}

pub(super) fn repeat(call: &mut Call) -> Result<Value> {
    let (item, count) = (call.value(0)?, call.natural(1)?);
    call.list_of(std::iter::repeat_n(item, saturating_usize(count)))
}

pub(super) fn sorted(call: &mut Call) -> Result<Value> {
    Ok(call.list(0)?.sorted(false, call.budget())?.into())
}

pub(super) fn reversed(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    call.list_of(list.iter().rev())
}

pub(super) fn enumerate(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    let indices = List::range(0..=list.size() as i64 - 1, call.budget())?;
    Ok(rows_of(&[indices, list], call.budget())?.into())
}

pub(super) fn zip(call: &mut Call) -> Result<Value> {
    let lists: Vec<List> = (0..call.count()).map(|at| call.list(at)).collect::<Result<_>>()?;
    Ok(rows_of(&lists, call.budget())?.into())
}

/// The list with one element removed, or replaced if there is a third argument.
pub(super) fn edited(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    let index = saturating_usize(list.index(call.int(1)?, call.place(1))?);
    let replacement = (call.count() > 2).then(|| call.value(2)).transpose()?;
    let after = (index.saturating_add(1)..list.len()).map(|index| list.at(index));
    call.list_of(list.iter().take(index).chain(replacement).chain(after))
}

pub(super) fn subsets(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    let size = (call.count() > 1).then(|| call.natural(1)).transpose()?;
    Ok(choices(&list, size.map(saturating_usize), call.budget())?.into())
}

/// As long as the shortest.
fn rows_of(lists: &[List], budget: &Budget) -> Result<List> {
    let len = lists.iter().map(List::len).min().unwrap_or(0);
    let mut rows = ListBuilder::new(budget);
    rows.expect(len)?;
    for index in 0..len {
        rows.push(List::collect(lists.iter().map(|list| list.at(index)), budget)?.into())?;
    }
    rows.finish()
}

/// Every choice of elements, or of `size` of them, each in the list's order. For an ascending list
/// they come in ascending order.
fn choices(list: &List, size: Option<usize>, budget: &Budget) -> Result<List> {
    let mut all = ListBuilder::new(budget);
    all.expect(count_subsets(list.len(), size))?;
    all.expect(size.filter(|&size| size <= list.len()).unwrap_or(0))?;
    let mut chosen: Vec<usize> = Vec::new();
    let mut next = 0;
    loop {
        if size.is_none_or(|size| size == chosen.len()) {
            all.push(List::collect(chosen.iter().map(|&index| list.at(index)), budget)?.into())?;
        }
        // Extend the choice if that can still lead somewhere, and otherwise advance its last index.
        while size.map_or(next >= list.len(), |size| {
            chosen.len() == size || size - chosen.len() > list.len() - next
        }) {
            let Some(last) = chosen.pop() else { return all.finish() };
            next = last + 1;
        }
        budget.tick(1)?;
        chosen.push(next);
        next += 1;
    }
}

/// Saturates.
fn count_subsets(len: usize, size: Option<usize>) -> usize {
    let count = match size {
        None => u32::try_from(len).ok().and_then(|len| 1usize.checked_shl(len)),
        Some(size) if size > len => Some(0),
        Some(size) => (0..size.min(len - size))
            .try_fold(1usize, |count, taken| Some(count.checked_mul(len - taken)? / (taken + 1))),
    };
    count.unwrap_or(usize::MAX)
}
