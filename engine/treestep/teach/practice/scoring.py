"""Questions on scores: a leaf's impurity, a split's weighted impurity, and the best split.

Each takes a node and a `turn`, which picks among the questions that the node can give.
"""

import random
from dataclasses import replace
from functools import partial

from treestep.base.wording import count, listed, number
from treestep.draw import blackboard
from treestep.explain import arithmetic
from treestep.teach.answers import last_place
from treestep.teach.judge import Result
from treestep.teach.practice import by_hand, givens, nodes
from treestep.teach.practice.exercise import (
    ChoiceKey,
    Exercise,
    NumberKey,
    Option,
    Skill,
    UnfitError,
)
from treestep.teach.practice.final import best_finalist
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.candidate import Candidate
from treestep.trees.criterion import Criterion
from treestep.trees.node import Node
from treestep.trees.question import Blanks
from treestep.trees.summary import Summary

_OPTIONS = 4


def leaf_impurity(node: Node, turn: int) -> Exercise:
    """The node itself, or a child of one of its candidates."""
    tree, criterion, name = node.tree, node.tree.settings.measure, givens.measure(node)
    candidates = filter(givens.is_narrow, node.ranking()[: nodes.CONSIDERED] if turn else [])
    leaves = [(c.question, side) for c in candidates for side, n in enumerate(c.sizes) if n]
    place = turn % (1 + len(leaves)) - 1
    group, trials, others, title = node.summary, [], [], "The leaf"
    ask = f"These rows are in one leaf. What is its {name}?"
    if place >= 0:
        question, side = leaves[place]
        trials = [trial := node.trial(question)]
        title, group = arithmetic.titled(trial)[side]
        others = [child for child in trial.children if child is not group and child.n_rows]
        ask = (
            f"The rows that answer {question.answers[side]} to {givens.named(trial.question)} "
            f"form a leaf. What is its {name}?"
        )
    work = partial(by_hand.impurity, criterion)
    slips = [
        (m, by_hand.result(partial(work, group, m))) for m in by_hand.mistakes_in_a_leaf(criterion)
    ]
    slips += [(Mistake.OTHER_LEAF, by_hand.result(partial(work, g, None))) for g in others]
    return Exercise(
        Skill.IMPURITY,
        givens.evidence(node, trials),
        ask,
        NumberKey(by_hand.result(partial(work, group, None), group.impurity), tuple(slips)),
        _formula(criterion) + f" This leaf has {arithmetic.make_up(tree, group)}.",
        f'<div class="ts-sums">{blackboard.group_html(tree, group, title)}</div>',
    )


def weighted_impurity(node: Node, turn: int) -> Exercise:
    candidates = nodes.candidates_at(node)
    trial = node.trial(candidates[turn % len(candidates)].question)
    tree, criterion, name = node.tree, node.tree.settings.measure, givens.measure(node)

    def work(trial: Candidate, slip: Mistake | None = None, total: float = 0) -> partial[float]:
        total = total or trial.known.n
        return partial(by_hand.weighted, criterion, trial.children, total, slip)

    right = by_hand.result(work(trial), trial.weighted_impurity)
    swapped = [Mistake.SWAPPED_WEIGHTS] * (len(_with_rows(trial)) == 2)
    mistakes = Mistake.UNWEIGHTED, *swapped, *by_hand.mistakes_in_a_leaf(criterion)
    slips = [(mistake, by_hand.result(work(trial, mistake))) for mistake in mistakes]
    gains = tuple(trial.known.impurity - x for x in right.rounded)
    slips.append((Mistake.GAIN, Result(trial.gain, gains)))
    if trial.question.blanks == "stay":
        sides: list[Blanks] = [i for i, size in enumerate(trial.sizes) if size]
        if not trial.question.branches:
            sides = ["yes", "no"]
        ways = [work(_sending(node, trial, side)) for side in sides]
        ways.append(work(trial, total=trial.node.n))
        slips += [(Mistake.COUNTED_BLANKS, by_hand.result(way)) for way in ways]
    elif trial.n_blank and not trial.question.asks_if_missing:
        slips.append((Mistake.DROPPED_BLANKS, by_hand.result(work(_sending(node, trial, "stay")))))
    weights = [
        f"the {answer} child by {count(size)}/{count(trial.known.n)}"
        for answer, size in zip(trial.question.answers, trial.sizes, strict=True)
        if size
    ]
    return Exercise(
        Skill.WEIGHTED,
        givens.evidence(node, [trial]),
        f"What is the weighted {name} of the split {givens.named(trial.question)}?",
        NumberKey(right, tuple(slips)),
        f"{_formula(criterion)} Do that for each child. Then weight {listed(weights)}, and add.",
        blackboard.split_html(tree, trial),
    )


def best_split(node: Node, turn: int) -> Exercise:
    if node.tree.settings.has_final:
        return best_finalist(node, turn)
    node = nodes.opened(node)
    name = node.tree.settings.measure.name
    candidates = _shortlist(node, random.Random(turn))
    trials = [node.trial(c.question) for c in candidates]
    best = [c.rank == 1 for c in candidates]
    skipping = any(trial.question.blanks == "stay" for trial in trials)

    scores = [trial.weighted_impurity for trial in trials]
    picks = {
        Mistake.HIGHEST: _lowest([-score for score in scores]),
        Mistake.UNWEIGHTED: _lowest([_plain_average(trial) for trial in trials]),
    }
    if skipping and _lowest(scores) != best:
        picks[Mistake.FEW_KNOWN] = _lowest(scores)
    tie = "It ties for best, and a tree takes the earlier column, then the lower threshold."
    options = tuple(
        Option(
            str(trial.question),
            best[i],
            tuple(mistake for mistake, picked in picks.items() if picked[i]),
            tie * (sum(best) > 1)
            if best[i]
            else f"Its weighted {name} is {number(scores[i])}, and another question does better.",
        )
        for i, trial in enumerate(trials)
    )
    winner = best.index(True)
    margin = min((s for s, won in zip(scores, best, strict=True) if not won), default=0.0)
    close = margin - scores[winner] < 2 * last_place(scores[winner])
    rule = "the one with the most rows known × gain" if skipping else "the lowest"
    return Exercise(
        Skill.BEST,
        givens.evidence(node, trials),
        f"By weighted {givens.measure(node)}, which of these questions is the best split?"
        + skipping * " With blanks, the best has the most rows known × gain.",
        ChoiceKey(options, close),
        f"Work out the weighted {name} of each question, and take {rule}."
        + skipping * f" The gain is the {name} of the rows known, less the weighted {name}.",
        _comparison(node, trials, best, skipping),
    )


def _formula(criterion: Criterion) -> str:
    if criterion.numeric:
        return f"The {criterion.name} is {criterion.formula}."
    shares = "Count each class and turn the counts into shares p."
    return f"{shares} {criterion.name[:1].upper()}{criterion.name[1:]} is {criterion.formula}."


def _shortlist(node: Node, rng: random.Random) -> list[Candidate]:
    """The best, one that ties with it, the one that a plain average favours, and others."""
    allowed = [c for c in nodes.candidates_at(node) if c.forbidden_by not in nodes.TOO_SMALL]
    if len(allowed) < 2:
        raise UnfitError("This node has fewer than two questions to choose between.")
    if not allowed[0].gain:
        raise UnfitError(
            f"No question lowers this node's {node.tree.settings.measure.name}, so none is best."
        )
    # Ranks from the two rankings do not compare: all that matters here is a tie with the best.
    tie = allowed[0].tie * node.summary.n
    best, *rest = (replace(c, rank=1 + (allowed[0].improve - c.improve > tie)) for c in allowed)
    rng.shuffle(rest)
    chosen = [c for c in rest if c.rank == 1][:1]
    if givens.is_small(node):
        chosen.append(min(rest, key=lambda c: round(_plain_average(c), 9)))
    chosen += sorted(rest, key=lambda c: c.rank == 1)
    chosen = list(dict.fromkeys([best, *chosen]))[:_OPTIONS]
    rng.shuffle(chosen)
    return chosen


def _comparison(node: Node, trials: list[Candidate], best: list[bool], skipping: bool) -> str:
    name = node.tree.settings.measure.name
    fans = any(trial.question.branches for trial in trials)  # the working has their impurities
    header = ["Question", *[f"Yes: {name}", f"No: {name}"] * (not fans), f"Weighted {name}"]
    rows = []
    for trial, won in zip(trials, best, strict=True):
        line = arithmetic.weighted_line(node.tree, trial)
        cells = [f"{trial.question}{' (best)' * won}"]
        cells += [number(child.impurity) for child in trial.children if not fans]
        cells.append(f"{line.working} = {line.result}")
        improve = f"{count(trial.known.n)} × {number(trial.gain)} = {number(trial.improve)}"
        rows.append(cells + [improve] * skipping)
    return givens.grid(header + ["Rows known × gain"] * skipping, rows)


def _sending(node: Node, trial: Candidate, blanks: Blanks) -> Candidate:
    """The same question under another treatment of its blanks."""
    node = node.under(missing="skip" if blanks == "stay" else "best_side")
    return node.trial(replace(trial.question, blanks=blanks))


def _plain_average(trial: Candidate) -> float:
    return sum(child.impurity for child in _with_rows(trial)) / len(_with_rows(trial))


def _with_rows(trial: Candidate) -> list[Summary]:
    return [child for child in trial.children if child.n_rows]


def _lowest(scores: list[float]) -> list[bool]:
    return [score - min(scores) <= 1e-9 * abs(score) for score in scores]
