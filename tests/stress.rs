//! `generate` blocks, and the commands that use them.

use grundy::{Game, Limits, Solver};

use crate::support::grundy;

fn generated(block: &str, seed: u64, size: i64) -> Result<String, String> {
    let rules = format!("param K = 2; take-from-set 1..K\ngenerate {{ {block} }}");
    let game = Game::parse("rules", &rules).map_err(|error| error.to_string())?;
    Solver::new(&game, Limits::default()).generate(seed, size).map_err(|error| error.to_string())
}

/// The first line holds the reference outputs of SplitMix64 for this seed, less 2 ** 63.
#[test]
fn a_seed_gives_the_same_input_in_every_release() {
    let all = "print [random(-9223372036854775807 - 1, 9223372036854775807) for i in 1..2]";
    let reference = [6457827717110365317i128, 3203168211198807973].map(|it| it - (1 << 63));
    assert_eq!(generated(all, 1234567, 1).unwrap(), format!("{} {}\n", reference[0], reference[1]));
    let block = "print [random(1, size) for i in 1..5], choice([10, 20, 30]), shuffled(1..5)";
    assert_eq!(generated(block, 1, 100).unwrap(), "73 96 57 57 98 30 1 5 2 4 3\n");
}

#[test]
fn every_outcome_of_a_draw_comes_up() {
    let block = "print len({random(-2, 2) for i in 1..200}), len({shuffled(1..3) for i in 1..200}),
        len({choice([[1], [2, 3]]) for i in 1..200}), random(7, 7)";
    assert_eq!(generated(block, 0, 1).unwrap(), "5 6 2 7\n");
}

#[test]
fn a_generator_may_ask_about_positions_under_params_of_its_own() {
    let rules = "param K = 2; take-from-set 1..K
        generate { let K = K + size; print choice([n for n in 1..9 if loses(n)]) }
        judge { read n; let K = K + 1; print sg(n) }";
    let mut solver = Solver::new(&Game::parse("rules", rules).unwrap(), Limits::default());
    for seed in 0..3 {
        assert_eq!(solver.generate(seed, 4).unwrap(), "7\n");
        assert_eq!(solver.judge_afresh("7").unwrap(), "3\n");
    }
}

#[test]
fn a_generator_is_told_what_it_cannot_do() {
    for (block, words) in [
        ("read n; print n", "no input"),
        ("until eof { }", "no input"),
        ("print random(3, size)", "no number from 3 up to 1"),
        ("print choice([])", "nothing to choose"),
        ("print shuffled(1..1e18)", "memory"),
        ("} generate {", "only one"),
        ("} param size = 1; judge {", "rename"),
        ("} judge { print random(1, 2)", "only in `generate`"),
    ] {
        let message = generated(block, 1, 1).unwrap_err();
        assert!(message.contains(words), "{block}: {message}");
    }
}

#[test]
fn generate_is_a_word_only_before_a_block_of_its_own() {
    let after_a_range = "take-from-set 1..\ngenerate { print size }";
    assert_eq!(grundy(&["generate", after_a_range, "--size", "4"]).ok(), "4\n");
    let names = "let random(generate) = generate; take-from-set 1..random(2)
        judge { let generate = 2; for i in 1..generate { if i in 2..generate { print sg(i) } } }
        expect 1 in 1.. generate { }";
    assert_eq!(grundy(&["judge", names]).ok(), "2\n");
}

#[cfg(unix)]
mod programs {
    use super::*;
    use crate::support::Ran;

    const RULES: &str = r#"take-from-set 1..2
        judge { read n; print "win" if wins(n) else "lose", n }
        generate { print random(1, size) }"#;

    fn stress(flags: &[&str], script: &str) -> Ran {
        grundy(&[&["stress", RULES, "--rounds", "20"], flags, &["--", "sh", "-c", script]].concat())
    }

    #[test]
    fn a_right_program_passes_however_it_lays_its_words_out() {
        let script = r"read n; [ $((n % 3)) = 0 ] && echo lose || echo win; printf ' %s\r\n\n' $n";
        assert_eq!(
            stress(&[], script).ok(),
            "The program agrees on 20 inputs, of sizes up to 30.\n"
        );
    }

    #[test]
    fn a_wrong_answer_is_shown_with_the_command_that_repeats_it() {
        let ran = stress(&[], "read n; echo win $n");
        assert_eq!(ran.code, 1);
        assert!(ran.stdout.contains("word 1 should be `lose`, and the program printed `win`"));
        let repeat = shlex::split(ran.stdout.split_once("To repeat it:").unwrap().1).unwrap();
        let generate = repeat.iter().map(String::as_str).skip(1).take_while(|word| *word != "|");
        let input = grundy(&generate.collect::<Vec<_>>()).ok();
        assert!(ran.stdout.contains(&format!("Input:\n  {input}")), "{}", ran.stdout);
    }

    #[test]
    fn a_program_that_crashes_hangs_or_floods_is_reported() {
        for (limit, script, words) in [
            ("60", "echo win 1; echo oops >&2; exit 3", "oops"),
            ("60", "kill -KILL $$", "signal: 9"),
            ("60", "echo win", "the program printed nothing"),
            ("60", r"printf '\033[2J'", r"\u{1b}[2J"),
            ("0.2", "sleep 600", "did not end"),
            ("60", "yes", "far too much"),
            ("60", "yes >&2", "far too much"),
        ] {
            let ran = stress(&["--time-limit", limit], script);
            assert_eq!(ran.code, 1, "{script}");
            assert!(ran.stdout.contains(words) && ran.stdout.len() < 2000, "{}", ran.stdout);
        }
        let missing = grundy(&["stress", RULES, "--", "./no such program"]).refused(2);
        assert!(missing.contains("cannot run"), "{missing}");
    }

    #[test]
    fn what_a_program_starts_is_ended_with_it() {
        let folder = tempfile::TempDir::new().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        // The pipe reaches its end only when the last process that holds it is gone.
        let script = format!("exec 3>'{}'; sleep 600 &", pipe.display());
        let reader = std::thread::spawn(move || std::fs::read(pipe).unwrap());
        assert_eq!(stress(&["--time-limit", "60"], &script).code, 1);
        assert!(reader.join().unwrap().is_empty());
    }
}
