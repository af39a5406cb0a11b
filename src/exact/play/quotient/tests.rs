//! Answers by a quotient against plain search, and beyond its reach against each other.

use proptest::prelude::*;

use super::ladder::Need;
use super::{QuotientPlay, mix_of};
use crate::base::limits::Allowance;
use crate::engine::explore::Whole;
use crate::exact::moves::MoveCollector;
use crate::exact::normal::Normal;
use crate::exact::play::model::{Cycles, Model, spelt, tokens};
use crate::exact::play::{Classes, Context, WayOfPlay};
use crate::language::program::Symbols;
use crate::testing::{cases, reference, solver};
use crate::{Basis, Entry, Measure, Outcome, Search, Solver};

fn measure(solver: &mut Solver, position: &str, measure: Measure) -> (Entry, Basis) {
    solver.measure(&solver.position(position).unwrap(), measure).unwrap()
}

/// Gives the quotients a start, so that they answer what the search would have been quicker at.
fn assert_agreement(rules: &str, position: &str) {
    let (solver, mut reference) = (solver(rules), reference(rules));
    let (position, world) = (solver.position(position).unwrap(), &solver.analysis.world);
    let sum = solver.analysis.sum_of(&position).unwrap();
    let (normal, classes, whole) =
        (&mut Normal::new(world), &mut Classes::default(), &mut Whole::default());
    let (cx, mut play) =
        (&mut Context { world, misere: true, normal, classes, whole }, QuotientPlay::default());
    let runner = play.runners.entry(mix_of(&sum)).or_default();
    runner.attempt(cx, &sum, Need::Exponents, Allowance::Steps(1 << 18)).unwrap();

    let (verdict, expected) =
        (play.verdict(cx, &sum).unwrap(), reference.solve(&position).unwrap());
    assert_eq!((verdict.outcome, verdict.value), (expected.outcome, expected.value));
    let genus = Entry::Genus(play.genus(cx, &sum).unwrap().0);
    assert_eq!(genus, reference.measure(&position, Measure::Genus).unwrap().0);
    let expected = reference.winning_moves(&position, usize::MAX).unwrap();
    let (mut listed, mut counted) = (
        MoveCollector::first(world, &sum, Symbols::MAIN, usize::MAX),
        MoveCollector::counting(world, &sum),
    );
    play.winning_moves(cx, &mut listed).unwrap();
    play.winning_moves(cx, &mut counted).unwrap();
    assert_eq!((counted.count(), listed.into_moves()), (expected.len() as u128, expected));
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn sums_of_heaps_agree_with_plain_search(
        code in "[04]\\.[0-7]{1,3}|0\\.[0-7][0-9A-F]|4!\\.[0-3]",
        heaps in prop::collection::vec((1..3u8, 0..8u8), 1..3),
    ) {
        let parts: Vec<String> = heaps.iter().map(|(copies, heap)| format!("{copies} copies of {heap}")).collect();
        assert_agreement(&format!("misere\noctal {code}"), &parts.join(" and "));
    }

    #[test]
    fn sums_of_two_games_agree_with_plain_search(
        codes in ["0\\.[0-7]{1,2}", "0\\.[0-7]{1,2}"],
        [a, b, c] in [0..12u8, 0..9u8, 0..5u8],
    ) {
        let [first, second] = codes;
        let rules = format!(
            "misere\ngame f {{octal {first}}}\ngame g {{octal {second}}}\n\
             game h {{ move to f(k) and g(n - k) for k in 1..n }}"
        );
        assert_agreement(&rules, &format!("f({a}) and g({b}) and h({c})"));
    }

    #[test]
    fn sums_of_any_components_agree_with_plain_search(model in Model::random(Cycles::None), tokens in tokens(3)) {
        assert_agreement(&model.rules("misere\n"), &spelt(&tokens));
    }
}

proptest! {
    #![proptest_config(cases(30))]

    /// Past the heaps that prove the period, the winning moves are found without trying each move.
    #[test]
    fn the_winning_moves_of_a_large_heap_are_those_that_leave_a_loss(
        code in prop::sample::select(&["0.77", "0.123", "0.75", "0.34", "0.15", "0.71", "0.72", "0.7"][..]),
        [large, small] in [170..260u32, 0..30u32],
    ) {
        let mut solver = solver(&format!("misere\noctal {code}"));
        measure(&mut solver, "1e18 and 1e18", Measure::Outcome);
        let position = solver.position(&format!("{small} and 2 copies of {large}")).unwrap();
        let mut expected = solver.moves(&position, usize::MAX).unwrap();
        expected.retain(|played| {
            let after = position.after(played).unwrap();
            solver.measure(&after, Measure::Outcome).unwrap().0 == Entry::Outcome(Outcome::Loss)
        });
        prop_assert_eq!(solver.count_winning_moves(&position).unwrap(), expected.len() as u128);
        prop_assert_eq!(solver.winning_moves(&position, usize::MAX).unwrap(), expected);
    }
}

#[test]
fn positions_with_one_element_keep_their_own_values() {
    let mut solver = solver("misere\noctal 0.72");
    let values = ["4 and 15", "11 and 16"].map(|sum| {
        let huge = format!("{sum} and 1000000 copies of 1");
        [sum, &huge].map(|sum| measure(&mut solver, sum, Measure::Value).0)
    });
    assert_eq!(values, [5, 6].map(|value| [0, 1].map(|_| Entry::Value(value.into()))));
}

#[test]
fn a_partial_quotient_answers_for_any_number_of_heaps() {
    let mut solver = solver("misere\noctal 0.07");
    // A heap of 4 is a Nim heap of size 2, and a heap of 10 squares to the identity.
    let many =
        measure(&mut solver, "1e18 copies of 10 and 1e18 copies of 4 and 14", Measure::Outcome);
    let few =
        measure(&mut reference("misere\noctal 0.07"), "2 copies of 4 and 14", Measure::Outcome);
    assert_eq!(many, (few.0, Basis::Proved));
}

/// Sibert and Conway found that no heap of Kayles above 20 is lost.
#[test]
fn the_periods_of_lone_heaps_are_proved() {
    let outcomes = solver("misere\noctal 0.77").period(Measure::Outcome, Search::Timed).unwrap();
    assert!(outcomes.is_proved());
    assert_eq!(outcomes.repetition.map(|it| (it.preperiod, it.period)), Some((21, 1)));
    let values = solver("misere\noctal 0.15").period(Measure::Value, Search::UpTo(400)).unwrap();
    assert!(values.is_proved());
    assert_eq!(values.repetition.map(|it| (it.preperiod, it.period)), Some((66, 10)));
}

#[test]
fn a_new_param_makes_a_new_quotient() {
    let mut solver = solver("misere\nparam S = {1, 2}\ntake-from-set S then maybe split-into-two");
    let mut outcome = |amounts| {
        solver.set_param("S", amounts).unwrap();
        measure(&mut solver, "1e18 + 1", Measure::Outcome).0.outcome()
    };
    assert_eq!(["{1, 2}", "{1}"].map(&mut outcome), [Some(Outcome::Win), Some(Outcome::Loss)]);
}
