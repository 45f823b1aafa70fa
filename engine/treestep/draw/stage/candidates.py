"""The candidates for candidates.js: their places in the ranking, and their arithmetic."""

from collections.abc import Sequence

from treestep.base.wording import clipped, count, counted, number
from treestep.draw.ranking import tags
from treestep.draw.stage.key import OTHERS, Key, Plain, largest
from treestep.draw.stage.tree import answers_of, title_of
from treestep.explain import arithmetic
from treestep.explain.arithmetic import Line
from treestep.explain.narration import because
from treestep.trees.candidate import Candidate
from treestep.trees.node import Node
from treestep.trees.settings import Stop
from treestep.trees.standing import standings
from treestep.trees.summary import Summary

MOST_LISTED = 200
_MOST_COUNTS = 6


class Ranking:
    """Each column's best candidate at a node, or `every` one. A pure node has none."""

    def __init__(self, node: Node, every: bool, gains: bool) -> None:
        self.node, self.key, self._gains = node, Key(node.tree), gains
        self.all = (
            node.ranking(every, MOST_LISTED if every else None) if node.summary.impurity else []
        )
        self.listed, self._is_cut = self.all[:MOST_LISTED], every and len(self.all) == MOST_LISTED
        self._skips = any(c.question.blanks == "stay" for c in self.listed)
        self._widest = max([node.summary.impurity, *(c.weighted_impurity for c in self.listed)])

    def head(self) -> Plain:
        """The columns, and the node as it is when not split."""
        own, name = self.node.summary.impurity, self.node.tree.settings.measure.name
        return {
            "measure": f"weighted {name}",
            "decides": "rows × gain" if self._skips else "",
            "score": number(own),
            "bar": round(own / (self._widest or 1), 3),
            "more": f"These are the best {MOST_LISTED}." if len(self.listed) == MOST_LISTED else "",
        }

    def line(self, c: Candidate) -> Plain:
        return {
            "rank": c.rank,
            "title": [clipped(c.question.feature, 80), clipped(c.question.test, 160)],
            "tags": tags(self.node, c),
            "score": number(c.weighted_impurity),
            "bar": round(min(c.weighted_impurity / (self._widest or 1), 1), 3),
            "gain": number(c.gain, 4),
            "decides": number(c.improve, 2) if self._skips else "",
        }

    def worked(self, trials: Sequence[Candidate]) -> list[Plain]:
        """Each with its arithmetic, and its `place`: the line that it is, or else goes before."""
        tree, places = self.node.tree, {c.question: i for i, c in enumerate(self.listed)}
        sides = iter(self.groups([child for trial in trials for child in trial.children]))
        found = []
        for trial, (place, rank) in zip(trials, standings(self.all, trials), strict=True):
            question, rule = trial.question, trial.forbidden_by
            forbidden = bool(rule and rule.binds_by_hand)
            remarks = arithmetic.remarks(tree, trial)
            if rule and forbidden and rule is not self.node.stop:
                remarks.insert(0, f"Forbidden: {because(tree, Stop(rule))}.")
            after = [arithmetic.gain_line(trial)]
            after += [arithmetic.improve_line(tree, trial)] if self._gains else []
            beyond = self._is_cut and place == MOST_LISTED
            own = {"rank": f"{MOST_LISTED}+" if beyond else rank, "place": min(place, MOST_LISTED)}
            shares = (round(child.n / trial.node.n, 4) for child in trial.children)
            found.append(
                self.line(trial)
                | own
                | {
                    "listed": places.get(question),
                    "movable": question.is_movable,
                    "asks": title_of(question),
                    "sides": [
                        next(sides) | {"answer": answer, "share": share}
                        for answer, share in zip(answers_of(question), shares, strict=True)
                    ],
                    "total": _line(arithmetic.weighted_line(tree, trial)),
                    "after": list(map(_line, after)),
                    "remarks": remarks,
                    "proposed": not forbidden and question != self.node.question,
                    "forbidden": forbidden,
                }
            )
        return found

    def groups(self, groups: Sequence[Summary]) -> list[Plain]:
        """Each with its counts, and its impurity worked out."""
        found = self.key.groups(groups)
        for plain, group in zip(found, groups, strict=True):
            plain["line"] = _line(arithmetic.impurity_line(self.node.tree, group))
            plain["counts"] = self._counts(group)
        return found

    def _counts(self, group: Summary) -> list[tuple[int | None, str]]:
        if self.key.data.regression:
            return [(None, arithmetic.make_up(self.node.tree, group))]
        counts = largest(group, _MOST_COUNTS)
        if not counts or counts[-1][0] != OTHERS:
            return [(mark, count(n)) for mark, n in counts]
        others = counted(sum(map(bool, group.value)) - len(counts) + 1, "class", "classes")
        named = [(mark, count(n)) for mark, n in counts[:-1]]
        return [*named, (None, f"{count(counts[-1][1])} in {others}")]


def _line(line: Line) -> tuple[str, str, str]:
    return line.name, line.working, line.result
