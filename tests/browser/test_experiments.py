"""The Experiments page, as a lecturer would use it."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from driver import settle
from visitor import go_to, open_tab, press, visit


def open_experiment(page, url, tab, example=False):
    visit(page, f"{url}/experiments")
    open_tab(page, tab)
    if example:
        page.get_by_text("Example:").click()
        settle(page)


def chart(page, label):
    return page.get_by_label(label).first


def drawn(page, label):
    """The outlines of a chart's regions."""
    fills = chart(page, label).locator(".js-fill")
    expect(fills.first).to_be_attached()
    return fills.evaluate_all("paths => paths.map(path => path.getAttribute('d'))")


def test_greed_loses_on_the_example_and_the_users_tree_joins_in(page, server):
    open_experiment(page, server, "Greedy", example=True)
    expect(page.get_by_text("Best possible: Gini 0.000 · training score 100%")).to_be_visible()
    page.get_by_text("Example:").click()
    expect(page.get_by_text("Greedy: Gini 0.066")).to_be_visible()  # the penguins are still there
    page.get_by_role("link", name="Go to Build").click()
    press(page, "Split this node")
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_text("Yours: Gini 0.308")).to_be_visible()


def test_greedy_and_sensitive_show_the_cuts_that_their_trees_make(page, fresh_server, tmp_path):
    """The columns that spread the points best are not those that the trees ask about."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"age": rng.normal(size=200), "pulse": rng.normal(size=200)})
    frame = frame.assign(scan=rng.choice(["clear", "spots"], 200), vessels=rng.integers(0, 4, 200))
    frame["ill"] = np.where((frame.scan == "spots") & (frame.vessels > 0), "yes", "no")
    frame.to_csv(tmp_path / "ward.csv", index=False)
    open_experiment(page, fresh_server(tmp_path / "ward.csv"), "Greedy")
    assert len(drawn(page, "Greedy. Rows plotted by vessels across and scan up")) == 2
    open_tab(page, "Sensitive")
    assert len(drawn(page, "Before. Rows plotted by vessels across and scan up")) == 2


def test_the_angle_turns_the_points_by_keyboard(page, server):
    open_experiment(page, server, "Axis-aligned", example=True)
    status = page.locator(".ts-status")
    expect(status).to_contain_text("· 2 leaves")
    straight = drawn(page, "The turned points")
    for _ in range(9):
        page.get_by_role("slider", name="Angle").press("ArrowRight")
    expect(status).to_contain_text("· 8 leaves")
    expect(chart(page, "The turned points").locator(".js-fill").first).not_to_have_attribute(
        "d", straight[0]
    )


def test_points_are_removed_and_added_by_mouse_and_keyboard(page, server):
    open_experiment(page, server, "Sensitive", example=True)
    expect(page.get_by_text("The root's question in 200 resamples")).to_be_visible()
    point = chart(page, "After.").locator(".point").first.bounding_box()
    page.mouse.click(point["x"] + point["width"] / 2, point["y"] + point["height"] / 2)
    expect(page.get_by_text("After removing 1 point,")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="What a click does").click()
    page.get_by_role("option", name="adds “triangle”").click()
    settle(page)
    for key in "ArrowLeft", "ArrowUp", "Enter":
        page.get_by_role("application").press(key)
    expect(page.get_by_text("After removing 1 point and adding 1 point,")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("After removing 1 point,")).to_be_visible()
    press(page, "Start again")
    press(page, "Remove a telling point")
    expect(page.get_by_text("the root's question has changed")).to_be_visible()
    assert drawn(page, "Before.") != drawn(page, "After.")
    press(page, "Resample")
    expect(page.get_by_text("After a resample,")).to_be_visible()


def test_more_trees_change_the_regions_and_the_score(page, server):
    open_experiment(page, server, "Averaging", example=True)
    slider = page.get_by_role("slider", name="Trees")
    slider.press("Home")
    expect(page.get_by_text("81.1% for 1 bootstrap tree,")).to_be_visible()
    settle(page)
    one = drawn(page, "The same rows with")
    slider.press("End")
    expect(page.get_by_text("88.9% for 100 bootstrap trees, 85.6% for one")).to_be_visible()
    settle(page)
    assert drawn(page, "The same rows with") != one


def test_a_large_table_with_awkward_names_is_refused_stopped_or_sampled(
    page, fresh_server, tmp_path
):
    rng = np.random.default_rng(0)
    names = ["**b**", "<i>R&D</i>", *(f"$x{i}$" for i in range(150))]
    frame = pd.DataFrame(rng.normal(size=(3000, len(names))).round(2), columns=names)
    frame["class"] = np.where(frame["**b**"] > rng.normal(size=3000), ">50K", "<=50K")
    frame.to_csv(tmp_path / "wide.csv", index=False)
    open_experiment(page, fresh_server(tmp_path / "wide.csv"), "Greedy")
    expect(page.get_by_role("alert")).to_contain_text("too large for the exact search")
    page.get_by_role("tab", name="Averaging").click()
    # Each stretch of work has a Stop button of its own, which may go just as it is clicked.
    growing = page.locator("[class*=st-key-progress-]").filter(has_text="Growing the trees")
    growing.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Run it again")).to_be_visible()
    open_tab(page, "Axis-aligned")
    expect(page.get_by_text(re.compile(r"“\*\*b\*\*” runs .* 1,000 of 3,000 rows"))).to_be_visible()


def test_present_holds_from_page_to_page(page, server):
    visit(page, f"{server}/predict")
    page.get_by_text("Present", exact=True).click()
    settle(page)
    go_to(page, "Lessons")
    expect(page.get_by_label("Present", exact=True)).to_be_checked()
