"""The candidates at a node as an HTML table, styled by pictures.css."""

from collections.abc import Callable, Sequence
from html import escape

from treestep.base.wording import clipped, count, number, series
from treestep.draw import palette
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Stop
from treestep.trees.tree import Tree

_HELD_BACK = {
    Stop.NO_GAIN: "no gain",
    Stop.PURE: "no gain",
    Stop.BELOW_AVERAGE: "below-average gain",
    Stop.OUTGAINED: "not its column's best",
    Stop.THRESHOLD_PENALTY: "no net gain",
    Stop.MIN_CASES: "too few rows",
}


def further_columns(
    node: Node, candidates: Sequence[Candidate], gains: bool = False
) -> dict[str, Callable[[Candidate], str]]:
    """After the weighted impurity: the gain, if wanted or taught, and any score that decides."""
    settings, found = node.tree.settings, dict[str, Callable[[Candidate], str]]()
    if gains or settings.has_final or (settings.multiway and settings.measure.in_bits):
        found["gain"] = lambda c: number(c.gain, 4)
    if settings.measure.by_ratio:
        found["gain ratio"] = lambda c: number(c.gain_ratio, 4)
    elif settings.has_final:
        found["net gain"] = lambda c: number(c.net_gain, 4)
    elif any(c.question.blanks == "stay" for c in candidates):
        found["rows × gain"] = lambda c: number(c.improve, 2)
    return found


def ranking_html(node: Node, candidates: Sequence[Candidate]) -> str:
    settings, own = node.tree.settings, node.summary.impurity
    widest = max([own, *(c.weighted_impurity for c in candidates)]) or 1
    further = further_columns(node, candidates)

    def score(value: float) -> str:
        bar = f'<span class="ts-bar"><span style="width:{value / widest:.1%}"></span></span>'
        return f'<td class="ts-score"><span>{number(value)}</span>{bar}</td>'

    rows = (
        f"<tr><td>{c.rank}</td><td>{escape(clipped(str(c.question), 160))}{_tags(node, c)}</td>"
        f"{score(c.weighted_impurity)}<td>{series(list(map(count, c.sizes)), ' / ')}</td>"
        f"{''.join(f'<td>{cell(c)}</td>' for cell in further.values())}</tr>"
        for c in candidates
    )
    return (
        f'<table class="ts-ranking" aria-label="Candidates, best first"><thead><tr><th>#</th>'
        f"<th>Question</th><th>Weighted {settings.measure.name}</th>"
        f"<th>Rows {'by branch' if settings.multiway else 'yes / no'}</th>"
        f"{''.join(f'<th>{title.capitalize()}</th>' for title in further)}</tr>"
        f'<tr class="ts-own"><td></td><td>This node, not split</td>{score(own)}'
        f"<td>{count(node.summary.n)}</td>{'<td></td>' * len(further)}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def legend_html(tree: Tree) -> str:
    """The target, and each class beside its marker."""
    classes = (
        f'<span class="ts-class">{palette.glyph_html(i)} {escape(clipped(label, 40))}</span>'
        for i, label in enumerate(tree.data.labels)
    )
    target = escape(clipped(tree.data.target, 40))
    title = f"Each leaf predicts its mean {target}" if tree.data.regression else f"{target}: "
    scrolls = ' tabindex="0"' * (len(tree.data.labels) > 6)  # so that a keyboard can scroll it
    return f'<div class="ts-legend"{scrolls}>{title}{" ".join(classes)}</div>'


def tags(node: Node, candidate: Candidate) -> list[str]:
    found = ["in the tree"] * (candidate.question == node.question) + ["tie"] * candidate.tied
    if rule := candidate.forbidden_by:
        found.append(_HELD_BACK.get(rule, f"forbidden by {rule}"))
    return found


def _tags(node: Node, candidate: Candidate) -> str:
    return "".join(f' <span class="ts-tag">{tag}</span>' for tag in tags(node, candidate))
