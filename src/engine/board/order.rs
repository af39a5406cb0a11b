//! Which option to search first: one that is small, and likely to have the value that is wanted.
//!
//! The weights were tuned on Cram, Node-Kayles and trominoes. They change only the time.

use super::mask::Mask;
use super::moves::Moves;

/// How often a move gave the wanted value, by the move and those around it. Besides finding good
/// moves, it makes the search choose the same ones everywhere, so that its paths meet more often.
pub(super) struct History {
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    successes: u16,
    tries: u16,
    /// The logarithm of how much likelier than at first a success is.
    promise: f32,
}

const CONTEXT_BITS: u32 = 15;
const LENGTH_WEIGHT: f32 = 3.25;
const PROMISE_WEIGHT: f32 = 4.6875;
/// For an option that has been searched before, so that some of its own options are known.
pub(super) const SEARCHED_BONUS: f32 = 1.0;

/// For an option in which this share of the moves look like an earlier one. If half do, it is likely
/// to be symmetric, and to have half as many options as it seems.
#[inline]
pub(super) fn symmetry_bonus(repetition: f32) -> f32 {
    4.0 * (2.0 * repetition).min(1.0).powi(4)
}

impl History {
    pub fn new() -> Self {
        Self { records: vec![Record::default(); 1 << CONTEXT_BITS] }
    }

    /// What a move and its surroundings are counted under.
    #[inline]
    pub fn context<const W: usize>(moves: &Moves<W>, position: Mask<W>, played: usize) -> u16 {
        ((moves.spoils[played] & position).hash(played as u64 + 1) >> (64 - CONTEXT_BITS)) as u16
    }

    #[inline]
    pub fn note(&mut self, context: u16, succeeded: bool) {
        let Record { successes, tries, promise } = &mut self.records[usize::from(context)];
        (*successes, *tries) = (*successes + u16::from(succeeded), *tries + 1);
        if *tries == 1 << 12 {
            (*successes, *tries) = (*successes / 2, *tries / 2);
        }
        // As if four of sixteen earlier tries had succeeded.
        *promise = (f32::from(4 * *successes + 16) / f32::from(*tries + 16)).ln();
    }

    /// Roughly the logarithm of the work that a success will take, in moves of the position.
    #[inline(always)]
    pub fn cost<const W: usize>(
        &self,
        moves: &Moves<W>,
        position: Mask<W>,
        size: u32,
        context: u16,
    ) -> f32 {
        // The expected length of random play, were no move ever to lose a neighbour.
        let share = |one: usize| SHARES[(moves.spoils[one] & position).len().min(63) as usize];
        let length = position.members().map(share).sum::<u32>() as f32 / WHOLE as f32;
        size as f32 + LENGTH_WEIGHT * length
            - PROMISE_WEIGHT * self.records[usize::from(context)].promise
    }
}

const WHOLE: u32 = 4096;
/// The whole, divided by each number.
const SHARES: [u32; 64] = {
    let mut shares = [0; 64];
    let mut count = 1;
    while count < 64 {
        shares[count] = WHOLE / count as u32;
        count += 1;
    }
    shares
};
