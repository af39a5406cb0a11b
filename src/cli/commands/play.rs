//! `grundy play`

mod keyboard;

use std::io::Write;

use grundy::report::{Match, Player};
use grundy::{ErrorKind, Solver};

use crate::args::{GameArgs, PositionArgs};
use crate::failure::{Exit, Failure, Result};
use crate::session::Session;
use keyboard::{Keyboard, Typed};

/// Play a game against perfect play
#[derive(clap::Args)]
#[command(
    after_help = format!("Examples:\n  grundy play nim 3 4 5\n  grundy play kayles 12 --first grundy --misere\n\nAt the prompt:\n  {}", Match::HELP)
)]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// Who makes the first move
    #[arg(long, value_name = "WHO", default_value = "me")]
    first: First,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum First {
    #[value(aliases = ["human", "person"])]
    Me,
    #[value(aliases = ["computer", "program"])]
    Grundy,
}

impl Play {
    pub fn run(&self, session: &mut Session) -> Result {
        session.refuse_json("play", "`grundy solve --json` gives a winning move")?;
        let (_, mut solver) = session.open(&self.game)?;
        let position = self.position.read(&solver)?;
        let first = if self.first == First::Me { Player::Person } else { Player::Solver };
        let mut game = Match::new(&mut solver, position, first)?;
        session.conclude(&mut solver);
        let result = play(&mut game, &mut solver, session);
        // The moves so far belong above any error.
        result.and(catch_up(&mut game, session))
    }
}

fn play(game: &mut Match, solver: &mut Solver, session: &mut Session) -> Result {
    let mut keyboard = Keyboard::new();
    while let Some(player) = game.turn(solver)? {
        catch_up(game, session)?;
        if player == Player::Solver {
            game.reply(solver)?;
            continue;
        }
        match keyboard.read(&mut session.out, solver)? {
            Typed::Line(line) => match game.obey(solver, &line) {
                Err(error) if error.kind() == ErrorKind::Limit && keyboard.has_person() => {
                    session.report(&error.into());
                }
                result => result?,
            },
            Typed::End => game.stop(),
            Typed::Interrupt => {
                game.stop();
                return Err(Failure::Reported(Exit::Interrupted));
            }
        }
    }
    Ok(())
}

fn catch_up(game: &mut Match, session: &mut Session) -> Result {
    session.print(&game.take_commentary())?;
    Ok(session.out.flush()?)
}
