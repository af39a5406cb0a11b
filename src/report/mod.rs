//! Answers as data, styled text and pictures, for any front end. Nothing here opens a file, knows
//! a terminal or names a flag.
//!
//! A [`Report`] writes itself to a [`Page`], and most serialise to the JSON that the command prints.
//!
//! ```
//! use grundy::report::{Look, Report, Solution, Style};
//! use grundy::{Game, Limits, Solver};
//!
//! let mut solver = Solver::new(&Game::parse("nim", "take-any")?, Limits::default());
//! let position = solver.position("3 and 5")?;
//! let solution = Solution::of(&mut solver, position, None, None)?;
//!
//! let text = solution.to_text(Look::default());
//! assert_eq!(text.pieces()[1], (Style::Strong, "the first player wins (value 6)".to_owned()));
//! assert_eq!(serde_json::json!(solution)["sg"], 6);
//! # Ok::<(), grundy::Error>(())
//! ```

mod explain;
mod extent;
mod figures;
mod graph;
mod json;
mod layout;
mod moves;
mod overview;
mod pattern;
mod period;
mod picture;
mod play;
pub mod plot;
mod positions;
mod quotient;
mod repetition;
mod snapshot;
mod solution;
mod styled;
mod table;
mod words;

pub use graph::{GameGraph, Room};
pub use moves::MoveList;
pub use overview::Overview;
pub use pattern::PatternReport;
pub use period::PeriodReport;
pub use picture::Picture;
pub use play::{Match, Player, Tabletop};
pub use quotient::QuotientReport;
pub use snapshot::Snapshot;
pub use solution::{Solution, VerdictLine};
pub use styled::{Look, Page, Report, Style, Text};
pub use table::{TableReport, View};
pub use words::headline;
pub(crate) use words::verdict;

pub use crate::base::diagnostic::counted;
