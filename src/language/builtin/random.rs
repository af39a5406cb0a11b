//! The functions of a `generate` block. What each draws, and in what order, is the same in every
//! release.

use super::Call;
use crate::base::error::{Error, Result};
use crate::base::number::saturating_usize;
use crate::language::eval::Value;

pub(super) fn between(call: &mut Call) -> Result<Value> {
    let (low, high) = (call.int(0)?, call.int(1)?);
    if high < low {
        return Err(Error::invalid(format!("there is no number from {low} up to {high}")));
    }
    let offset = call.evaluator.oracle()?.random(high.abs_diff(low));
    Ok(Value::Int(low.wrapping_add_unsigned(offset)))
}

pub(super) fn choice(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    let last = list.size().checked_sub(1);
    let last = last.ok_or_else(|| Error::invalid("an empty list has nothing to choose"))?;
    Ok(list.nth(call.evaluator.oracle()?.random(last)))
}

/// Fisher and Yates's method, from the last place down.
pub(super) fn shuffled(call: &mut Call) -> Result<Value> {
    let list = call.list(0)?;
    let _lease = call.budget().lease(list.len().saturating_mul(size_of::<usize>()))?;
    let mut order: Vec<usize> = (0..list.len()).collect();
    for place in (1..order.len()).rev() {
        call.budget().tick(1)?;
        order.swap(place, index_up_to(place, call)?);
    }
    call.list_of(order.into_iter().map(|index| list.at(index)))
}

fn index_up_to(last: usize, call: &mut Call) -> Result<usize> {
    Ok(saturating_usize(call.evaluator.oracle()?.random(last as u64)))
}
