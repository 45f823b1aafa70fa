"""A step as one line of text, such as `level` or `split:LR:bill length:le:42.35`."""

import re
from collections.abc import Iterable
from typing import cast
from urllib.parse import unquote

import numpy as np
import pandas as pd

from treestep.base.errors import TreestepError
from treestep.base.wording import quoted
from treestep.session.work import Collapse, GrowFully, GrowLevel, Split, Step
from treestep.tables.columns.spelling import label
from treestep.trees.question import Blanks, Question

_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "%:,"})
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
            verb = f"split-{question.blanks}" if question.blanks else "split"
            return join([verb, path, question.feature, *_write_test(question)], ":")
        case Collapse(path):
            return f"collapse:{path}"
    return "level" if isinstance(step, GrowLevel) else "full"


def _write_test(question: Question) -> list[str]:
    """Only what decides the split: the tree works out the levels that answer no."""
    if isinstance(question.at_most, pd.Timestamp):
        return ["by", str(np.datetime_as_string(question.at_most.to_datetime64(), "auto"))]
    if isinstance(question.at_most, str):
        return ["upto", question.at_most]
    if question.at_most is not None:
        return ["le", label(question.at_most)]
    return ["in", *question.among] if question.among else ["missing"]


def read_step(line: str) -> Step:
    try:
        return _read_step(split(line, ":"))
    except (ValueError, OverflowError):
        raise TreestepError(f"{quoted(line)} is not a step.") from None


def _read_step(words: list[str]) -> Step:
    match words:
        case ["level"]:
            return GrowLevel()
        case ["full"]:
            return GrowFully()
        case ["collapse", path]:
            return Collapse(path)
        case ["split", path]:
            return Split(path)
        case ["split" | "split-yes" | "split-no" | "split-stay" as verb, path, feature, *test]:
            blanks = cast(Blanks | None, verb.partition("-")[2] or None)
            return Split(path, _read_question(feature, test, blanks))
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
        case ["missing"]:
            return Question(feature, blanks=blanks)
    raise ValueError(test)
