//! The RustCrypto stream traits, for [`Keystream`] and the types that wrap it.

use super::Keystream;

/// Implements `StreamCipher` for a type in which `self $($field)*` is a `Keystream`.
macro_rules! stream_cipher {
    ([$($generics:tt)*] $type:ty, $($field:tt)*) => {
        impl<$($generics)*> cipher::StreamCipher for $type {
            fn check_remaining(&self, len: usize) -> Result<(), cipher::StreamCipherError> {
                (self $($field)*).has(len).then_some(()).ok_or(cipher::StreamCipherError)
            }

            fn try_apply_keystream_inout(
                &mut self,
                buffer: inout::InOutBuf<'_, '_, u8>,
            ) -> Result<(), cipher::StreamCipherError> {
                let read = (self $($field)*).read($crate::spring::Sink::Xor(buffer));
                read.map_err(|_| cipher::StreamCipherError)
            }

            fn try_write_keystream(&mut self, out: &mut [u8]) -> Result<(), cipher::StreamCipherError> {
                (self $($field)*).fill(out).map_err(|_| cipher::StreamCipherError)
            }

            /// Checks all the same, and panics rather than wrap around.
            fn unchecked_apply_keystream_inout(&mut self, buffer: inout::InOutBuf<'_, '_, u8>) {
                self.apply_keystream_inout(buffer);
            }

            /// Checks all the same, and panics rather than wrap around.
            fn unchecked_write_keystream(&mut self, out: &mut [u8]) {
                self.write_keystream(out);
            }
        }
    };
}
pub(super) use stream_cipher;

/// Implements `StreamCipherSeek` in the same way. `SeekNum` counts in blocks: ours are one byte.
macro_rules! stream_cipher_seek {
    ($type:ty, $($field:tt)*) => {
        impl cipher::StreamCipherSeek for $type {
            fn try_current_pos<T: cipher::SeekNum>(&self) -> Result<T, cipher::OverflowError> {
                T::from_block_byte((self $($field)*).position(), 1, 1)
            }

            fn try_seek<T: cipher::SeekNum>(&mut self, position: T) -> Result<(), cipher::StreamCipherError> {
                let (position, _) = position.into_block_byte(1)?;
                (self $($field)*).seek_to(position).map_err(|_| cipher::StreamCipherError)
            }
        }
    };
}
pub(super) use stream_cipher_seek;

stream_cipher!([] Keystream,);
stream_cipher_seek!(Keystream,);
