//! Advice to the optimiser.

/// For the taken side of an interpreter's jump. As a conditional move, the jump would make every
/// later instruction wait for its condition.
#[cold]
#[inline]
pub(crate) fn keep_the_branch() {}

/// Asks for memory ahead of its use. Unlike a load, the instruction for it holds up no later one.
/// Where there is no such instruction, it does `load`.
#[inline(always)]
pub(crate) fn prefetch<T, Word>(item: &T, load: impl FnOnce(&T) -> Word) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        return hint(sse2, std::ptr::from_ref(item).cast());
    }
    std::hint::black_box(load(item));
}
