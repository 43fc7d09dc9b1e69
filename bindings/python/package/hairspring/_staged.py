"""A file that gets its name only when it is whole and on the disk.

On Linux it has no name at all until then, so even a killed process leaves nothing. Elsewhere it
has a hidden name beside its target.
"""

import contextlib
import errno
import io
import os
import stat
from collections.abc import Iterator

_OWNER_ONLY = 0o600


def is_special(path: str) -> bool:
    """Whether the path is a device, a pipe or a folder, none of which may be replaced."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return False


class StagedFile:
    def __init__(self, path: str, *, may_replace: bool) -> None:
        self._path = path
        self._may_replace = may_replace
        self._temporary: str | None = None
        if not os.path.basename(path):
            raise _error(errno.EISDIR if path else errno.ENOENT, path)
        if not may_replace and os.path.lexists(path):
            raise _error(errno.EEXIST, path)
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise _error(errno.EACCES, path)
        # Replacing the file that links lead to keeps the links.
        self._target = os.path.realpath(path)
        self._folder = os.path.dirname(self._target)
        with self._errors_name_the_path():
            self._file = io.FileIO(self._create(), "w")

    def write(self, data: bytes) -> int:
        return self._file.write(data)

    def commit(self) -> None:
        with self._errors_name_the_path():
            os.fsync(self._file.fileno())
            if self._temporary is not None:
                self._file.close()
                self._rename(self._temporary)
            elif self._may_replace:
                # A link cannot replace a file, so that takes a name and a rename.
                self._temporary = self._hidden_name()
                self._link_unnamed(self._temporary)
                self._rename(self._temporary)
            else:
                self._link_unnamed(self._target)
        # Not every system can open or sync a folder.
        with contextlib.suppress(OSError), _descriptor(self._folder) as folder:
            os.fsync(folder)

    def close(self) -> None:
        try:
            self._file.close()
        finally:
            if self._temporary is not None:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(self._temporary)
                self._temporary = None

    def _create(self) -> int:
        unnamed = getattr(os, "O_TMPFILE", None)
        if unnamed is not None and os.path.isdir("/proc/self/fd"):
            with contextlib.suppress(OSError):  # Some file systems lack it.
                return os.open(self._folder, unnamed | os.O_WRONLY, _OWNER_ONLY)
        name = self._hidden_name()
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        descriptor = os.open(name, flags, _OWNER_ONLY)
        self._temporary = name
        return descriptor

    def _hidden_name(self) -> str:
        # Not derived from the target's name, which may already be as long as a name can be.
        return os.path.join(self._folder, f".hairspring-{os.urandom(8).hex()}.tmp")

    def _link_unnamed(self, name: str) -> None:
        # Without a folder's descriptor, older Pythons would link the link instead of following it.
        with _descriptor("/proc/self/fd") as folder:
            os.link(str(self._file.fileno()), name, src_dir_fd=folder, follow_symlinks=True)

    def _rename(self, temporary: str) -> None:
        if not self._may_replace:
            try:
                os.link(temporary, self._target)
                return
            except OSError:  # Either the name is taken, or the file system has no links.
                if os.path.lexists(self._target):
                    raise _error(errno.EEXIST, self._path) from None
        os.replace(temporary, self._target)

    @contextlib.contextmanager
    def _errors_name_the_path(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OSError(error.errno, error.strerror, self._path) from None


@contextlib.contextmanager
def _descriptor(folder: str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _error(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)
