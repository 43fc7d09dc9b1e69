"""Where things are, and how a tool is run."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

HARDWARE = Path(__file__).resolve().parent.parent
ROOT = HARDWARE.parent
BUILD = HARDWARE / "build"

# The package comes first.
RTL = sorted((HARDWARE / "rtl").glob("*.sv"), key=lambda path: (path.stem != "spring_pkg", path))


class FlowError(Exception):
    """A tool failed, or a result was wrong."""


def run(command: Sequence[str | Path], log: Path, **environment: str) -> str:
    """Runs a tool in the log's directory and returns its output, which the log keeps."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as file:
        status = subprocess.call(
            command, cwd=log.parent, env=os.environ | environment, stdout=file, stderr=file
        )
    output = log.read_text()
    if status != 0:
        tail = "\n".join(output.splitlines()[-30:])
        raise FlowError(f"{command[0]} failed; the end of {log}:\n{tail}")
    return output


def exit_with(main: Callable[[], int]) -> None:
    """Runs a command's main function, and reports failure without a traceback."""
    try:
        sys.exit(main())
    except (FlowError, OSError) as error:
        sys.exit(f"error: {error}")


def table(rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns: the first to the left, the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells
    )
