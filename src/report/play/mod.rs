//! A game between a person and perfect play.

mod change;
mod order;
mod tabletop;
mod taking;
mod typed;

use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::table::Measure;
use crate::exact::legal::Taking;
use crate::language::position::{Component, Position};
use crate::report::figures::Block;
use crate::report::styled::{Style, Text};
use crate::report::{figures, words};
use crate::solver::Solver;
use order::{Order, Written};
pub use tabletop::Tabletop;

/// The boards of a position with more components are not drawn.
const MOST_DRAWN: usize = 16;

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
    /// The move that led to the position.
    last: Option<Taking>,
    commentary: Text,
    /// Whether the front end shows the position itself.
    is_on_tabletop: bool,
}

impl Match {
    /// The lines that [`Match::obey`] understands.
    pub const HELP: &'static str = "\
  5 -> 3          turn the component 5 into 3; `5 -> 1 and 3` splits it
  3               what a component becomes, or the whole new position
  take 2 from 5   for heaps; `take 2` or `-2` if only one heap allows it
  take 1,2 1,3    the cells (row,column), vertices or edges to take; `take`
                  may be left out, and `2:` before it names a component
  #4              the move with that number in the list
  moves           list the legal moves; `moves 100` lists more
  hint            say who is winning, and show the best move
  undo            take back your last move
  quit            stop";

    /// What cannot be played perfectly is refused before the game starts.
    pub fn new(solver: &mut Solver, position: Position, first: Player) -> Result<Self> {
        let mut game =
            Self { is_on_tabletop: false, ..Self::on_tabletop(solver, position, first)? };
        let first = game.position.components().first();
        let ways = first.map(|first| solver.ways_to_move(first)).transpose()?;
        let example = ways.iter().flatten().find_map(Taking::items);
        let form = example
            .map_or("FROM -> TO".to_owned(), |items| format!("what it takes, such as `{items}`"));
        game.commentary
            .line(format!("Type a move as {form}, or one of: moves, hint, undo, help, quit."));
        game.show_position();
        Ok(game)
    }

    /// The same for a person who points at a [`Tabletop`]. The commentary leaves out the position.
    pub fn on_tabletop(solver: &mut Solver, position: Position, first: Player) -> Result<Self> {
        let (is_drawn, mut commentary) =
            (outcome(solver, &position)? == Outcome::Draw, Text::default());
        let ending = if solver.is_misere() { "wins" } else { "loses" };
        commentary.line(format!("{}: the player who cannot move {ending}.", solver.game_name()));
        if is_drawn {
            commentary.line("With perfect play this game never ends.");
        }
        Ok(Self {
            position,
            mover: Some(first),
            is_shown: false,
            history: Vec::new(),
            last: None,
            commentary,
            is_on_tabletop: true,
        })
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
        if !self.is_shown && !self.is_on_tabletop && (is_over || is_person) {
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
            Some(best) => self.play(figures::taking(solver, best)?),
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
            Order::Move(written) => match self.resolve(solver, line, &written) {
                Err(error) if error.is_refusal() => {
                    let mistake = &error.diagnostics()[0];
                    let lines = std::iter::once(&mistake.message).chain(&mistake.help);
                    lines.for_each(|line| self.commentary.line(line));
                }
                played => self.play(played?),
            },
        }
        Ok(())
    }

    /// Ends the game where it stands.
    pub fn stop(&mut self) {
        self.commentary.line(format!("Stopped at {}.", in_full(&self.position)));
        self.mover = None;
    }

    fn resolve(&self, solver: &mut Solver, line: &str, written: &Written) -> Result<Taking> {
        if let Some(way) = taking::resolve(line, solver, &self.position)? {
            return Ok(way);
        }
        let played = typed::resolve(written, solver, &self.position)?;
        figures::taking(solver, played)
    }

    fn play(&mut self, way: Taking) {
        let played = &way.played;
        let Some(mover) = self.mover else { return };
        let after = self.position.after(played).expect("the move is one of this position's");
        let before = std::mem::replace(&mut self.position, after);
        let (verb, next) = match mover {
            Player::Person => ("You play", Player::Solver),
            Player::Solver => ("grundy plays", Player::Person),
        };
        self.history.extend((mover == Player::Person).then_some(before));
        self.commentary.line(format!("{verb} {}.", self.name(&way)));
        (self.mover, self.is_shown, self.last) = (Some(next), false, Some(way));
    }

    /// As it would be typed.
    fn name(&self, way: &Taking) -> String {
        let is_sum =
            self.position.components().iter().map(|one| one.copies().min(2)).sum::<u64>() > 1;
        match way.items() {
            Some(items) if is_sum => format!("{}: {items}", way.played.index + 1),
            Some(items) => items,
            None => way.played.to_string(),
        }
    }

    fn hint(&mut self, solver: &mut Solver) -> Result<()> {
        let outcome = outcome(solver, &self.position)?;
        let Some(best) = solver.best_move(&self.position)? else { return Ok(()) };
        let prospect = match outcome {
            Outcome::Win => "You can win:",
            Outcome::Draw => "Neither side can force a win. To keep the draw,",
            Outcome::Loss => "Every move loses against perfect play. To hold out,",
        };
        let best = self.name(&figures::taking(solver, best)?);
        self.commentary.line(format!("{prospect} play {best}."));
        Ok(())
    }

    fn undo(&mut self) {
        match self.history.pop() {
            Some(before) => {
                (self.position, self.mover, self.is_shown) = (before, Some(Player::Person), false);
                self.last = None;
            }
            None => self.commentary.line("You have made no move to undo."),
        }
    }

    fn list(&mut self, solver: &mut Solver, most: usize) -> Result<()> {
        let moves = solver.moves(&self.position, most + 1)?;
        let width = moves.len().min(most).to_string().len() + 1;
        for (number, way) in (1..).zip(figures::takings(solver, moves.iter().take(most).cloned())?)
        {
            let played = self.name(&way);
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
        let each =
            self.position.components().iter().flat_map(|one| (0..one.copies()).map(move |_| one));
        let each: Vec<_> = each.take(MOST_DRAWN + 1).collect();
        let block = |(index, one): (u64, &&Component)| {
            let last = self
                .last
                .as_ref()
                .filter(|last| last.played.index == index)
                .and_then(Taking::block);
            let block = last.or_else(|| Block::of_state(one.state()))?;
            Some(if each.len() > 1 {
                block.under(Style::Strong, format!("{}:", index + 1))
            } else {
                block
            })
        };
        let blocks: Vec<Block> = (0..).zip(&each).filter_map(block).collect();
        if !blocks.is_empty() && each.len() <= MOST_DRAWN {
            self.commentary.push(figures::gallery(&blocks, 80)).push("\n");
        }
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
