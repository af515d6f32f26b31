"""The ways of splitting and the tests that papers use, against SciPy and published figures."""

import re

import numpy as np
import pytest
from program import Table, column_team, settings
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from synthetic import Outputs, blobs, write_blobs


def predictions(moot, *words):
    results = moot.json("compare", *words, "--predictions", "answers.csv")
    return results, Table((moot.folder / "answers.csv").read_text())


def test_repeated_holdout(moot):
    data = write_blobs(moot, "data.csv", rows=200)
    words = ["qda-mean", "forest-mean", "--data", data, "--holdout", 0.25]
    results, table = predictions(moot, *words, "--repeats", 6)
    rows = np.array(table["row"], int).reshape(2, 6, 50)
    assert (rows[0] == rows[1]).all() and len({tuple(repeat) for repeat in rows[0]}) == 6
    assert table["class"][:50].count("a") == 25
    gaps = np.subtract(*(result["fold_errors"] for result in results["results"]))
    t = gaps.mean() / np.sqrt((1 / 6 + 1 / 3) * gaps.var(ddof=1))
    assert results["data"][0]["significance"]["pairs"][0]["p"] == approx(2 * stats.t.sf(abs(t), 5))
    assert moot.json("compare", *words)["data"][0]["significance"]["test"] == "mcnemar"
    assert "does not go with" in moot.fails("compare", *words, "--folds", 3, status=2)


def test_a_fold_column_is_no_feature(moot):
    x, y = blobs(120, classes=2)
    folds = np.array([10, 2, 1])[np.arange(120) % 3]
    moot.write_csv("data.csv", np.c_[x, folds], y, [*"abcd", "part", "class"])
    results, table = predictions(moot, "qda-mean", "--data", "data.csv", "--fold-column", "part")
    assert results["data"][0]["features"] == 4 and results["data"][0]["folds"] == 3
    tested = np.array(table["fold"], float)
    assert (tested == folds[np.array(table["row"], int) - 1]).all()
    assert (np.diff(tested) >= 0).all()


def write_keel(moot, name, x, y):
    header = ["@relation r", "@attribute a real", "@attribute b real", "@attribute c {0,1,2}"]
    rows = [f"{a},{b},{k}" for (a, b), k in zip(x, y, strict=True)]
    return moot.write(
        name, "\n".join([*header, "@inputs a, b", "@outputs c", "@data", *rows, ""])
    ).name


def test_keel_files_are_the_folds_of_one_set(moot):
    training, tests = [], []
    for name in "one", "two":
        x, y = blobs(150, 2, seed=len(training))
        for fold in range(5):
            held = np.arange(150) % 5 == fold
            training.append(write_keel(moot, f"{name}-5-{fold + 1}tra.dat", x[~held], y[~held]))
            tests.append(write_keel(moot, f"{name}-5-{fold + 1}tst.dat", x[held], y[held]))
    system = moot.write("lda", {"team": [{"classifier": "lda"}], "aggregator": "mean"}).name
    alone = [
        moot.json("compare", system, "--data", train, "--test", test)["results"][0]["error"]
        for train, test in zip(training, tests, strict=True)
    ]
    paired = [word for test in tests for word in ("--test", test)]
    for words in [*training, *paired], training, sorted(training + tests):
        results = moot.json("compare", system, "--data", *words)
        assert [(data["name"], data["rows"]) for data in results["data"]] == [
            ("one-5", 150),
            ("two-5", 150),
        ]
        assert [e for result in results["results"] for e in result["fold_errors"]] == alone
    assert len(moot.json("compare", system, "--folds", 2, "--data", *training)["data"]) == 10


def test_the_5x2cv_f_test(moot):
    data = write_blobs(moot, "data.csv", "abc", rows=300)
    words = ["compare", "qda-mean", "forest-mean", "--data", data, "--folds", 2, "--repeats", 5]
    results = moot.json(*words)
    gaps = np.subtract(*(result["fold_errors"] for result in results["results"])).reshape(5, 2)
    f = (gaps**2).sum() / (2 * gaps.var(axis=1, ddof=1).sum())
    tested = results["data"][0]["significance"]["pairs"][0]["5x2cv_f"]
    assert [tested["statistic"], tested["p"]] == approx([f, stats.f.sf(f, 10, 5)])
    assert "5x2cv F-test" in moot(*words)


def graded_sets(moot, errors):
    """`errors` is data sets x systems, in wrong rows of 200. Returns the words for `compare`."""
    sets, systems = errors.shape
    y = np.arange(200) % 2
    for d in range(sets):
        answers = np.where(np.arange(200)[:, None] < errors[d], 1 - y[:, None], y[:, None])
        Outputs(moot, f"{d}.csv", 200, d, p=0.1 + 0.8 * np.eye(2)[answers], y=y)
    for m, entry in enumerate(column_team(systems)):
        moot.write(f"s{m}", {"team": [entry], "aggregator": "mean"})
    names = [f"s{m}" for m in range(systems)]
    return [*names, "--folds", 2, "--data", *(f"{d}.csv" for d in range(sets))]


@pytest.mark.parametrize("systems, sets, published", [(4, 14, 1.25), (10, 6, 3.164 * 1.748)])
def test_nemenyi(moot, systems, sets, published):
    """The first critical difference is Demšar's (2006) example; the second is by his table 5."""
    errors = np.random.default_rng(0).integers(10, 60, (sets, systems)) + 4 * np.arange(systems)
    significance = moot.json("compare", *graded_sets(moot, errors))["significance"]
    assert significance["critical_difference"] == approx(published, abs=0.005)
    ranks = stats.rankdata(errors, axis=1).mean(axis=0)
    scale = np.sqrt(systems * (systems + 1) / (12 * sets))
    for pair in significance["pairs"][:5]:
        gap = abs(ranks[int(pair["first"][1:])] - ranks[int(pair["second"][1:])])
        assert pair["p_nemenyi"] == approx(stats.studentized_range.sf(gap / scale, systems, np.inf))


def test_many_systems_on_few_sets_can_still_differ(moot):
    errors = np.random.default_rng(0).integers(0, 12, (8, 22)) + 3 * np.arange(22)
    words = ["compare", *graded_sets(moot, errors)]
    assert "significantly ahead of" in moot(*words).splitlines()[-2]

    significance = moot.json(*words, "--control", "s1")["significance"]
    assert len(significance["pairs"]) == 21 and significance["verdict_by"] == "ranks"
    ranks = stats.rankdata(errors, axis=1).mean(axis=0)
    p = 2 * stats.norm.sf(abs(np.delete(ranks, 1) - ranks[1]) / np.sqrt(22 * 23 / (6 * 8)))
    assert [pair["ranks"]["p"] for pair in significance["pairs"]] == approx(p)
    adjusted = [pair["ranks"]["p_holm"] for pair in significance["pairs"]]
    assert min(adjusted) == approx(21 * p.min()) and min(adjusted) < 0.001
    assert "one of the systems" in moot.fails(*words, "--control", "s99", status=2)


@pytest.mark.parametrize("shift, rope", [(2, 0.0125), (0, 0.0325), (-3, 0.0075)])
def test_the_bayesian_signed_rank_test(moot, shift, rope):
    rng = np.random.default_rng(1)
    errors = np.c_[np.full(12, 40), 40 + shift + rng.integers(-7, 8, 12)]
    results = moot.json("compare", *graded_sets(moot, errors), "--rope", rope)
    z = np.r_[0, (errors[:, 0] - errors[:, 1]) / 200]
    sums = (z[:, None] + z).round(12)
    sides = np.array([sums < -2 * rope, abs(sums) <= 2 * rope, sums > 2 * rope])
    w = rng.dirichlet([0.5] + [1] * 12, 50_000)
    wins = np.einsum("ni,sij,nj->ns", w, sides, w).argmax(axis=1)
    found = results["significance"]["pairs"][0]["bayesian"]
    assert list(found.values()) == approx(np.bincount(wins, minlength=3) / 50_000, abs=0.015)


def test_latex_leads_with_the_table_of_a_paper(moot):
    words = graded_sets(moot, np.array([[10, 30], [50, 20], [8, 8]]))
    first = moot("compare", *words, "--latex", "-").partition("\\end{table}")[0]
    assert "\\label{tab:moot-error}" in first and "data & s0 & s1" in first
    rows = [line.split(" & ")[1:] for line in first.splitlines() if ".csv" in line]
    assert [["textbf" in cell for cell in row] for row in rows] == [[1, 0], [0, 1], [1, 1]]
    assert re.match(r"\\textbf\{5.00 ± \d", rows[0][0])


def kept_by(moot, data, by, share):
    system = data.system("static_weighted", {"type": "pruning", "by": by, "share": share})
    return np.flatnonzero(moot.fit_predict(system, data.path, data.path).numbers("weight_")[0])


def test_pruning_a_pool(moot):
    data = Outputs(moot, "data.csv", 300, 0, members=12)
    by_accuracy = np.argsort(-data.hits.mean(axis=0), kind="stable")[:3]
    assert set(kept_by(moot, data, "accuracy", 0.25)) == set(by_accuracy)

    pairs = [(a, b) for a in range(12) for b in range(a + 1, 12)]
    pairs.sort(key=lambda pair: cohen_kappa_score(*data.votes[:, pair].T))
    assert set(kept_by(moot, data, "diversity", 0.33)) == set(
        list(dict.fromkeys(sum(pairs, ())))[:4]
    )

    def worth(members):
        votes = np.eye(3)[data.votes[:, members]].sum(axis=1)
        leads = votes == votes.max(axis=1, keepdims=True)
        return (leads[np.arange(300), data.y] / leads.sum(axis=1)).sum().round(6)

    ordered = []
    while len(ordered) < 6:
        ordered.append(max(sorted({*range(12)} - {*ordered}), key=lambda m: worth([*ordered, m])))
    assert set(kept_by(moot, data, "ordered", 0.5)) == set(ordered)


def test_selection_sees_only_the_pruned_pool(moot):
    data = Outputs(moot, "data.csv", 300, 0, members=12)
    kept = kept_by(moot, data, "accuracy", 0.5)
    rule = {"type": "dynamic_weighted", "select": "top", "share": 0.5}
    pool = {"pool": {"type": "pruning", "by": "accuracy", "share": 0.5}}
    pruned = moot.fit_predict(data.system(rule | pool, "ela"), data.path, data.path)
    # The other members' columns would otherwise become features, and change the neighbours.
    others = [f"m{m + 1}_{k}" for m in range(12) if m not in kept for k in range(3)]
    small = data.system(rule, "ela") | {"team": [data.team[m] for m in kept]}
    alone = moot.fit_predict(small, data.path, data.path, "--ignore", *others)
    assert pruned.numbers("p_") == approx(alone.numbers("p_"))


def test_rows_drawn_evenly_from_the_classes(moot):
    y = (np.arange(1000) < 50).astype(int)
    data = moot.write_csv("data.csv", np.random.default_rng(0).normal(size=(1000, 1)), y)
    entry = {"classifier": {"type": "knn", "k": 1000}, "rows": "balanced", "count": 3}
    table = moot.fit_predict({"team": [entry], "aggregator": "mean"}, data, data)
    assert table.numbers("p_") == approx(0.5)


def test_plain_perceptrons_differ_more_than_averaged_ones(moot):
    data = moot.write_csv("data.csv", *blobs(400, classes=2))
    entry = {"classifier": "perceptron", "rows": "bootstrap", "count": 10}
    system = moot.write("pool.json", {"team": [entry], "aggregator": "vote"})
    averaged, plain = (
        moot.json("compare", system, *settings(team__0__classifier__averaged=on), "--data", data)
        for on in (True, False)
    )
    disagreement = [r["results"][0]["team"]["disagreement"] for r in (averaged, plain)]
    assert disagreement[1] > 2 * disagreement[0]
    assert plain["results"][0]["error"] < averaged["results"][0]["error"] + 0.05


@pytest.mark.parametrize("splitting", [["--fold-column", "part"], ["--time-ordered"]])
def test_repeating_the_same_folds_adds_no_evidence(moot, splitting):
    x, y = blobs(300, classes=2)
    moot.write_csv("data.csv", np.c_[x, np.arange(300) % 5], y, [*"abcd", "part", "class"])
    for name in "lda", "knn":
        moot.write(name, {"team": [{"classifier": name}], "aggregator": "mean"})
    once, often = (
        moot.json("compare", "lda", "knn", *splitting, "--repeats", n, "--data", "data.csv")
        for n in (1, 10)
    )
    p = [results["data"][0]["significance"]["pairs"][0]["p"] for results in (once, often)]
    assert p[0] == approx(p[1]) and p[0] < 1
    assert once["results"][0]["error_interval"] == approx(often["results"][0]["error_interval"])
