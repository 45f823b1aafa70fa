"""The stage, by mouse, touch and keys. What it shows is compared with the engine's own numbers."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from driver import settle
from overflow import PHONE, PROJECTORS, overflowing, small_text, too_wide
from treestep import Question, Tree
from treestep.base.wording import number
from treestep.examples import EXAMPLES, load_example
from treestep.explain import arithmetic
from treestep.trees.settings import ALGORITHMS
from visitor import choose, double_click, fill, middle, open_on_build, press, said, type_into, visit

ROOT = Tree(load_example("penguins_complete"), "species").node()


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def cut(page):
    return part(page, "Rows").get_by_role("slider")


def lines(page):
    return part(page, "Candidates").locator("tbody tr:visible")


def at_rest(page):
    settle(page)
    expect(page.locator("[data-moving]")).to_have_count(0)


def trial_shown(page, node):
    """The engine's own trial of the cut on screen, once all three parts agree with it."""
    name, value = re.match("(.*) ≤ (.*?):", cut(page).get_attribute("aria-valuetext")).groups()
    trial, tree = node.trial(Question(name, float(value))), node.tree
    sums = page.locator(".ts-sums .ts-line").all_text_contents()
    wanted = [arithmetic.impurity_line(tree, child) for child in trial.children]
    wanted += [arithmetic.weighted_line(tree, trial), arithmetic.gain_line(trial)]
    assert [text.replace("\xa0", " ") for text in sums] == list(map(str, wanted))
    rank = 1 + sum(other.improve > trial.improve + 1e-9 for other in node.ranking())
    row = page.locator('tr[aria-selected="true"] td').all_text_contents()
    assert (row[0], row[2]) == (str(rank), number(trial.weighted_impurity))
    for shown, n in zip(page.locator(".ts-proposed").all_text_contents(), trial.sizes, strict=True):
        assert f"{n:,.0f} row" in shown
    return trial


def drag(page, node, stops):
    """Gives the trial at each stop. Nothing goes to the server until the button is let go."""
    x, y = middle(cut(page).locator(".ts-pill"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("window.rerun = 'untouched'")
    trials = []
    for stop in stops:
        page.mouse.move(x + stop, y, steps=3)
        trials.append(trial_shown(page, node))
    assert page.evaluate("window.rerun") == "untouched"
    page.mouse.up()
    return trials


def test_a_dragged_cut_shows_the_engines_numbers_and_is_the_one_that_splits(page, server):
    visit(page, server)
    expect(said(page)).to_contain_text("Drag the cut")
    assert str(trial_shown(page, ROOT).question) == "flipper length ≤ 206.5"
    trials = drag(page, ROOT, [-300, -120, 500, 60, -70])
    assert len({trial.question for trial in trials}) == 5
    press(page, "Split this node")  # at once
    expect(page.locator("g.node").first).to_have_accessible_name(
        re.compile(f"^{trials[-1].question};")
    )
    expect(said(page)).to_contain_text("by hand")


def test_a_drag_on_100000_rows_needs_no_server(page, server):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100_000, 2)).round(4), columns=["a", "b"])
    frame["y"] = np.where(frame.a + rng.normal(size=len(frame)) > 0.3, "p", "q")
    open_on_build(visit(page, server), "large.csv", frame.to_csv(index=False))
    trials = drag(page, Tree(frame, "y").node(), [-60, 40, 90])
    press(page, "Split this node")
    expect(said(page)).to_contain_text(f"“{trials[-1].question}”, by hand")


def test_by_touch(new_page, server):
    page = visit(new_page(viewport=PHONE, has_touch=True, is_mobile=True), server)
    assert not too_wide(page)
    x, y = middle(cut(page).locator(".ts-pill"))
    finger = page.context.new_cdp_session(page)
    for kind, dx in ("Start", 0), ("Move", -20), ("Move", -60), ("End", None):
        points = [] if dx is None else [{"x": x + dx, "y": y}]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    asked = trial_shown(page, ROOT).question
    assert asked.at_most < 200
    part(page, "Tree").scroll_into_view_if_needed()
    for name in "Back", "Split this node", "Reset":
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Split this node").tap()
    expect(page.locator("g.node").first).to_contain_text(asked.test)


def test_by_keys_and_for_a_screen_reader(page, server):
    visit(page, server)
    expect(cut(page)).to_have_accessible_name("The cut of flipper length")
    cut(page).focus()
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    settle(page)
    expect(cut(page)).to_be_focused()
    score = number(trial_shown(page, ROOT).weighted_impurity)
    text = f"flipper length ≤ 208.5: weighted Gini {score}, rank"
    expect(cut(page)).to_have_attribute("aria-valuetext", re.compile(text))
    page.keyboard.press("PageDown")  # the clicker
    expect(said(page)).to_contain_text("“flipper length ≤ 208.5”, by hand")
    page.locator('g.node[tabindex="0"]').focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Candidates at the root")).to_be_visible()
    expect(page.locator("g.node:focus")).to_have_accessible_name(re.compile("333 rows.*146 Adelie"))


def test_a_level_moves_by_click_drag_and_key(page, server):
    visit(page, f"{server}/?example=tennis")
    asked = page.locator('tr[aria-selected="true"]')
    press(page, re.compile("^overcast, 4 here, answers yes"))
    expect(page.get_by_role("alert")).to_contain_text("Each side needs a level")
    double_click(page, page.get_by_role("button", name=re.compile("^sunny")))
    double_click(page, page.get_by_text("gain", exact=True).first)
    expect(page.get_by_role("checkbox", name="gain")).to_be_checked()
    expect(asked).to_contain_text("outlook in {overcast, sunny}")
    page.mouse.move(*middle(page.get_by_role("button", name=re.compile("^overcast"))))
    page.mouse.down()
    page.mouse.move(*middle(page.get_by_role("button", name=re.compile("^rain"))), steps=4)
    page.mouse.up()
    expect(asked).to_contain_text(re.compile("outlook = sunny.*0.394"))
    page.get_by_role("button", name=re.compile("^rain")).press("Enter")
    press(page, "Split this node")
    expect(said(page)).to_contain_text("outlook in {rain, sunny}")


def test_text_that_is_no_threshold_splits_nothing(page, server):
    visit(page, server)
    type_into(page, "Yes if at most", "long")
    press(page, "Split this node")
    expect(page.get_by_role("alert")).to_contain_text("must be a number")
    expect(page.get_by_label("Yes if at most")).to_have_value("long")
    expect(page.locator("g.node")).to_have_count(1)


def test_pointing_links_the_parts(page, server):
    visit(page, server)
    lines(page).nth(1).hover()
    expect(page.get_by_role("heading", name="bill length ≤ 42.35?")).to_be_visible()
    expect(page.locator("g.node")).to_contain_text("42.35")
    expect(page.get_by_label("Column across")).to_have_value("0")
    press(page, "Grow one level")
    expect(said(page)).to_contain_text("206.5")  # a preview chooses nothing
    at_rest(page)

    def bright():
        return "".join(
            page.locator(".ts-bright path").evaluate_all("all => all.map(p => p.getAttribute('d'))")
        ).count("M")

    assert bright() == 208
    page.locator("g.node").last.hover()
    assert (bright(), page.locator(".ts-plot .ts-outline").count()) == (125, 1)
    plot = page.locator(".ts-plot").bounding_box()
    spot = page.locator(".ts-faint path, .ts-bright path[fill='#009E73']").last.get_attribute("d")
    x, y = map(float, re.match(r"M([\d.]+) ([\d.]+)", spot).groups())
    page.mouse.move(plot["x"] + x, plot["y"] + y)
    expect(part(page, "Rows")).to_contain_text(re.compile(r"row \d+: "))
    expect(page.locator("g.node.ts-lit")).to_have_count(2)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_step_moves_unless_motion_is_unwanted(new_page, server, motion):
    page = visit(new_page(reduced_motion=motion), server)
    page.evaluate("""new MutationObserver(() => window.moved ||= !!document.querySelector(
        '.ts-travellers path')).observe(document.body, {subtree: true, childList: true})""")
    press(page, "Split this node")
    at_rest(page)
    assert page.evaluate("window.moved") == (motion != "reduce")


def test_the_leaf_that_gains_most_can_come_next(page, server):
    visit(page, server)
    page.get_by_label("Order of splitting").select_option("best")
    for _ in range(4):
        press(page, "Split this node")
    budgeted = ROOT.tree.restart(max_leaf_nodes=5).grow()
    asked = [str(node.question or "leaf") for node in budgeted.walk()]
    expect(page.locator("g.node")).to_have_count(9)
    for node, question in zip(page.locator("g.node").all(), asked, strict=True):
        expect(node).to_have_accessible_name(re.compile(f"^{question}"))


def faults(page):
    """Nodes that leave their pane or lie on each other, and hidden questions on the path."""
    at_rest(page)
    return page.evaluate("""() => {
        const pane = document.querySelector(".ts-tree").getBoundingClientRect(), found = [];
        const nodes = [...document.querySelectorAll("g.node")].map((node) =>
            [node.ariaLabel, node.querySelector(".ts-frame").getBoundingClientRect(), node]);
        const { picture } = document.querySelector("ts-tree");
        for (let i = picture.selected; i >= 0; i = picture.nodes[i].parent)
            if (!nodes[i][2].querySelector(".ts-title")) found.push(`${nodes[i][0]} has no text`);
        nodes.forEach(([name, a], i) => {
            if (a.left < pane.left - 2 || a.right > pane.right + 2 || a.top < pane.top - 2
                || a.bottom > pane.bottom + 2) found.push(`${name} leaves the pane`);
            for (const [other, b] of nodes.slice(0, i))
                if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
                    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3)
                    found.push(`${name} lies on ${other}`);
        });
        return found;
    }""")


@pytest.mark.parametrize("shape", ["full", "chain"])
def test_63_nodes_stay_in_the_pane_with_the_selected_path_readable(new_page, server, shape):
    page = new_page(reduced_motion="reduce")
    y = np.arange(32) * 1.5 if shape == "full" else np.arange(32) % 2
    frame = pd.DataFrame({"a measured length": np.arange(32) + 0.25, "y": y}).sample(
        frac=1, random_state=0
    )
    open_on_build(visit(page, server), "deep.csv", frame.to_csv(index=False))
    press(page, "Grow fully")
    expect(page.locator("g.node")).to_have_count(63)
    for place in 62, 30:
        assert not faults(page)
        page.locator("g.node").nth(place).click()
    assert not faults(page) + overflowing(page)


def odd_tables():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(2000, 2)).round(3)
    classes = [f"kind {i}" for i in np.clip(x[:, 0] * 18 + 50, 0, 99).astype(int)]
    yield pd.DataFrame(x, columns=["a", "b"]).assign(kind=classes)
    wide = pd.DataFrame(rng.normal(size=(40, 1999)).round(1)).add_prefix("gene ")
    yield wide.assign(kind=np.where(wide["gene 7"] > 0, "ill", "well"))
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, 400), "D")
    towns = [f"Upper Longname-on-Sea {i}" for i in rng.integers(0, 30, 400)]
    late = (days > "2021-06-01") | pd.Series(towns).str.endswith(("1", "4"))
    yield pd.DataFrame({"day": days, "town": towns, "kind": np.where(late, "late", "early")})


def test_many_classes_columns_dates_and_levels_fit_one_screen(new_page, server):
    page = visit(new_page(reduced_motion="reduce"), server)
    for frame in odd_tables():
        open_on_build(page, "odd.csv", frame.to_csv(index=False))
        for _ in range(2):
            assert not faults(page) + overflowing(page, ".ts-list, .ts-legend, .ts-question, h2")
            expect(page.locator(".ts-total")).to_be_in_viewport(ratio=1)
            if frame.shape[1] > 200:
                expect(part(page, "Candidates")).to_contain_text(re.compile(r"▾ 19\d more"))
            press(page, "Split this node")


@pytest.mark.parametrize("size", PROJECTORS, ids=str)
def test_every_example_fits_a_projector(new_page, server, size):
    page = visit(new_page(viewport=size, reduced_motion="reduce", color_scheme="dark"), server)
    page.get_by_text("Present", exact=True).click()
    settle(page)
    assert lines(page).count() >= 5
    for example in EXAMPLES.values():
        choose(page, "Example", example.title)
        for step in "Split this node", "Grow fully", None:
            assert not faults(page) + overflowing(page) + small_text(page), (example.title, step)
            if step:
                press(page, step)


def test_id3_has_the_textbooks_gain_and_tree(page, server):
    visit(page, f"{server}/?example=tennis")
    press(page, "Settings")
    press(page, "ID3", "radio")
    page.keyboard.press("Escape")
    expect(lines(page).first).to_contain_text(re.compile(r"outlook \(3 branches\).*0\.2467"))
    expect(page.locator(".ts-proposed")).to_have_count(3)
    press(page, "Grow fully")
    expect(page.get_by_text("ID3 · depth 2 · 5 leaves")).to_be_visible()
    expect(page.locator(".ts-tree .ts-answer:visible")).to_have_count(7)


def test_c45s_pruning_can_be_watched_split_by_split(page, server):
    pruned = ROOT.tree.restart(**ALGORITHMS["c4.5"]).grow()
    visit(page, f"{server}/?example=penguins_complete&algorithm=c4.5")
    expect(page.locator(".ts-sums")).to_contain_text("Split information")
    press(page, "Grow fully")
    expect(page.locator("g.node")).to_have_count(pruned.node().n_nodes)
    press(page, "Back")
    for _ in range(9):
        press(page, "Prune")
        if "removes nothing" in said(page).inner_text():
            break
        expect(page.locator(".ts-sums")).to_contain_text(re.compile("As a leaf.*It becomes a leaf"))
        press(page, "Prune")
        expect(page.locator(".ts-proposed")).to_have_count(0)
    expect(page.locator("g.node")).to_have_count(pruned.node().n_nodes)


def test_a_cut_of_ones_own_outlasts_settings_and_a_refresh_and_comes_before_redo(page, server):
    visit(page, server)
    fill(page, "Yes if at most", "190")
    press(page, "Grow one level")
    expect(said(page)).to_contain_text("Your “flipper length ≤ 190” was not asked")
    press(page, "Back")
    fill(page, "Yes if at most", "193.5")
    page.keyboard.press("PageDown")
    expect(said(page)).to_contain_text("“flipper length ≤ 193.5”, by hand")

    press(page, "Back")
    fill(page, "Yes if at most", "194.5")
    press(page, "Settings")
    page.get_by_text("Entropy", exact=True).click()
    settle(page)
    page.keyboard.press("Escape")
    expect(cut(page)).to_have_attribute("aria-valuetext", re.compile("194.5: weighted entropy"))
    settle(page, quiet=0.7)
    page.reload()
    expect(cut(page)).to_have_attribute("aria-valuetext", re.compile("194.5: weighted entropy"))


def test_a_class_that_guesses_can_look_at_each_column(page, server):
    visit(page, f"{server}/?example=heart")
    for name in "Present", "Guess first":
        page.get_by_text(name, exact=True).click()
        settle(page)
    across = page.get_by_label("Column across")
    expect(across.locator("option:checked")).to_have_text("chest pain")
    across.select_option("blocked arteries")
    expect(page.locator(".ts-stack")).to_contain_text(["no: ", "yes: ", "blank: "])
    settle(page)
    expect(across.locator("option:checked")).to_have_text("blocked arteries")
    expect(lines(page)).to_have_count(0)


def test_a_step_does_not_restyle_the_whole_page(page, server):
    """One rule such as `a:has(b) *`, on any page's sheet, makes every change restyle everything."""
    visit(page, server)
    browser = page.context.browser
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.get_by_role("button", name="Grow one level").dispatch_event("click")
    settle(page)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [e["args"].get("elementCount", 0) for e in events if e["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < page.locator("*").count() / 2
