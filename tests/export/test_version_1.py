"""Files and links that the first release made open as the trees that they were.

fixtures/version1/trees.json has what that release showed for each file and link: every node's path,
its question or prediction, and its rows.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from treestep import read_table
from treestep.export import link, saved

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version1"
TREES = json.loads((FIXTURES / "trees.json").read_bytes())


def opened(name):
    if name.endswith(".json"):
        return saved.load((FIXTURES / name).read_bytes())
    return link.load(dict(parse_qsl(name, keep_blank_values=True)))


def facts(work):
    def says(node):
        mean = node.is_leaf and not work.tree.classes
        return f"{node.prediction:.9g}" if mean else str(node.question or node.prediction)

    tree = [[node.path, says(node), node.summary.n_rows] for node in work.tree.walk()]
    return {"tree": tree, "selected": work.selected, "steps": len(work.steps)}


@pytest.mark.parametrize("name", TREES, ids=lambda name: name[:30])
def test_it_opens_and_saves_again_as_the_same_tree(name):
    work = opened(name)
    assert facts(work) == facts(saved.load(saved.dump(work))) == TREES[name]


def test_its_columns_are_still_read_as_they_were():
    new = b"mass;share;day;code;sex\n1.200 kg;7%;01.02.2024;-9;Male\n"
    row = read_table(new, like=opened("units.treestep.json").table).frame.iloc[0]
    assert (row["mass"], row["share"], row["day"].month, row["sex"]) == (1200, 7, 2, "male")
    assert row.isna().tolist() == [False, False, False, True, False]
