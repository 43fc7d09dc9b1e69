"""Names for the configurations of spring_core."""

import argparse
import re
from dataclasses import dataclass

VARIANTS = ("plain", "rs", "partial", "full")
DEFAULT_LANES = 4
NAMES = "plain, rs, partial-dD or full-dD[-lL], then -k128 for a nonce"
_NAME = re.compile(
    r"(?:plain|rs|(?:partial|(?P<full>full))-d(?P<shares>[2-5]))"
    r"(?(full)(?:-l(?P<lanes>1|2|4|8|16))?)(?:-k(?P<k>64|128))?"
)


@dataclass(frozen=True)
class Core:
    """One choice of spring_core's parameters."""

    name: str
    variant: str
    k: int
    shares: int
    lanes: int

    @staticmethod
    def named(name: str) -> "Core":
        match = _NAME.fullmatch(name)
        if not match:
            raise argparse.ArgumentTypeError(
                f"no core is named '{name}': use {NAMES} (D is 2 to 5; L is 1, 2, 4, 8 or 16)"
            )
        return Core(
            name=name,
            variant=name.split("-")[0],
            k=int(match["k"] or 64),
            shares=int(match["shares"] or 1),
            lanes=int(match["lanes"] or DEFAULT_LANES),
        )

    @property
    def algorithm(self) -> str:
        return f"spring-rs-{self.k}-p16-d16" if self.variant == "rs" else f"spring-bch-{self.k}"

    @property
    def counter_bits(self) -> int:
        return 32 if self.k == 128 else 64

    @property
    def beats(self) -> int:
        """Cycles for each row."""
        return 16 // self.lanes if self.variant == "full" else 1

    @property
    def parameters(self) -> dict[str, int]:
        variant = VARIANTS.index(self.variant)
        return {"Variant": variant, "K": self.k, "Shares": self.shares, "Lanes": self.lanes}
