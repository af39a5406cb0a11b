//! Games in which positions may repeat, on any finite graph of states.

mod graph;
mod growth;
mod labels;
mod retrograde;

use graph::Graph;
pub(crate) use graph::Sums;
use labels::{Labels, Total};

use super::positions::{Node, Parts, Positions};
use super::{Known, Remoteness};
use crate::base::answer::{Basis, Infinite, Outcome, Valued, Verdict};
use crate::base::error::Result;
use crate::base::limits::{Allowance, Budget, MeteredVec};
use crate::language::eval::World;
use crate::language::sum::Sum;

/// The work on whole positions after which it is worth asking whether they will ever end.
const SMALL_GRAPH: Allowance = Allowance::Steps(1 << 18);

/// A position of a [`LoopyExplorer`]: its components if sums are taken apart, or else itself.
pub(crate) struct Located(Parts);

pub(crate) struct LoopyExplorer {
    graph: Graph,
    /// Only whole positions can be played this way.
    misere: bool,
    labels: Labels,
    /// Whether all the labels were given in one go.
    rounds_agree: bool,
    remoteness: MeteredVec<Option<u32>>,
}

impl LoopyExplorer {
    pub fn new(sums: Sums, misere: bool) -> Self {
        Self {
            graph: Graph::new(sums),
            misere,
            labels: Labels::default(),
            rounds_agree: true,
            remoteness: MeteredVec::default(),
        }
    }

    pub fn positions(&self) -> &Positions {
        &self.graph.positions
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.graph.sums, self.misere);
    }

    /// Work that stops halfway leaves nothing that can be trusted.
    fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(self).inspect_err(|_| self.clear())
    }

    /// Explores all that play can reach, short of the components that are `known`.
    pub fn locate(
        &mut self,
        world: &World,
        known: &mut dyn Known,
        position: &Sum,
    ) -> Result<Located> {
        self.all_or_nothing(|Self { graph, .. }| {
            if graph.sums == Sums::Whole {
                let node = graph.positions.position(world, position)?;
                if world.budget().within(SMALL_GRAPH, || graph.close(world, None))?.is_none() {
                    growth::refuse_endless_growth(world, position)?;
                    graph.close(world, None)?;
                }
                return Ok(Located(smallvec::smallvec![(node, 1)]));
            }
            let parts = position.parts().map(|part| {
                world.budget().tick(1)?;
                Ok((graph.positions.component(part.game, part.state, world.budget())?, part.copies))
            });
            let parts = parts.collect::<Result<_>>()?;
            graph.close(world, Some(known)).map(|()| Located(parts))
        })
    }

    fn total(&mut self, position: &Located, budget: &Budget) -> Result<Total> {
        if self.labels.len() < self.graph.len() {
            self.rounds_agree = self.labels.len() == 0;
            self.all_or_nothing(|this| {
                this.labels.extend(&mut this.graph, this.misere.into(), budget)
            })?;
        }
        Ok(self.labels.total(&position.0))
    }

    /// The value, if it is finite.
    pub fn value(&mut self, position: &Located, budget: &Budget) -> Result<Option<u64>> {
        Ok(match self.total(position, budget)? {
            Total::Finite(value) => Some(value),
            _ => None,
        })
    }

    pub fn outcome(&mut self, position: &Located, budget: &Budget) -> Result<Outcome> {
        Ok(match self.total(position, budget)? {
            Total::Finite(value) => Outcome::of_value(value),
            Total::OneInfinite { node, rest } if self.labels.reaches(&self.graph, node, rest) => {
                Outcome::Win
            }
            _ => Outcome::Draw,
        })
    }

    pub fn verdict(&mut self, position: &Located, budget: &Budget) -> Result<Verdict> {
        let infinite = match self.total(position, budget)? {
            Total::Finite(value) => return Ok(Valued::computed(value).into()),
            Total::OneInfinite { node, rest } => {
                budget.tick(self.graph.edges(node).len() as u64)?;
                Infinite::new(
                    self.labels.option_values(&self.graph, node).map(|value| value ^ rest),
                )
            }
            Total::ManyInfinite => Infinite::new([]),
        };
        let basis = Basis::Computed;
        Ok(Verdict { outcome: infinite.outcome(), value: None, infinite: Some(infinite), basis })
    }

    /// `None` if the position, or any other here, has been taken apart.
    pub fn remoteness(
        &mut self,
        position: &Located,
        budget: &Budget,
    ) -> Result<Option<Remoteness>> {
        let (&[(node, 1)], true) = (&*position.0, self.graph.is_plain) else { return Ok(None) };
        if self.remoteness.len() < self.graph.len() {
            self.all_or_nothing(|this| {
                retrograde::extend(&mut this.remoteness, &this.graph, this.misere, budget)
            })?;
        }
        Ok(Some(Remoteness { moves: self.remoteness[node as usize], misere: self.misere }))
    }

    /// The round in which each component got its finite value, with its copies. Rounds are the same
    /// whatever else has been explored. An infinite value counts as later than any, and a component
    /// that is known or has no move as round 0.
    pub fn rounds(&mut self, position: &Located, budget: &Budget) -> Result<Vec<(u32, u64)>> {
        if !self.rounds_agree || self.labels.len() < self.graph.len() {
            self.labels = Labels::default();
            self.total(position, budget)?;
        }
        let round = |node: Node| match self.graph.edges(node).is_empty() {
            true => 0,
            false => self.labels.get(node).map_or(u32::MAX, |label| label.round),
        };
        Ok(position.0.iter().map(|&(node, copies)| (round(node), copies)).collect())
    }
}
