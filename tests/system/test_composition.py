"""Transforms, bags, nested systems, names and `normalise`, each against a plainer equivalent."""

import json

import jsonschema
import numpy as np
import pytest
from program import Table, column_team
from synthetic import blobs


def system_of(*entries, aggregator="mean", **keys):
    return {"team": list(entries), "aggregator": aggregator, **keys}


def probabilities(moot, system, training="data.csv", query="query.csv", *flags):
    return moot.fit_predict(system, training, query, *flags).numbers("p_")


@pytest.fixture
def data(moot):
    moot.write_csv("query.csv", *blobs(50, seed=1))
    moot.write_csv("data.csv", *blobs(300))


@pytest.fixture
def messy(moot):
    """Writes a table with gaps and a text column, and gives its numbers, categories and labels."""
    x, labels = blobs(300, features=2)
    x *= [1, 100]
    rng = np.random.default_rng(1)
    x[rng.random(x.shape) < 0.1] = np.nan
    colours = np.array(["red", "green", "blue"])[(labels + (rng.random(300) < 0.4)) % 3]
    cells = [
        ["" if np.isnan(v) else v for v in row] + [c] for row, c in zip(x, colours, strict=True)
    ]
    moot.write_csv("messy.csv", cells, labels)
    return x, colours, labels


@pytest.mark.parametrize("scaled", [False, True])
def test_transforms_equal_the_same_steps_in_numpy(moot, messy, scaled):
    x, colours, labels = messy
    x = np.where(np.isnan(x), np.nanmedian(x, axis=0), x)
    x = (x - x.mean(axis=0)) / x.std(axis=0) if scaled else x
    moot.write_csv("ready.csv", np.hstack([x, colours[:, None] == np.unique(colours)]), labels)
    knn = {"type": "knn", "k": 7}
    expected = probabilities(moot, system_of({"classifier": knn}, scale="none"), *["ready.csv"] * 2)
    entry = {"classifier": knn, "transforms": ["standardise" if scaled else "impute", "one_hot"]}
    assert probabilities(moot, system_of(entry), *["messy.csv"] * 2) == pytest.approx(expected)


def test_class_shares_learn_a_real_category_and_nothing_from_an_identifier(moot):
    rng = np.random.default_rng(0)
    entry = {"classifier": "tree", "transforms": ["class_shares"]}
    system = system_of(entry, validation={"folds": 5}, confidence="ga")

    def out_of_fold_accuracy(ids, labels):
        data = moot.write_csv("data.csv", [[f"id{i}"] for i in ids], labels)
        return moot.fit_predict(system, data, data, "--text", "x1").numbers("confidence_")[0, 0]

    assert out_of_fold_accuracy(range(1000), rng.integers(2, size=1000)) == pytest.approx(
        0.5, abs=0.05
    )
    # More categories than one_hot would keep.
    ids = rng.integers(200, size=4000)
    assert out_of_fold_accuracy(ids, ids % 2) > 0.98


def test_a_bag_answers_with_the_mean_of_its_fold_copies(moot):
    """A row's own class gets all the weight from the 4 copies in 5 that trained on it."""
    labels = np.arange(200) % 2
    data = moot.write_csv("data.csv", np.random.default_rng(0).normal(size=(200, 2)), labels)
    entry = {"classifier": {"type": "knn", "k": 1}}

    def own_class(system):
        return probabilities(moot, system, data, data)[np.arange(200), labels]

    assert set(own_class(system_of(entry, validation={"folds": 5}))) == {1}
    kept = own_class(system_of(entry, validation={"folds": 5, "keep": True}))
    assert set(kept.round(9)) == {0.8, 1} and 0.35 < (kept == 1).mean() < 0.65
    assert (own_class(system_of(entry | {"keep": True}, validation={"folds": 5})) == kept).all()
    opted_out = system_of(entry | {"keep": False}, validation={"folds": 5, "keep": True})
    assert set(own_class(opted_out)) == {1}


@pytest.mark.parametrize("name", ["qda-elm", "forest-ga", "knora-e"])
def test_a_system_alone_in_a_team_answers_as_it_does_by_itself(moot, data, name):
    expected = probabilities(moot, name)
    assert probabilities(moot, system_of({"system": name})) == pytest.approx(expected)


def test_a_model_holds_its_nested_systems_whole(moot, data):
    inner = system_of({"classifier": "lda"}, {"classifier": "knn"})
    lda, knn, qda = (
        probabilities(moot, system_of({"classifier": kind})) for kind in ("lda", "knn", "qda")
    )
    file = moot.write("inner.json", inner)
    outer = system_of({"system": "inner.json"}, {"classifier": "qda"})
    moot("fit", moot.write("outer.json", outer), "data.csv", "-o", "outer.moot")
    file.unlink()
    answers = Table(moot("predict", "outer.moot", "query.csv")).numbers("p_")
    assert answers == pytest.approx((lda + knn) / 4 + qda / 2)


def test_a_nested_system_learns_from_a_stream(moot, data):
    inner = system_of({"classifier": {"type": "knn", "window": 40}})
    alone, nested = (
        Table(moot("stream", moot.write("s.json", system), "data.csv", "--warmup", 30, "-o", "-"))
        for system in (inner, system_of({"system": inner}))
    )
    assert nested.numbers("p_") == pytest.approx(alone.numbers("p_"))


def test_a_system_that_holds_itself_is_refused(moot, data):
    moot.write("loop.json", system_of({"system": "loop.json"}))
    assert "does one hold itself?" in moot.fails("fit", "loop.json", "data.csv", "-o", "model")


def test_names_take_the_place_of_numbers(moot, data):
    team = [{"classifier": "lda", "name": "linear"}, {"classifier": "knn"}]
    system = moot.write("s.json", system_of(*team, aggregator="dynamic_logistic"))
    weights = Table(moot("stream", system, "data.csv", "--weights", "-")).header
    assert {"linear", "member_2"} <= set(weights) and "member_1" not in weights
    table = moot.fit_predict(system, "data.csv", "query.csv")
    assert "linear" in moot("inspect", "model.moot") and "vote_1" in table.header
    for name, cause in [("linear", "linear"), ("7", "member's number")]:
        system = moot.write("s.json", system_of(team[0], team[1] | {"name": name}))
        message = moot.fails("fit", system, "data.csv", "-o", "model")
        assert "team.1.name" in message and cause in message


@pytest.mark.parametrize("normalise", [True, False])
def test_normalise(moot, normalise):
    degrees = np.random.default_rng(0).random((40, 2, 3))
    header = [f"m{m}_{k}" for m in (1, 2) for k in range(3)] + ["class"]
    data = moot.write_csv("data.csv", degrees.reshape(40, -1), np.arange(40) % 3, header)
    seen = degrees / degrees.sum(axis=2, keepdims=True) if normalise else degrees
    for aggregator, combined in [("mean", seen.mean(axis=1)), ("max", seen.max(axis=1))]:
        system = system_of(*column_team(2), aggregator=aggregator, normalise=normalise)
        expected = combined / combined.sum(axis=1, keepdims=True)
        assert probabilities(moot, system, data, data) == pytest.approx(expected)


def test_the_bundled_classifiers_give_probabilities_even_as_given(moot, data):
    kinds = [c["name"] for c in moot.json("plugins")["components"] if c["kind"] == "classifier"]
    team = [{"classifier": kind} for kind in kinds if kind not in ("columns", "onnx")]
    assert len(team) > 10
    as_given = probabilities(moot, system_of(*team, normalise=False))
    assert as_given == pytest.approx(probabilities(moot, system_of(*team)))


def test_a_degree_above_one_cannot_be_used_as_given(moot):
    data = moot.write_csv("data.csv", [[0.2, 30], [0.1, 0.2]], "ab", ["m1_a", "m1_b", "class"])
    system = moot.write("s.json", system_of(*column_team(1), normalise=False))
    moot("fit", system, data, "-o", "model.moot")
    assert "gave the degree 30" in moot.fails("predict", "model.moot", data)


@pytest.mark.parametrize(
    ("entry", "keys", "valid"),
    [
        ({}, {"validation": {"folds": 1000}}, True),
        ({}, {"validation": {"folds": 1001}}, False),
        ({}, {"validation": {"folds": 1}}, False),
        ({}, {"validation": {"folds": 3, "keep": 1}}, False),
        ({}, {"validation": {"holdout": 0.5, "keep": True}}, False),
        ({}, {"normalise": "no"}, False),
        ({"name": "a", "keep": True}, {"validation": {"folds": 3}, "normalise": False}, True),
        ({"name": 3}, {}, False),
        ({"system": "qda-mean"}, {}, False),
        ({"transforms": ["impute", {"type": "one_hot", "most": 5}]}, {}, True),
        ({"transforms": [{"type": "one_hot", "most": 0}]}, {}, False),
        ({"transforms": "impute"}, {}, False),
        ({"transforms": ["lda"]}, {}, False),
    ],
)
def test_the_schema_and_the_validator_agree(moot, data, entry, keys, valid):
    system = system_of({"classifier": "lda", **entry}, **keys)
    assert jsonschema.Draft7Validator(json.loads(moot("schema"))).is_valid(system) == valid
    moot.run("fit", moot.write("s.json", system), "data.csv", "-o", "m", status=0 if valid else 1)
