"""Practice under gain ratio, C4.5 and the error rate, worked out from each question as shown."""

import re
from collections import Counter
from contextlib import suppress
from math import log2

import numpy as np
import pandas as pd
import pytest

from student import Student
from treestep import Tree
from treestep.teach.practice.exercise import Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import from_node, variants

SETTINGS = {
    "C4.5": {"algorithm": "c4.5"},
    "gain ratio": {"criterion": "gain_ratio"},
    "penalty": {"criterion": "entropy", "threshold_penalty": True},
}


def table(seed, rows=14):
    rng = np.random.default_rng(seed)
    columns = {"size": rng.integers(0, 5, rows), "age": rng.integers(0, 3, rows)}
    columns |= {name: rng.choice(list(name), rows) for name in ("pq", "uvw")}
    return pd.DataFrame(columns).assign(y=rng.choice(["a", "b"], rows))


def entropy(items):
    return -sum(n / len(items) * log2(n / len(items)) for n in Counter(items).values())


def scores(student, question):
    """Its gain less the penalty that is stated, and the branch of each row."""
    name = question.split()[0]
    ways = [r[name] if "|" in question else student.answer(question, r) for r in student.rows]
    ys = [row["y"] for row in student.rows]
    after = entropy(list(zip(ways, ys, strict=True))) - entropy(ways)
    stated = re.search(rf"log₂\((\d+)\)/(\d+) for “{re.escape(question)}”", student.text)
    penalty = log2(int(stated[1])) / int(stated[2]) if stated else 0
    return entropy(ys) - after, penalty, ways


@pytest.mark.parametrize("name", SETTINGS)
def test_the_best_split_follows_from_the_rules_that_are_stated(name):
    posed, met = 0, set()
    for seed in range(40):
        tree = Tree(table(seed), "y", **SETTINGS[name])
        with suppress(UnfitError):
            exercise = from_node(tree.node(), Skill.BEST, seed + 1)
            student, options, merits = Student(exercise, "entropy"), exercise.key.options, []
            average = re.search(r"average gain, ([\d.e-]+)\.", student.text)
            least = float(average[1]) - 1e-4 - 0.001 * ("short" in student.text) if average else -1
            for option in options:
                gain, penalty, ways = scores(student, option.text)
                merit = (gain - penalty) / (entropy(ways) if "gain ratio" in exercise.ask else 1)
                merits.append(merit if gain - penalty >= least else -1)
            assert [o.right for o in options] == [m > max(merits) - 1e-9 for m in merits]
            assert str(tree.split().node().question) in str(exercise.key)
            assert "entropy in bits" in exercise.ask
            posed, met = posed + 1, met.union(*(option.mistakes for option in options))
    assert posed > 30
    assert (Mistake.IGNORED_PENALTY in met) == (name != "gain ratio")
    assert (Mistake.HIGHEST_GAIN in met) == (name != "penalty")


def test_a_high_ratio_with_little_gain_is_a_named_mistake():
    frame = pd.DataFrame({"one": list("pqqqqqqqqqqq"), "many": list("rrrssstttuuu")})
    tree = Tree(frame.assign(y=list("aaaabbbbbbab")), "y", criterion="gain_ratio", multiway=True)
    one, many = sorted(tree.node().ranking(), key=lambda c: c.gain)
    assert one.gain_ratio > many.gain_ratio
    [wrong] = [o for o in from_node(tree.node(), Skill.BEST).key.options if not o.right]
    assert wrong.text.startswith("one") and wrong.mistakes == (Mistake.IGNORED_AVERAGE,)


@pytest.mark.parametrize("name", SETTINGS)
def test_split_or_stop_follows_from_the_rules_that_are_stated(name):
    answers = set()
    for seed in range(8):
        root = Tree(table(seed), "y", **SETTINGS[name])
        whole = root.grow(prune=False)
        unpruned = {node.path for node in whole.walk() if not node.is_leaf}
        pruned = [node for node in [root.grow().node()] if node.stop == "confidence"]
        for node in *whole.walk(), *pruned:
            if not node.summary.impurity or not node.ranking():
                continue
            exercise = from_node(node, Skill.STOP)
            student = Student(exercise, "entropy")
            question = re.search("question “(.*?)”", student.text)[1]
            gain, penalty, ways = scores(student, question)
            least = re.search(r"(\d+) rows or more", student.text)
            small = least and sorted(Counter(ways).values())[-2] < int(least[1])
            answer = "C" if gain < 1e-9 else "D" if small or gain - penalty < 1e-9 else "A"
            assert exercise.key.mark(answer).right, exercise
            assert (answer == "A") == (node.path in unpruned)
            answers.add(answer)
    assert answers >= ({"A"} if name == "gain ratio" else {"A", "D"})


@pytest.mark.parametrize("options", [*SETTINGS.values(), {"criterion": "misclassification"}])
def test_homework_from_ones_own_table_has_every_skill(options):
    [variant] = variants(Tree(table(0, 80), "y", **options), list(Skill), 1, seed=1)
    assert [exercise.skill for exercise in variant] == list(Skill)


def test_the_error_rate_is_named_and_worked_out():
    frame = pd.DataFrame({"x": [0, 0, 0, 1, 1], "z": [0, 1, 0, 1, 0], "y": list("aabbb")})
    root = Tree(frame, "y", criterion="misclassification").node()
    for skill, answer in (Skill.IMPURITY, "2/5"), (Skill.WEIGHTED, "1/5"), (Skill.STOP, "A"):
        exercise = from_node(root, skill)
        assert "error rate" in exercise.ask and exercise.key.mark(answer).right
    assert str(from_node(root, Skill.BEST).key).endswith("x ≤ 0.5")
