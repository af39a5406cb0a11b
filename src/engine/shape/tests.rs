//! A shape must list exactly the moves that the rules give.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::test_runner::TestRunner;

use super::{HeapShape, Kind};
use crate::language::eval::{CONTINUE, World};
use crate::language::program::Symbols;
use crate::testing::{self, heap_rules};

type Options = BTreeSet<Vec<i64>>;

fn by_rules(world: &World, heap: i64) -> Options {
    let mut options = Options::new();
    let listed = world.for_each_move(Symbols::MAIN, &[heap], &mut |option, _| {
        let mut parts: Vec<i64> = option.parts().map(|part| part.state[0]).collect();
        parts.sort_unstable();
        options.insert(parts);
        CONTINUE
    });
    listed.expect("a game with a shape raises no error");
    options
}

/// Ascending lists of `count` parts from `least` up that add up to `total`.
fn partitions(total: i64, count: i64, least: i64, unequal: bool) -> Vec<Vec<i64>> {
    if count == 1 {
        return if total >= least { vec![vec![total]] } else { Vec::new() };
    }
    let with_first = |first: i64| {
        partitions(total - first, count - 1, first + i64::from(unequal), unequal)
            .into_iter()
            .map(move |rest| [vec![first], rest].concat())
    };
    (least..=total / count).flat_map(with_first).collect()
}

fn by_kind(kind: &Kind, world: &World, n: i64) -> Vec<Vec<i64>> {
    let rests = |amounts: &super::Amounts| {
        amounts.up_to(n, world).unwrap().iter().map(|&amount| n - amount as i64).collect::<Vec<_>>()
    };
    match kind {
        Kind::Take { amounts, least } => {
            rests(amounts).into_iter().filter(|rest| rest >= least).map(|rest| vec![rest]).collect()
        }
        Kind::Window { first, last, least } => {
            (first.at(n).max(*least)..=last.at(n)).map(|heap| vec![heap]).collect()
        }
        Kind::Split { amounts, parts, least_part, unequal } => {
            let counts = || parts.members().take_while(|&count| count <= n + 2);
            rests(amounts)
                .into_iter()
                .flat_map(|rest| {
                    counts().flat_map(move |count| partitions(rest, count, *least_part, *unequal))
                })
                .collect()
        }
        Kind::TwoSmaller { least, gap, unequal } => (*least..=n - gap)
            .flat_map(|a| (a + i64::from(*unequal)..=n - gap).map(move |b| vec![a, b]))
            .collect(),
        Kind::Divisors { takes, least_divisor, least } => {
            let left =
                (*least_divisor..=n).filter(|d| n % d == 0).map(|d| if *takes { n - d } else { d });
            left.filter(|heap| (*least..n).contains(heap)).map(|heap| vec![heap]).collect()
        }
    }
}

/// The shape of the rules, after checking it against them.
fn checked_shape(rules: &str) -> Option<HeapShape> {
    let world = testing::solver(rules).analysis.world;
    let shape = HeapShape::of(&world, Symbols::MAIN).unwrap()?;
    for heap in shape.lowest..24 {
        let options = by_rules(&world, heap);
        assert!(options.iter().flatten().all(|&part| part < heap), "{rules}: heap {heap}");
        if heap >= shape.settled_from {
            let described: Options = shape
                .families
                .iter()
                .flat_map(|family| by_kind(&family.kind, &world, heap))
                .collect();
            assert_eq!(described, options, "{rules}: heap {heap}, {shape:?}");
        }
    }
    Some(shape)
}

#[test]
fn a_shape_lists_the_moves_of_the_rules() {
    let (mut runner, recognised) = (TestRunner::new(testing::cases(1500)), Cell::new(0));
    let check = |rules: String| {
        recognised.update(|n| n + u32::from(checked_shape(&rules).is_some()));
        Ok(())
    };
    runner.run(&heap_rules(), check).unwrap();
    assert!(recognised.get() > 500, "only {} had a shape", recognised.get());
}

#[test]
fn spelling_does_not_matter() {
    let groups: [&[&str]; 8] = [
        &[
            "take-any",
            "octal 0.[3]",
            "move to k for k in 0..<n",
            "take-from-set 1..",
            "move to n - k for k in 1..n",
            "take-from-set 1..n",
        ],
        &[
            "octal 0.77",
            "take-from-set {1, 2} then maybe split-into-two",
            "move to n - 1; move to n - 2; move to i and n - k - i for k in 1..2 for i in 1..<n - k",
        ],
        &[
            "take-from-set 1..3",
            "octal 0.333",
            "move to n - k for k in 1..min(n, 3)",
            "move to m for m in max(0, n - 3)..<n",
            "move to n - k for k in 1..3 if n >= k",
            "move to n - min(k, 3) for k in 1..5",
        ],
        &[
            "take-from-set (1..) except {4, 9}",
            "take-from-set 1..n except {4, 9}",
            "move to n - k for k in 1..n if k != 4 and k not in [9]",
        ],
        &[
            "split-into-two unequal",
            "split-into 2 unequal",
            "move to i and n - i for i in 1..<n if 2 * i != n",
            "move to i and n - i for i in 1..(n - 1) / 2",
        ],
        &[
            "split-into 3",
            "octal 8.0",
            "move to i and j and n - i - j for i in 1..n / 3 for j in i..(n - i) / 2",
            "move to i and j and n - i - j for i in 1..n for j in 1..<n - i",
        ],
        &["split-into-two smaller", "move to i and j for i in 0..<n for j in 0..<n"],
        &[
            "take-from-set divisors(n) except {n}",
            "move to n - d for d in 1..<n if n % d == 0",
            "move to n - d for d in divisors(n) if d < n",
        ],
    ];
    for group in groups {
        let describe = |rules: &&str| {
            let shape = checked_shape(rules).unwrap_or_else(|| panic!("{rules} has no shape"));
            format!("{} {:?}", shape.settled_from, shape.families)
        };
        group.iter().for_each(|rules| assert_eq!(describe(rules), describe(&group[0]), "{rules}"));
    }
}

#[test]
fn other_common_rules_have_shapes() {
    let rules = [
        "take-from-set 1..n / 2",
        "take-from-set (n + 1) / 2..n",
        "move to k for k in (n + 1) / 2..<n",
        "take-from-set squares",
        "move to n - k for k in 1..n if k in primes",
        "move to n - k * k for k in 1..5",
        "take-any then split-into 1..",
        "game tower(n in 1..) { move to d for d in divisors(n) if d < n }",
        "move to i and n - k - i for k in {1, 2} for i in 0..n - k",
        "game strip(n in 2..) { move to i and n - i for i in 2..n - 2 }",
        "take-from-set {1}; take-from-set {2} if n > 1e6",
        "octal 0.1",
        "move to max(n - s, 0) for s in {2, 5, 7} if n > 0",
        "move to n - min(s, n) for s in 3..1000 if n > 0",
        "move to (n - s if n >= s else 0) for s in {2, 5, 7} if n > 0",
        "let less(x, y) = max(x - y, 0); move to less(n - 1, s + 1) for s in {2, 5} if n > 0",
    ];
    rules.iter().for_each(|rules| assert!(checked_shape(rules).is_some(), "{rules}"));
}
