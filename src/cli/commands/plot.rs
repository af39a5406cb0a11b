//! `grundy plot`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use grundy::{Axis, Measure, Solver, Table};

use crate::args::GameArgs;
use crate::failure::{Failure, Result};
use crate::picture::{self, Format, Heading, heat_map, scatter};
use crate::ranges::{Extent, RangeArgs};
use crate::session::Session;
use crate::{repetition, words};

/// Draw the values: against the heap, or as a heat map over two coordinates
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy plot kayles 0..200 -o kayles.svg\n  grundy plot wythoff 0..200 0..200 -o wythoff.png"
)]
pub struct Plot {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    ranges: RangeArgs,
    /// The file to write: SVG or PNG, by its ending
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to draw for each state
    #[arg(long, default_value = "sg")]
    of: Of,
    /// The words above the picture [default: the game's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Of {
    /// The Sprague-Grundy value
    Sg,
    /// Whether the player to move wins, loses or draws
    Outcome,
    /// The length of play when the winner hurries and the loser delays
    Remoteness,
}

impl Plot {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("plot", "`grundy table --json` gives the same values")?;
        let format = Format::of(&self.output, ".svg or .png")?;
        let (game, mut solver) = session.open(&self.game)?;
        let (measure, subject) = match self.of {
            Of::Sg => (Measure::Value, "Sprague–Grundy values"),
            Of::Outcome => (Measure::Outcome, "Outcomes"),
            Of::Remoteness => (Measure::Remoteness, "Remoteness"),
        };
        let table = solver.table(&self.ranges(&solver, measure)?, measure)?;
        session.conclude(&mut solver);
        let heading = Heading {
            title: self.title.clone().unwrap_or_else(|| picture::title(&self.game, &game, &solver)),
            subtitle: subtitle(subject, &table, &solver),
        };
        let varying: Vec<&Axis> = table.axes().iter().filter(|axis| varies(&axis.range)).collect();
        let picture = match varying[..] {
            [across, up] => {
                heat_map::draw(&table, [across, up], measure, &heading, format.finest_cell())
            }
            _ => {
                let axis = varying.first().copied().unwrap_or(&table.axes()[0]);
                let found = repetition::in_table(&mut solver, &table, measure)?;
                scatter::draw(&table, axis, measure, &heading, found.as_ref())
            }
        };
        session.bar.clear();
        format.save(&picture, &self.output, session)
    }

    /// At most two of them vary.
    fn ranges(&self, solver: &Solver, measure: Measure) -> Result<Vec<RangeInclusive<i64>>> {
        let axes = solver.axes()?;
        if axes.is_empty() {
            let name = solver.game_name();
            return Err(Failure::invalid(format!(
                "`{name}` has a list in its state, so it has no plot"
            ))
            .help("`grundy graph` draws the positions that can follow from one"));
        }
        // These may search whole positions, whose number grows very fast with the heap.
        let is_costly = solver.is_misere() || measure == Measure::Remoteness;
        let mut ranges =
            self.ranges.read(solver, Extent(if is_costly { [41, 8, 8] } else { [201, 64, 32] }))?;
        if !self.ranges.are_given() {
            ranges.iter_mut().skip(2).for_each(|range| *range = *range.start()..=*range.start());
        }
        if ranges.len() == axes.len() && ranges.iter().filter(|range| varies(range)).count() > 2 {
            return Err(Failure::invalid("a plot has room for two coordinates")
                .help("give one number for each of the others, as in `0..40 0..40 3`"));
        }
        Ok(ranges)
    }
}

fn varies(range: &RangeInclusive<i64>) -> bool {
    range.start() < range.end()
}

/// "Outcomes under misère play for a = 0..40, b = 3"
fn subtitle(subject: &str, table: &Table, solver: &Solver) -> String {
    let span = |axis: &Axis| {
        if axis.range.clone().take(axis.vertices.len() + 1).count() == axis.vertices.len() {
            return "every vertex".to_owned();
        }
        let [first, last] =
            [axis.range.start(), axis.range.end()].map(|&at| words::state_on(axis, at));
        let rest = if first == last { String::new() } else { format!("..{last}") };
        format!("{} = {first}{rest}", axis.name)
    };
    let spans: Vec<String> = table.axes().iter().map(span).collect();
    let convention = if solver.is_misere() { " under misère play" } else { "" };
    format!("{subject}{convention} for {}", spans.join(", "))
}
