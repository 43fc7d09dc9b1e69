//! The GGM PRFs from (module-)LWR (section 5). `u16` arithmetic wraps modulo `q = 2^16`.

use shake::{ExtendableOutput, Shake128, Update, XofReader};

use crate::bits;

/// A parameter set, offered by the library or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The ring's degree; 1 for plain LWR.
    pub d: usize,
    /// The rank.
    pub n: usize,
    /// The matrix's rows.
    pub m: usize,
    /// The bits of one secret coefficient.
    pub beta: usize,
    /// The tree's width.
    pub omega: usize,
}

impl Parameters {
    /// The long name.
    pub fn name(self) -> String {
        let Self {
            d,
            n,
            m,
            beta,
            omega,
        } = self;
        format!("ggm-d{d}-n{n}-m{m}-b{beta}-w{omega}")
    }

    /// The bytes that hold one secret.
    pub fn expanded_key_len(self) -> usize {
        (self.n * self.d * self.beta).div_ceil(8)
    }

    /// Row `i` of the matrix: `n` polynomials of `d` coefficients, one after another.
    fn matrix_row(self, seed: &[u8], i: usize) -> Vec<u16> {
        let mut shake = Shake128::default();
        shake.update(format!("hairspring/v1/{}/matrix\0", self.name()).as_bytes());
        shake.update(seed);
        shake.update(
            &u16::try_from(i)
                .expect("a row's number fits 2 bytes")
                .to_be_bytes(),
        );
        let mut bytes = vec![0; 2 * self.n * self.d];
        shake.finalize_xof().read(&mut bytes);
        let entries = bytes.chunks(2).map(|b| u16::from_be_bytes([b[0], b[1]]));
        entries.collect()
    }

    /// `secret(bits)`, laid out as a row of the matrix is.
    fn secret(self, bits: &[bool]) -> Vec<u16> {
        let Self { d, n, beta, .. } = self;
        let mut s = vec![0; n * d];
        for (g, v) in bits[..n * d * beta].chunks(beta).enumerate() {
            s[g % n * d + g / n] = (bits::integer(v) as u16).wrapping_sub(1 << (beta - 1));
        }
        s
    }
}

/// A GGM PRF under one matrix and one expanded key.
pub struct Ggm {
    parameters: Parameters,
    /// Each polynomial `a` is stored as `-a` and then `a`. Since `X^d = -1`, the `d` coefficients
    /// from place `d - k` on are those of `X^k · a`.
    matrix: Vec<Vec<u16>>,
    root: Vec<u16>,
}

impl Ggm {
    /// Expands the matrix from its 32-byte seed.
    pub fn new(parameters: Parameters, seed: &[u8], expanded: &[u8]) -> Self {
        assert_eq!(seed.len(), 32);
        assert_eq!(expanded.len(), parameters.expanded_key_len());
        let rows = (0..parameters.m).map(|i| {
            let mut stored = Vec::new();
            for a in parameters.matrix_row(seed, i).chunks(parameters.d) {
                stored.extend(a.iter().map(|a_k| a_k.wrapping_neg()));
                stored.extend(a);
            }
            stored
        });
        Self {
            parameters,
            matrix: rows.collect(),
            root: parameters.secret(&bits::unpack(expanded)),
        }
    }

    /// The coefficients of `Σ_j A[i][j]·s[j]`.
    fn inner_product(&self, i: usize, s: &[u16]) -> Vec<u16> {
        let d = self.parameters.d;
        if d == 1 {
            // The same sum, without the loops that would each run once.
            let terms = self.matrix[i].chunks_exact(2).zip(s);
            return vec![terms.fold(0, |sum, (a, &s)| a[1].wrapping_mul(s).wrapping_add(sum))];
        }
        let mut sum = vec![0u16; d];
        for (a, s) in self.matrix[i].chunks(2 * d).zip(s.chunks(d)) {
            for (k, &s_k) in s.iter().enumerate() {
                for (sum, &a) in sum.iter_mut().zip(&a[d - k..]) {
                    *sum = sum.wrapping_add(a.wrapping_mul(s_k));
                }
            }
        }
        sum
    }

    /// `row(i, s)` for each `i`, joined.
    fn rows(&self, rows: std::ops::Range<usize>, s: &[u16]) -> Vec<bool> {
        let beta = self.parameters.beta;
        let top_bits = |c: u16| bits::of_integer((c >> beta).into(), 16 - beta);
        rows.flat_map(|i| self.inner_product(i, s))
            .flat_map(top_bits)
            .collect()
    }

    /// The output at `x`.
    pub fn output(&self, x: u128) -> Vec<bool> {
        let Parameters { m, omega, .. } = self.parameters;
        let h = m / omega;
        let input: Vec<bool> = bits::of_integer(x, 128).collect();
        let mut s = self.root.clone();
        for digit in input.chunks(omega.ilog2() as usize) {
            let c = bits::integer(digit) as usize;
            s = self.parameters.secret(&self.rows(c * h..c * h + h, &s));
        }
        self.rows(0..m, &s)
    }

    /// `len` bytes of keystream from block `first_block` on, or as many as there are.
    pub fn keystream(&self, nonce: &[u8], first_block: u64, len: usize) -> Vec<u8> {
        let above = bits::above_counter(nonce);
        let counters = u128::from(first_block)..1 << 32;
        bits::join(counters.map(|c| self.output(above + c)), len)
    }
}
