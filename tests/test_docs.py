"""The examples in the library's manual run, and print what it shows."""

import doctest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_library_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(
        "docs/library.md", module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert tried > 0
    assert failed == 0
