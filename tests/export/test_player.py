"""The player's packs: what they hold is the engine's own, and they keep to their budget."""

import gzip
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs import opened
from reference import mixed_table
from treestep import Question, Tree
from treestep.base.wording import number
from treestep.examples import load_example
from treestep.export import player
from treestep.export.player.store import Store

TEXTS = st.text('0189.-e"\\\0\n×@#$', max_size=24)
VALUES = st.one_of(
    st.none(), st.integers(), st.floats(allow_nan=False, allow_infinity=False), TEXTS
)
RECORDS = st.fixed_dictionaries({"a": VALUES, "b": st.lists(VALUES, max_size=3)})


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(RECORDS, min_size=16, max_size=20))
def test_the_store_loses_nothing(records):
    store = Store()
    assert opened(store.packed({"some": store.add(records)}))["some"] == records


@pytest.fixture(scope="module")
def penguins():
    tree = Tree(load_example("penguins_complete"), "species").grow()
    return tree, player.of_tree(tree, rows=True)


def test_the_penguins_are_whole_and_small(penguins):
    tree, text = penguins
    assert len(gzip.compress((player.script() + text).encode())) < 160_000
    pack = opened(text)
    for depth, step in enumerate(pack["steps"]):
        assert step["scenes"].keys() == {node.path for node in tree.walk() if node.depth <= depth}
    assert len(pack["depths"]) == tree.depth == len(pack["steps"]) - 1


def test_each_cut_has_the_score_of_its_rows(penguins):
    tree, pack = penguins[0], opened(penguins[1])
    rows = tree.data.frame.iloc[tree.node("L").rows]
    cuts = pack["cuts"][pack["steps"][-1]["scenes"]["L"]["detail"]]
    assert len(cuts) == 4
    for cut in cuts[str(tree.features.index("flipper length"))]["cuts"]:
        sides = [y for _, y in rows.species.groupby(rows["flipper length"] > float(cut["value"]))]
        gini = sum(len(y) * (1 - (y.value_counts(normalize=True) ** 2).sum()) for y in sides)
        assert cut["score"] == number(gini / len(rows))
        assert [side["brief"] for side in cut["sides"]] == [str(len(y)) for y in sides]


def test_shared_points_are_still_each_nodes_own_rows(penguins):
    tree, pack = penguins[0], opened(penguins[1])
    for path, scene in pack["steps"][3]["scenes"].items():
        points = pack["details"][scene["detail"]]["points"]
        own = list(accumulate(points["steps"]))[points["first"] :]
        rows, reached = (pack["points"][column] for column in (points["row"], scene["reached"]))
        assert [rows[i] - 1 for i in own] == tree.node(path).rows.tolist()
        assert all(scene["picture"]["nodes"][reached[i]]["path"].startswith(path) for i in own)


def test_a_large_tree_keeps_to_its_budget_and_details_its_top():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((3000, 12))).add_prefix("x").assign(y=rng.integers(0, 3, 3000))
    tree = Tree(frame, "y").grow()
    text = player.of_tree(tree, rows=True, budget=120_000)
    *_, last = steps = opened(text)["steps"]
    assert all(step["path"] in step["scenes"] for step in steps) and last["path"] == ""
    assert len(text) * 3 / 4 < 130_000 and f"{tree.n_leaves:,} leaves" in last["status"]
    assert "" in last["scenes"] and 2 < len(last["scenes"]) < tree.n_leaves
    assert text == player.of_tree(tree, rows=True, budget=120_000)


def test_a_count_does_not_run_into_a_class_that_is_a_number():
    tree = Tree(pd.DataFrame({"x": [1, 2, 3], "y": [0, 0, 1]}), "y", criterion="gini")
    [root] = opened(player.of_tree(tree, rows=False))["steps"][0]["picture"]["nodes"]
    assert root["label"].endswith("2 “0” and 1 “1”")


def test_a_question_by_hand_is_the_one_on_show():
    tree = Tree(load_example("iris"), "species").split("", Question("sepal width", 3.05))
    root = opened(player.of_tree(tree, rows=False))["details"][0]
    shown = root["trials"][root["first"]]
    assert (shown["title"], shown["listed"]) == (["sepal width", "≤ 3.05"], None)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("algorithm", ["cart", "id3", "c4.5"])
def test_any_tree_has_a_pack(seed, algorithm):
    missing = "skip" if seed % 2 else "best_side"
    tree = Tree(mixed_table(seed), "y", algorithm=algorithm, missing=missing, max_depth=3).grow()
    *_, last = opened(player.of_tree(tree, rows=seed < 2))["steps"]
    assert last["scenes"].keys() == {node.path for node in tree.walk()}
