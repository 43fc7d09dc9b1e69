//! The library's own known-answer tests, for `run.mjs` to run.
//!
//! On `wasm32-unknown-unknown` the test harness can print nothing, so each case and any panic is
//! reported to the host instead.
#![cfg(target_arch = "wasm32")]

#[allow(dead_code)]
#[path = "../../crates/hairspring/tests/suite/support.rs"]
mod shared;
#[path = "../../crates/hairspring/tests/suite/vectors.rs"]
mod vectors;

mod support {
    pub use crate::shared::*;

    #[allow(unsafe_code)]
    #[link(wasm_import_module = "host")]
    // SAFETY: `run.mjs` supplies both, and they only read.
    unsafe extern "C" {
        safe fn count_case();
        safe fn report_panic(message: *const u8, len: usize);
    }

    /// Every case calls this once.
    pub fn on_each_backend<T>(make: impl FnMut() -> T) -> Vec<(hairspring::Backend, T)> {
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.to_string();
            report_panic(message.as_ptr(), message.len());
        }));
        let made = crate::shared::on_each_backend(make);
        made.iter().for_each(|_| count_case());
        made
    }
}
