"""A scene against pandas on the same rows, and against trials made one by one."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Question, Tree, TreestepError
from treestep.draw.axes import Axis
from treestep.draw.stage.reach import MOST_CUTS, cuts_of, reach
from treestep.draw.stage.scene import Look, Scene
from treestep.draw.stage.ticks import ticks
from treestep.draw.stage.tree import picture
from treestep.examples import load_example
from treestep.explain.phrases import prediction
from treestep.session import asking


def staged(node, question=None, **look):
    """As the browser gets them."""
    question = question or node.question or next((c.question for c in node.ranking()), None)
    scene = Scene(node, question and question.feature, Look(**look))
    both = scene.plain(question), reach(scene, cuts_of(scene))
    return json.loads(json.dumps(both, allow_nan=False))


def penguins(**options):
    return Tree(load_example("penguins_complete"), "species", **options)


def test_each_cut_has_the_counts_score_and_rank_that_pandas_gives():
    frame = load_example("penguins_complete").rename(columns={"species": "y"})
    node = Tree(frame, "y").split().node("L")
    rows = frame[frame["flipper length"] <= 206.5]
    scene, more = staged(node)
    assert len(more["cuts"]) == rows["bill length"].nunique() - 1
    best = [float(line["score"]) for line in scene["lines"]]
    for cut in more["cuts"]:
        yes = rows["bill length"] <= float(cut["value"])
        sides = rows[yes], rows[~yes]
        score = sum(
            len(side) * (1 - (side.y.value_counts(normalize=True) ** 2).sum()) for side in sides
        )
        assert cut["score"] == cut["total"][2]
        assert float(cut["score"]) == approx(score / len(rows), abs=5.001e-4)
        for shown, side in zip(cut["sides"], sides, strict=True):
            counts = side["y"].value_counts(sort=False)
            assert shown["counts"] == [[i, str(n)] for i, n in enumerate(counts) if n]
            assert shown["title"] == [counts.idxmax()]
        if min(abs(score / len(rows) - other) for other in best) > 0.001:
            assert cut["rank"] == cut["place"] + 1 == 1 + sum(b < score / len(rows) for b in best)
    assert more["cuts"][more["curve"]["best"]]["listed"] == 0


@pytest.mark.parametrize("seed", range(24))
def test_every_node_of_any_table_has_its_points_in_its_region_and_on_their_side(seed):
    frame = reference.mixed_table(seed, 50, classes=0 if seed % 3 == 0 else None)
    options = {"criterion": "squared_error"} if seed % 3 == 0 else {}
    options |= {"missing": ("best_side", "skip")[seed % 2], "min_samples_leaf": 1 + seed % 4}
    tree = Tree(frame, "y", max_depth=3, **options).grow()
    for node in tree.walk():
        scene, more = staged(node)
        points, nodes = scene["points"], scene["tree"]["nodes"]
        own = np.array(points["row"][points["first"] :]) - 1
        assert sorted(own) == sorted(node.rows)
        assert nodes[scene["tree"]["selected"]]["path"] == node.path
        for row, place in zip(points["row"], points["node"], strict=True):
            assert row - 1 in tree.node(nodes[place]["path"]).rows
        for preview, candidate in zip(more["previews"], node.ranking(), strict=False):
            view, answers = preview["view"], node.table(candidate.question).iloc[:, 0].loc[own + 1]
            if preview["at"] is None:
                sides = [view["stacks"][stack]["side"] for stack in view["stack"]]
                assert [("yes", "no", "stays")[side] for side in sides] == answers.tolist()
            elif "across" in view:
                x, y = (
                    more["axes"][view[axis]]["at"][points["first"] :] for axis in ("across", "up")
                )
                for a, b, answer in zip(x, y, answers, strict=True):
                    if a is not None and preview["value"] and abs(a - 1000 * preview["at"]) > 1:
                        assert (a < 1000 * preview["at"]) == (answer == "yes")
                    if None not in (a, b):
                        assert any(
                            left - 1e-3 <= a / 1000 <= right + 1e-3
                            and low - 1e-3 <= b / 1000 <= high + 1e-3
                            for left, right, low, high in view["boxes"]
                        )


def test_a_large_table_has_bounded_points_and_cuts_with_the_best_among_them():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30_000, 2)), columns=["a", "b"])
    tree = Tree(frame.assign(y=frame.a + rng.normal(size=30_000) > 0.3), "y").grow_level()
    scene, more = staged(tree.node("L"))
    assert len(scene["points"]["row"]) == 1500 and "1,000 of" in scene["points"]["note"]
    assert 100 < len(more["cuts"]) <= MOST_CUTS
    assert more["cuts"][more["curve"]["best"]]["value"] == scene["chosen"]["value"]
    assert "every cut" not in more["curve"]["title"]
    at_root = set(staged(tree.node())[0]["points"]["id"])
    assert len(at_root & set(scene["points"]["id"])) > 1200  # so that the eye can follow them


def test_a_hidden_ranking_is_not_in_the_scene():
    scene, more = staged(penguins().node(), hidden=True)
    assert (scene["chosen"], scene["lines"], more["cuts"], more["previews"]) == (None, [], [], [])
    assert "206.5" not in json.dumps([scene, more])
    assert scene["view"]["column"] == 0  # the first of the table, not the best


def test_a_forbidden_cut_proposes_nothing_and_says_why():
    _, more = staged(penguins(min_samples_leaf=30).node())
    first = more["cuts"][0]
    assert not first["proposed"] and first["place"] == 6
    assert "min_samples_leaf = 30" in first["remarks"][0]


def test_rparts_improve_comes_with_the_gains_and_is_that_of_the_download():
    tree = penguins(criterion="entropy")
    assert [line[0] for line in staged(tree.node())[0]["chosen"]["after"]] == ["Gain"]
    name, _, result = staged(tree.node(), gains=True)[0]["chosen"]["after"][-1]
    assert (name, result) == ("rpart's improve", f"{tree.candidates().improve[0]:.2f}")


def test_the_picture_has_63_nodes_in_order_and_folds_beyond():
    frame = pd.DataFrame({"x": np.arange(128), "y": np.arange(128.0)})
    root = Tree(frame, "y", criterion="squared_error")
    nodes = picture(root.restart(max_depth=5).grow())["nodes"]
    assert len(nodes) == 63 and not any(node["below"] for node in nodes)
    assert np.diff([node["x"] for node in nodes if node["leaf"]]) == approx(1)
    folded = picture(root.grow(), "LRLRLRL")
    assert len(folded["nodes"]) < 63 and any(node["below"] for node in folded["nodes"])
    assert folded["nodes"][folded["selected"]]["path"] == "LRLRLRL"


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0.11, 0.52], ["0.1", "0.2", "0.3", "0.4", "0.5"]),
        ([1e6 + 0.1, 1e6 + 0.9], ["1000000.2", "1000000.4", "1000000.6", "1000000.8"]),
        ([-1.7e308, 1.7e308], ["-1e+308", "0", "1e+308"]),
        (pd.to_datetime(["2020-03-01", "2023-02-01"]), ["2021", "2022", "2023"]),
        (pd.to_datetime(["2020-03-01", "2020-03-04"]), ["2020-03-01", "2020-03-03"]),
    ],
)
def test_ticks_are_round(values, labels):
    data = Tree(pd.DataFrame({"x": values, "y": ["a", "b"]}), "y", ["x"]).data
    assert [text for _, text in ticks(Axis.of(data, "x"))] == labels


def test_a_typed_threshold_and_a_moved_level():
    root = penguins().node()
    mass, island = (asking.best_of(root, name) for name in ("body mass", "island"))
    for text in "4200", " 4,200 ", "4.2e3":
        assert asking.typed(root, mass, text) == Question("body mass", 4200)
    for text in "heavy", "nan", "inf":
        with pytest.raises(TreestepError, match="must be a number"):
            asking.typed(root, mass, text)
    assert asking.typed(root, island, "dream").among == ("Biscoe", "Dream")
    with pytest.raises(TreestepError, match="Each side needs a level"):
        asking.moved(root, island, "Biscoe")
    with pytest.raises(TreestepError, match="no level “Oslo”"):
        asking.typed(root, island, "Oslo")


@pytest.mark.parametrize("seed", range(12))
def test_every_node_under_id3_and_c45_has_a_scene_that_agrees_with_its_ranking(seed):
    frame = reference.mixed_table(seed, 60, classes=0 if seed % 4 == 2 else None)
    options = {"criterion": "squared_error"} if seed % 4 == 2 else {}
    options |= {
        "algorithm": ("id3", "c4.5")[seed % 2],
        "missing": ("best_side", "skip")[seed % 3 == 0],
    }
    for node in Tree(frame, "y", max_depth=3, **options).grow(prune=False).walk():
        scene, more = staged(node)
        assert scene["node"]["title"][-1] == prediction(node)
        assert bool(scene["review"]) == (seed % 2 and not node.is_leaf)
        for preview, candidate in zip(more["previews"], node.ranking(), strict=False):
            assert preview["rank"] == candidate.rank
            assert [side["size"].split()[0] for side in preview["sides"]] == [
                f"{n:g}" for n in candidate.sizes
            ]
        assert all(cut["place"] or cut["rank"] == 1 for cut in more["cuts"])
        assert not node.question or min([cut["rank"] for cut in more["cuts"]], default=1) == 1
