"""The player, from disk with the network off."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from overflow import PHONE
from packs import opened
from treestep import Question, Tree
from treestep.examples import load_example
from treestep.explain import arithmetic
from treestep.export import player
from treestep.session.choices import as_taught
from treestep.session.work import Recipe
from visitor import middle

TREE = Tree(load_example("penguins_complete"), "species", max_depth=3).grow()


@pytest.fixture(scope="module")
def pack():
    return player.of_tree(TREE, rows=True)


@pytest.fixture
def show(new_page, tmp_path):
    def open_page(*elements, **options):
        script = f"<script>{player.script()}</script>"
        head = (
            '<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width">'
        )
        (file := tmp_path / "page.html").write_text(head + script.join([*elements, ""]), "utf-8")
        page = new_page(offline=True, reduced_motion="reduce", **options)
        page.goto(file.as_uri())
        return page

    return open_page


def place(element):
    return element.evaluate("player => player.place")


def agrees_with_the_engine(shown, path):
    text = (
        shown.get_by_role("region", name="Rows")
        .get_by_role("slider")
        .get_attribute("aria-valuetext")
    )
    name, value = re.match("(.*) ≤ (.*?):", text).groups()
    trial = TREE.node(path).trial(Question(name, float(value)))
    wanted = [arithmetic.impurity_line(TREE, child) for child in trial.children]
    wanted += [arithmetic.weighted_line(TREE, trial), arithmetic.gain_line(trial)]
    sums = shown.locator(".ts-sums .ts-line").all_text_contents()
    assert [text.replace("\xa0", " ") for text in sums] == list(map(str, wanted))
    return trial.question


def test_steps_nodes_candidates_and_the_cut(show, pack):
    page = show(player.element(pack), player.element(pack, "end"))
    first, second = page.locator("ts-player").all()
    page.evaluate("window.heard = []; addEventListener('place', (e) => heard.push(e.detail))")
    expect(first.locator(".ts-proposed")).to_have_count(2)
    expect(first).not_to_contain_text("in the tree")
    first.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(first.locator("g.node")).to_have_count(7)
    first.locator("g.node").first.click()
    assert agrees_with_the_engine(first, "") == TREE.node().question
    assert first.evaluate("player => player.opened") == opened(pack)

    first.locator("tbody tr", has_text="body mass").click()
    best = agrees_with_the_engine(first, "")
    x, y = middle(first.locator(".ts-pill"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=3)
    page.mouse.up()
    dragged = agrees_with_the_engine(first, "")
    assert dragged.feature == "body mass" and dragged.at_most < best.at_most
    first.locator(".ts-cut").press("ArrowLeft")
    assert agrees_with_the_engine(first, "").at_most < dragged.at_most

    assert page.evaluate("heard") == ["1", "2", "2-root"] and place(second) == "3"
    names = first.get_by_role("button").and_(first.locator("button")).all_inner_texts()
    assert names == ["Back", "Next"] and not first.get_by_role("textbox").count()


def test_any_place_leads_somewhere(show, pack):
    shown = show(player.element(pack, "2-RL")).locator("ts-player")
    expect(shown.get_by_role("heading", name="Candidates at depth 2")).to_be_visible()
    places = {"1-RLL": "1-R", "99": "3", "x-<b>": "0", "depth-9": "depth-3", "end-root": "3-root"}
    for given, reached in places.items():
        assert shown.evaluate("(p, to) => (p.place = to, p.place)", given) == reached


def test_the_depth_slider_on_a_phone(show, pack):
    page = show(player.element(pack, "1"), viewport=PHONE, has_touch=True, is_mobile=True)
    slider = page.get_by_role("slider", name="max_depth")
    slider.press("ArrowRight")
    expect(page.get_by_role("status")).to_contain_text("max_depth = 2")
    expect(page.locator("g.node")).to_have_count(7)
    page.get_by_role("button", name="Back").tap()
    expect(page.get_by_role("status")).to_contain_text("Level 1 of 3")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.get_by_role("region", name="Rows").bounding_box()["width"] > 0.9 * PHONE["width"]


def test_a_click_in_the_regions_shows_that_node(show, pack):
    page = show(player.element(pack, "depth-2"))
    page.locator("g.node").last.click()
    shown = page.locator("ts-player")
    assert place(shown) == "2-RR"
    shown.evaluate("(p, pack) => (p.pack = pack, p.ready)", pack)
    expect(page.get_by_role("slider", name="max_depth")).to_have_value("1")


def test_a_motion_ends_with_its_scene(show):
    page = show(player.element(player.of_tree(TREE, rows=True, budget=1), "end-root"))
    page.emulate_media(reduced_motion="no-preference")
    expect(page.locator("g.node").first).to_be_visible()
    moving = """p => [() => p.act("pick", 2), () => p.place = "end-L"].map((change) => (
        change(), p.stage.rows.element.hasAttribute("data-moving")))"""
    assert page.locator("ts-player").evaluate(moving) == [True, False]


def test_the_column_menu_has_its_width_after_a_node_with_no_choice(show, pack):
    bare = player.of_tree(Tree(load_example("iris"), "species").grow(), rows=True, budget=1)
    page = show(player.element(pack, "end-root"), player.element(bare, "end-L"))
    first, second = page.get_by_label("Column across").all()
    expect(second).to_be_disabled()
    change = "(p, pack) => (p.pack = pack, p.place = 'end-root', p.ready)"
    page.locator("ts-player").last.evaluate(change, pack)
    assert second.bounding_box()["width"] == first.bounding_box()["width"]


def test_tags_are_whole_and_no_answer_covers_a_count(show):
    tree = as_taught(Recipe("carseats")).tree.grow()
    pack = player.of_tree(tree, rows=False, budget=60_000)
    page = show(player.element(pack, "9"), viewport={"width": 800, "height": 700})
    expect(page.locator(".ts-tag").first).to_be_visible()
    assert page.locator(".ts-tag").first.evaluate("tag => tag.scrollWidth <= tag.clientWidth")
    boxes = "all => all.map(one => one.getBoundingClientRect().toJSON())"
    answers, counts = (
        page.locator(f"{texts}:visible").evaluate_all(boxes)
        for texts in ("[aria-hidden]:not(.ts-proposal) > .ts-answer", ".node text.ts-soft")
    )
    assert answers and counts
    for a, b in product(answers, counts):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or abs(a["top"] - b["top"]) > 0.7 * a["height"]


def test_a_node_without_detail_says_so(show):
    page = show(player.element(player.of_tree(TREE, rows=False, budget=1), "end-root"))
    expect(page.get_by_text("0 of 333 rows drawn")).to_be_visible()
    page.locator("g.node").first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Candidates")).to_contain_text("208 rows")
    expect(page.get_by_text("left out to keep this page small").last).to_be_visible()
    page.locator("g.node").first.click()
    assert agrees_with_the_engine(page, "") == TREE.node().question


def test_a_notebooks_output_falls_back_to_the_picture(new_page, tmp_path):
    (file := tmp_path / "page.html").write_text(f"<meta charset=utf-8>{TREE.to_html()}", "utf-8")
    for scripts in True, False:
        page = new_page(offline=True, java_script_enabled=scripts)
        page.goto(file.as_uri())
        expect(page.locator("g.node")).to_have_count(TREE.node().n_nodes * scripts)
        expect(page.get_by_alt_text("A decision tree: depth 3")).to_be_visible(visible=not scripts)


def test_show_opens_the_app_on_the_tree(page):
    app = TREE.show(browser=False)
    try:
        page.goto(app.url)
        expect(page.locator("g.node")).to_have_count(TREE.node().n_nodes)
        page.close()
    finally:
        app.close()
