"""The form that asks a question, alone on a page."""

import msgspec
import pandas as pd
import pytest
from playwright.sync_api import expect

from treestep import Tree
from treestep.teach.practice import form
from treestep.teach.practice.exercise import Skill
from treestep.teach.practice.sources import from_node


@pytest.fixture
def answer(page):
    """`answer(*texts)` gives the attempt that they make of a leaf whose Gini is 3/8."""
    leaf = Tree(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aaab")}), "y", ["x"]).node()
    page.set_content("<ts-question></ts-question><ts-record></ts-record>")
    page.add_script_tag(content=form.script())
    question = page.locator("ts-question")
    question.evaluate("q => q.addEventListener('attempt', (event) => (q.last = event.detail))")

    def attempt(*texts):
        question.evaluate("(q, data) => q.show(data)", form.plain(from_node(leaf, Skill.IMPURITY)))
        for text in texts:
            page.get_by_label("Your answer").fill(text)
            page.keyboard.press("Enter")
        return msgspec.convert(question.evaluate("q => q.last"), form.Attempt)

    return attempt


def test_diagnosis_then_hint_then_solution(page, answer):
    unread = answer("what?", "37.5")
    assert "sign" in unread.said and not unread.wrong
    first = answer("0.625")
    assert "1 minus" in first.said and first.help == 0
    assert answer("0.625", "0.625") == first
    assert answer("0.625", "0").help == 1
    expect(page.get_by_role("status")).to_contain_text("Hint.")
    third = answer("0.625", "0", "0.9")
    assert third.over and not third.right
    expect(page.get_by_role("status")).to_contain_text("Answer: 0.375")
    expect(page.get_by_label("Your answer")).to_be_disabled()

    attempts = msgspec.to_builtins([unread, third, answer("37.5", "3/8"), answer("0", "38%")])
    record = page.locator("ts-record")
    record.evaluate("(r, a) => r.show(['Leaf impurity', 'Best split'], a)", attempts)
    expect(record.get_by_role("listitem")).to_have_text(
        ["Leaf impurity 2 of 3 right, 1 with help", "Best split not tried"]
    )
