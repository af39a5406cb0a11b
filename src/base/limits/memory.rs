//! Memory is leased from a shared meter before it is allocated, so a refusal comes in time.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Budget, machine};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;

/// Anything smaller is not worth an atomic operation. Whoever keeps many such things counts them.
const UNMETERED_BYTES: usize = 1024;

#[derive(Debug)]
pub(super) struct Meter {
    limit: usize,
    used: AtomicUsize,
}

impl Meter {
    pub fn new(limit: Option<usize>) -> Arc<Self> {
        Arc::new(Self {
            limit: limit.unwrap_or_else(machine::default_memory),
            used: AtomicUsize::new(0),
        })
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.used.load(Ordering::Relaxed))
    }

    fn take(&self, bytes: usize) -> Result<()> {
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.limit);
        match self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits) {
            Ok(_) => Ok(()),
            Err(_) => {
                let limit = size_in_words(self.limit);
                let error = Error::out_of_memory(format!(
                    "this needs more memory than the limit of {limit}"
                ));
                Err(if could_ever_fit(bytes) { error.remedy(Remedy::MoreMemory) } else { error })
            }
        }
    }
}

/// Whether any machine that a user is likely to find has so much memory.
pub(crate) fn could_ever_fit(bytes: usize) -> bool {
    (bytes as u64) < 1 << 40 && bytes < usize::MAX
}

fn size_in_words(bytes: usize) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|&(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => {
            format!("{} {unit}", (bytes as f64 / f64::from(1 << shift) * 10.0).round() / 10.0)
        }
        None => format!("{bytes} bytes"),
    }
}

/// A share of the memory budget, given back when dropped.
#[derive(Debug, Default)]
pub(crate) struct Lease {
    meter: Option<Arc<Meter>>,
    bytes: usize,
}

impl Lease {
    /// Makes the share exactly `bytes`, or leaves it as it is and refuses.
    #[inline]
    pub fn resize(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        if self.meter.is_none() && bytes <= UNMETERED_BYTES {
            return Ok(());
        }
        let meter = self.meter.get_or_insert_with(|| Arc::clone(&budget.limits().meter));
        match bytes.checked_sub(self.bytes) {
            Some(more) => meter.take(more)?,
            None => drop(meter.used.fetch_sub(self.bytes - bytes, Ordering::Relaxed)),
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Makes the share at least `bytes`, with room to spare so that most calls cost nothing.
    #[inline]
    pub fn cover(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        if bytes <= self.bytes {
            return Ok(());
        }
        self.resize(bytes.saturating_add(bytes / 16), budget)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(meter) = &self.meter {
            meter.used.fetch_sub(self.bytes, Ordering::Relaxed);
        }
    }
}

/// A vector that leases its capacity.
#[derive(Debug)]
pub(crate) struct MeteredVec<T> {
    items: Vec<T>,
    lease: Lease,
}

impl<T> Default for MeteredVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), lease: Lease::default() }
    }
}

impl<T> MeteredVec<T> {
    /// Makes room for `more` items.
    #[inline]
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        if more <= self.items.capacity() - self.items.len() {
            return Ok(());
        }
        self.grow(self.items.len().saturating_add(more), budget)
    }

    #[cold]
    fn grow(&mut self, needed: usize, budget: &Budget) -> Result<()> {
        // Large vectors grow gently, so that little of the budget goes to spare capacity.
        let old = self.items.capacity();
        let spare = if old * size_of::<T>() < 1 << 20 { old.max(8) } else { old / 4 };
        let capacity = needed.max(old + spare);
        self.lease.resize(capacity.saturating_mul(size_of::<T>()), budget)?;
        self.items.try_reserve_exact(capacity - self.items.len()).map_err(|_| {
            Error::limit("this needs more memory than the machine has")
                .help("ask about a smaller position")
        })
    }

    #[inline]
    pub fn push(&mut self, item: T, budget: &Budget) -> Result<()> {
        self.reserve(1, budget)?;
        self.items.push(item);
        Ok(())
    }

    /// Refuses at once an iterator that is known to be too long.
    pub fn collect(items: impl IntoIterator<Item = T>, budget: &Budget) -> Result<Self> {
        let (items, mut all) = (items.into_iter(), Self::default());
        all.reserve(items.size_hint().0, budget)?;
        for item in items {
            all.push(item, budget)?;
        }
        budget.tick(all.len() as u64 / 4).map(|()| all)
    }

    pub fn sort_and_dedup(&mut self, budget: &Budget) -> Result<()>
    where
        T: Ord,
    {
        self.items.sort_unstable();
        self.items.dedup();
        budget.tick(1 + self.len() as u64)
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// The items, which no longer count against the budget.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }
}

impl<T: Clone> MeteredVec<T> {
    /// `len` copies of `item`.
    pub fn filled(len: usize, item: T, budget: &Budget) -> Result<Self> {
        let mut filled = Self::default();
        filled.resize(len, item, budget)?;
        Ok(filled)
    }

    pub fn resize(&mut self, len: usize, item: T, budget: &Budget) -> Result<()> {
        self.reserve(len.saturating_sub(self.items.len()), budget)?;
        self.items.resize(len, item);
        Ok(())
    }

    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T], budget: &Budget) -> Result<()> {
        self.reserve(items.len(), budget)?;
        self.items.extend_from_slice(items);
        Ok(())
    }
}

impl<T> Deref for MeteredVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for MeteredVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn memory_comes_back_when_its_holder_is_dropped() {
        let budget = Budget::new(Limits::default().with_memory(1 << 20));
        let first = MeteredVec::filled(700_000, 0u8, &budget).unwrap();
        assert!(MeteredVec::filled(700_000, 0u8, &budget).is_err());
        drop(first);
        assert_eq!(budget.memory_left(), 1 << 20);
    }
}
