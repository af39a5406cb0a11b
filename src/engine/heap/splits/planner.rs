//! Decides what goes into each target's list, by weighing windows against the scans that they save.
//!
//! Costs are in windows, each shared among the sizes of a block. A window marks a size about as
//! often as its partner value occurs. A list that only searches takes the best windows first, until
//! the next would cost more than it saves. A cover is chosen if it is cheaper still.

use super::census::{Census, Class, DISTANT_COST, Extent, LATEST_QUARTER, QUARTERS};
use super::covers::{Cover, Covers};
use super::moves::Moves;
use crate::base::arrange::Arrange;

/// Looking for a value among the splits with a part inside the block.
const TEST_COST: f64 = 12e3;
/// Scanning for a value that some split has.
const SCAN_COST: f64 = 2e5;
/// Scanning for a value that no split has, for each byte of the table.
const FULL_SCAN_COST: f64 = 5.0;
/// Values come in clusters and drift, so a window marks fewer new sizes than chance would have it.
const TRUST: f64 = 0.4;
/// The share of heaps that are taken to need even the largest target.
const LEAST_DEMAND: f64 = 0.002;
/// Windows on the same two values tend to mark the same sizes, so variety is worth more.
const MOST_PER_SOURCE: usize = 16;
const LONGEST_SEARCH: usize = 1 << 14;

/// Where some windows may come from: the heaps in one part of the table that pair with `partner`.
#[derive(Clone, Copy)]
struct Source {
    partner: usize,
    quarter: usize,
    is_distant: bool,
    /// The chances that the window of an even heap marks an even size and an odd one.
    hits: [f64; 2],
}

impl Source {
    fn new(
        census: &Census,
        moves: &Moves,
        partner: usize,
        quarter: usize,
        is_distant: bool,
    ) -> Self {
        // The later a heap, the earlier the heaps that its window looks at.
        let frequency =
            |parity| census.frequency(Class::new(partner, parity), LATEST_QUARTER - quarter);
        let odd = moves.amounts.iter().filter(|&amount| amount % 2 == 1).count() as f64;
        let even = moves.amounts.len() as f64 - odd;
        let hits = [0, 1].map(|size| {
            let expected = even * frequency(size) + odd * frequency(size ^ 1);
            TRUST * expected / (1.0 + expected)
        });
        Self { partner, quarter, is_distant, hits }
    }

    fn cost(self) -> f64 {
        if self.is_distant { DISTANT_COST as f64 } else { 1.0 }
    }

    fn worth(self) -> f64 {
        self.hits[0].max(self.hits[1]) / self.cost()
    }
}

/// The chances that a size needs the target and is still unmarked.
#[derive(Clone, Copy)]
struct Misses {
    by_windows: f64,
    /// Even with the splits that have a part inside the block.
    altogether: f64,
}

impl Misses {
    fn cost(self) -> f64 {
        self.by_windows * TEST_COST + self.altogether * SCAN_COST
    }
}

/// The windows of some heaps, all on the bitmap of `partner`.
pub(super) struct Pick<'a> {
    pub parts: &'a [usize],
    pub partner: usize,
}

pub(super) struct Planner<'a> {
    census: &'a Census,
    width: usize,
    /// Best first.
    sources: Vec<Source>,
    /// By target: the share of the heaps whose value is at least that.
    demand: Vec<f64>,
    full_scan_cost: f64,
}

impl<'a> Planner<'a> {
    pub fn new(census: &'a Census, extent: Extent, table_bytes: usize, moves: &Moves) -> Self {
        let mut sources = Vec::new();
        for (quarter, is_distant) in
            (0..QUARTERS).flat_map(|quarter| [(quarter, false), (quarter, true)])
        {
            if census.has_heaps(quarter, is_distant) {
                let source = |partner| Source::new(census, moves, partner, quarter, is_distant);
                sources
                    .extend((0..extent.values).map(source).filter(|source| source.worth() > 0.0));
            }
        }
        sources.arrange_by(|a, b| b.worth().total_cmp(&a.worth()));

        let mut demand = vec![LEAST_DEMAND; extent.values + 1];
        for value in (0..extent.values).rev() {
            demand[value] = demand[value + 1] + census.share(value);
        }
        Self {
            census,
            width: extent.width,
            sources,
            demand,
            full_scan_cost: FULL_SCAN_COST * (table_bytes * moves.amounts.len()) as f64,
        }
    }

    /// The cheapest cover for `target`, with windows that search for what it leaves out.
    pub fn plan(&self, target: usize, covers: &Covers) -> (Cover, Vec<Pick<'a>>) {
        let (mut best, mut least_cost) = ((Cover::None, Vec::new()), f64::INFINITY);
        for (cover, cover_cost) in covers.offers(target) {
            let scope = covers.scope(cover);
            let uncovered = Class::both(target).into_iter().filter(|class| !scope[class.parity()]);
            let full_scans: f64 =
                uncovered.map(|class| self.census.frequency(class, LATEST_QUARTER) / 2.0).sum();
            let fixed_cost = cover_cost + full_scans * self.full_scan_cost;
            if fixed_cost < least_cost {
                let (picks, search_cost) = self.search(target, scope);
                if fixed_cost + search_cost < least_cost {
                    (best, least_cost) = ((cover, picks), fixed_cost + search_cost);
                }
            }
        }
        best
    }

    /// The windows for the sizes outside `scope`, and what they and their misses cost.
    fn search(&self, target: usize, scope: [bool; 2]) -> (Vec<Pick<'a>>, f64) {
        let (mut picks, mut spent) = (Vec::new(), 0.0);
        let mut misses = scope.map(|is_covered| {
            let chance = if is_covered { 0.0 } else { self.demand[target] / 2.0 };
            Misses { by_windows: chance, altogether: chance }
        });
        let loss = |misses: &[Misses; 2]| misses[0].cost() + misses[1].cost();
        for &source in &self.sources {
            if source.worth() * loss(&misses) < 1.0 || spent >= LONGEST_SEARCH as f64 {
                break;
            }
            for class in Class::both(source.partner ^ target) {
                let parts = self.census.heaps_in(class, source.quarter, source.is_distant);
                let parts = &parts[..parts.len().min(MOST_PER_SOURCE)];
                let hits = [0, 1].map(|size| source.hits[size ^ class.parity()]);
                let worthwhile = parts
                    .iter()
                    .take_while(|&&part| self.try_window(part, source, hits, &mut misses));
                let parts = &parts[..worthwhile.count()];
                if !parts.is_empty() {
                    spent += parts.len() as f64 * source.cost();
                    picks.push(Pick { parts, partner: source.partner });
                }
            }
        }
        (picks, spent + loss(&misses))
    }

    /// Whether the window of `part` saves more than it costs. If so, lowers `misses`.
    #[inline]
    fn try_window(
        &self,
        part: usize,
        source: Source,
        hits: [f64; 2],
        misses: &mut [Misses; 2],
    ) -> bool {
        if hits[0] * misses[0].cost() + hits[1] * misses[1].cost() < source.cost() {
            return false;
        }
        // The window of a heap below the width is partly in the block, and blind there.
        let sighted = if part < self.width { part as f64 / self.width as f64 } else { 1.0 };
        for (misses, hit) in misses.iter_mut().zip(hits) {
            misses.by_windows *= 1.0 - hit * sighted;
            misses.altogether *= 1.0 - hit;
        }
        true
    }
}
