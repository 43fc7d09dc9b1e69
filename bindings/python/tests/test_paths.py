"""What is on the disk after a file has been written, or has not."""

import gc
import io
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hairspring
from hairspring import InvalidFile
from support import CHUNK, KEY, decrypted, pattern, run_python

DATA = pattern(2 * CHUNK)


@pytest.fixture(params=["unnamed", "hidden", "hidden, without links"])
def path(request, tmp_path, monkeypatch):
    """A free path in an empty folder, for each way of staging a file."""

    def refuse(*_):
        raise PermissionError

    if request.param != "unnamed":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    if request.param == "hidden, without links":
        monkeypatch.setattr(os, "link", refuse)
    return tmp_path / "file"


def contents(path):
    return {entry.name: entry.read_bytes() for entry in path.parent.iterdir()}


@pytest.mark.parametrize("mode", ["wb", "xb"])
@pytest.mark.parametrize("kind", [Path, str, os.fsencode])
def test_a_file_appears_whole_and_private(path, mode, kind):
    file = hairspring.open(kind(path), mode, key=KEY)
    file.write(DATA)
    file.flush()
    assert not path.exists() and file.name == str(path)
    file.close()
    with hairspring.open(kind(path), key=KEY) as file:
        assert file.read() == DATA and file.name == str(path)
    assert list(contents(path)) == ["file"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_file_can_be_rewritten_from_itself(path):
    with hairspring.open(path, "wb", key=KEY) as file:
        file.write(DATA)
    with hairspring.open(path, "wb", key=KEY) as new, hairspring.open(path, key=KEY) as old:
        new.write(old.read()[::-1])
    assert decrypted(path) == DATA[::-1]


def write_and_fail(file):
    with file:
        file.write(DATA)
        raise KeyboardInterrupt


def fail_inside_a_wrapper_that_closes(file):
    with file, io.TextIOWrapper(file, "utf-8") as text:
        text.write("half")
        raise KeyboardInterrupt


def abort(file):
    with file:
        file.write(DATA)
        file.abort()
    raise KeyboardInterrupt


@pytest.mark.parametrize("fail", [write_and_fail, fail_inside_a_wrapper_that_closes, abort])
def test_a_failed_block_leaves_nothing_that_decrypts(path, fail):
    path.write_bytes(b"old")
    for target in (path, path.with_name("new"), stream := io.BytesIO()):
        with pytest.raises(KeyboardInterrupt):
            fail(file := hairspring.open(target, "wb", key=KEY))
        file.close()
    assert contents(path) == {"file": b"old"}
    with pytest.raises(InvalidFile):
        decrypted(stream.getvalue())


def test_a_failed_text_block_leaves_nothing(path):
    with (
        pytest.raises(UnicodeError),
        hairspring.open(path, "wt", key=KEY, encoding="ascii") as file,
    ):
        file.writelines(["fine", "caf\u00e9"])
    assert file.closed and contents(path) == {}


def test_a_wrapper_that_closes_still_gives_a_file(path):
    with hairspring.open(path, "wb", key=KEY) as file, io.TextIOWrapper(file, "utf-8") as text:
        text.write("whole")
    assert decrypted(path) == b"whole"


@pytest.mark.parametrize(("mode", "data"), [("wb", DATA), ("wt", "text")], ids=["bytes", "text"])
def test_a_writer_that_is_dropped_is_discarded_with_a_warning(path, mode, data):
    with pytest.warns(RuntimeWarning, match="never closed"):
        hairspring.open(path, mode, key=KEY).write(data)
        gc.collect()
    assert contents(path) == {}


@pytest.mark.parametrize(("end", "says"), [("", "never closed"), ("os.kill(os.getpid(), 9)", "")])
def test_a_process_that_ends_leaves_nothing(tmp_path, end, says):
    code = "import os, hairspring; f = hairspring.open('a', 'w', key=bytes(32))"
    result = run_python(
        f"{code}; f.write(bytes(600000)); print('written', flush=True); {end}", cwd=tmp_path
    )
    assert result.stdout == "written\n" and says in result.stderr
    assert "Traceback" not in result.stderr and list(tmp_path.iterdir()) == []


def test_x_never_replaces(path):
    file = hairspring.open(path, "xb", key=KEY)
    path.write_bytes(b"came first")
    for call in (file.close, lambda: hairspring.open(path, "xb", key=KEY)):
        with pytest.raises(FileExistsError) as raised:
            call()
        assert raised.value.filename == str(path)
    assert contents(path) == {"file": b"came first"}


def test_links_and_the_folder_at_opening_are_kept(path, monkeypatch):
    path.symlink_to("real")
    monkeypatch.chdir(path.parent)
    with hairspring.open("file", "wb", key=KEY) as file:
        file.write(b"data")
        monkeypatch.chdir(path.parent.parent)
    assert path.is_symlink() and decrypted(path.with_name("real")) == b"data"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(decrypted, pipe)
        with hairspring.open(pipe, "wb", key=KEY) as file:
            file.write(DATA)
    assert read.result() == DATA and pipe.is_fifo()


@pytest.mark.parametrize(
    ("error", "name"),
    [(FileNotFoundError, "missing/file"), (IsADirectoryError, "."), (IsADirectoryError, "new/")],
)
def test_bad_paths_fail_at_once(path, error, name):
    name = f"{path.parent}/{name}"
    with pytest.raises(error) as raised:
        hairspring.open(name, "wb", key=KEY)
    assert raised.value.filename == name and contents(path) == {}


def test_key_files(path):
    hairspring.write_key_file(path, KEY)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(FileExistsError):
        hairspring.write_key_file(path, bytes(32))
    assert hairspring.read_key_file(path) == KEY and list(contents(path)) == ["file"]

    line = path.read_text()
    edited = f"# mine\r\n{line.lower()}".encode("utf-16")
    assert hairspring.read_key_file(io.BytesIO(edited)) == KEY
    for message, file in [("checksum", io.BytesIO(line[:-2].encode())), ("must be a path", line)]:
        with pytest.raises(ValueError, match=message) as raised:
            hairspring.read_key_file(file)
        assert line[20:40] not in repr(raised.value)
