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
    "tune, setting",
    [
        ({"team": {"knn": {"classifier": {"k": [3, 9]}}}}, f"{K}=4"),
        ({K: [3, 9]}, "team.0.classifier.k=4"),
        ({K: [3, 9]}, 'team.knn.classifier={"type": "knn", "k": 4}'),
        ({"team.knn.classifier": ["knn", {"type": "knn", "weights": "distance"}]}, f"{K}=4"),
        ({K: [4], "team.knn.classifier": ["knn", {"type": "knn", "k": 1}]}, "scale=none"),
    ],
)
def test_no_value_is_undone_by_another_spelling_or_a_wider_key(moot, tune, setting):
    moot.write("s.json", KNN | {"tune": tune})
    moot("fit", "s.json", write_blobs(moot, "data.csv"), "-o", "m", "--set", setting)
    assert moot.json("inspect", "m")["config"]["team"][0]["classifier"]["k"] == 4


def test_sweeps_make_the_same_grid_in_either_order(moot):
    sweeps = [["--sweep", "confidence.k=3,80"], ["--sweep", "confidence=ela,elm"]]
    words = ["compare", "qda-elm", "--folds", 2, "--data", write_blobs(moot, "data.csv")]
    one, other = (
        {result["log_loss"] for result in moot.json(*words, *a, *b)["results"]}
        for a, b in (sweeps, sweeps[::-1])
    )
    assert one == other and len(one) == 4


def test_a_system_that_lacks_the_key_is_not_tuned(moot):
    flags = [*settings(tune={"confidence.k": [3, 9]}), "--data", write_blobs(moot, "data.csv")]
    plain, tuned = moot.json("compare", "qda-mean", "qda-elm", *flags)["results"]
    assert "tuned" not in plain and len(tuned["tuned"]) == 10


def test_a_setting_that_inner_folds_cannot_judge_gets_a_warning(moot):
    words = ["qda-elm", write_blobs(moot, "data.csv"), *settings(tune={"window": [1, 500]})]
    assert "no value changes the score" in moot.run("fit", *words, "-o", "m").stderr


def test_the_members_of_different_teams_are_not_added_up(moot):
    """All members are nearly the same classifier, so each has about the system's error."""
    system = {"team": [{"classifier": "lda", "rows": "bootstrap"}], "aggregator": "mean"}
    moot.write("s.json", system | {"tune": {"team.0.count": [2, 3]}})
    (result,) = moot.json("compare", "s.json", "--data", write_blobs(moot, "d.csv", rows=3000))[
        "results"
    ]
    assert {fold["team.0.count"] for fold in result["tuned"]} == {2, 3}
    errors = [1 - accuracy for accuracy in result["team"]["member_accuracy"]]
    assert [*errors, result["best_member_error"]] == pytest.approx(
        [result["error"]] * (len(errors) + 1), abs=0.04
    )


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
