"""Reads a key file: one Bech32m line, as in section 8 of the specification."""

import codecs

PREFIX = "hairspring-key-"
ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
BECH32M = 0x2BC830A3
KEY_SYMBOLS = 52
CHECKSUM_SYMBOLS = 6


class KeyFileError(ValueError):
    """The message names the cause and never quotes the file."""


def checksum(symbols: list[int]) -> int:
    """BIP 350's checksum over the prefix and `symbols`."""
    prefix = [ord(c) >> 5 for c in PREFIX] + [0] + [ord(c) & 31 for c in PREFIX]
    state = 1
    for symbol in prefix + symbols:
        top, state = state >> 25, (state & 0x1FFFFFF) << 5 ^ symbol
        for i, term in enumerate((0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)):
            state ^= term * (top >> i & 1)
    return state


def _decode_text(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in content[:2]:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    # A comment may be in any encoding; a damaged key line fails later.
    return content.decode(encoding, errors="replace")


def _decode_line(line: str) -> bytes:
    if not line.isascii() or not line.lower().startswith(PREFIX + "1"):
        raise KeyFileError("a line is neither a key nor a comment")
    if line not in (line.lower(), line.upper()):
        raise KeyFileError("the key mixes upper and lower case")
    symbols = [ALPHABET.find(c) for c in line.lower()[len(PREFIX) + 1 :]]
    if -1 in symbols:
        raise KeyFileError("the key has a character that Bech32m does not use")
    if len(symbols) != KEY_SYMBOLS + CHECKSUM_SYMBOLS:
        raise KeyFileError("the key has the wrong length")
    if checksum(symbols) != BECH32M:
        raise KeyFileError("the key has a bad checksum")
    value = 0
    for symbol in symbols[:KEY_SYMBOLS]:
        value = value << 5 | symbol
    if value & 15:
        raise KeyFileError("the key has non-zero padding bits")
    return (value >> 4).to_bytes(32, "big")


def parse(content: bytes) -> bytes:
    """The 32 bytes of the key."""
    lines = (line.strip() for line in _decode_text(content).replace("\r", "\n").split("\n"))
    keys = {_decode_line(line) for line in lines if line and not line.startswith("#")}
    if not keys:
        raise KeyFileError("there is no key line")
    if len(keys) > 1:
        raise KeyFileError("there are several different keys")
    return keys.pop()
