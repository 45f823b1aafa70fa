import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from driver import settle
from overflow import PHONE
from treestep.teach.lessons.place import Place
from visitor import middle, press, visit


def heading(page):
    return page.locator(".ts-lesson h2")


def address(page):
    return parse_qs(urlsplit(page.url).query)


def test_a_clicker_walks_every_lesson_to_its_end(page, server):
    visit(page, f"{server}/lessons")
    button = page.get_by_role("button", name=re.compile("^(Show the answer|Next|The end)"))
    place, box = Place.named(), button.bounding_box()
    while place := place.forward():
        page.keyboard.press("ArrowRight" if place.revealed else "PageDown")
        if place.revealed:
            expect(page.locator(".ts-response")).to_have_text(f"Answer: {place.step.solution}.")
        else:
            expect(heading(page)).to_have_text(place.step.title)
        settle(page, quiet=0)
        assert not page.get_by_test_id("stException").count()
    expect(page.get_by_role("link", name="Try Practice next")).to_be_visible()
    assert button.bounding_box() == box
    page.keyboard.press("PageUp")
    expect(button).to_have_text("Show the answer")
    settle(page)
    page.keyboard.press("ArrowLeft")
    expect(heading(page)).to_have_text("One standard error")


def test_guesses_get_a_response(page, server):
    visit(page, f"{server}/lessons?lesson=numbers&step=2")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("0.300")
    guess = page.get_by_role("textbox", name="Your guess")
    for typed, reply in ("?", "Type one number"), ("0.1875", "plain average"), ("3/10", "Correct"):
        guess.fill(typed)
        guess.press("Enter")
        settle(page)  # until then the last response may still be there too
        expect(page.locator(".ts-response")).to_contain_text(reply)
    expect(page.get_by_test_id("stColumn").last).to_contain_text("0.300")
    visit(page, f"{server}/lessons?lesson=heart&step=1")
    press(page, "chest pain")
    expect(page.locator(".ts-response")).to_contain_text("though. Answer: good circulation")


def test_drag_to_the_best_cut(page, server):
    visit(page, f"{server}/lessons?lesson=numbers&step=3")
    cut, task = page.get_by_role("slider"), page.locator("ts-task")
    expect(task.locator(".ts-total")).to_contain_text("0.467")
    expect(task.locator(".ts-best")).to_be_hidden()
    assert "0.267" not in task.aria_snapshot() and "rank hidden" in cut.get_attribute(
        "aria-valuetext"
    )
    cut.press("ArrowLeft")
    press(page, "Check this cut")
    expect(task.get_by_role("status")).to_contain_text("“weight ≤ 167.5” scores 0.300, and 1 cut")
    x, y = middle(cut.locator(".ts-pill"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 0.48 * task.bounding_box()["width"], y, steps=4)
    page.mouse.up()
    expect(task.get_by_role("status")).to_have_text("Drag the cut.")
    press(page, "Check this cut")
    expect(page.locator(".ts-response")).to_have_text("Correct: weight ≤ 205.")
    expect(task.locator(".ts-best")).to_be_visible()
    press(page, "Back")
    expect(task.locator(".ts-total")).to_contain_text("0.467")


@pytest.mark.parametrize(
    ("lesson", "button", "barred", "wrong", "reply", "right"),
    [
        ("stopping", "Split this leaf", "333 rows", "145 rows", "the most rows", "63 rows"),
        ("pruning", "Prune this branch", "23 rows", "1.029", "saves the least", "0.807"),
    ],
)
def test_tap_a_node_on_a_phone(new_page, server, lesson, button, barred, wrong, reply, right):
    page = visit(
        new_page(viewport=PHONE, has_touch=True), f"{server}/lessons?lesson={lesson}&step=6"
    )
    task = page.locator("ts-task")
    check = task.get_by_role("button", name=button)
    task.get_by_role("button", name=barred).first.tap()
    expect(check).to_be_disabled()
    task.get_by_role("button", name=wrong).first.tap()
    check.tap()
    expect(task.get_by_role("status")).to_contain_text(reply)
    task.get_by_role("button", name=right).first.tap()
    check.tap()
    expect(page.locator(".ts-right")).to_be_in_viewport(ratio=1)


def test_on_a_phone_next_is_in_reach_and_the_tree_is_whole(new_page, server):
    page = visit(new_page(viewport=PHONE), f"{server}/lessons?lesson=stopping&step=2")
    page.locator(".ts-view").scroll_into_view_if_needed()
    page.mouse.move(200, 400)
    page.mouse.wheel(0, 2000)
    nodes = page.locator(".ts-tree .node")
    expect(nodes).to_have_count(21)
    for node in nodes.all():
        expect(node).to_be_in_viewport(ratio=0.99)
    for name in "Show the answer", "Next":
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        press(page, name)
    expect(heading(page)).to_have_text("Too small to split")
    expect(heading(page)).to_be_in_viewport(ratio=1)


def test_one_step_labels_its_nodes_as_scikit_learn_does(page, server):
    visit(page, f"{server}/lessons?lesson=cart&step=2")
    expect(page.locator(".ts-tree")).to_contain_text("value = [0, 49, 5]")
    press(page, "Carry on from here in Build")
    expect(page.locator(".ts-tree")).to_contain_text("54 rows")


def test_carry_on_in_build_and_come_back(page, server):
    visit(page, f"{server}/lessons?lesson=heart&step=4")
    press(page, "Carry on from here in Build")
    expect(page.locator(".ts-ranking")).to_contain_text("0.193")
    expect(page.locator(".ts-said")).to_contain_text("From the lesson")
    press(page, "Back")
    expect(page.locator(".ts-ranking")).to_contain_text("flipper length")
    page.get_by_role("link", name="Lessons").click()
    expect(heading(page)).to_have_text("A close call")
    settle(page)
    assert (address(page)["lesson"], address(page)["step"]) == (["heart"], ["4"])


def test_the_index_the_glossary_and_the_address(page, server):
    visit(page, f"{server}/lessons?lesson=nothing&step=x&other=kept")
    expect(heading(page)).to_have_text("Questions, then an answer")
    page.locator("dfn").nth(1).focus()
    expect(page.get_by_role("tooltip")).to_contain_text("where every row starts")
    page.get_by_role("button", name="Common questions").click()
    press(page, "Why does XOR fail?")
    expect(page.get_by_test_id("stMain")).to_contain_text("A tree can express XOR")
    page.reload()
    expect(heading(page)).to_have_text("The extreme case")
    assert address(page)["other"] == ["kept"]
    page.get_by_role("button", name="Glossary").click()
    expect(page.locator(".ts-glossary")).to_contain_text("Mean squared error")


def test_the_browsers_back_retraces_the_steps_and_then_leaves(page, server):
    visit(page, server)
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("button", name="1. Reading a tree").click()
    press(page, "6. Blanks")
    expect(heading(page)).to_have_text("Skip what you don't know")
    page.go_back()
    expect(heading(page)).to_have_text("Questions, then an answer")
    for _ in range(2):
        settle(page)
        if "/lessons" in page.url:
            page.go_back()
    expect(page.get_by_role("button", name="Split this node")).to_be_visible()
