//! Adds heaps to a quotient one at a time, so that it is verified at every moment.

use super::candidate::{Candidate, Capped};
use super::growth::Growth;
use super::heaps::{DEAD, Heap, Heaps};
use super::monoid::Element;
use super::verifier::Verifier;
use crate::base::error::Result;
use crate::base::limits::Budget;

pub(super) struct Builder {
    /// Those of the quotient, and at most one that is on its way in.
    pub heaps: Heaps,
    proved: Candidate,
    verifier: Verifier,
    growth: Growth,
    /// The heap that is known to fit no element, and whose place is being sought.
    unplaced: Option<Ticket>,
    pub stages: Vec<Stage>,
}

/// Tells the heaps apart that may be on their way in. Equal tickets mean equal options.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ticket {
    InRow { row: usize, size: usize },
    Options(u32),
}

/// The quotient's size, once a heap has made it grow.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub heap: Heap,
    pub order: usize,
    pub losing: usize,
}

impl Builder {
    pub fn new(cap: Capped, budget: &Budget) -> Result<Self> {
        let (heaps, proved) = (Heaps::default(), Candidate::trivial(cap, budget)?);
        let verifier = Verifier::check(&proved, &heaps, budget)?.expect("no sum has a move");
        let (growth, unplaced, stages) = Default::default();
        Ok(Self { heaps, proved, verifier, growth, unplaced, stages })
    }

    /// The least quotient that is right for every sum of the heaps admitted so far.
    pub fn quotient(&self) -> &Candidate {
        &self.proved
    }

    #[inline]
    pub fn element(&self, heap: Heap) -> Element {
        self.proved.elements[heap as usize]
    }

    /// Takes in the heap whose options `write` offers. After an error, a second call with the same
    /// ticket goes on where the first stopped.
    pub fn admit(
        &mut self,
        ticket: Ticket,
        write: &mut dyn FnMut(&mut Heaps) -> Result<()>,
        budget: &Budget,
    ) -> Result<Heap> {
        self.heaps.truncate(self.proved.elements.len());
        write(&mut self.heaps)?;
        let heap = self.heaps.close(budget)?;
        if heap == DEAD {
            return Ok(heap);
        }
        if self.unplaced != Some(ticket) {
            if self.unplaced.is_some() {
                self.free_scratch();
            }
            self.proved.elements.reserve(1, budget)?;
            if let Some(x) = self.verifier.fit(&self.proved, &self.heaps, budget)? {
                return self.proved.elements.push(x, budget).map(|()| heap);
            }
            self.unplaced = Some(ticket);
        }
        (self.proved, self.verifier) = self.growth.grow(&self.proved, &self.heaps, budget)?;
        self.unplaced = None;
        let (order, losing) = (self.proved.monoid.order(), self.proved.losing().count());
        self.stages.push(Stage { heap, order, losing });
        Ok(heap)
    }

    /// Gives back the memory of the search for larger quotients. What is verified stays.
    pub fn free_scratch(&mut self) {
        (self.growth, self.unplaced) = Default::default();
    }
}
