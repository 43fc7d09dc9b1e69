//! The GGM PRFs from module-LWR and LWR: section 5 of the specification.
//!
//! Each node of a tree holds a small secret. Its product with a public matrix, rounded, is long
//! enough to be cut into the secrets of all its children. The input's digits choose a path from the
//! root, which is the key, and the whole rounded product of the leaf is the output.

mod matrix;
mod parameters;
mod stream;
mod tree;

pub(crate) use parameters::OFFERED;
pub use parameters::Parameters;
pub(crate) use stream::Stream;

use crate::backend::Cpu;
use crate::backend::ggm::Matrix;
use crate::secret::SecretSlice;
use tree::Tree;

/// A root secret and a matrix.
#[derive(Clone)]
pub(crate) struct Key {
    parameters: Parameters,
    cpu: Cpu,
    matrix: Matrix,
    root: SecretSlice<u8>,
}

impl Key {
    /// `expanded` is [`Parameters::expanded_key_len`] bytes long.
    pub(crate) fn new(parameters: Parameters, seed: &[u8; 32], expanded: &[u8]) -> Self {
        Self::with_cpu(Cpu::active(), parameters, seed, expanded)
    }

    pub(crate) fn with_cpu(
        cpu: Cpu,
        parameters: Parameters,
        seed: &[u8; 32],
        expanded: &[u8],
    ) -> Self {
        let mut root = SecretSlice::zeroed(parameters.expanded_key_len());
        root.copy_from_slice(expanded);
        Self {
            parameters,
            cpu,
            matrix: matrix::get(cpu, parameters, seed),
            root,
        }
    }

    /// Writes the output at a public input, padded to whole bytes.
    pub(crate) fn evaluate(&self, input: u128, out: &mut [u8]) {
        let mut tree = Tree::new(self);
        tree.load_leaves(input, 1);
        tree.multiplier.rows(0..self.parameters.shape.rows, out);
    }

    /// The same, with no branch or address that depends on the input.
    pub(crate) fn evaluate_secret(&self, input: u128, out: &mut [u8]) {
        let mut tree = Tree::new(self);
        let leaf = tree.secret_leaf(input);
        tree.multiplier.load(&leaf);
        tree.multiplier.rows(0..self.parameters.shape.rows, out);
    }

    /// Writes the outputs at public inputs, one after another. Each input redoes only the levels
    /// of the tree that it does not share with the one before.
    pub(crate) fn evaluate_many(&self, mut inputs: impl Iterator<Item = u128>, out: &mut [u8]) {
        self.evaluate_each(&mut inputs, out);
    }

    fn evaluate_each(&self, inputs: &mut dyn Iterator<Item = u128>, out: &mut [u8]) {
        let (secret_len, output_len) = (self.root.len(), self.parameters.output_len());
        let mut tree = Tree::new(self);
        let batch = tree.multiplier.batch();
        let mut leaves = SecretSlice::zeroed(batch * secret_len);
        for out in out.chunks_mut(batch * output_len) {
            let leaves = &mut leaves[..out.len() / output_len * secret_len];
            for (leaf, input) in leaves.chunks_exact_mut(secret_len).zip(&mut *inputs) {
                leaf.copy_from_slice(tree.leaves(input, 1));
            }
            tree.multiplier.load(leaves);
            tree.multiplier.rows(0..self.parameters.shape.rows, out);
        }
    }
}
