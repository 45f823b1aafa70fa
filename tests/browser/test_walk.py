"""A seeded walk through the pages. The tree shown, kept, saved and exported is one throughout."""

import random
import re

import pytest
from playwright.sync_api import expect

from driver import settle
from treestep.examples import load_example
from treestep.export import saved
from treestep.export.rules import to_rules
from treestep.session.work import Display
from visitor import box, choose, download, fill, go_to, open_tab, press, said, upload, visit


def press_if_able(page, name):
    if page.get_by_role("button", name=name, exact=True).first.is_enabled():
        press(page, name)


def close_popover(page):
    page.keyboard.press("Escape")
    settle(page)


def step(page, rng):
    press_if_able(page, rng.choice(["Split this node", "Grow one level", "Grow fully"]))


def by_hand(page, rng):
    nodes = page.locator("g.node")
    nodes.nth(rng.randrange(nodes.count())).dispatch_event("click")
    settle(page)
    if (rows := page.locator("tr[data-place]")).count() > 1:
        rows.nth(1).click()
        press(page, "Split this node")


def undo(page, rng):
    for name in rng.choice([["Back"], ["Back", "Back", "Redo"]]):
        press_if_able(page, name)


def setting(page, rng):
    press(page, "Settings", exact=False)
    if rng.random() < 0.5:
        press(page, rng.choice(["Gini", "Entropy"]), "radio")
    else:
        fill(page, "max_depth", rng.choice("234"))
    close_popover(page)


def edit(page, rng):
    go_to(page, "Data")
    open_tab(page, "Type or edit")
    page.get_by_label(f"Name of column {rng.randint(2, 4)}").fill(f"c{rng.randrange(100)}")
    go_to(page, "Build")


def use_in_build(page, rng):
    go_to(page, "Boundaries")
    if rng.random() < 0.5:
        press(page, "ccp_alpha", "radio")
    page.get_by_role("slider").first.press("ArrowRight")
    press(page, "Use in Build")
    leaves = said(page).inner_text().partition("this tree of ")[2].partition(".")[0]
    go_to(page, "Build")
    expect(page.get_by_text(f" · {leaves} · ")).to_be_visible()


def shown(page):
    return page.locator("g.node").evaluate_all("nodes => nodes.map(n => n.ariaLabel).sort()")


def refresh(page, rng):
    before = shown(page)
    go_to(page, rng.choice(["Build", "Data", "Predict", "Lessons"]))
    page.reload()
    settle(page, quiet=0.7)
    go_to(page, "Build")
    assert shown(page) == before


def assert_one_tree(page, folder):
    press(page, "Save and export", exact=False)
    open_tab(page, "Save and share")
    work = saved.load(download(page, re.compile("Save$"), folder).read_bytes())
    open_tab(page, "Export")
    assert download(page, "rules.txt", folder).read_text("utf-8") == to_rules(work.tree)
    close_popover(page)
    asked = [str(node.question) for node in work.tree.walk() if node.question]
    labels = shown(page)
    assert len(labels) == work.tree.node().n_nodes
    assert all(sum(q in label for label in labels) >= asked.count(q) for q in asked)


@pytest.mark.parametrize("seed", range(2))
def test_a_walk(page, server, tmp_path, seed):
    visit(page, f"{server}/data")
    upload(page, "birds.csv", load_example("penguins")[::6].to_csv(index=False))
    expect(said(page)).to_contain_text("birds.csv")
    go_to(page, "Build")
    rng, moves = random.Random(seed), [step, by_hand, undo, setting, edit, use_in_build, refresh]
    for move in [step, *rng.sample([*moves, step, refresh], 9)]:
        move(page, rng)
        assert_one_tree(page, tmp_path)


def test_a_saved_file_brings_its_display(new_page, server, tmp_path):
    page = visit(new_page(), f"{server}/boundaries")
    choose(page, "Across", "body mass")
    choose(page, "Up", "island")
    go_to(page, "Build")
    press(page, "Save and export", exact=False)
    file = download(page, re.compile("Save$"), tmp_path).read_bytes()
    assert saved.load(file).display == Display(False, ("body mass", "island"))

    other = visit(new_page(), f"{server}/data")
    upload(other, "no extension", file)
    expect(said(other)).to_contain_text("Opened")
    go_to(other, "Boundaries")
    expect(box(other, "Across")).to_have_value("body mass")
