"""One judge for lessons and Practice."""

import pytest

from treestep.teach.judge import Result
from treestep.teach.lessons.lesson import lessons
from treestep.teach.practice.exercise import NumberKey, Skill
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import from_node


def step(key, number):
    return lessons()[key].steps[number - 1]


def test_a_lesson_accepts_what_practice_accepts_for_the_same_leaf():
    asked = step("gini", 2)  # 0.39497, which is 0.395 and so 0.40
    leaf = asked.facts.node.node.tree.split("", asked.facts.split.question).node("L")
    key = from_node(leaf, Skill.IMPURITY).key
    typed = [f"{n / 1000:.3f}" for n in range(300, 500)]
    passing = [text for text in typed if asked.marking.mark(text).right]
    assert passing == [text for text in typed if key.mark(text).right]
    assert {"0.390", "0.395", "0.400"} <= set(passing)


def test_a_threshold_or_a_count_is_not_rounded():
    threshold, count = step("numbers", 1).marking, step("blanks", 1).marking
    assert all(threshold.mark(text).right for text in ("167.5", "167,50", "335/2"))
    assert not any(threshold.mark(text).right for text in ("168", "167", "167.45"))
    assert count.mark("297").right and not count.mark("297.05").right


@pytest.mark.parametrize("text", ["90.7", "90.74", "91"])
def test_a_percentage_without_its_sign_costs_no_try(text):
    marking = step("reading", 4).marking
    verdict = marking.mark(text)
    assert verdict.free and not verdict.right and "sign" in verdict.text
    assert marking.mark(f"{text}%").right and not marking.mark("80").free


def test_the_ranges_that_are_accepted():
    key = NumberKey(Result(0.3641), ((Mistake.UNWEIGHTED, Result(0.3656)),))
    assert key.marking.accepted == [(0.36, 0.36), (0.3631, 0.36485)]
