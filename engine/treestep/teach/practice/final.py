"""The best split where C4.5's final decides it: by gain ratio, or after a penalty on thresholds."""

import random
from collections.abc import Callable

from treestep.base.wording import clipped, number
from treestep.draw import blackboard
from treestep.explain import arithmetic
from treestep.teach.practice import givens, nodes
from treestep.teach.practice.exercise import ChoiceKey, Exercise, Option, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.c45 import NEARLY, gain_ratio, is_below
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Stop

_OPTIONS = 4
_CLOSE = 0.02  # what two decimals kept on the way can turn


def best_finalist(node: Node, turn: int) -> Exercise:
    node = nodes.opened(node)
    tree, by_ratio = node.tree, node.tree.settings.measure.by_ratio
    shown = _shortlist(node, random.Random(turn))
    trials = [node.trial(c.question) for c in shown]
    winner = next(c for c in shown if c.rank == 1)
    name = "gain ratio" if by_ratio else "gain, less any penalty"

    def merit(c: Candidate, gain: float | None = None) -> float:
        gain = c.net_gain if gain is None else gain
        return float(gain_ratio(gain, c.split_information)) if by_ratio else gain

    def top(score: Callable[[Candidate], float]) -> Candidate:
        return max(shown, key=lambda c: (round(score(c), 9), c.rank == 1))

    # A mistake that leads to the winner is not named: the rule that it skips decided nothing.
    picks = {}
    if by_ratio:
        picks[Mistake.HIGHEST_GAIN] = top(lambda c: c.net_gain)
        picks[Mistake.IGNORED_AVERAGE] = top(merit)
    if (unpenalised := top(lambda c: merit(c, c.net_gain + c.penalty))).penalty:
        unexplained = unpenalised is not picks.get(Mistake.IGNORED_AVERAGE)
        picks |= {Mistake.IGNORED_PENALTY: unpenalised} if unexplained else {}

    def option(c: Candidate) -> Option:
        if c.rank == 1:
            tie = "It ties for best, and a tree takes the earlier column."
            return Option(str(c.question), True, remark=tie * c.tied)
        why = arithmetic.held_back(tree, c)
        why = why or f"its {name} is {number(merit(c), 4)}, and another's is higher"
        mistakes = tuple(mistake for mistake, picked in picks.items() if picked is c)
        return Option(str(c.question), False, mistakes, f"It loses: {why}.")

    margin = min((abs(merit(c) - merit(winner)) for c in shown if c.rank != 1), default=0)
    rules = _rules(node, shown, winner.average_gain if by_ratio else None)
    return Exercise(
        Skill.BEST,
        givens.evidence(node, trials) + givens.paragraph(rules),
        f"By {name}, with entropy in bits, which of these questions is the best split?",
        ChoiceKey(tuple(map(option, shown)), close=margin < _CLOSE),
        "A question's gain is the node's entropy less the weighted entropy of its branches. "
        + "Its gain ratio is that, divided by the entropy of the branches' sizes. " * by_ratio
        + "The highest wins, of those that may.",
        _comparison(node, shown),
    )


def _shortlist(node: Node, rng: random.Random) -> list[Candidate]:
    """The winner and others, among which are those with the highest gain and the highest ratio."""
    nodes.candidates_at(node)  # says why, if there is none
    allowed = [c for c in node.ranking() if c.forbidden_by not in nodes.TOO_SMALL]
    rest = list(filter(givens.is_narrow, allowed[1:]))
    if not rest:
        raise UnfitError("Fewer than two columns offer a question here, so C4.5 has no choice.")
    if not givens.is_narrow(winner := allowed[0]):
        raise givens.too_wide()
    if not winner.gain or winner.forbidden_by is Stop.THRESHOLD_PENALTY:
        raise UnfitError("No question gains anything here by C4.5's rules, so none is best.")
    rng.shuffle(rest)
    tempting = max(rest, key=lambda c: c.net_gain), max(rest, key=lambda c: c.gain_ratio)
    chosen = list(dict.fromkeys([winner, *tempting, *rest]))[:_OPTIONS]
    rng.shuffle(chosen)
    return chosen


def _rules(node: Node, shown: list[Candidate], average: float | None) -> str:
    rules = ["Each question has the highest gain that its column offers."]
    if any(c.question.blanks == "stay" for c in shown):
        rules.append("The gain on the rows known is multiplied by their share of the node.")
        rules += ["In split information, the blanks are one more branch."] * (average is not None)
    rules.append(givens.penalties(node, shown))
    if average is not None:
        rules.append(f"To win, it needs at least the columns' average gain, {number(average, 4)}.")
        spared = any(c.net_gain < average and not is_below(c.net_gain, average) for c in shown)
        rules += [f"It may fall short by {NEARLY}."] * spared
    return " ".join(filter(None, rules))


def _comparison(node: Node, shown: list[Candidate]) -> str:
    def working(c: Candidate) -> str:
        tree, trial = node.tree, node.trial(c.question)
        lines = [arithmetic.weighted_line(tree, trial), arithmetic.gain_line(trial)]
        why = arithmetic.held_back(tree, c)
        return blackboard.lines_html(
            [*lines, *arithmetic.final_lines(tree, trial)],
            f"{clipped(str(c.question), 300)}{' (best)' * (c.rank == 1)}",
            f"It cannot win: {why}." * bool(why),
        )

    return "".join(map(working, shown))
