"""Boundaries, as a lecturer and a student use it."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

from driver import settle
from visitor import choose, go_to, open_tab, press, said, upload, visit

# What the browser has drawn, not what it was asked to draw.
RECTANGLES = """() => [...document.querySelectorAll(".js-plotly-plot .js-fill")]
    .flatMap((fill) => (fill.getAttribute("d") ?? "").match(/M[^M]*L/g) ?? []).length"""
RINGS = """() => [...document.querySelectorAll(".js-plotly-plot .trace.scatter")]
    .find((trace) => trace.__data__[0].trace.name === "rings").querySelectorAll(".point").length"""


def expect_drawn(page, what, count):
    page.wait_for_function(f"() => ({what})() === {count}")


def test_the_slider_redraws_with_no_word_to_the_server(page, fresh_server, tmp_path):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(rng.integers(0, 100_000, (400, 2)) / 8, columns=["a", "b"])
    frame["side"] = np.where(frame["a"] + rng.normal(0, 1500, 400) > frame["b"], "below", "above")
    frame.to_csv(tmp_path / "diagonal.csv", index=False)
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, fresh_server(tmp_path / "diagonal.csv") + "/boundaries")
    slider = page.get_by_role("slider")
    expect(slider).to_have_accessible_name("max_depth")

    def expect_depth(depth):
        x, y = frame[["a", "b"]], frame["side"]
        peer = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y)
        leaves, score = int(peer.get_n_leaves()), peer.score(x, y)
        said = re.compile(f"{depth}: .* {leaves} leaves · {score:.1%} of training rows")
        expect(slider).to_have_attribute("aria-valuetext", said)
        expect_drawn(page, RECTANGLES, leaves)
        expect_drawn(page, RINGS, round(len(y) * (1 - score)))
        expect(page.locator(".ts-tree .node")).to_have_count(2 * leaves - 1)

    expect_depth(2)
    assert sent
    sent.clear()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"], steps=8)
    expect(page.locator(".ts-status")).to_contain_text("100% of training rows")
    expect_drawn(page, RINGS, 0)
    page.mouse.move(box["x"], box["y"], steps=8)
    expect_depth(1)  # while the button is still down
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("PageDown")
    expect_depth(3)
    page.get_by_role("button", name="Play").click()
    expect(slider).to_have_attribute("aria-valuetext", re.compile("^[5-9]:"))
    page.get_by_role("button", name="Pause").click()
    assert sent == []


def test_choosing_a_size_and_taking_it_to_build(page, server):
    visit(page, f"{server}/boundaries")
    open_tab(page, "Side by side")
    expect(page.get_by_role("figure", name="The regions at max_depth")).to_have_count(7)

    open_tab(page, "Regions")
    press(page, "ccp_alpha", "radio")
    slider = page.get_by_role("slider", name="ccp_alpha")
    slider.press("End")
    expect(page.get_by_text("Only the root is left.")).to_be_visible()
    expect_drawn(page, RECTANGLES, 1)
    slider.press("ArrowLeft")
    expect(page.locator(".ts-note")).to_contain_text("Next to go: “flipper length ≤ 206.5")
    slider.press("ArrowLeft")
    page.get_by_role("button", name="Use in Build").click()
    expect(page.get_by_text("Build now has ccp_alpha = ")).to_be_visible()
    go_to(page, "Build")
    expect(page.get_by_text("depth 2 · 3 leaves")).to_be_visible()


def test_other_settings_are_varied_kept_and_taken_to_build(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, f"{server}/boundaries?example=moons")
    press(page, "max_leaf_nodes", "radio")
    slider = page.get_by_role("slider", name="max_leaf_nodes")
    expect_drawn(page, RECTANGLES, 4)
    sent.clear()
    slider.press("ArrowRight")
    expect_drawn(page, RECTANGLES, 5)
    assert sent == []
    page.reload()
    expect(slider).to_have_attribute("aria-valuetext", re.compile("^5:"))
    settle(page)

    open_tab(page, "Side by side")
    press(page, "min_samples_leaf", "radio")
    figure = page.get_by_role("figure", name="The regions at min_samples_leaf").nth(7)
    value, status = figure.get_attribute("aria-label").split("leaf ")[1].split(": ")
    figure.get_by_role("button", name="Use in Build").click()
    expect(said(page)).to_contain_text(f"Build now has min_samples_leaf = {value} ")
    settle(page)
    open_tab(page, "Regions")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", f"{value}: {status}.")
    go_to(page, "Build")
    expect(page.get_by_text(status.rpartition(" · ")[0])).to_be_visible()


def test_columns_and_slices_last_as_long_as_the_table(page, server):
    visit(page, f"{server}/boundaries")
    choose(page, "Up", "island")
    page.get_by_text("Full tree, sliced").click()
    expect(page.get_by_text(re.compile("A slice with bill length = .* held fixed"))).to_be_visible()
    page.get_by_role("button", name="Move the slice").click()
    plot = page.locator(".js-plotly-plot").bounding_box()
    assert page.get_by_test_id("stPopoverBody").bounding_box()["x"] > plot["x"] + plot["width"]
    page.get_by_role("spinbutton", name="bill length").fill("35")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A slice with bill length = 35,")).to_be_visible()
    settle(page)
    page.get_by_role("spinbutton", name="bill length").press("ArrowUp")
    expect(page.get_by_text("A slice with bill length = 36,")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("spinbutton", name="Held-out").fill("25")
    page.keyboard.press("Enter")
    expect(page.locator(".ts-status")).to_contain_text("of held-out rows")

    go_to(page, "Build")
    go_to(page, "Boundaries")
    expect(page.locator(".ytitle")).to_have_text("island")
    go_to(page, "Data")
    mice = pd.DataFrame({"<b>weight</b>": np.arange(40) / 3, "size": np.sqrt(np.arange(40) + 0.5)})
    upload(page, "mice.csv", mice.to_csv(index=False))
    expect(page.get_by_text("mice.csv").first).to_be_visible()
    settle(page)
    go_to(page, "Boundaries")
    expect(page.locator(".xtitle")).to_have_text("<b>weight</b>")
    expect(page.locator(".ts-status")).to_contain_text("R²")
