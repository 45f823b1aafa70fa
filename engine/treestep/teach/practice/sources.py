"""Where questions come from: a node, an invented table, or a sample of the user's table.

Seeds are text, which `random.Random` digests in the same way in every process.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from treestep.base.errors import TreestepError
from treestep.base.kinds import Kind
from treestep.base.progress import Progress
from treestep.teach.practice import givens, links
from treestep.teach.practice.classifying import classify
from treestep.teach.practice.exercise import Exercise, NumberKey, Skill, UnfitError
from treestep.teach.practice.gains import gain_ratio, information_gain
from treestep.teach.practice.links import weakest
from treestep.teach.practice.scoring import best_split, leaf_impurity, weighted_impurity
from treestep.teach.practice.stopping import Outcome, outcome, split_or_stop
from treestep.teach.practice.stories import STORIES, Story
from treestep.teach.practice.thresholds import thresholds
from treestep.trees.criterion import CRITERIA, ENTROPY, GINI, SQUARED_ERROR
from treestep.trees.node import Node
from treestep.trees.tree import Tree

MOST_VARIANTS = 40
MEASURES = {  # that invented tables are offered with
    key: "regression" if c is SQUARED_ERROR else c.name
    for key, c in CRITERIA.items()
    if key not in ("gain_ratio", "misclassification")
}
Variant = tuple[Exercise, ...]
Draw = Callable[[int], Tree]  # a new root with about so many rows

_POSE = {
    Skill.IMPURITY: leaf_impurity,
    Skill.WEIGHTED: weighted_impurity,
    Skill.THRESHOLDS: thresholds,
    Skill.BEST: best_split,
    Skill.STOP: split_or_stop,
    Skill.CLASSIFY: classify,
    Skill.GAIN: information_gain,
    Skill.RATIO: gain_ratio,
    Skill.LINK: weakest,
}
_ROWS = {
    Skill.THRESHOLDS: (6, 9),
    Skill.BEST: (8, 11),
    Skill.STOP: (16, 24),
    Skill.CLASSIFY: (24, 32),
    Skill.LINK: (20, 32),
}
IN_BITS = Skill.GAIN, Skill.RATIO
_TABLES_A_PLAN = 25
_SAMPLES = 15  # of the user's table, for one question


def from_node(node: Node, skill: Skill, number: int = 1) -> Exercise:
    """The node's question of this number, from 1. UnfitError says why there is none."""
    if not node.summary.n_rows:
        raise UnfitError("No training row reaches this node.", "Choose another.")
    return _POSE[skill](node, number - 1)


def next_fitting(node: Node, after: Skill) -> Skill | None:
    """Another skill that can be practised on the node."""
    skills, place = list(Skill), list(Skill).index(after)
    for skill in skills[place + 1 :] + skills[:place]:
        with suppress(UnfitError):
            return from_node(node, skill).skill
    return None


def generated(skill: Skill, seed: int | str, criterion: str = GINI.key) -> Exercise:
    """A question on an invented table, on which no two ways of working give the same answer."""
    criterion = ENTROPY.key if skill in IN_BITS else criterion
    rng = random.Random(f"{seed} {skill.name} {criterion}")
    # The questions of one seed, which make a variant, have different stories while those last.
    stories = random.Random(str(seed)).sample(STORIES, len(STORIES))
    story = stories[list(Skill).index(skill) % len(stories)]
    while True:
        draw = _invent(rng, story, skill, criterion)
        for exercise, suits in _tries(rng, skill, draw, _TABLES_A_PLAN, Counter()):
            if suits:
                return replace(exercise, story=story.about)


def from_table(tree: Tree, skill: Skill, seed: int | str) -> Exercise:
    """A question on a few of the tree's training rows. Its answers are apart if they can be."""
    rng = random.Random(f"{seed} {skill.name}")
    found, reasons = None, Counter[str]()
    for exercise, suits in _tries(rng, skill, partial(_sample, tree, rng), _SAMPLES, reasons):
        if suits or found is None or (exercise.key.apart and not found.key.apart):
            found = exercise
        if suits:
            break
    if found is None:
        raise UnfitError(
            f"Samples of your table gave no question on “{skill}”. {reasons.most_common(1)[0][0]}",
            "Choose another skill, or use invented tables.",
        )
    return found


def variants(
    source: Tree | str,
    skills: Sequence[Skill],
    count: int,
    seed: int,
    progress: Progress | None = None,
    left_out: Callable[[str], None] | None = None,
) -> list[Variant]:
    """One question a skill in each. `source` is a tree, or the criterion for invented tables.

    A skill that the table gives no question on is left out, and `left_out` is told why. A question
    depends on its seed, variant and skill alone.
    """
    if not skills:
        raise TreestepError("Choose at least one skill.")
    if not 1 <= count <= MOST_VARIANTS:
        raise TreestepError(f"The number of variants must be from 1 to {MOST_VARIANTS}.")
    pose: Callable[[Skill, str], Exercise] = (
        partial(generated, criterion=source)
        if isinstance(source, str)
        else partial(from_table, source)
    )
    made: dict[Skill, list[Exercise]] = {skill: [] for skill in Skill if skill in skills}
    for variant in range(count):
        for skill in list(made):
            try:
                made[skill].append(pose(skill, f"{seed}.{variant}"))
            except UnfitError as error:
                if len(made) == 1:
                    raise
                if left_out:
                    left_out(error.reason)
                del made[skill]
        if progress:
            progress((variant + 1) / count)
    return list(zip(*made.values(), strict=True))


def repeats(made: list[Variant]) -> int:
    """How many questions are the same as an earlier one, as on a very small table."""
    questions = [(exercise.given, exercise.ask) for variant in made for exercise in variant]
    return len(questions) - len(set(questions))


def _tries(
    rng: random.Random, skill: Skill, draw: Draw, tables: int, reasons: Counter[str]
) -> Iterator[tuple[Exercise, bool]]:
    """Questions on one new table after another, each with whether it makes a good exercise.

    `reasons` counts why tables gave none.
    """
    wanted = rng.choice([*Outcome, Outcome.SPLIT, Outcome.FORBIDDEN])
    for _ in range(tables):
        tree = draw(rng.randint(*_ROWS.get(skill, (8, 13))))
        try:
            if skill is Skill.STOP:
                node, suits = _node_to_judge(tree, wanted, rng)
                exercise = from_node(node, skill)
                yield exercise, suits and exercise.key.apart
            else:
                yield from _on_the_root(tree, skill, rng)
        except UnfitError as error:
            reasons[error.reason] += 1


def _on_the_root(tree: Tree, skill: Skill, rng: random.Random) -> Iterator[tuple[Exercise, bool]]:
    if skill is Skill.CLASSIFY:
        tree = tree.restart(max_depth=rng.randint(2, 3)).grow()
    if skill is Skill.LINK:
        tree = tree.restart(max_depth=3, ccp_cost="errors").grow()
        if tree.n_leaves > links.MOST_LEAVES:  # a numeric target's leaves are seldom pure
            tree = tree.restart(max_leaf_nodes=links.MOST_LEAVES - 1).grow()
    start = rng.randrange(1000)
    if skill in (Skill.CLASSIFY, Skill.LINK) and tree.n_leaves == 1:
        raise UnfitError("No split of so few rows helps, so they grow no tree.")
    for number in range(start + 1, start + 4):
        exercise = from_node(tree.node(), skill, number)
        trivial = isinstance(exercise.key, NumberKey) and not exercise.key.right.value
        trivial |= skill is Skill.CLASSIFY and tree.n_leaves < 3
        trivial |= skill is Skill.LINK and tree.n_leaves < 4
        yield exercise, exercise.key.apart and not trivial


def _node_to_judge(root: Tree, wanted: Outcome, rng: random.Random) -> tuple[Node, bool]:
    """A small node with the wanted outcome, under one stopping rule or none."""
    rule, low, high = rng.choice(
        [("max_depth", 1, 3), ("min_samples_split", 5, 10), ("min_samples_leaf", 2, 5)]
    )
    limits: dict[str, Any] = {rule: rng.randint(low, high)} if rng.random() < 0.8 else {}
    tree = root.restart(**limits).grow()
    nodes = [node for node in tree.walk() if node.summary.n_rows >= 4 and givens.is_small(node)]
    rng.shuffle(nodes)
    for node in nodes:
        if (outcome(node) if node.is_leaf else Outcome.SPLIT) is wanted and node.ranking():
            return node, True
    return nodes[0] if nodes else min(tree.walk(), key=lambda n: n.summary.n_rows), False


def _invent(rng: random.Random, story: Story, skill: Skill, criterion: str) -> Draw:
    """Columns and blanks are settled first, or else those that suit easily would prevail."""
    width = {Skill.BEST: 3, Skill.CLASSIFY: 4, Skill.STOP: 2, Skill.LINK: 4}.get(skill, 1)
    columns = rng.sample(story.columns, width)
    if skill is Skill.THRESHOLDS:
        kind = rng.choice([Kind.NUMBER] * 4 + [Kind.RANKED, Kind.CATEGORY])
        columns = [c for c in story.columns if c.kind is kind and len(c.values) > 2]
    if multiway := skill in IN_BITS:
        columns = [rng.choice([c for c in story.columns if c.kind is not Kind.NUMBER][1:])]
    blanks = skill in (Skill.WEIGHTED, Skill.CLASSIFY) and rng.random() < 0.4
    missing = "skip" if rng.random() < 0.75 else "best_side"
    regression = CRITERIA[criterion].numeric

    def draw(rows: int) -> Tree:
        rows = rows - 2 if regression else rows + blanks  # squared errors take longer by hand
        frame = story.table(rng, columns, rows, regression, blanks)
        *features, target = frame.columns
        return Tree(
            frame, target, features, criterion=criterion, missing=missing, multiway=multiway
        )

    return draw


def _sample(tree: Tree, rng: random.Random, rows: int) -> Tree:
    """Some rows and up to three features, scored as the tree scores them."""
    data, settings = tree.data, tree.settings
    rows = min(rows, max(len(data.rows) - rng.randint(0, 2), min(len(data.rows), 4)))
    places = data.rows[rng.sample(range(len(data.rows)), rows)]
    features = rng.sample(tree.features, min(3, len(tree.features)))
    names = [*features, data.target, *filter(None, [data.weight_column])]
    return Tree(
        data.frame.iloc[places][names].apply(_short),
        data.target,
        features,
        weight=data.weight_column,
        criterion=settings.criterion,
        missing=settings.missing,
        multiway=settings.multiway,
    )


def _short(column: pd.Series) -> pd.Series:
    """Numbers too long for work by hand, such as logarithms, keep three digits of their range."""
    if column.dtype.kind != "f" or all(float(f"{x:.6g}") == x for x in column.dropna()):
        return column
    size = (column.max() / 2 - column.min() / 2) or column.abs().max()
    digits = 2 - math.floor(math.log10(size))
    return column.map(partial(round, ndigits=digits)) if size < 1e100 else column
