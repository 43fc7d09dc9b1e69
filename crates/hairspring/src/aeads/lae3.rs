//! LAE3: two Feistel rounds on each pair of blocks, with the masks repaired as section 9 of the
//! specification explains. Pairs are independent, so each round is evaluated in batches.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::convert::identity;

use super::blocks::{self, GROUP_LEN, double, pad, truncate};
use super::cache::Cache;
use super::{Buffer, Mode, Nonce, verify_or_wipe};
use crate::backend::Cpu;
use crate::backend::spring::sliced::Scratch;
use crate::secret::{Secret, SecretBox};
use crate::spring::{BatchKey, Key, Variant};
use crate::{Error, TAG_LEN};

/// Pairs in a batch: the most that any back end evaluates at once.
const PAIRS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Encrypt,
    Decrypt,
}

/// `x^(8i) δ` for the pair `i` that comes next.
struct Masks(Secret<u128>);

impl Masks {
    /// `x^(8i + j) δ`.
    fn get(&self, j: u32) -> u128 {
        (0..j).fold(*self.0, |mask, _| double(mask))
    }

    fn advance(&mut self) {
        *self.0 = self.get(8);
    }
}

#[derive(Clone)]
pub(super) struct Lae3 {
    key: Arc<BatchKey>,
    scratch: Cache<Scratch>,
}

impl Lae3 {
    pub(super) fn new(cpu: Cpu, expanded: &[u8]) -> Self {
        Self {
            key: Arc::new(BatchKey::new(Key::new(cpu, Variant::CRT_128, expanded))),
            scratch: Cache::default(),
        }
    }

    /// Encrypts or decrypts, and returns the tag that belongs to the message.
    fn process(
        &self,
        scratch: &mut Option<SecretBox<Scratch>>,
        direction: Direction,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
    ) -> [u8; TAG_LEN] {
        let delta = Secret(self.key.crt(blocks::with_nonce(nonce, 0)));
        let (mut masks, mut evaluate) = (Masks(delta.clone()), |blocks: &mut [u128]| {
            self.key.evaluate(scratch, blocks)
        });
        let (mut batch, mut checksum) = (Secret([0; 2 * PAIRS]), 0);
        let tag = loop {
            let len = buffer.len().min(PAIRS / 4 * GROUP_LEN);
            let mut chunk;
            (chunk, buffer) = buffer.split_at(len);
            let groups = batch.as_chunks_mut().0;
            for (group, bytes) in groups.iter_mut().zip(chunk.get_in().chunks(GROUP_LEN)) {
                blocks::unpack_group(bytes, group, identity);
            }

            // The message's last one or two blocks are treated apart.
            let count = blocks::count(len).max(1);
            let paired = if buffer.is_empty() {
                (count - 1) / 2 * 2
            } else {
                count
            };
            let (pairs, last) = batch[..count].split_at_mut(paired);
            checksum ^= feistel(
                direction,
                self.key.batch_len(),
                &mut masks,
                &mut evaluate,
                pairs.as_chunks_mut().0,
            );
            let tag = buffer
                .is_empty()
                .then(|| self.finish(direction, &masks, checksum, last, blocks::last_bits(len)));

            for (group, bytes) in batch
                .as_chunks()
                .0
                .iter()
                .zip(chunk.get_out().chunks_mut(GROUP_LEN))
            {
                blocks::pack_group(group, bytes);
            }
            if let Some(tag) = tag {
                break tag;
            }
        };
        (tag ^ hash_associated(Masks(delta), &mut evaluate, associated)).to_be_bytes()
    }

    /// Handles the last one or two blocks, of which the last has `bits` bits, and returns the
    /// tag before the associated data enters it.
    fn finish(
        &self,
        direction: Direction,
        masks: &Masks,
        checksum: u128,
        last: &mut [u128],
        bits: u32,
    ) -> u128 {
        let round = |j, block: u128| self.key.crt(masks.get(j) ^ block);
        let last_term = match (&mut *last, direction) {
            ([first, short], Direction::Encrypt) => {
                let z = round(0, *first);
                *short ^= truncate(z, bits);
                *first ^= round(1, pad(*short, bits));
                z ^ pad(*short, bits)
            }
            ([first, short], Direction::Decrypt) => {
                let padded = pad(*short, bits);
                *first ^= round(1, padded);
                let z = round(0, *first);
                *short ^= truncate(z, bits);
                z ^ padded
            }
            (alone, _) => {
                let before = alone[0];
                alone[0] ^= truncate(round(0, 0), bits);
                pad(
                    if direction == Direction::Encrypt {
                        before
                    } else {
                        alone[0]
                    },
                    bits,
                )
            }
        };
        round(
            2 * last.len() as u32 + u32::from(bits == 127),
            checksum ^ last_term,
        )
    }
}

/// Runs both rounds on at most `PAIRS` pairs, and returns the sum of their second plaintext
/// blocks. Decryption is the same network with the two masks exchanged.
fn feistel(
    direction: Direction,
    batch_len: usize,
    masks: &mut Masks,
    evaluate: &mut impl FnMut(&mut [u128]),
    pairs: &mut [[u128; 2]],
) -> u128 {
    let count = pairs.len();
    if count == 0 {
        return 0;
    }
    // The first round's inputs, and then the second's.
    let mut rounds = Secret([0; 2 * PAIRS]);
    for (i, [left, _]) in pairs.iter().enumerate() {
        (rounds[i], rounds[count + i]) = match direction {
            Direction::Encrypt => (masks.get(0) ^ left, masks.get(1)),
            Direction::Decrypt => (masks.get(1) ^ left, masks.get(0)),
        };
        masks.advance();
    }
    // An input depends only on the one `count` before it, so a batch may span both rounds.
    let window = batch_len.min(count);
    for start in (0..2 * count).step_by(window) {
        evaluate(&mut rounds[start..(start + window).min(2 * count)]);
        for i in start..(start + window).min(count) {
            rounds[i] ^= pairs[i][1];
            rounds[count + i] ^= rounds[i];
        }
    }
    let mut checksum = 0;
    for (i, pair) in pairs.iter_mut().enumerate() {
        let output = [rounds[i], rounds[count + i] ^ pair[0]];
        checksum ^= match direction {
            Direction::Encrypt => pair[1],
            Direction::Decrypt => output[1],
        };
        *pair = output;
    }
    checksum
}

fn hash_associated(
    mut masks: Masks,
    evaluate: &mut impl FnMut(&mut [u128]),
    associated: &[u8],
) -> u128 {
    let mut sum = 0;
    for bytes in associated.chunks(PAIRS / 8 * GROUP_LEN) {
        let (count, mut inputs) = (blocks::count(bytes.len()), Secret([0; PAIRS]));
        for (i, block) in blocks::iter(bytes).enumerate() {
            let bits = if i + 1 == count {
                blocks::last_bits(bytes.len())
            } else {
                127
            };
            inputs[i] = masks.get(if bits == 127 { 6 } else { 7 }) ^ pad(block, bits);
            masks.advance();
        }
        evaluate(&mut inputs[..count]);
        sum = inputs[..count].iter().fold(sum, |sum, output| sum ^ output);
    }
    sum
}

impl Mode for Lae3 {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error> {
        Ok(self
            .scratch
            .with(|scratch| self.process(scratch, Direction::Encrypt, nonce, associated, buffer)))
    }

    fn open(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
        tag: &[u8],
    ) -> Result<(), Error> {
        let expected = self.scratch.with(|scratch| {
            self.process(
                scratch,
                Direction::Decrypt,
                nonce,
                associated,
                buffer.reborrow(),
            )
        });
        verify_or_wipe(expected, tag, buffer.into_out())
    }

    fn fork(&self) -> Box<dyn Mode> {
        Box::new(self.clone())
    }
}
