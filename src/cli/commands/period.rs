//! `grundy period`

use std::io::Write;

use grundy::{Period, Repetition, Search};
use serde_json::{Map, Value, json};

use crate::args::{FormatArgs, GameArgs, Of};
use crate::checkpoint::CheckpointArgs;
use crate::failure::Result;
use crate::output::{GOOD, STRONG};
use crate::session::Session;
use crate::{json, numbers, words};

/// Find where the values of a one-heap game start to repeat, and prove that they go on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy period kayles
  grundy period 'take-from-set {4, 6, 11, 14}' --of outcome
  grundy period 0.6 --max 1e8 --checkpoint officers.ckpt")]
pub struct PeriodCommand {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(clap::Args, Clone, Copy)]
pub struct SearchArgs {
    /// What should repeat
    #[arg(long, default_value = "sg")]
    pub of: Of,
    /// The largest heap to compute [default: as many as 10 seconds allow]
    #[arg(long, value_name = "N", value_parser = heap)]
    pub max: Option<i64>,
}

fn heap(text: &str) -> Result<i64, String> {
    numbers::natural(text).map(|heap| i64::try_from(heap).unwrap_or(i64::MAX))
}

impl PeriodCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let SearchArgs { of, max } = self.search;
        let search = max.map_or(Search::Timed, Search::UpTo);
        let period =
            self.checkpoint.around(&mut solver, |solver| solver.period(of.measure(), search))?;
        session.conclude(&mut solver);
        if self.format.is_json(&session.shared) {
            return json::print(&mut session.out, &fields(&period, of));
        }
        print(session, &period, of)
    }
}

pub fn status(period: &Period) -> &'static str {
    match period.repetition {
        Some(_) if period.is_proved() => "proved",
        Some(_) => "observed",
        None => "none",
    }
}

pub fn fields(period: &Period, of: Of) -> Map<String, Value> {
    let fields = [
        ("status", json!(status(period))),
        ("preperiod", json!(period.repetition.map(|found| found.preperiod))),
        ("period", json!(period.repetition.map(|found| found.period))),
        ("saltus", json!(period.repetition.map(|found| found.saltus))),
        ("computed", json!(period.computed)),
        ("theorem", json!(period.theorem)),
        ("provable_at", json!(period.provable_at)),
        ("of", json!(of.name())),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// "12 from heap 71", or "4 from heap 1, with saltus 4"
pub fn in_words(Repetition { preperiod, period, saltus, .. }: Repetition) -> String {
    let rise = if saltus > 0 { format!(", with saltus {saltus}") } else { String::new() };
    format!("{period} from heap {preperiod}{rise}")
}

fn print(session: &mut Session, found: &Period, of: Of) -> Result {
    let (out, painter) = (&mut session.out, session.look.painter);
    let computed = words::counted(found.computed, if of == Of::Sg { "value" } else { "outcome" });
    let Some(repetition @ Repetition { preperiod, period, saltus, .. }) = found.repetition else {
        return Ok(writeln!(
            out,
            "{} in the first {computed}.",
            painter.paint(STRONG, "No period")
        )?);
    };
    let (name, rise) = (of.name(), if saltus > 0 { format!(" + {saltus}") } else { String::new() });
    let law = format!("{name}(n + {period}) = {name}(n){rise}");
    let heading = in_words(repetition);
    match found.theorem {
        Some(theorem) => {
            let grounds = match found.computed {
                0 => "which needs no table".to_owned(),
                _ => format!("from the first {}", words::counted(found.computed, "heap")),
            };
            writeln!(out, "{} period {heading}.", painter.paint(GOOD, "Proved:"))?;
            writeln!(out, "{law} for every n >= {preperiod}, by the {theorem}, {grounds}.")?;
        }
        None => {
            writeln!(out, "{} period {heading}.", painter.paint(STRONG, "Observed, not proved:"))?;
            writeln!(out, "{law} from n = {preperiod} on, in the first {computed}.")?;
            match found.provable_at {
                Some(heap) => writeln!(out, "If it lasts, `--max {heap}` will prove it.")?,
                None => writeln!(out, "No theorem here can prove it, and it may break later.")?,
            }
        }
    }
    Ok(())
}
