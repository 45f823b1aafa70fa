import runpy

from playwright.sync_api import expect

from driver import settle


def test_take_the_tree_home(page, server, tmp_path, monkeypatch):
    def save(label):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        path = tmp_path / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def choose(label):
        page.get_by_role("radio", name=label, exact=True).click()
        settle(page)

    page.goto(server)
    settle(page)
    for button in "Split this node", "Save and export":
        page.get_by_role("button", name=button).click()
        settle(page)
    page.get_by_role("tab", name="Export").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(
        "IF flipper length > 206.5", timeout=20_000
    )

    assert save("SVG").read_text("utf-8").count('class="node"') == 3
    assert save("PNG").read_bytes().startswith(b"\x89PNG")
    assert save("DOT").read_text("utf-8").startswith("digraph")
    assert save("Ranking").read_text("utf-8-sig").startswith("feature,question,weighted_impurity")
    choose("Python")
    predict = runpy.run_path(save("tree_predict.py"))["predict"]
    assert predict({"flipper length": 220}) == "Gentoo"
    choose("SQL")
    assert "ELSE 'Gentoo'" in save("tree.sql").read_text("utf-8")
    choose("scikit-learn")
    save("table.parquet")
    script = save("tree_sklearn.py")
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(script)["model"].tree_.threshold[0] == 206.5
