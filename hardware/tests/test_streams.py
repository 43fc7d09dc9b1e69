"""Through the compiled harness: the long vectors, cycle counts, and what a wipe leaves behind."""

import random
import re

import pytest
from test_cores import cores

from flow import harness, key_image, vectors
from flow.cores import Core
from flow.tools import HARDWARE, RTL

CORES = cores(
    short="plain rs-k128 partial-d2 full-d2",
    long="plain-k128 rs partial-d3 partial-d2-k128 full-d3 full-d2-l1 full-d2-l16-k128",
)


def random_key(core, seed):
    return random.Random(seed).randbytes(128 * (core.k + 1))


@pytest.mark.parametrize("name", CORES)
def test_keystream_vectors(name):
    core = Core.named(name)
    cases = vectors.load(core, "keystream")
    assert cases
    for vector in cases:
        stream = harness.stream(core, vector.expanded_key, vector.operand, vector.length)
        assert vector.matches(stream.output)


@pytest.mark.parametrize("name", CORES)
def test_cycles_per_block(name):
    core = Core.named(name)
    stream = harness.stream(core, random_key(core, 1), 0, 8000)
    # A fully masked core loses a cycle to each rejected random word.
    slack = 0.005 if core.variant == "full" else 0
    assert stream.cycles / stream.blocks == pytest.approx(8 * core.beats, rel=slack)


@pytest.mark.parametrize("name", CORES)
def test_a_wipe_leaves_nothing_of_the_key(name):
    core = Core.named(name)

    def registers_that_tell_keys_apart(wipe):
        first, second = (harness.residue(core, random_key(core, seed), wipe) for seed in (1, 2))
        return {line.split()[0] for line in first ^ second}

    assert registers_that_tell_keys_apart(wipe=False)
    # The block counter is kept, and under rejection sampling it runs at the key's own pace.
    assert {r for r in registers_that_tell_keys_apart(wipe=True) if ".u_counter." not in r} == set()


@pytest.mark.parametrize("name", cores(short="partial-d2 full-d2", long="partial-d3 full-d3"))
def test_stored_shares_are_refreshed(name):
    core = Core.named(name)
    key = random_key(core, 1)
    image = harness.image(core, key)
    dump = sorted(line.split() for line in harness.residue(core, key, wipe=False))
    for memory, start in (("a_memory_q", 0), ("s_memory_q", 8)):
        stored = [[int(b, 16) for b in line[1:129]] for line in dump if line[0].endswith(memory)]
        assert len(stored) == core.shares
        for row in range(8):
            shares = [share[16 * row : 16 * row + 16] for share in stored]
            loaded = image[start + row].to_bytes(16 * core.shares, "little")
            assert all(bytes(share) not in loaded for share in shares)
            whole = bytes(sum(column) % 256 for column in zip(*shares, strict=True))
            assert int.from_bytes(whole, "little") == key_image.words(key, 1)[start + row]


def test_every_register_is_visible_to_the_harness():
    """It finds registers by their suffix, so one without would escape the leakage test."""
    targets = set()
    for path in [*RTL, *(HARDWARE / "example").glob("*.sv")]:
        source = re.sub(r"//.*|for \([^)]*\)", "", path.read_text())
        while re.search(r"\[[^][]*\]", source):
            source = re.sub(r"\[[^][]*\]", "", source)
        for target in re.findall(r"(\{[^{}]*\}|[\w.]+)\s*<=", source):
            targets |= {name.split(".")[0] for name in re.findall(r"[\w.]+", target)}
    assert len(targets) > 50
    assert [name for name in targets if not name.endswith("_q")] == []
