"""`moot fit --report`, on tables whose truth is known."""

import re

import numpy as np
import pytest
from pages import Page
from program import Table
from scipy.special import expit
from synthetic import HOSTILE, blobs
from texts import counts, libsvm, reviews

MEMBERS, TRUST = "The members", "How far its probabilities can be trusted"
COLUMNS, WEAKEST, LABELS = "What it relies on", "Where it is weakest", "Labels that look wrong"

FOLDED = {
    "team": [{"classifier": "lda"}, {"classifier": {"type": "knn", "k": 15}}],
    "validation": {"folds": 5},
    "aggregator": "logistic",
}
LINEAR = {"team": [{"classifier": "logistic"}], "aggregator": "mean"}
BY_HEART = {"team": [{"classifier": {"type": "knn", "k": 1}}], "aggregator": "mean"}


def report(moot, system, data, *flags):
    system = moot.write("system.json", system) if isinstance(system, dict) else system
    moot("fit", system, data, "-o", "model.moot", "--report", "model.html", *flags)
    return Page((moot.folder / "model.html").read_text())


def logistic_rows(rows, columns=4, seed=0, slope=2.0, intercept=0.0):
    """Only the first column bears on the label."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)).round(4)
    return x, (random.random(rows) < expit(slope * x[:, 0] + intercept)).astype(int)


def importances(page):
    """Each column's importance, and the ends of its interval."""
    found = (re.fullmatch(r"(\w+): (\S+) \((\S+) to (\S+)\)", tip) for tip in page.tips[COLUMNS])
    return {tip[1]: [float(number) for number in tip.groups()[1:]] for tip in found if tip}


def test_it_changes_nothing_of_the_model_and_shows_the_scores_of_the_fit(moot):
    data = moot.write_csv("data.csv", *logistic_rows(1500))
    page = report(moot, FOLDED, data)
    fit = moot.json("fit", "system.json", data, "-o", "plain.moot")
    assert (moot.folder / "plain.moot").read_bytes() == (moot.folder / "model.moot").read_bytes()
    assert page.table("")[0]["log loss"] == f"{fit['out_of_fold']['log_loss']:.4f}"
    for row, member in zip(page.table(MEMBERS), fit["team"], strict=True):
        assert row["log loss"] == f"{member['log_loss']:.4f}"
        assert row["weight"] == f"{member['weight']:.3f}"


@pytest.mark.parametrize("system", [FOLDED, BY_HEART], ids=["with folds", "without"])
@pytest.mark.parametrize("rows", [900, 4000])
def test_new_rows_bear_out_its_error(moot, system, rows):
    x, y = logistic_rows(10_000, seed=99)
    new = moot.write_csv("new.csv", x, y)
    gaps = []
    for seed in range(10):
        page = report(moot, system, moot.write_csv("data.csv", *logistic_rows(rows, seed=seed)))
        answers = Table(moot("predict", "model.moot", new)).numbers("prediction")[:, 0]
        gaps.append(100 * np.mean(answers != y) - float(page.table("")[0]["error %"]))
    assert abs(np.mean(gaps)) < 2
    assert ("refit" in page.text[""]) == (system is BY_HEART)


def test_columns_that_were_only_learnt_by_heart_do_not_matter(moot):
    forest = {"team": [{"classifier": "forest"}], "aggregator": "mean"}
    data = moot.write_csv("data.csv", *logistic_rows(3000))
    found = importances(report(moot, forest, data))
    on_training = moot.json("importance", "model.moot", data)["importances"]
    assert all(column["low"] > 0 for column in on_training)
    assert found.pop("x1")[1] > 0.1
    assert all(low < 0.01 for _, low, _ in found.values())


def test_partial_dependence_is_the_curve_that_made_the_labels(moot):
    page = report(moot, LINEAR, moot.write_csv("data.csv", *logistic_rows(6000)), "--positive", 1)
    tips = (
        re.fullmatch(r"value: (\S+) · probability of '1' %: (\S+)", t) for t in page.tips[COLUMNS]
    )
    x, percent = np.array([tip.groups() for tip in tips if tip][:12], float).T
    assert x[0] < -1.5 < 1.5 < x[-1]
    np.testing.assert_allclose(percent, 100 * expit(2 * x), atol=3)


def test_of_a_wide_table_it_finds_the_column_that_matters(moot):
    x, y = logistic_rows(1200, columns=200, slope=4)
    page = report(moot, LINEAR, moot.write_csv("data.csv", x[:, ::-1], y))
    assert "Of the 200 columns, only the 60" in page.text[COLUMNS]
    assert next(iter(importances(page))) == "x200"


@pytest.mark.parametrize("system", [FOLDED, LINEAR], ids=["with folds", "without"])
def test_it_finds_the_segment_whose_labels_are_noise(moot, system):
    x, y = blobs(6000, gap=4)
    random = np.random.default_rng(1)
    site = random.choice(list("abcdef"), len(y))
    y = np.where(site == "c", random.permutation(y), y)
    header = [f"x{i}" for i in range(x.shape[1])] + ["site", "class"]
    page = report(moot, system, moot.write_csv("data.csv", np.c_[x, site], y, header))
    weakest = page.table(WEAKEST)[0]
    assert weakest["segment"] == "site: c"
    assert float(weakest["error %"]) == pytest.approx(100 - 100 / len(set(y)), abs=12)


@pytest.mark.parametrize("repeats", [1, 10], ids=["single rows", "groups"])
def test_chance_makes_few_weak_segments(moot, repeats):
    """Every segment has the same share of wrong labels. The test's level is 5% for each table."""
    alarms = 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        truth = random.integers(2, size=900 // repeats * 2)
        x = np.c_[truth, random.integers(5, size=(len(truth), 30)), np.arange(len(truth))]
        y = truth ^ (random.random(len(truth)) < 0.15)
        data = moot.write_csv("data.csv", x.repeat(repeats, 0), y.repeat(repeats))
        system = {**FOLDED, "team": [{"classifier": "lda", "features": ["x1"]}]}
        page = report(moot, system, data, "--group", "x32")
        assert "with Holm's correction" in page.text[WEAKEST]
        alarms += bool(page.table(WEAKEST))
    assert alarms <= 2


@pytest.mark.parametrize("rows", [600, 2400])
def test_it_lists_flipped_labels_by_their_rows_in_the_file(moot, rows):
    x = np.random.default_rng(0).normal(size=(rows, 2)).round(3)
    x[:, 0] += 8 * (np.arange(rows) % 2)
    labels = np.array(["no", "yes"], object)[np.arange(rows) % 2]
    flipped = [17, 230, 411, 598]
    labels[flipped] = np.where(labels[flipped] == "no", "yes", "no")
    labels[[3, 300]] = ""
    listed = report(moot, FOLDED, moot.write_csv("data.csv", x, labels)).table(LABELS)
    assert sorted(int(row["row"]) - 1 for row in listed) == flipped
    assert all(float(row["x1"]) == x[int(row["row"]) - 1, 0] for row in listed)


def test_a_rare_class_is_not_taken_for_wrong_labels(moot):
    x, y = logistic_rows(4000, slope=0.7, intercept=-3.5)
    page = report(moot, FOLDED, moot.write_csv("data.csv", x, y))
    assert "finds the rare class '1'" in page.text[""]
    assert len(page.table(LABELS)) < y.sum() / 20


@pytest.mark.parametrize(
    "flags",
    [
        ["--time", "x2"],
        ["--row-weight", "x4"],
        ["--set", "sample=500"],
        ["--set", "decision.maximise=f1", "--set", "decision.reject_below=0.6"],
        ["--set", 'tune={"team.1.classifier.k": [5, 25]}'],
        ["--classes", "unseen"],
        ["--time-limit", "1m"],
    ],
    ids=" ".join,
)
def test_every_section_is_there_however_it_was_fitted(moot, flags):
    x, y = logistic_rows(1400)
    x[:, 3] = np.arange(len(y)) % 3
    page = report(moot, FOLDED, moot.write_csv("data.csv", x, y), *flags)
    assert next(iter(importances(page))) == "x1"
    assert not re.search(r"This is left out|\bnan\b", " ".join(page.text.values()))


def test_text_and_sparse_tables_have_what_applies_to_them(moot):
    texts, labels = reviews(300)
    labels[7] = "bad" if labels[7] == "good" else "good"
    page = report(moot, "auto", moot.write_csv("reviews.csv", [[text] for text in texts], labels))
    assert page.table(LABELS)[0]["x1"] == texts[7]
    sparse = report(moot, "auto", moot.write("counts.svm", libsvm(*counts(300))))
    for one in page, sparse:
        assert "Reliability" in one.text[TRUST]
        assert "This is left out, since" in one.text[COLUMNS]


def test_it_says_so_when_no_rows_can_be_held_out(moot):
    x, y = logistic_rows(40)
    x[:, 1] = 1
    page = report(moot, LINEAR, moot.write_csv("data.csv", x, y), "--group", "x2")
    assert "Nothing here tells" in page.text[""]
    for section in MEMBERS, TRUST, COLUMNS, WEAKEST, LABELS:
        assert "too few rows, groups or times" in page.text[section]


def test_a_report_that_fails_leaves_the_model(moot):
    data = moot.write_csv("data.csv", *logistic_rows(200))
    fit = ["fit", "qda-mean", data, "-o", "model.moot", "--report"]
    assert "missing" in moot.fails(*fit, "missing/model.html")
    assert not (moot.folder / "model.moot").exists()
    assert "the model was saved to model.moot" in moot.fails(*fit, "/dev/full")
    assert len(Table(moot("predict", "model.moot", data)).rows) == 200


@pytest.mark.parametrize("classes", [2, 40])
def test_in_a_browser_users_text_stays_text_and_fits(moot, browser, classes):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=2400)
    x = (y + random.normal(0, 0.1, len(y))).round(3)
    site = np.where(random.random(len(y)) < 0.3, HOSTILE + "north", "south")
    y = np.where((site != "south") & (random.random(len(y)) < 0.1), 1, y)
    header = [HOSTILE + name for name in ("size", "site", "target")]
    data = moot.write_csv(HOSTILE + ".csv", np.c_[x, site], [HOSTILE + str(k) for k in y], header)
    team = [{"name": HOSTILE + "member", "classifier": {"type": "gbdt", "trees": 30}}]
    report(moot, {**FOLDED, "name": HOSTILE + "system", "team": team}, data)
    for width in 1280, 390:
        browser.open(moot.folder / "model.html", width)
        assert browser.layout_faults() == []
        assert browser.complaints() == []
        assert len(browser.requests()) == 1
    assert browser.evaluate("document.querySelectorAll('script, img').length") == 1
    text = browser.evaluate("document.body.textContent")
    for name in "size", "site", "target", "north", "member", "system", "1":
        assert HOSTILE + name in text
