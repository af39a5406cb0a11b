//! Times the `grundy` command, on one thread, beside hand-written C++, the octal solver `ogsolve`
//! and the Cram solver `igsolve`, and prints a Markdown table.
//!
//! `cargo bench` runs every workload, and `cargo bench -- WORD` those whose name has the word.
//! A peer that is not installed (`c++`, `ogsolve`, `igsolve`) is left out.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// The two sides take turns, so that both meet the machine's quiet moments.
const RUNS: usize = 5;

#[derive(Clone, Copy)]
enum Question {
    /// The sum of the table with this many coordinates, each from `first` to the size.
    Table { first: u32, coordinates: usize },
    /// The same over heaps up to the size, and a second coordinate up to this.
    Strip(u32),
    /// The value of a list of `size` rows of length `size`.
    Square,
    /// The value of this position.
    Position(&'static str),
    /// The order of the misère quotient, with heaps up to the size.
    Quotient,
    /// The value of a board with this many rows, and `size` columns.
    Board(u32),
}

#[derive(Clone, Copy)]
enum Peer {
    Cpp,
    /// With its fastest method for the game.
    Ogsolve(&'static str),
    /// With its fastest method, on the board turned the way that suits it: rows and columns.
    Igsolve([&'static str; 2]),
    None,
}

struct Workload {
    name: &'static str,
    rules: &'static str,
    size: u32,
    question: Question,
    peer: Peer,
}

const fn heap(name: &'static str, rules: &'static str, size: u32) -> Workload {
    Workload {
        name,
        rules,
        size,
        question: Question::Table { first: 0, coordinates: 1 },
        peer: Peer::Cpp,
    }
}

const fn octal(code: &'static str, size: u32, method: &'static str) -> Workload {
    Workload { peer: Peer::Ogsolve(method), ..heap(code, code, size) }
}

const fn quotient(name: &'static str, code: &'static str, size: u32) -> Workload {
    Workload { question: Question::Quotient, peer: Peer::None, ..heap(name, code, size) }
}

const fn grid(name: &'static str, rules: &'static str, first: u32, size: u32) -> Workload {
    Workload { question: Question::Table { first, coordinates: 2 }, ..heap(name, rules, size) }
}

const fn position(
    name: &'static str,
    rules: &'static str,
    size: u32,
    at: &'static str,
) -> Workload {
    Workload { question: Question::Position(at), ..heap(name, rules, size) }
}

const fn board(name: &'static str, rules: &'static str, rows: u32, columns: u32) -> Workload {
    Workload { question: Question::Board(rows), peer: Peer::None, ..heap(name, rules, columns) }
}

const fn cram(name: &'static str, rows: u32, columns: u32, turned: [&'static str; 2]) -> Workload {
    Workload { peer: Peer::Igsolve(turned), ..board(name, "cram", rows, columns) }
}

const CUBE: Question = Question::Table { first: 0, coordinates: 3 };

const BENT: &str = r###"game bent(b: board) { take cells for cells in placings(b, "##/#.") }"###;

const SHEET: &str = "game sheet(a in 2.., b in 2..) {
    move to (x, b) and (a - x, b) for x in 2..a / 2
    move to (a, y) and (a, b - y) for y in 2..b / 2
}";

const EVEN_SPLIT: &str =
    "move to (n % m) copies of (n / m + 1) and (m - n % m) copies of (n / m) for m in 2..n";

const GUARDED_RAYS: &str = "game g(a, b) {
    move to (a - i * k, b - j * k) if a + b > 2 for i, j in [[1, 0], [0, 1], [1, 1]] for k in 1..max(a, b)
}";

const EUCLID: &str = "game g(a, b) {
    move to (a - k * b, b) if b > 0 for k in 1..a / b
    move to (a, b - k * a) if a > 0 for k in 1..b / a
}";

const KNIGHT: &str = "game g(a in 0..2000, b in 0..2000) {
    move to (a + i, b + j) for i, j in [[-2, 1], [-2, -1], [1, -2], [-1, -2]]
}";

const TWICE_THE_LAST: &str =
    "game g(n, most) { move to (n - k, min(2 * k, n - k)) for k in 1..min(n, most) }";

const THREE_PILES: &str = "game g(a, b, c) {
    move to (a - (m & 1) * k, b - (m >> 1 & 1) * k, c - (m >> 2) * k) for m in 1..7 for k in 1..max(a, b, c)
}";

const STEPS_IN_A_CUBE: &str = "game g(a, b, c) {
    move to (a - 1, b - 1, c); move to (a, b - 2, c - 1); move to (a - 3, b, c - 1); move to (a, b, c - 2)
}";

const FOUR_PILES: &str = "game g(a, b, c, d) {
    move to (a - 1, b - 1, c, d); move to (a, b - 1, c - 1, d); move to (a, b, c - 1, d - 1); move to (a - 1, b, c, d - 1)
}";

const NO_REPEATS: &str =
    "game g(n, last in 0..10) { move to (n - k, k) for k in 1..5 if k != last }";

const DROP_A_DIGIT: &str =
    "move to n / p / 10 * p + n % p for i in 0..7 for p in [10 ** i] if p <= n";

const WELTER: &str = "game g(m) {
    move to m xor 1 << i xor 1 << j for i in 0..<30 if m >> i & 1 == 1 for j in 0..<i if m >> j & 1 == 0
}";

const NEAR_COINS: &str = "game g(m) {
    move to m xor (1 << i | 1 << j) for i in 0..<20 if m >> i & 1 == 1 for j in max(0, i - 4)..i
}";

const TWO_AT_ONCE: &str = "game g(xs: bag) {
    move to with(with(xs, i, xs[i] - 1), j, xs[j] - 1) for i in 0..<len(xs) for j in 0..<i
    move to with(xs, i, xs[i] - 2) for i in 0..<len(xs)
}";

const WORKLOADS: &[Workload] = &[
    octal("0.6", 500_000, "rc2s"),
    octal("0.376", 300_000, "rcs"),
    octal("0.354", 2_000_000, "rcs"),
    octal("0.106", 5_000_000, "rc2"),
    octal("0.14", 300_000, "rc"),
    octal("0.161", 1_000_000, "rc"),
    octal("0.04", 100_000, "rcs"),
    octal("0.007", 100_000, "naive"),
    heap("Grundy's game", "split-into-two unequal", 100_000),
    heap("up to half", "take-from-set 1..n / 2", 100_000),
    heap("two smaller", "split-into-two smaller", 2000),
    heap("hundred amounts", "take-from-set {i ** 3 % 9973 for i in 1..100}", 3_000_000),
    heap("squares", "take-from-set squares", 1_000_000),
    heap("divisors", "take-from-set divisors(n) except {n}", 1_000_000),
    heap("coprime", "move to n - k for k in 1..n if gcd(n, k) == 1", 6000),
    heap("disjoint bits", "move to n - k for k in 1..n if k & n == 0", 40_000),
    heap("residues", "move to n - k for k in 1..n if (k * k + n) % 7 < 3", 25_000),
    heap("uneven parts", "move to n - 3 * k and n - 2 * k for k in 1..n / 3", 50_000),
    heap("even split", EVEN_SPLIT, 20_000),
    heap("any digit", "take-from-set digits(n) except {0}", 10_000_000),
    heap("drop a digit", DROP_A_DIGIT, 5_000_000),
    heap("clear a bit", "move to n xor 1 << i for i in 0..<23 if n >> i & 1 == 1", 5_000_000),
    heap("three steps", "move to n - 1; move to n / k if n > 0 for k in 2..3", 10_000_000),
    heap("up to the root", "take-from-set 1..isqrt(n)", 1_000_000),
    heap("guarded squares", "take-from-set squares if n % 7 != 0", 1_000_000),
    heap("guarded half", "take-from-set 1..n / 2 if n % 3 != 0; move to n - 1", 100_000),
    grid("guarded rays", GUARDED_RAYS, 0, 700),
    grid("Euclid", EUCLID, 0, 2000),
    grid("Wythoff", "wythoff", 0, 999),
    grid("cutting a sheet", SHEET, 2, 1000),
    grid("knight", KNIGHT, 0, 2000),
    grid("twice the last", TWICE_THE_LAST, 0, 1000),
    Workload { question: CUBE, ..heap("three piles", THREE_PILES, 100) },
    Workload { question: CUBE, ..heap("steps in a cube", STEPS_IN_A_CUBE, 150) },
    Workload {
        question: Question::Table { first: 0, coordinates: 4 },
        ..heap("four piles", FOUR_PILES, 50)
    },
    Workload { question: Question::Strip(10), ..heap("no repeats", NO_REPEATS, 1_000_000) },
    position("Welter", WELTER, 30, "1040187392"),
    position("near coins", NEAR_COINS, 20, "1048575"),
    position("two at once", TWO_AT_ONCE, 20, "[20, 20, 20, 20, 20, 20]"),
    Workload { question: Question::Square, ..heap("Chomp", "chomp", 10) },
    quotient("quotient of Kayles", "0.77", 167),
    quotient("quotient of 0.644", "0.644", 7398),
    quotient("quotient of 0.07", "0.07", 33),
    quotient("quotient of 0.26", "0.26", 81),
    quotient("quotient of 4.7", "4.7", 50),
    cram("Cram 5x7", 5, 7, ["7", "5"]),
    cram("Cram 4x9", 4, 9, ["4", "9"]),
    cram("Cram 5x8", 5, 8, ["5", "8"]),
    board("bent trominoes 6x7", BENT, 6, 7),
    board("Node-Kayles 5x9", "node_kayles", 5, 9),
    board("queens 11x11", "queens", 11, 11),
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The time from start to exit, and what was printed.
fn timed(command: &mut Command) -> Result<(Duration, String)> {
    let started = Instant::now();
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok((started.elapsed(), String::from_utf8(output.stdout)?))
}

impl Workload {
    fn ours(&self) -> Result<(Duration, String)> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        let (arguments, field) = match self.question {
            Question::Table { first, coordinates } => {
                command.args(["table", self.rules, "--summary"]);
                (vec![format!("{first}..{}", self.size); coordinates], "sum")
            }
            Question::Strip(last) => {
                command.args(["table", self.rules, "--summary"]);
                (vec![format!("0..{}", self.size), format!("0..{last}")], "sum")
            }
            Question::Quotient => {
                command.args(["quotient", self.rules, "--max"]);
                (vec![self.size.to_string()], "order")
            }
            Question::Square => {
                command.args(["solve", self.rules]);
                (vec![self.size.to_string(); self.size as usize], "sg")
            }
            Question::Position(at) => {
                command.args(["solve", self.rules]);
                (vec![at.to_owned()], "sg")
            }
            Question::Board(rows) => {
                command.args(["solve", self.rules]);
                (vec![format!("{rows}x{}", self.size)], "sg")
            }
        };
        let (time, printed) = timed(command.args(arguments).args(["--json", "--threads", "1"]))?;
        Ok((time, serde_json::from_str::<serde_json::Value>(&printed)?[field].to_string()))
    }

    /// The peer's name and time, if it is installed. The C++ must also give our answer.
    fn theirs(&self, baselines: Option<&Path>, answer: &str) -> Result<Option<(&str, Duration)>> {
        let size = self.size.to_string();
        match (self.peer, baselines) {
            (Peer::Ogsolve(method), _)
                if Command::new("ogsolve").arg("--help").output().is_ok() =>
            {
                Ok(Some((
                    "ogsolve",
                    timed(Command::new("ogsolve").args([self.rules, "-n", &size, "-m", method]))?.0,
                )))
            }
            (Peer::Igsolve([rows, columns]), _)
                if Command::new("igsolve").arg("--help").output().is_ok() =>
            {
                let board = ["-m", "br-asp-set", "cram", "-r", rows, "-c", columns];
                Ok(Some(("igsolve", timed(Command::new("igsolve").args(board))?.0)))
            }
            (Peer::Cpp, Some(baselines)) => {
                match timed(Command::new(baselines).args([self.name, &size]))? {
                    (time, printed) if printed.trim() == answer => Ok(Some(("C++", time))),
                    (_, printed) => {
                        Err(format!("{}: {answer}, but C++ gives {printed}", self.name).into())
                    }
                }
            }
            _ => Ok(None),
        }
    }
}

fn build_baselines() -> Option<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/baselines.cpp");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baselines");
    let built =
        Command::new("c++").args(["-O2", "-std=c++17", "-o"]).args([&program, &source]).status();
    built.is_ok_and(|status| status.success()).then_some(program)
}

fn main() -> Result<()> {
    let word =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let baselines = build_baselines();
    println!("| Workload | Size | Peer | Peer, ms | grundy, ms | Ratio |");
    println!("| --- | ---: | --- | ---: | ---: | ---: |");
    for work in WORKLOADS.iter().filter(|work| work.name.contains(&word)) {
        let (mut ours, mut peer_times) = (Duration::MAX, Vec::new());
        for _ in 0..RUNS {
            let (time, answer) = work.ours()?;
            ours = ours.min(time);
            peer_times.extend(work.theirs(baselines.as_deref(), &answer)?);
        }
        let milliseconds = |time: Duration| format!("{:.1}", time.as_secs_f64() * 1e3);
        let (peer, theirs, ratio) = match peer_times.into_iter().min() {
            Some((peer, theirs)) => {
                (peer, milliseconds(theirs), format!("{:.2}", theirs.div_duration_f64(ours)))
            }
            None if matches!(work.peer, Peer::None) => ("", String::new(), String::new()),
            None => ("not installed", String::new(), String::new()),
        };
        println!(
            "| {} | {} | {peer} | {theirs} | {} | {ratio} |",
            work.name,
            work.size,
            milliseconds(ours)
        );
    }
    Ok(())
}
