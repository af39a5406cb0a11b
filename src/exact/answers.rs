//! The questions that can be asked about a position.

use std::ops::RangeInclusive;

use super::engines::Engines;
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::value_run::ValueRun;
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// [`Engines`] answers exactly. Anything else that answers wraps them, and stands in their place.
pub(crate) trait Answers: Send {
    fn exact(&self) -> &Engines;

    fn exact_mut(&mut self) -> &mut Engines;

    /// What answers have rested on without proof, in words. `None` if nothing ever will.
    fn assumptions(&self) -> Option<Vec<String>> {
        None
    }

    /// From now on the player who cannot move wins.
    fn use_misere(&mut self);

    /// Drops what is known of a game whose rules have changed.
    fn forget(&mut self, game: GameId);

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict>;

    /// Who wins, which can be easier to tell than the value.
    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome>;

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)>;

    /// The first `most`. Components of games other than `main` show their game's name.
    fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>>;

    fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128>;

    /// A whole table at once, if there is a better way than entry by entry.
    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>>;

    /// The values of a range of heaps, if they are known without going through it. For an outcome,
    /// a value tells only whether it is zero.
    fn value_runs(
        &mut self,
        world: &World,
        game: GameId,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<MeteredVec<ValueRun>>>;

    fn entry(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        self.measure(world, &Sum::of(game, state, world.budget())?, measure)
    }
}
