//! `grundy solve`

use serde_json::json;

use crate::support::grundy;

#[test]
fn a_winning_move_may_raise_a_value() {
    let answer = grundy(&["solve", "take-from-set {1,3,4}", "1", "2", "--all", "--json"]).json();
    let second = &answer["moves"][1];
    assert_eq!((&second["index"], &second["to"][0]["state"]), (&json!(1), &json!(1)));
}

#[test]
fn a_cycle_is_shown() {
    let message = grundy(&["solve", "move to (n + 1) % 3", "0"]).refused(2);
    assert!(message.contains("0 -> 1 -> 2 -> 0"), "{message}");
}
