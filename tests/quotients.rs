//! Misère quotients and the wider spellings of codes, through the command.

use serde_json::{Value, json};

use crate::support::{grundy, grundy_in};

fn values(rules: &str) -> Value {
    grundy(&["table", rules, "0..17", "--json"]).json()["values"].take()
}

#[test]
fn the_json_holds_a_monoid_that_tells_who_wins() {
    let found = grundy(&["quotient", "0.123", "--json"]).json();
    let elements = found["elements"].as_array().unwrap();
    let phi = |heap: usize| elements.iter().position(|name| *name == found["phi"][heap]).unwrap();
    for (a, b) in [(1, 3), (4, 8), (8, 9), (9, 9), (3, 3), (6, 7)] {
        let product = &elements[found["table"][phi(a)][phi(b)].as_u64().unwrap() as usize];
        let sum = format!("{a} and {b}");
        let solved =
            grundy(&["solve", "0.123", &sum, "--misere", "--engine", "reference", "--json"]);
        assert_eq!(
            found["p"].as_array().unwrap().contains(product),
            solved.json()["winner"] == "second"
        );
    }
}

#[test]
fn without_a_theorem_nothing_is_proved() {
    let found = grundy(&["quotient", "4!.0", "--max", "12", "--json"]).json();
    assert_eq!(
        [&found["status"], &found["heap"], &found["period"]],
        [&json!("partial"), &json!(12), &json!(null)]
    );
}

#[test]
fn a_limit_is_reported_with_the_last_quotient() {
    let found = grundy(&["quotient", "0.3122", "--max", "9", "--timeout", "1", "--json"]).json();
    assert_eq!([&found["status"], &found["limit"]], ["partial", "time"]);
    assert!(found["heap"].as_i64() < Some(7));
}

#[test]
fn other_games_need_a_position_and_an_end() {
    let rules = "game g(a, b) { move to (a - 1, b); move to (a, b - 2) }";
    assert!(grundy(&["quotient", rules]).refused(2).contains("give a position"));
    grundy(&["quotient", rules, "(2, 2)", "--max", "5"]).refused(2);
    assert_eq!(
        grundy(&["quotient", rules, "(2, 3)", "--json"]).json()["components"]
            .as_array()
            .unwrap()
            .len(),
        6
    );
    assert!(
        grundy(&["quotient", "move to n + 1 if n < 3; move to 0 if n == 3"])
            .refused(2)
            .contains("cycle")
    );
    grundy(&["quotient", "loopy; move to n"]).refused(2);
}

/// Plambeck and Whitehead found this quotient.
#[test]
fn notakto_has_eighteen_elements() {
    let found = grundy(&["quotient", "notakto", "3x3", "--json"]).json();
    assert_eq!([&found["order"], &found["p_size"]], [18, 4]);
    let many = |copies| {
        grundy(&["solve", "notakto", &format!("{copies} copies of rectangle(3, 3)"), "--json"])
    };
    assert_eq!(
        [1001, 1000].map(|copies| many(copies).json()["winner"].take()),
        ["first", "second"]
    );
}

#[test]
fn a_huge_sum_gets_a_winning_move_and_its_product() {
    let text = grundy(&["solve", "kayles", "1e18 and 3 copies of 9", "--misere", "--explain"]).ok();
    assert!(text.contains("A winning move: 1000000000000000000 ->"), "{text}");
    assert!(text.contains("phi(1000000000000000000) * phi(9)^3"), "{text}");
}

#[test]
fn claims_and_judges_use_the_quotient() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "misere\noctal 0.77\nexpect loses(1e18 copies of 5 and 4)\n\
                 expect genus(5) == \"4^146\"\nexpect genus(1e18) == genus(1e18 + 12)\n\
                 judge { read n\n read a[n]\n print wins(each a) }\n";
    std::fs::write(folder.path().join("k.game"), rules).unwrap();
    grundy_in(folder.path(), &["test", "k.game"], b"").ok();
    assert_eq!(
        grundy_in(folder.path(), &["judge", "k.game"], b"5 826 409 302 2 3").ok(),
        "false\n"
    );
}

#[test]
fn any_position_has_a_genus() {
    let solve =
        |more: &[&str]| grundy(&[&["solve", "kayles", "5 and 4", "--of", "genus"], more].concat());
    let [normal, misere] =
        [&["--json"][..], &["--json", "--misere"]].map(|more| solve(more).json());
    assert_eq!([&normal["sg"], &misere["sg"]], [5, 0]);
    assert_eq!([&normal["genus"]["sg"], &normal["genus"]["exponents"][0]], [5, 0]);
    assert!(solve(&[]).ok().contains("Genus: 5^057\n"));
    let lines =
        grundy_in(std::path::Path::new("."), &["solve", "kayles", "-", "--of", "genus"], b"5\n");
    assert!(lines.ok().ends_with("Genus: 4^146\n"));
}

#[test]
fn a_name_of_the_user_s_may_be_genus() {
    assert_eq!(values("let genus(k) = k + 1\ntake-from-set {genus(0)}"), values("0.3"));
}

#[test]
fn a_sweep_of_quotients_resumes_and_keeps_apart_from_one_of_periods() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = |of| {
        grundy_in(folder.path(), &["sweep", "0.?", "--of", of, "--max", "9", "-o", "q.jsonl"], b"")
    };
    sweep("quotient").ok();
    sweep("quotient").ok();
    assert!(sweep("sg").refused(2).contains("is from a sweep"));
    let lines = std::fs::read_to_string(folder.path().join("q.jsonl")).unwrap();
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((lines.len(), &lines[7]["order"], &lines[7]["period"]), (8, &json!(2), &json!(2)));
}

#[test]
fn codes_mean_what_they_do_in_cgsuite() {
    let three = |m: &str, condition: &str| {
        format!(
            "move to a and b and {m} - a - b for a in 1..{m} for b in a..({m} - a) / 2{condition}"
        )
    };
    for (code, rules) in [
        ("4!.0", "split-into-two unequal".to_owned()),
        ("4?.", "split-into-two unequal".to_owned()),
        ("{2+}!.0", "split-into 2.. unequal".to_owned()),
        ("{2+}=.0", "split-into 2.. equal".to_owned()),
        ("0.{2,3}", "0.C".to_owned()),
        ("0.{0, 1, 2}[{1}]", "0.7[2]".to_owned()),
        ("0.*", "take-from-set {1} then maybe split-into 2..".to_owned()),
        ("0.7!", "take-from-set {1} then maybe split-into-two unequal".to_owned()),
        ("0.&16;3", "take-from-set {1} then split-into 4\ntake-from-set {2}".to_owned()),
        ("{2=,3!}.3", "split-into-two equal\nsplit-into 3 unequal\ntake-from-set {1}".to_owned()),
        ("8?.0", three("n", " if 3 * a != n")),
        ("80.03", three("n + 1", "\ntake-from-set {2}")),
        ("game g {octal 0.{2,3}}", "0.C".to_owned()),
        ("game g {octal 0.&7;;octal 0.07}", "0.77".to_owned()),
    ] {
        assert_eq!(values(code), values(&rules), "{code}");
    }
}

#[test]
fn a_faulty_code_is_named() {
    for (code, cause) in [
        ("0.{}", "not a list of counts"),
        ("0.{2,64}", "from 0 to 63"),
        ("0.{2!,3}?", "both inside and after"),
        ("0.&7", "no `;`"),
        ("0.7!!", "`!`, which is not a digit"),
        ("0.7G", "`&16;`"),
        ("*.0", "before the point"),
        ("44.0", "before the point"),
    ] {
        let message = grundy(&["table", code]).refused(2);
        assert!(message.contains(cause), "{message}");
    }
}
