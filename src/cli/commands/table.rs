//! `grundy table`

use grundy::Measure;
use grundy::report::{TableReport, View};

use crate::args::{GameArgs, RangeArgs, TrustArgs};
use crate::checkpoint::CheckpointArgs;
use crate::failure::{Failure, Result};
use crate::session::Session;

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
        let ranges = TableReport::ranges(&solver, &self.ranges.written, self.of.measure())?;
        let view = match (self.summary, self.losing) {
            (true, _) => View::Summary,
            (_, true) => View::Losing,
            _ => View::Entries,
        };
        if format == Format::Bfile {
            TableReport::check_bfile(&solver.axes()?, &ranges, view)?;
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
        let mut report = TableReport::new(&solver, table, view);
        match format {
            Format::Text => {
                report.find_period(&mut solver)?;
                session.print(&report)
            }
            Format::Json => session.print_json(&report),
            Format::Csv => Ok(report.write_csv(&mut session.out)?),
            Format::Bfile => session.print(&report.bfile()?),
        }
    }
}
