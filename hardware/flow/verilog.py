"""Writes one core as a single module of plain Verilog-2005, with its parameters fixed."""

import argparse
import sys
from pathlib import Path

from flow import synthesis
from flow.cores import NAMES, Core
from flow.tools import BUILD, exit_with


def module_name(core: Core) -> str:
    return "spring_" + core.name.replace("-", "_")


def convert(core: Core) -> str:
    """Word-level Verilog: adders stay adders and memories stay arrays, for any tool to map."""
    directory = BUILD / f"verilog-{core.name}"
    script = [
        f"rename spring_core {module_name(core)}",
        "proc",
        "opt_expr -keepdc",
        "memory_dff",
        "memory_collect",
        "wreduce -keepdc",
        "bwmuxmap",
        "opt_clean -purge",
        "check -assert",
        "write_verilog -noattr -noparallelcase core.v",
    ]
    synthesis.yosys(directory, "spring_core", core.parameters, script)
    heading = f"// {core.name}, computing {core.algorithm}. Written by hardware/verilog.\n"
    return heading + (directory / "core.v").read_text()


def main() -> int:
    parser = argparse.ArgumentParser(prog="hardware/verilog", description=__doc__)
    parser.add_argument("core", type=Core.named, help=NAMES)
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    arguments = parser.parse_args()
    text = convert(arguments.core)
    if arguments.output in (None, Path("-")):
        sys.stdout.write(text)
    else:
        arguments.output.write_text(text)
    return 0


if __name__ == "__main__":
    exit_with(main)
