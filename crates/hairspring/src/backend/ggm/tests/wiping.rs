//! What the GGM types leave in memory that they free. Watching that takes an allocator, and so
//! `unsafe`, which is why this test of `crate::ggm` is here.

use alloc::vec;
use core::alloc::{GlobalAlloc, Layout};
use core::cell::Cell;
use std::alloc::System;

use crate::ggm::{Key, Parameters, Stream};

/// Smaller blocks hold pointers and padding. The smallest secret here has 200 bytes.
const WATCHED_SIZE: usize = 200;

#[derive(Clone, Copy, Default)]
struct Freed {
    bytes: usize,
    not_zero: usize,
}

std::thread_local! {
    static FREED: Cell<Option<Freed>> = const { Cell::new(None) };
}

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let (Some(freed), WATCHED_SIZE..) = (FREED.get(), layout.size()) {
            // SAFETY: the block is still ours, and was initialised when it was allocated.
            let bytes = unsafe { core::slice::from_raw_parts(block, layout.size()) };
            FREED.set(Some(Freed {
                bytes: freed.bytes + bytes.len(),
                not_zero: freed.not_zero + bytes.iter().filter(|&&byte| byte != 0).count(),
            }));
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

fn freed_by(work: impl FnOnce()) -> Freed {
    FREED.set(Some(Freed::default()));
    work();
    FREED.take().unwrap()
}

#[test]
fn the_path_and_all_scratch_are_zero_when_freed() {
    let unwiped = freed_by(|| drop(core::hint::black_box(vec![1u8; WATCHED_SIZE])));
    assert_eq!(unwiped.not_zero, WATCHED_SIZE);

    for cpu in crate::backend::Cpu::all() {
        for parameters in [Parameters::MLWR, Parameters::LWR] {
            let secret = vec![0x5a; parameters.expanded_key_len()];
            let key = Key::with_cpu(cpu, parameters, &[0; 32], &secret);
            let mut out = vec![0; 2 * parameters.output_bits() / 8];
            let freed = freed_by(|| {
                key.evaluate_many([1, u128::MAX].into_iter(), &mut out);
                key.evaluate_secret(7, &mut out[..parameters.output_bits() / 8]);
                Stream::new(key, &[9; 12]).fill(&mut out);
            });
            assert!(
                freed.bytes > 3 * 32 * secret.len(),
                "three paths were freed"
            );
            assert_eq!(freed.not_zero, 0, "{parameters} on {cpu:?}");
        }
    }
}
