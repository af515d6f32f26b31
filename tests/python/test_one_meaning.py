"""A value means the same in a frame, a file, an array, a dict and an Arrow table."""

import datetime
import decimal

import numpy as np
import pytest
from optional import need, need_parquet_module
from program import Table
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import moot

pandas = need("pandas")
pytestmark = pytest.mark.filterwarnings("ignore::moot.MootWarning")

ROWS = 120
SYSTEM = {"team": [{"classifier": "lda"}, {"classifier": "tree"}], "aggregator": "mean"}


def moments(random):
    return pandas.Timestamp("2021-01-01") + pandas.to_timedelta(
        random.integers(0, 10**14, ROWS), "us"
    )


def one_of(*values, dtype=None):
    return lambda random: pandas.Series(
        [values[i] for i in random.integers(0, len(values), ROWS)], dtype=dtype
    )


# Each makes a column that is read alike from a frame and from the file that it writes.
COLUMNS = {
    "reals": lambda random: random.normal(size=ROWS),
    "whole": lambda random: pandas.array(random.integers(0, 9, ROWS), dtype="Int64"),
    "flags": one_of(True, False),
    "spelled flags": one_of("TRUE", "FALSE", "True"),
    "words": one_of("Zürich", "oslo", "Oslo", "a, b", 'say "hi"'),
    "written numbers": lambda random: [f"{x:.2f}" for x in random.normal(size=ROWS)],
    "money": lambda random: [f"${x:,.2f}" for x in random.uniform(0, 5000, ROWS)],
    "capped": one_of(*map(str, range(1, 20)), ">20"),
    "long codes": one_of(*range(1234567890123456780, 1234567890123456784), dtype="Int64"),
    "decimals": lambda random: [
        decimal.Decimal(int(x)) / 100 for x in random.integers(0, 999, ROWS)
    ],
    "moments": moments,
    "zoned": lambda random: moments(random).tz_localize("UTC").tz_convert("America/New_York"),
    "days": lambda random: moments(random).date,
    "times": lambda random: moments(random).time,
    "day first": lambda random: moments(random).strftime("%d/%m/%Y"),
    "lengths": lambda random: [f"{x:.1f} cm" for x in random.uniform(0, 900, ROWS)],
    "notes": lambda random: [" ".join(random.choice(list("abcdefgh"), 5)) for _ in range(ROWS)],
}
# These hold what a file cannot show without flags, so only a model from the frame knows them.
DECLARED = {
    "regions": one_of("NA", "EU", "null"),
    "padded regions": one_of("NA ", "EU ", "ASIA "),
    "postcodes": one_of("00731", "01420", "20001"),
    "codes": one_of(1, 2, 30, dtype="category"),
    "versions": one_of("4.1", "4.10", "4.2", dtype="category"),
}
LABELS = [
    ["no", "yes"],
    [True, False],
    [3, -1, 10],
    [1.0, 2.0],
    ["0", "1"],
    ["4.1", "4.10"],
    ["NA", "EU"],
    ["01", "+"],
]


def generated(seed, makers):
    random = np.random.default_rng(seed)
    names = random.choice(list(makers), 4, replace=False).tolist()
    X = pandas.DataFrame({name: makers[name](random) for name in names})
    for name in names[:2]:
        X[name] = X[name].mask(random.random(ROWS) < 0.08)
    return X.assign(last=random.normal(size=ROWS)), random


@pytest.mark.parametrize("seed", range(40))
def test_a_model_from_a_frame_answers_its_file_alike(cli, seed):
    X, random = generated(seed, COLUMNS | DECLARED)
    y = random.choice(LABELS[seed % len(LABELS)], ROWS)
    model = moot.Classifier(SYSTEM).fit(X[:80], y[:80])
    model.save(cli.folder / "m")
    X.iloc[:, ::-1].to_csv(cli.folder / "new.csv", index=False)
    served = Table(cli("predict", "m", "new.csv"))
    assert np.array_equal(served.numbers("p_"), model.explain(X).filter(like="p_").to_numpy())
    before, after = model.predict(X), moot.Classifier.load(cli.folder / "m").predict(X)
    assert before.dtype.kind == after.dtype.kind == y.dtype.kind
    assert np.array_equal(before, after)
    if y.dtype.kind == "U":
        assert served["prediction"] == before.tolist()


@pytest.mark.parametrize("seed", range(40))
def test_a_model_from_a_file_is_the_model_from_its_frame(cli, seed):
    X, random = generated(seed, COLUMNS)
    y = random.choice(LABELS[seed % 3], ROWS)
    X.assign(y=y).to_csv(cli.folder / "a.csv", index=False)
    cli("fit", cli.write("s.json", SYSTEM), "a.csv", "-o", "m")
    served = Table(cli("predict", "m", "a.csv")).numbers("p_")
    loaded = moot.Classifier.load(cli.folder / "m")
    assert np.array_equal(loaded.predict_proba(X), served)
    assert np.array_equal(
        loaded.predict_proba(pandas.read_csv(cli.folder / "a.csv", dtype=str)), served
    )
    assert np.array_equal(moot.Classifier(SYSTEM).fit(X, y).predict_proba(X), served)
    stream = moot.Stream(loaded)
    one_by_one = [list(stream.predict_proba_one(row).values()) for row in X.to_dict("records")]
    assert np.array_equal(one_by_one, served)


@pytest.mark.parametrize("seed", range(20))
def test_arrow_tables_are_read_as_frames_are(seed):
    pyarrow, polars = need("pyarrow"), need("polars")
    X, random = generated(seed, COLUMNS | DECLARED)
    y = random.choice(["a", "b"], ROWS)
    model = moot.Classifier(SYSTEM).fit(X[20:], y[20:])
    table = pyarrow.Table.from_pandas(X)
    in_parts = pyarrow.concat_tables([table[20:51], table[51:]])
    for rows in [in_parts] if "codes" in X else [in_parts, polars.from_arrow(table)[20:]]:
        assert np.array_equal(model.predict_proba(rows), model.predict_proba(X[20:]))
        assert np.array_equal(
            moot.Classifier(SYSTEM).fit(rows, y[20:]).predict_proba(X), model.predict_proba(X)
        )


@pytest.mark.parametrize("seed", range(10))
def test_parquet_in_and_out(cli, seed):
    need_parquet_module()
    need("pyarrow")
    X, random = generated(seed, COLUMNS)
    y = random.choice(LABELS[seed % 3], ROWS)
    X.assign(y=y).set_index(random.permutation(ROWS)).to_parquet(
        cli.folder / "a.parquet", row_group_size=50
    )
    cli("fit", cli.write("s.json", SYSTEM), "a.parquet", "-o", "m")
    cli("predict", "m", "a.parquet", "-o", "out.parquet")
    written, model = (
        pandas.read_parquet(cli.folder / "out.parquet"),
        moot.Classifier(SYSTEM).fit(X, y),
    )
    assert np.array_equal(written.filter(like="p_"), model.predict_proba(X))
    assert written["prediction"].tolist() == model.predict(X).tolist()
    whole = (cli.folder / "a.parquet").read_bytes()
    assert "cannot read it as Parquet" in cli.fails("inspect", cli.write("cut.parquet", whole[:-9]))


def test_true_is_one_in_features_and_labels():
    flags = np.random.default_rng(0).random(ROWS) < 0.5
    forms = [
        flags,
        flags * 1,
        flags * 1.0,
        np.where(flags, "TRUE", "FALSE"),
        np.where(flags, "1", "0"),
    ]
    for trained in forms:
        model = moot.Classifier(SYSTEM).fit(pandas.DataFrame({"a": trained}), flags)
        for asked in forms:
            assert model.score(pandas.DataFrame({"a": asked}), flags) == 1
    table = pandas.DataFrame({"a": flags, "y": flags})
    assert moot.compare(SYSTEM, table, test=table * 1)["error"][0] == 0


@pytest.mark.parametrize(
    "names",
    [
        [2021, 2022, 5],
        [2, 0, 1],
        [("a", 1), ("a", 2), ("b", 1)],
        [0.5, 1.5, 2.5],
        pandas.date_range("2021", periods=3),
    ],
    ids=str,
)
def test_columns_match_by_name_whatever_its_type(cli, data, names):
    X, y = pandas.DataFrame(data[0][:, :3], columns=names), data[1]
    model = moot.Classifier(SYSTEM).fit(X, y)
    model.save(cli.folder / "m")
    for each in (model, moot.Classifier.load(cli.folder / "m")):
        assert np.array_equal(
            each.predict_proba(X.iloc[:, ::-1]), model.predict_proba(X.to_numpy())
        )


def test_a_frame_made_from_an_array_matches_its_file(cli, data):
    X = pandas.DataFrame(data[0])
    model = moot.Classifier(SYSTEM).fit(X, data[1])
    model.save(cli.folder / "m")
    X.to_csv(cli.folder / "a.csv", index=False)
    assert np.array_equal(Table(cli("predict", "m", "a.csv")).numbers("p_"), model.predict_proba(X))


def test_a_sparse_matrix_is_its_dense_form(data):
    X, y = np.where(np.abs(data[0]) > 1, data[0], 0), data[1]
    expected = moot.Classifier(SYSTEM).fit(X, y).predict_proba(X)
    for form in (sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix):
        assert np.array_equal(
            moot.Classifier(SYSTEM).fit(form(X), y).predict_proba(form(X)), expected
        )
    in_python = {"team": [LogisticRegression()], "aggregator": "mean"}
    with pytest.raises(moot.BadInput, match="needs it dense"):
        moot.Classifier(in_python).fit(sparse.csr_matrix((20_000, 100_000)), [0, 1] * 10_000)


def test_an_open_order_of_day_and_month_is_named_and_can_be_given():
    days = [datetime.date(2021, 1 + i % 12, 1 + i % 11) for i in range(ROWS)] * 2
    X, y = (
        pandas.DataFrame({"day": [f"{day:%d/%m/%Y}" for day in days]}),
        [day.month > 6 for day in days],
    )
    with pytest.warns(moot.MootWarning, match="date_order='dmy'"):
        moot.Classifier(SYSTEM).fit(X, y)
    model = moot.Classifier(SYSTEM, date_order="dmy").fit(X, y)
    assert model.score(pandas.DataFrame({"day": days}), y) == 1


def test_weights_are_those_of_the_program(cli, data):
    X, y = data
    weights = np.random.default_rng(0).uniform(0, 4, len(y))
    table = pandas.DataFrame(X).add_prefix("c").assign(w=weights, y=y)
    table.to_csv(cli.folder / "a.csv", index=False)
    flags = ["--row-weight", "w", "--class-weight", "ash=3"]
    model = moot.Classifier("qda-elm", class_weight={"ash": 3}).fit(X, y, sample_weight=weights)
    assert np.array_equal(
        cli.fit_predict("qda-elm", "a.csv", "a.csv", *flags).numbers("p_"), model.predict_proba(X)
    )
    expected = cli.json("compare", "qda-elm", "--data", "a.csv", *flags)["results"][0]["log_loss"]
    for source, given in ((table, "w"), ((X, y), weights), (cli.folder / "a.csv", "w")):
        assert (
            moot.compare("qda-elm", source, sample_weight=given, class_weight={"ash": 3})[
                "log_loss"
            ][0]
            == expected
        )
    with pytest.warns(moot.MootWarning, match="look like weights"):
        moot.Classifier(SYSTEM).fit(X, y, weights)


def test_a_stream_remembers_the_type_of_its_labels(tmp_path):
    stream = moot.Stream(warmup=20)
    for i in range(40):
        stream.learn_one({"a": i % 2 + i / 100}, ["4.1", "4.10"][i % 2])
    stream.save(tmp_path / "m")
    assert moot.Stream.load(tmp_path / "m").predict_one({"a": 1.2}) == "4.10"


THREE = list("abc") * 40


def fitted_on(column, labels=THREE):
    return moot.Classifier("forest-mean").fit(pandas.DataFrame({"v": column}), labels)


def test_a_missing_marker_holds_for_numbers_in_any_form(cli):
    pandas.DataFrame({"v": [1.5, 5, -999] * 40, "y": THREE}).to_csv(cli.folder / "t", index=False)
    assert cli.json("inspect", "t", "--missing", "-999")["columns"][0]["missing"] == 40
    cli("fit", "forest-mean", "t", "--missing", "-999", "-o", "m")
    model = moot.Classifier.load(cli.folder / "m")
    assert model.predict(np.array([[-999.0], [np.nan], [-998.0]])).tolist() == ["c", "c", "a"]


def test_numbers_given_for_dates_are_read_as_in_a_file():
    model = fitted_on(pandas.date_range("2021-01-01", periods=120, freq="3D"), sorted(THREE))
    days = pandas.to_datetime(["2021-02-14", "2021-06-14", "2021-10-14"])
    seconds = (days - pandas.Timestamp(0)).total_seconds()
    for digits in ([20210214, 20210614, 20211014], seconds, seconds * 1000):
        assert model.predict(pandas.DataFrame({"v": digits})).tolist() == list("abc")
        assert [moot.Stream(model).predict_one({"v": cell}) for cell in digits] == list("abc")
    assert model.predict(pandas.DataFrame({"v": [44241, 44361, 44483]})).tolist() == list("abc")
    with pytest.raises(ValueError, match="94241.* is not a date"):
        model.predict(pandas.DataFrame({"v": [94241]}))


def test_shuffled_default_names_are_a_header(cli):
    X = pandas.DataFrame(np.c_[np.arange(120) % 3, np.random.default_rng(0).random((120, 2))])
    moot.Classifier("forest-mean").fit(X, THREE).save(cli.folder / "m")
    X[[2, 1, 0]][:3].to_csv(cli.folder / "new.csv", index=False)
    assert Table(cli("predict", "m", "new.csv"))["prediction"] == list("abc")


def test_a_stream_takes_durations_inner_dicts_and_long_codes():
    hours = pandas.to_timedelta([1, 21, 41] * 40, "h")
    assert [moot.Stream(fitted_on(hours)).predict_one({"v": h}) for h in hours[:3]] == list("abc")
    stream = moot.Stream("forest-mean", warmup=120)
    for i, label in enumerate(THREE):
        stream.learn_one({"user": {"code": 2**60 + i % 3}}, label)
    assert [stream.predict_one({"user.code": 2**60 + i}) for i in range(3)] == list("abc")


def test_long_labels_stay_apart():
    labels = np.array([2**63 + 1, 2**63 + 2, 1] * 40, np.uint64)
    model = fitted_on([0, 1, 2] * 40, labels)
    assert model.predict(pandas.DataFrame({"v": [0, 1, 2]})).tolist() == labels[:3].tolist()


def test_strings_that_become_one_number_draw_a_warning():
    with pytest.warns(moot.MootWarning, match="'4.1' and '4.10' are one value"):
        fitted_on(["4.1", "4.10", "4.2"] * 40)


def test_a_study_takes_whole_numbers_as_column_names():
    random = np.random.default_rng(0)
    y = np.arange(90) % 2
    frame = pandas.DataFrame({0: y, 1: np.arange(90) // 3, 2: random.normal(size=90), 3: y})
    named = frame.rename(columns=lambda place: f"c{place}")
    by_number = moot.compare(["forest-mean"], frame, ignore=[0], group=1, folds=3)
    by_name = moot.compare(["forest-mean"], named, ignore=["c0"], group="c1", folds=3)
    assert by_number["error"][0] == by_name["error"][0] > 0.2
