"""A typed table gives the same answers from every source, whichever the model was fitted on."""

import datetime
import json

import numpy as np
import pytest
from optional import need
from program import BUILD, Table

import moot

pytestmark = pytest.mark.filterwarnings("ignore::moot.MootWarning")
ROWS = 90


@pytest.fixture(autouse=True)
def parquet_module():
    if not (BUILD / "lib/moot/moot-parquet.so").exists():
        pytest.skip("needs the optional Parquet module")


def random_frame(seed):
    pandas = need("pandas")
    random = np.random.default_rng(seed)
    start = datetime.datetime(1990, 1, 1)
    words = ["Zoë", "a, b", 'say "x"', "two\nlines", "東京", "it's", "semi;colon"]
    kinds = {
        # A workbook keeps 15 digits.
        "real": lambda: [
            float(f"{x:.12g}") for x in random.normal(size=ROWS) * 10.0 ** random.integers(-8, 9)
        ],
        "count": lambda: pandas.array(random.integers(-5, 30, ROWS), "Int64"),
        "flag": lambda: pandas.array(random.random(ROWS) < 0.4, "boolean"),
        "word": lambda: random.choice(words, ROWS).astype(object),
        "category": lambda: pandas.Categorical(random.choice(words[:4], ROWS)),
        "day": lambda: start + pandas.to_timedelta(random.integers(0, 9000, ROWS), "D"),
        "moment": lambda: start + pandas.to_timedelta(random.integers(0, 10**9, ROWS), "s"),
        "span": lambda: pandas.to_timedelta(random.integers(60, 10**6, ROWS), "s"),
    }
    chosen = random.choice(list(kinds), 6)
    frame = pandas.DataFrame({f"{kind} {i}": kinds[kind]() for i, kind in enumerate(chosen)})
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.1], 6))
    return frame.assign(y=random.choice(["p", "q", "r"], ROWS))


def write_files(frame, folder):
    rows = frame.astype(object).where(frame.notna(), None)
    book = need("openpyxl").Workbook()
    for row in (frame.columns, *rows.to_numpy()):
        book.active.append(list(row))
    book.save(folder / "a.xlsx")
    lines = (json.dumps(row, default=str) + "\n" for row in rows.to_dict("records"))
    (folder / "a.jsonl").write_text("".join(lines))
    frame.to_csv(folder / "a.csv", index=False)
    frame.set_axis(range(2 * ROWS, ROWS, -1)).sample(frac=1).sort_index(ascending=False).to_parquet(
        folder / "a.parquet", index=True
    )
    frame.to_feather(folder / "a.arrow")
    return ["a.csv", "a.jsonl", "a.xlsx", "a.parquet", "a.arrow"]


@pytest.mark.parametrize("seed", range(12))
def test_fit_on_any_and_predict_on_any(cli, seed):
    frame = random_frame(seed)
    files = write_files(frame, cli.folder)
    X = frame.drop(columns="y")
    in_memory = {"frame": X, "arrow": need("pyarrow").table(X), "dicts": X.to_dict("records")}
    team = [{"classifier": "logistic"}, {"classifier": "naive_bayes"}]
    system = cli.write("system.json", {"team": team, "aggregator": "mean"})
    expected = moot.Classifier(system).fit(X, frame.y).predict_proba(X)
    assert expected.std(axis=0).min() > 0.01
    for trained in [*files, *in_memory]:
        if trained in files:
            cli("fit", system, trained, "-o", "m.moot")
        else:
            moot.Classifier(system).fit(in_memory[trained], frame.y).save(cli.folder / "m.moot")
        model = moot.Classifier.load(cli.folder / "m.moot")
        answers = {name: model.predict_proba(rows) for name, rows in in_memory.items()}
        answers |= {name: Table(cli("predict", "m.moot", name)).numbers("p_") for name in files}
        for asked, found in answers.items():
            np.testing.assert_allclose(found, expected, atol=1e-5, err_msg=f"{trained}, {asked}")


def test_a_folder_of_parts_is_one_table_with_its_partitions(cli, frame):
    frame = frame.dropna(subset="plan").sort_values("plan", kind="stable")
    frame.to_parquet(cli.folder / "parts", partition_cols=["plan"])
    frame.to_csv(cli.folder / "a.csv", index=False)
    cli("fit", "qda-mean", "a.csv", "-o", "m.moot")
    assert cli("predict", "m.moot", "parts") == cli("predict", "m.moot", "a.csv")
    found = cli.json("inspect", "parts")
    assert (found["target"], found["rows"]) == ("paid", len(frame))
    (cli.folder / "parts/_delta_log").mkdir()
    assert "deleted rows" in cli.fails("inspect", "parts")


def test_a_named_index_is_neither_the_target_nor_a_feature(cli, frame):
    frame.set_index("plan").to_parquet(cli.folder / "a.parquet")
    done = cli.run("inspect", "a.parquet", "--json", "-")
    assert json.loads(done.stdout)["target"] == "paid"
    assert "'plan' is left out: it is the index" in done.stderr


def test_python_reads_parquet_with_its_own_pyarrow(cli, frame):
    frame.set_index(np.arange(len(frame)) * 3).to_parquet(cli.folder / "a.parquet")
    errors = [
        moot.compare("qda-mean", d, folds=3).error[0] for d in (frame, cli.folder / "a.parquet")
    ]
    assert errors[0] == errors[1]
    with pytest.raises(moot.BadInput, match="b.parquet: cannot read it as Parquet"):
        moot.compare(
            "qda-mean", cli.write("b.parquet", (cli.folder / "a.parquet").read_bytes()[:-40])
        )
