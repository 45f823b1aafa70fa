"""All the thresholds of a column at once, against the same ones tried one by one."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reference
from treestep import Question, Tree
from treestep.explain.phrases import leaf_title
from treestep.session.steps import Split
from treestep.session.work import Recipe, Work


@pytest.mark.parametrize("seed", range(36))
def test_each_trial_is_the_one_made_by_hand(seed):
    criterion = ("gini", "entropy", "squared_error")[seed % 3]
    frame = reference.mixed_table(seed, 60, classes=0 if criterion == "squared_error" else None)
    options = {"missing": ("best_side", "skip")[seed % 2], "min_samples_leaf": 1 + seed % 5}
    if seed % 4 == 0:
        frame["w"], options["weight"] = np.random.default_rng(seed).uniform(0.1, 3, 60), "w"
    tree = Tree(frame, "y", criterion=criterion, **options).grow_level()
    for node in tree.walk():
        for best in node.ranking():
            found = node.trials(best.question.feature, 8)
            if best.question.at_most is not None:
                assert best.question in [trial.question for trial in found]
            assert len(found) <= 9
            for trial in found:
                alone = node.trial(trial.question)
                assert (trial.question, trial.forbidden_by) == (alone.question, alone.forbidden_by)
                assert (trial.improve, trial.n_blank) == approx((alone.improve, alone.n_blank))
                groups = [[c.known, *c.children] for c in (trial, alone)]
                for ours, its in zip(*groups, strict=True):
                    assert np.hstack(ours) == approx(np.hstack(its))
                    assert (ours.impurity == 0) == (its.impurity == 0)


def test_few_thresholds_are_all_there_and_many_cover_the_axis():
    x = np.append(np.linspace(0, 1, 990), np.linspace(100, 1000, 10))
    root = Tree(pd.DataFrame({"x": x, "y": np.arange(1000) % 3 == 0}), "y").node()
    assert len(root.trials("x", 999)) == 999
    cuts = np.array([trial.question.at_most for trial in root.trials("x", 100)])
    assert (np.diff(cuts) > 0).all()
    assert (cuts < 1).sum() >= 49 and (cuts > 100).sum() == 9


def test_a_small_spread_beside_a_huge_value_keeps_its_digits():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0.1, 0.2, 0.3, 1e12]})
    last = Tree(frame, "y", criterion="squared_error").node().trials("x", 9)[-1]
    assert last.children[0].impurity == approx(np.var([0.1, 0.2, 0.3]))


@pytest.mark.parametrize("key", ["penguins", "moons", "mice"])
def test_best_first_grows_the_trees_of_max_leaf_nodes(key):
    work = Work.example(Recipe(key))
    for leaves in range(2, 8):
        work = work.do(Split(work.selected), best_first=True)
        budgeted = work.tree.restart(max_leaf_nodes=leaves).grow()
        assert [n.path for n in work.tree.walk()] == [n.path for n in budgeted.walk()]


def test_a_leaf_names_the_target_where_its_class_could_pass_for_an_answer():
    def title(key):
        return leaf_title(Work.example(Recipe(key)).tree.node())

    assert (title("heart"), title("penguins")) == ("heart disease: no", "Adelie")
    assert title("mice").startswith("size: ")
    frame = pd.DataFrame({"x": [1, 2], "ok": [0, 1]})
    assert leaf_title(Tree(frame, "ok").split("", Question("x", 1.0)).node("R")) == "ok: 1"
