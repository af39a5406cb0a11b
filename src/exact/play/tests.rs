//! Each convention's engine against plain search over whole positions.

use proptest::prelude::*;

use super::model::{Cycles, Model, follow_advice, spelt, tokens, tokens_of};
use crate::testing::{cases, reference, solver};
use crate::{
    Basis, Entry, ErrorKind, Game, Limits, Measure, Move, Outcome, Repetition, Search, Solver,
};

/// More moves than any finite model can need.
const WHOLE_GAME: u64 = 1000;

fn measure(solver: &mut Solver, position: &str, measure: Measure) -> Entry {
    let position = solver.position(position).unwrap();
    solver.measure(&position, measure).unwrap().0
}

fn outcome(solver: &mut Solver, position: &str) -> Outcome {
    measure(solver, position, Measure::Outcome).outcome().unwrap()
}

/// Everything that two engines must agree on.
fn answers(solver: &mut Solver, text: &str) -> (Outcome, Entry, Vec<Move>, u128) {
    let position = solver.position(text).unwrap();
    (
        outcome(solver, text),
        measure(solver, text, Measure::Value),
        solver.winning_moves(&position, usize::MAX).unwrap(),
        solver.count_winning_moves(&position).unwrap(),
    )
}

fn heading(cycles: Cycles, misere: bool) -> String {
    let words = [(cycles != Cycles::None, "loopy\n"), (misere, "misere\n")];
    words.iter().filter(|word| word.0).map(|word| word.1).collect()
}

fn finite_models() -> impl Strategy<Value = (Cycles, Model)> {
    prop_oneof![Just(Cycles::None), Just(Cycles::WithoutGrowth)]
        .prop_flat_map(|cycles| (Just(cycles), Model::random(cycles)))
}

/// Rules for one heap: take-and-break codes, sets of amounts, and others that never split.
fn heap_rules() -> impl Strategy<Value = String> {
    let code = |digits: Vec<u8>| digits.iter().map(u8::to_string).collect::<String>();
    prop_oneof![
        4 => prop::collection::vec(0..8u8, 1..=4).prop_map(move |digits| format!("octal 0.{}", code(digits))),
        2 => prop::collection::vec(0..4u8, 1..=5).prop_map(move |digits| format!("octal 0.{}", code(digits))),
        2 => prop::collection::vec(1..7u8, 1..=3).prop_map(|amounts| format!("take-from-set {amounts:?}")),
        2 => prop::sample::select(vec![
            "take-from-set primes", "take-from-set 2..", "take-from-set 1..n / 2", "take-from-set 2..n / 2",
            "take-from-set divisors(n) except {n}", "split-into-two unequal", "take-any; split-into-two",
            "take-from-set {1, 3} if n > 4", "move to n - 2 if n > 3; move to n - 3",
        ]).prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn sums_agree_with_the_reference(
        (cycles, model) in finite_models(),
        misere: bool,
        positions in prop::collection::vec((tokens(3), 0..4u8), 4),
    ) {
        let rules = model.rules(&heading(cycles, misere));
        let (mut fast, mut plain) = (solver(&rules), reference(&rules));
        for (tokens, heap) in positions {
            let position = format!("{} and nim({heap})", spelt(&tokens));
            prop_assert_eq!(answers(&mut fast, &position), answers(&mut plain, &position));
        }
    }

    #[test]
    fn remoteness_and_outcomes_are_as_defined(
        (cycles, model) in finite_models(),
        misere: bool,
        positions in prop::collection::vec(tokens(2), 4),
    ) {
        let rules = model.rules(&heading(cycles, misere));
        for mut solver in [solver(&rules), reference(&rules)] {
            for tokens in &positions {
                let result = model.result(tokens, misere, WHOLE_GAME);
                let (moves, outcome) = (result.map(|r| r.1), result.map_or(Outcome::Draw, |r| r.0));
                let [remoteness, value] = [Measure::Remoteness, Measure::Value]
                    .map(|of| measure(&mut solver, &spelt(tokens), of));
                prop_assert_eq!(remoteness, Entry::Remoteness { moves, outcome });
                prop_assert_eq!(value.outcome(), Some(outcome));
            }
        }
    }

    #[test]
    fn a_value_tells_how_play_goes_beside_each_nim_heap(
        (cycles, model) in finite_models(),
        misere: bool,
        tokens in tokens(2),
    ) {
        let rules = model.rules(&heading(cycles, misere));
        let (value, mut plain) = (measure(&mut solver(&rules), &spelt(&tokens), Measure::Value), reference(&rules));
        for heap in 0..5 {
            let expected = match &value {
                Entry::Value(value) if *value == heap.into() => Outcome::Loss,
                Entry::Infinite(value) if !value.set().contains(&heap.into()) => Outcome::Draw,
                _ => Outcome::Win,
            };
            prop_assert_eq!(outcome(&mut plain, &format!("{} and nim({heap})", spelt(&tokens))), expected);
        }
    }

    #[test]
    fn the_best_move_keeps_the_outcome_and_a_loser_delays(
        (cycles, model) in finite_models(),
        misere: bool,
        tokens in tokens(2),
    ) {
        let mut solver = solver(&model.rules(&heading(cycles, misere)));
        let position = solver.position(&spelt(&tokens)).unwrap();
        let after = solver.best_move(&position).unwrap().map(|best| position.after(&best).unwrap());
        let later = after.map(|after| model.result(&tokens_of(&after), misere, WHOLE_GAME));
        match model.result(&tokens, misere, WHOLE_GAME) {
            None => prop_assert_eq!(later, Some(None)),
            Some((_, 0)) => prop_assert_eq!(later, None),
            Some((Outcome::Win, _)) => prop_assert!(matches!(later, Some(Some((Outcome::Loss, _))))),
            Some((_, moves)) => prop_assert_eq!(later, Some(Some((Outcome::Win, moves - 1)))),
        }
    }

    #[test]
    fn advice_ends_a_loopy_game_even_if_it_is_asked_afresh(
        (misere, model) in prop_oneof![
            (any::<bool>(), Model::random(Cycles::WithoutGrowth)),
            (Just(false), Model::random(Cycles::Any)),
        ],
        tokens in tokens(2),
        heap in 0..3u8,
    ) {
        let mut solver = solver(&model.rules(&heading(Cycles::Any, misere)));
        let position = solver.position(&format!("{} and nim({heap})", spelt(&tokens))).unwrap();
        if solver.solve(&position).unwrap().outcome == Outcome::Win {
            follow_advice(position, &mut || solver.fork());
        }
    }

    #[test]
    fn advice_keeps_a_draw_beside_heaps(
        model in Model::random(Cycles::WithoutGrowth),
        tokens in tokens(2),
        heaps in [0..6u8, 0..6u8],
    ) {
        let rules = model.rules("loopy");
        let (mut fast, mut plain) = (solver(&rules), reference(&rules));
        let text = format!("nim({}) and {} and nim({})", heaps[0], spelt(&tokens), heaps[1]);
        if outcome(&mut plain, &text) == Outcome::Draw {
            let position = fast.position(&text).unwrap();
            let after = position.after(&fast.best_move(&position).unwrap().unwrap()).unwrap();
            prop_assert_eq!(plain.solve(&after).unwrap().outcome, Outcome::Draw);
        }
    }

    #[test]
    fn no_forced_end_is_missed_when_positions_can_grow(
        model in Model::random(Cycles::Any),
        positions in prop::collection::vec(tokens(2), 2),
    ) {
        let mut solver = solver(&model.rules("loopy"));
        for tokens in positions {
            if let Some((expected, _)) = model.result(&tokens, false, 4) {
                prop_assert_eq!(outcome(&mut solver, &spelt(&tokens)), expected);
            }
        }
    }

    #[test]
    fn misere_heaps_agree_with_the_reference(
        rules in heap_rules(),
        sums in prop::collection::vec(prop::collection::vec(0..10usize, 2..=3), 2),
    ) {
        let rules = format!("misere\n{rules}");
        let (mut fast, mut plain) = (solver(&rules), reference(&rules));
        for of in [Measure::Value, Measure::Outcome, Measure::Genus] {
            let [fast, plain] = [&mut fast, &mut plain]
                .map(|solver| solver.table(&[0..=17], of).unwrap().entries().collect::<Vec<_>>());
            prop_assert_eq!(fast, plain);
        }
        for heaps in sums {
            prop_assert_eq!(answers(&mut fast, &spelt(&heaps)), answers(&mut plain, &spelt(&heaps)));
        }
    }

    #[test]
    fn exponents_are_misere_values_beside_heaps_of_two(
        model in Model::random(Cycles::None),
        tokens in tokens(2),
    ) {
        let (rules, position) = (model.rules("misere"), spelt(&tokens));
        let Entry::Genus(genus) = measure(&mut solver(&rules), &position, Measure::Genus) else {
            panic!("a genus was asked for")
        };
        let normal = measure(&mut reference(&model.rules("")), &position, Measure::Value);
        prop_assert_eq!(normal, Entry::Value(genus.value()));
        let mut plain = reference(&rules);
        for twos in 0..7 {
            let sum = format!("{position} and {twos} copies of nim(2)");
            prop_assert_eq!(measure(&mut plain, &sum, Measure::Value), Entry::Value(genus.exponent(twos)));
        }
    }
}

#[test]
fn far_heaps_that_never_split_agree_with_the_reference() {
    let all_rules = [
        "octal 0.31",
        "octal 0.1203",
        "octal 0.21[3]",
        "octal 0.02[2]",
        "take-from-set {2, 4, 7}",
        "take-from-set 2..n / 2",
        "take-from-set divisors(n) except {n}",
        "move to d for d in divisors(n) if d < n",
        "take-from-set squares except {1} if n > 6",
        "game g(n in 3..) { take-from-set {2, 5} if n != 9 }",
    ];
    for rules in all_rules.map(|rules| format!("misere\n{rules}")) {
        let mut plain = reference(&rules);
        for heap in ["500", "501", "502", "503"] {
            assert_eq!(answers(&mut solver(&rules), heap), answers(&mut plain, heap), "{rules}");
        }
    }
    let mut periodic = solver("misere\noctal 0.31");
    assert_eq!(outcome(&mut periodic, "1e18"), outcome(&mut periodic, "10"));
}

#[test]
fn only_whole_positions_that_grow_for_ever_are_refused() {
    let remoteness = |rules: &str, position: &str| {
        let mut solver = solver(rules);
        solver.measure(&solver.position(position).unwrap(), Measure::Remoteness)
    };
    let rules = "loopy\nmove to n - 1; move to 3 and 1 if n == 2; move to n if n == 1";
    let error = remoteness(rules, "4").unwrap_err();
    assert!(error.to_string().contains("can split and come back"), "{error}");
    assert_eq!(error.kind(), ErrorKind::Limit);
    // Large enough to be checked for growth, with cycles both above and below the split.
    let rules = "loopy\ngame g(n in 0..900) { move to n - 1; move to n + 1 if n != 400; move to 400 and 400 if n == 500 }";
    assert_eq!(remoteness(rules, "900").unwrap().0.outcome(), Some(Outcome::Draw));
}

#[test]
fn subtraction_games_are_solved_at_any_size_under_misere_play() {
    let mut nim = solver("misere\ntake-any");
    let position = nim.position("1e18 and 1 and 1").unwrap();
    assert_eq!(nim.solve(&position).unwrap().basis, Basis::Proved);
    assert_eq!(nim.best_move(&position).unwrap().unwrap().to.to_string(), "1");
    assert_eq!(outcome(&mut nim, "(1e18 + 1) copies of 1"), Outcome::Loss);
    // The normal values have period 7, and are 1 at remainders 1 and 3.
    assert_eq!(outcome(&mut solver("misere\ntake-from-set {1, 3, 4}"), "7e17 + 3"), Outcome::Loss);
}

#[test]
fn a_huge_heap_has_its_move_under_every_way_of_play() {
    let spin = "loopy\ntake-any\ngame spin { move to n; move to n - 1 }";
    let wild = "misere\ntake-any\ngame kayles { octal 0.77 }";
    for (rules, position) in [
        ("misere\ntake-any if n > 1", "1e18"),
        ("misere\noctal 0.21[3]", "1e18"),
        (spin, "1e18 and spin(0)"),
        (spin, "1e18 and spin(1) and spin(0)"),
        (wild, "1e18 and kayles(5) and kayles(9)"),
    ] {
        let mut solver = solver(rules);
        let position = solver.position(position).unwrap();
        solver.solve(&position).unwrap();
        let best = solver.best_move(&position).unwrap().unwrap();
        let [before, after] = [&position, &position.after(&best).unwrap()]
            .map(|position| outcome(&mut solver, &position.to_string()));
        assert_eq!(after, if before == Outcome::Win { Outcome::Loss } else { Outcome::Draw });
    }
}

#[test]
fn a_large_nim_heap_beside_a_wild_game_agrees_with_the_reference() {
    let rules = "misere\ntake-any\ngame kayles { octal 0.77 }";
    for position in
        ["64 and kayles(5)", "65 and 64 and kayles(5)", "70 and kayles(5) and kayles(2)"]
    {
        assert_eq!(answers(&mut solver(rules), position), answers(&mut reference(rules), position));
    }
}

#[test]
fn a_misere_period_is_proved_wherever_a_table_is() {
    for rules in
        ["take-any", "take-any if n > 1", "octal 0.21[3]", "take-from-set (1..) except {2, 3}"]
    {
        let rules = format!("misere\n{rules}");
        for of in [Measure::Value, Measure::Outcome] {
            let period = solver(&rules).period(of, Search::Brief).unwrap();
            assert_eq!(period.theorem, Some("all-but theorem"), "{rules}");
            let Repetition { preperiod, period, saltus } = period.repetition.unwrap();
            let table = reference(&rules).table(&[preperiod..=150], of).unwrap();
            let entries: Vec<Entry> = table.entries().collect();
            for (early, late) in entries.iter().zip(&entries[period as usize..]) {
                match early {
                    Entry::Value(it) => {
                        assert_eq!(*late, Entry::Value((u64::from(*it) + saltus).into()))
                    }
                    _ => assert_eq!(late, early),
                }
            }
        }
    }
}

#[test]
fn a_loser_with_huge_heaps_takes_little() {
    let mut nim = solver("take-any");
    let position = nim.position("1e18 and 1e18").unwrap();
    assert_eq!(nim.best_move(&position).unwrap().unwrap().to.to_string(), "999999999999999999");
}

#[test]
fn a_loopy_game_may_lead_to_a_huge_heap() {
    let rules = "loopy\ngame door { move to n; move to nim(1e18) }\ngame nim { take-any }";
    let mut solver = solver(rules);
    assert_eq!(outcome(&mut solver, "0 and nim(1e18)"), Outcome::Win);
    assert_eq!(outcome(&mut solver, "0 and nim(5)"), Outcome::Draw);
}

#[test]
fn a_cycle_that_splits_is_shown_and_not_followed() {
    for mut solver in [solver, reference]
        .map(|open| open("misere\nmove to n and 1 if n == 2; move to 0 if n == 1"))
    {
        let position = solver.position("2 and 1").unwrap();
        for of in [Measure::Value, Measure::Remoteness, Measure::Genus] {
            let error = solver.measure(&position, of).unwrap_err();
            assert!(error.to_string().contains("cycle: 2 -> 2"), "{error}");
        }
    }
}

#[test]
fn a_solver_is_usable_after_too_large_a_search() {
    let cases = [
        ("misere\noctal 0.07", "400", "2", Outcome::Loss),
        ("loopy\nmove to n + 1 if n > 3; move to n - 1", "5", "3", Outcome::Win),
    ];
    for (rules, large, small, expected) in cases {
        let game = Game::parse("rules", rules).unwrap();
        let mut solver = Solver::new(&game, Limits::default().with_memory(4 << 20));
        let position = solver.position(large).unwrap();
        assert_eq!(solver.solve(&position).unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(outcome(&mut solver, small), expected);
    }
}

#[test]
fn a_new_param_is_not_answered_from_old_work() {
    for heading in ["misere", "loopy", "misere\nloopy"] {
        let rules =
            format!("{heading}\nparam K = 1\nmove to n - K and 1 if n > K; move to 0 if n == 1");
        let mut solver = solver(&rules);
        for amount in ["1", "2", "3"] {
            let mut plain = reference(&rules);
            [&mut solver, &mut plain]
                .into_iter()
                .for_each(|one| one.set_param("K", amount).unwrap());
            assert_eq!(answers(&mut solver, "7 and 4"), answers(&mut plain, "7 and 4"));
        }
    }
}
