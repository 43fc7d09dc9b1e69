//! The public matrix: its expansion from a seed, and the sharing of the default ones.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};

use once_cell::race::OnceBox;
use shake::{ExtendableOutput, Shake128, Update, XofReader};

use super::{OFFERED, Parameters};
use crate::backend::ggm::Matrix;
use crate::backend::{Backend, Cpu};

const BACKENDS: usize = Backend::Neon as usize + 1;

/// The offered sets' matrices for the all-zero seed, each made when it is first used.
static DEFAULTS: [[OnceBox<Matrix>; BACKENDS]; OFFERED.len()] =
    [const { [const { OnceBox::new() }; BACKENDS] }; OFFERED.len()];

/// The matrix of `parameters` and `seed`, ready for the kernels of `cpu`.
pub(super) fn get(cpu: Cpu, parameters: Parameters, seed: &[u8; 32]) -> Matrix {
    let make = || Matrix::new(cpu, parameters.shape, expand(parameters, seed));
    match OFFERED.iter().position(|&(_, set)| set == parameters) {
        Some(set) if *seed == [0; 32] => DEFAULTS[set][cpu.backend() as usize]
            .get_or_init(|| Box::new(make()))
            .clone(),
        _ => make(),
    }
}

fn expand(parameters: Parameters, seed: &[u8; 32]) -> Vec<u16> {
    let shape = parameters.shape;
    let mut prefix = Shake128::default();
    prefix.update(format!("hairspring/v1/{parameters}/matrix\0").as_bytes());
    prefix.update(seed);

    let mut entries = Vec::with_capacity(shape.rows * shape.columns());
    let mut bytes = vec![[0; 2]; shape.columns()];
    for row in (0..=u16::MAX).take(shape.rows) {
        let shake = prefix.clone().chain(row.to_be_bytes());
        shake.finalize_xof().read(bytes.as_flattened_mut());
        entries.extend(bytes.iter().map(|&pair| u16::from_be_bytes(pair)));
    }
    entries
}
