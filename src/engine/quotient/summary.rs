//! A quotient as users see it.

use std::sync::Arc;

use super::QuotientEngine;
use super::heaps::Heap;
use super::monoid::{Element, Monoid, ONE};
use super::presentation::{Presentation, letter};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::engine::period::Repetition;
use crate::language::eval::World;
use crate::language::position::Component;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// A misère quotient: the least commutative monoid whose products tell who wins every sum of its
/// members. It has been verified for all those sums, of any number of components.
///
/// Elements are numbered in the order of their names, and 0 is the identity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quotient {
    /// By element: its least word, such as `ab2` for a times b squared.
    pub names: Vec<String>,
    /// The elements of the sums that the player to move loses, ascending.
    pub losing: Vec<usize>,
    /// None of them is a product of the others.
    pub generators: Vec<Generator>,
    /// Words, with the elements that they equal. All other equalities follow from these.
    pub relations: Vec<(String, usize)>,
    /// The heaps or components that it has been verified for, with their elements.
    pub members: Members,
    /// Each time that a member made it grow.
    pub growth: Vec<Stage>,
    /// The proved period of the heaps' elements. With one, this is the quotient of the whole game.
    pub repetition: Option<Repetition>,
    /// The product for the position that was asked about, if the members cover it.
    pub product: Option<Product>,
    /// What ended the search, if it ended before it had done what was asked.
    pub stopped_by: Option<Stop>,
    monoid: Arc<Monoid>,
    /// The monoid's own numbers for the elements, and the way back.
    inner: Vec<Element>,
    outer: Vec<usize>,
}

impl Quotient {
    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.names.len()
    }

    /// The product of two elements.
    ///
    /// # Panics
    /// If either is not below the order.
    pub fn times(&self, x: usize, y: usize) -> usize {
        self.outer[usize::from(self.monoid.product(self.inner[x], self.inner[y]))]
    }
}

/// One of the generators of a [`Quotient`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generator {
    /// Its name.
    pub letter: String,
    /// The first member that has it as its element.
    pub member: Component,
}

/// What a [`Quotient`] has been verified for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Members {
    /// Every heap from the game's least up to some size.
    Heaps {
        /// The least heap.
        first: i64,
        /// By heap, from `first` on.
        elements: Vec<u16>,
    },
    /// Components, each after all that can follow from it.
    Components(Vec<(Component, usize)>),
}

/// The size of a [`Quotient`] just after it grew.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The member that fitted no element before.
    pub member: Component,
    /// How many elements there were then.
    pub order: usize,
    /// How many of them were losing.
    pub losing: usize,
}

/// A position as an element of a [`Quotient`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Product {
    /// Each part of the position, with the element of one copy.
    pub factors: Vec<(Component, usize)>,
    /// The element of the whole.
    pub element: usize,
}

/// The limit that ended the search for a [`Quotient`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time allowed.
    Time,
    /// The memory allowed.
    Memory,
    /// The most elements that a quotient may have.
    Size,
}

impl QuotientEngine {
    /// With the heaps of `main` from `first_heap` on as its members, or else with the components.
    ///
    /// It takes nothing from the budget, so that it can be made after a limit has been reached.
    pub fn summary(
        &mut self,
        world: &World,
        main: GameId,
        first_heap: Option<i64>,
        position: Option<&Sum>,
    ) -> Result<Quotient> {
        let budget = &Budget::default();
        let presentation = Presentation::of(self.quotient(), budget)?;
        let outer: Vec<usize> =
            self.quotient().monoid.elements().map(|x| presentation.place(x)).collect();
        let component = |game, state: &[i64]| {
            Component::new(world, Part { game, state, copies: 1 }, game != main)
        };
        let product = match position {
            Some(position) => self.factorise(world, main, position, &outer, budget)?,
            None => None,
        };
        let proof = self.proved_row(main).map(|row| row.proof).filter(|_| first_heap.is_some());
        let members = match first_heap {
            Some(first) => {
                let (mut elements, last) =
                    (Vec::new(), proof.map_or(i64::MAX, |it| it.needed as i64 - 1));
                for heap in first..=last {
                    let Some(x) = self.element(main, &[heap], budget)? else { break };
                    elements.push(outer[usize::from(x)] as u16);
                }
                Members::Heaps { first, elements }
            }
            None => {
                let mut members = Vec::new();
                let mut add = |game, state: &[i64], heap| {
                    members.push((heap, component(game, state)));
                };
                self.rows.for_each(&self.builder, |game, size, heap| add(game, &[size], heap));
                for &(node, heap) in self.components.members() {
                    let (game, state) = self.components.positions().state(node, budget)?;
                    add(game, &state, heap);
                }
                members.arrange_by_key(|&(heap, _)| heap);
                let place = |heap| outer[usize::from(self.builder.element(heap))];
                Members::Components(
                    members.into_iter().map(|(heap, it)| (it, place(heap))).collect(),
                )
            }
        };
        let member = |heap| self.origin(heap, budget).map(|(game, state)| component(game, &state));
        let generators = (presentation.generators.iter().enumerate())
            .map(|(at, &heap)| Ok(Generator { letter: letter(at), member: member(heap)? }));
        let growth = (self.builder.stages.iter())
            .map(|it| Ok(Stage { member: member(it.heap)?, order: it.order, losing: it.losing }));
        let (quotient, inner) = (self.quotient(), presentation.elements());
        Ok(Quotient {
            names: presentation.names(),
            losing: (0..inner.len()).filter(|&place| quotient.is_losing(inner[place])).collect(),
            generators: generators.collect::<Result<_>>()?,
            relations: presentation.relations(quotient),
            members,
            growth: growth.collect::<Result<_>>()?,
            repetition: proof.map(|proof| proof.cycle.into()),
            product,
            stopped_by: None,
            monoid: Arc::clone(&quotient.monoid),
            inner,
            outer,
        })
    }

    fn factorise(
        &mut self,
        world: &World,
        main: GameId,
        position: &Sum,
        outer: &[usize],
        budget: &Budget,
    ) -> Result<Option<Product>> {
        let Some(product) = self.product(position, budget)? else { return Ok(None) };
        let mut factors = Vec::new();
        for part in position.parts() {
            let x = self.element(part.game, part.state, budget)?.unwrap_or(ONE);
            factors.push((Component::new(world, part, part.game != main), outer[usize::from(x)]));
        }
        Ok(Some(Product { factors, element: outer[usize::from(product)] }))
    }

    /// The first component that a live heap stands for.
    fn origin(&self, heap: Heap, budget: &Budget) -> Result<(GameId, Vec<i64>)> {
        if let Some((game, size)) = self.rows.origin(heap, &self.builder) {
            return Ok((game, vec![size]));
        }
        let member = self.components.members().iter().find(|member| member.1 == heap);
        self.components.positions().state(member.expect("every heap is a member's").0, budget)
    }
}
