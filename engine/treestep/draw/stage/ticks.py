"""Round places along an axis, with their labels."""

import math

import numpy as np

from treestep.base.kinds import Kind
from treestep.base.wording import clipped
from treestep.draw.axes import Axis

_ABOUT = 5
_MOST_LEVELS = 12
_UNITS = "Y", "M", "D", "h", "m", "s", "ms", "us"


def ticks(axis: Axis) -> list[tuple[float, str]]:
    """Each with its share of the way along."""
    feature = axis.feature
    if feature.has_levels:
        every = len(feature.levels) // (_MOST_LEVELS + 1) + 1
        found = [(float(i), clipped(level, 14)) for i, level in enumerate(feature.levels)][::every]
    elif feature.kind is Kind.DATE:
        found = _dates(axis)
    else:
        found = _numbers(axis)
    shares = axis.share([at for at, _ in found]).round(4).tolist()
    return [(at, text) for at, (_, text) in zip(shares, found, strict=True) if 0 <= at <= 1]


def _step(low: float, high: float) -> float:
    rough = max(high / _ABOUT - low / _ABOUT, 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= rough * 0.8)


def _numbers(axis: Axis) -> list[tuple[float, str]]:
    step = _step(*axis.span)
    largest = max(-axis.low, axis.high, step)
    digits = min(math.floor(math.log10(largest)) - math.floor(math.log10(step)) + 1, 17)
    whole = step >= 1 and largest < 1e7
    places = (i * step for i in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1))
    return [(x, f"{x:.0f}" if whole else f"{x:.{digits}g}") for x in places]


def _dates(axis: Axis) -> list[tuple[float, str]]:
    """In the largest unit of which the axis holds two."""
    ends = np.array(axis.span).astype("datetime64[us]")
    for unit in _UNITS:
        low, high = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
        if high - low >= 2:
            break
    step = max(round(_step(low, high) * 1.5), 1)
    moments = np.arange(low + 1, high + 1, step).astype(f"datetime64[{unit}]")
    texts = np.datetime_as_string(moments, "m" if unit == "h" else None).tolist()
    shown = [texts[0].replace("T", " "), *(text.rpartition("T")[2] for text in texts[1:])]
    return list(zip(moments.astype("datetime64[us]").astype(float).tolist(), shown, strict=True))
