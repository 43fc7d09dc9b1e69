"""Symmetric cryptography built on lattice problems instead of AES.

None of these algorithms is standardised, and this code has not been audited.

>>> import os, hairspring
>>> aead = hairspring.Aead("lae-mlwr", hairspring.generate_key())
>>> nonce = os.urandom(12)
>>> aead.decrypt(nonce, aead.encrypt(nonce, b"attack at dawn"))
b'attack at dawn'

`open` reads and writes the files of the hairspring command, `algorithms` lists the names that
`Aead`, `Prf` and `Keystream` take, and `hazmat` has the parts.
"""

from . import hazmat
from ._key_files import read_key_file, write_key_file
from ._native import VERSION as _VERSION
from ._native import (
    Aead,
    Algorithm,
    InvalidFile,
    InvalidTag,
    Keystream,
    KeystreamExhausted,
    Prf,
    WrongSecret,
    algorithms,
    backend,
    generate_key,
)
from ._open import open as open
from ._writer import FileWriter

__version__: str = _VERSION

# Without `open`, so that `import *` does not hide the built-in one.
__all__ = [
    "Aead",
    "Algorithm",
    "FileWriter",
    "InvalidFile",
    "InvalidTag",
    "Keystream",
    "KeystreamExhausted",
    "Prf",
    "WrongSecret",
    "algorithms",
    "backend",
    "generate_key",
    "hazmat",
    "read_key_file",
    "write_key_file",
]
