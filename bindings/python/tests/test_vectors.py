"""Every known answer in vectors/."""

import io

import pytest

import hairspring
from hairspring import hazmat
from support import cases, pattern


def each(name):
    return pytest.mark.parametrize("case", cases(name), ids=lambda case: case["algorithm"])


@each("aead")
def test_aead(case):
    nonce, message = case.bytes("nonce"), pattern(case["message_length"])
    associated = pattern(case["associated_length"]) or None
    sealed = hairspring.Aead(case["algorithm"], case.bytes("key")).encrypt(
        nonce, message, associated
    )
    case.check(sealed)
    expanded = hazmat.aead(case["algorithm"], case.expanded_key())
    assert expanded.decrypt(nonce, sealed, associated) == message


@each("aead-invalid")
def test_forgery(case):
    aead = hairspring.Aead(case["algorithm"], case.bytes("key"), tag_length=case["tag_length"])
    with pytest.raises(hairspring.InvalidTag):
        aead.decrypt(case.bytes("nonce"), case.bytes("sealed"), case.bytes("associated"))


@each("prf")
def test_prf(case):
    if "key" in case:
        seed = case.bytes("matrix_seed") if "matrix_seed" in case else None
        prf = hairspring.Prf(case["algorithm"], case.bytes("key"), matrix_seed=seed)
    else:
        prf = hazmat.prf(case["algorithm"], case.expanded_key())
    for evaluate in (prf.evaluate, prf.evaluate_secret, prf.evaluate_many):
        case.check(evaluate(case.bytes("input")))


@each("keystream")
def test_keystream(case):
    nonce = case.bytes("nonce") or None
    if "key" in case:
        stream = hairspring.Keystream(case["algorithm"], case.bytes("key"), nonce)
    else:
        stream = hazmat.keystream(case["algorithm"], case.expanded_key(), nonce)
    if case["first_block"] != "0":
        hazmat.seek_block(stream, int(case["first_block"]))
    case.check(stream.read(case["length"]))


@each("bootstrap")
def test_bootstrap(case):
    if case["method"] == "chain":
        case.check(hazmat.chain_bootstrap(case["algorithm"], case.bytes("master")))
        return
    stream = hazmat.CircularKeystream(case["algorithm"], case.bytes("master"))
    assert stream.first_block == int(case["first_block"])
    start, middle = stream.read(5), bytearray(7)
    assert stream.readinto(middle) == 7
    inverted = stream.apply(b"\xff" * (case["length"] - 12))
    case.check(start + middle + bytes(byte ^ 255 for byte in inverted))


@pytest.mark.parametrize("case", [case for case in cases("file") if "output" in case])
def test_file(case):
    if "key" in case:
        key_file = io.BytesIO()
        hairspring.write_key_file(key_file, case.bytes("key"))
        assert key_file.getvalue() == case["key_line"].encode() + b"\n"
        secret = {"key": hairspring.read_key_file(io.BytesIO(case["key_line"].encode()))}
    else:
        secret = {"passphrase": case["passphrase"]}
    with hairspring.open(io.BytesIO(case.bytes("output")), **secret) as file:
        assert file.read() == pattern(case["message_length"])


@each("steps")
def test_steps(case):
    key, x = case.expanded_key(), int(case["input"], 16)
    units = [key[at : at + 192] for at in range(0, len(key), 192)]
    rq, r2 = hazmat.RqUnit.from_logs(units[0][:128]), hazmat.R2Unit.from_exponents(units[0][128:])
    for unit in (unit for i, unit in enumerate(units[1:]) if x >> i & 1):
        rq *= hazmat.RqUnit.from_logs(unit[:128])
        r2 *= hazmat.R2Unit.from_exponents(unit[128:])
    assert rq.to_logs() == case.bytes("summed_logs")
    assert rq.to_coefficients() == case["coefficients"]
    assert r2.to_coefficients() == int(case["r2_product"], 16)
    case.check(hazmat.round_crt(rq.to_coefficients(), r2.to_coefficients()))
