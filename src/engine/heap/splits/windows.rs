//! Unions of windows: the innermost loop of the kernel.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::bitmaps::Place;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// The bits in one vector.
pub(super) const VECTOR_BITS: usize = 512;
/// How many windows a chunk has for each bit of a byte.
const DEPTH: usize = 2;
/// The fewest chunks that are worth shifting and checking.
const LEAST_BATCH: usize = 4;

/// A bit for each size in a block, and a few to spare, in `N` vectors.
#[derive(Clone, Copy)]
pub(super) struct Bits<S: Simd, const N: usize>([u64x8<S>; N]);

impl<S: Simd, const N: usize> Bits<S, N> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self([u64x8::splat(simd, 0); N])
    }

    #[inline(always)]
    pub fn load(simd: S, words: &[u64]) -> Self {
        let mut bits = Self::empty(simd);
        for (vector, words) in bits.0.iter_mut().zip(words[..8 * N].chunks_exact(8)) {
            *vector = u64x8::from_slice(simd, words);
        }
        bits
    }

    #[inline(always)]
    pub fn store(self, words: &mut [u64]) {
        for (vector, words) in self.0.iter().zip(words[..8 * N].chunks_exact_mut(8)) {
            vector.store_slice(words);
        }
    }

    #[inline(always)]
    fn add_bytes(&mut self, simd: S, bytes: &[u8]) {
        for (vector, bytes) in self.0.iter_mut().zip(bytes[..64 * N].chunks_exact(64)) {
            let words: u64x8<S> = u8x64::from_slice(simd, bytes).bitcast();
            *vector |= if cfg!(target_endian = "big") { words.swap_bytes() } else { words };
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for index in 0..N {
            self.0[index] |= other.0[index];
        }
    }

    /// Adds the bits of `other`, each moved down by `shift`, which is below 64.
    #[inline(always)]
    pub fn add_shifted(&mut self, simd: S, other: &Self, shift: u32) {
        for index in 0..N {
            let next = if index + 1 < N { other.0[index + 1] } else { u64x8::splat(simd, 0) };
            let carried = (other.0[index].slide::<1>(next) << 1) << (63 - shift);
            self.0[index] |= (other.0[index] >> shift) | carried;
        }
    }

    /// The bits that are set in `self` after any of the `shifts`.
    #[inline(always)]
    pub fn smeared(&self, simd: S, shifts: &[u32]) -> Self {
        let mut smeared = Self::empty(simd);
        for &shift in shifts {
            smeared.add_shifted(simd, self, shift);
        }
        smeared
    }

    #[inline(always)]
    pub fn includes(&self, simd: S, wanted: &Self) -> bool {
        let mut lacking = u64x8::splat(simd, 0);
        for index in 0..N {
            lacking |= wanted.0[index] & !self.0[index];
        }
        lacking.simd_eq(0).all_true()
    }
}

/// Windows, grouped by the bit that they start at, so that a group needs only one shift.
#[derive(Default)]
pub(super) struct Windows {
    /// First bytes, by first bit. Free slots hold a blank window.
    chunks: MeteredVec<[[u32; DEPTH]; 8]>,
    counts: [usize; 8],
    /// How many chunks the last block needed.
    needed: Cell<usize>,
}

impl Windows {
    /// Makes room for about `count` more.
    pub fn reserve(&mut self, count: usize, budget: &Budget) -> Result<()> {
        self.chunks.reserve((count + count / 4) / (8 * DEPTH), budget)
    }

    #[inline(always)]
    pub fn push(&mut self, place: Place, blank: u32, budget: &Budget) -> Result<()> {
        let count = self.counts[place.bit];
        if count == self.chunks.len() * DEPTH {
            self.chunks.push([[blank; DEPTH]; 8], budget)?;
        }
        self.chunks[count / DEPTH][place.bit][count % DEPTH] = place.byte;
        self.counts[place.bit] += 1;
        Ok(())
    }

    /// Adds windows on `view` to `marks` until those, smeared, include `wanted`. Gives how many.
    #[inline(always)]
    pub fn add_to<S: Simd, const N: usize>(
        &self,
        simd: S,
        view: &[u8],
        marks: &mut Bits<S, N>,
        shifts: &[u32],
        wanted: &Bits<S, N>,
    ) -> usize {
        let mut done = 0;
        while done < self.chunks.len() && !marks.smeared(simd, shifts).includes(simd, wanted) {
            // A list mostly runs about as far as it did for the last block.
            let end = if done == 0 { self.needed.get() * 7 / 8 } else { done + done / 6 };
            let end = end.max(done + LEAST_BATCH);
            let batch = &self.chunks
                [done..if end + LEAST_BATCH > self.chunks.len() { self.chunks.len() } else { end }];
            for bit in 0..8 {
                let mut union = Bits::empty(simd);
                for chunk in batch {
                    for &byte in &chunk[bit] {
                        union.add_bytes(simd, &view[byte as usize..byte as usize + 64 * N]);
                    }
                }
                marks.add_shifted(simd, &union, bit as u32);
            }
            done += batch.len();
        }
        self.needed.set(done);
        done * 8 * DEPTH
    }
}
