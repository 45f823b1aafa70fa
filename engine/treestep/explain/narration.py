"""Sentences that say what a step did and why a leaf is a leaf. All are plain text."""

from collections import Counter

import numpy as np

from treestep.base.wording import (
    apart,
    clipped,
    counted,
    impurity_name,
    listed,
    prediction,
    quoted,
    score,
)
from treestep.explain.arithmetic import keeps_prediction
from treestep.session.work import Collapse, GrowLevel, Split, Step, Work
from treestep.trees.model import Model
from treestep.trees.node import Node
from treestep.trees.ranking import Candidate
from treestep.trees.settings import Stop, in_rows
from treestep.trees.subsets import ALL_SETS_UP_TO
from treestep.trees.trial import Trial

_EXAMINED = 12  # leaves whose reason is looked up for one sentence


def because(tree: Model, stop: Stop) -> str:
    """A clause that can follow "This node is a leaf because"."""
    impurity, value = impurity_name(tree), getattr(tree.settings, stop, None)
    alike = "has the same value" if tree.data.regression else "is of one class"
    rows = "lines of the table" if tree.data.weight_column else "rows"
    if stop in (Stop.MIN_SAMPLES_SPLIT, Stop.MIN_SAMPLES_LEAF) and isinstance(value, float):
        value = f"{value}, a share that comes to {in_rows(value, len(tree.data.rows)):,}"
    skipping = ", as blanks are skipped" if _skips(tree) else ""
    return {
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
    }[stop]


def verdict(node: Node) -> str:
    """Why a leaf is one; nothing for a node that is split or still can be."""
    if node.stop is None:
        return ""
    tree, summary = node.tree, node.summary
    counts, reason = np.array(summary.value), because(tree, node.stop)
    if node.stop is Stop.PURE and np.count_nonzero(counts) > 1:
        reason = "one class has all but a negligible share of its weight"
    elif node.stop is Stop.PURE and np.ptp(tree.data.y[node.rows]):
        reason = "its values differ by too little for their squares to be measured"
    text = f"This is a leaf because {reason}. It predicts {prediction(node)}"
    if not tree.data.regression and np.isclose(counts, counts.max(), 1e-12, 0).sum() > 1:
        text += ": the classes are tied, and a tie goes to the first in sorted order"
    if node.stop is Stop.NO_GAIN:
        text += ". Growth looks only one step ahead, so a split by hand may still open the way"
    return f"{text}."


def caveat(node: Node) -> str:
    """Where the ranking at this node may have missed the best set of levels."""
    if not (features := node.heuristic_features):
        return ""
    return (
        f"With over {ALL_SETS_UP_TO} levels in {listed([quoted(name) for name in features])}, only "
        "some sets of levels are tried here: a heuristic, which may miss the very best."
    )


def whereabouts(node: Node) -> str:
    """A heading for the candidates at a node."""
    return f"Candidates at {f'depth {node.depth:,}' if node.depth else 'the root'}"


def appraise(node: Node, trial: Trial) -> str:
    """How a question of the user's own compares with the best."""
    tree, best = node.tree, _best(node)
    own, its = apart(trial.weighted_impurity, (best or trial).weighted_impurity)
    text = f"“{clipped(str(trial.question), 80)}” has weighted {impurity_name(tree)} "
    if best is None:
        text += f"{own}."
    elif _same_rows(trial, best):
        text += f"{own}; the best here has {its}."
    else:
        text += f"{own}. {_by_improve(trial, best)}"
    rule = node.rule_against(trial)
    forbidden = f" It is forbidden: {because(tree, rule)}." if rule and rule.binds_by_hand else ""
    return text + forbidden


def status(tree: Model) -> str:
    """The size of the tree and its scores."""
    of = "on" if tree.data.regression else "of"
    parts = [
        f"depth {tree.depth:,}",
        counted(tree.n_leaves, "leaf", "leaves"),
        f"{score(tree, tree.train_score)} {of} training rows",
    ]
    if tree.held_out_score is not None:
        parts.append(f"{score(tree, tree.held_out_score)} {of} held-out rows")
    return " · ".join(parts)


def introduce(work: Work) -> str:
    """What to make of the screen before any step."""
    data, impurity = work.tree.data, impurity_name(work.tree)
    text = (
        f"{clipped(work.table.name, 40)}: predict {clipped(data.target, 40)} from "
        f"{counted(len(data.features), 'column')}. "
    )
    if data.n_without_target:
        text += f"Left out for having no target: {counted(data.n_without_target, 'row')}. "
    meaning = "the error of predicting the mean" if data.regression else "how mixed the rows are"
    return f"{text}The question that leaves the lowest {impurity} ({meaning}) wins."


def narrate(before: Work, step: Step, after: Work) -> str:
    """What the step did, and why."""
    old, new = before.tree, after.tree
    if isinstance(step, Split):
        return _split(Node(new, new.nodes.find(step.path)), old.node(step.path))
    if isinstance(step, Collapse):
        gone = counted(old.n_leaves - new.n_leaves, "split")
        return f"Collapsed the node into a leaf, which removed {gone}."
    added = new.n_leaves - old.n_leaves
    if not added:
        return f"Nothing grew. {_why_leaves(new)}"
    if not isinstance(step, GrowLevel):
        return (
            f"Made {counted(added, 'more split')}, down to depth {new.depth:,}. {_why_leaves(new)}"
        )
    parents = [Node(new, int(i)) for i in new.nodes.parent[len(old.nodes) :: 2][:3]]
    if added == 1:
        return _split(parents[0], old.node(parents[0].path))
    questions = listed([f"“{clipped(str(node.question), 60)}”" for node in parents], total=added)
    best = "best question" if _skips(new) else f"lowest weighted {impurity_name(new)}"
    return f"Split {added:,} leaves, each by its {best}: {questions}."


def narrate_change(before: Work, after: Work) -> str:
    """What new settings did to the steps that had been taken."""
    if not before.steps:
        return "The settings are changed. Back restores the old ones."
    lost = len(before.steps) - len(after.steps)
    text = f"Replayed your {counted(len(before.steps), 'step')} with the new settings"
    if lost:
        text += f", except {lost:,} that can no longer be taken"
    return f"{text}. Back restores the old settings and tree."


def _split(node: Node, before: Node) -> str:
    assert node.question is not None
    trial, best = before.trial(node.question), _best(before)
    text = f"Split {counted(node.summary.n, 'row')} by “{clipped(str(node.question), 80)}”"
    if not trial.gain:
        return f"{text}, by hand. It gains nothing by itself, but its children may."
    start, own, its = apart(
        trial.known.impurity, trial.weighted_impurity, (best or trial).weighted_impurity
    )
    change = f"{impurity_name(node.tree)} falls from {start} to {own}"
    if trial.known.n_rows < trial.node.n_rows:
        change += f" among the {counted(trial.known.n, 'row')} with a value"
    tie = 2 * trial.tie * trial.node.n
    if best is None or trial.improve > best.improve + tie:  # a question that growth does not try
        return f"{text}, by hand: {change}."
    if trial.improve < best.improve - tie:
        rival = f"The best candidate, “{clipped(str(best.question), 80)}”, reaches {its}."
        comparison = rival if _same_rows(trial, best) else _by_improve(trial, best)
        return f"{text}, by hand: {change}. {comparison}"
    text += f", the best candidate: {change}."
    if best.tied:
        text += " It is tied; growth gives a tie to the earlier column, then the lower threshold."
    if keeps_prediction(node.tree, trial):
        text += " Purity rose although the prediction did not change."
    return text


def _best(node: Node) -> Candidate | None:
    """If blanks are skipped there may be none, though "is missing" can still be asked."""
    return next(iter(node.ranking()), None)


def _skips(tree: Model) -> bool:
    return tree.settings.missing == "skip"


def _same_rows(trial: Trial, best: Candidate) -> bool:
    """Weighted impurities can be compared only if no rows were skipped."""
    return trial.question.blanks != "stay" and best.question.blanks != "stay"


def _by_improve(trial: Trial, best: Candidate) -> str:
    own, its = apart(trial.improve, best.improve)
    return (
        f"As blanks are skipped, rows known × gain decides: {own}, against {its} for the best "
        f"candidate, “{clipped(str(best.question), 80)}”."
    )


def _why_leaves(tree: Model) -> str:
    leaves = np.flatnonzero(~tree.nodes.is_split)
    if len(leaves) == 1:
        return verdict(Node(tree, 0)).replace("This is", "The root is", 1)
    mixed = leaves[tree.nodes.summary.impurity[leaves] > 0]
    reasons = Counter(Node(tree, int(leaf)).stop for leaf in mixed[:_EXAMINED])
    if not len(mixed):
        return f"All {len(leaves):,} leaves are pure."
    text = (
        f"{len(mixed):,} of the {len(leaves):,} leaves {'is' if len(mixed) == 1 else 'are'} mixed"
    )
    stop = reasons.most_common(1)[0][0]
    if stop is None:
        return f"{text}."
    which = "it" if len(mixed) == 1 else "each" if reasons[stop] == len(mixed) else "one"
    return f"{text}; {which} stops because {because(tree, stop)}. Select a leaf for its reason."
