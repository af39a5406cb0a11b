//! `grundy table`

mod formats;
mod summary;

use grundy::{Entry, Measure};

use crate::args::{GameArgs, TrustArgs};
use crate::checkpoint::CheckpointArgs;
use crate::failure::{Failure, Result};
use crate::ranges::{Extent, RangeArgs};
use crate::session::Session;
use crate::{repetition, text_table};
use summary::Summary;

/// Print the value of every state in a range
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy table kayles 0..100\n  grundy table wythoff 0..20 0..20 --losing\n  grundy table 0.6 0..1e6 --summary"
)]
pub struct TableCommand {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    ranges: RangeArgs,
    /// What to give for each state
    #[arg(long, default_value = "sg")]
    of: Of,
    /// The form of the output
    #[arg(long, default_value = "text")]
    format: Format,
    /// List only the positions that the player to move loses
    #[arg(long, conflicts_with = "summary")]
    losing: bool,
    /// Print only the count, the sum, the largest value and the zeros
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Of {
    /// The Sprague-Grundy value
    Sg,
    /// N if the player to move wins, P if that player loses, D for a draw
    Outcome,
    /// The length of play when the winner hurries and the loser delays
    Remoteness,
    /// The value, and the misère values beside Nim heaps of size 2, as in Winning Ways
    Genus,
}

impl Of {
    fn measure(self) -> Measure {
        match self {
            Self::Sg => Measure::Value,
            Self::Outcome => Measure::Outcome,
            Self::Remoteness => Measure::Remoteness,
            Self::Genus => Measure::Genus,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Sg => "sg",
            Self::Outcome => "outcome",
            Self::Remoteness => "remoteness",
            Self::Genus => "genus",
        }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    /// An OEIS b-file: an index and a value on each line
    Bfile,
}

impl TableCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let format = if session.shared.json { Format::Json } else { self.format };
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        // These may search whole positions, whose number grows very fast with the heap.
        let is_costly = solver.is_misere() || matches!(self.of, Of::Remoteness | Of::Genus);
        let extent = if is_costly { Extent([40, 8, 3]) } else { Extent::SCREENFUL };
        let ranges = self.ranges.read(&solver, extent)?;
        let is_sequence = matches!(solver.axes()?.as_slice(), [only] if only.vertices.is_empty());
        if format == Format::Bfile && (!is_sequence || self.summary) {
            return Err(Failure::invalid(
                "a b-file holds a sequence: the table of a game with one coordinate",
            )
            .help("try `--format csv`"));
        }
        if self.summary && self.of == Of::Outcome {
            return Err(Failure::invalid(
                "`--summary` adds up numbers, and outcomes are not numbers",
            )
            .help("try `--losing`"));
        }
        if self.of == Of::Genus && (self.summary || format == Format::Bfile && !self.losing) {
            return Err(Failure::invalid(
                "a summary or a b-file needs numbers, and a genus is not one",
            )
            .help("`--misere` without `--of` gives the misère values"));
        }
        // Who loses can be known where values are not.
        let measure = if self.losing { Measure::Outcome } else { self.of.measure() };
        if self.checkpoint.is_given() && !matches!(measure, Measure::Value | Measure::Outcome) {
            return Err(Failure::invalid("a checkpoint holds only values and outcomes")
                .help("leave out `--checkpoint`"));
        }
        let table = self.checkpoint.around(&mut solver, |solver| solver.table(&ranges, measure))?;
        session.conclude(&mut solver);
        let out = &mut session.out;
        match format {
            _ if self.summary => Summary::of(&table).write(out, format),
            _ if self.losing => formats::losing(out, &table, format),
            Format::Text => {
                let found = repetition::in_table(&mut solver, &table, measure)?;
                session.bar.clear();
                Ok(text_table::write_with_caption(out, &table, found.as_ref(), session.look)?)
            }
            Format::Json => formats::json(out, solver.game_name(), &table),
            Format::Csv => {
                formats::csv(out, &table, Some(self.of.name()), 0..table.entries().len())
            }
            Format::Bfile => formats::bfile(out, &table),
        }
    }
}

/// Whether an entry would be a number, but for a cycle.
fn is_endless(entry: &Entry) -> bool {
    matches!(entry, Entry::Infinite(_) | Entry::Remoteness { moves: None, .. })
}
