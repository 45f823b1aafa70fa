"""A split's score worked out as on a blackboard, as text and as HTML."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from treestep.base.wording import clipped, count, counted, impurity_name, mean, number
from treestep.draw import palette
from treestep.trees.model import Model
from treestep.trees.summary import Summary
from treestep.trees.trial import Trial

_MOST_TERMS = 6


@dataclass(frozen=True)
class Line:
    """name = working = result"""

    name: str
    working: str
    result: str

    def __str__(self) -> str:
        return " = ".join(filter(None, (self.name, self.working, self.result)))


def impurity_line(tree: Model, group: Summary) -> Line:
    n, name = count(group.n), impurity_name(tree)
    shares = [f"{count(c)}/{n}" for c in group.value if c]
    match tree.settings.criterion:
        case "gini":
            working = _series(["1", *(f"({p})²" for p in shares)], " − ")
        case "entropy":
            working = "−" + _series([f"({p}) log₂({p})" for p in shares], " − ")
        case _:
            centre = _mean(tree, group).replace("-", "−")
            centre = f"({centre})" if group.value[0] < 0 else centre
            (total,) = _rounded([group.impurity * group.n], lambda total: total / group.n, 3)
            working = f"Σ(y − {centre})² / {n} = {total} / {n}"
    return Line(name, working, number(group.impurity))


def weighted_line(tree: Model, trial: Trial) -> Line:
    yes, no, n = trial.yes, trial.no, trial.known.n
    a, b = _rounded([yes.impurity, no.impurity], lambda a, b: (yes.n * a + no.n * b) / n, 3)
    working = f"({count(yes.n)}/{count(n)}) × {a} + ({count(no.n)}/{count(n)}) × {b}"
    return Line(f"Weighted {impurity_name(tree)}", working, number(trial.weighted_impurity))


def gain_line(trial: Trial) -> Line:
    before = trial.known.impurity
    after = trial.weighted_impurity if trial.gain else before
    working = " − ".join(_rounded([before, after], lambda a, b: a - b, 4))
    return Line("Gain", working, number(trial.gain, 4))


def improve_line(tree: Model, trial: Trial) -> Line:
    """R's rpart reports rows × gain: in nats for entropy, as a share of the node for regression."""
    values, working, factor = [trial.gain], f"{count(trial.known.n)} × {{}}", trial.known.n
    if tree.settings.criterion == "entropy":
        working, factor = f"{working} × ln 2", factor * math.log(2)
    elif tree.data.regression and trial.node.impurity:
        values.append(trial.node.impurity)
        working, factor = f"{working} / ({count(trial.node.n)} × {{}})", factor / trial.node.n

    def improve(gain: float, impurity: float = 1) -> float:
        return factor * gain / impurity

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


def _mean(tree: Model, group: Summary) -> str:
    """With more digits where the mean is large beside the spread."""
    return max(number(group.value[0]), mean(tree, group.value[0]), key=len)


def remarks(tree: Model, trial: Trial) -> list[str]:
    """What a student may wonder about in this split."""
    found, blanks = [], counted(trial.n_blank, "row")
    if trial.question.blanks == "stay":
        found.append(
            f"Blank in this column: {blanks}, left out of the score and kept at this node. "
            f"The other {count(trial.known.n)} have {impurity_name(tree)} "
            f"{number(trial.known.impurity)}. Columns are ranked by rows known × gain."
        )
    elif trial.n_blank and not trial.question.asks_if_missing:
        found.append(f"Blank in this column: {blanks}, counted under {trial.question.blanks}.")
    if not trial.gain:
        alike = "mean" if tree.data.regression else "mix"
        found.append(f"The gain is zero: both children have the same {alike}.")
    elif keeps_prediction(tree, trial):
        found.append(
            f"Both children predict {tree.data.labels[trial.yes.majority]}. Purity rises although "
            "the prediction does not change: the class shares get sharper, and a later split may "
            "change it."
        )
    return found


def keeps_prediction(tree: Model, trial: Trial) -> bool:
    """Whether both children predict the class that their parent does."""
    same = trial.yes.majority == trial.no.majority == trial.node.majority
    return same and not tree.data.regression


def make_up(tree: Model, group: Summary) -> str:
    """ "105 yes, 39 no", or the mean of a numeric target."""
    if tree.data.regression:
        return f"mean {_mean(tree, group)}"
    parts = zip(group.value, tree.data.labels, strict=True)
    return ", ".join(f"{count(n)} {_after_count(label)}" for n, label in parts if n)


def as_text(tree: Model, trial: Trial) -> str:
    lines = [f"{trial.question}?"]
    for answer, child in ("Yes", trial.yes), ("No", trial.no):
        lines.append(f"{answer}: {counted(child.n, 'row')} ({make_up(tree, child)})")
        lines.append(f"  {impurity_line(tree, child)}")
    totals = weighted_line(tree, trial), gain_line(trial), improve_line(tree, trial)
    return "\n".join([*lines, *map(str, totals), *remarks(tree, trial)])


def as_html(tree: Model, trial: Trial) -> str:
    """Styled by draw/pictures.css."""
    children = "".join(
        group_html(tree, child, answer) for answer, child in (("Yes", trial.yes), ("No", trial.no))
    )
    return (
        f'<div class="ts-sums"><p class="ts-asked">{escape(clipped(str(trial.question), 300))}?</p>'
        f'<div class="ts-children">{children}</div>'
        f"{_line_html(weighted_line(tree, trial), 'ts-total')}"
        f"{_line_html(gain_line(trial))}{_line_html(improve_line(tree, trial), 'ts-aside')}"
        + "".join(f'<p class="ts-aside">{escape(text)}</p>' for text in remarks(tree, trial))
        + "</div>"
    )


def group_html(tree: Model, group: Summary, title: str) -> str:
    """One group of rows: what is in it, and its impurity worked out."""
    classes = escape(make_up(tree, group))
    if not tree.data.regression:
        classes = " ".join(
            f'<span class="ts-class">{palette.glyph_html(i)} <b>{count(n)}</b> '
            f"{escape(_after_count(clipped(tree.data.labels[i], 60)))}</span>"
            for i, n in enumerate(group.value)
            if n
        )
    return (
        f'<div class="ts-group"><p><b>{escape(title)}</b>: {counted(group.n, "row")}</p>'
        f"<p>{classes}</p>{_line_html(impurity_line(tree, group))}</div>"
    )


def _after_count(label: str) -> str:
    """Nine rows of class 0 must not read as "9 0"."""
    return f"“{label}”" if label.lstrip("-+.")[:1].isdigit() else label


def _line_html(line: Line, style: str = "") -> str:
    return (
        f'<p class="ts-line {style}">{line.name} = {line.working} =&nbsp;<b>{line.result}</b></p>'
    )


def _series(terms: list[str], sign: str) -> str:
    if len(terms) > _MOST_TERMS + 1:
        terms = [*terms[: _MOST_TERMS - 1], "…", terms[-1]]
    return sign.join(terms)
