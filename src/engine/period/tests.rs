//! No proof is contradicted by a longer table.

use proptest::prelude::*;

use super::*;
use crate::base::limits::Budget;
use crate::base::values::Values;
use crate::engine::period::samples::heap_rules;
use crate::engine::shape::HeapShape;
use crate::language::program::Symbols;
use crate::testing::{cases, reference, solver, values};
use crate::{Measure, Solver};

/// The values of an octal game, straight from the meaning of its digits.
fn octal_values(digits: [usize; 4], len: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for heap in 0..len {
        let mut reached = [false; 512];
        for (taken, digit) in digits.into_iter().enumerate().take(heap + 1) {
            let left = heap - taken;
            if digit & 1 != 0 && left == 0 {
                reached[0] = true;
            }
            if digit & 2 != 0 && left > 0 {
                reached[values[left] as usize] = true;
            }
            for part in 1..=if digit & 4 != 0 { left / 2 } else { 0 } {
                reached[(values[part] ^ values[left - part]) as usize] = true;
            }
        }
        values.push(reached.iter().position(|&reached| !reached).unwrap() as u64);
    }
    values
}

/// Whether `cycle` holds to the end of `row`, and could neither start sooner nor be shorter.
fn is_least_cycle(row: &[u64], first: usize, Cycle { start, period, saltus }: Cycle) -> bool {
    let holds = |from: usize, period: usize, saltus: u64| {
        (from..row.len() - period).all(|at| row[at + period] == row[at] + saltus)
    };
    let mut divisors = (1..period).filter(|divisor| period % divisor == 0);
    holds(start, period, saltus)
        && (start == first || !holds(start - 1, period, saltus))
        && !divisors.any(|divisor| holds(start, divisor, saltus / (period / divisor) as u64))
}

#[test]
fn no_proof_for_a_code_of_up_to_three_digits_is_contradicted() {
    let (budget, mut proved) = (Budget::default(), 0);
    for number in 0..1024 {
        let digits = [number >> 9 << 2, number >> 6 & 7, number >> 3 & 7, number & 7];
        let code = format!("{}.{}{}{}", digits[0], digits[1], digits[2], digits[3]);
        let mut solver = solver(&format!("octal {code}"));
        let shape = HeapShape::of(&solver.analysis.world, Symbols::MAIN).unwrap().expect(&code);
        let theorem = Theorem::of(&shape).expect(&code);
        let (long, mut values) = (octal_values(digits, 700), Values::default());
        long.iter().for_each(|&value| values.push(value, &budget).unwrap());
        let row = |len| Prefix { values: &values, first: 0, len, as_outcomes: false };
        let proofs: Vec<_> =
            (0..=200).map(|len| theorem.prove(row(len), &budget).unwrap()).collect();
        let first = proofs.iter().flatten().next();
        assert!(first.is_none_or(|proof| is_least_cycle(&long, 0, proof.cycle)), "{code}");
        for (len, proof) in proofs.iter().enumerate() {
            let expected = first.filter(|proof| proof.needed <= len).map(|proof| proof.cycle);
            assert_eq!(proof.map(|proof| proof.cycle), expected, "{code} with {len} values");
        }
        if let Some(proof) = first.filter(|_| Interval::of(&shape).is_none()) {
            let mut is_proved_up_to = |heap: usize| {
                solver.period(Measure::Value, Search::UpTo(heap as i64)).unwrap().is_proved()
            };
            assert!(
                !is_proved_up_to(proof.needed - 2) && is_proved_up_to(proof.needed - 1),
                "{code}"
            );
            proved += 1;
        }
    }
    assert!(proved > 300, "{proved}");
}

fn agrees_with_a_longer_table(
    mut solver: Solver,
    rules: &str,
    measure: Measure,
    most: i64,
) -> bool {
    let found = solver.period(measure, Search::UpTo(most)).unwrap();
    let Some(Repetition { preperiod, period, saltus }) = found.repetition else { return true };
    let lowest = *solver.axes().unwrap()[0].range.start();
    let last = if found.is_proved() { 2 * most + 40 } else { most };
    let mut definition = reference(rules);
    if solver.is_misere() {
        definition.use_misere_play();
    }
    let cap = if measure == Measure::Outcome { 1 } else { u64::MAX };
    let row = values(&mut definition, &[last]).unwrap();
    let row: Vec<u64> = row.into_iter().map(|value| value.unwrap().min(cap)).collect();
    let cycle = Cycle { start: (preperiod - lowest) as usize, period: period as usize, saltus };
    is_least_cycle(&row, 0, cycle)
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn periods_of_any_mix_of_rules_hold(
        rules in heap_rules(),
        measure in prop::sample::select(vec![Measure::Value, Measure::Outcome]),
        most in 3i64..45,
        by_definition: bool,
    ) {
        let solver = if by_definition { reference(&rules) } else { solver(&rules) };
        prop_assert!(agrees_with_a_longer_table(solver, &rules, measure, most));
    }
}

#[test]
fn what_no_theorem_covers_is_only_observed() {
    let uncovered = [
        "take-from-set {1}; take-from-set {2} if n % 1000 == 999",
        "take-any; split-into-two",
        "split-into-two equal; take-from-set {1}",
        "take-from-set {1, 2} then split-into-two unequal",
        "take-from-set odds",
    ];
    for rules in uncovered {
        let found = solver(rules).period(Measure::Value, Search::UpTo(300)).unwrap();
        assert_eq!((found.theorem, found.provable_at), (None, None), "{rules}");
    }
}

#[test]
fn an_observed_period_says_how_far_a_proof_is() {
    let mut kayles = solver("octal 0.77");
    let found = kayles.period(Measure::Value, Search::UpTo(150)).unwrap();
    assert_eq!((found.theorem, found.provable_at), (None, Some(167)));
    let found = kayles.period(Measure::Value, Search::UpTo(167)).unwrap();
    assert_eq!((found.is_proved(), found.computed), (true, 168));
}

#[test]
fn a_brief_search_stops_short_of_a_faulty_heap() {
    let mut solver = solver("move to n - 1 + 0 * (1 / (n - 300))");
    let found = solver.period(Measure::Value, Search::Brief).unwrap();
    assert_eq!(found.repetition.map(|found| found.period), Some(2));
    assert!(solver.period(Measure::Value, Search::UpTo(400)).is_err());
}
