"""Reading a table, beside plain `pandas.read_csv` on the same file."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from timing import Row, race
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


def _files(seed: int) -> Iterator[tuple[str, Path]]:
    """Clean files, each with its description: all numbers, then numbers, counts and words."""
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in SIZES:
            frame = pd.DataFrame(rng.normal(size=(rows, COLUMNS)).round(4)).add_prefix("x")
            frame.to_csv(path, index=False)
            yield f"Read {rows:,} × {COLUMNS}, numbers", path
            for name in frame.columns[10:15]:
                frame[name] = rng.integers(0, 1000, rows)
            for name in frame.columns[15:]:
                frame[name] = rng.choice(["north", "south", "east", "west"], rows)
            frame.to_csv(path, index=False)
            yield f"Read {rows:,} × {COLUMNS}, mixed", path


def _megabytes(reader: str, path: Path) -> float:
    """How far reading raises the peak memory of a fresh process."""
    command = [sys.executable, "-c", _PEAK.format(reader=reader), str(path)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024


def measure(seed: int) -> Iterator[Row]:
    for work, path in _files(seed):
        yield work, PEER, *race(partial(read_table, path), partial(pd.read_csv, path))


def measure_memory(seed: int) -> Iterator[Row]:
    """Megabytes, on Linux."""
    for work, path in _files(seed):
        yield work, PEER, _megabytes("treestep.tables.read_table", path), _megabytes(PEER, path)
