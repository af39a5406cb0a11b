//! Changes a list where it lies if nothing else holds it, and otherwise a copy.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Items, List, OVERHEAD, Shared, Value, depth_and_weight};
use crate::base::error::Result;
use crate::base::limits::Budget;

pub(crate) enum Edit {
    /// Puts these items in the place of those.
    Splice(Range<usize>, SmallVec<[Value; 1]>),
    /// Drops all items but these.
    Keep(Range<usize>),
    /// Changes the list that is the item at this index.
    Inside(usize, Vec<Edit>),
}

impl List {
    /// Whether the two are one in memory.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Replaces the item at `index` or, with none, adds one. It does nothing, and gives `false`,
    /// unless this is a list of integers that is not shared and has the room.
    #[inline]
    pub fn put_in_place(&mut self, index: Option<usize>, int: i64) -> bool {
        let Some(Shared { items: Items::Ints(ints), is_set, weight, .. }) =
            Arc::get_mut(&mut self.0)
        else {
            return false;
        };
        let at = index.unwrap_or(ints.len());
        match index {
            Some(_) if at < ints.len() => ints[at] = int,
            None if at < ints.capacity() => {
                ints.push(int);
                *weight = OVERHEAD + size_of_val(&ints[..]);
            }
            _ => return false,
        }
        *is_set = *is_set
            && (at == 0 || ints[at - 1] < int)
            && ints.get(at + 1).is_none_or(|&next| int < next);
        true
    }

    pub fn edit(&mut self, edit: &Edit, budget: &Budget) -> Result<()> {
        match edit {
            Edit::Splice(at, items) => self.splice(at.clone(), items, budget),
            Edit::Keep(kept) => {
                let is_own = Arc::strong_count(&self.0) == 1 && self.as_run().is_none();
                if is_own && kept.len() > self.len() / 2 {
                    self.splice(kept.end..self.len(), &[], budget)?;
                    return self.splice(0..kept.start, &[], budget);
                }
                *self = self.slice(kept.start as u64..kept.end as u64, budget)?;
                Ok(())
            }
            &Edit::Inside(index, ref edits) => {
                let Value::List(mut inner) = self.at(index) else { unreachable!("it was a list") };
                // This list must let go of the inner one while that changes.
                self.splice(index..index + 1, &[Value::Bool(false)], budget)?;
                let edited = edits.iter().try_for_each(|edit| inner.edit(edit, budget));
                self.splice(index..index + 1, &[inner.into()], budget).and(edited)
            }
        }
    }

    fn splice(&mut self, at: Range<usize>, new: &[Value], budget: &Budget) -> Result<()> {
        let moved = if at.len() == new.len() { 0 } else { self.len() - at.end };
        budget.tick(1 + (new.len() + moved / 64) as u64)?;
        if at.is_empty() && new.is_empty() {
            return Ok(());
        }
        let is_set = self.is_set() && self.ascends_with(&at, new);
        if !self.splice_in_place(at.clone(), new, is_set, budget)? {
            let after = (at.end..self.len()).map(|index| self.at(index));
            let items = self.iter().take(at.start).chain(new.iter().cloned()).chain(after);
            *self = Self::collect(items, budget)?;
        }
        Ok(())
    }

    fn ascends_with(&self, at: &Range<usize>, new: &[Value]) -> bool {
        let before = at.start.checked_sub(1).map(|index| self.at(index));
        let after = (at.end < self.len()).then(|| self.at(at.end));
        before.iter().chain(new).chain(&after).is_sorted_by(|a, b| a.order(b).is_lt())
    }

    /// `false` if the list is shared, or must be stored in another way afterwards.
    fn splice_in_place(
        &mut self,
        at: Range<usize>,
        new: &[Value],
        is_set: bool,
        budget: &Budget,
    ) -> Result<bool> {
        let len = self.len() - at.len() + new.len();
        let room = |capacity: usize| if len <= capacity { capacity } else { len + len / 2 };
        let as_int = |item: &Value| if let Value::Int(int) = *item { Some(int) } else { None };
        let Some(shared) = Arc::get_mut(&mut self.0) else { return Ok(false) };
        match &mut shared.items {
            Items::Ints(ints) if new.iter().all(|item| as_int(item).is_some()) => {
                let (capacity, new) = (room(ints.capacity()), new.iter().filter_map(as_int));
                shared.lease.cover(OVERHEAD + capacity * size_of::<i64>(), budget)?;
                shared.weight = OVERHEAD + len * size_of::<i64>();
                if len == ints.len() {
                    ints[at].iter_mut().zip(new).for_each(|(old, new)| *old = new);
                } else {
                    ints.reserve_exact(capacity - ints.len());
                    ints.drain(at.clone());
                    ints.insert_from_slice(at.start, &new.collect::<SmallVec<[i64; 2]>>());
                }
            }
            Items::Mixed(mixed) => {
                // Looking onwards first finds another at once when a list is filled in order.
                let (before, after) = (&mixed.values[..at.start], &mixed.values[at.end..]);
                let nearest = after.first().into_iter().chain(before.last());
                let mut kept = new.iter().chain(nearest).chain(after).chain(before.iter().rev());
                if kept.all(|item| as_int(item).is_some()) {
                    return Ok(false);
                }
                let (mut depth, mut weight) = (shared.depth, shared.weight);
                for item in new {
                    let (its_depth, its_weight) = depth_and_weight(item)?;
                    depth = depth.max(its_depth + 1);
                    weight += size_of::<Value>() + its_weight;
                }
                for item in &mixed.values[at.clone()] {
                    weight -= size_of::<Value>() + depth_and_weight(item)?.1;
                }
                let capacity = room(mixed.values.capacity());
                shared.lease.cover(weight + (capacity - len) * size_of::<Value>(), budget)?;
                (shared.depth, shared.weight) = (depth, weight);
                mixed.values.reserve_exact(capacity - mixed.values.len());
                mixed.values.splice(at, new.iter().cloned());
                mixed.index = Default::default();
            }
            _ => return Ok(false),
        }
        shared.is_set = is_set;
        Ok(true)
    }
}
