"""Error against the size of a tree, and which size to choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.arrays import Floats
from treestep.draw import palette
from treestep.draw.axes import CLEAR, axis_layout, figure
from treestep.draw.curves import line, usual_guess
from treestep.draw.marks import tint
from treestep.draw.stages import round_up
from treestep.explain import phrases
from treestep.trees.pruning_curve import PruningCurve
from treestep.trees.tree import Tree
from treestep.trees.validation import ErrorCurve

_MOST_POINTS, _MOST_TICKS = 120, 7


@dataclass(frozen=True, eq=False)
class Sizes:
    """A curve with its words. Its steps go from the largest tree to the smallest."""

    whole: Tree  # the largest
    curve: ErrorCurve
    unseen: str  # what the rows of the third curve are called

    @property
    def alphas(self) -> Floats | None:
        return self.curve.alphas if isinstance(self.curve, PruningCurve) else None

    @property
    def sizes(self) -> Any:
        """Leaves under pruning, and otherwise depths."""
        steps = len(self.curve.n_leaves)
        return np.arange(steps, 0, -1) if self.alphas is None else self.curve.n_leaves

    def name(self, step: int) -> str:
        size = self.sizes[step]
        return f"depth {size}" if self.alphas is None else wording.counted(size, "leaf", "leaves")

    def step_of(self, size: int | None) -> int:
        """The largest tree up to this size; for None, the simplest within one standard error."""
        if size is None:
            return self.curve.simplest
        return min(int((self.sizes > size).sum()), len(self.sizes) - 1)

    def alpha(self, step: int) -> float:
        """A short one that gives this step's tree."""
        assert self.alphas is not None
        return round_up(self.alphas[step], min(self.alphas[step + 1 : step + 2], default=np.inf))

    def offered(self, chosen: int) -> list[int]:
        """The smallest tree first. Of very many, fewer and fewer of the large ones."""
        n = len(self.sizes)
        steps = n - np.geomspace(1, n, _MOST_POINTS).round() if n > _MOST_POINTS else np.arange(n)
        return sorted({*map(int, steps), self.curve.best, self.curve.simplest, chosen})[::-1]

    @property
    def errors(self) -> dict[str, Floats]:
        curve = self.curve
        found = {"training": curve.train_error, "cross-validated": curve.cv_error}
        return (
            found if curve.held_out_error is None else found | {self.unseen: curve.held_out_error}
        )

    def written(self, error: float) -> str:
        return wording.number(error) if self.whole.data.regression else wording.percent(error)

    @property
    def verdict(self) -> str:
        curve, regression = self.curve, self.whole.data.regression
        best, simplest, mean = curve.best, curve.simplest, self.errors["cross-validated"]
        spread, what = curve.standard_error, "MSE" if regression else "error"
        what = f"weighted {what}" if self.whole.settings.class_weight else what
        margin = wording.number(spread) if regression else f"{100 * spread:.1f} points"
        said = (
            f"The least cross-validated {what} is {self.written(mean[best])}, at {self.name(best)}."
        )
        if simplest != best:
            said += f" The simplest within one standard error ({margin}) has {self.name(simplest)}."
        elif best < len(mean) - 1:
            said += f" No simpler tree is within one standard error ({margin})."
        if self.alphas is None and not best and self.whole.depth > len(mean):
            said += " A deeper tree may do better still."
        if mean[best] >= curve.guessing * (1 - 1e-9):
            said += f" No tree beats guessing the {usual_guess(self.whole)}."
        return said


def error_figure(found: Sizes, chosen: int, height: int = 420) -> go.Figure:
    curve, steps, regression = found.curve, found.offered(chosen), found.whole.data.regression
    x, mean = found.sizes[steps], found.errors["cross-validated"]
    grey = {"color": palette.MUTED, "width": 2}
    styles = grey | {"dash": "dash"}, {"color": palette.ACCENT, "width": 3}
    third = {"color": palette.SCALE[0], "width": 2, "dash": "dashdot"}
    mode = "lines+markers" if len(steps) <= 40 else "lines"
    traces = [
        line(name, x, errors[steps], line=style, mode=mode)
        for (name, errors), style in zip(found.errors.items(), (*styles, third), strict=False)
    ]
    ring = {"color": CLEAR, "size": 24, "line": {"color": palette.ACCENT, "width": 2}}
    star = {"symbol": "star", "size": 16, "color": palette.ACCENT}
    ends, low = [x[0], x[-1]], mean[curve.best]
    high, quiet = low + curve.standard_error, {"hoverinfo": "skip"}
    band = {"mode": "none", "fill": "toself", "fillcolor": tint(palette.ACCENT, 0.15)} | quiet
    dotted = {"mode": "lines", "line": grey | {"dash": "dot"}}
    traces += [
        line(f"guessing the {usual_guess(found.whole)}", ends, [curve.guessing] * 2, **dotted),
        line("within 1 SE", [*ends, *ends[::-1]], [low, low, high, high], **band),
        *(
            line(name, [found.sizes[at]], [mean[at]], mode="markers", marker=marker, **quiet)
            for name, at, marker in (("best", curve.best, star), ("simplest", curve.simplest, ring))
        ),
    ]
    formats = (
        {"hoverformat": ".4~g"} if regression else {"hoverformat": ".1%", "tickformat": ".1~%"}
    )
    wrong = f"{phrases.row(found.whole).capitalize()}s misclassified"
    yaxis = axis_layout("MSE" if regression else wrong, rangemode="tozero", **formats)
    at = int(found.sizes[chosen])
    mark = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    shapes = [mark | {"line": grey | {"width": 1}}]
    xaxis = _across(found, steps)
    return figure(traces, height, xaxis=xaxis, yaxis=yaxis, shapes=shapes, hovermode="x unified")


def _across(found: Sizes, steps: Sequence[int]) -> dict[str, Any]:
    x, plain = found.sizes[steps], {"tickangle": 0, "showgrid": False}
    if found.alphas is None:
        return axis_layout("max_depth", tickvals=x[:: 1 + len(x) // 13].tolist(), **plain)
    logarithmic = x[-1] > 20
    along, last = np.log(x) if logarithmic else x, -np.inf
    ticks: list[int] = []
    for step, place in zip(steps, along, strict=True):
        if place - last >= (along[-1] - along[0]) / _MOST_TICKS:
            ticks, last = [*ticks, step], place
    return axis_layout(
        "Leaves, and the α from which pruning leaves them",
        type="log" if logarithmic else "linear",
        tickvals=found.sizes[ticks].tolist(),
        ticktext=[f"{found.sizes[i]:,}<br>{found.alphas[i]:.2g}" for i in ticks],
        **plain,
    )


def sizes_html(found: Sizes, chosen: int, rows: int) -> str:
    """So many steps around the chosen one, smallest first. Each has its step as `data-pick`."""
    n, curve = len(found.sizes), found.curve
    first = max(min(chosen - rows // 2, n - rows), 0)
    short = {"cross-validated": '<abbr title="cross-validated">CV</abbr>'}
    heads = ["Depth", "Leaves"] if found.alphas is None else ["Leaves", "From α"]
    heads += [short.get(name, name.capitalize()) for name in found.errors]
    lines, errors = [], found.errors
    for step in reversed(range(first, min(first + rows, n))):
        marks = " ★" * (step == curve.best) + " ◯" * (step == curve.simplest)
        second = f"{curve.n_leaves[step]:,}"
        if found.alphas is not None:
            second = wording.number(found.alphas[step], 4)
        cells = [f"{found.sizes[step]:,}{marks}", second]
        cells += [found.written(each[step]) for each in errors.values()]
        state = f'aria-selected="{str(step == chosen).lower()}" tabindex="{(step == chosen) - 1}"'
        lines.append(f'<tr data-pick="{step}" {state}><td>{"</td><td>".join(cells)}</td></tr>')
    head = "".join(f'<th scope="col">{text}</th>' for text in heads)
    label = f"{'MSE' if found.whole.data.regression else 'Error'} by size"
    return (
        f'<table class="ts-ranking" role="grid" aria-label="{label}">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody></table>"
    )
