use proptest::prelude::*;
use proptest::sample::select;

use super::{Extent, Key, Ranks};
use crate::testing::{cases, levels};

fn key(first: usize, items: &[u8]) -> Key {
    let mut key = [0; 4];
    for (at, &item) in (first..).zip(items) {
        key[at / 8] |= u64::from(item) << (at % 8 * 8);
    }
    key
}

fn count(lists: &[&[u8]]) -> usize {
    Ranks::of(&Extent::of(lists.iter().map(|items| key(3, items))), usize::MAX).unwrap().1
}

#[test]
fn piles_bags_and_staircases_leave_no_rank_unused() {
    assert_eq!(count(&[&[4, 0, 2], &[0, 6, 0]]), 5 * 7 * 3);
    // Ten of twenty steps go down, and six items of a bag lie between twenty bars.
    assert_eq!(count(&[&[10; 10], &[0; 10], &[9, 8, 7, 6, 5, 4, 3, 2, 1, 0]]), 184_756);
    assert_eq!(count(&[&[20; 6], &[0, 1, 2, 3, 4, 5]]), 230_230);
    // The diagrams inside a staircase are counted by a Catalan number.
    assert_eq!(count(&[&[4, 3, 2, 1], &[0; 4]]), 42);
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_rank_belongs_to_one_key(
        lists in (1..=30usize, select(vec![1, 2, 6, 255u8])).prop_flat_map(|(len, most)| {
            let len = len.min(40 / most.ilog2().max(1).pow(2) as usize + 2);
            prop::collection::vec(prop::collection::vec(0..=most, len), 4..40)
        }),
        order in 0..3,
        first in 2..32usize,
        level in select(levels()),
    ) {
        let keys: Vec<Key> = (lists.into_iter())
            .map(|mut items| {
                match order {
                    0 => items.sort(),
                    1 => items.sort_by(|a, b| b.cmp(a)),
                    _ => {}
                }
                key(first.min(32 - items.len()), &items)
            })
            .collect();
        let (ranked, others) = keys.split_at(keys.len() / 2);
        let Some((mut ranks, len)) = Ranks::of(&Extent::of(ranked.iter().copied()), 1 << 20) else {
            return Ok(());
        };
        ranks.level = level;
        for rank in (0..len).step_by(len / 50 + 1).chain([len - 1]) {
            prop_assert_eq!(ranks.number(&ranks.key(rank as u32)), rank);
        }
        prop_assert!(ranked.iter().all(|key| ranks.number(key) < len));
        for key in others.iter().chain(ranked).filter(|key| ranks.number(key) != usize::MAX) {
            prop_assert_eq!(ranks.key(ranks.number(key) as u32), *key);
        }
        let mut array = vec![0; len];
        ranked.iter().zip(1..).for_each(|(key, mark)| array[ranks.number(key)] = mark);
        for keys in [ranked, &keys] {
            let (mut pairs, mut marks) = (vec![[0; 16]; keys.len()], vec![99; keys.len()]);
            let is_done = ranks.look_up(keys, &mut pairs, &array, &mut marks);
            let each = keys.iter().map(|key| array.get(ranks.number(key)).copied());
            prop_assert_eq!(is_done.then_some(marks), each.collect::<Option<Vec<_>>>());
        }
    }
}
