//! Proves a candidate right for every sum of its heaps, or finds the least sum that it gets wrong.
//!
//! By induction on play, it is right unless, for some value below the cap, a sum of that value has
//! a move to another, or a sum of a higher value has moves but none to it. The first is a test of
//! each heap beside each element. The second is the job of [`StuckSums`].

use super::candidate::Candidate;
use super::heaps::{Heap, Heaps};
use super::monoid::{Element, ONE, charge};
use super::stuck::StuckSums;
use super::subsets::{Subsets, members};
use super::walk::Position;
use crate::base::error::Result;
use crate::base::limits::Budget;

pub(super) struct Verifier {
    /// By value.
    levels: Vec<Level>,
    /// By element: whether an option of the heap in hand has it.
    is_option: Vec<bool>,
}

struct Level {
    /// By element: the rests beside which it has this value.
    met_beside: Subsets,
    /// The rests beside which the heap in hand has a move to this value.
    with_a_move: Vec<u64>,
    stuck: StuckSums,
}

impl Level {
    /// The first rest beside which the heap in hand, as `x`, has this value and a move to it.
    fn clash(&self, x: Element) -> Option<Element> {
        let both = self.with_a_move.iter().zip(self.met_beside.get(x)).map(|(a, b)| a & b);
        let (at, word) = both.enumerate().find(|&(_, word)| word != 0)?;
        members(&[word]).next().map(|bit| 64 * at as Element + bit)
    }
}

impl Verifier {
    /// A verifier that has proved the candidate, or else the least wrong position.
    pub fn check(
        candidate: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<Result<Self, Position>> {
        let mut verifier = Self::new(candidate, budget)?;
        let mut least: Option<Position> = None;
        for (heap, &x) in (0..).zip(candidate.elements.iter()).skip(1) {
            if least.as_ref().is_some_and(|wrong| wrong[0] < heap) {
                break;
            }
            verifier.take_in_hand(heap, candidate, heaps, budget)?;
            for level in &mut verifier.levels {
                let clash = level.clash(x).map(|rest| {
                    let mut position = candidate.walk.least_position(rest.into());
                    position.insert(position.partition_point(|&other| other > heap), heap);
                    position
                });
                let fresh = level.stuck.fresh_rests(x, &level.with_a_move);
                let stuck = level.stuck.add(heap, x, &fresh, &candidate.monoid, budget)?;
                least = [least, clash, stuck].into_iter().flatten().min();
            }
        }
        Ok(least.map_or(Ok(verifier), Err))
    }

    fn new(candidate: &Candidate, budget: &Budget) -> Result<Self> {
        let monoid = &candidate.monoid;
        let level = |value| {
            let met_beside = Subsets::by_product(monoid, |x| candidate.value(x) == value, budget)?;
            let with_a_move = vec![0; met_beside.get(ONE).len()];
            Ok(Level { met_beside, with_a_move, stuck: StuckSums::new(candidate, value, budget)? })
        };
        let levels = (0..candidate.cap).map(level).collect::<Result<_>>()?;
        Ok(Self { levels, is_option: vec![false; monoid.order()] })
    }

    /// The element with which the next heap keeps the proved candidate right, if one does.
    /// Otherwise, and after an error, the verifier is left as it was.
    pub fn fit(
        &mut self,
        candidate: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<Option<Element>> {
        let heap = candidate.elements.len() as Heap;
        self.take_in_hand(heap, candidate, heaps, budget)?;
        for x in candidate.monoid.elements() {
            if self.levels.iter().any(|level| level.clash(x).is_some()) {
                continue;
            }
            match self.try_as(heap, x, candidate, budget) {
                Ok(Fit::Right) => return Ok(Some(x)),
                Ok(Fit::PlainlyWrong) => {}
                failure => {
                    self.levels.iter_mut().for_each(|level| level.stuck.remove(heap));
                    failure?;
                }
            }
        }
        Ok(None)
    }

    fn try_as(
        &mut self,
        heap: Heap,
        x: Element,
        proved: &Candidate,
        budget: &Budget,
    ) -> Result<Fit> {
        let mut rests = Vec::new();
        for Level { stuck, with_a_move, .. } in &self.levels {
            budget.tick(with_a_move.len() as u64)?;
            let fresh = stuck.fresh_rests(x, with_a_move);
            if stuck.fails_at_once(x, &fresh) {
                return Ok(Fit::PlainlyWrong);
            }
            rests.push(fresh);
        }
        for (level, fresh) in self.levels.iter_mut().zip(rests) {
            if level.stuck.add(heap, x, &fresh, &proved.monoid, budget)?.is_some() {
                return Ok(Fit::Wrong);
            }
        }
        Ok(Fit::Right)
    }

    fn take_in_hand(
        &mut self,
        heap: Heap,
        Candidate { monoid, elements, .. }: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<()> {
        self.is_option.fill(false);
        heaps.mark_products(heap, monoid, elements, &mut self.is_option, budget)?;
        for Level { met_beside, with_a_move, .. } in &mut self.levels {
            with_a_move.fill(0);
            let mut reads = 2 * monoid.order();
            for (option, _) in (0..).zip(&self.is_option).filter(|(_, is_option)| **is_option) {
                with_a_move.iter_mut().zip(met_beside.get(option)).for_each(|(a, b)| *a |= b);
                reads += with_a_move.len();
            }
            charge(reads, budget)?;
        }
        Ok(())
    }
}

enum Fit {
    Right,
    /// Nothing was added on the way to seeing it.
    PlainlyWrong,
    Wrong,
}
