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
        assert "needs a unit" in moot.fails("predict", "model.moot", column(moot, "q.csv", [cell]))
    assert len(Table(moot("predict", "model.moot", column(moot, "q.csv", ["0", "NA"]))).rows) == 2
