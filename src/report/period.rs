//! What a search for a period found.

use std::io;

use serde_json::json;

use crate::base::diagnostic::counted;
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::engine::period::{Period, Repetition};
use crate::report::json::serialize_as;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::words;

/// A period, and whether it is proved.
#[derive(Debug)]
pub struct PeriodReport {
    found: Period,
    of: Measure,
}

impl PeriodReport {
    /// For what [`Solver::period`](crate::Solver::period) found of a measure.
    pub fn new(found: Period, of: Measure) -> Self {
        Self { found, of }
    }

    fn fields(&self) -> serde_json::Value {
        let Period { repetition, computed, theorem, provable_at, .. } = self.found;
        let grounds = if self.found.is_proved() { "proved" } else { "observed" };
        json!({
            "status": repetition.map_or("none", |_| grounds),
            "preperiod": repetition.map(|found| found.preperiod),
            "period": repetition.map(|found| found.period),
            "saltus": repetition.map(|found| found.saltus),
            "computed": computed,
            "theorem": theorem,
            "provable_at": provable_at,
            "of": words::measure(self.of),
        })
    }
}

serialize_as! { PeriodReport: |report| report.fields(); }

/// "12 from heap 71", or "4 from heap 1, with saltus 4"
pub fn in_words(Repetition { preperiod, period, saltus, .. }: Repetition) -> String {
    let rise = if saltus > 0 { format!(", with saltus {saltus}") } else { String::new() };
    format!("{period} from heap {preperiod}{rise}")
}

impl Report for PeriodReport {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let (found, name) = (&self.found, words::measure(self.of));
        let computed =
            counted(found.computed, if self.of == Measure::Value { "value" } else { "outcome" });
        let Some(repetition @ Repetition { preperiod, period, saltus, .. }) = found.repetition
        else {
            return page.lead(Style::Strong, "No period", &format!(" in the first {computed}.\n"));
        };
        let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
        let law = format!("{name}(n + {period}) = {name}(n){rise}");
        let heading = format!(" period {}.\n", in_words(repetition));
        match found.theorem {
            Some(theorem) => {
                let grounds = match found.computed {
                    0 => "which needs no table".to_owned(),
                    _ => format!("from the first {}", counted(found.computed, "heap")),
                };
                page.lead(Style::Good, "Proved:", &heading)?;
                writeln!(page, "{law} for every n >= {preperiod}, by the {theorem}, {grounds}.")
            }
            None => {
                page.lead(Style::Strong, "Observed, not proved:", &heading)?;
                writeln!(page, "{law} from n = {preperiod} on, in the first {computed}.")?;
                match found.provable_at {
                    Some(heap) => {
                        writeln!(page, "If it lasts, {}.", (look.advice)(Remedy::SearchTo(heap)))
                    }
                    None => writeln!(page, "No theorem here can prove it, and it may break later."),
                }
            }
        }
    }
}
