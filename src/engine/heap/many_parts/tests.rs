use proptest::prelude::*;

use super::option_values;
use crate::engine::heap::splits::testing::{amounts, check_option_values, prefix};
use crate::engine::shape::{Kind, Runs};
use crate::testing::cases;

fn parts() -> impl Strategy<Value = Runs> {
    let run = (2..7_i64, prop_oneof![Just(0), 0..4_i64, Just(i64::MAX)]);
    prop::collection::vec(run, 1..3).prop_map(|runs| {
        runs.into_iter().map(|(least, more)| least..=least.saturating_add(more)).collect()
    })
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn the_values_are_those_of_every_split(
        amounts in amounts(),
        parts in parts(),
        least_part in 1..4_usize,
        unequal: bool,
        row in prefix(26..27),
        first in 0..26_usize,
    ) {
        let options = option_values(&amounts, &parts, least_part, unequal);
        let kind = Kind::Split { amounts, parts, least_part: least_part as i64, unequal };
        check_option_values(options, &kind, &row, first);
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn three_parts_are_right_over_several_horizons(unequal: bool, row in prefix(180..181)) {
        let amounts = crate::engine::shape::Amounts::Runs((0..=1).into());
        let parts = Runs::from(3..=3);
        let options = option_values(&amounts, &parts, 1, unequal);
        check_option_values(options, &Kind::Split { amounts, parts, least_part: 1, unequal }, &row, 0);
    }
}
