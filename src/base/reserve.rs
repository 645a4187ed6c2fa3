//! A little memory that is held back for when WebAssembly has no more.
//!
//! Small allocations, such as an error's message or the box around a new object, cannot report
//! failure, and would abort the whole instance. When one fails, the reserve is given up to it.
//! Until the reserve is won back, everything in [`memory`](super::memory) refuses to allocate.

// The only unsafe code: an allocator cannot be written without it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

const RESERVE: Layout = Layout::new::<[u8; 256 << 10]>();

/// A larger request would leave too little for the error that follows.
const MOST_RESCUED_BYTES: usize = 64 << 10;

/// Null, or a block of [`RESERVE`] from [`System`] that nothing else points to.
static HELD: AtomicPtr<u8> = AtomicPtr::new(null_mut());

#[global_allocator]
static ALLOCATOR: WithReserve = WithReserve;

/// Whether the reserve is held, after trying to take it if it is not.
#[inline]
pub fn is_intact() -> bool {
    !HELD.load(Relaxed).is_null() || take()
}

#[cold]
#[inline(never)]
fn take() -> bool {
    // SAFETY: the layout is not empty.
    let block = unsafe { System.alloc(RESERVE) };
    HELD.store(block, Relaxed);
    !block.is_null()
}

/// Says whether a request of this size is worth trying again.
#[cold]
#[inline(never)]
fn give_up_for(size: usize) -> bool {
    if size > MOST_RESCUED_BYTES || HELD.load(Relaxed).is_null() {
        return false;
    }
    // SAFETY: see `HELD`. The swap leaves no pointer to the block behind.
    unsafe { System.dealloc(HELD.swap(null_mut(), Relaxed), RESERVE) };
    true
}

#[inline(always)]
fn with_retry(size: usize, request: impl Fn() -> *mut u8) -> *mut u8 {
    loop {
        let block = request();
        if !block.is_null() || !give_up_for(size) {
            return block;
        }
    }
}

struct WithReserve;

// SAFETY: every call goes to `System` with the caller's own arguments. A request that fails changes
// nothing, so it may be made again.
unsafe impl GlobalAlloc for WithReserve {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_retry(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_retry(size, || unsafe { System.realloc(block, layout, size) })
    }
}
