//! The implementations that we compare with.

pub mod capabilities;
pub mod openssl;

use aws_lc_rs::aead as aws_lc;

use openssl::Cipher;

/// Whose code runs.
#[derive(Clone, Copy)]
pub enum Code {
    OpenSsl(Cipher),
    /// OpenSSL in a child process, with AES-NI turned off.
    OpenSslWithoutAesNi(Cipher),
    AwsLc(&'static aws_lc::Algorithm),
    /// The `age` command.
    Age,
}

/// One cipher of one implementation.
#[derive(Clone, Copy)]
pub struct Peer {
    /// Its name in filters and JSON.
    pub name: &'static str,
    /// Its name in tables and the chart.
    pub label: &'static str,
    pub code: Code,
}

const fn peer(name: &'static str, label: &'static str, code: Code) -> Peer {
    Peer { name, label, code }
}

pub const CHACHA20: Peer = peer("chacha20", "ChaCha20", Code::OpenSsl(Cipher::ChaCha20));
pub const CHACHA20_POLY1305: Peer = peer(
    "chacha20-poly1305",
    "ChaCha20-Poly1305",
    Code::OpenSsl(Cipher::ChaCha20Poly1305),
);
pub const AES_128_CTR: Peer = peer(
    "aes-128-ctr",
    "AES-128-CTR",
    Code::OpenSsl(Cipher::Aes128Ctr),
);
pub const AES_128_CTR_SOFT: Peer = peer(
    "aes-128-ctr-no-aesni",
    "AES-128-CTR, AES-NI off",
    Code::OpenSslWithoutAesNi(Cipher::Aes128Ctr),
);
pub const AES_256_GCM: Peer = peer(
    "aes-256-gcm",
    "AES-256-GCM",
    Code::OpenSsl(Cipher::Aes256Gcm),
);
pub const AES_256_GCM_SOFT: Peer = peer(
    "aes-256-gcm-no-aesni",
    "AES-256-GCM, AES-NI off",
    Code::OpenSslWithoutAesNi(Cipher::Aes256Gcm),
);
pub const AWS_LC_AES_256_GCM: Peer = peer(
    "aws-lc-aes-256-gcm",
    "AES-256-GCM, aws-lc",
    Code::AwsLc(&aws_lc::AES_256_GCM),
);
pub const AGE: Peer = peer("age", "`age`", Code::Age);

const ALL: [Peer; 11] = [
    CHACHA20,
    AES_128_CTR,
    AES_128_CTR_SOFT,
    CHACHA20_POLY1305,
    peer(
        "aes-128-gcm",
        "AES-128-GCM",
        Code::OpenSsl(Cipher::Aes128Gcm),
    ),
    AES_256_GCM,
    peer(
        "aes-128-gcm-no-aesni",
        "AES-128-GCM, AES-NI off",
        Code::OpenSslWithoutAesNi(Cipher::Aes128Gcm),
    ),
    AES_256_GCM_SOFT,
    peer(
        "aws-lc-aes-128-gcm",
        "AES-128-GCM, aws-lc",
        Code::AwsLc(&aws_lc::AES_128_GCM),
    ),
    AWS_LC_AES_256_GCM,
    AGE,
];

impl Peer {
    /// The peers that can run here: only x86-64 has AES-NI to turn off.
    pub fn available() -> impl Iterator<Item = Self> {
        ALL.into_iter()
            .filter(|peer| cfg!(target_arch = "x86_64") || !peer.needs_worker())
    }

    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|peer| peer.name == name)
    }

    pub fn needs_worker(self) -> bool {
        matches!(self.code, Code::OpenSslWithoutAesNi(_))
    }

    pub fn is_aead(self) -> bool {
        match self.code {
            Code::OpenSsl(cipher) | Code::OpenSslWithoutAesNi(cipher) => cipher.is_aead(),
            Code::AwsLc(_) => true,
            Code::Age => false,
        }
    }
}
