//! The ways of play. Each says which positions it takes, and the first that does answers.

mod classes;
mod loopy;
mod misere;
pub(super) mod misere_rows;
#[cfg(test)]
mod model;
mod normal;
mod quotient;
mod reference;
#[cfg(test)]
mod tests;
mod unsplit;

use std::ops::RangeInclusive;

pub(super) use classes::Classes;

use super::moves::MoveCollector;
use super::normal::Normal;
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::genus::Genus;
use crate::base::table::{Cells, Measure};
use crate::engine::explore::{Remoteness, Whole};
use crate::engine::period::Period;
use crate::engine::quotient::Quotient;
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// The games of a position's components.
pub(super) type Games<'a> = &'a mut dyn Iterator<Item = GameId>;
pub(super) type States<'a> = Box<dyn Iterator<Item = Vec<i64>> + 'a>;

/// What every way of play may draw on.
pub(super) struct Context<'a> {
    pub world: &'a World,
    /// Whether the player who cannot move wins.
    pub misere: bool,
    /// The values of components under normal play.
    pub normal: &'a mut Normal,
    pub classes: &'a mut Classes,
    pub whole: &'a mut Whole,
}

/// Only the verdict must be given. The other questions have a plain answer, for a way to better.
pub(super) trait WayOfPlay: Send {
    /// Whether it answers for a sum of these games, which no earlier way has taken.
    fn takes(&mut self, cx: &mut Context, games: Games) -> Result<bool>;

    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict>;

    /// Goes on looking for the value where [`WayOfPlay::verdict`] would settle for who wins.
    fn verdict_with_value(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        self.verdict(cx, position)
    }

    fn outcome(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        self.verdict(cx, position).map(|verdict| (verdict.outcome, verdict.basis))
    }

    fn remoteness(&mut self, cx: &mut Context, position: &Sum) -> Result<Remoteness> {
        cx.check_room(position)
            .and_then(|()| cx.whole.remoteness(cx.world, position, cx.misere))
            .map_err(noting(
                "remoteness has no rule for sums and no period, so every whole position is searched",
            ))
    }

    /// Asked under misère play only, and never of a loopy file.
    fn genus(&mut self, cx: &mut Context, position: &Sum) -> Result<(Genus, Basis)> {
        Ok((cx.whole.genus(cx.world, position)?, Basis::Computed))
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        moves_to_lost_positions(found, |position| Ok(self.outcome(cx, position)?.0))
    }

    /// Where play can go on for ever, the move to make: not every winning move leads to the end.
    fn careful_move(&mut self, _: &mut Context, _: &Sum, _main: GameId) -> Result<Option<Move>> {
        Ok(None)
    }

    /// A table of values or outcomes at once, if there is a better way than entry by entry.
    fn block(
        &mut self,
        _: &mut Context,
        _: GameId,
        _: &[RangeInclusive<i64>],
        _: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        Ok(None)
    }

    /// A period of lone heaps that it proves by its own means, from those up to `_last_heap`.
    fn period(
        &mut self,
        _: &mut Context,
        _: GameId,
        _last_heap: i64,
        _: Measure,
    ) -> Result<Option<Period>> {
        Ok(None)
    }

    /// The misère quotient that tells who wins a position, if it has one or soon can.
    fn quotient(&mut self, _: &mut Context, _: &Sum, _main: GameId) -> Result<Option<Quotient>> {
        Ok(None)
    }

    /// Drops what it knows of a game whose rules have changed.
    fn forget(&mut self, _: GameId) {}

    /// The states of a game that it has looked at by itself.
    fn states<'a>(&'a self, _: &'a World, _: GameId) -> States<'a> {
        Box::new(std::iter::empty())
    }

    /// Whether it has left states unvisited, as the answer did not depend on them.
    fn has_stopped_early(&self) -> bool {
        false
    }

    /// What it has done for a game, a line for each method.
    fn methods(&self, _: GameId) -> Vec<String> {
        Vec::new()
    }
}

/// Every way of play that may be needed, in the order in which they are offered a position.
pub(super) fn ways(world: &World, misere: bool, is_reference: bool) -> Vec<Box<dyn WayOfPlay>> {
    let mut ways: Vec<Box<dyn WayOfPlay>> = Vec::new();
    if world.program().loopy {
        ways.push(Box::new(loopy::LoopyPlay::new(misere, is_reference)));
    }
    if is_reference {
        ways.push(Box::new(reference::ReferencePlay::default()));
    }
    ways.push(Box::new(normal::NormalPlay));
    ways.push(Box::new(quotient::QuotientPlay::default()));
    ways
}

pub(super) fn choose<'a>(
    ways: &'a mut [Box<dyn WayOfPlay>],
    cx: &mut Context,
    games: impl Iterator<Item = GameId> + Clone,
) -> Result<&'a mut dyn WayOfPlay> {
    for way in ways {
        if way.takes(cx, &mut games.clone())? {
            return Ok(&mut **way);
        }
    }
    unreachable!("normal and misère play take every position between them")
}

/// Finds the winning moves by solving each option as a whole.
fn moves_to_lost_positions(
    found: &mut MoveCollector,
    mut outcome: impl FnMut(&Sum) -> Result<Outcome>,
) -> Result<()> {
    if outcome(found.position())? != Outcome::Win {
        return Ok(());
    }
    found.add_leaving(|after| Ok(outcome(after)? == Outcome::Loss))
}

/// Adds a note to an error that says that a limit was reached.
fn noting(note: &'static str) -> impl Fn(Error) -> Error {
    move |error| if error.kind() == ErrorKind::Limit { error.note(note) } else { error }
}
