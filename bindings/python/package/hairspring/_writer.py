"""The writers of encrypted files."""

import codecs
import io
import threading
import warnings
from types import TracebackType
from typing import TYPE_CHECKING, Self

from . import _native
from ._port import Port

if TYPE_CHECKING:
    from ._native import _Bytes


class FileWriter(io.BufferedIOBase):
    """The binary file object that hairspring.open returns for writing.

    The file is finished by the normal end of a `with` block or, outside one, by close(). After an
    exception in the block, a failed write, abort() or garbage collection, it never decrypts; and
    if it was opened by its path, whatever was at that path is still there.
    """

    __module__ = "hairspring"
    mode = "wb"

    def __init__(self, port: Port, encryptor: _native.Encryptor) -> None:
        self._port = port
        self._encryptor: _native.Encryptor | None = encryptor
        self._lock = threading.RLock()
        self._position = 0
        self._blocks = 0
        self._closed = False
        if port.name is not None:
            self.name = port.name

    @property
    def closed(self) -> bool:
        """Whether the file takes no more writes."""
        return self._closed

    def writable(self) -> bool:
        """Return True."""
        self._open()
        return True

    def write(self, data: "_Bytes", /) -> int:
        """Encrypt all of data, and return its length in bytes."""
        with self._lock:
            count = self._open().write(data)
            self._position += count
            return count

    def tell(self) -> int:
        """Return the number of bytes written."""
        self._open()
        return self._position

    def flush(self) -> None:
        """Pass on the chunks sealed so far. The last 256 KiB or less must wait for the end."""
        with self._lock:
            self._open().flush()

    def close(self) -> None:
        """Finish the file. Inside its `with` block, that waits until the block has ended well."""
        with self._lock:
            self._closed = True
            # Wrappers such as io.TextIOWrapper close their file even as an exception passes.
            if self._blocks or self._encryptor is None:
                return
            try:
                self._encryptor.finish()
                self._port.commit()
            finally:
                self.abort()

    def abort(self) -> None:
        """Close the file without finishing it. This does nothing to a finished file."""
        with self._lock:
            self._closed = True
            self._encryptor = None  # Wipes the key and the plaintext.
            self._port.close()

    def __enter__(self) -> Self:
        with self._lock:
            self._open()
            self._blocks += 1
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with self._lock:
            self._blocks = max(self._blocks - 1, 0)
            if kind is None:
                self.close()
            else:
                self.abort()

    def __del__(self) -> None:
        if getattr(self, "_encryptor", None) is not None:
            self.abort()
            # Not ResourceWarning, which is hidden by default: data has been lost.
            message = f"{self!r} was never closed, so it was discarded"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def __repr__(self) -> str:
        name = "" if self._port.name is None else f" name={self._port.name!r}"
        return f"<hairspring.FileWriter{name}>"

    def _open(self) -> _native.Encryptor:
        if self._closed or self._encryptor is None:
            raise ValueError("I/O operation on closed file")
        return self._encryptor


class TextWriter(io.TextIOWrapper):
    """Text over a FileWriter, finished or discarded by the same rules."""

    def __init__(
        self, writer: FileWriter, encoding: str | None, errors: str | None, newline: str | None
    ) -> None:
        self._writer = writer
        # Writing through leaves nothing here that close() could fail to pass on.
        super().__init__(writer, encoding, errors, newline, write_through=True)
        # On a file that cannot seek, the base class leaves out the mark that their decoders need.
        if codecs.lookup(self.encoding).name in ("utf-16", "utf-32"):
            writer.write("".encode(self.encoding))

    def __enter__(self) -> Self:
        self._writer.__enter__()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._writer.__exit__(kind, error, traceback)

    def __del__(self) -> None:
        """Leave the file to FileWriter.__del__, where the base class would finish it."""
