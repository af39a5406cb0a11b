//! The built-in games, and the claims in `language/`, which state what the language means.

use std::fs;

use crate::support::{files_under, grundy};

/// `grundy test` takes a `.snap` file beside a game for its own, so these are kept elsewhere.
#[test]
fn each_game_keeps_its_report() {
    insta::glob!("../games", "**/*.game", |path| {
        let report = grundy(&["run", path.to_str().unwrap()]).ok();
        insta::with_settings!({snapshot_path => "snapshots/games", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!("report", report);
        });
    });
}

#[test]
fn each_game_has_a_headline_and_claims_and_is_built_in() {
    let listed = grundy(&["list", "--json"]).json();
    for path in files_under("games", "game") {
        let (name, text) =
            (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let entry = listed["games"].as_array().unwrap().iter().find(|game| game["name"] == name);
        assert!(entry.is_some_and(|game| game["summary"].is_string()), "{name} has no headline");
        assert!(text.contains("\nexpect "), "{name} claims nothing");
        assert_eq!(grundy(&["show", name]).ok(), text);
    }
}

#[test]
fn the_claims_of_the_games_hold_without_a_warning() {
    let ran = grundy(&["test", "games"]);
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{}", ran.stdout);
}

#[test]
fn the_claims_about_the_language_hold_for_every_engine() {
    for engine in ["auto", "reference"] {
        let ran = grundy(&["test", "tests/language", "--quiet", "--engine", engine]);
        assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_game_is_a_file_or_a_name_or_a_code_or_rules() {
    let values = |game| grundy(&["table", game, "0..30", "--json"]).json()["values"].clone();
    let rules = "take-from-set {1,2} then maybe split-into-two";
    for game in ["games/kayles.game", "Kayles", "ｋａｙｌｅｓ", "0.77", ".77", "０。７７", rules]
    {
        assert_eq!(values(game), values("kayles"), "{game}");
    }
}

#[test]
fn plain_numbers_suit_the_game() {
    let moves = |args: &[&str]| grundy(&[&["moves", "--json"], args].concat()).json();
    assert_eq!(moves(&["nim", "3", "1e1"]), moves(&["nim", "3 and 10"]));
    assert_eq!(moves(&["nim", "３，4、 5"]), moves(&["nim"]));
    assert_eq!(moves(&["wythoff", "3,5"]), moves(&["wythoff", "wythoff(3, 5)"]));
    assert_eq!(moves(&["chomp", "2", "2"]), moves(&["chomp", "[2, 2]"]));
    assert_eq!(moves(&["maze", "entry", "hall"]), moves(&["maze", "entry and hall"]));
    let graph = r#"graph g { "start" -> "half way" -> 3 }"#;
    assert_eq!(moves(&[graph, "start", "3"]), moves(&[graph, r#""start" and 3"#]));
    assert_eq!(moves(&[graph, "half way"])["moves"][0]["to"][0]["state"], 3);
    let crowd = "hall ".repeat(5001);
    assert_eq!(grundy(&["solve", "maze", &crowd, "--json"]).json()["sg"], 2);
}
