"""What a student is given to work from, as escaped HTML: a node's rows, or else their counts."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd

from treestep.base.kinds import Kind
from treestep.base.wording import clipped, count
from treestep.tables.columns.spelling import label
from treestep.teach.practice.exercise import Exercise, UnfitError
from treestep.trees.candidate import Candidate
from treestep.trees.features import Feature
from treestep.trees.node import Node
from treestep.trees.question import Question
from treestep.trees.summary import Summary

MOST_ROWS = 14
MOST_CLASSES = 10
MOST_BRANCHES = 6
BLANK = "(blank)"
STYLE = Path(__file__).with_name("givens.css").read_text(encoding="utf-8")
_LONGEST = 300


def setting(exercise: Exercise) -> str:
    """All that comes before the question itself."""
    return f'<div class="ts-given">{paragraph(exercise.story)}{exercise.given}</div>'


def safe(text: object) -> str:
    return escape(clipped(str(text), _LONGEST))


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def named(question: Question | None) -> str:
    return f"“{clipped(str(question), _LONGEST)}”"


def measure(node: Node) -> str:
    """Its name in a question, which must do without the course's habits."""
    criterion = node.tree.settings.measure
    return criterion.name + " in bits" * criterion.in_bits


def penalties(node: Node, candidates: Iterable[Candidate]) -> str:
    """What C4.5 takes from the gain of each threshold among them."""
    each = [
        f"log₂({c.n_cuts})/{count(node.summary.n)} for {named(c.question)}"
        for c in candidates
        if c.n_cuts
    ]
    rule = "As a penalty for the thresholds tried, take from the gain: "
    return f"{rule}{'; '.join(each)}." if each else ""


def grid(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f'<th scope="col">{safe(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{safe(c)}</td>' for c in row)}</tr>" for row in rows)
    table = f'<table border="1"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="ts-grid">{table}</div>'


def is_small(node: Node) -> bool:
    return node.summary.n_rows <= MOST_ROWS


def is_narrow(candidate: Candidate) -> bool:
    return len(candidate.sizes) <= MOST_BRANCHES


def too_wide() -> UnfitError:
    return UnfitError(f"A split here has over {MOST_BRANCHES} branches, too many to work by hand.")


def rows_of(node: Node, features: Iterable[str]) -> str:
    data = node.tree.data
    names = [*dict.fromkeys(features), data.target, *filter(None, [data.weight_column])]
    columns = [data.frame[name].iloc[node.rows] for name in names]
    cells = ([BLANK if pd.isna(x) else label(x) for x in row] for row in zip(*columns, strict=True))
    note = f"The column to predict is “{data.target}”."
    if data.weight_column:
        note += f" Each row counts as many times as “{data.weight_column}” says."
    return paragraph(note) + grid(names, cells)


def evidence(node: Node, trials: Sequence[Candidate] = ()) -> str:
    """Enough to work out the impurity of the node and of each trial's children."""
    if not all(map(is_narrow, trials)):
        raise too_wide()
    if not is_small(node):
        return _counts(node, trials) + paragraph(_rule_for_blanks(trials))
    features = [trial.question.feature for trial in trials] or node.tree.features[:2]
    cuts = (trial.question for trial in trials if not trial.question.branches)
    orders = (order_of(node.tree.data.feature(cut.feature)) for cut in cuts)
    notes = filter(None, [*dict.fromkeys(orders), _class_weights(node), _rule_for_blanks(trials)])
    return rows_of(node, features) + paragraph(" ".join(notes))


def order_of(feature: Feature) -> str:
    if feature.kind is not Kind.RANKED:
        return ""
    return f"From low to high, “{feature.name}” is {', '.join(feature.levels)}."


def _class_weights(node: Node) -> str:
    """Counts already have them, and rows do not."""
    if not node.tree.settings.class_weight:
        return ""
    data = node.tree.data
    weights = zip(data.class_factors, data.labels, strict=True)
    each = ", ".join(f"{weight:.6g} for “{name}”" for weight, name in weights)
    return f"Each row counts with the weight of its class: {each}."


def _rule_for_blanks(trials: Sequence[Candidate]) -> str:
    if any(trial.question.blanks == "stay" for trial in trials):
        return "A row with a blank is skipped when that column is scored."
    if any(trial.n_blank and not trial.question.asks_if_missing for trial in trials):
        if any(trial.question.branches for trial in trials):
            return "A blank takes the branch that says “missing”, or else answers no."
        return "A blank answers no, unless the question says “missing”."
    return ""


def _counts(node: Node, trials: Sequence[Candidate]) -> str:
    data, settings = node.tree.data, node.tree.settings
    classes = [] if data.regression else np.flatnonzero(node.summary.value).tolist()
    if len(classes) > MOST_CLASSES:
        raise UnfitError(
            f"This node has {len(classes)} classes, too many to work by hand.",
            f"Choose a node with at most {MOST_CLASSES}.",
        )
    # The limits on size count a table's rows, whatever their weights.
    lines = data.weighted and (settings.limits_leaves or settings.min_samples_split != 2)

    def cells(group: Summary) -> list[str]:
        sums = [f"{group.impurity * group.n:.6g}"] if data.regression else []
        counts = [count(group.value[i]) for i in classes]
        return [count(group.n), *counts, *sums, *[count(group.n_rows)] * lines]

    rows = [["The whole node", "", *cells(node.summary)]]
    for trial in trials:
        for i, (answer, child) in enumerate(
            zip(trial.question.answers, trial.children, strict=True)
        ):
            rows.append(["" if i else f"{trial.question}?", answer, *cells(child)])
    header = ["Rows", *(f"{data.target}: {data.labels[i]}" for i in classes)]
    header += ["Σ(y − mean)²"] * data.regression + ["Rows, unweighted"] * lines
    if not trials:
        return grid(header, [rows[0][2:]])
    return grid(["Question", "Answer", *header], rows)
