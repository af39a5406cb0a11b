use proptest::prelude::*;

use super::growth::{Growth, Way};
use super::verifier::Verifier;
use super::*;
use crate::base::limits::Allowance;
use crate::language::program::Symbols;
use crate::language::sum::Part;
use crate::testing::{cases, heap_rules, reference, solver};
use crate::{Game, Limits, Search, Solver};

const MAIN: GameId = Symbols::MAIN;

/// One that has taken in the heaps up to `last`, unless that is too much work.
fn engine(world: &World, cap: Capped, lowest: i64, last: i64) -> Option<QuotientEngine> {
    let mut engine = QuotientEngine::new(cap, world.budget()).unwrap();
    let work = || engine.take_in_heaps(world, MAIN, lowest..=last);
    world.budget().within(Allowance::Steps(1 << 19), work).ok().flatten().map(|()| engine)
}

fn codes() -> impl Strategy<Value = String> {
    "octal [04]\\.[0-7]{1,3}|octal 0\\.[0-7][0-9A-F]"
}

fn found(rules: &str, search: Search) -> Quotient {
    solver(rules).quotient(None, search).unwrap()
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn products_tell_the_values_of_plain_search(
        rules in prop_oneof![codes(), heap_rules()],
        cap in prop::sample::select(&[OUTCOMES, 2, 4, 8][..]),
        sums in prop::collection::vec(prop::collection::vec(2i64..9, 0..4), 6),
    ) {
        let rules = format!("misere\n{rules}");
        prop_assume!(Game::parse("rules", &rules).is_ok());
        let (solver, mut reference) = (solver(&rules), reference(&rules));
        let (world, budget) = (&solver.analysis.world, &Budget::default());
        let Some(mut engine) = engine(world, cap, 2, 8) else { return Ok(()) };
        for heaps in sums {
            let mut sum = Sum::default();
            for heap in &heaps {
                sum.push(Part { game: MAIN, state: &[*heap], copies: 1 }, budget).unwrap();
            }
            let product = engine.product(&sum, budget).unwrap().unwrap();
            let plain = &mut reference.analysis;
            let searched = plain.world.budget().open(Allowance::Steps(1 << 18));
            let verdict = plain.answers.verdict(&plain.world, &sum);
            let Some(verdict) = plain.world.budget().close(searched, verdict).unwrap() else { break };
            let expected = u64::from(verdict.value.unwrap()).min(cap.into());
            prop_assert_eq!(u64::from(engine.quotient().value(product)), expected, "{:?}", heaps);
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    /// The quotient is unique, and both ways number its elements by their least positions.
    #[test]
    fn both_ways_to_grow_agree(rules in codes(), cap in 1..5u8) {
        let (solver, budget) = (solver(&rules), &Budget::default());
        let world = &solver.analysis.world;
        let engines: Vec<_> = (0..10).map_while(|last| engine(world, cap, 0, last)).collect();
        for (before, after) in engines.iter().zip(&engines[1..]) {
            let (before, heaps, after) = (before.quotient(), &after.builder.heaps, after.quotient());
            for way in [Way::Counters, Way::Losses] {
                if after.elements.len() > before.elements.len()
                    && let Ok(Some((grown, _))) =
                        Growth::default().take_turn(way, 1 << 17, before, heaps, budget)
                {
                    prop_assert_eq!((&grown.values, &*grown.elements), (&after.values, &*after.elements));
                }
            }
        }
    }

    #[test]
    fn the_verifier_refuses_any_change(rules in codes(), cap in 1..5u8, pick: prop::sample::Index) {
        let (solver, budget) = (solver(&rules), &Budget::default());
        let Some(engine) = engine(&solver.analysis.world, cap, 0, 9) else { return Ok(()) };
        let (right, heaps) = (engine.quotient(), &engine.builder.heaps);
        let copy = || {
            let mut add = |x, heap| Ok(right.monoid.product(x as Element, right.elements[heap as usize]).into());
            Candidate::spanned(heaps.len(), cap, 0, &mut add, &|x| right.value(x as Element), budget).unwrap()
        };
        let passes = |candidate| Verifier::check(&candidate, heaps, budget).unwrap().is_ok();
        prop_assert!(passes(copy()));
        for x in 1..right.monoid.order().min(20) {
            let mut wrong = copy();
            wrong.values[x] = (wrong.values[x] + 1 + pick.index(cap.into()) as Capped) % (cap + 1);
            prop_assert!(!passes(wrong));
        }
        // A generator could have another element just as well, if the quotient has a symmetry.
        let last = heaps.len() - 1;
        prop_assume!(last > 0 && !right.walk.generators.contains(&(last as Heap)));
        for x in right.monoid.elements().filter(|&x| x != right.elements[last]).take(20) {
            let mut wrong = copy();
            wrong.elements[last] = x;
            prop_assert!(!passes(wrong));
        }
    }

    #[test]
    fn a_proved_period_holds_for_the_heaps_after_it(rules in "octal [04]\\.[0-7][0-7][0-3]") {
        let solver = solver(&rules);
        let world = &solver.analysis.world;
        let Some(mut engine) = engine(world, OUTCOMES, 0, 200) else { return Ok(()) };
        let Some(needed) = engine.proved_row(MAIN).map(|row| row.proof.needed as i64) else { return Ok(()) };
        let order = engine.quotient().monoid.order();
        for size in 0..3 * needed {
            let foretold = engine.element(MAIN, &[size], world.budget()).unwrap();
            let row = engine.rows.of(MAIN, &mut engine.builder, world).unwrap().unwrap();
            let heap = row.heap(size, &mut engine.builder, world).unwrap();
            prop_assert_eq!(foretold, Some(engine.builder.element(heap)));
        }
        prop_assert_eq!(engine.quotient().monoid.order(), order);
    }
}

/// The figures are those of Plambeck and Siegel's MisereSolver.
#[test]
fn known_quotients_are_proved() {
    for (code, sizes, period) in
        [("0.77", (40, 9), (12, 71)), ("0.123", (20, 5), (5, 5)), ("0.15", (42, 12), (10, 66))]
    {
        let quotient = found(&format!("octal {code}"), Search::Timed);
        assert_eq!((quotient.order(), quotient.losing.len()), sizes);
        assert_eq!(quotient.repetition.map(|it| (it.period, it.preperiod)), Some(period));
    }
}

#[test]
fn a_proof_needs_its_whole_window() {
    let is_proved = |last| found("octal 0.77", Search::UpTo(last)).repetition.is_some();
    assert_eq!([166, 167].map(is_proved), [false, true]);
}

#[test]
fn the_spelling_of_the_rules_does_not_matter() {
    let outline = |rules| {
        let quotient = found(rules, Search::UpTo(30));
        format!("{:?}", (&quotient.relations, &quotient.losing, &quotient.members))
    };
    let expected = outline("octal 0.77");
    assert_eq!(outline("move to i and n - k - i for k in 1..2 for i in 0..n - k"), expected);
    assert_eq!(
        outline("move to i and j for i in 0..<n for j in 0..<n if (n - i - j) ** 3 in {1, 8}"),
        expected
    );
}

#[test]
fn equal_heaps_can_part() {
    let are_equal = |last| match found("octal 0.07", Search::UpTo(last)).members {
        Members::Heaps { elements, .. } => elements[2] == elements[22],
        Members::Components(_) => unreachable!("it is a game on one heap"),
    };
    assert_eq!([24, 25].map(are_equal), [true, false]);
}

#[test]
fn work_that_is_cut_short_again_and_again_comes_to_the_same() {
    let solver = solver("octal 0.77");
    let (world, mut steps) = (&solver.analysis.world, 1);
    let mut engine = QuotientEngine::new(OUTCOMES, world.budget()).unwrap();
    while (world
        .budget()
        .within(Allowance::Steps(steps), || engine.take_in(world, MAIN, &[1 << 60])))
    .unwrap()
    .is_none()
    {
        steps += 1 + steps / 16;
    }
    let whole = self::engine(world, OUTCOMES, 0, 1 << 60).unwrap();
    assert_eq!(engine.quotient().values, whole.quotient().values);
    assert_eq!(
        engine.proved_row(MAIN).unwrap().proof.cycle,
        whole.proved_row(MAIN).unwrap().proof.cycle
    );
}

#[test]
fn a_limit_leaves_the_last_quotient_that_was_verified() {
    let game = Game::parse("rules", "octal 0.3122").unwrap();
    let limits = Limits::default().with_memory(1 << 20);
    let cramped = Solver::new(&game, limits).quotient(None, Search::UpTo(50)).unwrap();
    let hurried = found("octal 0.3122", Search::Brief);
    assert_eq!([cramped.stopped_by, hurried.stopped_by], [Some(Stop::Memory), Some(Stop::Time)]);
    let expected = found("octal 0.3122", Search::UpTo(6));
    assert_eq!([&cramped.relations, &hurried.relations], [&expected.relations; 2]);
}

#[test]
fn every_word_comes_to_its_name_by_the_relations() {
    let quotient = found("octal 0.77", Search::Timed);
    let exponents = |word: &str| {
        let (mut exponents, mut last) = ([0; 7], 0);
        for letter in word.bytes().filter(|_| word != "1") {
            last = if letter >= b'a' { usize::from(letter - b'a') } else { last };
            exponents[last] = if letter >= b'a' { 1 } else { i32::from(letter - b'0') };
        }
        exponents
    };
    for (x, y) in (0..40).flat_map(|x| (0..x).map(move |y| (x, y))) {
        let [mut word, other] = [x, y].map(|z| exponents(&quotient.names[z]));
        word = std::array::from_fn(|at| word[at] + other[at]);
        let holds =
            |word: [i32; 7], part: &str| word.iter().zip(exponents(part)).all(|(&a, b)| a >= b);
        while let Some((from, to)) = quotient.relations.iter().find(|(from, _)| holds(word, from)) {
            let (from, to) = (exponents(from), exponents(&quotient.names[*to]));
            word = std::array::from_fn(|at| word[at] - from[at] + to[at]);
        }
        assert_eq!(word, exponents(&quotient.names[quotient.times(x, y)]));
    }
}
