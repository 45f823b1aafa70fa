"""A split's score worked out as on a blackboard."""

from collections.abc import Callable
from dataclasses import dataclass

from treestep.base.wording import count, counted, number
from treestep.explain.phrases import mean
from treestep.trees.candidate import Candidate
from treestep.trees.search import weighted_impurity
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
    if tree.data.regression:
        centre = _mean(tree, group).replace("-", "−")
        (total,) = _rounded([group.impurity * group.n], lambda total: total / group.n, 3)
        terms = [f"({centre})" if group.value[0] < 0 else centre, total, n]
    else:
        terms = [f"{count(c)}/{n}" for c in group.value if c]
    return Line(measure.name, measure.working(terms), number(group.impurity))


def weighted_line(tree: Tree, trial: Candidate) -> Line:
    sizes, n = trial.sizes, count(trial.known.n)
    impurities = [child.impurity for child in trial.children]
    shown = _rounded(impurities, lambda *typed: weighted_impurity(sizes, typed), 3)
    terms = (f"({count(size)}/{n}) × {text}" for size, text in zip(sizes, shown, strict=True))
    name = f"Weighted {tree.settings.measure.name}"
    return Line(name, " + ".join(terms), number(trial.weighted_impurity))


def gain_line(trial: Candidate) -> Line:
    before = trial.known.impurity
    after = trial.weighted_impurity if trial.gain else before
    working = " − ".join(_rounded([before, after], lambda a, b: a - b, 4))
    return Line("Gain", working, number(trial.gain, 4))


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
    working = working.format(*_rounded(values, improve, 4, decimals))
    return Line("rpart's improve", working, number(improve(*values), decimals))


def _rounded(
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
    if not trial.gain:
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


def keeps_prediction(tree: Tree, trial: Candidate) -> bool:
    """Whether every child predicts the class that their parent does."""
    groups = [trial.node, *trial.children]
    return not tree.data.regression and len({tree.data.majority(g.value) for g in groups}) == 1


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


def as_text(tree: Tree, trial: Candidate) -> str:
    lines = [f"{trial.question}?"]
    for answer, child in titled(trial):
        lines.append(f"{answer}: {counted(child.n, 'row')} ({make_up(tree, child)})")
        lines.append(f"  {impurity_line(tree, child)}")
    totals = weighted_line(tree, trial), gain_line(trial), improve_line(tree, trial)
    return "\n".join([*lines, *map(str, totals), *remarks(tree, trial)])


def after_count(label: str) -> str:
    """Nine rows of class 0 must not read as "9 0"."""
    return f"“{label}”" if label.lstrip("-+.")[:1].isdigit() else label
