"""What the experiments' pictures share: several trees, each on the same slice of the plane."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.cart.model import Model
from treestep.cart.regions import Region, typical
from treestep.draw.axes import Trace, figure
from treestep.draw.marks import Plane
from treestep.draw.plane import Held, held_note, slice_regions

_MOST_POINTS = 800  # these plots are small, and more would hide the regions


@dataclass(frozen=True, eq=False)
class Slice:
    """The points of one tree's table, and the values at which the other columns are held."""

    plane: Plane
    x: str
    y: str | None
    held: Held

    @classmethod
    def through(cls, trees: Iterable[Model], x: str, y: str | None) -> "Slice":
        """Typical of the first tree's rows, in every column that any of the trees asks about."""
        first, *others = trees
        asked = {name for tree in (first, *others) for name in tree.used_features} - {x, y}
        held: dict[str, Any] = {}
        for name in filter(asked.__contains__, first.features):
            value = typical(first.data, first.data.rows, first.data.column(name))
            held[name] = None if np.isnan(value) else first.data.feature(name).decode(value)
        return cls(Plane.of(first, x, y, most=_MOST_POINTS), x, y, held)

    @property
    def notes(self) -> list[str]:
        """The plane's own note on a sample speaks of every row; an experiment may use fewer."""
        drawn = len(self.plane.rows)
        sample = [f"Only {drawn:,} random points are drawn."] * (drawn < self.plane.n_drawable)
        return [*held_note(self.held), *sample, *replace(self.plane, n_drawable=drawn).notes]

    def leaves(self, tree: Model) -> list[Region]:
        held = {name: self.held[name] for name in tree.used_features if name in self.held}
        return [piece for piece in slice_regions(tree, self.x, self.y, held) if piece.is_leaf]

    def regions(self, tree: Model) -> list[Trace]:
        return self.plane.rectangles(self.leaves(tree), tree.node_predictions)

    def figure(self, traces: list[Trace], height: int) -> go.Figure:
        """Hovering is off: a row's number here need not be its number in the user's table."""
        layout = self.plane.layout() | {"showlegend": False, "hovermode": False}
        return figure(traces, height, **layout)

    def tree_figure(self, tree: Model, height: int) -> go.Figure:
        """For a tree on the first one's rows."""
        traces = [*self.regions(tree), *self.plane.points(), *self.plane.rings(tree.fitted)]
        return self.figure(traces, height)
