"""A scene: what the stage shows at one node. `reach` has all that a pointer can then bring up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from uuid import uuid4

from treestep.base.caching import cached_property
from treestep.base.kinds import Kind
from treestep.base.wording import clipped, listed
from treestep.draw.marks import MOST_POINTS
from treestep.draw.plane import piles_up
from treestep.draw.stage import tree as tree_part
from treestep.draw.stage.candidates import MOST_SIDES, Ranking, review_of
from treestep.draw.stage.key import Plain
from treestep.draw.stage.rows import Rows
from treestep.explain import narration
from treestep.explain.choice import of_the_model
from treestep.tables.columns.spelling import label
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.tree import Tree

_MOST_LEVELS_UP = 50


@dataclass(frozen=True)
class Look:
    """The choices that shape a scene."""

    every: bool = False  # list every candidate, and not only the best of each column
    gains: bool = False  # show gains in the ranking, and rpart's improve in the arithmetic
    up: tuple[str | None, ...] = ()  # the columns that are wanted up; None is the target
    sklearn: bool = False  # label nodes as that does
    hidden: bool = False  # nothing gives away the ranking
    across: str | None = None  # the column that is wanted where no question is highlighted
    most_points: int = MOST_POINTS


def names_in(tree: Tree) -> Plain:
    """The columns, the places of those that can go up, and the target."""
    return {
        "columns": [clipped(name, 40) for name in tree.features],
        "ups": [
            column
            for column, feature in enumerate(tree.data.features)
            if feature.kind is not Kind.CATEGORY or len(feature.levels) <= _MOST_LEVELS_UP
        ],
        "target": clipped(tree.data.target, 40),
    }


class Scene:
    """At a node, with one column across: that of the highlighted question."""

    def __init__(self, node: Node, across: str | None, look: Look) -> None:
        self.node, self.look, self.id = node, look, uuid4().hex
        self.ranking = Ranking(node, look.every, look.gains, look.sklearn)
        self.asks = bool(node.summary.impurity and across) and not look.hidden
        self.across = across if self.asks else self._quiet_column()
        self._shown = tree_part.shown(node.tree, node.path)
        self.rows = Rows(node, self._shown, self._liked(), look.most_points)
        self.view = self.rows.view(self.across, None) if self.across else {}

    def plain(self, question: Question | None) -> Plain:
        """With this question, about the column across, highlighted."""
        if not (question and self.asks):
            return self.lasting | {"chosen": None}
        trial = self.node.trial(question)
        chosen = self.worked([trial], self.view)[0]
        if chosen["at"] is None:  # the stacks change places with the question
            chosen["view"] = self.rows.view(question.feature, trial.question)
        return self.lasting | {"chosen": chosen}

    def worked(self, trials: Sequence[Candidate], view: Plain) -> list[Plain]:
        """As `Ranking.worked`, with the places of their cuts and means in the view."""
        found = self.ranking.worked(trials)
        places = self.rows.cuts_at(view, [trial.question for trial in trials])
        for plain, trial, at in zip(found, trials, places, strict=True):
            value = trial.question.at_most
            plain |= {"at": at, "value": "" if value is None else label(value)}
            plain["height"] = trial.weighted_impurity
        if self.node.tree.data.regression:
            sides = [side for plain in found for side in plain["sides"]]
            means = self.rows.heights(
                c.value[0] for trial in trials for c in trial.children[:MOST_SIDES]
            )
            for side, mean in zip(sides, means, strict=True):
                side["mean"] = mean
        return found

    def about(self) -> Plain:
        """What is said of the node itself."""
        return {
            "heading": narration.whereabouts(self.node),
            "node": self.ranking.groups([self.node.summary])[0],
            "notes": self._notes(),
            "head": self.ranking.head(),
        }

    @cached_property
    def lasting(self) -> Plain:
        """All that stays the same while the cut moves."""
        node, ranking = self.node, self.ranking
        return {
            "id": self.id,
            "tree": tree_part.with_room(self._shown, node.path, self.look.sklearn),
            **self.about(),
            "review": review_of(node),
            "hidden": self.look.hidden,
            "every": self.look.every,
            "gains": self.look.gains,
            "lines": [] if self.look.hidden else [ranking.line(c) for c in ranking.listed],
            "view": self.view or None,
            **names_in(node.tree),
            "points": self.rows.points(),
        }

    def _notes(self) -> list[str]:
        node = self.node
        if not self.look.hidden:
            notes = narration.verdict(node), of_the_model(node), narration.caveat(node)
            return list(filter(None, notes))
        names = sorted({c.question.feature for c in self.ranking.all}, key=node.tree.data.column)
        choices = listed([clipped(name, 40) for name in names], "or")
        return [f"Which column splits these rows best: {choices}?"]

    def _asked_above(self) -> list[str]:
        return [node.question.feature for node in self.node.ancestors if node.question]

    def _quiet_column(self) -> str | None:
        """For a node that asks nothing: one that led here or is wanted, and has an axis."""
        tree, above = self.node.tree, self._asked_above()
        if self.look.across:
            return self.look.across
        if self.look.hidden:  # the table's order hints at nothing
            return next((name for name in tree.features if name not in above), tree.features[0])
        names = [*above, *filter(None, self.look.up[-2:]), *tree.features]

        def dullness(name: str) -> int:
            return tree.data.feature(name).has_levels * (1 + (name in above))

        return min(names, key=dullness, default=None)

    def _liked(self) -> list[str | None]:
        """After those that are wanted: columns on the way here, then those that split well."""
        tree = self.node.tree
        good = [c.question.feature for c in self.ranking.listed] if self.asks else tree.features
        names = dict.fromkeys([*self._asked_above(), *good])
        spread = (n for n in names if not (tree.data.feature(n).has_levels or piles_up(tree, n)))
        return [*self.look.up, *[None] * tree.data.regression, *islice(spread, 2)]
