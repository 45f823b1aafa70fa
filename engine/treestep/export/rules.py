"""The tree as plain rules, one for each place where a row can end."""

from collections.abc import Iterator
from typing import NamedTuple

from treestep.base import wording
from treestep.explain import phrases
from treestep.tables.columns.spelling import label
from treestep.trees.features import Value
from treestep.trees.node import Node
from treestep.trees.question import YES, Question
from treestep.trees.tree import Tree

_OTHERWISE = (
    "A blank or a level that no rule provides for goes the way that more training rows went."
)


class _Range(NamedTuple):
    """What the questions so far leave of one column. So a rule names each column once."""

    above: Value | None = None
    at_most: Value | None = None
    levels: tuple[str, ...] | None = None
    blanks: bool = False
    only_blanks: bool = False

    def narrowed(self, question: Question, branch: int) -> "_Range":
        left = self._replace(blanks=question.blank_answer == branch)
        if question.asks_if_missing:
            return left._replace(only_blanks=branch == YES)
        if question.sets:
            side = question.sets[branch]
            allowed = set(side if self.levels is None else self.levels)
            return left._replace(levels=tuple(level for level in side if level in allowed))
        # A split has rows on both sides, so its threshold is within the bounds so far.
        if branch == YES:
            return left._replace(at_most=question.at_most)
        return left._replace(above=question.at_most)

    def worded(self, name: str) -> str:
        name = wording.isolated(name)
        if self.only_blanks:
            return f"{name} is missing"
        if self.levels:
            text = str(Question(name, among=self.levels))
        elif self.at_most is not None:
            low = "" if self.above is None else f"{label(self.above)} < "
            text = f"{low}{name} ≤ {label(self.at_most)}"
        elif self.above is not None:
            text = f"{name} > {label(self.above)}"
        else:
            return f"{name} is not missing"
        return f"({text} or missing)" if self.blanks else text


def to_rules(tree: Tree) -> str:
    rules = [_rule(node, words) for node, words in _ends(tree)]
    return "\n".join([*rules, *(["", _OTHERWISE] if len(rules) > 1 else [])]) + "\n"


def _ends(tree: Tree) -> Iterator[tuple[Node, dict[str, str]]]:
    """Each with its condition on each column, which is worded once for all the rules below it."""
    waiting: list[tuple[Node, dict[str, _Range], dict[str, str]]] = [(tree.node(), {}, {})]
    while waiting:
        node, ranges, words = waiting.pop()
        if (question := node.question) is None:
            yield node, words
            continue
        name = question.feature
        if question.blanks == "stay" and name not in ranges:
            yield node, words | {name: _Range(only_blanks=True).worded(name)}
        for branch, child in reversed(list(enumerate(node.children))):
            left = ranges.get(name, _Range()).narrowed(question, branch)
            if left.levels == () and not child.summary.n_rows:
                continue  # a question above has sent this level another way
            waiting.append((child, ranges | {name: left}, words | {name: left.worded(name)}))


def _rule(node: Node, words: dict[str, str]) -> str:
    data, summary = node.tree.data, node.summary
    rows = wording.counted(summary.n, phrases.row(node.tree, "training row"))
    if not summary.n_rows:
        rows = "no training rows: as the node above"
    elif not data.regression:
        rows = f"{wording.count(summary.value[node.predicted])} of {rows}"
    if not node.is_leaf:
        rows += " at the node where it stays"
    predicted = f"{wording.isolated(data.target)} = {phrases.prediction(node)}"
    start = f"IF {' AND '.join(words.values())} THEN" if words else "ALWAYS"
    return " ".join(f"{start} {predicted}  [{rows}]".splitlines())
