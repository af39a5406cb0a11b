//! The heaps of a game whose rules have a known shape: their options, and the period of their
//! elements.

use std::collections::hash_map::Entry;
use std::ops::Range;

use super::builder::{Builder, Ticket};
use super::heaps::{Cuts, DEAD, Heap, Heaps};
use super::monoid::Element;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges::index;
use crate::base::values::Values;
use crate::engine::period::{Prefix, Proof, Theorem};
use crate::engine::shape::{HeapShape, Kind};
use crate::language::eval::{CONTINUE, World};
use crate::language::program::GameId;

/// A row is indexed by heap, which is not worth the filler for a game that starts higher.
const HIGHEST_LOWEST_HEAP: i64 = 1 << 20;
/// The listing of splits recurses once per part. The rules list those with more.
const MOST_PARTS: i64 = 64;

#[derive(Default)]
pub(super) struct Rows(foldhash::HashMap<GameId, Option<Row>>);

impl Rows {
    /// `None` for a game that has no known shape.
    pub fn of(
        &mut self,
        game: GameId,
        builder: &mut Builder,
        world: &World,
    ) -> Result<Option<&mut Row>> {
        let row = match self.0.entry(game) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let shape =
                    HeapShape::of(world, game)?.filter(|it| it.lowest <= HIGHEST_LOWEST_HEAP);
                unknown.insert(shape.map(|shape| Row::new(game, shape, builder.heaps.new_row())))
            }
        };
        Ok(row.as_mut())
    }

    #[inline]
    pub fn get(&self, game: GameId) -> Option<&Row> {
        self.0.get(&game)?.as_ref()
    }

    /// Visits the game, the size and the heap of all that the rows hold.
    pub fn for_each(&self, builder: &Builder, mut visit: impl FnMut(GameId, i64, Heap)) {
        let mut rows: Vec<&Row> = self.0.values().flatten().collect();
        rows.arrange_by_key(|row| row.number);
        for row in rows {
            let heaps = row.heaps(builder);
            row.sizes(builder).for_each(|size| visit(row.game, size, heaps[index(size)]));
        }
    }

    /// The game and the size that a heap stands for, if it is in a row.
    pub fn origin(&self, heap: Heap, builder: &Builder) -> Option<(GameId, i64)> {
        self.0.values().flatten().find_map(|row| {
            let size = row.heaps(builder).iter().position(|&other| other == heap)?;
            Some((row.game, size as i64))
        })
    }
}

pub(super) struct Row {
    game: GameId,
    shape: HeapShape,
    /// Its number among the rows of the [`Heaps`].
    number: usize,
    theorem: Option<Theorem>,
    /// By size, as they were at the last look for a period.
    elements: Values,
    proof: Option<Proof>,
    /// The order of the quotient at that look. When it grows, heaps that were equal can part.
    order: usize,
}

/// The elements of every heap of a game, however large.
#[derive(Clone, Copy)]
pub(crate) struct ProvedRow<'a> {
    pub shape: &'a HeapShape,
    /// By size, up to the end of the first round or further.
    pub elements: &'a Values,
    pub proof: Proof,
}

impl Row {
    fn new(game: GameId, shape: HeapShape, number: usize) -> Self {
        let theorem = Theorem::of(&shape).filter(|it| matches!(it, Theorem::Finite { .. }));
        Self { game, shape, number, theorem, elements: Values::default(), proof: None, order: 0 }
    }

    /// By size.
    pub fn heaps<'a>(&self, builder: &'a Builder) -> &'a [Heap] {
        builder.heaps.row(self.number)
    }

    fn len(&self, builder: &Builder) -> usize {
        self.heaps(builder).len()
    }

    /// Those that have been taken in.
    pub fn sizes(&self, builder: &Builder) -> Range<i64> {
        self.shape.lowest..self.len(builder) as i64
    }

    #[inline]
    pub fn proved(&self, builder: &Builder) -> Option<ProvedRow<'_>> {
        let proof = self.proof.filter(|_| self.order == builder.quotient().monoid.order())?;
        Some(ProvedRow { shape: &self.shape, elements: &self.elements, proof })
    }

    #[inline]
    pub fn element(&self, size: i64, builder: &Builder) -> Option<Element> {
        match self.heaps(builder).get(index(size)) {
            Some(&heap) => Some(builder.element(heap)),
            None => {
                Some(self.proved(builder)?.proof.cycle.at(&self.elements, size as u64) as Element)
            }
        }
    }

    /// Takes in heaps until it has the one of this size, or a period.
    pub fn cover(&mut self, size: i64, builder: &mut Builder, world: &World) -> Result<()> {
        while self.element(size, builder).is_none() {
            let (len, seen) = (self.len(builder), self.elements.len());
            let is_undone = self.proof.is_some();
            match self.theorem {
                Some(_) if is_undone || len > seen + seen / 16 => {
                    self.prove(builder, world.budget())?
                }
                _ => self.push(builder, world)?,
            }
        }
        Ok(())
    }

    /// The heap of this size itself, as an option of another game's component.
    pub fn heap(&mut self, size: i64, builder: &mut Builder, world: &World) -> Result<Heap> {
        while self.len(builder) <= index(size) {
            self.push(builder, world)?;
        }
        Ok(self.heaps(builder)[index(size)])
    }

    pub fn prove(&mut self, builder: &Builder, budget: &Budget) -> Result<()> {
        let Some(theorem) = self.theorem.filter(|_| self.proved(builder).is_none()) else {
            return Ok(());
        };
        let (heaps, order) = (self.heaps(builder), builder.quotient().monoid.order());
        if self.order != order {
            (self.elements, self.proof, self.order) = (Values::default(), None, order);
        }
        budget.tick((heaps.len() - self.elements.len()) as u64)?;
        for &heap in &heaps[self.elements.len()..] {
            self.elements.push(builder.element(heap).into(), budget)?;
        }
        let (values, first) = (&self.elements, index(self.shape.lowest));
        let row = Prefix { values, first, len: values.len(), as_outcomes: false };
        self.proof = theorem.prove(row, budget)?;
        Ok(())
    }

    fn push(&mut self, builder: &mut Builder, world: &World) -> Result<()> {
        let (size, budget) = (self.len(builder), world.budget());
        budget.report("heaps", size as u64, None);
        budget.tick(1)?;
        builder.heaps.reserve_in_row(self.number, budget)?;
        let heap = match size < index(self.shape.lowest) {
            true => DEAD,
            false => {
                let ticket = Ticket::InRow { row: self.number, size };
                builder.admit(
                    ticket,
                    &mut |heaps| self.offer_options(size, heaps, world),
                    budget,
                )?
            }
        };
        builder.heaps.extend_row(self.number, heap, budget)
    }

    fn offer_options(&self, size: usize, heaps: &mut Heaps, world: &World) -> Result<()> {
        let (n, budget, row) = (size as i64, world.budget(), self.number);
        let is_listed = |kind: &Kind| match kind {
            Kind::Take { .. } => true,
            Kind::Split { parts, .. } => n <= MOST_PARTS || parts.greatest() <= Some(MOST_PARTS),
            _ => false,
        };
        let kinds = || self.shape.families.iter().map(|family| &family.kind);
        if n < self.shape.settled_from || !kinds().all(is_listed) {
            return self.offer_by_rules(n, heaps, world);
        }
        for kind in kinds() {
            match *kind {
                Kind::Take { ref amounts, least } => {
                    for &amount in amounts.up_to(n - least, world)?.iter() {
                        heaps.offer(&[heaps.row(row)[size - amount]], None, budget)?;
                    }
                }
                Kind::Split { ref amounts, ref parts, least_part, unequal } => {
                    let mut splitter =
                        Splitter { heaps, row, gap: unequal.into(), chosen: Vec::new(), budget };
                    for &amount in amounts.up_to(n, world)?.iter() {
                        for count in parts.members().take_while(|&count| count <= n.max(2)) {
                            splitter.offer(size - amount, index(count), index(least_part))?;
                        }
                    }
                }
                _ => unreachable!("the rules list the other kinds"),
            }
        }
        Ok(())
    }

    fn offer_by_rules(&self, size: i64, heaps: &mut Heaps, world: &World) -> Result<()> {
        let (mut parts, budget) = (MeteredVec::default(), world.budget());
        world.for_each_move(self.game, &[size], &mut |option, _| {
            parts.clear();
            for part in option.parts() {
                let heap = heaps.row(self.number)[index(part.state[0])];
                let copies = usize::try_from(part.copies).unwrap_or(usize::MAX);
                parts.resize(parts.len().saturating_add(copies), heap, budget)?;
            }
            heaps.offer(&parts, None, budget)?;
            CONTINUE
        })
    }
}

/// Offers splits with their parts ascending. The last two parts are left to [`Cuts`].
struct Splitter<'a> {
    heaps: &'a mut Heaps,
    row: usize,
    /// The least by which a part exceeds the one before.
    gap: usize,
    chosen: Vec<Heap>,
    budget: &'a Budget,
}

impl Splitter<'_> {
    fn offer(&mut self, total: usize, count: usize, least: usize) -> Result<()> {
        self.budget.tick(1)?;
        let Some(spare) = total.checked_sub(self.gap * count * (count - 1) / 2) else {
            return Ok(());
        };
        let smallest = least..=spare / count;
        if count == 2 && !smallest.is_empty() {
            let cuts = Cuts { row: self.row, total, smaller: smallest };
            return self.heaps.offer(&self.chosen, Some(cuts), self.budget);
        }
        for part in smallest {
            self.chosen.push(self.heaps.row(self.row)[part]);
            self.offer(total - part, count - 1, part + self.gap)?;
            self.chosen.pop();
        }
        Ok(())
    }
}
