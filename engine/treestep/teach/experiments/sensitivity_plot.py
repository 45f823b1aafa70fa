"""The points after some edits, what a click among them means, and the tally of root questions."""

from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.arrays import Bools, Floats
from treestep.base.caching import cached_property
from treestep.base.errors import TreestepError
from treestep.draw import palette
from treestep.draw.axes import Axis, column_values
from treestep.draw.marks import Plane
from treestep.teach.experiments.sensitivity import Add, Change, Remove, Wins
from treestep.teach.experiments.slices import Slice
from treestep.trees.survey import fitted

_NEAR = 30  # pixels
_MOST_TESTS = 3  # named for each column
_BRIEF = 4  # columns


class Click(NamedTuple):
    """A place in a plot, in pixels from its lower left corner, and the size of the plot."""

    across: float
    up: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Edited:
    """A change on a slice. The points that stay are drawn just where they were."""

    change: Change
    view: Slice

    @cached_property
    def plane(self) -> Plane:
        """The original points, then those added."""
        old, data = self.view.plane, self.change.after.data
        added = np.arange(len(old.data.y), len(data.y))
        at = [column_values(data, name)[added] for name in (self.view.x, self.view.y)]
        rows = np.append(old.rows, added)
        nowhere = np.zeros(len(rows), dtype=bool)
        return replace(old, data=data, rows=rows, held_out=nowhere, at=np.hstack([old.at, at]))

    @cached_property
    def present(self) -> Bools:
        """Of a row that counts several points, as many as it still counts."""
        rows = self.plane.rows
        return np.arange(len(rows)) - rows.searchsorted(rows) < self.plane.data.weight[rows]

    @property
    def targets(self) -> list[tuple[str, float]]:
        """What an added point can be: in words, and as the tree holds it."""
        data = self.change.before.data
        if self.view.y is None:
            return [("a point", np.nan)]
        if not data.regression:
            return [(wording.quoted(label), i) for i, label in enumerate(data.labels)]
        values = dict.fromkeys(np.linspace(*data.target_range, 5).tolist())
        return [(f"a point of value {wording.number(value)}", value) for value in values]

    def figure(self, height: int) -> go.Figure:
        """Points that have gone are faint. Those removed or added by hand are boxed."""
        plane, tree, n_original = self.plane, self.change.after, len(self.view.plane.data.y)
        removed = [edit.row for edit in self.change.in_force if isinstance(edit, Remove)]
        boxed = (np.isin(plane.rows, removed) & ~self.present) | (plane.rows >= n_original)
        box = {"symbol": "square-open", "size": 22, "color": palette.ACCENT, "line": {"width": 2}}
        left = replace(plane, rows=plane.rows[self.present], at=plane.at[:, self.present])
        traces = [
            *self.view.regions(tree),
            *replace(plane, data=tree.data.reweighted(self._weight_before())).points(self.present),
            *left.rings(fitted(tree)),
            plane.trace(
                plane.at[0, boxed], plane.at[1, boxed], "markers", name="edited", marker=box
            ),
        ]
        return self.view.figure(traces, height)

    def _weight_before(self) -> Floats:
        """The original rows' range of a numeric target sets the colours, as in the first plot."""
        weight = self.change.before.data.weight
        return np.pad(weight, (0, len(self.plane.data.y) - len(weight)))

    def removal(self, click: Click) -> Remove:
        """Of the point nearest to the click."""
        plane = self.plane
        across = plane.x.share(plane.at[0]) * click.width - click.across
        up = plane.y.share(plane.at[1]) * click.height - click.up
        distance = np.where(self.present, np.hypot(across, up), np.inf)
        if distance.min(initial=np.inf) > _NEAR:
            raise TreestepError("There is no point there. Click closer to one.")
        return Remove(int(plane.rows[distance.argmin()]))

    def addition(self, click: Click, target: float) -> Add:
        """Of a point at the click. If the target is the upright axis, the click gives that too."""
        across = _value(self.plane.x, click.across / click.width)
        up = _value(self.plane.y, click.up / click.height)
        if self.view.y is None:
            return Add({self.view.x: across}, up)
        return Add({self.view.x: across, self.view.y: up}, target)


def _value(axis: Axis, share: float) -> float:
    """The nearest level, or a number with no more digits than a click can mean."""
    share = min(max(share, 0.001), 0.999)
    value = axis.low * (1 - share) + axis.high * share
    digits = 2 - int(np.floor(np.log10(axis.high / 2 - axis.low / 2)))
    return float(round(value, 0 if axis.feature.has_levels else digits))


def wins_html(wins: list[Wins], brief: bool = False) -> str:
    """Each column's share of the roots, and under it, its commonest questions.

    A `brief` table names a few columns, and only the first one's questions.
    """
    total, rows = sum(column.n for column in wins), []

    def row(style: str, words: str, n: int) -> str:
        bar = f'<span class="ts-bar"><span style="width:{n / total:.1%}"></span></span>'
        cells = f'<th scope="row">{escape(words)}</th><td>{wording.percent(n / total)}</td>'
        return f'<tr class="{style}">{cells}<td>{bar}</td></tr>'

    named = _BRIEF - 1 if brief and len(wins) > _BRIEF else len(wins)
    width = 26 if brief else 60
    for place, (feature, n, tests) in enumerate(wins[:named]):
        name = "No split" if feature is None else wording.clipped(feature, width)
        rows.append(row("ts-column", name, n))
        if feature is None or (brief and place):
            continue
        shown = tests[:_MOST_TESTS]
        rows += [row("ts-test", wording.clipped(test, width), won) for test, won in shown]
        if rest := tests[_MOST_TESTS:]:
            others = wording.counted(len(rest), "other question")
            rows.append(row("ts-test", others, sum(won for _, won in rest)))
    if unnamed := wins[named:]:
        others = wording.counted(len(unnamed), "other column")
        rows.append(row("ts-column", others, sum(column.n for column in unnamed)))
    title = f"The root's question in {total:,} resamples"
    return f'<table class="ts-wins"><caption>{title}</caption>{"".join(rows)}</table>'
