"""Encodings, separators and quotes."""

import io

import pandas as pd
import pytest

from tables.helpers import LOANS, assert_loans, cells, noted, read
from treestep.base.errors import TableError
from treestep.tables import read_table


def test_a_clean_file():
    table = read(LOANS)
    assert cells(table.frame["town"])[:2] == ["Zürich", "Lyon"]
    assert cells(table.frame["age"]) == [41, 29, 63, 35, 52, 47]
    assert cells(table.frame["income"])[:2] == [52000.5, 1800.25]
    assert table.frame["joined"][0] == pd.Timestamp(2021, 3, 15)
    assert (table.target, table.features) == ("repaid", ["town", "age", "income", "joined"])
    reading = table.reading
    assert (reading.encoding, reading.separator, reading.header) == ("utf-8", ",", 1)


def test_a_path_a_file_and_bytes_read_alike(tmp_path):
    path = tmp_path / "loans.csv"
    path.write_bytes(LOANS.encode())
    upload = io.BytesIO(LOANS.encode())
    upload.read()
    with path.open("rb") as file:
        for source in (path, str(path), file, upload):
            assert_loans(read_table(source))
    assert read_table(path).name == "loans.csv"
    path.unlink()
    with pytest.raises(TableError, match="cannot be opened"):
        read_table(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(encoding, end):
    assert_loans(read_table(LOANS.replace("\n", end).encode(encoding)))


def test_rare_characters_in_utf8_are_not_taken_for_cp1252():
    table = read("a,b\n" + "贰滚肯孔贰,low\nx,high\n" * 20)
    assert table.frame["a"][0] == "贰滚肯孔贰"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_only_accent_is_deep_in_a_long_file(encoding):
    rows = "Lyon,1\n" * 50_000
    table = read_table(f"town,n\n{rows}Zürich\xa0,2\n{rows}".encode(encoding))
    assert list(table.frame["town"].cat.categories) == ["Lyon", "Zürich"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "возраст ответ да нет"),
        ("gbk", "年龄 回答 是 否"),
        ("shift_jis", "年齢 回答 はい いいえ"),
        ("cp1254", "yaş cevap evet hayır"),
        ("cp949", "나이 응답 예 아니오"),
        ("big5", "年齡 結果 是 否"),
        ("cp1253", "ηλικία απάντηση ναι όχι"),
        ("cp1255", "גיל תשובה כן לא"),
        ("cp1256", "العمر الجواب نعم لا"),
        ("cp1252", "Größe Käufer ja nein"),
        ("cp1252", "año compró sí no"),
        ("cp1252", "price paid €5 none"),
        ("utf-8", "age ok ✓ ✗"),
        ("utf-16", "年龄 回答 是 否"),
    ],
)
def test_an_encoding_is_told_from_a_few_words(encoding, words):
    age, answer, yes, no = words.split()
    numbers = "".join(f"{n};{n % 2}\n" for n in range(300))
    for text in (f"{age};{answer}\n25;{yes}\n40;{no}\n", f"{age};{answer}\n{numbers}"):
        pd.testing.assert_frame_equal(read_table(text.encode(encoding)).frame, read(text).frame)


def test_another_encoding_can_be_chosen():
    data = "płeć,n\nmąż,1\nżona,2\n".encode("cp1250")
    assert cells(read_table(data, encoding="cp1250").frame["płeć"]) == ["mąż", "żona"]
    with pytest.raises(TableError, match="encoding"):
        read_table(data, encoding="utf-8")


@pytest.mark.parametrize("separator", [";", "\t", "|", " ", "   ", ", ", " | ", " \t"])
def test_separators(separator):
    assert_loans(read(LOANS.replace(",", separator)))


@pytest.mark.parametrize("mark", ":~^")
def test_a_rare_separator(mark):
    assert_loans(read(LOANS.replace(",", mark)))
    for text in (
        "full name,n\nAnn Lee,1\nBo Kim,2\n",
        "5.1,3,a\n4.9,30,b\n",
        "a,b\n10,30\n11,45\n",
    ):
        assert read(text.replace(",", mark)).frame.equals(read(text).frame)


@pytest.mark.parametrize(
    "text",
    [
        "start\n12:30\n13:45\n",
        "hh:mm\n12:30\n13:45\n",
        "12:30\n13:45\n9:00\n",
        "1:30pm\n2:45pm\n9:00am\n",
        "3:1\n2:2\n16:9\n",
        "2024-01-31T12:30:00\n2024-02-01T13:45:00\n",
        "http://a.example\nhttp://b.example\n",
    ],
)
def test_a_colon_in_a_lone_column_parts_nothing(text):
    assert read(text).frame.shape[1] == 1


@pytest.mark.parametrize(
    "text",
    [
        "Tid Marital Status Cheat\n1 Single No\n2 Married Yes\n",
        "Tid Refund Marital Status Taxable Income\n1 Yes Single 125K\n2 No Married 9K\n",
        "Home Owner Marital Status Cheat\nYes Single No\nNo Married Yes\nNo Single No\n",
        "Tid Marital Status Cheat\n1 Single No\n2 Never married Yes\n" + "3 Single No\n" * 4,
    ],
)
def test_names_split_by_their_spaces_are_refused(text):
    with pytest.raises(TableError, match="header has more names"):
        read(text)


def test_a_separator_can_be_declared_or_chosen():
    assert_loans(read("sep=:\n" + LOANS.replace(",", ":")))
    assert_loans(read(LOANS.replace(",", "~"), separator="~"))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,5;2,5\n3,5;4,25\n6,5;7,5\n", [[1.5, 2.5], [3.5, 4.25], [6.5, 7.5]]),
        ("a b\n1,5 2\n2,5 3\n", [[1.5, 2], [2.5, 3]]),
        ("x\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("city\nNew York\nSan Diego\n", [["New York"], ["San Diego"]]),
        ("name\nMary Ann Smith\nJo Bo Li\n", [["Mary Ann Smith"], ["Jo Bo Li"]]),
        ("name\tn\nLee, Ann\t1\nKim, Bo\t2\n", [["Lee, Ann", 1], ["Kim, Bo", 2]]),
        (
            '18.0   8  307.5\t"ford t"\n9.0   12   35.5\t"vw up"\n',
            [[18, 8, 307.5, "ford t"], [9, 12, 35.5, "vw up"]],
        ),
        ("name     n\nAnn Lee  1\nBo       2\n", [["Ann Lee", 1], ["Bo", 2]]),
        ("Two words\nx\ty\n1\ta\n2\tb\n", [[1, "a"], [2, "b"]]),
        ("1.5\t2\t3\n2.5\t\t4\t5\n3.5\t6\t7\n", [[1.5, 2, 3], [2.5, 4, 5], [3.5, 6, 7]]),
        ('a, b\n1, "x, y"\n2, "z"\n', [[1, "x, y"], [2, "z"]]),
        ("'a','b'\n'x, y',1\n'z',2\n", [["x, y", 1], ["z", 2]]),
        ("a,b\n'tis,1\nO'Hara,2\n", [["'tis", 1], ["O'Hara", 2]]),
        ('a,b\n"two\nlines",1\n"x",2\n', [["two\nlines", 1], ["x", 2]]),
        ('a,b\r\n"two\r\nlines",1\r\n"x",2\r\n', [["two\nlines", 1], ["x", 2]]),
        ('a,b\n"say \\"hi\\"",1\n"x",2\n', [['say "hi"', 1], ["x", 2]]),
        ('a,b\n12" pipe,1\n3" nail,2\n', [['12" pipe', 1], ['3" nail', 2]]),
        ('a\tb\n"Hi, he said\t1\nno"\t2\n', [["Hi, he said", 1], ['no"', 2]]),
        ("| a | b |\n|---|---|\n| 1 | x |\n| 2 | y |\n", [[1, "x"], [2, "y"]]),
    ],
)
def test_awkward_dialects(text, rows):
    assert read(text).frame.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    "quoted", [{"Lyon,29": '"Lyon,29'}, {"28,yes": '28,"yes'}, {"20,no": '20,"no'}]
)
def test_a_stray_quote_joins_no_rows(quoted):
    ((old, new),) = quoted.items()
    table = read(LOANS.replace(old, new))
    assert_loans(table)
    assert noted(table, "stray quote", "line")


def test_two_stray_quotes_join_no_rows():
    table = read(LOANS.replace("Lyon,29", '"Lyon,29').replace("Lyon,52", 'Lyon",52'))
    assert cells(table.frame["age"]) == [41, 29, 63, 35, 52, 47]


def test_a_line_with_too_many_cells_is_refused_by_number():
    with pytest.raises(TableError, match="Line 4 has 6 cells"):
        read(LOANS.replace("730.75", "730,75"))


def test_a_line_with_too_few_cells_is_named():
    table = read(LOANS.replace(",2020-07-28,yes", ""))
    assert cells(table.frame["repaid"])[2] is None
    assert noted(table, "Too few cells in line 4")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_trouble_deep_in_a_large_file(tmp_path, end):
    count = 400_000
    lines = [
        "n,half,word",
        *(f"{n},{n}.5,word{n % 7}" for n in range(count)),
        "",
        "Source: made up",
    ]
    lines[200_001] = '200000,200000.5,"two\nlines"'
    lines[300_001] = '300000,NA,"word1'
    lines.insert(350_001, "# a comment")
    path = tmp_path / "large.csv"
    path.write_bytes(end.join(lines).encode())
    table = read_table(path)
    assert cells(table.frame["n"]) == list(range(count))
    assert table.frame["half"].isna().sum() == 1
    assert cells(table.frame["word"][[200_000, 300_000]]) == ["two\nlines", "word1"]
    assert noted(table, "stray quote on line 300003")


def test_awkward_labels_stay_as_typed():
    labels = ["<=50K", ">50K", "R&D", 'a"b', "c\\", "$x$", "**b**", "=1+1", "東京", "#1", "@a"]
    frame = pd.DataFrame({"y": labels * 2, **{label: range(22) for label in labels}})
    for quoting in (0, 1):
        table = read(frame.to_csv(index=False, quoting=quoting))
        assert list(table.frame.columns) == ["y", *labels]
        assert cells(table.frame["y"]) == labels * 2


def test_the_frame_can_be_changed():
    frame = read(LOANS).frame
    frame.loc[0, ["age", "income"]] = [1, 2]
    assert frame.loc[0, "age"] + frame.loc[0, "income"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["£5", "–", "“x”", "m²", "€", "°C", "à", "½", "Å", "µg"])
def test_a_tiny_file_of_symbols(encoding, word):
    table = read_table(f"{word},b\n1,+\n2,$$$\n".encode(encoding), header=1)
    assert (list(table.frame.columns), table.reading.encoding) == ([word, "b"], encoding)


def test_printed_columns_with_spaces_in_names_and_values():
    text = (
        "          Top Gear doors       body\n"
        "Elk Van 2      4.1     5 people van\n"
        "Newt          3.75           saloon\n"
        "Red Kite       2.9     3     saloon\n"
    )
    table = read(text)
    assert list(table.frame.columns) == ["column 1", "Top Gear", "doors", "body"]
    assert [cells(column) for _, column in table.frame.items()] == [
        ["Elk Van 2", "Newt", "Red Kite"],
        [4.1, 3.75, 2.9],
        [5, None, 3],
        ["people van", "saloon", "saloon"],
    ]
    assert read(text.replace("\n", "\r\n")).frame.equals(table.frame)
    assert read(text, separator=table.reading.separator).frame.equals(table.frame)


def test_only_the_names_are_in_single_quotes():
    assert list(read("'a'\t'b'\n" + "1\t2\n" * 9).frame.columns) == ["a", "b"]


def test_arff_with_windows_line_ends_and_a_blank_line_on_top():
    text = "% note\n\n@relation r\n@attribute a numeric\n@data\n1\n2\n"
    assert cells(read(text.replace("\n", "\r\n")).frame["a"]) == [1, 2]
