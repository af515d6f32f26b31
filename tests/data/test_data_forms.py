"""However a table is saved, it gives the predictions of the clean file."""

import gzip
import json
import random

import pytest

SYSTEM = {
    "team": [{"classifier": "lda"}, {"classifier": "tree"}],
    "confidence": "elm",
    "aggregator": "dynamic_weighted",
}
HEADER = ["länge", "price", "colour", "class"]
COLOURS = ["blå", "dark, red", "green"]


def sample_rows():
    rng = random.Random(1)
    rows = []
    for i in range(60):
        label = rng.choice([-1, 1])
        length = "" if i % 11 == 5 else f"{rng.gauss(label, 1):.2f}"
        price = f"{rng.gauss(3000 + 500 * label, 900):.1f}"
        rows.append([length, price, rng.choice(COLOURS), str(label)])
    return rows


ROWS = sample_rows()
NUMBERS = [[length or "0", price, label] for length, price, _, label in ROWS]


def joined(rows, separator=",", end="\n", quote_all=False):
    def cell(text):
        needed = quote_all or separator[0] in text or "\n" in text
        return f'"{text}"' if needed else text

    return "".join(separator.join(map(cell, row)) + end for row in rows)


def changed(columns, change):
    return [[change(c) if j in columns else c for j, c in enumerate(row)] for row in ROWS]


def saved(rows=ROWS, **dialect):
    return joined([HEADER, *rows], **dialect)


def marked(marker):
    return changed([0], lambda cell: cell or marker)


def grouped(thousands, point):
    marks = str.maketrans({",": thousands, ".": point})
    return changed([0, 1], lambda cell: cell and f"{float(cell):,}".translate(marks))


def arff(sparse=False, colour="{green, 'dark, red', blå}", extra="", missing="?"):
    text = (
        "% a comment\n@relation 'a sample'\n@attribute 'länge' numeric\n@ATTRIBUTE price REAL\n"
        f"@attribute colour {colour}\n@attribute class {{1, -1}}\n{extra}@data\n"
    )
    for length, price, name, label in ROWS:
        cells = [length or missing, price, f"'{name}'", label]
        pairs = [f"{j} {c}" for j, c in enumerate(cells) if c not in ("'green'", "1")]
        text += "{" + ", ".join(pairs) + "}\n" if sparse else ", ".join(cells) + "\n"
    return text


def libsvm():
    return "".join(
        f"{int(label):+} " + (f"1:{length} " if length != "0" else "") + f"2:{price}\n"
        for length, price, label in NUMBERS
    )


CLEAN = saved()
KEEL = arff(extra="@inputs länge, price, colour\n@outputs class\n", missing="<null>")
FORMS = {
    "semicolons": saved(separator=";"),
    "tabs": saved(separator="\t"),
    "pipes": saved(separator="|"),
    "blanks": saved(marked("?"), separator="   "),
    "decimal commas": saved(grouped("", ","), separator=";"),
    "quoted decimal commas": saved(grouped("", ",")),
    "thousands commas": saved(grouped(",", ".")),
    "thousands points": saved(grouped(".", ","), separator=";"),
    "thousands spaces": saved(grouped("\u00a0", ","), separator="\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(separator="\t", end="\r\n").encode("utf-16"),
    "UTF-16, big-endian": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": saved(end="\r\n"),
    "CR": saved(end="\r"),
    "all in quotes": saved(quote_all=True),
    "title": "Sales in May,,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + saved(separator=";"),
    "comments": "# exported, by hand\n# source: the shop\n" + CLEAN,
    "empty rows": saved(end="\n\n,,,\n"),
    "trailing columns": saved(end=",,\n"),
    "spaces around cells": saved(separator=",  ", end=" \n"),
    "index column": joined([["", *HEADER]] + [[str(i), *row] for i, row in enumerate(ROWS)]),
    "identifiers with line ends": joined(
        [["who", *HEADER]] + [[f"flat {i},\nroad", *row] for i, row in enumerate(ROWS)]
    ),
    "signed labels": saved(changed([3], lambda label: f"{int(label):+}")),
    "labels with points": saved(changed([3], lambda label: f"{label}.0")),
    **{f"missing as {m}": saved(marked(m)) for m in ["?", "NA", "NaN", "null", "<null>"]},
    "gzip": gzip.compress(CLEAN.encode()),
    "ARFF": arff(),
    "sparse ARFF": arff(sparse=True),
    "ARFF strings": arff(colour="string"),
    "gzipped ARFF": gzip.compress(arff().encode()),
    "KEEL": KEEL.replace("REAL", "real [0.0, 9000.0]"),
}


@pytest.fixture
def answers(moot):
    """Fits on one file and predicts another."""
    moot.write("system.json", SYSTEM)

    def fit_and_predict(training, query, *flags):
        moot("fit", "system.json", moot.write("training", training), "-o", "model", *flags)
        return moot("predict", "model", moot.write("query", query))

    return fit_and_predict


@pytest.mark.parametrize("form", FORMS)
def test_form_trains_and_predicts_as_the_clean_file(answers, form):
    expected = answers(CLEAN, CLEAN)
    assert len(expected.splitlines()) == 1 + len(ROWS)
    assert answers(FORMS[form], CLEAN) == expected
    # An empty row is answered too, which the next test checks.
    assert form == "empty rows" or answers(CLEAN, FORMS[form]) == expected


@pytest.mark.parametrize(
    ("names", "separator", "empty"),
    [("ab", ",", ","), ("ab", "\t", "\t"), ("a", ",", '""'), ("a", ",", "")],
)
def test_an_empty_row_keeps_its_place_among_the_answers(answers, names, separator, empty):
    def text(*cells, header=names):
        return separator.join(header) + "\n" + "".join(f"{row}\n" for row in cells)

    def row(cell, *label):
        return separator.join([str(cell)] * len(names) + list(label))

    training = text(*(row(i / 4, "xy"[i > 20]) for i in range(40)), header=[*names, "class"])
    expected = answers(training, text(row(1), row("NA"), row(9), row("NA")))
    assert len(expected.splitlines()) == 5
    assert answers(training, text(row(1), empty, row(9), empty)) == expected


def test_files_without_a_header_go_by_position(answers):
    expected = answers(CLEAN, CLEAN)
    unlabelled = joined(row[:3] for row in ROWS)
    target_first = joined([row[3], *row[:3]] for row in ROWS)
    assert answers(joined(ROWS), joined(ROWS)) == expected
    assert answers(CLEAN, unlabelled) == expected
    assert answers(target_first, unlabelled, "--target", 1) == expected
    assert answers(target_first, target_first, "--target", 1) == expected


def test_libsvm_matches_its_table(answers):
    table = joined([["x1", "x2", "class"], *NUMBERS])
    expected = answers(table, table)
    assert answers(libsvm(), table) == expected
    assert answers(table, gzip.compress(libsvm().encode())) == expected
    assert answers(libsvm(), libsvm().replace("\n", " 7:1\n")) == expected


def test_arff_dates_match_those_of_a_table(answers):
    days = [[f"{i % 28 + 1:02}", price, label] for i, (_, price, label) in enumerate(NUMBERS)]
    dated = (
        "@relation r\n@attribute day date yyyy-MM-dd\n@attribute price real\n"
        "@attribute class {-1,1}\n@data\n"
    ) + joined([f"1970-01-{day}", *rest] for day, *rest in days)
    table = "day,price,class\n" + joined([f"{day} Jan 1970", *rest] for day, *rest in days)
    assert answers(dated, dated) == answers(table, table) == answers(dated, table)


@pytest.mark.parametrize("form", ["semicolons", "UTF-16", "gzip", "sparse ARFF"])
def test_standard_input_reads_as_a_file(moot, answers, form):
    expected = answers(CLEAN, CLEAN)
    piped = {"input": moot.write("form", FORMS[form]).read_bytes(), "text": False}
    moot("fit", "system.json", "-", "-o", "piped", **piped)
    assert moot("predict", "piped", "-", **piped).decode() == expected


def test_columns_may_move_and_multiply_at_prediction(answers):
    moved = joined(
        [row[2], "x" if i else "note", row[1], row[0]] for i, row in enumerate([HEADER, *ROWS])
    )
    assert answers(CLEAN, moved) == answers(CLEAN, CLEAN)


def test_unlabelled_training_rows_change_nothing(answers):
    assert answers(CLEAN + "9.5,1.0,pink,\n", CLEAN) == answers(CLEAN, CLEAN)


def test_a_model_remembers_the_users_missing_marker(answers):
    coded = saved(marked("-999"))
    assert answers(coded, coded, "--missing", "-999") == answers(CLEAN, CLEAN)


def test_the_users_marker_is_the_same_gap_among_categories_in_training_and_later(answers):
    def table(gap):
        return saved(changed([2], lambda cell: gap if cell == "green" else cell))

    flags = ["--missing", "-999", "--text", "colour"]
    assert answers(table("-999.0"), table("-999.0"), *flags) == answers(table(""), table(""))


def json_lines(colours):
    rows = [[n or None, price, colours.get(c, c), label] for n, price, c, label in ROWS]
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows)


def test_a_zero_byte_in_a_category_is_a_blank(answers):
    padded = json_lines({"green": "dark,\0green\0\0", "dark, red": "dark,\0red"})
    plain = json_lines({"green": "dark, green"})
    assert answers(padded, padded) == answers(plain, plain)


def test_a_stored_number_finds_its_category_where_decimals_have_commas(answers):
    rows = json_lines({"green": 1.5}).replace(".", ",").replace(": 1,5", ": 1.5")
    words = rows.replace(": 1.5", ': "1,5"')
    expected = answers(words, words, "--decimal", ",")
    assert answers(rows, rows, "--decimal", ",") == expected
    assert answers(words, rows, "--decimal", ",", "--text", "colour") == expected
