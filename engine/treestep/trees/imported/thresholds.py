"""A threshold on float32 values, restated for the values as they are.

scikit-learn asks `float32(x) ≤ t`. Its 2.449999988079071 lies between 1.9 and 3.0, and is better
written 2.45. But a value within rounding of `t` has to stay on the side that the model gives it.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from treestep.base.arrays import Floats

_MOST_DECIMALS = 6


def restated(thresholds: Floats, column: Floats) -> list[float]:
    """Short decimals that part the column's values, and others as round, as the model does."""
    values = np.unique(column[~np.isnan(column)])
    if not len(values):
        return thresholds.tolist()
    place = _single(values).searchsorted(thresholds, side="right")
    low, high = np.append(-np.inf, values)[place], np.append(values, np.inf)[place]
    wanted = thresholds.astype(np.float32).astype(str).astype(float)
    if (decimals := _decimals(values)) is not None:
        halfway, rounding = thresholds.round(decimals + 1), np.abs(values).max() * 2.0**-23
        wanted = np.where(np.abs(halfway - thresholds) <= rounding, halfway, wanted)
        nearest = thresholds.round(decimals)  # a new row may well have this value
        stored = [nearest, _single(nearest)] if (values == _single(values)).all() else [nearest]
        for x in stored:
            yes = _single(x) <= thresholds
            low = np.where(yes, np.maximum(low, x), low)
            high = np.where(yes, high, np.minimum(high, x))
    return [*map(_between, wanted.tolist(), low.tolist(), high.tolist())]


def _single(x: Floats) -> Floats:
    """As the model sees it."""
    return x.astype(np.float32).astype(float)


def _decimals(values: Floats) -> int | None:
    """How many the values were written with, unless they were computed."""
    seen = _single(values)
    fits = (n for n in range(_MOST_DECIMALS + 1) if (_single(values.round(n)) == seen).all())
    return next(fits, None)


def _between(wanted: float, low: float, high: float) -> float:
    """`wanted` if it is from `low` to under `high`, or else a close number that is."""
    if low <= wanted < high:
        return wanted + 0.0
    edge, way = (low, ROUND_CEILING) if wanted < low else (np.nextafter(high, low), ROUND_FLOOR)
    for digits in range(8, 17):
        if low <= (near := float(Context(digits, way).plus(Decimal(float(edge))))) < high:
            return near
    return float(edge)
