"""A pack: each step's picture, and then the detail of as many nodes as its budget allows."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush, merge
from itertools import chain

from treestep.base.caching import cached_property
from treestep.base.progress import Progress
from treestep.draw.axis_choice import Axes
from treestep.draw.plane import deepest_drawn
from treestep.draw.stage import tree as tree_part
from treestep.draw.stage.candidates import review_of
from treestep.draw.stage.key import Plain
from treestep.draw.stage.scene import names_in
from treestep.explain.narration import status
from treestep.export.player.depths import MOST_REGIONS, depths_of
from treestep.export.player.detail import Allowance, Detail
from treestep.export.player.steps import Step
from treestep.export.player.store import Store
from treestep.trees.node import Node
from treestep.trees.tree import Tree

# Time is counted in values read, and not by a clock, so that a tree always gives the same pack.
_VALUES_A_BYTE = 500
_PASSES = 2  # over the whole table, for a step or a node
_SCENE = 150_000  # what a scene, a picture or a column's cuts cost on any table
_BRIEF = 30_000  # and a brief scene


def _worth(node: Node) -> float:
    return node.summary.n / (1 + node.depth)


@dataclass(eq=False)
class _Shown:
    """A step, with the scenes that it has so far."""

    step: Step
    plain: Plain = field(default_factory=dict)
    scenes: dict[str, Plain] = field(default_factory=dict)
    pictures: dict[tuple[int, ...], object] = field(default_factory=dict)
    unfolded: dict[int, list[Node]] = field(default_factory=dict)  # a picture for a node's id

    @cached_property
    def deepest(self) -> int:
        return deepest_drawn(self.step.tree, MOST_REGIONS)

    def nodes(self) -> Iterator[tuple["_Shown", Node]]:
        """Large ones near the root come first."""
        waiting = [(0.0, 0, self.step.tree.node())]
        while waiting:
            yield self, (node := heappop(waiting)[-1])
            for child in node.children:
                heappush(waiting, (-_worth(child), child.id, child))


def _in_turn(shown: list[_Shown]) -> Iterator[tuple[_Shown, Node]]:
    """The nodes of all steps. Those of the last step count for more."""

    def rank(pair: tuple[_Shown, Node]) -> float:
        one, node = pair
        return -_worth(node) * (8 if one is shown[-1] else 1)

    return merge(*(one.nodes() for one in shown), key=rank)


class Pack:
    def __init__(self, tree: Tree, rows: bool, axes: Axes | None, budget: int) -> None:
        self._tree, self._budget, self._store, self._read = tree, budget, Store(), 0
        self._axes = axes if axes and {*tree.features, None}.issuperset(axes) else None
        self._up = () if tree.data.regression else self._axes or ()
        self._most = Allowance.of(tree, rows, budget)
        self._details: dict[Hashable, tuple[int, Detail]] = {}
        self._shown, self._slider = list[_Shown](), list[object]()

    def has_room(self, share: float = 0.25) -> bool:
        """Whether less than this share of the budget has gone, in size and in time."""
        return max(self._store.size, self._read / _VALUES_A_BYTE) < share * self._budget

    def of(self, steps: Iterable[Step], depths: bool) -> str:
        shown = self._shown = list(map(self._begin, steps))
        self._slider = self._depths() if depths else []
        for one in shown[-1], shown[0]:
            self._add_with_cut(one, one.step.tree.node())
        for one in shown:
            self._open(one)
        # Rankings come first, but leave room for cuts, and then take what those have left.
        scenes = _in_turn(shown)
        self._add_scenes(0.75, scenes)
        self._add_columns(self._more_columns())
        self._add_scenes(1, scenes)
        return self._packed()

    def fuller(self, budget: int, progress: Progress) -> str | None:
        """After `of`: the same steps with all their nodes and cuts, as far as this budget goes.

        None if nothing was left out.
        """
        before, self._budget = self._read, budget
        *earlier, last = self._shown
        total = sum(one.step.tree.node().n_nodes for one in self._shown)
        for done, (one, node) in enumerate(chain(last.nodes(), _in_turn(earlier))):
            progress(done / total)
            if not self.has_room(1):
                break
            self._add_with_cut(one, node, brief=True)
        self._add_columns(pair for pair in self._more_columns() if not pair[0].node.depth)
        return self._packed() if self._read > before else None

    def _packed(self) -> str:
        details = [detail for _, detail in self._details.values()]
        top = {
            "steps": [one.plain | {"scenes": one.scenes} for one in self._shown],
            "cuts": [detail.cuts for detail in details],
            "details": [detail.shared for detail in details],
        }
        return self._store.packed(top | {"depths": self._slider, "names": names_in(self._tree)})

    def _pass(self, n_values: int = 0) -> None:
        self._read += _PASSES * len(self._tree.data.y) + n_values

    def _begin(self, step: Step) -> _Shown:
        self._pass()
        shown = _Shown(step)
        picture = self._picture(shown, tree_part.shown(step.tree, step.path))
        shown.plain = {"said": step.said, "status": status(step.tree), "path": step.path}
        shown.plain |= {"picture": picture, "estimates": bool(step.unpruned)}
        shown.plain["level"] = bool(step.whole)
        return shown

    def _open(self, shown: _Shown) -> None:
        """A step opens on a node that has its detail: its own, or else the root."""
        path = shown.step.path if self.has_room(0.6) else ""
        self._add_with_cut(shown, shown.step.tree.node(path))
        shown.plain["path"] = path

    def _depths(self) -> list[object]:
        found = []
        for depth in depths_of(self._tree, self._axes, self._most.points, self._store):
            self._pass()
            found.append(self._store.add(depth))
            if len(found) > 2 and not self.has_room(0.35):
                break
        return found

    def _picture(self, shown: _Shown, nodes: list[Node]) -> object:
        ids = tuple(node.id for node in nodes)
        if ids not in shown.pictures:
            self._read += _SCENE * (1 + (len(nodes) // 32) ** 2)  # Graphviz is slow on wide ones
            shown.pictures[ids] = self._store.add(tree_part.with_room(nodes, nodes[0].path))
            for node in nodes:
                if node.is_leaf or node.children[0].id in ids:
                    shown.unfolded[node.id] = nodes
        return shown.pictures[ids]

    def _add_scenes(self, share: float, scenes: Iterator[tuple[_Shown, Node]]) -> None:
        while self.has_room(share) and (pair := next(scenes, None)):
            self._add_scene(*pair)

    def _add_columns(self, columns: Iterator[tuple[Detail, int]]) -> None:
        while self.has_room(1) and (more := next(columns, None)):
            self._add_cuts(*more)

    def _add_with_cut(self, shown: _Shown, node: Node, brief: bool = False) -> None:
        _, detail = self._detail(shown.step.source(node))
        self._add_scene(shown, node, brief)
        self._add_cuts(detail, detail.first)

    def _add_scene(self, shown: _Shown, node: Node, brief: bool = False) -> None:
        """All about the node that does change with the step.

        A `brief` one makes do with a picture that there is, and has regions only in its first view.
        """
        step = shown.step
        if node.path in shown.scenes:
            return
        self._read += _BRIEF if brief else _SCENE
        source = step.source(node)
        number, detail = self._detail(source)
        nodes = (brief and shown.unfolded.get(node.id)) or tree_part.shown(step.tree, node.path)
        rows = detail.scene.rows.within(node, nodes, shown.deepest)
        picture = self._picture(shown, nodes)
        judged = (
            step.unpruned.node(node.path) if step.unpruned else node if node.is_leaf else source
        )
        scene = {
            "detail": number,
            "picture": picture,
            "reached": self._store.column(repr(picture), detail.places, rows.reached()),
            "fills": [
                rows.fills(view) if place == detail.first or not brief else []
                for place, view in enumerate(detail.views)
            ],
            "outlines": rows.outlines(detail.views[detail.first]) if detail.views else [],
            "review": review_of(judged),
        }
        shown.scenes[node.path] = self._store.add(scene)

    def _detail(self, node: Node) -> tuple[int, Detail]:
        """Steps share it where the same questions lead to the same node."""
        questions = tuple(one.question for one in [node, *node.ancestors])
        key = node.path, questions, node.stop if node.tree.settings.trims else None
        if key not in self._details:
            searches = 3 if node.is_models_choice else 1  # its rivals are listed too
            self._pass(searches * node.summary.n_rows * len(node.tree.features))
            detail = Detail(node, self._up, self._most, self._store)
            self._details[key] = len(self._details), detail
        return self._details[key]

    def _add_cuts(self, detail: Detail, place: int) -> None:
        if place in detail.sliding:
            self._read += _SCENE + _PASSES * detail.node.summary.n_rows
            detail.add_cuts(place)

    def _more_columns(self) -> Iterator[tuple[Detail, int]]:
        """Those of large nodes first: a node's own column, and then those of good candidates."""

        def worth(pair: tuple[Detail, int]) -> float:
            detail, place = pair
            return _worth(detail.node) * (8 if place == detail.first else 1 / (1 + place))

        pairs = [
            (detail, place) for _, detail in self._details.values() for place in detail.sliding
        ]
        yield from sorted(pairs, key=worth, reverse=True)
