//! Misère play without cycles: by Conway's rule where every component is tame, else by search.

use std::ops::RangeInclusive;

use super::classes::{Class, NormalValues};
use super::misere_rows::MisereRows;
use super::unsplit::Unsplit;
use super::{Context, Games, States, WayOfPlay, noting};
use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::{ErrorKind, Result};
use crate::base::genus::Genus;
use crate::base::table::{Cells, Measure};
use crate::base::values::with_row;
use crate::engine::board::Question;
use crate::engine::explore::{Known, MisereExplorer, Profile, Temper};
use crate::exact::moves::MoveCollector;
use crate::exact::normal::heaps::Heaps;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// Says why a position that normal play finds easy can be too large.
const NO_XOR: &str = "under misère play the values of components do not add by xor, so whole \
                      positions must be searched, and their number grows very fast";

/// Beside a Nim heap of this size, who wins a wild sum can be told, but not its value.
const BEYOND_SEARCH: u64 = 1 << 15;

#[derive(Default)]
pub(super) struct MiserePlay {
    explorer: MisereExplorer,
    rows: MisereRows,
    unsplit: Unsplit,
    /// The games that have been played as Nim heaps.
    paired: foldhash::HashSet<GameId>,
    /// The least sure basis of any Nim heap.
    basis: Basis,
}

/// The profile of a sum, in a form from which one component can be taken out again.
#[derive(Clone, Copy, Default)]
struct SumProfile {
    normal: u64,
    firm: u128,
    wild: u128,
}

impl SumProfile {
    fn add(&mut self, one: Profile, copies: u64) {
        self.normal ^= if copies % 2 == 1 { one.normal } else { 0 };
        self.firm += if one.temper == Temper::Firm { copies.into() } else { 0 };
        self.wild += if one.is_tame() { 0 } else { copies.into() };
    }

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

impl MiserePlay {
    /// Lets the explorer work, with the heaps of subtraction games standing for Nim heaps.
    fn explore<T>(
        &mut self,
        cx: &mut Context,
        work: impl FnOnce(&mut MisereExplorer, &World, &mut dyn Known) -> Result<T>,
    ) -> Result<T> {
        let world = cx.world;
        let mut nim_heaps = NormalValues::new(cx, Class::Subtraction, &mut self.basis);
        work(&mut self.explorer, world, &mut nim_heaps).map_err(noting(NO_XOR))
    }

    fn is_nim_heap(&mut self, cx: &mut Context, game: GameId) -> Result<bool> {
        let is_paired = cx.classes.of(cx.world, game)? == Class::Subtraction;
        self.paired.extend(is_paired.then_some(game));
        Ok(is_paired)
    }

    fn profile_of_one(&mut self, cx: &mut Context, part: Part) -> Result<Profile> {
        cx.world.budget().tick(1)?;
        if self.is_nim_heap(cx, part.game)? {
            self.basis = self.basis.max(Basis::Proved);
            return Ok(Profile::nim_heap(cx.normal.value(cx.world, part.game, part.state)?.value));
        }
        let alone = Sum::of(part.game, part.state, cx.world.budget())?;
        self.explore(cx, |explorer, world, known| explorer.profile(world, known, &alone))
    }

    fn profile(&mut self, cx: &mut Context, position: &Sum) -> Result<Profile> {
        if let Some(only) = position.lone() {
            return self.profile_of_one(cx, only);
        }
        (position.parts()).try_fold(Profile::ENDED, |sum, part| {
            Ok(sum.plus(self.profile_of_one(cx, part)?, part.copies))
        })
    }

    /// A tame sum is valued by Conway's rule, and anything else by its options.
    fn basis(&self, position: &Sum, profile: Profile) -> Basis {
        let is_by_rule = profile.is_tame() && position.len() > 0 && position.lone().is_none();
        self.basis.max(if is_by_rule { Basis::Proved } else { Basis::Computed })
    }

    /// The engine for lone heaps of `game`, if it has one that is worth using for `heap`.
    fn row(&mut self, cx: &mut Context, game: GameId, heap: i64) -> Result<Option<&mut Heaps>> {
        let world = cx.world;
        let Some(shape) = cx.classes.shape(world, game)? else { return Ok(None) };
        let mut nim_heaps = NormalValues::new(cx, Class::Subtraction, &mut self.basis);
        self.rows.reaching(world, game, &shape, heap, |heap| {
            let heap = Sum::of(game, &[heap], world.budget())?;
            let profile = self.explorer.profile(world, &mut nim_heaps, &heap)?;
            Ok(profile.misere_value().expect("a heap that never splits has a value by its options"))
        })
    }

    /// The answer for a lone heap that never splits. For an outcome, it is only zero or not.
    fn in_row(&mut self, cx: &mut Context, position: &Sum, of: Measure) -> Result<Option<Valued>> {
        let Some(Part { game, state: &[heap], .. }) = position.lone() else { return Ok(None) };
        self.row(cx, game, heap)?.map_or(Ok(None), |row| row.answer(cx.world, heap, of))
    }

    /// Splits off the largest Nim heap of a wild sum, if it is too large to search beside. The sum
    /// is lost just if its size is the misère value of the rest.
    fn beside_large_heap(&mut self, cx: &mut Context, sum: &Sum) -> Result<Option<(u64, Sum)>> {
        const LARGE: u64 = 64;
        let mut largest = None;
        for part in sum.parts() {
            if self.is_nim_heap(cx, part.game)? {
                let size = self.profile_of_one(cx, part)?.normal;
                largest = largest.filter(|&(most, _)| most >= size).or(Some((size, part)));
            }
        }
        let large = largest.filter(|&(size, _)| size >= LARGE);
        large.map(|(size, part)| Ok((size, sum.without(part, cx.world.budget())?))).transpose()
    }

    /// Whether the board engine, the mex rule or Conway's gives the position's value, or its genus.
    pub fn needs_no_search(
        &mut self,
        cx: &mut Context,
        sum: &Sum,
        for_genus: bool,
    ) -> Result<bool> {
        if for_genus {
            return Ok(self.profile(cx, sum)?.is_tame());
        } else if cx.normal.shortcuts.boards.suits(cx.world, sum, true)? {
            return Ok(true);
        } else if let Some(Part { game, state: &[heap], .. }) = sum.lone()
            && self.row(cx, game, heap)?.is_some()
        {
            return Ok(true);
        } else if let Some(part) = sum.lone()
            && self.unsplit.takes(cx, part.game)?
        {
            return Ok(true);
        }
        Ok(self.profile(cx, sum)?.misere_value().is_some())
    }

    fn value(&mut self, cx: &mut Context, position: &Sum) -> Result<Valued> {
        if let Some(value) = self.unsplit.answer(cx, position, Measure::Value)? {
            return Ok(Valued::computed(value));
        }
        let profile = self.profile(cx, position)?;
        let value = match profile.misere_value() {
            Some(value) => value,
            None => self.explore(cx, |it, world, known| it.value(world, known, position))?,
        };
        Ok(Valued { value, basis: self.basis(position, profile) })
    }
}

/// The board engine's answer, if every component has static rules and the sum suits it.
fn by_board(cx: &mut Context, position: &Sum, question: Question) -> Result<Option<u64>> {
    cx.normal.shortcuts.boards.answer(cx.world, position, true, question)
}

impl WayOfPlay for MiserePlay {
    fn takes(&mut self, cx: &mut Context, _: Games) -> Result<bool> {
        Ok(cx.misere)
    }

    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        if let Some(value) = by_board(cx, position, Question::Value)? {
            return Ok(Valued::computed(value).into());
        }
        match self.in_row(cx, position, Measure::Value) {
            Ok(Some(valued)) => Ok(valued.into()),
            Ok(None) => match self.beside_large_heap(cx, position)? {
                Some((BEYOND_SEARCH.., _)) if !self.profile(cx, position)?.is_tame() => {
                    let (outcome, basis) = self.outcome(cx, position)?;
                    Ok(Verdict { outcome, value: None, infinite: None, basis })
                }
                _ => self.value(cx, position).map(Verdict::from),
            },
            // The search for a period of the values may have found one of the outcomes.
            Err(error) if error.kind() == ErrorKind::Limit => {
                cx.world.budget().check()?;
                let sign = self.in_row(cx, position, Measure::Outcome).ok().flatten();
                Ok(Verdict { value: None, ..sign.ok_or(error)?.into() })
            }
            Err(error) => Err(error),
        }
    }

    fn outcome(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        if let Some(sign) = by_board(cx, position, Question::Is(0))? {
            return Ok((Outcome::of_value(sign), Basis::Computed));
        } else if let Some(sign) = self.in_row(cx, position, Measure::Outcome)? {
            return Ok((Outcome::of_value(sign.value), sign.basis));
        } else if let Some(sign) = self.unsplit.answer(cx, position, Measure::Outcome)? {
            return Ok((Outcome::of_value(sign), Basis::Computed));
        }
        let profile = self.profile(cx, position)?;
        let is_lost = match profile.misere_value() {
            Some(value) => value == 0,
            None => match self.beside_large_heap(cx, position)? {
                Some((size, rest)) => self.value(cx, &rest)?.value == size,
                None => self.explore(cx, |it, world, known| it.is_lost(world, known, position))?,
            },
        };
        Ok((if is_lost { Outcome::Loss } else { Outcome::Win }, self.basis(position, profile)))
    }

    fn genus(&mut self, cx: &mut Context, position: &Sum) -> Result<(Genus, Basis)> {
        let profile = self.profile(cx, position)?;
        let genus = match profile.genus() {
            Some(tame) => tame,
            None => self.explore(cx, |it, world, known| it.genus(world, known, position))?,
        };
        Ok((genus, self.basis(position, profile)))
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        let (position, budget) = (found.position(), cx.world.budget());
        if self.outcome(cx, position)?.0 != Outcome::Win {
            return Ok(());
        }
        if by_board(cx, position, Question::Is(0))?.is_some() {
            return found.add_leaving(|after| Ok(self.outcome(cx, after)?.0 == Outcome::Loss));
        }
        let is_unsplit = position.lone().is_some_and(|part| self.unsplit.has_taken(part.game));
        if is_unsplit || self.in_row(cx, position, Measure::Outcome)?.is_some() {
            let Some(part) = found.next_part() else { return Ok(()) };
            if self.rows.get(part.game).map_or(Ok(false), |row| found.add_by_shape(row, Some(0)))? {
                return Ok(());
            }
            return found.add_if(|option| Ok(self.outcome(cx, option)?.0 == Outcome::Loss));
        }
        let mut all = SumProfile::default();
        for part in position.parts() {
            all.add(self.profile_of_one(cx, part)?, part.copies);
        }
        while let Some(part) = found.next_part() {
            let one = self.profile_of_one(cx, part)?;
            let rest = all.without(one);
            if self.is_nim_heap(cx, part.game)? {
                let wanted = match rest.misere_value() {
                    Some(wanted) => wanted,
                    None => self.value(cx, &position.without(part, budget)?)?.value,
                };
                found.add_of_value(cx.normal, wanted)?;
                continue;
            }
            found.add_if(|option| {
                match rest.plus(self.profile(cx, option)?, 1).misere_value() {
                    Some(value) => Ok(value == 0),
                    None => Ok(self.outcome(cx, &position.after(part, option, budget)?)?.0
                        == Outcome::Loss),
                }
            })?;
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
        if let [heaps] = ranges
            && let Some(row) = self.row(cx, game, *heaps.end())?
        {
            let block = row.answers(cx.world, heaps, measure)?;
            return Ok(block.map(|(values, basis)| (Cells::Values(values), basis)));
        }
        if !self.is_nim_heap(cx, game)? {
            return Ok(None);
        }
        let (mut values, basis) = cx.normal.block(cx.world, game, ranges, Measure::Value)?;
        with_row!(&mut values, row => {
            row.iter_mut().filter(|value| **value < 2).for_each(|value| *value ^= 1)
        });
        Ok(Some((Cells::Values(values), basis.max(Basis::Proved))))
    }

    fn forget(&mut self, game: GameId) {
        self.rows.forget(game);
        self.unsplit.forget(game);
        self.paired.remove(&game);
        if self.explorer.positions().has_game(game) {
            (self.explorer, self.basis) = Default::default();
        }
    }

    fn states<'a>(&'a self, world: &'a World, game: GameId) -> States<'a> {
        let in_row = self.rows.get(game).into_iter().flat_map(Heaps::asked);
        let searched = self.explorer.positions().states(world, game);
        Box::new(
            in_row.map(|heap| vec![heap]).chain(searched).chain(self.unsplit.states(world, game)),
        )
    }

    fn has_stopped_early(&self) -> bool {
        self.unsplit.has_stopped_early()
    }

    fn methods(&self, game: GameId) -> Vec<String> {
        let by_pairing = (self.paired.contains(&game))
            .then_some("each heap is a misère Nim heap by Ferguson's pairing; Bouton's rule");
        let by_search = match self.explorer.has_searched() {
            _ if !self.explorer.positions().has_game(game) => {
                self.unsplit.has_taken(game).then_some("misère values state by state")
            }
            true => Some(
                "misère search over whole positions with equal games merged, as it is not tame",
            ),
            false => Some("misère values state by state, and sums by Conway's rule for tame games"),
        };
        let in_row = self.rows.get(game).into_iter().flat_map(Heaps::methods);
        (by_pairing.into_iter().chain(by_search).map(str::to_owned))
            .chain(in_row.map(|method| format!("misère values by {method}")))
            .collect()
    }
}
