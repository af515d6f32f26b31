"""Components written in Python."""

import copy
import gc
import pickle
import traceback
from dataclasses import dataclass

import numpy as np
import pytest
from optional import need
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import moot
from moot import plugin

from .components import LocalMatch, NearestMean, Run, Standardise, Tally, WeightedMean

EVERY_KIND = {
    "team": [{"classifier": NearestMean, "count": 3, "features": 3, "transforms": [Standardise]}],
    "confidence": LocalMatch(k=9),
    "aggregator": WeightedMean,
    "drift": Run,
}


def elm_with(**settings):
    return moot.Classifier("qda-elm", settings=settings)


def rows_of(X):
    return [{f"x{i + 1}": cell for i, cell in enumerate(row)} for row in X]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("part", [{"confidence": LocalMatch}, {"aggregator": WeightedMean()}])
def test_twins_equal_the_bundled_components(data, part, weighted):
    need("pandas")
    X, y = np.tile(data[0], (3, 1)), np.tile(data[1], 3)
    X = X + np.random.default_rng(0).normal(size=X.shape)
    weights = np.random.default_rng(1).uniform(0.1, 3, 400) if weighted else None
    ours, theirs = (
        model.fit(X[:400], y[:400], sample_weight=weights).explain(X).select_dtypes(float)
        for model in (elm_with(**part), elm_with())
    )
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)


def test_a_classifier_gets_its_transforms_outputs_and_the_row_weights(data):
    X, y = data
    weights = np.random.default_rng(0).uniform(0.1, 3, len(y))
    entry = {"classifier": NearestMean(2), "transforms": [Standardise]}
    model = moot.Classifier({"team": [entry], "aggregator": "mean"})
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    means = [np.average(Z[y == k], axis=0, weights=weights[y == k]) for k in np.unique(y)]
    degrees = 1 / (1 + ((Z[:, None] - means) ** 2).sum(axis=2)) ** 2
    np.testing.assert_allclose(
        model.fit(X, y, sample_weight=weights).predict_proba(X),
        degrees / degrees.sum(axis=1, keepdims=True),
        atol=1e-12,
    )


def test_a_transform_reads_text_and_labels_and_names_its_outputs():
    pandas = need("pandas")
    seen = []

    class Length(plugin.Transform):
        takes = ("text",)

        def fit(self, X, y):
            seen.append(len(y))

        def outputs(self):
            return ["letters", "words"]

        def apply(self, X):
            return [[len(text), text.count(" ")] for text in X[:, 0]]

    y = np.arange(200) % 2
    X = pandas.DataFrame(
        {"note": [f"note {i} is " + "very " * 9 * k + "late" for i, k in enumerate(y)]}
    )
    team = [{"classifier": "tree", "transforms": [Length]}]
    system = {"team": team, "validation": {"folds": 2}, "aggregator": "logistic"}
    assert moot.Classifier(system, out_of_fold=False).fit(X, y).score(X, y) == 1
    assert sorted(seen) == [100, 100, 200]


@pytest.mark.filterwarnings("ignore:the label 'pine' is new")
def test_they_learn_in_a_stream(data):
    X, y = data
    losses = []

    class Watch(plugin.Detector):
        def add(self, loss):
            losses.append(loss)
            return False

    system = {"team": [NearestMean], "scale": "none", "aggregator": "mean", "drift": Watch}
    stream, wrong = moot.Stream(system, warmup=50), []
    # The third class first appears after the warm-up.
    order = np.argsort((y == "pine") & (np.arange(len(y)) < 200), kind="stable")
    for x, label in zip(rows_of(X[order]), y[order], strict=True):
        wrong.append(stream.predict_one(x) != label)
        stream.learn_one(x, label)
    batch = moot.Classifier(system).fit(X, y)
    expected = dict(zip(batch.classes_, batch.predict_proba(X[:1])[0], strict=True))
    assert stream.predict_proba_one(rows_of(X)[0]) == pytest.approx(expected, abs=1e-12)
    assert losses == wrong[50:]


def test_an_aggregator_learns_late_labels_and_reports(data):
    X, y = data
    model = moot.Classifier({"team": [{"classifier": "lda"}], "aggregator": Tally}).fit(X, y)
    stream = moot.Stream(model)
    tickets = [stream.observe(x)[0] for x in rows_of(X[:40])]
    for ticket, label in reversed(list(zip(tickets, y, strict=False))):
        stream.learn(ticket, label)
    assert stream.figures()["hits 1"][0] == 1 + (model.predict(X[:40]) == y[:40]).sum()
    assert moot.Stream(model).figures()["hits 1"][0] == 1


def test_they_work_in_studies(data):
    need("pandas")
    systems = {"python": elm_with(confidence=LocalMatch), "bundled": "qda-elm"}
    for study in (moot.compare, moot.assess):
        results = study(systems, data, folds=3).select_dtypes(float)
        results = results.drop(columns=results.filter(regex="seconds|contrast").columns)
        assert results.shape[1] > 2
        np.testing.assert_allclose(results.iloc[0], results.iloc[1], atol=1e-9)


def test_a_grid_reaches_their_parameters(data):
    model = elm_with(confidence=LocalMatch(k=9))
    assert clone(model).get_params()["confidence__k"] == 9
    ours, theirs = (
        GridSearchCV(m, {"confidence__k": [1, 30]}, cv=2, scoring="neg_log_loss").fit(*data)
        for m in (model, elm_with())
    )
    np.testing.assert_allclose(*(s.cv_results_["mean_test_score"] for s in (ours, theirs)))
    whole = moot.Classifier(EVERY_KIND)
    again = clone(whole).set_params(**whole.get_params())
    assert (
        again.fit(*data).predict_proba(data[0]) == whole.fit(*data).predict_proba(data[0])
    ).all()


def test_an_argument_may_be_any_object(data):
    @dataclass
    class Power(plugin.Aggregator):
        link: object = np.sqrt
        powers: tuple = (1, 1)

        def combine(self, block):
            return self.link(block.degrees[:, 0]) ** sum(self.powers)

    lda = {"team": [{"classifier": "lda"}], "aggregator": "mean"}
    expected = moot.Classifier(lda).fit(*data).predict_proba(data[0])
    for settings in (
        {"aggregator": Power},
        {"aggregator": Power(lambda p: p**0.25, (1, 3))},
        {"aggregator": {"type": Power, "powers": (1,)}, "aggregator.link": abs},
    ):
        model = moot.Classifier(lda, settings=settings).fit(*data)
        np.testing.assert_allclose(model.predict_proba(data[0]), expected, atol=1e-12)


def test_pickles_and_files_keep_what_they_learnt(data, tmp_path, cli):
    X, y = data
    model = moot.Classifier(EVERY_KIND).fit(X, y)
    expected = model.predict_proba(X)
    model.save(tmp_path / "m.moot")
    components = [Run, LocalMatch, NearestMean, Standardise, WeightedMean]
    loaded = moot.Classifier.load(tmp_path / "m.moot", components=components)
    copies = [pickle.loads(pickle.dumps(model)), copy.deepcopy(model), clone(loaded).fit(X, y)]
    model.partial_fit(X[:50], y[:50][::-1])
    assert (model.predict_proba(X) != expected).any()
    del model
    gc.collect()
    for other in [loaded, *copies]:
        assert (other.predict_proba(X) == expected).all()
    with pytest.raises(moot.BadInput, match=r"needs the .* '\w+'; pass it to load\(\) in comp"):
        moot.Classifier.load(tmp_path / "m.moot")


@pytest.mark.parametrize("at", [20, 80])
def test_a_pickled_stream_goes_on_alike(data, at):
    pairs = list(zip(rows_of(data[0]), data[1], strict=True))[:100]
    streams = [moot.Stream(EVERY_KIND, warmup=50)]
    for i, (x, label) in enumerate(pairs):
        if i == at:
            streams.append(pickle.loads(pickle.dumps(streams[0])))
        for stream in streams:
            stream.learn_one(x, label)
    assert streams[0].predict_proba_one(x) == streams[1].predict_proba_one(x)


def test_instances_are_freed_with_their_model(data):
    def alive():
        gc.collect()
        return sum(isinstance(thing, NearestMean) for thing in gc.get_objects())

    before = alive()
    model = moot.Classifier(EVERY_KIND).fit(*data)
    assert alive() == before + 3
    del model
    assert alive() == before


class Oops(BaseException):
    """Not even an Exception."""


def breaking(base, method, problem):
    def fail_here(self, *arguments):
        raise problem

    return type("Broken", (base,), {method: fail_here})


PLACES = {
    NearestMean: ("team.0.classifier", ["prepare", "fit", "predict", "learn", "add_class"]),
    Standardise: ("team.0.transforms.0", ["fit", "outputs", "apply"]),
    LocalMatch: ("confidence", ["__init__", "fit", "score"]),
    WeightedMean: ("aggregator", ["combine"]),
    Run: ("drift", ["add"]),
}


@pytest.mark.parametrize(
    ("base", "method"), [(base, method) for base in PLACES for method in PLACES[base][1]]
)
def test_an_exception_reaches_the_caller_intact(data, base, method):
    X, y = data
    problem, place = Oops("ünïcode", 7), PLACES[base][0]
    model = moot.Classifier(EVERY_KIND, settings={place: breaking(base, method, problem)})
    with pytest.raises(Oops) as caught:
        model.fit(X, y).predict(np.tile(X, (5, 1)))
        model.partial_fit(X[:2], [y[0], "oak"])
    assert caught.value is problem
    assert traceback.extract_tb(problem.__traceback__)[-1].name == "fail_here"
    assert place in problem.__notes__[-1]


def test_exceptions_come_through_studies_streams_and_parents(data):
    need("pandas")
    broken = breaking(LocalMatch, "score", ZeroDivisionError("mine"))
    uses = [
        lambda: moot.compare(elm_with(confidence=broken), data, folds=2),
        lambda: moot.assess(elm_with(confidence=broken), data, folds=2),
        lambda: moot.Stream(elm_with(confidence=broken).fit(*data)).predict_one({"x1": 0.0}),
        lambda: elm_with(**{"aggregator.prune": broken}).fit(*data).predict(data[0]),
        lambda: elm_with(confidence=broken, aggregator=WeightedMean).fit(*data).predict(data[0]),
    ]
    for use in uses:
        with pytest.raises(ZeroDivisionError, match="mine"):
            use()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            lambda block: None,
            r"confidence 'Wrong': score\(\) must give .*\(\d+, 20\), but gave None",
        ),
        (lambda block: np.ones(20), r"but gave float64 of the shape \(20,\)"),
        (lambda block: np.full((block.rows, 20), np.nan), "confidence 'Wrong'"),
        (lambda block: np.full((block.rows, 20), 2), "confidence 'Wrong'"),
        (lambda block: block.labels, r"only in fit\(\) and learn\(\)"),
        (lambda block: block.neighbours(7), "no neighbourhood has the id 7"),
    ],
)
def test_wrong_answers_are_refused(data, answer, message):
    wrong = type("Wrong", (plugin.Confidence,), {"score": lambda self, block: answer(block)})
    with pytest.raises(moot.Error, match=message):
        elm_with(confidence=wrong).fit(*data).predict(data[0])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"confidence": LocalMatch(k=2.5)}, "confidence.k.*an integer"),
        ({"confidence": LocalMatch, "confidence.kk": 2}, "kk"),
        ({"confidence": WeightedMean}, "confidence: WeightedMean is no confidence"),
        ({"confidence": type("Bare", (plugin.Confidence,), {})}, r"Bare must define score\(\)"),
    ],
)
def test_wrong_descriptions_are_refused(data, settings, message):
    with pytest.raises(moot.BadInput, match=message):
        elm_with(**settings).fit(*data)


def test_arrays_outlive_their_call_but_a_block_does_not(data):
    kept = []

    class Keeper(WeightedMean):
        def combine(self, block):
            kept.append((block, block.degrees, block.degrees.copy()))
            return super().combine(block)

    model = elm_with(aggregator=Keeper).fit(*data)
    for rows in (data[0][:100], data[0][100:200]):
        model.predict(rows)
    del model
    assert all((array == then).all() for _, array, then in kept)
    with pytest.raises(moot.WrongCall, match="lasts for one call"):
        _ = kept[0][0].features


@pytest.mark.parametrize(
    "component", [LocalMatch(5), WeightedMean, NearestMean, Standardise, Run(), Tally]
)
def test_sound_components_pass_the_checks(component):
    need("pandas")
    results = moot.check(component)
    assert (results.verdict == "pass").all(), results
    assert ("signals" if isinstance(component, Run) else "save-load") in results.index


def test_the_checks_find_mistakes():
    need("pandas")

    class Peeks(Standardise):
        def apply(self, X):
            return X - X.mean(axis=0)

    class NeedsRows(NearestMean):
        def fit(self, X, y):
            self.second = X[1]

        def predict(self, X):
            return np.ones((len(X), len(self.counts)))

        learn = None

    with pytest.raises(moot.Failure, match="block-size: .* in blocks of 1"):
        moot.check(Peeks)
    with pytest.raises(moot.Failure, match="one-row: IndexError") as caught:
        moot.check(NeedsRows)
    assert isinstance(caught.value.__cause__, IndexError)
