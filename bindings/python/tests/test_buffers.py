"""Which buffers are taken, how they may overlap, and what threads may do meanwhile."""

import array
import ctypes
import mmap
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hairspring import Aead, InvalidTag, Keystream, Prf
from support import KEY, NONCE, SCHEMES, pattern

AEAD = Aead("lae-mlwr", KEY)
DATA = pattern(96)


@pytest.mark.parametrize(
    "buffer",
    [
        bytearray(DATA),
        memoryview(b"x" + DATA + b"y")[1:-1],
        array.array("I", DATA),
        (ctypes.c_uint16 * 48).from_buffer_copy(DATA),
        np.frombuffer(DATA, np.float64).reshape(3, 4),
        np.asfortranarray(np.frombuffer(DATA, np.uint16).reshape(6, 8)),
        np.frombuffer(DATA, [("One", "u4"), ("Other", "u2")]),
        np.frombuffer(DATA, "S96").reshape(()),
    ],
    ids=lambda buffer: type(buffer).__name__,
)
def test_any_contiguous_buffer_counts_as_its_bytes(buffer):
    assert AEAD.encrypt(bytearray(NONCE), buffer, buffer) == AEAD.encrypt(NONCE, DATA, DATA)


def test_empty_buffers():
    for empty in (bytearray(), array.array("B"), np.empty((0, 3))):
        assert AEAD.encrypt(NONCE, empty, empty) == AEAD.encrypt(NONCE, b"")
        assert AEAD.decrypt_into(NONCE, AEAD.encrypt(NONCE, b""), None, empty) == 0


def released():
    view = memoryview(bytearray(8))
    view.release()
    return view


@pytest.mark.parametrize(
    ("error", "message", "make"),
    [
        (ValueError, "must be contiguous", lambda: memoryview(bytearray(64))[::2]),
        (ValueError, "must be contiguous", lambda: np.zeros(64)[::-1]),
        (TypeError, "must hold numbers or bytes", lambda: np.array([None] * 8)),
        (TypeError, "must hold numbers or bytes", lambda: np.zeros(8, [("a", "u8"), ("b", "O")])),
        (ValueError, "is unusable", released),
    ],
)
def test_unusable_buffers(error, message, make):
    with pytest.raises(error, match=f"data {message}"):
        AEAD.encrypt(NONCE, make())
    with pytest.raises(error, match=f"buffer {message}"):
        Keystream("spring-crt-64", KEY).readinto(make())


def test_outputs_must_be_writable_and_long_enough():
    for frozen in (bytes(200), np.frombuffer(bytes(200))):
        with pytest.raises(TypeError, match="buf must be writable"):
            AEAD.encrypt_into(NONCE, DATA, None, frozen)
    with pytest.raises(ValueError, match="in C order"):
        AEAD.encrypt_into(NONCE, DATA, None, np.zeros((9, 9), order="F"))
    with pytest.raises(ValueError, match="buf must hold at least 112 bytes, not 111"):
        AEAD.encrypt_into(NONCE, DATA, None, bytearray(111))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_into_and_in_place(scheme):
    aead, message = Aead(scheme, KEY), pattern(20000)
    sealed, apart = aead.encrypt(NONCE, message, b"head"), bytearray(20020)
    assert aead.encrypt_into(NONCE, message, b"head", apart) == 20016
    assert apart == sealed + bytes(4)
    assert aead.decrypt_into(NONCE, sealed, b"head", apart) == 20000
    assert apart[:20000] == message

    packet = memoryview(bytearray(b"head" + message + bytes(16)))
    head, body = packet[:4], packet[4:]
    aead.encrypt_into(NONCE, body[:-16], head, body)
    assert body == sealed
    aead.decrypt_into(NONCE, body, head, body)
    assert body[:-16] == message

    body[:] = sealed
    with pytest.raises(InvalidTag):
        aead.decrypt_into(NONCE, body, b"else", body)
    assert body[:-16] == (bytes(20000) if scheme in ("lae1", "lae3") else sealed[:-16])


def test_a_keystream_in_place():
    data = bytearray(DATA)
    assert Keystream("spring-crt-64", KEY).apply_into(data, data) == 96
    assert data == Keystream("spring-crt-64", KEY).apply(DATA) != DATA


def test_partial_overlap_is_refused():
    view = memoryview(bytearray(300))
    for name, call in [
        ("data", lambda: AEAD.encrypt_into(NONCE, view[:96], None, view[1:])),
        ("data", lambda: AEAD.encrypt_into(NONCE, view[111:207], None, view)),
        ("data", lambda: AEAD.decrypt_into(NONCE, view[:112], None, view[100:])),
        ("data", lambda: Keystream("spring-crt-64", KEY).apply_into(view[1:], view)),
        ("nonce", lambda: AEAD.encrypt_into(view[:12], DATA, None, view)),
        ("associated_data", lambda: AEAD.encrypt_into(NONCE, DATA, view[:96], view)),
    ]:
        with pytest.raises(ValueError, match=f"buf overlaps {name}"):
            call()
    assert view == bytes(300)


def test_over_2_gib():
    size, aead = 2**31 + 12345, Aead("lae-rs", KEY)
    with mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE) as message:
        message[-4:] = b"last"
        sealed = aead.encrypt(NONCE, message)
        assert len(sealed) == size + 16
        with pytest.raises(ValueError, match="associated data"):
            aead.encrypt(NONCE, b"", message)
    opened = aead.decrypt(NONCE, sealed)
    assert len(opened) == size and opened.endswith(bytes(20000) + b"last")


def refuse(data):
    with pytest.raises(InvalidTag):
        AEAD.decrypt(NONCE, data)


LONG_CALLS = {
    "encrypt": lambda data: AEAD.encrypt(NONCE, data),
    "decrypt": refuse,
    "readinto": Keystream("ggm-mlwr", KEY, NONCE).readinto,
    "apply": Keystream("ggm-mlwr", KEY, NONCE).apply,
    "evaluate_many": Prf("spring-crt-128", KEY).evaluate_many,
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_other_threads_run_during_a_long_call_but_cannot_resize_its_buffer(name):
    data, stop = bytearray(4 << 20), threading.Event()

    def work():
        for _ in range(2000):
            if not stop.is_set():
                LONG_CALLS[name](data)

    # With no forced switches, this thread runs again only if the other gives up the GIL.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        with pytest.raises(BufferError):
            data.clear()
    finally:
        stop.set()
        worker.join()
        sys.setswitchinterval(interval)
    data.clear()


def test_threads_that_share_a_keystream_never_get_the_same_bytes():
    shared, alone = (Keystream("spring-crt-128", KEY, NONCE) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        pieces = list(pool.map(shared.read, [1 << 16] * 100))
    assert sorted(pieces) == sorted(alone.read(1 << 16) for _ in range(100))


def test_threads_share_an_aead():
    nonces, message = [n.to_bytes(12) for n in range(100)], pattern(1 << 16)
    with ThreadPoolExecutor(4) as pool:
        sealed = list(pool.map(lambda nonce: AEAD.encrypt(nonce, message), nonces))
    assert sealed == [Aead("lae-mlwr", KEY).encrypt(nonce, message) for nonce in nonces]
