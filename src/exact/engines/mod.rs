//! Sends each question to the engine for the convention of play.

#[cfg(test)]
mod model;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::answers::Answers;
use super::heaps::Heaps;
use super::loopy::{Loopy, LoopyMemory};
use super::misere::{Misere, MisereMemory};
use super::moves;
use super::normal::Normal;
use super::shapes::{Class, Classes};
use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::genus::Genus;
use crate::base::table::{Cells, Entry, Measure};
use crate::engine::explore::{Positions, Remoteness, Whole};
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::{Bounds, GameId};
use crate::language::sum::Sum;

pub(crate) struct Engines {
    /// Changed only by [`Engines::use_misere`].
    pub(crate) misere: bool,
    pub(crate) normal: Normal,
    classes: Classes,
    misere_memory: MisereMemory,
    loopy_memory: LoopyMemory,
    whole: Whole,
}

/// Which engine answers for a position.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Play {
    Normal,
    Misere,
    /// Misère play by the reference engine.
    PlainMisere,
    /// Normal or misère.
    Loopy,
}

impl Engines {
    pub fn new(world: &World) -> Self {
        let misere = world.program().misere;
        Self {
            misere,
            normal: Normal::new(world),
            classes: Classes::default(),
            misere_memory: MisereMemory::default(),
            loopy_memory: LoopyMemory::new(misere, false),
            whole: Whole::default(),
        }
    }

    pub fn use_reference(&mut self) {
        self.normal.use_reference();
        self.forget_positions();
    }

    pub(crate) fn misere<'a>(&'a mut self, world: &'a World) -> Misere<'a> {
        Misere::new(world, &mut self.misere_memory, &mut self.classes, &mut self.normal)
    }

    pub(crate) fn loopy<'a>(&'a mut self, world: &'a World) -> Loopy<'a> {
        Loopy::new(world, &mut self.loopy_memory, &mut self.classes, &mut self.normal)
    }

    pub(crate) fn play(&mut self, world: &World, position: &Sum) -> Result<Play> {
        self.play_of(world, position.parts().map(|part| part.game))
    }

    /// Games that cannot loop are solved as usual, whatever their file allows.
    #[inline]
    fn play_of(&mut self, world: &World, games: impl IntoIterator<Item = GameId>) -> Result<Play> {
        let is_reference = self.normal.is_reference();
        for game in games.into_iter().take_while(|_| world.program().loopy) {
            if is_reference || self.classes.of(world, game)? < Class::Shrinking {
                return Ok(Play::Loopy);
            }
        }
        Ok(match (self.misere, is_reference) {
            (false, _) => Play::Normal,
            (true, false) => Play::Misere,
            (true, true) => Play::PlainMisere,
        })
    }

    pub(crate) fn remoteness(&mut self, world: &World, position: &Sum) -> Result<Remoteness> {
        for part in position.parts() {
            self.classes.check_room(world, part.game, part.state).map_err(without_a_rule)?;
        }
        match self.play(world, position)? {
            Play::Loopy => self.loopy(world).remoteness(position),
            _ => self.whole.remoteness(world, position, self.misere).map_err(without_a_rule),
        }
    }

    fn genus(&mut self, world: &World, position: &Sum) -> Result<(Genus, Basis)> {
        if world.program().loopy {
            return Err(Error::invalid("a `loopy` game has no genus")
                .note("the genus is defined for games whose play always ends"));
        }
        if self.normal.is_reference() {
            return Ok((self.whole.genus(world, position)?, Basis::Computed));
        }
        self.misere(world).genus(position)
    }

    /// Components of games other than `main` show their game's name, here and below.
    pub fn moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        moves::by_component(world, position, main, most, |part, most| {
            self.normal.choices(world, part, None, main, most)
        })
    }

    /// A table over a box with points out of range.
    fn ragged_block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        match (measure, self.play_of(world, [game])?) {
            (Measure::Value | Measure::Outcome, Play::Normal) => {
                self.normal.ragged_block(world, game, ranges)
            }
            _ => Ok(None),
        }
    }

    fn forget_positions(&mut self) {
        self.misere_memory = MisereMemory::default();
        self.loopy_memory = LoopyMemory::new(self.misere, self.normal.is_reference());
        self.whole = Whole::default();
    }

    /// The positions that each search has met, and what it does with them.
    fn searches(&self) -> [(&Positions, &'static str); 4] {
        let LoopyMemory { apart, whole, .. } = &self.loopy_memory;
        let misere = match self.misere_memory.explorer.has_searched() {
            true => "misère search over whole positions with equal games merged, as it is not tame",
            false => "misère values state by state, and sums by Conway's rule for tame games",
        };
        [
            (self.misere_memory.explorer.positions(), misere),
            (apart.positions(), "the graph of its states, solved backwards, and sums by component"),
            (whole.positions(), "the graph of whole positions, solved backwards"),
            (self.whole.positions(), "plain search over whole positions"),
        ]
    }

    /// The states of a game that answers have rested on.
    pub fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> impl Iterator<Item = Vec<i64>> + 'a {
        let searched = self.searches().map(|(positions, _)| positions.states(world, game));
        let in_row = self.misere_memory.rows.get(game).into_iter().flat_map(Heaps::asked);
        (self.normal.states(world, game))
            .chain(in_row.map(|heap| vec![heap]))
            .chain(searched.into_iter().flatten())
    }

    pub fn methods(&self, world: &World) -> Vec<String> {
        let mut methods = self.normal.methods(world);
        for game in world.program().game_ids() {
            let name = &world.program().signature(game).name;
            let searches = self.searches().into_iter().filter(|search| search.0.has_game(game));
            let by_pairing = (self.misere && self.classes.known(game) == Some(Class::Subtraction))
                .then_some("each heap is a misère Nim heap by Ferguson's pairing; Bouton's rule");
            let used = by_pairing.into_iter().chain(searches.map(|search| search.1));
            methods.extend(used.map(|method| format!("{name}: {method}")));
            let in_row = self.misere_memory.rows.get(game).into_iter().flat_map(Heaps::methods);
            methods.extend(in_row.map(|method| format!("{name}: misère values by {method}")));
        }
        methods
    }
}

impl Answers for Engines {
    fn exact(&self) -> &Engines {
        self
    }

    fn exact_mut(&mut self) -> &mut Engines {
        self
    }

    fn use_misere(&mut self) {
        self.misere = true;
        self.forget_positions();
    }

    fn forget(&mut self, game: GameId) {
        self.normal.forget(game);
        self.classes.forget(game);
        self.misere_memory.rows.forget(game);
        if self.searches().iter().any(|(positions, _)| positions.has_game(game)) {
            self.forget_positions();
        }
    }

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        let valued = match self.play(world, position)? {
            Play::Normal => return self.normal.verdict(world, position),
            Play::Misere => return self.misere(world).verdict(position),
            Play::PlainMisere => Valued::computed(self.whole.misere_value(world, position)?),
            Play::Loopy => return self.loopy(world).verdict(position),
        };
        Ok(valued.into())
    }

    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        match self.play(world, position)? {
            Play::Normal => match self.normal.outcome_of_lone_heap(world, position)? {
                Some(outcome) => Ok(outcome),
                None => Ok(self.verdict(world, position)?.outcome),
            },
            Play::PlainMisere => Ok(self.verdict(world, position)?.outcome),
            Play::Misere => Ok(self.misere(world).outcome(position)?.0),
            Play::Loopy => self.loopy(world).outcome(position),
        }
    }

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        Ok(match (measure, self.play(world, position)?) {
            (Measure::Remoteness, _) => (self.remoteness(world, position)?.into(), Basis::Computed),
            (Measure::Genus, _) => {
                let (genus, basis) = self.genus(world, position)?;
                (Entry::Genus(genus), basis)
            }
            (Measure::Outcome, Play::Misere) => {
                let (outcome, basis) = self.misere(world).outcome(position)?;
                (Entry::Outcome(outcome), basis)
            }
            (Measure::Outcome, Play::Loopy) => {
                (Entry::Outcome(self.outcome(world, position)?), self.loopy_memory.basis)
            }
            (Measure::Outcome | Measure::Value, _) => {
                let Verdict { outcome, value, infinite, basis } = self.verdict(world, position)?;
                let entry = value.map(Entry::Value).or(infinite.map(Entry::Infinite));
                (
                    entry.filter(|_| measure == Measure::Value).unwrap_or(Entry::Outcome(outcome)),
                    basis,
                )
            }
        })
    }

    fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        let Some(grounds) = self.grounds(world, position)? else { return Ok(Vec::new()) };
        moves::by_component(world, position, main, most, |part, most| {
            self.winning_choices(world, position, grounds, part, main, most)
        })
    }

    fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128> {
        let Some(grounds) = self.grounds(world, position)? else { return Ok(0) };
        position.parts().try_fold(0u128, |count, part| {
            let each = self.count_winning_choices(world, position, grounds, part)?;
            let total = each.checked_mul(part.copies.into()).and_then(|all| all.checked_add(count));
            total.ok_or_else(moves::too_many_to_count)
        })
    }

    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        if !world
            .program()
            .rules(game)
            .is_none_or(|rules| rules.bounds.iter().all(Bounds::is_constant))
        {
            return self.ragged_block(world, game, ranges, measure);
        }
        let block = match (measure, self.play_of(world, [game])?) {
            (Measure::Remoteness | Measure::Genus, _) | (_, Play::PlainMisere | Play::Loopy) => {
                None
            }
            (Measure::Outcome, Play::Normal) => {
                Some(self.normal.outcome_block(world, game, ranges)?)
            }
            (_, Play::Normal) => Some(self.normal.block(world, game, ranges)?),
            (_, Play::Misere) => self.misere(world).block(game, ranges, measure)?,
        };
        Ok(block.map(|(values, basis)| (Cells::Values(values), basis)))
    }

    fn entry(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        if measure == Measure::Value && self.play_of(world, [game])? == Play::Normal {
            let valued = self.normal.value(world, game, state)?;
            return Ok((Entry::Value(valued.value.into()), valued.basis));
        }
        self.measure(world, &Sum::of(game, state, world.budget())?, measure)
    }
}

/// Says why remoteness can be out of reach where the value is not.
fn without_a_rule(error: Error) -> Error {
    let note = "remoteness has no rule for sums and no period, so every whole position is searched";
    if error.kind() == ErrorKind::Limit { error.note(note) } else { error }
}
