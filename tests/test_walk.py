"""A seeded walk over steps, settings, edits, undo and refreshes. There is one tree throughout.

tests/browser/test_walk.py takes a shorter one through the pages.
"""

import random
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from routes import records
from treestep import TreestepError
from treestep.draw.stages import depth_stages, pruning_stages
from treestep.examples import load_example
from treestep.export import link, saved
from treestep.export.python import to_python
from treestep.session import choices
from treestep.session.drafts import Draft
from treestep.session.history import History
from treestep.session.sources import Source
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Recipe, Work
from treestep.trees.structure import structure_of

SETTINGS = {
    "criterion": ["gini", "entropy"],
    "missing": ["best_side", "skip"],
    "max_depth": [None, 2, 3],
    "min_samples_leaf": [1, 4],
    "max_leaf_nodes": [None, 5],
    "ccp_alpha": [0.0, 0.02],
}


def step(work, rng):
    node = rng.choice(list(work.tree.walk()))
    asked = [Split(node.path, c.question) for c in node.ranking()]
    return work.do(
        rng.choice([*asked, Split(node.path), Collapse(node.path), GrowLevel(), GrowFully()])
    )


def setting(work, rng):
    name = rng.choice(list(SETTINGS))
    return work.with_setup(work.setup.with_settings(**{name: rng.choice(SETTINGS[name])}))


def roles(work, rng):
    features = rng.sample(choices.possible_features(work), 4)
    setup = replace(choices.with_features(work, features), held_out=rng.choice([0.0, 0.25]))
    return work.with_setup(setup)


def use_in_build(work, rng):
    return work.holding(rng.choice(rng.choice([depth_stages, pruning_stages])(work.tree)).tree)


def edit(work, rng):
    draft = Draft.of(work.table)
    cells, column = draft.cells.copy(), rng.randrange(len(draft.names))
    cells.iloc[rng.randrange(len(cells)), column] = rng.choice(cells.iloc[:, column].tolist())
    draft = draft.with_cells(cells).with_name(column, f"c{rng.randrange(1000)}")
    return draft.used_in(work)[0]


def kind(work, rng):
    source = Source.of(work.table)
    source = source.with_kind(rng.choice(work.setup.features), rng.choice(["number", "ranked"]))
    return work.with_setup(*choices.with_table(work, source.read()))


def refreshed(work):
    with suppress(TreestepError):
        query = link.dump(work)
        return link.load(dict(parse_qsl(query, keep_blank_values=True)))
    return saved.load_parts(saved.dump_steps(work), saved.dump_table(work.table, with_file=True))


def assert_one_tree(work):
    shown, frame = structure_of(work.tree), work.table.frame
    for other in refreshed(work), saved.load(saved.dump(work)):
        assert (structure_of(other.tree), len(other.steps)) == (shown, len(work.steps))
        assert (other.setup, other.selected) == (work.setup, work.selected)
    exec(to_python(work.tree), exported := {})
    assert [*map(exported["predict"], records(frame))] == work.tree.predict(frame).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_the_tree_shown_kept_saved_and_exported_is_one(seed):
    rng, moves = random.Random(seed), [step] * 5 + [setting, setting, roles, use_in_build]
    work = Work.example(Recipe("penguins"))
    if seed % 2:
        text = load_example("penguins")[::5].to_csv(index=False, sep=";", decimal=",")
        work, moves = Source("penguins.csv", text.encode()).start(), [*moves, edit, edit, kind]
    history = History(work)
    for _ in range(40):
        match rng.choice([*moves, "back", "back", "redo", "refresh"]):
            case "back":
                history = history.back()
            case "redo":
                history = history.forward()
            case "refresh":
                history = History(refreshed(history.present))
            case move:
                with suppress(TreestepError):
                    history = history.then(move(history.present, rng))
        assert_one_tree(history.present)
