"""The repository's known answers, for one core."""

import hashlib
import json
from dataclasses import dataclass

from flow import key_image
from flow.cores import Core
from flow.tools import ROOT


@dataclass(frozen=True)
class Vector:
    expanded_key: bytes
    operand: int
    length: int
    digest: str

    def matches(self, output: bytes) -> bool:
        return hashlib.sha3_256(output).hexdigest() == self.digest


def load(core: Core, kind: str) -> list[Vector]:
    """The vectors in `prf.jsonl` or `keystream.jsonl` for the core's algorithm."""
    vectors = []
    for line in (ROOT / "vectors" / f"{kind}.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["algorithm"] != core.algorithm:
            continue
        if "key" in case:
            expanded_key = key_image.expand(core, bytes.fromhex(case["key"]))
        else:
            expanded_key = bytes([case["expanded_key_fill"]]) * 128 * (core.k + 1)
        if kind == "prf":
            operand = int(case["input"], 16)
        else:
            operand = int(case["nonce"] or "0", 16) << 32 | int(case["first_block"])
        if "output" in case:
            output = bytes.fromhex(case["output"])
            length, digest = len(output), hashlib.sha3_256(output).hexdigest()
        else:
            length, digest = case["output_length"], case["output_sha3_256"]
        vectors.append(Vector(expanded_key, operand, length, digest))
    return vectors
