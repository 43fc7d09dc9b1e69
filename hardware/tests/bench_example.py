"""cocotb test of the example: a masked core with its random source."""

import itertools
import random

import cocotb
from cocotb.triggers import RisingEdge
from driver import CORE, STREAM, Driver
from library import Key


def trivium(seed):
    """The keystream's bits, with the state numbered from 0."""
    key, iv = ([seed >> start + i & 1 for i in range(80)] for start in (0, 80))
    s = key + [0] * 13 + iv + [0] * 112 + [1] * 3
    for round_number in itertools.count():
        t1, t2, t3 = s[65] ^ s[92], s[161] ^ s[176], s[242] ^ s[287]
        if round_number >= 1152:
            yield t1 ^ t2 ^ t3
        t1 ^= s[90] & s[91] ^ s[170]
        t2 ^= s[174] & s[175] ^ s[263]
        t3 ^= s[285] & s[286] ^ s[68]
        s = [t3, *s[:92], t1, *s[93:176], t2, *s[177:287]]


def take(bits, count):
    return sum(next(bits) << i for i in range(count))


@cocotb.test()
async def runs_once_seeded(dut):
    assert take(trivium(0), 64).to_bytes(8, "little").hex() == "fbe0bf265859051b"
    seed = random.getrandbits(160)
    dut.seed_valid_i.value = 0
    driver = await Driver.start(dut)
    key = Key(CORE, random.randbytes(32))
    await driver.send_key_words(key.image())
    await driver.command(STREAM)
    await driver.run(200)
    assert not driver.output

    taken = []

    async def watch_randomness():
        while True:
            await RisingEdge(dut.clk_i)
            if dut.rnd_valid.value and dut.rnd_ready.value:
                taken.append(int(dut.rnd.value))

    cocotb.start_soon(watch_randomness())
    dut.seed_i.value, dut.seed_valid_i.value = seed, 1
    await driver.cycle()
    dut.seed_valid_i.value = 0
    await driver.until(lambda: len(driver.output) >= 160)
    assert driver.output == key.stream(0, len(driver.output))

    bits = trivium(seed)
    assert len(taken) >= 160
    assert taken == [take(bits, len(dut.rnd)) for _ in taken]
