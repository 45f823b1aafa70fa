"""Questions on information gain and gain ratio. Both are in bits, whatever the tree's measure."""

from collections.abc import Callable
from functools import partial

from treestep.base.wording import count
from treestep.draw import blackboard
from treestep.explain import arithmetic
from treestep.teach.judge import Result
from treestep.teach.practice import by_hand, givens, nodes
from treestep.teach.practice.by_hand import Habit
from treestep.teach.practice.exercise import Exercise, NumberKey, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.candidate import Candidate
from treestep.trees.criterion import ENTROPY, GAIN_RATIO, GINI
from treestep.trees.node import Node

_GAIN = (
    f"Entropy is {ENTROPY.formula}. The gain is the node's entropy, less that of each branch "
    "times the branch's share of the rows."
)


def information_gain(node: Node, turn: int) -> Exercise:
    node = _in_bits(node)
    trial = _trial(node, turn)
    gain = partial(by_hand.gain, ENTROPY, trial)
    ways: dict[Mistake, Callable[[Habit], float]] = {
        Mistake.NOT_SUBTRACTED: partial(
            by_hand.weighted, ENTROPY, trial.children, trial.known.n, None
        ),
        Mistake.BACKWARDS: lambda habit: 0 - gain(None, habit),
        Mistake.OTHER_MEASURE: partial(by_hand.gain, GINI, trial, None),
    }
    ways |= {
        m: partial(gain, m) for m in (Mistake.UNWEIGHTED, Mistake.NATURAL_LOG, Mistake.LOG_TEN)
    }
    slips = tuple((mistake, by_hand.result(way)) for mistake, way in ways.items())
    return Exercise(
        Skill.GAIN,
        givens.evidence(node, [trial]),
        f"By entropy, in bits, what is the information gain of {_split(trial)}?",
        NumberKey(by_hand.result(partial(gain, None), trial.gain), slips),
        _GAIN,
        _solution(node, trial),
    )


def gain_ratio(node: Node, turn: int) -> Exercise:
    penalised = node.tree.settings.penalises
    node = _in_bits(node).under(criterion=GAIN_RATIO.key)
    trial = _trial(node, turn)
    gain = partial(by_hand.gain, ENTROPY, trial, None)
    information = partial(by_hand.split_information, trial)

    def ratio(habit: Habit) -> float:
        below = information(habit)
        return gain(habit) / below if below else 0.0

    slips = [
        (Mistake.GAIN_ALONE, by_hand.result(gain, trial.gain)),
        (Mistake.INFORMATION_ALONE, by_hand.result(information, trial.split_information)),
    ]
    if trial.gain:
        slips += [
            (Mistake.UPSIDE_DOWN, Result(1 / trial.gain_ratio)),
            (Mistake.BY_NODE_ENTROPY, Result(trial.gain / trial.node.impurity)),
            (Mistake.BY_BRANCHES, Result(trial.gain / len(trial.sizes))),
        ]
    shares = ", ".join(f"{count(size)}/{count(trial.known.n)}" for size in trial.sizes if size)
    return Exercise(
        Skill.RATIO,
        givens.evidence(node, [trial]),
        f"With entropy in bits, what is the gain ratio of {_split(trial)}?"
        + " Leave out the penalty on thresholds." * (penalised and not trial.question.branches),
        NumberKey(by_hand.result(ratio, trial.gain_ratio), tuple(slips)),
        f"{_GAIN} Divide it by the split information: the entropy of those shares, {shares}.",
        _solution(node, trial),
    )


def _in_bits(node: Node) -> Node:
    """The same rows, under plain entropy."""
    if node.tree.data.regression:
        raise UnfitError("Entropy needs classes, and your tree predicts a number.")
    if not node.summary.impurity:
        raise UnfitError("This node is pure, so no question gains anything.")
    return nodes.alone(node, criterion=ENTROPY.key, min_cases=0, threshold_penalty=False)


def _trial(node: Node, turn: int) -> Candidate:
    """Courses disagree on what skipped blanks do to a gain."""
    whole = [c for c in nodes.candidates_at(node) if c.question.blanks != "stay"]
    if not whole:
        raise UnfitError("Every question here skips some blanks.", "Choose a node without blanks.")
    return node.trial(whole[turn % len(whole)].question)


def _split(trial: Candidate) -> str:
    fans = ", with a branch for each level" * bool(trial.question.branches)
    return f"the split {givens.named(trial.question)}{fans}"


def _solution(node: Node, trial: Candidate) -> str:
    tree = node.tree
    lines = [
        arithmetic.Line(f"{title}: {line.name}", line.working, line.result)
        for title, group in [("The node", trial.node), *arithmetic.titled(trial)]
        if group.n_rows and (line := arithmetic.impurity_line(tree, group))
    ]
    lines += [arithmetic.weighted_line(tree, trial), arithmetic.gain_line(trial)]
    return blackboard.lines_html([*lines, *arithmetic.final_lines(tree, trial)])
