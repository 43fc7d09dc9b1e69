"""The file that holds the ciphertext: one that we open by path, or one that the caller lends."""

import errno
import io
import os
import re
from typing import Any, Protocol, TypeAlias

from ._staged import StagedFile, is_special


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Port:
    """Evens out file objects, which may be raw, buffered, or anything with `read` or `write`."""

    def __init__(self, file: Any, name: str | None = None) -> None:
        self._file = file
        #: The path, if we opened the file and must close it.
        self.name = name

    @classmethod
    def for_reading(cls, file: Path | Readable) -> "Port":
        if isinstance(file, str | bytes | os.PathLike):
            name = _decode(file)
            return cls(io.FileIO(name), name)
        return cls(_check(file, "read"))

    @classmethod
    def for_writing(cls, file: Path | Writable, *, may_replace: bool) -> "Port":
        if isinstance(file, str | bytes | os.PathLike):
            name = _decode(file)
            if may_replace and is_special(name):
                return cls(io.FileIO(name, "w"), name)
            return cls(StagedFile(name, may_replace=may_replace), name)
        return cls(_check(file, "write"))

    def read(self, size: int) -> bytes:
        data: bytes | None = self._file.read(size)
        if data is None:
            raise BlockingIOError(errno.EAGAIN, "file must be in blocking mode")
        return data

    def write(self, data: bytes) -> None:
        rest: bytes | memoryview = data
        while rest:
            count = self._file.write(rest)
            if count is None and isinstance(self._file, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "file must be in blocking mode")
            if count is None:  # Simple file-like objects take everything and return nothing.
                return
            if not 0 < count <= len(rest):
                raise OSError(f"file.write() returned {count} for {len(rest)} bytes")
            rest = memoryview(rest)[count:]

    def flush(self) -> None:
        if hasattr(self._file, "flush"):
            self._file.flush()

    def seekable(self) -> bool:
        if hasattr(self._file, "seekable"):
            return bool(self._file.seekable())
        return hasattr(self._file, "seek")

    def seek(self, offset: int, whence: int) -> int:
        position: int | None = self._file.seek(offset, whence)
        return int(self._file.tell()) if position is None else position

    def commit(self) -> None:
        """Give a file that we created its name."""
        if isinstance(self._file, StagedFile):
            self._file.commit()

    def close(self) -> None:
        """Close a file that we opened. One that we created and have not committed is lost."""
        if self.name is not None:
            self._file.close()


def _decode(path: Path) -> str:
    name = os.fsdecode(path)
    # The system's error would show a key that was passed as a path.
    if "\0" in name or re.search("hairspring-key-1[a-z0-9]{50}", name, re.IGNORECASE):
        raise ValueError("file must be a path or a file object; put a file's content in io.BytesIO")
    return name


def _check(file: object, method: str) -> object:
    if isinstance(file, io.TextIOBase):
        raise TypeError("file must be open in binary mode, not text mode")
    if not callable(getattr(file, method, None)):
        kind = type(file).__name__
        raise TypeError(f"file must be a path or have a {method}() method, not {kind}")
    if isinstance(file, io.IOBase) and file.closed:
        raise ValueError("file is closed")
    return file
