//! Asks for memory ahead of its use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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
