"""Members that train on resampled rows. tests/python looks at the rows themselves."""

import numpy as np
import pytest
from program import provided, settings

RESAMPLERS = provided("resampler")


def write_rare(moot, name, rows, seed):
    """Returns each row's true chance of being the rare class, about a tenth overall."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3))
    chances = 1 / (1 + np.exp(3 - 1.5 * x[:, 0]))
    moot.write_csv(name, x, np.where(random.random(rows) < chances, "rare", "common"))
    return chances


def system(resampler, classifier="logistic", **keys):
    entry = {"classifier": classifier, "resample": resampler}
    return {"team": [entry], "aggregator": "mean", **keys}


@pytest.mark.parametrize("name", RESAMPLERS)
def test_probabilities_are_those_of_the_real_rows(moot, name):
    write_rare(moot, "training.csv", 6000, 0)
    chances = write_rare(moot, "query.csv", 2000, 1)
    p = moot.fit_predict(system(name), "training.csv", "query.csv").numbers("p_rare")[:, 0]
    assert abs(p.mean() - chances.mean()) < 0.02 and np.abs(p - chances).mean() < 0.04


def test_smote_on_noise_finds_nothing(moot):
    """Rows that were made before the split would lie beside their origins in the other folds."""
    random = np.random.default_rng(0)
    moot.write_csv("noise.csv", random.normal(size=(1500, 8)), 1 * (random.random(1500) < 0.1))
    moot.write("s.json", system("smote", {"type": "knn", "k": 5}, validation={"folds": 5}))
    (result,) = moot.json("compare", "s.json", "--folds", 5, "--data", "noise.csv")["results"]
    assert np.sum(result["confusion"]) == 1500 and abs(result["auc"] - 0.5) < 0.07


@pytest.mark.parametrize("classifier", ["lda", "gbdt"])
@pytest.mark.parametrize("name", RESAMPLERS)
def test_gaps_categories_and_a_class_of_one_row_are_no_obstacle(moot, name, classifier):
    random = np.random.default_rng(0)
    y = np.r_[2, 1 * (random.random(599) < 0.15)]
    numbers = np.where(random.random(600) < 0.1, "", (3 * y + random.normal(size=600)).round(3))
    shops = np.where(random.random(600) < 0.9, np.array(["a", "b", "c"])[y], "d")
    data = moot.write_csv("data.csv", np.c_[numbers, shops], y)
    table = moot.fit_predict(system(name, classifier), data, data)
    assert np.allclose(table.numbers("p_")[:, :3].sum(axis=1), 1)
    assert np.mean(np.array(table["prediction"], int) == y) >= 0.8


def test_the_threads_change_nothing(moot):
    write_rare(moot, "data.csv", 2000, 0)
    flags = settings(team__qda__resample="smote")
    one, two = (
        moot.fit_predict("qda-elm", "data.csv", "data.csv", *flags, "--threads", n) for n in (1, 2)
    )
    assert one.rows == two.rows
