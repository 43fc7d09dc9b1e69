"""hairspring.open."""

import io
from typing import TYPE_CHECKING, Any, Literal, cast, overload

from . import _native
from ._port import Path, Port, Readable, Writable
from ._reader import RawReader
from ._writer import FileWriter, TextWriter

if TYPE_CHECKING:
    from ._native import _Bytes


@overload
def open(
    file: Path | Readable,
    mode: Literal["r", "rb"] = "rb",
    *,
    key: "_Bytes | None" = None,
    passphrase: str | None = None,
) -> io.BufferedReader: ...
@overload
def open(
    file: Path | Writable,
    mode: Literal["w", "wb", "x", "xb"],
    *,
    key: "_Bytes | None" = None,
    passphrase: str | None = None,
    scheme: str | _native.Algorithm | None = None,
) -> FileWriter: ...
@overload
def open(
    file: Path | Readable | Writable,
    mode: Literal["rt", "wt", "xt"],
    *,
    key: "_Bytes | None" = None,
    passphrase: str | None = None,
    scheme: str | _native.Algorithm | None = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> io.TextIOWrapper: ...
@overload
def open(
    file: Path | Readable | Writable,
    mode: str = "rb",
    *,
    key: "_Bytes | None" = None,
    passphrase: str | None = None,
    scheme: str | _native.Algorithm | None = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any: ...
def open(
    file: Path | Readable | Writable,
    mode: str = "rb",
    *,
    key: "_Bytes | None" = None,
    passphrase: str | None = None,
    scheme: str | _native.Algorithm | None = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Open an encrypted file, in the format of the hairspring command.

    file is a path, or a binary file object, which is left open. Give either a 32-byte key or a
    passphrase. mode is "r" to read, "w" to create or replace, or "x" to create; then "b" for bytes,
    which is the default, or "t" for text, which is UTF-8 unless encoding says otherwise. scheme is
    the cipher of a new file.

    Reading returns only verified bytes, and raises InvalidFile where the file is damaged or cut.
    A file written to a path appears there only when it is whole, for its owner alone to read.
    See FileWriter for when that is.
    """
    action, is_text = _parse(mode)
    if is_text:
        encoding = "utf-8" if encoding is None else encoding
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)  # Refuses bad values early.
    elif (encoding, errors, newline) != (None, None, None):
        raise ValueError("encoding, errors and newline need a text mode, such as 'rt'")
    if action == "r" and scheme is not None:
        raise ValueError("scheme is only for writing: a file names its own")
    if isinstance(scheme, _native.Algorithm):
        scheme = scheme.name
    secret = _native.Secret(key, passphrase, _native.DEFAULT_SCHEME if scheme is None else scheme)

    if action == "r":
        port = Port.for_reading(cast("Path | Readable", file))
    else:
        port = Port.for_writing(cast("Path | Writable", file), may_replace=action == "w")
    try:
        if action == "r":
            reader = io.BufferedReader(RawReader(port, _native.Decryptor(port, secret)), 1 << 16)
            return io.TextIOWrapper(reader, encoding, errors, newline) if is_text else reader
        writer = FileWriter(port, _native.Encryptor(port, secret))
        return TextWriter(writer, encoding, errors, newline) if is_text else writer
    except BaseException:
        port.close()
        raise


def _parse(mode: object) -> tuple[str, bool]:
    if not isinstance(mode, str):
        raise TypeError(f"mode must be a str, not {type(mode).__name__}")
    if mode[:1] not in ("r", "w", "x") or mode[1:] not in ("", "b", "t"):
        # The value is not shown: a passphrase may have been given in its place.
        raise ValueError(
            "mode must be 'r', 'w' or 'x', then 'b' or 't': "
            "an encrypted file cannot be appended to or updated"
        )
    return mode[0], mode[1:] == "t"
