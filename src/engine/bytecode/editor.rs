//! Carries out the edits of a state's list, several moves at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i8x64, u64x4};

use super::Options;
use super::edits::{Edit, INDICES, ITEMS, Operator, Step, VECTORS, Vector};
use super::ints::Ints;
use super::machine::{self, Stop};
use super::op::Offering;
use super::small::{self, HEADER};

const LANES: usize = 32;
/// How many moves share the work of looking at each step.
const QUEUE: usize = 32;

/// Laid out as a [`SmallState`](small::SmallState) is.
type Lanes = [i8; LANES];

#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Editor {
    /// By vector, then by move.
    vectors: [[Lanes; QUEUE]; VECTORS],
    /// All ones in the lanes that hold an item.
    occupied: Lanes,
    header: Lanes,
    /// `None` if the list is too long, or an item too large.
    len: Option<usize>,
    queued: usize,
    /// Whether some sum has not fitted in a byte. That is slow to recover from, so once is enough.
    has_overflowed: bool,
    /// The results, as [`SmallState`](small::SmallState)s.
    states: [[u64; LANES / 8]; QUEUE],
}

impl Editor {
    #[inline]
    pub fn load(&mut self, list: &[i64]) {
        let len = list.len();
        let fits = HEADER + len <= LANES && list.iter().all(|&item| i8::try_from(item).is_ok());
        let previous =
            std::mem::replace(&mut self.len, (fits && !self.has_overflowed).then_some(len));
        if self.len.is_none() {
            return;
        }
        let mut items = [0; LANES];
        items[HEADER..].iter_mut().zip(list).for_each(|(byte, &item)| *byte = item as i8);
        self.vectors[ITEMS.index()] = [items; QUEUE];
        if previous != self.len {
            let indices = std::array::from_fn(|lane| lane as i8 - HEADER as i8);
            self.vectors[INDICES.index()] = [indices; QUEUE];
            self.occupied = indices.map(|index| -i8::from((0..len as i8).contains(&index)));
            self.header[..HEADER].copy_from_slice(&small::header(len).map(u8::cast_signed));
        }
    }

    /// Drops the moves of a rule that was given up.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.queued = 0;
    }

    /// Queues the edit for these integers, if they suit it. Tells whether they did.
    #[inline(always)]
    pub fn queue<S: Simd>(&mut self, simd: S, edit: &Edit, ints: &Ints) -> bool {
        let Some(len) = self.len else { return false };
        let is_index = |index: i64| usize::try_from(index).is_ok_and(|index| index < len);
        if !edit.indices.iter().all(|index| is_index(ints[*index])) {
            return false;
        }
        for &(to, int) in &edit.spreads {
            let Ok(byte) = ints[int].try_into() else { return false };
            i8x32::splat(simd, byte)
                .store_slice(&mut self.vectors[to.index()][self.queued % QUEUE]);
        }
        self.queued += 1;
        true
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.queued == QUEUE
    }

    /// Offers the queued moves, in order.
    #[inline(always)]
    pub fn flush<S: Simd>(
        &mut self,
        simd: S,
        edit: &Edit,
        offering: Offering,
        options: &mut impl Options,
    ) -> machine::Step {
        let (count, Some(len), Some(last)) = (self.queued, self.len, edit.steps.last()) else {
            return Ok(());
        };
        if std::mem::take(&mut self.queued) == 0 {
            return Ok(());
        }
        let occupied = i8x32::from_slice(simd, &self.occupied);
        // The last move is doubled if it has no partner, so that no stale one can overflow.
        for (to, _) in edit.spreads.iter().filter(|_| count % 2 == 1) {
            self.vectors[to.index()].copy_within(count - 1..count, count);
        }
        for &step in &edit.steps {
            if self.run(simd, step, count) {
                self.has_overflowed = true;
                return Err(Stop::GaveUp);
            }
        }
        let header = i8x32::from_slice(simd, &self.header);
        let mut kept = 0;
        for bytes in &self.vectors[last.to.index()][..count] {
            let items = i8x32::from_slice(simd, bytes) & occupied;
            let chunks: u64x4<S> = (items | header).bitcast();
            self.states[kept % QUEUE] = chunks.to_array().map(u64::from_le);
            kept += usize::from(!items.simd_lt(0).any_true());
        }
        if kept < count && offering.refuses_strays {
            return Err(Stop::GaveUp);
        }
        let states = &mut self.states[..kept];
        if offering.is_bag {
            states.iter_mut().for_each(|state| small::sort(state, len));
        }
        Ok(options.add_small(offering.game, states, small::size(len))?)
    }

    /// Tells whether any of the first `count` moves has overflowed. They are run two at a time.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, step: Step, count: usize) -> bool {
        let (zeros, ones) = (i8x64::splat(simd, 0), i8x64::splat(simd, -1));
        let mut overflows = zeros;
        // The operator is matched once, outside the loop.
        macro_rules! each_move {
            (|$a:ident, $b:ident, $at:pat_param| $result:expr) => {
                for at in (0..count.div_ceil(2).min(QUEUE / 2)).map(|pair| 2 * pair) {
                    let ($a, $b) =
                        (self.vector(simd, step.left, at), self.vector(simd, step.right, at));
                    let $at = at;
                    let result = $result;
                    result
                        .store_slice(self.vectors[step.to.index()][at..at + 2].as_flattened_mut());
                }
            };
        }
        match step.operator {
            Operator::Add => each_move!(|a, b, _| {
                overflows |= (a + b) ^ a.saturating_add(b);
                a + b
            }),
            Operator::Subtract => each_move!(|a, b, _| {
                overflows |= (a - b) ^ a.saturating_sub(b);
                a - b
            }),
            Operator::Min => each_move!(|a, b, _| a.min(b)),
            Operator::Max => each_move!(|a, b, _| a.max(b)),
            Operator::And => each_move!(|a, b, _| a & b),
            Operator::Or => each_move!(|a, b, _| a | b),
            Operator::Xor => each_move!(|a, b, _| a ^ b),
            Operator::Equal => each_move!(|a, b, _| a.simd_eq(b).select(ones, zeros)),
            Operator::Unequal => each_move!(|a, b, _| a.simd_eq(b).select(zeros, ones)),
            Operator::Less => each_move!(|a, b, _| a.simd_lt(b).select(ones, zeros)),
            Operator::AtMost => each_move!(|a, b, _| a.simd_le(b).select(ones, zeros)),
            Operator::Choose(truths) => {
                each_move!(|a, b, at| b ^ ((a ^ b) & self.vector(simd, truths, at)))
            }
        }
        let occupied = i8x32::from_slice(simd, &self.occupied);
        (overflows & occupied.combine(occupied)).simd_ne(0).any_true()
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, vector: Vector, at: usize) -> i8x64<S> {
        i8x64::from_slice(simd, self.vectors[vector.index()][at..at + 2].as_flattened())
    }
}
