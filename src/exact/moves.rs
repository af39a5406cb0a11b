//! Lists moves in their one order: by component, then by what it turns into.

use std::collections::BTreeMap;

use super::normal::Normal;
use super::normal::heaps::{Heaps, Listing};
use crate::base::error::{Error, Result};
use crate::base::limits::{Lease, MeteredVec};
use crate::language::eval::{CONTINUE, World};
use crate::language::position::{Component, Move, Position};
use crate::language::program::{GameId, Symbols};
use crate::language::sum::{Part, Sum};

/// Something that a component can turn into.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    /// Sorted.
    pub to: Position,
    pub line: usize,
}

/// Roughly the memory that a position takes in the form that users see.
pub(crate) fn footprint(position: &Sum) -> usize {
    const BYTES_PER_PART: usize = 128;
    position.parts().map(|part| BYTES_PER_PART + 4 * size_of_val(part.state)).sum::<usize>()
        + BYTES_PER_PART
}

pub(crate) fn too_many_to_count() -> Error {
    Error::limit("there are too many winning moves to count in 128 bits")
}

/// The first `most` different options of a component that `keep` accepts, found by its rules.
pub(crate) fn choices(
    world: &World,
    part: Part,
    main: GameId,
    most: usize,
    mut keep: impl FnMut(&Sum) -> Result<bool>,
) -> Result<Vec<Choice>> {
    let (mut first, mut lease, mut largest) = (BTreeMap::new(), Lease::default(), 0);
    world.for_each_move(part.game, part.state, &mut |option, origin| {
        if keep(option)? {
            largest = footprint(option).max(largest);
            lease.cover((first.len() + 1).saturating_mul(largest), world.budget())?;
            first.entry(Position::new(world, option, main).sorted()).or_insert(origin.line);
            if first.len() > most {
                first.pop_last();
            }
        }
        CONTINUE
    })?;
    Ok(first.into_iter().map(|(to, line)| Choice { to, line }).collect())
}

/// The first `most` moves of a position, given the first so many choices of each component.
pub(crate) fn by_component(
    world: &World,
    position: &Sum,
    main: GameId,
    most: usize,
    mut choices_of: impl FnMut(Part, usize) -> Result<Vec<Choice>>,
) -> Result<Vec<Move>> {
    let mut found = MoveCollector::first(world, position, main, most);
    while found.next_part().is_some() {
        found.add_once(&mut choices_of)?;
    }
    Ok(found.into_moves())
}

/// The first move that leaves a position that `is_wanted`.
pub(super) fn first_move_leaving(
    world: &World,
    position: &Sum,
    main: GameId,
    is_wanted: impl FnMut(&Sum) -> Result<bool>,
) -> Result<Option<Move>> {
    let mut found = MoveCollector::first(world, position, main, 1);
    found.add_leaving(is_wanted).map(|()| found.into_moves().pop())
}

/// Lists or counts some of a position's moves. Its user takes each component in turn, and says
/// once which of its options to add.
pub(super) struct MoveCollector<'a> {
    world: &'a World,
    position: &'a Sum,
    main: GameId,
    /// How many moves to list. With `None`, they are only counted.
    most: Option<usize>,
    parts_begun: usize,
    /// How many components come before the one in hand, counting copies.
    first_index: u64,
    moves: MeteredVec<Move>,
    count: u128,
    /// The choices of the components so far that were found by their rules.
    known: foldhash::HashMap<(GameId, &'a [i64]), Vec<Choice>>,
    bytes: usize,
    lease: Lease,
}

impl<'a> MoveCollector<'a> {
    pub fn counting(world: &'a World, position: &'a Sum) -> Self {
        let (main, moves, lease) = (Symbols::MAIN, MeteredVec::default(), Lease::default());
        let (parts_begun, first_index, count, bytes) = (0, 0, 0, 0);
        Self {
            world,
            position,
            main,
            most: None,
            parts_begun,
            first_index,
            moves,
            count,
            known: Default::default(),
            bytes,
            lease,
        }
    }

    pub fn first(world: &'a World, position: &'a Sum, main: GameId, most: usize) -> Self {
        Self { main, most: Some(most), ..Self::counting(world, position) }
    }

    /// Forgets what has been added, and goes back to before the first component.
    pub fn start_again(&mut self) {
        *self =
            Self { main: self.main, most: self.most, ..Self::counting(self.world, self.position) };
    }

    pub fn position(&self) -> &'a Sum {
        self.position
    }

    /// Goes on to the next component, unless there is none or no more moves are wanted.
    pub fn next_part(&mut self) -> Option<Part<'a>> {
        if self.room() == 0 || self.parts_begun == self.position.len() {
            return None;
        }
        let passed = if self.parts_begun == 0 { 0 } else { self.part().copies };
        self.first_index = self.first_index.saturating_add(passed);
        self.parts_begun += 1;
        Some(self.part())
    }

    fn part(&self) -> Part<'a> {
        self.position.part(self.parts_begun - 1)
    }

    fn room(&self) -> usize {
        self.most.map_or(usize::MAX, |most| most - self.moves.len())
    }

    /// Goes through every component, and adds the moves that leave a position that `is_wanted`.
    pub fn add_leaving(&mut self, mut is_wanted: impl FnMut(&Sum) -> Result<bool>) -> Result<()> {
        let (position, budget) = (self.position, self.world.budget());
        while let Some(part) = self.next_part() {
            self.add_if(|option| is_wanted(&position.after(part, option, budget)?))?;
        }
        Ok(())
    }

    pub fn add_if(&mut self, mut keep: impl FnMut(&Sum) -> Result<bool>) -> Result<()> {
        let keep: &mut dyn FnMut(&Sum) -> Result<bool> = &mut keep;
        let (world, main) = (self.world, self.main);
        self.add_once(&mut |part, most| choices(world, part, main, most, &mut *keep))
    }

    /// Adds the choices that `find` gives, which is not asked again about an equal component.
    fn add_once(&mut self, find: &mut dyn FnMut(Part, usize) -> Result<Vec<Choice>>) -> Result<()> {
        let part = self.part();
        let known = self.known.remove(&(part.game, part.state));
        let choices = known.map_or_else(|| find(part, self.room()), Ok)?;
        self.add(&choices)?;
        // Moves that are listed take more memory than this, and that is leased.
        if self.most.is_some() || choices.is_empty() {
            self.known.insert((part.game, part.state), choices);
        }
        Ok(())
    }

    /// Adds the options that have this value under normal play.
    pub fn add_of_value(&mut self, normal: &mut Normal, wanted: u64) -> Result<()> {
        let world = self.world;
        if let Some(heaps) = normal.heaps(world, self.part().game)?
            && self.add_by_shape(heaps, Some(wanted))?
        {
            return Ok(());
        }
        self.add_if(|option| normal.is_worth(world, option, wanted))
    }

    /// Adds a heap's options, or those with the `wanted` value, without going through them. Tells
    /// whether it could.
    pub fn add_by_shape(&mut self, heaps: &Heaps, wanted: Option<u64>) -> Result<bool> {
        let listing = heaps.listing(self.part().state[0], wanted);
        listing.map_or(Ok(false), |listing| self.add_listed(&listing).map(|()| true))
    }

    pub fn add_listed(&mut self, listing: &Listing) -> Result<()> {
        if self.most.is_none()
            && let Some(each) = listing.count(self.world.budget())?
        {
            return self.add_count(each);
        }
        self.add(&listing.first(self.world, self.main, self.room())?)
    }

    fn add_count(&mut self, each: u128) -> Result<()> {
        let all = each.checked_mul(self.part().copies.into());
        self.count =
            all.and_then(|all| all.checked_add(self.count)).ok_or_else(too_many_to_count)?;
        Ok(())
    }

    fn add(&mut self, choices: &[Choice]) -> Result<()> {
        if self.most.is_none() || choices.is_empty() {
            return self.add_count(choices.len() as u128);
        }
        let (world, part, budget) = (self.world, self.part(), self.world.budget());
        let each_copy =
            (0..part.copies).flat_map(|copy| choices.iter().map(move |choice| (copy, choice)));
        for (copy, choice) in each_copy.take(self.room()) {
            self.bytes += (1 + choice.to.components().len())
                * (size_of::<Component>() + 2 * size_of_val(part.state));
            self.lease.cover(self.bytes, budget)?;
            budget.tick(1)?;
            let from = Component::new(world, Part { copies: 1, ..part }, part.game != self.main);
            let index = (self.first_index.checked_add(copy))
                .ok_or_else(|| Error::limit("this position has too many components to number"))?;
            self.moves
                .push(Move { index, from, to: choice.to.clone(), line: choice.line }, budget)?;
        }
        Ok(())
    }

    pub fn into_moves(self) -> Vec<Move> {
        self.moves.into_vec()
    }

    pub fn count(&self) -> u128 {
        self.count
    }
}
