"""Whatever a browser hands back as the state of the pages, they still draw."""

from importlib import import_module

import pytest

import screens
from treestep.base.errors import TreestepError
from treestep.session.steps import GrowLevel
from treestep.session.work import Recipe, Work

NAMES = {
    "boundaries": "tab scopes held",
    "build": "tab export_as all_candidates guess_first revealed",
    "data": "tab column draft",
    "evaluate": "tab scope rows cost folds shuffles sizes",
    "experiments": "tab on_example trees",
    "lessons": "place response",
    "practice": "tab source skill numbers attempts homework",
    "predict": "mode number typed",
}
ODD = {"body mass": "x", "key": "gini", "number": 99, "source": "gone", "Penguins": "x"}


@pytest.mark.parametrize("value", ["gone", 10**7, ODD])
def test_odd_values_are_passed_over(value):
    work = Work.example(Recipe("penguins")).do(GrowLevel())
    screen = screens.Screen(work)
    for page, names in NAMES.items():
        kind = getattr(import_module(f"pages.parts.{page}.own"), f"{page.title()}State")
        plain = dict.fromkeys(names.split(), value) | {"table edits": [{"row": 10**7}]}
        try:
            screen.visit.of(kind).restore(plain, work)
        except TreestepError as error:
            assert "damaged" in str(error)
        screen.go_to(page.title())
