//! `grundy moves`

use std::io::Write;

use grundy::{Basis, Move, Outcome, Verdict};
use unicode_width::UnicodeWidthStr;

use crate::args::{FormatArgs, GameArgs, PositionArgs};
use crate::failure::Result;
use crate::output::{FAINT, GOOD};
use crate::session::Session;
use crate::{json, numbers, words};

/// List every legal move, with the value that it leaves and the line of its rule
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy moves kayles 5\n  grundy moves chomp '[3, 3]'")]
pub struct Moves {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// Cut the list short after this many
    #[arg(long, value_name = "N", default_value = "100000", value_parser = numbers::count)]
    max_moves: usize,
    #[command(flatten)]
    format: FormatArgs,
}

impl Moves {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        let position = self.position.read(&solver)?;
        // A position that is out of reach is refused here, before its many moves are listed.
        solver.solve(&position)?;
        let moves = solver.moves(&position, self.max_moves.saturating_add(1))?;
        let truncated = moves.len() > self.max_moves;
        let mut valued = Vec::new();
        for played in moves.into_iter().take(self.max_moves) {
            let after = position.after(&played).expect("the move is one of this position's");
            valued.push((played, solver.solve(&after)?));
        }
        session.conclude(&mut solver);
        if self.format.is_json(&session.shared) {
            return print_json(session, &valued, truncated);
        }
        let first = if truncated { "The first " } else { "" };
        let colon = if valued.is_empty() { "." } else { ":" };
        writeln!(
            session.out,
            "{first}{} from {}{colon}",
            words::counted(valued.len() as u64, "move"),
            words::position(&position)
        )?;
        let is_sum = valued.iter().any(|(played, _)| played.index > 0);
        print_rows(session, &valued, is_sum)
    }
}

fn print_json(session: &mut Session, valued: &[(Move, Verdict)], truncated: bool) -> Result {
    #[derive(serde::Serialize)]
    struct Object<T> {
        moves: T,
        truncated: bool,
    }
    let objects = valued.iter().map(|(played, verdict)| {
        let mut object = json::played(played);
        object["sg"] = json::value(verdict);
        if let Some(infinite) = &verdict.infinite {
            object["infinite"] = json::infinite(infinite);
        }
        object["outcome"] = words::letter(verdict.outcome).into();
        object
    });
    json::print(&mut session.out, &Object { moves: json::Stream(objects), truncated })
}

fn print_rows(session: &mut Session, valued: &[(Move, Verdict)], is_sum: bool) -> Result {
    let painter = session.look.painter;
    let cells = |(played, verdict): &(Move, Verdict)| {
        let component = if is_sum { format!("#{}  ", played.index + 1) } else { String::new() };
        let missing = match verdict.basis {
            Basis::Computed => "no finite value",
            _ => "value unknown",
        };
        let value = words::value(verdict)
            .map_or_else(|| missing.to_owned(), |value| format!("value {value}"));
        [format!("{component}{played}"), value]
    };
    let widths =
        [0, 1].map(|column| valued.iter().map(|row| cells(row)[column].width()).max().unwrap_or(0));
    for row @ (played, verdict) in valued {
        for (cell, width) in cells(row).iter().zip(widths) {
            write!(session.out, "  {cell}{}", " ".repeat(width - cell.width()))?;
        }
        write!(session.out, "  {}", painter.paint(FAINT, format!("line {}", played.line)))?;
        match verdict.outcome {
            Outcome::Loss => writeln!(session.out, "  {}", painter.paint(GOOD, "wins"))?,
            Outcome::Draw => writeln!(session.out, "  draws")?,
            Outcome::Win => writeln!(session.out)?,
        }
    }
    Ok(())
}
