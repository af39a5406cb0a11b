//! Every kernel must agree with the definition.

use proptest::prelude::*;

use super::choose;
use crate::base::values::Values;
use crate::engine::shape::HeapShape;
use crate::language::program::Symbols;
use crate::testing::{self, heap_rules, reference, solver, values};

#[track_caller]
fn assert_agrees(rules: &str, last: i64) {
    assert_eq!(
        values(&mut solver(rules), &[last]),
        values(&mut reference(rules), &[last]),
        "{rules}"
    );
}

/// The definition again, for tables too long for the reference engine.
fn subtraction_game(amounts: &[usize], len: usize) -> Vec<u64> {
    let mut table: Vec<u64> = Vec::new();
    for heap in 0..len {
        let mut reached = vec![false; amounts.len() + 1];
        amounts
            .iter()
            .filter(|&&amount| amount <= heap)
            .for_each(|amount| reached[table[heap - amount] as usize] = true);
        table.push(reached.iter().take_while(|&&reached| reached).count() as u64);
    }
    table
}

/// Runs the kernel on the best and on the portable instructions, from a prefix, in uneven steps.
fn assert_fixed_set(amounts: &[usize], prefix: usize, len: usize) {
    let expected = subtraction_game(amounts, len);
    let world = solver(&format!("take-from-set {amounts:?}")).analysis.world;
    let shape = HeapShape::of(&world, Symbols::MAIN).unwrap().unwrap();
    for level in testing::levels() {
        let (mut kernel, mut table) =
            (choose::of_sources(&shape, level).unwrap(), Values::default());
        expected[..prefix].iter().for_each(|&value| table.push(value, world.budget()).unwrap());
        for stop in [len / 3, len / 3 + 1, len] {
            kernel.extend(&mut table, stop, &world).unwrap();
        }
        assert_eq!((0..len).find(|&heap| table.at(heap) != expected[heap]), None, "{amounts:?}");
    }
}

proptest! {
    #![proptest_config(testing::cases(400))]

    #[test]
    fn random_rules_agree_with_the_reference_in_values_and_errors(rules in heap_rules()) {
        assert_agrees(&rules, 32);
    }
}

proptest! {
    #![proptest_config(testing::cases(12))]

    #[test]
    fn fixed_sets_agree_across_blocks(amounts in prop::collection::vec(prop_oneof![1..70usize, 60..600usize, 500..9000usize, 9000..50_000usize], 1..40), prefix in 0..9000usize) {
        assert_fixed_set(&amounts, prefix, 150_000);
    }
}

#[test]
fn fixed_sets_agree_when_values_outgrow_a_word_and_then_the_planes() {
    for largest in [150, 900] {
        let amounts: Vec<usize> = (1..largest)
            .filter(|amount| amount % 13 != 0 && amount % 29 != 0 || amount % 130 == 0)
            .collect();
        assert_fixed_set(&amounts, 0, 6000);
    }
    let sparse: Vec<usize> = (1..2500)
        .filter(|amount| amount * amount % 11 < 5 && amount % 11 != 0 || amount % 33 == 0)
        .collect();
    assert_fixed_set(&sparse, 0, 6000);
}

#[test]
fn fixed_sets_agree_when_blocks_are_shared_among_threads() {
    let squares: Vec<usize> = (1..450).map(|root| root * root).collect();
    assert_fixed_set(&squares, 0, 200_000);
}

#[test]
fn longer_tables_agree_with_the_reference() {
    let games = [
        ("take-from-set squares", 6000),
        ("game g(n in 300..) { take-from-set {2, 70, 600} union powers(3) }", 5000),
        ("take-from-set 1..n / 2", 700),
        ("take-from-set (1..) except {4, 9, 26}; take-from-set {9}", 400),
        ("take-from-set {3..40, 90..130}; take-from-set cubes", 1500),
        ("take-from-set divisors(n) except {n}", 20_000),
        ("move to d for d in divisors(n) if d < n; take-from-set {1}", 9000),
        ("split-into-two smaller", 140),
        ("take-from-set {k * (10 - k) for k in 1..}", 40),
    ];
    games.into_iter().for_each(|(rules, last)| assert_agrees(rules, last));
}

#[test]
fn values_past_sixteen_bits_are_exact() {
    // Each even heap 2m has value m, and each odd heap that of half of it.
    let table = values(&mut solver("take-from-set 1..n / 2"), &[600_000]).unwrap();
    assert!(
        (0..=600_000).all(|heap| table[heap]
            == if heap % 2 == 0 { Some(heap as u64 / 2) } else { table[heap / 2] })
    );
}
