"""A split's score worked out as on a blackboard, as text and as HTML."""

from dataclasses import dataclass
from html import escape

from treestep.cart.model import Model
from treestep.cart.summary import Summary
from treestep.cart.trial import Trial
from treestep.draw import palette
from treestep.wording import clipped, count, counted, impurity_name, number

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
            mean = number(group.value[0]).replace("-", "−")
            mean = f"({mean})" if group.value[0] < 0 else mean
            working = f"Σ(y − {mean})² / {n} = {number(group.impurity * group.n)} / {n}"
    return Line(name, working, number(group.impurity))


def weighted_line(tree: Model, trial: Trial) -> Line:
    n = count(trial.known.n)
    terms = (f"({count(c.n)}/{n}) × {number(c.impurity)}" for c in (trial.yes, trial.no))
    name = f"Weighted {impurity_name(tree)}"
    return Line(name, " + ".join(terms), number(trial.weighted_impurity))


def gain_line(trial: Trial) -> Line:
    """With a fourth decimal, so that the difference of the rounded numbers looks right."""
    before, after = (number(x, 4) for x in (trial.known.impurity, trial.weighted_impurity))
    return Line("Gain", f"{before} − {after}", number(trial.gain, 4))


def improve_line(tree: Model, trial: Trial) -> Line:
    """R's rpart reports rows × gain: in nats for entropy, as a share of the node for regression."""
    working, value = f"{count(trial.known.n)} × {number(trial.gain, 4)}", trial.improve
    if tree.settings.criterion == "entropy":
        working, value = f"{working} × ln 2", value * 0.6931471805599453
    elif tree.data.regression and trial.node.impurity:
        working += f" / ({count(trial.node.n)} × {number(trial.node.impurity, 4)})"
        value /= trial.node.n * trial.node.impurity
    return Line("rpart's improve", working, number(value, 2 if value >= 1 else 3))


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
        found.append("The gain is zero: each child has the same mix as this node.")
    elif not tree.data.regression and trial.yes.majority == trial.no.majority:
        found.append(
            f"Both children predict {tree.data.labels[trial.yes.majority]}. Purity rises although "
            "the prediction does not change: the class shares get sharper, and a later split may "
            "change it."
        )
    return found


def make_up(tree: Model, group: Summary) -> str:
    """ "105 yes, 39 no", or the mean of a numeric target."""
    if tree.data.regression:
        return f"mean {number(group.value[0])}"
    parts = zip(group.value, tree.data.labels, strict=True)
    return ", ".join(f"{count(n)} {label}" for n, label in parts if n)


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
            f"{escape(clipped(tree.data.labels[i], 60))}</span>"
            for i, n in enumerate(group.value)
            if n
        )
    return (
        f'<div class="ts-group"><p><b>{escape(title)}</b>: {counted(group.n, "row")}</p>'
        f"<p>{classes}</p>{_line_html(impurity_line(tree, group))}</div>"
    )


def _line_html(line: Line, style: str = "") -> str:
    return (
        f'<p class="ts-line {style}">{line.name} = {line.working} =&nbsp;<b>{line.result}</b></p>'
    )


def _series(terms: list[str], sign: str) -> str:
    if len(terms) > _MOST_TERMS + 1:
        terms = [*terms[: _MOST_TERMS - 1], "…", terms[-1]]
    return sign.join(terms)
