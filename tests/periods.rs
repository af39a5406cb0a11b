//! `grundy period`, `grundy sweep` and `--checkpoint`

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, grundy, grundy_in};

fn run(folder: &TempDir, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    grundy_in(folder.path(), &words.iter().map(String::as_str).collect::<Vec<_>>(), b"")
}

fn period(args: &[&str]) -> Value {
    let found = grundy(&[&["period", "--json"], args].concat()).json();
    json!([found["status"], found["preperiod"], found["period"], found["saltus"]])
}

/// The figures for codes are from Achim Flammenkamp's tables of octal games.
#[test]
fn periods_are_proved_observed_or_absent() {
    assert_eq!(period(&["kayles"]), json!(["proved", 71, 12, 0]));
    assert_eq!(period(&["0.356"]), json!(["proved", 7315, 142, 0]));
    assert_eq!(period(&["kayles", "--of", "outcome"]), json!(["proved", 1, 1, 0]));
    assert_eq!(period(&["nim"]), json!(["proved", 0, 1, 1]));
    assert_eq!(period(&["nim", "--engine", "reference"]), json!(["proved", 0, 1, 1]));
    assert_eq!(period(&["lasker", "--max", "200"]), json!(["observed", 1, 4, 4]));
    assert_eq!(period(&["0.6", "--max", "2000"]), json!(["none", null, null, null]));
}

#[test]
fn a_game_with_no_shape_has_a_period_too() {
    let rules = "game g(x in -7..) { move to x - k for k in 1..2 if (x * x + k) % 3 != 7 }";
    assert_eq!(period(&[rules, "--max", "99"]), json!(["observed", -7, 3, 0]));
    assert!(grundy(&["period", "wythoff"]).refused(2).contains("not a game on one heap"));
}

#[test]
fn a_list_of_moves_too_long_to_print_is_counted() {
    let args = ["solve", "kayles", "1e18", "--all", "--max-moves", "2", "--json"];
    let answer = grundy(&args).json();
    assert_eq!(
        (&answer["truncated"], answer["moves"].as_array().unwrap().len()),
        (&json!(true), 2)
    );
    assert!(answer["total_moves"].as_u64().unwrap() > 10u64.pow(16));
}

#[test]
fn a_resumed_search_gives_what_a_fresh_one_does() {
    let folder = TempDir::new().unwrap();
    for command in ["period 0.356 --max 9000", "period 0.356 --max 1e5", "period 0.356 --max 500"] {
        let resumed = run(&folder, &format!("{command} --checkpoint saved")).ok();
        assert_eq!(resumed, run(&folder, command).ok());
    }
    let table = "table 0.356 8000..30000 --json";
    assert_eq!(run(&folder, &format!("{table} --checkpoint saved")).ok(), run(&folder, table).ok());
}

#[test]
fn a_game_with_no_shape_resumes_too() {
    let folder = TempDir::new().unwrap();
    let game = "'game g(n in 3..) { move to n - k for k in 1..n if gcd(n, k) == 1 }'";
    for (command, range) in [("table", "3..700"), ("table", "500..1500"), ("period", "--max 1700")]
    {
        let line = format!("{command} {game} {range} --json");
        assert_eq!(
            run(&folder, &format!("{line} --checkpoint saved")).ok(),
            run(&folder, &line).ok()
        );
    }
    assert!(folder.path().join("saved").metadata().unwrap().len() > 1700);
    assert!(run(&folder, "table wythoff --checkpoint other").refused(2).contains("one integer"));
}

#[test]
fn a_killed_run_leaves_a_checkpoint_to_resume_from() {
    let folder = TempDir::new().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["period", "0.6", "--max", "1e9", "--checkpoint", "saved"])
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let has_values = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 1000);
    while !has_values(&folder.path().join("saved")) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    fs::write(folder.path().join(".saved.abc.grundy-draft"), "half").unwrap();
    let table = "table 0.6 0..5000 --summary";
    assert_eq!(run(&folder, &format!("{table} --checkpoint saved")).ok(), run(&folder, table).ok());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saved");
    let refusal = |game: &str| {
        let before = fs::read(&path).unwrap();
        let message = run(&folder, &format!("table {game} 0..999 --checkpoint saved")).refused(2);
        assert_eq!(fs::read(&path).unwrap(), before);
        message
    };
    run(&folder, "table set_nim -p 'S=squares except {9}' 0..99 --checkpoint saved").ok();
    assert!(refusal("kayles").contains("other rules"));
    assert!(refusal("set_nim -p 'S=squares except {4}'").contains("other params"));
    let mut bytes = fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(20).unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    assert!(refusal("set_nim -p 'S=squares except {9}'").contains("damaged"));
    fs::write(&path, "my thesis").unwrap();
    assert!(refusal("kayles").contains("is not a checkpoint"));
    let message = run(&folder, "table kayles --checkpoint missing/saved").refused(2);
    assert!(message.contains("cannot save"), "{message}");
}

#[test]
fn shards_make_up_the_whole_sweep() {
    let folder = TempDir::new().unwrap();
    let sweep = |flags: &str| run(&folder, &format!("sweep 0.?? --max 300 {flags}")).ok();
    let (whole, shards) =
        (sweep(""), ["1/3", "2/3", "3/3"].map(|part| sweep(&format!("--shard {part}"))));
    let mut lines: Vec<&str> = shards.iter().flat_map(|shard| shard.lines()).collect();
    lines.sort_unstable();
    assert_eq!((lines.len(), lines), (64, whole.lines().collect()));
}

#[test]
fn a_sweep_resumes_wherever_its_file_was_cut() {
    let folder = TempDir::new().unwrap();
    let command = "sweep set_nim --vary 'S in subsets(1..4, 2)' -o lines";
    let path = folder.path().join("lines");
    run(&folder, command).ok();
    let whole = fs::read_to_string(&path).unwrap();
    let line_len = whole.find('\n').unwrap();
    for kept in [0, 1, 30, line_len - 1, line_len, line_len + 1, line_len + 40, whole.len()] {
        fs::write(&path, &whole[..kept]).unwrap();
        assert_eq!(run(&folder, command).ok(), "");
        assert_eq!(fs::read_to_string(&path).unwrap(), whole, "cut at {kept}");
    }
}

#[test]
fn a_sweep_does_not_add_to_a_file_of_something_else() {
    let folder = TempDir::new().unwrap();
    run(&folder, "sweep 0.? --max 100 -o lines").ok();
    assert!(run(&folder, "sweep 0.? --max 200 -o lines").refused(2).contains("`--max 100`"));
    fs::write(folder.path().join("notes"), "no line break").unwrap();
    assert!(run(&folder, "sweep 0.? --max 100 -o notes").refused(2).contains("line 1"));
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "no line break");
}

#[test]
fn a_sweep_notices_a_changed_param_file() {
    let folder = TempDir::new().unwrap();
    let command = "sweep 'param S = {1}; param K = 1; take-from-set S union {K}' -p S=@set --vary 'K in 1..2' -o lines";
    fs::write(folder.path().join("set"), "3 4").unwrap();
    run(&folder, command).ok();
    fs::write(folder.path().join("set"), "3 5").unwrap();
    assert!(run(&folder, command).refused(2).contains("other rules, params or play"));
}

#[test]
fn a_sweep_in_the_first_format_is_still_resumed() {
    let folder = TempDir::new().unwrap();
    let line = r#"{"params":{"S":[1]},"status":"proved","preperiod":0,"period":2,"saltus":0,"computed":0,"theorem":"interval theorem","provable_at":null,"of":"sg","max":null,"setup":"4549a0a6","format":1}"#;
    fs::write(folder.path().join("lines"), format!("{line}\n")).unwrap();
    run(&folder, "sweep set_nim --vary 'S in [[1], (1..1e12)]' -o lines").ok();
    let lines = fs::read_to_string(folder.path().join("lines")).unwrap();
    assert!(lines.starts_with(&format!("{line}\n{{\"params\":{{\"S\":\"1..1000000000000\"}}")));
    assert_eq!(lines.lines().count(), 2);
}

#[test]
fn a_checkpoint_outlasts_edits_that_leave_the_game_alone() {
    let folder = TempDir::new().unwrap();
    let table = |rules: &str, flags: &str| {
        fs::write(folder.path().join("g.game"), rules).unwrap();
        run(&folder, &format!("table g.game 3..40 --json {flags}")).ok()
    };
    let rules = "param S = 1..3\ngame g(n in 3..) { take-from-set S then maybe split-into-two }";
    table(rules, "--checkpoint saved");
    let edited = format!("# A comment.\n{}\nstart 5", rules.replace(' ', "  "));
    assert_eq!(table(&edited, "-p 'S={1,2,3}' --checkpoint saved"), table(rules, ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_sweep_with_few_addresses_to_spare_has_every_game() {
    let script = "ulimit -v 600000; exec \"$0\" sweep '0.??' --max 200 --threads 16";
    let mut shell = std::process::Command::new("sh");
    let ran = shell.args(["-c", script, env!("CARGO_BIN_EXE_grundy")]).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert_eq!(ran.stdout.split_inclusive(|&byte| byte == b'\n').count(), 64);
}
