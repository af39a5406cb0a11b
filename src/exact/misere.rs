//! Misère play without cycles: by Conway's rule where every component is tame, else by search.

use std::ops::RangeInclusive;

use super::heaps::Heaps;
use super::misere_rows::Rows;
use super::normal::Normal;
use super::shapes::{Class, Classes, Loan};
use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::genus::Genus;
use crate::base::table::Measure;
use crate::base::values::{Values, with_row};
use crate::engine::explore::{Known, MisereExplorer, Profile, Temper};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The engine, for the length of one question.
pub(crate) struct Misere<'a> {
    world: &'a World,
    explorer: &'a mut MisereExplorer,
    rows: &'a mut Rows,
    nim_heaps: Loan<'a>,
}

/// What the engine keeps between questions.
pub(crate) struct MisereMemory {
    pub explorer: MisereExplorer,
    pub rows: Rows,
    basis: Basis,
}

impl Default for MisereMemory {
    fn default() -> Self {
        Self { explorer: MisereExplorer::default(), rows: Rows::default(), basis: Basis::Computed }
    }
}

/// The profile of a sum, in a form from which one component can be taken out again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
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
        MisereMemory { explorer, rows, basis }: &'a mut MisereMemory,
        classes: &'a mut Classes,
        normal: &'a mut Normal,
    ) -> Self {
        let nim_heaps = Loan { class: Class::Subtraction, classes, normal, basis };
        Self { world, explorer, rows, nim_heaps }
    }

    fn profile_of_one(&mut self, part: Part) -> Result<Profile> {
        self.world.budget().tick(1)?;
        if self.is_subtraction(part.game)?
            && let Some(size) = self.nim_heaps.known_value(self.world, part.game, part.state)?
        {
            return Ok(Profile::nim_heap(size));
        }
        let alone = Sum::of(part.game, part.state, self.world.budget())?;
        self.explorer.profile(self.world, &mut self.nim_heaps, &alone).map_err(explained)
    }

    fn profile(&mut self, position: &Sum) -> Result<Profile> {
        if let Some(only) = position.lone() {
            return self.profile_of_one(only);
        }
        (position.parts()).try_fold(Profile::ENDED, |sum, part| {
            Ok(sum.plus(self.profile_of_one(part)?, part.copies))
        })
    }

    /// A tame sum is valued by Conway's rule, and anything else by its options.
    fn basis(&self, position: &Sum, profile: Profile) -> Basis {
        let is_by_rule = profile.is_tame() && position.len() > 0 && position.lone().is_none();
        (*self.nim_heaps.basis).max(if is_by_rule { Basis::Proved } else { Basis::Computed })
    }

    /// The engine for lone heaps of `game`, if it has one that is worth using for `heap`.
    fn row(&mut self, game: GameId, heap: i64) -> Result<Option<&mut Heaps>> {
        let Self { world, explorer, rows, nim_heaps } = self;
        let Some(shape) = nim_heaps.classes.shape(world, game)? else { return Ok(None) };
        rows.reaching(world, game, &shape, heap, |heap| {
            let profile =
                explorer.profile(world, nim_heaps, &Sum::of(game, &[heap], world.budget())?)?;
            Ok(profile.misere_value().expect("a heap that never splits has a value by its options"))
        })
    }

    /// The answer for a lone heap that never splits. For an outcome, it is only zero or not.
    fn in_row(&mut self, position: &Sum, measure: Measure) -> Result<Option<Valued>> {
        let Some(Part { game, state: &[heap], .. }) = position.lone() else { return Ok(None) };
        let world = self.world;
        self.row(game, heap)?.map_or(Ok(None), |row| row.answer(world, heap, measure))
    }

    pub fn verdict(&mut self, position: &Sum) -> Result<Verdict> {
        match self.in_row(position, Measure::Value) {
            Ok(Some(valued)) => return Ok(valued.into()),
            Ok(None) => {}
            // The search for a period of the values may have found one of the outcomes.
            Err(error) if error.kind() == ErrorKind::Limit => {
                self.world.budget().check()?;
                let sign = self.in_row(position, Measure::Outcome).ok().flatten().ok_or(error)?;
                return Ok(Verdict { value: None, ..sign.into() });
            }
            Err(error) => return Err(error),
        }
        let profile = self.profile(position)?;
        let value = match profile.misere_value() {
            Some(value) => value,
            None => {
                self.explorer.value(self.world, &mut self.nim_heaps, position).map_err(explained)?
            }
        };
        Ok(Valued { value, basis: self.basis(position, profile) }.into())
    }

    pub fn outcome(&mut self, position: &Sum) -> Result<(Outcome, Basis)> {
        if let Some(sign) = self.in_row(position, Measure::Outcome)? {
            return Ok((Outcome::of_value(sign.value), sign.basis));
        }
        let profile = self.profile(position)?;
        let is_lost = match profile.misere_value() {
            Some(value) => value == 0,
            None => self
                .explorer
                .is_lost(self.world, &mut self.nim_heaps, position)
                .map_err(explained)?,
        };
        Ok((if is_lost { Outcome::Loss } else { Outcome::Win }, self.basis(position, profile)))
    }

    pub fn genus(&mut self, position: &Sum) -> Result<(Genus, Basis)> {
        let profile = self.profile(position)?;
        let genus = match profile.genus() {
            Some(tame) => tame,
            None => {
                self.explorer.genus(self.world, &mut self.nim_heaps, position).map_err(explained)?
            }
        };
        Ok((genus, self.basis(position, profile)))
    }

    /// `None` for a lone heap that is answered from a row, as its options are too.
    pub fn tally(&mut self, position: &Sum) -> Result<Option<Tally>> {
        if self.in_row(position, Measure::Outcome)?.is_some() {
            return Ok(None);
        }
        let mut tally = Tally::default();
        for part in position.parts() {
            let (one, copies) = (self.profile_of_one(part)?, u128::from(part.copies));
            tally.normal ^= if copies % 2 == 1 { one.normal } else { 0 };
            tally.firm += if one.temper == Temper::Firm { copies } else { 0 };
            tally.wild += if one.is_tame() { 0 } else { copies };
        }
        Ok(Some(tally))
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
        measure: Measure,
    ) -> Result<Option<(Values, Basis)>> {
        let world = self.world;
        if let [heaps] = ranges
            && let Some(row) = self.row(game, *heaps.end())?
        {
            return row.answers(world, heaps, measure);
        }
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
            "under misère play the values of components do not add by xor, so whole positions must \
             be searched, and their number grows very fast",
        ),
        _ => error,
    }
}
