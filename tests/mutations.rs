//! Damaged copies of good input must get an answer or an error, never a panic.
//!
//! Each test tries a few hundred, the same on every run. With `FUZZ_SECONDS=300` in the environment,
//! it goes on for that long from a new seed, and also fails on an input that outlasts its timeout.

use std::fs;
use std::time::{Duration, Instant, SystemTime};

use grundy::{Game, Limits, Measure, Solver};

use crate::support::{Random, files_under};

/// What a mutation may put in, split by spaces.
const PIECES: &str = "( ) [ ] { } , ; .. ..< - ** / % << == \" ' \\ # // \n \r -> 0 1 -1 64 1e18 \
    9223372036854775807 -9223372036854775808 n and not in if else for each copies of nothing \
    union except primes true sg len subsets [] [*] ， （ ≤ “ … 石 \u{200B} \u{FEFF} \0 e+ . loopy misere";

fn mutated(random: &mut Random, seeds: &[Vec<u8>]) -> Vec<u8> {
    let mut pick = |count: usize| random.below(count as u64) as usize;
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    let mut bytes = seeds[pick(seeds.len())].clone();
    for _ in 0..=pick(3) {
        let mut start = pick(bytes.len() + 1);
        let mut end = (start + pick(8)).min(bytes.len());
        // Swapping a whole word often leaves the text valid, and so reaches further.
        if pick(3) > 0 {
            start -=
                bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            end = start
                + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        }
        let other = &seeds[pick(seeds.len())];
        let words: Vec<&[u8]> = other.split(u8::is_ascii_whitespace).collect();
        let insert = match pick(8) {
            0 => Vec::new(),
            1 => vec![pick(256) as u8],
            2 => bytes[start..end].repeat(pick(300)),
            3 | 4 => words[pick(words.len())].to_vec(),
            _ => pieces[pick(pieces.len())].into(),
        };
        bytes.splice(start..end, insert);
        bytes.truncate(1 << 16);
    }
    bytes
}

fn limits() -> Limits {
    Limits::default().with_memory(16 << 20).with_timeout(Duration::from_millis(20))
}

/// Drawing an error is part of what is tested.
fn shown<T>(result: Result<T, grundy::Error>) -> Option<T> {
    result.inspect_err(|error| assert!(error.to_string().starts_with("error"))).ok()
}

fn built_in(name: &str) -> Solver {
    let (_, rules) = Game::built_in().find(|(full, _)| *full == name).unwrap();
    Solver::new(&Game::parse(name, rules).unwrap(), limits())
}

/// Each of these says whether the input was accepted.
fn try_rules(bytes: &[u8]) -> bool {
    let Some(game) =
        shown(Game::parse_within("f.game", &String::from_utf8_lossy(bytes), &limits()))
    else {
        return false;
    };
    let mut solver = Solver::new(&game, limits());
    shown(solver.check());
    if let Some(Some(start)) = shown(solver.start()) {
        shown(solver.winning_moves(&start, 2));
    }
    shown(solver.expectations());
    shown(solver.judge(&b"2 2 1 2 3 1 2"[..]));
    let warnings = [game.warnings(), &solver.warnings()].concat();
    assert!(warnings.iter().all(|warning| warning.to_string().starts_with("warning")));
    true
}

fn try_position(bytes: &[u8]) -> bool {
    let accepts = |name: &&str| {
        let (mut solver, text) = (built_in(name), String::from_utf8_lossy(bytes));
        shown(solver.range(&text));
        shown(solver.position(&text))
            .is_some_and(|position| shown(solver.moves(&position, 2)).is_some())
    };
    ["mixed_sum", "wythoff", "chomp", "maze"].into_iter().filter(accepts).count() > 0
}

fn try_judge_input(bytes: &[u8]) -> bool {
    let words = Game::parse(
        "f",
        "take-any; judge { read k, rows[k][*]; until eof { read word w; print w, rows } }",
    );
    let solvers = [
        built_in("judges/acwing_893"),
        built_in("judges/loj_10243"),
        Solver::new(&words.unwrap(), limits()),
    ];
    solvers.into_iter().filter_map(|mut solver| shown(solver.judge(bytes))).count() > 0
}

fn try_param_file(bytes: &[u8]) -> bool {
    let mut solver = built_in("set_nim");
    shown(solver.read_param("S", "f.csv", bytes)).is_some()
        && shown(solver.expectations()).is_some()
}

/// `body` gets its checksum, so that the damage reaches what lies behind that check.
fn try_checkpoint(body: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [body, &u64::from(crc32fast::hash(body)).to_le_bytes()].concat()).unwrap();
    let accepts = |rules: &&str| {
        let mut solver = Solver::new(&Game::parse("f", rules).unwrap(), limits());
        let mut is_read = false;
        shown(solver.with_checkpoint(&file, |solver| {
            is_read = true;
            solver.table(&[2..=900], Measure::Value)
        }));
        is_read
    };
    CHECKPOINT_RULES.iter().any(accepts)
}

const CHECKPOINT_RULES: [&str; 4] = [
    "octal 0.6",
    "take-from-set {1, 70}",
    "game g(n in 2..) { take-from-set 1..n / 2 }",
    "move to n - k for k in 1..n if gcd(n, k) == 1",
];

/// Without their checksums.
fn checkpoint_seeds() -> Vec<Vec<u8>> {
    let saved = |rules| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let mut solver = Solver::new(&Game::parse("f", rules).unwrap(), Limits::default());
        solver.with_checkpoint(&path, |solver| solver.table(&[2..=600], Measure::Value)).unwrap();
        let bytes = fs::read(path).unwrap();
        bytes[..bytes.len() - size_of::<u64>()].to_vec()
    };
    CHECKPOINT_RULES.map(saved).into()
}

fn rule_seeds() -> Vec<Vec<u8>> {
    let paths = ["games", "tests/language", "tests/faulty"]
        .map(|folder| files_under(folder, "game"))
        .concat();
    let code = |path| {
        fs::read_to_string(path)
            .unwrap()
            .split_inclusive('\n')
            .filter(|line| !line.starts_with('#'))
            .collect::<String>()
    };
    paths.into_iter().map(|path| code(path).into_bytes()).collect()
}

const POSITIONS: [&str; 7] = [
    "3 4 5",
    "(3, 5)",
    "kayles(7) and 2 copies of nim(1e1)",
    "[4, 4]",
    "entry，hall",
    "each (k for k in 1..3)",
    "0..9",
];
const JUDGE_INPUTS: [&str; 3] =
    ["2\n2 5\n3\n2 4 7\n", "3 2 2\r\n1 2\r\n2 3\r\n1 3\r\n", "\u{FEFF}１ 2 ７ 8 word"];
const PARAM_FILES: [&str; 4] =
    ["1 3 4", "k\r\n1\r\n2.0\r\n3.00e+01 # c\r\n", "a;b\n\"1\";2\n;\n3;", "１，２，0x3"];

fn seeds(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

fn survives(attempt: fn(&[u8]) -> bool, seeds: &[Vec<u8>], count: usize) {
    let accepts = |input: &[u8]| {
        std::panic::catch_unwind(|| attempt(input))
            .unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(input)))
    };
    let mut random = Random::default();
    let accepted = (0..count).filter(|_| accepts(&mutated(&mut random, seeds))).count();
    assert!((1..count).contains(&accepted), "some must be accepted, and some refused");

    let Ok(seconds) = std::env::var("FUZZ_SECONDS") else { return };
    let end = Instant::now() + Duration::from_secs(seconds.parse().unwrap());
    let mut random = Random(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64);
    while Instant::now() < end {
        let (input, started) = (mutated(&mut random, seeds), Instant::now());
        accepts(&input);
        assert!(started.elapsed().as_secs() < 2, "slow on {:?}", String::from_utf8_lossy(&input));
    }
}

#[test]
fn damaged_rules() {
    survives(try_rules, &rule_seeds(), 1000);
}

#[test]
fn damaged_positions() {
    survives(try_position, &seeds(&POSITIONS), 200);
}

#[test]
fn damaged_judge_input() {
    survives(try_judge_input, &seeds(&JUDGE_INPUTS), 200);
}

#[test]
fn damaged_param_files() {
    survives(try_param_file, &seeds(&PARAM_FILES), 300);
}

#[test]
fn damaged_checkpoints() {
    survives(try_checkpoint, &checkpoint_seeds(), 200);
}

#[test]
fn damaged_boards_and_graphs() {
    let attempt = |bytes: &[u8]| {
        let (mut solver, text) = (built_in("node_kayles"), String::from_utf8_lossy(bytes));
        shown(solver.read_position("f", bytes, bytes.len().is_multiple_of(5)));
        shown(solver.for_each_position("f", bytes, |_, _, _| Ok(())));
        shown(solver.position(&text)).is_some_and(|read| shown(solver.moves(&read, 2)).is_some())
    };
    let texts = ["2x3 and 2 copies of torus:.#/..", "0-1, 1-2,7", "0>1\n1>2", "g6:DQc", "..\r\n#."];
    survives(attempt, &seeds(&texts), 400);
}
