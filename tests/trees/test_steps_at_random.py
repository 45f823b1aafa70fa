"""Every rule with every kind of step, and whether what is said about them is true."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from treestep import Question, Stop, Tree, TreestepError
from treestep.base import wording
from treestep.explain import arithmetic, narration
from treestep.session import commentary
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Setup, Work
from treestep.tables import Table
from treestep.trees.settings import Settings
from treestep.trees.survey import fitted, routed

pytestmark = pytest.mark.filterwarnings("error")

RULES = {
    "max_depth": 3,
    "min_samples_split": 0.2,
    "min_samples_leaf": 3,
    "min_weight_fraction_leaf": 0.1,
    "min_impurity_decrease": 0.01,
    "max_leaf_nodes": 5,
    "ccp_alpha": 0.02,
    "missing": "skip",
}


def start(frame, weight=None, held_out=0.0, **options):
    features = tuple(name for name in frame if name not in ("y", "w"))
    setup = Setup("y", features, weight, held_out, settings=Settings(**options))
    return Work.start(Table.from_frame(frame, "table", "y"), setup)


def random_work(rng):
    criterion = rng.choice(["gini", "entropy", "squared_error"])
    frame = pd.DataFrame(
        {
            "x": rng.choice([1, 2, 3, 4, np.nan], 40),
            "c": rng.choice(["p", "q", "r", None], 40),
            "r": pd.Categorical(rng.choice(["lo", "mid", "up", None], 40), ordered=True),
            "w": rng.choice([0, 1, 2, 7, 500], 40),
            "y": rng.integers(0, 3, 40) * rng.choice([1e-6, 1, 333.3, 1e9]) + rng.choice([0, 1e6]),
        }
    )
    options = {name: value for name, value in RULES.items() if rng.random() < 0.3}
    return start(
        frame, rng.choice(["w", None]), rng.choice([0, 0.3]), criterion=criterion, **options
    )


def random_step(rng, tree):
    path = rng.choice([node.path for node in tree.walk()])
    questions = [None, Question("x", 2.5), Question("x"), Question("c", among=("q",))]
    questions += [Question("r", "lo"), Question("r"), Question("x", 1, blanks="yes")]
    steps = [*(Split(path, q) for q in questions), Collapse(path), GrowLevel(), GrowFully()]
    return steps[rng.integers(len(steps))]


def assert_adds_up(line):
    """Type the working into a calculator, and round as the result is rounded."""
    typed = line.working.replace("×", "*").replace("−", "-").replace("ln 2", str(math.log(2)))
    digits, _, power = line.result.replace(",", "").partition("e")
    unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    shown = float(line.result.replace(",", ""))
    assert eval(typed.replace(",", "")) == approx(shown, abs=0.5 * unit + 2e-6 * shown), line


@pytest.mark.parametrize("seed", range(60))
def test_any_steps_under_any_rules(seed):
    rng = np.random.default_rng(seed)
    work = random_work(rng)
    for _ in range(8):
        step = random_step(rng, work.tree)
        try:
            after = work.do(step)
        except TreestepError:
            continue
        assert not re.search(r"from (\S+) to \1[. ](?!\d)", commentary.narrate(work, step, after))
        work = after
        assert (fitted(work.tree) == routed(work.tree, work.table.frame).predicted).all()

    tree = work.tree.grow()
    assert tree.n_leaves <= (tree.settings.max_leaf_nodes or math.inf)
    for node in tree.walk():
        assert tree.data.weight[node.rows].sum() == node.summary.n
        assert bool(narration.verdict(node)) == node.is_leaf
        for candidate in node.ranking():
            trial = node.trial(candidate.question)
            assert trial.improve == approx(candidate.improve, abs=trial.tie * trial.node.n)
            assert trial.forbidden_by is candidate.forbidden_by
            assert_adds_up(arithmetic.weighted_line(tree, trial))
            assert_adds_up(arithmetic.gain_line(trial))
            assert_adds_up(arithmetic.improve_line(tree, trial))


def said(work, question):
    step = Split("", question)
    return commentary.narrate(work, step, work.do(step))


def test_asking_for_blanks_by_hand_where_skipping_leaves_no_candidate():
    work = start(pd.DataFrame({"x": [0, 0, 0, None, None], "y": list("aaabb")}), missing="skip")
    root = work.tree.node()
    assert "as blanks are skipped" in narration.verdict(root)
    assert said(work, Question("x")).endswith("by hand: Gini falls from 0.480 to 0.000.")
    assert narration.appraise(root, root.trial(Question("x"))).endswith("weighted Gini 0.000.")


def test_a_purer_split_of_fewer_rows_is_compared_by_what_decides():
    columns = {"x": [1, *[None] * 6, 2], "z": [1, 1, 1, 1, 1, 2, 2, 2], "y": list("aaaabbbb")}
    text = said(start(pd.DataFrame(columns), missing="skip"), Question("x", 1.5))
    assert "among the 2 rows with a value" in text and "1.000, against 2.400" in text


def test_a_small_gain_shows_in_the_digits():
    frame = pd.DataFrame({"x": [1, 1, 2, 2], "y": list("abab"), "w": [1001, 1000, 1000, 1001]})
    work = start(frame, "w")
    assert "falls from 0.5000000 to 0.4999999" in said(work, None)
    assert "Gain = 0.500000000 − 0.499999875 = 1.25e-07" in Tree(frame, "y", weight="w").explain()


def test_means_keep_the_digits_that_tell_them_apart():
    frame = pd.DataFrame({"x": [1, 2], "y": [1e6 + 0.001, 1e6 + 0.003]})
    assert "mean 1,000,000.00300" in Tree(frame, "y", criterion="squared_error").explain()
    assert [wording.count(n) for n in (9999.7, 1e100)] == ["10,000", "1e+100"]


def test_a_class_that_is_a_number_stands_apart_from_its_count():
    tree = Tree(pd.DataFrame({"y": [0, 0, 1]}), "y")
    assert arithmetic.make_up(tree, tree.node().summary) == "2 “0”, 1 “1”"


def test_values_whose_squares_vanish_are_not_called_equal():
    tree = Tree(pd.DataFrame({"y": [1e-200, 2e-200]}), "y", criterion="squared_error")
    assert "differ by too little" in narration.verdict(tree.node())


def test_reasons_stay_true_with_weights():
    frame = pd.DataFrame({"x": [1, 2], "y": list("ab"), "w": [100, 100]})
    root = Tree(frame, "y", weight="w", min_samples_split=3).node()
    assert "fewer lines of the table than" in narration.verdict(root)
    root = Tree(frame.assign(w=[1, 1e-20]), "y", weight="w").node()
    assert root.stop is Stop.PURE and "negligible" in narration.verdict(root)
