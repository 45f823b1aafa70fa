"""Where a tree goes wrong, and which columns it leans on. The tables use pictures.css."""

from collections.abc import Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go

from treestep.base import wording
from treestep.base.arrays import Floats
from treestep.base.kinds import Kind
from treestep.draw import palette
from treestep.draw.axes import Axis, Trace, plain
from treestep.draw.depths import animated
from treestep.draw.marks import sample_note, tint
from treestep.trees.features import Feature
from treestep.trees.survey import fitted
from treestep.trees.tree import Tree

_MOST_CLASSES = 12  # in a full matrix; with more, its largest cells are listed
_MOST_LINES, _MOST_COLUMNS = 15, 10
_MOST_RESIDUALS = 600  # every one of them moves from frame to frame


def confusion_html(tree: Tree, held_out: bool = False) -> str:
    """True classes down and predicted classes across; with many classes, the worst mix-ups."""
    counts, rows = tree.confusion(held_out).to_numpy(), "held-out" if held_out else "training"
    names = [
        f"{palette.glyph_html(i)} {escape(wording.clipped(label, 30))}"
        for i, label in enumerate(tree.data.labels)
    ]
    if len(names) > _MOST_CLASSES:
        return _mix_ups(counts, names, f"Most common mistakes on {rows} rows")
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)

    def cell(true: int, predicted: int) -> str:
        strength = round(0.15 + 0.3 * shares[true, predicted], 2) if counts[true, predicted] else 0
        colour = tint(palette.MUTED if true == predicted else palette.ACCENT, strength)
        return f'<td style="background:{colour}">{wording.count(counts[true, predicted])}</td>'

    lines = [
        f'<th scope="row">{name}</th>{"".join(cell(i, j) for j in range(len(names)))}'
        for i, name in enumerate(names)
    ]
    heads = ["true ↓ predicted →", *names]
    return _table(f"Confusion matrix of {rows} rows", heads, lines, "ts-confusion")


def _mix_ups(counts: Floats, names: list[str], title: str) -> str:
    wrong = counts - np.diag(np.diag(counts))
    worst = np.argsort(-wrong, axis=None, kind="stable")[: min(_MOST_LINES, (wrong > 0).sum())]
    lines = [
        f"<td>{names[i]}</td><td>{names[j]}</td><td>{wording.count(wrong[i, j])}</td>"
        for i, j in zip(*np.unravel_index(worst, wrong.shape), strict=True)
    ]
    return _table(title, ["True", "Predicted", "Rows"], lines or ['<td colspan="3">None.</td>'])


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
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        f'<table class="{style}"><caption>{title}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def residual_figure(trees: Sequence[Tree], start: int = 0, height: int = 420) -> go.Figure:
    """Actual less predicted, against predicted, with a frame for each regression tree."""
    data = trees[0].data
    rows = np.flatnonzero(data.weight + data.held)
    total = len(rows)
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_RESIDUALS]
    groups = {"training": rows[data.weight[rows] > 0], "held out": rows[data.held[rows] > 0]}

    def points(tree: Tree, name: str, some: np.ndarray) -> Trace:
        symbol, colour = ("circle", 0) if name == "training" else ("circle-open", -1)
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": fitted(tree)[some],
            "y": data.y[some] - fitted(tree)[some],
            "customdata": some + 1,
            "marker": {"symbol": symbol, "color": palette.SCALE[colour], "size": 7, "opacity": 0.8},
            "hovertemplate": "row %{customdata}<br>predicted %{x}<br>off by %{y}<extra></extra>",
        }

    frames = [[points(t, name, some) for name, some in groups.items() if len(some)] for t in trees]
    off = np.concatenate([trace["y"] for frame in frames for trace in frame])
    up = Axis.around(Feature("actual − predicted", Kind.NUMBER), np.append(off, -off))
    across = Axis.of(data, None).layout(title=f"predicted {plain(data.target)}")
    layout = {"xaxis": across, "yaxis": up.layout(zeroline=True, zerolinecolor=palette.MUTED)}
    meta = {"caption": " ".join(sample_note(len(rows), total))}
    return animated([], frames, start, height, meta=meta, showlegend=True, **layout)
