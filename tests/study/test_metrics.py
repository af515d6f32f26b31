"""Every metric, in every command that scores, against scikit-learn."""

import numpy as np
import pytest
from program import Table
from pytest import approx
from scipy import stats
from sklearn import metrics
from synthetic import HOSTILE, softmax

LOSS = np.array([[0, 1, 2, 1], [9, 0, 1, 2], [3, 1, 0, 1], [1, 2, 1, 0]])
MEANS_OF_FOLDS = {"error", "log_loss", "auc", "average_precision", "cost"}


class Scored:
    """Rows whose probabilities, with many ties, are columns of the file. The first class is the
    rarest. Systems `good` and `poor` answer with them."""

    def __init__(self, moot, classes=2, rows=400, rare=0.1, weighted=False, labels="abcd", seed=0):
        rng = np.random.default_rng(seed)
        shares = np.r_[rare, np.full(classes - 1, (1 - rare) / (classes - 1))]
        self.y = rng.choice(classes, rows, p=shares)
        self.labels = list(labels[:classes])
        self.w = rng.uniform(0.2, 3, rows) if weighted else np.ones(rows)
        self.fold = rng.permutation(rows) % 4
        self.p = {}
        for name, skill in [("good", 1.8), ("poor", 0.7)]:
            noise = rng.normal(size=(rows, classes)) + np.log(shares)
            # Multiples of 1/32 sum to exactly 1, so normalising them breaks no tie.
            chances = softmax(noise + skill * np.eye(classes)[self.y])
            self.p[name] = (1 + rng.multinomial(32 - classes, chances)) / 32
            member = {"classifier": {"type": "columns", "prefix": f"{name}_"}}
            moot.write(name, {"team": [member], "aggregator": "mean"})
        self.moot = moot
        self.write()

    def write(self):
        header = [f"{name}_{label}" for name in self.p for label in self.labels]
        cells = np.column_stack([*self.p.values(), self.w, self.fold]).tolist()
        truth = [self.labels[k] for k in self.y]
        self.moot.write_csv("data.csv", cells, truth, [*header, "w", "fold", "class"])

    def expected(self, rows=slice(None), system="good", positive=None, loss=None):
        y, p, w = self.y[rows], self.p[system][rows], self.w[rows]
        classes = p.shape[1]
        answers = p.argmax(axis=1) if loss is None else (p @ loss).argmin(axis=1)
        costs = 1 - np.eye(classes) if loss is None else loss
        given = {"sample_weight": w}
        positive = 0 if positive is None and classes == 2 else positive
        each = {"average": "macro", "zero_division": 0, **given}
        of_class = each | ({} if positive is None else {"labels": [positive]})
        present = np.unique(y)
        ranked = present if positive is None else [positive]
        squares = ((p - np.eye(classes)[y]) ** 2).sum(axis=1)
        recalls = metrics.recall_score(y, answers, labels=present, average=None, **given)
        return {
            "error": 1 - metrics.accuracy_score(y, answers, **given),
            "balanced_accuracy": recalls.mean(),
            "macro_f1": metrics.f1_score(y, answers, **each),
            "log_loss": metrics.log_loss(y, p, labels=range(classes), **given),
            "brier": np.average(squares, weights=w) / (2 if classes == 2 else 1),
            "auc": np.mean([metrics.roc_auc_score(y == k, p[:, k], **given) for k in present]),
            "average_precision": np.mean(
                [metrics.average_precision_score(y == k, p[:, k], **given) for k in ranked]
            ),
            "precision": metrics.precision_score(y, answers, **of_class),
            "recall": metrics.recall_score(y, answers, **of_class),
            "f1": metrics.f1_score(y, answers, **of_class),
            "g_mean": recalls.prod() ** (1 / len(recalls)),
            "kappa": metrics.cohen_kappa_score(y, answers, **given),
            "mcc": metrics.matthews_corrcoef(y, answers, **given),
            "cost": np.average(costs[y, answers], weights=w),
        }

    def compare(self, *flags):
        words = ["--data", "data.csv", "--row-weight", "w", "--fold-column", "fold", *flags]
        return self.moot.json("compare", "good", "poor", *words)


def part(result, keys):
    return {key: result[key] for key in keys}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes, positive", [(2, None), (2, 1), (4, None), (4, 2)])
def test_in_each_fold_and_over_all(moot, classes, positive, weighted):
    data = Scored(moot, classes, weighted=weighted)
    result = data.compare(*([] if positive is None else ["--positive", "abcd"[positive]]))
    result = result["results"][0]
    folds = [data.expected(data.fold == f, positive=positive) for f in range(4)]
    for key, pooled in data.expected(positive=positive).items():
        by_fold = [fold[key] for fold in folds]
        assert result["fold_metrics"][key] == approx(by_fold), key
        assert result[key] == approx(np.mean(by_fold) if key in MEANS_OF_FOLDS else pooled), key


@pytest.mark.parametrize("classes", [2, 4])
def test_a_class_that_a_fold_lacks(moot, classes):
    data = Scored(moot, classes)
    data.fold[(data.y == 0) & (data.fold == 0)] = 1
    data.write()
    result = data.compare("--metric", "auc")["results"][0]
    others = [data.expected(data.fold == f)["auc"] for f in (1, 2, 3)]
    first = {key: folds[0] for key, folds in result["fold_metrics"].items()}
    if classes == 2:
        assert first["auc"] is first["average_precision"] is first["recall"] is None
        assert result["auc"] == approx(np.mean(others))
    else:
        assert first == approx(data.expected(data.fold == 0))
    assert result["fold_scores"][1:] == approx(others)


@pytest.mark.parametrize("classes", [2, 4])
def test_of_saved_models_and_of_streams(moot, classes):
    data = Scored(moot, classes, weighted=True)
    flags = ["--row-weight", "w", "--ignore", "fold"]
    for name in data.p:
        moot("fit", name, "data.csv", "-o", f"{name}.moot", *flags)
    words = ["good.moot", "poor.moot", "data.csv", *flags]
    for command in "evaluate", "stream":
        for result, name in zip(moot.json(command, *words)["results"], data.p, strict=True):
            expected = data.expected(system=name)
            assert part(result, expected) == approx(expected)
    assert "good.moot has the highest MCC" in moot("evaluate", *words, "--metric", "mcc")
    assert "MCC" in moot("stream", *words, "--metric", "mcc")


def test_a_long_stream_keeps_its_auc_close(moot):
    rng = np.random.default_rng(0)
    y = (rng.random(200_000) < 0.02).astype(int)
    p = softmax(rng.normal(size=(len(y), 2)) + np.eye(2)[y] + [3, 0])
    moot.write_csv("data.csv", p, y, ["m_0", "m_1", "class"])
    member = {"classifier": {"type": "columns", "prefix": "m_"}}
    system = moot.write("system.json", {"team": [member], "aggregator": "mean"})
    (result,) = moot.json("stream", system, "data.csv")["results"]
    assert result["auc"] == approx(metrics.roc_auc_score(y, p[:, 1]), abs=1e-4)
    precision = metrics.average_precision_score(y, p[:, 1])
    assert result["average_precision"] == approx(precision, abs=1e-3)


def test_a_loss_matrix_decides_and_ranks(moot):
    data = Scored(moot, 4, weighted=True)
    # No two answers may tie in their expected loss.
    loss = LOSS * np.random.default_rng(1).uniform(1, 1.1, LOSS.shape)
    rows = [[label, *row] for label, row in zip("abcd", loss.tolist(), strict=True)]
    moot.write_csv("loss.csv", [row[:-1] for row in rows], loss[:, -1], ["true", *"abcd"])
    results = data.compare("--loss", "loss.csv")
    assert results["metric"] == "cost"
    folds = [data.expected(data.fold == f, loss=loss)["cost"] for f in range(4)]
    assert results["results"][0]["fold_scores"] == approx(folds)
    assert results["results"][0]["recall"] == approx(data.expected(loss=loss)["recall"])


def test_the_metric_drives_ranks_and_tests(moot):
    data = Scored(moot, rare=0.05)
    # Halving the rare class's odds keeps the order of the rows, and loses it every answer.
    data.p["poor"] = data.p["good"] * [0.01, 1] / (data.p["good"] @ [0.01, 1])[:, None]
    data.p["good"] = np.where(np.arange(400)[:, None] % 2, data.p["good"], [[0.4, 0.6]])
    data.write()
    for metric, best in [("recall", 0), ("auc", 1)]:
        results = data.compare("--metric", metric)
        assert results["averages"][best]["rank"] == 1
        gaps = np.subtract(*(result["fold_scores"] for result in results["results"]))
        t = gaps.mean() / np.sqrt((1 / 4 + 1 / 3) * gaps.var(ddof=1))
        (pair,) = results["data"][0]["significance"]["pairs"]
        assert pair["p"] == approx(2 * stats.t.sf(abs(t), 3))
        assert [pair["wins"], pair["losses"]] == [(gaps > 0).sum(), (gaps < 0).sum()]
    assert "one of error" in moot.fails("compare", "--metric", "f2", "--data", "data.csv", status=2)


def test_the_interval_on_one_test_set_is_near_the_bootstrap(moot):
    data = Scored(moot, rows=3000)
    words = ["--data", "data.csv", "--test", "data.csv", "--metric", "auc"]
    results = moot.json("compare", "good", "poor", *words)
    draws = np.random.default_rng(0).integers(3000, size=(200, 3000))
    aucs = np.array(
        [[metrics.roc_auc_score(data.y[r], p[r, 1]) for p in data.p.values()] for r in draws]
    )
    low, high = results["results"][0]["score_interval"]
    assert (high - low) / 4 == approx(aucs[:, 0].std(), rel=0.4)
    (pair,) = results["data"][0]["significance"]["pairs"]
    gaps = aucs[:, 0] - aucs[:, 1]
    assert pair["statistic"] == approx(gaps.mean() / gaps.std(), rel=0.4)


def test_a_rare_class_leads_the_verdict(moot):
    data = Scored(moot, rare=0.06)
    words = ["compare", "good", "--data", "data.csv", "--ignore", "w", "fold"]
    text = moot(*words)
    answers = data.p["good"].argmax(axis=1)
    found, alarms = ((answers == 0) & (data.y == 0)).sum(), ((answers == 0) & (data.y != 0)).sum()
    first = text.splitlines()[-2]
    assert f"finds {found} of the {(data.y == 0).sum()} rows of the rare class 'a'" in first
    assert f"{alarms} false alarm" in first and "always answering the commonest class" in first
    assert all(name in text.splitlines()[1] for name in ("AUC", "average precision", "recall"))
    assert "The AUC of good" in moot(*words, "--metric", "auc").splitlines()[-2]
    Scored(moot, rare=0.45)
    assert "AUC" not in moot(*words) and "rare" not in moot(*words)


def test_curves_thresholds_and_calibration(moot):
    data = Scored(moot, rows=6000)
    data.p["good"] = softmax(np.random.default_rng(0).normal(size=(6000, 2)) + np.eye(2)[data.y])
    data.write()
    sought = data.compare()["results"][0]["sought"]
    p, is_sought = data.p["good"][:, 0], data.y == 0
    for point in sought["thresholds"]:
        flagged = p >= point["threshold"]
        assert point["found"] == (flagged & is_sought).sum()
        assert point["false_alarms"] == (flagged & ~is_sought).sum()
    roc = np.array([[0, 0]] + [[at["false_alarms"], at["found"]] for at in sought["curve"]])
    area = metrics.auc(*(roc / roc[-1]).T)
    assert area == approx(metrics.roc_auc_score(is_sought, p), abs=0.002)
    tenths = np.argsort(p).reshape(10, -1)
    bins = sought["calibration"]
    assert [b["rows"] for b in bins] == approx([600] * 10, abs=15)
    assert [b["share"] for b in bins] == approx(is_sought[tenths].mean(axis=1), abs=0.01)
    assert [b["probability"] for b in bins] == approx(p[tenths].mean(axis=1), abs=0.005)


def test_predictions_have_every_row_with_its_fold(moot):
    data = Scored(moot, labels=[HOSTILE, "b"])
    lines = (moot.folder / "data.csv").read_text().splitlines(True)
    lines.insert(11, lines[11].rpartition(",")[0].partition(',"=')[0] + ",\n")
    moot.write("data.csv", "".join(lines))
    assert "predictions" not in data.compare("--predictions", "answers.csv")
    table = Table((moot.folder / "answers.csv").read_text())
    good = np.array(table["system"]) == "good"
    numbers = np.array(table["row"], int)[good]
    # The eleventh row has no label.
    assert sorted(numbers) == [*range(1, 11), *range(12, 402)]
    rows = numbers - 1 - (numbers > 11)
    assert table.numbers("p_")[good] == approx(data.p["good"][rows])
    assert np.array(table["fold"], float)[good].tolist() == data.fold[rows].tolist()
    spelled = np.array(["'" + HOSTILE, "b"])
    assert (np.array(table["class"])[good] == spelled[data.y[rows]]).all()
    answers = data.p["good"][rows].argmax(axis=1)
    assert (np.array(table["prediction"])[good] == spelled[answers]).all()


def test_every_output_has_every_metric(moot):
    data = Scored(moot)
    result = data.compare("--csv", "r.csv", "--markdown", "r.md", "--latex", "r.tex")["results"][0]
    table = Table((moot.folder / "r.csv").read_text())
    for key in data.expected():
        assert float(table[key][0]) == result[key]
    assert float(table["error_low"][0]) == result["error_interval"][0]
    for name in "r.md", "r.tex":
        assert f"{result['mcc']:.3f}" in (moot.folder / name).read_text()


def test_a_journal_is_ranked_again_by_another_metric(moot):
    data = Scored(moot)
    data.compare("--resume", "journal")
    size = (moot.folder / "journal").stat().st_size
    assert data.compare("--resume", "journal", "--metric", "f1")["metric"] == "f1"
    assert (moot.folder / "journal").stat().st_size == size
