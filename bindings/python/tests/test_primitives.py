import copy
import inspect
import io
import os
import pickle
import platform

import numpy as np
import pytest

import hairspring
from hairspring import Aead, Algorithm, Keystream, KeystreamExhausted, Prf, hazmat
from support import KEY, NONCE, pattern, run_python


def test_every_algorithm_does_what_it_says():
    assert len(hairspring.algorithms()) >= 55
    for algorithm in hairspring.algorithms():
        assert Algorithm(algorithm.alias or algorithm.name) == algorithm
        assert {pickle.loads(pickle.dumps(algorithm))} == {algorithm}
        nonce = NONCE[: algorithm.nonce_length]
        uses = [(Aead, algorithm.is_aead, []), (Prf, algorithm.is_prf, [])]
        for make, offered, more in [*uses, (Keystream, algorithm.is_keystream, [nonce])]:
            if offered:
                assert make(algorithm, KEY, *more).algorithm == algorithm
            else:
                with pytest.raises(ValueError, match="not a"):
                    make(algorithm, KEY, *more)


def test_generate_key():
    keys = {hairspring.generate_key() for _ in range(10)}
    assert len(keys) == 10 and {len(key) for key in keys} == {32}


def test_short_tags():
    aead = Aead("lae2", KEY, tag_length=12)
    assert aead.tag_length == 12
    assert aead.encrypt(NONCE, b"abc") == Aead("lae2", KEY).encrypt(NONCE, b"abc", b"")[:15]


@pytest.mark.parametrize("name", ["spring-bch-64", "spring-crt-128", "ggm-mlwr"])
def test_an_array_of_inputs(name):
    prf = Prf(name, KEY)
    rows = np.frombuffer(pattern(70 * prf.input_length), np.uint8).reshape(70, -1)
    expected = b"".join(prf.evaluate(row) for row in rows)
    assert len(expected) == 70 * prf.output_length
    for inputs in (rows, rows.tobytes(), rows.view(">u8"), rows.reshape(7, 10, -1)):
        assert prf.evaluate_many(inputs) == expected
    assert prf.evaluate_many(b"") == prf.evaluate_many(rows[:0]) == b""
    with pytest.raises(ValueError, match="each row of inputs"):
        prf.evaluate_many(rows.reshape(140, -1))


@pytest.mark.parametrize("name", ["spring-crt-128", "ggm-mlwr"])
def test_keystream_moves(name):
    stream = Keystream(name, KEY, NONCE)
    whole = stream.read(20000)
    assert stream.seekable() and stream.tell() == 20000
    assert stream.seek(np.int64(7001)) == 7001 and stream.read(9) == whole[7001:7010]
    assert stream.seek(-10, os.SEEK_CUR) == 7000
    buffer = np.ones(5, np.uint32)
    assert stream.readinto(buffer) == 20 and buffer.tobytes() == whole[7000:7020]
    assert stream.apply(whole[7020:]) == bytes(12980)
    stream.restart(bytes(12))
    assert stream.read(99) == Keystream(name, KEY, bytes(12)).read(99)


def test_a_keystream_ends_with_an_error():
    stream, end = Keystream("spring-bch-64", KEY), 8 << 64
    stream.seek(end - 3)
    for call in (
        lambda: stream.read(4),
        lambda: stream.apply(b"four"),
        lambda: stream.seek(end + 1),
    ):
        with pytest.raises(KeystreamExhausted):
            call()
    assert len(stream.read(3)) == 3 and stream.tell() == end


def test_spring_rs_cannot_seek():
    stream = Keystream("spring-rs-64-p16-d16", KEY)
    assert not stream.seekable()
    with pytest.raises(io.UnsupportedOperation):
        stream.seek(0)


AEAD, PRF, STREAM = Aead("lae2", KEY), Prf("ggm-mlwr", KEY), Keystream("ggm-mlwr", KEY, NONCE)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "did you mean lae-mlwr", lambda: Aead("lae_mlwr", KEY)),
        (TypeError, "name must be a str", lambda: Aead(KEY, KEY)),
        (ValueError, "name is not valid", lambda: Aead("\ud800", KEY)),
        (TypeError, "key must be a bytes-like", lambda: Aead(KEY.hex(), "lae2")),
        (TypeError, "key must be a bytes-like", lambda: Aead("lae2", 32)),
        (TypeError, "key must be a bytes-like", lambda: Prf("ggm-mlwr", list(KEY))),
        (ValueError, "key must be 32 bytes, not 16", lambda: Aead("lae2", KEY[:16])),
        (ValueError, "tag length", lambda: Aead("lae-rs", KEY, tag_length=12)),
        (ValueError, "tag_length must not be negative", lambda: Aead("lae2", KEY, tag_length=-1)),
        (TypeError, "nonce", lambda: AEAD.encrypt(None, b"")),
        (ValueError, "nonce must be 12 bytes, not 16", lambda: AEAD.decrypt(bytes(16), b"")),
        (TypeError, "data must be a bytes-like object, not str", lambda: AEAD.encrypt(NONCE, "a")),
        (TypeError, "associated_data", lambda: AEAD.encrypt(NONCE, b"", "a")),
        (TypeError, "input", lambda: PRF.evaluate(5)),
        (ValueError, "input must be 16 bytes", lambda: PRF.evaluate(bytes(8))),
        (ValueError, "inputs must be a multiple of 16", lambda: PRF.evaluate_many(bytes(17))),
        (ValueError, "seed", lambda: Prf("spring-crt-64", KEY, matrix_seed=KEY)),
        (ValueError, "nonce must be 12 bytes", lambda: Keystream("ggm-mlwr", KEY)),
        (ValueError, "takes no nonce", lambda: Keystream("spring-crt-64", KEY, NONCE)),
        (ValueError, "size must not be negative", lambda: STREAM.read(-1)),
        (TypeError, "size must be an integer", lambda: STREAM.read(None)),
        (TypeError, "size must be an integer", lambda: STREAM.read(1.0)),
        (ValueError, "size is too large", lambda: STREAM.read(2**64)),
        (MemoryError, "cannot allocate", lambda: STREAM.read(2**63)),
        (MemoryError, "cannot allocate", lambda: STREAM.read(2**63 - 1)),
        (MemoryError, "cannot allocate", lambda: STREAM.read(2**60)),
        (ValueError, "offset is before", lambda: STREAM.seek(-1)),
        (ValueError, "offset is too large", lambda: STREAM.seek(2**200)),
        (KeystreamExhausted, "exhausted", lambda: STREAM.seek(2**127 - 1, os.SEEK_CUR)),
        (ValueError, "whence", lambda: STREAM.seek(0, os.SEEK_END)),
        (KeystreamExhausted, "exhausted", lambda: hazmat.seek_block(STREAM, 2**64 - 1)),
    ],
)
def test_bad_arguments_are_named(error, message, call):
    with pytest.raises(error, match=message) as raised:
        call()
    assert KEY.hex() not in repr(raised.value) and "defghijk" not in repr(raised.value)
    assert STREAM.tell() == 0


@pytest.mark.parametrize(
    ("keyed", "shown"),
    [
        (AEAD, "<hairspring.Aead lae2>"),
        (PRF, "<hairspring.Prf ggm-mlwr>"),
        (STREAM, "<hairspring.Keystream ggm-mlwr>"),
        (
            hazmat.CircularKeystream("spring-rs-64-p2-d1", pattern(384)),
            "<hairspring.hazmat.CircularKeystream spring-rs-64-p2-d1>",
        ),
        (hazmat.RqUnit.from_logs(pattern(128)), "<hairspring.hazmat.RqUnit object"),
        (hazmat.R2Unit.from_coefficients(1), "<hairspring.hazmat.R2Unit object"),
    ],
)
def test_keys_are_not_shown_pickled_or_copied(keyed, shown):
    assert repr(keyed).split(" at ")[0] == shown
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps, lambda x: pickle.dumps(x, 0)):
        with pytest.raises(TypeError, match="cannot pickle"):
            duplicate(keyed)


def test_everything_public_has_a_docstring():
    things = [getattr(module, name) for module in (hairspring, hazmat) for name in module.__all__]
    for kind in list(filter(inspect.isclass, things)):
        members = [getattr(kind, name) for name in vars(kind) if not name.startswith("_")]
        things += [member for member in members if not isinstance(member, str)]
    assert len(things) > 80
    assert [thing for thing in [*things, hairspring.open] if not thing.__doc__] == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("portable", "portable"),
        ("nonsense", "ValueError: HAIRSPRING_BACKEND: unknown back end"),
        ("neon" if platform.machine() == "x86_64" else "avx2", "processor cannot run"),
    ],
)
def test_the_environment_chooses_the_back_end(name, expected):
    code = "import hairspring; print(hairspring.backend())"
    result = run_python(code, env={**os.environ, "HAIRSPRING_BACKEND": name})
    assert expected in (result.stdout or result.stderr.splitlines()[-1])
    assert (result.returncode == 0) == (name == "portable")
