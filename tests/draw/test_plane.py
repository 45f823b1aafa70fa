"""What is drawn must be what the tree does. These tests read the figures, not the regions."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from treestep import Tree
from treestep.base.errors import TreestepError
from treestep.draw import palette
from treestep.draw.axes import enlarged
from treestep.draw.depths import depth_figure, stages_figure
from treestep.draw.marks import MOST_POINTS, tint
from treestep.draw.plane import MOST_LEAVES, caption, default_axes, held_throughout, regions_figure
from treestep.draw.stages import depth_stages, pruning_stages
from treestep.draw.thumbnails import thumbnails
from treestep.trees.question import Question

KINDS = ["number", "date", "ranked", "colour"]


def mixed(n=160, seed=0):
    rng = np.random.default_rng(seed)
    rank, colour, day = rng.integers(0, 4, n), rng.integers(0, 5, n), rng.integers(0, 900, n)
    number = rng.normal(size=n).round(2)
    signal = number + rank / 2 + colour % 2 + day / 400 + rng.normal(size=n) / 2
    return pd.DataFrame(
        {
            "number": number,
            "date": pd.Timestamp("1969-01-01") + pd.to_timedelta(day, "D"),
            "ranked": pd.Categorical.from_codes(rank, ["low", "mid", "high", "top"], ordered=True),
            "colour": np.array(list("abcde"))[colour],
            "y": pd.qcut(signal, 3, list("pqr")).astype(str),
            "amount": signal,
        }
    )


def grown(frame, features, target="y", **options):
    criterion = "squared_error" if target == "amount" else "gini"
    return Tree(frame, target, features, criterion=criterion, **options).grow()


def numbers(values):
    if any(isinstance(value, str) for value in values):
        dates = pd.to_datetime(list(values))
        return np.where(dates.isna(), np.nan, dates.as_unit("us").asi8)
    return np.array(values, dtype=float)


def xy(trace):
    return numbers(trace.x), numbers(trace.y)


def named(traces, name):
    return [trace for trace in traces if trace.name == name]


def at_frame(figure, place):
    """The traces as Plotly has them after a move to that frame."""
    moved, frame = go.Figure(figure.data), figure.frames[place]
    for i, change in zip(frame.traces, frame.data, strict=True):
        moved.data[i].update(change)
    return moved.data


def points(traces):
    """Each drawn point, as (place of its row, x, y)."""
    drawn = [trace for trace in traces if trace.customdata is not None]
    return [point for t in drawn for point in zip(np.array(t.customdata) - 1, *xy(t), strict=True)]


def rings(traces):
    """A trace with no points holds one gap."""
    [trace] = named(traces, "rings")
    return {(x, y) for x, y in zip(*xy(trace), strict=True) if not np.isnan(x)}


def boxes(trace):
    x, y = xy(trace)
    corners = zip(*(v[: len(v) // 6 * 6].reshape(-1, 6)[:, :4] for v in (x, y)), strict=True)
    return [(a.min(), a.max(), b.min(), b.max()) for a, b in corners]


def fills_under_points(traces):
    shapes = [(t.fillcolor, box) for t in named(traces, "regions") for box in boxes(t)]
    return {
        row: [fill for fill, (a, b, c, d) in shapes if a < x <= b and c < y <= d]
        for row, x, y in points(traces)
    }


def assert_regions_predict(traces, tree, frame):
    wanted = [[tint(palette.colour(tree.classes.index(c)), 0.22)] for c in tree.predict(frame)]
    assert fills_under_points(traces) == dict(enumerate(wanted))


@pytest.mark.parametrize(
    ("x", "y"), [(x, y) for x in KINDS for y in [*KINDS, None] if x != y], ids=str
)
def test_the_rectangle_under_a_point_has_its_predicted_class_at_each_depth(x, y):
    frame, features = mixed(), [x] if y is None else [x, y]
    figure = depth_figure(grown(frame, features, max_depth=5), x, y)
    assert len(figure.frames) >= 2
    for place, step in enumerate(figure.layout.sliders[0].steps):
        tree, traces = grown(frame, features, max_depth=int(step.label)), at_frame(figure, place)
        assert_regions_predict(traces, tree, frame)
        wrong = tree.predict(frame) != frame["y"].to_numpy()
        assert rings(traces) == {(a, b) for row, a, b in points(traces) if wrong[row]}
        assert any(
            f"{tree.n_leaves} leaves" in t.text[0] for t in traces if t.mode == "markers+text"
        )


def test_the_rings_go_when_the_last_mistake_does():
    tree = grown(mixed(), ["number", "date"])
    figure = depth_figure(tree, "number", "date")
    assert tree.train_score == 1 and len(figure.frames) == tree.depth
    assert rings(at_frame(figure, -2)) and not rings(at_frame(figure, -1))


@pytest.mark.parametrize("depth", [0, 2, None])
def test_a_slice_predicts_as_if_every_row_had_the_held_throughout(depth):
    frame = mixed()
    tree, held = grown(frame, KINDS), {"ranked": "high", "date": pd.Timestamp("1970-02-03")}
    figure = regions_figure(tree, "number", "colour", held=held, depth=depth)
    top = tree if depth is None else tree.top(depth)
    assert_regions_predict(figure.data, top, frame.assign(**held))
    assert caption(figure) == "A slice with date = 1970-02-03, ranked = high held fixed."


def test_every_pruned_tree_is_drawn_as_it_predicts():
    frame, axes = mixed(), ["number", "date"]
    tree = grown(frame, axes)
    stages = pruning_stages(tree)
    figure = stages_figure(stages, *axes)
    for place, stage in enumerate(stages):
        traces = at_frame(figure, place)
        assert_regions_predict(traces, stage.tree, frame)
        assert len(boxes(named(traces, "next")[0])) == len(stage.going)


def small_pictures(tree, x, y):
    html, _ = thumbnails("max_depth", depth_stages(tree), x, y, {})
    return [ElementTree.fromstring(b64decode(svg)) for svg in re.findall('base64,([^"]*)', html)]


@pytest.mark.parametrize(
    "axes", [("number", "date"), ("colour", "ranked"), ("date", None)], ids=str
)
def test_in_each_thumbnail_the_training_score_can_be_counted_from_the_colours(axes):
    tree = grown(mixed(), list(filter(None, axes)), max_depth=4)
    pictures = small_pictures(tree, *axes)
    assert len(pictures) == 4
    for depth, svg in enumerate(pictures, 1):
        shapes = [
            (path.get("fill"), *map(float, re.findall(r"[\d.]+", path.get("d"))[:4]))
            for path in svg.findall(".//{*}path")
        ]
        right = [
            fill == text.get("fill")
            for text in svg.findall(".//{*}text")
            for x, y in zip(*(map(float, text.get(a).split()) for a in "xy"), strict=True)
            for fill, left, bottom, right, top in shapes
            if left < x <= right and top <= y < bottom
        ]
        assert (len(right), np.mean(right)) == (160, pytest.approx(tree.top(depth).train_score))


def test_a_thumbnail_of_a_regression_on_one_column_has_a_step_a_leaf():
    tree = grown(mixed(), ["number"], "amount", max_depth=2, held_out=0.25)
    svg = small_pictures(tree, "number", None)[-1]
    assert len(set(svg.find(".//{*}polyline").get("points").split()[1::2])) == 4
    assert [len(t.text) for t in svg.findall(".//{*}text") if t.get("fill") == "none"] == [40]


def test_default_axes_pass_over_a_number_whose_points_would_pile_up():
    frame = mixed().assign(grade=lambda frame: frame["y"].map({"p": 1, "q": 2, "r": 3}))
    assert default_axes(Tree(frame, "y", ["grade", *KINDS])) == ("number", "date")


def test_a_numeric_target_gets_steps_over_one_column_and_shades_over_two():
    frame = mixed()
    tree = grown(frame, ["number"], "amount", max_depth=3)
    x, y = xy(named(regions_figure(tree, "number").data, "prediction")[0])
    assert y[np.searchsorted(x, frame["number"])] == pytest.approx(tree.predict(frame))

    tree = grown(frame, ["number", "date"], "amount", max_depth=4)
    low, high = frame["amount"].min(), frame["amount"].max()
    shades = np.rint((tree.predict(frame) - low) / (high - low) * 15) / 15
    wanted = {row: [tint(palette.shade(share), 0.35)] for row, share in enumerate(shades)}
    assert fills_under_points(regions_figure(tree, "number", "date").data) == wanted


def test_held_out_points_are_hollow():
    tree = grown(mixed(), KINDS, held_out=0.25)
    traces = regions_figure(tree, "number", "date").data
    hollow = points(t for t in traces if str(t.marker.symbol).endswith("-open"))
    assert sorted(row for row, *_ in hollow) == np.flatnonzero(tree.data.held).tolist()


def test_rows_that_are_not_drawn_are_counted():
    frame = mixed(4000)
    frame.loc[:6, "number"] = np.nan
    figure = regions_figure(Tree(frame, "y", KINDS), "number", "date")
    assert len(points(figure.data)) == MOST_POINTS
    assert "1,500 of 3,993 rows" in caption(figure)
    assert "7 rows with a blank" in caption(figure)


def test_a_row_with_a_count_is_that_many_points():
    frame = pd.DataFrame({"x": list("ab"), "y": list("pq"), "n": [3, 5]})
    drawn = points(regions_figure(Tree(frame, "y", weight="n"), "x").data)
    assert [row for row, *_ in drawn] == [0] * 3 + [1] * 5
    assert len(set(drawn)) == 8


def test_users_text_cannot_become_markup():
    awkward = ["<b>x</b>", "%{x}", "$x$"]
    frame = pd.DataFrame({"<a href='u'>": awkward, "%{y}": awkward})
    text = str(regions_figure(Tree(frame, "%{y}").grow(), "<a href='u'>").to_dict())
    assert "&lt;b&gt;x&lt;/b&gt;" in text
    assert not any(raw in text for raw in [*awkward, "<a href", "%{y}"])


@pytest.mark.parametrize("target", ["y", "amount"])
@pytest.mark.parametrize("rows", [1, 60])
def test_figures_pass_plotlys_own_checks(target, rows):
    tree = grown(mixed().head(rows), KINDS, target, held_out=0.2 * (rows > 1))
    for x, y in ("date", "colour"), ("ranked", None):
        for figure in regions_figure(tree, x, y), depth_figure(tree, x, y):
            checked = go.Figure(figure.to_dict())
            assert {trace.type for trace in checked.data} == {"scatter"}
            assert len(points(figure.data)) == rows


def test_a_huge_tree_is_drawn_to_a_stated_depth():
    tree = grown(mixed(6000), ["number", "date"], "amount")
    figure = regions_figure(tree, "number", "date")
    depth = max(d for d in range(tree.depth) if tree.top(d).n_leaves <= MOST_LEAVES)
    assert f"those of depth {depth};" in caption(figure)
    assert sum(len(boxes(t)) for t in named(figure.data, "regions")) == tree.top(depth).n_leaves


def test_two_axes_of_very_many_levels_are_refused_and_never_the_default():
    names = [f"level {i}" for i in range(70)]
    tree = Tree(pd.DataFrame({"a": names, "b": names, "y": [0, 1] * 35}), "y", ["a", "b"])
    assert default_axes(tree) == ("a", None)
    with pytest.raises(TreestepError, match="too many to draw"):
        regions_figure(tree, "a", "b")


def test_enlarging_changes_only_the_type_of_a_copy():
    small = stages_figure(depth_stages(grown(mixed(), KINDS, max_depth=3)), "date", "colour")
    large = enlarged(small)
    assert large.layout.yaxis.tickfont.size > small.layout.yaxis.tickfont.size
    assert all(large.to_dict()[part] == small.to_dict()[part] for part in ("data", "frames"))


def test_bounds_fix_the_axes():
    figure = regions_figure(grown(mixed(), KINDS), "number", "ranked", bounds=((-9, 9), (0, 2)))
    assert (figure.layout.xaxis.range, figure.layout.yaxis.range) == ((-9, 9), (0, 2))


def test_default_axes_follow_the_tree():
    root = Tree(mixed(), "y", KINDS)
    assert set(default_axes(root)) == {"number", "date"}
    tree = root.split("", Question("colour", among=("a",)))
    assert default_axes(tree) == ("number", "colour")
    assert default_axes(tree, "ranked") == ("ranked", "colour")
    assert held_throughout([tree], "colour", None) == {}
    assert default_axes(Tree(mixed(), "y", ["date"])) == ("date", None)
    with pytest.raises(TreestepError, match="no feature"):
        default_axes(Tree(mixed(), "y", []))
    with pytest.raises(TreestepError, match="two different"):
        regions_figure(tree, "date", "date")


def test_an_axis_of_dates_stays_within_the_years_that_plotly_knows():
    days = np.array(["2020-01-01", "9999-12-31"], "datetime64[s]")
    tree = Tree(pd.DataFrame({"day": days, "x": [1, 2], "y": [*"ab"]}), "y").grow()
    assert tree.plot_regions("day", "x").layout.xaxis.range[1].startswith("9999-12-31")
