//! Counts of states and of sums, and `each` over a range.

use grundy::{ErrorKind, Game, Limits, Solver};

use crate::support::Random;

fn solver(rules: &str, block: &str) -> Solver {
    let text = format!("{rules}\njudge {{ {block} }}");
    let game = Game::parse("rules", &text).unwrap_or_else(|error| panic!("{error}"));
    Solver::new(&game, Limits::default())
}

#[track_caller]
fn printed(rules: &str, values: &str) -> String {
    let printed = solver(rules, &format!("print {values}")).judge(&b""[..]);
    printed.unwrap_or_else(|error| panic!("{error}")).trim_end().to_owned()
}

fn refusal(rules: &str, values: &str) -> grundy::Error {
    solver(rules, &format!("print {values}")).judge(&b""[..]).unwrap_err()
}

/// Each kind of law, and none.
const HEAP_GAMES: [&str; 9] = [
    "take-any",
    "take-from-set 3..",
    "take-from-set 4..9",
    "game g(n in 2..) { take-from-set 2..4 }",
    "take-from-set {2, 5, 7}",
    "take-from-set 1.. except {2, 3}",
    "octal 0.77",
    "take-from-set squares",
    "move to n / 2 if n > 0; move to n - 3",
];

#[test]
fn a_range_is_counted_as_its_heaps_are_one_by_one() {
    let mut random = Random(7);
    for rules in HEAP_GAMES {
        for _ in 0..4 {
            let (low, len) = (2 + random.below(300), random.below(400));
            // The far heap has a period proved, if there is one.
            let first =
                format!("let values = [sg(h) for h in {low}..<{}]; let far = sg(3000)", low + len);
            let (heaps, counts) = (format!("{low}..<{}", low + len), "0..max([-1] + values)");
            let block = format!(
                "{first}
                 print value_counts({heaps}), sg(each {heaps} and 5), count_losing({heaps}, 1)
                 print [len(x for x in values if x == v) for v in {counts}],
                       xor_all(values) xor sg(5), len(x for x in values if x == 0)"
            );
            let output = solver(rules, &block).judge(&b""[..]).unwrap();
            let (found, wanted) = output.trim_end().split_once('\n').unwrap();
            assert_eq!(found, wanted, "{rules}: {heaps}");
        }
    }
}

#[test]
fn sums_are_counted_as_if_each_were_solved() {
    for (rules, states) in [
        ("take-from-set {1, 3, 4}", "1..17"),
        ("take-any", "[1, 1, 4, 1 << 40, (1 << 40) + 5]"),
        ("game g(a, b) { move to (a - 1, b); move to (a, b - 2) }", "[[1, 2], [3, 3], [0, 5]]"),
        ("misere take-any", "[0, 1, 1, 2, 3]"),
        ("misere octal 0.77", "1..5"),
        ("loopy graph g from [[1, 2], [2, 1], [3, 4], [5, 3], [5, 4]]", "1..5"),
        ("take-any", "[]"),
    ] {
        for (count, asks) in [("count_losing", "loses"), ("count_winning", "wins")] {
            let found = format!(
                "[{count}({states}, k) for k in 0..3], {count}({states}, 3, 6), {count}({states}, 2, 1)"
            );
            let sums = |size: usize| {
                let names = &["a", "b", "c"][..size];
                let loops: String =
                    names.iter().map(|it| format!("for {it} in {states} ")).collect();
                format!("len(0 for z in [0] {loops} if {asks}(each [{}]))", names.join(", "))
            };
            let wanted = format!("{}, {}, {}, {3}, {3} % 6, 0", sums(0), sums(1), sums(2), sums(3));
            assert_eq!(printed(rules, &found), printed(rules, &wanted), "{rules}: {count}");
        }
    }
}

#[test]
fn huge_ranges_are_counted_from_a_period() {
    let (sevenths, nim) = ("take-from-set {1, 3, 4}", "take-any");
    assert_eq!(
        printed(sevenths, "value_counts(1..7e17)"),
        "200000000000000000 200000000000000000 200000000000000000 100000000000000000"
    );
    assert_eq!(
        printed(nim, "sg(each (h for l, r in [[5, 1e16], [1, 99]] for h in l..r))"),
        "10000000000000004"
    );
    // Below a power of two, all heaps but the last are free.
    assert_eq!(printed(nim, "count_losing(0..<1 << 30, 3)"), (1u64 << 60).to_string());
    assert_eq!(printed(nim, "count_losing(5..1e18, 2)"), "999999999999999996");
    assert_eq!(printed(nim, "count_losing(0..<1 << 60, 1e18 + 1, (1 << 61) - 1)"), {
        // 2 has the order 61.
        (1u64 << (60 * 10u128.pow(18) % 61)).to_string()
    });
}

#[test]
fn long_runs_of_values_are_counted_as_short_ones_are() {
    // Adding a power of two to every value changes no xor of an even number of them.
    for (rules, shift) in [("take-any", "(1 << 40)"), ("take-from-set 3..", "(3 << 40)")] {
        for (low, high) in [(3, 1000), (517, 2222), (0, 4095)] {
            let count =
                |shift| format!("count_losing({shift} + {low}..{shift} + {high}, 6, 1e18 + 9)");
            assert_eq!(printed(rules, &count(shift)), printed(rules, &count("0")), "{rules}");
        }
    }
    let (all_but, far) = ("take-from-set 1.. except {1}", "1e15..1e15 + 3000");
    let listed = format!("[h for h in {far}]");
    let count = |states: &str| printed(all_but, &format!("count_winning({states}, 5, 998244353)"));
    assert_eq!(count(far), count(&listed));
}

#[test]
fn a_count_is_exact_or_an_overflow() {
    assert_eq!(printed("take-any", "count_losing([0, 1], 63)"), (1u64 << 62).to_string());
    assert_eq!(
        printed("take-any", "count_losing([4, 5], 1e18 + 1), count_losing([4], 1e18)"),
        "0 1"
    );
    assert_eq!(printed("take-any", "count_winning([0, 0], 1e18)"), "0");
    for count in
        ["count_losing([0, 1], 64)", "count_losing([0, 1], 1e18)", "count_winning(1..9, 50)"]
    {
        assert!(refusal("take-any", count).to_string().contains("overflow"), "{count}");
    }
}

#[test]
fn what_cannot_be_counted_is_refused_at_once() {
    for (rules, count, kind) in [
        ("take-any", "count_losing(1..5, -1)", ErrorKind::Invalid),
        ("take-any", "count_losing(1..5, 2, 0)", ErrorKind::Invalid),
        ("game g(n in 1..50) { take-any }", "value_counts(0..30)", ErrorKind::Invalid),
        ("game g(n in 1..50) { take-any }", "sg(each 1..1e18)", ErrorKind::Invalid),
        ("take-any", "value_counts(0..1e18)", ErrorKind::Limit),
        ("misere take-any", "count_losing(1..1000, 9)", ErrorKind::Limit),
        ("misere take-any", "wins(each 1..1e18)", ErrorKind::Limit),
        ("move to n / 2 if n > 0", "value_counts(0..1e18)", ErrorKind::Limit),
    ] {
        assert_eq!(refusal(rules, count).kind(), kind, "{rules}: {count}");
    }
}

#[test]
fn a_trusted_formula_is_counted_and_declared() {
    let rules = "game heap(n in 1..) { take-from-set divisors(n) except {n} }";
    let mut solver =
        solver(rules, "print value_counts(1..1 << 50)[0..2], count_losing(1..1e15, 1)");
    solver.trust_patterns();
    let counts = format!("{} {} {} 500000000000000\n", 1u64 << 49, 1u64 << 48, 1u64 << 47);
    assert_eq!(solver.judge(&b""[..]).unwrap(), counts);
    assert_eq!(solver.conjectures().len(), 1);
}
