//! Chooses a method for each stage of the table, and its sizes.

use fearless_simd::Level;

use super::census::Extent;
use super::moves::Moves;
use super::period::proved_period;
use super::sliced::Sliced;
use super::windows::VECTOR_BITS;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::{Values, Width, with_row};
use crate::engine::heap::Kernel;
use crate::engine::shape::HeapShape;
use crate::language::eval::World;

/// Shorter tables are filled from the definition.
const LEAST_SLICED: usize = 512;
/// Choosing covers takes the square of the number of values, so it stops here.
const MOST_VALUES: u64 = 1 << 13;
/// The bitmaps reach back this far if memory allows, and further once that costs little per heap.
const USUAL_REACH: usize = 1 << 18;

/// The kernel for `shape`, if its moves are splits into two and takes, by not too many amounts.
pub(crate) fn kernel(shape: &HeapShape, level: Level) -> Option<Box<dyn Kernel>> {
    Some(Box::new(SplitKernel::new(Moves::of(shape)?, level)))
}

enum Method {
    Definition,
    Sliced(Box<Sliced>),
    Periodic(usize),
}

struct SplitKernel {
    moves: Moves,
    level: Level,
    method: Method,
    /// The length at which the method is chosen again.
    stage_end: usize,
    /// The waste of the stages before this one.
    earlier_waste: u64,
    /// The width of a window, as the last stage suggests it.
    width: usize,
    /// The largest of the first `surveyed` values.
    largest: u64,
    surveyed: usize,
    seen: MeteredVec<bool>,
}

impl SplitKernel {
    fn new(moves: Moves, level: Level) -> Self {
        Self {
            moves,
            level,
            method: Method::Definition,
            stage_end: 0,
            earlier_waste: 0,
            width: VECTOR_BITS,
            largest: 0,
            surveyed: 0,
            seen: MeteredVec::default(),
        }
    }

    fn largest(&mut self, values: &Values) -> u64 {
        let newest =
            with_row!(values, row => row[self.surveyed..].iter().copied().max().map(Width::wide));
        (self.largest, self.surveyed) = (self.largest.max(newest.unwrap_or(0)), values.len());
        self.largest
    }

    fn start_stage(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        if let Method::Sliced(sliced) = std::mem::replace(&mut self.method, Method::Definition) {
            self.earlier_waste += sliced.waste();
            // Wide blocks make windows cheaper, and the splits inside the block dearer.
            self.width = match sliced.window_work() {
                ..50 => VECTOR_BITS,
                50..1000 => 2 * VECTOR_BITS,
                _ => 4 * VECTOR_BITS,
            };
        }
        let len = values.len();
        self.stage_end = if len < LEAST_SLICED {
            (2 * len).clamp(64, LEAST_SLICED)
        } else {
            len.saturating_mul(4)
        };
        if let Some(period) = proved_period(values, &self.moves, budget)? {
            (self.method, self.stage_end) = (Method::Periodic(period), usize::MAX);
        } else if let Some(extent) = self.extent(values, budget) {
            let sliced = with_row!(values, row => Sliced::new(self.level, row, extent, &self.moves, budget))?;
            self.method = Method::Sliced(Box::new(sliced));
        }
        Ok(())
    }

    /// The sizes for a bit-sliced stage, unless the table is too short for its number of values.
    fn extent(&mut self, values: &Values, budget: &Budget) -> Option<Extent> {
        let (len, largest) = (values.len(), self.largest(values));
        if len < LEAST_SLICED.max(self.moves.least_part) || largest >= MOST_VALUES {
            return None;
        }
        // With room for the values to grow.
        let count = largest as usize + largest as usize / 4 + 8;
        if len * self.moves.amounts.len() < count * count / 64 {
            return None;
        }
        let affordable = (budget.memory_left() / 4).min(1 << 30) / count * 8;
        let reach = USUAL_REACH.max(4 * (len / count)).min(self.stage_end).min(affordable);
        let width = if len < 8 * self.width { VECTOR_BITS } else { self.width };
        Some(Extent { values: count, reach, width })
    }

    fn push_by_definition(&mut self, values: &mut Values, budget: &Budget) -> Result<()> {
        let largest = self.largest(values);
        let value = with_row!(&*values, row => {
            self.moves.value_by_definition(row, largest, &mut self.seen, budget)
        })?;
        values.push(value, budget)
    }
}

impl Kernel for SplitKernel {
    fn extend(&mut self, values: &mut Values, len: usize, world: &World) -> Result<()> {
        let budget = world.budget();
        while values.len() < len {
            budget.report("heaps", values.len() as u64, Some(len as u64));
            if values.len() >= self.stage_end {
                self.start_stage(values, budget)?;
            }
            match &mut self.method {
                Method::Definition => self.push_by_definition(values, budget)?,
                Method::Periodic(period) => {
                    with_row!(values, row => repeat(row, *period, len, budget))?
                }
                Method::Sliced(sliced) => {
                    let fits =
                        with_row!(values, row => sliced.fill_block(row, len, &self.moves, budget))?;
                    // New lists may not help, so each time they wait for more waste than the last.
                    let patience =
                        (self.earlier_waste / 4).max(4 * sliced.renewal_cost() + (1 << 20));
                    if !fits || sliced.waste() > patience {
                        self.stage_end = 0;
                    }
                    if !fits {
                        self.push_by_definition(values, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        "splits into two by finitely many amounts, bit-sliced".to_owned()
    }
}

/// Pushes some more values of a periodic row, up to `len` in all.
fn repeat<T: Width>(
    row: &mut MeteredVec<T>,
    period: usize,
    len: usize,
    budget: &Budget,
) -> Result<()> {
    // Each copy is a whole number of periods, and as long as all before it.
    let start = row.len();
    let end = len.min(start + (1 << 16));
    budget.tick((end - start) as u64)?;
    row.resize(end, T::default(), budget)?;
    let mut done = start;
    while done < end {
        let source = start - period..done.min(start - period + end - done);
        let copied = source.len();
        row.copy_within(source, done);
        done += copied;
    }
    Ok(())
}
