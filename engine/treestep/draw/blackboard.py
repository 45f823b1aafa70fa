"""A split's arithmetic as HTML, styled by pictures.css."""

from collections.abc import Iterable
from html import escape

from treestep.base.wording import clipped, count, counted
from treestep.draw import palette
from treestep.explain import phrases
from treestep.explain.arithmetic import (
    Line,
    after_count,
    final_lines,
    gain_line,
    improve_line,
    impurity_line,
    is_like_rpart,
    make_up,
    remarks,
    titled,
    weighted_line,
)
from treestep.explain.estimates import review_lines, ruling
from treestep.trees.candidate import Candidate
from treestep.trees.reviews import Review
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree


def split_html(tree: Tree, trial: Candidate) -> str:
    children = "".join(group_html(tree, child, answer) for answer, child in titled(trial))
    after = "".join(map(_line_html, [gain_line(trial), *final_lines(tree, trial)]))
    decides = trial.question.blanks == "stay" and is_like_rpart(tree)  # it may rank otherwise
    improve = _line_html(improve_line(tree, trial), "ts-aside") if decides else ""
    return (
        f'<div class="ts-sums"><p class="ts-asked">{escape(clipped(str(trial.question), 300))}?</p>'
        f'<div class="ts-children">{children}</div>'
        f"{_line_html(weighted_line(tree, trial), 'ts-total')}"
        f"{after}{improve}"
        + "".join(f'<p class="ts-aside">{escape(text)}</p>' for text in remarks(tree, trial))
        + "</div>"
    )


def group_html(tree: Tree, group: Summary, title: str) -> str:
    """One group of rows: what is in it, and its impurity worked out."""
    if not group.n_rows:
        return f'<div class="ts-group"><p><b>{escape(title)}</b>: no rows</p></div>'
    classes = escape(make_up(tree, group))
    if not tree.data.regression:
        classes = " ".join(
            f'<span class="ts-class">{palette.glyph_html(i)} <b>{count(n)}</b> '
            f"{escape(after_count(clipped(tree.data.labels[i], 60)))}</span>"
            for i, n in enumerate(group.value)
            if n
        )
    rows = counted(group.n, phrases.row(tree))
    return (
        f'<div class="ts-group"><p><b>{escape(title)}</b>: {rows}</p>'
        f"<p>{classes}</p>{_line_html(impurity_line(tree, group))}</div>"
    )


def lines_html(lines: Iterable[Line], heading: str = "", verdict: str = "") -> str:
    """Any other working, such as pruning's."""
    above = f'<p class="ts-asked">{escape(heading)}</p>' * bool(heading)
    below = f"<p>{escape(verdict)}</p>" * bool(verdict)
    return f'<div class="ts-sums">{above}{"".join(map(_line_html, lines))}{below}</div>'


def review_html(found: Review) -> str:
    """C4.5's case for and against one split."""
    asked = f"{clipped(str(found.node.question), 300)}? Estimated errors:"
    return lines_html(review_lines(found), asked, ruling(found))


def _line_html(line: Line, style: str = "") -> str:
    left = " = ".join(filter(None, (escape(line.name, quote=False), line.working)))
    return f'<p class="ts-line {style}">{left} =&nbsp;<b>{line.result}</b></p>'
