"""The server's budget refuses what would not fit, before it begins, and loses nothing."""

import gc
import io
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import openpyxl
import pandas as pd
import pytest

from screens import Screen
from treestep import Tree, read_table
from treestep.base import memory
from treestep.base.memory import MB, Budget, NoRoomError
from treestep.export import saved
from treestep.export.predictions import Predictions, accept
from treestep.session.sources import Source
from treestep.session.steps import GrowFully, GrowLevel
from treestep.session.work import Recipe, Work

FRAME = pd.DataFrame(np.random.default_rng(0).integers(9, size=(60_000, 4)), columns=list("abcy"))


@pytest.fixture
def leave(monkeypatch):
    """Leaves the server so many megabytes."""

    def only(megabytes, **options):
        budget = Budget(megabytes * MB, **{"used": lambda: 0} | options)
        monkeypatch.setattr(memory, "budget", budget)

    return only


@pytest.fixture
def traced():
    """The bytes that Python and NumPy have taken since, which do not vary as resident ones do."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()


@pytest.fixture(scope="module")
def work():
    return Work.start(read_table(FRAME.to_parquet())).do(GrowLevel())


def granted(megabytes):
    try:
        memory.need(megabytes * MB, "It")
    except NoRoomError:
        return False
    return True


def test_a_library_has_no_budget_and_slight_work_is_never_refused(leave):
    assert granted(10**9)
    leave(0)
    assert Work.example(Recipe("penguins")).do(GrowFully()).tree.n_leaves > 5


def test_of_visitors_at_one_moment_only_those_that_fit_pass(leave):
    leave(100)
    together = Barrier(8)

    def visitor(_):
        together.wait()
        passed = granted(30)
        together.wait()
        memory.release()
        return passed

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(visitor, range(8))) == 3
        assert granted(100)


def test_what_can_be_spared_goes_first_and_no_more_than_is_needed(leave):
    held = [20, 30, 30]
    leave(100, used=lambda: sum(held) * MB, spares=[held.pop, held.pop])
    assert not granted(101) and held == [20, 30, 30]
    assert granted(40) and held == [20, 30]
    assert granted(80) and held == [20]


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "512"}),
        ("0::/outside", {"memory.max": "512"}),
        ("5:cpu:/\n4:memory:/a", {"memory/a/memory.limit_in_bytes": "512"}),
    ],
)
def test_a_containers_limit_is_found(tmp_path, groups, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    assert not list(memory.container_limits(tmp_path))
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(memory.container_limits(tmp_path)) == [512]


def test_the_budget_is_half_the_container_unless_it_is_set(monkeypatch):
    monkeypatch.setattr(memory, "container_limits", lambda _: [600 * MB])
    assert memory.allowed() == 300 * MB
    monkeypatch.setenv("TREESTEP_MEMORY_MB", "500")
    assert memory.allowed() == 500 * MB


def arff():
    head = "".join(f"@attribute {name} numeric\n" for name in FRAME)
    return f"@relation r\n{head}@data\n{FRAME.to_csv(index=False, header=False)}".encode()


def vast_sheet():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["T1000000"] = "a", 1
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "file", [FRAME.to_parquet, lambda: FRAME.to_csv().encode(), arff, vast_sheet]
)
def test_a_table_that_would_not_fit_is_refused(leave, file):
    leave(10)
    with pytest.raises(NoRoomError, match=r"needs about [\d,]+ MB .* has 10 MB to spare"):
        read_table(file())


def test_work_is_saved_on_a_full_server_and_no_step_is_dropped(leave, work):
    leave(0)
    data = saved.dump(work)
    for more in (
        lambda: saved.load(data),
        lambda: work.with_setup(work.setup.with_settings(max_depth=5)),
        lambda: Work.example(Recipe("moons", size=100_000)),
    ):
        with pytest.raises(NoRoomError):
            more()


def test_pages_refuse_in_a_sentence_and_keep_the_work(leave, work, monkeypatch):
    monkeypatch.setattr(memory, "SLIGHT", MB)
    screen = Screen(work := work.select("R"))  # a node that is not yet ranked
    leave(0)
    for title in "Boundaries", "Evaluate", "Experiments", "Predict", "Data", "Build":
        screen.go_to(title)
        if title in ("Boundaries", "Build"):
            assert any("MB to spare" in html.proto.body for html in screen.app.get("html")), title
    for label in "Split this node", "Grow fully":
        screen.all("button", label)[0].click().run()
        assert not screen.app.exception and "MB to spare" in screen.visit.said
        assert screen.visit.history.present is work
    leave(1000)
    screen.all("button", "Grow one level")[0].click().run()
    assert screen.visit.history.present.tree.depth == 2


def words(different, rows=60_000):
    return pd.DataFrame({"w": [f"{'w' * 40}{n % different}" for n in range(rows)], "y": "a"})


@pytest.mark.parametrize(
    "write", [lambda f: f.to_csv(index=False).encode(), pd.DataFrame.to_parquet]
)
def test_different_texts_claim_their_room_on_top_of_the_tables(leave, monkeypatch, write):
    monkeypatch.setattr(memory, "need_table", lambda *_: memory.need(10 * MB, "The table"))
    leave(11)
    assert len(read_table(write(words(5))).frame) == 60_000
    with pytest.raises(NoRoomError):
        read_table(write(words(60_000)))
    leave(20)  # the threads that read for a visitor do not compete with that visitor
    assert len(read_table(write(words(60_000))).frame) == 60_000


def test_different_texts_claim_their_room_as_a_feature(leave):
    table = read_table(words(60_000).to_parquet())
    leave(10)
    with pytest.raises(NoRoomError, match="This table"):
        Tree(table, "y", ["w"])


def test_a_refusal_can_name_a_size_that_numpy_computed(leave):
    leave(10)
    assert not granted(np.int64(11))


def test_tables_are_accepted_only_while_all_can_still_be_grown(leave, traced):
    file, works = FRAME.to_parquet(), []
    leave(80, used=traced)
    with pytest.raises(NoRoomError, match="Work on this table"):
        for _ in range(50):
            works.append(Source("a", file).start())
    assert len(works) > 3
    for work in works:
        assert work.do(GrowFully()).tree.n_leaves > 100
    del works[1:], work
    gc.collect()
    assert Source("a", file).start()


def test_a_table_to_predict_is_accepted_only_with_room_for_its_download(leave, work, traced):
    source, accepted = Source("a", FRAME.to_csv().encode(), like=work.table), []
    leave(80, used=traced)
    with pytest.raises(NoRoomError):
        for _ in range(50):
            rows, room = accept(source, work.tree)
            accepted.append(Predictions(work.tree, rows, work.table))
    with pytest.raises(NoRoomError):  # nor can a later table take that room
        for _ in range(50):
            accepted.append(Source("b", FRAME.head(20_000).to_parquet()).start())
    memory.need(room, "The download")
    assert accepted[0].to_csv().count(b"\n") == len(FRAME) + 1


def test_a_large_table_and_its_tree_hold_their_floats_once():
    frame = pd.DataFrame(np.random.default_rng(0).random((200_000, 3)), columns=list("abc"))
    frame = frame.assign(whole=np.arange(len(frame)) % 9, y=frame.a > 0.5)
    frame.loc[5, "b"] = np.nan
    first = Source("a", frame.to_parquet()).start()
    again = first.with_setup(first.setup, Source.of(first.table).read())
    for work in first, again, saved.load(saved.dump(first)):
        table, data = work.table, work.tree.data
        for floats in table.frame["b"], table.columns["b"].values, data.frame["b"]:
            assert np.shares_memory(floats, data.values)
        pd.testing.assert_frame_equal(table.frame, frame)
    repeated = frame.set_axis(frame["whole"].to_numpy())
    pd.testing.assert_frame_equal(Tree(repeated, "y").data.frame, repeated)
