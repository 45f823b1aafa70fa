"""Build, as a lecturer and a student use it."""

import re

import pytest
from playwright.sync_api import expect

from driver import settle
from visitor import choose, go_to, open_on_build, press, said, upload, visit

LOANS = """income,owns,repaid
10,no,no\n20,no,no\n30,yes,yes\n40,no,no\n50,no,yes\n60,yes,yes\n70,no,yes\n80,yes,yes\n90,no,no
"""
AWKWARD = ["<=50K", ">50K", "R&D", 'a"b', "c\\", "$x$", "**b**", "=1+1", "東京", "![x](http://h/x)"]


def nodes(page):
    return page.locator(".ts-tree .node")


def candidates(page):
    return page.locator(".ts-ranking [data-place]")


def test_the_main_job_on_an_uploaded_table(page, server):
    open_on_build(visit(page, server), "table.csv", LOANS)
    # Root: 5 yes, 4 no. income ≤ 25 leaves 5 and 2 on the right: 7/9 × 20/49 = 0.317.
    expect(candidates(page)).to_have_text(
        [re.compile("owns = yes.*0.296"), re.compile("≤ 25.*0.317")]
    )
    expect(page.locator(".ts-own")).to_contain_text("0.494")
    expect(page.locator(".ts-total")).to_contain_text("(3/9) × 0.000 + (6/9) × 0.444")

    press(page, "Grow one level")
    press(page, "Grow one level")
    expect(nodes(page)).to_have_count(5)
    page.get_by_role("button", name=re.compile("^leaf.*3 rows.*1 no")).click()
    settle(page)
    page.get_by_label("Yes if at most").fill("55")
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Split this node")
    expect(page.get_by_role("button", name=re.compile("^income ≤ 55"))).to_be_visible()
    expect(page.locator(".ts-said")).to_contain_text("by hand")

    press(page, "Back")
    expect(nodes(page)).to_have_count(5)
    go_to(page, "Boundaries")
    go_to(page, "Build")
    press(page, "Redo")
    expect(nodes(page)).to_have_count(7)


@pytest.mark.parametrize(
    "name", ["", "data", "boundaries", "evaluate", "predict", "experiments", "lessons", "practice"]
)
def test_each_address_opens_on_a_fresh_server(page, fresh_server, name):
    visit(page, f"{fresh_server()}/{name}")
    expect(page.locator('a[aria-current="page"]').first).to_have_text(name.title() or "Build")
    expect(page.get_by_test_id("stMain").get_by_role("button").first).to_be_visible()


def test_an_upload_asks_what_to_predict_and_a_refused_one_loses_nothing(page, server):
    visit(page, server)
    press(page, "Split this node")
    upload(page, "empty.csv", "")
    expect(page.get_by_role("alert")).to_contain_text("“empty.csv” was not opened")
    expect(nodes(page)).to_have_count(3)
    upload(page, "loans.csv", LOANS)
    expect(page.get_by_role("combobox", name="Target")).to_have_value("repaid")
    expect(said(page)).to_contain_text("Back brings back")
    choose(page, "Target", "owns")
    press(page, "Show the root")
    expect(said(page)).to_contain_text("predict owns from 2 columns")
    page.get_by_label("Column across").select_option("income")
    press(page, "Show these rows as a table")
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("income ≤")


def test_a_setting_says_which_rule_forbids_and_can_be_undone(page, server):
    visit(page, server)
    press(page, "Grow fully")
    press(page, "Settings")
    page.get_by_role("spinbutton", name="max_depth").fill("1")
    page.keyboard.press("Enter")
    expect(nodes(page)).to_have_count(3)
    page.keyboard.press("Escape")
    settle(page)
    nodes(page).nth(1).click()
    expect(candidates(page).first).to_contain_text("forbidden by max_depth")
    press(page, "Split this node")
    expect(page.get_by_role("alert")).to_contain_text("it is at max_depth = 1")
    press(page, "Back")
    expect(nodes(page)).to_have_count(25)


def test_by_keyboard_and_clicker(page, server):
    visit(page, server)
    page.wait_for_function("() => !!window.stopClicker")  # its script may load late
    for key, count in ("PageDown", 3), ("ArrowRight", 7), ("PageUp", 3):
        page.keyboard.press(key)
        expect(nodes(page)).to_have_count(count)
        settle(page)
    page.locator('.node[tabindex="0"]').focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".ts-own")).to_contain_text("0.107")
    candidates(page).first.focus()
    page.keyboard.press("ArrowDown")
    expect(candidates(page).nth(1)).to_have_attribute("aria-selected", "true")


def test_presenting_hides_the_settings_and_the_ranking_until_asked(page, server):
    visit(page, server)
    page.get_by_text("Present", exact=True).click()
    page.get_by_text("Guess first").click()
    expect(candidates(page)).to_have_count(0)
    expect(page.get_by_role("button", name="Settings")).to_have_count(0)
    settle(page)
    page.keyboard.press("PageDown")
    expect(candidates(page)).to_have_count(6)
    settle(page)
    page.keyboard.press("PageDown")
    expect(nodes(page)).to_have_count(3)
    expect(candidates(page)).to_have_count(0)


def test_awkward_labels_show_as_typed(page, server):
    cells = ['"' + label.replace('"', '""') + '"' for label in AWKWARD]
    text = "<b>x</b>,class\n" + "".join(f"{cell},{cell}\n" * 3 for cell in cells)
    open_on_build(visit(page, server), "table.csv", text)
    press(page, "Grow fully")
    expect(nodes(page)).to_have_count(19)
    for label in AWKWARD:
        for part in ".ts-legend", ".ts-plot":
            expect(page.locator(part)).to_contain_text(label)
        expect(page.get_by_role("button", name=f"leaf, predicts {label};")).to_be_visible()
    expect(candidates(page).first).to_contain_text("<b>x</b>")
