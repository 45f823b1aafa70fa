import numpy as np
import pandas as pd
from pytest import approx

from treestep import Tree
from treestep.draw.plane import caption
from treestep.draw.scan import scan_figure
from treestep.examples import load_example


def best_scan(tree):
    best = tree.node().ranking()[0]
    return best, scan_figure(tree.node(), best.question)


def test_the_five_weights_curve_and_its_cursor():
    _, figure = best_scan(Tree(load_example("weights"), "heart disease"))
    assert list(figure.data[-1].x) == [167.5, 185, 205, 222.5]
    assert list(figure.data[-1].y) == approx([0.3, 0.467, 0.267, 0.4], abs=5e-4)
    assert figure.layout.shapes[0].x0 == 205


def test_a_large_node_is_binned_whole_and_its_thinned_curve_keeps_the_best_cut():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    frame = pd.DataFrame({"x": x, "y": x + rng.normal(size=len(x)) > 0.3})
    best, figure = best_scan(Tree(frame, "y"))
    bars, curve = [t for t in figure.data if t.type == "bar"], figure.data[-1]
    assert [sum(bar.y) for bar in bars] == frame.y.value_counts().sort_index().tolist()
    assert len(curve.x) <= 600
    assert curve.x[np.argmin(curve.y)] == best.question.at_most
    assert "19,999 thresholds" in caption(figure)
    assert "stretches is drawn" in caption(figure)
