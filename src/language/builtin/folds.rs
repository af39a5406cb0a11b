//! The functions that boil a list of any values down to one.

use std::cmp::Ordering;

use super::Call;
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::check::mismatch;
use crate::language::eval::{BREAK, CONTINUE, Value};

pub(super) fn len(call: &mut Call) -> Result<Value> {
    if call.comprehension().is_none() {
        return Ok(Value::Int(call.list(0)?.size() as i64));
    }
    let mut count = 0;
    call.for_each_item(&mut |_, _| {
        count += 1;
        CONTINUE
    })?;
    Ok(Value::Int(count))
}

/// `settling` as soon as an item is, and otherwise its opposite.
pub(super) fn settled_by(call: &mut Call, settling: bool) -> Result<Value> {
    let mut last = !settling;
    call.for_each_item(&mut |item, place| {
        last = item.truth(place)?;
        if last == settling { BREAK } else { CONTINUE }
    })?;
    Ok(Value::Bool(last))
}

pub(super) fn least(call: &mut Call) -> Result<Value> {
    extreme(call, Ordering::Less)
}

pub(super) fn greatest(call: &mut Call) -> Result<Value> {
    extreme(call, Ordering::Greater)
}

fn extreme(call: &mut Call, better: Ordering) -> Result<Value> {
    let mut best: Option<Value> = None;
    let mut consider = |item: Value, place: &Span| {
        if let Some(best) = best.as_ref().filter(|best| best.value_type() != item.value_type()) {
            return Err(mismatch(best.value_type(), item.value_type(), place).label(item.brief()));
        }
        let item = item.finite(place)?;
        if best.as_ref().is_none_or(|best| item.order(best) == better) {
            best = Some(item);
        }
        CONTINUE
    };
    match call.comprehension().is_none().then(|| call.list(0)).transpose()? {
        None => call.for_each_item(&mut consider)?,
        Some(set) if set.is_set() && better.is_lt() => best = set.iter().next(),
        Some(set) if set.is_set() => best = set.last(),
        Some(list) => call.for_each_of(&list, &mut consider)?,
    }
    best.ok_or_else(|| Error::invalid("an empty list has no least or greatest element"))
}
