"""What every Plotly figure shares: an axis for any kind of column, safe text and a cheap frame.

Traces and layouts are plain dicts until `figure`: Plotly's checks take longer than growing a tree.
"""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from treestep.base import wording
from treestep.base.arrays import Floats
from treestep.base.kinds import Kind
from treestep.trees.dataset import Dataset
from treestep.trees.features import Feature
from treestep.trees.regions import Span

Trace = dict[str, Any]

GRID = "rgba(128,128,128,0.18)"
CLEAR = "rgba(0,0,0,0)"
_MOST_TICKS = 24
_LARGE = {"size": 18}
_JITTER = 0.32  # of the step between two levels, to either side
_FLOATS = float(np.finfo(float).min), float(np.finfo(float).max)
# Plotly knows no year past 9999, and draws the year 2000 in its place.
_CALENDAR = tuple(np.array(["0001-01-01", "9999-12-31T23:59"], "M8[us]").astype(float).tolist())


def plain(text: str, width: int = 40) -> str:
    """Users' text, such that Plotly reads no tag, `%{template}` or `$formula$` in it."""
    escaped = escape(wording.clipped(text, width), quote=False)
    return escaped.replace("%", "&#37;").replace("$", "&#36;")


@dataclass(frozen=True)
class Axis:
    """A column and the part of it that is in view, in the units that the tree holds it in."""

    feature: Feature
    low: float
    high: float

    @classmethod
    def around(cls, feature: Feature, values: Floats) -> "Axis":
        """All the levels, or all these values with a margin."""
        if feature.has_levels:
            return cls(feature, -0.5, max(len(feature.levels), 1) - 0.5)
        known = values[~np.isnan(values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
        alone = 86_400e6 if feature.kind is Kind.DATE else abs(low) / 10 or 1.0
        margin = high / 25 - low / 25 or alone
        least, most = _CALENDAR if feature.kind is Kind.DATE else _FLOATS
        return cls(feature, max(low - margin, least), min(high + margin, most))

    @classmethod
    def of(cls, data: Dataset, name: str | None) -> "Axis":
        """For a feature, or with None for the target, whose classes are then its levels."""
        if name is not None:
            return cls.around(data.feature(name), column_values(data, name))
        kind = Kind.NUMBER if data.regression else Kind.CATEGORY
        known = data.frame[data.target].notna().to_numpy()
        return cls.around(Feature(data.target, kind, data.labels), data.y[known])

    @property
    def span(self) -> Span:
        return self.low, self.high

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies: 0 at its start and 1 at its end."""
        halves = np.asarray(values, dtype=float) / 2  # halves cannot overflow
        return (halves - self.low / 2) / (self.high / 2 - self.low / 2)

    def jittered(self, values: Floats, seed: int) -> Floats:
        """Points on one level would hide each other, so they spread out, the same way each time."""
        if not self.feature.has_levels:
            return values
        return values + np.random.default_rng(seed).uniform(-_JITTER, _JITTER, len(values))

    def plotted(self, values: ArrayLike) -> Any:
        """Values for Plotly; NaN is a gap. Dates go as text: it reads numbers as local time."""
        numbers = np.asarray(values, dtype=float)
        if self.feature.kind is not Kind.DATE:
            return numbers
        dates = np.datetime_as_string(np.nan_to_num(numbers).astype("datetime64[us]"))
        return [None if gap else str(d) for d, gap in zip(dates, np.isnan(numbers), strict=True)]

    def layout(self, **more: Any) -> dict[str, Any]:
        layout: dict[str, Any] = {
            "title": plain(self.feature.name),
            "type": "date" if self.feature.kind is Kind.DATE else "linear",
            "range": np.asarray(self.plotted(self.span)).tolist(),
            "showgrid": False,
        }
        if self.feature.has_levels:
            levels = self.feature.levels
            places = range(0, len(levels), len(levels) // (_MOST_TICKS + 1) + 1)
            layout |= {"tickvals": list(places), "ticktext": [plain(levels[i], 16) for i in places]}
        return axis_layout(**layout | more)


def column_values(data: Dataset, name: str | None) -> Floats:
    """A feature in every row of the table, or with None, the target."""
    return data.y.astype(float) if name is None else data.values[data.column(name)]


def step_along(data: Dataset, name: str) -> float:
    """For a number's + and −: 1 among whole numbers, or else about a hundredth of the range."""
    values = column_values(data, name)
    known = values[np.isfinite(values)]
    if (known == known.round()).all():
        return 1.0
    half = known.max() / 2 - known.min() / 2 or abs(known[0])
    return float(f"1e{np.floor(np.log10(half) - 1):.0f}")


def axis_layout(title: str = "", **more: Any) -> dict[str, Any]:
    """An axis that stays put under a finger, so that the page scrolls instead."""
    heading = {"text": title, "standoff": 8, "font": {"size": 14}}
    fixed = {"fixedrange": True, "automargin": True, "zeroline": False}
    return {"title": heading, "tickfont": {"size": 13}, "gridcolor": GRID, **fixed, **more}


def enlarged(drawn: go.Figure) -> go.Figure:
    """A copy whose axes, legend, scale and notes can be read from the back of a room."""
    whole = drawn.to_dict()
    for name, part in whole["layout"].items():
        if name == "legend":
            part["font"] = _LARGE
        elif name == "margin":
            part["l"] = 68
        elif "axis" in name and "title" in part:
            part["tickfont"] = part["title"]["font"] = _LARGE
    for note in whole["layout"].get("annotations", []):
        note["font"] = note.get("font", {}) | _LARGE
    for trace in whole["data"]:
        if bar := trace.get("marker", {}).get("colorbar"):
            bar["tickfont"] = bar["title"]["font"] = _LARGE
    return go.Figure(whole, _validate=False)


def figure(traces: list[Trace], height: int, frames: Any = None, **layout: Any) -> go.Figure:
    """A figure with no background, so that it suits a light page and a dark one."""
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "maxheight": 0.4}
    common = {
        "height": height,
        # Streamlit writes its theme into the template. Plotly's own is large and slow to copy.
        "template": {"layout": {"hovermode": "closest"}},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 52, "r": 8, "t": 8, "b": 8},  # or the title can end up on the ticks
        "legend": legend | {"font": {"size": 14}},
        "dragmode": False,
    }
    return go.Figure(traces, common | layout, frames, _validate=False)
