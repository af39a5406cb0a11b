//! Looks through the splits of one total for one value, a vector of splits at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16, u64x8};

use crate::base::values::Width;

/// A type of value that can be compared in vectors.
pub(super) trait Lane: Width {
    const LANES: usize;

    /// The first `i` for which `rising[i] xor falling[LANES - 1 - i]` is `target`.
    fn first_pair<S: Simd>(
        simd: S,
        rising: &[Self],
        falling: &[Self],
        target: u64,
    ) -> Option<usize>;

    /// A bit for each of `LANES` values that is `value`.
    fn equal_to<S: Simd>(simd: S, values: &[Self], value: u64) -> u64;
}

macro_rules! lane {
    ($($int:ty => $vector:ident),*) => {$(
        impl Lane for $int {
            const LANES: usize = 64 / size_of::<Self>();

            #[inline(always)]
            fn first_pair<S: Simd>(
                simd: S,
                rising: &[Self],
                falling: &[Self],
                target: u64,
            ) -> Option<usize> {
                let partners = $vector::from_slice(simd, rising) ^ target as Self;
                let hits = partners.simd_eq($vector::from_slice(simd, falling).reverse());
                if hits.any_true() { Some(hits.to_bitmask().trailing_zeros() as usize) } else { None }
            }

            #[inline(always)]
            fn equal_to<S: Simd>(simd: S, values: &[Self], value: u64) -> u64 {
                $vector::from_slice(simd, values).simd_eq(value as Self).to_bitmask()
            }
        }
    )*};
}
lane!(u8 => u8x64, u16 => u16x32, u32 => u32x16, u64 => u64x8);

/// One of `parts` that has the value `target` together with the rest of `total`.
///
/// It may stop once it has tried every part below `enough`.
#[inline(always)]
pub(super) fn find_part<S: Simd, T: Lane>(
    simd: S,
    row: &[T],
    total: usize,
    parts: Range<usize>,
    enough: usize,
    target: u64,
) -> Option<usize> {
    let (mut part, enough) = (parts.start, enough.min(parts.end));
    if part >= enough || T::narrow(target).is_none() {
        return None;
    }
    let rising = row[parts.clone()].chunks_exact(T::LANES);
    let falling = row[..=total - part].rchunks_exact(T::LANES);
    for (rising, falling) in rising.zip(falling) {
        if let Some(lane) = T::first_pair(simd, rising, falling, target) {
            return Some(part + lane);
        }
        part += T::LANES;
        if part >= enough {
            return None;
        }
    }
    (part..enough).find(|&part| row[part].wide() ^ row[total - part].wide() == target)
}
