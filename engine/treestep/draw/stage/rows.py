"""The rows for rows.js: points, and a view of them for each question.

Places on an axis are shares of its length; those of points are in thousandths.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from treestep.base.arrays import Ints
from treestep.base.kinds import Kind
from treestep.base.wording import clipped, count
from treestep.draw.axes import Axis, column_values
from treestep.draw.plane import deepest_drawn
from treestep.draw.stage.key import Key, Plain
from treestep.draw.stage.ticks import ticks
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.regions import Region, shadows
from treestep.trees.sampling import individuals
from treestep.trees.survey import last_reached

Box = list[float]  # left, right, bottom and top

MOST_STACKS = 16
_MOST_PIECES = 2500
_ZOOM = 0.2  # a node that spans less of an axis gets the axis to itself
_JITTER = 0.64  # of the step between two levels
_LOT = 0.6180339887498949  # its multiples spread evenly from 0 to 1, and a row keeps its own


class Rows:
    """The points that stand for a node's rows, after those of other nodes. A row of 3 is 3 points.

    `liked` are the columns that may go up, the first choice first. None is the target.
    """

    def __init__(
        self, node: Node, shown: Sequence[Node], liked: Sequence[str | None], most: int
    ) -> None:
        self.node, self.shown, self.liked, self.data = node, shown, liked, node.tree.data
        self.key, self._axes, self.axes = Key(node.tree), dict[str | None, Axis](), Plain()
        self._deepest = deepest_drawn(node.tree)
        rows = individuals(self.data)[0]
        is_own = np.zeros(len(self.data.y), dtype=bool)
        is_own[node.rows] = True
        inside = is_own[rows]
        self.n_own = int(inside.sum())
        room = most - min(len(rows) - self.n_own, most // 3)
        own = _some(np.flatnonzero(inside), room)
        others = _some(np.flatnonzero(~inside), most - len(own))
        self.ids, self.first = np.append(others, own), len(others)
        self.rows = rows[self.ids]

    def within(self, node: Node, shown: Sequence[Node], deepest: int) -> "Rows":
        """The same points and axes at this node's like in another tree, with regions so deep."""
        moved = copy(self)
        moved.node, moved.shown, moved._deepest = node, shown, deepest
        return moved

    def reached(self) -> list[int]:
        """For each point, the place in the picture of the last node on its way."""
        return list(last_reached(self.node.tree, self.rows, self.shown).tolist())

    def points(self) -> Plain:
        """With the axes of the views that have been made."""
        drawn = len(self.rows) - self.first
        return {
            "id": self.ids.tolist(),
            "row": (self.rows + 1).tolist(),
            "mark": self.key.mark(self.data.y[self.rows]).tolist(),
            "node": self.reached(),
            "first": self.first,
            "axes": dict(self.axes),
            "note": f"{drawn:,} of {self.n_own:,} rows drawn" if drawn < self.n_own else "",
        }

    def axis(self, name: str | None) -> Axis:
        if name not in self._axes:
            whole = Axis.of(self.data, name)
            values = column_values(self.data, name)[self.node.rows] if self.node.id else None
            if values is not None and len(values) and not whole.feature.has_levels:
                own = Axis.around(whole.feature, values)
                low, high = whole.share(own.span)
                varies = np.fmin.reduce(values) < np.fmax.reduce(values)
                whole = own if varies and high - low < _ZOOM else whole
            self._axes[name] = whole
        return self._axes[name]

    def view(self, name: str, question: Question | None) -> Plain:
        """The column across: levels as stacks, and anything else as an axis."""
        view = self.bare_view(name, question)
        return view | {"fills": self.fills(view)} if "across" in view else view

    def bare_view(self, name: str, question: Question | None) -> Plain:
        """Without the regions, which change as the rest of the tree grows."""
        feature, column = self.data.feature(name), self.data.column(name)
        if feature.has_levels and (stacks := self._stacks(column, question)):
            up = self._plot(None) if self.data.regression else None
            return {"column": column, "up": up} | stacks
        return self.plane(name, self._up(name))

    def plane(self, x: str, y: str | None) -> Plain:
        """A bare view of two axes."""
        view = {"column": self.data.column(x), "across": self._plot(x), "up": self._plot(y)}
        return view | {"boxes": self._outlines(x, y, [self.node])[0]}

    def fills(self, view: Plain) -> list[Plain]:
        """They go as deep as its two columns tell, on the way to the node and beside it."""
        if "across" not in view:
            return []
        x = self.data.features[view["column"]].name
        return self._fills(x, self._up(x))

    def outlines(self, view: Plain) -> list[list[Box]]:
        """The rectangles of each node of the picture."""
        if "across" not in view:
            return []
        name = self.data.features[view["column"]].name
        return self._outlines(name, self._up(name), self.shown)

    def _up(self, across: str) -> str | None:
        return next(name for name in [*self.liked, None] if name != across)

    def cuts_at(self, view: Plain, questions: Sequence[Question]) -> list[float | None]:
        """How far across the view each cuts. "is missing" cuts at its end, before the blanks."""
        feature = self.data.features[view["column"]]
        if feature.kind is Kind.CATEGORY or any(q.branches for q in questions):
            return [None] * len(questions)
        x = np.array(
            [np.inf if q.at_most is None else feature.threshold(q.at_most) for q in questions]
        )
        if "stacks" in view:
            levels = [stack["level"] for stack in view["stacks"] if stack["level"] >= 0]
            at = np.searchsorted(levels, x, side="right") / len(view["stacks"])
        else:
            at = self.axis(feature.name).share(x + 0.5 * feature.has_levels).clip(0, 1)
        return list(at.round(5).tolist())

    def _plot(self, name: str | None) -> str:
        """The key of its axis among the points'."""
        key = "target" if name is None else str(self.data.column(name))
        if key not in self.axes:
            axis = self.axis(name)
            values = (self.data.y if name is None else column_values(self.data, name))[self.rows]
            if axis.feature.has_levels:
                step = _LOT * (1.5 + (0 if name is None else 1 + int(key))) ** 0.5
                values = values + min(_JITTER, len(values) / 50) * (self.ids * step % 1 - 0.5)
            blank = np.isnan(values)
            at = np.rint(1000 * axis.share(np.nan_to_num(values)).clip(-1, 2)).astype(int)
            self.axes[key] = {
                "name": clipped(axis.feature.name, 40),
                "ticks": ticks(axis),
                "at": np.ma.masked_array(at, blank).tolist() if blank.any() else at.tolist(),
            }
        return key

    def _stacks(self, column: int, question: Question | None) -> Plain | None:
        """One for each level here, the yes side first. The rarest of many share one on each side.

        Ranked levels keep their order, and too many of them get no stacks.
        """
        data, feature, rows = self.data, self.data.features[column], self.node.rows
        blank, ranked = len(feature.levels), feature.kind is Kind.RANKED

        def levels_of(some: Ints) -> Ints:
            return np.nan_to_num(data.values[column, some], nan=blank).astype(np.intp)

        sizes = np.bincount(levels_of(rows), data.fit_weight[rows], blank + 1)
        present = np.flatnonzero(sizes[:blank])
        ranked = ranked and not (question and question.branches)
        if not len(rows) or (ranked and len(present) > MOST_STACKS):
            return None
        side = np.zeros(blank + 1, dtype=int)
        if question and not ranked:
            side[:blank] = question.asks_if_missing
            for branch, levels in enumerate(question.sets):
                side[feature.places(levels)] = branch
            side[blank] = question.blank_answer % (question.n_branches + 1)  # STAY comes last
        common = np.sort(present[np.argsort(-sizes[present], kind="stable")[:MOST_STACKS]])
        rare = np.setdiff1d(present, common)
        if question and question.branches:
            side[rare] = question.n_branches  # they share a stack, which is on no side
        stacks = [([level], clipped(feature.levels[level], 80), level) for level in common.tolist()]
        for branch in np.unique(side[rare]).tolist():
            others = rare[side[rare] == branch].tolist()
            stacks.append((others, f"{len(others):,} more", -1))
        stacks += [([blank], "blank", -1)] * bool(sizes[blank])
        stacks.sort(key=lambda stack: side[stack[0][0]])
        place = np.zeros(blank + 1, dtype=int)
        for i, (members, _, _) in enumerate(stacks):
            place[members] = i
        return {
            "stacks": [
                {
                    "label": text,
                    "level": i,
                    "side": int(side[own[0]]),
                    "size": count(sizes[own].sum()),
                }
                for own, text, i in stacks
            ],
            "stack": place[levels_of(self.rows[self.first :])].tolist(),
            "typed": bool(len(rare)),
        }

    def _shadows(self, x: str, y: str | None, of: Sequence[Node], depth: int = -1) -> list[Region]:
        among = {node.id for node in [*of, *of[0].ancestors]}
        up = None if y is None else self.data.column(y)
        return shadows(self.node.tree, self.data.column(x), up, among, depth)

    def _fills(self, x: str, y: str | None) -> list[Plain]:
        tree = self.node.tree
        pieces = self._shadows(x, y, [self.node], self._deepest)
        ends = [piece for piece in pieces if piece.is_leaf][:_MOST_PIECES]
        predictions = [piece.prediction for piece in ends]
        marks = self.key.mark(predictions).tolist()
        fills = [
            {"box": box, "mark": mark, "settled": Node(tree, piece.node).is_leaf}
            for piece, box, mark in zip(ends, self._boxes(ends, x, y), marks, strict=True)
        ]
        if y is None and self.data.regression:
            for fill, mean in zip(fills, self.heights(predictions), strict=True):
                fill["mean"] = mean
        return fills

    def _outlines(self, x: str, y: str | None, of: Sequence[Node]) -> list[list[Box]]:
        pieces, boxes = self._shadows(x, y, of), defaultdict(list)
        for piece, box in zip(pieces, self._boxes(pieces, x, y), strict=True):
            boxes[piece.node].append(box)
        return [boxes[node.id] for node in of]

    def heights(self, means: Iterable[float]) -> list[float]:
        """How far up the target's axis they lie."""
        return list(self.axis(None).share(list(means)).clip(-1, 2).round(4).tolist())

    def _boxes(self, pieces: Sequence[Region], x: str, y: str | None) -> list[Box]:
        spans = np.array([(piece.x, piece.y) for piece in pieces]).reshape(-1, 2, 2)
        shares = np.hstack([self.axis(x).share(spans[:, 0]), self.axis(y).share(spans[:, 1])])
        return list(shares.clip(0, 1).round(4).tolist())


def _some(ids: Ints, most: int) -> Ints:
    """All, or the `most` with the lowest lots."""
    if len(ids) <= most:
        return ids
    return np.sort(ids[np.argpartition(ids * _LOT % 1, most)[:most]])
