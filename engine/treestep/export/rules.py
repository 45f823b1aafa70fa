"""The tree as plain rules, one for each place where a training row can end."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from treestep.base import wording
from treestep.tables.columns.spelling import label
from treestep.trees.features import Value
from treestep.trees.model import Model
from treestep.trees.node import Node
from treestep.trees.question import Question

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

    def narrowed(self, question: Question, yes: bool) -> "_Range":
        left = replace(self, blanks=question.blanks == ("yes" if yes else "no"))
        if question.asks_if_missing:
            return replace(left, only_blanks=yes)
        if question.among:
            side = question.among if yes else question.others
            allowed = set(side if self.levels is None else self.levels)
            return replace(left, levels=tuple(level for level in side if level in allowed))
        # A split has rows on both sides, so its threshold is within the bounds so far.
        return replace(left, **{"at_most" if yes else "above": question.at_most})  # type: ignore[arg-type]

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


def to_rules(tree: Model) -> str:
    rules = [_rule(node, ranges) for node, ranges in _ends(tree)]
    return "\n".join([*rules, *(["", _OTHERWISE] if len(rules) > 1 else [])]) + "\n"


def _ends(tree: Model) -> Iterator[tuple[Node, dict[str, _Range]]]:
    waiting: list[tuple[Node, dict[str, _Range]]] = [(Node(tree, 0), {})]
    while waiting:
        node, ranges = waiting.pop()
        if (question := node.question) is None:
            yield node, ranges
            continue
        name, (yes, no) = question.feature, node.children
        if question.blanks == "stay" and name not in ranges:
            yield node, ranges | {name: _Range(only_blanks=True)}
        so_far = ranges.get(name, _Range())
        waiting.append((no, ranges | {name: so_far.narrowed(question, False)}))
        waiting.append((yes, ranges | {name: so_far.narrowed(question, True)}))


def _rule(node: Node, ranges: dict[str, _Range]) -> str:
    data, summary = node.tree.data, node.summary
    conditions = " AND ".join(part.worded(name) for name, part in ranges.items())
    rows = wording.counted(summary.n, "training row")
    if not data.regression:
        rows = f"{wording.count(summary.value[summary.majority])} of {rows}"
    if not node.is_leaf:
        rows += " at the node where it stays"
    start = f"IF {conditions} THEN" if ranges else "ALWAYS"
    return " ".join(f"{start} {data.target} = {wording.prediction(node)}  [{rows}]".splitlines())
