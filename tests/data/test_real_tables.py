"""Tables as people have them: gaps, fill values, dates, text and rare categories all count."""

import csv
import datetime

import numpy as np
import pytest
from program import Table
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import QuantileTransformer

ROWS = 600


def alone(classifier, **keys):
    return {"team": [{"classifier": classifier, **keys}], "aggregator": "mean"}


def accuracy(moot, system, column, labels):
    """On the last third of the rows, with a column of noise beside the one given."""
    noise = np.random.default_rng(1).normal(size=len(labels))
    rows, split = list(zip(column, noise, strict=True)), 2 * len(labels) // 3
    training = moot.write_csv("train.csv", rows[:split], labels[:split])
    answers = moot.fit_predict(
        system, training, moot.write_csv("new.csv", rows[split:], labels[split:])
    )
    return np.mean(np.array(answers["prediction"]) == labels[split:])


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("system", ["forest-mean", alone("logistic")])
def test_a_missing_cell_leaves_a_trace(moot, random, system):
    ticked = random.random(ROWS) < 0.4
    assert accuracy(moot, system, np.where(ticked, "1", ""), np.where(ticked, "a", "b")) == 1


@pytest.mark.parametrize("classifier", ["knn", "tree", "extra_trees", "lda", "svm"])
@pytest.mark.parametrize("fills", [[2.0**63], [-1e308, 1e308], [99999] * 20, [1e18, -1e9, 1e4]])
def test_huge_cells_do_not_flatten_their_column(moot, random, classifier, fills):
    x = random.normal(size=ROWS)
    labels = np.where(x > 0, "a", "b")
    x[: len(fills)] = fills
    assert accuracy(moot, alone(classifier), x, labels) > 0.85


def test_a_heavy_tail_is_standardised_as_it_is(moot, random):
    X = np.exp(2 * random.normal(size=(300, 2)))
    y = random.choice(["a", "b"], 300)
    z = (X - X[:200].mean(0)) / X[:200].std(0)
    expected = KNeighborsClassifier(5).fit(z[:200], y[:200]).predict_proba(z[200:])
    files = moot.write_csv("a.csv", X[:200], y[:200]), moot.write_csv("b.csv", X[200:], y[200:])
    np.testing.assert_allclose(moot.fit_predict(alone("knn"), *files).numbers("p_"), expected)


@pytest.mark.parametrize(
    "rule", [lambda t: t.weekday() > 4, lambda t: t.month in (6, 7), lambda t: 9 <= t.hour < 17]
)
@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%b %d, %Y %I:%M %p"])
def test_the_parts_of_a_date_are_learnt(moot, random, rule, form):
    start = datetime.datetime(2019, 1, 1)
    times = [start + datetime.timedelta(minutes=int(m)) for m in random.integers(0, 2e6, ROWS)]
    labels = np.where([rule(time) for time in times], "a", "b")
    assert accuracy(moot, alone("tree"), [time.strftime(form) for time in times], labels) > 0.97


def test_a_model_keeps_its_order_of_day_and_month(moot):
    days = [datetime.date(2021, 1, 1) + datetime.timedelta(i) for i in range(365)]
    labels = ["early" if day.month < 7 else "late" for day in days]
    for name, form in {"dmy": "%d/%m/%Y", "iso": "%Y-%m-%d"}.items():
        data = moot.write_csv("a.csv", [[day.strftime(form)] for day in days], labels)
        moot("fit", "forest-mean", data, "-o", name)
    open_order = moot.write("b.csv", "x1\n02/11/2021\n")
    assert Table(moot("predict", "dmy", open_order))["prediction"] == ["late"]
    assert Table(moot("predict", "dmy", open_order, "--date-order", "mdy"))["prediction"] == [
        "early"
    ]
    assert "--date-order" in moot.fails("predict", "iso", open_order)
    settled = moot.write("c.csv", "x1\n02/11/2021\n02/25/2021\n")
    assert Table(moot("predict", "iso", settled))["prediction"] == ["early", "early"]
    assert "line 3" in moot.fails("predict", "dmy", settled)
    assert "is not a date" in moot.fails("predict", "dmy", moot.write("d.csv", "x1\n94500\n"))


def test_categories_have_no_cap(moot, random):
    shop = random.integers(0, 1500, 12000)
    labels = random.choice(["a", "b"], 1500)[shop]
    assert accuracy(moot, alone("logistic"), [f"shop-{s}" for s in shop], labels) > 0.97
    coded = alone("logistic", transforms=["codes", "class_shares", "standardise"])
    assert accuracy(moot, coded, shop, labels) > 0.97
    assert accuracy(moot, alone("logistic"), shop, labels) < 0.6


@pytest.mark.parametrize("form", ["{:.2f} cm", "about {:,.1f} km", "{:.0f} years"])
def test_a_text_gives_its_first_number(moot, random, form):
    x = random.uniform(0, 3000, ROWS)
    cells = [form.format(value) for value in x]
    assert accuracy(moot, alone("tree"), cells, np.where(x > 1500, "a", "b")) > 0.97


def test_a_text_gives_its_common_words(moot, random):
    words = [
        "late",
        "parcel",
        "broken",
        "thanks",
        "quick",
        "wrong",
        "size",
        "colour",
        "price",
        "order",
    ]
    notes = [" ".join(random.choice(words, 4)) + f" #{i}" for i in range(ROWS)]
    labels = np.where(["broken" in note for note in notes], "a", "b")
    notes[-50:] = [note.upper() for note in notes[-50:]]
    assert accuracy(moot, alone("tree"), notes, labels) == 1


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"type": "pca", "components": 2}, PCA(2)),
        ({"type": "pca", "variance": 0.9, "whiten": True}, PCA(0.9, whiten=True)),
        ({"type": "quantile", "quantiles": 50}, QuantileTransformer(n_quantiles=50)),
    ],
)
def test_transforms_match_scikit_learn(moot, random, ours, theirs):
    X = np.exp(random.normal(size=(300, 5)) @ random.normal(size=(5, 5)) / 3)
    y = random.choice(["a", "b"], 300)
    neighbours = KNeighborsClassifier(5, weights="distance").fit(
        theirs.fit_transform(X[:200]), y[:200]
    )
    files = moot.write_csv("a.csv", X[:200], y[:200]), moot.write_csv("b.csv", X[200:], y[200:])
    system = alone({"type": "knn", "weights": "distance"}, transforms=[ours])
    expected = neighbours.predict_proba(theirs.transform(X[200:]))
    np.testing.assert_allclose(moot.fit_predict(system, *files).numbers("p_"), expected, atol=1e-6)


def test_warnings_name_the_column_a_value_and_the_count(moot):
    rows = [[i % 7, "uv"[i % 2], i % 5] for i in range(40)]
    training = moot.write_csv("a.csv", rows, ["pq"[i % 2] for i in range(40)])
    moot("fit", "forest-mean", training, "-o", "m")
    new = moot.write("b.csv", "x1,x2,x3,class\n1,w,,p\n,,,\n2,w,,q\n3,u,,p\n")
    for words in (
        ["predict", "m", new],
        ["stream", "m", new],
        ["compare", "qda-mean", "--test", new, "--data", training],
    ):
        said = moot.run(*words).stderr
        # Only `predict` answers the empty row.
        n = 4 if words[0] == "predict" else 3
        assert f"'x2' has a category unseen in training, such as 'w', in 2 of {n} rows" in said
        assert f"column 'x3' had values in training, but none in these {n} rows" in said
        assert ("line 3: this row has no values and is passed over" in said) == (n == 3)


def test_advice_on_too_many_classes_does_not_lead_to_another_refusal(moot):
    data = moot.write_csv("a.csv", [[i % 9] for i in range(2000)], [i % 1500 for i in range(2000)])
    said = moot.fails("inspect", data)
    assert "at most 1000 classes" in said
    assert "--text" not in said


def test_a_flag_is_no_value_of_another(moot):
    assert "--report needs" in moot.fails("simulate", "x", "--report", "--json", status=2)


def test_every_public_table_is_read_and_described(moot, public_data):
    tables = sorted((public_data / "tables").glob("*-train.csv"))
    assert len(tables) >= 22
    for training in tables:
        columns = moot.json("inspect", training)["columns"]
        assert all(column["type"] == "unused" or column["becomes"] for column in columns)
        test = training.with_name(training.name.replace("-train", "-test"))
        answers = moot.fit_predict(alone("naive_bayes"), training, test)
        with test.open(newline="") as file:
            assert len(answers.rows) == len(list(csv.reader(file))) - 1


def test_two_digit_years_that_could_come_first_are_asked_about(moot):
    days = [datetime.date(2021, 1, 1) + datetime.timedelta(3 * i) for i in range(120)]
    training = moot.write_csv("t.csv", [[day] for day in days], sorted("abc" * 40))
    moot("fit", "forest-mean", training, "-o", "m")
    short = moot.write("short.csv", "x1\n21-02-14\n21-10-14\n")
    assert "--date-order ymd" in moot.fails("predict", "m", short)
    assert Table(moot("predict", "m", short, "--date-order", "ymd"))["prediction"] == ["a", "c"]


def test_a_first_number_may_have_groups_and_a_minus_sign(moot):
    numbers = range(-30_000, 30_000, 100)
    classes = ["low" if n < -5000 else "high" if n > 5000 else "near" for n in numbers]
    training = moot.write_csv("t.csv", [[f"{n:,} km"] for n in numbers], classes)
    asked = moot.write_csv(
        "q.csv", [["25 001 km"], ["25'001 km"], ["\u221220,001 km"], ["901 km"]], "????"
    )
    answers = moot.fit_predict("forest-mean", training, asked)["prediction"]
    assert answers == ["high", "high", "low", "near"]


@pytest.mark.parametrize(
    "rows, pattern", [(41, "drawn"), (3000, "drawn"), (3001, "drawn"), (3000, "periodic")]
)
def test_a_gap_is_filled_with_the_median(moot, rows, pattern):
    """In the periodic column, evenly spaced rows are no fair sample."""
    x = np.random.default_rng(0).exponential(size=rows)
    if pattern == "periodic":
        x[np.arange(127) * rows // 127] += 10
    data = moot.write_csv("data.csv", x[:, None], (x + np.sin(np.arange(rows)) > 1).astype(int))
    system = {"team": [{"classifier": "lda", "transforms": ["impute"]}], "aggregator": "mean"}
    query = moot.write("query.csv", f"x1,id\n,1\n{float(np.median(x))!r},2\n")
    gap, middle = moot.fit_predict(system, data, query).numbers("p_")
    assert gap == pytest.approx(middle, abs=1e-12)
