//! Compiled rules must list the evaluator's moves, or give up.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::{ColumnRules, Key, KeySink, Packing};
use crate::base::error::Result;
use crate::language::eval::{CONTINUE, Flow, World};
use crate::language::program::{GameId, Symbols};
use crate::testing::{self, expressions, solver};

const TARGETS: &[&str] = &[
    "(I, L)",
    "(a, xs) and pile(L)",
    "I copies of row(L) and pair(I, I)",
    "each (pair(x, I) for x in L)",
    "(pair(I, a) if B else nothing)",
    "pair(I, I)",
    "mask(I)",
    "mask(I << 57 | I)",
    "row(L)",
    "pile(L)",
    "row(with(with(xs, k, I), 0, I))",
    "row([x * 100 + I for x in L])",
    "pile([(x - k if i >= a and x != 1 else x xor 2) for i, x in enumerate(with(xs, 0, I))])",
    "row([(x + 255 - K if x <= k or x > a else max(x, I)) for x in xs])",
    "pile(L + repeat(I, 12) + L)",
    "row(xs[0..<k] + [I, I] + xs[k + 1..])",
];

/// A part's game and state, and whether it has an odd number of copies.
type SeenPart = (GameId, Vec<i64>, bool);
type Parts = Vec<SeenPart>;

struct Collected<'a> {
    world: &'a World,
    options: Vec<Parts>,
    /// An even number of copies is handed over without its sum.
    even: BTreeSet<(GameId, Vec<i64>, bool)>,
}

impl Collected<'_> {
    fn part(&self, game: GameId, key: &Key, is_odd: bool) -> (GameId, Vec<i64>, bool) {
        let (packing, mut state) = (Packing::of(self.world.program(), game).unwrap(), Vec::new());
        packing.read(key, &mut state);
        assert_eq!(packing.key(&state), Some(*key));
        (game, state, is_odd)
    }

    fn into_sets(mut self) -> (BTreeSet<Parts>, BTreeSet<SeenPart>) {
        self.options.iter_mut().for_each(|parts| parts.sort());
        (BTreeSet::from_iter(self.options), self.even)
    }
}

impl KeySink for Collected<'_> {
    fn add_states(&mut self, game: GameId, keys: &[Key]) -> Result<Flow> {
        keys.iter().for_each(|key| self.options.push(vec![self.part(game, key, true)]));
        CONTINUE
    }

    fn open_sums(&mut self, count: usize) -> Result<i64> {
        self.options.extend(vec![Vec::new(); count]);
        Ok((self.options.len() - count) as i64)
    }

    fn add_parts(&mut self, game: GameId, keys: &[Key], sums: &[i64]) -> Result<()> {
        for (key, &sum) in keys.iter().zip(sums) {
            match self.part(game, key, sum >= 0) {
                part if sum >= 0 => self.options[sum as usize].push(part),
                part => _ = self.even.insert(part),
            }
        }
        Ok(())
    }

    fn close_sums(&mut self, _: usize) -> Flow {
        Flow::Continue(())
    }
}

/// Compares the two ways of listing the first rule, and tells whether columns did list it.
fn agrees(text: &str, state: &[i64], level: fearless_simd::Level, hoists: bool) -> bool {
    let (world, main) = (&solver(text).analysis.world, Symbols::MAIN);
    let [mut found, mut expected] =
        [(); 2].map(|()| Collected { world, options: Vec::new(), even: BTreeSet::new() });
    let listed = world.for_each_move(main, state, &mut |option, _| {
        let parts = option.parts().map(|it| (it.game, it.state.to_vec(), it.copies % 2 == 1));
        let (odd, even): (Parts, Parts) = parts.partition(|part| part.2);
        expected.options.push(odd);
        expected.even.extend(even);
        CONTINUE
    });
    let rules = world.program().rules(main).unwrap();
    let Some(mut compiled) = ColumnRules::new(world, main, rules, hoists) else { return false };
    compiled.level = level;
    let is_listed = compiled.load(state) && compiled.run(0, world, &mut found).unwrap().is_some();
    if is_listed {
        assert!(listed.is_ok(), "{text}");
        assert_eq!(found.into_sets(), expected.into_sets(), "{text}");
    }
    is_listed
}

proptest! {
    #![proptest_config(testing::cases(1000))]

    #[test]
    fn random_rules_list_the_same_moves(
        target in select(TARGETS),
        choices in prop::collection::vec(0..3000usize, 80),
        level in select(testing::levels()),
        hoists: bool,
        a in 0..5i64,
        xs in prop::collection::vec(0..5i64, 0..5),
    ) {
        let template = format!("move to {target} for ys in [[2, 1, 4], [1]] for k in 0..2 if k == 0 or B");
        let text = format!(
            "{}game g(a in 0..9, xs: list) {{ {} }}\ngame row(xs: list) {{}}\ngame pile(xs: bag) {{}}\n\
             game pair(a, b in 0..a + 2) {{}}\ngame mask {{}}",
            expressions::PRELUDE,
            expressions::expand(&template, 2, &mut choices.into_iter()),
        );
        agrees(&text, &[&[a, xs.len() as i64], &xs[..]].concat(), level, hoists);
    }
}

const ENDS: &[&str] = &["0", "1", "-1", "3", "9", "61", "62", "63", "64", "a", "a - 2", "m", "j"];

/// `E` is one of the ends.
const LOOP_TESTS: &[&str] = &[
    "m >> i & 1 == 1",
    "m >> i - 1 & 1 != 1",
    "-m >> i + 2 & 5 == 4",
    "m & 1 << i > 0",
    "3 << i + 1 & m == 0",
    "m & 2 ** i != 0",
    "m / 2 ** i % 2 == 0",
    "m / (a - 1) >> i & 1 == 0",
    "i >> i & 1 == 0",
    "i + E > E",
    "E - i >= 2 - E",
    "E < 5 - (i - E)",
    "i <= E",
    "i + i < E",
    "i % (E) != 1",
    "(m + i) / (E) % 3 > 0",
    "sum(d for d in divisors(i + 1)) > 2 * (E)",
    "[4, 5, 6][i] > 4",
    "repeat(1, j)[i] == 1",
    "xs[i] > 1",
];

proptest! {
    #![proptest_config(testing::cases(1500))]

    #[test]
    fn what_is_known_of_a_counter_loses_no_move_and_no_error(
        ends in prop::collection::vec(select(ENDS), 8),
        tests in prop::collection::vec(select(LOOP_TESTS), 1..4),
        (a, len) in (0..5i64, 0..5usize),
        m in select(vec![0, 5, 0x2d5b, (1 << 51) + 77, (1 << 62) + 0x3ff0, i64::MAX - 2]),
        level in select(testing::levels()),
    ) {
        let last = if ends[1] == "m" { "min(m, 70)" } else { ends[1] };
        let mut tests = tests.join(" and ");
        ends[2..].iter().for_each(|end| tests = tests.replacen('E', end, 1));
        let text = format!(
            "game g(a, m) {{ move to nim(i + 1) for xs in [[3, 1, 2, 5][0..<{len}]] \
             for j in 0..<len(xs) for i in {}..{last} if {tests} }}\ngame nim {{}}",
            ends[0]
        );
        agrees(&text, &[a, m], level, true);
    }
}

#[test]
fn ordinary_rules_are_listed_by_columns() {
    let on_masks = [
        "m - (1 << i) - (1 << j) for i in 0..<40 if m >> i & 1 == 1 for j in 0..<i if m >> j & 1 != 0",
        "m - (m & ADJACENT[v]) for v in 0..3 if m & 2 ** v > 0 and popcount(m) > v",
        "m - k for k in 1..900 if (k * k + m) % 7 < 3 and (m - k) / 3 % 2 == 0 and k in primes",
        "m % (1 << i) and m >> i + 1 for i in 0..<62 if -m >> i & 1 == 0 or 3 * -i < -9",
        "sum(m & 1 << e for e in 0..9 if not falls(e, cut)) for cut in 0..9",
        "m - (1 << i - 1) for i in 0..63 if i > 0 and m >> i & 1 == 1 and m >> i - 1 & 1 == 0",
        "m - (m & sum(1 << d for d in divisors(i))) for i in 1..<30 if m % i < m / i % 9",
        "m xor 1 << u for v in 0..2 for u in NEIGHBOURS[v] if all(m >> w & 1 == 1 for w in NEIGHBOURS[u])",
    ];
    let on_lists = [
        "[(x if i < r else min(x, c)) for i, x in enumerate(xs)] for r in 0..<len(xs) for c in 0..<xs[r]",
        "without(xs, i) + [k, xs[i] - k] for i in 0..<len(xs) for k in 1..<xs[i]",
        "with(xs, i, k) for i, x in enumerate(xs) for k in -1..<x if k not in xs",
        "[x - k for x in xs if x > k] for k in 1..max(xs)",
        "[(max(x, k) if k > x - 2 else k) + i for i, x in enumerate(xs)] for k in 0..5",
        "[(x + k if x < 3 or i == k else x) for i, x in enumerate(xs)] for k in 0..9 if k + len(xs) > 4",
        "[(x if x > k else x xor k) for x in xs] for k in 0..5",
        "[x + y + x for x, y in zip(xs, repeat(k, 14))] for k in 0..5",
        "xs[0..<i] and reversed(xs[i + 1..]) for i in 0..<len(xs) if xs != sorted(xs) or i > 0",
    ];
    let tables = "let ADJACENT = [3, 7, 14, 12]\nlet NEIGHBOURS = [[1], [0, 2], [1]]\n\
                  let falls(e, cut) = e == cut or e > 0 and falls(e / 2, cut)\n";
    // Thirteen items are the most that fit in half a vector.
    let [half, more, long] = [13, 14, 20].map(|len| (0..=len).rev().collect::<Vec<i64>>());
    for (level, hoists) in testing::levels().into_iter().zip([true, false, true]) {
        for rule in on_masks {
            let text = format!("{tables}game g(m) {{ move to {rule} }}");
            for mask in [1_000_003, (1 << 61) + 12345] {
                assert!(agrees(&text, &[mask], level, hoists), "{rule}");
            }
        }
        for (rule, kind) in on_lists.iter().flat_map(|rule| [(rule, "list"), (rule, "bag")]) {
            let text = format!("game g(xs: {kind}) {{ move to {rule} }}");
            for state in [&[3, 2, 5, 9][..], &[2, 7, 300], &half, &more, &long] {
                assert!(agrees(&text, state, level, hoists), "{rule}");
            }
        }
    }
}
