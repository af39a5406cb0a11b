//! The winning moves in one component of a position, under each convention.

use super::answers::Answers;
use super::engines::{Engines, Play};
use super::loopy;
use super::misere;
use super::moves::{self, Choice};
use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::language::eval::World;
use crate::language::program::{GameId, Symbols};
use crate::language::sum::{Part, Sum};

/// What is worked out once for a won position, so that each component costs only its own moves.
#[derive(Clone, Copy)]
pub(crate) enum Grounds {
    /// The value of the whole.
    Normal(u64),
    /// One heap by itself in normal play, which is won by leaving the value zero.
    LoneHeap,
    Misere(misere::Tally),
    Loopy(loopy::Tally),
    /// Nothing: each option is solved as a whole.
    Whole,
}

impl Engines {
    /// `None` if there is no winning move.
    pub(crate) fn grounds(&mut self, world: &World, position: &Sum) -> Result<Option<Grounds>> {
        Ok(match self.play(world, position)? {
            Play::Normal => {
                if let Some(outcome) = self.normal.outcome_of_lone_heap(world, position)? {
                    return Ok((outcome == Outcome::Win).then_some(Grounds::LoneHeap));
                }
                let total = self.normal.value_of_sum(world, position)?.value;
                (total != 0).then_some(Grounds::Normal(total))
            }
            _ if self.outcome(world, position)? != Outcome::Win => None,
            Play::Misere => {
                Some(self.misere(world).tally(position)?.map_or(Grounds::Whole, Grounds::Misere))
            }
            Play::Loopy => {
                Some(self.loopy(world).tally(position)?.map_or(Grounds::Whole, Grounds::Loopy))
            }
            Play::PlainMisere => Some(Grounds::Whole),
        })
    }

    /// The first `most` things that `part` can turn into to win.
    pub(crate) fn winning_choices(
        &mut self,
        world: &World,
        position: &Sum,
        grounds: Grounds,
        part: Part,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Choice>> {
        if let Some(wanted) = self.wanted_normal_value(world, grounds, part)? {
            return self.normal.choices(world, part, Some(wanted), main, most);
        }
        let after = |option: &Sum| position.after(part, option, world.budget());
        match grounds {
            Grounds::Loopy(tally) => self.loopy(world).winning_choices(tally, part, main, most),
            Grounds::Misere(tally) => {
                let mut misere = self.misere(world);
                let rest = misere.rest(tally, part)?;
                moves::choices(world, part, main, most, |option| {
                    let outcome = match misere.tame_outcome(rest, option)? {
                        Some(outcome) => outcome,
                        None => misere.outcome(&after(option)?)?.0,
                    };
                    Ok(outcome == Outcome::Loss)
                })
            }
            _ => moves::choices(world, part, main, most, |option| {
                Ok(self.outcome(world, &after(option)?)? == Outcome::Loss)
            }),
        }
    }

    pub(crate) fn count_winning_choices(
        &mut self,
        world: &World,
        position: &Sum,
        grounds: Grounds,
        part: Part,
    ) -> Result<u128> {
        if let Some(wanted) = self.wanted_normal_value(world, grounds, part)? {
            return self.normal.count_choices(world, part, wanted);
        }
        let all =
            self.winning_choices(world, position, grounds, part, Symbols::MAIN, usize::MAX)?;
        Ok(all.len() as u128)
    }

    /// The normal value that wins, if the moves in `part` that win are just those that give it one.
    fn wanted_normal_value(
        &mut self,
        world: &World,
        grounds: Grounds,
        part: Part,
    ) -> Result<Option<u64>> {
        match grounds {
            Grounds::Normal(total) => {
                Ok(Some(self.normal.value(world, part.game, part.state)?.value ^ total))
            }
            Grounds::LoneHeap => Ok(Some(0)),
            Grounds::Misere(tally) => self.misere(world).wanted_of_heap(tally, part),
            Grounds::Loopy(tally) => self.loopy(world).wanted_of_heap(tally, part),
            Grounds::Whole => Ok(None),
        }
    }
}
