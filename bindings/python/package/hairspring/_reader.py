"""The reader of encrypted files."""

import io
import operator
import os
from typing import TYPE_CHECKING

from . import _native
from ._port import Port

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class RawReader(io.RawIOBase):
    """Verified plaintext, for io.BufferedReader to wrap.

    It has no fileno(), with which callers would reach the ciphertext.
    """

    mode = "rb"

    def __init__(self, port: Port, decryptor: _native.Decryptor) -> None:
        self._port = port
        self._decryptor: _native.Decryptor | None = decryptor
        if port.name is not None:
            self.name = port.name

    def readable(self) -> bool:
        self._open()
        return True

    def seekable(self) -> bool:
        self._open()
        return self._port.seekable()

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        return self._open().readinto(buffer)

    def readall(self) -> bytes:
        # Unlike joining the chunks, this holds the plaintext only once.
        whole = io.BytesIO()
        whole.writelines(iter(self._open().read_chunk, b""))
        return whole.getvalue()

    def tell(self) -> int:
        return self._open().tell()

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if not self.seekable():
            raise io.UnsupportedOperation("the underlying file cannot seek")
        position = operator.index(offset)
        if whence == os.SEEK_CUR:
            position += self.tell()
        elif whence == os.SEEK_END:
            position += self._open().length()
        elif whence != os.SEEK_SET:
            raise ValueError("whence must be os.SEEK_SET, os.SEEK_CUR or os.SEEK_END")
        if not 0 <= position < 2**63:
            raise ValueError("offset leads before the start of the file, or past 2**63 bytes")
        return self._open().seek(position)

    def close(self) -> None:
        self._decryptor = None  # Wipes the key and the plaintext.
        try:
            self._port.close()
        finally:
            super().close()

    def _open(self) -> _native.Decryptor:
        if self._decryptor is None:
            raise ValueError("I/O operation on closed file")
        return self._decryptor
