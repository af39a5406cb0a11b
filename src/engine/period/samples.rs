//! Random rules for the tests of proofs.

use proptest::prelude::*;

/// Games on one heap of 3 or less and up, which a theorem often covers, with every kind of
/// irregularity that shifts its window: a lowest heap, a least part, and rules for a few heaps only.
pub(crate) fn heap_rules() -> impl Strategy<Value = String> {
    let amounts = || prop::collection::vec(1..7, 1..4).prop_map(|amounts| format!("{amounts:?}"));
    let rule = prop_oneof![
        4 => amounts().prop_map(|set| format!("take-from-set {set}")),
        2 => (1..5, 0..9).prop_map(|(low, more)| format!("take-from-set {low}..{}", low + more)),
        3 => amounts().prop_map(|set| format!("take-from-set (1..) except {set}")),
        1 => (1..5).prop_map(|low| format!("take-from-set {low}..")),
        2 => (1..5, 0..9).prop_map(|(k, least)| format!("move to n - {k} if n - {k} >= {least}")),
        2 => (1..5, 0..7).prop_map(|(k, least)| format!("move to m for m in {least}..n - {k}")),
        2 => (1..12, 1..12).prop_map(|(k, heap)| format!("move to n - {k} if n == {heap}")),
        1 => (1..12).prop_map(|heap| format!("take-any if n <= {heap}")),
        1 => (1..4, 1..20).prop_map(|(k, heap)| format!("take-from-set {{{k}}} if n > {heap}")),
        1 => amounts().prop_map(|set| format!("take-from-set {set} then maybe split-into-two")),
        1 => (1..4, 3..5).prop_map(|(k, least)| {
            format!("move to i and n - {k} - i for i in {least}..n - {k} - {least}")
        }),
        3 => "[04]\\.[0-7]{1,3}".prop_map(|code| format!("octal {code}")),
        1 => "0\\.[0-3]{0,3}\\[[23]\\]".prop_map(|code| format!("octal {code}")),
        1 => "0\\.[0-3]?[89AC]".prop_map(|code| format!("octal {code}")),
    ];
    let lowest = prop_oneof![3 => Just(0), 1 => 1..=3];
    (lowest, prop::collection::vec(rule, 1..4))
        .prop_map(|(lowest, rules)| format!("game g(n in {lowest}..) {{\n{}\n}}", rules.join("\n")))
}
