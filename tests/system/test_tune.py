"""The key `tune`: settings that inner folds choose within each fit."""

import numpy as np
import pytest
from program import Table, settings
from synthetic import blobs, write_blobs

KNN = {"name": "knn", "team": [{"name": "knn", "classifier": "knn"}], "aggregator": "mean"}
K = "team.knn.classifier.k"


def test_on_noise_it_stays_at_chance_where_the_winner_of_a_sweep_does_not(moot):
    values = list(range(1, 100, 2))
    moot.write("plain.json", KNN)
    moot.write("tuned.json", KNN | {"tune": {K: values}})
    files = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        x, y = random.normal(size=(200, 5)), random.integers(2, size=200)
        files.append(moot.write_csv(f"{seed}.csv", x, y))
    flags = ["--folds", 5, "--data", *files]
    tuned = [result["error"] for result in moot.json("compare", "tuned.json", *flags)["results"]]
    sweep = ["--sweep", f"{K}={','.join(map(str, values))}"]
    swept = [r["error"] for r in moot.json("compare", "plain.json", *sweep, *flags)["results"]]
    winners = np.reshape(swept, (30, 50)).min(axis=1)
    assert abs(np.mean(tuned) - 0.5) < 0.02
    assert winners.mean() < 0.46


def test_it_finds_the_setting_that_suits_the_data_and_reports_it_for_each_fold(moot):
    random = np.random.default_rng(0)
    x = random.uniform(size=(1200, 2))
    moot.write_csv("fine.csv", x, (x * 8).astype(int).sum(axis=1) % 2)
    moot.write_csv("noisy.csv", x, 1 * ((x[:, 0] > 0.5) ^ (random.random(1200) < 0.3)))
    moot.write("s.json", KNN | {"tune": {K: [3, 151]}})
    words = ["compare", "s.json", "--folds", 4, "--data", "fine.csv", "noisy.csv"]
    fine, noisy = moot.json(*words)["results"]
    assert fine["tuned"] == [{K: 3}] * 4 and noisy["tuned"] == [{K: 151}] * 4
    assert "What tune chose" in moot(*words[:-1])


def test_the_model_is_the_one_that_the_chosen_settings_give(moot):
    data = write_blobs(moot, "data.csv", rows=300, features=4)
    tune = {"confidence.k": [3, 40], "team.qda.count": [2, 8]}
    chosen = moot.json("fit", "qda-elm", data, "-o", "m", *settings(tune=tune))["tuned"]
    assert all(chosen[key] in values for key, values in tune.items())
    plain = moot.fit_predict("qda-elm", data, data, *settings(**chosen))
    assert Table(moot("predict", "m", data, "--explain")).rows == plain.rows


def test_the_choice_does_not_depend_on_the_test_rows(moot):
    x, y = blobs(400, classes=2)
    moot.write_csv("train.csv", x[:200], y[:200])
    moot.write("s.json", KNN | {"tune": {K: [1, 5, 25, 99]}})
    choices = []
    for labels in y[200:], 1 - y[200:]:
        moot.write_csv("test.csv", x[200:], labels)
        (result,) = moot.json("compare", "s.json", "--test", "test.csv", "--data", "train.csv")[
            "results"
        ]
        choices.append(result["tuned"])
    assert choices[0] == choices[1] != [{K: 1}]


def test_a_setting_on_the_command_line_is_no_longer_tuned(moot):
    moot.write("s.json", KNN | {"tune": {K: [3, 9]}})
    moot("fit", "s.json", write_blobs(moot, "data.csv"), "-o", "m", "--set", f"{K}=4")
    assert moot.json("inspect", "m")["config"]["team"][0]["classifier"]["k"] == 4


@pytest.mark.parametrize(
    "tune, words",
    [
        ({K: []}, "list"),
        ({K: 5}, "list"),
        ({K: [3, 0]}, ">= 1"),
        ({"team.knn.classifier.kk": [3, 5]}, "did you mean 'k'"),
        ({K: list(range(1, 100)), "sample": list(range(100, 200))}, "1000"),
    ],
)
def test_a_mistake_is_named_before_any_work(moot, tune, words):
    moot.write("s.json", KNN | {"tune": tune})
    message = moot.fails("fit", "s.json", write_blobs(moot, "data.csv"), "-o", "m")
    assert "s.json" in message and words in message.replace(",", "")
