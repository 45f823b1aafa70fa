"""Practice on gain, gain ratio and the weakest link, worked out from each question as shown."""

import re
from collections import Counter
from contextlib import suppress
from html import unescape
from itertools import product
from math import e, log

import pytest

from treestep import Tree
from treestep.examples import load_example
from treestep.teach.practice.exercise import LETTERS, ChoiceKey, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.teach.practice.sources import from_node, from_table, generated


def entropy(items, base=2):
    return -sum(n / len(items) * log(n / len(items), base) for n in Counter(items).values())


def gini(items):
    return 1 - sum((n / len(items)) ** 2 for n in Counter(items).values())


def check(key, right, slips):
    assert key.right.value == pytest.approx(right) and key.mark(f"{right:.3f}").right
    assert {mistake for mistake, _ in key.slips} == set(slips)
    for mistake, value in slips.items():
        verdict = key.mark(f"{value:.4f}")
        assert (verdict.right, verdict.mistakes) == (False, (mistake,))


def table_of(exercise):
    """The levels, the classes, and the classes at each level."""
    cells = re.findall(r"<tr><td>(.*?)</td><td>(.*?)</td></tr>", exercise.given)
    x, y = zip(*cells, strict=True)
    return x, y, [[b for a, b in cells if a == level] for level in set(x)]


def gain(y, groups, measure=entropy):
    return measure(y) - sum(len(group) / len(y) * measure(group) for group in groups)


@pytest.mark.parametrize("seed", range(6))
def test_information_gain_and_its_mistakes(seed):
    exercise = generated(Skill.GAIN, seed)
    _, y, groups = table_of(exercise)
    right = gain(y, groups)
    slips = {
        Mistake.NOT_SUBTRACTED: entropy(y) - right,
        Mistake.BACKWARDS: -right,
        Mistake.OTHER_MEASURE: gain(y, groups, gini),
        Mistake.UNWEIGHTED: entropy(y) - sum(map(entropy, groups)) / len(groups),
        Mistake.NATURAL_LOG: gain(y, groups, lambda items: entropy(items, e)),
        Mistake.LOG_TEN: gain(y, groups, lambda items: entropy(items, 10)),
    }
    check(exercise.key, right, slips)
    assert "entropy, in bits" in exercise.ask


@pytest.mark.parametrize("seed", range(6))
def test_gain_ratio_and_its_mistakes(seed):
    exercise = generated(Skill.RATIO, seed, "squared_error")
    x, y, groups = table_of(exercise)
    top = gain(y, groups)
    slips = {
        Mistake.GAIN_ALONE: top,
        Mistake.INFORMATION_ALONE: entropy(x),
        Mistake.UPSIDE_DOWN: entropy(x) / top,
        Mistake.BY_NODE_ENTROPY: top / entropy(y),
        Mistake.BY_BRANCHES: top / (exercise.ask.count("|") + 1),
    }
    check(exercise.key, top / entropy(x), slips)
    assert "entropy in bits" in exercise.ask


def links_of(exercise):
    """By node: its rows, the cost in rows that its branch saves, and its leaves."""
    found, open_nodes = {}, []
    token = r"(?:(Node \d)\b.*?As a leaf|Leaf): (\d+) rows?, (MSE )?([\d.]+)|</ul></li>"
    for match in re.finditer(token, unescape(exercise.given)):
        name, rows, is_mean, cost = match.groups()
        if not rows:
            open_nodes.pop()
            continue
        cost = float(cost) * (int(rows) if is_mean else 1)
        if name:
            found[name] = [int(rows), cost, 0]
            open_nodes.append(found[name])
        for above in () if name else open_nodes:
            above[1:] = above[1] - cost, above[2] + 1
    return found


@pytest.mark.parametrize(("seed", "criterion"), list(product(range(6), ["gini", "squared_error"])))
def test_the_weakest_link_and_its_mistakes(seed, criterion):
    exercise = generated(Skill.LINK, seed, criterion)
    links, key = links_of(exercise), exercise.key
    total = links["Node 1"][0]
    alphas = {name: saved / total / (leaves - 1) for name, (_, saved, leaves) in links.items()}
    if isinstance(key, ChoiceKey):
        letter = {option.text: letter for option, letter in zip(key.options, LETTERS, strict=False)}
        assert key.mark(letter[min(alphas, key=alphas.get)]).right
        assert key.mark(letter[max(alphas, key=alphas.get)]).mistakes == (Mistake.STRONGEST,)
        return
    name = re.search(r"node \d", exercise.ask)[0].title()
    (rows, saved, leaves), alpha = links[name], alphas[name]
    slips = {
        Mistake.BY_LEAVES: saved / total / leaves,
        Mistake.IN_ROWS: alpha * total,
        Mistake.WHOLE_SAVING: saved / total,
        Mistake.OWN_ROWS: alpha * total / rows,
    }
    assert key.mark(f"{alpha:.4f}").right
    for mistake, _ in key.slips:
        assert key.mark(f"{slips[mistake]:.4f}").mistakes == (mistake,)


def test_the_textbooks_digits_are_right_at_the_tennis_root():
    root = Tree(load_example("tennis"), "play", algorithm="c4.5").node()
    for number, typed in (1, "0.246"), (1, "0.247"), (2, "0.151"), (2, "0.152"):
        assert from_node(root, Skill.GAIN, number).key.mark(typed).right
    assert from_node(root, Skill.RATIO).key.mark("0.156").right
    assert "Entropy is" in from_node(root, Skill.IMPURITY).hint
    assert "outlook" in str(from_node(root, Skill.BEST).key)
    assert from_node(root, Skill.STOP).key.mark("A").right
    with pytest.raises(UnfitError, match="each level a branch"):
        from_node(root, Skill.THRESHOLDS)


def test_gain_is_in_bits_at_a_node_of_a_gini_tree():
    node = Tree(load_example("iris"), "species").grow().node("R")
    assert from_node(node, Skill.GAIN).key.right.value == pytest.approx(0.6902, abs=1e-4)


def test_every_skill_at_every_node_of_the_restaurants_tree():
    tree = Tree(load_example("restaurant"), "Wait", algorithm="id3").grow()
    posed = set()
    for node, skill, number in product(tree.walk(), Skill, (1, 4)):
        with suppress(UnfitError):
            key = from_node(node, skill, number).key
            assert key.mark(str(key)[1] if isinstance(key, ChoiceKey) else str(key)).right
            posed.add(skill)
    assert set(Skill) - posed == {Skill.THRESHOLDS}
    assert from_node(tree.node(), Skill.WEIGHTED).key.mark("0.459").right
    assert str(from_node(tree.node(), Skill.BEST).key).endswith("Pat = none | some | full")


@pytest.mark.parametrize("seed", "abc")
def test_logarithms_give_a_weakest_link_and_short_numbers(seed):
    frame = load_example("hitters")
    tree = Tree(frame.assign(Salary=frame["Salary"].map(log)), "Salary")
    for skill in Skill.LINK, Skill.WEIGHTED:
        assert not re.search(r"\.\d{8}", from_table(tree, skill, seed).given)
