"""Users' names stay text in CSV, Markdown, LaTeX and the terminal."""

import html
import re

import pytest
from program import Table
from synthetic import HOSTILE, write_blobs

LATEX_COMMANDS = {
    r"\textbackslash{}": "\\",
    r"\textasciitilde{}": "~",
    r"\textasciicircum{}": "^",
    r"\textasciigrave{}": "`",
    r"\textless{}": "<",
    r"\textgreater{}": ">",
    r"\textbar{}": "|",
    r"\textquotesingle{}": "'",
    r"\texttt{\char34}": '"',
    "{[}": "[",
    "{*}": "*",
    **{"\\" + special: special for special in "&%$#_{}"},
}


def typeset(cell):
    """What LaTeX would print, if nothing in the cell is left to act as markup."""
    known = "|".join(map(re.escape, LATEX_COMMANDS))
    assert not re.search(r'[\\{}$&#^_~%<>|"]', re.sub(known, "", cell))
    return re.sub(known, lambda found: LATEX_COMMANDS[found[0]], cell)


def rendered(cell):
    """The same for Markdown."""
    assert not re.search(r"[\\`*_\[\]|~$<>]|&(?!\w+;)", re.sub(r"\\.", "", cell))
    return html.unescape(re.sub(r"\\(.)", r"\1", cell))


@pytest.fixture(params=["compare", "assess"])
def write(moot, request):
    team = [{"classifier": "qda", "count": 3, "features": 1}]
    moot.write(HOSTILE, {"team": team, "confidence": "elm", "aggregator": "dynamic_weighted"})
    data = write_blobs(moot, HOSTILE + ".csv")
    return lambda *flags: moot(request.param, HOSTILE, "qda-elm", "--data", data, *flags)


def test_csv(write):
    table = Table(write("--csv", "-"))
    assert table["system"] == ["'" + HOSTILE, "qda-elm"]
    assert table["data"] == [f"'{HOSTILE}.csv"] * 2


def test_markdown(write):
    lines = write("--markdown", "-").splitlines()
    title = next(i for i, line in enumerate(lines) if line.startswith("### "))
    assert rendered(lines[title][4:]).startswith(HOSTILE + ".csv")
    header, _, row = (line[2:-2].split(" | ") for line in lines[title + 2 : title + 5])
    assert len(row) == len(header) and rendered(row[0]) == HOSTILE


def test_latex(write):
    text = write("--latex", "-")
    if "\\label" in text:
        first, _, text = text.partition("\\end{table}")
        header, row = (line.split(" & ") for line in first.splitlines() if " & " in line)
        assert typeset(header[1].removesuffix(r" \\")) == HOSTILE
        assert typeset(row[0]) == HOSTILE + ".csv"
    assert typeset(re.search(r"\\caption\{(.*)\}", text)[1]).startswith(HOSTILE + ".csv")
    lines = [line.removesuffix(r" \\") for line in text.splitlines() if line.endswith(r" \\")]
    header, row, *_ = ([typeset(cell) for cell in line.split(" & ")] for line in lines)
    assert len(row) == len(header) and row[0] == HOSTILE


def test_control_characters_and_latin_1_in_a_file_name(moot):
    data = write_blobs(moot, "a\x1b[2J\udce9.csv")
    shown = moot("compare", "qda-mean", "--data", data, "--report", "report.html")
    assert "\x1b" not in shown + (moot.folder / "report.html").read_text(encoding="utf-8")
