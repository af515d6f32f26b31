"""Row weights, class weights and repeated rows."""

import numpy as np
import pytest
from program import Table, column_team
from sklearn import metrics


@pytest.fixture
def random():
    return np.random.default_rng(0)


def weighted_file(moot, name, X, y, weights):
    header = [*(f"x{j + 1}" for j in range(X.shape[1])), "w", "class"]
    return moot.write_csv(name, np.column_stack([X, weights]), y, header)


def mean_of(classifier):
    return {"team": [{"classifier": classifier}], "aggregator": "mean"}


@pytest.mark.parametrize("classifier", ["lda", "qda", "naive_bayes", "logistic", "svm"])
def test_small_whole_weights_equal_repeated_rows(moot, random, classifier):
    X, y = random.normal(size=(120, 3)), random.choice(["a", "b", "c"], 120)
    counts = random.integers(0, 4, 120)
    new = moot.write_csv("new.csv", X, y)
    repeated = moot.write_csv("a.csv", np.repeat(X, counts, 0), np.repeat(y, counts))
    expected = moot.fit_predict(mean_of(classifier), repeated, new).numbers("p_")
    weighted = weighted_file(moot, "b.csv", X, y, counts)
    found = moot.fit_predict(mean_of(classifier), weighted, new, "--row-weight", "w")
    np.testing.assert_allclose(found.numbers("p_"), expected, atol=2e-3)


def test_only_the_ratios_of_other_weights_matter(moot, random):
    X, y = random.normal(size=(150, 3)), random.choice(["a", "b"], 150)
    weights, new = random.uniform(0.1, 3, 150), moot.write_csv("new.csv", X, y)
    answers = [
        moot.fit_predict(
            "auto", weighted_file(moot, "a.csv", X, y, weights * scale), new, "--row-weight", "w"
        ).numbers("p_")
        for scale in (2.0**-30, 1, 2.0**40)
    ]
    assert (answers[0] == answers[1]).all()
    assert (answers[2] == answers[1]).all()


@pytest.mark.parametrize(
    "classifier",
    [
        "knn",
        "mlp",
        "perceptron",
        "svm",
        "forest",
        "extra_trees",
        "bagged",
        "gbdt",
        "network",
        "xgboost",
    ],
)
def test_a_classifier_follows_the_heavy_rows(moot, random, classifier):
    X, heavy = random.normal(size=(600, 1)), random.random(600) < 0.4
    y = np.where((X[:, 0] > 0) == heavy, "a", "b")
    data = weighted_file(moot, "a.csv", X, y, np.where(heavy, 500.5, 1))
    system = "forest-mean" if classifier == "bagged" else mean_of(classifier)
    moot.fit_predict(system, data, data, "--row-weight", "w")
    new = random.normal(size=(200, 1))
    found = Table(moot("predict", "model.moot", moot.write_csv("new.csv", new, y[:200])))
    assert np.mean((np.array(found["prediction"]) == "a") == (new[:, 0] > 0)) > 0.8


@pytest.mark.parametrize(
    "parts",
    [
        {"aggregator": "logistic"},
        {"aggregator": "stacking"},
        {"aggregator": "decision_templates"},
        {"aggregator": "static_weighted", "confidence": "ga"},
        {
            "aggregator": "dynamic_weighted",
            "confidence": {"type": "cluster_accuracy", "clusters": 1},
        },
        *(
            {"aggregator": "dynamic_weighted", "confidence": {"type": name, "k": 999}}
            for name in ("ela", "elm", "lca", "knop", "double_fault")
        ),
        {"aggregator": "dynamic_weighted", "confidence": {"type": "logarithmic", "bandwidth": 1}},
    ],
    ids=str,
)
def test_measures_and_aggregators_count_a_weight_as_repeats(moot, random, parts):
    y, counts = random.integers(0, 2, 90), random.integers(1, 4, 90)
    scores = 1 / (1 + np.exp(-(y[:, None] - 0.5 + random.normal(size=(90, 2)))))
    X = np.column_stack(
        [
            1 - scores[:, 0],
            scores[:, 0],
            1 - scores[:, 1],
            scores[:, 1],
            y * 0.3 + random.normal(size=90),
        ]
    )
    header = ["m1_0", "m1_1", "m2_0", "m2_1", "x"]
    system = {"team": column_team(2), **parts}
    new = moot.write_csv("new.csv", X[::-1] * [1, 1, 1, 1, 0.9], y, [*header, "class"])
    repeated = moot.write_csv(
        "a.csv", np.repeat(X, counts, 0), np.repeat(y, counts), [*header, "class"]
    )
    weighted = moot.write_csv("b.csv", np.column_stack([X, counts]), y, [*header, "w", "class"])
    expected = moot.fit_predict(system, repeated, new).numbers("p_")
    found = moot.fit_predict(system, weighted, new, "--row-weight", "w").numbers("p_")
    np.testing.assert_allclose(found, expected, atol=1e-3)


ONLINE_LOGISTIC = {"type": "logistic", "rate": 0.05}


@pytest.mark.parametrize(
    "aggregator",
    ["mean", "dynamic_logistic", {"type": "stacking", "classifier": ONLINE_LOGISTIC}],
    ids=str,
)
@pytest.mark.parametrize(
    "member",
    [
        {"type": "lda", "forgetting": 1},
        {"type": "naive_bayes", "forgetting": 1},
        ONLINE_LOGISTIC,
        "markov",
        "hoeffding_tree",
    ],
    ids=str,
)
def test_weights_count_in_all_that_learns_from_a_stream(moot, random, member, aggregator):
    """On noise, the best answer is each class's share of the weight: three quarters."""
    y = random.choice(["a", "b"], 3000)
    data = weighted_file(
        moot, "a.csv", random.normal(size=(3000, 2)), y, np.where(y == "a", 1.5, 0.5)
    )
    system = moot.write("s.json", {"team": [{"classifier": member}], "aggregator": aggregator})
    done = moot.run("stream", system, data, "--row-weight", "w", "--warmup", 20, "-o", "-")
    assert Table(done.stdout).numbers("p_")[1000:, 0].mean() == pytest.approx(0.75, abs=0.05)
    assert "warning" not in done.stderr


def test_a_stream_of_survey_weights_is_one_of_their_ratios(moot, random):
    X = random.normal(size=(600, 2))
    y, w = np.where(X[:, 0] + random.normal(size=600) > 0, "a", "b"), random.uniform(0.5, 1.5, 600)
    losses = [
        moot.json(
            "stream",
            "stream-auto",
            weighted_file(moot, "a.csv", X, y, scale * w),
            "--row-weight",
            "w",
        )["results"][0]["log_loss"]
        for scale in (1, 5000, 1e-4)
    ]
    assert losses[1:] == pytest.approx([losses[0]] * 2, abs=0.02)


def test_class_weights_do_not_move_a_tuned_threshold_s_answers(moot, random):
    X = random.normal(size=(6000, 2))
    y = np.where(X[:, 1] + 0.7 * random.normal(size=6000) > 2, "rare", "usual")
    training, new = (
        moot.write_csv("a.csv", X[:3000], y[:3000]),
        moot.write_csv("b.csv", X[3000:], y[3000:]),
    )
    system = {"team": [{"classifier": "lda"}], "aggregator": "mean", "decision": {"maximise": "f1"}}
    plain, weighted = (
        metrics.f1_score(
            y[3000:],
            moot.fit_predict(system, training, new, *flags)["prediction"],
            pos_label="rare",
        )
        for flags in ([], ["--class-weight", "rare=30"])
    )
    assert weighted == pytest.approx(plain, abs=0.04)


def test_a_nested_system_keeps_the_weights_of_a_sample(moot, random):
    X, y = random.normal(size=(9000, 2)), np.where(np.arange(9000) % 50 == 0, "rare", "usual")
    data = moot.write_csv("a.csv", X, y)
    inner = {"team": [{"classifier": "lda"}], "aggregator": "mean"}
    system = {"team": [{"system": inner}], "sample": 800, "aggregator": "mean"}
    assert moot.fit_predict(system, data, data).numbers("p_rare").mean() == pytest.approx(
        0.02, abs=0.005
    )


@pytest.mark.parametrize("class_weight", [[], ["balanced"], ["a=3", "c=0.5"]], ids=str)
def test_scores_match_scikit_learn(moot, random, class_weight):
    """Row weights count in a score, and class weights do not."""
    y = random.choice(["a", "b", "c"], 300, p=[0.6, 0.3, 0.1])
    X, w = random.normal(size=(300, 2)) + (y == "a")[:, None], random.uniform(0, 5, 300)
    training, test = (
        weighted_file(moot, name, X[rows], y[rows], w[rows])
        for name, rows in {"a.csv": slice(150), "b.csv": slice(150, None)}.items()
    )
    flags = ["--row-weight", "w", *(["--class-weight", *class_weight] if class_weight else [])]
    p = moot.fit_predict("qda-mean", training, test, *flags).numbers("p_")
    y, w, answers = y[150:], w[150:], np.array(["a", "b", "c"])[p.argmax(1)]
    result = moot.json("compare", "qda-mean", "--data", training, "--test", test, *flags)[
        "results"
    ][0]
    assert result["error"] == pytest.approx(1 - metrics.accuracy_score(y, answers, sample_weight=w))
    assert result["log_loss"] == pytest.approx(metrics.log_loss(y, p, sample_weight=w))
    assert result["macro_f1"] == pytest.approx(
        metrics.f1_score(y, answers, average="macro", sample_weight=w)
    )
    if class_weight != ["balanced"]:
        streamed = moot.json("stream", "model.moot", test, *flags)["results"][0]
        assert streamed["log_loss"] == pytest.approx(result["log_loss"])


def test_bad_weights_are_refused_with_their_place(moot):
    for cell in ("-1", "", "heavy"):
        data = moot.write("a.csv", f"x,w,class\n1,1,a\n2,{cell},b\n3,1,a\n")
        assert "line 3: the row's weight" in moot.fails("inspect", data, "--row-weight", "w")
    data = moot.write("a.csv", "x,class\n1,a\n2,b\n")
    assert "names the class 'z'" in moot.fails("inspect", data, "--class-weight", "z=2")


def test_copying_a_rare_class_helps_auto_to_find_it(moot, random):
    X = random.normal(size=(2400, 5))
    y = np.where(X[:, 0] - X[:, 1] + 1.5 * random.normal(size=2400) > 2.3, "rare", "usual")
    new = moot.write_csv("new.csv", X[900:], y[900:])

    def recall(rows):
        answers = moot.fit_predict("auto", moot.write_csv("a.csv", X[rows], y[rows]), new)
        return np.mean(np.array(answers["prediction"])[y[900:] == "rare"] == "rare")

    copies = random.choice(np.flatnonzero(y[:900] == "rare"), 600)
    assert recall(np.r_[np.arange(900), copies]) > recall(np.arange(900)) + 0.2


def test_compare_says_when_test_rows_are_training_rows(moot, random):
    X, y = random.normal(size=(120, 3)), np.arange(120) % 2
    training = moot.write_csv("training.csv", X[:80], y[:80])
    for first, warned in ((60, True), (80, False)):
        test = moot.write_csv("test.csv", X[first:], y[first:])
        said = moot.run("compare", "qda-mean", "--data", training, "--test", test).stderr
        assert ("20 of 60 rows are also in" in said) == ("are also in" in said) == warned


def test_a_checkpoint_keeps_its_weights(moot, random):
    X, y, weights = (
        random.normal(size=(300, 2)),
        random.integers(0, 2, 300),
        random.integers(1, 4, 300),
    )
    parts = {"all": slice(300), "first": slice(200), "rest": slice(200, 300)}
    for name, part in parts.items():
        moot.write_csv(name, np.c_[X, weights][part], y[part], ["a", "b", "w", "class"])
    flags = ["--warmup", 100, "--class-weight", "1=9", "--row-weight", "w"]
    unbroken = Table(moot("stream", "stream-auto", "all", *flags, "-o", "-"))
    moot("stream", "stream-auto", "first", *flags, "--checkpoint", "k")
    assert Table(moot("stream", "k", "rest", "-o", "-")).rows == unbroken.rows[100:]
