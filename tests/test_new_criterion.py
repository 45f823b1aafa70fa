"""A criterion that is added by the recipe in docs/architecture.md works everywhere."""

import re
from pathlib import Path

import pytest
from pytest import approx

from packs import words_in
from routes import sklearn_script
from screens import Screen, tour
from treestep import Tree
from treestep.examples import load_example
from treestep.export import link, replay, saved
from treestep.session.steps import GrowFully, GrowLevel
from treestep.session.work import Recipe, Work
from treestep.teach.practice import sources
from treestep.teach.practice.exercise import Skill
from treestep.trees import criterion

PAGE = Path(__file__).resolve().parents[1] / "docs" / "architecture.md"


@pytest.fixture(autouse=True)
def added(monkeypatch):
    [recipe] = re.findall(r"```python\n(CUBIC = .*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    namespace = dict(vars(criterion))
    exec(recipe, namespace)
    monkeypatch.setitem(criterion.CRITERIA, "cubic", namespace["CUBIC"])


@pytest.fixture
def work():
    work = Work.example(Recipe("iris"))
    return work.with_setup(work.setup.with_settings(criterion="cubic"))


def test_it_scores_and_explains_by_its_own_formula():
    tree = Tree(load_example("iris"), "species", criterion="cubic")
    assert tree.candidates().weighted_impurity[0] == approx(100 / 150 * (1 - 2 * 0.5**3))
    assert "cubic impurity = 1 − (50/100)³ − (50/100)³ = 0.750" in tree.explain()
    assert tree.grow().train_score == 1


def test_large_counts_do_not_overflow():
    frame = load_example("iris").sample(30_000, replace=True, random_state=0)
    tree = Tree(frame, "species", criterion="cubic")
    best = tree.node().ranking()[0]
    assert best.gain == approx(tree.node().trial(best.question).gain)


@pytest.mark.parametrize("skill", Skill)
def test_practice_poses_it(skill):
    exercise = sources.generated(skill, 0, "cubic")
    assert skill is Skill.GAIN or "Gini" not in repr(exercise)  # there it is a mistake
    if skill in (Skill.IMPURITY, Skill.WEIGHTED):
        assert "Cubic impurity is 1 − Σp³." in exercise.hint
        assert exercise.key.mark(str(exercise.key)).right


def test_exports_carry_it(work):
    work = work.do(GrowLevel())
    assert saved.load(saved.dump(work)).setup == work.setup
    assert "criterion=cubic" in link.dump(work)
    assert "Weighted cubic impurity" in words_in(replay.to_html(work))
    frame = load_example("iris")
    tree = Tree(frame, "species", criterion="cubic")
    assert "It has no cubic impurity, and uses Gini." in tree.to_sklearn()
    assert sklearn_script(tree, frame)["model"].criterion == "gini"


def test_the_settings_offer_it():
    screen = Screen(Work.example(Recipe("iris")))
    screen.go_to("Build")
    screen.pop("Settings")
    assert screen.all("radio", "Criterion")[0].options[-1] == "Cubic impurity"


def test_every_page_shows_it(work):
    tour(work.do(GrowFully()))
