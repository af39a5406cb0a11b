//! Compiled rules must list the evaluator's moves, in its order, or give up.

use proptest::prelude::*;
use proptest::sample::select;

use super::{CompiledRules, Options};
use crate::base::error::Result;
use crate::language::eval::{CONTINUE, Flow};
use crate::language::program::Symbols;
use crate::language::sum::Sum;
use crate::testing::expressions::{PRELUDE, expand};
use crate::testing::{self, solver};

const TARGETS: &[&str] = &[
    "(I, L, L)",
    "(I, L, ys)",
    "(a, xs, L) and (I, xs, ys)",
    "I copies of (I, xs, ys)",
    "each ((x, xs, ys) for x in L)",
    "((I, xs, L) if B else nothing)",
    "row(L)",
    "pile(L)",
];

fn words(option: &Sum) -> Vec<(Vec<i64>, u64)> {
    option.parts().map(|part| (part.state.to_vec(), part.copies)).collect()
}

impl Options for Vec<Vec<(Vec<i64>, u64)>> {
    fn add(&mut self, option: &Sum) -> Result<Flow> {
        self.push(words(option));
        CONTINUE
    }
}

proptest! {
    #![proptest_config(testing::cases(1500))]

    #[test]
    fn random_rules_list_the_same_moves(
        target in select(TARGETS),
        choices in prop::collection::vec(0..3000usize, 80),
        a in 0..5i64,
        xs in prop::collection::vec(0..5i64, 0..5),
    ) {
        let rule = expand(&format!("move to {target} for k in 0..2 if k == 0 or B"), 2, &mut choices.into_iter());
        let text = format!("{PRELUDE}game g(a in 0..9, xs: list, ys: bag) {{ {rule} }}\ngame row(xs: list) {{}}\ngame pile(xs: bag) {{}}");
        let world = solver(&text).analysis.world;
        let state = [&[a, xs.len() as i64], &xs[..], &[2, 1, 4]].concat();
        let mut expected = Vec::new();
        let listed = world.for_each_move(Symbols::MAIN, &state, &mut |option, _| {
            expected.push(words(option));
            CONTINUE
        });
        let mut compiled = CompiledRules::new(&world, Symbols::MAIN, world.program().rules(Symbols::MAIN).unwrap()).unwrap().unwrap();
        compiled.load(&world, Symbols::MAIN, &state);
        let mut found = Vec::new();
        let finished = compiled.run(0, &world, &mut found);
        if finished.unwrap().is_some() {
            prop_assert!(listed.is_ok(), "{rule}");
            prop_assert_eq!(found, expected, "{}", rule);
        } else if compiled.is_complete() && !rule.contains("4e18") {
            prop_assert!(listed.is_err(), "gave up for no reason: {rule}");
        }
    }
}
