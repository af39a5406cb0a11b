use fearless_simd::Level;
use proptest::prelude::*;

use super::census::Extent;
use super::kernel::kernel;
use super::moves::Moves;
use super::options::option_values;
use super::sliced::Sliced;
use super::testing::{amounts, check_option_values, for_each_option, prefix, row_of, world};
use crate::base::limits::Budget;
use crate::base::values::{Values, with_row};
use crate::engine::shape::{Amounts, Family, HeapShape, Kind};
use crate::testing::{self, cases};

fn level() -> impl Strategy<Value = Level> {
    prop::sample::select(testing::levels())
}

fn split(amounts: Amounts, least_part: i64, unequal: bool) -> Kind {
    Kind::Split { amounts, parts: (2..=2).into(), least_part, unequal }
}

/// Mostly like octal codes, sometimes with amounts far apart or parts that must be large.
fn kinds() -> impl Strategy<Value = Vec<Kind>> {
    let amounts = |least: i64| {
        let amount = prop_oneof![12 => least..6, 2 => least..70, 1 => least..2500];
        prop::collection::vec(amount, 1..3)
            .prop_map(|amounts| Amounts::Runs(amounts.into_iter().map(|k| k..=k).collect()))
    };
    let least = || prop_oneof![12 => Just(1), 3 => 1..5_i64, 1 => 1..500_i64];
    let splits = (amounts(0), least(), any::<bool>())
        .prop_map(|(amounts, least_part, unequal)| split(amounts, least_part, unequal));
    let takes = (amounts(1), least()).prop_map(|(amounts, least)| Kind::Take { amounts, least });
    (prop::collection::vec(splits, 1..3), prop::collection::vec(takes, 0..3))
        .prop_map(|(splits, takes)| [splits, takes].concat())
}

fn shape(kinds: &[Kind], settled_from: usize) -> HeapShape {
    let families = kinds.iter().map(|kind| Family { kind: kind.clone(), line: 1 }).collect();
    HeapShape { lowest: 0, highest: i64::MAX, settled_from: settled_from as i64, families }
}

fn by_every_move(kinds: &[Kind], prefix: &[u64], len: usize) -> Vec<u64> {
    let (mut row, mut seen_at) = (prefix.to_vec(), vec![usize::MAX; 1 << 18]);
    for heap in prefix.len()..len {
        for kind in kinds {
            for_each_option(kind, &row, &mut |value| seen_at[value as usize] = heap);
        }
        row.push(seen_at.iter().take_while(|&&at| at == heap).count() as u64);
    }
    row
}

fn first_difference(values: &Values, expected: &[u64]) -> Option<usize> {
    (0..values.len()).find(|&heap| expected.get(heap) != Some(&values.at(heap)))
}

/// Resumes after `expected[..known]`, and extends in uneven steps. Gives what the kernel says it did.
#[track_caller]
fn check_kernel(level: Level, shape: &HeapShape, expected: &[u64], known: usize) -> String {
    let (world, len) = (world(), expected.len());
    let (mut kernel, mut values) =
        (kernel(shape, level).unwrap(), row_of(&expected[..known], &world));
    for stop in [len / 3, len / 3 + 1, len / 2, len] {
        kernel.extend(&mut values, stop, &world).unwrap();
        assert_eq!(values.len(), stop.max(known));
    }
    assert_eq!(first_difference(&values, expected), None);
    kernel.describe()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_kernel_finds_the_value_of_every_heap(
        level in level(),
        kinds in kinds(),
        prefix in prefix(1..8),
        known in prop_oneof![Just(8), 8..3000_usize],
    ) {
        let expected = by_every_move(&kinds, &prefix, 3500);
        check_kernel(level, &shape(&kinds, prefix.len()), &expected, known);
    }

    /// Short tables would otherwise never have wide blocks, sliding bitmaps or distant windows.
    #[test]
    fn a_stage_is_right_whatever_its_sizes(
        level in level(),
        kinds in kinds(),
        prefix in prefix(1..4),
        known in 700..4200_usize,
        reach in prop_oneof![0..600_usize, 0..9000_usize],
        width in prop::sample::select(vec![512, 1024, 2048]),
    ) {
        let prefix: Vec<_> = prefix.iter().map(|value| value % 512).collect();
        let (world, expected) = (world(), by_every_move(&kinds, &prefix, known + 2 * width + 100));
        let extent = Extent { values: *expected.iter().max().unwrap() as usize + 1, reach, width };
        let moves = Moves::of(&shape(&kinds, prefix.len())).unwrap();
        let mut values = row_of(&expected, &world);
        with_row!(&mut values, row => {
            row.truncate(known);
            let mut stage = Sliced::new(level, row, extent, &moves, world.budget()).unwrap();
            while row.len() < expected.len() {
                prop_assert!(stage.fill_block(row, expected.len(), &moves, world.budget()).unwrap());
            }
        });
        prop_assert_eq!(first_difference(&values, &expected), None);
    }

    #[test]
    fn one_family_reaches_the_values_of_its_splits(
        level in level(),
        amounts in amounts(),
        least_part in 1..4_usize,
        unequal: bool,
        row in prefix(300..301),
        first in 0..250_usize,
    ) {
        let options = option_values(level, &amounts, least_part, unequal);
        check_option_values(options, &split(amounts, least_part as i64, unequal), &row, first);
    }
}

#[test]
fn values_widen_past_eight_bits_within_a_stage() {
    let kinds = [split(Amounts::Runs((2..=2).into()), 1, false)];
    let expected = by_every_move(&kinds, &[0], 12_000);
    assert!(expected.iter().any(|&value| value > 255));
    check_kernel(Level::new(), &shape(&kinds, 1), &expected, 1);
}

#[test]
fn values_widen_past_sixteen_bits() {
    // Beside the heaps of the first half, those of the second make every value below 2^16.
    let prefix: Vec<u64> =
        (0..=1 << 17).map(|heap| if heap <= 1 << 16 { heap % (1 << 16) } else { 0 }).collect();
    let kinds = [split(Amounts::Runs((0..=0).into()), 1, false)];
    let expected = by_every_move(&kinds, &prefix, prefix.len() + 4);
    assert_eq!(expected[prefix.len()], 1 << 16);
    check_kernel(Level::new(), &shape(&kinds, prefix.len()), &expected, prefix.len());
}

#[test]
fn a_period_is_used_once_it_is_proved() {
    let amounts = || Amounts::Runs((1..=2).into());
    let kayles = [Kind::Take { amounts: amounts(), least: 0 }, split(amounts(), 1, false)];
    let (shape, expected) = (shape(&kayles, 1), by_every_move(&kayles, &[0], 2000));
    check_kernel(Level::new(), &shape, &expected, 1);
    let (moves, budget) = (Moves::of(&shape).unwrap(), Budget::default());
    let proved = |len: usize| {
        let mut values = Values::default();
        expected[..len].iter().for_each(|&value| values.push(value, &budget).unwrap());
        super::period::proved_period(&values, &moves, &budget).unwrap()
    };
    assert_eq!([proved(150), proved(2000)], [None, Some(12)]);
}

#[test]
fn a_long_repetition_that_breaks_is_not_taken_for_a_period() {
    // Flammenkamp's tables give 0.127 the period 4 from heap 46578 on. It seems to start earlier.
    let values = testing::values(&mut testing::solver("octal 0.127"), &[100_000]).unwrap();
    assert_eq!((0..values.len() - 4).rfind(|&heap| values[heap] != values[heap + 4]), Some(46_577));
}
