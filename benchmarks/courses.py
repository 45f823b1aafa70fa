"""ID3 and C4.5 beside Weka's J48, which times its own growth: reading the file is left out."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import peers
from growth import table, with_categories
from timing import Row, seconds
from treestep import Tree

ROWS = 100_000
# J48 has no ID3, so it stands beside that unpruned and with leaves of one row.
J48_OPTIONS = {"id3": ("-U", "-M", "1"), "c4.5": ("-S",)}


def all_levels(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Every column becomes 2 to 8 levels, in no order."""
    rng, frame = np.random.default_rng(seed), frame.copy()
    for name, levels in zip(frame.columns[:-1], [2, 3, 4, 5, 8] * 4, strict=True):
        frame[name] = pd.Categorical(
            rng.permutation(levels)[pd.qcut(frame[name], levels, labels=False)]
        )
    return frame


def beside_j48(work: str, frame: pd.DataFrame, path: Path, algorithm: str) -> Row:
    def theirs() -> float:
        [taken] = re.findall(r"build model: ([\d.]+)", peers.j48(path, *J48_OPTIONS[algorithm]))
        return float(taken)

    def ours() -> float:
        return seconds(lambda: Tree(frame, "y", algorithm=algorithm).grow())

    times: list[tuple[float, float]] = []
    while sum(map(sum, times)) < 10:
        times.append((ours(), theirs()))
    name = f"{algorithm.upper()}, {ROWS:,} × 20, {work}"
    return name, "J48", median(t for t, _ in times), median(t for _, t in times)


def measure(seed: int) -> Iterator[Row]:
    if not peers.HAS_WEKA:
        print("Skipped: ID3 and C4.5 beside J48, which needs Weka (Debian: weka).")
        return
    numbers = table(seed, ROWS, 3)
    tables = {
        "levels": all_levels(numbers, seed),
        "half levels": with_categories(numbers, seed),
        "numbers": numbers,
    }
    with tempfile.TemporaryDirectory() as folder:
        for work, frame in tables.items():
            peers.write_arff(frame, path := Path(folder) / "table.arff")
            for algorithm in J48_OPTIONS:
                yield beside_j48(work, frame, path, algorithm)
