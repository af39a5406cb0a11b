//! `grundy solve --explain`. The docs hold whole explanations; these are the awkward cases.

use crate::support::grundy;

fn explain(args: &[&str]) -> String {
    let answer = grundy(&[&["solve", "--explain", "--json"], args].concat()).json();
    answer["explanation"].as_str().unwrap().to_owned()
}

#[test]
fn a_hundred_huge_heaps_stay_readable() {
    let heaps: Vec<String> = (1..=100u64).map(|k| (k.pow(9) - k).to_string()).collect();
    let text = explain(&["nim", &heaps.join(" ")]);
    assert!(text.lines().count() < 70 && text.lines().all(|line| line.len() <= 80), "{text}");
    assert!(text.contains(&format!("{} xor\n", "0".repeat(59))), "{text}");
}

#[test]
fn each_kind_of_position_has_its_own_reason() {
    let loopy = "loopy; graph g { a -> a, b  b -> c }";
    for (args, words) in [
        (&["nim", "0"][..], "has no move, and so loses"),
        (&["nim", "0", "--misere"], "that wins"),
        (&["nim", "1 2 3"], "Every column has an even number of ones"),
        (&["nim", "1e18 + 1 copies of 3"], "500000000000000000 pairs of 3"),
        (&["nim", "1e18"], "g(n) = n for every n from 0 on"),
        (&["lasker", "6000"], "too many to show"),
        (&["wythoff", "1 2"], "g(1, 2) = mex {1, 2} = 0"),
        (&["game a { take-any } game k { octal 0.77 }", "k(1e9)"], "For k, the Guy-Smith theorem"),
        (&["nim", "1 1", "--misere"], "the last bit flips: the misère value is 1"),
        (&["nim", "1e18 1", "--misere"], "over 5000 moves in all"),
        (&["kayles", "4 5", "--misere"], "phi(4) * phi(5) = a * c = ac, which is in P"),
        (&["0.31", "9", "--misere"], "searched as wholes"),
        (&[loopy, "a b"], "∞{1}"),
        (&[loopy, "a"], "some move leaves a drawn one"),
    ] {
        let text = explain(args);
        assert!(text.contains(words), "{args:?}\n{text}");
    }
}
