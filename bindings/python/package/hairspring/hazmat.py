"""Parts for researchers. Each can be used in a way that gives no security.

- Keys without SHAKE: an expanded key given directly (`prf`, `keystream`, `aead`), or grown by
  SPRING itself (`chain_bootstrap`, `CircularKeystream`). Only a uniformly random one is safe.
- SPRING's steps: `RqUnit`, `R2Unit`, `transform`, `inverse_transform` and the roundings. They pass
  through Python's integers, so they are not constant time.
- GGM trees with any `GgmParameters`.

A SPRING expanded key is the units a, s_0, s_1, ... Each is 128 bytes for `RqUnit.from_logs`,
followed in SPRING-CRT by 64 for `R2Unit.from_exponents`.
"""

from ._native import (
    CircularKeystream,
    GgmParameters,
    R2Unit,
    RqUnit,
    aead,
    bch_code,
    chain_bootstrap,
    expand_key,
    ggm_keystream,
    ggm_prf,
    inverse_transform,
    keystream,
    prf,
    round_bch,
    round_crt,
    round_rs,
    seek_block,
    transform,
)

__all__ = [
    "CircularKeystream",
    "GgmParameters",
    "R2Unit",
    "RqUnit",
    "aead",
    "bch_code",
    "chain_bootstrap",
    "expand_key",
    "ggm_keystream",
    "ggm_prf",
    "inverse_transform",
    "keystream",
    "prf",
    "round_bch",
    "round_crt",
    "round_rs",
    "seek_block",
    "transform",
]
