"""Key files, as `hairspring keygen` writes them."""

from contextlib import closing
from typing import TYPE_CHECKING

from . import _native
from ._port import Path, Port, Readable, Writable

if TYPE_CHECKING:
    from ._native import _Bytes


def read_key_file(file: Path | Readable) -> bytes:
    """Return the 32-byte key in a key file, given as a path or a binary file object.

    A file that does not hold exactly one well-formed key raises ValueError, which names the cause.
    """
    with closing(Port.for_reading(file)) as port:
        return _native.read_key(port)


def write_key_file(file: Path | Writable, key: "_Bytes") -> None:
    """Write a 32-byte key to a new file that only its owner can read, or to a binary file object.

    An existing path raises FileExistsError, since a key that is replaced is lost for good.
    """
    line = _native.key_line(key) + b"\n"
    with closing(Port.for_writing(file, may_replace=False)) as port:
        port.write(line)
        port.flush()
        port.commit()
