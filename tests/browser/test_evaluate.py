"""Evaluate, as a lab uses it."""

from playwright.sync_api import expect

from driver import settle
from treestep.examples import load_example
from visitor import choose, go_to, open_tab, press, said, upload, visit


def test_pruning_and_a_test_table_outlast_a_refresh(page, server):
    visit(page, f"{server}/evaluate?example=iris")
    open_tab(page, "Errors")
    expect(said(page)).to_contain_text("Build has only the root, so this is grown on all 4")
    press(page, "Test table", exact=False)
    upload(page, "more.csv", load_example("iris")[::5].to_csv(index=False))
    expect(page.get_by_text("Testing on 30 rows of “more.csv”.")).to_be_visible()
    page.keyboard.press("Escape")
    cells = page.get_by_role("table", name="Confusion matrix of test rows").get_by_role("cell")
    expect(cells).to_have_text(["10", "0", "0", "0", "10", "0", "0", "0", "10"])

    open_tab(page, "Prune")
    choose(page, "Cost", "Errors")
    choose(page, "Leaves", "3")
    open_tab(page, "Weakest link")
    page.wait_for_timeout(500)
    page.reload()
    settle(page, quiet=0.7)
    expect(page.get_by_text("α = (50/150 − 6/150) / (2 − 1) = 0.2933")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Test")).to_be_visible()
    press(page, "Use 3 leaves in Build")
    go_to(page, "Build")
    expect(page.get_by_text("depth 2 · 3 leaves")).to_be_visible()
