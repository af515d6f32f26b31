"""Importances, reasons and the members' probabilities, on data whose causes are known."""

import numpy as np
import pytest
from program import ROOT, Table
from pytest import approx
from sklearn.metrics import log_loss
from synthetic import HOSTILE, Outputs

CAUSES = {"amount", "country"}


def causal_rows(moot, name, rows, seed, amount="amount"):
    """The class follows a number and a category. Six columns are noise."""
    rng = np.random.default_rng(seed)
    size, country = rng.normal(size=rows), rng.choice(list("ABCD"), rows)
    y = rng.random(rows) < 1 / (1 + np.exp(1 - 3 * size - 4 * (country == "D")))
    noise = [*rng.normal(size=(5, rows)), rng.choice(list("xyz"), rows)]
    header = ["n0", amount, "n1", "n2", "n3", "n4", "n5", "country", "class"]
    cells = zip(noise[0], size, *noise[1:], country, strict=True)
    moot.write_csv(name, list(cells), y.astype(int), header)
    return size, country


@pytest.mark.parametrize("system", ["auto", "forest-elm"])
def test_the_causes_are_named_and_not_the_noise(moot, system):
    causal_rows(moot, "train.csv", 2000, 0)
    size, country = causal_rows(moot, "test.csv", 1000, 1)
    moot("fit", system, "train.csv", "-o", "model.moot")
    found = moot.json("importance", "model.moot", "test.csv")["importances"]
    assert {column["column"] for column in found[:2]} == CAUSES and len(found) == 8
    assert found[1]["low"] > 5 * max(column["high"] for column in found[2:])
    assert sum(column["low"] > 0 for column in found[2:]) <= 1

    table = Table(moot("predict", "model.moot", "test.csv", "--reasons", 2))
    first = np.array(table["reason_1"])
    assert np.isin(first, list(CAUSES)).mean() > 0.9
    assert (first[(country == "D") & (abs(size + 0.3) < 0.3)] == "country").mean() > 0.9
    assert (first[(country != "D") & (size > 1)] == "amount").mean() > 0.95
    effects = table.numbers("effect_")
    assert (abs(effects[:, 0]) >= abs(effects[:, 1])).all() and (effects[:, 0] > 0).mean() > 0.8


def test_an_effect_is_the_fall_when_typical_cells_stand_in(moot):
    x = np.random.default_rng(0).normal(size=(600, 2))
    data = moot.write_csv("data.csv", x, (x @ [1, 2] + np.sin(np.arange(600)) > 0).astype(int))
    moot("fit", "qda-mean", data, "-o", "model.moot")

    def predict(rows, *flags):
        return Table(
            moot("predict", "model.moot", moot.write_csv("q.csv", rows, [0] * 600), *flags)
        )

    table = predict(x, "--reasons", 5)
    assert "reason_3" not in table.header
    own = np.arange(600), table.numbers("p_").argmax(axis=1)
    typical = np.sort(x[:, 1])[[100, 300, 500]]
    without = np.mean([predict(np.c_[x[:, 0], [t] * 600]).numbers("p_")[own] for t in typical], 0)
    effects = np.where(np.array(table["reason_1"]) == "x2", *table.numbers("effect_").T)
    assert effects == approx(table.numbers("p_")[own] - without)


def test_importance_is_the_mean_loss_over_all_donors(moot):
    x = np.random.default_rng(0).normal(size=(60, 2))
    y = (x @ [1, 2] + np.sin(np.arange(60)) > 0).astype(int)
    data = moot.write_csv("data.csv", x, y)
    moot("fit", "qda-mean", data, "-o", "model.moot")
    crossed = np.c_[np.repeat(x[:, 0], 60), np.tile(x[:, 1], 60)]
    p = Table(moot("predict", "model.moot", moot.write_csv("q.csv", crossed, [0] * 3600))).numbers(
        "p_"
    )
    results = moot.json("importance", "model.moot", data, "--repeats", 400)
    assert results["score"] == approx(log_loss(y, p[::61]))
    top = results["importances"][0]
    expected = log_loss(np.repeat(y, 60), p) - results["score"]
    assert top["column"] == "x2" and top["importance"] == approx(expected, abs=top["deviation"] / 5)
    by_auc = moot.json("importance", "model.moot", data, "--metric", "auc")["importances"][0]
    assert 0.1 < by_auc["importance"] < 0.6


def test_reasons_do_not_depend_on_the_batch_or_the_threads(moot):
    causal_rows(moot, "data.csv", 300, 0, amount=HOSTILE)
    moot("fit", "gbdt", "data.csv", "-o", "model.moot")
    words = ["predict", "model.moot", "--reasons", 3]
    whole = moot(*words, "data.csv").splitlines()
    lines = (moot.folder / "data.csv").read_text().splitlines(True)
    alone = moot(*words, "-", "--threads", 1, input=lines[0] + lines[7])
    assert alone.splitlines()[1] == whole[7]
    assert "'" + HOSTILE in Table("\n".join(whole))["reason_1"]
    assert (
        Table(moot("importance", "model.moot", "data.csv", "--csv", "-"))["column"][0]
        == "'" + HOSTILE
    )


def test_a_model_of_format_1_has_reasons(moot):
    stored = ROOT / "tests" / "release" / "version1"
    table = Table(moot("predict", stored / "mean.moot", stored / "queries.csv", "--reasons", 1))
    assert abs(table.numbers("effect_")).max() > 0.05


@pytest.mark.parametrize("command", ["predict", "stream"])
def test_each_members_probabilities(moot, command):
    data = Outputs(moot, "data.csv", 50, 0, members=3, abstain=0.2)
    moot("fit", moot.write("system.json", data.system("mean")), data.path, "-o", "model.moot")
    table = Table(moot(command, "model.moot", data.path, "--explain", "-o", "-"))
    assert table.header[-4:] == ["member_2_2", "member_3_0", "member_3_1", "member_3_2"]
    assert table.numbers("member_") == approx(data.p.reshape(50, -1), nan_ok=True)


def test_reasons_and_importances_name_the_columns_that_a_searched_feature_is_made_of(moot):
    x = np.random.default_rng(0).lognormal(size=(1500, 8))
    rows = moot.write_csv("a.csv", x, (x[:, 2] / x[:, 5] > 1).astype(int))
    entry = {"classifier": "gbdt", "transforms": ["arithmetic", "crosses"]}
    moot("fit", moot.write("s.json", {"team": [entry], "aggregator": "mean"}), rows, "-o", "m")
    ranked = moot.json("importance", "m", rows)["importances"]
    assert {column["column"] for column in ranked[:2]} == {"x3", "x6"} and len(ranked) == 8
    first = Table(moot("predict", "m", rows, "--reasons", 1))["reason_1"]
    assert np.isin(first, ["x3", "x6"]).mean() > 0.95
