"""Each benchmark: Moot's call, the peer's, and the check that their answers agree."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import log_loss
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler


@dataclass
class Job:
    #: Arguments of the `timed` program.
    moot: list
    peer_name: str
    peer: Callable
    #: Takes Moot's answers and the peer's; raises unless they agree, and says how well they do.
    agree: Callable
    target: float | None
    #: The peer's time is multiplied by this, where it does only part of the rows.
    peer_scale: float = 1
    #: Whether two threads should beat one.
    batch: bool = True
    #: For a rate in place of a ratio.
    rows: int = 0


class Split:
    """A public data set cut in two, as arrays and as training.csv and queries.csv."""

    def __init__(self, name, training_share=0.5, shuffle=True):
        frame = pd.read_csv(Path(os.environ["MOOT_DATA_DIR"]) / name)
        frame["class"] = frame["class"].astype("category").cat.codes
        if shuffle:
            frame = frame.sample(frac=1, random_state=0)
        cut = int(len(frame) * training_share)
        self.files = ["training.csv", "queries.csv"]
        frame[:cut].to_csv(self.files[0], index=False)
        frame[cut:].to_csv(self.files[1], index=False)
        x, y = frame.iloc[:, :-1].to_numpy(float), frame["class"].to_numpy(int)
        self.x, self.y, self.query_x, self.query_y = x[:cut], y[:cut], x[cut:], y[cut:]

    def repeat_queries(self, times):
        pd.concat([pd.read_csv(self.files[1])] * times).to_csv(self.files[1], index=False)
        self.query_x, self.query_y = np.tile(self.query_x, (times, 1)), np.tile(self.query_y, times)

    def accuracy(self, answers):
        """Of labels, for the first rows, or of probabilities for all."""
        if answers.dtype.kind == "f":
            answers = answers.reshape(len(self.query_y), -1).argmax(axis=1)
        return np.mean(answers == self.query_y[: len(answers)])

    def same_accuracy(self, ours, theirs, within=0.015):
        """Members are drawn at random on both sides, so only the accuracy can agree."""
        ours, theirs = self.accuracy(ours), self.accuracy(theirs)
        assert ours > theirs - within, f"accuracy {ours} against {theirs}"
        return f"accuracy {ours:.3f} / {theirs:.3f}"


def knora_u(data, pool, team, target, singly=False):
    from deslib.des import KNORAU
    from sklearn.utils.validation import validate_data

    # DESlib 0.3.7 calls this method, which scikit-learn has since made a function.
    KNORAU._validate_data = validate_data
    scaler = StandardScaler().fit(data.x)
    z, queries = scaler.transform(data.x), scaler.transform(data.query_x)
    peer = KNORAU(pool.fit(z, data.y), k=20, n_jobs=peers.THREADS).fit(z, data.y)
    words = ["knora-u", *data.files, "validation=training", "confidence.k=20", *team]
    if not singly:
        return Job(
            ["predict", *words], "DESlib", lambda: peer.predict(queries), data.same_accuracy, target
        )
    rows = 100
    return Job(
        ["predict-singly", *words],
        "DESlib",
        lambda: np.concatenate([peer.predict(row[None]) for row in queries[:rows]]),
        lambda ours, theirs: data.same_accuracy(ours, theirs, within=0.05),
        target,
        peer_scale=len(queries) / rows,
        batch=False,
    )


def knora_u_qda():
    pool = BaggingClassifier(QuadraticDiscriminantAnalysis(), 20, random_state=0)
    team = ["team.0.classifier=qda", "team.0.count=20"]
    return knora_u(Split("batch/satimage.csv"), pool, team, 5)


def search(points, columns, peer_name, target, build=False):
    rng = np.random.default_rng(0)
    x, queries = rng.normal(size=(points, columns)), rng.normal(size=(10_000, columns))
    x.tofile("points.bin")
    queries.tofile("queries.bin")
    if peer_name == "faiss":
        import faiss

        faiss.omp_set_num_threads(peers.THREADS)
        index, short_queries = faiss.IndexFlatL2(columns), queries.astype(np.float32)
        index.add(x.astype(np.float32))

        def peer():
            return index.search(short_queries, 20)[1]
    else:
        index = NearestNeighbors(n_neighbors=20, n_jobs=peers.THREADS).fit(x)

        def peer():
            return (index.fit(x) if build else index).kneighbors(queries)[1]

    def agree(ours, theirs):
        same = np.mean(ours == theirs.ravel())
        # faiss ranks in single precision, and so swaps a few near ties.
        assert same > 0.999 if peer_name == "faiss" else same == 1
        return f"{same:.3%} the same"

    call = "build-and-search" if build else "search"
    return Job(
        [call, "points.bin", "queries.bin", columns, 20],
        peer_name,
        peer,
        agree,
        target,
        batch=not build,
    )


def fit_trees():
    data = Split("batch/letter.csv")
    return Job(
        ["fit", "forest-mean", *data.files],
        "scikit-learn",
        lambda: peers.forest().fit(data.x, data.y),
        lambda ours, forest: data.same_accuracy(ours, forest.predict(data.query_x), within=0.005),
        3,
    )


def score_forest(singly):
    """The peer's forest is grown by scikit-learn, on the same rows and with the same settings."""
    import onnxruntime
    from skl2onnx import to_onnx

    data = Split("batch/letter.csv")
    if not singly:
        data.repeat_queries(10)
    queries = data.query_x.astype(np.float32)
    graph = to_onnx(peers.forest().fit(data.x, data.y), queries[:1], options={"zipmap": False})
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = peers.THREADS
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options)
    blocks = queries[:, None] if singly else [queries]
    system = {"team": [{"classifier": "forest"}], "aggregator": "mean"}
    Path("system.json").write_text(json.dumps(system))
    return Job(
        ["predict-singly" if singly else "predict", "system.json", *data.files],
        "ONNX Runtime",
        lambda: np.concatenate([session.run(["probabilities"], {"X": x})[0] for x in blocks]),
        lambda ours, theirs: data.same_accuracy(ours, theirs, within=0.005),
        2,
        batch=not singly,
    )


def boosting(table, call, peer="LightGBM"):
    """200 trees of 31 leaves on the same columns. A peer's fit includes binning, as ours does."""
    if table == "adult":
        folder = Path(os.environ["MOOT_DATA_DIR"]) / "tables"
        files = [folder / "adult-train.csv", folder / "adult-test.csv"]
    else:
        files = ["training.csv", "queries.csv"]
        for path, rows, seed in ((files[0], 500_000, 0), (files[1], 100_000, 1)):
            x, y = peers.generated_rows(rows, seed)
            pd.DataFrame(x).add_prefix("x").assign(**{"class": y}).to_csv(
                path, index=False, float_format="%.5f"
            )
    frame = pd.concat(map(pd.read_csv, files), keys=["training", "queries"])
    y = frame.pop("class").astype("category").cat.codes
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    x, queries = frame.loc["training"], frame.loc["queries"]

    def fit():
        return (peers.lightgbm_trees if peer == "LightGBM" else peers.xgboost_trees)(
            x, y["training"]
        )

    def agree(ours, theirs):
        theirs = theirs(queries) if call == "fit" else theirs
        ours, theirs = (log_loss(y["queries"], p) for p in (ours[1::2], theirs))
        assert ours < 1.01 * theirs, f"log loss {ours} against {theirs}"
        return f"log loss {ours:.4f} / {theirs:.4f}"

    ours = {"trees": 200, "leaves": 31, "rate": 0.1, "min_leaf": 20, "patience": 0}
    words = [call, "gbdt", *files, *(f"team.0.classifier.{k}={v}" for k, v in ours.items())]
    words.append("team.0.transforms=[]")
    if call == "fit":
        return Job(words, peer, fit, agree, 2)
    predict = fit()
    return Job(words, peer, lambda: predict(queries), agree, 2)


def predict_elm(family, name):
    data = Split(f"batch/{name}.csv")
    team = peers.WeightedTeam(family, data.x, data.y)
    return Job(
        ["predict", f"{family}-elm", *data.files],
        "scikit-learn",
        lambda: team.predict(data.query_x, ["elm"])[0],
        lambda ours, theirs: data.same_accuracy(ours, theirs, within=0.03),
        3,
    )


def compare_qda():
    data = Split("batch/satimage.csv", 1)

    def agree(ours, theirs):
        assert np.abs(ours - theirs).max() < 0.015
        return f"errors within {np.abs(ours - theirs).max():.3f}"

    words = ["compare", data.files[0], "qda-mean", "qda-ga", "qda-ela", "qda-elm"]
    return Job(words, "scikit-learn", lambda: peers.compare_qda_systems(data.x, data.y), agree, 8)


def against_river(system, target):
    from river.forest import ARFClassifier

    data = Split("streams/elec2.csv", 0.1, shuffle=False)

    def peer():
        forest, answers = ARFClassifier(10, seed=0), []
        for x, y in zip([*data.x, *data.query_x], [*data.y, *data.query_y], strict=True):
            row = dict(enumerate(x.tolist()))
            answers.append(forest.predict_one(row) if len(answers) >= len(data.y) else 0)
            forest.learn_one(row, int(y))
        return np.array(answers[len(data.y) :])

    words = ["stream", system, *data.files]
    return Job(words, "River", peer, data.same_accuracy, target, batch=False)


def against_capymoa(system, target):
    """By CapyMOA's own loop, which runs in Java."""
    from capymoa.classifier import AdaptiveRandomForestClassifier
    from capymoa.evaluation import prequential_evaluation
    from capymoa.stream import ARFFStream

    data = Split("streams/elec2.csv", 0.1, shuffle=False)
    header = [f"@attribute x{c} numeric" for c in range(data.x.shape[1])]
    rows = [line for name in data.files for line in Path(name).read_text().splitlines()[1:]]
    lines = ["@relation elec2", *header, "@attribute class {0,1}", "@data", *rows]
    Path("all.arff").write_text("\n".join(lines))

    def peer():
        stream = ARFFStream(str(Path("all.arff").absolute()))
        forest = AdaptiveRandomForestClassifier(stream.get_schema(), ensemble_size=10)
        run = prequential_evaluation(stream, forest, store_predictions=True)
        return np.array(run.predictions()[len(data.y) :], int)

    words = ["stream", system, *data.files]
    return Job(words, "CapyMOA", peer, data.same_accuracy, target, batch=False)


def logistic_stream(members, rows, updater):
    """Writes a stream of noisy members' probabilities, and a system over them."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    eta = (2 * y[:, None] - 1) + rng.normal(0, 2, (rows, members))
    frame = pd.DataFrame({f"m{i}": 1 / (1 + np.exp(-eta[:, i])) for i in range(members)})
    frame["class"] = y
    frame[:100].to_csv("training.csv", index=False)
    frame.to_csv("queries.csv", index=False)
    aggregator = {"type": "dynamic_logistic", "smoothing": 1e-6, "intercept": False}
    aggregator |= {"prior": {"mean": "zero", "variance": 0.2}, "start": "prior", "updater": updater}
    team = [{"classifier": {"type": "columns", "score": f"m{i}"}} for i in range(members)]
    Path("system.json").write_text(json.dumps({"team": team, "aggregator": aggregator}))
    return ["stream", "system.json", "training.csv", "queries.csv"], eta, y


def particle():
    words, eta, y = logistic_stream(3, 10_000, "particle")

    def agree(ours, theirs):
        """The filter is random, so the yardstick is how far two of the peer's runs lie apart."""
        gap = np.abs(ours[1::2] - theirs).mean()
        own = np.abs(peers.particle_filter(eta, y, seed=1) - theirs).mean()
        assert gap < 1.2 * own
        return f"mean gap {gap:.3f}; between seeds {own:.3f}"

    return Job(words, "NumPy", lambda: peers.particle_filter(eta, y), agree, 10, batch=False)


def gaussian():
    words, eta, y = logistic_stream(5, 500_000, "gaussian")

    def agree(ours, _):
        accuracy, best = np.mean((ours[1::2] > 0.5) == y), np.mean((eta.sum(axis=1) > 0) == y)
        assert accuracy > best - 0.05
        return f"accuracy {accuracy:.3f}; Bayes {best:.3f}"

    return Job(words, "", lambda: None, agree, 3e6, batch=False, rows=len(y))


JOBS = {
    "knora-u-trees": lambda: knora_u(Split("batch/letter.csv"), peers.forest(), [], 15),
    "knora-u-qda": knora_u_qda,
    "one-row": lambda: knora_u(Split("batch/letter.csv"), peers.forest(), [], 300, singly=True),
    "search-36d": lambda: search(50_000, 36, "faiss", 5),
    "search-5d": lambda: search(100_000, 5, "scikit-learn", 4),
    "search-5d-with-build": lambda: search(100_000, 5, "scikit-learn", None, build=True),
    "fit-trees": fit_trees,
    "forest": lambda: score_forest(singly=False),
    "forest-one-row": lambda: score_forest(singly=True),
    "compare-qda": compare_qda,
    "stream-auto": lambda: against_river("stream-auto", 30),
    "stream-auto-capymoa": lambda: against_capymoa("stream-auto", 4),
    "arf": lambda: against_river("arf", None),
    "particle": particle,
    "gaussian": gaussian,
    "qda-elm-satimage": lambda: predict_elm("qda", "satimage"),
    "qda-elm-letter": lambda: predict_elm("qda", "letter"),
    "forest-elm-satimage": lambda: predict_elm("forest", "satimage"),
    "forest-elm-letter": lambda: predict_elm("forest", "letter"),
    "fit-gbdt-adult": lambda: boosting("adult", "fit"),
    "fit-gbdt-500k": lambda: boosting("generated", "fit"),
    "fit-gbdt-adult-xgboost": lambda: boosting("adult", "fit", "XGBoost"),
    "fit-gbdt-500k-xgboost": lambda: boosting("generated", "fit", "XGBoost"),
    "gbdt-adult": lambda: boosting("adult", "predict"),
    "gbdt-500k": lambda: boosting("generated", "predict"),
}
