"""Saved files and links open as the work that they were made from, or are clearly refused."""

import json
import os
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from treestep import read_table
from treestep.base.errors import TreestepError
from treestep.examples import EXAMPLES
from treestep.export import link, saved
from treestep.session import format_table
from treestep.session.steps import Collapse, GrowFully, GrowLevel, Split
from treestep.session.work import Recipe, Setup, Work
from treestep.tables import Table
from treestep.trees.question import Question
from treestep.trees.survey import fitted

FIXTURES = Path(__file__).parents[1] / "fixtures"
FILE = (FIXTURES / "version1.treestep.json").read_bytes()
LINK = (FIXTURES / "version1.link.txt").read_text().strip()
AWKWARD = ["<=50K", "R&D", 'a"b', "c\\", "a:b,c", "%3A", "東京", "</script>"]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 400))


def follow(query):
    return link.load(dict(parse_qsl(query, keep_blank_values=True)))


def questions(work):
    return [str(node.question) for node in work.tree.walk() if node.question]


def assert_same(opened, work):
    pd.testing.assert_frame_equal(opened.table.frame, work.table.frame, check_exact=True)
    assert (opened.setup, opened.recipe) == (work.setup, work.recipe)
    assert (opened.selected, len(opened.steps)) == (work.selected, len(work.steps))
    assert [n.question for n in opened.tree.walk()] == [n.question for n in work.tree.walk()]
    assert np.array_equal(fitted(opened.tree), fitted(work.tree))
    assert opened.table.features == work.table.features


def by_hand(work):
    """Split the root by each feature in turn, then grow."""
    for candidate in work.tree.node().ranking():
        work = work.do(Split("", candidate.question)).do(GrowLevel())
        yield work


def edited(**members):
    return json.dumps(json.loads(FILE) | members).encode()


def test_the_version_1_file_opens():
    work = saved.load(FILE)
    assert questions(work) == [
        *("born ≤ 1982-06-01", "size ≤ medium", "born ≤ 1961-08-04", "height ≤ 1.8"),
        *("height is missing", "town = Ayr: north", "born ≤ 1994-09-03", "born ≤ 1989-04-27"),
    ]
    assert (work.selected, work.setup.settings.criterion) == ("RR", "entropy")
    assert work.table.frame["rate"][0] == np.inf


def test_the_version_1_link_opens():
    work = follow(f"lesson=gini&step=2&{LINK}")
    assert questions(work) == [
        *("x1 ≤ 0.5", "x2 ≤ 0.0345", "x1 ≤ 0.2435", "x2 ≤ 0.371"),
        *("x2 ≤ 0.154", "x1 ≤ 0.9715", "x1 ≤ 1.0315"),
    ]
    assert (work.selected, work.tree.held_out_score) == ("RL", pytest.approx(26 / 30))


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_comes_back_from_a_file_and_a_link(key):
    for work in by_hand(Work.example(Recipe(key))):
        assert_same(saved.load(saved.dump(work)), work)
        assert_same(follow(link.dump(work)), work)


def test_a_link_holds_every_choice():
    work = Work.example(Recipe("heart_counts"))
    setup = Setup("chest pain", ()).with_settings(min_samples_leaf=1.0, ccp_alpha=1e-20)
    work = work.with_setup(setup, work.table.with_target("chest pain"))
    opened = follow(link.dump(work))
    assert_same(opened, work)
    assert isinstance(opened.setup.settings.min_samples_leaf, float)


@pytest.mark.parametrize("packed", [False, True])
def test_every_kind_of_column_comes_back_exactly(packed, monkeypatch):
    monkeypatch.setattr(format_table, "_MOST_CELLS_LISTED", 0 if packed else 1e9)
    rng, n = np.random.default_rng(0), 64
    seconds = rng.integers(-5e10, 5e11, n).astype("datetime64[s]")
    frame = pd.DataFrame(
        {
            "a:b, %": np.where(np.arange(n) % 7, rng.normal(size=n) * 1e-300, np.nan),
            "single": rng.random(n, dtype="float32"),
            "large": rng.integers(2**62, 2**63 - 1, n),
            "flag": rng.random(n) < 0.5,
            "far": pd.Series(seconds).where(np.arange(n) % 5 > 0),
            "fine": rng.integers(0, 1e18, n).astype("datetime64[ns]"),
            "ranked": pd.Categorical(rng.choice(AWKWARD, n), [*AWKWARD, "unused"], ordered=True),
            "codes": pd.Categorical(rng.choice([10, 9, 2], n)),
            "choice": pd.Categorical(rng.choice([*AWKWARD, None], n)),
            "endless": rng.choice([np.inf, -np.inf, -0.0], n),
            "y": pd.Categorical(rng.choice(AWKWARD[:3], n)),
        }
    )
    start = Work.start(Table.from_frame(frame), Setup("y", tuple(frame.columns[:-2]), None, 0.2, 5))
    for work in by_hand(start):
        data = saved.dump(work)
        json.loads(data, parse_constant=pytest.fail)
        assert_same(saved.load(data), work)
    assert_same(saved.load_parts(saved.dump_steps(work), saved.dump_table(work.table)), work)


def test_a_second_table_is_read_as_by_the_original():
    first = b"day;price;code;y\n13/01/2020;1,5;-9;a\n14/02/2020;2,25;3;b\n15/02/2020;?;4;b\n"
    table = read_table(first, missing={"code": [-9]})
    opened = saved.load(saved.dump(Work.start(table))).table
    second = b"day;price;code\n01/02/2021;1,250;-9\n"
    frame = read_table(second, like=opened).frame
    pd.testing.assert_frame_equal(frame, read_table(second, like=table).frame)
    assert (frame.day[0].month, frame.price[0], frame.code.count()) == (2, 1.25, 0)


def test_a_deep_tree_and_thousands_of_steps_open_again():
    frame = pd.DataFrame({"x": np.arange(1, 2001), "y": np.arange(2000) % 2})
    start = Work.start(Table.from_frame(frame, target="y"))
    steps = [Split("", Question("x", 7.5)), Collapse("")] * 1000
    work = replace(start.do(GrowFully()).select("R" * 1999), steps=(*steps, GrowFully()))
    assert_same(saved.load(saved.dump(work)), work)


def test_a_table_at_every_limit_is_saved_and_opens_again(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.choice(rng.normal(size=5000), (20_000, 5))  # Parquet holds each value once
    file = pd.DataFrame(values, columns=list("abcdy")).to_parquet()
    for name, limit in ("MB", 0.45), ("ROWS", 20_000), ("CELLS", 100_000):
        monkeypatch.setenv(f"TREESTEP_MAX_{name}", str(limit))
    work = Work.start(read_table(file)).do(GrowFully())
    data = saved.dump(work)
    assert len(data) > 2 * 0.45 * 2**20
    assert saved.load(data).tree.n_leaves == work.tree.n_leaves
    with pytest.raises(TreestepError, match="larger than the limit"):
        saved.load(data + b" " * 2**23)


def test_kept_steps_borrow_the_table_of_other_work():
    start = saved.load(FILE).reset()
    grown = start.do(GrowFully())
    assert saved.load_parts(saved.dump_steps(grown), grown) is grown
    opened = saved.load_parts(saved.dump_steps(grown), start)
    assert opened.table is start.table and opened.tree.data is start.tree.data
    assert_same(opened, grown)


@pytest.mark.parametrize("rows", [9, 11])
def test_packed_values_must_fill_their_column_exactly(rows, monkeypatch):
    monkeypatch.setattr(format_table, "_MOST_CELLS_LISTED", 0)
    data = saved.dump(saved.load(FILE)).replace(b'"rows":10', b'"rows":%d' % rows)
    with pytest.raises(TreestepError, match="column born"):
        saved.load(data)


def test_only_an_unchanged_example_gets_a_link():
    record = json.loads(saved.dump(Work.example(Recipe("weights"))))
    record["table"]["columns"][0]["values"][0] += 1
    with pytest.raises(TreestepError, match="never goes into an address"):
        link.dump(saved.load(json.dumps(record).encode()))


def test_work_outgrows_a_link():
    with pytest.raises(TreestepError, match="too many steps for a link"):
        link.dump(replace(Work.example(Recipe("iris")), steps=(GrowLevel(),) * 700))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON"),
        (FILE[:-9], "cut short"),
        (b"[" * 200_000, "not JSON"),
        (b"[1]", "did not save it"),
        (FILE.replace(b"1.62", b"NaN"), "not JSON"),
        (FILE.replace(b"1.62", b"[1]"), "column height"),
        (FILE.replace(b"[0,2,1,", b"[0,3,1,"), "column size"),
        (FILE.replace(b'"float64"', b'"object"'), "type"),
        (FILE.replace(b'"rows":10', b'"rows":3000000'), "more rows than the limit"),
        (FILE.replace(b"clinic", rb"\ud800"), "not JSON"),
        (edited(version=4, table=None), "A newer Treestep"),
        (edited(version=True), "version"),
        (edited(node="LLLLLLL"), "no node"),
        (edited(steps=["split:L"]), "Step 1 cannot be taken"),
        (edited(steps=["import os"]), "is not a step"),
        (edited(steps=["full"] * 700), "too many steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(TreestepError, match=f"^The saved file was not opened.*{cause}"):
        saved.load(data)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("v=4&example=new", "A newer Treestep"),
        ("v=1", "example"),
        ("example=../secret", "no such example"),
        ("example=moons&size=1000000000", "size must be"),
        ("example=iris&noise=1e999", "noise"),
        ("example=iris&max_depth=two", "max_depth"),
        ("example=iris&steps=split::petal+width:le:nan", "must be a number"),
        ("example=iris&steps=" + "level," * 700, "longer than the limit"),
        ("example=moons&size=100000&steps=" + ",".join(["full"] * 30), "too many steps"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_is_refused_with_its_cause(query, cause):
    with pytest.raises(TreestepError, match=f"^The link was not opened.*{cause}"):
        follow(query)


ODD = [None, True, 0, -1, 1, 2, 1.0, 0.5, 1e308, 10**400, 2**63, "", "L", "ill", "born", "inf"]
ODD += ["\ud800", "\0", "bool", "uint64", "float16", "datetime64[s]", "datetime64[ns]", "AAAA"]
ODD += ["99999999999-01-01", "squared_error", "skip", [], [None], [1, "1", 1.5], {}, {"a": 1}]
WORDS = ["split", "split-yes", "collapse", "level", "full", "", "L", "RL", "le", "by", "upto", "in"]
WORDS += ["missing", "nan", "1e999", "1.7", "1990-01-01", "294247-12-31", "medium", "Bath", "%ff"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def odd_step(rng, columns):
    words = ["split", "", rng.choice(columns), rng.choice(WORDS[8:13]), rng.choice(WORDS[13:])]
    words[rng.randrange(5)] = rng.choice(WORDS + words)
    return ":".join(words[: rng.choice([2, 4, 5, 5])])


@pytest.mark.parametrize("packed", [False, True])
def test_a_fuzzed_file_gives_work_that_saves_or_a_refusal(packed, monkeypatch):
    monkeypatch.setattr(format_table, "_MOST_CELLS_LISTED", 0 if packed else 1e9)
    rng, data, opened = random.Random(packed), saved.dump(saved.load(FILE)), 0
    for _ in range(ROUNDS):
        record = json.loads(data)
        columns = record["setup"]["features"]
        record |= {"steps": rng.choice([["full"], [odd_step(rng, columns)]]), "node": ""}
        for holder, key in rng.choices(list(places(record)), k=rng.randint(0, 2)):
            holder[key] = rng.choice(ODD)
        with suppress(TreestepError):
            saved.dump(saved.load(json.dumps(record).encode()))
            opened += 1
    assert 0 < opened < ROUNDS


def test_a_fuzzed_link_gives_work_that_saves_or_a_refusal():
    rng, opened = random.Random(0), 0
    for _ in range(ROUNDS):
        query = {"example": rng.choice(["jokes", "moons", "mice", "heart_counts"])}
        columns = ["rating", "colour", "x1", "weight", "age", "chest pain", "patients"]
        query["steps"] = rng.choice(["level,full", odd_step(rng, columns)])
        for key in rng.choices(link.KEYS, k=rng.randint(0, 2)):
            query[key] = str(rng.choice(ODD + columns))
        with suppress(TreestepError):
            saved.dump(link.load(query))
            opened += 1
    assert 0 < opened < ROUNDS
