//! Normal play without cycles: each component has a value, and a sum has their xor.

use std::ops::RangeInclusive;

use super::{Context, Games, WayOfPlay};
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{ErrorKind, Result};
use crate::base::table::{Cells, Measure};
use crate::exact::moves::MoveCollector;
use crate::language::program::{Bounds, GameId};
use crate::language::sum::Sum;

pub(super) struct NormalPlay;

impl WayOfPlay for NormalPlay {
    fn takes(&mut self, cx: &mut Context, _: Games) -> Result<bool> {
        Ok(!cx.misere)
    }

    /// Where the value of a lone heap is out of reach, its outcome may still have been proved.
    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        let error = match cx.normal.value_of_sum(cx.world, position) {
            Err(error) if error.kind() == ErrorKind::Limit => error,
            other => return other.map(Verdict::from),
        };
        let Some(part) = position.lone() else { return Err(error) };
        let heaps = cx.normal.heaps(cx.world, part.game)?;
        let proved = heaps.and_then(|heaps| heaps.proved_outcome(part.state[0]));
        proved.map(|valued| Verdict { value: None, ..valued.into() }).ok_or(error)
    }

    fn outcome(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        let sign = cx.normal.sign_of_sum(cx.world, position)?;
        Ok((Outcome::of_value(sign.value), sign.basis))
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        let (world, position) = (cx.world, found.position());
        let total = cx.normal.sign_of_sum(world, position)?.value;
        while let Some(part) = found.next_part().filter(|_| total != 0) {
            let wanted = match position.lone() {
                Some(_) => 0,
                None => total ^ cx.normal.value(world, part.game, part.state)?.value,
            };
            found.add_of_value(cx.normal, wanted)?;
        }
        Ok(())
    }

    fn block(
        &mut self,
        cx: &mut Context,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        if cx
            .world
            .program()
            .rules(game)
            .is_some_and(|rules| !rules.bounds.iter().all(Bounds::is_constant))
        {
            return cx.normal.ragged_block(cx.world, game, ranges, measure);
        }
        let (values, basis) = cx.normal.block(cx.world, game, ranges, measure)?;
        Ok(Some((Cells::Values(values), basis)))
    }
}
