//! `grundy solve`

mod explain;

use std::io::Write;

use grundy::{Basis, ErrorKind, Move, Outcome, Position, Verdict};

use crate::args::{FormatArgs, GameArgs, PositionArgs, TrustArgs};
use crate::failure::Result;
use crate::output::{Look, STRONG};
use crate::session::Session;
use crate::{json, numbers, words};

/// Say who wins a position, its value, and a winning move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy solve nim 3 4 5 --explain\n  grundy solve wythoff '(8, 12)' --all\n  grundy solve kayles 1e18"
)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Show why: the mex of each component, their xor, and how the move balances it
    #[arg(long)]
    explain: bool,
    /// With --all, cut the list short after this many
    #[arg(long, value_name = "N", default_value = "100000", value_parser = numbers::count)]
    max_moves: usize,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

struct Answer {
    position: Position,
    verdict: Verdict,
    moves: Vec<Move>,
    /// How many winning moves there are, if `moves` was cut short.
    total: Option<u128>,
    /// Why `moves` is empty, if winning moves could not be found.
    shortfall: Option<String>,
    /// A move that keeps a draw.
    drawing: Option<Move>,
    explanation: Option<String>,
}

impl Solve {
    pub fn run(&self, session: &mut Session) -> Result {
        let (_, mut solver) = session.open(&self.game)?;
        self.trust.apply(&mut solver);
        let position = self.position.read(&solver)?;
        let verdict = solver.solve(&position)?;
        let is_conjectured = verdict.basis == Basis::Conjectured;
        let moves = match verdict.outcome {
            _ if self.all => solver.winning_moves(&position, self.max_moves.saturating_add(1)),
            Outcome::Win => solver.best_move(&position).map(Vec::from_iter),
            _ => Ok(Vec::new()),
        };
        // A formula can tell who wins where it cannot show how.
        let (mut moves, shortfall) = match moves {
            Err(error) if is_conjectured && error.kind() == ErrorKind::Limit => {
                (Vec::new(), Some(error.diagnostics()[0].message().to_owned()))
            }
            moves => (moves?, None),
        };
        let is_drawn = verdict.outcome == Outcome::Draw;
        let drawing = if is_drawn { solver.best_move(&position)? } else { None };
        let is_cut_short = self.all && moves.len() > self.max_moves;
        let total = is_cut_short.then(|| solver.count_winning_moves(&position)).transpose()?;
        moves.truncate(moves.len() - usize::from(is_cut_short));
        session.conclude(&mut solver);
        let is_json = self.format.is_json(&session.shared);
        let look = if is_json { Look::FIXED } else { session.look };
        let explain = || match is_conjectured {
            true => {
                Ok(format!("\nThis rests on a formula: {}.\n", solver.conjectures().join("; ")))
            }
            false => explain::explain(&mut solver, &position, &verdict, look),
        };
        let explanation = self.explain.then(explain).transpose()?;
        session.bar.clear();
        let answer = Answer { position, verdict, moves, total, shortfall, drawing, explanation };
        if is_json { answer.print_json(session) } else { answer.print(session, self.all) }
    }
}

impl Answer {
    fn print_json(&self, session: &mut Session) -> Result {
        #[derive(serde::Serialize)]
        struct Object<T> {
            winner: &'static str,
            sg: serde_json::Value,
            basis: &'static str,
            moves: T,
            truncated: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            total_moves: Option<u128>,
            #[serde(skip_serializing_if = "Option::is_none")]
            infinite: Option<serde_json::Value>,
            #[serde(skip_serializing_if = "Option::is_none")]
            drawing_move: Option<serde_json::Value>,
            #[serde(skip_serializing_if = "Option::is_none")]
            explanation: Option<String>,
        }
        let object = Object {
            winner: words::winner(self.verdict.outcome),
            sg: json::value(&self.verdict),
            basis: words::basis(self.verdict.basis),
            moves: json::Stream(self.moves.iter().map(json::played)),
            truncated: self.total.is_some() || self.shortfall.is_some(),
            total_moves: self.total,
            infinite: self.verdict.infinite.as_ref().map(json::infinite),
            drawing_move: self.drawing.as_ref().map(json::played),
            explanation: self.explanation.as_ref().map(|text| text.trim_start().to_owned()),
        };
        json::print(&mut session.out, &object)
    }

    fn print(&self, session: &mut Session, all: bool) -> Result {
        let (out, painter) = (&mut session.out, session.look.painter);
        writeln!(
            out,
            "{}: {}.",
            words::position(&self.position),
            painter.paint(STRONG, words::verdict(&self.verdict))
        )?;
        if let Some(drawing) = &self.drawing {
            writeln!(out, "A drawing move: {}", words::move_in(&self.position, drawing))?;
        }
        if let Some(shortfall) = &self.shortfall {
            writeln!(out, "No move to show: {shortfall}.")?;
        }
        match self.moves.as_slice() {
            _ if self.verdict.outcome != Outcome::Win || self.shortfall.is_some() => {}
            [] if self.total.is_none() => writeln!(out, "There is no move to make.")?,
            [best] if !all => {
                writeln!(out, "A winning move: {}", words::move_in(&self.position, best))?
            }
            listed => {
                let total =
                    words::counted(self.total.unwrap_or(listed.len() as u128), "winning move");
                let cut =
                    self.total.map(|_| format!(", of which these are the first {}", listed.len()));
                writeln!(out, "{total}{}:", cut.unwrap_or_default())?;
                listed.iter().try_for_each(|played| {
                    writeln!(out, "  {}", words::move_in(&self.position, played))
                })?;
            }
        }
        Ok(write!(out, "{}", self.explanation.as_deref().unwrap_or_default())?)
    }
}
