"""The candidates at a node as an HTML table, styled by pictures.css."""

from collections.abc import Sequence
from html import escape

from treestep.base.wording import clipped, count, number
from treestep.draw import palette
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Stop
from treestep.trees.tree import Tree


def ranking_html(node: Node, candidates: Sequence[Candidate], chosen: int | None = None) -> str:
    """With a `chosen` row, every row can be picked: its `data-pick` is its place."""
    name, own = node.tree.settings.measure.name, node.summary.impurity
    widest = max([own, *(c.weighted_impurity for c in candidates)]) or 1
    skips = any(c.question.blanks == "stay" for c in candidates)

    def score(value: float) -> str:
        bar = f'<span class="ts-bar"><span style="width:{value / widest:.1%}"></span></span>'
        return f'<td class="ts-score"><span>{number(value)}</span>{bar}</td>'

    rows = []
    for i, c in enumerate(candidates):
        picks = (
            ""
            if chosen is None
            else f' data-pick="{i}" tabindex="{0 if i == max(chosen, 0) else -1}"'
        )
        rows.append(
            f'<tr{picks} aria-selected="{str(i == chosen).lower()}"><td>{c.rank}</td>'
            f"<td>{escape(clipped(str(c.question), 160))}{_tags(node, c)}</td>"
            f"{score(c.weighted_impurity)}<td>{' / '.join(map(count, c.sizes))}</td>"
            f"{f'<td>{number(c.improve, 2)}</td>' * skips}</tr>"
        )
    return (
        f'<table class="ts-ranking" aria-label="Candidates, best first"><thead><tr><th>#</th>'
        f"<th>Question</th><th>Weighted {name}</th><th>Rows yes / no</th>"
        f"{'<th>Rows × gain</th>' * skips}</tr>"
        f'<tr class="ts-own"><td></td><td>This node, not split</td>{score(own)}'
        f"<td>{count(node.summary.n)}</td>{'<td></td>' * skips}</tr></thead>"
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
        found.append("no gain" if rule in (Stop.NO_GAIN, Stop.PURE) else f"forbidden by {rule}")
    return found


def _tags(node: Node, candidate: Candidate) -> str:
    return "".join(f' <span class="ts-tag">{tag}</span>' for tag in tags(node, candidate))
