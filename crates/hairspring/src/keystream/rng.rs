//! A random generator on SPRING-RS.

use core::convert::Infallible;
use core::fmt;

use rand_core::{SeedableRng, TryCryptoRng, TryRng};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::Keystream;
use crate::KEY_LEN;
use crate::secret::SecretSlice;

/// Bytes fetched at a time, so that a word costs a copy rather than a call into the cipher.
const BUFFER_LEN: usize = 1024;

/// A seeded generator that gives the `spring-rs-64-p16-d16` keystream, in order and with nothing
/// skipped. A word is the next 4 or 8 bytes, little-endian.
///
/// It never reseeds, so whoever learns its state learns its past output too. Draw at most 2^48
/// bytes from one seed.
///
/// ```
/// use hairspring::rand_core::{Rng, SeedableRng};
///
/// let mut rng = hairspring::SpringRng::from_seed([7; 32]);
/// assert_ne!(rng.next_u64(), rng.next_u64());
/// ```
pub struct SpringRng {
    stream: Keystream,
    buffer: SecretSlice<u8>,
    used: usize,
}

impl SpringRng {
    #[inline]
    fn next_bytes<const LEN: usize>(&mut self) -> [u8; LEN] {
        if let Some(&bytes) = self.buffer[self.used..].first_chunk() {
            self.used += LEN;
            return bytes;
        }
        let mut bytes = [0; LEN];
        self.fill(&mut bytes);
        bytes
    }

    fn fill(&mut self, out: &mut [u8]) {
        const ENDLESS: &str = "2^64 blocks outlast any program";
        let (buffered, rest) = out.split_at_mut(out.len().min(BUFFER_LEN - self.used));
        buffered.copy_from_slice(&self.buffer[self.used..][..buffered.len()]);
        self.used += buffered.len();
        if !rest.is_empty() {
            self.stream.fill(rest).expect(ENDLESS);
            self.stream.fill(&mut self.buffer).expect(ENDLESS);
            self.used = 0;
        }
    }
}

impl SeedableRng for SpringRng {
    type Seed = [u8; KEY_LEN];

    fn from_seed(seed: Self::Seed) -> Self {
        let stream = Keystream::new("spring-rs-64-p16-d16", &*Zeroizing::new(seed), &[]);
        Self {
            stream: stream.expect("the name and the lengths are fixed"),
            buffer: SecretSlice::zeroed(BUFFER_LEN),
            used: BUFFER_LEN,
        }
    }
}

impl TryRng for SpringRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(self.next_bytes()))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(self.next_bytes()))
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.fill(out);
        Ok(())
    }
}

impl TryCryptoRng for SpringRng {}

impl ZeroizeOnDrop for SpringRng {}

impl fmt::Debug for SpringRng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpringRng").finish_non_exhaustive()
    }
}
