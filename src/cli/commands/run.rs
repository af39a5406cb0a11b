//! `grundy run`

use std::io::Write;

use grundy::{Game, Measure, Outcome, Period, Solver, Table};

use super::list::headline;
use super::period;
use crate::args::GameArgs;
use crate::failure::Result;
use crate::output::{Look, STRONG};
use crate::ranges::Extent;
use crate::session::Session;
use crate::{repetition, text_table, words};

/// Show one screen on a game: its first values, losing positions, period and start
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy run kayles\n  grundy run set_nim -p 'S={1,3,4}'")]
pub struct Run {
    #[command(flatten)]
    game: GameArgs,
}

impl Run {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("run", "`table`, `solve` and `period` print JSON")?;
        let (game, mut solver) = session.open(&self.game)?;
        let report =
            report(&game, &mut solver, Look { painter: session.look.painter, ..Look::FIXED })?;
        session.conclude(&mut solver);
        Ok(session.out.write_all(report.as_bytes())?)
    }
}

/// Snapshots hold this text, so nothing in it may depend on the machine or on its speed.
pub fn report(game: &Game, solver: &mut Solver, look: Look) -> Result<String> {
    let mut out = Vec::new();
    let strong = |text: &str| look.painter.paint(STRONG, text.to_owned());
    let convention = if solver.is_misere() { " (misère play)" } else { "" };
    writeln!(out, "{}{convention}", strong(solver.game_name()))?;
    if let Some(headline) = headline(game.source()) {
        writeln!(out, "{headline}")?;
    }
    let found = repetition::brief(solver, Measure::Value)?;
    // Under misère play each further heap costs much more than the last.
    let (extent, heading) = match solver.is_misere() {
        true => (Extent([40, 8, 3]), "Misère Grundy values"),
        false => (Extent([60, 12, 3]), "Sprague-Grundy values"),
    };
    let ranges = extent.of(&solver.axes()?);
    if !ranges.is_empty() && !ranges.iter().any(|range| range.is_empty()) {
        let table = solver.table(&ranges, Measure::Value)?;
        writeln!(out, "\n{}", strong(heading))?;
        text_table::write(&mut out, &table, found.as_ref(), look)?;
        writeln!(out, "\n{} {}", strong("Losing positions:"), losing(&table))?;
    }
    if let Some(period) = found.and_then(period_in_words) {
        writeln!(out, "{} {period}.", strong("Period:"))?;
    }
    match solver.start()? {
        Some(start) => {
            let verdict = solver.solve(&start)?;
            writeln!(
                out,
                "\n{} {}: {}.",
                strong("Start"),
                words::position(&start),
                words::verdict(&verdict)
            )?;
            if verdict.outcome != Outcome::Loss
                && let Some(best) = solver.best_move(&start)?
            {
                let is_won = verdict.outcome == Outcome::Win;
                let label = if is_won { "A winning move:" } else { "A drawing move:" };
                writeln!(out, "{} {}", strong(label), words::move_in(&start, &best))?;
            }
        }
        None if ranges.is_empty() => writeln!(
            out,
            "\nThere is no table for a list, and no `start`. Give `grundy solve` a position."
        )?,
        None => {}
    }
    Ok(String::from_utf8_lossy(&out).into_owned())
}

fn period_in_words(found: Period) -> Option<String> {
    let grounds = match found.theorem {
        Some(theorem) => format!("proved by the {theorem}"),
        None => "observed, not proved".to_owned(),
    };
    found.repetition.map(|repetition| format!("{} ({grounds})", period::in_words(repetition)))
}

fn losing(table: &Table) -> String {
    const LONGEST_LINE: usize = 72;
    let mut line = String::new();
    for (index, _) in
        table.entries().enumerate().filter(|(_, entry)| entry.outcome() == Some(Outcome::Loss))
    {
        line += if line.is_empty() { "" } else { ", " };
        if line.len() > LONGEST_LINE {
            return line + "...";
        }
        line += &words::state_at(table, index).to_string();
    }
    if line.is_empty() { "none in this table".to_owned() } else { line }
}
