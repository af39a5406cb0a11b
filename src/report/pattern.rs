//! What a search for a formula found.

use std::io;

use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::emit::Language;
use crate::formula::{Formula, Pattern};
use crate::report::json::serialize_as;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::words;

/// A formula with its grounds, or as a source file.
#[derive(Debug)]
pub struct PatternReport {
    pattern: Pattern,
    of: Measure,
    source: Option<String>,
}

impl PatternReport {
    /// For what [`Solver::pattern`](crate::Solver::pattern) found of a measure. With a language it
    /// reads as a source file, and is refused if there is no formula.
    pub fn new(pattern: Pattern, of: Measure, language: Option<Language>) -> Result<Self> {
        let source = language.and_then(|language| Some(pattern.formula.as_ref()?.source(language)));
        let report = Self { pattern, of, source };
        if language.is_none() || report.source.is_some() {
            return Ok(report);
        }
        let has_other = report.pattern.outcome_formula.is_some();
        let remedy = if has_other { Remedy::OutcomeFormula } else { Remedy::LookAtValues };
        Err(Error::limit(format!("no formula {}", report.shortfall())).refused().remedy(remedy))
    }

    /// What follows "no formula".
    fn shortfall(&self) -> String {
        let pattern = &self.pattern;
        let what = if self.of == Measure::Value { "the values" } else { "who wins" };
        let among = (pattern.checked > 0).then(|| format!(" in {}", positions(pattern)));
        let because = pattern.obstacle.as_ref().map(|obstacle| format!(": {obstacle}"));
        format!("for {what} was found{}{}", among.unwrap_or_default(), because.unwrap_or_default())
    }

    fn fields(&self) -> serde_json::Value {
        let pattern = &self.pattern;
        let describe = |formula: Option<&Formula>, of: Measure| {
            serde_json::json!({
                "status": formula.map_or("none", |formula| words::basis(formula.basis())),
                "of": words::measure(of),
                "formula": formula.map(Formula::to_string),
                "expect": formula.map(Formula::expectation),
                "theorem": formula.and_then(Formula::theorem),
            })
        };
        let mut object = describe(pattern.formula.as_ref(), self.of);
        object["checked"] = pattern.checked.into();
        object["fitted"] = pattern.fitted.into();
        object["extent"] = pattern.extent.as_str().into();
        object["obstacle"] = pattern.obstacle.as_deref().into();
        if let Some(formula) = &pattern.outcome_formula {
            object["outcome"] = describe(Some(formula), Measure::Outcome);
        }
        if let Some(source) = &self.source {
            object["source"] = source.as_str().into();
        }
        object
    }
}

serialize_as! { PatternReport: |report| report.fields(); }

impl Report for PatternReport {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let pattern = &self.pattern;
        if let Some(source) = &self.source {
            return write!(page, "{source}");
        }
        if pattern.formula.is_none() {
            writeln!(page, "No formula {}.", self.shortfall())?;
        }
        if pattern.outcome_formula.is_some() {
            writeln!(
                page,
                "There is one for who wins, {}:\n",
                (look.advice)(Remedy::SeeOutcomeFormula)
            )?;
        }
        let Some(formula) = pattern.formula.as_ref().or(pattern.outcome_formula.as_ref()) else {
            return Ok(());
        };
        let equation = format!("{} = {formula}", formula.subject());
        // The `expect` line has it in full.
        if equation.len() <= 4 * look.width {
            page.lead(Style::Strong, equation, "\n\n")?;
        }
        match formula.theorem() {
            Some(theorem) => writeln!(page, "Proved, by the {theorem}.")?,
            None => writeln!(
                page,
                "Conjectured, not proved: fitted to {} positions, and true of all {}.",
                pattern.fitted,
                positions(pattern)
            )?,
        }
        page.lead(Style::Faint, "For the rule file:", "\n")?;
        formula.expectation().lines().try_for_each(|line| writeln!(page, "  {line}"))
    }
}

/// "100000 positions (n in 0..99999)"
fn positions(pattern: &Pattern) -> String {
    format!("{} ({})", counted(pattern.checked, "position"), pattern.extent)
}
