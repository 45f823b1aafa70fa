"""What a tree remembers of the fitted model that it was copied from."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from treestep.trees.arrays.nodes import Nodes
from treestep.trees.candidate import Candidate
from treestep.trees.standing import standings

if TYPE_CHECKING:  # a node asks its tree's origin
    from treestep.trees.node import Node


class Search(NamedTuple):
    """How much a model left to chance."""

    max_features: int | None  # the columns that it drew at each node, unless it tried all
    random_thresholds: bool


@dataclass(frozen=True)
class Origin:
    nodes: Nodes  # as the model had them
    search: Search

    def chose(self, node: "Node") -> bool:
        """Whether the node's question is still the model's, as are all those above it."""
        own, rest = self.nodes.follow(node.path)
        if rest or node.is_leaf or not self.nodes.is_split[own]:
            return False
        for step in node, *node.ancestors:
            if step.question != self.nodes.splits.question(self.nodes.data, own):
                return False
            own = self.nodes.parent.item(own)
        return True


def with_choice(node: "Node", ranking: list[Candidate], limit: int | None) -> list[Candidate]:
    """The ranking with the node's own question in it, in place of the one that parts alike."""
    assert node.question is not None
    own = replace(node.trial(node.question), question=node.question)
    for place, other in enumerate(ranking):
        if _parts_alike(own, other):
            return [*ranking[:place], replace(other, question=own.question), *ranking[place + 1 :]]
    [(place, rank)] = standings(node.tree.settings, ranking, [own])
    tied = rank <= place
    before = [replace(c, tied=True) if tied and c.rank == rank else c for c in ranking[:place]]
    after = [replace(c, rank=c.rank and c.rank + 1) for c in ranking[place:]]
    return [*before, replace(own, rank=rank, tied=tied), *after][:limit]


def _parts_alike(own: Candidate, other: Candidate) -> bool:
    """For thresholds: as many rows answer yes, and blanks go the same way."""
    asked, rival = own.question, other.question
    return (
        (asked.feature, asked.asks_if_missing) == (rival.feature, rival.asks_if_missing)
        and rival.blanks in (None, asked.blanks)
        and abs(own.sizes[0] - other.sizes[0]) <= 1e-9 * own.node.n
        and own.children[0].n_rows == other.children[0].n_rows
    )
