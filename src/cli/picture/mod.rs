//! Pictures. Each is drawn as SVG, and a PNG is that SVG rendered.

mod arcs;
mod frame;
pub mod heat_map;
mod layers;
pub mod network;
mod palette;
#[cfg(feature = "png")]
mod png;
mod raster;
mod scale;
pub mod scatter;
mod svg;

use std::path::Path;

use grundy::{Entry, Game, Measure, Outcome, Solver};

use crate::args::GameArgs;
use crate::failure::{Failure, Result};
use crate::files;
use crate::session::Session;
pub use palette::{DRAWN_FILL, FAINT_LINE, LOSING, LOSING_FILL, WINNING};
pub use svg::Picture;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Svg,
    #[cfg(feature = "png")]
    Png,
}

impl Format {
    /// By the file's ending. The error offers `endings`.
    pub fn of(path: &Path, endings: &str) -> Result<Self> {
        match ending(path).as_str() {
            "svg" => Ok(Self::Svg),
            #[cfg(feature = "png")]
            "png" => Ok(Self::Png),
            #[cfg(not(feature = "png"))]
            "png" => Err(Failure::invalid("this grundy was built without the `png` feature")
                .help("write an .svg file, or build it with `--features png`")),
            _ => Err(Failure::invalid(format!("cannot tell the format of {}", path.display()))
                .help(format!("end its name in {endings}"))),
        }
    }

    /// The side of a heat map's smallest cell. Only in an SVG does each cell cost bytes.
    pub fn finest_cell(self) -> f64 {
        if self == Self::Svg { 2.0 } else { 1.0 }
    }

    #[cfg_attr(not(feature = "png"), expect(unused_variables))]
    pub fn save(self, picture: &Picture, path: &Path, session: &Session) -> Result {
        match self {
            Self::Svg => files::write_atomically(path, picture.svg.as_bytes()),
            #[cfg(feature = "png")]
            Self::Png => {
                let rendered = png::render(picture)?;
                files::write_atomically(path, &rendered.bytes)?;
                if let Some(warning) = rendered.warning().filter(|_| !session.shared.quiet) {
                    session.remark("warning", &warning);
                }
                Ok(())
            }
        }
    }
}

/// In lower case, without its dot.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The two lines above a picture.
pub struct Heading {
    pub title: String,
    pub subtitle: String,
}

/// The game's name and the params given. Rules typed on the command line have no name of their
/// own, so they stand for themselves.
pub fn title(args: &GameArgs, game: &Game, solver: &Solver) -> String {
    let is_nameless = game.source() == args.source && solver.game_name() == "rules";
    let name = if is_nameless { &args.source } else { solver.game_name() };
    let parts = std::iter::once(name).chain(args.setup.params.iter().map(String::as_str));
    let spaced = parts.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    spaced.collect::<Vec<_>>().join(", ")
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
