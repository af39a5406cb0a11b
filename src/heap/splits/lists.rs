//! The list of windows of each target, and the sizes in a block that it marks.

use fearless_simd::{Level, Simd, dispatch};

use super::bitmaps::Bitmaps;
use super::census::{Census, Class, Extent};
use super::covers::Covers;
use super::distant::Distant;
use super::moves::Moves;
use super::scan::Lane;
use super::windows::{Bits, VECTOR_BITS, Windows};
use crate::error::Result;
use crate::limits::{Budget, Lease, MeteredVec};

/// Amounts this close together share their windows.
const MOST_SPREAD: usize = 56;
/// A list that only searches is long enough once it should mark each size this many times.
const HITS_WANTED: f64 = 12.0;
const LONGEST_SEARCH: usize = 8192;
pub(super) const MOST_WORDS: usize = 4 * VECTOR_BITS / 64;

#[derive(Default)]
struct List {
    /// The windows of the target's cover.
    proof: Windows,
    /// Those of its cover that must be read from the table.
    distant: MeteredVec<Distant>,
    /// Windows that are likely to mark the sizes for which it has no cover.
    search: Windows,
}

struct Source {
    partner: usize,
    is_distant: bool,
}

impl Source {
    fn best_first(census: &Census, values: usize) -> Vec<Self> {
        let mut sources: Vec<_> = (0..values)
            .filter(|&partner| census.share(partner) > 0.0)
            .flat_map(|partner| [false, true].map(|is_distant| Self { partner, is_distant }))
            .collect();
        let worth = |source: &Self| {
            census.share(source.partner)
                / if source.is_distant { super::census::DISTANT_COST as f64 } else { 1.0 }
        };
        sources.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        sources
    }
}

pub(super) struct Lists {
    by_target: Vec<List>,
    pub covers: Covers,
    bitmaps: Bitmaps,
    extent: Extent,
    /// The amounts that have windows of their own.
    amounts: Vec<usize>,
    /// How far below those each amount is.
    shifts: Vec<u32>,
    least_part: usize,
    /// By value: no heap from here on has it, so far.
    ends: Vec<usize>,
    /// The first heap of the current block.
    start: usize,
    /// The sizes in a block: those of the parity of `start`, and the others.
    sizes: [[u64; MOST_WORDS]; 2],
    /// A window for a heap from here on may pair it with itself.
    self_paired_from: usize,
    /// How many windows have been added since the census.
    pub added: usize,
    _small_lists: Lease,
}

impl Lists {
    /// For blocks from the heap `row.len()` on.
    pub fn new<T: Lane>(
        row: &[T],
        census: &Census,
        extent: Extent,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let (least, most) = (moves.amounts[0], moves.amounts[moves.amounts.len() - 1]);
        let (amounts, shifts) = if most - least <= MOST_SPREAD {
            (vec![most], moves.amounts.iter().map(|amount| (most - amount) as u32).collect())
        } else {
            (moves.amounts.clone(), vec![0])
        };
        let mut lists = Self {
            _small_lists: budget.lease(extent.values * 2048)?,
            by_target: (0..extent.values).map(|_| List::default()).collect(),
            covers: Covers::choose(census, extent.values, size_of_val(row), moves, budget)?,
            bitmaps: Bitmaps::new(row, moves.least_part, extent, budget)?,
            extent,
            amounts,
            shifts,
            least_part: moves.least_part,
            ends: (0..extent.values).map(|value| census.end(value)).collect(),
            start: row.len(),
            sizes: [[0; MOST_WORDS]; 2],
            self_paired_from: row.len().saturating_sub(most) / 2,
            added: 0,
        };
        for size in 0..lists.block_len() {
            lists.sizes[size % 2][size / 64] |= 1 << (size % 64);
        }

        // The more frequent its partner, the more a window marks.
        let partners = census.by_frequency();
        let sources = Source::best_first(census, extent.values);
        for target in 0..extent.values {
            lists.fill_proof(target, &partners, census, budget)?;
            lists.fill_search(target, &sources, census, moves, budget)?;
        }
        lists.added = 0;
        Ok(lists)
    }

    fn fill_proof(
        &mut self,
        target: usize,
        partners: &[usize],
        census: &Census,
        budget: &Budget,
    ) -> Result<()> {
        for class in partners.iter().flat_map(|partner| Class::both(partner ^ target)) {
            if self.covers.includes(target, class) {
                budget.tick(census.heaps(class).len() as u64 + 1)?;
                for &part in census.heaps(class) {
                    self.add_to_proof(target, part, class.value() ^ target, budget)?;
                }
            }
        }
        Ok(())
    }

    fn fill_search(
        &mut self,
        target: usize,
        sources: &[Source],
        census: &Census,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<()> {
        // By the parity of the heap that is split.
        let mut hits_wanted = [0, 1]
            .map(|heap| if self.covers.is_complete(target, heap) { 0.0 } else { HITS_WANTED });
        let odd_amounts = moves.amounts.iter().filter(|&amount| amount % 2 == 1).count();
        let amounts = [moves.amounts.len() - odd_amounts, odd_amounts].map(|count| count as f64);
        // The windows of later heaps look at old ones, whose values may be quite different.
        let newest = self.start / 4;
        let most_added = self.added + LONGEST_SEARCH;
        for (source, class) in sources
            .iter()
            .flat_map(|source| Class::both(source.partner ^ target).map(|class| (source, class)))
        {
            if hits_wanted.iter().all(|&hits| hits <= 0.0) || self.added >= most_added {
                break;
            }
            let partner = class.value() ^ target;
            let frequency = |parity| census.frequency(Class::new(partner, parity ^ class.parity()));
            let hits =
                [0, 1].map(|heap| amounts[0] * frequency(heap) + amounts[1] * frequency(heap ^ 1));
            let heaps = census.heaps(class);
            let (near, distant) = heaps.split_at(heaps.partition_point(|&heap| {
                heap + self.amounts[self.amounts.len() - 1] <= self.extent.reach
            }));
            let heaps = if source.is_distant { distant } else { near };
            budget.tick(heaps.len().min(LONGEST_SEARCH) as u64 + 1)?;
            for &part in heaps.iter().take(most_added - self.added) {
                let helps = (0..2).any(|heap| hits_wanted[heap] > 0.0 && hits[heap] > 0.0);
                if !helps || part > newest {
                    break;
                }
                if source.is_distant {
                    self.add_to_proof(target, part, partner, budget)?;
                } else {
                    self.add_to_search(target, part, partner, budget)?;
                }
                // The window of a heap below the width is partly in the block, where it is blind.
                if part >= self.extent.width {
                    (0..2).for_each(|heap| hits_wanted[heap] -= hits[heap]);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn may_pair_with_itself(&self, target: usize, part: usize) -> bool {
        target == 0 && part >= self.self_paired_from
    }

    #[inline]
    fn add_to_proof(
        &mut self,
        target: usize,
        part: usize,
        partner: usize,
        budget: &Budget,
    ) -> Result<()> {
        let is_plain = !self.may_pair_with_itself(target, part);
        let list = &mut self.by_target[target];
        for lag in self.amounts.iter().map(|amount| part + amount) {
            match self.bitmaps.place(partner, lag).filter(|_| is_plain) {
                Some(place) => list.proof.push(place, self.bitmaps.blank(), budget)?,
                None => list.distant.push(Distant { part, lag }, budget)?,
            }
            self.added += 1;
        }
        Ok(())
    }

    /// Adds the window of the heap `part` on the value `partner`, unless it would be a slow one.
    #[inline]
    pub fn add_to_search(
        &mut self,
        target: usize,
        part: usize,
        partner: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let before = self.added;
        if !self.may_pair_with_itself(target, part) {
            for amount in &self.amounts {
                if let Some(place) = self.bitmaps.place(partner, part + amount) {
                    self.by_target[target].search.push(place, self.bitmaps.blank(), budget)?;
                    self.added += 1;
                }
            }
        }
        Ok(self.added > before)
    }

    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// How many sizes a window still covers after it has been shifted.
    pub fn block_len(&self) -> usize {
        self.extent.width - (7 + self.shifts[0] as usize).next_multiple_of(8)
    }

    /// Moves on from a block that `row` has just completed.
    pub fn next_block<T: Lane>(&mut self, row: &[T], budget: &Budget) -> Result<()> {
        self.bitmaps.push_block(&row[self.start..]);
        for heap in std::mem::replace(&mut self.start, row.len())..row.len() {
            let class = Class::of(heap, row);
            self.ends[class.value()] = heap + 1;
            if self.covers.is_used(class) {
                budget.tick(self.extent.values as u64)?;
                for target in 0..self.extent.values {
                    if self.covers.includes(target, class) {
                        self.add_to_proof(target, heap, class.value() ^ target, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Sets a bit in `words` for sizes in the block that have a split of value `target` into heaps
    /// below the block: for all such sizes, where the list is complete. Gives the work, in windows.
    pub fn mark<T: Lane>(
        &self,
        level: Level,
        target: usize,
        row: &[T],
        words: &mut [u64],
    ) -> usize {
        let list = &self.by_target[target];
        let (mut distant, mut work) = ([0; MOST_WORDS], list.distant.len());
        for &window in list.distant.iter() {
            let (marks, known) = (&mut distant[..words.len()], &row[..self.start]);
            let partner = row[window.part].wide() ^ target as u64;
            // Most such windows have long since passed the last heap of their partner.
            if self.ends[partner as usize] + window.lag > self.start {
                dispatch!(level, simd => window.mark(simd, known, self.least_part, partner, marks));
                work += 8;
            }
        }
        work + self.mark_from_bitmaps(level, target, &distant, words)
    }

    fn mark_from_bitmaps(
        &self,
        level: Level,
        target: usize,
        distant: &[u64],
        words: &mut [u64],
    ) -> usize {
        match self.extent.width / VECTOR_BITS {
            1 => dispatch!(level, simd => self.unite::<_, 1>(simd, target, distant, words)),
            2 => dispatch!(level, simd => self.unite::<_, 2>(simd, target, distant, words)),
            _ => dispatch!(level, simd => self.unite::<_, 4>(simd, target, distant, words)),
        }
    }

    #[inline(always)]
    fn unite<S: Simd, const N: usize>(
        &self,
        simd: S,
        target: usize,
        distant: &[u64],
        words: &mut [u64],
    ) -> usize {
        let (mut all, mut uncovered) = (Bits::<S, N>::empty(simd), Bits::empty(simd));
        for (offset, sizes) in self.sizes.iter().enumerate() {
            all.add(&Bits::load(simd, sizes));
            if !self.covers.is_complete(target, self.start + offset) {
                uncovered.add(&Bits::load(simd, sizes));
            }
        }
        let (list, view) = (&self.by_target[target], self.bitmaps.view());
        let (mut marks, mut work) = (Bits::load(simd, distant), 0);
        for (windows, wanted) in [(&list.proof, &all), (&list.search, &uncovered)] {
            work += windows.add_to(simd, view, &mut marks, &self.shifts, wanted);
        }
        marks.smeared(simd, &self.shifts).store(words);
        work
    }
}
