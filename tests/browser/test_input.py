"""Input counts once, as typed, however soon the next click comes."""

import re

import pytest
from playwright.sync_api import expect

import driver
from driver import settle
from treestep.export import gift
from treestep.teach.practice.exercise import BASICS, Skill
from treestep.teach.practice.sources import generated, variants
from visitor import (
    box,
    double_click,
    download,
    go_to,
    middle,
    open_tab,
    press,
    said,
    type_into,
    upload,
    visit,
)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def tree(page):
    return page.locator(".ts-tree")


@pytest.mark.parametrize("how", ["tap", "click", "keys"])
def test_a_typed_threshold_is_the_one_that_splits(new_page, server, how):
    page = visit(new_page(has_touch=how == "tap"), server)
    type_into(page, "Yes if at most", "190")
    if how == "keys":
        for key in "Tab", "PageDown":
            page.keyboard.press(key)
    else:
        getattr(button(page, "Split this node"), how)()
    expect(said(page)).to_contain_text("by hand")
    expect(tree(page)).to_contain_text("flipper length ≤ 190")


def test_a_typed_setting_and_the_next_click_both_count_and_the_warning_shows(page, server):
    visit(page, server)
    press(page, "Grow one level")
    press(page, "Grow one level")
    press(page, "Settings")
    type_into(page, "max_depth", "3")
    page.get_by_text("Entropy", exact=True).click(delay=150)
    expect(page.get_by_text("Weighted entropy").first).to_be_visible()
    settle(page)
    expect(page.get_by_role("radio", name="Entropy")).to_be_checked()
    expect(page.get_by_role("spinbutton", name="max_depth")).to_have_value("3")

    type_into(page, "max_depth", "1")
    page.keyboard.press("Tab")
    expect(page.locator(".ts-tree .node")).to_have_count(3)
    warning = page.get_by_role("dialog").get_by_text(said(page).inner_text())
    expect(warning).to_be_in_viewport(ratio=1)


def test_a_typed_level_is_kept_by_tab_and_by_a_click(page, server):
    visit(page, f"{server}/predict")
    press(page, "Grow fully")
    for level, leave in [
        ("Atlantis", lambda: page.keyboard.press("Tab")),
        ("Dream", page.get_by_label("flipper length", exact=True).click),
        ("Mu", page.get_by_text("Present", exact=True).click),
    ]:
        type_into(page, "island", level)
        leave()
        settle(page)
        expect(box(page, "island")).to_have_value(level)
    expect(page.get_by_label("Present", exact=True)).to_be_checked()
    expect(page.get_by_text("Row 1, a training row")).to_have_count(0)


def test_a_download_has_what_was_just_typed(page, server, tmp_path):
    open_tab(visit(page, f"{server}/practice"), "Set homework")
    type_into(page, "Seed", "7")
    file = download(page, "Moodle", tmp_path)
    assert file.read_bytes() == gift.to_gift(variants("gini", BASICS, 3, seed=7), 7).encode()
    type_into(page, "Variants", "5")
    page.keyboard.press("Enter")
    expect(button(page, "Make 5 variants")).to_be_visible()
    type_into(page, "Variants", "6")
    button(page, "Make 5 variants").click()
    assert download(page, "Worksheet", tmp_path).read_text("utf-8").count("<article") == 36


def test_a_double_click_counts_once(page, server):
    visit(page, f"{server}/practice")
    page.get_by_label("Your answer").fill(f"{generated(Skill.IMPURITY, 1).key.right.value:.3f}")
    double_click(page, button(page, "Check"), gap=0.4)
    expect(page.get_by_role("status").filter(has_text="Right.")).to_be_visible()
    double_click(page, button(page, "Next question"), gap=0.4)
    expect(page.get_by_role("spinbutton", name="Question")).to_have_value("2")
    double_click(page, button(page, "Skip"), gap=0.4)
    expect(page.get_by_role("spinbutton", name="Question")).to_have_value("3")

    visit(page, f"{server}/lessons")
    double_click(page, button(page, "Show the answer"), gap=0.4)
    expect(button(page, "Next")).to_be_visible()
    double_click(page, button(page, "Glossary"))
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    double_click(page, page.get_by_text("Present", exact=True), gap=0)
    expect(page.get_by_label("Present", exact=True)).to_be_checked()


def test_quick_steps_all_count(page, server):
    visit(page, server)
    double_click(page, button(page, "Split this node"), gap=0)
    expect(page.locator(".ts-tree .node")).to_have_count(5)
    double_click(page, button(page, "Back"), gap=0)
    expect(page.locator(".ts-tree .node")).to_have_count(1)
    visit(page, f"{server}/lessons?lesson=heart&step=1")
    press(page, "Show the answer")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(page.get_by_text("Step 3 of")).to_be_visible()


def test_a_tap_or_a_double_tap_edits_one_point(new_page, server):
    page = visit(new_page(has_touch=True), f"{server}/experiments")
    open_tab(page, "Sensitive")
    points = page.get_by_label("After.").first.locator(".point")
    for taps, place, words in (1, 0, "1 point,"), (2, 60, "2 points,"):
        spot = middle(points.nth(place))
        for _ in range(taps):
            page.touchscreen.tap(*spot)
        settle(page, quiet=0.6)
        expect(page.get_by_text(f"After removing {words}")).to_be_visible()


def test_the_link_is_copied_on_plain_http(browser, fresh_server):
    name = "classroom.test"  # only this browser knows it, as a name for 127.0.0.1
    server = fresh_server(env={"STREAMLIT_SERVER_ALLOWED_HOSTS": name}).replace("127.0.0.1", name)
    flags = [
        flag.replace("MAP *", f"MAP {name} 127.0.0.1, MAP *") for flag in driver.CHROMIUM_FLAGS
    ]
    with browser.browser_type.launch(executable_path=driver.find_chromium(), args=flags) as pupil:
        page = visit(pupil.new_page(viewport=driver.VIEWPORT), server)
        assert not page.evaluate("isSecureContext || 'clipboard' in Navigator.prototype")
        press(page, "Split this node")
        press(page, "Save and export")
        press(page, "Copy to clipboard")
        page.goto("data:text/html,<input>")
        page.get_by_role("textbox").press("ControlOrMeta+v")
        assert page.get_by_role("textbox").input_value().startswith(f"{server}/?v=")


@pytest.mark.parametrize(("tab", "name"), [("Save and share", "Save"), ("Export", "DOT")])
def test_an_open_download_button_outlives_the_server(page, tmp_path, tab, name):
    port, label = driver.free_port(), re.compile(f"^{name}$")
    line = [driver.TREESTEP, "--no-browser", "--port", port]
    with driver.running(line, port) as server:
        upload(visit(page, f"{server}/data"), "pets.csv", "age,pet\n1,cat\n2,cat\n3,dog\n4,dog\n")
        expect(page.get_by_text("pets.csv: 4 rows")).to_be_visible()
        go_to(page, "Build")
        press(page, "Split this node")
        press(page, "Save and export")
        open_tab(page, tab)
        before = download(page, label, tmp_path).read_bytes()
    expect(button(page, name)).to_be_disabled()
    with driver.running(line, port):
        assert download(page, label, tmp_path).read_bytes() == before
