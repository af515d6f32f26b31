"""The metrics and tests of `compare`, against scikit-learn and SciPy."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from synthetic import Outputs, softmax


class Graded(Outputs):
    """Unequal classes, and members from good to poor, as one system and each as its own."""

    def __init__(self, moot, name, classes=3, members=3, rows=240, seed=0):
        rng = np.random.default_rng(seed)
        shares = np.arange(1, classes + 1)
        y = rng.choice(classes, rows, p=shares / shares.sum())
        skill = np.linspace(1.6, 0.6, members)[:, None, None]
        p = softmax(rng.normal(size=(members, rows, classes)) + skill * np.eye(classes)[y])
        super().__init__(moot, name, rows, seed, p=p.swapaxes(0, 1), y=y)
        self.name = name
        self.whole = moot.write("team", self.system("mean")).name
        self.singles = [
            moot.write(f"m{m + 1}", {"team": [entry], "aggregator": "mean"}).name
            for m, entry in enumerate(self.team)
        ]


def holm(p):
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.array(p)[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics(moot, classes):
    data = Graded(moot, "data.csv", classes)
    (result,) = moot.json("compare", data.whole, "--data", data.name)["results"]
    y, p = data.y, data.p.mean(axis=1)
    answers, top = p.argmax(axis=1), p.max(axis=1)

    assert result["error"] == approx(1 - metrics.accuracy_score(y, answers))
    assert result["log_loss"] == approx(metrics.log_loss(y, p))
    assert result["balanced_accuracy"] == approx(metrics.balanced_accuracy_score(y, answers))
    assert result["macro_f1"] == approx(metrics.f1_score(y, answers, average="macro"))
    briers = [metrics.brier_score_loss(y == k, p[:, k]) for k in range(classes)]
    assert result["brier"] == approx(briers[1] if classes == 2 else sum(briers))
    assert result["confusion"] == metrics.confusion_matrix(y, answers).tolist()

    accuracy, probability = calibration_curve(answers == y, top, n_bins=10)
    assert [b["accuracy"] for b in result["reliability"]] == approx(accuracy)
    assert [b["probability"] for b in result["reliability"]] == approx(probability)
    rows = np.histogram(top, np.linspace(0, 1, 11))[0]
    gap = np.average(abs(accuracy - probability), weights=rows[rows > 0])
    assert result["calibration_error"] == approx(gap)

    assert len(result["rejection"]) > 10
    for step in result["rejection"]:
        kept = top >= step["below"]
        assert step["rejected"] == approx(1 - kept.mean())
        assert step["accuracy"] == approx((answers == y)[kept].mean())


def test_team_diagnostics(moot):
    data = Graded(moot, "data.csv", members=5)
    (result,) = moot.json("compare", data.whole, "--data", data.name)["results"]
    team, votes = result["team"], data.votes.T
    wrong = votes != data.y
    pairs = list(combinations(range(5), 2))
    disputed = (votes != votes[0]).any(axis=0)
    missed = data.p.mean(axis=1).argmax(axis=1) != data.y

    assert team["member_accuracy"] == approx(1 - wrong.mean(axis=1))
    assert np.allclose(team["pair_disagreement"], (votes[:, None] != votes).mean(axis=2))
    assert team["disagreement"] == approx(np.mean([votes[i] != votes[j] for i, j in pairs]))
    assert team["double_fault"] == approx(np.mean([wrong[i] & wrong[j] for i, j in pairs]))
    assert team["region_of_disagreement"] == approx(disputed.mean())
    assert team["error_inside"] == approx(missed[disputed].mean())
    assert team["error_outside"] == approx(missed[~disputed].mean())
    assert result["oracle_error"] == approx(wrong.all(axis=0).mean())


def test_corrected_t_test(moot):
    data = Graded(moot, "data.csv")
    found = moot.json("compare", *data.singles, "--data", data.name, "--folds", 5, "--repeats", 3)
    errors = [np.array(result["fold_errors"]) for result in found["results"]]
    inflation = np.sqrt(1 + 15 / 4)
    pairs = found["data"][0]["significance"]["pairs"]
    for pair, (a, b) in zip(pairs, combinations(errors, 2), strict=True):
        t = stats.ttest_rel(a, b).statistic / inflation
        assert pair["statistic"] == approx(t)
        assert pair["p"] == approx(2 * stats.t.sf(abs(t), 14))
    assert [pair["p_holm"] for pair in pairs] == approx(holm([pair["p"] for pair in pairs]))
    interval = stats.t.interval(0.95, 14, errors[0].mean(), stats.sem(errors[0]) * inflation)
    assert found["results"][0]["error_interval"] == approx(interval)


def test_one_test_set_gets_mcnemar_and_wilson(moot):
    data, test = Graded(moot, "data.csv"), Graded(moot, "test.csv", seed=1)
    found = moot.json("compare", *data.singles, "--data", data.name, "--test", test.name)
    wrong = test.y != test.votes.T
    pairs = found["data"][0]["significance"]["pairs"]
    for pair, (a, b) in zip(pairs, combinations(wrong, 2), strict=True):
        assert pair["p"] == approx(stats.binomtest(sum(a & ~b), sum(a != b)).pvalue)
    interval = stats.binomtest(wrong[0].sum(), 240).proportion_ci(method="wilson")
    assert found["results"][0]["error_interval"] == approx(tuple(interval))


def signed_rank_p(differences):
    """By the method that SciPy chooses since 1.15."""
    kept = differences[differences != 0]
    if len(set(abs(kept))) == len(differences) <= 50:
        return stats.wilcoxon(kept, method="exact").pvalue
    if len(differences) > 13:
        return stats.wilcoxon(kept, method="approx").pvalue
    ranks = np.sign(kept) * stats.rankdata(abs(kept))
    test = stats.permutation_test([ranks], np.sum, permutation_type="samples", vectorized=False)
    return test.pvalue


@pytest.mark.parametrize("count, rows", [(7, 2000), (9, 20), (20, 20)])
def test_across_data_sets(moot, count, rows):
    sets = [Graded(moot, f"{i}.csv", 2, rows=rows, seed=i) for i in range(count)]
    names = [data.name for data in sets]
    found = moot.json("compare", *sets[0].singles, "--folds", 2, "--data", *names)
    errors = np.array([(data.y != data.votes.T).sum(axis=1) for data in sets])

    assert [a["error"] for a in found["averages"]] == approx(errors.mean(axis=0) / rows)
    assert [a["rank"] for a in found["averages"]] == approx(stats.rankdata(errors, axis=1).mean(0))
    friedman = stats.friedmanchisquare(*errors.T)
    assert found["significance"]["friedman"] == approx({"statistic": friedman[0], "p": friedman[1]})
    pairs = found["significance"]["pairs"]
    for pair, (a, b) in zip(pairs, combinations(errors.T, 2), strict=True):
        assert [pair["wins"], pair["ties"], pair["losses"]] == [sum(a < b), sum(a == b), sum(a > b)]
        assert pair["p"] == approx(signed_rank_p(a - b))
    assert [pair["p_holm"] for pair in pairs] == approx(holm([pair["p"] for pair in pairs]))


def test_the_verdict_follows_the_tests(moot):
    data = Graded(moot, "data.csv", rows=2000)
    clear = moot("compare", "m3", "m1", "--data", data.name)
    assert "m1 has the lowest error" in clear and "significantly ahead of m3" in clear
    level = moot("compare", "m1", "./m1", "--data", data.name)
    assert "not significantly ahead of any other" in level
    few = moot("compare", "m3", "m1", "--data", data.name, Graded(moot, "more.csv", rows=2000).name)
    assert "m1 ranks first over 2 data sets" in few and "too few for a test" in few
