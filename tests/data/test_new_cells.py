"""What a new cell means is settled by the column's profile: each form gives the clean answers."""

import datetime

import numpy as np
import pytest
from program import Table

ROWS = 240
RANDOM = np.random.default_rng(5)
NOISE = RANDOM.normal(size=ROWS).round(2)
LEVEL = RANDOM.integers(3, 98, ROWS)
LABELS = np.where(LEVEL > 50, "high", "low")
DAYS = [datetime.date(1931, 1, 1) + datetime.timedelta(200 * int(n)) for n in LEVEL]
RECENT = [datetime.date(2018, 1, 1) + datetime.timedelta(9 * int(n)) for n in LEVEL]


def table(moot, name, cells, column="level"):
    return moot.write_csv(
        name, list(zip(cells, NOISE, strict=True)), LABELS, [column, "noise", "y"]
    )


def each(form, values=LEVEL):
    return [form.format(value) for value in values]


FORMS = {
    "the percent sign is dropped": (each("{}%"), LEVEL),
    "a share for a percentage": (each("{}%"), LEVEL / 100),
    "a percent sign is added": (LEVEL, each("{}%")),
    "a currency code": (LEVEL, each("CHF {}")),
    "a currency in letters": (LEVEL, each("{} zł")),
    "a decimal comma": (LEVEL / 8, [f"{n / 8:.3f}".replace(".", ",") for n in LEVEL]),
    "two digits of the year": (each("{:%d.%m.%Y}", DAYS), each("{:%d.%m.%y}", DAYS)),
    "a spreadsheet's days": (RECENT, [(d - datetime.date(1899, 12, 30)).days for d in RECENT]),
    "seconds since 1970": (RECENT, [86400 * (d - datetime.date(1970, 1, 1)).days for d in RECENT]),
    "a short offset": (each("{} 10:00:00+02:00", RECENT), each("{} 11:00:00 GMT+3", RECENT)),
    "durations as a spreadsheet's days": (each("{} days 12:00:00"), LEVEL + 0.5),
    "durations as seconds": (each("{} days 00:00:00"), LEVEL * 86400),
    "the day first, with points": (each("{:%m/%d/%Y}", RECENT), each("{:%d.%m.%Y}", RECENT)),
    "another form of duration": (each("{} days 00:00:00"), each("P{}D")),
}


@pytest.mark.parametrize("form", FORMS)
def test_another_form_of_the_same_values_gives_the_same_answers(moot, form):
    trained, later = FORMS[form]
    moot("fit", "qda-mean", table(moot, "a.csv", trained), "-o", "m.moot")
    clean = Table(moot("predict", "m.moot", "a.csv"))
    assert np.mean(np.array(clean["prediction"]) == LABELS) > 0.9
    other = Table(moot("predict", "m.moot", table(moot, "b.csv", later)))
    np.testing.assert_allclose(other.numbers("p_"), clean.numbers("p_"), atol=1e-9)


def test_a_cell_that_the_profile_cannot_settle_is_refused_by_its_column(moot):
    wide = [f"{10 ** (n / 25 - 1):.2f}%" for n in LEVEL]
    moot("fit", "qda-mean", table(moot, "a.csv", wide), "-o", "m.moot")
    message = moot.fails("predict", "m.moot", moot.write("b.csv", "level,noise\n0.9,0\n"))
    assert "b.csv, line 2" in message and "'level'" in message and "percent" in message


def learnt_cells():
    """For each, cells whose class shows only once they are read for what they are."""
    day = RANDOM.integers(0, 700, ROWS)
    hour = np.where(LEVEL > 50, 9, 19) + RANDOM.integers(0, 3, ROWS)
    zone = RANDOM.choice(["-10:00", "-04:00", "+02:00", "+08:00", "+12:00"], ROWS)
    dates = np.datetime64("2022-01-01") + day
    return {
        "local": [f"{d}T{h:02}:15{z}" for d, h, z in zip(dates, hour, zone, strict=True)],
        "logged_at": 1000 * (1_640_995_200 + 86400 * day + 3600 * hour),
        "place": [f"{50 + d / 701:.4f}, {5 + n / 11:.4f}" for d, n in zip(day, LEVEL, strict=True)],
    }


@pytest.mark.parametrize(("column", "cells"), learnt_cells().items())
def test_what_a_cell_holds_beside_its_first_number_is_learnt(moot, column, cells):
    path = table(moot, "a.csv", cells, column)
    (result,) = moot.json("compare", "forest-mean", "--folds", 3, "--data", path)["results"]
    assert result["error"] < 0.06


def test_a_number_between_the_known_codes_is_answered_as_the_nearest(moot):
    labels = np.where(LEVEL % 10 < 5, "a", "b")
    member = {"classifier": "logistic", "transforms": ["codes"]}
    system = moot.write("s.json", {"team": [member], "aggregator": "mean"})
    moot("fit", system, moot.write_csv("a.csv", LEVEL[:, None] % 10, labels), "-o", "m.moot")
    whole, nudged = (
        Table(moot("predict", "m.moot", moot.write_csv("b.csv", x, labels))).numbers("p_")
        for x in (LEVEL[:, None] % 10, LEVEL[:, None] % 10 + 0.001)
    )
    assert np.abs(whole - 0.5).min() > 0.2
    np.testing.assert_allclose(nudged, whole, atol=0.002)


def test_a_column_that_gives_the_class_away_is_named(moot):
    path = table(moot, "a.csv", np.where(LEVEL > 50, "sent", "none sent"), "letter")
    warning = moot.run("fit", "qda-mean", path, "-o", "m.moot").stderr
    assert "'letter' alone gives the class away" in warning and "noise" not in warning


def test_a_column_named_label_is_the_target_unless_the_last_could_be(moot):
    moot.write_csv("a.csv", list(zip(LABELS, LEVEL, strict=True)), NOISE, ["Label", "a", "b"])
    assert moot.json("inspect", "a.csv")["target"] == "Label"
    moot.write_csv("b.csv", list(zip(LABELS, NOISE, strict=True)), LEVEL % 2, ["Label", "a", "b"])
    message = moot.fails("fit", "qda-mean", "b.csv", "-o", "m.moot")
    assert "'Label'" in message and "'b'" in message and "--target" in message


def test_an_output_has_the_format_of_its_name_or_is_refused(moot):
    moot("fit", "qda-mean", table(moot, "a.csv", LEVEL), "-o", "m.moot")
    moot("predict", "m.moot", "a.csv", "-o", "p.tsv")
    assert (moot.folder / "p.tsv").read_text().startswith("prediction\tp_high\tp_low\n")
    for words in (
        ["predict", "m.moot", "a.csv", "-o", "p.ods"],
        ["predict", "m.moot", "a.csv", "-o", "p.csv.gz"],
        ["fit", "qda-mean", "a.csv", "-o", "m.pkl"],
        ["compare", "qda-mean", "--data", "a.csv", "--report", "r.pdf"],
    ):
        assert words[-1] in moot.fails(*words, status=2)
        assert not (moot.folder / words[-1]).exists()


def test_a_doubtful_cell_means_the_same_after_many_plain_ones(moot):
    moot("fit", "qda-mean", table(moot, "a.csv", LEVEL / 8), "-o", "m.moot")
    late, clean = (
        moot("predict", "m.moot", moot.write("b.csv", "level,noise\n" + "2,0\n" * 1500 + last))
        for last in ('"1,375",0\n', "1.375,0\n")
    )
    assert late == clean


def test_a_booster_without_transforms_gets_both_coordinates(moot):
    path = table(moot, "a.csv", learnt_cells()["place"], "place")
    system = moot.write("s.json", {"team": [{"classifier": "gbdt"}], "aggregator": "mean"})
    (result,) = moot.json("compare", system, "--folds", 3, "--data", path)["results"]
    assert result["error"] < 0.06


@pytest.mark.parametrize("gap", ["refused", "-"])
def test_a_first_row_of_gaps_is_answered_and_not_taken_for_units(moot, gap):
    moot("fit", "qda-mean", table(moot, "a.csv", LEVEL), "-o", "m", "--numbers", "level", "noise")
    later = moot.write("b.csv", f"level,noise\n{gap},{gap}\n" + "70,0.5\n" * 30)
    assert len(Table(moot("predict", "m", later)).rows) == 31


def test_a_row_of_dashes_under_the_header_makes_no_class(moot):
    rows = "".join(f"{r % 7},{r % 5},{r % 2}\n" for r in range(60))
    data = moot.write("a.csv", "x,y,class\n-,-,-\n" + rows)
    assert "60 rows, 2 classes" in moot("fit", "qda-mean", data, "-o", "m")


@pytest.mark.parametrize("years", [(1938, 1999), (1921, 2005), (1927, 2026), (2019, 2038)])
def test_years_of_two_digits_train_as_those_of_four(moot, years):
    days = [datetime.date(int(year), 12, 31) for year in np.linspace(*years, ROWS).round()]
    days = np.array(days)[LEVEL.argsort().argsort()]
    system = {"team": [{"classifier": "lda"}], "aggregator": "mean"}
    long = table(moot, "long.csv", each("{:%m/%d/%Y}", days))
    short = table(moot, "short.csv", each("{:%m/%d/%y}", days))
    expected = moot.fit_predict(system, long, long).rows
    assert moot.fit_predict(system, short, long).rows == expected
    assert moot.fit_predict(system, short, short).rows == expected


def test_short_years_that_would_all_lie_in_the_future_are_named(moot):
    data = table(moot, "a.csv", [f"3/25/{30 + n % 15}" for n in LEVEL])
    assert "all read as 2030 or later" in moot.run("inspect", data).stderr
