"""One node of a tree, opened up: its rows, its candidates and why it is a leaf."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from treestep.base.arrays import Ints
from treestep.base.caching import cached_property
from treestep.trees import candidate, finals
from treestep.trees.arrays.level import Level
from treestep.trees.arrays.splits import Splits
from treestep.trees.candidate import NO_SCAN, Candidate, Scan
from treestep.trees.growth import stops
from treestep.trees.origin import with_choice
from treestep.trees.question import Question
from treestep.trees.settings import Stop, StoppedError
from treestep.trees.summary import Summary
from treestep.trees.trials import trials

if TYPE_CHECKING:  # a tree hands out nodes, and each knows its tree
    from treestep.trees.tree import Tree

_REMEMBERED = 8  # rankings a tree
_ANY_CUT = {
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0.0,
    "min_cases": 0,
    "threshold_penalty": False,
}


class Node:
    """A view of one node of a tree. Each fact is worked out when it is first asked for.

    Its `id` is a number from 0, the root's. A node keeps it as its tree grows.
    """

    def __init__(self, tree: "Tree", id: int) -> None:
        self.tree, self.id, self._nodes = tree, id, tree._nodes

    def __repr__(self) -> str:
        return f"<Node {self.path!r}: {self.question or self.prediction}, {self.summary.n:g} rows>"

    @cached_property
    def path(self) -> str:
        return self._nodes.path(self.id)

    @property
    def depth(self) -> int:
        return self._nodes.depth.item(self.id)

    @property
    def is_leaf(self) -> bool:
        return not self._nodes.is_split[self.id]

    @property
    def children(self) -> tuple["Node", ...]:
        """In the order of the question's answers; none for a leaf."""
        return tuple([Node(self.tree, child) for child in self._nodes.children(self.id)])

    @property
    def ancestors(self) -> list["Node"]:
        """From the parent up to the root."""
        found, node, parent = [], self.id, self._nodes.parent.data
        while node:
            found.append(Node(self.tree, node := parent[node]))
        return found

    @property
    def branch(self) -> int:
        """Its place among its parent's children."""
        return self.id and self.id - int(self._nodes.first[self._nodes.parent[self.id]])

    @property
    def reached_by(self) -> str:
        """The answer to the parent's question that leads here."""
        asked = self.id and Node(self.tree, int(self._nodes.parent[self.id])).question
        return asked.answers[self.branch] if asked else ""

    @property
    def n_nodes(self) -> int:
        """In this branch, with the node itself."""
        return self._nodes.sizes.item(self.id) if self.id else len(self._nodes)

    @property
    def n_leaves(self) -> int:
        """In this branch."""
        return int((self._nodes.below(self.id) & ~self._nodes.is_split).sum())

    @cached_property
    def summary(self) -> Summary:
        return self._nodes.summary.one(self.id)

    @property
    def speaker(self) -> "Node":
        """The node by whose rows it predicts: itself or, if it has none, its parent."""
        return Node(self.tree, self._nodes.speakers.item(self.id))

    @property
    def predicted(self) -> Any:
        """The prediction as the tree holds it: the place of a class, or the mean."""
        return self._nodes.predictions.item(self.id)

    @property
    def prediction(self) -> Any:
        """The most common class, or the mean. A leaf without rows has its parent's."""
        data = self.tree.data
        return self.predicted if data.regression else data.classes[self.predicted]

    @cached_property
    def question(self) -> Question | None:
        return None if self.is_leaf else self._nodes.splits.question(self.tree.data, self.id)

    @property
    def unseen_branch(self) -> int:
        """The one that takes a blank or a level that this node never met: its largest child's."""
        return self._nodes.largest.item(self.id) - self._nodes.first.item(self.id)

    @cached_property
    def rows(self) -> Ints:
        """The places in the table of the training rows that reach this node."""
        nodes = self._nodes
        if not self.id:
            return self.tree.data.rows
        if self.is_leaf:
            return nodes.rows_in(np.array([self.id]))
        return np.flatnonzero(np.append(nodes.below(self.id), False).take(nodes.ends))

    def table(self, question: Question | None = None, limit: int | None = None) -> pd.DataFrame:
        """The node's rows, by their number from 1. A question puts them in order and answers."""
        data, rows = self.tree.data, self.rows
        first = [data.target]
        if question:
            rows = rows[data.values[data.column(question.feature), rows].argsort(kind="stable")]
            first.insert(0, question.feature)
        rows = rows[:limit]
        names = dict.fromkeys([*first, *filter(None, [data.weight_column]), *self.tree.features])
        frame = data.frame.iloc[rows][list(names)].set_axis(pd.Index(rows + 1, name="row"))
        if question:
            splits, asked = Splits.asking(data, [self.trial(question).question]), rows * 0
            answers = splits.answer(asked, splits.values(data, asked, rows))
            frame.insert(0, f"{question}?", np.array([*question.answers, "stays"])[answers])
        return frame

    def ranking(self, every: bool = False, limit: int | None = None) -> list[Candidate]:
        """Each column's best candidate, or `every` one, best first.

        Those with a child that is too small for the settings come last. If there is a final, as
        under gain ratio, the finalists lead, and the first is the one that growth takes.
        A question that a fitted model chose here is among the candidates.
        """
        found = self._ranked(every, limit)
        if not self.is_models_choice:
            return found
        found = with_choice(self, found, limit)
        if not every and any(c.tied for c in self._ranked(True, 1)):  # maybe within its own column
            found = [replace(c, tied=True) if c.rank == 1 else c for c in found]
        return found

    @cached_property
    def is_models_choice(self) -> bool:
        """Whether its question is that of the fitted model from which the tree was copied."""
        return self.tree.origin is not None and self.tree.origin.chose(self)

    def _ranked(self, every: bool, limit: int | None) -> list[Candidate]:
        if not self.summary.n_rows:
            return []
        settings, kept = self.tree.settings, self.tree._rankings
        if every:
            level = Level.sorted(*self._alone)
            found = candidate.ranking(level, self._closed(), every, limit)
            if settings.has_final:
                found = finals.with_the_rest(settings, self._ranked(False, None), found)
            return found[:limit]
        if self.id in kept:
            found = kept[self.id]
        elif settings.has_final:
            found = finals.finalists(Level.sorted(*self._alone), self._closed())
        else:
            found = candidate.ranking(Level.sorted(*self._alone), self._closed(), every, None)
        self.tree._rankings = dict([*kept.items(), (self.id, found)][-_REMEMBERED:])
        return found[:limit]

    def scan(self, feature: str) -> Scan:
        """For a column of numbers, dates or ranked levels."""
        column = self.tree.data.column(feature)
        return candidate.scan(Level.sorted(*self._alone, column)) if len(self.rows) else NO_SCAN

    def trial(self, question: Question) -> Candidate:
        """Try any question here. If it does not say where blanks go, the settings decide."""
        if not self.summary.n_rows:
            raise StoppedError(Stop.EMPTY)
        tried = candidate.trial(Level(*self._alone), self._closed(question.n_branches), question)
        return self._in_final([tried])[0]

    def trials(self, feature: str, most: int) -> list[Candidate]:
        """As `trial`, for each threshold of a column, or for `most` that include the best."""
        column = self.tree.data.column(feature)
        if not self.summary.n_rows:
            return []
        return self._in_final(trials(Level.sorted(*self._alone, column), self._closed(), most))

    def _in_final(self, tried: list[Candidate]) -> list[Candidate]:
        settings = self.tree.settings
        return (
            finals.against(settings, self._ranked(False, None), tried)
            if settings.has_final
            else tried
        )

    def under(self, **options: Any) -> "Node":
        """This node, in the same tree with other settings."""
        return Node(self.tree._with(self._nodes, replace(self.tree.settings, **options)), self.id)

    @property
    def _alone(self) -> tuple[Any, Any, Summary, Ints]:
        """What a level of this one node is made of."""
        summary = self._nodes.summary.take(np.array([self.id]))
        return self.tree.data, self.tree.settings, summary, self.rows

    def _closed(self, n_branches: int = 2) -> Stop | None:
        """The reason against every split of this node in so many, whatever its question."""
        tree = self.tree
        found = stops(tree.data, tree.settings, self.summary, self._nodes.depth[self.id])
        room = (tree.settings.max_leaf_nodes or np.inf) - tree.n_leaves
        full = Stop.MAX_LEAF_NODES if self.is_leaf and n_branches - 1 > room else None
        return next((stop for stop, holds in found.items() if holds), full)

    @cached_property
    def stop(self) -> Stop | None:
        """Why this node is a leaf. None if it is not one, or has only not been grown yet."""
        if not self.is_leaf:
            return None
        if self.id in self._nodes.pruned:
            return Stop.CONFIDENCE
        if closed := self._closed():
            return closed
        ranking = self.ranking()
        if not ranking:
            return Stop.NO_CANDIDATES
        settings, rule = self.tree.settings, ranking[0].forbidden_by
        if rule is Stop.NO_GAIN and (settings.limits_leaves or settings.penalises):
            best = self.under(**_ANY_CUT).ranking()[0]  # a forbidden split may have helped
            return (self.trial(best.question).forbidden_by if best.gain else None) or rule
        if rule or not settings.looks_ahead or self.tree._completed().is_split[self.id]:
            return rule
        both = settings.prices_leaves and settings.max_leaf_nodes
        pruned = self.tree._unpruned.is_split[self.id] if both else settings.prices_leaves
        return Stop.CCP_ALPHA if pruned else Stop.MAX_LEAF_NODES
