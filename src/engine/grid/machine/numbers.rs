//! Division and its kin, which have no vector instructions for integers.

use fearless_simd::{f32x16, f64x8, i32x16, i64x8, prelude::*, u64x8};

use super::Mask;
use super::op::{Kernel, Reg};
use super::vector::{File, Vector, for_blocks, masked, zip};

#[inline(always)]
fn float<S: Simd>(lanes: i32x16<S>) -> f32x16<S> {
    lanes.to_float()
}

impl<S: Simd> File<'_, S, i32x16<S>> {
    #[inline(always)]
    pub fn kernel(self, kernel: Kernel, registers: [Reg; 3]) {
        match kernel {
            // A quotient that is no integer is at least 1 / b from one, which is more than the error.
            Kernel::Divide { rest } => zip!(self, i32x16<S>, registers, |a, b| {
                let quotient: i32x16<S> = (float(a) / float(b)).floor().to_int();
                if rest { a - quotient * b } else { quotient }
            }),
            Kernel::DivideBy { divisor, rest } => {
                // Granlund and Montgomery's method, for 31 bits. For a negative a, a / d = !(!a / d).
                let shift = 32 + divisor.ilog2();
                let factor = u64::from(((1u64 << shift) / u64::from(divisor)) as u32 + 1);
                zip!(self, i32x16<S>, registers, |a, b| {
                    let sign = a >> 31;
                    let pairs: u64x8<S> = (a ^ sign).bitcast();
                    let low = ((pairs & u64::from(u32::MAX)) * factor) >> shift;
                    let high = ((pairs >> 32) * factor) >> shift;
                    let quotient = (low | high << 32).bitcast::<i32x16<S>>() ^ sign;
                    if rest { a - quotient * b } else { quotient }
                })
            }
            // The float's root is out by far less than a quarter, so this is right or 1 too large.
            Kernel::Isqrt => zip!(self, i32x16<S>, registers, |a, _| {
                let root: i32x16<S> = (float(a).sqrt() + 0.25).to_int();
                root + (root * root).simd_gt(a).to_vector()
            }),
            Kernel::BitLength => zip!(self, i32x16<S>, registers, |a, _| {
                // Without the bit below the highest, it cannot round up to a power of two.
                let exponent = float(a & !(a >> 1)).bitcast::<i32x16<S>>() >> 23;
                (exponent - 126).max(0)
            }),
            _ => self.plain_kernel(kernel, registers),
        }
    }

    /// Takes each step in all lanes before the next, so that the divisions overlap.
    #[inline(always)]
    pub fn gcd(self, active: &Mask, [to, a, b]: [Reg; 3]) {
        let (simd, registers) = (self.simd, self.registers);
        let (mut larger, mut smaller) = (Vector::<f32>::default(), Vector::<f32>::default());
        for (copy, from) in [(&mut larger, &registers[a]), (&mut smaller, &registers[b])] {
            for_blocks!(at in self.words, by 16 => {
                copy.store(at, float(masked(active, at, from.load(simd, at & from.wrap), 0)).abs())
            });
        }
        let zero = f32x16::splat(simd, 0.0);
        // Each step takes off a quarter at least. The cap is for lanes in trouble.
        for _ in 0..64 {
            let mut most = zero;
            for_blocks!(at in self.words, by 16 => {
                let (a, b): (f32x16<S>, f32x16<S>) = (larger.load(simd, at), smaller.load(simd, at));
                let is_done = b.simd_eq(zero);
                let rest = is_done.select(zero, (a - (a / b).round_ties_even() * b).abs());
                larger.store(at, is_done.select(a, b));
                smaller.store(at, rest);
                most = most.max(rest)
            });
            if most.simd_eq(zero).all_true() {
                break;
            }
        }
        registers[to].wrap = usize::MAX;
        for_blocks!(at in self.words, by 16 => {
            registers[to].store(at, larger.load::<S, f32x16<S>>(simd, at).to_int::<i32x16<S>>())
        });
    }

    #[inline(always)]
    pub fn greatest(self, of: Reg, active: &Mask) -> i32 {
        let (of, mut most) = (&self.registers[of], i32x16::splat(self.simd, i32::MIN));
        for_blocks!(at in self.words, by 16 => {
            most = most.max(masked(active, at, of.load(self.simd, at & of.wrap), i32::MIN))
        });
        most.reduce_max()
    }
}

impl<S: Simd> File<'_, S, i64x8<S>> {
    #[inline(always)]
    pub fn kernel(self, kernel: Kernel, registers: [Reg; 3]) {
        let divisor = &self.registers[registers[2]];
        match kernel {
            Kernel::Divide { rest } if divisor.wrap == 0 => {
                let inverse = 1.0 / divisor.lanes[0] as f64;
                zip!(self, i64x8<S>, registers, |a, b| {
                    corrected(a.to_float::<f64x8<S>>() * inverse, a, b, rest)
                })
            }
            Kernel::Divide { rest } => zip!(self, i64x8<S>, registers, |a, b| {
                corrected(a.to_float::<f64x8<S>>() / b.to_float::<f64x8<S>>(), a, b, rest)
            }),
            _ => self.plain_kernel(kernel, registers),
        }
    }
}

/// The quotient or the remainder, from an estimate of `a / b` that is out by less than a half.
#[inline(always)]
fn corrected<S: Simd>(estimate: f64x8<S>, a: i64x8<S>, b: i64x8<S>, rest: bool) -> i64x8<S> {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let quotient = (estimate + ROUNDER).bitcast::<i64x8<S>>() - ROUNDER.to_bits() as i64;
    let remainder = a - quotient * b;
    let overshot = remainder.simd_lt(0);
    if rest {
        overshot.select(remainder + b, remainder)
    } else {
        overshot.select(quotient - 1, quotient)
    }
}
