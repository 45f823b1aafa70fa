"""What the experiments' pictures share: several trees, each on the same slice of the plane."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import plotly.graph_objects as go

from treestep.draw.axes import Trace, figure
from treestep.draw.marks import Plane
from treestep.draw.plane import Held, held_note, held_throughout, slice_leaves
from treestep.trees.regions import Region
from treestep.trees.survey import fitted
from treestep.trees.tree import Tree

_MOST_POINTS = 800  # these plots are small, and more would hide the regions


@dataclass(frozen=True, eq=False)
class Slice:
    """The points of one tree's table, and the values at which the other columns are held."""

    plane: Plane
    x: str
    y: str | None
    held: Held

    @classmethod
    def through(cls, trees: Iterable[Tree], x: str, y: str | None) -> "Slice":
        """Typical of the first tree's rows, in every column that any of the trees asks about."""
        every = list(trees)
        return cls(Plane.of(every[0], x, y, most=_MOST_POINTS), x, y, held_throughout(every, x, y))

    @property
    def notes(self) -> list[str]:
        """The plane's own note on a sample speaks of every row; an experiment may use fewer."""
        drawn = len(self.plane.rows)
        sample = [f"Only {drawn:,} random points are drawn."] * (drawn < self.plane.n_drawable)
        return [*held_note(self.held), *sample, *replace(self.plane, n_drawable=drawn).notes]

    def leaves(self, tree: Tree) -> list[Region]:
        return slice_leaves(tree, self.x, self.y, self.held)

    def regions(self, tree: Tree) -> list[Trace]:
        return self.plane.rectangles(self.leaves(tree))

    def figure(self, traces: list[Trace], height: int) -> go.Figure:
        """Hovering is off: a row's number here need not be its number in the user's table."""
        layout = self.plane.layout() | {"showlegend": False, "hovermode": False}
        return figure(traces, height, **layout)

    def tree_figure(self, tree: Tree, height: int) -> go.Figure:
        """For a tree on the first one's rows."""
        traces = [*self.regions(tree), *self.plane.points(), *self.plane.rings(fitted(tree))]
        return self.figure(traces, height)
