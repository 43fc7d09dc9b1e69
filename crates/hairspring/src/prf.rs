//! A pseudorandom function chosen by name.

use alloc::sync::Arc;
use core::fmt;

use zeroize::ZeroizeOnDrop;

use crate::algorithm::Family;
use crate::backend::Cpu;
use crate::{Algorithm, Argument, DEFAULT_SEED, Error, ggm, spring};

/// A keyed pseudorandom function: SPRING-BCH, SPRING-CRT, SPRING-RS-PRF or a GGM tree.
///
/// ```
/// let prf = hairspring::Prf::new("spring-crt-128", &[7; 32])?;
/// let mut output = vec![0; prf.output_len()];
/// prf.evaluate(b"sixteen byte in.", &mut output)?;
/// # Ok::<(), hairspring::Error>(())
/// ```
///
/// An algorithm's keystream is its PRF at a run of inputs, so use one key for only one of the two.
#[derive(Clone)]
pub struct Prf {
    algorithm: Algorithm,
    key: Key,
}

#[derive(Clone)]
enum Key {
    Spring(Arc<spring::Key>),
    Ggm(ggm::Key),
}

impl Prf {
    /// The PRF `name` under a 32-byte key.
    pub fn new(name: &str, key: &[u8]) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        Self::from_expanded(algorithm, &DEFAULT_SEED, &algorithm.expand_key(key)?)
    }

    /// A GGM PRF whose public matrix comes from this 32-byte seed, rather than from zeros.
    pub fn with_matrix_seed(name: &str, key: &[u8], seed: &[u8]) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        Self::from_expanded(
            algorithm,
            algorithm.check_seed(seed)?,
            &algorithm.expand_key(key)?,
        )
    }

    pub(crate) fn from_expanded(
        algorithm: Algorithm,
        seed: &[u8; 32],
        expanded: &[u8],
    ) -> Result<Self, Error> {
        let checked = Argument::ExpandedKey.check(algorithm.expanded_key_len(), expanded.len());
        let key = match algorithm.family() {
            Family::Spring(variant) if algorithm.is_prf() => {
                checked?;
                Key::Spring(Arc::new(spring::Key::new(Cpu::active(), variant, expanded)))
            }
            Family::Ggm(parameters) => {
                checked?;
                Key::Ggm(ggm::Key::new(parameters, seed, expanded))
            }
            Family::Spring(_) => {
                return Err(algorithm.unsupported("is a keystream, not a PRF; see spring-rs-prf"));
            }
            Family::Aead(_) => {
                return Err(algorithm.unsupported("is an authenticated cipher, not a PRF"));
            }
        };
        Ok(Self { algorithm, key })
    }

    /// The algorithm in use.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The length of an input, in bytes.
    pub fn input_len(&self) -> usize {
        self.algorithm.input_len().expect("it is a PRF")
    }

    /// The length of an output, in bytes. Spare bits at the end are zero.
    pub fn output_len(&self) -> usize {
        self.algorithm.output_len().expect("it is a PRF")
    }

    /// Writes the value at `input` to `output`.
    ///
    /// A GGM PRF treats the input as public: it picks rows of the matrix by it. For an input that
    /// must stay secret, call [`evaluate_secret`](Self::evaluate_secret).
    pub fn evaluate(&self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.evaluate_one(input, output, ggm::Key::evaluate)
    }

    /// The same value, with no branch or address that depends on the input. That costs a GGM PRF
    /// the whole matrix at each level of its tree, and SPRING nothing: it always works this way.
    pub fn evaluate_secret(&self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.evaluate_one(input, output, ggm::Key::evaluate_secret)
    }

    fn evaluate_one(
        &self,
        input: &[u8],
        output: &mut [u8],
        walk: fn(&ggm::Key, u128, &mut [u8]),
    ) -> Result<(), Error> {
        Argument::Input.check(self.input_len(), input.len())?;
        Argument::Output.check(self.output_len(), output.len())?;
        match &self.key {
            Key::Spring(key) => key.evaluate(input, output),
            Key::Ggm(key) => walk(
                key,
                u128::from_be_bytes(*Argument::Input.array(input)?),
                output,
            ),
        }
        Ok(())
    }

    /// [`evaluate`](Self::evaluate) for inputs laid end to end, sharing work between them.
    pub fn evaluate_many(&self, inputs: &[u8], outputs: &mut [u8]) -> Result<(), Error> {
        let (input_len, found) = (self.input_len(), inputs.len());
        if !found.is_multiple_of(input_len) {
            return Err(Error::PartialInput { input_len, found });
        }
        Argument::Output.check(
            (found / input_len).saturating_mul(self.output_len()),
            outputs.len(),
        )?;
        match &self.key {
            Key::Spring(key) => key.evaluate(inputs, outputs),
            Key::Ggm(key) => {
                let inputs = inputs
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(u128::from_be_bytes);
                key.evaluate_many(inputs, outputs);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Prf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prf")
            .field("algorithm", &self.algorithm)
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Prf {}
