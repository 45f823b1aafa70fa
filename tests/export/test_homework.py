"""The worksheet, its key and the GIFT file."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from html import escape, unescape

import pandas as pd
import pytest

from treestep import Tree
from treestep.export.gift import to_gift
from treestep.export.worksheet import to_key, to_worksheet
from treestep.teach.judge import Result
from treestep.teach.practice.exercise import ChoiceKey, NumberKey, Skill
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import from_node, variants

AWKWARD = ["<=50K", "R&D", 'a"b', "c\\", "=1+1", "~{a}#:", "%50%", "東京", "<img src=x>", "a\n\nb"]


@pytest.fixture(scope="module")
def made():
    return variants("gini", list(Skill), 6, seed=3)


def read_gift(text):
    """(question, [(mark, answer, feedback)]) by the format's rules, for each question."""
    found = []
    for block in text.strip().split("\n\n"):
        if block.startswith("$CATEGORY:"):
            continue
        hidden = re.sub(r"\\([~=#{}:\\])", lambda m: chr(0xE000 + ord(m[1])), block)
        question, body = re.fullmatch(r"::[^:]+::\[html\]([^{}~=#:]*)\{([^{}]*)\}", hidden).groups()
        assert "\\" not in hidden
        body, _solution = body.removeprefix("#").split("####")
        answers = re.findall(r"([=~](?:%\d+%)?)([^=~#]*)#([^=~#]*)", body)
        assert "".join(f"{m}{a}#{f}" for m, a, f in answers) == body.lstrip()
        found.append((restored(question), [tuple(map(restored, answer)) for answer in answers]))
    return found


def restored(text):
    return unescape(re.sub("[\ue000-\ue0ff]", lambda m: chr(ord(m[0]) - 0xE000), text)).strip()


def graded(answers, x):
    """The first numerical answer that fits, as Moodle grades, but with no allowance for floats."""
    for mark, answer, feedback in answers:
        centre, _, tolerance = answer.partition(":")
        if mark == "~" or float(centre) - float(tolerance) <= x <= float(centre) + float(tolerance):
            return mark == "=", feedback
    raise AssertionError("no answer catches the rest")


def test_gift_grades_as_the_app_does(made):
    exercises = [exercise for same_skill in zip(*made, strict=True) for exercise in same_skill]
    for exercise, (text, answers) in zip(exercises, read_gift(to_gift(made, 3)), strict=True):
        key = exercise.key
        assert exercise.ask in text
        if isinstance(key, NumberKey):
            for x in key.right.value, round(key.right.value, 3):
                assert graded(answers, x)[0]
            assert not graded(answers, key.right.value + 0.04)[0]
            for mistake, slip in key.slips:
                right, feedback = graded(answers, round(slip.value, 3))
                assert not right and feedback.startswith(
                    f"That is what you get if you {mistake.did}"
                )
            continue
        options = (key if isinstance(key, ChoiceKey) else key.as_choice()).options
        for option, (mark, answer, feedback) in zip(options, answers, strict=True):
            assert answer == f"<span>{option.text}</span>"
            assert (mark in ("=", "~%100%")) == option.right
            assert all(mistake.remedy in feedback for mistake in option.mistakes)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_moodle_takes_every_answer_that_the_app_accepts(criterion):
    skills = Skill.IMPURITY, Skill.WEIGHTED, Skill.THRESHOLDS, Skill.GAIN, Skill.RATIO, Skill.LINK
    for variant in variants(criterion, skills, 4, seed=1):
        for exercise in variant:
            if isinstance(exercise.key, NumberKey):
                check_against_the_app(exercise)


@pytest.mark.parametrize("scale", [1e-30, 1e-7, 1e-3, 1, 10, 1e4, 1e15, 1e150])
def test_moodle_takes_them_at_any_size(scale):
    any_question = from_node(
        Tree(pd.DataFrame({"a": [1, 2], "y": ["p", "q"]}), "y").node(), Skill.IMPURITY
    )
    for value in 0, 1.2975871890, 1.295, 0.9996, 1, 7 / 3:
        right = Result(value * scale, (value * scale * 1.006,))
        slips = ((Mistake.UNWEIGHTED, Result((value + 0.004) * scale)),)
        for key in NumberKey(right, ()), NumberKey(right, slips):
            check_against_the_app(replace(any_question, key=key))


def check_against_the_app(exercise):
    """On the ends of all that is accepted, and on every number of up to four digits around it."""
    [(_, answers)] = read_gift(to_gift([(exercise,)], 0))
    key, accepted = exercise.key, exercise.key.marking.accepted
    digits, power = f"{key.right.value:.3e}".replace(".", "").split("e")
    typed = [f"{int(digits) + by}e{int(power) - 3}" for by in range(-150, 150)]
    for text in *typed, *(repr(end) for ends in accepted for end in ends):
        verdict, (right, feedback) = key.mark(text), graded(answers, float(text))
        if verdict.right:
            assert right, (text, answers)
        elif verdict.mistakes:
            assert not right and verdict.mistakes[0].remedy in feedback, (text, answers)
        elif not accepted[0][0] <= float(text) <= accepted[-1][1]:
            assert not right, (text, answers)


def test_gift_takes_tied_answers_and_no_near_mistake():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "y": list("pqqp")})
    tied = from_node(Tree(frame, "y").node(), Skill.BEST)
    [(_, answers)] = read_gift(to_gift([(tied,)], 0))
    assert sorted(mark for mark, _, _ in answers) == ["=", "~", "~%100%"]

    counts = pd.DataFrame({"a": [0, 0, 1, 1], "y": list("pqpq"), "n": [37, 127, 100, 33]})
    near = from_node(Tree(counts, "y", weight="n").node(), Skill.WEIGHTED)
    [(_, answers)] = read_gift(to_gift([(near,)], 0))
    assert graded(answers, 0.360)[0]
    assert not graded(answers, 0.3612)[0] and "plain average" in graded(answers, 0.3612)[1]


def test_awkward_labels_stay_text():
    frame = pd.DataFrame({"%1% {x}": AWKWARD[:5] * 4, "<b>": AWKWARD[5:] * 4, "a:b": range(20)})
    tree = Tree(frame.assign(**{"=y\\": (AWKWARD[4:] * 4)[:20]}), "=y\\")
    made = variants(tree, list(Skill), 4, seed=0)
    questions = " ".join(text for text, _ in read_gift(to_gift(made, 0)))
    sheet = to_worksheet(made, 0)
    for label in AWKWARD[:-1]:
        assert f"<td>{label}</td>" in questions and escape(label) in sheet
    assert "<img" not in sheet + to_key(made, 0) + to_gift(made, 0)


def test_the_sheet_stands_alone_and_only_the_key_has_answers(made):
    sheet, key = to_worksheet(made, 3), to_key(made, 3)
    assert sheet.count("<section") == key.count("<section") == 6
    assert not re.search(r"<link|src=|url\(|https?:", sheet + key)
    for exercise in (exercise for variant in made for exercise in variant):
        assert exercise.given in sheet and exercise.solution not in sheet
        assert exercise.solution in key and f"Answer: {escape(str(exercise.key))}" in key


SCRIPT = """
import hashlib
from treestep.export import gift, worksheet
from treestep.teach.practice.sources import Skill, variants
from treestep.session.work import Recipe, Work
sources = "gini", Work.example(Recipe("penguins")).tree
made = [variant for source in sources for variant in variants(source, list(Skill), 2, 7)]
files = worksheet.to_worksheet(made, 7) + worksheet.to_key(made, 7) + gift.to_gift(made, 7)
print(hashlib.sha256(files.encode()).hexdigest())
"""


def test_a_seed_gives_the_same_bytes_in_any_process(made):
    digests = {
        subprocess.check_output([sys.executable, "-c", SCRIPT], env=os.environ | hashing)
        for hashing in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    }
    assert len(digests) == 1
    assert variants("gini", list(Skill), 1, seed=4)[0] != made[0]
