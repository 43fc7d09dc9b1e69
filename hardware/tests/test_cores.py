"""Runs the cocotb benches: on the source, on the Verilog-2005, and on a synthesised netlist."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from flow import synthesis, verilator, verilog
from flow.cores import Core
from flow.tools import BUILD, HARDWARE, RTL, run


def cores(short, long):
    return [*short.split(), *(pytest.param(name, marks=pytest.mark.long) for name in long.split())]


def simulate(simulator, directory, top, bench, environment, **options):
    results = get_runner(simulator).test(
        bench,
        top,
        hdl_toplevel_lang="verilog",
        build_dir=directory,
        extra_env=environment,
        **options,
    )
    tests, failures = get_results(results)
    assert tests > 0 and failures == 0


def on_verilator(name, top, parameters, design, bench, environment):
    libraries = f"-Wl,-rpath,{config.libs_dir} -L{config.libs_dir} -lcocotbvpi_verilator"
    main = config.share_dir / "lib/verilator/verilator.cpp"
    arguments = ["--vpi", "-LDFLAGS", libraries, HARDWARE / "sim/cocotb.vlt", main]
    program = verilator.build(f"cocotb-{name}", top, parameters, arguments, "-O0", design)
    # Every register powers up with random contents.
    plusargs = ["+verilator+rand+reset+2"]
    simulate("verilator", program.parent, top, bench, environment, plusargs=plusargs)


def on_icarus(core, directory, top, arguments):
    """Icarus also shows that no unknown bit outlives the reset."""
    (directory / "options.f").write_text("+timescale+1ns/1ps\n")
    command = ["iverilog", "-g2005", "-f", "options.f", "-s", top, "-o", "sim.vvp", *arguments]
    run(command, directory / "iverilog.log")
    environment = {"CORE": core.name}
    simulate("icarus", directory, top, "bench_core", environment, test_filter="first_vector")


@pytest.mark.parametrize(
    "name",
    cores(
        short="plain rs-k128 partial-d2-k128 full-d2 full-d3-l8",
        long="plain-k128 rs partial-d2 partial-d3 partial-d5 full-d3 full-d2-l1 full-d2-l2"
        " full-d2-l16-k128 full-d4 full-d5",
    ),
)
def test_core(name, library_command):
    environment = {"CORE": name, "HAIRSPRING": library_command}
    on_verilator(name, "spring_core", Core.named(name).parameters, RTL, "bench_core", environment)


def test_example(library_command):
    design = [*RTL, *sorted((HARDWARE / "example").glob("*.sv"))]
    environment = {"CORE": "partial-d2", "HAIRSPRING": library_command}
    on_verilator("example", "spring_example", {}, design, "bench_example", environment)


@pytest.mark.parametrize(
    "name", cores(short="rs", long="plain plain-k128 partial-d2 partial-d3 full-d2 full-d3")
)
def test_verilog_2005(name):
    core, directory = Core.named(name), BUILD / f"icarus-{name}"
    directory.mkdir(parents=True, exist_ok=True)
    subprocess.run([HARDWARE / "verilog", name, "-o", directory / "core.v"], check=True)
    on_icarus(core, directory, verilog.module_name(core), ["core.v"])


@pytest.mark.long
def test_netlist():
    core = Core.named("plain")
    synthesis.virtex6(core.name, "spring_core", core.parameters)
    netlist = synthesis.netlist_path(core.name)
    cells = (Path(shutil.which("yosys")).parent / "../share/yosys/xilinx/cells_sim.v").read_text()
    cells, removed = re.subn(r"module RAMB36E1\b.*?endmodule", "", cells, flags=re.DOTALL)
    assert removed == 1
    (netlist.parent / "cells.v").write_text(cells)
    # The block RAM's model starts unknown, and takes no initial contents.
    design = re.sub(r" *\.INITP?_\w+\(.*\),\n", "", netlist.read_text())
    (netlist.parent / "design.v").write_text(design)
    sources = ["design.v", "cells.v", HARDWARE / "sim/ramb36e1.v"]
    on_icarus(core, netlist.parent, "spring_core", sources)


@pytest.mark.parametrize(
    "setting", ["Variant=4", "K=96", "Shares=2", "Variant=3 Shares=6", "Variant=3 Lanes=3"]
)
def test_bad_parameters_are_named(setting):
    overrides = [f"-G{assignment}" for assignment in setting.split()]
    command = ["verilator", "--lint-only", "--top-module", "spring_core", *overrides, *RTL]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert f"{setting.split()[-1].split('=')[0]} must be" in result.stderr
