"""The tree as plain rules, one for each place where a training row can end."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class _Range:
    """What the questions so far leave of one column. So a rule names each column once."""

    above: Value | None = None
    at_most: Value | None = None
    levels: tuple[str, ...] | None = None
    blanks: bool = False
    only_blanks: bool = False

    def narrowed(self, question: Question, branch: int) -> "_Range":
        left = replace(self, blanks=question.blank_answer == branch)
        if question.asks_if_missing:
            return replace(left, only_blanks=branch == YES)
        if question.sets:
            side = question.sets[branch]
            allowed = set(side if self.levels is None else self.levels)
            return replace(left, levels=tuple(level for level in side if level in allowed))
        # A split has rows on both sides, so its threshold is within the bounds so far.
        if branch == YES:
            return replace(left, at_most=question.at_most)
        return replace(left, above=question.at_most)

    def worded(self, name: str) -> str:
        if self.only_blanks:
            return f"{name} is missing"
        if self.levels:
            text = str(Question(name, among=self.levels))
        elif self.at_most is not None:
            low = "" if self.above is None else f"{label(self.above)} < "
            text = f"{low}{Question(name, self.at_most)}"
        elif self.above is not None:
            text = f"{name} > {label(self.above)}"
        else:
            return f"{name} is not missing"
        return f"({text} or missing)" if self.blanks else text


def to_rules(tree: Tree) -> str:
    rules = [_rule(node, ranges) for node, ranges in _ends(tree)]
    return "\n".join([*rules, *(["", _OTHERWISE] if len(rules) > 1 else [])]) + "\n"


def _ends(tree: Tree) -> Iterator[tuple[Node, dict[str, _Range]]]:
    waiting: list[tuple[Node, dict[str, _Range]]] = [(tree.node(), {})]
    while waiting:
        node, ranges = waiting.pop()
        if (question := node.question) is None:
            yield node, ranges
            continue
        name = question.feature
        if question.blanks == "stay" and name not in ranges:
            yield node, ranges | {name: _Range(only_blanks=True)}
        so_far = ranges.get(name, _Range())
        for branch, child in reversed(list(enumerate(node.children))):
            waiting.append((child, ranges | {name: so_far.narrowed(question, branch)}))


def _rule(node: Node, ranges: dict[str, _Range]) -> str:
    data, summary = node.tree.data, node.summary
    conditions = " AND ".join(part.worded(wording.isolated(name)) for name, part in ranges.items())
    rows = wording.counted(summary.n, "training row")
    if not data.regression:
        rows = f"{wording.count(summary.value[node.predicted])} of {rows}"
    if not node.is_leaf:
        rows += " at the node where it stays"
    predicted = f"{wording.isolated(data.target)} = {phrases.prediction(node)}"
    start = f"IF {conditions} THEN" if ranges else "ALWAYS"
    return " ".join(f"{start} {predicted}  [{rows}]".splitlines())
