"""Drives a core's ports from cocotb, a cycle at a time, and watches the output handshake."""

import os
import random

from cocotb.clock import Clock
from cocotb.triggers import FallingEdge, RisingEdge, with_timeout

from flow import key_image
from flow.cores import Core

EVALUATE, STREAM, STOP, WIPE = range(4)
NO_ERROR, NO_KEY, COUNTER_END, EMPTY_BLOCKS = range(4)
PERIOD_NS = 10
PATIENCE = 50_000

CORE = Core.named(os.environ["CORE"])
MASKED = CORE.shares > 1


class Stalls:
    """True with the given chance, in bursts as well as cycle by cycle."""

    def __init__(self, chance):
        self.chance = chance
        self.burst = 0

    def go(self):
        if self.burst:
            self.burst -= 1
            return False
        if 0 < self.chance < 1 and random.random() < 0.01:
            self.burst = random.randrange(40)
        return random.random() < self.chance


class Driver:
    def __init__(self, dut):
        self.dut = dut
        self.output = b""
        self.cycles = 0
        self.waiting_word = None
        self.drives_randomness = MASKED and hasattr(dut, "rnd_i")
        self.random_word = lambda: random.getrandbits(len(dut.rnd_i))
        self.stall(ready=0.6, randomness=0.9)

    @classmethod
    async def start(cls, dut):
        driver = cls(dut)
        for port in (dut.rst_ni, dut.key_valid_i, dut.cmd_valid_i, dut.cmd_op_i, dut.out_ready_i):
            port.value = 0
        if hasattr(dut, "rnd_i"):
            dut.rnd_valid_i.value = 0
        Clock(dut.clk_i, PERIOD_NS, "ns").start(start_high=False)
        await driver.reset()
        return driver

    def stall(self, ready, randomness):
        """Sets the chances that the output is taken, and that randomness is offered."""
        self.ready, self.randomness = Stalls(ready), Stalls(randomness)

    async def cycle(self):
        """Afterwards the ports still read as they were at the clock's edge."""
        dut = self.dut
        dut.out_ready_i.value = ready = self.ready.go()
        if self.drives_randomness:
            dut.rnd_valid_i.value = self.randomness.go()
            dut.rnd_i.value = self.random_word()
        await RisingEdge(dut.clk_i)
        self.cycles += 1

        word = int(dut.out_data_o.value) if dut.out_valid_o.value else None
        assert self.waiting_word in (None, word), "a word changed before it was taken"
        self.waiting_word = None if ready else word
        if word is not None and ready:
            assert not dut.error_o.value, "output beside an error"
            self.output += word.to_bytes(8, "big")

    async def run(self, cycles):
        for _ in range(cycles):
            await self.cycle()

    async def until(self, condition):
        for _ in range(PATIENCE):
            await self.cycle()
            if condition():
                return
        raise AssertionError("the core hangs")

    async def finish(self):
        """Waits until the core is idle. Returns the error and the command's output."""
        await self.until(lambda: not self.dut.busy_o.value)
        error = int(self.dut.error_cause_o.value)
        assert bool(self.dut.error_o.value) == (error != NO_ERROR)
        return error, self.output

    async def _wait_out_wipe(self):
        self.waiting_word = None
        await FallingEdge(self.dut.clk_i)
        assert not self.dut.out_valid_o.value and not self.dut.key_loaded_o.value
        assert int(self.dut.out_data_o.value) == 0
        await with_timeout(RisingEdge(self.dut.key_ready_o), (16 * CORE.k + 1) * PERIOD_NS, "ns")
        await FallingEdge(self.dut.clk_i)

    async def reset(self):
        """For a single cycle."""
        self.dut.rst_ni.value = 0
        await RisingEdge(self.dut.clk_i)
        self.dut.rst_ni.value = 1
        await self._wait_out_wipe()

    async def wipe(self):
        await self.command(WIPE)
        await self._wait_out_wipe()

    async def send_key_words(self, words):
        for word in words:
            while random.random() < 0.1:
                self.dut.key_valid_i.value = 0
                self.dut.key_data_i.value = random.getrandbits(128)
                await self.cycle()
            self.dut.key_valid_i.value = 1
            self.dut.key_data_i.value = word
            await self.until(lambda: self.dut.key_ready_o.value)
            assert not self.dut.key_loaded_o.value
        self.dut.key_valid_i.value = 0

    async def load(self, expanded_key):
        await self.send_key_words(key_image.words(expanded_key, CORE.shares, random.randbytes))

    async def command(self, operation, operand=0):
        dut = self.dut
        dut.cmd_op_i.value, dut.cmd_data_i.value, dut.cmd_valid_i.value = operation, operand, 1
        await self.until(lambda: dut.cmd_ready_o.value)
        dut.cmd_valid_i.value = 0
        dut.cmd_op_i.value, dut.cmd_data_i.value = random.randrange(4), random.getrandbits(CORE.k)
        if operation in (EVALUATE, STREAM):
            self.output = b""

    async def evaluate(self, x):
        await self.command(EVALUATE, x)
        error, output = await self.finish()
        assert error == NO_ERROR
        return output

    async def stream(self, operand, length):
        """At least `length` bytes: all that the core had begun when it was stopped."""
        await self.command(STREAM, operand)
        await self.until(lambda: len(self.output) >= length)
        await self.command(STOP)
        return (await self.finish())[1]
