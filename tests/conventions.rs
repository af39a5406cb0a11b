//! Misère play, loopy games, remoteness and genus, through the command.

use serde_json::json;

use crate::support::grundy;

/// Vertex 0 ends play, 1 may stay or go to 0, and 2 can only stay.
const LOOPS: &str = "loopy graph g from [[1, 1], [1, 0], [2, 2]]";

#[test]
fn misere_kayles_does_not_follow_its_normal_values() {
    let winner =
        |heap| grundy(&["solve", "kayles", heap, "--misere", "--json"]).json()["winner"].take();
    assert_eq!([winner("8"), winner("9")], ["first", "second"]);
}

#[test]
fn a_hopeless_misere_search_is_refused_with_the_reason() {
    let message =
        grundy(&["solve", "0.3122", "1e18 and 9", "--misere", "--max-memory", "2M"]).refused(3);
    assert!(message.contains("do not add by xor"), "{message}");
}

#[test]
fn a_misere_period_is_proved_for_a_finite_set() {
    let found = grundy(&["period", "take-from-set {1, 3, 4}", "--misere", "--json"]).json();
    assert_eq!((&found["status"], &found["period"]), (&json!("proved"), &json!(7)));
}

#[test]
fn a_genus_is_given_in_both_notations() {
    let table = |format| grundy(&["table", "kayles", "5", "--of", "genus", "--format", format]);
    assert_eq!(table("csv").ok(), "n,genus\n5,4^146\n");
    let expected = json!([{"sg": 4, "exponents": [1, 4, 6, 4, 6, 4, 6, 4]}]);
    assert_eq!(table("json").json()["values"], expected);
    table("bfile").refused(2);
    grundy(&["table", LOOPS, "--of", "genus"]).refused(2);
}

#[test]
fn infinite_values_come_with_their_sets() {
    let table = grundy(&["table", LOOPS, "--json"]).json();
    assert_eq!(table["values"], json!([0, null, null]));
    assert_eq!(table["infinite"], json!([{"state": 1, "set": [0]}, {"state": 2, "set": []}]));
    assert_eq!(grundy(&["table", LOOPS, "--summary", "--json"]).json()["infinite"], 2);
    assert_eq!(grundy(&["solve", LOOPS, "1", "--json"]).json()["infinite"], json!([0]));
    grundy(&["table", LOOPS, "--format", "bfile"]).refused(2);
}

#[test]
fn a_draw_has_no_remoteness() {
    let table = grundy(&["table", LOOPS, "--of", "remoteness", "--json"]).json();
    assert_eq!(table["values"], json!([0, 1, null]));
}

#[test]
fn the_suggested_move_advances_while_the_list_keeps_its_order() {
    // From b, both a and z are lost for the opponent, but a only leads back to b.
    let rules = "loopy graph g { a -> b -> a, z }";
    let first = |args: &[&str]| grundy(args).json()["moves"][0]["to"][0]["state"].take();
    assert_eq!(first(&["solve", rules, "b", "--all", "--json"]), "a");
    assert_eq!(first(&["solve", rules, "b", "--json"]), "z");
    assert_eq!(first(&["solve", rules, "b and a", "--json"]), "z");
}

#[test]
fn an_endless_state_space_is_refused() {
    let message = grundy(&["solve", "loopy move to n + 1", "0", "--max-memory", "8M"]).refused(3);
    assert!(message.contains("play can go on for ever"), "{message}");
}

#[test]
fn a_tame_sum_rests_on_a_theorem_and_a_lone_state_does_not() {
    for (position, basis) in [("(3, 5) and (2, 2)", "proved"), ("(3, 5)", "computed")] {
        let answer = grundy(&["solve", "wythoff", position, "--misere", "--json"]).json();
        assert_eq!(answer["basis"], basis);
    }
}
