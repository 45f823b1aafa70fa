"""The offline replay: what it holds, what it leaves out and how large it gets."""

import base64
import json
import re

import numpy as np
import pandas as pd
import pytest

from treestep.export import replay
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table

SCRIPT = "</script><!--<img src=x>"


def start(frame, regression=False):
    setup = Setup(frame.columns[-1], tuple(frame.columns[:-1]))
    setup = setup.with_settings(criterion="squared_error") if regression else setup
    return Work.start(Table.from_frame(frame, SCRIPT), setup)


def plotted(html):
    """Every number in the figure, with Plotly's packed arrays unpacked."""
    found = set()

    def gather(members):
        if "bdata" in members:
            found.update(np.frombuffer(base64.b64decode(members["bdata"]), members["dtype"]))
        return members

    text = re.search(r'<script id="figure"[^>]*>(.*?)</script>', html)[1]
    json.loads(text, object_hook=gather, parse_float=lambda number: found.add(float(number)))
    return found


@pytest.mark.parametrize("regression", [False, True])
def test_rows_of_an_upload_are_there_only_on_request(regression):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.random(60), "b": rng.random(60), "y": rng.integers(0, 2, 60)})
    work = start(frame, regression).do(GrowFully())
    without, with_rows = replay.to_html(work), replay.to_html(work, rows=True)
    assert "contains no data rows" in without and "contains data rows" in with_rows
    assert not plotted(without) & {*frame.a, *frame.b}
    assert plotted(with_rows) >= {*frame.a, *frame.b}


def test_each_step_has_its_arithmetic():
    work = Work.example(Recipe("heart")).do(Split("")).do(GrowLevel()).do(Collapse("L"))
    html = replay.to_html(work)
    sections = re.findall(r'<section class="step".*?</section>', html, re.DOTALL)
    assert [section.count("data-node=") for section in sections] == [1, 3, 7, 5]
    assert [section.count('class="ts-sums"') for section in sections] == [1, 1, 2, 1]
    assert "<b>0.360</b>" in sections[1] and "contains data rows" in html


def test_users_text_stays_text():
    levels = pd.Categorical([SCRIPT, "b", "c", SCRIPT])
    work = start(pd.DataFrame({SCRIPT: levels, "y": levels})).do(GrowFully())
    for rows in False, True:
        html = replay.to_html(work, rows)
        assert "<img src=x" not in html and html.count("</script") == 3
        assert "&lt;/script&gt;" in html


@pytest.mark.parametrize(
    "columns",
    [{"y": [0, 1]}, {"x": [1], "y": [0]}, {"x": pd.date_range("2020", periods=2), "y": [0, 1]}],
)
@pytest.mark.parametrize("regression", [False, True])
def test_the_smallest_tables_have_a_replay(columns, regression):
    assert "The start." in replay.to_html(start(pd.DataFrame(columns), regression))


def test_many_steps_are_cut_short_and_end_with_the_finished_tree():
    frame = pd.DataFrame({"x": np.arange(100), "y": np.arange(100) % 2})
    html = replay.to_html(start(frame).replay([GrowLevel()] * 99))
    assert html.count('<section class="step"') == replay.MOST_STEPS + 2
    assert "after 39 more steps" in html and "depth 99 · 100 leaves" in html
    assert len(html) < 8e6
