"""The offline replay: what it holds, what it leaves out and how large it gets."""

import numpy as np
import pandas as pd
import pytest

from packs import opened, words_in
from treestep.export import replay
from treestep.export.player import steps
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table

SCRIPT = "</script><!--<img src=x>"


def start(frame, regression=False):
    setup = Setup(frame.columns[-1], tuple(frame.columns[:-1]))
    setup = setup.with_settings(criterion="squared_error") if regression else setup
    return Work.start(Table.from_frame(frame, SCRIPT), setup)


@pytest.mark.parametrize("regression", [False, True])
def test_rows_of_an_upload_are_there_only_on_request(regression):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.random(60), "b": rng.random(60), "y": rng.integers(0, 2, 60)})
    work = start(frame, regression).do(GrowLevel()).do(GrowLevel())
    without, with_rows = replay.to_html(work), replay.to_html(work, rows=True)
    assert "contains no data rows" in without and "contains data rows" in with_rows
    assert not any(opened(without)["points"])
    assert list(range(1, 61)) in opened(with_rows)["points"]
    # The counts at two neighbouring cuts would tell the class of the row between them.
    assert [len(opened(html)["cuts"][0]) for html in (without, with_rows)] == [2, 2]
    assert all(len(along["cuts"]) <= 6 for along in opened(without)["cuts"][0].values())


def test_each_step_has_its_sentence_and_the_arithmetic_of_each_node():
    work = Work.example(Recipe("heart")).do(Split("")).do(GrowLevel()).do(Collapse("L"))
    html = replay.to_html(work)
    pack = opened(html)
    assert [len(step["scenes"]) for step in pack["steps"]] == [1, 3, 7, 5]
    assert [step["path"] for step in pack["steps"]] == ["", "", "L", "L"]
    assert pack["steps"][3]["said"].startswith("Step 3 of 3. Collapsed the node")
    root = pack["details"][pack["steps"][1]["scenes"][""]["detail"]]
    assert root["trials"][0]["total"][2] == "0.360" and "contains data rows" in html


def test_users_text_stays_text():
    levels = pd.Categorical([SCRIPT, "b", "c", SCRIPT])
    work = start(pd.DataFrame({SCRIPT: levels, "y": levels})).do(GrowFully())
    for rows in False, True:
        html = replay.to_html(work, rows)
        assert "<img src=x" not in html and html.count("</script") == 1
        assert "&lt;/script&gt;" in html and SCRIPT in words_in(html)


@pytest.mark.parametrize(
    "columns",
    [{"y": [0, 1]}, {"x": [1], "y": [0]}, {"x": pd.date_range("2020", periods=2), "y": [0, 1]}],
)
@pytest.mark.parametrize("regression", [False, True])
def test_the_smallest_tables_have_a_replay(columns, regression):
    assert "The start." in words_in(replay.to_html(start(pd.DataFrame(columns), regression)))


def test_many_steps_are_cut_short_and_end_with_the_finished_tree(monkeypatch):
    monkeypatch.setattr(steps, "MOST_STEPS", 3)
    frame = pd.DataFrame({"x": np.arange(10), "y": np.arange(10) % 2})
    html = replay.to_html(start(frame).replay([GrowLevel()] * 9))
    *first, last = opened(html)["steps"]
    assert len(first) == 4
    assert "after 6 more steps" in last["said"] and "depth 9 · 10 leaves" in last["status"]
