import runpy

from playwright.sync_api import expect

from driver import settle
from visitor import download, open_tab, press, visit


def test_take_the_tree_home(page, server, tmp_path, monkeypatch):
    def save(label):
        return download(page, label, tmp_path)

    visit(page, server)
    for button in "Split this node", "Save and export":
        page.get_by_role("button", name=button).click()
        settle(page)
    open_tab(page, "Export")
    expect(page.get_by_test_id("stCode")).to_contain_text("IF flipper length > 206.5")

    assert save("SVG").read_text("utf-8").count('class="node"') == 3
    assert save("PNG").read_bytes().startswith(b"\x89PNG")
    assert save("DOT").read_text("utf-8").startswith("digraph")
    assert save("Ranking").read_text("utf-8-sig").startswith("feature,question,weighted_impurity")
    press(page, "Python", "radio")
    predict = runpy.run_path(save("tree_predict.py"))["predict"]
    assert predict({"flipper length": 220}) == "Gentoo"
    press(page, "SQL", "radio")
    assert "ELSE 'Gentoo'" in save("tree.sql").read_text("utf-8")
    press(page, "scikit-learn", "radio")
    save("table.parquet")
    script = save("tree_sklearn.py")
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(script)["model"].tree_.threshold[0] == 206.5
