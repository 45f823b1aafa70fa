import re
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from treestep import Tree
from treestep.base import wording
from treestep.draw import diagram, palette
from treestep.trees.node import Node

AWKWARD = [
    *("<=50K", ">50K", "R&D", 'a"b', "c\\", "$x$", "**b**", "=1+1", "東京", "\\N", "<b>x</b>"),
    *("&amp;", "a · b", "[x]", "]]>"),
]


def texts(svg):
    return [t.text.strip() for t in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("label", AWKWARD)
def test_labels_show_as_typed(label):
    tree = Tree(pd.DataFrame({label: [label, "龍"], "y": [label, "z"]}), "y").grow()
    shown = texts(diagram.to_svg(diagram.to_dot(tree)))
    assert label in shown
    assert f"{label} = {label}" in " ".join(shown)
    assert shown.count("yes") == shown.count("no") == 1


@pytest.mark.parametrize("label", ["", " ", "a\x00\x1b\nb", "x" * 100_000, "\ud800"], ids=len)
def test_odd_labels_still_draw(label):
    frame = pd.DataFrame({"x": [1, 2], "y": [label, "z"]}, dtype=object)
    svg = diagram.to_svg(diagram.to_dot(Tree(frame, "y").grow()))
    assert "x ≤ 1.5" in texts(svg)
    assert len(svg) < 30_000


def test_a_large_tree_is_folded_around_the_selected_node():
    rng = np.random.default_rng(0)
    tree = Tree(pd.DataFrame(rng.random((4000, 3))).assign(y=rng.integers(0, 2, 4000)), "y").grow()
    for node in [tree.node(), *tree.leaves()[::150]]:
        svg = diagram.to_svg(diagram.to_dot(tree, node.path))
        drawn = [int(i) for i in re.findall(r'id="node&#45;(\d+)"', svg)]
        folded = [int(n.replace(",", "")) for n in re.findall(r"\+ ([\d,]+) below", svg)]
        assert node.id in drawn
        assert len(drawn) <= diagram.MOST_NODES
        assert len(drawn) + sum(folded) == len(list(tree.walk(Node(tree, min(drawn)).path)))


def test_scikit_learns_labels():
    tree = Tree(pd.DataFrame({"x": [1, 2, 3], "y": list("aab")}), "y").grow()
    shown = texts(diagram.to_svg(diagram.to_dot(tree, sklearn=True)))
    assert {"gini = 0.444", "samples = 3", "value = [2, 1]", "class = a", "True"} <= set(shown)


def test_no_two_classes_look_alike():
    assert len({palette.colour(i) for i in range(19)}) == 19
    assert len({(palette.colour(i), palette.marker(i)) for i in range(100)}) == 100


@pytest.mark.parametrize(
    ("x", "text"), [(0, "0.000"), (0.36, "0.360"), (0.00012, "0.00012"), (12345.67, "12,345.7")]
)
def test_only_zero_shows_as_zero(x, text):
    assert wording.number(x) == text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files in memory")
def test_a_picture_is_drawn_without_a_temporary_file(monkeypatch):
    monkeypatch.delattr("tempfile.TemporaryFile")
    assert "größe ≤ 3" in diagram.to_svg('digraph { a [label="größe ≤ 3"] }')
