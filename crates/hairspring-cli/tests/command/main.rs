//! Tests of the real binary. They need Linux for its pseudo-terminals, `/proc` and seccomp.
#![cfg(target_os = "linux")]

mod backup_recipe;
mod damage;
mod estimate;
mod faults;
mod help;
mod outputs;
mod primitives;
mod round_trips;
mod sandbox;
mod secrets;
mod signals;
mod system;
mod terminal;
