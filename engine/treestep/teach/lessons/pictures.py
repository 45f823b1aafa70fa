"""The pictures that a scene can name. Several hold back a score, so that it can be guessed."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from treestep.base.wording import counted, number
from treestep.draw import blackboard, palette, plane
from treestep.draw.axes import axis_layout, figure
from treestep.draw.curves import curve_figure, curve_verdict
from treestep.draw.marks import Plane
from treestep.draw.ranking import legend_html, ranking_html
from treestep.draw.scan import scan_figure
from treestep.explain import arithmetic, weakest_link
from treestep.tables.columns.spelling import label
from treestep.teach.experiments.averaging_plot import forest_figure, key
from treestep.teach.experiments.slices import Slice
from treestep.teach.lessons import tasks
from treestep.teach.lessons.facts import Asked, Facts
from treestep.teach.lessons.lesson import Step
from treestep.teach.lessons.prose import as_html
from treestep.trees.criterion import ENTROPY, GINI, Criterion
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree

_HEIGHT = 400  # a page may stretch it


class Diagram(NamedTuple):
    tree: Tree
    selected: str | None = None
    trail: bool = False
    sklearn: bool = False


class Chart(NamedTuple):
    figure: go.Figure
    alt: str
    caption: str = ""
    legend: str = ""  # HTML


class Staged(NamedTuple):
    plain: dict[str, Any]  # for <ts-task>


Picture = Diagram | Chart | Staged | str  # text is HTML


def of_step(step: Step, revealed: bool) -> list[Picture]:
    """Until the answer shows, a task takes the place of the scene's pictures."""
    if revealed or not step.stage:
        return pictures(step.showing(revealed))
    verdicts = [None if said.right else as_html(said.text) for _, said in step.options]
    return [Staged(step.task.plain | {"verdicts": verdicts})]


@lru_cache(maxsize=256)
def pictures(facts: Facts) -> list[Picture]:
    names = facts.scene.pictures
    found = [_PICTURES[name](facts) for name in names]
    for i, picture in enumerate(found):
        if i and names[i - 1] == "dots" and isinstance(picture, str):  # they share a heading
            found[i] = picture.replace(_heading(facts.split), "", 1)
    return found


def _tally(tree: Tree, group: Summary, title: str) -> str:
    """A group's classes, without its impurity."""
    classes = "".join(
        f'<span class="ts-class">{palette.glyph_html(i)} <b>{n:g}</b> {escape(name)}</span> '
        for i, (n, name) in enumerate(zip(group.value, tree.data.labels, strict=True))
    )
    size = f"<b>{title}</b>: {counted(group.n, 'row')}"
    bar = "".join(
        f'<span style="flex:{n:g};background:{palette.colour(i)}"></span>'
        for i, n in enumerate(group.value)
    )
    return (
        f'<div class="ts-group"><p>{size}</p><p>{escape(tree.data.target)}: {classes}</p>'
        f'<div class="ts-mix">{bar}</div></div>'
    )


def _dots(tree: Tree, group: Summary, title: str) -> str:
    """A marker a row, shuffled, so that a mix looks mixed."""
    classes = np.repeat(range(len(group.value)), np.array(group.value, dtype=int))
    dots = " ".join(map(palette.glyph_html, np.random.RandomState(0).permutation(classes)))
    said = escape(f"{title}: {arithmetic.make_up(tree, group)}")
    return f'<div class="ts-dots" role="img" aria-label="{said}">{dots}</div>'


def _sides(f: Facts, asked: Asked, group: Callable[[Tree, Summary, str], str]) -> str:
    sides = "".join(group(f.tree, child, title) for title, child in arithmetic.titled(asked.trial))
    return f'<div class="ts-sums">{_heading(asked)}<div class="ts-children">{sides}</div></div>'


def _heading(asked: Asked) -> str:
    return f'<p class="ts-asked">{escape(str(asked.question))}?</p>'


def _working(f: Facts) -> str:
    """The arithmetic without its remarks, which would give away later steps."""
    trial = f.split.trial
    lines = arithmetic.weighted_line(f.tree, trial), arithmetic.gain_line(trial)
    totals = "".join(
        f"<p>{line.name} = {line.working} = <b>{line.result}</b></p>" for line in lines
    )
    return f'{_sides(f, f.split, blackboard.group_html)}<div class="ts-sums">{totals}</div>'


def _branches(f: Facts) -> str:
    """Each branch's entropy, on a line of its own."""
    trial = f.split.trial
    lines = (
        replace(arithmetic.impurity_line(f.tree, child), name=f"{title}: entropy")
        for title, child in arithmetic.titled(trial)
    )
    return blackboard.lines_html(lines)


def _totals(f: Facts) -> str:
    trial = f.split.trial
    lines = arithmetic.weighted_line(f.tree, trial), arithmetic.gain_line(trial)
    return blackboard.lines_html([*lines, *arithmetic.final_lines(f.tree, trial)])


def _prices(f: Facts) -> str:
    path = f.tree.pruning_path()
    columns = {
        "From α": path["alpha"].map(number),
        "Leaves": path["n_leaves"],
        "Cost": path["impurity"].map(number),
    }
    return pd.DataFrame(columns).to_html(index=False, border=0, classes="ts-lesson-rows")


def _all_counts(f: Facts) -> str:
    """In the table's order, which gives nothing away."""
    usable = {candidate.question.feature for candidate in f.node.node.ranking()}
    return "".join(_sides(f, f.node.by[name], _tally) for name in f.tree.features if name in usable)


def _own(f: Facts, group: Callable[[Tree, Summary, str], str]) -> str:
    return f'<div class="ts-sums">{group(f.tree, f.node.summary, "This node")}</div>'


def _rows(f: Facts) -> str:
    rows = f.node.node.table()[[*f.tree.features, f.tree.data.target]]
    if f.scene.feature:
        rows = rows.sort_values(f.scene.feature, kind="stable")
    return rows.astype(object).map(label).to_html(index=False, border=0, classes="ts-lesson-rows")


def _axes(tree: Tree) -> tuple[str, str | None]:
    x, *others = tree.features
    return x, others[0] if others else None


def _points(f: Facts) -> Chart:
    view = Plane.of(f.tree, *_axes(f.tree))
    return Chart(figure(view.points(), _HEIGHT, **view.layout()), "The rows as points.")


def _regions(tree: Tree) -> Chart:
    drawn = plane.regions_figure(tree, *_axes(tree))
    return Chart(drawn, plane.describe(tree, *_axes(tree)), plane.caption(drawn))


def _marking_removal(f: Facts, tree: Tree) -> Chart:
    """The regions, with an arrow to the row that matters most."""
    chart = _regions(tree)
    x, y = f.work.table.frame[f.tree.features].iloc[f.telling.row]
    ink = {"arrowcolor": palette.ACCENT, "bgcolor": palette.ACCENT, "font_color": "white"}
    text = "this point" if tree is f.tree else "removed"
    chart.figure.add_annotation(x=x, y=y, text=text, arrowhead=2, standoff=8, ax=50, ay=0, **ink)
    return chart


def _scan(f: Facts) -> Chart:
    drawn = scan_figure(f.node.node, f.split.question)
    said = "Top: the rows. Bottom: each threshold's score, and a dotted line for no split."
    return Chart(drawn, said, said, legend_html(f.tree))


def _depth_curve(f: Facts) -> Chart:
    return Chart(curve_figure(f.tree, f.curve), " ".join(curve_verdict(f.tree, f.curve)))


def _pruning_curve(f: Facts) -> Chart:
    curve = f.sizes.curve
    leaves, unseen = curve.n_leaves, curve.cv_error
    limit = np.full(len(leaves), unseen[curve.best] + curve.standard_error)
    lines = [
        ("training", curve.train_error, "lines", palette.MUTED, "dash"),
        ("cross-validated", unseen, "lines+markers", palette.ACCENT, "solid"),
        ("lowest + 1 SE", limit, "lines", palette.MUTED, "dot"),
    ]
    traces = [
        {"type": "scatter", "name": name, "x": leaves, "y": y, "mode": mode}
        | {"line": {"color": colour, "width": 2, "dash": dash}}
        for name, y, mode, colour, dash in lines
    ]
    across = axis_layout("Leaves", type="log", tickvals=[1, 2, 3, 4, 6, 10, 20, 40])
    up = axis_layout(f.settings.measure.name, hoverformat=".3f")
    drawn = figure(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)
    return Chart(drawn, "Training error only falls with more leaves. Unseen error levels off.")


def _impurity_curves(*criteria: Criterion) -> Chart:
    """For every mix of two classes."""
    share = np.linspace(0, 1, 101)
    traces = [
        {
            "type": "scatter",
            "name": criterion.name,
            "x": share,
            "y": criterion.impurity(np.array([share, 1 - share]), np.ones_like(share)),
            "line": {"color": palette.ACCENT, "width": 3, "dash": dash},
        }
        for criterion, dash in zip(criteria, ("solid", "dash"), strict=False)
    ]
    across = axis_layout("Share of the rows in one of two classes", tickformat=".0%")
    up = axis_layout("Impurity", hoverformat=".3f")
    drawn = figure(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)
    return Chart(drawn, "Impurity is an arch: zero at either end, and highest at an even mix.")


def _forest(f: Facts) -> Chart:
    forest = f.forest
    view = Slice.through([forest.single, *forest.trees], *_axes(f.tree))
    drawn = forest_figure(forest, f.n_trees, view, [view.leaves(tree) for tree in forest.trees])
    return Chart(drawn, forest.verdict(f.n_trees), " ".join(key(forest)), legend_html(f.tree))


_PICTURES: dict[str, Callable[[Facts], Picture]] = {
    "tree": lambda f: Diagram(f.tree),
    "selected": lambda f: Diagram(f.tree, f.work.selected),
    "route": lambda f: Diagram(f.tree, f.route.path, trail=True),
    "sklearn": lambda f: Diagram(f.tree, f.work.selected, sklearn=True),
    "rows": _rows,
    "node counts": lambda f: _own(f, _tally),
    "node impurity": lambda f: _own(f, blackboard.group_html),
    "counts": lambda f: _sides(f, f.split, _tally),
    "all counts": _all_counts,
    "all cuts": lambda f: "".join(_sides(f, cut, _tally) for cut in f.node.cuts[f.split.feature]),
    "impurities": lambda f: _sides(f, f.split, blackboard.group_html),
    "dots": lambda f: _sides(f, f.split, _dots),
    "node dots": lambda f: _own(f, _dots),
    "working": _working,
    "arithmetic": lambda f: blackboard.split_html(f.tree, f.split.trial),
    "ranking": lambda f: ranking_html(f.node.node, f.node.node.ranking()),
    "full ranking": lambda f: ranking_html(f.node.node, f.node.node.ranking(every=True)),
    "branches": _branches,
    "totals": _totals,
    "rivals": lambda f: "".join(_sides(f, f.node.by[x], _tally) for x in f.tree.features[:2]),
    "asked": lambda f: _sides(f, Asked(f.node.node, f.node.question or f.split.question), _tally),
    "review": lambda f: blackboard.review_html(f.review),
    "link": lambda f: blackboard.lines_html(weakest_link.lines(f.link)),
    "prices": _prices,
    "pruning curve": _pruning_curve,
    "scan": _scan,
    "cuts": lambda f: Staged(tasks.cuts(f)),
    "points": _points,
    "regions": lambda f: _regions(f.tree),
    "depth curve": _depth_curve,
    "gini curve": lambda _: _impurity_curves(GINI),
    "impurity curves": lambda _: _impurity_curves(GINI, ENTROPY),
    "best of depth two": lambda f: _regions(f.pictured),
    "turned": lambda f: _regions(f.pictured),
    "telling row": lambda f: _marking_removal(f, f.tree),
    "one row fewer": lambda f: _marking_removal(f, f.pictured),
    "forest": _forest,
}
