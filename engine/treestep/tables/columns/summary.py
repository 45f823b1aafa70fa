"""A column at a glance: its kind, its blanks and a small distribution."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from treestep.base.kinds import Kind, kind_of
from treestep.tables.columns.cells import spelled

_BARS = 12


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    blanks: int
    distinct: int
    labels: list[str]  # one for each bar: a level, a value or a range
    counts: list[int]  # they add up to the rows that are not blank


def summarise(column: pd.Series) -> ColumnSummary:
    kind, known = kind_of(column), column.dropna()
    if kind in ("number", "date"):
        values, counts = np.unique(known.to_numpy(), return_counts=True)
        tally = pd.Series(counts, values)
    else:
        tally = known.value_counts(sort=kind == "category").loc[lambda counts: counts > 0]
    if len(tally) <= _BARS:
        labels, counts = [*map(spelled, tally.index)], tally.to_numpy()
    elif kind == "category":
        labels = [*map(spelled, tally.index[: _BARS - 1]), f"{len(tally) - _BARS + 1:,} others"]
        counts = np.add.reduceat(tally.to_numpy(), np.arange(_BARS))
    else:
        labels, counts = _bins(tally, kind)
    blanks = len(column) - len(known)
    return ColumnSummary(str(column.name), kind, blanks, len(tally), labels, counts.tolist())


def _bins(tally: pd.Series, kind: Kind) -> tuple[list[str], np.ndarray]:
    """Bars of equal width, each named after the values in it."""
    places = np.arange(len(tally)) if kind == "ranked" else tally.index.to_numpy()
    places = places.astype(np.int64 if places.dtype.kind in "mM" else float).astype(float)
    finite = places[np.isfinite(places)]
    shares = np.linspace(0, 1, _BARS + 1)[1:-1]
    edges = finite[0] * (1 - shares) + finite[-1] * shares  # their difference could overflow
    bars = np.searchsorted(np.maximum.accumulate(edges), places, side="right")
    labels = []
    for bar in range(_BARS):
        start, end = np.searchsorted(bars, [bar, bar + 1])
        ends = [tally.index[start], tally.index[end - 1]] if end > start else []
        words = [
            f"{value:.10g}" if tally.index.dtype.kind in "iuf" else spelled(value) for value in ends
        ]
        labels.append(" to ".join(dict.fromkeys(words)))
    return labels, np.bincount(bars, tally.to_numpy(), _BARS).astype(int)
