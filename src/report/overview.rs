//! One screen on a game.

use std::io;

use crate::base::answer::{Outcome, Verdict};
use crate::base::error::Result;
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::engine::period::Period;
use crate::exact::legal::Taking;
use crate::exact::table::Table;
use crate::language::game::Game;
use crate::language::position::Position;
use crate::report::extent::Extent;
use crate::report::figures;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::{period, repetition, table, words};
use crate::solver::Solver;

/// A game's first values, its losing positions, its period and the verdict on its `start`. Nothing
/// in it depends on the machine or on its speed.
#[derive(Debug)]
pub struct Overview {
    name: String,
    headline: Option<String>,
    is_misere: bool,
    has_axes: bool,
    table: Option<Table>,
    period: Option<Period>,
    start: Option<(Position, Verdict, Option<Taking>)>,
}

impl Overview {
    /// For a `solver` of `game`.
    pub fn of(game: &Game, solver: &mut Solver) -> Result<Self> {
        let period = repetition::brief(solver, Measure::Value)?;
        // Under misère play each further heap costs much more than the last.
        let table =
            Extent(if solver.is_misere() { [40, 8, 3] } else { [60, 12, 3] }).values(solver)?;
        let mut start = None;
        if let Some(position) = solver.start()? {
            let verdict = solver.solve(&position)?;
            let best = if verdict.outcome == Outcome::Loss {
                None
            } else {
                solver.best_move(&position)?
            };
            let best = best.map(|best| figures::taking(solver, best)).transpose()?;
            start = Some((position, verdict, best));
        }
        let (name, is_misere) = (solver.game_name().to_owned(), solver.is_misere());
        let headline = words::headline(game.source()).map(str::to_owned);
        Ok(Self {
            name,
            headline,
            is_misere,
            has_axes: !solver.axes()?.is_empty(),
            table,
            period,
            start,
        })
    }
}

impl Report for Overview {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let (convention, heading) = match self.is_misere {
            true => (" (misère play)\n", "Misère Grundy values"),
            false => ("\n", "Sprague-Grundy values"),
        };
        page.lead(Style::Strong, &self.name, convention)?;
        self.headline.iter().try_for_each(|headline| writeln!(page, "{headline}"))?;
        if let Some(table) = &self.table {
            writeln!(page)?;
            page.lead(Style::Strong, heading, "\n")?;
            table::text::write(page, table, self.period.as_ref(), look)?;
            writeln!(page)?;
            page.lead(Style::Strong, "Losing positions:", &format!(" {}\n", losing(table)))?;
        }
        if let Some(period) = self.period.and_then(period_in_words) {
            page.lead(Style::Strong, "Period:", &format!(" {period}.\n"))?;
        }
        if let Some((start, verdict, best)) = &self.start {
            writeln!(page)?;
            page.lead(Style::Strong, "Start", " ")?;
            writeln!(page, "{}: {}.", words::position(start), words::verdict(verdict))?;
            if let Some(best) = best {
                let is_won = verdict.outcome == Outcome::Win;
                let label = if is_won { "A winning move:" } else { "A drawing move:" };
                page.lead(Style::Strong, label, &format!(" {}\n", best.in_position(start)))?;
                figures::gallery(best.block().as_slice(), look.width).write(page, look)?;
            }
        } else if !self.has_axes {
            let advice = (look.advice)(Remedy::GivePosition);
            writeln!(page, "\nThere is no table for such a state, and no `start`. {advice}.")?;
        }
        Ok(())
    }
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
    for index in table::losing(table) {
        line += if line.is_empty() { "" } else { ", " };
        if line.len() > LONGEST_LINE {
            return line + "...";
        }
        line += &words::state_at(table, index).to_string();
    }
    if line.is_empty() { "none in this table".to_owned() } else { line }
}
