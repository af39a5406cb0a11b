//! The engine against the definition: on graphs of moves, and on rules through the reference.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::{cases, reference, solver};
use crate::{Game, Limits, Measure, Outcome, Position, Solver};

/// The moves of a position in which each spoils itself and those that `spoils` says.
fn split(len: usize, spoils: impl Fn(usize, usize) -> bool, misere: bool) -> Split {
    let (mut takes, budget) = (Takes::default(), Budget::default());
    for one in 0..len {
        let removes: Vec<_> =
            (0..len).filter(|&other| other == one || spoils(one, other)).collect();
        takes.push(one as u64, Source::default(), [&[one], &removes], &budget).unwrap();
    }
    takes.split(misere, &budget).unwrap().unwrap()
}

fn by_definition(left: u32, rows: &[u32], misere: bool, known: &mut HashMap<u32, u64>) -> u64 {
    if left == 0 {
        return misere.into();
    } else if let Some(&value) = known.get(&left) {
        return value;
    }
    let options: Vec<u64> = (0..rows.len())
        .filter(|&one| left >> one & 1 == 1)
        .map(|one| by_definition(left & !rows[one] & !(1 << one), rows, misere, known))
        .collect();
    let value = (0..).find(|value| !options.contains(value)).unwrap();
    *known.entry(left).or_insert(value)
}

fn grid(height: usize, width: usize) -> Split {
    split(
        height * width,
        |a, b| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) == 1,
        false,
    )
}

fn on_threads(threads: usize) -> Limits {
    Limits::default().with_threads(NonZeroUsize::new(threads).unwrap())
}

/// Graphs of moves. Some are two copies of one, joined alike, so that they have symmetries.
fn graphs() -> impl Strategy<Value = Vec<u32>> {
    let sparse = (any::<u32>(), any::<u32>(), any::<u32>()).prop_map(|(a, b, c)| a & b & c);
    (vec(sparse, 1..8), vec(any::<u32>(), 14), any::<[bool; 2]>()).prop_map(
        |(half, noise, [is_doubled, is_mutual])| {
            let (len, all) = (half.len(), (1 << half.len()) - 1);
            let swapped = |row: &u32| (row & all) << len | row >> len & all;
            let other: Vec<u32> = match is_doubled {
                true => half.iter().map(swapped).collect(),
                false => noise[..len].iter().zip(&noise[7..]).map(|(a, b)| a & b).collect(),
            };
            let rows = [half, other].concat();
            let column =
                |of: usize| (0..2 * len).map(|row| (rows[row] >> of & 1) << row).sum::<u32>();
            (0..2 * len).map(|of| rows[of] | if is_mutual { column(of) } else { 0 }).collect()
        },
    )
}

proptest! {
    #![proptest_config(cases(60))]

    /// One engine answers for all of the graphs, at each width in turn.
    #[test]
    fn values_are_those_of_the_definition(all in vec(graphs(), 4), misere: bool, width in 0..4usize) {
        let budget = Budget::new(on_threads(1));
        let boxed = [Width::<1>::boxed, Width::<2>::boxed, Width::<4>::boxed, Width::<16>::boxed];
        let mut engine = boxed[width](misere, &budget).unwrap();
        for rows in all {
            let expected = by_definition((1 << rows.len()) - 1, &rows, misere, &mut HashMap::new());
            let position = split(rows.len(), |a, b| rows[a] >> b & 1 == 1, misere);
            let values = position.components.iter().map(|one| value(&mut *engine, one, &budget));
            prop_assert_eq!(values.fold(0, |sum, value| sum ^ value.unwrap()), expected);
            for asked in [2, 0, 17, expected] {
                let answer = BoardEngine::new(misere).answer(&position, Question::Is(asked), &budget);
                prop_assert_eq!(answer.unwrap() == asked, asked == expected);
            }
        }
    }

    /// Each move is there many times, far apart, so that a small game fills masks of every width.
    #[test]
    fn moves_in_any_word_count(rows in graphs(), copies in 5..24usize, misere: bool) {
        let len = rows.len();
        let expected = by_definition((1 << len) - 1, &rows, misere, &mut HashMap::new());
        let spoils = |a: usize, b: usize| a / copies == b / copies || rows[a / copies] >> (b / copies) & 1 == 1;
        let position = split(len * copies, spoils, misere);
        let found = BoardEngine::new(misere).answer(&position, Question::Value, &Budget::default());
        prop_assert_eq!(found.unwrap(), expected);
    }
}

#[test]
fn a_chain_is_a_nim_heap_whatever_its_length() {
    for (len, misere) in [(14, false), (15, true), (16, false), (64, false), (65, true)] {
        let chain = split(len, |a, b| a < b, misere);
        let found = BoardEngine::new(misere).answer(&chain, Question::Value, &Budget::default());
        assert_eq!(found.unwrap(), len as u64);
    }
}

#[test]
fn threads_and_little_memory_change_no_value() {
    let answer =
        |limits| BoardEngine::new(false).answer(&grid(5, 7), Question::Value, &Budget::new(limits));
    let expected = answer(on_threads(1)).unwrap();
    assert_eq!(answer(on_threads(2)).unwrap(), expected);
    assert_eq!(answer(on_threads(1).with_memory(100_000)).unwrap(), expected);
    assert!(answer(on_threads(1).with_memory(14_000)).unwrap_err().is_out_of_memory());
}

#[test]
fn a_long_search_tells_which_values_it_has_excluded() {
    let (cancel, seen) =
        (Arc::new(std::sync::atomic::AtomicBool::new(false)), Arc::new(Mutex::new(0)));
    let (flag, excluded) = (Arc::clone(&cancel), Arc::clone(&seen));
    let limits = on_threads(1).with_cancel_flag(cancel).with_progress(move |progress| {
        *excluded.lock().unwrap() = progress.excluded;
        flag.store(progress.excluded != 0, std::sync::atomic::Ordering::Relaxed);
    });
    // The middle domino leaves a mirror, so the value is soon known not to be 0.
    let mut solver = Solver::new(&Game::parse("cram", CRAM).unwrap(), limits);
    let position = solver.position("7x8").unwrap();
    assert_eq!(outcome(&mut solver, &position), Outcome::Win);
    assert!(solver.best_move(&position).unwrap().is_some());
    assert_eq!(solver.solve(&position).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(*seen.lock().unwrap(), 1);

    // The middle vertex leaves a mirror too.
    let budget = Budget::new(on_threads(1).with_memory(64_000));
    let error = BoardEngine::new(false).answer(&grid(7, 9), Question::Value, &budget).unwrap_err();
    assert!(error.is_out_of_memory() && error.to_string().contains("is not worth 0"), "{error}");
}

fn outcome(solver: &mut Solver, position: &Position) -> Outcome {
    solver.measure(position, Measure::Outcome).unwrap().0.outcome().unwrap()
}

const CRAM: &str = r###"game cram(b: board) { take c for c in placings(b, "##") }"###;

/// Compares every answer with the reference's, and gives whether the board engine ran.
fn agrees_with_the_reference(rules: &str, position: &str, misere: bool) -> bool {
    let rules = format!("{}\n{rules}", if misere { "misere" } else { "" });
    let (mut fast, mut slow) = (solver(&rules), reference(&rules));
    let position = fast.position(position).unwrap_or_else(|error| panic!("{position}: {error}"));
    let context = format!("{rules}\n{position}");
    let expected = slow.solve(&position).unwrap_or_else(|error| panic!("{context}: {error}"));
    assert_eq!(outcome(&mut fast, &position), expected.outcome, "{context}");
    assert_eq!(fast.solve(&position).unwrap().value, expected.value, "{context}");
    let winning = slow.winning_moves(&position, usize::MAX).unwrap();
    assert_eq!(fast.winning_moves(&position, usize::MAX).unwrap(), winning, "{context}");
    let best = fast.best_move(&position).unwrap();
    assert!(
        winning.is_empty()
            || winning.iter().any(|one| best.as_ref().is_some_and(|best| best.to == one.to)),
        "{context}"
    );
    let methods = fast.methods().join("\n");
    methods.contains("board engine") && !methods.contains("explorer") && !methods.contains("misère")
}

fn picture(cells: &[bool], width: usize, marks: [char; 2]) -> String {
    let row = |row: &[bool]| row.iter().map(|&cell| marks[usize::from(cell)]).collect::<String>();
    cells.chunks_exact(width).map(row).collect::<Vec<_>>().join("/")
}

fn boards() -> impl Strategy<Value = String> {
    (vec(prop::bool::weighted(0.85), 6..=12), 2..5usize, any::<bool>()).prop_map(
        |(cells, width, is_torus)| {
            format!(
                "{}{}",
                if is_torus { "torus:" } else { "" },
                picture(&cells, width, ['#', '.'])
            )
        },
    )
}

/// Most have fewer symmetries than a rectangle.
fn board_rules() -> impl Strategy<Value = String> {
    let piece = vec(any::<bool>(), 5)
        .prop_map(|cells| picture(&[vec![true], cells].concat(), 3, ['.', '#']));
    let step =
        || (-1..=2, -1..=2).prop_map(|(down, right)| format!("[r + ({down}), c + ({right})]"));
    let rule = prop_oneof![
        piece.prop_map(|piece| format!("take cells for cells in placings(b, \"{piece}\")")),
        step().prop_map(|step| format!("take [[r, c], {step}] for r, c in b")),
        (step(), step())
            .prop_map(|(a, b)| format!("take [[r, c]] then clear [{a}] for r, c in b if {b} in b")),
        Just(
            "take [p] then clear [q for q in b if q[0] >= p[0] and q[1] >= p[1]] for p in b"
                .to_owned()
        ),
        Just(
            "take [q] then clear near(b, p) for p in b for q in near(b, p) if p[1] > 0".to_owned()
        ),
        Just(
            "take [p] then clear [[r, c] for r, c in b if r == q[0]] for p, q in edges(b)"
                .to_owned()
        ),
    ];
    vec(rule, 1..3).prop_map(|rules| format!("game g(b: board) {{\n{}\n}}", rules.join("\n")))
}

const GRAPH_RULES: [&str; 9] = [
    "take [v] then clear near(g, v) for v in g",
    "take [u, v] for u, v in edges(g)",
    "take [e] for e in edges(g) if e[0] % 2 == 0",
    "take [v] for v in g if v != 1",
    "take [u] for v in g for u in near(g, v) if u > v",
    "take [v] then clear [e for e in edges(g) if e[0] > v] for v in g",
    "take [v] then clear near(g, v + 1) for v in g",
    "take [u] then clear [w for w in near(g, v) if w > u] + [0] for u, v in edges(g)",
    "take [v] then clear g except [0, 2] for v in g if [v, v + 1] in g",
];

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn boards_play_as_in_the_reference(rules in board_rules(), board in boards(), misere: bool) {
        prop_assert!(agrees_with_the_reference(&rules, &board, misere));
    }

    #[test]
    fn graphs_play_as_in_the_reference(
        rules in prop::sample::subsequence(GRAPH_RULES.to_vec(), 1..3),
        edges in vec((0..7, 0..7), 1..9),
        joint in "[->]",
        misere: bool,
    ) {
        let edges: Vec<_> = edges.iter().map(|(from, to)| format!("{from}{joint}{to}")).collect();
        let rules = format!("game g(g: graph) {{\n{}\n}}", rules.join("\n"));
        agrees_with_the_reference(&rules, &edges.join(","), misere);
    }
}

#[test]
fn sums_sets_and_other_coordinates_play_as_in_the_reference() {
    let multiples =
        "game g(s: set) { take [a] then clear [k for k in s if k % a == 0] for a in s }";
    let reach = "game g(s: set, k) { take [a, a + k] for a in s }";
    for misere in [false, true] {
        for (rules, position) in [
            (CRAM, "2x3 and 1x4 and 1x2"),
            (CRAM, "3 copies of 1x4"),
            (multiples, "[2..12]"),
            (reach, "([1..11], 2)"),
        ] {
            assert!(agrees_with_the_reference(rules, position, misere), "{position}");
        }
    }
}

#[test]
fn rules_that_are_not_static_go_to_the_explorer() {
    for rule in [
        "take [v] for v in g if len(near(g, v)) % 2 == 0",
        "take near(g, v) for v in g",
        "take [v] for v in g if v + 1 not in g",
        "take [v] for v in g if v + 1 in g or v + 2 in g",
        "take [v] then clear reach(g, v) for v in g",
        "take [v] then clear [u + 1 for u in g if u > v] for v in g",
        "take [v] then clear [u for u in g if u + 1 in g] for v in g",
        "take [v] then clear [u for w in near(g, v) for u in near(g, w)] for v in g",
        "take [v] then clear near(g, v + 1) for v in g",
        "take [v] then clear near(g, v) for v in g\n take [e] for e in edges(g)",
        "take [v] for v in g\n move to g except [0, 1] if 0 in g",
    ] {
        let rules = format!("game g(g: graph) {{\n{rule}\n}}");
        assert!(!agrees_with_the_reference(&rules, "0-1-2-3-4-0,1-3,4-5", false), "{rule}");
    }
}

#[test]
fn a_fault_in_static_rules_is_told_as_the_reference_tells_it() {
    let rules = "game g(s: set) { take [a] then clear [6 / (a - 2)] for a in s }";
    let [fast, slow] = [solver(rules), reference(rules)].map(|mut solver| {
        solver.solve(&solver.position("[1..3]").unwrap()).unwrap_err().to_string()
    });
    assert_eq!(fast, slow);
}
