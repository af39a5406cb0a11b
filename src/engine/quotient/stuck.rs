//! Finds the sums that are said to have more than some value, and have no move to it.
//!
//! Call a sum *stuck beside* `z` if, with a rest whose element is `z`, it is said to have a higher
//! value, and no move within it reaches this one. `X + h` is stuck beside `z` just when `X` is stuck
//! beside `z h`, and `h` beside `z X`. That needs only the element of `X`, so it is enough to find
//! the pairs of elements `(x, z)` that some stuck sum has. None may have `z = 1`.

use super::candidate::{Candidate, Capped};
use super::heaps::Heap;
use super::monoid::{Element, Monoid, ONE, charge};
use super::subsets::{Subsets, has, members};
use super::walk::Position;
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};

pub(super) struct StuckSums {
    /// By element: the rests beside which some sum that has it is stuck, and those beside which
    /// its value is too low for that.
    stuck_beside: Subsets,
    /// The stuck pairs by their product, which adding a heap keeps, in the order of their least sums.
    trails: Vec<Vec<Stuck>>,
    /// How many there are.
    pairs: usize,
    lease: Lease,
}

/// The least sum with the element `x` that is stuck beside `rest`.
#[derive(Clone, Copy)]
struct Stuck {
    x: Element,
    rest: Element,
    greatest: Heap,
    /// The sum without its greatest heap, by its place in the trail, or [`EMPTY`].
    others: u32,
}

const EMPTY: u32 = u32::MAX;

impl StuckSums {
    pub fn new(candidate: &Candidate, value: Capped, budget: &Budget) -> Result<Self> {
        let monoid = &candidate.monoid;
        Ok(Self {
            stuck_beside: Subsets::by_product(monoid, |x| candidate.value(x) <= value, budget)?,
            trails: vec![Vec::new(); monoid.order()],
            pairs: 0,
            lease: Lease::default(),
        })
    }

    /// The rests beside which a heap is stuck, less those where an earlier sum can stand in for it.
    pub fn fresh_rests(&self, x: Element, with_a_move: &[u64]) -> Vec<u64> {
        let known = self.stuck_beside.get(x);
        let mut fresh: Vec<u64> = with_a_move.iter().zip(known).map(|(a, b)| !(a | b)).collect();
        self.stuck_beside.trim(&mut fresh);
        fresh
    }

    /// Whether a sum with one copy of the heap is stuck alone, which is quick to see.
    pub fn fails_at_once(&self, x: Element, fresh: &[u64]) -> bool {
        members(fresh).any(|rest| rest == ONE || has(self.stuck_beside.get(rest), x))
    }

    /// Finds the pairs that copies of `heap` bring, and gives the least sum that is stuck alone.
    pub fn add(
        &mut self,
        heap: Heap,
        y: Element,
        fresh: &[u64],
        monoid: &Monoid,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        if fresh.iter().all(|&word| word == 0) {
            return Ok(None);
        }
        let (times_y, mut least, mut totals) = (monoid.row(y), None, Vec::new());
        let divided = Preimages::of(times_y);
        let is_fresh: Vec<bool> = monoid.elements().map(|rest| has(fresh, rest)).collect();
        charge(4 * monoid.order(), budget)?;
        for rest in members(fresh) {
            let total = usize::from(times_y[usize::from(rest)]);
            totals.push(total);
            self.trails[total].push(Stuck { x: y, rest, greatest: heap, others: EMPTY });
            self.pairs += 1;
            self.stuck_beside.insert(y, rest);
        }
        if has(fresh, ONE) {
            return Ok(Some(vec![heap]));
        }
        totals.sort_unstable();
        totals.dedup();
        for total in totals {
            let (trail, mut others, mut reads) = (&mut self.trails[total], 0, 0);
            'trail: while let Some(&Stuck { x: before, rest: outer, .. }) = trail.get(others) {
                let (x, times_before) = (times_y[usize::from(before)], monoid.row(before));
                let rests = divided.get(outer);
                reads += 2 + 2 * rests.len();
                for &rest in rests {
                    if !has(self.stuck_beside.get(x), rest)
                        && is_fresh[usize::from(times_before[usize::from(rest)])]
                    {
                        trail.push(Stuck { x, rest, greatest: heap, others: others as u32 });
                        self.pairs += 1;
                        self.stuck_beside.insert(x, rest);
                        if rest == ONE {
                            least = least.into_iter().chain([last_sum(trail)]).min();
                            break 'trail;
                        }
                    }
                }
                others += 1;
            }
            charge(reads, budget)?;
            self.lease.cover(2 * size_of::<Stuck>() * self.pairs, budget)?;
        }
        Ok(least)
    }

    /// Undoes [`StuckSums::add`].
    pub fn remove(&mut self, heap: Heap) {
        for trail in &mut self.trails {
            while let Some(&Stuck { x, rest, .. }) = trail.last().filter(|it| it.greatest == heap) {
                self.stuck_beside.remove(x, rest);
                trail.pop();
                self.pairs -= 1;
            }
        }
    }
}

fn last_sum(trail: &[Stuck]) -> Position {
    let sums = std::iter::successors(trail.last(), |stuck| trail.get(stuck.others as usize));
    sums.map(|stuck| stuck.greatest).collect()
}

/// For a map from elements to elements, those that it takes to each.
struct Preimages {
    starts: Vec<u16>,
    sources: Vec<Element>,
}

impl Preimages {
    fn of(map: &[Element]) -> Self {
        let mut starts = vec![0; map.len() + 1];
        map.iter().for_each(|&image| starts[usize::from(image)] += 1);
        (1..starts.len()).for_each(|image| starts[image] += starts[image - 1]);
        let mut sources = vec![ONE; map.len()];
        for (source, &image) in map.iter().enumerate().rev() {
            starts[usize::from(image)] -= 1;
            sources[usize::from(starts[usize::from(image)])] = source as Element;
        }
        Self { starts, sources }
    }

    #[inline]
    fn get(&self, image: Element) -> &[Element] {
        let image = usize::from(image);
        &self.sources[usize::from(self.starts[image])..usize::from(self.starts[image + 1])]
    }
}
