//! A language for the rules of impartial games, and a solver for them.
//!
//! A [`Game`] is a checked rule file. A [`Solver`] answers questions about it, within [`Limits`].
//!
//! ```
//! use grundy::{Game, Limits, Outcome, Solver};
//!
//! let game = Game::parse("coins.game", "take-from-set {1, 3, 4}")?;
//! let mut solver = Solver::new(&game, Limits::default());
//! let position = solver.position("5 and 6")?;
//!
//! let verdict = solver.solve(&position)?;
//! assert_eq!(verdict.outcome, Outcome::Win);
//! assert_eq!(verdict.value.map(u64::from), Some(1));
//!
//! let best = &solver.winning_moves(&position, 1)?[0];
//! assert_eq!(best.to_string(), "5 -> 4");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! The library never prints and never exits.

mod base;
mod conjecture;
mod emit;
mod engine;
mod exact;
mod formula;
pub mod ide;
mod input;
mod language;
mod lower;
pub mod report;
mod script;
mod solver;
#[cfg(test)]
mod testing;

pub use base::answer::{Basis, Infinite, Nimber, Outcome, Verdict};
pub use base::diagnostic::Diagnostic;
pub use base::draft::write_file;
pub use base::error::{Error, ErrorKind};
pub use base::genus::Genus;
pub use base::limits::{Limits, Progress};
pub use base::remedy::Remedy;
pub use base::table::{Entry, Measure};
pub use base::text::Encoding;
pub use emit::Language;
pub use emit::program::Submission;
pub use engine::period::{Period, Repetition, Search};
pub use engine::quotient::{Generator, Members, Product, Quotient, Stage, Stop};
pub use exact::table::{Axis, Table};
pub use formula::{Formula, Pattern};
pub use input::variation::{Assignment, Assignments};
pub use language::game::Game;
pub use language::position::{Component, Move, Position};
pub use language::state::State;
pub use language::state::figure::{Board, Graph};
pub use language::syntax::parse_integer;
pub use script::expectations::Expectation;
pub use solver::Solver;
