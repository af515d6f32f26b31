"""The approximate neighbourhood, against scikit-learn's exact neighbours and the host's."""

import struct
import zlib

import numpy as np
import pytest
from program import Table, provided, settings
from sklearn.neighbors import NearestNeighbors
from synthetic import blobs

pytestmark = pytest.mark.skipif(
    "approximate" not in provided("neighbourhood"), reason="needs the optional approximate plugin"
)
K, QUERIES = 10, 30


def recall(moot, x, queries, metric="euclidean", **parameters):
    """The share of the found rows that are as near as scikit-learn's k-th neighbour. Member q is
    right on just those rows for query q, so its local accuracy there is that share."""
    unit = np.abs(x).max() if metric == "cosine" else np.median(np.ptp(x, axis=0))
    algorithm = "brute" if metric == "cosine" else "kd_tree"
    exact = NearestNeighbors(algorithm=algorithm, metric=metric).fit(x / unit)
    distances, rows = exact.kneighbors(queries / unit, len(x))
    is_near = np.zeros((len(queries), len(x)), bool)
    np.put_along_axis(is_near, rows, distances <= distances[:, [K - 1]] * (1 + 1e-9), axis=1)
    labels = np.arange(len(x)) % 2
    scores = np.where(is_near, labels, 1 - labels).T
    members = [f"m{q}" for q in range(len(queries))]
    header = [*(f"x{j}" for j in range(x.shape[1])), *members, "class"]
    moot.write_csv("known.csv", np.c_[x, scores], labels, header)
    moot.write_csv("new.csv", np.c_[queries, scores[: len(queries)]], labels[:QUERIES], header)
    system = {
        "team": [{"classifier": {"type": "columns", "score": name}} for name in members],
        "scale": "none",
        "confidence": {"type": "ela", "k": K, "metric": metric},
        "neighbourhood": {"type": "approximate", "metric": metric, **parameters},
        "aggregator": "dynamic_weighted",
    }
    return moot.fit_predict(system, "known.csv", "new.csv").numbers("confidence_").diagonal().mean()


def normal(rows, columns):
    """Rows to search among, and queries."""
    return np.split(np.random.default_rng(0).normal(size=(rows + QUERIES, columns)), [rows])


def local(neighbourhood, **measure):
    """A system whose confidences depend on the neighbours' distances too."""
    return {
        "team": [{"classifier": "lda", "features": 2, "count": 3}],
        "validation": "training",
        "confidence": {"type": "a_priori", "k": K, **measure},
        "neighbourhood": neighbourhood,
        "aggregator": {"type": "logistic", "use_confidence": True},
    }


def require_as_exact(moot, training, query, *flags, parameters=None, **measure):
    exact, found = (
        moot.fit_predict(local(one, **measure), training, query, *flags)
        for one in ("nearest", {"type": "approximate", **(parameters or {})})
    )
    for columns in "confidence_", "p_":
        np.testing.assert_allclose(found.numbers(columns), exact.numbers(columns), atol=1e-7)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_it_finds_most_of_the_nearest_rows(moot, metric):
    assert recall(moot, *normal(3000, 13), metric) > 0.95


def test_a_broader_search_finds_more(moot):
    narrow, broad = (recall(moot, *normal(2000, 30), links=4, breadth=b) for b in (1, 400))
    assert narrow < 0.8 and broad > 0.97


@pytest.mark.parametrize(("unit", "origin"), [(1e-40, 0), (1e40, 0), (1, 1e10)])
def test_values_that_single_precision_cannot_hold(moot, unit, origin):
    assert recall(moot, *(origin + unit * part for part in normal(1000, 5))) > 0.95


@pytest.mark.parametrize("copies", [[900] + [1] * 599, [50] * 40, [500, 500]], ids=len)
def test_copies_of_rows_do_not_trap_a_search(moot, copies):
    x, queries = normal(len(copies), 6)
    assert recall(moot, np.repeat(x, copies, axis=0), queries) > 0.95


def test_many_equal_distances(moot):
    assert recall(moot, *(1.0 * (part > 0.5) for part in normal(2000, 16))) > 0.95


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_a_broad_search_gives_the_exact_rows_and_distances(moot, metric):
    files = [moot.write_csv(f"{seed}.csv", *blobs(300, seed=seed)) for seed in (0, 1)]
    require_as_exact(moot, *files, parameters={"metric": metric, "breadth": 200}, metric=metric)


@pytest.mark.parametrize("rows", [4, K + 1, 33, 45])
def test_very_few_rows_are_searched_exactly(moot, rows):
    training = moot.write_csv("few.csv", *blobs(rows, classes=2))
    require_as_exact(moot, training, moot.write_csv("new.csv", *blobs(20, classes=2, seed=1)))


def test_a_balanced_measure_gets_exact_neighbours(moot):
    files = [moot.write_csv(f"{seed}.csv", *blobs(200, seed=seed)) for seed in (0, 1)]
    require_as_exact(moot, *files, parameters={"breadth": 1, "links": 2}, balanced=True)


def test_rows_keep_their_weights(moot):
    files = [moot.write_csv(f"{seed}.csv", *blobs(200, seed=seed)) for seed in (0, 1)]
    require_as_exact(moot, *files, "--class-weight", "1=2.5", parameters={"breadth": 150})


def test_a_window_that_has_moved_is_searched_exactly(moot):
    data = moot.write_csv("data.csv", *blobs(400))
    exact, found = (
        Table(
            moot(
                *("stream", moot.write("s.json", local(name, type="ela", window=150)), data),
                *("--warmup", 100, "--explain", "-o", "-"),
            )
        ).numbers("confidence_")
        for name in ("nearest", "approximate")
    )
    np.testing.assert_allclose(found[1:], exact[1:], atol=1e-12)


@pytest.mark.parametrize(
    ("own", "asked"),
    [("euclidean", "manhattan"), ("euclidean", "mahalanobis"), ("cosine", "euclidean")],
)
def test_a_measure_with_another_metric_is_refused(moot, own, asked):
    system = moot.write("s.json", local({"type": "approximate", "metric": own}, metric=asked))
    message = moot.fails("fit", system, moot.write_csv("data.csv", *blobs(50)), "-o", "m")
    assert f"has the metric '{own}'" in message and f"asks for '{asked}'" in message


#: This misses many neighbours, so any change in the graph or in the path through it would show.
ROUGH = {"type": "approximate", "links": 2, "breadth": 1}


def test_answers_depend_on_neither_threads_nor_batches(moot):
    data = moot.write_csv("data.csv", *blobs(1500, 12))
    system = moot.write("s.json", local(ROUGH))
    tables = []
    for threads in 1, 3:
        moot("fit", system, data, "-o", "m", "--threads", threads)
        tables.append(Table(moot("predict", "m", data, "--explain", "--threads", threads)))
    assert tables[0].rows == tables[1].rows
    some = moot.write_csv("some.csv", *(part[::-37] for part in blobs(1500, 12)))
    assert Table(moot("predict", "m", some, "--explain")).rows == tables[0].rows[::-37]


def test_a_loaded_graph_answers_as_the_one_that_was_built(moot):
    x, y = blobs(1200, 12)
    for name, rows in {"all": slice(1200), "first": slice(1010), "rest": slice(1010, 1200)}.items():
        moot.write_csv(f"{name}.csv", x[rows], y[rows])
    system, shown = moot.write("s.json", local(ROUGH)), ["--explain", "-o", "-"]
    unbroken = Table(moot("stream", system, "all.csv", "--warmup", 1000, *shown))
    moot("stream", system, "first.csv", "--warmup", 1000, "--checkpoint", "c.moot")
    assert Table(moot("stream", "c.moot", "rest.csv", *shown)).rows == unbroken.rows[10:]


def test_damaged_links_are_refused_even_under_a_right_checksum(moot):
    rows = 200
    x, y = blobs(rows)
    data = moot.write_csv("data.csv", x, y)
    moot("fit", moot.write("s.json", local(ROUGH)), data, "-o", "m", *settings(scale="none"))
    model = (moot.folder / "m").read_bytes()
    # The state has the points, a flag, the rows in the order of their nodes, where each node's rows
    # start, the entry node, each node's top layer, and the lists.
    points = model.index(struct.pack("<Qd", x.size, x[0, 0])) + 8
    slots = points + x.nbytes + 1 + 8
    starts = slots + 4 * rows + 8
    entry = starts + 4 * (rows + 1)
    tops = entry + 4 + 8
    lists = tops + rows + 8
    top_layers = model[tops : tops + rows]
    lowest_node, word = top_layers.index(0), struct.Struct("<I").pack
    at = lists
    for _ in range(next(node for node, top in enumerate(top_layers) if top) + 1):
        at += 4 + 4 * struct.unpack_from("<I", model, at)[0]
    changes = {
        "a point that is no number": (points, struct.pack("<d", np.nan)),
        "a node for no row": (slots, word(rows)),
        "a node without rows": (starts + 4, word(0)),
        "an entry that is no node": (entry, word(rows)),
        "an entry below the top": (entry, word(lowest_node)),
        "a layer without a list": (tops + lowest_node, b"\1"),
        "a list beyond its room": (lists, word(5)),
        "a link to no node": (lists + 4, word(rows)),
        "a link to a node that is not in its layer": (at + 4, word(lowest_node)),
    }

    def changed(place, new):
        body = (model[:place] + new + model[place + len(new) :])[24:]
        return moot.write("changed", model[:12] + word(zlib.crc32(body)) + model[16:24] + body)

    assert moot("predict", changed(entry, b""), data) == moot("predict", "m", data)
    for name, change in changes.items():
        assert "saved state is damaged" in moot.fails("predict", changed(*change), data), name
