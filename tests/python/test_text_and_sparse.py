"""SciPy's matrices, `svd` and `embed`, against scikit-learn and the encoder's own tools."""

import json
import pickle
import shutil

import numpy as np
import pytest
from encoders import write_tiny_encoder
from optional import lacking, need, need_onnx_plugin
from program import Table
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import normalize
from texts import BLAME, PRAISE, counts, libsvm, reviews

import moot

LOGISTIC = {"team": [{"classifier": "logistic"}], "aggregator": "mean"}


def features_made(transforms, X, y):
    """What a member behind these transforms is fitted on."""
    seen = []

    class Watcher(moot.plugin.Classifier):
        def fit(self, X, y, weights):
            seen.append(np.array(X))

        def predict(self, X):
            return np.ones((len(X), 2))

    entry = {"classifier": Watcher, "transforms": transforms}
    moot.Classifier({"team": [entry], "aggregator": "mean"}).fit(X, y)
    return seen[-1]


def test_a_wide_matrix_gives_the_model_of_its_libsvm_file(cli):
    x, y = counts(400)
    x = sparse.hstack([np.ones((400, 1)), x]).tocsr()
    dump_svmlight_file(x, y, str(cli.folder / "a.svm"))
    expected = cli.fit_predict(LOGISTIC, "a.svm", "a.svm").numbers("p_")
    for form in sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix:
        model = moot.Classifier(LOGISTIC).fit(form(x), y)
        assert np.array_equal(model.predict_proba(form(x)), expected)
    assert model.n_features_in_ == 5001
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(x[:3].toarray()), expected[:3]
    )
    model.save(cli.folder / "python.moot")
    assert np.array_equal(Table(cli("predict", "python.moot", "a.svm")).numbers("p_"), expected)
    assert "may count from 1" in cli.fails("predict", "python.moot", cli.write("b.svm", "0 4:1\n"))
    for fitted in model, moot.Classifier.load(cli.folder / "python.moot"):
        with pytest.raises(moot.BadInput, match="5000 features, but the model has 5001"):
            fitted.predict(x[:, 1:])
        assert getattr(fitted, "n_features_in_", 5001) == 5001
    with pytest.raises(TypeError, match="row is a dict from column to cell, not csr_matrix"):
        moot.Stream(model).predict_proba_one(x[0])


def test_a_model_of_a_file_that_counts_from_one_reads_the_matrix_of_that_file(cli):
    x, y = counts(300)
    rows = cli.write("a.svm", libsvm(x, y))
    expected = cli.fit_predict(LOGISTIC, rows, rows).numbers("p_")
    assert np.array_equal(
        moot.Classifier.load(cli.folder / "model.moot").predict_proba(x[:, 1:]), expected
    )


def test_a_matrix_far_too_large_to_be_dense_is_fitted_and_compared():
    need("pandas")
    x, y = counts(900, columns=2_000_000_000)
    assert cross_val_score(moot.Classifier(LOGISTIC), x, y, cv=3).mean() > 0.5
    assert moot.compare([LOGISTIC, "gbdt"], (x, y), folds=2)["error"].max() < 0.6


def test_a_member_in_python_gets_a_wide_matrix_with_all_its_columns():
    x, y = counts(200)
    model = moot.Classifier({"team": [GaussianNB()], "aggregator": "mean"}).fit(x, y)
    assert model.predict_proba(x) == pytest.approx(
        GaussianNB().fit(x.toarray(), y).predict_proba(x.toarray())
    )


def test_svd_keeps_as_much_as_the_exact_decomposition():
    pandas = need("pandas")
    x, y = counts(600, classes=2)
    x = normalize(x)
    cells = [line.partition(" ")[2] for line in libsvm(x, y).splitlines()]
    found = features_made(
        [{"type": "svd", "components": 16}], pandas.DataFrame({"a:sparse": cells}), y
    )
    left, values, _ = np.linalg.svd(x.toarray(), full_matrices=False)
    assert 0.95 < np.sum(found**2) / np.sum(values[:16] ** 2) < 1 + 1e-6
    assert np.abs(found[:, 0]) == pytest.approx(np.abs(left[:, 0]) * values[0], abs=1e-3)
    products = found.T @ found
    assert products == pytest.approx(np.diag(np.diag(products)), abs=1e-4)


def test_reasons_have_words_for_text_and_none_for_numbers():
    pandas = need("pandas")
    texts, y = reviews(300)
    X = pandas.DataFrame({"text": texts, "noise": np.random.default_rng(0).normal(size=300)})
    reasons = moot.Classifier(LOGISTIC).fit(X, y).reasons(X[:40], 2)
    assert {words.split()[0] for words in reasons["words_1"]} <= {*PRAISE, *BLAME}
    assert set(reasons["reason_2"]) == {"noise"} and set(reasons["words_2"]) == {""}


AWKWARD = [
    "Crème brûlée, ÅNGSTRÖM and İstanbul!",
    "don't\tstop...\u00a0(now)\u2014e-mail: a_b@c.de $5.50",
    "今天的快递 很好 ひらがな カタカナ 한국어",
    "ΟΔΟΣ Straße ﬁne 👍 zero\u200bwidth soft\u00adhyphen \x07bell",
    "a [MASK] in [sep] the[SEP]text",
    "x" * 101 + " pneumonoultramicroscopic",
    "very long " * 300,
]


def test_embed_gives_the_vectors_of_the_reference_tokenizer_and_runtime():
    need_onnx_plugin()
    pandas, hub = need("pandas"), need("huggingface_hub")
    try:
        files = ["tokenizer.json", "onnx/model.onnx"]
        paths = [hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", name) for name in files]
    except OSError:
        lacking("the encoder Xenova/all-MiniLM-L6-v2 from Hugging Face")
    tokenizers = need("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(paths[0]).compile()
    limits = {"padding": None, "truncation": tokenizers.Truncation(max_length=256)}
    session = need("onnxruntime").InferenceSession(paths[1])
    texts, expected = AWKWARD + reviews(40)[0], []
    for text in texts:
        ids = np.array([tokenizer.encode(text, **limits).ids])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        expected.append(session.run(None, feed)[0][0].mean(axis=0))
    embed = {"type": "embed", "folder": paths[0].removesuffix("tokenizer.json")}
    found = features_made([embed], pandas.DataFrame({"text": texts}), np.arange(len(texts)) % 2)
    assert found == pytest.approx(normalize(expected), abs=1e-5)


def test_a_model_holds_its_encoder_and_another_tokenizer_is_refused(cli):
    need_onnx_plugin()
    need("onnx")
    write_tiny_encoder(cli.folder / "encoder", PRAISE + BLAME)
    texts, y = reviews(200)
    rows = cli.write_csv("a.csv", [[text] for text in texts], y)
    entry = {"classifier": "knn", "transforms": [{"type": "embed", "folder": "encoder"}]}
    cli("fit", cli.write("s.json", {"team": [entry], "aggregator": "mean"}), rows, "-o", "m")
    description = json.loads((cli.folder / "encoder/tokenizer.json").read_text())
    description["model"]["type"] = "Unigram"
    cli.write("encoder/tokenizer.json", description)
    assert "must be BERT's WordPiece" in cli.fails("fit", "s.json", rows, "-o", "other")
    shutil.rmtree(cli.folder / "encoder")
    assert "no file encoder/onnx/model.onnx" in cli.fails("fit", "s.json", rows, "-o", "other")
    assert Table(cli("predict", "m", rows))["prediction"] == list(y)


def test_embed_reads_short_texts_that_recur_as_categories(tmp_path):
    need_onnx_plugin()
    need("onnx")
    write_tiny_encoder(tmp_path / "encoder", PRAISE + BLAME)
    texts = [f"{word} {number}" for word in PRAISE + BLAME for number in range(8)] * 5
    X, y = need("pandas").DataFrame({"text": texts}), np.repeat([0, 1], 24).tolist() * 5
    entry = {
        "classifier": "knn",
        "transforms": [{"type": "embed", "folder": f"{tmp_path}/encoder"}],
    }
    model = moot.Classifier({"team": [entry], "aggregator": "mean"}).fit(X, y)
    with pytest.warns(match="unseen"):
        assert model.score(X + "00", y) == 1
