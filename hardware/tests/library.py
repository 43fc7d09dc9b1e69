"""The Rust library, through the `hairspring` command, as the cores' oracle."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from flow import key_file
from flow.tools import HARDWARE, ROOT


def build():
    """The path of the command: $HAIRSPRING_COMMAND, or else a fresh build."""
    if given := os.environ.get("HAIRSPRING_COMMAND"):
        return given
    command = ["cargo", "build", "-q", "-p", "hairspring-cli", "--message-format=json"]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    paths = [json.loads(line).get("executable") for line in output.splitlines()]
    return next(path for path in paths if path and Path(path).stem == "hairspring")


def key_line(key, padding=0):
    value = int.from_bytes(key, "big") << 4 | padding
    symbols = [value >> 5 * i & 31 for i in reversed(range(52))]
    check = key_file.checksum(symbols + [0] * 6) ^ key_file.BECH32M
    symbols += [check >> 5 * i & 31 for i in reversed(range(6))]
    return (key_file.PREFIX + "1" + "".join(key_file.ALPHABET[s] for s in symbols)).upper()


class Key:
    """One key file, read by the library and by hardware/key-image."""

    def __init__(self, core, key):
        self.core = core
        self.directory = tempfile.TemporaryDirectory()
        self.path = Path(self.directory.name) / "key"
        self.path.touch(0o600)
        self.path.write_text(key_line(key) + "\n")

    def _run(self, subcommand, *arguments):
        command = [os.environ["HAIRSPRING"], subcommand, "-a", self.core.algorithm, "-k", self.path]
        return subprocess.check_output([*command, *arguments])

    def image(self):
        text = subprocess.check_output([HARDWARE / "key-image", self.core.name, self.path])
        return [int(line, 16) for line in text.split()]

    def stream(self, nonce, length):
        nonce_option = ["--nonce", f"{nonce:024x}"] if self.core.k == 128 else []
        return self._run("stream", *nonce_option, "-n", str(length))

    def prf(self, inputs):
        lines = self._run("prf", *(f"{x:0{self.core.k // 4}x}" for x in inputs))
        return bytes.fromhex(lines.decode())
