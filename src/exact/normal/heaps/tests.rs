//! What theorems say of large heaps, against the definition.

use proptest::prelude::*;

use crate::engine::period::samples::heap_rules;
use crate::testing::{cases, reference, solver, values};
use crate::{Basis, ErrorKind, Game, Limits, Measure, Search, Solver};

/// A solver that has proved a period in a short table, if there is one to prove.
fn with_a_proof(rules: &str) -> Option<Solver> {
    let mut solver = solver(rules);
    let found = solver.fork().period(Measure::Value, Search::UpTo(60)).unwrap();
    let huge = solver.position("9223372036854775807").unwrap();
    found.is_proved().then(|| assert_eq!(solver.solve(&huge).unwrap().basis, Basis::Proved))?;
    Some(solver)
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn values_and_moves_from_a_proof_are_those_of_the_rules(
        rules in heap_rules(),
        heaps in prop::collection::vec(3i64..150, 1..4),
        most in 0usize..5,
    ) {
        let Some(mut solver) = with_a_proof(&rules) else { return Ok(()) };
        let mut definition = reference(&rules);
        prop_assert_eq!(values(&mut solver, &[150]), values(&mut definition, &[150]));
        let heaps: Vec<String> = heaps.iter().map(i64::to_string).collect();
        let position = solver.position(&heaps.join(" ")).unwrap();
        for most in [most, usize::MAX] {
            let [moves, expected] = [&mut solver, &mut definition].map(|solver| {
                (solver.moves(&position, most).unwrap(), solver.winning_moves(&position, most).unwrap())
            });
            prop_assert_eq!(moves, expected);
        }
        prop_assert_eq!(
            solver.count_winning_moves(&position).unwrap(),
            definition.count_winning_moves(&position).unwrap()
        );
    }

    #[test]
    fn a_winning_move_from_the_largest_heaps_leaves_zero(rules in heap_rules(), below in 0i64..9) {
        let Some(mut solver) = with_a_proof(&rules) else { return Ok(()) };
        let position = solver.position(&format!("{} 5", i64::MAX - below)).unwrap();
        let value = solver.solve(&position).unwrap().value;
        let winning = solver.winning_moves(&position, 3).unwrap();
        prop_assert_eq!(winning.is_empty(), value == Some(0.into()));
        prop_assert_eq!(solver.count_winning_moves(&position).unwrap().min(3), winning.len() as u128);
        for played in winning {
            prop_assert!(solver.find_move(&played.from, &played.to).unwrap().is_some());
            let after = position.after(&played).unwrap();
            prop_assert_eq!(solver.solve(&after).unwrap().value, Some(0.into()));
        }
    }
}

fn solved(solver: &mut Solver, position: &str) -> (Option<u64>, Basis) {
    let verdict = solver.solve(&solver.position(position).unwrap()).unwrap();
    (verdict.value.map(u64::from), verdict.basis)
}

fn in_little_memory(rules: &str) -> Solver {
    Solver::new(&Game::parse("rules", rules).unwrap(), Limits::default().with_memory(1 << 16))
}

#[test]
fn the_basis_is_a_theorem_just_when_one_was_used() {
    assert_eq!(solved(&mut solver("take-any"), "3 4 5"), (Some(2), Basis::Computed));
    assert_eq!(solved(&mut solver("take-any"), "3 1024"), (Some(1027), Basis::Proved));
    assert_eq!(solved(&mut reference("take-any"), "3 256"), (Some(259), Basis::Computed));
    let leaning = "move to bash(1e18) if n == 1\ngame bash { take-from-set 1..3 }";
    assert_eq!(solved(&mut solver(leaning), "1"), (Some(1), Basis::Proved));
}

#[test]
fn a_few_huge_amounts_are_left_to_the_explorer() {
    let scaled = "take-from-set {1e16, 3e16, 4e16}";
    assert_eq!(solved(&mut in_little_memory(scaled), "5e16"), (Some(3), Basis::Computed));
    assert_eq!(solved(&mut solver(scaled), "1e18"), (Some(0), Basis::Computed));
    let dividing = "move to d for d in divisors(n) if d < n";
    assert_eq!(solved(&mut solver(dividing), "1e18"), (Some(36), Basis::Computed));
}

#[test]
fn a_refusal_says_what_was_tried() {
    let refusal = |rules: &str| {
        let mut solver = in_little_memory(rules);
        let error = solver.solve(&solver.position("1e18").unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        error.to_string()
    };
    assert!(refusal("octal 0.6").contains("Guy-Smith theorem finds no period in the first"));
    assert!(refusal("take-from-set {1, 4, 1e9}").contains("would need at least 1000000001 values"));
    assert!(refusal("split-into-two unequal").contains("no theorem"));
}

/// A proof for these values needs over a million of them, and one for the outcomes a thirteenth.
#[test]
fn one_heap_is_answered_where_only_the_outcomes_are_proved() {
    let rules = "take-from-set {256 * k for k in [21, 41, 100, 121, 142]}";
    let limits = Limits::default().with_memory(1 << 20);
    let mut small = Solver::new(&Game::parse("rules", rules).unwrap(), limits);
    let mut roomy = solver(rules);
    for below in 0..12 {
        let heap = roomy.position(&format!("1e18 - 5000 * {below}")).unwrap();
        let (verdict, expected) = (small.solve(&heap).unwrap(), roomy.solve(&heap).unwrap());
        assert_eq!((verdict.outcome, verdict.value), (expected.outcome, None));
        assert_eq!(small.winning_moves(&heap, 1).unwrap(), roomy.winning_moves(&heap, 1).unwrap());
    }
    let sum = roomy.position("1e18 and 1e17").unwrap();
    assert_eq!(small.solve(&sum).unwrap_err().kind(), ErrorKind::Limit);
}
