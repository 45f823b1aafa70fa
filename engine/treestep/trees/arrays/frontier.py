"""The leaves that are being split, and the step from them to their children."""

from collections.abc import Callable

import numpy as np

from treestep.base import memory
from treestep.base.arrays import Bools, Floats, Ints
from treestep.base.errors import TableError
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.nodes import Branching, Nodes
from treestep.trees.arrays.sorting import regroup
from treestep.trees.arrays.splits import Splits, check_room
from treestep.trees.dataset import Dataset
from treestep.trees.settings import Settings
from treestep.trees.summary import Summary, summarise

MOST_EMPTY = 5_000_000

Found = tuple[Ints, Splits, Floats]  # as `Frontier.split` takes them


class Frontier:
    """Call `split` and `move_to` in turn, and then `grown`.

    `level` holds the leaves whose turn it is; `ids` and `depth` are theirs. Without `sort` they can
    be given questions, but not searched. Room is claimed for `levels` more, or for all if None.
    """

    def __init__(
        self,
        nodes: Nodes,
        settings: Settings,
        leaves: Ints,
        sort: bool = True,
        levels: int | None = 1,
    ) -> None:
        memory.need(peak(nodes, settings, leaves, levels, sort), "Growing this tree")
        start = Level.sorted if sort else Level
        self.level = start(nodes.data, settings, nodes.summary.take(leaves), nodes.rows_in(leaves))
        self.ids, self.depth = leaves, nodes.depth[leaves]
        self.n_nodes, self._n_answers = len(nodes), len(nodes.splits.by_level)
        self._nodes, self._ends = nodes, nodes.ends.copy()
        self._steps: list[Branching] = []

    def search(self, best: Callable[[Level], Found]) -> Found:
        """Ask for the `best` splits of the level, a part at a time."""
        found = [(first, *best(part)) for first, part in self.level.parts()]
        if len(found) == 1:
            return found[0][1:]
        return (
            np.concatenate([first + chosen for first, chosen, _, _ in found]),
            Splits.concat([splits for _, _, splits, _ in found]),
            np.concatenate([improve for *_, improve in found]),
        )

    def split(self, chosen: Ints, splits: Splits, improve: Floats) -> tuple[Summary, Ints]:
        """Deal the rows of the `chosen` leaves to new children. Gives those, and their depths."""
        level, data, n_branches = self.level, self.level.data, splits.n_branches
        if not len(chosen):
            return level.summary.take(chosen), self.depth[chosen]
        self._n_answers += len(splits.by_level)
        check_room(data, self._n_answers)
        if (n_children := int(n_branches.sum())) > 2 * len(chosen):
            _check_width(data, splits, self.n_nodes + n_children)

        question = np.full(level.size, -1)
        question[chosen] = np.arange(len(chosen))
        rows, asked = level.rows, question.take(level.node)
        answer = splits.answer(asked, splits.values(data, asked, rows))
        first = n_branches.cumsum() - n_branches
        child = first.take(asked) + answer
        if len(chosen) < level.size or answer.min() < 0:
            moving = np.flatnonzero((asked >= 0) & (answer >= 0))
            rows, child = rows.take(moving), child.take(moving)

        children = summarise(data, level.settings.measure, rows, child, n_children)
        if data.regression and not children.n_rows.all():
            children.inherit_means(level.summary.value[chosen.repeat(n_branches)])
        depth = (self.depth[chosen] + 1).repeat(n_branches)
        self._steps.append(Branching(self.ids[chosen], splits, improve, children, depth))
        self._ends[rows] = child + self.n_nodes
        self.n_nodes += n_children
        self._dealt = chosen, first, rows, child
        return children, depth

    def move_to(self, children: Bools) -> None:
        """Make some of the newest children the next level.

        It holds the first children in their parents' order, then the second, and so on. Each lane
        then needs only to be dealt out by branch, not sorted again.
        """
        level, step, (chosen, first, rows, child) = self.level, self._steps[-1], self._dealt
        n_branches, most = step.splits.n_branches, int(step.splits.n_branches.max())
        branch = np.arange(len(children)) - first.repeat(n_branches)
        branch = np.where(children, branch, most)  # the others sort last, and drop out
        order = (branch * level.size + chosen.repeat(n_branches)).argsort()[: children.sum()]
        summary = step.children.take(order)

        side = branch.astype(np.min_scalar_type(most)).take(child)
        kept = rows.take(side.argsort(kind="stable")[: summary.n_rows.sum()])
        regroup(level.blocks, len(level.data.y), rows, side, most, len(kept))
        self.level = Level(level.data, level.settings, summary, kept, level.blocks)
        self.ids, self.depth = order + (self.n_nodes - len(children)), step.depth[order]

    @property
    def share_done(self) -> float:
        level = self.level
        by_depth = self.depth[0] / (level.settings.max_depth or np.inf)
        return float(max(1 - len(level.rows) / len(level.data.rows), by_depth))

    def grown(self) -> Nodes:
        return self._nodes.branched(self._steps, self._ends) if self._steps else self._nodes


def _check_width(data: Dataset, splits: Splits, n_nodes: int) -> None:
    """Branches without rows can make a tree far larger than its table."""
    if n_nodes > 2 * len(data.y) + MOST_EMPTY:
        widest = data.features[splits.column[splits.n_branches.argmax()]]
        raise TableError(
            f"A branch for each of the {len(widest.levels):,} levels of “{widest.name}” would make "
            f"over {MOST_EMPTY:,} leaves without rows. Leave it out, or set max_depth."
        )
    memory.need(n_nodes * (250 + 24 * len(data.classes)), "Growing this tree")


def peak(nodes: Nodes, settings: Settings, leaves: Ints, levels: int | None, sort: bool) -> float:
    """Bytes. A full tree has at most two nodes a row, and far fewer with two classes."""
    data, rows = nodes.data, int(nodes.summary.n_rows[leaves].sum())
    depth = min(levels or 40, settings.max_depth or 40)
    new = min(rows * (0.7 if len(data.classes) == 2 else 2), len(leaves) * 2.0 ** (depth + 1))
    return rows * (8 * len(data.features) * sort + 120) + 250 * new + 150 * len(nodes)
