"""What a spreadsheet's export holds gives the answers of the same table written plainly."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
ROWS = 400
LDA = {"team": [{"classifier": "lda"}], "aggregator": "mean"}


def answers(moot, cells, labels):
    data = moot.write_csv("a.csv", [[cell] for cell in cells], labels, ["x", "y"])
    return moot.fit_predict(LDA, data, data).numbers("p_")


@pytest.mark.parametrize(
    ("positive", "negative", "zero"),
    [
        (" ${:,.2f} ", " $({:,.2f})", " $-   "),
        ("{:.2f} €", "({:.2f}) €", "-   €"),
        ("{:.2f} €", "({:.2f}) €", "–   €"),
    ],
)
def test_the_accounting_format(moot, positive, negative, zero):
    amounts = RANDOM.normal(0, 900, ROWS).round(2) * (RANDOM.random(ROWS) > 0.2)
    labels = amounts + RANDOM.normal(0, 500, ROWS) > 0
    cells = [(positive if a > 0 else negative if a < 0 else zero).format(abs(a)) for a in amounts]
    assert answers(moot, cells, labels) == pytest.approx(answers(moot, amounts, labels))


@pytest.mark.parametrize("values", [["CAD-", "CAD+"], ["CAD -", "PHP -"], ["INF", "SUP"]])
def test_codes_that_could_be_numbers_without_figures_are_categories(moot, values):
    cells = RANDOM.choice(values, ROWS, p=[0.93, 0.07])
    labels = (cells == values[1]) ^ (RANDOM.random(ROWS) < 0.1)
    renamed = np.where(cells == values[0], "a", "b")
    assert answers(moot, cells, labels) == pytest.approx(answers(moot, renamed, labels))


def test_another_currency_is_noticed_before_brackets(moot):
    cells = [[f"${r}.50" if r else "€(5.00)"] for r in range(ROWS)]
    data = moot.write_csv("a.csv", cells, np.arange(ROWS) % 2, ["x", "y"])
    assert "'$', '€'" in moot.run("inspect", data).stderr


@pytest.mark.parametrize("gap", ["", "NULL"])
def test_the_last_row_of_a_long_file_can_show_that_na_is_a_code(moot, gap):
    cells = [["EU"], ["NA"]] * 150_000 + [["Other"], [gap]]
    data = moot.write_csv("a.csv", cells, np.arange(len(cells)) % 3, ["x", "y"])
    (column,) = moot.json("inspect", data)["columns"]
    assert column["missing"] == 1


def test_na_among_codes_is_a_code_if_gaps_are_empty(moot):
    cells = RANDOM.choice(["EU", "APAC", "NA", ""], ROWS)
    labels = (cells == "NA") ^ (RANDOM.random(ROWS) < 0.1)
    renamed = np.where(cells == "NA", "NAM", cells)
    assert answers(moot, cells, labels) == pytest.approx(answers(moot, renamed, labels))


@pytest.mark.parametrize("values", [["EU", "APAC", "NA"], ["red", "blue", "NA", ""]])
def test_elsewhere_na_is_a_gap(moot, values):
    cells = RANDOM.choice(values, ROWS)
    data = moot.write_csv("a.csv", [[cell] for cell in cells], cells == "NA", ["x", "y"])
    (column,) = moot.json("inspect", data)["columns"]
    assert column["missing"] == np.isin(cells, ["NA", ""]).sum()


def test_where_na_may_be_a_code_or_a_gap_the_user_is_asked(moot):
    cells = RANDOM.choice(["EU", "APAC", "NA"], ROWS)
    data = moot.write_csv("a.csv", [[cell] for cell in cells], np.arange(ROWS) % 2, ["x", "y"])
    assert "--text x keeps it as a code" in moot.run("inspect", data).stderr
    for flags, gaps in [(["--text", "x"], 0), (["--missing", "NA"], (cells == "NA").sum())]:
        assert moot.run("inspect", data, *flags).stderr == ""
        assert moot.json("inspect", data, *flags)["columns"][0]["missing"] == gaps


@pytest.mark.parametrize("name", ["Invoice No", "invoice_id"])
@pytest.mark.parametrize("slip", ["", 10_007])
def test_one_slip_does_not_make_an_identifier_a_feature(moot, name, slip):
    rows = [[10_000 + r, RANDOM.normal()] for r in range(ROWS)]
    rows[50][0] = slip
    data = moot.write_csv("a.csv", rows, np.arange(ROWS) < ROWS / 2, [name, "x", "y"])
    assert f"'{name}' is left out" in moot.run("inspect", data).stderr


@pytest.mark.parametrize("spread", [ROWS, 5 * ROWS, 20 * ROWS])
def test_whole_measurements_that_tie_by_chance_stay(moot, spread):
    values = np.sort(RANDOM.integers(0, spread, ROWS))
    rows = [[value, RANDOM.normal()] for value in values]
    data = moot.write_csv("a.csv", rows, RANDOM.random(ROWS) < 0.5, ["price", "x", "y"])
    assert "left out" not in moot.run("inspect", data).stderr
