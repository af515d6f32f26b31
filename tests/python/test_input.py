"""The forms that X and y may take, and those that they may not."""

import tracemalloc

import numpy as np
import pytest
from optional import need
from program import Table

import moot


def unaligned(X):
    room = np.zeros(X.nbytes + 1, np.uint8)[1:].view(np.float64).reshape(X.shape)
    room[:] = X
    return room


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "backwards": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "lists": np.ndarray.tolist,
    **{
        str(dtype): lambda X, dtype=dtype: X.astype(dtype)
        for dtype in [">f8", "f2", "f4", "longdouble", "i1", "u8", "object", "U8", "S8"]
    },
}


@pytest.mark.parametrize("extra", ["code", "long code", "day", "single"])
def test_one_row_gets_the_answer_that_it_gets_among_others(frame, extra):
    pandas = need("pandas")
    X, y = frame.drop(columns="paid"), frame["paid"]
    level = np.arange(len(X)) % 3 + (y == "yes")
    X[extra] = {
        "code": pandas.Categorical(level),
        "long code": 2**60 + level,
        "day": pandas.to_datetime(level, unit="D"),
        "single": (level / 10).astype(np.float32),
    }[extra]
    for columns in X, X.drop(columns="member"):
        model = moot.Classifier("qda-elm").fit(columns, y)
        expected = model.predict_proba(columns[:60])
        for r, answer in enumerate(expected):
            row = columns[r : r + 1]
            assert (model.predict_proba(row) == answer).all()
            assert (model.predict_proba(row.to_numpy(object).tolist()) == answer).all()


@pytest.mark.parametrize("form", FORMS)
def test_every_order_and_dtype_gives_the_same_answer(data, form):
    X, y = np.round(5 * (data[0] - data[0].min())), data[1]
    model = moot.Classifier("qda-elm").fit(X, y)
    other = FORMS[form](X)
    assert (model.predict_proba(other) == model.predict_proba(X)).all()
    assert (
        moot.Classifier("qda-elm").fit(other, y).predict_proba(X) == model.predict_proba(X)
    ).all()


def test_a_row_alone_gets_the_answer_that_it_gets_in_a_batch(data):
    X = np.tile(data[0], (4, 1))
    model = moot.Classifier("forest-elm").fit(*data)
    alone = np.vstack([model.predict_proba(X[i : i + 1]) for i in range(len(X))])
    assert (alone == model.predict_proba(X)).all()
    assert model.predict_proba(X[:0]).shape == (0, 3)


def test_contiguous_doubles_are_not_copied():
    X = np.random.default_rng(0).normal(size=(20_000, 50))
    model = moot.Classifier("qda-mean").fit(X[:200], X[:200, 0] > 0)
    tracemalloc.start()
    model.predict_proba(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10


def test_masked_cells_and_none_are_missing(data):
    X, y = data
    holes = np.random.default_rng(0).random(X.shape) < 0.1
    model = moot.Classifier("qda-elm").fit(X, y)
    expected = model.predict_proba(np.where(holes, np.nan, X))
    assert (model.predict_proba(np.ma.array(X, mask=holes)) == expected).all()
    assert (model.predict_proba(np.where(holes, None, X)) == expected).all()


def test_a_frame_is_read_as_its_csv_file_is(frame, cli):
    frame.to_csv(cli.folder / "data.csv", index=False)
    expected = cli.fit_predict("forest-elm", "data.csv", "data.csv").numbers("p_")
    model = moot.Classifier("forest-elm").fit(frame.drop(columns="paid"), frame["paid"])
    assert list(model.feature_names_in_) == list(frame.columns[:-1])
    # In another order, and with the target.
    assert (model.predict_proba(frame[frame.columns[::-1]]) == expected).all()
    assert (moot.Classifier.load(cli.folder / "model.moot").predict_proba(frame) == expected).all()
    model.save(cli.folder / "python.moot")
    assert (Table(cli("predict", "python.moot", "data.csv")).numbers("p_") == expected).all()


def test_categories_match_by_value_not_by_code():
    pandas = need("pandas")
    codes = np.tile([10, 20, 30], 30)
    X = pandas.DataFrame({"code": pandas.Categorical(codes)})
    model = moot.Classifier("forest-mean").fit(X, codes == 20)
    reordered = pandas.Categorical([20, 30], categories=[30, 20])
    assert list(model.predict(pandas.DataFrame({"code": reordered}))) == [True, False]
    assert list(model.predict(pandas.DataFrame({"code": [20.0, 30.0, None]}))[:2]) == [True, False]
    with pytest.warns(moot.MootWarning, match="column 'code' has a category unseen in training"):
        model.predict(pandas.DataFrame({"code": [40]}))


def test_dates_are_instants_whatever_their_unit_and_zone():
    pandas = need("pandas")
    when = pandas.Series(pandas.date_range("2020-01-01", periods=60, freq="h", tz="UTC"))
    late = np.arange(60) >= 30
    model = moot.Classifier("qda-mean").fit(pandas.DataFrame({"when": when}), late)
    moved = when.dt.tz_convert("Asia/Tokyo")
    if hasattr(moved.dt, "as_unit"):  # Before version 2, pandas has only nanoseconds.
        moved = moved.dt.as_unit("s")
    assert (model.predict(pandas.DataFrame({"when": moved})) == late).all()


def test_an_identifier_is_left_out_with_a_warning(frame):
    X = frame.drop(columns="paid")
    with pytest.warns(moot.MootWarning, match="'name' is left out") as caught:
        model = moot.Classifier("qda-mean").fit(
            X.assign(name=X.index.map("n{}".format)), frame["paid"]
        )
    assert caught[0].filename == __file__
    plain = moot.Classifier("qda-mean").fit(X, frame["paid"])
    assert (model.predict_proba(X) == plain.predict_proba(X)).all()


def test_classes_are_in_numpys_order_where_the_library_has_another(data):
    X, y = data
    renamed = np.array([{"ash": "10", "elm": "100", "pine": "9"}[label] for label in y])
    model = moot.Classifier("qda-mean").fit(X, renamed)
    assert list(model.classes_) == ["10", "100", "9"]
    expected = moot.Classifier("qda-mean").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.zeros(6), "Reshape your data"),
        (np.zeros((2, 6, 1)), r"shape is \(2, 6, 1\)"),
        (np.zeros((2, 5)), "X has 5 features"),
        (np.zeros((2, 7)), "X has 7 features"),
        (np.zeros((2, 6), complex), "Complex data"),
        ([[1, 2, 3, 4, "five", 6]], "'x5' must hold numbers"),
        (None, "Reshape your data"),
    ],
)
def test_wrong_rows_are_refused(data, X, message):
    with pytest.raises((moot.Error, TypeError), match=message):
        moot.Classifier("qda-mean").fit(*data).predict(X)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", "b", "a"], "X has 4 rows"),
        (["a", "b", None, "a"], "missing .* in row 3"),
        (["a", "b", float("nan"), "a"], "missing .* in row 3"),
        (["a", "b", "", "a"], "cannot be empty"),
        (["a", 1, "a", 1], "strings and numbers"),
        ([0.5, 0.25, 0.5, 0.25], "continuous"),
        (["a", "a", "a", "a"], "two classes"),
    ],
)
def test_wrong_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        moot.Classifier("qda-mean").fit(np.eye(4), y)


def test_wrong_frames_are_refused(frame):
    X = frame.drop(columns="paid")
    model = moot.Classifier("qda-mean").fit(X, frame["paid"])
    with pytest.raises(moot.Error, match="lacks the columns plan"):
        model.predict(X.drop(columns="plan"))
    with pytest.raises(moot.Error, match="two columns named 'income'"):
        model.predict(X.rename(columns={"plan": "income"}))
