"""The bundled neighbourhoods, under every measure."""

import numpy as np
import pytest
from program import provided, settings
from synthetic import Outputs, blobs, write_blobs

NEIGHBOURHOODS = provided("neighbourhood")


@pytest.mark.parametrize("name", NEIGHBOURHOODS)
def test_every_measure_works_with_it(moot, name):
    training, query = (write_blobs(moot, f"{seed}.csv", "abc", 300, 4, seed) for seed in (0, 1))
    team = [{"classifier": "lda", "confidence": measure} for measure in provided("confidence")]
    system = {"team": team, "neighbourhood": name, "aggregator": "dynamic_weighted"}
    table = moot.fit_predict(system, training, query)
    truth = np.array(list("abc"))[blobs(300, 4, 3, 1)[1]]
    assert np.isfinite(table.numbers("confidence_")).all()
    assert np.mean(table["prediction"] == truth) > 0.6


def test_nearest_is_the_default(moot):
    data = write_blobs(moot, "data.csv", features=4)
    named = moot.fit_predict("qda-elm", data, data, *settings(neighbourhood="nearest"))
    assert named.rows == moot.fit_predict("qda-elm", data, data).rows


def test_output_profiles_are_the_nearest_rows_by_the_members_degrees(moot):
    known, new = Outputs(moot, "known.csv", 150, 0), Outputs(moot, "new.csv", 40, 1)
    system = known.system("dynamic_weighted", {"type": "ela", "k": 9})
    table = moot.fit_predict(system | {"neighbourhood": "output_profiles"}, known.path, new.path)
    distances = ((new.p[:, None] - known.p[None]) ** 2).sum(axis=(2, 3))
    expected = known.hits[distances.argsort(axis=1)[:, :9]].mean(axis=1)
    np.testing.assert_allclose(table.numbers("confidence_"), expected, atol=1e-12)


@pytest.mark.parametrize("noise", [20, 120])
@pytest.mark.parametrize("name", ["learnt_metric", "forest_proximity"])
def test_a_learnt_one_sees_through_columns_of_noise(moot, name, noise):
    """The member is almost perfect, so its ELM is the share of neighbours in the row's class."""
    for file, seed in ("training.csv", 0), ("query.csv", 1):
        random = np.random.default_rng(seed)
        x = random.normal(size=(800, 1 + noise))
        moot.write_csv(file, x, 1 * (x[:, 0] > 0))
    team = [{"classifier": "lda", "features": ["x1"]}]
    system = {"team": team, "confidence": "elm", "aggregator": "dynamic_weighted"}
    plain, learnt = (
        moot.fit_predict(system | {"neighbourhood": one}, "training.csv", "query.csv")
        .numbers("confidence_")
        .mean()
        for one in ("nearest", name)
    )
    assert learnt > plain + 0.18


@pytest.mark.parametrize("name", ["learnt_metric", "forest_proximity"])
def test_what_it_has_learnt_of_the_labels_does_not_flatter_the_scores(moot, name):
    random = np.random.default_rng(0)
    moot.write_csv("noise.csv", random.normal(size=(1500, 30)), random.integers(2, size=1500))
    aggregator = {"type": "logistic", "use_confidence": True}
    flags = settings(neighbourhood=name, aggregator=aggregator, validation={"folds": 5})
    scores = moot.json("fit", "qda-elm", "noise.csv", "-o", "m", *flags)["out_of_fold"]
    assert abs(scores["error"] - 0.5) < 0.045 and scores["log_loss"] < 0.73


def test_a_system_that_asks_for_no_neighbours_says_so(moot):
    words = ["fit", "qda-ga", write_blobs(moot, "data.csv"), "-o", "m"]
    assert "neighbourhood" in moot.run(*words, "--set", "neighbourhood=learnt_metric").stderr


@pytest.mark.parametrize("margin", [0, 0.12, 0.5])
def test_a_margin_selects_the_members_that_are_so_close_to_the_best(moot, margin):
    known, new = Outputs(moot, "known.csv", 150, 0), Outputs(moot, "new.csv", 40, 1)
    rule = {"type": "dynamic_weighted", "select": "all_best", "margin": margin, "weighted": False}
    table = moot.fit_predict(known.system(rule, {"type": "ela", "k": 19}), known.path, new.path)
    confidences = table.numbers("confidence_")
    chosen = confidences >= confidences.max(axis=1, keepdims=True) - margin
    expected = np.einsum("rm,rmk->rk", chosen / chosen.sum(axis=1, keepdims=True), new.p)
    np.testing.assert_allclose(table.numbers("p_")[:, :3], expected, atol=1e-12)


def test_a_sweep_runs_the_systems_that_are_not_dynamic_once(moot):
    words = ["qda-mean", "qda-ga", "qda-elm", "--sweep", "neighbourhood=nearest,output_profiles"]
    results = moot.json("compare", *words, "--data", write_blobs(moot, "data.csv"))["results"]
    assert [result["system"].split()[0] for result in results] == [*words[:3], "qda-elm"]
