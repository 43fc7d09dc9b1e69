import hashlib
import io
import json
import subprocess
import sys
from pathlib import Path

import hairspring

ROOT = Path(__file__).parents[3]
KEY = bytes(range(100, 132))
NONCE = bytes(range(12))
SCHEMES = ["lae1", "lae2", "lae3", "lae-rs", "lae-mlwr"]
CHUNK = 262144


def pattern(length):
    return (bytes(range(251)) * (length // 251 + 1))[:length]


class Case(dict):
    def bytes(self, field):
        return bytes.fromhex(self[field])

    def check(self, output):
        if "output" in self:
            assert output.hex() == self["output"]
        else:
            assert hashlib.sha3_256(output).hexdigest() == self["output_sha3_256"]

    def expanded_key(self):
        if "key" in self:
            return hairspring.hazmat.expand_key(self["algorithm"], self.bytes("key"))
        length = hairspring.Algorithm(self["algorithm"]).expanded_key_length
        return bytes([self["expanded_key_fill"]]) * length


def cases(name):
    lines = (ROOT / "vectors" / f"{name}.jsonl").read_text().splitlines()
    assert lines
    return [Case(json.loads(line)) for line in lines]


def encrypted(data, **options):
    file = io.BytesIO()
    with hairspring.open(file, "wb", key=KEY, **options) as writer:
        writer.write(data)
    return file.getvalue()


def decrypted(file):
    with hairspring.open(io.BytesIO(file) if isinstance(file, bytes) else file, key=KEY) as reader:
        return reader.read()


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
