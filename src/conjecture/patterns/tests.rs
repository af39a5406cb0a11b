//! Games of many kinds, from rules to formula to code.

use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::base::limits::Budget;
use crate::formula::{Point, Sieve};
use crate::testing::reference;
use crate::{Basis, Formula, Game, Language, Limits, Measure, Pattern, Solver};

/// Rules, what is asked, the variations, and the value at some huge arguments from the known theory.
type Case = (&'static str, Measure, &'static [&'static str], &'static [(&'static [i64], u64)]);

const E18: i64 = 1_000_000_000_000_000_000;
const SG: Measure = Measure::Value;
const WINS: Measure = Measure::Outcome;
/// The 85th to 87th Fibonacci numbers.
const FIBONACCI: [i64; 3] = [259695496911122585, 420196140727489673, 679891637638612258];

/// Take from a pile, and share out any of the rest of it among the piles that are not empty.
const SHARING: &str = "let shares(most, xs) = [[]] if len(xs) == 0 else
    [[xs[0] + m] + rest for m in 0..(most if xs[0] > 0 else 0) for rest in shares(most - m, xs[1..])]
game piles(xs: bag) {
    move to [k] + others for i, x in enumerate(xs) for k in 0..<x for others in shares(x - k - 1, xs[0..<i] + xs[i + 1..]) }";

/// Take any amounts from 1 to K heaps.
const MOORE: &str = "param K = 2
let lower(xs, k) = [xs] if k == 0 or len(xs) == 0
    else [[y] + rest for y in 0..xs[0] for rest in lower(xs[1..], k - (1 if y < xs[0] else 0))]
game heaps(xs: bag) { move to ys for ys in lower(xs, K) if ys != xs }";

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("octal 0.77", SG, &[], &[(&[70], 6), (&[E18], 1)]),
    ("octal 0.07", WINS, &[], &[(&[35], 0), (&[34 * 1_000_000_000 + 5], 0), (&[34 * 1_000_000_000 + 6], 1)]),
    ("take-from-set 3..1e9", SG, &[], &[(&[1_000_000_002], 333_333_334), (&[1_000_000_003], 0)]),
    ("take-any; split-into-two", SG, &[], &[(&[E18], E18 as u64 - 1), (&[0], 0)]),
    ("take-from-set powers(2)", SG, &[], &[(&[E18], 1)]),
    ("take-from-set 1..n / 2", SG, &[], &[(&[E18 - 1], 1907348632812)]),
    ("take-from-set 1..n / 3", SG, &[], &[(&[E18 - 1], E18 as u64 / 3), (&[7], 0)]),
    ("move to k for k in 0..n / 2 if k < n", SG, &[], &[(&[E18], 60)]),
    ("move to n xor y for y in 1..n if n xor y < n", SG, &[], &[(&[(1 << 59) + 5], 6)]),
    ("game head(n in 1..) { move to each j..<n for j in 1..n }", SG, &[], &[(&[E18], 1 << 18)]),
    ("split-into-two smaller", SG, &[], &[(&[(1 << 59) + 1], 1 << 60)]),
    ("game g(n in 1..) { move to n / d for d in divisors(n) if len({p for p in prime_factors(d)}) == 1 }",
        SG, &[], &[(&[E18 * 3 / 8], 15 ^ 18 ^ 1)]),
    ("take-from-set {k for k in 1..<n if gcd(k, n) == 1}", SG, &[], &[(&[1_000_003], 78_499)]),
    ("game g(n in 1..) { take-from-set divisors(n) except {1, n} }",
        WINS, &[], &[(&[1 << 59], 0), (&[1 << 58], 1), (&[E18 + 1], 0)]),
    ("game g(n in 1..) { move to (n + k - 1) / k if n > 1 for k in 2..9 }",
        WINS, &[], &[(&[18i64.pow(14)], 0), (&[18i64.pow(14) + 1], 1)]),
    ("game fibonacci(n in 2..) { move to h(n - k, min(2 * k, n - k)) for k in 1..<n }
      game h(n, most) { move to (n - k, min(2 * k, n - k)) for k in 1..most }",
        WINS, &[], &[(&[FIBONACCI[2]], 0), (&[FIBONACCI[2] + 1], 1)]),
    ("game h(n, most) { move to (n - k, 2 * k) for k in 1..min(n, most) }",
        WINS, &[], &[(&[FIBONACCI[2] + 8, 7], 0), (&[FIBONACCI[2] + 8, 8], 1)]),
    ("game w(a, b) {
        move to (k, b) for k in 0..<a; move to (a, k) for k in 0..<b
        move to (a - k, b - k) for k in 1..min(a, b) }",
        WINS, &[], &[(&[FIBONACCI[1], FIBONACCI[2]], 0), (&[FIBONACCI[0], FIBONACCI[1]], 1)]),
    ("game w(a, b) {
        move to (k, b) for k in 0..<a; move to (a, k) for k in 0..<b
        move to (a - k, b - j) for k in 1..a for j in max(1, k - 1)..min(b, k + 1) }",
        WINS, &[], &[(&[141421356237309504, 341421356237309504], 0), (&[E18, E18], 1)]),
    ("game euclid(a in 1.., b in 1..) { move to (a - k * b, b) for k in 1..a / b; move to (a, b - k * a) for k in 1..b / a }",
        SG, &[], &[(&[E18, 1], E18 as u64 - 1), (&[E18, E18 - 1], 0)]),
    ("game knight(int, 格) { move to (int + i, 格 + j) for i, j in [[-2, 1], [-2, -1], [1, -2], [-1, -2]] }",
        WINS, &[], &[(&[E18 + 1, 4], 0), (&[E18 + 2, 4], 1)]),
    ("game bar(a in 1.., b in 1..) { move to (k, b) for k in (a + 1) / 2..<a; move to (a, k) for k in (b + 1) / 2..<b }",
        WINS, &[], &[(&[(3 << 57) - 1, 5], 0), (&[3 << 57, 5], 1)]),
    ("game corners(x, y) { move to (a, y) and (x, b) and (a, b) for a in 0..<x for b in 0..<y }",
        SG, &[], &[(&[1 << 32, 1 << 32], 3 << 31)]),
    ("param L = 1; param R = 2; take-from-set L..R", SG, &["L in 1..4", "R in L..6"], &[(&[E18, 5, 12], (E18 % 17 / 5) as u64)]),
    ("param k = 2; take-from-set powers(k)", SG, &["k in 2..11"], &[(&[1001 * 77 + 1000, 1000], 2), (&[E18, 999], 0)]),
    ("param k = 2; take-from-set {1, k}", SG, &["k in 2..13"], &[(&[1001 * 77 + 1000, 1000], 2), (&[E18 + 1, 999], 1)]),
    ("param k = 2; take-from-set 1.. except {k}", SG, &["k in 1..10"], &[(&[E18 + 1007, 1000], E18 as u64 / 2 + 7)]),
    ("param k = 2; take-from-set 1..n / k", SG, &["k in 2..8"], &[(&[E18, 1000], E18 as u64 / 1000), (&[E18 - 1, 2], 1907348632812),
        (&[999_999_937, 100_000], 7079), (&[999_999_999, 500_000_000], 0)]),
    ("game pile(a, k in 1..) { move to (a - x, k) for x in 1..a / k }", SG, &[], &[(&[999_999_937, 100_000], 7079)]),
    ("game pile(k in 1.., a) { move to (k, a - x) for x in 1..a if x != k }", SG, &[], &[(&[1000, E18 + 1007], E18 as u64 / 2 + 7)]),
    ("param k = 1; take-from-set {1}; move to k copies of n / 2 if n % 2 == 0 and n > 0",
        SG, &["k in 1..8"], &[(&[E18 + 1, 99], 0), (&[3 << 40, 99], 1), (&[3 << 41, 99], 2), (&[E18, 100], 1)]),
    ("game stairs(i: list) { move to with(with(i, j, i[j] - k), j - 1, i[j - 1] + k) for j in 1..<len(i) for k in 1..i[j] }",
        SG, &[], &[(&[1, E18, 2, 3, 4, 5, 6, 7, 8, 9], (E18 ^ 3 ^ 5 ^ 7 ^ 9) as u64)]),
    ("game coins(xs: bag) { move to with(xs, i, p) for i in 0..<len(xs) for p in (xs[i - 1] + 1 if i > 0 else 0)..<xs[i] }",
        SG, &[], &[(&[7, 10, E18], 7 ^ (E18 as u64 - 11))]),
    ("misere; game nim(xs: bag) { move to with(xs, i, p) for i in 0..<len(xs) for p in 0..<xs[i] }",
        WINS, &[], &[(&[E18, E18], 0), (&[1; 11], 0), (&[1; 12], 1)]),
    ("game moore(xs: bag) {
        move to with(xs, i, p) for i in 0..<len(xs) for p in 0..<xs[i]
        move to with(with(xs, i, p), j, q) for i in 0..<len(xs) for j in 0..<i for p in 0..<xs[i] for q in 0..<xs[j] }",
        WINS, &[], &[(&[E18; 3], 0), (&[E18; 4], 1)]),
    ("move to isqrt(n) if n > 1", SG, &[], &[(&[(1 << 32) - 1], 1), (&[1 << 32], 0)]),
    ("take-from-set 1..isqrt(n)", SG, &[], &[(&[1 << 40], 1 << 20), (&[(1 << 30) + (1 << 15) + 1], 1 << 15)]),
    ("game pile(k in 1.., a) { move to (k, a - x) for x in 1..a / k }", SG, &[], &[(&[100_000, 999_999_937], 7079)]),
    ("game g(n in 1..) { move to n >> k for k in {1, 4, 9, 16, 25} if n % (1 << k) == 0 }",
        WINS, &[], &[(&[3 << 22], 0), (&[5 << 33], 1), (&[5 << 34], 0)]),
    ("game g(n in 1..) { move to n / d for d in divisors(n) if len(prime_factors(d)) in {1, 3, 4} }",
        SG, &[], &[(&[E18], 1), (&[1 << 40], 3)]),
    ("game g(n, last) { move to (n - k, k) for k in last + 1..n }; judge { read n; print sg((n, 0)) }",
        SG, &[], &[(&[500_000_000_500_000_000, 0], 1_000_000_000), (&[500_000_000_499_999_999, 0], 999_999_999)]),
    ("game g(xs: list) { move to with(xs, i, k) for i, x in enumerate(xs) for k in max([0] + [y for y in xs if y < x])..<x }",
        SG, &[], &[(&[E18, 7, 10], 7 ^ (E18 as u64 - 10))]),
    ("game g(xs: bag) { move to with(xs, len(xs) - 1, k) if len(xs) > 0 for k in 0..<xs[len(xs) - 1] if k not in xs }",
        WINS, &[], &[(&[5, E18 - 2, E18], 1), (&[5, E18 - 1, E18], 0), (&[5, E18, E18 + 1], 1)]),
    ("game g(xs: bag) { move to [x - k for x in xs if x > k] if len(xs) > 0 for k in 1..xs[0] if k > 0 }",
        WINS, &[], &[(&[1, 2, 2, 3, E18], 0), (&[1, 2, E18], 1), (&[1, 2, 3, 4], 0)]),
    (SHARING, WINS, &[], &[(&[0, 5, 5, E18, E18], 0), (&[1, 2, 3, 4, 5], 1), (&[5, 5, 5], 1)]),
];

/// With so much time that only the steps decide.
fn pattern(rules: &str, measure: Measure, variations: &[&str]) -> Pattern {
    let game = Game::parse("rules", rules).unwrap_or_else(|error| panic!("{error}"));
    let solver = Solver::new(&game, Limits::default().with_timeout(Duration::from_secs(3600)));
    solver.pattern(measure, variations).unwrap_or_else(|error| panic!("{rules}\n{error}"))
}

static FOUND: LazyLock<Vec<Option<Formula>>> =
    LazyLock::new(|| CASES.iter().map(|case| pattern(case.0, case.1, case.2).formula).collect());

fn found() -> impl Iterator<Item = (&'static Case, &'static Formula)> {
    CASES.iter().zip(FOUND.iter()).filter_map(|(case, formula)| Some((case, formula.as_ref()?)))
}

fn at(formula: &Formula, point: Point) -> Option<u64> {
    formula.at(point, Sieve::small(), &Budget::default()).unwrap()
}

fn takes_list(formula: &Formula) -> bool {
    formula.setting.arguments().any(|(_, kind)| !kind.is_integer())
}

#[test]
fn each_formula_is_found_and_holds_far_beyond_its_sample() {
    let mut faults = Vec::new();
    for (&(rules, _, _, known), formula) in CASES.iter().zip(FOUND.iter()) {
        let value = |numbers| {
            let formula = formula.as_ref()?;
            let (ints, list) =
                if takes_list(formula) { (&[][..], numbers) } else { (numbers, &[][..]) };
            at(formula, Point { ints, list })
        };
        let wrong = known.iter().filter(|&&(numbers, expected)| value(numbers) != Some(expected));
        faults.extend(wrong.map(|wrong| format!("{rules}: {formula:?} misses {wrong:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_expectation_parses_and_holds_by_the_definition() {
    for (&(rules, ..), formula) in found() {
        // The reference engine is too slow for all the positions that the line names.
        let claim = formula.expectation();
        let fewer = formula.setting.arguments().filter(|(_, kind)| kind.is_integer());
        let bound = if formula.setting.signature().is_heap() { 80 } else { 12 };
        let guards: String = fewer.map(|(name, _)| format!(" if {name} < {bound}")).collect();
        let tested = reference(&format!("{rules}\n{claim}{guards}")).expectations();
        let tested = tested.unwrap_or_else(|error| panic!("{claim}\n{error}"));
        assert!(matches!(&tested[..], [only] if only.failure.is_none()), "{claim}: {tested:?}");
    }
}

/// The calls that the known values stand for, and those values.
fn calls(case: &Case, formula: &Formula, brackets: [&str; 2]) -> Vec<(String, u64)> {
    let name = if formula.is_outcome { "wins" } else { "sg" };
    let [open, close] = if takes_list(formula) { brackets } else { ["", ""] };
    let call = |numbers: &[i64]| {
        let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
        format!("{name}({open}{}{close})", numbers.join(", "))
    };
    case.3.iter().map(|&(numbers, value)| (call(numbers), value)).collect()
}

/// Does nothing where the program is not installed.
fn run(command: &mut Command) -> bool {
    let Ok(output) = command.output() else {
        eprintln!("skipped, as {:?} cannot be run", command.get_program());
        return false;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    true
}

#[test]
fn emitted_python_gives_the_known_values() {
    let folder = tempfile::tempdir().unwrap();
    for (index, (case, formula)) in found().enumerate() {
        let checks = calls(case, formula, ["[", "]"]).into_iter();
        let checks: String =
            checks.map(|(call, value)| format!("assert {call} == {value}\n")).collect();
        let source = formula.source(Language::Python) + &checks;
        std::fs::write(folder.path().join(format!("case{index}.py")), source).unwrap();
    }
    let imports: String =
        (0..found().count()).map(|index| format!("import case{index}\n")).collect();
    run(Command::new("python3").args(["-c", &imports]).current_dir(&folder));
}

#[test]
fn emitted_cpp_gives_the_known_values_without_overflow() {
    let (mut headers, mut code, mut checks) =
        ("#include <cassert>\n".to_owned(), String::new(), String::new());
    for (index, (case, formula)) in found().enumerate() {
        code += &format!("namespace case{index} {{\n");
        for line in formula.source(Language::Cpp).lines() {
            *(if line.starts_with("#include") { &mut headers } else { &mut code }) +=
                &format!("{line}\n");
        }
        code += "}\n";
        for (call, value) in calls(case, formula, ["{", "}"]) {
            checks += &format!("assert((case{index}::{call} == {value}));\n");
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("all.cpp"),
        format!("{headers}{code}int main() {{\n{checks}}}\n"),
    )
    .unwrap();
    let flags = "-std=c++17 -Wall -Werror -ftrapv all.cpp -o all";
    if run(Command::new("g++").args(flags.split(' ')).current_dir(&folder)) {
        assert!(run(&mut Command::new(folder.path().join("all"))));
    }
}

#[test]
fn only_a_theorem_proves() {
    let proved =
        found().filter(|(_, formula)| formula.basis() == Basis::Proved).map(|(case, _)| case.0);
    assert_eq!(proved.collect::<Vec<_>>(), ["octal 0.77", "octal 0.07", "take-from-set 3..1e9"]);
}

#[test]
fn what_only_looks_regular_gets_no_formula() {
    let rules = [
        "take-from-set squares",
        "octal 0.6",
        // They change at 2, 4, 16, 256 and 65536, or faster.
        "move to k for k in 0..<n if k * k <= n",
        "move to k for k in 0..<n if k * k * k <= n",
        // These change again at 65535, 30030 and 10^9, where their loops are too long to run.
        "move to k for k in 0..<n if k < popcount(n)",
        "move to k for k in 0..<n if k == len({p for p in prime_factors(n)})",
        "move to k for k in 0..<n if k == len(digits(n))",
        // These look simple as far as any sample goes.
        "take-from-set 1..min(n / 2, 1e9)",
        "let far(n) = n > 10 ** 7\nmove to n - 1\nmove to n - 2 if far(n)",
    ];
    for rules in rules {
        let found = pattern(rules, SG, &[]);
        assert!(found.formula.is_none(), "{rules}: {found:?}");
    }
}

#[test]
fn nor_does_who_wins_in_such_games() {
    let rules = [
        // A few cases cover all the counts that a sample shows.
        "move to len(prime_factors(n)) if n > 1",
        // The same, with too many cases of the loop to try a far position.
        "move to k for k in 0..<n if k == popcount(n)",
        // These change only far beyond any sample, with no large number to say so.
        "move to n - 1; move to n - 2 if bit_length(n) > 40",
        "game g(a, b) { move to (a - 1, b); move to (a, b - 1); move to (a - 1, b - 1) if bit_length(a) > 20 }",
    ];
    for rules in rules {
        let found = pattern(rules, WINS, &[]);
        assert!(found.formula.is_none(), "{rules}: {found:?}");
    }
}

#[test]
fn nor_does_a_game_that_changes_at_a_number_that_its_rules_only_imply() {
    let conditions = [
        "n / 1000 != 2000",
        "n >> 10 != 2000",
        "isqrt(n) != 1500",
        "block(n) != 2000",
        "n % 1999 != 7 or n % 1997 != 5",
        "true where row = n / 1000 if row not in {3, 2000}",
    ];
    for condition in conditions {
        let rules = format!("let block(x) = x / 1000\ntake-from-set {{1, 2}} if {condition}");
        let found = pattern(&rules, SG, &[]);
        assert!(found.formula.is_none() && found.outcome_formula.is_none(), "{rules}: {found:?}");
    }
}

#[test]
fn a_formula_for_lists_says_nothing_false_of_longer_ones() {
    let row = "game row(xs: list) { move to xs[0..<i] and xs[i + 2..] for i in 0..len(xs) - 2 }";
    let late = "game g(xs: bag) {
        move to with(xs, i, k) for i, x in enumerate(xs) for k in 0..<x
        move to nothing if len(xs) == 26 }";
    let heaps = |most: usize| MOORE.replace("param K = 2", &format!("param K = {most}"));
    for (rules, list, wins) in [
        (row.to_owned(), vec![5; 13], 1),
        (row.to_owned(), vec![5; 35], 0),
        (late.to_owned(), vec![0; 26], 1),
        (heaps(7), vec![3; 8], 0),
        (heaps(20), vec![1; 21], 0),
    ] {
        let found = pattern(&rules, WINS, &[]).formula;
        let said = found.as_ref().and_then(|it| at(it, Point { ints: &[], list: &list }));
        assert!(said.is_none_or(|said| said == wins), "{rules}: {found:?}");
    }
}

#[test]
fn a_formula_in_a_param_is_tested_past_the_values_that_were_given() {
    let rules = "param K = 1; take-from-set 1..min(K, 250)";
    let found = pattern(rules, SG, &["K in 1..10"]);
    assert!(found.formula.is_none(), "{found:?}");
}

#[test]
fn a_few_dozen_positions_are_not_fitted_by_chance() {
    // `isqrt(7 * n) / 2` gives the first 33 values.
    let rules = "game pile(n, used) { move to (n - k, used | (1 << k)) for k in 1..n if used & (1 << k) == 0 }
        judge { read n; print sg(pile(n, 0)) }";
    let Some(formula) = pattern(rules, SG, &[]).formula else { return };
    for (n, value) in [(35, 7), (36, 8), (54, 9), (55, 10)] {
        assert_eq!(at(&formula, Point { ints: &[n, 0], list: &[] }), Some(value), "{formula}");
    }
    assert_eq!(at(&formula, Point { ints: &[5, 2], list: &[] }), None);
}

#[test]
fn a_formula_is_written_plainly() {
    let written = |rules, measure, variations| {
        pattern(rules, measure, variations).formula.map(|it| it.to_string()).unwrap_or_default()
    };
    let rising = "game g(n, last) { move to (n - k, k) for k in last + 1..n }";
    assert_eq!(written(rising, WINS, &[]), "n > last");
    let all_but = "param K = 2; take-from-set 1.. except {K}";
    assert_eq!(written(all_but, WINS, &["K in 1..10"]), "n != 0 and n != K");
    let halving = "param k = 1; move to n - 1; move to k copies of n / 2 if n % 2 == 0 and n > 0";
    for measure in [SG, WINS] {
        let formula = written(halving, measure, &["k in 1..8"]);
        assert!(formula.contains("n % 2") && !formula.contains(['&', '_']), "{formula}");
    }
}

#[test]
fn who_wins_is_offered_where_the_values_have_no_formula() {
    let found = pattern("take-from-set {d for d in digits(n) if d > 0}", SG, &[]);
    assert!(found.formula.is_none());
    assert_eq!(found.outcome_formula.unwrap().to_string(), "n % 10 != 0");
}

#[test]
fn a_file_name_stays_inside_its_comment() {
    let game = Game::parse("a\nimport os\\", "take-any").unwrap();
    let found = Solver::new(&game, Limits::default()).pattern(SG, &[]).unwrap();
    let source = found.formula.unwrap().source(Language::Python);
    let code: Vec<&str> =
        source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert_eq!(code, ["def sg(n):", "    return n"]);
}
