//! Random families of splits, and their values by listing every move.

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::prelude::*;

use crate::Game;
use crate::base::limits::Budget;
use crate::base::values::Values;
use crate::engine::heap::OptionValues;
use crate::engine::shape::{Amounts, Kind};
use crate::language::eval::World;

/// For its budget. The kernels never look at the rules.
pub(crate) fn world() -> World {
    let game = Game::parse("rules", "split-into-two").unwrap();
    World::new(game.program, Budget::default())
}

pub(crate) fn row_of(values: &[u64], world: &World) -> Values {
    let mut row = Values::default();
    values.iter().for_each(|&value| row.push(value, world.budget()).unwrap());
    row
}

/// Few, many or endless.
pub(crate) fn amounts() -> impl Strategy<Value = Amounts> {
    let run = (0..12_i64, prop_oneof![4 => Just(0), 2 => 0..6_i64, 1 => Just(i64::MAX)]);
    prop::collection::vec(run, 1..4).prop_map(|runs| {
        let runs = runs.into_iter().map(|(least, more)| least..=least.saturating_add(more));
        Amounts::Runs(runs.collect())
    })
}

/// Values that need not come from any game, and that may outgrow 8 or 16 bits along the way.
pub(crate) fn prefix(len: Range<usize>) -> impl Strategy<Value = Vec<u64>> {
    let bounds = prop::sample::select(vec![2_u64, 7, 60, 200, 700, 70_000]);
    (bounds, len).prop_flat_map(|(bound, len)| {
        prop::collection::vec(prop_oneof![6 => 0..bound.min(16), 1 => 0..bound], len)
    })
}

/// Gives the value of every move of `kind` from the heap `row.len()`.
pub(crate) fn for_each_option(kind: &Kind, row: &[u64], visit: &mut impl FnMut(u64)) {
    let heap = row.len() as i64;
    let rests = |amounts: &Amounts| match amounts {
        Amounts::Runs(runs) => {
            runs.within(0..=heap).members().map(|k| heap - k).collect::<Vec<_>>()
        }
        Amounts::Scattered(_) => unreachable!("the tests make only runs"),
    };
    match kind {
        Kind::Take { amounts, least } => {
            let rests = rests(amounts).into_iter().filter(|rest| rest >= least);
            rests.for_each(|rest| visit(row[rest as usize]));
        }
        Kind::Split { amounts, parts, least_part, unequal } => {
            for total in rests(amounts) {
                for count in parts.within(0..=total).members() {
                    let sizes = [total, count, *least_part, (*unequal).into()].map(|x| x as usize);
                    for_each_split(row, sizes, 0, visit);
                }
            }
        }
        _ => unreachable!("the tests make only takes and splits"),
    }
}

fn for_each_split(
    row: &[u64],
    [total, count, least, gap]: [usize; 4],
    sum: u64,
    visit: &mut impl FnMut(u64),
) {
    for part in least..=total / count {
        if count > 2 {
            for_each_split(row, [total - part, count - 1, part + gap, gap], sum ^ row[part], visit);
        } else if part + gap <= total - part {
            visit(sum ^ row[part] ^ row[total - part]);
        }
    }
}

/// Asks about each heap of `row` from `first` on: at every edge of the set, or only at a few.
#[track_caller]
pub(crate) fn check_option_values(
    mut options: Box<dyn OptionValues>,
    kind: &Kind,
    row: &[u64],
    first: usize,
) {
    let world = world();
    let mut values = row_of(&row[..first], &world);
    for heap in first..row.len() {
        let mut reached = BTreeSet::new();
        for_each_option(kind, &row[..heap], &mut |value| _ = reached.insert(value));
        let edges = reached.iter().flat_map(|&value| [value.saturating_sub(1), value]);
        let questions: BTreeSet<_> = edges.chain([0, 300, 1 << 40]).collect();
        options.advance(&values, &world).unwrap();
        for &from in questions.iter().step_by(if heap % 50 < 40 && heap > 30 { 29 } else { 1 }) {
            let expected = (from..).find(|value| !reached.contains(value));
            assert_eq!(Some(options.least_absent(from, &values)), expected, "heap {heap}");
        }
        values.push(row[heap], world.budget()).unwrap();
    }
}
