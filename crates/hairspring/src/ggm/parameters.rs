//! Parameter sets.

use core::fmt;

use crate::Error;
use crate::backend::ggm::Shape;

/// The parameters of a GGM PRF. They display as its name, such as `ggm-d256-n3-m16-b4-w16`.
///
/// A valid set defines a function. It need not define a secure one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameters {
    pub(super) shape: Shape,
    tree_width: usize,
}

/// The sets that have names: Tables 2 and 4 of the paper, where the width divides the rows.
pub(crate) const OFFERED: [(&str, Parameters); 14] = {
    macro_rules! sets {
        ($(($d:literal, $n:literal, $m:literal, $b:literal, $w:literal),)*) => {[$((
            concat!("ggm-d", $d, "-n", $n, "-m", $m, "-b", $b, "-w", $w),
            Parameters::unchecked($d, $n, $m, $b, $w),
        )),*]};
    }
    sets![
        (128, 5, 4, 4, 2),
        (128, 6, 4, 2, 4),
        (128, 5, 16, 4, 8),
        (128, 5, 32, 4, 16),
        (256, 3, 4, 4, 4),
        (256, 3, 8, 4, 8),
        (256, 3, 16, 4, 16),
        (256, 3, 32, 4, 32),
        (1, 640, 368, 3, 2),
        (1, 672, 384, 3, 2),
        (1, 704, 404, 3, 2),
        (1, 736, 424, 2, 4),
        (1, 768, 440, 2, 4),
        (1, 800, 1840, 2, 16),
    ]
};

impl Parameters {
    /// `ggm-mlwr`.
    pub const MLWR: Self = Self::unchecked(256, 3, 16, 4, 16);
    /// `ggm-lwr`.
    pub const LWR: Self = Self::unchecked(1, 800, 1840, 2, 16);

    /// A matrix of `rows` by `rank` polynomials modulo `X^degree + 1` and 2^16, secrets with
    /// coefficients of `secret_bits` bits, and a tree whose nodes have `tree_width` children.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidParameters`] unless all of these hold:
    ///
    /// - `degree` is a power of two (1 for plain LWR), and `secret_bits` is from 1 to 15;
    /// - `tree_width` is a power of two, at least 2, that divides `rows`;
    /// - `rows / tree_width` rows of output are enough bits for a secret;
    /// - `rows` and `degree * rank` are from 1 to 65536, and their product is at most 2^24.
    pub fn new(
        degree: usize,
        rank: usize,
        rows: usize,
        secret_bits: usize,
        tree_width: usize,
    ) -> Result<Self, Error> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or(Error::InvalidParameters(rule));
        let columns = degree.saturating_mul(rank);
        require(
            degree.is_power_of_two(),
            "the degree must be a power of two",
        )?;
        require(
            (1..=1 << 16).contains(&columns),
            "the degree times the rank must be from 1 to 65536",
        )?;
        require(
            (1..=1 << 16).contains(&rows),
            "the number of rows must be from 1 to 65536",
        )?;
        require(
            columns.saturating_mul(rows) <= 1 << 24,
            "the matrix must have at most 2^24 coefficients",
        )?;
        require(
            (1..=15).contains(&secret_bits),
            "a secret's coefficients must have from 1 to 15 bits",
        )?;
        require(
            tree_width >= 2 && tree_width.is_power_of_two(),
            "the tree's width must be a power of two, at least 2",
        )?;
        require(
            rows.is_multiple_of(tree_width),
            "the tree's width must divide the number of rows",
        )?;
        require(
            rows / tree_width * (16 - secret_bits) >= rank * secret_bits,
            "a child's share of the rows must give enough bits for a secret",
        )?;
        Ok(Self::unchecked(degree, rank, rows, secret_bits, tree_width))
    }

    const fn unchecked(
        degree: usize,
        rank: usize,
        rows: usize,
        secret_bits: usize,
        tree_width: usize,
    ) -> Self {
        let shape = Shape {
            degree,
            rank,
            rows,
            secret_bits,
        };
        Self { shape, tree_width }
    }

    /// The length of an expanded key, in bytes.
    pub const fn expanded_key_len(self) -> usize {
        self.shape.secret_len()
    }

    /// The length of one output, in bits.
    pub const fn output_bits(self) -> usize {
        self.shape.rows * self.shape.row_bits()
    }

    pub(super) const fn output_len(self) -> usize {
        self.output_bits().div_ceil(8)
    }

    pub(super) const fn rows_per_child(self) -> usize {
        self.shape.rows / self.tree_width
    }

    /// The bits in every digit of the input but the last, which may have fewer.
    pub(super) const fn digit_bits(self) -> usize {
        self.tree_width.ilog2() as usize
    }

    /// The number of digits in an input.
    pub(super) const fn depth(self) -> usize {
        128usize.div_ceil(self.digit_bits())
    }

    /// How many values digit `level` takes.
    pub(super) fn children(self, level: usize) -> usize {
        1 << self.digit_bits().min(128 - level * self.digit_bits())
    }

    /// Digit `level` of `input`, counting from the most significant.
    pub(super) fn digit(self, input: u128, level: usize) -> usize {
        let below = 128usize.saturating_sub((level + 1) * self.digit_bits());
        (input >> below) as usize & (self.children(level) - 1)
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shape {
            degree,
            rank,
            rows,
            secret_bits,
        } = self.shape;
        let width = self.tree_width;
        write!(f, "ggm-d{degree}-n{rank}-m{rows}-b{secret_bits}-w{width}")
    }
}
