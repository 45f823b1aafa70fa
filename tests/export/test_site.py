"""Publishing: what goes into a site, and what happens to the folder."""

import gzip
import io
import json
import re
import zipfile

import pytest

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
        return len(*trees.given("iris", work, "mine", True, None).files.values())

    whole = size()
    monkeypatch.setattr(trees, "_LONGEST", whole // 2)
    assert size() < whole // 2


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
    assert "no rows" in capsys.readouterr().out
    files = contents(tmp_path / "site")
    assert [tree["key"] for tree in menu(files)["trees"][:2]] == ["pay", "week-1"]
    assert with_rows not in files
    without = files[menu(files)["trees"][0]["file"]]
    root = Source("pay.csv", TABLE.encode()).start().tree.grow()
    assert player.of_tree(root, rows=False, name="pay.csv").encode() in without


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
