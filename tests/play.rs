//! `grundy play`, from a pipe.

use std::path::Path;

use crate::support::{ROOT, grundy, grundy_in};

const TWO_GAMES: &str = "game nim { take-any } game k { octal 0.77 }";

fn play(args: &[&str], typed: &str) -> String {
    grundy_in(Path::new(ROOT), &[&["play"], args].concat(), typed.as_bytes()).ok()
}

/// The line that answers one typed line.
fn reply(game: &str, position: &str, typed: &str) -> String {
    let game = play(&[game, position], typed);
    game.lines().skip_while(|line| !line.starts_with("> ")).nth(1).unwrap().to_owned()
}

#[test]
fn a_move_may_be_typed_in_many_ways() {
    for (game, position, typed, played) in [
        ("nim", "3 4 5", "5 -> 3", "5 -> 3"),
        ("nim", "3 4 5", "3 4 2", "5 -> 2"),
        ("nim", "3 4 5", "5 and 1 and 3", "4 -> 1"),
        ("nim", "3 4 5", "3 4 5 -> 3 0 5", "4 -> 0"),
        ("nim", "3 4 5", "4", "5 -> 4"),
        ("nim", "3 4 5", "#4", "4 -> 0"),
        ("nim", "3 4 5", "-5", "5 -> 0"),
        ("nim", "3 4 5", "take 1 from 4", "4 -> 3"),
        ("nim", "3 4 5", "4 5", "3 -> 0"),
        ("nim", "0 4 5", "４ １\r", "5 -> 1"),
        ("nim", "3 4 5", "3 -> nothing", "3 -> 0"),
        ("nim", "1e18 7", "1e18 -> 5e17", "1000000000000000000 -> 500000000000000000"),
        ("nim", "1e18 copies of 3", "1e18 - 1 copies of 3 and 1", "3 -> 1"),
        (
            "kayles",
            "1e18",
            "4e17 and 6e17 - 2",
            "1000000000000000000 -> 400000000000000000 and 599999999999999998",
        ),
        ("kayles", "5", "3 1", "5 -> 1 and 3"),
        ("kayles", "5", "0 3", "5 -> 3"),
        ("wythoff", "3 5", "1 3", "(3, 5) -> (1, 3)"),
        ("chomp", "3 3", "3 1", "[3, 3] -> [3, 1]"),
        ("graph g { a -> exit }", "a", "exit", "a -> exit"),
        (TWO_GAMES, "2 and k(7)", "k(7) -> 2 and 3", "k(7) -> k(2) and k(3)"),
        (TWO_GAMES, "2 and k(7)", "2 and k(5)", "k(7) -> k(5)"),
        (TWO_GAMES, "2 and k(7)", "6", "k(7) -> k(6)"),
    ] {
        assert_eq!(reply(game, position, typed), format!("You play {played}."), "{typed}");
    }
}

#[test]
fn an_illegal_move_is_explained() {
    for (game, position, typed, words) in [
        ("nim", "3 4 5", "1", "3 -> 1; 4 -> 1; 5 -> 1"),
        ("kayles", "1 5", "1 3", "more than one move"),
        ("nim", "3 4 5", "5 -> 9", "5 cannot become 9"),
        ("nim", "3 4 5", "3 4 9", "5 cannot become 9"),
        ("nim", "1e18", "2e18", "cannot become 2000000000000000000"),
        ("nim", "3 4 5", "7 -> 1", "There is no 7"),
        ("nim", "3 4 5", "5 4 3", "passing is not a move"),
        ("nim", "3 4 5", "1 1 1", "No move leaves 1 and 1 and 1"),
        ("nim", "3 4 5", "#13", "no move #13"),
        ("nim", "3 4 5", "#0", "no move #0"),
        ("kayles", "9", "take 3", "9 cannot lose just 3"),
        ("nim", "3", "5 ->", "There is no 5"),
        ("nim", "3", "((", "is not a position here"),
        ("nim", "3", "undo", "no move to undo"),
    ] {
        let reply = reply(game, position, typed);
        assert!(reply.contains(words), "{typed}: {reply}");
    }
}

#[test]
fn the_copy_that_was_retyped_is_the_one_that_moves() {
    assert!(play(&["nim", "5 5"], "5 2").contains("grundy plays 5 -> 2.\n\nPosition: 2 and 2"));
    assert!(play(&["nim", "5 1 5"], "5 1 0").contains("Position: 1 and 1 and 0"));
}

#[test]
fn a_won_position_is_won_under_every_convention() {
    let loopy = "loopy; game g(n in 0..9) { take-from-set {1, 2}; move to n + 1 if n % 3 == 1 }";
    for args in [
        &["nim", "3 4 5"][..],
        &["nim", "3 4 5", "--misere"],
        &["kayles", "9 2", "--misere"],
        &["chomp", "4 4 4"],
        &[TWO_GAMES, "5 and k(7)"],
        &[loopy, "8"],
    ] {
        assert_eq!(grundy(&[&["solve", "--json"], args].concat()).json()["winner"], "first");
        let game = play(&[args, &["--first", "grundy"]].concat(), &"#3\n#2\n#1\n".repeat(40));
        assert!(game.ends_with("grundy wins.\n"), "{game}");
    }
}

#[test]
fn a_lost_position_is_dragged_out() {
    assert!(play(&["nim", "4 4", "--first", "grundy"], "").contains("grundy plays 4 -> 3."));
}

#[test]
fn undo_takes_back_both_moves_and_quit_stops() {
    let game = play(&["nim", "3 4 5"], "5 -> 0\nundo\nquit\n3 -> 0\n");
    assert!(game.ends_with("> quit\nStopped at 3 and 4 and 5.\n"), "{game}");
}

#[test]
fn what_cannot_be_solved_is_refused_before_play() {
    assert!(grundy(&["play", "move to (n + 1) % 3", "0"]).refused(2).contains("0 -> 1 -> 2 -> 0"));
}
