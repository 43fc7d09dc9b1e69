"""Compiles simulators."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from flow.tools import BUILD, RTL, run


def build(
    name: str,
    top: str,
    parameters: Mapping[str, int],
    arguments: Sequence[str | Path],
    optimise: str = "-O1",
    design: Sequence[Path] = RTL,
) -> Path:
    """Builds build/NAME/TOP, whose model class is Vtop. `arguments` include the C++ main program.

    Registers start with random contents if the program asks for that.
    """
    directory = BUILD / name
    run(
        [
            *("verilator", "--cc", "--exe", "--build", "--prefix", "Vtop", "-Mdir", "."),
            *("--top-module", top, "-o", top, "--timescale", "1ns/1ps", "--output-split", "0"),
            *(f"-G{key}={value}" for key, value in parameters.items()),
            *("-MAKEFLAGS", f"OPT_FAST={optimise} OPT_GLOBAL=-O0"),
            *design,
            *arguments,
        ],
        directory / "build.log",
        # Verilator's own library takes longer to compile than most of the models.
        OBJCACHE="ccache",
        CCACHE_DIR=str(BUILD / "ccache"),
    )
    return directory / top
