import struct
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from treestep import Tree, TreestepError
from treestep.export import pictures


def chain(n):
    return Tree(pd.DataFrame({"x": np.arange(n), "y": np.arange(n) % 2}), "y").grow()


def balanced(n):
    frame = pd.DataFrame({"x": np.arange(n), "y": np.arange(n)})
    return Tree(frame, "y", criterion="squared_error").grow()


def words(svg):
    return "".join(ElementTree.fromstring(svg).itertext())


def test_a_tree_too_large_for_the_page_is_exported_whole():
    tree = balanced(100)
    assert tree.to_svg().count('class="node"') == tree.to_dot().count('id="node-') == 199
    assert pictures.folding(tree) == ""
    assert " below" in words(tree._repr_svg_())


def test_labels_stay_text_and_can_be_scikit_learns():
    tree = Tree(pd.DataFrame({"<b>": [1, 2], "y": ["R&D", "c\\"]}), "y").grow()
    assert all(text in words(tree.to_svg()) for text in ("<b> ≤ 1.5", "R&D", "c\\"))
    assert "samples = 2" in words(tree.to_svg(sklearn=True))


@pytest.mark.parametrize("make", [chain, balanced])
def test_a_vast_tree_is_folded_and_its_bitmap_is_bounded(make):
    tree = make(2000)
    assert " below" in words(tree.to_svg())
    assert "3,999 nodes" in pictures.folding(tree)
    png = tree.to_png()
    width, height = struct.unpack(">II", png[16:24])
    assert png.startswith(b"\x89PNG")
    assert width * height <= pictures.MOST_PIXELS
    assert max(width, height) <= pictures.LONGEST_SIDE


def test_a_tree_alone_loads_no_drawing_library():
    script = "import sys; from treestep import Tree; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "treestep.tree" in loaded
    assert not {"plotly", "pygraphviz", "graphviz", "treestep.export"}.intersection(loaded)


def test_the_scan_passes_over_columns_without_thresholds():
    frame = pd.DataFrame({"k": [*"aabb"], "x": [1, 3, 2, 4], "y": [0, 0, 1, 1]})
    tree = Tree(frame, "y").grow()
    assert tree.plot_scan() == tree.plot_scan("", "x")
    with pytest.raises(TreestepError, match="“k” has no threshold"):
        tree.plot_scan("", "k")
