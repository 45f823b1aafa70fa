"""Sentences that say what a split did and why a leaf is a leaf. All are plain text."""

from collections import Counter

import numpy as np

from treestep.base.wording import apart, clipped, count, counted, listed, number, quoted
from treestep.explain import phrases
from treestep.explain.arithmetic import held_back, keeps_prediction
from treestep.explain.choice import of_the_model
from treestep.explain.phrases import is_tied, prediction, score, tie_rule
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.question import ALL_SETS_UP_TO
from treestep.trees.settings import Stop, in_rows
from treestep.trees.survey import has_empty_leaf, heuristic_features, mixed_leaves
from treestep.trees.tree import Tree

_EXAMINED = 12  # leaves whose reason is looked up for one sentence
_TIED = "It is tied; growth gives a tie to the earlier column, then the lower threshold."


def because(tree: Tree, stop: Stop) -> str:
    """A clause that can follow "This node is a leaf because"."""
    impurity, value = tree.settings.measure.name, getattr(tree.settings, stop, None)
    alike = "has the same value" if tree.data.regression else "is of one class"
    rows = "lines of the table" if tree.data.weight_column else "rows"
    if stop in (Stop.MIN_SAMPLES_SPLIT, Stop.MIN_SAMPLES_LEAF) and isinstance(value, float):
        value = f"{value}, a share that comes to {in_rows(value, len(tree.data.rows)):,}"
    skipping = ", as blanks are skipped" if tree.settings.missing == "skip" else ""
    return {
        Stop.EMPTY: "no training row reaches it",
        Stop.PURE: f"every row in it {alike}",
        Stop.NO_CANDIDATES: f"no feature tells its rows apart{skipping}",
        Stop.NO_GAIN: f"no split lowers its {impurity}",
        Stop.MAX_DEPTH: f"it is at max_depth = {value}",
        Stop.MIN_SAMPLES_SPLIT: f"it has fewer {rows} than min_samples_split = {value}",
        Stop.MIN_SAMPLES_LEAF: f"a child would have fewer {rows} than min_samples_leaf = {value}",
        Stop.MIN_WEIGHT_FRACTION_LEAF: (
            f"a child would have a smaller share than min_weight_fraction_leaf = {value}"
        ),
        Stop.MIN_IMPURITY_DECREASE: (
            f"its gain, times its share of the rows, is below min_impurity_decrease = {value}"
        ),
        Stop.MAX_LEAF_NODES: f"other splits use up max_leaf_nodes = {value}",
        Stop.CCP_ALPHA: f"pruning at ccp_alpha = {value} removes the branch below it",
        Stop.MIN_CASES: (
            "no split that would help leaves enough rows in two branches, under min_cases = "
            f"{count(tree.settings.min_cases)}"
        ),
        Stop.THRESHOLD_PENALTY: "no threshold gains more than the penalty for choosing it",
        Stop.CONFIDENCE: f"pruning at confidence = {value} removed the branch below it",
        Stop.BELOW_AVERAGE: "the gain is below the candidates' average",
        Stop.OUTGAINED: "another question on the column gains more",
    }[stop]


def verdict(node: Node) -> str:
    """Why a leaf is one; nothing for a node that is split or still can be."""
    if node.stop is None:
        return ""
    tree, reason = node.tree, because(node.tree, node.stop)
    if node.stop is Stop.PURE and np.count_nonzero(node.summary.value) > 1:
        reason = "one class has all but a negligible share of its weight"
    elif node.stop is Stop.PURE and np.ptp(tree.data.y[node.rows]):
        reason = "its values differ by too little for their squares to be measured"
    text = f"This is a leaf because {reason}. It predicts {prediction(node)}"
    text += ", as its parent does" * (node.stop is Stop.EMPTY)
    if is_tied(node):
        text += f": the classes are tied, and {tie_rule(node)}"
    if node.stop is Stop.NO_GAIN:
        text += ". Growth looks only one step ahead, so a split by hand may still open the way"
    return f"{text}."


def caveat(node: Node) -> str:
    """Where the ranking at this node may have missed the best set of levels."""
    if not (features := heuristic_features(node)):
        return ""
    return (
        f"With over {ALL_SETS_UP_TO} levels in {listed([quoted(name) for name in features])}, only "
        "some sets of levels are tried here: a heuristic, which may miss the very best."
    )


def passed_over(node: Node) -> str:
    """Why the best candidate at a node is not the one with the highest gain ratio, if it is not."""
    ranking = node.ranking()
    if not node.tree.settings.measure.by_ratio or not ranking or ranking[0].forbidden_by:
        return ""
    rival = max(ranking, key=lambda candidate: candidate.gain_ratio)
    if rival.gain_ratio <= ranking[0].gain_ratio + rival.tie or not rival.forbidden_by:
        return ""
    its, own = apart(rival.gain_ratio, ranking[0].gain_ratio)
    return (
        f"“{clipped(str(rival.question), 80)}” has a higher gain ratio, {its} against {own}, but "
        f"{held_back(node.tree, rival) or because(node.tree, rival.forbidden_by)}."
    )


def how_it_chooses(tree: Tree) -> str:
    """Words that can follow "each leaf is split by its"."""
    settings = tree.settings
    if settings.measure.by_ratio:
        return "best gain ratio"
    if settings.missing == "skip" or settings.has_final:
        return "best question"
    return f"lowest weighted {settings.measure.name}"


def whereabouts(node: Node) -> str:
    """A heading for the candidates at a node."""
    return f"Candidates at {f'depth {node.depth:,}' if node.depth else 'the root'}"


def appraise(node: Node, trial: Candidate) -> str:
    """How a question of the user's own compares with the best."""
    tree, best = node.tree, _best(node)
    own, its = apart(trial.weighted_impurity, (best or trial).weighted_impurity)
    text = f"“{clipped(str(trial.question), 80)}” has weighted {tree.settings.measure.name} "
    if best is None:
        text += f"{own}."
    elif tree.settings.has_final:
        text += f"{own}. {_in_final(tree, trial, best)}"
    elif _same_rows(trial, best):
        text += f"{own}; the best here has {its}."
    else:
        text += f"{own}. {_by_improve(trial, best)}"
    rule = trial.forbidden_by
    forbidden = f" It is forbidden: {because(tree, rule)}." if rule and rule.binds_by_hand else ""
    return text + forbidden


def status(tree: Tree, named: bool = False) -> str:
    """The size of the tree and its scores. If `named`, ID3 and C4.5 say so first."""
    scored = "{} on {} rows" if tree.data.regression else "{} of {} rows right"
    algorithm = tree.settings.algorithm or ""
    parts = [
        *[algorithm.upper()] * (named and algorithm in ("id3", "c4.5")),
        f"depth {tree.depth:,}",
        counted(tree.n_leaves, "leaf", "leaves"),
        scored.format(score(tree, tree.train_score), "training"),
    ]
    if tree.held_out_score is not None:
        parts.append(scored.format(score(tree, tree.held_out_score), "held-out"))
    return " · ".join(parts)


def tell_split(node: Node, before: Node) -> str:
    """What a node's question did to it, as it was `before`."""
    assert node.question is not None
    trial, best = before.trial(node.question), _best(before)
    noun = phrases.row(node.tree)
    text = f"Split {counted(node.summary.n, noun)} by “{clipped(str(node.question), 80)}”"
    if by_the_model := of_the_model(node):
        return f"{text}. {by_the_model}"
    if not trial.gain:
        return f"{text}, by hand. It gains nothing by itself, but its children may."
    start, own, its = apart(
        trial.known.impurity, trial.weighted_impurity, (best or trial).weighted_impurity
    )
    change = f"{node.tree.settings.measure.name} falls from {start} to {own}"
    if trial.known.n_rows < trial.node.n_rows:
        change += f" among the {counted(trial.known.n, noun)} with a value"
    if best and node.tree.settings.has_final:
        if trial.question != best.question or best.forbidden_by:
            return f"{text}, by hand: {change}. {_in_final(node.tree, trial, best)}"
        name, merit = _merit(node.tree, trial)
        text += f", the best candidate: {change}, and its {name} is {number(merit)}."
        return " ".join(filter(None, [text, _TIED * best.tied, passed_over(before)]))
    tie = 2 * trial.tie * trial.node.n
    if best is None or trial.improve > best.improve + tie:  # a question that growth does not try
        return f"{text}, by hand: {change}."
    if trial.improve < best.improve - tie:
        rival = f"The best candidate, “{clipped(str(best.question), 80)}”, reaches {its}."
        comparison = rival if _same_rows(trial, best) else _by_improve(trial, best)
        return f"{text}, by hand: {change}. {comparison}"
    text += f", the best candidate: {change}."
    if best.tied:
        text += f" {_TIED}"
    if keeps_prediction(node.tree, trial):
        text += " Purity rose although the prediction did not change."
    return text


def _best(node: Node) -> Candidate | None:
    """If blanks are skipped there may be none, though "is missing" can still be asked."""
    return next(iter(node.ranking()), None)


def _same_rows(trial: Candidate, best: Candidate) -> bool:
    """Weighted impurities can be compared only if no rows were skipped."""
    return trial.question.blanks != "stay" and best.question.blanks != "stay"


def _merit(tree: Tree, trial: Candidate) -> tuple[str, float]:
    """What decides a final."""
    if tree.settings.measure.by_ratio:
        return "gain ratio", trial.gain_ratio
    return "net gain", trial.net_gain


def _in_final(tree: Tree, trial: Candidate, best: Candidate) -> str:
    (name, merit), reason = _merit(tree, trial), held_back(tree, trial)
    own, its = apart(merit, _merit(tree, best)[1])
    text = f"Its {name} is {own}"
    if trial.question != best.question and not best.forbidden_by:
        text += f", against {its} for the best candidate, “{clipped(str(best.question), 80)}”"
    return f"{text}. Growth passes it over: {reason}." if reason else f"{text}."


def _by_improve(trial: Candidate, best: Candidate) -> str:
    own, its = apart(trial.improve, best.improve)
    return (
        f"As blanks are skipped, rows known × gain decides: {own}, against {its} for the best "
        f"candidate, “{clipped(str(best.question), 80)}”."
    )


def why_leaves(tree: Tree) -> str:
    """Why growth has stopped."""
    if tree.n_leaves == 1:
        return verdict(tree.node()).replace("This is", "The root is", 1)
    leaves, mixed = f"{tree.n_leaves:,} leaves", mixed_leaves(tree)
    if not mixed:
        return f"All {leaves} are pure{' or without rows' * has_empty_leaf(tree)}."
    text = f"{len(mixed):,} of the {leaves} {'is' if len(mixed) == 1 else 'are'} mixed"
    reasons = Counter(leaf.stop for leaf in mixed[:_EXAMINED])
    stop = reasons.most_common(1)[0][0]
    if stop is None:
        return f"{text}."
    which = "it" if len(mixed) == 1 else "each" if reasons[stop] == len(mixed) else "one"
    return f"{text}; {which} stops because {because(tree, stop)}. Select a leaf for its reason."
