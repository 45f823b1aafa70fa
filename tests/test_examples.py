import hashlib
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier

from treestep.base.errors import TreestepError
from treestep.examples import EXAMPLES, load_example
from treestep.export import link
from treestep.session.choices import as_taught
from treestep.session.steps import GrowFully
from treestep.session.work import Recipe

GENERATED = [key for key, example in EXAMPLES.items() if example.generated]

# Share links depend on these. If one fails, undo the change and add a table under a new key.
DIGESTS = {
    "penguins_complete": "2e36eae48049fdde",
    "penguins": "f9eb2f2c00bac4dd",
    "iris": "71e68355a872ef11",
    "heart": "42be9561da4b948b",
    "heart_counts": "93101874572e8675",
    "weights": "f344da2704f94b7e",
    "jokes": "54dbb0efad1d611c",
    "tennis": "cf67d7dd40479adb",
    "restaurant": "8f1f7bd4ec7100ab",
    "hitters": "5fa8f1e9ee999e9e",
    "carseats": "a81fdabcdc5f245b",
    "blocks": "9c53497db29eb6cf",
    "diagonal": "50c29b0125acd45a",
    "xor": "b29e2439eb1b3758",
    "moons": "f529dc6ce33b03d4",
    "circles": "5673f178313fd447",
    "xor4": "90b068d34916b226",
    "mice": "915fea6ebb46a875",
    "greedy": "c7261f7d332ae818",
}
DIGESTS_WITH_SETTINGS = {
    "blocks": "968a9bb40144802c",
    "diagonal": "852411fa2080feaa",
    "xor": "7114c25b7fba729f",
    "moons": "f6e92dcc69079228",
    "circles": "24fea26a80bc1fb3",
}


def digest(frame):
    """Covers names, values, row order and the order of ranked levels, whatever the dtypes."""
    ranked = [c.cat.categories.tolist() for _, c in frame.items() if getattr(c.dtype, "ordered", 0)]
    return hashlib.sha256(repr((frame.to_dict("list"), ranked)).encode()).hexdigest()[:16]


def points(key, **settings):
    frame = load_example(key, **settings)
    return frame[["x1", "x2"]].to_numpy(), (frame["class"] == "triangle").to_numpy()


@pytest.mark.parametrize("key", EXAMPLES)
def test_tables_never_change(key):
    assert digest(load_example(key)) == DIGESTS[key]


@pytest.mark.parametrize("key", GENERATED)
def test_tables_with_settings_never_change(key):
    assert digest(load_example(key, size=5001, noise=0.37, seed=42)) == DIGESTS_WITH_SETTINGS[key]


@pytest.mark.parametrize("key", EXAMPLES)
def test_table_is_typed_and_fits_its_description(key):
    example, frame = EXAMPLES[key], load_example(key)
    assert frame.select_dtypes(["number", "category"]).shape == frame.shape
    assert frame[example.target].notna().all()
    numeric = example.regression or example.above is not None
    assert pd.api.types.is_numeric_dtype(frame[example.target]) == numeric
    assert example.weight is None or frame[example.weight].min() > 0
    assert set(example.axes or ()) <= set(frame) - {example.target, example.weight}
    assert example.size == (len(frame) if example.generated else None)


def test_changing_a_table_does_not_change_the_example():
    frame = load_example("iris")
    frame.iloc[0, 0] = -1
    assert load_example("iris").iloc[0, 0] == 5.1


CIRCULATION = {"good circulation": "yes"}


@pytest.mark.parametrize(
    ("node", "question", "yes", "no"),
    [
        ({}, "chest pain", (105, 39), (34, 125)),
        ({}, "good circulation", (37, 127), (100, 33)),
        ({}, "blocked arteries", (92, 31), (45, 129)),
        (CIRCULATION, "chest pain", (24, 29), (13, 98)),
        (CIRCULATION, "blocked arteries", (24, 25), (13, 102)),
        (CIRCULATION | {"blocked arteries": "yes"}, "chest pain", (17, 3), (7, 22)),
        (CIRCULATION | {"blocked arteries": "no"}, "chest pain", (7, 26), (6, 76)),
    ],
)
def test_heart_has_the_first_lectures_counts(node, question, yes, no):
    rows = load_example("heart")
    for column, answer in node.items():
        rows = rows[rows[column] == answer]
    counts = pd.crosstab(rows[question], rows["heart disease"]).loc[["yes", "no"], ["yes", "no"]]
    assert [tuple(row) for row in counts.to_numpy()] == [yes, no]


def test_six_heart_patients_are_blank_in_both_columns():
    heart = load_example("heart")
    blank = heart[heart.isna().any(axis=1)]
    assert len(heart) == 303
    assert blank[["good circulation", "blocked arteries"]].isna().all(axis=None)
    assert blank["heart disease"].value_counts().to_dict() == {"yes": 2, "no": 4}


def test_heart_counts_stand_for_the_same_patients():
    heart, counts = load_example("heart"), load_example("heart_counts")
    tally = heart.groupby(list(heart), dropna=False).size()
    assert tally.equals(counts.groupby(list(heart), dropna=False)["patients"].sum())


def test_five_weights_are_the_lectures():
    rows = load_example("weights").sort_values("weight").to_numpy().tolist()
    assert rows == [[155, "no"], [180, "yes"], [190, "no"], [220, "yes"], [225, "yes"]]


def test_jokes_need_both_the_rating_and_the_colour():
    jokes = load_example("jokes")
    assert jokes["rating"].dtype == pd.CategoricalDtype(["1", "2", "3", "4"], ordered=True)
    assert jokes["colour"].dtype == pd.CategoricalDtype(["blue", "green", "red"])
    for columns, outcomes in [(["rating"], 2), (["colour"], 2), (["rating", "colour"], 1)]:
        assert jokes.groupby(columns)["comes back"].nunique().max() == outcomes


def test_tennis_has_the_textbook_information_gains():
    def entropy(play):
        shares = play.astype(str).value_counts(normalize=True)
        return -(shares * np.log2(shares)).sum()

    tennis = load_example("tennis")
    gains = [
        entropy(tennis["play"])
        - sum(len(play) / 14 * entropy(play) for _, play in tennis.groupby(column)["play"])
        for column in ["outlook", "temperature", "humidity", "windy"]
    ]
    assert gains == pytest.approx([0.246, 0.029, 0.151, 0.048], abs=0.001)


def test_tennis_is_picked_under_id3_and_an_old_link_keeps_its_tree():
    picked = as_taught(Recipe("tennis")).do(GrowFully())
    assert picked.tree.n_leaves == 5
    assert link.load(dict(parse_qsl(link.dump(picked)))).setup == picked.setup
    assert link.load({"v": "1", "example": "tennis", "steps": "full"}).tree.n_leaves == 7


def test_the_restaurant_has_the_textbook_gains():
    gains = as_taught(Recipe("restaurant")).tree.candidates().set_index("feature")["gain"]
    assert gains.index[0] == "Pat"
    assert gains[["Pat", "Type"]].tolist() == pytest.approx([0.541, 0], abs=0.0005)


def test_iris_is_scikit_learns():
    ours, theirs = load_example("iris"), load_iris()
    assert np.array_equal(ours.iloc[:, :4], theirs.data)
    assert ours["species"].tolist() == theirs.target_names[theirs.target].tolist()


def test_blocks_take_one_cut_near_one():
    tree = DecisionTreeClassifier().fit(*points("blocks")).tree_
    assert tree.n_node_samples.tolist() == [200, 100, 100]
    assert tree.feature[0] == 0
    assert tree.threshold[0] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("shuffle", range(3))
def test_deep_trees_overfit_the_diagonal(shuffle):
    train, held_out = validation_curve(
        DecisionTreeClassifier(random_state=0),
        *points("diagonal"),
        param_name="max_depth",
        param_range=range(1, 12),
        cv=StratifiedKFold(5, shuffle=True, random_state=shuffle),
    )
    scores = held_out.mean(axis=1)
    assert 3 <= scores.argmax() + 1 <= 6
    assert scores[-1] < scores.max() - 0.02
    assert train[-1].mean() > 0.97


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_greedy_loses_to_the_best_tree_of_depth_two(criterion):
    def most_right(x, y, depth):
        best = max(y.sum(), (~y).sum())
        for column in x.T if depth else []:
            for left in (column <= value for value in np.unique(column)[:-1]):
                best = max(best, sum(most_right(x[s], y[s], depth - 1) for s in (left, ~left)))
        return best

    x, y = points("greedy")
    greedy = DecisionTreeClassifier(criterion=criterion, max_depth=2, random_state=0).fit(x, y)
    assert (greedy.predict(x) == y).sum() == 24
    assert most_right(x, y, 2) == len(y) == 40


@pytest.mark.parametrize("key", GENERATED)
def test_a_larger_size_adds_points_and_moves_none(key):
    small, large = (load_example(key, size=size, noise=0.1) for size in (4, 100_000))
    assert len(large) == 100_000
    assert large.head(4).equals(small)


@pytest.mark.parametrize("key", GENERATED)
def test_noise_is_the_standard_deviation_of_each_points_shift(key):
    (clean, classes), (noisy, same) = (points(key, size=5000, noise=noise) for noise in (0, 0.3))
    assert (noisy - clean).std() == pytest.approx(0.3, rel=0.03)
    assert np.array_equal(classes, same)


@pytest.mark.parametrize(
    ("name", "value"),
    [("size", value) for value in (3, 100_001, 10**30, 10.5, "10")]
    + [("noise", value) for value in (-0.1, 1.1, float("nan"), float("inf"), "0.1")]
    + [("seed", value) for value in (-1, 2**32, 0.5, None, True)],
)
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(TreestepError, match=f"The {name} must be"):
        load_example("moons", **{name: value})


@pytest.mark.parametrize("key", ["", "README", "../data/iris", None, []])
def test_an_unknown_key_is_refused(key):
    with pytest.raises(TreestepError, match=r"Choose from .*penguins, iris"):
        load_example(key)
