"""hardware/key-image, as a user runs it."""

import subprocess

import pytest
from library import key_line

from flow import key_image
from flow.cores import Core
from flow.tools import HARDWARE

KEY = bytes(range(32))
LINE = key_line(KEY)


@pytest.fixture
def run(tmp_path):
    def key_image_command(core, content, *options):
        (tmp_path / "key").write_bytes(content)
        command = [HARDWARE / "key-image", core, "key", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return key_image_command


def test_the_layout(run):
    lines = run("plain", LINE.encode()).stdout.split()
    expanded = key_image.expand(Core.named("plain"), KEY)
    assert len(lines) == 520
    assert bytes.fromhex(lines[8 * 3 + 5])[::-1] == expanded[128 * 3 + 5 : 128 * 4 : 8]


def test_shares_are_fresh_and_add_up(run):
    whole = bytes.fromhex(run("plain-k128", LINE.encode()).stdout.split()[-1])
    first, second = (run("full-d3-k128", LINE.encode()).stdout.split() for _ in range(2))
    assert len(first) == 1032 and not set(first) & set(second)
    assert bytes(sum(bytes.fromhex(first[-1])[i::16]) % 256 for i in range(16)) == whole


def test_it_reads_what_keygen_writes(run, library_command):
    result = run("rs", subprocess.check_output([library_command, "keygen"]))
    assert (result.returncode, len(result.stdout.split())) == (0, 520)


@pytest.mark.parametrize(
    "content",
    [
        LINE.lower().encode(),
        f"# a comment\r\n\r\n  {LINE} \r{LINE}\n".encode("utf-8-sig"),
        b"# caf\xe9\n" + LINE.encode(),
        *(f"{LINE}\r\n".encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_accepted_forms(run, content):
    result = run("plain", content)
    assert result.returncode == 0 and result.stdout == run("plain", LINE.encode()).stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "no key line"),
        (LINE[:-1] + ("Q" if LINE[-1] != "Q" else "P"), "bad checksum"),
        (LINE[:20] + LINE[20:].lower(), "upper and lower case"),
        (key_line(KEY, padding=1), "padding"),
        (LINE[:-1], "length"),
        (LINE[:-1] + "B", "character"),
        (f"{LINE}\n{key_line(bytes(32))}", "several"),
        ("hunter2", "neither a key nor a comment"),
    ],
)
def test_refusals_name_the_cause(run, content, cause):
    result = run("plain", content.encode())
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr and content[-7:] not in result.stderr


def test_the_output_file_is_private_and_new(run, tmp_path):
    assert run("partial-d2", LINE.encode(), "-o", "image").returncode == 0
    image = (tmp_path / "image").read_text()
    assert (tmp_path / "image").stat().st_mode & 0o777 == 0o600
    result = run("partial-d2", LINE.encode(), "-o", "image")
    assert result.returncode == 1 and "exists" in result.stderr
    assert (tmp_path / "image").read_text() == image


@pytest.mark.parametrize("name", ["full", "full-d1", "partial-d2-l4", "plain-d2", "rs-k96"])
def test_unknown_cores(run, name):
    result = run(name, LINE.encode())
    assert result.returncode == 2 and "no core is named" in result.stderr
