"""The candidates at a node as an HTML table, styled by pictures.css."""

from collections.abc import Callable, Sequence
from html import escape

from treestep.base.wording import clipped, count, number
from treestep.draw import palette
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Stop
from treestep.trees.tree import Tree

_MOST_SIZES = 6
_HELD_BACK = {
    Stop.NO_GAIN: "no gain",
    Stop.PURE: "no gain",
    Stop.BELOW_AVERAGE: "below average",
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
        if _are_lessened(candidates):  # the ratio and the average are of the net gain
            found = {"net gain": lambda c: number(c.net_gain, 4)}
        found["gain ratio"] = lambda c: number(c.gain_ratio, 4)
    elif settings.has_final:
        found["net gain"] = lambda c: number(c.net_gain, 4)
    elif any(c.question.blanks == "stay" for c in candidates):
        found["rows × gain"] = lambda c: number(c.improve, 2)
    return found


def _are_lessened(candidates: Sequence[Candidate]) -> bool:
    return any(c.n_cuts or c.question.blanks == "stay" for c in candidates)


def ranking_html(node: Node, candidates: Sequence[Candidate]) -> str:
    settings, own = node.tree.settings, node.summary.impurity
    if settings.measure.by_ratio:
        return _by_ratio(node, candidates)
    widest = max([own, *(c.weighted_impurity for c in candidates)]) or 1
    further = further_columns(node, candidates)

    def score(value: float) -> str:
        bar = f'<span class="ts-bar"><span style="width:{value / widest:.1%}"></span></span>'
        return f'<td class="ts-score"><span>{number(value)}</span>{bar}</td>'

    rows = (
        f"<tr><td>{c.rank}</td><td>{_question(node, c)}</td>"
        f"{score(c.weighted_impurity)}<td>{_sizes(c)}</td>"
        f"{''.join(f'<td>{cell(c)}</td>' for cell in further.values())}</tr>"
        for c in candidates
    )
    return (
        f'<table class="ts-ranking" aria-label="Candidates, best first"><thead><tr><th>#</th>'
        f"<th>Question</th><th>Weighted {settings.measure.name}</th>"
        f"<th>{_rows_title(candidates)}</th>"
        f"{''.join(f'<th>{title.capitalize()}</th>' for title in further)}</tr>"
        f'<tr class="ts-own"><td></td><td>This node, not split</td>{score(own)}'
        f"<td>{count(node.summary.n)}</td>{'<td></td>' * len(further)}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _by_ratio(node: Node, candidates: Sequence[Candidate]) -> str:
    """The ratio with its two terms, and the average gain that a winner needs."""
    gain = "Net gain" if _are_lessened(candidates) else "Gain"
    titles = "#", "Question", _rows_title(candidates), gain, "Split information", "Gain ratio"
    rows = (
        f"<tr><td>{c.rank}</td><td>{_question(node, c)}</td><td>{_sizes(c)}</td>"
        f"<td>{number(c.net_gain)}</td><td>{number(c.split_information)}</td>"
        f"<td><b>{number(c.gain_ratio)}</b></td></tr>"
        for c in candidates
    )
    needed = ""
    if candidates and (average := candidates[0].average_gain) is not None:
        needed = (
            '<tr class="ts-own"><td></td><td colspan="2">The average, which a winner needs</td>'
            f"<td>{number(average)}</td><td></td><td></td></tr>"
        )
    return (
        '<table class="ts-ranking" aria-label="Candidates, best first"><thead><tr>'
        f"{''.join(f'<th>{title}</th>' for title in titles)}</tr>{needed}</thead>"
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _rows_title(candidates: Sequence[Candidate]) -> str:
    return "Rows by branch" if any(c.question.branches for c in candidates) else "Rows yes / no"


def _sizes(candidate: Candidate) -> str:
    sizes = candidate.sizes
    if len(sizes) > _MOST_SIZES:
        return f"{len(sizes):,} branches"
    return " / ".join(map(count, sizes))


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


def _question(node: Node, candidate: Candidate) -> str:
    """With its tags. Of many branches, only the column is named."""
    question = candidate.question
    text = question.feature if question.n_branches > _MOST_SIZES else str(question)
    marks = "".join(f' <span class="ts-tag">{tag}</span>' for tag in tags(node, candidate))
    return escape(clipped(text, 160)) + marks
