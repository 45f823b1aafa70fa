"""Following one row, predicting a second table, and what a spreadsheet makes of the download."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from routes import second_file
from treestep import TableError, Tree, read_table
from treestep.explain.route import follow, row_of, truth
from treestep.export.spreadsheet import to_csv
from treestep.session.work import Recipe, Work
from treestep.trees.survey import routed

TRAINING = b"""size,colour,kind
1,red,a
2,red,a
3,red,a
4,blue,b
1,blue,b
8,red,c
9,red,c
9,blue,c
,red,c
"""


def cells(content, separator=","):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=separator))


def grown(training=TRAINING, **options):
    table = read_table(training)
    return table, Tree(table.frame, table.frame.columns[-1], **options).grow()


def predict(content, training=TRAINING, **options):
    table, tree = grown(training, **options)
    return second_file(tree, table, content)


def test_a_row_is_followed_question_by_question():
    route = grown()[1].follow({"size": 2, "colour": "green"})
    assert [(t.value, t.answer) for t in route.turns] == [("2", "yes"), ("green", "no")]
    assert [bool(turn.remark) for turn in route.turns] == [False, True]
    assert "this level, so it goes to the larger child" in str(route)
    assert (route.path, route.prediction, route.shares) == ("LR", "a", [(0, 1.0)])


def test_each_fate_of_a_blank_is_told():
    tree = grown()[1]
    assert "went this way too" in str(tree.follow({"size": None, "colour": "red"}))
    assert "a blank, so it goes to the larger" in str(tree.follow({"size": 1, "colour": pd.NA}))
    stays = grown(missing="skip")[1].follow({"size": np.nan, "colour": "red"})
    assert (stays.path, stays.turns[0].answer) == ("", "stays")
    with pytest.raises(TableError, match="colour"):
        tree.follow({"size": 1})


def test_a_long_value_is_rounded_only_where_the_answer_still_follows():
    tree = Tree(pd.DataFrame({"x": [0.2, 0.4], "y": [0, 1]}), "y").grow()
    assert str(tree.follow({"x": 1 / 3}).turns[0]) == "x ≤ 0.3? It is 0.3333333: no."
    assert str(tree.follow({"x": 0.1 + 0.2}).turns[0]) == "x ≤ 0.3? It is 0.30000000000000004: no."


def test_the_grounds_of_a_prediction():
    frame = pd.DataFrame({"x": [1, 1, 2, 2, 2, 2], "y": [1, 0, 1, 1, 0, None]})
    tree = Tree(frame, "y").grow()
    tied, mixed = tree.follow({"x": 1}), tree.follow({"x": 2})
    assert tied.grounds.endswith("A tie goes to the first class in sorted order.")
    assert mixed.grounds == "The class of 2 of the 3 training rows in this leaf."
    assert mixed.shares == [(1, 2 / 3), (0, 1 / 3)]
    assert truth(mixed, 5) == "Row 5, a training row, is “0”: wrong."
    assert truth(mixed, 6) == "Row 6 has no “y” in the table."
    mean = Tree(frame, "y", criterion="squared_error").follow({})
    assert (mean.grounds, mean.shares) == ("The mean of the 5 training rows in this leaf.", [])


@pytest.mark.parametrize("missing", ["best_side", "skip"])
def test_following_ends_where_prediction_does(missing):
    tree = Work.example(Recipe("penguins")).tree.restart(missing=missing).grow()
    frame = tree.data.frame.iloc[:120]
    ends = routed(tree, frame).each_row(np.arange(tree.node().n_nodes))
    for number, end in enumerate(ends, 1):
        assert follow(tree, frame.iloc[number - 1]).end.id == end
        assert follow(tree, row_of(tree, number)).end.id == end


def test_the_download_keeps_the_files_own_cells():
    content = b'ID,Colour,SIZE,Predicted kind,note\n007,RED,1.50,x,"a,""b"""\n008,blue,NA,y,-5%\n'
    rows = cells(predict(content).to_csv())
    assert [row[:5] for row in rows] == cells(content)
    assert rows[0][5:7] == ["predicted kind (2)", "share of a (2)"]
    assert [row[5:] for row in rows[1:]] == [["a", "1.0", "0.0", "0.0"], ["c", "0.0", "0.0", "1.0"]]


def test_semicolons_and_decimal_commas_come_back():
    rows = cells(predict(b"size;colour\n-1,5;red\n8,5;red\n").to_csv(), ";")
    assert rows[1] == ["-1,5", "red", "a", "1,0", "0,0", "0,0"]


@pytest.mark.parametrize("format", ["to_parquet", "to_excel"])
def test_other_formats(format):
    file = io.BytesIO()
    getattr(pd.DataFrame({"size": [1, 9], "colour": ["red", "red"]}), format)(file, index=False)
    rows = cells(predict(file.getvalue()).to_csv())
    assert [row[:3] for row in rows[1:]] == [["1", "red", "a"], ["9", "red", "c"]]


def test_missing_columns_are_named():
    with pytest.raises(TableError, match="asks about “colour”, which this table lacks"):
        predict(b"size,shade\n1,red\n2,blue\n")


def test_only_the_blanks_and_levels_that_a_question_met_are_counted():
    content = b"size,colour\n1,green\n2,pink\n9,green\n,red\n1,\n9,\n"
    first_words = [" ".join(remark.split()[:7]) for remark in predict(content).remarks]
    assert first_words == [
        "1 row had a blank in “size”,",
        "1 row had a blank in “colour”",
        "2 rows had a level of “colour”",
    ]
    assert "stayed at that node" in predict(content, missing="skip").remarks[0]
    assert predict(b"size,colour\n1,red\n").remarks == [
        "No question met a blank or an unseen level."
    ]


def test_the_score_counts_the_rows_that_have_the_target():
    assert predict(b"size,colour\n1,red\n").score == ""
    score = predict(b"size,colour,kind\n1,red,a\n1,red,b\n9,red,c\n9,red,z\n9,red,\n").score
    assert score.startswith("50.0% right on the 4 rows with “kind”.")
    assert "never saw the class of 1 row" in score


def test_regression():
    training, content = b"x,y\n1,-10.5\n2,20\n3,30\n", b"x,y\n1,-8\n2,25\n3,29\n3,\n"
    result = predict(content, training, criterion="squared_error")
    assert result.score.startswith(f"R² {r2_score([-8, 25, 29], [-10.5, 20, 30]):.3f} on the 3")
    assert cells(result.to_csv())[:2] == [["x", "y", "predicted y"], ["1", "-8", "-10.5"]]


def test_formulas_stay_text_and_numbers_stay_numbers():
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "-1e3-A1", "=a\nb", "-5\n=1"]
    harmless = ["-5", "-0.25", "+3", "-1e-07", "-1,200.50", "-12%", "-", "a=b", "<=50K", ""]
    texts = risky + harmless
    frame = pd.DataFrame({"=name": texts, "-1": -1.5, "level": pd.Categorical(texts)})
    header, *rows = cells(to_csv(frame))
    assert header == ["'=name", "-1", "level"]
    assert rows == [[text, "-1.5", text] for text in [*(f"'{t}" for t in risky), *harmless]]


def test_a_class_that_looks_like_a_formula_is_guarded():
    result = predict(b"=x\n1\n2\n", b"=x,y\n1,=1+1\n2,@b\n")
    assert [row[:2] for row in cells(result.to_csv())] == [
        ["'=x", "predicted y"],
        ["1", "'=1+1"],
        ["2", "'@b"],
    ]
