"""hairspring.open as a file object, and the file objects that it can wrap."""

import errno
import gzip
import io
import os
import pickle
import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hairspring
from hairspring import InvalidFile, WrongSecret
from support import CHUNK, KEY, SCHEMES, decrypted, encrypted, pattern

DATA = pattern(2 * CHUNK + 1000)
FILE = encrypted(DATA)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("size", [0, 1, CHUNK, CHUNK + 1])
def test_round_trip(scheme, size):
    file = encrypted(DATA[:size], scheme=scheme)
    assert file[11] == SCHEMES.index(scheme) + 1
    assert decrypted(file) == DATA[:size]


def test_passphrases(tmp_path):
    with hairspring.open(tmp_path / "a", "w", passphrase="caf\u00e9") as file:
        file.write(b"secret")
    with hairspring.open(tmp_path / "a", "r", passphrase="cafe\u0301") as file:
        assert file.read() == b"secret"
    with pytest.raises(WrongSecret, match="wrong passphrase"):
        hairspring.open(tmp_path / "a", passphrase="cafe")
    with pytest.raises(WrongSecret, match="with a passphrase"):
        hairspring.open(tmp_path / "a", key=KEY)


def test_the_reader_is_a_binary_file():
    source = io.BytesIO(b"prefix" + FILE)
    source.seek(6)
    with hairspring.open(source, "rb", key=KEY) as file:
        assert isinstance(file, io.BufferedIOBase) and file.mode == "rb"
        assert (file.readable(), file.writable(), file.seekable()) == (True, False, True)
        assert file.readline() == DATA[:11] and file.tell() == 11
        assert file.seek(CHUNK - 2) == CHUNK - 2 and file.read(4) == DATA[CHUNK - 2 : CHUNK + 2]
        assert file.seek(-CHUNK, os.SEEK_CUR) == 2 and file.read(3) == DATA[2:5]
        assert file.seek(-5, os.SEEK_END) == len(DATA) - 5 and file.read(99) == DATA[-5:]
        assert file.seek(2**62) == 2**62 and file.read() == b""
        for arguments in ((-1,), (-(2**40), os.SEEK_END), (2**62, os.SEEK_CUR)):
            with pytest.raises(ValueError, match="offset"):
                file.seek(*arguments)
        file.seek(0)
        assert b"".join(file) == DATA
        with pytest.raises(io.UnsupportedOperation):
            file.fileno()
    assert not source.closed
    with pytest.raises(ValueError, match="closed"):
        file.read()


def test_the_writer_is_a_binary_file():
    target = io.BytesIO()
    with hairspring.open(target, "wb", key=KEY) as file:
        assert isinstance(file, io.BufferedIOBase) and file.mode == "wb"
        assert (file.readable(), file.writable(), file.seekable()) == (False, True, False)
        assert file.write(np.frombuffer(DATA[:80], np.uint64)) == file.tell() == 80
        with pytest.raises(TypeError, match="data must be a bytes-like"):
            file.write("text")
        file.writelines([DATA[80:90], DATA[90:]])
        file.flush()
        for call in (file.fileno, file.read, lambda: file.seek(0)):
            with pytest.raises(io.UnsupportedOperation):
                call()
        with pytest.raises(TypeError, match="cannot pickle"):
            pickle.dumps(file)
    file.close()
    with pytest.raises(ValueError, match="closed"):
        file.write(b"")
    assert decrypted(target.getvalue()) == DATA


@pytest.mark.parametrize("kind", ["", ":gz", "|", "|gz"])
def test_tarfile(tmp_path, kind):
    (tmp_path / "member").write_bytes(DATA)
    with (
        hairspring.open(tmp_path / "a", "wb", key=KEY) as file,
        tarfile.open(fileobj=file, mode=f"w{kind}") as archive,
    ):
        archive.add(tmp_path / "member", "member")
    with hairspring.open(tmp_path / "a", key=KEY) as file, tarfile.open(fileobj=file) as archive:
        assert archive.extractfile("member").read() == DATA


def dump_zip(data, file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("member", data)


def dump_gzip(data, file):
    with gzip.open(file, "wb") as packed:
        packed.write(data)


@pytest.mark.parametrize(
    ("dump", "load"),
    [
        (pickle.dump, pickle.load),
        (
            lambda data, f: pickle.dump(np.frombuffer(data), f, 5),
            lambda f: pickle.load(f).tobytes(),
        ),
        (lambda data, f: np.save(f, np.frombuffer(data)), lambda f: np.load(f).tobytes()),
        (dump_zip, lambda file: zipfile.ZipFile(file).read("member")),
        (dump_gzip, lambda file: gzip.decompress(file.read())),
    ],
)
def test_serialisers(tmp_path, dump, load):
    with hairspring.open(tmp_path / "a", "wb", key=KEY) as file:
        dump(DATA, file)
    with hairspring.open(tmp_path / "a", "rb", key=KEY) as file:
        assert load(file) == DATA


def test_copyfileobj():
    target = io.BytesIO()
    with (
        hairspring.open(io.BytesIO(FILE), key=KEY) as reader,
        hairspring.open(target, "wb", key=KEY, scheme=hairspring.Algorithm("lae2")) as writer,
    ):
        shutil.copyfileobj(reader, writer)
    assert decrypted(target.getvalue()) == DATA


def test_text(tmp_path):
    with hairspring.open(tmp_path / "a", "wt", key=KEY, newline="\r\n") as file:
        print("caf\u00e9", file=file)
    assert file.closed and decrypted(tmp_path / "a") == b"caf\xc3\xa9\r\n"
    with hairspring.open(tmp_path / "a", "rt", key=KEY) as file:
        assert list(file) == ["caf\u00e9\n"]


@pytest.mark.parametrize("encoding", ["UTF16", "utf-32", "utf-8-sig", "latin-1"])
def test_text_encodings(encoding):
    with hairspring.open(target := io.BytesIO(), "wt", key=KEY, encoding=encoding) as file:
        file.writelines(["caf", "\u00e9"])
    assert decrypted(target.getvalue()) == "caf\u00e9".encode(encoding)


def test_threads_share_a_writer():
    target, records = io.BytesIO(), [bytes([n]) * 100_000 for n in range(40)]
    with hairspring.open(target, "wb", key=KEY) as file, ThreadPoolExecutor(4) as pool:
        list(pool.map(file.write, records))
    data = decrypted(target.getvalue())
    assert sorted(data[at : at + 100_000] for at in range(0, len(data), 100_000)) == records


@pytest.mark.parametrize(
    ("file", "message", "intact"),
    [
        (FILE[: CHUNK + 200] + bytes(20) + FILE[CHUNK + 220 :], "chunk 1 is damaged", CHUNK),
        (FILE[:-1], "chunk 2 is damaged", 2 * CHUNK),
        (FILE + b"\n", "chunk 2 is damaged", 2 * CHUNK),
        (FILE[:89], "ends early", 0),
    ],
    ids=["changed", "cut", "extended", "header only"],
)
def test_damage_is_an_error_that_stays(file, message, intact):
    with hairspring.open(io.BytesIO(file), key=KEY) as reader:
        assert reader.read(intact) == DATA[:intact]
        for call in (lambda: reader.read(1), reader.read, lambda: reader.seek(0)):
            with pytest.raises(InvalidFile, match=message):
                call()


def test_foreign_files_and_wrong_keys_fail_at_once():
    with pytest.raises(InvalidFile, match="not a Hairspring file"):
        hairspring.open(io.BytesIO(DATA), key=KEY)
    with pytest.raises(WrongSecret, match="wrong key"):
        hairspring.open(io.BytesIO(FILE), key=bytes(32))


class Trickle(io.RawIOBase):
    """A pipe that moves a little at a time, and then does what `at_limit` does."""

    def __init__(self, data=b"", limit=2**40, at_limit=None):
        self.inner, self.limit, self.at_limit = io.BytesIO(data), limit, at_limit

    def readinto(self, buffer):
        if self.inner.tell() >= self.limit:
            return self.at_limit()
        return self.inner.readinto(memoryview(buffer)[:5001])

    def write(self, data):
        return self.at_limit() if self.inner.tell() >= self.limit else self.inner.write(data[:5001])


def test_short_reads_and_writes_without_seeking():
    target = Trickle()
    with hairspring.open(target, "wb", key=KEY) as file:
        file.write(DATA)
    with hairspring.open(Trickle(target.inner.getvalue()), key=KEY) as file:
        assert not file.seekable()
        with pytest.raises(io.UnsupportedOperation):
            file.seek(0)
        assert file.read() == DATA


def test_an_object_with_only_a_write_that_returns_nothing():
    class Sink(list):
        write = list.append

    with hairspring.open(sink := Sink(), "wb", key=KEY) as file:
        file.write(DATA)
    assert decrypted(b"".join(sink)) == DATA


@pytest.mark.parametrize("limit", [0, CHUNK + 9000])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt(), KeyError(1)])
def test_the_wrapped_objects_exception_is_the_one_raised(error, limit):
    def fail():
        raise error

    with pytest.raises(type(error)) as raised:
        decrypted(Trickle(FILE, limit, fail))
    assert raised.value is error
    with (
        pytest.raises(type(error)) as raised,
        hairspring.open(Trickle(b"", limit, fail), "wb", key=KEY) as file,
    ):
        file.write(DATA)
    assert raised.value is error


@pytest.mark.parametrize(("count", "error"), [(None, BlockingIOError), (0, OSError)])
def test_a_failed_write_keeps_the_file_from_being_finished(count, error):
    target = Trickle(limit=9000, at_limit=lambda: count)
    file = hairspring.open(target, "wb", key=KEY)
    with pytest.raises(error):
        file.write(DATA)
    target.limit = 2**40
    with pytest.raises(OSError, match="earlier call failed"):
        file.close()
    with pytest.raises(InvalidFile):
        decrypted(target.inner.getvalue())


def test_a_read_that_would_block_is_not_the_end():
    with pytest.raises(BlockingIOError):
        decrypted(Trickle(FILE, 9000, lambda: None))


@pytest.mark.parametrize(
    ("error", "message", "arguments"),
    [
        (ValueError, "mode", {"mode": "ab"}),
        (ValueError, "mode", {"mode": "r+b"}),
        (ValueError, "mode", {"mode": ""}),
        (TypeError, "mode must be a str", {"mode": KEY}),
        (TypeError, "exactly one of key and passphrase", {"key": None}),
        (TypeError, "exactly one of key and passphrase", {"passphrase": "too"}),
        (TypeError, "read_key_file", {"key": "my.key"}),
        (ValueError, "key must be 32 bytes", {"key": b"short"}),
        (TypeError, "passphrase must be a str", {"key": None, "passphrase": b"bytes"}),
        (ValueError, "passphrase is empty", {"key": None, "passphrase": ""}),
        (ValueError, "^passphrase is not valid Unicode$", {"key": None, "passphrase": "a\udc80"}),
        (ValueError, "unknown scheme", {"scheme": "aes"}),
        (ValueError, "scheme is only for writing", {"mode": "rb", "scheme": "lae2"}),
        (ValueError, "need a text mode", {"encoding": "utf-8"}),
        (LookupError, "unknown encoding", {"mode": "wt", "encoding": "nonsense"}),
        (TypeError, "file must be a path", {"file": 1}),
        (TypeError, "file must be open in binary mode", {"file": io.StringIO()}),
        (ValueError, "io.BytesIO", {"file": FILE, "mode": "rb"}),
    ],
)
def test_bad_arguments_write_nothing(error, message, arguments):
    target = io.BytesIO()
    with pytest.raises(error, match=message):
        hairspring.open(**{"file": target, "mode": "wb", "key": KEY, **arguments})
    assert target.getvalue() == b""
