"""`auto` on the public texts, beside scikit-learn's TF-IDF and logistic regression in the same run.

Usage: text.py [ENCODER]. Needs MOOT_DATA_DIR. With the folder of an encoder, it also runs `embed`.
Moot's time for a fit is of the whole process, with reading and saving.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from best import moot
from peers import THREADS
from process import BUILD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_union
from tables import read, scores
from threadpoolctl import threadpool_limits


def words_and_letters() -> Any:
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=3, sublinear_tf=True),
    )


def run_peer(training: Path, test: Path) -> tuple[pd.DataFrame, float]:
    """C is chosen on a fifth of the training rows."""
    rows, y = read(training)
    start = time.perf_counter()
    vectoriser = words_and_letters()
    x = vectoriser.fit_transform(rows["text"].fillna(""))
    inner, held, inner_y, held_y = train_test_split(x, y, test_size=0.2, random_state=0, stratify=y)

    def loss_at(c: float) -> float:
        model = LogisticRegression(C=c, max_iter=300).fit(inner, inner_y)
        return float(log_loss(held_y, model.predict_proba(held), labels=model.classes_))

    model = LogisticRegression(C=min((3, 10, 30, 100, 300), key=loss_at), max_iter=300).fit(x, y)
    seconds = time.perf_counter() - start
    answers = model.predict_proba(vectoriser.transform(read(test)[0]["text"].fillna("")))
    return pd.DataFrame(answers, columns=model.classes_), seconds


def ngram_speedup(training: Path) -> float:
    entry = {"classifier": "logistic", "transforms": ["ngrams"]}
    Path("s.json").write_text(json.dumps({"team": [entry], "aggregator": "mean"}))
    texts, ratios = read(training)[0]["text"].fillna(""), []
    for _ in range(3):
        start = time.perf_counter()
        words_and_letters().fit_transform(texts)
        theirs = time.perf_counter() - start
        command = [BUILD / "benchmarks/transforms", "s.json", training]
        ratios.append(theirs / float(subprocess.check_output(command)))
    return median(ratios)


def report(encoder: str | None = None) -> None:
    folder = Path(os.environ["MOOT_DATA_DIR"]).resolve() / "text"
    published = pd.read_csv(folder / "peers.csv", index_col=0)["words_and_letters_log_loss"]
    systems = {"auto": moot("auto"), "scikit-learn": run_peer}
    if encoder is not None:
        embed = json.dumps([{"type": "embed", "folder": os.path.abspath(encoder)}])
        systems["embed"] = moot("auto", "--set", f"team.lda.transforms={embed}")
    ratios: dict[str, list[float]] = {system: [] for system in systems}
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(THREADS):
        os.chdir(scratch)
        for name in published.index:
            training, test = folder / f"{name}-train.csv", folder / f"{name}-test.csv"
            print(f"{name}: n-grams are {ngram_speedup(training):.1f} times as fast")
            for system, run in systems.items():
                probabilities, seconds = run(training, test)
                loss, error = scores(probabilities, read(test)[1])
                ratios[system].append(loss / published[name])
                print(f"  {system}: {loss:.4f}, {error:.1%}, in {seconds:.1f} s", flush=True)
    for system, own in ratios.items():
        print(f"{system}: {np.exp(np.log(own).mean()):.3f} of the published log loss,", end=" ")
        print(f"and at worst {max(own):.3f}")


if __name__ == "__main__":
    report(*sys.argv[1:])
