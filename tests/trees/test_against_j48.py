"""C4.5 beside Weka's `J48 -S`, leaf by leaf, on tables without blanks."""

import numpy as np
import pandas as pd
import pytest

import peers
from treestep import Tree
from treestep.examples import EXAMPLES, load_example

pytestmark = pytest.mark.skipif(not (peers.HAS_WEKA or peers.IN_CI), reason="needs Debian's weka")


def generated(seed, n):
    """Numbers with and without repeats, levels of which some are rare, and a noisy target."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "real": rng.normal(size=n).round(3),
            "two": rng.choice(["p", "q"], n),
            "whole": rng.integers(0, 12, n),
            "four": rng.choice(list("abcd"), n),
            "rare": rng.choice(list("uvwxyz"), n, p=[0.4, 0.3, 0.15, 0.1, 0.03, 0.02]),
            "noise": rng.random(n).round(2),
        }
    )
    effects = (
        frame[name].map(dict(zip("pqabcduvwxyz", rng.normal(size=12), strict=True)))
        for name in ("two", "four", "rare")
    )
    signal = frame.real * (frame.whole > 4) + sum(effects) + 0.6 * rng.normal(size=n)
    return frame.assign(y=pd.qcut(signal, 2 + seed % 3, labels=False).map("class {}".format))


def leaves(frame, **options):
    *features, target = frame.columns
    tree = Tree(frame, target, features, algorithm="c4.5", **options).grow()
    return [
        (
            tuple(above.question.feature for above in reversed(leaf.ancestors)),
            leaf.predicted,
            leaf.summary.n,
            leaf.summary.n - max(leaf.summary.value),
        )
        for leaf in tree.leaves()
    ]


@pytest.mark.parametrize("key", ["tennis", "iris", "penguins", "heart", "moons"])
def test_our_examples(key, tmp_path):
    frame, target = load_example(key).dropna(), EXAMPLES[key].target
    frame = frame[[*frame.columns.drop(target), target]]
    assert leaves(frame) == peers.j48_leaves(frame, tmp_path / "table.arff")


@pytest.mark.parametrize(
    ("seed", "n", "options", "theirs"),
    [
        (13, 60, {}, ()),
        (1, 600, {}, ()),
        (2, 3000, {}, ()),
        (3, 900, {"confidence": 0.05}, ("-C", "0.05")),
        (4, 900, {"min_cases": 6, "confidence": 0.5}, ("-M", "6", "-C", "0.5")),
    ],
)
def test_generated_tables(seed, n, options, theirs, tmp_path):
    frame = generated(seed, n)
    ours = leaves(frame, **options)
    assert len(ours) > 4
    assert ours == peers.j48_leaves(frame, tmp_path / "table.arff", *theirs)
