"""Steps that are done on the stage, against scikit-learn and sums done here."""

import json

import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treestep.teach.lessons import pictures, tasks
from treestep.teach.lessons.facts import Facts
from treestep.teach.lessons.lesson import lessons
from treestep.teach.lessons.scene import Scene


def step(key, number):
    return lessons()[key].steps[number - 1]


def table(facts, features):
    data = facts.tree.data
    return data.frame[features], data.frame[data.target]


def right_nodes(task):
    pairs = zip(task.plain["tree"]["nodes"], task.plain["nodes"], strict=True)
    return [
        box["path"] for box, n in pairs if n["place"] is not None and task.picks[n["place"]].right
    ]


@pytest.mark.parametrize("where", [("numbers", 3), ("cart", 6), ("regression", 2)])
def test_the_right_cut_is_scikit_learns_and_does_not_show(where):
    asked = step(*where)
    facts, [[plain]] = asked.facts.before, pictures.of_step(asked, False)
    model = DecisionTreeRegressor if facts.tree.data.regression else DecisionTreeClassifier
    fitted = model(max_depth=1).fit(*table(facts, [facts.scene.feature]))
    cuts = json.loads(json.dumps(plain, allow_nan=False))["scene"]["reach"]["cuts"]
    [right] = [cut for cut, wrong in zip(cuts, plain["verdicts"], strict=True) if not wrong]
    assert float(right["value"]) == pytest.approx(fitted.tree_.threshold[0], abs=1e-5)
    assert right["value"] != plain["scene"]["chosen"]["value"]
    assert not any(right["value"] in wrong for wrong in plain["verdicts"] if wrong)


def test_the_right_leaf_is_the_one_that_scikit_learn_splits_next():
    features = ["bill length", "bill depth", "flipper length"]
    split = dict.fromkeys(["root", "L", "R"], "best")
    facts = Facts(Scene("penguins_complete", [], features=features, split=split))
    fitted = DecisionTreeClassifier(max_leaf_nodes=5).fit(*table(facts, features)).tree_
    [path] = right_nodes(tasks.task("leaf", facts))
    assert facts.tree.node(path).summary.n == fitted.n_node_samples[fitted.children_left == 7]


@pytest.mark.parametrize(("number", "path"), [(2, "R"), (6, "R")])
def test_the_right_branch_mends_fewest_errors_for_each_leaf(number, path):
    asked = step("pruning", number)
    tree = asked.facts.before.tree

    def errors(node):
        return node.summary.n - max(node.summary.value)

    def price(node):
        below = [errors(leaf) for leaf in tree.walk(node.path) if leaf.is_leaf]
        return (errors(node) - sum(below)) / (len(below) - 1)

    weakest = min((node for node in tree.walk() if not node.is_leaf), key=price)
    assert right_nodes(asked.task) == [weakest.path] == [path]


def test_each_of_two_tied_cuts_is_right_and_a_forbidden_one_is_not():
    moons = Facts(Scene("moons", [], size=30, noise=0.3, feature="x1"))
    assert sum(pick.right for pick in tasks.task("cut", moons).picks) == 2
    picks = tasks.task("cut", Facts(Scene("weights", [], settings={"min_samples_leaf": 2}))).picks
    assert [pick.right for pick in picks] == [False, False, True, False]
    assert "forbid" in picks[0].reply


@pytest.mark.parametrize(
    ("name", "scene", "message"),
    [
        ("drag", Scene("weights", []), "one of cut, leaf, link"),
        ("cut", Scene("tennis", [], feature="outlook"), "no cut to drag"),
        ("leaf", Scene("weights", [], grow=True), "no leaf to choose"),
        ("link", Scene("weights", []), "no link to choose"),
    ],
)
def test_an_author_is_told_of_a_task_that_cannot_be_done(name, scene, message):
    with pytest.raises(ValueError, match=message):
        tasks.task(name, Facts(scene))
