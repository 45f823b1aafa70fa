"""A split's score worked out as on a blackboard."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from treestep.base.wording import apart, count, counted, listed, number, quoted
from treestep.explain import phrases
from treestep.explain.phrases import mean
from treestep.trees.c45 import gain_ratio, least_side
from treestep.trees.candidate import Candidate
from treestep.trees.criterion import ENTROPY, MISCLASSIFICATION
from treestep.trees.search import weighted_impurity
from treestep.trees.settings import Stop
from treestep.trees.summary import Summary
from treestep.trees.tree import Tree


@dataclass(frozen=True)
class Line:
    """name = working = result"""

    name: str
    working: str
    result: str

    def __str__(self) -> str:
        return " = ".join(filter(None, (self.name, self.working, self.result)))


def impurity_line(tree: Tree, group: Summary) -> Line:
    n, measure = count(group.n), tree.settings.measure
    if not group.n_rows:
        return Line(measure.name, "(no rows)", number(0))
    if tree.data.regression:
        centre = _mean(tree, group).replace("-", "−")
        (total,) = rounded([group.impurity * group.n], lambda total: total / group.n, 3)
        terms = [f"({centre})" if group.value[0] < 0 else centre, total, n]
    else:
        terms = [f"{count(c)}/{n}" for c in group.value if c]
    return Line(measure.name, measure.working(terms), number(group.impurity))


def weighted_line(tree: Tree, trial: Candidate) -> Line:
    sizes, n = trial.sizes, count(trial.known.n)
    impurities = [child.impurity for child in trial.children]
    shown = rounded(impurities, lambda *typed: weighted_impurity(sizes, typed), 3)
    terms = (f"({count(size)}/{n}) × {text}" for size, text in zip(sizes, shown, strict=True))
    name = f"Weighted {tree.settings.measure.name}"
    return Line(name, " + ".join(terms), number(trial.weighted_impurity))


def gain_line(trial: Candidate) -> Line:
    before = trial.known.impurity
    after = trial.weighted_impurity if trial.gain else before
    working = " − ".join(rounded([before, after], lambda a, b: a - b, 4))
    return Line("Gain", working, number(trial.gain, 4))


def final_lines(tree: Tree, trial: Candidate) -> list[Line]:
    """What follows the gain, if there is a final: its penalty, split information and ratio."""
    settings, lines, n = tree.settings, [], count(trial.node.n)
    if not settings.has_final:
        return []
    skips = trial.known.n_rows < trial.node.n_rows
    name = "Net gain" if skips or trial.n_cuts else "Gain"
    if name != "Gain":
        share = trial.known.n / trial.node.n
        (gain,) = rounded([trial.gain], lambda gain: gain * share - trial.penalty, 4)
        working = f"({count(trial.known.n)}/{n}) × " * skips + gain
        working += f" − log₂({trial.n_cuts:,})/{n}" * bool(trial.n_cuts)
        lines.append(Line(name, working, _signed(number(trial.net_gain, 4))))
    if settings.measure.by_ratio:
        working = ENTROPY.working([f"{count(size)}/{n}" for size in trial.parts if size])
        lines.append(Line("Split information", working, number(trial.split_information, 4)))
        terms = rounded([trial.net_gain, trial.split_information], _ratio, 4)
        lines.append(
            Line("Gain ratio", _signed(" / ".join(terms)), _signed(number(trial.gain_ratio, 4)))
        )
    return lines


def _ratio(gain: float, information: float) -> float:
    return float(gain_ratio(gain, information))


def _signed(text: str) -> str:
    return re.sub("^-", "−", text)


def improve_line(tree: Tree, trial: Candidate) -> Line:
    """R's rpart reports rows × gain: in nats for entropy, as a share of the node for regression."""
    measure, node = tree.settings.measure, trial.node
    values, working = [trial.gain], f"{count(trial.known.n)} × {{}}"
    if measure.in_bits:
        working += " × ln 2"
    elif measure.numeric and node.impurity:
        values.append(node.impurity)
        working += f" / ({count(node.n)} × {{}})"

    def improve(gain: float, impurity: float = 0) -> float:
        return measure.rpart_improve(trial.known.n * gain, node.n * impurity)

    decimals = 2 if improve(*values) >= 1 else 3
    working = working.format(*rounded(values, improve, 4, decimals))
    return Line("rpart's improve", working, number(improve(*values), decimals))


def rounded(
    values: list[float], formula: Callable[..., float], decimals: int, of_result: int = 0
) -> list[str]:
    """The values, with as many digits as a calculator needs to reach the result that is shown."""
    of_result = of_result or decimals
    result = number(formula(*values), of_result)
    for more in range(14):
        shown = [number(x, decimals, more) for x in values]
        again = formula(*(float(text.replace(",", "")) for text in shown))
        # A result that lies on a half may be rounded either way.
        if result in (number(again * nudge, of_result) for nudge in (1 - 1e-6, 1, 1 + 1e-6)):
            break
    return shown


def _mean(tree: Tree, group: Summary) -> str:
    """With more digits where the mean is large beside the spread."""
    return max(number(group.value[0]), mean(tree, group), key=len)


def remarks(tree: Tree, trial: Candidate) -> list[str]:
    """What a student may wonder about in this split."""
    found, blanks = [], counted(trial.n_blank, "row")
    both = "both" if len(trial.sizes) == 2 else "all"
    if trial.question.blanks == "stay":
        found.append(
            f"Blank in this column: {blanks}, left out of the score and kept at this node. "
            f"The other {count(trial.known.n)} have {tree.settings.measure.name} "
            f"{number(trial.known.impurity)}. Columns are ranked by rows known × gain."
        )
    elif trial.n_blank and not trial.question.asks_if_missing:
        under = trial.question.answers[trial.question.blank_answer]
        found.append(f"Blank in this column: {blanks}, counted under {under}.")
    if not all(trial.sizes):
        answers = zip(trial.question.answers, trial.sizes, strict=True)
        empty = listed([quoted(answer) for answer, size in answers if not size], "or")
        says = "mean" if tree.data.regression else "class"
        found.append(f"No row here has {empty}. Such a branch is a leaf with this node's {says}.")
    if tree.settings.class_weight:
        weights = zip(tree.data.class_factors, tree.data.labels, strict=True)
        each = listed([f"{count(weight)} for {quoted(name)}" for weight, name in weights])
        found.append(f"Each row counts with the weight of its class: {each}.")
    if reason := held_back(tree, trial):
        found.append(f"Growth passes this question over: {reason}.")
    if not trial.gain and tree.settings.measure is MISCLASSIFICATION:
        found.append("The gain is zero: the children misclassify as many rows as their parent.")
    elif not trial.gain:
        alike = "mean" if tree.data.regression else "mix"
        found.append(f"The gain is zero: {both} children have the same {alike}.")
    elif keeps_prediction(tree, trial):
        kept = tree.data.labels[tree.data.majority(trial.node.value)]
        found.append(
            f"{both.title()} children predict {kept}. "
            "Purity rises although the prediction does not change: the class shares get sharper, "
            "and a later split may change it."
        )
    return found


def held_back(tree: Tree, trial: Candidate) -> str:
    """Which of C4.5's rules keeps a candidate from winning, with its numbers; or nothing."""
    settings, stop = tree.settings, trial.forbidden_by
    if stop is Stop.MIN_CASES and tree.data.feature(trial.question.feature).has_levels:
        return f"at least two branches need {counted(settings.min_cases, 'row')} or more"
    if stop is Stop.MIN_CASES:
        least = float(least_side(settings, trial.known.n, len(tree.data.classes)))
        return f"a threshold here must leave each side {counted(least, 'row')} or more"
    if stop is Stop.THRESHOLD_PENALTY:
        tried = counted(trial.n_cuts, "threshold")
        return f"the penalty for trying {tried}, {number(trial.penalty, 4)}, leaves it no gain"
    if stop is Stop.OUTGAINED:
        return "a column competes only with its highest gain, and another of its questions has that"
    if stop is Stop.BELOW_AVERAGE and trial.average_gain is not None:
        own, average = apart(trial.net_gain, trial.average_gain)
        gain = "net gain" if trial.n_cuts or trial.question.blanks == "stay" else "gain"
        return f"its {gain}, {own}, is below the candidates' average, {average}"
    return ""


def keeps_prediction(tree: Tree, trial: Candidate) -> bool:
    """Whether every child predicts the class that their parent does."""
    counts = [group.value for group in (trial.node, *trial.children) if group.n_rows]
    return not tree.data.regression and len({*tree.data.majority(counts).tolist()}) == 1


def titled(trial: Candidate) -> list[tuple[str, Summary]]:
    """Each child, under its answer as a heading."""
    question = trial.question
    titles = question.answers if question.branches else map(str.title, question.answers)
    return list(zip(titles, trial.children, strict=True))


def make_up(tree: Tree, group: Summary) -> str:
    """ "105 yes, 39 no", or the mean of a numeric target."""
    if tree.data.regression:
        return f"mean {_mean(tree, group)}"
    parts = zip(group.value, tree.data.labels, strict=True)
    return ", ".join(f"{count(n)} {after_count(label)}" for n, label in parts if n)


def is_like_rpart(tree: Tree) -> bool:
    """Whether rpart has such a tree, so that its `improve` is worth showing."""
    return tree.settings.algorithm == "cart" and tree.settings.measure is not MISCLASSIFICATION


def as_text(tree: Tree, trial: Candidate) -> str:
    lines = [f"{trial.question}?"]
    for answer, child in titled(trial):
        if not child.n_rows:
            lines.append(f"{answer}: no rows")
            continue
        lines.append(f"{answer}: {counted(child.n, phrases.row(tree))} ({make_up(tree, child)})")
        lines.append(f"  {impurity_line(tree, child)}")
    totals = [weighted_line(tree, trial), gain_line(trial), *final_lines(tree, trial)]
    totals += [improve_line(tree, trial)] * is_like_rpart(tree)
    return "\n".join([*lines, *map(str, totals), *remarks(tree, trial)])


def after_count(label: str) -> str:
    """Nine rows of class 0 must not read as "9 0"."""
    return f"“{label}”" if label.lstrip("-+.")[:1].isdigit() else label
