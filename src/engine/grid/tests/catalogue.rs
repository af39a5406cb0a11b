//! One rule of each kind, which must be compiled and must leave nothing to the explorer.

use super::check;

#[track_caller]
pub(super) fn compiled(rules: &str, last: &[i64]) -> String {
    let coverage = check(rules, last);
    assert!(
        coverage.left == 0 && !coverage.method.contains("one case at a time"),
        "{rules}\n{coverage:?}"
    );
    coverage.method
}

#[test]
fn guards_of_every_kind() {
    let definitions = "let T = [3, 1, 4, 1, 5, 9, 2, 6]; let M = [[1, 2], [3], [0, 4, 5]]
        let odd(x) = x % 2 == 1; let steps(x) = 0 if x < 2 else 1 + steps(x / 2)";
    for guard in [
        "gcd(n, k) == 1",
        "gcd(n * 1000003, k * 99991) % 3 == 1 or lcm(n, k) < 900",
        "k & n == 0",
        "isqrt((32767 - k) * (32767 - k) - n % 2) % 2 == 0",
        "bit_length((1 << k % 31) - n % 2) % 2 == 0",
        "(k * k + n) % 7 < 3",
        "(k * k * k - n * 1000) / 13 % 5 == 2",
        "(k * k * k * k * n) % 1000000007 % 3 == 0",
        "(k * k * k * k * n) / (n + k) % 3 == 0",
        "(k ** 7 + n) % 11 < 4",
        "k != n and n % (k - n) == 0",
        "not 3 < abs(n - 2 * k) <= 40",
        "popcount(k xor n) <= bit_length(k) - isqrt(n) / 8",
        "(n >> (k % 70)) & 1 == 1 and (1 << (k % 40)) % 3 == 1",
        "nim_mul(k % 16, n % 16) < 5",
        "is_prime(n - 2 * k) or k in squares or n - k in T",
        "k in {n / 2, 3..7} union divisors(n + 1) except {4}",
        "(k % 3, n % 2) in [(0, 1), (2, 0)]",
        "T[k % 8] > [n % 5, 2, k % 4][n % 3]",
        "k % 6 in M[n % 3]",
        "odd(k) == odd(n / 3) and steps(n - k) != 4",
        "(k if odd(n) else min(n, 2 * k, 99)) % 3 == 0",
        "sum(digits(k)) == max(digits(n, 7)) + 3",
        "any(n % d == 0 for d in 2..k % 9) and all(k % d != 1 for d in [3, 5])",
        "len(prime_factors(k)) <= 2",
    ] {
        compiled(&format!("{definitions}\nmove to n - k for k in 1..n if {guard}"), &[270]);
    }
}

#[test]
fn loops_and_targets_of_every_kind() {
    for rules in [
        "move to n - 1; move to n / 2 if n > 0",
        "move to n / k for k in 2..6 if n > 0",
        "take-from-set {k * (n % 3 + 1) for k in 1..n if k % 4 != n % 4}",
        "take-from-set 1..n except {n / 2, 7}",
        "take-from-set squares except {n - 1}",
        "take-from-set n / 3.. union {2}",
        "move to n - k for k in upto(primes, n) if (n + k) % 3 != 0",
        "take-from-set digits(n); take-from-set prime_factors(n)",
        "move to d for d in divisors(n) if d < n",
        "game g(n in 2..) { take-from-set {1, n % 5} then maybe split-into-two }",
        "move to nothing if n % 7 == 3; move to (i and n - i - 1 if i % 2 == 0 else i) for i in 0..<n",
        "move to (n % m) copies of (n / m + 1) and (m - n % m) copies of (n / m) if n > 2 for m in 2..n",
        "move to each j..<n for j in 1..n",
        "move to each rest / k..<rest / k + k for k in 2..isqrt(2 * n)
           where rest = n - k * (k - 1) / 2 if rest > 0 and rest % k == 0",
        "game g(x in 1..) { move to each (j * x for j in 2..k) for k in 1..300 / x }",
        "game g(x in 0..300) { move to each x + 1..j for j in x..300 }",
        "move to n - i - j for i in 1..20 for j in i..min(n, 40) if (i * j + n) % 5 == 0",
        "let ADJ = [[v / 2, v - 1 - v % 7] if v > 7 else [] for v in 0..300]; move to v for v in ADJ[n]",
        "game a { move to b(k) and k for k in 0..<n }; game b { move to a(n / 2) if n > 0; move to n - 2 }",
    ] {
        compiled(rules, &[270]);
    }
}

#[test]
fn several_coordinates_in_any_order() {
    for rules in [
        "move to (a - i, b - j) for i, j in [[1, 0], [0, 1], [2, 1]]",
        "move to (i, b) and (a - i, b) for i in 1..a / 2; move to (a, i) and (a, b - i) for i in 1..b / 2",
        "move to (a - k, k) for k in 1..a if k != b",
        "move to (a + k, b - 2 * k) for k in 1..3; move to (a - 1, b)",
        "move to (b, a - k * b) if b > 0 for k in 1..a / b; move to (a, b - 1) if a == 0",
        "move to (i, kept - i) if a > 0 and b > 0 for kept in [a, b] for i in 1..<kept",
        "move to (x, b) and (a, y) and (x, y) for x in 0..<min(a, 9) for y in 0..<min(b, 9)",
        "move to (a - k * b, b) if b > 0 for k in 1..a / b; move to (a, b - 1)",
        "move to p for p in [(a - 1, b), (a / 2, b - 1)]",
    ] {
        for last in [[30, 30], [3, 140], [70, 2]] {
            compiled(&format!("game g(a, b) {{ {rules} }}"), &last);
        }
    }
    compiled(
        "game g(a, b in 0..a) { move to (a - k, b) for k in 1..a; move to (a, b - 2) }",
        &[40, 40],
    );
    compiled(
        "game g(a in -5..40, b in 1..9, c) { move to (a + 1, b, c); move to (a, b + 2, c); move to (0, 1, c - 1) }",
        &[40, 9, 7],
    );
    compiled(
        "game g(m, l in 0..2, r in 0..2) { move to (i - 1, l, d) and (m - i, d, r)
           for i in 1..m for d in 0..1 if (i > 1 or d != l) and (i < m or d != r) }",
        &[80, 2, 2],
    );
}

#[test]
fn rays_are_found_however_they_are_spelt() {
    for rules in [
        "move to (a - k, b) for k in 1..a; move to (a, b - k) for k in 1..b; move to (a - k, b - k) for k in 1..min(a, b)",
        "move to (i, b) for i in 0..<a; move to (i, b - a + i) for i in 0..a - 1; move to (a, b - 2)",
        "move to (a - k * x, b - k * y) for x, y in [[1, 0], [3, 2], [0, 1]] for k in 1..max(a, b)",
        "move to (a - k, b + k) for k in 1..1000; move to (a, b - k) for k in 1..b if (a + k) % 3 == 0",
    ] {
        let game = format!("game g(a in 1.., b in 0..110) {{ {rules} }}");
        let methods = [[6, 110], [110, 6]].map(|last| compiled(&game, &last));
        assert!(methods.iter().any(|method| method.contains("rays in")), "{rules}\n{methods:?}");
    }
    let wide =
        compiled("game g(a, b) { move to (a, j) for j in 0..<b; move to (a - 1, b) }", &[1, 600]);
    assert!(wide.contains("rays in 1 direction"), "{wide}");
    for almost in ["k in 2..b", "k in 1..b - 1", "k in 1..100", "k in 1..b if a > 1"] {
        compiled(&format!("game g(a, b) {{ move to (a, b - k) for {almost} }}"), &[3, 130]);
    }
}

#[test]
fn moves_between_piles_go_in_the_order_of_the_total() {
    let knight = "move to (a + i, b + j) for i, j in [[-2, 1], [-2, -1], [1, -2], [-1, -2]]";
    let doubled =
        "move to (a - 2 * k, b + k) for k in 1..a; move to (a + k, b - 2 * k) for k in 1..b";
    let circle = "move to (a - 2, b + 1, c); move to (a, b - 2, c + 1); move to (a + 1, b, c - 2)";
    for (game, last) in [
        (format!("(a in 0..90, b in 3..70) {{ {knight} }}"), &[90, 70][..]),
        (format!("(a in 0..4, b in 0..300) {{ {knight}; move to (a + 1, b - 1) }}"), &[4, 300]),
        (format!("(a in 2..60, b in 0..60) {{ {doubled}; move to (a + 1, b - 1) }}"), &[60, 60]),
        (format!("(a in 0..9, b in 1..7, c in 0..30) {{ {circle} }}"), &[9, 7, 30]),
        (format!("(a in 0..30, b in 0..2, c in 0..27) {{ {circle} }}"), &[30, 2, 27]),
    ] {
        let method = compiled(&format!("game g{game}"), last);
        assert!(method.contains("in the order of the total"), "{game}: {method}");
    }
}

#[test]
fn values_far_above_their_neighbours() {
    for rules in [
        "move to (a, b - 1); move to (0, k) for k in 0..<b if a % 4 == 0 and k * k % 8 != 7",
        "move to (a, b / 2) if b > 0; move to (0, k) for k in 0..<b if a * b % 9 == 0 and k | b > 0",
    ] {
        compiled(&format!("game g(a, b) {{ {rules} }}"), &[9, 300]);
    }
}

#[test]
fn a_rule_that_cannot_be_compiled_runs_beside_the_others() {
    let coverage = check(
        "move to sorted([n % 7, k, 3])[1] if n > 6 for k in 1..n; move to n - k for k in 1..n if k & n == 0",
        &[60],
    );
    assert!(
        coverage.left == 0 && coverage.method.contains("1 rule run one case at a time"),
        "{coverage:?}"
    );
}

#[test]
fn only_states_that_can_reach_trouble_are_left() {
    for trouble in [
        "move to 1 / (n - 100) - 5",
        "move to n if n == 100",
        "move to 0 and -1 if n == 100",
        "move to 0 copies of 0 and (n - 101) copies of 0 if n == 100",
        "move to 0 if n == 100 and [1][1] == 0",
        "move to 0 for k in 1..n if n == 100 and k * 92233720368547759 < 0",
        "take-from-set {} except {1 / (n - 100)}",
        "take-from-set {abs(n - 100) * 999 - 1}",
        "move to 2 copies of (n + 2) if n == 100",
    ] {
        assert_eq!(check(&format!("move to n - 2; {trouble}"), &[299]).left, 100, "{trouble}");
    }
}
