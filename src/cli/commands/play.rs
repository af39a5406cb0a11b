//! `grundy play`

mod change;
mod keyboard;
mod order;
mod typed;

use std::io::Write;

use grundy::{ErrorKind, Move, Outcome, Position, Solver};

use crate::args::{GameArgs, PositionArgs};
use crate::failure::{Exit, Failure, Result};
use crate::output::{FAINT, STRONG};
use crate::session::Session;
use crate::words;
use keyboard::{Keyboard, Typed};
use order::Order;

const HELP: &str = "\
  5 -> 3          turn the component 5 into 3; `5 -> 1 and 3` splits it
  3               what a component becomes, or the whole new position
  take 2 from 5   for heaps; `take 2` or `-2` if only one heap allows it
  #4              the move with that number in the list
  moves           list the legal moves; `moves 100` lists more
  hint            say who is winning, and show the best move
  undo            take back your last move
  quit            stop";

/// Play a game against perfect play
#[derive(clap::Args)]
#[command(
    after_help = format!("Examples:\n  grundy play nim 3 4 5\n  grundy play kayles 12 --first grundy --misere\n\nAt the prompt:\n  {HELP}")
)]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// Who makes the first move
    #[arg(long, value_name = "WHO", default_value = "me")]
    first: Player,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Player {
    #[value(aliases = ["human", "person"])]
    Me,
    #[value(aliases = ["computer", "program"])]
    Grundy,
}

impl Player {
    fn other(self) -> Self {
        if self == Self::Me { Self::Grundy } else { Self::Me }
    }
}

struct Match<'a> {
    session: &'a mut Session,
    solver: Solver,
    keyboard: Keyboard,
    position: Position,
    /// The position before each of the person's moves.
    history: Vec<Position>,
}

impl Play {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("play", "`grundy solve --json` gives a winning move")?;
        let (_, mut solver) = session.open(&self.game)?;
        let position = self.position.read(&solver)?;
        // What cannot be played perfectly is refused before the game starts.
        let verdict = solver.solve(&position)?;
        session.conclude(&mut solver);
        let mut game =
            Match { session, solver, keyboard: Keyboard::new(), position, history: Vec::new() };
        let ending = if game.solver.is_misere() { "wins" } else { "loses" };
        game.say(&format!("{}: the player who cannot move {ending}.", game.solver.game_name()))?;
        if verdict.outcome == Outcome::Draw {
            game.say("With perfect play this game never ends.")?;
        }
        game.say("Type a move as FROM -> TO, or one of: moves, hint, undo, help, quit.")?;
        let result = game.play(self.first);
        // The moves so far belong above any error.
        game.session.out.flush()?;
        result
    }
}

impl Match<'_> {
    fn play(&mut self, mut mover: Player) -> Result {
        if mover == Player::Grundy {
            self.show_position()?;
        }
        while self.solver.count_moves(&self.position, 1)? > 0 {
            let played = match mover {
                Player::Me => self.ask()?,
                Player::Grundy => {
                    self.session.out.flush()?;
                    self.solver.best_move(&self.position)?
                }
            };
            let Some(played) = played else {
                return self.say(&format!("Stopped at {}.", in_full(&self.position)));
            };
            let after = self.position.after(&played).expect("the move is one of this position's");
            let before = std::mem::replace(&mut self.position, after);
            if mover == Player::Me {
                self.history.push(before);
            }
            let verb = if mover == Player::Me { "You play" } else { "grundy plays" };
            self.say(&format!("{verb} {played}."))?;
            mover = mover.other();
        }
        self.show_position()?;
        let winner = if self.solver.is_misere() { mover } else { mover.other() };
        let stuck = if mover == Player::Me { "You have" } else { "grundy has" };
        let result = if winner == Player::Me { "You win!" } else { "grundy wins." };
        let result = self.session.look.painter.paint(STRONG, result);
        Ok(writeln!(self.session.out, "{stuck} no move. {result}")?)
    }

    /// The person's move, or `None` to stop.
    fn ask(&mut self) -> Result<Option<Move>> {
        self.show_position()?;
        loop {
            let line = match self.keyboard.read(&mut self.session.out, &mut self.solver)? {
                Typed::Line(line) => line,
                Typed::End => return Ok(None),
                Typed::Interrupt => {
                    self.say(&format!("Stopped at {}.", in_full(&self.position)))?;
                    return Err(Failure::Reported(Exit::Interrupted));
                }
            };
            let is_position = |text: &str| self.solver.position(text).is_ok();
            let answer = match Order::read(&line, is_position) {
                Order::Nothing => Ok(None),
                Order::Quit => return Ok(None),
                Order::Help => {
                    writeln!(self.session.out, "  {HELP}").map(|()| None).map_err(Into::into)
                }
                Order::Hint => self.hint().map(|()| None),
                Order::Undo => self.undo().map(|()| None),
                Order::Moves(most) => self.list(most).map(|()| None),
                Order::Move(written) => {
                    typed::resolve(&written, &mut self.solver, &self.position).map(Some)
                }
            };
            match answer {
                Ok(None) => {}
                Ok(played) => return Ok(played),
                Err(failure) => self.recover(failure)?,
            }
        }
    }

    /// Says what went wrong, and lets the game go on if it can.
    fn recover(&mut self, failure: Failure) -> Result {
        match failure {
            Failure::Refusal { message, help, .. } => {
                std::iter::once(message).chain(help).try_for_each(|line| self.say(&line))
            }
            Failure::Library(ref error)
                if error.kind() == ErrorKind::Limit && self.keyboard.has_person() =>
            {
                self.session.report(&failure);
                Ok(())
            }
            _ => Err(failure),
        }
    }

    fn hint(&mut self) -> Result {
        let outcome = self.solver.solve(&self.position)?.outcome;
        let Some(best) = self.solver.best_move(&self.position)? else { return Ok(()) };
        let prospect = match outcome {
            Outcome::Win => "You can win:",
            Outcome::Draw => "Neither side can force a win. To keep the draw,",
            Outcome::Loss => "Every move loses against perfect play. To hold out,",
        };
        self.say(&format!("{prospect} play {best}."))
    }

    fn undo(&mut self) -> Result {
        self.position =
            self.history.pop().ok_or_else(|| Failure::invalid("You have made no move to undo."))?;
        self.show_position()
    }

    fn list(&mut self, most: usize) -> Result {
        let moves = self.solver.moves(&self.position, most + 1)?;
        self.session.bar.clear();
        let (painter, width) =
            (self.session.look.painter, moves.len().min(most).to_string().len() + 1);
        for (number, played) in (1..).zip(&moves).take(most) {
            let number = painter.paint(FAINT, format!("#{number}"));
            writeln!(self.session.out, "  {number:>width$}  {played}")?;
        }
        if moves.len() > most {
            self.say("There are more. Type any of them as FROM -> TO, or list N with `moves N`.")?;
        }
        Ok(())
    }

    fn show_position(&mut self) -> Result {
        self.session.bar.clear();
        let position = self.session.look.painter.paint(STRONG, in_full(&self.position));
        Ok(writeln!(self.session.out, "\nPosition: {position}")?)
    }

    fn say(&mut self, sentence: &str) -> Result {
        self.session.bar.clear();
        Ok(writeln!(self.session.out, "{sentence}")?)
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
