from dataclasses import replace

import pytest

from treestep.draw.axis_choice import fitting_axes, usual_axes, with_axis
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
