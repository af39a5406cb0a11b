//! Compiled rules must list the evaluator's moves, in its order, or give up.

use proptest::prelude::*;
use proptest::sample::select;

use super::{CompiledRules, Options};
use crate::base::error::Result;
use crate::language::eval::CONTINUE;
use crate::language::program::{GameId, Symbols};
use crate::language::sum::Sum;
use crate::testing::{self, reference, solver};

/// Each capital stands for an expression: I an integer, B a truth, L a list.
const INTS: &[&str] = &[
    "a",
    "k",
    "K",
    "1",
    "2",
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I / I)",
    "(I % 3)",
    "(I xor I)",
    "(I << I)",
    "-I",
    "min(I, I)",
    "max(I, I, I)",
    "abs(I)",
    "gcd(I, I)",
    "isqrt(I)",
    "popcount(I)",
    "len(L)",
    "L[I]",
    "sum(L)",
    "max(L)",
    "xor_all(L)",
    "(I if B else I)",
    "twice(I)",
    "ROWS[I][1]",
    "(I * 4e18)",
];
const TRUTHS: &[&str] = &[
    "I < I",
    "I == I",
    "0 <= I <= I",
    "(B and B)",
    "(B or B)",
    "not (B)",
    "I in L",
    "I not in primes",
    "L == L",
    "L < L",
    "is_prime(I)",
    "any(x > I for x in L)",
    "all(x != I for x in L)",
    "(B) == (B)",
];
const LISTS: &[&str] = &[
    "xs",
    "ys",
    "[3, 1]",
    "[I, I]",
    "{I, 1..I}",
    "(I..I)",
    "(L + L)",
    "L[I..]",
    "L[0..<I]",
    "with(L, I, I)",
    "without(L, I)",
    "sorted(L)",
    "reversed(L)",
    "repeat(I, I)",
    "divisors(I)",
    "(sorted(L) except L)",
    "(sorted(L) union L)",
    "(L if B else L)",
    "[x - I for x in L if x > I]",
    "{x / 2 for x in L}",
    "[(x if i < k or x == a else min(x, K)) for i, x in enumerate(L)]",
    "[x * y - a for x, y in zip(L, L)]",
    "[x for x, y in zip(L, L)]",
    "[x + y for x, y in ROWS]",
    "[y for row in ROWS for y in row]",
];
const TARGETS: &[&str] = &[
    "(I, L, L)",
    "(I, L, ys)",
    "(a, xs, L) and (I, xs, ys)",
    "I copies of (I, xs, ys)",
    "each ((x, xs, ys) for x in L)",
    "((I, xs, L) if B else nothing)",
    "row(L)",
    "pile(L)",
    "row(with(with(xs, k, I), 0, I))",
    "pile([(x - k if i >= a and x != 1 else x xor 2) for i, x in enumerate(with(xs, 0, I))])",
    "row([(x + 125 - K if x <= k or x > a else max(x, k)) for x in xs])",
    "row([min(x + 126, 127) - min(-126 - x, 0) for x in xs])",
    "row(repeat(126 + k, 118 + a))",
    "row([(x if i < k else max(x, a)) for i, x in enumerate(L + L)])",
];

fn expand(template: &str, depth: usize, choices: &mut impl Iterator<Item = usize>) -> String {
    let mut text = String::new();
    for c in template.chars() {
        let (forms, leaves) = match c {
            'I' => (INTS, 5),
            'B' => (TRUTHS, 2),
            'L' => (LISTS, 3),
            _ => {
                text.push(c);
                continue;
            }
        };
        let choice = choices.next().unwrap_or(0);
        let is_leaf = depth == 0 || choice.is_multiple_of(3);
        text += &expand(
            forms[choice / 3 % if is_leaf { leaves } else { forms.len() }],
            depth.saturating_sub(1),
            choices,
        );
    }
    text
}

fn words(option: &Sum) -> Vec<(Vec<i64>, u64)> {
    option.parts().map(|part| (part.state.to_vec(), part.copies)).collect()
}

impl Options for Vec<Vec<(Vec<i64>, u64)>> {
    fn add(&mut self, option: &Sum) -> Result<()> {
        self.push(words(option));
        Ok(())
    }

    fn add_small<const N: usize>(
        &mut self,
        _: GameId,
        states: &[[u64; N]],
        size: usize,
    ) -> Result<()> {
        for chunks in states.iter().map(|state| &state[..size]) {
            let bytes: Vec<u8> = chunks.iter().flat_map(|chunk| chunk.to_le_bytes()).collect();
            let (state, padding) = bytes[1..].split_at(bytes[0].into());
            assert!(padding.len() < 8 && padding.iter().all(|&byte| byte == 0));
            self.push(vec![(state.iter().map(|&byte| byte.into()).collect(), 1)]);
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(testing::cases(1500))]

    #[test]
    fn random_rules_list_the_same_moves(
        target in select(TARGETS),
        choices in prop::collection::vec(0..3000usize, 80),
        level in select(testing::levels()),
        a in 0..5i64,
        xs in prop::collection::vec(0..5i64, 0..5),
    ) {
        let rule = expand(&format!("move to {target} for k in 0..2 if k == 0 or B"), 2, &mut choices.into_iter());
        let text = format!("param K = 2\nlet ROWS = [[1, 2], [0, 3]]\nlet twice(x) = x + x\ngame g(a in 0..9, xs: list, ys: bag) {{ {rule} }}\ngame row(xs: list) {{}}\ngame pile(xs: bag) {{}}");
        let world = solver(&text).analysis.world;
        let state = [&[a, xs.len() as i64], &xs[..], &[2, 1, 4]].concat();
        let mut expected = Vec::new();
        let listed = world.for_each_move(Symbols::MAIN, &state, &mut |option, _| {
            expected.push(words(option));
            CONTINUE
        });
        let mut compiled = CompiledRules::new(&world, Symbols::MAIN, world.program().rules(Symbols::MAIN).unwrap()).unwrap().unwrap();
        compiled.level = level;
        compiled.load(&world, Symbols::MAIN, &state);
        let mut found = Vec::new();
        let finished = compiled.run(0, &world, &mut found);
        if finished.unwrap() {
            prop_assert!(listed.is_ok(), "{rule}");
            prop_assert_eq!(found, expected, "{}", rule);
        } else if compiled.is_complete() && !rule.contains("4e18") && !rule.starts_with("move to row([") && !rule.starts_with("move to pile([") {
            prop_assert!(listed.is_err(), "gave up for no reason: {rule}");
        }
    }
}

#[test]
fn explored_games_agree_with_the_reference_in_values_and_errors() {
    let chomp = "game g(rows: list) { move to [(x if i < r else min(x, c)) for i, x in enumerate(rows)] for r in 0..<len(rows) for c in 0..<rows[r] if r + c > 0 }";
    let games = [
        (chomp, "[5, 5, 5, 4]"),
        (
            "game g(xs: bag) { move to without(xs, i) + [k, xs[i] - k] for i in 0..<len(xs) for k in 1..<xs[i]; move to xs[1..] if len(xs) > 2 }",
            "[9, 6]",
        ),
        (chomp, "[130, 3]"),
        (chomp, "[23, 22]"),
        (
            "game g(xs: list) { move to [x + (k if i == 0 else 0 - k) for i, x in enumerate(xs)] for k in 1..3 }",
            "[100, 45]",
        ),
        (chomp, "[2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]"),
        ("move to n / k for k in 2..6 if n > 0", "1e15"),
        (
            "game g(xs: list) { move to with(xs, i, xs[i] - 1 + 0 / (sum(xs) - 17 + xs[0])) for i in 0..<len(xs) }",
            "[4, 4, 4, 3]",
        ),
        (
            "game g(xs: list) { move to with(xs, i, xs[i] - 1) for i in 0..<len(xs); move to [4, 4, 4] if xs == [3, 4, 1] }",
            "[4, 4, 4]",
        ),
    ];
    for (rules, position) in games {
        let [fast, slow] = [solver(rules), reference(rules)].map(|mut solver| {
            let position = solver.position(position).unwrap();
            solver.solve(&position).map_err(|error| error.to_string())
        });
        assert_eq!(fast, slow, "{rules}");
    }
}
