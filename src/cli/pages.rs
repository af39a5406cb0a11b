//! How memory is had from Linux. Large allocations ask for huge pages: tables are read all over, so
//! with small pages, faults and address translation take much of the time.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// From this size on, the last, partly used huge page wastes little.
const LARGE: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

/// glibc reserves 64 MiB of addresses for each thread, which `ulimit -v` soon refuses.
pub fn fit_limited_addresses() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `limit` outlives the call, and no other thread has started.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // SAFETY: the advice changes no contents, and a refusal does no harm.
        unsafe {
            // From the start of the page, as a mapping that is advised in part cannot grow in place.
            let offset = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(offset).cast(), size + offset, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: each call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
