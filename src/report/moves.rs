//! Every legal move, with what it leaves.

use std::io;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::diagnostic::counted;
use crate::base::error::Result;
use crate::exact::legal::Taking;
use crate::language::position::{Move, Position};
use crate::report::json::Stream;
use crate::report::styled::{Look, Page, Report, Style};
use crate::report::{figures, layout, words};
use crate::solver::Solver;

/// The moves of a position, each with the verdict on the whole position after it.
#[derive(Debug)]
pub struct MoveList {
    position: Position,
    valued: Vec<(Taking, Verdict)>,
    truncated: bool,
}

impl MoveList {
    /// The first `most` of them.
    pub fn of(solver: &mut Solver, position: Position, most: usize) -> Result<Self> {
        // A position that is out of reach is refused here, before its many moves are listed.
        solver.solve(&position)?;
        let moves = solver.moves(&position, most.saturating_add(1))?;
        let truncated = moves.len() > most;
        let mut valued = Vec::new();
        for way in figures::takings(solver, moves.into_iter().take(most))? {
            let after = position.after(&way.played).expect("the move is one of this position's");
            valued.push((way, solver.solve(&after)?));
        }
        Ok(Self { position, valued, truncated })
    }

    /// Each move, with the verdict on what it leaves.
    pub fn valued(&self) -> impl Iterator<Item = (&Move, &Verdict)> {
        self.valued.iter().map(|(way, verdict)| (&way.played, verdict))
    }
}

impl Serialize for MoveList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.valued.iter().map(|(way, verdict)| {
            let mut object = json!(way);
            object["sg"] = json!(verdict.value);
            if let Some(infinite) = &verdict.infinite {
                object["infinite"] = json!(infinite);
            }
            object["outcome"] = json!(verdict.outcome);
            object
        });
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("moves", &Stream(moves))?;
        object.serialize_entry("truncated", &self.truncated)?;
        object.end()
    }
}

impl Report for MoveList {
    fn write(&self, page: &mut dyn Page, look: Look) -> io::Result<()> {
        let valued = &self.valued;
        let first = if self.truncated { "The first " } else { "" };
        let colon = if valued.is_empty() { "." } else { ":" };
        let (count, from) = (counted(valued.len(), "move"), words::position(&self.position));
        writeln!(page, "{first}{count} from {from}{colon}")?;
        let is_sum = valued.iter().any(|(way, _)| way.played.index > 0);
        let block = |(way, verdict): &(Taking, Verdict)| {
            let component =
                if is_sum { format!("#{} ", way.played.index + 1) } else { String::new() };
            let value = verdict.value.map(|value| format!("{component}value {value}"))?;
            way.items()?;
            Some(match verdict.outcome {
                Outcome::Loss => way.block()?.under(Style::Good, format!("{value}, wins")),
                _ => way.block()?.under(Style::Plain, value),
            })
        };
        if let Some(blocks) = valued.iter().map(block).collect::<Option<Vec<_>>>() {
            return figures::gallery(&blocks, look.width).write(page, look);
        }
        let cells = |(way, verdict): &(Taking, Verdict)| {
            let played = &way.played;
            let component = if is_sum { format!("#{}  ", played.index + 1) } else { String::new() };
            let missing = match verdict.basis {
                Basis::Computed => "no finite value",
                _ => "value unknown",
            };
            let value = words::value(verdict)
                .map_or_else(|| missing.to_owned(), |value| format!("value {value}"));
            [format!("{component}{}", way.name()), value]
        };
        let widths = [0, 1]
            .map(|column| valued.iter().map(|row| cells(row)[column].width()).max().unwrap_or(0));
        for row @ (Taking { played, .. }, verdict) in valued {
            for (cell, width) in cells(row).iter().zip(widths) {
                write!(page, "  {}", layout::left(cell, width))?;
            }
            write!(page, "  ")?;
            page.put(Style::Faint, format_args!("line {}", played.line))?;
            match verdict.outcome {
                Outcome::Loss => {
                    write!(page, "  ").and_then(|()| page.lead(Style::Good, "wins", "\n"))?
                }
                Outcome::Draw => writeln!(page, "  draws")?,
                Outcome::Win => writeln!(page)?,
            }
        }
        Ok(())
    }
}
