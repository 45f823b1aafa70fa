"""Homework, as Chromium prints it."""

import re

import pandas as pd
import pytest

from treestep import Tree
from treestep.export.worksheet import to_key, to_worksheet
from treestep.teach.practice.exercise import BASICS, Skill
from treestep.teach.practice.sources import variants

WORDY = pd.DataFrame(
    {"a": [f"{i % 4} " + "long words " * 27 for i in range(30)], "y": list("pqq") * 10}
)
MADE = {
    "one skill": lambda: variants("gini", [Skill.IMPURITY], 3, seed=1),
    "the usual six": lambda: variants("gini", BASICS, 4, seed=1),
    "all nine": lambda: variants("entropy", list(Skill), 2, seed=1),
    "taller than a page": lambda: variants(Tree(WORDY, "y", ["a"]), list(Skill), 2, seed=1),
}


@pytest.mark.parametrize("name", MADE)
def test_no_sheet_printed_two_sided_has_two_variants(page, name):
    made = MADE[name]()
    for write in to_worksheet, to_key:
        page.set_content(write(made, 1))
        sides = page.locator("section").evaluate_all("all => all.map(one => one.children.length)")
        assert len(sides) == len(made) and not any(n % 2 for n in sides)
        assert page.get_by_role("article").count() == sum(map(len, made))
        spills = "all => all.some(side => side.scrollHeight > side.clientHeight)"
        assert not page.locator(".side").evaluate_all(spills)
        for paper in "A4", "Letter":
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == sum(sides)
        if (name, write) == ("the usual six", to_worksheet):
            assert set(sides) == {2}
