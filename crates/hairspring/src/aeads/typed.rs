//! The AEADs as types, behind the RustCrypto traits.

use core::marker::PhantomData;

use aead::array::ArraySize;
use aead::consts::{U12, U13, U14, U15, U16, U32};
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};
use inout::InOutBuf;
use zeroize::ZeroizeOnDrop;

use super::AnyAead;

/// A tag length that LAE1, LAE2 and LAE3 allow: `U12` to `U16` bytes, from [`aead::consts`].
pub trait TagSize: ArraySize + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! tag_sizes {
    ($($size:ty),*) => {$(
        impl sealed::Sealed for $size {}
        impl TagSize for $size {}
    )*};
}
tag_sizes!(U12, U13, U14, U15, U16);

macro_rules! scheme {
    ($(#[$doc:meta])* $type:ident $(<$size:ident>)?, $name:literal, $tag:ty) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $type$(<$size: TagSize = U16>)?(AnyAead, PhantomData<$tag>);

        impl$(<$size: TagSize>)? KeySizeUser for $type$(<$size>)? {
            type KeySize = U32;
        }

        impl$(<$size: TagSize>)? KeyInit for $type$(<$size>)? {
            fn new(key: &Key<Self>) -> Self {
                let cipher = AnyAead::with_tag_len($name, key, Tag::<Self>::default().len());
                Self(cipher.expect("the types fix every length"), PhantomData)
            }
        }

        impl$(<$size: TagSize>)? AeadCore for $type$(<$size>)? {
            type NonceSize = U12;
            type TagSize = $tag;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl$(<$size: TagSize>)? AeadInOut for $type$(<$size>)? {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> aead::Result<Tag<Self>> {
                let mut tag = Tag::<Self>::default();
                let sealed = self.0.seal_detached(nonce, associated_data, buffer, &mut tag);
                sealed.map(|()| tag).map_err(|_| aead::Error)
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> aead::Result<()> {
                let opened = self.0.open_detached(nonce, associated_data, buffer, tag);
                opened.map_err(|_| aead::Error)
            }
        }

        impl$(<$size: TagSize>)? ZeroizeOnDrop for $type$(<$size>)? {}
    };
}

scheme! {
    /// `lae1`: SPRING-CRT in counter mode, with a CBC-MAC. Serial, and so the slowest.
    /// A bad tag leaves the buffer zero.
    Lae1<T>, "lae1", T
}
scheme! {
    /// `lae2`: SPRING-CRT in counter mode, with a polynomial hash. A repeated nonce gives away the
    /// hash key for good. With 12-byte tags, keep messages under 1 MiB.
    Lae2<T>, "lae2", T
}
scheme! {
    /// `lae3`: a two-round Feistel network on SPRING-CRT, with the paper's masks repaired.
    /// A bad tag leaves the buffer zero.
    Lae3<T>, "lae3", T
}
scheme! {
    /// `lae-rs`: SPRING-RS with POLYVAL. The fastest; its security is heuristic.
    LaeRs, "lae-rs", U16
}
scheme! {
    /// `lae-mlwr`: the GGM keystream with POLYVAL. The best founded: it reduces to module-LWR.
    /// It is fastest on long messages whose nonces count upwards, big-endian.
    LaeMlwr, "lae-mlwr", U16
}
