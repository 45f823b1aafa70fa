"""Where a tree goes wrong, and which columns it leans on. The tables use pictures.css."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.arrays import Floats
from treestep.base.kinds import Kind
from treestep.draw import palette
from treestep.draw.axes import Axis, axis_layout, figure, plain
from treestep.draw.curves import line
from treestep.draw.marks import sample_note, tint
from treestep.explain import weakest_link
from treestep.trees.assessment import Assessment
from treestep.trees.branch_costs import Branch
from treestep.trees.features import Feature
from treestep.trees.tree import Tree

_MOST_CLASSES = 12  # in a full matrix; with more, its largest cells are listed
_MOST_LINES, _MOST_COLUMNS = 15, 10
_MOST_CURVES, _MOST_POINTS = 6, 1500


def _names(tree: Tree) -> list[str]:
    labels = enumerate(tree.data.labels)
    return [f"{palette.glyph_html(i)} {escape(wording.clipped(label, 30))}" for i, label in labels]


def confusion_html(found: Assessment, rows: str) -> str:
    """True classes down and predicted classes across; with many classes, the worst mix-ups."""
    counts, names = found.confusion, _names(found.tree)
    down = [*names, "<i>a new class</i>"][: len(counts)]
    right = f": {wording.percent(found.score)} right"
    if len(names) > _MOST_CLASSES:
        return _mix_ups(counts, down, f"Most common mistakes on {rows} rows{right}")
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)

    def cell(true: int, predicted: int) -> str:
        strength = round(0.15 + 0.3 * shares[true, predicted], 2) if counts[true, predicted] else 0
        colour = tint(palette.MUTED if true == predicted else palette.ACCENT, strength)
        return f'<td style="background:{colour}">{wording.count(counts[true, predicted])}</td>'

    lines = [
        f'<th scope="row">{name}</th>{"".join(cell(i, j) for j in range(len(names)))}'
        for i, name in enumerate(down)
    ]
    heads = ["true ↓ predicted →", *names]
    return _table(f"Confusion matrix of {rows} rows{right}", heads, lines, "ts-confusion")


def _mix_ups(counts: Floats, names: list[str], title: str) -> str:
    wrong = counts * (1 - np.eye(*counts.shape))
    worst = np.argsort(-wrong, axis=None, kind="stable")[: min(_MOST_LINES, (wrong > 0).sum())]
    lines = [
        f"<td>{names[i]}</td><td>{names[j]}</td><td>{wording.count(wrong[i, j])}</td>"
        for i, j in zip(*np.unravel_index(worst, wrong.shape), strict=True)
    ]
    return _table(title, ["True", "Predicted", "Rows"], lines or ['<td colspan="3">None.</td>'])


def classes_html(found: Assessment) -> str:
    """Precision, recall and the area under the ROC curve. Of many classes, the largest."""
    names, table = _names(found.tree), found.by_class

    def shown(value: float, write: Callable[[float], str]) -> str:
        return f"<td>{'–' if np.isnan(value) else write(value)}</td>"

    lines = [
        f"<td>{names[i]}</td>{shown(table.precision[i], wording.percent)}"
        f"{shown(table.recall[i], wording.percent)}{shown(found.auc(i), wording.number)}"
        for i in _largest(found, _MOST_CLASSES)
    ]
    which = "Each class" if len(lines) == len(names) else f"The {len(lines)} largest classes"
    return _table(f"{which} against the rest", ["Class", "Precision", "Recall", "AUC"], lines)


def _largest(found: Assessment, most: int) -> list[int]:
    return sorted(found.by_class["n"].nlargest(most).index.tolist())


def roc_figure(found: Assessment, height: int = 420) -> go.Figure:
    """Each of the largest classes against the rest. Of two, the rarer in training."""
    data, places = found.tree.data, _largest(found, _MOST_CURVES)
    if len(places) == 2:
        places = [1 - int(np.bincount(data.y, data.weight, 2).argmax())]
    dotted = {"color": palette.MUTED, "width": 2, "dash": "dot"}
    traces = [line("guessing", [0, 1], [0, 1], mode="lines", line=dotted)]
    for place in places:
        if curve := found.roc(place):
            some = np.unique(np.linspace(0, len(curve[0]) - 1, _MOST_POINTS).round()).astype(int)
            look: dict[str, Any] = {"line": {"color": palette.colour(place), "width": 3}}
            look["marker"] = {"symbol": palette.marker(place), "size": 8 if len(some) < 40 else 3}
            name = plain(data.labels[place], 20)
            traces.append(line(name, curve[0][some], curve[1][some], **look))
    rates = {"range": [-0.03, 1.03], "tickformat": ".0%", "hoverformat": ".1%"}
    caption = "ROC: each point says yes to the leaves with at least some share of the class."
    return figure(
        traces,
        height,
        xaxis=axis_layout("False positive rate", **rates),
        yaxis=axis_layout("True positive rate", **rates),
        showlegend=True,
        meta={"caption": caption if len(traces) > 1 else "A ROC curve needs rows of two classes."},
    )


def fit_html(found: Mapping[str, Assessment]) -> str:
    """A regression tree's errors, on each set of rows."""
    lines = [
        f"<td>{rows.capitalize()}</td><td>{wording.count(one.sample.weight.sum())}</td>"
        + "".join(f"<td>{wording.number(x)}</td>" for x in (one.error, one.error**0.5, one.score))
        for rows, one in found.items()
    ]
    return _table("Errors", ["", "Rows", "MSE", "RMSE", "R²"], lines)


def weakest_link_html(weakest: Sequence[Branch]) -> str:
    """The arithmetic of the first of a tree's `branches`."""
    if not weakest:
        return '<p class="ts-text">Only the root is left.</p>'
    first = weakest[0]
    tied = any(other.alpha <= first.alpha * (1 + 1e-9) for other in weakest[1:])
    sums = "".join(f"<p>{escape(str(each))}</p>" for each in weakest_link.lines(first))
    then = f"From that price for a leaf, it goes{', with the branches that tie' * tied}."
    return (
        f'<div class="ts-sums"><p class="ts-asked">{escape(weakest_link.heading(first))}</p>{sums}'
        f'<p class="ts-aside">{then} {weakest_link.meaning(first)}</p></div>'
    )


def importances_html(tree: Tree) -> str:
    """Each column's share of the impurity that the tree removes, largest first."""
    shares = tree.importances().sort_values(ascending=False, kind="stable")
    shown = len(shares) if len(shares) <= _MOST_COLUMNS else min(_MOST_COLUMNS, (shares > 0).sum())
    lines = [
        f'<td></td><td>{escape(wording.clipped(str(name), 60))}</td><td class="ts-score">'
        f'<span>{wording.percent(share)}</span><span class="ts-bar">'
        f'<span style="width:{share:.1%}"></span></span></td>'
        for name, share in shares.iloc[:shown].items()
    ]
    if len(rest := shares.iloc[shown:]):
        others = wording.counted(len(rest), "other column" if rest.any() else "unused column")
        lines.append(f"<td></td><td>{others}</td><td>{wording.percent(rest.sum())}</td>")
    heads = ["", "Column", f"Share of the fall in {tree.settings.measure.name}"]
    return _table("Feature importances", heads, lines)


def _table(title: str, heads: list[str], lines: list[str], style: str = "ts-ranking") -> str:
    head = "".join(f'<th scope="col">{text}</th>' if text else "<td></td>" for text in heads)
    body = "".join(f"<tr>{cells}</tr>" for cells in lines)
    return (
        f'<table class="{style}"><caption>{title}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def residual_figure(found: Assessment, height: int = 420) -> go.Figure:
    """Actual less predicted, against predicted."""
    data, every = found.tree.data, len(found.rows)
    rows = np.random.default_rng(0).permutation(every)[:_MOST_POINTS]
    off = found.sample.y[rows] - found.predicted[rows]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": found.predicted[rows],
        "y": off,
        "customdata": found.rows[rows] + 1,
        "marker": {"color": palette.SCALE[0], "size": 7, "opacity": 0.8},
        "hovertemplate": "row %{customdata}<br>predicted %{x}<br>off by %{y}<extra></extra>",
    }
    up = Axis.around(Feature("actual − predicted", Kind.NUMBER), np.append(off, -off))
    caption = ["Each upright line of points is a leaf.", *sample_note(len(rows), every)]
    return figure(
        [points],
        height,
        xaxis=Axis.of(data, None).layout(title=f"predicted {plain(data.target)}"),
        yaxis=up.layout(zeroline=True, zerolinecolor=palette.MUTED),
        meta={"caption": " ".join(caption)},
    )
