"""What is drawn on the plane of two columns: points, rings, rectangles and steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from treestep.base import wording
from treestep.base.arrays import Bools, Floats, Ints
from treestep.draw import palette
from treestep.draw.axes import CLEAR, Axis, Trace, column_values, plain
from treestep.trees.dataset import Dataset
from treestep.trees.regions import Region, Span
from treestep.trees.sampling import individuals
from treestep.trees.tree import Tree

MOST_POINTS = 1500
SHADES = 16  # of a numeric target's regions; each is one trace
Box = tuple[Span, Span]

_MOST_IN_LEGEND = 20


@dataclass(frozen=True, eq=False)
class Plane:
    """Two axes, and the points that stand for the table's rows. A row that counts 3 is 3 points."""

    data: Dataset
    x: Axis
    y: Axis
    rows: Ints  # of each point
    held_out: Bools
    at: Floats  # [axis, point]
    n_drawable: int
    n_blank: int  # not drawn, because they have no value on an axis

    @classmethod
    def of(
        cls,
        tree: Tree,
        x: str,
        y: str | None = None,
        bounds: Box | None = None,
        among: Ints | None = None,
        most: int = MOST_POINTS,
    ) -> "Plane":
        """With no `y`, the target goes up. `among` names the rows to draw, if not all."""
        data = tree.data
        axes = [Axis.of(data, x), Axis.of(data, y)]
        if bounds:
            axes = [Axis(axis.feature, *span) for axis, span in zip(axes, bounds, strict=True)]
        training = individuals(data)[0] if among is None else among
        with_held = among is None and tree.data.held.any()
        held = individuals(data.reweighted(tree.data.held))[0] if with_held else training[:0]
        rows, values = np.append(training, held), [column_values(data, name) for name in (x, y)]
        drawn = np.flatnonzero(~(np.isnan(values[0]) | np.isnan(values[1]))[rows])
        n_drawable = len(drawn)
        if n_drawable > most:
            drawn = np.sort(np.random.default_rng(0).choice(drawn, most, replace=False))
        drawn = drawn[rows[drawn].argsort(kind="stable")]  # so that holding out moves no point
        at = np.array([axes[i].jittered(values[i][rows[drawn]], seed=i) for i in (0, 1)])
        held_out, n_blank = drawn >= len(training), len(rows) - n_drawable
        return cls(data, axes[0], axes[1], rows[drawn], held_out, at, n_drawable, n_blank)

    @property
    def bounds(self) -> Box:
        return self.x.span, self.y.span

    @property
    def shows_steps(self) -> bool:
        """Whether a numeric target is on the upright axis."""
        return self.data.regression and self.y.feature.name == self.data.target

    @property
    def region_opacity(self) -> float:
        return 0.35 if self.data.regression else 0.22

    @property
    def marker_size(self) -> int:
        sizes = (60, 11), (500, 7), (1000, 6)
        return next((size for most, size in sizes if len(self.rows) <= most), 5)

    @property
    def notes(self) -> list[str]:
        """Sentences on the rows that are not drawn."""
        notes = sample_note(len(self.rows), self.n_drawable)
        if self.n_blank:
            rows = wording.counted(self.n_blank, "row")
            notes.append(f"Not drawn: {rows} with a blank on an axis.")
        return notes

    def layout(self) -> dict[str, Any]:
        return {"xaxis": self.x.layout(), "yaxis": self.y.layout(), "showlegend": True}

    def trace(self, x: Any, y: Any, mode: str, **style: Any) -> Trace:
        """A trace in the tree's units. It stays out of the legend and of hovering unless asked."""
        if not len(x):  # Plotly skips an empty trace, and would leave the last frame's in view
            x = y = [np.nan]
        at = {"x": self.x.plotted(x), "y": self.y.plotted(y)}
        quiet = {"showlegend": False, "hoverinfo": "skip"}
        return {"type": "scatter", "mode": mode, **at, **quiet, **style}

    def points(self, bright: Bools | None = None) -> list[Trace]:
        """A trace a class, and a hollow one for its held-out rows. Points not `bright` fade."""
        data, traces = self.data, []
        place = np.zeros_like(self.rows) if data.regression else data.y[self.rows]
        for group in np.unique(2 * place.astype(int) + self.held_out).tolist():
            chosen = (place == group // 2) & (self.held_out == group % 2)
            trace = self._points(chosen, group // 2, hollow=bool(group % 2))
            if bright is not None:
                trace["marker"]["opacity"] = np.where(bright[chosen], 0.9, 0.2)
            traces.append(trace)
        if self.held_out.any():
            key = {"symbol": "circle-open", "color": palette.MUTED, "size": 8}
            traces.append(self.key("held out", key))
        return traces

    def _points(self, chosen: Bools, place: int, hollow: bool) -> Trace:
        data, rows = self.data, self.rows[chosen]
        name = plain(data.target if data.regression else data.labels[place], 24)
        marker = {
            "symbol": palette.marker(place) + "-open" * hollow,
            "size": self.marker_size + 2 * (palette.marker(place) not in ("circle", "square")),
            "color": palette.colour(place),
            "opacity": 0.9,
            "line": {"width": 1.5} if hollow else {"width": 0.5, "color": "rgba(0,0,0,0.55)"},
        }
        hover: dict[str, Any] = {"customdata": rows + 1}
        lines = ["row %{customdata}" + ", held out" * hollow]
        for axis, letter, slot in (self.x, "x", "text"), (self.y, "y", "hovertext"):
            if axis.feature.has_levels:
                places = np.rint(self.at["xy".index(letter), chosen]).astype(int).tolist()
                hover[slot] = [plain(axis.feature.levels[i]) for i in places]
            lines.append(f"{plain(axis.feature.name)}: %{{{slot if slot in hover else letter}}}")
        if self.y.feature.name != data.target:
            lines.append(f"{plain(data.target)}: {'%{marker.color}' if data.regression else name}")
            if data.regression:
                marker |= {"color": data.y[rows], **_scale(data), "showscale": not hollow}
                marker |= {"size": self.marker_size + 1, "opacity": 1}
        listed = not (hollow or data.regression) and len(data.classes) <= _MOST_IN_LEGEND
        hover |= {"hoverinfo": "all", "hovertemplate": "<br>".join(lines) + "<extra></extra>"}
        x, y = self.at[:, chosen]
        return self.trace(x, y, "markers", name=name, marker=marker, showlegend=listed, **hover)

    def key(self, name: str, marker: dict[str, Any]) -> Trace:
        """An entry of the legend, with no points."""
        return self.trace(
            [], [], "markers", name=name, marker=marker, showlegend=True, legendrank=2000
        )

    def rings(self, predicted: Floats | Ints) -> list[Trace]:
        """Around the points that are misclassified, given a prediction for each row."""
        if self.data.regression:
            return []
        x, y = self.at[:, predicted[self.rows] != self.data.y[self.rows]]
        gap, width = (8, 1.5) if len(self.rows) <= 400 else (6, 1)  # or they hide the colours
        line = {"color": palette.MUTED, "width": width}
        ring = {"color": CLEAR, "size": self.marker_size + gap, "line": line}
        return [
            self.trace(x, y, "markers", name="rings", marker=ring),
            self.key("misclassified", ring),
        ]

    def outline(self, boxes: Iterable[Box], **style: Any) -> Trace:
        """One line round many rectangles, cut off at the edge of the view."""
        spans = np.array(list(boxes), dtype=float).reshape(-1, 2, 2)
        x, y = (np.clip(spans[:, i], *self.bounds[i]) for i in (0, 1))
        gaps = np.full((len(spans), 1), np.nan)
        x, y = np.hstack([x[:, [0, 1, 1, 0, 0]], gaps]), np.hstack([y[:, [0, 0, 1, 1, 0]], gaps])
        return self.trace(x.ravel(), y.ravel(), "lines", **style)

    def fills(self, predictions: Floats | Ints) -> list[str]:
        """The colour of each prediction."""
        if not self.data.regression:
            return [palette.colour(int(place)) for place in predictions]
        low, high = self.data.target_range
        steps = np.rint((predictions - low) / (high - low or 1) * (SHADES - 1)).astype(int)
        shades = [palette.shade(step / (SHADES - 1)) for step in range(SHADES)]
        return [shades[step] for step in steps.clip(0, SHADES - 1)]

    def rectangles(self, pieces: Sequence[Region], colours: Iterable[str] = ()) -> list[Trace]:
        """A filled trace a colour. `colours` get one even if empty.

        A numeric target on the upright axis gets a step function instead.
        """
        predicted = np.array([piece.prediction for piece in pieces])
        if self.shows_steps:
            return [self._steps(pieces, predicted)]
        boxes: dict[str, list[Box]] = {colour: [] for colour in colours}
        for piece, colour in zip(pieces, self.fills(predicted), strict=True):
            boxes.setdefault(colour, []).append((piece.x, piece.y))
        opacity = self.region_opacity
        edge = {"color": "rgba(128,128,128,0.7)", "width": 1, "simplify": False}
        return [
            self.outline(
                some, name="regions", fill="toself", fillcolor=tint(colour, opacity), line=edge
            )
            for colour, some in boxes.items()
        ]

    def _steps(self, pieces: Sequence[Region], predicted: Floats | Ints) -> Trace:
        line = {"color": palette.SCALE[-1], "width": 3, "simplify": False}
        x, y = self.staircase(pieces, predicted)
        return self.trace(x, y, "lines", name="prediction", line=line, showlegend=True, zorder=1)

    def staircase(self, pieces: Sequence[Region], predicted: Floats | Ints) -> Floats:
        """[axis, corner] of the step function, from left to right."""
        spans = np.array([piece.x for piece in pieces]).reshape(-1, 2)
        order = spans[:, 0].argsort()
        return np.array([spans[order].clip(*self.x.span).ravel(), predicted[order].repeat(2)])


def sample_note(drawn: int, total: int) -> list[str]:
    note = f"A random {drawn:,} of {total:,} rows are drawn; scores use every row."
    return [note] if drawn < total else []


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _scale(data: Dataset) -> dict[str, Any]:
    low, high = data.target_range
    stops = [[i / (len(palette.SCALE) - 1), colour] for i, colour in enumerate(palette.SCALE)]
    title = {"text": plain(data.target, 24), "side": "right"}
    bar = {"title": title, "thickness": 10, "outlinewidth": 0}
    return {"colorscale": stops, "cmin": low, "cmax": high, "colorbar": bar}
