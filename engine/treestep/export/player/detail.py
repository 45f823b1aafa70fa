"""A node's ranking, arithmetic, points and cuts: all that stays as the rest of the tree grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from treestep.draw.stage.key import Plain
from treestep.draw.stage.reach import MOST_CUTS, curve, cuts_along
from treestep.draw.stage.rows import Rows
from treestep.draw.stage.scene import Look, Scene
from treestep.export.player.store import Store, steps_of
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import in_rows
from treestep.trees.tree import Tree

MOST_POINTS = 1000
FEW_ROWS = 5  # the counts or the mean of fewer all but give each of them away
_BYTES_A_CUT = 8  # for a node's row and column, in a typical tree
_LEAST_CUTS = 20
_ROWS_A_CUT = 10  # where rows are left out: the counts at every cut would give each of them away


@dataclass(frozen=True)
class Allowance:
    """The most that a node gets."""

    points: int
    cuts: int  # of a column at the root; a smaller node gets fewer
    root_lines: int
    lines: int
    least_rows: int  # on a side of a listed candidate

    @classmethod
    def of(cls, tree: Tree, rows: bool, budget: int) -> "Allowance":
        """Less, if that lets more nodes have some."""
        n_rows, n_splits = len(tree.data.rows), tree.node().n_nodes - tree.n_leaves
        wanted = n_splits * len(tree.features) * min(n_rows, MOST_CUTS) * _BYTES_A_CUT
        least = 0 if rows else in_rows(tree.settings.min_samples_leaf, n_rows)
        if wanted > budget:
            return cls(rows * (400 if n_rows <= 400 else 250), 80, 10, 5, least)
        points = MOST_POINTS if n_rows <= MOST_POINTS else 500
        return cls(rows * points, MOST_CUTS, 16, 16, least)


class Detail:
    def __init__(self, node: Node, up: Sequence[str | None], most: Allowance, store: Store) -> None:
        self.node, self._most, self._store = node, most, store
        every = node.ranking() if node.summary.impurity else []
        ranking = list(takewhile(lambda c: _smallest(c) >= most.least_rows, every))
        own = node.question or next((c.question for c in ranking), None)
        look = Look(up=tuple(up), most_points=most.points)
        self.scene = scene = Scene(node, own.feature if own else None, look)
        listed = ranking[: most.lines if node.depth else most.root_lines]
        by_hand = own and own not in [c.question for c in listed]
        asked = [*listed, *([node.trial(own)] if own and by_hand else [])] if scene.asks else []
        self._asked = asked
        self.views = [scene.rows.bare_view(c.question.feature, c.question) for c in asked]
        trials = [scene.worked([c], view)[0] for c, view in zip(asked, self.views, strict=True)]
        if by_hand and trials:
            trials[-1]["listed"] = None  # it may be on a line that is left out
        if not asked and scene.across:
            self.views = [scene.rows.bare_view(scene.across, None)]
        self.first = next((i for i, c in enumerate(asked) if c.question == own), 0)
        self.sliding = [i for i, trial in enumerate(trials) if trial["at"] is not None]
        self.places = store.places(scene.rows.ids.tolist())
        self.cuts: Plain = {}

        plain, more = scene.about(), len(ranking) > len(listed)
        best = [f"These are the best {len(listed)} of {len(ranking):,} columns."] * more
        self.shared = store.add(
            plain
            | {
                "notes": plain["notes"] + best,
                "trials": [trial | {"movable": False} for trial in trials],
                "views": self.views,
                "first": self.first,
                "points": shared_points(scene.rows, store),
            }
        )

    def add_cuts(self, place: int) -> None:
        """Along the column of the trial at this place, which then leaves those of `sliding`."""
        node, view = self.node, self.views[place]
        self.sliding.remove(place)
        if str(view["column"]) in self.cuts:
            return
        share = node.summary.n / node.tree.node().summary.n
        most = max(round(self._most.cuts * share**0.5), _LEAST_CUTS)
        if not self._most.points:
            most = min(most, node.summary.n_rows // _ROWS_A_CUT)
        name = node.tree.features[view["column"]]
        cuts = cuts_along(node, name, most) if most > 3 else []
        if cuts and not self._most.points:
            cuts = _well_apart(cuts, self._asked[place])
        if cuts:
            worked = [
                cut | {"height": float(f"{cut['height']:.5g}"), "movable": False}
                for cut in self.scene.worked(cuts, view)
            ]
            along = {"cuts": worked, "curve": curve(node, cuts)}
            self.cuts[str(view["column"])] = self._store.add(along)


def _smallest(trial: Candidate) -> int:
    return min(child.n_rows for child in trial.children if child.n_rows)


def _well_apart(cuts: list[Candidate], own: Candidate) -> list[Candidate]:
    """No two of them, and none and the node itself, differ by a few rows. `own` stays."""
    taken, kept = [0, own.children[0].n_rows, own.node.n_rows], []
    for cut in cuts:
        n_rows = cut.children[0].n_rows
        is_apart = min(_smallest(cut), *(abs(n_rows - other) for other in taken)) >= FEW_ROWS
        if is_apart or cut.question == own.question:
            taken.append(n_rows)
            kept.append(cut)
    return kept


def shared_points(rows: Rows, store: Store) -> Plain:
    """The points by the steps between their places in the store, and their columns by number."""
    points, features = rows.points(), rows.node.tree.features
    places, axes = store.places(points["id"]), {}
    for key, axis in points["axes"].items():
        span = rows.axis(None if key == "target" else features[int(key)]).span
        inside = [at if at is None or 0 <= at <= 1000 else -1 for at in axis["at"]]
        axes[key] = axis | {"at": store.column((key, span), places, inside)}
    return {
        "steps": steps_of(places),
        **{key: store.column(key, places, points[key]) for key in ("row", "mark")},
        **{key: points[key] for key in ("first", "note")},
        "axes": axes,
    }
