import os
import struct
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from treestep import Question, Tree, TreestepError
from treestep.examples import load_example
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


def lines(svg):
    return [t.text.strip() for t in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("sklearn", [False, True])
def test_long_labels_are_whole(sklearn):
    def long(name):
        return " ".join(f"{name}{i}" for i in range(40))

    levels, classes = [long("a"), long("b"), long("c")], [long("p"), long("q"), long("r")]
    frame = pd.DataFrame({long("x"): levels, long("y"): classes})
    root = Tree(frame, long("y"), [long("x")])
    branches = Question(long("x"), branches=tuple((level,) for level in levels))
    for tree in root.grow(), root.split("", branches):
        shown = " ".join(lines(tree.to_svg(sklearn=sklearn)))
        assert all(text in shown for text in (long("x"), long("y"), *levels[:2], *classes))
        assert "…" not in shown


def test_the_legend_names_the_target_and_a_leaf_is_not_a_bare_answer():
    tree = Tree(load_example("heart"), "heart disease").split()
    for svg in tree.to_svg(), tree._repr_svg_():
        assert lines(svg)[:5] == ["Predicts heart disease", "●", "no", "▲", "yes"]
        assert {"heart disease: no", "heart disease: yes"} <= set(lines(svg))
    assert "Predicts heart disease" in tree.to_dot()
    assert lines(tree.to_svg(sklearn=True))[:2] == ["Predicts heart disease", "value = [no, yes]"]
    legend = ["Predicts the mean of y", "A bar shows the mean, from 0 to 3"]
    assert lines(balanced(4).to_svg())[:2] == legend


_INK = """
import io, sys
import numpy as np
from PIL import Image
from treestep.draw import diagram

for letter in sys.argv[1]:
    label = f'<<b>{letter}</b> {letter}>'
    png = diagram.render(f'graph {{ fontname="{diagram.FONT}" label={label} }}', "png", 300)
    print((np.array(Image.open(io.BytesIO(png)).convert("L")) < 128).sum())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have fonts")
def test_a_png_has_letters_on_a_machine_without_fonts(tmp_path):
    """A missing letter is a box around its code, so all take about the same ink."""
    config = tmp_path / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    light_and_heavy = ".W" + "ιΨ" + "гЖ" + "יש" + "اش" + "·■"
    printed = subprocess.check_output(
        [sys.executable, "-c", _INK, light_and_heavy],
        env=os.environ | {"FONTCONFIG_FILE": str(config)},
    )
    ink = np.array(printed.split(), dtype=int)
    assert (ink[1::2] > 2 * ink[::2]).all()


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
