//! An allocator that shows what freed memory held.
//!
//! During [`record`], a thread allocates from a zeroed arena that never reuses a byte. What the
//! arena holds afterwards is therefore each block as it was when it was freed. Addresses repeat
//! from one recording to the next, so two recordings differ only where their inputs had an effect.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

const ARENA_LEN: usize = 16 << 20;
const PAGE_LEN: usize = 4096;

thread_local! {
    /// This thread's arena, which is never freed. Null until its first recording.
    static START: Cell<*mut u8> = const { Cell::new(ptr::null_mut()) };
    static RECORDING: Cell<bool> = const { Cell::new(false) };
    static USED: Cell<usize> = const { Cell::new(0) };
    static LIVE_BLOCKS: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, except during [`record`], which needs it as the global allocator.
pub struct Arena;

// SAFETY: blocks of the arena are aligned, inside it and disjoint, and it is reused only once all
// of them are freed. `record`'s callers promise that no other thread frees one.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !RECORDING.get() {
            // SAFETY: the caller's contract is the system allocator's.
            return unsafe { System.alloc(layout) };
        }
        let offset = USED.get().next_multiple_of(layout.align());
        if layout.align() > PAGE_LEN || offset + layout.size() > ARENA_LEN {
            return ptr::null_mut();
        }
        USED.set(offset + layout.size());
        LIVE_BLOCKS.set(LIVE_BLOCKS.get() + 1);
        START.get().wrapping_add(offset)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let start = START.get();
        if !start.is_null() && block.addr().wrapping_sub(start.addr()) < ARENA_LEN {
            LIVE_BLOCKS.set(LIVE_BLOCKS.get() - 1);
        } else {
            // SAFETY: a block outside the arena came from the system's allocator.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

/// The heap that a value's life touched.
pub struct Recording {
    /// Just before the value was dropped.
    pub alive: Vec<u8>,
    /// Just after.
    pub dropped: Vec<u8>,
}

/// Records the making of a value, and its drop. Panics if any block outlives the value.
///
/// # Safety
///
/// Nothing that `make` allocates may be freed by another thread.
pub unsafe fn record<T>(make: impl FnOnce() -> T) -> Recording {
    assert_eq!(LIVE_BLOCKS.get(), 0, "the arena is still in use");
    if START.get().is_null() {
        let layout = Layout::from_size_align(ARENA_LEN, PAGE_LEN).expect("a power of two");
        // SAFETY: the size is not zero.
        START.set(unsafe { System.alloc_zeroed(layout) });
        assert!(!START.get().is_null(), "no memory for the arena");
    }
    // SAFETY: these bytes are inside the arena, and no block is live.
    unsafe { START.get().write_bytes(0, USED.replace(0)) };

    RECORDING.set(true);
    let value = std::hint::black_box(make());
    RECORDING.set(false);
    let alive = snapshot();
    drop(value);
    assert_eq!(LIVE_BLOCKS.get(), 0, "a block was never freed");
    let dropped = snapshot();
    Recording { alive, dropped }
}

fn snapshot() -> Vec<u8> {
    let start = START.get();
    // SAFETY: each byte is inside the arena. Padding is formally uninitialised, but a volatile
    // read gives what the memory holds, which is what an attacker would find.
    let read = |offset| unsafe { start.add(offset).read_volatile() };
    (0..USED.get()).map(read).collect()
}
