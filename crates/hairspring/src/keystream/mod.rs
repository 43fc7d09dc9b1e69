//! A keystream chosen by name.

mod rng;
mod traits;
mod typed;

use core::fmt;

use zeroize::ZeroizeOnDrop;

pub use rng::SpringRng;
pub use typed::{
    GgmLwr, GgmMlwr, SpringBch64, SpringBch128, SpringCrt64, SpringCrt128, SpringRs64, SpringRs128,
};

use crate::algorithm::Family;
use crate::backend::Cpu;
use crate::secret::SecretBox;
use crate::spring::{self, Sink, StreamKey};
use crate::{Algorithm, Argument, DEFAULT_SEED, Error, NONCE_LEN, ggm};

/// The keystream of a SPRING or GGM algorithm, with errors that name their cause.
///
/// It does not authenticate, and a key and nonce must encrypt only one message. To protect data,
/// use [`AnyAead`](crate::AnyAead).
///
/// ```
/// let mut stream = hairspring::Keystream::new("spring-crt-128", &[7; 32], b"unique nonce")?;
/// let mut data = *b"attack at dawn";
/// stream.apply(&mut data)?;
/// stream.seek_to(0)?;
/// stream.apply(&mut data)?;
/// assert_eq!(&data, b"attack at dawn");
/// # Ok::<(), hairspring::Error>(())
/// ```
pub struct Keystream {
    algorithm: Algorithm,
    state: SecretBox<State>,
}

#[allow(clippy::large_enum_variant, reason = "the whole enum is boxed")]
enum State {
    Spring(StreamKey, spring::Stream),
    Ggm(ggm::Stream),
}

fn check_nonce(algorithm: Algorithm, nonce: &[u8]) -> Result<&[u8; NONCE_LEN], Error> {
    match (algorithm.nonce_len(), nonce) {
        (0, []) => Ok(&[0; NONCE_LEN]),
        (0, _) => Err(Error::UnexpectedNonce),
        _ => Argument::Nonce.array(nonce),
    }
}

impl Keystream {
    /// The keystream `name` under a 32-byte key. The nonce is 12 bytes, or empty for the SPRING
    /// variants with a 64-bit input, which take none.
    pub fn new(name: &str, key: &[u8], nonce: &[u8]) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        Self::from_expanded(algorithm, &DEFAULT_SEED, &algorithm.expand_key(key)?, nonce)
    }

    /// A GGM keystream whose public matrix comes from this 32-byte seed, rather than from zeros.
    pub fn with_matrix_seed(
        name: &str,
        key: &[u8],
        nonce: &[u8],
        seed: &[u8],
    ) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        Self::from_expanded(
            algorithm,
            algorithm.check_seed(seed)?,
            &algorithm.expand_key(key)?,
            nonce,
        )
    }

    pub(crate) fn from_expanded(
        algorithm: Algorithm,
        seed: &[u8; 32],
        expanded: &[u8],
        nonce: &[u8],
    ) -> Result<Self, Error> {
        let checked = Argument::ExpandedKey
            .check(algorithm.expanded_key_len(), expanded.len())
            .and(check_nonce(algorithm, nonce));
        let state = match algorithm.family() {
            Family::Spring(variant) if algorithm.is_keystream() => {
                let nonce = checked?;
                let key = StreamKey::new(Cpu::active(), variant, expanded);
                let stream = spring::Stream::new(&key, nonce);
                State::Spring(key, stream)
            }
            Family::Ggm(parameters) => {
                let nonce = checked?;
                State::Ggm(ggm::Stream::new(
                    ggm::Key::new(parameters, seed, expanded),
                    nonce,
                ))
            }
            Family::Spring(_) => return Err(algorithm.unsupported("is a PRF, not a keystream")),
            Family::Aead(_) => {
                return Err(algorithm.unsupported("is an authenticated cipher, not a keystream"));
            }
        };
        Ok(Self {
            algorithm,
            state: SecretBox::new(state),
        })
    }

    /// The algorithm in use.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Writes the next bytes of keystream to `out`. If there are too few, it fails and leaves
    /// `out` and the position as they were. [`hazmat::keystream`](crate::hazmat::keystream) names
    /// the one exception, which needs a contrived key.
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.read(Sink::Write(out))
    }

    /// XORs the next bytes of keystream into `data`. If there are too few, it fails and leaves
    /// `data` and the position as they were.
    pub fn apply(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.read(Sink::Xor(data.into()))
    }

    /// Writes the next bytes of keystream to `out`, and returns how many. That is fewer than
    /// `out` holds only at the keystream's end.
    #[must_use = "the rest of the buffer holds no keystream"]
    pub fn fill_up_to(&mut self, out: &mut [u8]) -> usize {
        match &mut *self.state {
            State::Spring(key, stream) => stream.read_up_to(key, &mut Sink::Write(out)),
            State::Ggm(stream) => {
                let len = stream.remaining().min(out.len() as u128) as usize;
                stream.fill(&mut out[..len]);
                len
            }
        }
    }

    /// The offset of the next byte.
    pub fn position(&self) -> u128 {
        match &*self.state {
            State::Spring(key, stream) => stream.position(key),
            State::Ggm(stream) => stream.position(),
        }
    }

    /// Moves to any offset up to the keystream's end. SPRING-RS cannot: its blocks vary in length.
    pub fn seek_to(&mut self, position: u128) -> Result<(), Error> {
        if !self.algorithm.is_seekable() {
            return Err(self
                .algorithm
                .unsupported("cannot seek, because its blocks vary in length"));
        }
        match &mut *self.state {
            State::Spring(key, stream) => return stream.seek(key, position),
            State::Ggm(stream) if position <= stream.len() => stream.seek(position),
            State::Ggm(_) => return Err(Error::KeystreamExhausted),
        }
        Ok(())
    }

    /// Moves to the start of the keystream for `nonce`, without the cost of setting the key up
    /// again.
    pub fn restart(&mut self, nonce: &[u8]) -> Result<(), Error> {
        let nonce = check_nonce(self.algorithm, nonce)?;
        match &mut *self.state {
            State::Spring(key, stream) => stream.restart(key, nonce),
            State::Ggm(stream) => stream.restart(nonce),
        }
        Ok(())
    }

    pub(crate) fn seek_block(&mut self, block: u64) -> Result<(), Error> {
        match &mut *self.state {
            State::Spring(key, stream) => stream.seek_block(key, block.into()),
            State::Ggm(stream) => {
                stream.seek_block(block.try_into().map_err(|_| Error::KeystreamExhausted)?);
                Ok(())
            }
        }
    }

    fn has(&self, len: usize) -> bool {
        match &*self.state {
            State::Spring(key, stream) => stream.has(key, len),
            State::Ggm(stream) => len as u128 <= stream.remaining(),
        }
    }

    fn read(&mut self, sink: Sink<'_, '_>) -> Result<(), Error> {
        match (&mut *self.state, sink) {
            (State::Spring(key, stream), sink) => return stream.read(key, sink),
            (State::Ggm(stream), sink) if sink.len() as u128 > stream.remaining() => {
                return Err(Error::KeystreamExhausted);
            }
            (State::Ggm(stream), Sink::Xor(buffer)) => stream.apply(buffer),
            (State::Ggm(stream), Sink::Write(out)) => stream.fill(out),
            (State::Ggm(stream), Sink::Skip(len)) => stream.seek(stream.position() + len as u128),
        }
        Ok(())
    }
}

impl fmt::Debug for Keystream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keystream")
            .field("algorithm", &self.algorithm)
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Keystream {}
