//! The walk from the root secret to the leaves.

use alloc::boxed::Box;
use core::ops::Range;

use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::{Key, Parameters};
use crate::backend::ggm::{Multiplier, bits};
use crate::secret::SecretSlice;

/// A key's tree, with the path to the last input kept, so that the next input redoes only the
/// levels whose digits differ. Inputs steer this code, except in [`Self::secret_leaf`].
pub(super) struct Tree {
    parameters: Parameters,
    /// Holds the leaves of the last `load_` call until the next one.
    pub(super) multiplier: Box<dyn Multiplier>,
    /// The secret at each level, from the root to the leaves' parent.
    path: SecretSlice<u8>,
    /// The levels of `path` up to this one lie on the way to `input`.
    known_level: usize,
    input: u128,
    /// A place for each child of the leaves' parent, of which `known_leaves` are filled.
    leaves: SecretSlice<u8>,
    known_leaves: Range<usize>,
    /// The rows from which children are cut.
    rows: SecretSlice<u8>,
}

impl Tree {
    pub(super) fn new(key: &Key) -> Self {
        let parameters = key.parameters;
        let (secret_len, depth) = (key.root.len(), parameters.depth());
        let mut path = SecretSlice::zeroed(depth * secret_len);
        path[..secret_len].copy_from_slice(&key.root);
        Self {
            parameters,
            multiplier: key.matrix.multiplier(),
            path,
            known_level: 0,
            input: 0,
            leaves: SecretSlice::zeroed(parameters.children(depth - 1) * secret_len),
            known_leaves: 0..0,
            rows: SecretSlice::zeroed(parameters.output_len()),
        }
    }

    /// The secrets of the leaves from `input` on: `wanted` of them, or fewer if their parent has
    /// no more. Siblings share most of their cost, so ask for all that will be needed.
    pub(super) fn leaves(&mut self, input: u128, wanted: usize) -> &[u8] {
        let found = self.find_leaves(input, wanted);
        &self.leaves[self.bytes(found)]
    }

    /// Loads the first batch of [`leaves`](Self::leaves) into the multiplier, and gives its size.
    pub(super) fn load_leaves(&mut self, input: u128, wanted: usize) -> usize {
        let found = self.find_leaves(input, wanted);
        let count = found.len().min(self.multiplier.batch());
        let batch = self.bytes(found.start..found.start + count);
        self.multiplier.load(&self.leaves[batch]);
        count
    }

    fn find_leaves(&mut self, input: u128, wanted: usize) -> Range<usize> {
        let parameters = self.parameters;
        let parent = parameters.depth() - 1;
        let shared = (self.input ^ input).leading_zeros() as usize / parameters.digit_bits();
        for level in shared.min(self.known_level)..parent {
            let digit = parameters.digit(input, level);
            self.compute_children(level, digit..digit + 1);
            let child = self.bytes(level + 1..level + 2);
            bits::extract(&self.rows, 0, &mut self.path[child]);
            self.known_leaves = 0..0;
        }
        (self.input, self.known_level) = (input, parent);

        let first = parameters.digit(input, parent);
        let end = first + wanted.min(parameters.children(parent) - first);
        if !self.known_leaves.contains(&first) {
            self.compute_children(parent, first..end);
            for leaf in first..end {
                let (start, place) = (self.child_start(leaf - first), self.bytes(leaf..leaf + 1));
                bits::extract(&self.rows, start, &mut self.leaves[place]);
            }
            self.known_leaves = first..end;
        }
        first..end.min(self.known_leaves.end)
    }

    /// The secret of the leaf at `input`. Every child of every node on the way is computed, and
    /// one is kept by masking.
    pub(super) fn secret_leaf(&mut self, input: u128) -> SecretSlice<u8> {
        let parameters = self.parameters;
        let mut kept = SecretSlice::<u8>::zeroed(parameters.expanded_key_len());
        let mut candidate = kept.clone();
        // The path is about to be overwritten, and must not record the input.
        (self.known_level, self.known_leaves) = (0, 0..0);
        for level in 0..parameters.depth() {
            if level > 0 {
                let node = self.bytes(level..level + 1);
                self.path[node].copy_from_slice(&kept);
            }
            self.compute_children(level, 0..parameters.children(level));
            let digit = parameters.digit(input, level);
            for child in 0..parameters.children(level) {
                bits::extract(&self.rows, self.child_start(child), &mut candidate);
                let chosen = child.ct_eq(&digit);
                for (kept, candidate) in kept.iter_mut().zip(candidate.iter()) {
                    kept.conditional_assign(candidate, chosen);
                }
            }
        }
        kept
    }

    /// Fills `rows` for these children of the path's node at `level`.
    fn compute_children(&mut self, level: usize, children: Range<usize>) {
        let each = self.parameters.rows_per_child();
        let rows = children.start * each..children.end * each;
        let len = self.parameters.shape.rows_len(rows.len());
        let node = self.bytes(level..level + 1);
        self.multiplier.load(&self.path[node]);
        self.multiplier.rows(rows, &mut self.rows[..len]);
    }

    /// The bit of `rows` at which the `n`th child computed starts.
    fn child_start(&self, n: usize) -> usize {
        n * self.parameters.rows_per_child() * self.parameters.shape.row_bits()
    }

    /// Where these secrets lie in `path` or `leaves`.
    fn bytes(&self, secrets: Range<usize>) -> Range<usize> {
        let len = self.parameters.expanded_key_len();
        secrets.start * len..secrets.end * len
    }
}
