//! Random rules for a game on one heap. Many have a shape, many nearly do, and some are faulty.

use proptest::prelude::*;
use proptest::sample::select;

/// `#` stands for a small number.
const SETS: &[&str] = &[
    "{#, #}",
    "{#, #, 1#}",
    "#..#",
    "#..1#",
    "1..n",
    "#..n / 2",
    "n / 3..n - #",
    "n - #..n",
    "1..min(n, #)",
    "(#..) except {#, #}",
    "1..n except {#, n}",
    "squares",
    "primes union {#}",
    "divisors(n)",
    "divisors(n) except {n, #}",
    "{n, #}",
    "max(#, n / 2)..n",
    "{k for k in 1..n if k != #}",
    "{2 * k for k in 1..#}",
    "{k + # for k in 1..n / 2}",
    "1..(n + #) / 2",
];
const RULES: &[&str] = &[
    "take-from-set SET",
    "take-from-set SET",
    "take-from-set SET then SPLIT",
    "take-from-set SET then maybe SPLIT",
    "SPLIT",
    "take-any",
    "octal 0.DDD",
    "octal 4.D[D]",
    "move to n - #",
    "move to #",
    "move to nothing",
    "move to n - k for k in 1..n if k in SET",
    "move to k for k in #..n - #",
    "move to k + # for k in n / 3..n / 2",
    "move to n - k - # for k in 0..#",
    "move to d for d in divisors(n) if d < n",
    "move to n - d for d in #..n / 2 if n % d == 0",
    "move to i and n - # - i for i in #..n - #",
    "move to i and n - i for i in 1..<n if 2 * i != n + #",
    "move to i and n - k - i for k in {#, #} for i in #..(n - k) / 2",
    "move to i and n - k - i for k in 1..n for i in 0..n - k",
    "move to i and j for i in #..<n for j in i + #..n - #",
    "move to i and j for i in #..n - # for j in #..n - #",
    "move to i and j for i in 0..<n for j in 0..<i",
    "move to i and j and n - i - j for i in #..n for j in i..n if n - i - j >= j + #",
    "move to i and j for i in 1..n for j in 1..n if i + j <= n - #",
    "move to n - k for j in 1..3 for k in [j, j + #]",
    "move to max(n - k, #) for k in upto(SET, 12) if n > #",
    "move to min(n - #, 1#, 2 * n - 9)",
    "move to (n - k if k < n - # else #) for k in 1..#",
    "move to abs(n - # - 2 * k) for k in 1..2 if n > 4",
    "move to min(i, n - i) and max(i, n - i) for i in #..<n",
    "move to n - # for k in #..n / 2 if 3 * k > n - #",
];
const SPLITS: &[&str] = &[
    "split-into-two",
    "split-into-two unequal",
    "split-into-two smaller",
    "split-into 3",
    "split-into #..3 unequal",
    "split-into-two equal",
];
const GUARDS: &[&str] = &[
    "",
    "",
    "",
    "",
    " if n > #",
    " if n <= 1#",
    " if n != #",
    " if n < # or n > 1#",
    " if not (# <= n < 1#)",
    " if n not in {#, #}",
];

pub(crate) fn heap_rules() -> impl Strategy<Value = String> {
    let rule = (select(RULES), select(SETS), select(SPLITS), select(GUARDS)).prop_map(
        |(rule, set, split, guard)| rule.replace("SET", set).replace("SPLIT", split) + guard,
    );
    let numbers =
        prop::collection::vec(select(&[0u32, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 9, 11, 14][..]), 32);
    (prop::collection::vec(rule, 1..=3), select(&[0, 0, 0, 1, 2][..]), numbers).prop_map(
        |(rules, lowest, numbers)| {
            let mut numbers = numbers.into_iter().cycle();
            let mut digit = |radix: u32| {
                numbers
                    .next()
                    .and_then(|number| char::from_digit(number % radix, radix))
                    .unwrap_or('1')
            };
            let filled: String = rules
                .join("\n")
                .chars()
                .map(|c| {
                    if c == '#' {
                        digit(10)
                    } else if c == 'D' {
                        digit(16)
                    } else {
                        c
                    }
                })
                .collect();
            format!("game g(n in {lowest}..) {{\n{filled}\n}}")
        },
    )
}
