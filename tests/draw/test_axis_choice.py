from dataclasses import replace

import pandas as pd
import pytest

from treestep import Question, Tree
from treestep.draw.axis_choice import asked_axes, fitting_axes, usual_axes, with_axis
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe, Work

OFFERED = ["a", "b", "c", None]


@pytest.mark.parametrize(
    ("before", "upright", "name", "after"),
    [
        (("a", "b"), False, "c", ("c", "b")),
        (("a", "b"), False, "b", ("b", "a")),
        (("a", "b"), True, "a", ("b", "a")),
        (("a", "b"), True, None, ("a", None)),
        (("a", None), True, "a", ("b", "a")),
    ],
)
def test_the_two_axes_never_show_one_column(before, upright, name, after):
    assert with_axis(before, upright, name, OFFERED) == after


def test_a_choice_holds_as_far_as_it_is_still_offered():
    assert fitting_axes(["c", None, "a", "b"], OFFERED) == ("c", None)
    assert fitting_axes(["c", None, "a", "b"], OFFERED[:3]) == ("c", "a")
    assert fitting_axes(["gone", None], OFFERED) == ("a", None)
    assert fitting_axes(["b", "c"], ["a", None]) == ("a", None)


def test_the_usual_axes_stay_as_the_tree_grows_and_are_always_features():
    work = Work.example(Recipe("penguins"))
    assert usual_axes(work.do(GrowFully()).tree, None) == usual_axes(work.tree, None)
    fewer = work.with_setup(replace(work.setup, features=("island",)))
    assert usual_axes(fewer.tree, fewer.example_axes) == ("island", None)


def test_the_axes_of_an_experiment_show_the_roots_cut_of_each_tree():
    frame = pd.DataFrame(
        {"kind": [*"ppqq"], "a": [1, 3, 2, 4], "b": [1, 4, 3, 2], "c": [1, 1, 1, 2]}
    )
    root = Tree(frame.assign(y=[*"uuvv"]), "y", [*frame])
    greedy, other = root.grow(), root.split("", Question("c", 1.5)).grow()
    assert asked_axes([greedy, other], ("a", "b")) == ("c", "kind")
    assert asked_axes([greedy], ("a", "b")) == ("a", "kind")
    assert asked_axes([greedy], ("kind", "a")) == ("kind", "a")
    assert asked_axes([root], ("b", None)) == ("b", None)
