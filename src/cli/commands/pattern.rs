//! `grundy pattern`

use std::io::Write;

use grundy::{Formula, Language, Pattern};

use crate::args::{FormatArgs, GameArgs, Of};
use crate::failure::{Failure, Result};
use crate::output::{FAINT, STRONG};
use crate::session::Session;
use crate::{json, words};

/// Find a formula for the values, or for who wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy pattern 'take-from-set 1..n / 2'
  grundy pattern wythoff --of outcome --emit cpp
  grundy pattern 'param M = 3; take-from-set 1..M' --vary 'M in 1..8'")]
pub struct PatternCommand {
    #[command(flatten)]
    game: GameArgs,
    /// What the formula gives
    #[arg(long, default_value = "sg")]
    of: Of,
    /// Make an integer param an argument of the formula, and fit it for these values
    #[arg(long, value_name = "NAME in SET")]
    vary: Vec<String>,
    /// Print the formula as a source file
    #[arg(long, value_name = "LANGUAGE")]
    emit: Option<Emit>,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// Python 3.8 or later
    #[value(alias = "py")]
    Python,
    /// C++17
    #[value(alias = "c++")]
    Cpp,
}

impl PatternCommand {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let measure = self.of.measure();
        let variations: Vec<&str> = self.vary.iter().map(String::as_str).collect();
        let pattern = solver.pattern(measure, &variations)?;
        session.conclude(&mut solver);
        let source = self.emit.map(|emit| self.source(&pattern, emit)).transpose()?;
        match source {
            _ if self.format.is_json(&session.shared) => self.print_json(session, &pattern, source),
            Some(source) => Ok(session.out.write_all(source.as_bytes())?),
            None => self.print(session, &pattern),
        }
    }

    fn source(&self, pattern: &Pattern, emit: Emit) -> Result<String> {
        let language = match emit {
            Emit::Python => Language::Python,
            Emit::Cpp => Language::Cpp,
        };
        pattern.formula.as_ref().map(|formula| formula.source(language)).ok_or_else(|| {
            let advice = match pattern.outcome_formula {
                Some(_) => "there is one for who wins: add `--of outcome`",
                None => "`table` and `plot` show the values, and `period` looks much further",
            };
            Failure::limit(format!("no formula {}", self.shortfall(pattern))).help(advice)
        })
    }

    /// What follows "no formula".
    fn shortfall(&self, pattern: &Pattern) -> String {
        let what = if self.of == Of::Sg { "the values" } else { "who wins" };
        let among = (pattern.checked > 0).then(|| format!(" in {}", positions(pattern)));
        let because = pattern.obstacle.as_ref().map(|obstacle| format!(": {obstacle}"));
        format!("for {what} was found{}{}", among.unwrap_or_default(), because.unwrap_or_default())
    }

    fn print_json(
        &self,
        session: &mut Session,
        pattern: &Pattern,
        source: Option<String>,
    ) -> Result {
        let describe = |formula: Option<&Formula>, of: Of| {
            serde_json::json!({
                "status": formula.map_or("none", |formula| words::basis(formula.basis())),
                "of": of.name(),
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
            object["outcome"] = describe(Some(formula), Of::Outcome);
        }
        if let Some(source) = source {
            object["source"] = source.into();
        }
        json::print(&mut session.out, &object)
    }

    fn print(&self, session: &mut Session, pattern: &Pattern) -> Result {
        let (out, painter) = (&mut session.out, session.look.painter);
        if pattern.formula.is_none() {
            writeln!(out, "No formula {}.", self.shortfall(pattern))?;
        }
        if pattern.outcome_formula.is_some() {
            writeln!(out, "There is one for who wins, as `--of outcome` gives:\n")?;
        }
        let Some(formula) = pattern.formula.as_ref().or(pattern.outcome_formula.as_ref()) else {
            return Ok(());
        };
        let equation = format!("{} = {formula}", formula.subject());
        // The `expect` line has it in full.
        if equation.len() <= 4 * session.look.width {
            writeln!(out, "{}\n", painter.paint(STRONG, equation))?;
        }
        match formula.theorem() {
            Some(theorem) => writeln!(out, "Proved, by the {theorem}.")?,
            None => writeln!(
                out,
                "Conjectured, not proved: fitted to {} positions, and true of all {}.",
                pattern.fitted,
                positions(pattern)
            )?,
        }
        writeln!(out, "{}", painter.paint(FAINT, "For the rule file:"))?;
        Ok(formula.expectation().lines().try_for_each(|line| writeln!(out, "  {line}"))?)
    }
}

/// "100000 positions (n in 0..99999)"
fn positions(pattern: &Pattern) -> String {
    format!("{} ({})", words::counted(pattern.checked, "position"), pattern.extent)
}
