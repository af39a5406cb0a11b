//! Instructions that only some processors have.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Runs `work` with single instructions for counting and clearing bits, where the processor has
/// them. That applies only to what is inlined into it. It slows the search for components, which
/// the compiler then puts in vectors.
#[inline(never)]
pub(super) fn with_bit_instructions<const W: usize, T>(work: impl FnOnce() -> T) -> T {
    // Wide masks are rare, and a second copy of their code would slow the build.
    #[cfg(target_arch = "x86_64")]
    if W <= 4
        && let Some(avx2) = fearless_simd::Level::new().as_avx2()
    {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Brings a word into the cache. Unlike a load, the instruction for it holds up no later one.
#[inline(always)]
pub(super) fn prefetch(word: &AtomicU64) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, word: &AtomicU64) {
                _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().cast());
            }
        );
        return hint(sse2, word);
    }
    std::hint::black_box(word.load(Relaxed));
}
