"""Files and links of every version of the format open as the trees that they were.

In each version's fixtures, trees.json has what Treestep showed then for each file and link: every
node's path, its question or prediction, and its rows.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from treestep import read_table
from treestep.export import data_link, link, saved

FIXTURES = Path(__file__).parents[1] / "fixtures"
TREES = {
    name if "=" in name else f"{path.parent.name}/{name}": tree
    for path in sorted(FIXTURES.glob("version*/trees.json"))
    for name, tree in json.loads(path.read_bytes()).items()
}


def opened(name):
    if name.endswith(".json"):
        return saved.load((FIXTURES / name).read_bytes())
    if name.startswith("#"):
        return data_link.load(name)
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


@pytest.mark.parametrize("version", [1, 2])
def test_its_columns_are_still_read_as_they_were(version):
    new = b"mass;share;day;code;sex\n1.200 kg;7%;01.02.2024;-9;Male\n"
    row = read_table(new, like=opened(f"version{version}/units.treestep.json").table).frame.iloc[0]
    assert (row["mass"], row["share"], row["day"].month, row["sex"]) == (1200, 7, 2, "male")
    assert row.isna().tolist() == [False, False, False, True, False]
