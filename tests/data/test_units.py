"""A column with several units gives the answers of the same column in one unit."""

import numpy as np
import pytest
from program import Table

RANDOM = np.random.default_rng(0)
AMOUNTS = RANDOM.integers(1, 3000, 300)
LABELS = np.where(AMOUNTS + RANDOM.normal(0, 400, 300) > 1500, "much", "little")
LDA = {"team": [{"classifier": "lda"}], "aggregator": "mean"}


def column(moot, name, cells):
    return moot.write_csv(name, [[cell] for cell in cells], LABELS[: len(cells)], ["amount", "y"])


@pytest.mark.parametrize(
    ("small", "large", "ratio"),
    [
        ("{} g", "{} kg", 1000),
        ("{:,}G", "{}Kg", 1000),
        ("{} oz", "{} lbs", 16),
        ("{} cm", "{} m", 100),
        ("{} mL", "{} litres", 1000),
        ("{} KiB", "{} MiB", 1024),
    ],
)
def test_mixed_units_are_one_scale(moot, small, large, ratio):
    cells = [large.format(n / ratio) if i % 2 else small.format(n) for i, n in enumerate(AMOUNTS)]
    clean = column(moot, "clean.csv", AMOUNTS)
    expected = moot.fit_predict(LDA, clean, clean).numbers("p_")
    query = column(moot, "query.csv", [large.format(n / ratio) for n in AMOUNTS])
    answers = moot.fit_predict(LDA, column(moot, "mixed.csv", cells), query)
    assert answers.numbers("p_") == pytest.approx(expected)


def test_decimal_commas_and_cells_without_a_fitting_unit(moot):
    cells = [f"{n / 1000} kg".replace(".", ",") if n % 2 else f"{n} g" for n in AMOUNTS]
    clean = column(moot, "clean.csv", AMOUNTS)
    expected = moot.fit_predict(LDA, clean, clean).numbers("p_")
    mixed = column(moot, "mixed.csv", cells)
    assert moot.fit_predict(LDA, mixed, mixed).numbers("p_") == pytest.approx(expected)
    for cell in ["850", "3 km"]:
        assert "one number with a unit" in moot.fails(
            "predict", "model.moot", column(moot, "q.csv", [cell])
        )
    assert len(Table(moot("predict", "model.moot", column(moot, "q.csv", ["0", "NA"]))).rows) == 2


def test_a_unit_that_training_lacked_is_not_taken_for_the_known_one(moot):
    training = column(moot, "kg.csv", [f"{n // 100 / 10} kg" for n in AMOUNTS])
    query = column(moot, "q.csv", ["850 g", "no idea", "0.05 kg", "0.05 KGS", "0.05"])
    much = moot.fit_predict(LDA, training, query).numbers("p_much")[:, 0]
    assert much[0] == pytest.approx(much[1])
    assert much[2] == much[3] == much[4] < min(0.1, much[0])


def test_millions_are_no_metres(moot):
    cells = [f"{n / 100}{'MM' if n % 2 else 'M'}" for n in AMOUNTS]
    assert "metres" not in moot("inspect", column(moot, "millions.csv", cells))
    assert "metres" in moot("inspect", column(moot, "lengths.csv", [*cells[1:], "3 CM"]))


def test_a_flag_that_empties_a_column_is_not_silent(moot):
    data = column(moot, "kg.csv", [f"{n} kg" for n in AMOUNTS])
    assert "all of it is missing" in moot.run("inspect", data, "--numbers", "amount").stderr


def test_a_measurement_is_not_taken_for_an_entity(moot):
    """Rows with the same weight share their class, but new weights lie between the known ones."""
    amounts = AMOUNTS // 50
    for form, is_entity in ("{}.5 kg", False), ("lot {}", True), ("P{}M", True), ("{}M", True):
        rows = zip(map(form.format, amounts), RANDOM.normal(size=len(amounts)), strict=True)
        data = moot.write_csv("kg.csv", [*map(list, rows)], amounts > 30, ["amount", "x", "y"])
        assert ("--group" in moot.run("compare", "qda-mean", "--data", data).stderr) == is_entity
