//! A game between a person and perfect play.

mod change;
mod order;
mod typed;

use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::table::Measure;
use crate::language::position::{Move, Position};
use crate::report::styled::{Style, Text};
use crate::report::words;
use crate::solver::Solver;
use order::Order;

/// One side of a [`Match`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// The one who types.
    Person,
    /// The one who plays perfectly.
    Solver,
}

/// A game in progress. A front end asks whose [`turn`](Self::turn) it is, lets that side act, and
/// shows the [commentary](Self::take_commentary).
#[derive(Debug)]
pub struct Match {
    position: Position,
    /// `None` once the game is over or stopped.
    mover: Option<Player>,
    /// Whether the commentary has shown the position as it stands.
    is_shown: bool,
    /// The position before each of the person's moves.
    history: Vec<Position>,
    commentary: Text,
}

impl Match {
    /// The lines that [`Match::obey`] understands.
    pub const HELP: &'static str = "\
  5 -> 3          turn the component 5 into 3; `5 -> 1 and 3` splits it
  3               what a component becomes, or the whole new position
  take 2 from 5   for heaps; `take 2` or `-2` if only one heap allows it
  #4              the move with that number in the list
  moves           list the legal moves; `moves 100` lists more
  hint            say who is winning, and show the best move
  undo            take back your last move
  quit            stop";

    /// What cannot be played perfectly is refused before the game starts.
    pub fn new(solver: &mut Solver, position: Position, first: Player) -> Result<Self> {
        let (is_drawn, mut commentary) =
            (outcome(solver, &position)? == Outcome::Draw, Text::default());
        let ending = if solver.is_misere() { "wins" } else { "loses" };
        commentary.line(format!("{}: the player who cannot move {ending}.", solver.game_name()));
        if is_drawn {
            commentary.line("With perfect play this game never ends.");
        }
        commentary.line("Type a move as FROM -> TO, or one of: moves, hint, undo, help, quit.");
        let mut game =
            Self { position, mover: Some(first), is_shown: false, history: Vec::new(), commentary };
        game.show_position();
        Ok(game)
    }

    /// The position as it stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What has been said since the last call.
    pub fn take_commentary(&mut self) -> Text {
        std::mem::take(&mut self.commentary)
    }

    /// Who is to move, or `None` if the game is over or stopped.
    pub fn turn(&mut self, solver: &mut Solver) -> Result<Option<Player>> {
        let Some(mover) = self.mover else { return Ok(None) };
        let (is_over, is_person) =
            (solver.count_moves(&self.position, 1)? == 0, mover == Player::Person);
        if !self.is_shown && (is_over || is_person) {
            self.show_position();
        }
        if is_over {
            let stuck = if is_person { "You have no move. " } else { "grundy has no move. " };
            let result = if is_person == solver.is_misere() { "You win!" } else { "grundy wins." };
            self.commentary.push(stuck).line(Text::styled(Style::Strong, result));
            self.mover = None;
        }
        Ok(self.mover)
    }

    /// Makes the best move for the side whose turn it is.
    pub fn reply(&mut self, solver: &mut Solver) -> Result<()> {
        match solver.best_move(&self.position)? {
            Some(best) => self.play(&best),
            None => self.stop(),
        }
        Ok(())
    }

    /// Acts on a line that the person typed. A mistake in it is no error: the commentary tells of it.
    pub fn obey(&mut self, solver: &mut Solver, line: &str) -> Result<()> {
        match Order::read(line, |text| solver.position(text).is_ok()) {
            Order::Nothing => {}
            Order::Quit => self.stop(),
            Order::Help => self.commentary.line(format!("  {}", Self::HELP)),
            Order::Hint => self.hint(solver)?,
            Order::Undo => self.undo(),
            Order::Moves(most) => self.list(solver, most)?,
            Order::Move(written) => match typed::resolve(&written, solver, &self.position) {
                Err(error) if error.is_refusal() => {
                    let mistake = &error.diagnostics()[0];
                    let lines = std::iter::once(&mistake.message).chain(&mistake.help);
                    lines.for_each(|line| self.commentary.line(line));
                }
                played => self.play(&played?),
            },
        }
        Ok(())
    }

    /// Ends the game where it stands.
    pub fn stop(&mut self) {
        self.commentary.line(format!("Stopped at {}.", in_full(&self.position)));
        self.mover = None;
    }

    fn play(&mut self, played: &Move) {
        let Some(mover) = self.mover else { return };
        let after = self.position.after(played).expect("the move is one of this position's");
        let before = std::mem::replace(&mut self.position, after);
        let (verb, next) = match mover {
            Player::Person => ("You play", Player::Solver),
            Player::Solver => ("grundy plays", Player::Person),
        };
        self.history.extend((mover == Player::Person).then_some(before));
        self.commentary.line(format!("{verb} {played}."));
        (self.mover, self.is_shown) = (Some(next), false);
    }

    fn hint(&mut self, solver: &mut Solver) -> Result<()> {
        let outcome = outcome(solver, &self.position)?;
        let Some(best) = solver.best_move(&self.position)? else { return Ok(()) };
        let prospect = match outcome {
            Outcome::Win => "You can win:",
            Outcome::Draw => "Neither side can force a win. To keep the draw,",
            Outcome::Loss => "Every move loses against perfect play. To hold out,",
        };
        self.commentary.line(format!("{prospect} play {best}."));
        Ok(())
    }

    fn undo(&mut self) {
        match self.history.pop() {
            Some(before) => {
                (self.position, self.mover, self.is_shown) = (before, Some(Player::Person), false)
            }
            None => self.commentary.line("You have made no move to undo."),
        }
    }

    fn list(&mut self, solver: &mut Solver, most: usize) -> Result<()> {
        let moves = solver.moves(&self.position, most + 1)?;
        let width = moves.len().min(most).to_string().len() + 1;
        for (number, played) in (1..).zip(&moves).take(most) {
            let number = Text::styled(Style::Faint, format!("{:>width$}", format!("#{number}")));
            self.commentary.push("  ").push(number).line(format!("  {played}"));
        }
        if moves.len() > most {
            self.commentary
                .line("There are more. Type any of them as FROM -> TO, or list N with `moves N`.");
        }
        Ok(())
    }

    fn show_position(&mut self) {
        let position = Text::styled(Style::Strong, in_full(&self.position));
        self.commentary.push("\nPosition: ").line(position);
        self.is_shown = true;
    }
}

/// A player needs to see every component, as long as that fits on a screen.
fn in_full(position: &Position) -> String {
    if position.components().len() <= 200 {
        position.to_string()
    } else {
        words::position(position)
    }
}

/// Without the value, which can take far longer.
fn outcome(solver: &mut Solver, position: &Position) -> Result<Outcome> {
    let (entry, _) = solver.measure(position, Measure::Outcome)?;
    Ok(entry.outcome().expect("an outcome was asked for"))
}
