//! Misère play without cycles: by Conway's rule where every component is tame, else by search.

use std::ops::RangeInclusive;

use super::normal::Normal;
use super::shapes::{Class, Classes, Loan};
use crate::answer::{Basis, Outcome, Valued};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::World;
use crate::explore::{Known, MisereExplorer, Profile, Temper};
use crate::genus::Genus;
use crate::program::GameId;
use crate::sum::{Part, Sum};
use crate::values::{Values, with_row};

/// The engine, for the length of one question.
pub(super) struct Misere<'a> {
    world: &'a World,
    explorer: &'a mut MisereExplorer,
    nim_heaps: Loan<'a>,
}

/// What the engine keeps between questions.
pub(super) struct MisereMemory {
    pub explorer: MisereExplorer,
    pub basis: Basis,
}

impl Default for MisereMemory {
    fn default() -> Self {
        Self { explorer: MisereExplorer::default(), basis: Basis::Computed }
    }
}

/// The profile of a sum, in a form from which one component can be taken out again.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    normal: u64,
    firm: u128,
    wild: u128,
}

impl Tally {
    fn without(self, one: Profile) -> Profile {
        let firm = self.firm - u128::from(one.temper == Temper::Firm);
        let temper = match self.wild - u128::from(!one.is_tame()) {
            0 if firm == 0 => Temper::Fickle,
            0 => Temper::Firm,
            _ => Temper::Wild(None),
        };
        Profile { normal: self.normal ^ one.normal, temper }
    }
}

impl<'a> Misere<'a> {
    pub fn new(
        world: &'a World,
        MisereMemory { explorer, basis }: &'a mut MisereMemory,
        classes: &'a mut Classes,
        normal: &'a mut Normal,
    ) -> Self {
        let nim_heaps = Loan { class: Class::Subtraction, classes, normal, basis };
        Self { world, explorer, nim_heaps }
    }

    fn profile_of_one(&mut self, part: Part) -> Result<Profile> {
        self.world.budget().tick(1)?;
        if let Some(size) = self.nim_heaps.known_value(self.world, part.game, part.state)? {
            return Ok(Profile::nim_heap(size));
        }
        let alone = Sum::of(part.game, part.state, self.world.budget())?;
        self.explorer.profile(self.world, &mut self.nim_heaps, &alone).map_err(explained)
    }

    fn profile(&mut self, position: &Sum) -> Result<Profile> {
        if position.len() == 1 && position.part(0).copies == 1 {
            return self.profile_of_one(position.part(0));
        }
        (position.parts()).try_fold(Profile::ENDED, |sum, part| {
            Ok(sum.plus(self.profile_of_one(part)?, part.copies))
        })
    }

    pub fn value(&mut self, position: &Sum) -> Result<Valued> {
        let value = match self.profile(position)?.misere_value() {
            Some(value) => value,
            None => {
                self.explorer.value(self.world, &mut self.nim_heaps, position).map_err(explained)?
            }
        };
        Ok(Valued { value, basis: *self.nim_heaps.basis })
    }

    pub fn outcome(&mut self, position: &Sum) -> Result<Outcome> {
        if let Some(value) = self.profile(position)?.misere_value() {
            return Ok(Outcome::of_value(value));
        }
        let is_lost = self.explorer.is_lost(self.world, &mut self.nim_heaps, position);
        Ok(if is_lost.map_err(explained)? { Outcome::Loss } else { Outcome::Win })
    }

    pub fn genus(&mut self, position: &Sum) -> Result<Genus> {
        match self.profile(position)?.genus() {
            Some(tame) => Ok(tame),
            None => {
                self.explorer.genus(self.world, &mut self.nim_heaps, position).map_err(explained)
            }
        }
    }

    pub fn tally(&mut self, position: &Sum) -> Result<Tally> {
        let mut tally = Tally::default();
        for part in position.parts() {
            let (one, copies) = (self.profile_of_one(part)?, u128::from(part.copies));
            tally.normal ^= if copies % 2 == 1 { one.normal } else { 0 };
            tally.firm += if one.temper == Temper::Firm { copies } else { 0 };
            tally.wild += if one.is_tame() { 0 } else { copies };
        }
        Ok(tally)
    }

    /// The profile of a position that has this tally, without one copy of `part`.
    pub fn rest(&mut self, tally: Tally, part: Part) -> Result<Profile> {
        Ok(tally.without(self.profile_of_one(part)?))
    }

    /// The outcome of `rest` plus `more`, if both are tame.
    pub fn tame_outcome(&mut self, rest: Profile, more: &Sum) -> Result<Option<Outcome>> {
        Ok(rest.plus(self.profile(more)?, 1).misere_value().map(Outcome::of_value))
    }

    fn is_subtraction(&mut self, game: GameId) -> Result<bool> {
        Ok(self.nim_heaps.classes.of(self.world, game)? == Class::Subtraction)
    }

    /// If `part` only leads to Nim heaps, the size that wins: the misère value of the rest.
    pub fn wanted_of_heap(&mut self, tally: Tally, part: Part) -> Result<Option<u64>> {
        Ok(if self.is_subtraction(part.game)? {
            self.rest(tally, part)?.misere_value()
        } else {
            None
        })
    }

    /// The values in a box, or `None` if they should be found one by one.
    pub fn block(
        &mut self,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
    ) -> Result<Option<(Values, Basis)>> {
        if !self.is_subtraction(game)? {
            return Ok(None);
        }
        let (mut values, basis) = self.nim_heaps.normal.block(self.world, game, ranges)?;
        with_row!(&mut values, row => row.iter_mut().filter(|value| **value < 2).for_each(|value| *value ^= 1));
        Ok(Some((values, basis.max(Basis::Proved))))
    }
}

/// Says why a position that normal play finds easy can be too large.
fn explained(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Limit => error.note(
            "under misère play the values of components do not add by xor, so whole positions were \
             searched, and their number grows very fast",
        ),
        _ => error,
    }
}
