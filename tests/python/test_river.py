"""Streams among River's tools, and River's classifiers as members."""

import pickle

import numpy as np
import pytest
from optional import need

import moot

need("river")

from river import (  # noqa: E402
    compose,
    ensemble,
    evaluate,
    linear_model,
    metrics,
    naive_bayes,
    preprocessing,
    tree,
)


@pytest.fixture
def pairs(data):
    return [
        (dict(zip("abcdef", row, strict=True)), label)
        for row, label in zip(data[0].tolist(), data[1].tolist(), strict=True)
    ]


def test_progressive_validation_scores_a_stream_as_it_scores_itself(pairs):
    for metric, name in [(metrics.Accuracy(), "accuracy"), (metrics.CrossEntropy(), "log_loss")]:
        stream = moot.Stream("qda-mean", warmup=100)
        for x, y in pairs[:100]:
            stream.learn_one(x, y)
        evaluate.progressive_val_score(
            pairs[100:], stream, metric, print_every=99, show_memory=True
        )
        assert metric.get() == pytest.approx(stream.scores()[name])


def test_a_stream_ends_a_pipeline_which_can_be_cloned(pairs):
    def score(model, rows):
        return evaluate.progressive_val_score(rows, model, metrics.Accuracy(), delay=5).get()

    pipeline = compose.Discard("a") | moot.Stream(warmup=50)
    without_a = [({key: x[key] for key in "bcdef"}, y) for x, y in pairs]
    expected = score(moot.Stream(warmup=50), without_a)
    assert score(pipeline, pairs) == expected > 0.6
    assert score(pipeline.clone(), pairs) == expected
    assert pipeline.clone({"Stream": {"warmup": 7}})["Stream"]._get_params()["warmup"] == 7
    assert "Stream" in repr(pipeline)


@pytest.mark.parametrize(
    "model",
    [
        naive_bayes.GaussianNB(),
        tree.HoeffdingTreeClassifier(grace_period=20, nominal_attributes=["town"]),
    ],
)
def test_a_member_learns_as_it_would_alone(pairs, model):
    alone, stream = model.clone(), moot.Stream(model, warmup=50)
    for i, (x, y) in enumerate(pairs):
        # A category, and a gap.
        x = {key: x[key] for key in "abcde"[i % 9 == 8 :]}
        x |= {"town": "Oslo" if x["b"] > 0 else "Lyon"} if hasattr(model, "n_leaves") else {}
        if i == 200:
            stream = pickle.loads(pickle.dumps(stream))
        if i >= 50:
            expected = dict.fromkeys(["ash", "elm", "pine"], 0) | alone.predict_proba_one(x)
            assert stream.predict_proba_one(x) == pytest.approx(expected, abs=1e-9)
        stream.learn_one(x, y)
        alone.learn_one(x, y)
    assert not model.predict_proba_one(x)


@pytest.mark.filterwarnings("ignore::moot.MootWarning")
def test_a_member_learns_a_new_class(pairs):
    stream = moot.Stream(naive_bayes.GaussianNB(), warmup=20)
    for x, y in pairs[:40]:
        stream.learn_one(x, 1 + (y == "ash"))
    for x, _ in pairs[:40]:
        stream.learn_one(x | {"a": x["a"] + 50}, 7)
    assert stream.predict_one(x | {"a": 50.0}) == 7


def test_a_pipeline_as_a_member_learns_only_from_labelled_rows(data):
    X, y = data
    member = preprocessing.StandardScaler() | naive_bayes.GaussianNB()
    model = moot.Classifier({"team": [member, {"classifier": "lda"}], "aggregator": "product"})
    first = model.fit(X, y).predict_proba(X)
    model.predict(X * 100)
    np.testing.assert_array_equal(model.predict_proba(X), first)
    assert moot.Classifier(member).fit(X, y).score(X, y) > 0.7


def test_rivers_weights_reach_a_stream(pairs):
    weighted = [(x, y, {"w": 5 if y == "ash" else 0.5}) for x, y in pairs]
    through_river, direct, unweighted = (moot.Stream(warmup=50) for _ in range(3))
    for x, y, keys in weighted:
        direct.learn_one(x, y, sample_weight=keys["w"])
        unweighted.learn_one(x, y)
    evaluate.progressive_val_score(
        weighted, compose.Discard("none") | through_river, metrics.Accuracy()
    )
    rows = [x for x, _ in pairs[:50]]
    answers = [[stream.predict_proba_one(x) for x in rows] for stream in (through_river, direct)]
    assert answers[0] == answers[1] != [unweighted.predict_proba_one(x) for x in rows]


def test_weights_reach_a_member_that_takes_them(pairs):
    """Moot scales weights to a mean of 1, which these have already."""
    member = preprocessing.StandardScaler() | linear_model.LogisticRegression()
    alone, stream = member.clone(), moot.Stream(member, warmup=50)
    for i, (x, y) in enumerate(pairs[:150]):
        weight = [0.25, 1.75][i % 2] if i < 50 else 1
        stream.learn_one(x, y == "ash", w=weight)
        alone.learn_one(x, y == "ash", w=weight)
    for x, _ in pairs[150:170]:
        assert stream.predict_proba_one(x) == pytest.approx(alone.predict_proba_one(x), abs=1e-9)


def test_a_stream_is_a_member_of_rivers_ensembles(pairs):
    team = ensemble.VotingClassifier([moot.Stream(warmup=50), naive_bayes.GaussianNB()])
    assert evaluate.progressive_val_score(pairs, team, metrics.Accuracy()).get() > 0.6
