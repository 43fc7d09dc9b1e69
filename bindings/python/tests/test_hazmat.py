import itertools

import numpy as np
import pytest

import hairspring
from hairspring import hazmat
from hairspring.hazmat import GgmParameters, R2Unit, RqUnit
from support import KEY, NONCE, pattern

ONE = [1] + [0] * 127


def first_unit(name):
    return RqUnit.from_logs(hazmat.expand_key(name, KEY)[:128]).to_coefficients()


def test_the_roundings_give_the_outputs_at_zero():
    bch = hazmat.bch_code(hazmat.round_bch(first_unit("spring-bch-64")))
    assert bch.to_bytes(8) == hairspring.Prf("spring-bch-64", KEY).evaluate(bytes(8))
    symbols = hazmat.round_rs(first_unit("spring-rs-64-p16-d8"), 16, 8)
    stream = hairspring.Keystream("spring-rs-64-p16-d8", KEY).read(len(symbols) // 2)
    assert len(symbols) > 64 and symbols == [int(digit, 16) for digit in stream.hex()]


def test_units_form_groups():
    rq, r2 = RqUnit.from_logs(pattern(128)), R2Unit.from_exponents(pattern(64))
    assert rq * rq.inverse() == RqUnit.from_coefficients(ONE) != rq
    assert r2 * r2.inverse() == R2Unit.from_coefficients(1) != r2
    assert RqUnit.from_coefficients(rq.to_coefficients()) == rq
    with pytest.raises(TypeError):
        rq * r2


def test_coefficients_are_any_integers_modulo_257():
    values = hazmat.transform(range(128))
    assert hazmat.inverse_transform(values) == list(range(128))
    assert hazmat.transform(np.arange(128, dtype=np.uint8)) == values
    assert hazmat.transform(n - 257**20 for n in range(128)) == values


def test_any_ggm_parameters():
    parameters, seed = GgmParameters(256, 3, 16, 4, 16), pattern(32)
    expanded = hazmat.expand_key("ggm-mlwr", KEY)
    assert (parameters.expanded_key_length, parameters.output_bits) == (len(expanded), 8 * 6144)
    for options in ({}, {"matrix_seed": seed}):
        block = hairspring.Prf("ggm-mlwr", KEY, **options).evaluate(NONCE + bytes(4))
        assert hazmat.ggm_prf(parameters, expanded, **options).evaluate(NONCE + bytes(4)) == block
        assert hazmat.ggm_keystream(parameters, expanded, NONCE, **options).read(6144) == block
        assert hairspring.Keystream("ggm-mlwr", KEY, NONCE, **options).read(6144) == block

    small = GgmParameters(degree=4, rank=2, rows=4, secret_bits=3, tree_width=2)
    prf = hazmat.ggm_prf(small, pattern(small.expanded_key_length))
    assert len(prf.evaluate(bytes(16))) == 26


def test_a_circular_keystream_cannot_be_rewound():
    stream = hazmat.CircularKeystream("spring-rs-64-p16-d16", pattern(384))
    with pytest.raises(TypeError, match="stream must be a Keystream"):
        hazmat.seek_block(stream, 0)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "not a unit", lambda: RqUnit.from_coefficients([0] * 128)),
        (ValueError, "not a unit", lambda: R2Unit.from_coefficients(3)),
        (ValueError, "coefficients is too large", lambda: R2Unit.from_coefficients(1 << 128)),
        (ValueError, "logs must be 128 bytes", lambda: RqUnit.from_logs(bytes(127))),
        (ValueError, "exactly 128", lambda: hazmat.transform([1])),
        (ValueError, "exactly 128", lambda: hazmat.transform(itertools.count())),
        (TypeError, "each of values", lambda: hazmat.inverse_transform([1.0] * 128)),
        (TypeError, "coefficients", lambda: hazmat.round_bch(5)),
        (ValueError, "P is 2", lambda: hazmat.round_rs(ONE, 3, 1)),
        (ValueError, "degree", lambda: GgmParameters(3, 1, 4, 1, 2)),
        (ValueError, "rank must not be negative", lambda: GgmParameters(4, -1, 4, 1, 2)),
        (TypeError, "parameters", lambda: hazmat.ggm_prf("ggm-mlwr", bytes(384))),
        (ValueError, "expanded key must be 384", lambda: hazmat.prf("ggm-mlwr", KEY)),
        (
            ValueError,
            "master key must be 640",
            lambda: hazmat.chain_bootstrap("spring-bch-64", KEY),
        ),
    ],
)
def test_refusals(error, message, call):
    with pytest.raises(error, match=message):
        call()
