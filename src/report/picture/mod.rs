//! Pictures, drawn as SVG.

mod arcs;
mod frame;
pub mod heat_map;
mod layers;
pub mod moves;
pub mod network;
pub mod palette;
mod raster;
mod scale;
pub mod scatter;
mod scene;
pub mod stress;
mod svg;

use crate::base::answer::Outcome;
use crate::base::table::{Entry, Measure};
pub use svg::Picture;

/// The two lines above a picture.
pub struct Heading {
    pub title: String,
    pub subtitle: String,
}

/// What a plot shows of one state.
#[derive(Clone, Copy)]
struct Mark {
    /// `None` if it is infinite.
    height: Option<u64>,
    outcome: Outcome,
}

/// The heights at which outcomes are drawn.
const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Win, Outcome::Draw];

impl Mark {
    fn of(entry: &Entry) -> Option<Self> {
        let height = match entry {
            Entry::Value(value) => Some(u64::from(*value)),
            Entry::Outcome(outcome) => {
                OUTCOMES.iter().position(|other| other == outcome).map(|level| level as u64)
            }
            Entry::Remoteness { moves, .. } => *moves,
            _ => None,
        };
        Some(Self { height, outcome: entry.outcome()? })
    }
}

/// The span of some marks.
struct Heights {
    /// Zero, unless that would leave most of the span empty.
    lowest: u64,
    highest: u64,
    has_infinite: bool,
}

impl Heights {
    fn of(marks: impl Iterator<Item = Mark>) -> Self {
        let (mut lowest, mut highest, mut has_infinite) = (u64::MAX, 1, false);
        for mark in marks {
            match mark.height {
                Some(height) => (lowest, highest) = (lowest.min(height), highest.max(height)),
                None => has_infinite = true,
            }
        }
        let is_far_from_zero = (10..highest).contains(&lowest) && lowest > highest / 2;
        Self { lowest: if is_far_from_zero { lowest } else { 0 }, highest, has_infinite }
    }
}

fn measure_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Value => "Sprague–Grundy value",
        Measure::Outcome => "outcome",
        _ => "remoteness",
    }
}
