"""Practice questions against a student who works from the question as shown."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from student import Student
from treestep import Tree, TreestepError
from treestep.session.work import Recipe, Work
from treestep.teach.practice.exercise import BASICS, LETTERS, ChoiceKey, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import (
    MOST_VARIANTS,
    from_node,
    from_table,
    generated,
    next_fitting,
    repeats,
    variants,
)

CRITERIA = {"gini": 60, "entropy": 15, "squared_error": 15}  # seeds


@cache
def questions(skill):
    if skill not in BASICS:
        return [(generated(skill, seed), "gini") for seed in range(25)]
    more = 4 if skill is Skill.CLASSIFY else 1  # quick to make, and its special cases are rare
    return [(generated(skill, seed, c), c) for c, n in CRITERIA.items() for seed in range(n * more)]


def answers(exercise, criterion, slip=""):
    """What a student with this mistake, or with none, might type."""
    student, key, skill = Student(exercise, criterion), exercise.key, exercise.skill
    options = [option.text for option in key.options] if isinstance(key, ChoiceKey) else []
    if skill in (Skill.IMPURITY, Skill.WEIGHTED):
        x = (
            student.leaf(slip)
            if skill is Skill.IMPURITY
            else student.weighted(student.quoted, slip)
        )
        short = [f"{float(x):.2f}", f"{float(x):.3f}".replace(".", ",")] * (abs(x) >= 0.01)
        return [str(x), f"{float(x):.4%}", *short]
    if skill is Skill.THRESHOLDS:
        found = student.thresholds(slip)
        if options:
            return [LETTERS[options.index(", ".join(found))]]
        return [str(found) if isinstance(found, int) else " ".join(map(str, found[::-1]))]
    if skill is Skill.BEST:
        return [LETTERS[i] for i, best in enumerate(student.best(options, slip)) if best]
    if skill is Skill.STOP:
        return [LETTERS[student.stop()]]
    return [LETTERS[i] for i, text in enumerate(options) if text.startswith(student.classify(slip))]


def modelled(key):
    if isinstance(key, ChoiceKey):
        return {mistake for option in key.options for mistake in option.mistakes}
    return {mistake for mistake, _ in key.slips}


def check_key(exercise, criterion):
    right, key = answers(exercise, criterion), exercise.key
    assert right and all(key.mark(text).right for text in right), exercise
    if isinstance(key, ChoiceKey):
        assert [LETTERS[i] for i, option in enumerate(key.options) if option.right] == right
    elif exercise.skill is not Skill.THRESHOLDS:
        assert key.right.value == pytest.approx(float(Fraction(right[0])), abs=1e-12)


@pytest.mark.parametrize("skill", BASICS)
def test_each_key_equals_an_independent_calculation(skill):
    for exercise, criterion in questions(skill):
        check_key(exercise, criterion)
    assert len({exercise.given for exercise, _ in questions(skill)}) == len(questions(skill))


@pytest.mark.parametrize("skill", [skill for skill in BASICS if skill is not Skill.STOP])
def test_each_mistake_gets_its_own_diagnosis(skill):
    for exercise, criterion in questions(skill):
        assert modelled(exercise.key)
        for mistake in modelled(exercise.key):
            for text in answers(exercise, criterion, mistake.name):
                verdict = exercise.key.mark(text)
                assert (verdict.right, verdict.mistakes) == (False, (mistake,)), (text, exercise)
                assert mistake.remedy in verdict.text


def test_every_mistake_and_outcome_comes_up():
    met = set().union(*(modelled(e.key) for skill in Skill for e, _ in questions(skill)))
    in_a_final = {Mistake.HIGHEST_GAIN, Mistake.IGNORED_AVERAGE, Mistake.IGNORED_PENALTY}
    assert set(Mistake) - met == {Mistake.FEW_KNOWN, *in_a_final}  # no invented ranking has those
    assert {answers(*question)[0] for question in questions(Skill.STOP)} == set("ABCD")
    assert any(len(answers(*question)) > 1 for question in questions(Skill.BEST))


def test_mistakes_in_stopping_are_named_only_where_they_apply():
    for exercise, criterion in questions(Skill.STOP):
        student, key = Student(exercise, criterion), exercise.key
        split = {2: (Mistake.MIXED_SO_SPLIT,), 3: (Mistake.IGNORED_SETTING,)}
        assert key.mark("A").mistakes == split.get(student.stop(), ())
        if key.mark("C").mistakes:
            assert student.stop() == 0 and "Both children predict" in exercise.solution
        if key.mark("D").mistakes:
            assert student.stop() == 0 and "Settings:" in student.text


def test_every_question_on_a_score_names_its_measure():
    names = {"gini": "Gini", "entropy": "entropy in bits", "squared_error": "MSE"}
    for skill in Skill.IMPURITY, Skill.WEIGHTED, Skill.BEST, Skill.STOP:
        assert all(names[criterion] in exercise.ask for exercise, criterion in questions(skill))
    assert "Gini" in variants("gini", [Skill.BEST], 9, seed=1)[8][0].ask
    assert all("errors as the cost" in exercise.ask for exercise, _ in questions(Skill.LINK))
    pruned = tree_of(range(6), "aababb", criterion="entropy").grow().node()
    assert all("entropy in bits" in from_node(pruned, Skill.LINK, n).ask for n in (1, 2))


def test_a_forbidden_question_is_described_as_an_allowed_one_is():
    def posed(least):
        return from_node(tree_of([0, 1, 1, 1], "abbb", min_samples_leaf=least).node(), Skill.STOP)

    assert posed(2).key.mark("D").right and "allow" not in posed(2).given
    assert "If a setting forbids it, growth takes no other" in posed(2).given
    free = from_node(tree_of([0, 0, 1, 1], "aabb", min_samples_leaf=2).node(), Skill.STOP)
    assert free.key.mark("A").right
    assert free.given.partition("</table>")[2] == posed(2).given.partition("</table>")[2]


def test_a_node_at_max_depth_has_the_same_best_split():
    for depth in None, 0:
        node = tree_of(range(6), "abbbbb", min_samples_leaf=2, max_depth=depth).node()
        options = from_node(node, Skill.BEST).key.options
        assert [option.text for option in options if option.right] == ["x ≤ 1.5"]
        assert "x ≤ 0.5" not in [option.text for option in options]
    assert "too few rows" in from_node(node, Skill.THRESHOLDS).ask


def test_rows_come_with_the_weights_of_their_classes():
    exercise = from_node(tree_of(range(4), "abbb", class_weight={"a": 3}).node(), Skill.IMPURITY)
    assert "3 for “a”, 1 for “b”" in exercise.given and exercise.key.mark("0.5").right


@pytest.mark.parametrize("decimals", [2, 3])
def test_rounding_on_the_way_is_right(decimals):
    def short(x):
        return Fraction(int(x * 10**decimals + Fraction(1, 2)), 10**decimals)

    for exercise, criterion in questions(Skill.WEIGHTED)[: CRITERIA["gini"]]:
        student = Student(exercise, criterion)
        children = student.children(student.quoted)
        n = sum(map(len, children))
        total = sum(short(Fraction(len(c), n)) * short(student.impurity(c)) for c in children)
        assert exercise.key.mark(f"{float(total):.{decimals}f}").right
        assert not exercise.key.mark(f"{exercise.key.right.value + 0.04:.3f}").right


@pytest.mark.parametrize(
    ("a", "b", "right", "wrong"),
    [(5, 3, "0.47 0.469 0.46 0.459", "0.45 0.458 0.48"), (57, 2, "0.065 0.07 0.06", "0.05 0.08")],
)
def test_allowances_for_rounding_do_not_add_up(a, b, right, wrong):
    key = from_node(tree_of([0] * (a + b), "a" * a + "b" * b).node(), Skill.IMPURITY).key
    assert [text for text in f"{right} {wrong}".split() if key.mark(text).right] == right.split()


@pytest.mark.parametrize("skill", [Skill.IMPURITY, Skill.WEIGHTED])
def test_no_gini_far_from_the_key_is_right(skill):
    for exercise, _ in questions(skill)[:20]:
        key = exercise.key
        passing = [n / 1000 for n in range(700) if key.mark(f"{n / 1000}").right]
        assert max(abs(x - key.right.value) for x in passing) <= 0.012


def test_rows_say_which_column_is_predicted():
    assert (
        "to predict is “y”" in from_node(tree_of(list("aab"), "abb").node(), Skill.IMPURITY).given
    )


def tree_of(x, y, features=("x",), **options):
    return Tree(pd.DataFrame({"x": x, "y": list(y)}), "y", features, **options)


def test_the_heart_table_is_given_as_counts():
    node = Work.example(Recipe("heart")).tree.node()
    exercise = from_node(node, Skill.WEIGHTED)
    assert all(f"<td>{n}</td>" in exercise.given for n in (37, 127, 100, 33))
    assert exercise.key.mark("0.36").right and exercise.key.mark("0.360").right
    assert not exercise.key.mark("0.4").right
    # The plain average, 0.361, is one digit from the key.
    assert Mistake.UNWEIGHTED in exercise.key.mark("0.3612").mistakes
    assert not exercise.key.mark("0.3612").right
    assert "plain average" in exercise.key.mark("0.36").text


def test_mistakes_that_coincide_are_all_named():
    key = from_node(tree_of([0, 0, 0, 0, 1, 1], "aabbaa").node(), Skill.WEIGHTED).key
    assert key.mark("1/4").mistakes == (Mistake.UNWEIGHTED,)
    key = from_node(tree_of([0, 0, 1, 1], "abaa").node(), Skill.WEIGHTED).key
    lucky = key.mark("1/4")
    assert lucky.right and set(lucky.mistakes) == {Mistake.UNWEIGHTED, Mistake.SWAPPED_WEIGHTS}
    key = from_node(tree_of([0, 0, 1, 1, 1, 1], "abaabb").node(), Skill.WEIGHTED).key
    verdict = key.mark("0")
    assert not verdict.right and set(verdict.mistakes) == {Mistake.NOT_SQUARED, Mistake.GAIN}
    assert "cannot show which" in verdict.text


def test_a_column_with_few_known_rows_is_not_the_best():
    frame = pd.DataFrame({"few": [1, *[None] * 6, 2], "all": [0, 0, 0, 0, 0, 1, 1, 1]})
    tree = Tree(frame.assign(y=list("aaaabbbb")), "y", missing="skip")
    options = {o.text: o for o in from_node(tree.node(), Skill.BEST).key.options}
    assert options["all ≤ 0.5"].right
    assert Mistake.FEW_KNOWN in options["few ≤ 1.5"].mistakes


def test_the_five_weights():
    key = from_node(tree_of([220, 180, 225, 190, 155], "yyynn").node(), Skill.THRESHOLDS).key
    assert key.mark("167,5 185 205 222,5").right
    assert "2 right thresholds and 1 wrong one" in key.mark("185 205 210").text
    assert from_node(tree_of([10, 20, 30], "aba").node(), Skill.THRESHOLDS).key.mark("15,25").right


def test_sets_of_levels_are_counted_as_the_tree_counts_them():
    for levels in range(3, 8):
        node = tree_of(list("abcdefg"[:levels]), "xyxyxyx"[:levels]).node()
        assert from_node(node, Skill.THRESHOLDS).key.right.value == len(node.ranking(every=True))


def mixed(rows=60, classes=3, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.15, np.nan, rng.integers(0, 30, rows) / 10),
            "grade": pd.Categorical.from_codes(rng.integers(-1, 4, rows), list("dcba"), True),
            "town": rng.choice(["Ayr", "Ely", "Rye", "Usk"], rows),
        }
    )
    return frame.assign(y=rng.integers(0, classes, rows))


@pytest.mark.parametrize("missing", ["skip", "best_side"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_keys_at_the_small_nodes_of_a_tree(criterion, missing):
    tree = Tree(mixed(), "y", criterion=criterion, missing=missing, min_samples_leaf=2).grow()
    checked = set()
    for node in tree.walk():
        for skill in BASICS if node.summary.n <= 14 and node.ranking() else [Skill.CLASSIFY]:
            with suppress(UnfitError):
                exercise = from_node(node, skill, 1 + node.id % 4)
                if "rows known" not in exercise.ask:
                    check_key(exercise, criterion)
                    checked.add(skill)
    assert checked == set(BASICS)


ODD = {
    "one row": lambda: tree_of([1], "a"),
    "one class": lambda: tree_of([1, 2, 3], "aaa"),
    "no features": lambda: tree_of([1, 2], "ab", features=[]),
    "100 classes": lambda: Tree(mixed(400, 100), "y").grow_level(),
    "weights": lambda: Tree(mixed().assign(w=np.arange(60) / 7), "y", weight="w").grow(),
    "held out": lambda: Tree(mixed(), "y", held_out=0.3, min_samples_split=0.2).grow(),
    "pruned": lambda: Tree(mixed(), "y", ccp_alpha=0.03).grow(),
    "few leaves": lambda: Tree(mixed(), "y", max_leaf_nodes=3).grow(),
    "dates": lambda: tree_of(pd.date_range("2020-01-01", periods=20), "aabba" * 4).grow(),
    "huge": lambda: tree_of([-1.7e308, 1e308, 1.5e308, 1.7e308], "abab").grow(),
    "tiny": lambda: tree_of([1, 2, 3, 4], [1e-9, 3e-9, 0, 8e-9], criterion="squared_error").grow(),
    "ID3": lambda: Tree(mixed(), "y", algorithm="id3").grow(),
    "ID3, skipping": lambda: Tree(mixed(), "y", algorithm="id3", missing="skip").grow(),
    "C4.5": lambda: Tree(mixed(200, 2), "y", algorithm="c4.5").grow(prune=False),
    "many branches": lambda: tree_of(list("abcdefghi") * 2, "aab" * 6, algorithm="id3").grow(),
    "deep": lambda: tree_of(range(300), "ab" * 150).grow(),
}


@pytest.mark.parametrize("name", ODD)
def test_odd_trees_give_a_question_or_a_reason(name):
    tree = ODD[name]()
    nodes, fitted = list(tree.walk()), 0
    for node in nodes[:2] + nodes[-2:]:
        for skill, number in product(Skill, (1, 2, 9)):
            with suppress(UnfitError):
                key = from_node(node, skill, number).key
                assert key.mark(str(key)[1] if isinstance(key, ChoiceKey) else str(key)).right
                fitted += 1
    assert fitted
    for skill in Skill:
        with suppress(UnfitError):
            assert from_table(tree, skill, 0).skill is skill


def test_a_skill_that_does_not_fit_offers_another():
    node = tree_of([1, 2], "ab").node()
    with pytest.raises(UnfitError, match="Split its root"):
        from_node(node, Skill.CLASSIFY)
    assert next_fitting(node, Skill.CLASSIFY) is Skill.GAIN
    assert next_fitting(node, Skill.LINK) is Skill.IMPURITY


def test_homework_from_a_table():
    tree = Tree(mixed(200, 2), "y", held_out=0.5)
    made = variants(tree, BASICS, 4, seed=1)
    assert repeats(made) == 0
    for variant in made:
        for exercise in variant:
            check_key(exercise, "gini")
    assert variants(tree, [Skill.BEST], 2, seed=1)[1][0] == made[1][3]
    assert repeats(variants(tree_of([1, 2], "ab"), [Skill.THRESHOLDS], 5, seed=1)) >= 3
    yes_or_no = tree_of(list("pqpq"), "abab")
    why = []
    [[only]] = variants(yes_or_no, [Skill.THRESHOLDS, Skill.IMPURITY], 1, 1, left_out=why.append)
    assert only.skill is Skill.IMPURITY and "“Thresholds”. No column here has" in why[0]
    with pytest.raises(UnfitError):
        variants(yes_or_no, [Skill.THRESHOLDS], 1, seed=1)
    for skills, count in ([], 1), ([Skill.BEST], 0), ([Skill.BEST], MOST_VARIANTS + 1):
        with pytest.raises(TreestepError):
            variants(tree, skills, count, seed=1)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(Skill), st.text() | st.text("0123456789.,/%e- ;Ab", max_size=12))
@example(Skill.IMPURITY, "1e308")
def test_any_text_is_marked_or_refused(skill, text):
    exercise, _ = questions(skill)[0]
    with suppress(TreestepError):
        assert exercise.key.mark(text).text
