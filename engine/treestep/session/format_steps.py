"""A step as one line of text, such as `level` or `split:LR:bill length:le:42.35`.

A whole tree is a line for each node: its question, or `leaf`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import cast
from urllib.parse import unquote

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.base.wording import quoted
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Lay, Prune, Split, Step
from treestep.tables.columns.spelling import label
from treestep.trees.origin import Search
from treestep.trees.question import Blanks, Question
from treestep.trees.structure import Structure

_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "%:,;"})
_MODEL = re.compile(r"model:(?:all|([0-9]{1,6})):(best|random);")
_DATE = re.compile(r"-?\d{1,6}-\d\d-\d\d(T[\d.:]+)?")


def join(words: Iterable[str], mark: str) -> str:
    return mark.join(word.translate(_ESCAPES) for word in words)


def split(text: str, mark: str) -> list[str]:
    return [unquote(word) for word in text.split(mark)]


def write_step(step: Step) -> str:
    match step:
        case Split(path, None):
            return f"split:{path}"
        case Split(path, Question() as question):
            return join([_verb("split", question), path, *_write_test(question)], ":")
        case Lay(structure, _, Search(drawn, at_random)):
            head = f"model:{drawn or 'all'}:{'random' if at_random else 'best'}"
            return ";".join([head, *write_structure(structure)])
        case Lay(structure, exact):
            return ";".join(["copy" if exact else "tree", *write_structure(structure)])
        case GrowFully(prune=False):
            return "unpruned"
        case Prune(path):
            return f"prune:{path}"
        case Collapse(path):
            return f"collapse:{path}"
    return "level" if isinstance(step, GrowLevel) else "full"


def write_structure(structure: Structure) -> list[str]:
    return [join([_verb("ask", q), *_write_test(q)], ":") if q else "leaf" for q in structure]


def _verb(word: str, question: Question) -> str:
    """With where blanks go, if the question says."""
    return word if question.blanks is None else f"{word}-{question.blanks}"


def _write_test(question: Question) -> list[str]:
    """Only what decides the split: the tree works out the levels that answer no."""
    name, at_most = question.feature, question.at_most
    if question.branches:
        return [name, "each", *(join(levels, ",") for levels in question.branches)]
    if isinstance(at_most, pd.Timestamp):
        return [name, "by", str(np.datetime_as_string(at_most.to_datetime64(), "auto"))]
    if at_most is not None:
        return [name, "upto" if isinstance(at_most, str) else "le", label(at_most)]
    return [name, "in", *question.among] if question.among else [name, "missing"]


def read_step(line: str) -> Step:
    if found := _MODEL.match(line):
        search = Search(int(found[1]) if found[1] else None, found[2] == "random")
        return Lay(read_structure(line.split(";")[1:]), True, search)
    if line.startswith(("tree;", "copy;")):
        return Lay(read_structure(line.split(";")[1:]), line.startswith("copy;"))
    with _reading(line, "a step"):
        return _read_step(split(line, ":"))


def read_structure(lines: Iterable[str]) -> Structure:
    def asked(line: str) -> Question:
        with _reading(line, "a question"):
            verb, feature, *test = split(line, ":")
            return _read_question(feature, test, _blanks("ask", verb))

    return tuple(None if line == "leaf" else asked(line) for line in lines)


@contextmanager
def _reading(line: str, what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError):
        raise TreestepError(f"{quoted(line)} is not {what}.") from None


def _blanks(word: str, verb: str) -> Blanks | None:
    if not (found := re.fullmatch(rf"{word}(?:-(yes|no|stay|([0-9]{{1,6}})))?", verb)):
        raise ValueError(verb)
    return int(found[2]) if found[2] else cast(Blanks | None, found[1])


def _read_step(words: list[str]) -> Step:
    match words:
        case ["level"]:
            return GrowLevel()
        case ["full"]:
            return GrowFully()
        case ["unpruned"]:
            return GrowFully(prune=False)
        case ["prune", path]:
            return Prune(path)
        case ["collapse", path]:
            return Collapse(path)
        case ["split", path]:
            return Split(path)
        case [verb, path, feature, *test]:
            return Split(path, _read_question(feature, test, _blanks("split", verb)))
    raise ValueError(words)


def _read_question(feature: str, test: list[str], blanks: Blanks | None) -> Question:
    match test:
        case ["le", number]:
            return Question(feature, float(number), blanks=blanks)
        case ["by", date] if _DATE.fullmatch(date):
            return Question(feature, pd.Timestamp(np.datetime64(date, "us")), blanks=blanks)
        case ["upto", level]:
            return Question(feature, level, blanks=blanks)
        case ["in", *levels] if levels:
            return Question(feature, among=tuple(levels), blanks=blanks)
        case ["each", *sets] if len(sets) > 1:
            branches = tuple(tuple(split(levels, ",")) for levels in sets)
            return Question(feature, blanks=blanks, branches=branches)
        case ["missing"]:
            return Question(feature, blanks=blanks)
    raise ValueError(test)
