//! OpenSSL's EVP interface, with the fewest calls that a message needs.
//!
//! The `openssl` crate checks lengths before each call, and in OpenSSL 3 each such check is a
//! look-up by name that costs about as much as a short message. That would flatter us.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
use std::ptr::{NonNull, null, null_mut};

use anyhow::{Context as _, Result, ensure};
use openssl_sys as ffi;

/// The ciphers that we measure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cipher {
    ChaCha20,
    Aes128Ctr,
    ChaCha20Poly1305,
    Aes128Gcm,
    Aes256Gcm,
}

impl Cipher {
    pub fn is_aead(self) -> bool {
        !matches!(self, Self::ChaCha20 | Self::Aes128Ctr)
    }

    fn name(self) -> &'static CStr {
        match self {
            Self::ChaCha20 => c"chacha20",
            Self::Aes128Ctr => c"aes-128-ctr",
            Self::ChaCha20Poly1305 => c"chacha20-poly1305",
            Self::Aes128Gcm => c"aes-128-gcm",
            Self::Aes256Gcm => c"aes-256-gcm",
        }
    }
}

/// A cipher context, which keeps its key from one message to the next.
pub struct Context {
    raw: NonNull<ffi::EVP_CIPHER_CTX>,
    cipher: Cipher,
}

fn check(status: c_int, call: &str) -> Result<()> {
    ensure!(status == 1, "OpenSSL's {call} failed");
    Ok(())
}

impl Context {
    pub fn new(cipher: Cipher, key: &[u8; 32]) -> Result<Self> {
        ffi::init();
        // SAFETY: it takes no arguments.
        let raw = NonNull::new(unsafe { ffi::EVP_CIPHER_CTX_new() }).context("out of memory")?;
        let mut context = Self { raw, cipher };
        // SAFETY: the name ends in a zero and the context is live. A null cipher is an error.
        let status = unsafe {
            let cipher = ffi::EVP_get_cipherbyname(cipher.name().as_ptr());
            ffi::EVP_CipherInit_ex(raw.as_ptr(), cipher, null_mut(), null(), null(), 1)
        };
        check(status, "choice of cipher")?;
        context.set_key(key)?;
        Ok(context)
    }

    /// AES-128 takes the first 16 bytes.
    pub fn set_key(&mut self, key: &[u8; 32]) -> Result<()> {
        // SAFETY: the context is live, and none of the ciphers reads more than 32 bytes of key.
        let status = unsafe {
            ffi::EVP_CipherInit_ex(
                self.raw.as_ptr(),
                null(),
                null_mut(),
                key.as_ptr(),
                null(),
                1,
            )
        };
        check(status, "key set-up")
    }

    fn start(&mut self, nonce: &[u8; 12], encrypt: bool) -> Result<()> {
        // The two keystreams take 16 bytes, four of them a counter: first in ChaCha20, last in CTR.
        let mut iv = [0; 16];
        let start = if self.cipher == Cipher::ChaCha20 {
            4
        } else {
            0
        };
        iv[start..start + 12].copy_from_slice(nonce);
        // SAFETY: the context is live, and none of the ciphers reads more than 16 bytes of IV.
        let status = unsafe {
            ffi::EVP_CipherInit_ex(
                self.raw.as_ptr(),
                null(),
                null_mut(),
                null(),
                iv.as_ptr(),
                encrypt.into(),
            )
        };
        check(status, "nonce set-up")
    }

    /// Works in place if there is no `input`.
    fn update(&mut self, input: Option<&[u8]>, output: &mut [u8]) -> Result<()> {
        assert!(input.is_none_or(|input| input.len() == output.len()));
        let (len, output) = (c_int::try_from(output.len())?, output.as_mut_ptr());
        let input = input.map_or(output.cast_const(), <[u8]>::as_ptr);
        // SAFETY: both buffers hold `len` bytes, a stream mode writes exactly that many, and
        // OpenSSL allows them to be the same buffer.
        check(
            unsafe { ffi::EVP_CipherUpdate(self.raw.as_ptr(), output, &mut 0, input, len) },
            "update",
        )
    }

    fn finish(&mut self) -> Result<()> {
        let mut rest = [0; 32];
        // SAFETY: the context is live, and `rest` holds the longest block that OpenSSL has.
        check(
            unsafe { ffi::EVP_CipherFinal(self.raw.as_ptr(), rest.as_mut_ptr(), &mut 0) },
            "last step",
        )
    }

    fn exchange_tag(&mut self, request: c_int, tag: &mut [u8; 16]) -> Result<()> {
        // SAFETY: the context is live, and both tag requests touch the 16 bytes given.
        let status = unsafe {
            ffi::EVP_CIPHER_CTX_ctrl(self.raw.as_ptr(), request, 16, tag.as_mut_ptr().cast())
        };
        check(status, "tag exchange")
    }

    /// Encrypts in place. A keystream leaves `tag` alone.
    pub fn encrypt(
        &mut self,
        nonce: &[u8; 12],
        buffer: &mut [u8],
        tag: &mut [u8; 16],
    ) -> Result<()> {
        self.start(nonce, true)?;
        self.update(None, buffer)?;
        if self.cipher.is_aead() {
            self.finish()?;
            self.exchange_tag(ffi::EVP_CTRL_GCM_GET_TAG, tag)?;
        }
        Ok(())
    }

    /// Decrypts and verifies.
    pub fn decrypt(
        &mut self,
        nonce: &[u8; 12],
        input: &[u8],
        mut tag: [u8; 16],
        output: &mut [u8],
    ) -> Result<()> {
        self.start(nonce, false)?;
        self.update(Some(input), output)?;
        self.exchange_tag(ffi::EVP_CTRL_GCM_SET_TAG, &mut tag)?;
        self.finish()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is live, and nothing uses it again.
        unsafe { ffi::EVP_CIPHER_CTX_free(self.raw.as_ptr()) }
    }
}

fn information(which: c_int) -> String {
    // SAFETY: for any argument, OpenSSL returns a static string that ends in a zero.
    unsafe { CStr::from_ptr(ffi::OpenSSL_version(which)) }
        .to_string_lossy()
        .into()
}

/// Such as `OpenSSL 3.0.19`.
pub fn version() -> String {
    let words = information(ffi::OPENSSL_VERSION);
    words.split(' ').take(2).collect::<Vec<_>>().join(" ")
}

/// What `openssl version -c` prints.
pub fn processor_settings() -> String {
    const OPENSSL_CPU_INFO: c_int = 9;
    information(OPENSSL_CPU_INFO)
}
