"""`auto` on the public tables, beside CatBoost's defaults in the same run and AutoGluon's figures.

Usage: tables.py [TABLE...]. Needs MOOT_DATA_DIR. Moot's times are of whole processes, with reading
and saving; CatBoost's are of its `fit` alone.
"""

import io
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from peers import THREADS
from process import measured


def scores(probabilities, truth):
    """Log loss and error, from a frame with a column for each class."""
    own = probabilities.reindex(columns=truth.unique(), fill_value=0).to_numpy()
    own = own[np.arange(len(truth)), truth.factorize()[0]]
    return -np.log(np.maximum(own, 1e-6)).mean(), np.mean(probabilities.idxmax(axis=1) != truth)


def read(path):
    frame = pd.read_csv(path, dtype={"class": str})
    return frame, frame.pop("class").str.strip()


def run_moot(training, test):
    threads = ["--threads", THREADS]
    fit_seconds, _, summary = measured(
        "fit", "auto", training, "-o", "m.moot", "--json", "-", *threads
    )
    reported = json.loads(summary)["out_of_fold"]["log_loss"]
    seconds, _, output = measured("predict", "m.moot", test, *threads)
    answers = pd.read_csv(io.BytesIO(output)).filter(regex="^p_").rename(columns=lambda c: c[2:])
    truth, megabytes = read(test)[1], os.path.getsize("m.moot") / 1e6
    return (
        *scores(answers, truth),
        reported,
        fit_seconds,
        seconds,
        megabytes,
        *coverage(test, truth),
    )


def coverage(test, truth):
    """Of the sets at 0.9, and how many standard errors of a share that is above 0.9."""
    output = measured("predict", "m.moot", test, "--coverage", 0.9, "--verbatim")[2]
    sets = pd.read_csv(io.BytesIO(output), dtype=str, keep_default_na=False)["set"]
    covered = np.mean([label in cell.split("|") for label, cell in zip(truth, sets, strict=True)])
    return covered, (covered - 0.9) / np.sqrt(0.9 * 0.1 / len(truth))


def with_filled_texts(frame):
    """CatBoost refuses a missing category."""
    texts = list(frame.select_dtypes(exclude="number"))
    return frame.fillna(dict.fromkeys(texts, "")).astype(dict.fromkeys(texts, str))


def fit_catboost(training):
    """The model, and the seconds of its fit."""
    from catboost import CatBoostClassifier

    x, y = read(training)
    texts = list(x.select_dtypes(exclude="number"))
    model = CatBoostClassifier(cat_features=texts, thread_count=THREADS, verbose=False)
    x, start = with_filled_texts(x), time.perf_counter()
    return model.fit(x, y), time.perf_counter() - start


def run_catboost(training, test):
    (model, seconds), (x, y) = fit_catboost(training), read(test)
    answers = pd.DataFrame(model.predict_proba(with_filled_texts(x)), columns=model.classes_)
    return *scores(answers, y), seconds


def report(names=()):
    folder = Path(os.environ["MOOT_DATA_DIR"]).resolve() / "tables"
    published = pd.read_csv(folder / "peers.csv", index_col=0)
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in names or published.index:
            files = folder / f"{name}-train.csv", folder / f"{name}-test.csv"
            rows[name] = [*run_moot(*files), *run_catboost(*files)]
            print(".", end="", file=sys.stderr, flush=True)
    columns = "log_loss error reported fit_s predict_s MB coverage coverage_z"
    columns += " catboost_log_loss catboost_error catboost_fit_s"
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns.split())
    published = published.loc[table.index]
    ratios = table[["log_loss", "catboost_log_loss"]].div(published["autogluon_log_loss"], axis=0)
    print(table.assign(over_autogluon=ratios["log_loss"]).round(4).to_string())
    for system, prefix in (("auto", ""), ("CatBoost", "catboost_")):
        ratio = ratios[f"{prefix}log_loss"]
        print(
            f"{system}: log loss {np.exp(np.log(ratio).mean()):.3f} of AutoGluon's, lower on "
            f"{(ratio < 1).sum()}, at worst {ratio.max():.3f}; error "
            f"{table[f'{prefix}error'].mean():.2%}; fits in {table[f'{prefix}fit_s'].sum():.0f} s"
        )
    gap = table["reported"] / table["log_loss"] - 1
    print(
        f"The log loss that auto reports is {gap.mean():+.1%} of the test rows' on average, and "
        f"{gap.median():+.1%} in the median\n"
        f"AutoGluon: error {published['autogluon_error'].mean():.2%}\n"
        f"auto fits in {table['fit_s'].sum() / table['catboost_fit_s'].sum():.2f} of CatBoost's "
        f"time, scores in {table['predict_s'].sum():.1f} s, and its median model has "
        f"{table['MB'].median():.1f} MB\n"
        f"Its sets at 0.9 cover {table['coverage'].mean():.4f} on average and at least "
        f"{table['coverage'].min():.4f}; the lowest is {table['coverage_z'].min():.1f} standard "
        "errors from 0.9"
    )


if __name__ == "__main__":
    report(sys.argv[1:])
