"""Reading a table, beside plain `pandas.read_csv` on the same file."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from treestep.tables import read_table

PEER = "pandas.read_csv"
COLUMNS = 20
SIZES = (1_000, 1_000_000)

# Linux restarts VmHWM for a new program, while ru_maxrss keeps the parent's peak.
_PEAK = """
import re, sys, pandas, treestep.tables
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
{reader}(sys.argv[1])
print(peak() - before)
"""


def _files() -> Iterator[tuple[str, Path]]:
    """Clean files, each with its description: all numbers, then numbers, counts and words."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in SIZES:
            frame = pd.DataFrame(rng.normal(size=(rows, COLUMNS)).round(4)).add_prefix("x")
            frame.to_csv(path, index=False)
            yield f"read {rows:,} × {COLUMNS}, numbers", path
            for name in frame.columns[10:15]:
                frame[name] = rng.integers(0, 1000, rows)
            for name in frame.columns[15:]:
                frame[name] = rng.choice(["north", "south", "east", "west"], rows)
            frame.to_csv(path, index=False)
            yield f"read {rows:,} × {COLUMNS}, mixed", path


def _seconds(reader: Callable[[Path], object], path: Path) -> float:
    return min(timeit.repeat(partial(reader, path), number=1, repeat=7))


def _megabytes(reader: str, path: Path) -> float:
    """How far reading raises the peak memory of a fresh process."""
    command = [sys.executable, "-c", _PEAK.format(reader=reader), str(path)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024


def measure() -> Iterator[tuple[str, str, float, float]]:
    """The work, the peer, our seconds and the peer's seconds."""
    for work, path in _files():
        yield work, PEER, _seconds(read_table, path), _seconds(pd.read_csv, path)


if __name__ == "__main__":
    for work, path in _files():
        ours, peer = _seconds(read_table, path), _seconds(pd.read_csv, path)
        print(f"{work}: {ours:.3f} s, {ours / peer:.2f} × {PEER}")
        if sys.platform == "linux":
            ours, peer = _megabytes("treestep.tables.read_table", path), _megabytes(PEER, path)
            print(f"{work}: {ours:.0f} MB, {ours / peer:.2f} × {PEER}")
