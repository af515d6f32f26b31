"""N-grams and the classifiers of sparse rows, against scikit-learn and on made-up rules."""

import json

import numpy as np
import pytest
from program import Table
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from texts import BLAME, PRAISE, counts, libsvm, reviews


def alone(classifier, **keys):
    return {"team": [{"classifier": classifier, **keys}], "aggregator": "mean"}


def text_file(moot, name, texts, labels):
    return moot.write_csv(name, [[text] for text in texts], labels, ["text", "class"])


def sparse_answers(moot, classifier, x, y, train):
    files = (
        moot.write("a.svm", libsvm(x[:train], y[:train])),
        moot.write("b.svm", libsvm(x[train:], y[train:])),
    )
    return moot.fit_predict(alone(classifier), *files).numbers("p_")


def accuracy(table, labels):
    return np.mean(np.array(table["prediction"]) == np.array(labels, str))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"letters": 0}, {"ngram_range": (1, 2)}),
        ({"words": 0}, {"ngram_range": (2, 5), "analyzer": "char_wb"}),
    ],
)
def test_ngrams_have_the_cosines_of_scikit_learns_tf_idf(moot, ours, theirs):
    """With all rows as its neighbours, a row's degree for a class is a sum of cosines."""
    texts = [f"{text} {text[:11].upper()}" for text in reviews(260)[0]]
    y = np.arange(260) % 20
    system = alone(
        {"type": "cosine_knn", "k": 200, "power": 1}, transforms=[{"type": "ngrams", **ours}]
    )
    texts = [" ".join(word for word in text.split() if len(word) > 2) for text in texts]
    files = text_file(moot, "a.csv", texts[:200], y[:200]), text_file(moot, "b.csv", texts, y)
    found = moot.fit_predict(system, *files).numbers("p_")
    x = TfidfVectorizer(sublinear_tf=True, min_df=2, **theirs).fit(texts[:200]).transform(texts)
    sums = (x @ x[:200].T) @ np.eye(20)[y[:200]]
    assert found == pytest.approx(normalize(sums, "l1"), abs=1e-5)


def test_multinomial_bayes_is_scikit_learns(moot):
    x, y = counts(500)
    seen = x[:400].getnnz(axis=0) > 0
    expected = MultinomialNB(alpha=0.5).fit(x[:400, seen], y[:400]).predict_proba(x[400:, seen])
    found = sparse_answers(moot, {"type": "multinomial_bayes", "smoothing": 0.5}, x, y, 400)
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("penalty", [1, 0.02])
def test_sparse_logistic_is_scikit_learns_at_a_given_penalty(moot, penalty):
    """Its intercept is the weight of a constant 0.5."""
    x, y = counts(700)
    x = normalize(x)
    extended = sparse.hstack([x, np.full((700, 1), 0.5)]).tocsr()
    peer = LogisticRegression(C=1 / penalty, fit_intercept=False, tol=1e-8, max_iter=2000)
    expected = peer.fit(extended[:500], y[:500]).predict_proba(extended[500:])
    found = sparse_answers(moot, {"type": "logistic", "penalty": penalty}, x, y, 500)
    assert found == pytest.approx(expected, abs=0.01)


def test_the_chosen_penalty_is_about_the_best_for_a_signal_and_for_noise(moot):
    x, y = counts(3000)
    for labels in y, np.random.default_rng(1).permutation(y):
        chosen, *fixed = (
            log_loss(labels[2000:], sparse_answers(moot, logistic, x, labels, 2000))
            for logistic in [
                "logistic",
                *({"type": "logistic", "penalty": p} for p in (9, 1, 0.1, 0.01)),
            ]
        )
        assert chosen < 1.05 * min(fixed)


@pytest.mark.parametrize(
    ("idle", "good", "bad", "blank"),
    [
        ("今天 快递 包装 商品 客服 颜色 价格", "满意", "退货", ""),
        ("วันนี้ สินค้า ราคา ขนาด เพื่อน ได้รับ รู้สึก", "พอใจ", "ผิดหวัง", ""),
        ("сегодня товар цена размер друг цвет курьер", "отлично", "ужасно", " "),
        ("heute Ware Preis Größe Freund Farbe Bote", "👍", "👎", " "),
    ],
)
def test_auto_learns_a_word_in_any_script_and_either_case(moot, idle, good, bad, blank):
    random = np.random.default_rng(0)
    y = random.integers(2, size=400)
    words = [[*random.choice(idle.split(), 6), (bad, good)[label]] for label in y]
    texts = [blank.join(random.permutation(row)) for row in words]
    training = text_file(moot, "a.csv", texts[:300], y[:300])
    queries = text_file(moot, "b.csv", [text.upper() for text in texts[300:]], y[300:])
    assert accuracy(moot.fit_predict("auto", training, queries), y[300:]) == 1


def test_auto_joins_text_with_the_other_columns(moot):
    """Half of the rows have no text, and there a category tells the class."""
    texts, y = reviews(1600)
    random = np.random.default_rng(1)
    rows = [
        ["", label[0] + "x", random.normal()] if r % 2 else [text, "any", random.normal()]
        for r, (text, label) in enumerate(zip(texts, y, strict=True))
    ]
    files = (
        moot.write_csv("a.csv", rows[:1200], y[:1200]),
        moot.write_csv("b.csv", rows[1200:], y[1200:]),
    )
    assert accuracy(moot.fit_predict("auto", *files), y[1200:]) > 0.99


def test_sentences_are_free_text_though_half_of_them_recur(moot):
    texts, y = reviews(300)
    column = moot.json("inspect", text_file(moot, "a.csv", texts * 2, [*y, *y]))["columns"][0]
    assert "categories" not in column and column["becomes"] == "64 components, 40 words"


@pytest.mark.parametrize("system", ["auto", "forest-elm", "gbdt"])
def test_members_and_measures_that_read_numbers_get_a_sparse_tables_directions(moot, system):
    x, y = counts(1500)
    files = (
        moot.write("a.svm", libsvm(x[:1200], y[:1200])),
        moot.write("b.svm", libsvm(x[1200:], y[1200:])),
    )
    assert accuracy(moot.fit_predict(system, *files), y[1200:]) > 0.6


def test_reasons_name_the_words_that_decided(moot):
    texts, y = reviews(500)
    moot("fit", "auto", text_file(moot, "a.csv", texts[:400], y[:400]), "-o", "m.moot")
    queries = text_file(moot, "b.csv", texts[400:], y[400:])
    table = Table(moot("predict", "m.moot", queries, "--reasons", 2))
    assert set(table["reason_1"]) == {"text"}
    for text, words in zip(texts[400:], table["words_1"], strict=True):
        assert words.split()[0] in set(text.split()) & {*PRAISE, *BLAME} and len(words.split()) <= 2


def test_a_stream_learns_words_that_came_after_its_warm_up_across_a_restart(moot):
    early, late = reviews(200), reviews(900, 1, ["grand", "neat"], ["shoddy", "useless"])
    texts, y = early[0] + late[0], [*early[1], *late[1]]
    whole = Table(
        moot(
            "stream", "stream-auto", text_file(moot, "a.csv", texts, y), "--warmup", 150, "-o", "-"
        )
    )
    assert np.mean(np.array(whole["prediction"][-300:]) == y[-300:]) > 0.95
    first = text_file(moot, "b.csv", texts[:600], y[:600])
    moot("stream", "stream-auto", first, "--warmup", 150, "--checkpoint", "c.moot")
    rest = Table(
        moot("stream", "c.moot", text_file(moot, "c.csv", texts[600:], y[600:]), "-o", "-")
    )
    assert (rest.numbers("p_") == whole.numbers("p_")[-500:]).all()


@pytest.mark.parametrize(
    "classifier", [{"type": "logistic", "rate": 1}, {"type": "multinomial_bayes", "online": True}]
)
def test_a_stream_learns_indices_and_a_class_that_came_after_its_warm_up(moot, classifier):
    lines = [f"{r % 2} {5000 + r % 2}:1 {9000 + r % 7}:1" for r in range(60)]
    lines += [f"{r % 3} {70_000 + r % 3}:1 {9000 + r % 7}:1" for r in range(300)]
    system, rows = moot.write("s.json", alone(classifier)), moot.write("a.svm", "\n".join(lines))
    table = Table(moot("stream", system, rows, "--warmup", 50, "-o", "-"))
    assert table["prediction"][-90:] == [line[0] for line in lines[-90:]]


def test_a_checkpoint_with_sparse_rows_that_wait_for_labels_is_the_same_each_time(moot):
    rows = moot.write("a.svm", libsvm(*counts(300)))
    for name in "ab":
        moot("stream", "stream-auto", rows, "--warmup", 100, "--delay", 20, "--checkpoint", name)
    assert (moot.folder / "a").read_bytes() == (moot.folder / "b").read_bytes()


def test_a_sparse_model_reads_the_same_rows_from_any_format(moot):
    x, y = counts(300)
    moot(
        "fit", moot.write("s.json", alone("logistic")), moot.write("a.svm", libsvm(x, y)), "-o", "m"
    )
    cells = [" ".join(reversed(line.split()[1:])) for line in libsvm(x, y).splitlines()]
    objects = "".join(json.dumps({"x1:sparse": cell}) + "\n" for cell in cells)
    table = moot.write_csv("a.csv", [[cell] for cell in cells], y, ["x1:sparse", "class"])
    expected = moot("predict", "m", "a.svm")
    assert moot("predict", "m", moot.write("a.jsonl", objects)) == expected
    assert moot("predict", "m", table) == expected
    moot("fit", "s.json", table, "-o", "again")
    assert moot("predict", "again", table) == expected
    bad = moot.write("b.jsonl", objects + '{"x1:sparse": "4:1 seven"}\n')
    message = moot.fails("predict", "m", bad)
    assert "b.jsonl" in message and "301" in message and "found 'seven'" in message


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1 4000:1 4000:2", "the index 4000 comes twice"),
        ("1 4000:many", "expected index:value, found '4000:many'"),
        ("1 4294967296:1", "past the limit of 4294967295"),
    ],
)
def test_a_bad_sparse_row_is_refused_with_its_line(moot, row, cause):
    rows = moot.write("a.svm", libsvm(*counts(50)) + row + "\n")
    message = moot.fails("fit", "auto", rows, "-o", "m")
    assert "a.svm" in message and "51" in message and cause in message


def test_a_model_is_as_small_for_vast_indices_and_values_as_for_plain_ones(moot):
    system, sizes = moot.write("s.json", alone("logistic")), []
    for index, value in (2000, "1"), (4_000_000_000, "1e300"):
        rows = "".join(f"{r % 2} {index + r % 2}:{value} {index + 2 + r}:1\n" for r in range(200))
        assert (
            accuracy(moot.fit_predict(system, *[moot.write("a.svm", rows)] * 2), [0, 1] * 100) == 1
        )
        sizes.append((moot.folder / "model.moot").stat().st_size)
    assert sizes[1] < 2 * sizes[0]


def test_auto_beats_tf_idf_and_logistic_regression_on_public_texts(moot, public_data):
    peers, ratios = Table((public_data / "text/peers.csv").read_text()), []
    for name, theirs in zip(peers["table"], peers["words_and_letters_log_loss"], strict=True):
        moot("fit", "auto", public_data / f"text/{name}-train.csv", "-o", "m.moot")
        scores = moot.json("evaluate", "m.moot", public_data / f"text/{name}-test.csv")
        ratios.append(scores["results"][0]["log_loss"] / float(theirs))
    assert np.exp(np.log(ratios).mean()) <= 0.97 and max(ratios) <= 1.03


def test_drift_tells_other_words_and_indices_from_the_same(moot):
    system, (x, y) = moot.write("s.json", alone("logistic")), counts(2000)
    texts, labels = reviews(2000)
    backwards = [text[::-1] for text in texts[1000:]]
    moved = sparse.hstack([np.zeros((1000, 1)), x[1000:]]).tocsr()
    forms = [
        [
            text_file(moot, f"{i}.csv", t, labels[:1000])
            for i, t in enumerate([texts[:1000], texts[1000:], backwards])
        ],
        [
            moot.write(f"{i}.svm", libsvm(m, y[:1000]))
            for i, m in enumerate([x[:1000], x[1000:], moved])
        ],
    ]
    for training, *later in forms:
        moot("fit", system, training, "-o", "m")
        assert [moot.json("drift", "m", rows)["columns"][0]["shifted"] for rows in later] == [
            False,
            True,
        ]


def test_a_model_that_counts_from_one_refuses_the_index_zero(moot):
    moot(
        "fit",
        moot.write("s.json", alone("logistic")),
        moot.write("a.svm", libsvm(*counts(50))),
        "-o",
        "m",
    )
    assert "count from 1" in moot.fails("predict", "m", moot.write("b.svm", "1 0:1 4:1\n"))


def test_measurements_are_no_text_to_auto(moot):
    sizes = np.random.default_rng(0).uniform(1, 9, 300)
    rows = text_file(
        moot, "a.csv", [f"{size:.3f} cm" for size in sizes], (abs(sizes - 5) < 2).astype(int)
    )
    assert accuracy(moot.fit_predict("auto", rows, rows), (abs(sizes - 5) < 2).astype(int)) > 0.97


def test_members_on_random_subspaces_differ_on_a_sparse_table(moot):
    rows = moot.write("a.svm", libsvm(*counts(300)))
    votes = moot.fit_predict("qda-mean", rows, rows).numbers("vote_")
    assert len(np.unique(votes, axis=1).T) == 20


def test_no_label_leaks_into_the_evidence_of_sparse_noise(moot):
    x, y = counts(1500, classes=2)
    y = np.random.default_rng(1).permutation(y)
    found = sparse_answers(moot, {"type": "gbdt", "trees": 10, "patience": 0}, x, y, 750)
    assert log_loss(y[750:], found) < np.log(2) + 0.03


@pytest.mark.parametrize("start", [0, 1])
def test_a_file_that_counts_from_the_other_start_is_refused_without_an_index_zero(moot, start):
    x, y = counts(2000)
    training = "1 0:1\n" * (start == 0) + libsvm(x[:1000], y[:1000])
    moot("fit", moot.write("s.json", alone("logistic")), moot.write("a.svm", training), "-o", "m")
    moot("predict", "m", moot.write("b.svm", libsvm(x[1000:], y[1000:])))
    moved = x[1000:, 1:] if start == 1 else sparse.hstack([np.zeros((1000, 1)), x[1000:]]).tocsr()
    moved = moved[moved[:, 0].toarray().ravel() == 0]
    message = moot.fails("predict", "m", moot.write("c.svm", libsvm(moved, y[: moved.shape[0]])))
    assert f"may count from {1 - start}" in message
