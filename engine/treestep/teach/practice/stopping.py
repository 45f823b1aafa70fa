"""The question of whether a node is split, and if not, why."""

from dataclasses import replace
from enum import Enum, auto

from treestep.base.wording import count
from treestep.draw import blackboard
from treestep.explain import arithmetic, narration
from treestep.teach.practice import givens, nodes
from treestep.teach.practice.exercise import ChoiceKey, Exercise, Option, Skill, UnfitError
from treestep.teach.practice.mistakes import Mistake
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Settings, Stop, in_rows

_RULES = (
    Stop.MAX_DEPTH,
    Stop.MIN_SAMPLES_SPLIT,
    Stop.MIN_SAMPLES_LEAF,
    Stop.MIN_WEIGHT_FRACTION_LEAF,
    Stop.MIN_IMPURITY_DECREASE,
    Stop.MIN_CASES,
)


class Outcome(Enum):
    """Exactly one is true of a node."""

    SPLIT = auto()
    PURE = auto()
    NO_GAIN = auto()
    FORBIDDEN = auto()


def outcome(node: Node) -> Outcome:
    """Of a leaf."""
    if node.stop is None:
        return Outcome.SPLIT
    if node.stop is Stop.PURE:
        return Outcome.PURE
    best = _best(node)
    return Outcome.FORBIDDEN if best and best.gain else Outcome.NO_GAIN


def split_or_stop(node: Node, turn: int) -> Exercise:
    """A node has one such question, whatever the `turn`."""
    if not node.is_leaf:
        node = node.tree.collapse(node.path).node(node.path)
    if node.stop is Stop.CONFIDENCE:  # the question is on growth, which comes before pruning
        if node.tree.settings.looks_ahead:
            raise UnfitError("Pruning made this node a leaf, and not a rule of growth.")
        node = nodes.alone(node)
    if node.stop in (Stop.CCP_ALPHA, Stop.MAX_LEAF_NODES):
        raise UnfitError(
            f"Whether this node is split depends on the rest of the tree, through {node.stop}."
        )
    tree, name, best, truth = node.tree, node.tree.settings.measure.name, _best(node), outcome(node)
    trials = [node.trial(best.question)] if best else []
    texts = {
        Outcome.SPLIT: "Split it",
        Outcome.PURE: "Stop: it is pure",
        Outcome.NO_GAIN: f"Stop: it is mixed, but no question lowers its {name}",
        Outcome.FORBIDDEN: f"Stop: a question lowers its {name}, but a setting forbids the split",
    }
    slips = _slips(node, truth, trials)
    options = tuple(
        Option(text, True)
        if answer is truth
        else Option(text, False, slips.get(answer, ()), _objection(node, answer, truth))
        for answer, text in texts.items()
    )
    if node.stop:
        reason: Stop = node.stop
        if best and truth is not Outcome.PURE:  # of the question shown
            reason = (best.forbidden_by or reason) if best.gain else Stop.NO_GAIN
        verdict = f"Stop, because {narration.because(tree, reason)}."
    else:
        verdict = f"Split, because the {name} falls and no setting forbids it."
    working = "".join(blackboard.split_html(tree, t) for t in trials if truth is not Outcome.PURE)
    return Exercise(
        Skill.STOP,
        givens.evidence(node, trials) + givens.paragraph(_situation(node, best)),
        f"By {givens.measure(node)}, is this node split, or does growth stop here?",
        ChoiceKey(options),
        f"Is there more than one {'value' if tree.data.regression else 'class'}? Is the weighted "
        f"{name} of the children below the node's own? Does every setting allow the split?",
        givens.paragraph(verdict) + working,
    )


def _best(node: Node) -> Candidate | None:
    """The one that growth would take. If that gains nothing, one that gains and is barred."""
    settings, best = node.tree.settings, next(iter(node.ranking()), None)
    if best and not best.gain and (settings.limits_leaves or settings.penalises):
        others = node.ranking(every=True) if node.summary.impurity else []
        return next((c for c in others if c.gain), best)
    return best


def _in_force(node: Node) -> list[Stop]:
    return [r for r in _RULES if getattr(node.tree.settings, r) != getattr(Settings(), r)]


def _situation(node: Node, best: Candidate | None) -> str:
    """The same words must hold of a question that is allowed and of one that is not."""
    tree, rules = node.tree, _in_force(node)
    penalty = givens.penalties(node, [best] if best else [])
    words = ["No column tells these rows apart."]
    if best:
        words = [
            f"Judge by the question {givens.named(best.question)}.",
            f"If it does not lower the {tree.settings.measure.name}, no question does.",
        ]
        words += ["If a setting forbids it, growth takes no other."] * bool(rules or penalty)
    settings = [f"{rule} = {_setting(node, rule)}" for rule in rules]
    settings += ["threshold_penalty"] * bool(penalty)
    listed = ", ".join(settings)
    words.append(f"Settings: {listed}." if listed else "No setting limits this node.")
    if Stop.MAX_DEPTH in rules:
        words.append(f"The node is at depth {node.depth}.")
    if {Stop.MIN_IMPURITY_DECREASE, Stop.MIN_WEIGHT_FRACTION_LEAF} & set(rules):
        words.append(f"The root has {count(tree.node().summary.n)} rows.")
    if best and Stop.MIN_CASES in rules:
        words.append(f"Under min_cases, {_least_cases(node, best)}.")
    words += [penalty, "Some gain must be left."] * bool(penalty)
    words += ["Leave pruning aside."] * (tree.settings.confidence is not None)
    return " ".join(words)


def _least_cases(node: Node, best: Candidate) -> str:
    return arithmetic.held_back(node.tree, replace(best, forbidden_by=Stop.MIN_CASES))


def _setting(node: Node, rule: Stop) -> float:
    value: float = getattr(node.tree.settings, rule)
    in_shares = rule in (Stop.MIN_SAMPLES_SPLIT, Stop.MIN_SAMPLES_LEAF)
    return in_rows(value, len(node.tree.data.rows)) if in_shares else value


def _slips(
    node: Node, truth: Outcome, trials: list[Candidate]
) -> dict[Outcome, tuple[Mistake, ...]]:
    if truth is Outcome.FORBIDDEN:
        return {Outcome.SPLIT: (Mistake.IGNORED_SETTING,)}
    if truth is Outcome.NO_GAIN:
        return {Outcome.SPLIT: (Mistake.MIXED_SO_SPLIT,)}
    slips: dict[Outcome, tuple[Mistake, ...]] = {}
    if truth is Outcome.SPLIT:
        data, children = node.tree.data, [child for child in trials[0].children if child.n_rows]
        if not data.regression and len({data.majority(child.value) for child in children}) == 1:
            slips[Outcome.NO_GAIN] = (Mistake.SAME_PREDICTION,)
        at_limit = {
            Stop.MAX_DEPTH: node.depth + 1,
            Stop.MIN_SAMPLES_SPLIT: node.summary.n_rows,
            Stop.MIN_SAMPLES_LEAF: min(child.n_rows for child in children),
            Stop.MIN_CASES: sorted(child.n for child in children)[-2],
        }
        if any(at_limit.get(rule) == _setting(node, rule) for rule in _in_force(node)):
            slips[Outcome.FORBIDDEN] = (Mistake.MISREAD_SETTING,)
    return slips


def _objection(node: Node, answer: Outcome, truth: Outcome) -> str:
    name, target = node.tree.settings.measure.name, node.tree.data.target
    if answer is Outcome.PURE:
        return f"A pure node has the same “{target}” in every row."
    if truth is Outcome.PURE:
        return f"Look at “{target}” first. How low is the node's {name} already?"
    if answer is Outcome.FORBIDDEN and truth is Outcome.SPLIT:
        return "Check each setting against the node: which one would forbid it?"
    return f"Compare the node's {name} with the weighted {name} of the children."
