//! The keystreams as types, behind the RustCrypto traits.

use cipher::consts::{U12, U32};
use cipher::{Iv, IvSizeUser, Key, KeyInit, KeyIvInit, KeySizeUser};
use zeroize::ZeroizeOnDrop;

use super::Keystream;
use super::traits::{stream_cipher, stream_cipher_seek};
use crate::Algorithm;
use crate::algorithm::Family;
use crate::spring::{Rounding, Variant};

const FIXED_LENGTHS: &str = "the types fix the name and every length";

/// The name of a SPRING-RS keystream. Other values of `P` and `D` do not compile.
fn rs_name<const P: u32, const D: u32>(input_bits: usize) -> &'static str {
    const {
        assert!(matches!(P, 2 | 4 | 8 | 16), "P must be 2, 4, 8 or 16");
        assert!(matches!(D, 1 | 8 | 16), "D must be 1, 8 or 16");
    }
    let rounding = Rounding::Rs {
        symbol_bits: P.ilog2(),
        run_len: D,
    };
    let algorithm = Algorithm::find(Family::Spring(Variant {
        input_bits,
        rounding,
    }));
    algorithm.expect(FIXED_LENGTHS).name()
}

macro_rules! keystream {
    ($(#[$doc:meta])* $type:ident $(<$($constant:ident),*>)?, $name:expr, $init:ident $(, $seek:ident)?) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $type$(<$(const $constant: u32 = 16),*>)?(Keystream);

        keystream!(@impl [$($(const $constant: u32),*)?] $type$(<$($constant),*>)?, $name, $init);
        $($seek!($type, .0);)?
    };
    (@impl [$($generics:tt)*] $type:ty, $name:expr, $init:ident) => {
        impl<$($generics)*> KeySizeUser for $type {
            type KeySize = U32;
        }

        impl<$($generics)*> ZeroizeOnDrop for $type {}

        stream_cipher!([$($generics)*] $type, .0);
        keystream!(@$init [$($generics)*] $type, $name);
    };
    (@KeyInit [$($generics:tt)*] $type:ty, $name:expr) => {
        impl<$($generics)*> KeyInit for $type {
            fn new(key: &Key<Self>) -> Self {
                Self(Keystream::new($name, key, &[]).expect(FIXED_LENGTHS))
            }
        }
    };
    (@KeyIvInit [$($generics:tt)*] $type:ty, $name:expr) => {
        impl<$($generics)*> IvSizeUser for $type {
            type IvSize = U12;
        }

        impl<$($generics)*> KeyIvInit for $type {
            fn new(key: &Key<Self>, nonce: &Iv<Self>) -> Self {
                Self(Keystream::new($name, key, nonce).expect(FIXED_LENGTHS))
            }
        }

        impl<$($generics)*> $type {
            /// Moves to the start of the keystream for `nonce`, without the cost of setting the
            /// key up again.
            pub fn restart(&mut self, nonce: &Iv<Self>) {
                self.0.restart(nonce).expect(FIXED_LENGTHS);
            }
        }
    };
}

keystream! {
    /// The `spring-bch-64` keystream. It takes no nonce, so a key encrypts only one stream.
    SpringBch64, "spring-bch-64", KeyInit, stream_cipher_seek
}
keystream! {
    /// The `spring-bch-128` keystream.
    SpringBch128, "spring-bch-128", KeyIvInit, stream_cipher_seek
}
keystream! {
    /// The `spring-crt-64` keystream. It takes no nonce, so a key encrypts only one stream.
    SpringCrt64, "spring-crt-64", KeyInit, stream_cipher_seek
}
keystream! {
    /// The `spring-crt-128` keystream.
    SpringCrt128, "spring-crt-128", KeyIvInit, stream_cipher_seek
}
keystream! {
    /// The `spring-rs-64-pP-dD` keystream. It takes no nonce, so a key encrypts only one stream.
    /// `P` is 2, 4, 8 or 16, and `D` is 1, 8 or 16; the defaults are the fastest.
    SpringRs64<P, D>, rs_name::<P, D>(64), KeyInit
}
keystream! {
    /// The `spring-rs-128-pP-dD` keystream.
    /// `P` is 2, 4, 8 or 16, and `D` is 1, 8 or 16; the defaults are the fastest.
    SpringRs128<P, D>, rs_name::<P, D>(128), KeyIvInit
}
keystream! {
    /// The `ggm-mlwr` keystream, with its default matrix.
    GgmMlwr, "ggm-mlwr", KeyIvInit, stream_cipher_seek
}
keystream! {
    /// The `ggm-lwr` keystream, with its default matrix.
    GgmLwr, "ggm-lwr", KeyIvInit, stream_cipher_seek
}
