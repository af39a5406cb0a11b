//! Play by the definition alone, which every other way is tested against.

use super::{Context, Games, States, WayOfPlay};
use crate::base::answer::{Valued, Verdict};
use crate::base::error::Result;
use crate::engine::explore::Reference;
use crate::exact::moves::MoveCollector;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

#[derive(Default)]
pub(super) struct ReferencePlay(Reference);

impl WayOfPlay for ReferencePlay {
    fn takes(&mut self, _: &mut Context, _: Games) -> Result<bool> {
        Ok(true)
    }

    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        let value = match cx.misere {
            true => cx.whole.misere_value(cx.world, position)?,
            false => self.0.value_of_sum(cx.world, position)?,
        };
        Ok(Valued::computed(value).into())
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        if cx.misere {
            return super::moves_to_lost_positions(found, |sum| Ok(self.outcome(cx, sum)?.0));
        }
        let total = self.0.value_of_sum(cx.world, found.position())?;
        while let Some(part) = found.next_part().filter(|_| total != 0) {
            let wanted = total ^ self.0.value(cx.world, part.game, part.state)?;
            found.add_if(|option| Ok(self.0.value_of_sum(cx.world, option)? == wanted))?;
        }
        Ok(())
    }

    fn forget(&mut self, _: GameId) {
        *self = Self::default();
    }

    fn states<'a>(&'a self, _: &'a World, game: GameId) -> States<'a> {
        Box::new(self.0.states(game))
    }
}
