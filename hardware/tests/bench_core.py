"""cocotb tests for any core. COCOTB_RANDOM_SEED repeats a run, whose log gives its seed."""

import random

import cocotb
from driver import (
    CORE,
    COUNTER_END,
    EMPTY_BLOCKS,
    EVALUATE,
    MASKED,
    NO_ERROR,
    NO_KEY,
    STOP,
    STREAM,
    Driver,
)
from library import Key

from flow import vectors

REJECTS = CORE.variant == "rs"
BLOCKS = 1 << CORE.counter_bits


def only_if(condition):
    """A test that other kinds of core do not have."""
    return cocotb.test() if condition else lambda function: function


def gray(count):
    return count ^ count >> 1


def random_nonce():
    return random.getrandbits(CORE.k - CORE.counter_bits)


async def load_fresh_key(driver):
    key = Key(CORE, random.randbytes(32))
    await driver.send_key_words(key.image())
    return key


async def check_stream(driver, key, length):
    nonce = random_nonce()
    output = await driver.stream(nonce << 32, length)
    assert output == key.stream(nonce, len(output))


@cocotb.test()
async def first_vector(dut):
    driver = await Driver.start(dut)
    vector = vectors.load(CORE, "keystream")[0]
    await driver.load(vector.expanded_key)
    assert vector.matches((await driver.stream(vector.operand, vector.length))[: vector.length])


@cocotb.test()
async def short_vectors(dut):
    """test_streams.py runs the long ones."""
    driver = await Driver.start(dut)
    cases = [(v, False) for v in vectors.load(CORE, "keystream") if v.length <= 160]
    cases += [(v, True) for v in vectors.load(CORE, "prf")]
    assert cases
    loaded = None
    for vector, is_prf in cases:
        if vector.expanded_key != loaded:
            await driver.wipe()
            await driver.load(loaded := vector.expanded_key)
        if is_prf:
            output = await driver.evaluate(vector.operand)
        else:
            output = (await driver.stream(vector.operand, vector.length))[: vector.length]
        assert vector.matches(output), hex(vector.operand)


@cocotb.test()
async def streams_like_the_library_under_any_stalls(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    for ready, randomness, length in ((1, 1, 600), (0.5, 0.7, 300), (0.02, 1, 80)):
        driver.stall(ready, randomness)
        await check_stream(driver, key, length)


@cocotb.test()
async def evaluates_like_the_library_in_constant_time(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    driver.stall(ready=1, randomness=1)
    if MASKED:
        # A word that is never rejected, so that the time can be exact.
        word = int("7fff" * 1000, 16) & (1 << len(dut.rnd_i)) - 1
        driver.random_word = lambda: random.getrandbits(len(dut.rnd_i)) & word
    await driver.run(2)
    times = set()
    for nonce, low in ((0, 0), (random_nonce(), 0 if REJECTS else random.getrandbits(CORE.k))):
        start = driver.cycles
        output = await driver.evaluate(nonce << 32 | low)
        times.add(driver.cycles - start)
        if REJECTS:
            assert output and output == key.stream(nonce, len(output))
        else:
            assert output == key.prf([nonce << 32 | low])
    assert len(times) == 1 or REJECTS


@cocotb.test()
async def resumes_where_it_stopped(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    nonce, block, output = random_nonce(), 0, b""
    for _ in range(3):
        output += await driver.stream(nonce << 32 | block, random.randrange(1, 100))
        block = int(dut.next_block_o.value)
    assert output == key.stream(nonce, len(output))


@only_if(not REJECTS)
async def counts_across_high_carries(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    nonce = random_nonce()
    # The top bit is set; a high bit is cleared.
    for carry in (BLOCKS // 2, 3 << random.randrange(8, CORE.counter_bits - 2)):
        output = await driver.stream(nonce << 32 | carry - 2, 32)
        counts = range(carry - 2, carry - 2 + len(output) // 8)
        assert output == key.prf(nonce << 32 | gray(count) for count in counts)


@cocotb.test()
async def ends_with_the_counter(dut):
    driver = await Driver.start(dut)
    await driver.load(random.randbytes(128 * (CORE.k + 1)))
    prefix = random_nonce() << 32
    await driver.command(STREAM, prefix | BLOCKS - 2)
    error, output = await driver.finish()
    await driver.run(100)
    assert (error, int(dut.next_block_o.value)) == (COUNTER_END, BLOCKS)
    assert driver.output == output and dut.error_o.value
    assert output == b"".join([await driver.evaluate(prefix | gray(BLOCKS - i)) for i in (2, 1)])

    # Whoever stops in time has made no error.
    await driver.command(STREAM, prefix | BLOCKS - 2)
    await driver.until(lambda: driver.output)
    await driver.command(STOP)
    assert await driver.finish() == (NO_ERROR, output)


@cocotb.test()
async def gives_nothing_without_a_whole_key(dut):
    driver = await Driver.start(dut)
    key = Key(CORE, random.randbytes(32))
    image = key.image()
    for words, operation in (([], STREAM), (image[:-1], EVALUATE)):
        await driver.send_key_words(words)
        await driver.command(operation)
        await driver.run(300)
        assert await driver.finish() == (NO_KEY, b"")
    await driver.send_key_words(image[-1:])

    # A loaded key takes no more words.
    dut.key_valid_i.value = 1
    await check_stream(driver, key, 16)
    assert not dut.key_ready_o.value and not dut.error_o.value


@cocotb.test()
@cocotb.parametrize(how=["reset", "wipe"])
async def forgets_its_key_in_mid_block(dut, how):
    driver = await Driver.start(dut)
    await load_fresh_key(driver)
    await driver.command(STREAM)
    await driver.until(lambda: driver.output)
    await driver.run(random.randrange(8 * CORE.beats))
    if how == "wipe":
        # Neither a full output buffer nor a dry random port may hold a wipe up.
        driver.stall(ready=0, randomness=1)
        await driver.run(100)
        driver.stall(ready=0, randomness=0)
    await getattr(driver, how)()

    driver.stall(ready=0.6, randomness=0.9)
    await driver.command(STREAM)
    await driver.run(300)
    assert await driver.finish() == (NO_KEY, b"")
    await check_stream(driver, await load_fresh_key(driver), 40)


@cocotb.test()
async def stops_during_a_seek(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    await driver.command(EVALUATE, random.getrandbits(CORE.k))
    await driver.run(random.randrange(100))
    await driver.command(STOP)
    assert await driver.finish() == (NO_ERROR, b"")
    await check_stream(driver, key, 16)


@only_if(MASKED)
async def stalls_without_randomness(dut):
    driver = await Driver.start(dut)
    key = await load_fresh_key(driver)
    await driver.command(STREAM)
    await driver.until(lambda: driver.output)

    async def check_standstill():
        await driver.run(4)
        before = driver.output, int(dut.next_block_o.value)
        await driver.run(300)
        assert (driver.output, int(dut.next_block_o.value)) == before

    driver.stall(ready=1, randomness=0)
    await check_standstill()
    driver.stall(ready=1, randomness=1)
    if CORE.variant == "full":
        # Words with a field that would bias a residue count for nothing.
        random_word, fields = driver.random_word, CORE.lanes * (CORE.shares - 1) ** 2
        driver.random_word = lambda: random_word() | 0xFFFF << 16 * random.randrange(fields)
        await check_standstill()
        driver.random_word = random_word
    await driver.until(lambda: len(driver.output) >= 80)
    assert driver.output == key.stream(0, len(driver.output))


@only_if(CORE.variant == "partial")
async def reads_rows_in_a_fresh_order(dut):
    driver = await Driver.start(dut)
    await driver.load(bytes(128 * (CORE.k + 1)))
    driver.stall(ready=1, randomness=1)
    await driver.command(STREAM)
    await driver.until(lambda: int(dut.next_block_o.value) == 1)
    rows = []
    for _ in range(8 * 50):
        await driver.cycle()
        rows.append(int(dut.u_key_memory.read_address_q.value) % 8)
    orders = [tuple(rows[i : i + 8]) for i in range(0, len(rows), 8)]
    assert all(sorted(order) == list(range(8)) for order in orders)
    assert len(set(orders)) >= 45


def unit_with_every_run_rejected():
    logarithm = {pow(3, e, 257): e for e in range(256)}
    while True:
        b = [random.randrange(257) for _ in range(128)]
        for run in range(0, 128, 16):
            b[run + random.randrange(16)] = 256
        points = (pow(41, 2 * i + 1, 257) for i in range(128))
        values = [sum(c * pow(x, j, 257) for j, c in enumerate(b)) % 257 for x in points]
        if all(values):
            return bytes(logarithm[value] for value in values)


@only_if(REJECTS)
async def gives_up_after_64_empty_blocks(dut):
    """Only s_6 differs from 1, so blocks 0 to 63 are empty and block 64 is not."""
    driver = await Driver.start(dut)
    s_6 = random.randbytes(128)
    await driver.load(
        unit_with_every_run_rejected() + bytes(6 * 128) + s_6 + bytes(128 * (CORE.k - 7))
    )
    await driver.command(STREAM, 0)
    assert await driver.finish() == (EMPTY_BLOCKS, b"")
    output = await driver.stream(1, 8)
    assert not dut.error_o.value
    assert output[:8] == (await driver.evaluate(gray(64)))[:8]
