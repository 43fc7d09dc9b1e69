//! Writing strings whose pieces are not whole bytes.

use crate::secret::Secret;

/// The bits of an unfinished byte, at the top of `bits`. How many there are is public.
#[derive(Clone)]
pub(crate) struct Pending {
    pub(crate) bits: Secret<u8>,
    pub(crate) count: u32,
}

impl Pending {
    /// `count` zero bits.
    pub(crate) fn new(count: u32) -> Self {
        Self {
            bits: Secret(0),
            count,
        }
    }
}

/// Appends to a buffer, which needs [`BitWriter::SLACK`] bytes beyond what is written.
pub(crate) struct BitWriter<'a> {
    out: &'a mut [u8],
    pending: &'a mut Pending,
    written: usize,
    word: u64,
    count: u32,
}

impl<'a> BitWriter<'a> {
    pub(crate) const SLACK: usize = 8;

    pub(crate) fn new(out: &'a mut [u8], pending: &'a mut Pending) -> Self {
        Self {
            out,
            written: 0,
            word: u64::from(*pending.bits) << 56,
            count: pending.count,
            pending,
        }
    }

    /// Appends the top `count` bits of `bits`, from 1 to 64.
    #[inline]
    pub(crate) fn push(&mut self, bits: u64, count: u32) {
        let bits = bits & u64::MAX << (64 - count);
        let word = self.word | bits >> self.count;
        self.out[self.written..][..8].copy_from_slice(&word.to_be_bytes());
        let (full, overflow) = (self.count + count >= 64, bits << 1 << (63 - self.count));
        self.word = if full { overflow } else { word };
        self.written += 8 * usize::from(full);
        self.count = (self.count + count) % 64;
    }

    /// Returns the number of whole bytes written, and leaves the other bits pending.
    pub(crate) fn finish(self) -> usize {
        let (bytes, whole) = (self.word.to_be_bytes(), self.count as usize / 8);
        self.out[self.written..][..8].copy_from_slice(&bytes);
        (*self.pending.bits, self.pending.count) = (bytes[whole], self.count % 8);
        self.written + whole
    }
}
