"""Links that contain a small table."""

import json
import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from treestep import TreestepError, read_table
from treestep.export import data_link, saved
from treestep.session.sources import Source
from treestep.session.steps import GrowFully, GrowLevel

TYPED = "mass;day;sex\n1.200,5 kg;13.03.2024;<b>#&%\n980,0 kg;14.03.2024;東京\nNA;15.03.2024;東京\n"


def work_on(text):
    return Source("typed.csv", text.encode()).start()


WORK = work_on(TYPED).do(GrowFully()).select("R")
LINK = data_link.dump(WORK)


def packed(data):
    return "#table=" + urlsafe_b64encode(zlib.compress(data)).decode()


def edited(table=(), **members):
    record = json.loads(saved.dump(WORK)) | members
    record["table"] |= table
    return packed(json.dumps(record).encode())


def test_it_opens_as_the_saved_file_does_with_its_reading():
    opened = data_link.load(LINK)
    assert saved.dump(opened) == saved.dump(WORK) and opened.tree.n_leaves == 2
    row = read_table(b"mass;day\n1.200 kg;01.02.2024\n", like=opened.table).frame.iloc[0]
    assert (row["mass"], row["day"].month) == (1200, 2)
    assert LINK.removeprefix("#table=").replace("-", "").replace("_", "").isalnum()


def test_a_long_history_is_left_out_and_the_tree_stays():
    opened = data_link.load(data_link.dump(replace(WORK, steps=(GrowLevel(),) * 400)))
    assert (len(opened.steps), opened.selected) == (1, "R")
    assert opened.tree.node().question == WORK.tree.node().question


def test_a_table_past_the_limits_gets_no_link():
    assert data_link.load(data_link.dump(work_on("x,y\n" + "1,a\n2,b\n" * 500))).table.frame.size
    with pytest.raises(TreestepError, match="up to 2,000 cells, and this one has 2,002"):
        data_link.dump(work_on("x,y\n" + "1,a\n2,b\n" * 500 + "3,a\n"))
    noise = pd.DataFrame({"x": np.random.default_rng(0).random(900), "y": list("ab") * 450})
    with pytest.raises(TreestepError, match="8,000 characters"):
        data_link.dump(work_on(noise.to_csv(index=False)))


def test_no_cut_or_changed_character_opens_other_work():
    for at in range(len("#table="), len(LINK) - 3):
        with pytest.raises(TreestepError, match="It is cut short"):
            data_link.load(LINK[:at])
        try:
            opened = data_link.load(LINK[:at] + "AB"[LINK[at] == "A"] + LINK[at + 1 :])
        except TreestepError:
            continue
        assert saved.dump(opened) == saved.dump(WORK)


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("#table=é\ud800", "damaged"),
        ("#table=" + "A" * 8000, "longer than the limit"),
        (packed(b" " * 5_000_000), "unpacks to more"),
        (packed(b"[" * 90_000), "not JSON"),
        (packed(b"[1]"), "damaged"),
        (edited(format="other"), "did not save it"),
        (edited(version=4, setup=None), "A newer Treestep"),
        (edited({"rows": 2_000_000}), "up to 2,000 cells"),
        (edited({"file": {"size": 10**8, "packed": "", "sheets": None}}), "more than a table"),
        (edited(recipe={"example": "moons", "size": 10**6, "noise": 0, "seed": 0}), "more than"),
        (edited(steps=["full"] * 11), "too many steps"),
    ],
    ids=range(11),
)
def test_a_bad_link_is_refused_with_its_cause(fragment, cause):
    with pytest.raises(TreestepError, match=f"^The link was not opened.*{cause}"):
        data_link.load(fragment)
