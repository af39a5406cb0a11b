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

mod answer;
mod bytecode;
mod check;
mod checkpoint;
mod diagnostic;
mod error;
mod eval;
mod explore;
mod game;
mod genus;
mod grid;
mod heap;
mod hint;
mod limits;
mod number;
mod operator;
mod pattern;
mod period;
mod position;
mod program;
mod ranges;
mod shape;
mod solver;
mod sum;
mod syntax;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod values;

pub use answer::{Basis, Infinite, Nimber, Outcome, Verdict};
pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind};
pub use game::Game;
pub use genus::Genus;
pub use limits::{Limits, Progress};
pub use pattern::{Formula, Language, Pattern};
pub use period::{Period, Repetition, Search};
pub use position::{Component, Move, Position, State};
pub use solver::{Assignment, Assignments, Expectation, Solver};
pub use syntax::parse_integer;
pub use table::{Axis, Entry, Measure, Table};
