//! The list of windows of each target, and the sizes in a block that it marks.

use fearless_simd::{Level, Simd, dispatch};

use super::bitmaps::Bitmaps;
use super::census::{Census, Class, DISTANT_COST, Extent};
use super::covers::{Cover, Covers};
use super::distant::Distant;
use super::moves::Moves;
use super::planner::{Pick, Planner};
use super::scan::Lane;
use super::windows::{Bits, VECTOR_BITS, Windows};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};

/// Amounts this close together share their windows.
const MOST_SPREAD: usize = 56;
const MOST_WORDS: usize = 4 * VECTOR_BITS / 64;

#[derive(Clone, Copy)]
enum Role {
    /// Part of the target's cover.
    Proof,
    /// Likely to mark sizes for which it has no cover.
    Search,
}

#[derive(Default)]
struct List {
    /// By role.
    windows: [Windows; 2],
    distant: MeteredVec<Distant>,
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
    /// How many windows the planner chose, and how many have been added since.
    pub planned: usize,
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
        let (least, most) = (moves.amounts[0], moves.most_amount());
        let (amounts, shifts) = if most - least <= MOST_SPREAD {
            (vec![most], moves.amounts.iter().map(|amount| (most - amount) as u32).collect())
        } else {
            (moves.amounts.clone(), vec![0])
        };
        let mut lists = Self {
            _small_lists: budget.lease(extent.values * 2048)?,
            by_target: (0..extent.values).map(|_| List::default()).collect(),
            covers: Covers::new(census, extent.values, moves, budget)?,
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
            planned: 0,
        };
        for size in 0..lists.block_len() {
            lists.sizes[size % 2][size / 64] |= 1 << (size % 64);
        }

        lists.fill(census, &Planner::new(census, extent, size_of_val(row), moves), budget)?;
        Ok(lists)
    }

    fn fill(&mut self, census: &Census, planner: &Planner, budget: &Budget) -> Result<()> {
        // The more frequent its partner, the more a window marks, and the sooner a list can stop.
        let partners = census.by_share(self.extent.values);
        for target in 0..self.extent.values {
            budget.tick(self.extent.values as u64)?;
            let (cover, search) = planner.plan(target, &self.covers);
            self.add(target, Role::Search, &search, budget)?;
            if cover != Cover::None {
                self.covers.adopt(target, cover);
                let proof: Vec<_> = partners
                    .iter()
                    .flat_map(|partner| Class::both(partner ^ target))
                    .filter(|&class| self.covers.includes(target, class))
                    .map(|class| Pick {
                        parts: census.heaps(class),
                        partner: class.value() ^ target,
                    })
                    .collect();
                self.add(target, Role::Proof, &proof, budget)?;
            }
        }
        self.planned = std::mem::take(&mut self.added);
        Ok(())
    }

    fn add(&mut self, target: usize, role: Role, picks: &[Pick], budget: &Budget) -> Result<()> {
        let List { windows, distant } = &mut self.by_target[target];
        let count = picks.iter().map(|pick| pick.parts.len()).sum::<usize>() * self.amounts.len();
        let (windows, blank) = (&mut windows[role as usize], self.bitmaps.blank());
        let self_paired_from = if target == 0 { self.self_paired_from } else { usize::MAX };
        budget.tick(count as u64)?;
        windows.reserve(count, budget)?;
        for &Pick { parts, partner } in picks {
            for amount in &self.amounts {
                for &part in parts.iter() {
                    match self
                        .bitmaps
                        .place(partner, part + amount)
                        .filter(|_| part < self_paired_from)
                    {
                        Some(place) => windows.push(place, blank, budget)?,
                        None => distant.push(Distant { part, lag: part + amount }, budget)?,
                    }
                }
            }
        }
        self.added += count;
        Ok(())
    }

    /// Keeps the window that would have saved a scan, unless it would be a slow one.
    pub fn add_witness(
        &mut self,
        target: usize,
        part: usize,
        partner: usize,
        budget: &Budget,
    ) -> Result<()> {
        if part + self.amounts[self.amounts.len() - 1] > self.extent.reach {
            return Ok(());
        }
        self.add(target, Role::Search, &[Pick { parts: &[part], partner }], budget)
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
                for group in 0..self.covers.users(class).len() {
                    let mut users = self.covers.users(class)[group];
                    while users != 0 {
                        let target = 64 * group + users.trailing_zeros() as usize;
                        self.add(
                            target,
                            Role::Proof,
                            &[Pick { parts: &[heap], partner: class.value() ^ target }],
                            budget,
                        )?;
                        users &= users - 1;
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
                work += DISTANT_COST;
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
        for (windows, wanted) in list.windows.iter().zip([&all, &uncovered]) {
            work += windows.add_to(simd, view, &mut marks, &self.shifts, wanted);
        }
        marks.smeared(simd, &self.shifts).store(words);
        work
    }
}
