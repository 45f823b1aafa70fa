"""The candidates for candidates.js: their places in the ranking, and their arithmetic."""

from collections.abc import Iterator, Sequence

from treestep.base.wording import clipped, count, counted, number
from treestep.draw.ranking import further_columns, tags
from treestep.draw.stage.key import OTHERS, Key, Plain, largest
from treestep.draw.stage.tree import answers_of, title_of
from treestep.explain import arithmetic, estimates
from treestep.explain.arithmetic import Line
from treestep.explain.narration import because
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.reviews import review
from treestep.trees.settings import Stop
from treestep.trees.standing import standings
from treestep.trees.summary import Summary

MOST_LISTED = 200
_MOST_COUNTS = 6
MOST_SIDES = 24


class Ranking:
    """Each column's best candidate at a node, or `every` one. A pure node has none."""

    def __init__(self, node: Node, every: bool, gains: bool, sklearn: bool) -> None:
        self.node, self.key, self._gains = node, Key(node.tree, sklearn), gains
        limit = MOST_LISTED if every else None
        self.all = node.ranking(every, limit) if node.summary.impurity else []
        self.listed, self._is_cut = self.all[:MOST_LISTED], len(self.all) == limit
        self._places = {c.question: i for i, c in enumerate(self.listed)}
        self._further = further_columns(node, self.listed, gains)
        self._widest = max([node.summary.impurity, *(c.weighted_impurity for c in self.listed)])

    def head(self) -> Plain:
        """The columns, and the node as it is when not split."""
        own, name = self.node.summary.impurity, self.node.tree.settings.measure.name
        return {
            "measure": f"weighted {name}",
            "further": list(self._further),
            "score": number(own),
            "bar": round(own / (self._widest or 1), 3),
            "more": f"These are the best {MOST_LISTED}." if len(self.listed) == MOST_LISTED else "",
        }

    def line(self, c: Candidate) -> Plain:
        question, marks = c.question, tags(self.node, c)
        test = f"({question.n_branches:,} branches)" if question.branches else question.test
        if question.branches and marks and len(self._further) > 1:  # there is no room for both
            test = ""
        return {
            "rank": c.rank,
            "title": [clipped(question.feature, 80), clipped(test, 160)],
            "tags": marks,
            "score": number(c.weighted_impurity),
            "bar": round(min(c.weighted_impurity / (self._widest or 1), 1), 3),
            "further": [cell(c) for cell in self._further.values()],
        }

    def worked(self, trials: Sequence[Candidate]) -> list[Plain]:
        """Each with its arithmetic, and its `place`: the line that it is, or else goes before."""
        sides = iter(self.groups([c for trial in trials for c in trial.children[:MOST_SIDES]]))
        places = standings(self.node.tree.settings, self.all, trials)
        return [
            self.line(trial) | self._standing(trial, *place) | self._arithmetic(trial, sides)
            for trial, place in zip(trials, places, strict=True)
        ]

    def _standing(self, trial: Candidate, place: int, rank: int) -> Plain:
        if (line := self._places.get(trial.question)) is not None:
            return {"listed": line, "place": line, "rank": self.listed[line].rank}
        beyond = self._is_cut and place == MOST_LISTED
        shown = f"{MOST_LISTED}+" if beyond else rank
        return {"listed": None, "place": min(place, MOST_LISTED), "rank": shown}

    def _arithmetic(self, trial: Candidate, sides: Iterator[Plain]) -> Plain:
        """It takes its own children from `sides`."""
        tree, question, rule = self.node.tree, trial.question, trial.forbidden_by
        forbidden, remarks = bool(rule and rule.binds_by_hand), arithmetic.remarks(tree, trial)
        if rule and forbidden and rule is not self.node.stop:
            remarks.insert(0, f"Forbidden: {because(tree, rule)}.")
        if question.n_branches > MOST_SIDES:
            remarks.append(f"{MOST_SIDES} of the {question.n_branches:,} branches are shown.")
        after = [arithmetic.gain_line(trial), *arithmetic.final_lines(tree, trial)]
        decides = len(after) if tree.settings.measure.by_ratio else 0  # of the total and these
        if self._gains and arithmetic.is_like_rpart(tree):
            after.append(arithmetic.improve_line(tree, trial))
        answers = zip(
            answers_of(question, self.key.sklearn)[:MOST_SIDES], trial.sizes, strict=False
        )
        return {
            "movable": question.is_movable,
            "branches": bool(question.branches),
            "asks": title_of(question),
            "sides": [
                next(sides) | {"answer": answer, "share": round(size / trial.node.n, 4)}
                for answer, size in answers
            ],
            "total": _line(arithmetic.weighted_line(tree, trial)),
            "after": list(map(_line, after)),
            "decides": decides,
            "remarks": remarks,
            "proposed": not forbidden and question != self.node.question,
            "forbidden": forbidden,
            "barred": forbidden or rule is Stop.MIN_CASES,  # so it cannot be its column's best
        }

    def groups(self, groups: Sequence[Summary]) -> list[Plain]:
        """The node or its children, each with its counts and its impurity worked out."""
        speaker = self.node.speaker.summary
        found = self.key.groups(groups, [g if g.n_rows else speaker for g in groups])
        for plain, group in zip(found, groups, strict=True):
            plain["line"] = _line(arithmetic.impurity_line(self.node.tree, group))
            plain["counts"] = self._counts(group) if group.n_rows else []
        return found

    def _counts(self, group: Summary) -> list[tuple[int | None, str]]:
        if self.key.data.regression:
            return [(None, arithmetic.make_up(self.node.tree, group))]
        *counts, (last, rest) = largest(group, _MOST_COUNTS)
        named: list[tuple[int | None, str]] = [(mark, count(n)) for mark, n in counts]
        if last != OTHERS:
            return [*named, (last, count(rest))]
        others = counted(sum(map(bool, group.value)) - len(counts), "class", "classes")
        return [*named, (None, f"{count(rest)} in {others}")]


def review_of(node: Node) -> Plain | None:
    """C4.5's case for and against the node's split."""
    if not (node.question and node.tree.settings.confidence):
        return None
    found = review(node)
    *children, branch, leaf = map(_line, estimates.review_lines(found))
    return {
        "asks": title_of(node.question),
        "lines": [*children[:MOST_SIDES], branch, leaf],
        "ruling": estimates.ruling(found),
        "formula": estimates.formula(node.tree),
    }


def _line(line: Line) -> tuple[str, str, str]:
    return line.name, line.working, line.result
