//! `grundy pattern`, and `--trust-pattern`.

use serde_json::json;

use crate::support::grundy;

const HALVES: &str = "take-from-set 1..n / 2";

#[test]
fn json_says_what_is_proved() {
    let found = grundy(&["pattern", "take-from-set 1..3", "--json"]).json();
    let fields = ["status", "of", "formula"].map(|field| found[field].clone());
    assert_eq!(fields, [json!("proved"), json!("sg"), json!("n % 4")]);
    assert_eq!(grundy(&["pattern", HALVES, "--json"]).json()["status"], "conjectured");
}

#[test]
fn there_is_nothing_to_emit_without_a_formula() {
    let rules = "take-from-set 1..min(n / 2, 1e9)";
    assert!(grundy(&["pattern", rules, "--emit", "cpp"]).refused(3).contains("1000000000"));
    assert_eq!(grundy(&["pattern", rules, "--json"]).json()["status"], "none");
}

#[test]
fn what_can_have_no_formula_is_refused() {
    let rules = "param S = {1}; param k = 1; take-from-set S union {k}";
    for (variation, cause) in
        [("S in subsets(1..3)", "integers"), ("k in 2..1", "no case"), ("j in 1..2", "no param")]
    {
        assert!(grundy(&["pattern", rules, "--vary", variation]).refused(2).contains(cause));
    }
    assert!(grundy(&["pattern", "graph g { a -> b }"]).refused(2).contains("graph"));
}

#[test]
fn a_conjecture_is_named_even_when_quiet() {
    let ran = grundy(&["solve", HALVES, "999999999999999999", "--trust-pattern", "--json", "-q"]);
    assert!(ran.stderr.contains("conjectured, not proved"), "{}", ran.stderr);
    let answer = ran.json();
    assert_eq!(
        (&answer["sg"], &answer["basis"]),
        (&json!(1907348632812u64), &json!("conjectured"))
    );
    assert_eq!(answer["moves"][0]["to"][0]["state"], (1u64 << 59) - 1);
}
