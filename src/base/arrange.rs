//! Stable sorting for code that is not hot. The standard sorts are compiled anew for each call, at
//! some kilobytes a time, and these all share one.

use std::cmp::Ordering;

pub(crate) trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Asks once for each item's key, in order.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    let (mut place_of, mut item_at) = (order.clone(), order.clone());
    order.sort_by(|&a, &b| compare(a, b));
    for (place, wanted) in order.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*wanted], item_at[place]);
        (place_of[displaced], item_at[from], *wanted) = (from, displaced, from);
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Arrange;

    proptest! {
        #![proptest_config(crate::testing::cases(100))]

        #[test]
        fn it_is_the_standard_stable_sort(mut pairs: Vec<(u8, u8)>) {
            let (mut by_key, mut whole) = (pairs.clone(), pairs.clone());
            by_key.arrange_by_key(|pair| pair.0 % 8);
            pairs.sort_by_key(|pair| pair.0 % 8);
            prop_assert_eq!(&by_key, &pairs);
            whole.arrange();
            pairs.sort();
            prop_assert_eq!(whole, pairs);
        }
    }
}
