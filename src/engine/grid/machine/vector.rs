//! Vector registers, and the loops that run over them.
//!
//! Everything here is inlined into a function that is compiled once for each set of vector
//! instructions. So are the closures, or they would be compiled for the least of them.

use fearless_simd::{SimdBase, SimdInt, i32x16, i64x8, prelude::*};

use super::op::{Kernel, Reg};
use super::{LANES, Mask};
use crate::base::operator::Relation;

#[derive(Clone)]
#[repr(C, align(64))]
pub(in crate::engine::grid) struct Vector<T> {
    pub lanes: [T; LANES],
    /// Lane `i` is at `i & wrap`. It is 0 for a splat, which fills only the first few.
    pub wrap: usize,
}

impl<T: Copy + Default> Default for Vector<T> {
    fn default() -> Self {
        Self { lanes: [T::default(); LANES], wrap: usize::MAX }
    }
}

impl<T: Copy> Vector<T> {
    #[inline(always)]
    pub fn at(&self, lane: usize) -> T {
        self.lanes[(lane & self.wrap) % LANES]
    }

    /// The lanes from `at`, which is a multiple of their number. `wrap` is not applied.
    #[inline(always)]
    pub fn load<S: Simd, V: SimdBase<S>>(&self, simd: S, at: usize) -> V
    where
        [T]: AsRef<[V::Element]>,
    {
        V::from_slice(simd, self.lanes[at & (LANES - V::LEN)..][..V::LEN].as_ref())
    }

    #[inline(always)]
    pub fn store<S: Simd, V: SimdBase<S>>(&mut self, at: usize, lanes: V)
    where
        [T]: AsMut<[V::Element]>,
    {
        lanes.store_slice(self.lanes[at & (LANES - V::LEN)..][..V::LEN].as_mut());
    }
}

/// Runs `$body` with `$at` at each multiple of `$len` among the lanes of `$words` words of a mask.
macro_rules! for_blocks {
    ($at:ident in $words:expr, by $len:expr => $body:expr) => {
        for word in 0..$words {
            for block in 0..64 / $len {
                let $at = word * 64 + block * $len;
                $body;
            }
        }
    };
}
pub(super) use for_blocks;

/// [`for_blocks`] by 16, where `$keep(lanes, otherwise)` is [`masked`]. In a word whose lanes are
/// all in `$mask`, that takes no work.
macro_rules! for_masked {
    ($at:ident, $keep:ident in $words:expr, $mask:expr => $body:expr) => {
        for word in 0..$words {
            if $mask.bits_from(word * 64) == u64::MAX {
                for block in 0..4 {
                    let $at = word * 64 + block * 16;
                    let $keep = |lanes: i32x16<S>, _: i32| lanes;
                    $body;
                }
            } else {
                for block in 0..4 {
                    let $at = word * 64 + block * 16;
                    let $keep = std::convert::identity(
                        #[inline(always)]
                        |lanes: i32x16<S>, otherwise| masked($mask, $at, lanes, otherwise),
                    );
                    $body;
                }
            }
        }
    };
}
pub(super) use for_masked;

/// The mask of the lanes where `$test`, a vector mask of `$len` lanes from `$at`, holds.
///
/// The words are kept apart until the end: reading a mask whole after writing it in pieces stalls.
macro_rules! mask_where {
    ($at:ident in $words:expr, by $len:expr => $test:expr) => {{
        let (mut first, mut second, mut third, mut fourth) = (0, 0, 0, 0);
        for word in (0..$words).rev() {
            let mut bits = 0;
            for block in 0..64 / $len {
                let $at = word * 64 + block * $len;
                bits |= $test.to_bitmask() << (block * $len);
            }
            (first, second, third, fourth) = (bits, first, second, third);
        }
        Mask([first, second, third, fourth])
    }};
}
pub(super) use mask_where;

/// One file of registers, with the lanes in use.
pub(super) struct File<'a, S: Simd, V: SimdInt<S>> {
    pub simd: S,
    pub registers: &'a mut [Vector<V::Element>],
    pub words: usize,
}

/// `zip!(file, V, [to, a, b], |x, y| result)`
macro_rules! zip {
    ($file:expr, $vector:ty, $registers:expr, |$x:pat_param, $y:pat_param| $result:expr) => {{
        let ([to, a, b], simd, registers) = ($registers, $file.simd, &mut *$file.registers);
        let (wrap_a, wrap_b) = (registers[a].wrap, registers[b].wrap);
        registers[to].wrap = usize::MAX;
        for_blocks!(at in $file.words, by <$vector>::LEN => {
            let $x: $vector = registers[a].load(simd, at & wrap_a);
            let $y: $vector = registers[b].load(simd, at & wrap_b);
            let result: $vector = $result;
            registers[to].store(at, result)
        })
    }};
}
pub(super) use zip;

impl<S: Simd, V: SimdInt<S>> File<'_, S, V> {
    #[inline(always)]
    pub fn splat(self, to: Reg, value: V::Element) {
        self.registers[to].wrap = 0;
        self.registers[to].store(0, V::splat(self.simd, value));
    }

    /// `counting` holds 0, 1, 2 and so on.
    #[inline(always)]
    pub fn ramp(self, to: Reg, counting: V, first: V::Element, step: V::Element) {
        let register = &mut self.registers[to];
        let stride = V::splat(self.simd, counting[V::LEN - 1]) * step + step;
        let mut lanes = counting * step + first;
        register.wrap = usize::MAX;
        for_blocks!(at in self.words, by V::LEN => {
            register.store(at, lanes);
            lanes += stride
        });
    }

    /// The kernels that are the same at either width.
    #[inline(always)]
    pub fn plain_kernel(self, kernel: Kernel, registers: [Reg; 3]) {
        match kernel {
            Kernel::Add => zip!(self, V, registers, |a, b| a + b),
            Kernel::Subtract => zip!(self, V, registers, |a, b| a - b),
            Kernel::Multiply => zip!(self, V, registers, |a, b| a * b),
            Kernel::And => zip!(self, V, registers, |a, b| a & b),
            Kernel::Or => zip!(self, V, registers, |a, b| a | b),
            Kernel::Xor => zip!(self, V, registers, |a, b| a ^ b),
            Kernel::ShiftLeft => zip!(self, V, registers, |a, b| a << b),
            Kernel::ShiftRight => zip!(self, V, registers, |a, b| a >> b),
            Kernel::Min => zip!(self, V, registers, |a, b| a.min(b)),
            Kernel::Max => zip!(self, V, registers, |a, b| a.max(b)),
            Kernel::Popcount => zip!(self, V, registers, |a, _| a.count_ones()),
            _ => unreachable!("{kernel:?} is not compiled at this width"),
        }
    }

    #[inline(always)]
    pub fn select(self, mask: &Mask, [to, then, otherwise]: [Reg; 3]) {
        let (simd, registers) = (self.simd, self.registers);
        let (wrap_then, wrap_otherwise) = (registers[then].wrap, registers[otherwise].wrap);
        registers[to].wrap = usize::MAX;
        for_blocks!(at in self.words, by V::LEN => {
            let then: V = registers[then].load(simd, at & wrap_then);
            let otherwise: V = registers[otherwise].load(simd, at & wrap_otherwise);
            let chosen = V::Mask::from_bitmask(simd, mask.bits_from(at)).select(then, otherwise);
            registers[to].store(at, chosen)
        });
    }

    #[inline(always)]
    pub fn compare(self, relation: Relation, a: Reg, b: Reg) -> Mask {
        use Relation::*;
        let (a, b) = if matches!(relation, Less | AtLeast) { (b, a) } else { (a, b) };
        let (simd, a, b) = (self.simd, &self.registers[a], &self.registers[b]);
        let mask = if matches!(relation, Equal | Unequal) {
            mask_where!(at in self.words, by V::LEN => {
                a.load::<S, V>(simd, at & a.wrap).simd_eq(b.load::<S, V>(simd, at & b.wrap))
            })
        } else {
            mask_where!(at in self.words, by V::LEN => {
                a.load::<S, V>(simd, at & a.wrap).simd_gt(b.load::<S, V>(simd, at & b.wrap))
            })
        };
        if matches!(relation, Unequal | AtMost | AtLeast) { !mask } else { mask }
    }
}

#[inline(always)]
pub(super) fn counting<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

#[inline(always)]
pub(super) fn offset<S: Simd>(
    simd: S,
    offsets: &[i32; LANES],
    base: i32,
    to: &mut Vector<i32>,
    words: usize,
) {
    to.wrap = usize::MAX;
    for_blocks!(at in words, by 16 => {
        to.store(at, i32x16::from_slice(simd, &offsets[at & (LANES - 16)..][..16]) + base)
    });
}

#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, from: &Vector<i32>, to: &mut Vector<i64>, words: usize) {
    to.wrap = usize::MAX;
    for_blocks!(at in words, by 16 => {
        let (low, high) = from.load::<S, i32x16<S>>(simd, at & from.wrap).widen();
        to.store(at, low);
        to.store(at + 8, high)
    });
}

#[inline(always)]
pub(super) fn narrow<S: Simd>(simd: S, from: &Vector<i64>, to: &mut Vector<i32>, words: usize) {
    to.wrap = usize::MAX;
    for_blocks!(at in words, by 16 => {
        let low: i64x8<S> = from.load(simd, at & from.wrap);
        to.store(at, low.narrow(from.load(simd, (at + 8) & from.wrap)))
    });
}

/// `lanes` where `mask` has the 16 lanes from `at`, and `otherwise` elsewhere.
#[inline(always)]
pub(super) fn masked<S: Simd>(
    mask: &Mask,
    at: usize,
    lanes: i32x16<S>,
    otherwise: i32,
) -> i32x16<S> {
    let chosen = fearless_simd::mask32x16::from_bitmask(lanes.simd, mask.bits_from(at));
    chosen.select(lanes, i32x16::splat(lanes.simd, otherwise))
}
