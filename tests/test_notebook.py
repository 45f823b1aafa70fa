"""A tree in a notebook, and the app that it opens."""

import re
import socket
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import treestep
from packs import opened
from reference import mixed_table
from treestep import Question, Tree
from treestep.examples import load_example
from treestep.explain import choice
from treestep.export import saved
from treestep.session import commentary
from treestep.session.adoption import work_of
from treestep.tables.derived import Derived
from treestep.trees.structure import structure_of


def is_listening(url):
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def test_the_example_runs_and_its_app_ends_with_the_kernel(monkeypatch):
    monkeypatch.setenv("BROWSER", "true")  # a command that does nothing
    book = nbformat.read(Path(__file__).parents[1] / "docs/example.ipynb", 4)
    cells = [cell for cell in book.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    client = nbclient.NotebookClient(book, timeout=300, shutdown_kernel="immediate")
    with client.setup_kernel():
        for place, cell in enumerate(book.cells):
            client.execute_cell(cell, place)
        tree, explained, followed, _, app = (cell.outputs[-1].data for cell in cells[1:])
        url = re.search(r"http://127\.0\.0\.1:\d+", app["text/plain"])[0]
        assert is_listening(url)
    assert "The model's choice is the best" in str(opened(tree["text/html"])["details"][0]["notes"])
    assert "<svg" in tree["image/svg+xml"]
    assert re.match(r"od280.* ≤ 2.115\?\n", explained["text/plain"])
    assert followed["text/plain"].splitlines()[-1].startswith("Prediction: y = class_")
    for _ in range(600):
        if not is_listening(url):
            break
        time.sleep(0.05)
    assert not is_listening(url)


def test_the_output_is_small_for_a_large_tree_and_can_leave_out_the_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((2000, 8))).assign(y=rng.integers(0, 2, 2000))
    tree = Tree(frame, "y").grow()
    assert tree.n_leaves > 300 and len(tree._repr_html_()) < 320_000
    assert not any(opened(tree.top(1).to_html(rows=False))["points"])


def from_a_forest():
    frame = load_example("iris")
    X, y = frame.drop(columns="species"), frame.species
    forest = RandomForestClassifier(2, random_state=0, min_samples_leaf=2).fit(X, y)
    return treestep.from_sklearn(forest, X, y, tree=1)


def on_odd_text():
    columns = {"zip  code": ["01", "1", "NA", "2020-01-01"] * 5, "y": ["1", "01", "NA", "1"] * 5}
    return Tree(pd.DataFrame(columns, index=[*"abcd"] * 5), "y").grow()


def on_a_file():
    content = "kg;day;y\n" + "".join(
        f"{i},5 kg;{i + 1}/2/2024;{'ab'[i % 3 > 0]}\n" for i in range(20)
    )
    return Tree(treestep.read_table(content.encode(), name="t.csv").with_target("y")).grow()


TREES = {
    "mixed": lambda: Tree(mixed_table(1), "y", held_out=0.3, seed=4, algorithm="c4.5").grow(),
    "by hand": lambda: Tree(load_example("iris"), "species").split("", Question("sepal width", 3)),
    "logarithm": lambda: Tree(load_example("hitters"), Derived("Salary", None), max_depth=2).grow(),
    "forest": from_a_forest,
    "odd text": on_odd_text,
    "file": on_a_file,
}


@pytest.mark.parametrize("name", TREES)
def test_the_app_gets_the_very_tree(name):
    tree = TREES[name]()
    theirs = saved.load(saved.dump(work_of(tree))).tree
    assert (structure_of(theirs), theirs.settings) == (structure_of(tree), tree.settings)
    assert theirs.data.features == tree.data.features and theirs.classes == tree.classes
    assert (theirs.train_score, theirs.held_out_score) == (tree.train_score, tree.held_out_score)


def test_an_app_that_cannot_start_says_why_and_leaves_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("TREESTEP_MEMORY_MB", "plenty")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(treestep.TreestepError, match=r"did not start.*TREESTEP_MEMORY_MB"):
        TREES["by hand"]().show(browser=False)
    assert not list(tmp_path.iterdir())


def test_the_app_knows_a_models_choices_until_the_setup_changes():
    work = saved.load(saved.dump(work_of(tree := from_a_forest())))
    assert choice.of_the_model(work.tree.node()) == choice.of_the_model(tree.node()) != ""
    kept = saved.load_parts(saved.dump_steps(work), saved.dump_table(work.table))
    assert kept.tree.node().is_models_choice
    held = work.with_setup(replace(work.setup, held_out=0.3))
    assert structure_of(held.tree) == structure_of(held.tree.restart().grow())
    assert "this tree is grown" in commentary.dropped(held)
    assert not (held.tree.data.held * held.tree.data.weight).any()  # a bootstrap's copies stay one


def test_a_scaled_column_does_not_pass_for_the_raw_one_in_the_app():
    frame = load_example("iris")
    X, y = frame.drop(columns="species"), frame["species"]
    pipeline = make_pipeline(StandardScaler(), DecisionTreeClassifier()).fit(X, y)
    tree = work_of(treestep.from_sklearn(pipeline, X, y)).tree
    assert tree.train_score == 1
    with pytest.raises(treestep.TableError, match=r"\(transformed\)"):
        tree.predict(X)
