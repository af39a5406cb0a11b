//! Runs loops: each active row is dealt a new row for each of its turns.

use fearless_simd::i64x8;
use fearless_simd::prelude::*;

use super::KeySink;
use super::machine::{ActiveRows, BLOCK, Cells, Machine, Step, Stop, blocks, require};
use super::op::{BitTest, Column, Count, Limit, Nest, ROW_NUMBERS, ROWS, Sieve};
use crate::language::eval::World;

/// Most loops have no more turns than this, and are dealt with no branch on their length.
const SHORT: usize = 2 * BLOCK;

/// How far the dealing has come.
#[derive(Default)]
struct Progress {
    /// Among the active rows.
    parent: usize,
    turns: u64,
}

/// The new rows so far.
struct Dealt<'a> {
    counters: &'a mut Cells,
    parents: &'a mut Cells,
    len: usize,
}

impl Dealt<'_> {
    /// Writes a whole vector of rows, from so many after the last.
    #[inline(always)]
    fn write<S: Simd>(&mut self, after: usize, counters: i64x8<S>, parent: usize) {
        let at = (self.len + after) % ROWS;
        counters.store_slice(&mut self.counters.0[at..at + BLOCK]);
        i64x8::splat(counters.simd, parent as i64).store_slice(&mut self.parents.0[at..at + BLOCK]);
    }

    /// These three tell whether there was room for all the turns.
    #[inline(always)]
    fn add_few<S: Simd>(&mut self, counters: i64x8<S>, count: usize, parent: usize) -> bool {
        let has_room = self.len <= ROWS - SHORT;
        if has_room {
            self.write(0, counters, parent);
            self.write(BLOCK, counters + BLOCK as i64, parent);
            self.len += count;
        }
        has_room
    }

    /// Goes on from the turn `done`, which it keeps for the next call.
    #[inline(always)]
    fn add_many<S: Simd>(
        &mut self,
        counters: i64x8<S>,
        count: u64,
        done: &mut u64,
        parent: usize,
    ) -> bool {
        while *done < count {
            if self.len == ROWS {
                return false;
            }
            self.write(0, counters + *done as i64, parent);
            let taken = (count - *done).min(BLOCK.min(ROWS - self.len) as u64);
            (self.len, *done) = (self.len + taken as usize, *done + taken);
        }
        *done = 0;
        true
    }

    #[inline(always)]
    fn add_bits(&mut self, mut bits: u64, parent: usize) -> bool {
        let has_room = self.len + bits.count_ones() as usize <= ROWS;
        while has_room && bits != 0 {
            self.counters.0[self.len % ROWS] = bits.trailing_zeros().into();
            self.parents.0[self.len % ROWS] = parent as i64;
            (self.len, bits) = (self.len + 1, bits & (bits - 1));
        }
        has_room
    }
}

impl Count {
    /// Deals rows until no more fit, or the active ones are done. `columns` has all that it reads.
    #[inline(always)]
    fn deal<S: Simd>(
        &self,
        simd: S,
        columns: &[Cells],
        active: &[u8],
        progress: &mut Progress,
        mut dealt: Dealt,
    ) -> Step<usize> {
        let (firsts, ends, short_by) = (&columns[self.first], &columns[self.end], self.short_by);
        let counting = columns[ROW_NUMBERS].load(simd, 0);
        let mut parents = &active[progress.parent..];
        // Each kind of loop has its own copy of this, which then stays in registers.
        macro_rules! while_there_is_room {
            (|$row:ident, $first:ident, $gap:ident| $has_fitted:expr) => {
                while let [row, later @ ..] = parents {
                    let ($row, $first) = (usize::from(*row), firsts.0[usize::from(*row)]);
                    let last = ends.0[$row].checked_sub(short_by).ok_or(Stop::GaveUp)?;
                    let $gap = last.wrapping_sub($first) as u64;
                    if $first <= last && !$has_fitted {
                        break;
                    }
                    parents = later;
                }
            };
        }
        match &self.sieve {
            Some(sieve) => while_there_is_room!(|row, first, gap| {
                dealt.add_bits(sieve.passed(columns, row, first, gap)?, row)
            }),
            None => while_there_is_room!(|row, first, gap| if gap < SHORT as u64 {
                dealt.add_few(counting + first, gap as usize + 1, row)
            } else {
                require(gap < self.most)?;
                dealt.add_many(counting + first, gap + 1, &mut progress.turns, row)
            }),
        }
        progress.parent = active.len() - parents.len();
        Ok(dealt.len)
    }
}

impl Limit {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, columns: &mut [Cells], to: Column, rows: usize) -> Step {
        const LARGE: i64 = 1 << 61;
        let (mut excess, negates) = (i64x8::splat(simd, 0), self.sign >> 1);
        for at in blocks(rows) {
            let (first, last) =
                (columns[self.ends[0]].load(simd, at), columns[self.ends[1]].load(simd, at));
            let (other, active) =
                (columns[self.other].load(simd, at), columns[self.active].load(simd, at));
            excess |= ((first + LARGE) | (last + LARGE) | (other + LARGE)) & active;
            let end = (other ^ negates) - negates + self.constant;
            let end = if self.is_lower { first.max(end) } else { last.min(end) };
            end.store_slice(&mut columns[to].0[at..at + BLOCK]);
        }
        require((excess & -(2 * LARGE)).simd_eq(0).all_true())
    }
}

impl Sieve {
    /// A bit for each turn of a row that passes the tests.
    #[inline(always)]
    fn passed(&self, columns: &[Cells], row: usize, first: i64, gap: u64) -> Step<u64> {
        require(self.lowest <= first && first.wrapping_add_unsigned(gap) <= self.highest)?;
        let mut bits = u64::MAX >> (63 - gap) << first;
        for &BitTest { mask, offset, is_set } in &self.tests {
            let mask = if is_set { columns[mask].0[row] } else { !columns[mask].0[row] };
            bits &= if offset < 0 { mask << -offset } else { mask >> offset } as u64;
        }
        Ok(bits)
    }
}

impl Nest {
    /// Sets up the next rows, and tells how many there are.
    #[inline(always)]
    fn deal<S: Simd>(
        &self,
        simd: S,
        columns: &mut [Cells],
        active: &ActiveRows,
        progress: &mut Progress,
    ) -> Step<usize> {
        let (earlier, own) = columns.split_at_mut(self.counter);
        let [counters, parents, in_use] = own.first_chunk_mut().expect("it has three columns");
        let len = if let Some(count) = &self.count {
            let dealt = Dealt { counters, parents, len: 0 };
            count.deal(simd, earlier, &active.rows[..active.len], progress, dealt)?
        } else {
            parents.0.iter_mut().zip(active.iter()).for_each(|(to, row)| *to = row as i64);
            progress.parent = active.len;
            active.len
        };
        for at in blocks(len) {
            let is_dealt = earlier[ROW_NUMBERS].load(simd, at).simd_lt(len as i64);
            is_dealt.to_vector().store_slice(&mut in_use.0[at..at + BLOCK]);
        }
        Ok(len)
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn nest<S: Simd>(
        &mut self,
        simd: S,
        nest: &Nest,
        rows: usize,
        world: &World,
        sink: &mut dyn KeySink,
    ) -> Step {
        let (mut active, mut progress) = (ActiveRows::NONE, Progress::default());
        active.find(simd, &self.columns[nest.active], rows);
        while progress.parent < active.len {
            let len = simd.vectorize(
                #[inline(always)]
                || nest.deal(simd, &mut self.columns, &active, &mut progress),
            )?;
            if len > 0 {
                self.run(simd, &nest.body, len, world, sink)?;
            }
        }
        Ok(())
    }
}
