"""Publishing: what goes into a site, and what happens to the folder."""

import gzip
import io
import json
import re
import zipfile
from itertools import pairwise

import pytest

from packs import opened
from published import small_site
from treestep import TreestepError, cli
from treestep.export import player, saved, site
from treestep.export.site import trees
from treestep.session.choices import as_taught
from treestep.session.sources import Source
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe

TABLE = "pay,stays\n" + "".join(f"{1000 + 37 * i},{'ab'[i % 7 < 3]}\n" for i in range(30))
OLD = {"index.html": b"old", "assets/old.js": b"rows"}
NEW = {"index.html": b"new", "assets/new.js": b"none"}


@pytest.fixture(autouse=True)
def small():
    with small_site():
        yield


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def menu(files):
    return json.loads(re.search(rb'application/json">(.*)</script>', files["index.html"])[1])


def test_the_first_page_is_light():
    files = site.files()
    first = re.findall(r'"(assets/site[^"]+)"', files["index.html"].decode())
    first += ["index.html", menu(files)["trees"][0]["file"]]
    assert len(first) == 4
    assert sum(len(gzip.compress(files[name], 6)) for name in first) <= 295_000  # the menu is short


def test_a_tree_that_would_weigh_down_the_first_page_gets_less_detail(monkeypatch):
    work = as_taught(Recipe("iris"))

    def size():
        entry, files = trees.given("iris", work, "mine", True, None)
        return len(files[entry["file"]])

    whole = size()
    monkeypatch.setattr(trees, "_LONGEST", whole // 2)
    assert size() < whole // 2


def packs(work, rows):
    files = trees.given("mine", work, "mine", rows, None).files
    return [opened(re.search('"(.*)"', text.decode())[1]) for text in files.values()]


def test_a_second_file_has_every_node_and_cut_that_the_first_has_no_room_for(monkeypatch):
    monkeypatch.setattr(trees, "_BUDGETS", [60_000])
    work = as_taught(Recipe("moons"))
    tree, (first, fuller) = work.tree.grow(), packs(work, True)
    assert len(first["steps"][-1]["scenes"]) < tree.node().n_nodes
    assert len(fuller["steps"]) == tree.depth + 1
    for depth, step in enumerate(fuller["steps"]):
        assert step["path"] == first["steps"][depth]["path"]
        for node in (node for node in tree.walk() if node.depth <= depth):
            scene = step["scenes"][node.path]
            assert node.path in [box["path"] for box in scene["picture"]["nodes"]]
            if node.question:
                column = str(tree.features.index(node.question.feature))
                assert column in fuller["cuts"][scene["detail"]]


def test_without_rows_no_node_candidate_or_cut_singles_one_out():
    rows = (f"{i},{i * 37 % 101},{'xy'[i == 7]},{1000 + i**3 % 977}.5\n" for i in range(120))
    work = Source("pay.csv", f"a,b,c,pay\n{''.join(rows)}".encode()).start()
    pack = packs(work, False)[-1]
    curves = [along["cuts"] for columns in pack["cuts"] for along in columns.values()]
    trials = [trial for detail in pack["details"] for trial in detail["trials"]]
    groups = [side for some in [trials, *curves] for trial in some for side in trial["sides"]]
    groups += [detail["node"] for detail in pack["details"]]
    assert min(int(group["size"].split()[0]) for group in groups) == 5
    sizes = [[int(cut["sides"][0]["size"].split()[0]) for cut in cuts] for cuts in curves]
    assert min(b - a for some in sizes for a, b in pairwise(some)) >= 5


def test_whoever_publishes_hears_of_small_nodes_and_tiny_tables():
    work = Source("pay.csv", TABLE.encode()).start()
    grown = work.do(GrowFully())
    small = sum(len(node.rows) < 5 for node in grown.tree.walk())
    assert f"{small} nodes of fewer than 5 rows" in site.caution(grown, "--with-rows")
    assert "--with-rows" not in site.caution(work, "--with-rows")
    tiny = Source("tiny.csv", b"x,y\n1,a\n2,b\n3,a\n4,b\n").start()
    assert "--with-rows gives the whole tree" in site.caution(tiny, "--with-rows")
    assert len(packs(tiny, False)[0]["steps"]) == 1


def test_publishing_again_replaces_only_the_sites_own_files(tmp_path):
    site.write(tmp_path, OLD)
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "assets/mine.png").write_text("mine")
    site.write(tmp_path, NEW)
    found = contents(tmp_path)
    del found["treestep-site.json"]
    assert found == NEW | {"CNAME": b"mine", "assets/mine.png": b"mine"}


@pytest.mark.parametrize(
    "there",
    [
        {"index.html": "mine"},
        {".hidden": ""},
        {"treestep-site.json": "[]"},
        {"treestep-site.json": "{"},
        {"treestep-site.json": '{"format": "treestep-site", "files": ["../notes.txt"]}'},
        {"treestep-site.json": '{"format": "treestep-site", "files": [1]}'},
        {"treestep-site.json": '{"format": "treestep-site", "files": []}', "index.html": "mine"},
    ],
)
def test_what_it_did_not_make_is_left_alone(tmp_path, there):
    for name, text in there.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(TreestepError, match="did not make"):
        site.write(tmp_path, NEW)
    assert contents(tmp_path) == {name: text.encode() for name, text in there.items()}


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").write_text("mine")
    for folder, cause in (tmp_path / "file", "is a file"), (tmp_path / "file/in", "Cannot write"):
        with pytest.raises(TreestepError, match=cause):
            site.write(folder, NEW)


def test_the_zip_is_the_folder(tmp_path):
    site.write(tmp_path / "written", OLD)
    zipfile.ZipFile(io.BytesIO(site.to_zip(OLD))).extractall(tmp_path / "unzipped")
    assert contents(tmp_path / "unzipped") == contents(tmp_path / "written")


def test_names_give_addresses_that_differ():
    names = ["Iris.csv", "Año 2.csv", "año_2.xlsx", "表.csv", "../#.csv"]
    assert list(trees.keys(names)) == ["iris-2", "ano-2", "ano-2-2", "table", "table-2"]


def test_the_command_takes_tables_and_saved_trees(tmp_path, capsys):
    (tmp_path / "pay.csv").write_text(TABLE)
    (tmp_path / "Week 1.treestep.json").write_bytes(
        saved.dump(as_taught(Recipe("tennis")).do(GrowFully()))
    )
    line = [
        "--publish",
        *(str(tmp_path / name) for name in ("site", "pay.csv", "Week 1.treestep.json")),
    ]
    cli.main([*line, "--with-rows"])
    assert "contains rows" in capsys.readouterr().out
    with_rows = menu(contents(tmp_path / "site"))["trees"][0]["file"]
    cli.main(line)
    said = capsys.readouterr().out
    assert "no rows" in said and "min_samples_leaf = 5" in said
    assert re.findall(r"(.*) is at .*index.html#trees/(.*)", said) == [
        ("pay.csv", "pay"),
        ("Week 1.treestep.json", "week-1"),
    ]
    files = contents(tmp_path / "site")
    assert [tree["key"] for tree in menu(files)["trees"][:2]] == ["pay", "week-1"]
    assert with_rows not in files
    without = files[menu(files)["trees"][0]["file"]]
    root = Source("pay.csv", TABLE.encode()).start().tree.node().under(min_samples_leaf=5).tree
    assert player.of_tree(root.grow(), rows=False, name="pay.csv").encode() in without


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["absent.csv"], "absent.csv.*cannot be opened"),
        (["other.json"], "other.json.*did not save it"),
        (["--app-url", "javascript:1"], "must begin with https"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.json").write_text("{}")
    with pytest.raises(SystemExit, match=cause):
        cli.main(["--publish", "site", *more])
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("line", [["a.csv", "b.csv"], ["--with-rows"]])
def test_some_options_need_publish(line, capsys):
    with pytest.raises(SystemExit):
        cli.main(line)
    assert "go with --publish" in capsys.readouterr().err
