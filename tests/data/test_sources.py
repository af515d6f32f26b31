"""JSON Lines and workbooks give the answers of the same table in CSV; and the forms of output."""

import datetime
import json
import zipfile

import numpy as np
import openpyxl
import pytest
from program import Table

HEADER = ["seen", "size", "colour", "member", "class"]


def sample_rows():
    random = np.random.default_rng(0)
    start = datetime.datetime(2020, 1, 1)
    return [
        [
            start + datetime.timedelta(minutes=int(random.integers(0, 10**6))),
            None if i % 9 == 4 else round(float(random.normal(label, 1)), 3),
            str(random.choice(["dark, red", 'so-called "blå"', "two\nlines"])),
            bool(random.random() < 0.5),
            label,
        ]
        for i, label in enumerate(random.integers(0, 2, 80).tolist())
    ]


ROWS = sample_rows()


@pytest.fixture
def clean(moot):
    return moot.write_csv("clean.csv", [row[:-1] for row in ROWS], [r[-1] for r in ROWS], HEADER)


def assert_reads_as(moot, path, clean):
    expected = moot.fit_predict("qda-elm", clean, clean).rows
    assert moot.fit_predict("qda-elm", clean, path).rows == expected
    assert moot.fit_predict("qda-elm", path, clean).rows == expected


def workbook(path, rows, corner=(1, 1), epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            book.active.cell(corner[0] + r, corner[1] + c, cell)
    book.save(path)
    return path


def json_lines(rows, **options):
    return "".join(json.dumps(row, default=str, **options) + "\n" for row in rows)


@pytest.mark.parametrize("missing", ["null", "NaN", "absent"])
def test_json_lines(moot, clean, missing):
    rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    for row in rows:
        if row["size"] is None and missing != "null":
            row.pop("size") if missing == "absent" else row.update(size=float("nan"))
    assert_reads_as(moot, moot.write("a.jsonl", json_lines(rows)), clean)


def test_json_lines_may_nest_and_gain_keys(moot):
    rows = [{"at": {"x": i % 7}, "zip": f"0{i % 3}", "y": i % 2} for i in range(150_000)]
    rows.append({"late": 5, "at": {"x": 1}, "y": 0})
    columns = moot.json("inspect", moot.write("a.jsonl", json_lines(rows)))["columns"]
    assert [(c["name"], c["type"], c["missing"]) for c in columns] == [
        ("at.x", "number", 0),
        ("zip", "text", 1),
        ("late", "number", 150_000),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1, "y": "p"}\n{"a": 2, "y": \n', "line 2: this is not valid JSON"),
        ('{"a": 1, "y": "p"}\n{"a": 2, "a": 3, "y": "q"}\n', "line 2: the key 'a' comes twice"),
        ('{"a": 1, "y": "p"}\n{"y": "q", "a": 2}\n', "--target"),
        ('{\n"a": 1\n}\n', "line 1: this is not valid JSON"),
        ('[[1, "p"], [2, "q"]]', "each row must be an object"),
    ],
)
def test_bad_json_lines_are_refused(moot, text, message):
    assert message in moot.fails("inspect", moot.write("a.jsonl", text))


def test_workbooks(moot, clean):
    path = moot.folder / "a.xlsx"
    assert_reads_as(moot, workbook(path, [HEADER, *ROWS]), clean)
    titled = [["Members in 2021"], [], HEADER, *ROWS]
    assert_reads_as(moot, workbook(path, titled, (2, 3), datetime.datetime(1904, 1, 1)), clean)


def test_a_workbook_names_its_sheets_and_rows(moot):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet("data")
    for row in [HEADER, *ROWS[:60], [ROWS[0][0], "oops", *ROWS[0][2:]]]:
        sheet.append(row)
    book.save(moot.folder / "a.xlsx")
    assert "--sheet names another" in moot.fails("inspect", "a.xlsx")
    assert "a.xlsx, row 62: 'oops'" in moot.fails("inspect", "a.xlsx", "--sheet", "data")
    sheet["B62"] = "=1+1"
    book.save(moot.folder / "a.xlsx")
    assert "formula with no stored value" in moot.fails("inspect", "a.xlsx", "--sheet", "2")


def test_damaged_workbooks_are_refused(moot):
    whole = workbook(moot.folder / "a.xlsx", [HEADER, *ROWS]).read_bytes()
    assert "cut short" in moot.fails("inspect", moot.write("b.xlsx", whole[: len(whole) // 2]))
    with zipfile.ZipFile(moot.folder / "c.zip", "w") as archive:
        archive.writestr("a.csv", "a,y\n")
    assert "no .xlsx workbook" in moot.fails("inspect", "c.zip")


def test_predictions_as_json_lines(moot, clean):
    expected = moot.fit_predict("qda-mean", clean, clean)
    moot("predict", "model.moot", clean, "-o", "out.jsonl", "--keep", "colour")
    rows = [json.loads(line) for line in (moot.folder / "out.jsonl").read_text().splitlines()]
    assert [row["prediction"] for row in rows] == [int(label) for label in expected["prediction"]]
    assert [[row["p_0"], row["p_1"]] for row in rows] == expected.numbers("p_").tolist()
    assert [row["colour"] for row in rows] == [row[2] for row in ROWS]


def test_a_binary_format_is_never_written_as_csv(moot, clean):
    moot("fit", "qda-mean", clean, "-o", "m")
    moot.fails("predict", "m", clean, "-o", "out.xlsx", status=2)
    moot.fails("stream", "m", clean, "-o", "out.parquet", status=2)
    assert not list(moot.folder.glob("out*"))


def test_predict_can_skip_bad_rows_and_write_text_verbatim(moot):
    moot("fit", "forest-mean", moot.write("a.csv", "x,y\n" + "1,+\n2,-\n" * 9), "-o", "m")
    new = moot.write("b.csv", "x,id\n1,=a\noops,b\n2,c\n")
    assert "--skip-bad-rows would go on" in moot.fails("predict", "m", new)
    done = moot.run("predict", "m", new, "--skip-bad-rows", "--keep", "id")
    assert "line 3" in done.stderr
    assert [row[:2] for row in Table(done.stdout).rows] == [["'=a", "+"], ["c", "-"]]
    verbatim = moot("predict", "m", new, "--skip-bad-rows", "--verbatim", "--keep", "id")
    assert Table(verbatim)["id"] == ["=a", "c"]


@pytest.mark.parametrize("labels", [["4.1", "4.10", "4.2"], ["02134", "00501", "7"]])
def test_labels_stored_as_strings_stay_as_written(moot, labels):
    rows = [[i % 3, labels[i % 3]] for i in range(60)]
    lines = "".join(json.dumps({"v": v, "class": label}) + "\n" for v, label in rows)
    book = workbook(moot.folder / "t.xlsx", [["v", "class"], *rows])
    for path in (moot.write("t.jsonl", lines), book):
        assert moot.fit_predict("forest-mean", path, path)["prediction"][:3] == labels


def test_a_workbook_holds_durations_and_early_dates(moot):
    rows = [
        [datetime.timedelta(hours=1 + i), datetime.date(1850 + i, 1, 1), i % 2] for i in range(60)
    ]
    book = workbook(moot.folder / "t.xlsx", [["took", "born", "class"], *rows])
    described = moot("inspect", book)
    assert "3600 to 216000" in described
    assert "1850-01-01 to 1909-01-01" in described


def test_a_json_list_of_rows(moot, clean):
    rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    assert_reads_as(moot, moot.write("a.json", json.dumps(rows, default=str, indent=2)), clean)


def test_the_table_is_found_on_its_sheet_under_its_title_and_units(moot, clean):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Survey")
    for row in (["Survey of 2020"], [], HEADER, ["(UTC)", "(cm)", None, None, None], *ROWS):
        sheet.append(row)
    for r, row in enumerate(ROWS, 5):
        if row[1] is None:
            sheet.cell(r, 2, "#NUM!")
    book.save(moot.folder / "a.xlsx")
    assert_reads_as(moot, moot.folder / "a.xlsx", clean)


def test_a_merged_cell_holds_for_each_of_its_rows(moot):
    rows = sorted(ROWS, key=lambda row: row[2])
    clean = moot.write_csv("clean.csv", [r[:-1] for r in rows], [r[-1] for r in rows], HEADER)
    book = openpyxl.load_workbook(workbook(moot.folder / "a.xlsx", [HEADER, *rows]))
    for colour in {row[2] for row in rows}:
        places = [r for r, row in enumerate(rows, 2) if row[2] == colour]
        book.active.merge_cells(f"C{places[0]}:C{places[-1]}")
    book.save(moot.folder / "a.xlsx")
    assert_reads_as(moot, moot.folder / "a.xlsx", clean)
