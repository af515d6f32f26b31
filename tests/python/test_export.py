"""`moot export`: ONNX's checker accepts the graph, and ONNX Runtime answers as the model does."""

import json
import random
import subprocess

import numpy as np
import pytest
from optional import need, need_onnx_plugin
from program import ROOT, Table

import moot

onnx = need("onnx")
onnxruntime = need("onnxruntime")
pandas = need("pandas")

COLOURS = ["red", "dark green", "Blue", "light blue sky", "grün"]
BREEDS = [f"{a} {b}" for a in ("Old", "Giant", "Toy", "Wiry", "Red", "Üb") for b in "abcdefgh"]


def mixed_rows(count, classes, seed):
    """Every type of column, with gaps. The rows of the seed 1 have cells that the others lack."""
    draw = np.random.default_rng(seed)
    moments = pandas.to_datetime(draw.uniform(1.3e9, 1.7e9, count).round(), unit="s")
    table = pandas.DataFrame(
        {
            "income": draw.lognormal(3, 1, count),
            "debt": draw.normal(0, 1, count).round(2),
            "branch": 10.0 * draw.integers(0, 12 + 3 * seed, count),
            "colour": draw.choice(
                COLOURS + seed * ["pink", "RED", "  Blue ", "red\xa0", "GRÜN"], count
            ),
            "breed": draw.choice(BREEDS + seed * ["giant TOY", "Toyish", "üb-red"], count),
            "size": draw.choice(["<5 cm", "10 cm", "1,200 cm", "7.5 cm"] + seed * ["9 cm"], count),
            "born": moments.strftime("%Y-%m-%d %H:%M:%S"),
            "created_at": draw.integers(1.3e9, 1.7e9, count).astype(float),
            "due_date": moments.strftime("%Y%m%d").astype(float)[::-1],
        }
    )
    score = (
        np.log(table["income"]) * table["debt"]
        + 2 * (table["colour"] == "red")
        + 2 * table["breed"].str.contains("Toy")
        + table["size"].str.len() / 2
        + table["branch"] % 30 / 10
        + np.asarray(moments.dayofweek > 4)
        + draw.normal(0, 1, count)
    )
    table.loc[0, "income"] = 1e9
    table = table.mask(draw.random(table.shape) < 0.04)
    return table.assign(kind=pandas.qcut(score, classes, labels=["b", "a", "10"][:classes]))


def run_graph(path, data):
    """Feeds the graph as the manual says, from the cells of a CSV file."""
    onnx.checker.check_model(str(path), full_check=True)
    session = onnxruntime.InferenceSession(str(path))
    cells = pandas.read_csv(data, dtype=str, keep_default_na=False, skip_blank_lines=False)
    feed = {}
    for port in session.get_inputs():
        column = cells[port.name.removeprefix("column:")].tolist()
        if port.type == "tensor(double)":
            column = [
                float(cell) if cell.strip() not in ("", "?", "NA") else np.nan for cell in column
            ]
        feed[port.name] = np.array(column, float if port.type == "tensor(double)" else object)[
            :, None
        ]
    classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
    return classes, *session.run(["label", "probabilities"], feed)


def check_model(cli, data, model="model.moot"):
    cli("export", model, "-o", "model.onnx")
    classes, labels, probabilities = run_graph(cli.folder / "model.onnx", cli.folder / data)
    own = Table(cli("predict", model, data, "--verbatim"))
    assert [f"p_{label}" for label in classes] == [name for name in own.header if name[:2] == "p_"]
    expected = own.numbers("p_")
    np.testing.assert_allclose(probabilities, expected, rtol=0, atol=1e-5)
    is_clear = np.diff(np.sort(expected)[:, -2:])[:, 0] > 1e-5
    assert labels[is_clear].tolist() == np.array(own["prediction"])[is_clear].tolist()
    return expected, labels


def check_system(cli, system, classes=3, *flags):
    mixed_rows(600, classes, 0).to_csv(cli.folder / "train.csv", index=False)
    test = mixed_rows(300, classes, 1)
    test.loc[1:2, "debt"] = [np.inf, -np.inf]
    test.to_csv(cli.folder / "test.csv", index=False)
    system = cli.write("system.json", system) if isinstance(system, dict) else system
    cli("fit", system, "train.csv", "-o", "model.moot", *flags)
    expected, labels = check_model(cli, "test.csv")
    assert expected.std(axis=0).min() > 0.01
    return labels


def alone(classifier, **entry):
    return {"team": [{"classifier": classifier, **entry}], "aggregator": "mean"}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "classifier",
    [
        *("gbdt", "forest", "extra_trees", "tree", "lda", "qda", "naive_bayes", "logistic"),
        *("perceptron", {"type": "mlp", "steps": 100}, "network", {"type": "network", "layers": 0}),
        {"type": "realmlp", "units": 24, "steps": 300},
    ],
    ids=str,
)
def test_classifiers(cli, classifier, classes):
    check_system(cli, alone(classifier), classes)


@pytest.mark.parametrize(
    "transforms",
    [
        ["epochs", {"type": "date_parts", "minute": True}],
        ["first_number", "words"],
        ["codes"],
        ["class_shares", "gap_flags"],
        [{"type": "quantile", "quantiles": 50}],
        ["standardise", {"type": "pca", "components": 3, "keep": True}],
        [{"type": "arithmetic", "least_gain": -9}, {"type": "quantile", "quantiles": 20}],
    ],
    ids=str,
)
def test_transforms(cli, transforms):
    check_system(cli, alone("logistic", transforms=[*transforms, "standardise"]))


TEAM = [
    {"classifier": {"type": "tree", "max_depth": 4}, "count": 3, "boost": True},
    {"classifier": "lda", "count": 2, "features": 4, "keep": True},
    {"classifier": "qda", "skip": True},
    {"classifier": "naive_bayes", "features": ["debt", "colour"], "resample": "smote"},
    {"system": alone("logistic"), "features": ["income", "breed", "born"]},
]


@pytest.mark.parametrize(
    "aggregator",
    [
        *("mean", "vote", "min", "max", "median", "product", "static_weighted", "stacking"),
        {"type": "static_weighted", "select": "top", "combine": "votes"},
        {"type": "logistic", "link": "both", "use_confidence": True},
        {"type": "logistic", "link": "difference", "use_confidence": True, "slopes": "each"},
    ],
    ids=str,
)
def test_aggregators(cli, aggregator):
    system = {"team": TEAM, "validation": {"folds": 3}, "confidence": "ga"}
    check_system(cli, system | {"aggregator": aggregator})


@pytest.mark.parametrize("classes", [2, 3])
def test_an_aggregator_that_reads_the_features(cli, classes):
    team = [{"classifier": "lda", "features": ["debt"], "swap_labels": classes == 2}]
    check_system(cli, {"team": team, "confidence": "ga", "aggregator": "boosted_logistic"}, classes)
    assert '"trees"' in (figures := cli("inspect", "model.moot", "--json", "-"))
    assert "TreeEnsembleRegressor" in str(onnx.load(cli.folder / "model.onnx").graph.node), figures


@pytest.mark.parametrize("system", ["small", "forest-mean", "forest-ga", "qda-ga"])
def test_shipped_systems(cli, system):
    check_system(cli, system)


@pytest.mark.parametrize(
    "decision",
    [
        {"reject_below": 0.6},
        {"loss": [[0, 1, 1], [9, 0, 9], [1, 1, 0]]},
        {"maximise": "recall", "positive": "a"},
    ],
    ids=str,
)
def test_the_label_follows_the_decision(cli, decision):
    plain = check_system(cli, alone("lda"))
    assert (check_system(cli, alone("lda") | {"decision": decision}) != plain).mean() > 0.02


def check_cells(cli, trained, others, *flags, transforms=()):
    """A linear model of one column shows any difference in how its cells are read."""
    labels = ["ab"[i < len(trained) / 2] for i in range(len(trained))] * 3
    cli.write_csv("train.csv", [[cell, 0] for cell in trained * 3], labels, ["x", "y", "class"])
    cli.write_csv(
        "test.csv",
        [[c, 0] for c in trained + others],
        ["a"] * len(trained + others),
        ["x", "y", "class"],
    )
    system = alone({"type": "mlp", "steps": 3}, transforms=[*transforms, "standardise"])
    cli("fit", cli.write("system.json", system), "train.csv", "-o", "model.moot", *flags)
    assert len(np.unique(check_model(cli, "test.csv")[0][:, 0].round(6))) > len(trained) / 2


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y/%m/%d %H:%M", "%d.%m.%Y", "%m/%d/%y %I:%M %p"),
        *("%-d-%b-%y", "%B %-d, %Y", "%d %^b %Y %H:%M:%S", "%H:%M:%S", "%Y-%m-%d %H:%M:%S-05:30"),
        "%Y-%m-%dT%H:%M%z",
    ],
)
def test_dates(cli, form):
    draw = np.random.default_rng(0)
    moments = pandas.to_datetime(
        np.sort(draw.uniform(-3e8, 1.7e9, 120)).round(2), unit="s", utc=True
    )
    zones = draw.choice(["Asia/Kolkata", "America/Denver", "UTC"], len(moments))
    cells = [
        moment.tz_convert(zone).strftime(form) for moment, zone in zip(moments, zones, strict=True)
    ]
    others = [
        "",
        "NA",
        "2020-02-29",
        "2020-03",
        "NaT",
        "2001-01-01T00:00:00.123456789Z",
        "2000-03-01T23:59:59+01:00",
        " 1999-12-31 ",
    ]
    check_cells(cli, cells[::2], cells[1::2] + others, transforms=["date_parts"])


@pytest.mark.parametrize("cell", ["2021-02-30", "03/04/2021", "the first of May 2021"])
def test_a_date_that_the_graph_cannot_read_fails_the_run(cli, cell):
    check_cells(cli, [f"2021-03-{day}" for day in range(10, 30)], [])
    with pytest.raises(Exception, match="'x' needs dates such as"):
        run_graph(cli.folder / "model.onnx", cli.write_csv("bad.csv", [[cell]], [0], ["x", "y"]))


def test_numbers_that_are_written_with_words(cli):
    ages = ["3 days", "2 weeks", "1 month", "5 months", "1 year", "1 year, 2 months", "7 years"]
    check_cells(cli, ages, ["4 Weeks", "2 days 04:05:06", "1.5 hours", "", "unknown"])
    years = ["<1", *map(str, range(1, 21)), ">20"]
    check_cells(
        cli,
        years,
        [">=3", "<0.5", "> 7.25", "12+", "-4", "1e1", "≤2", "", "1,200", ">-2,500.5", "n.a."],
    )


def test_the_users_marks_of_a_gap(cli):
    check_cells(cli, [*map(str, range(30)), "-999"], ["-999.0"], "--missing", "-999")
    check_cells(
        cli, ["p", "q", "r", "s", "-999"], ["-999.0"], "--missing", "-999", transforms=["one_hot"]
    )


def test_first_numbers_of_unseen_texts(cli):
    draw = random.Random(0)
    pieces = ["1", "23", "456", "7890", "0", ".", ",", " ", "-", ">", "<", "a", "_", "€", "'", "−"]
    others = ["".join(draw.choices(pieces, k=draw.randint(1, 5))) + " cm" for _ in range(1500)]
    others += [
        "3 mm",
        "3CM",
        "3 cms",
        "3 cmss",
        "3",
        "3 cm²",
        "3 c",
        "about 3 cm long",
        "3 ft 2 cm",
    ]
    ranks = [{"type": "quantile", "quantiles": 200}]
    trained = [f"{sign * 1.37**power:.3f} cm" for sign in (-1, 1) for power in range(-20, 60)]
    check_cells(cli, trained, others, transforms=["first_number", *ranks])


def test_no_rows_give_no_answers(cli):
    check_system(cli, "gbdt")
    empty = cli.write("empty.csv", (cli.folder / "test.csv").read_text().splitlines()[0])
    _, labels, probabilities = run_graph(cli.folder / "model.onnx", empty)
    assert (labels.shape, probabilities.shape) == ((0,), (0, 3))


def test_columns_that_are_named_like_the_outputs(cli, data):
    header = ["label", "probabilities", "moot/7", "größe", "a b", "x", "kind"]
    cli(
        "fit",
        "qda-mean",
        cli.write_csv("data.csv", *data, header),
        "--target",
        "kind",
        "-o",
        "model.moot",
    )
    check_model(cli, "data.csv")


@pytest.mark.parametrize(
    ("system", "named"),
    [(alone("knn"), "classifier 'knn'"), ("qda-elm", "confidence 'elm'"), ("auto", "team.")],
)
def test_a_refusal_names_the_component_and_the_way_out(cli, data, system, named):
    system = cli.write("system.json", system) if isinstance(system, dict) else system
    cli("fit", system, cli.write_csv("data.csv", data[0][:60], data[1][:60]), "-o", "big.moot")
    cli.write("model.onnx", "kept")
    message = cli.fails("export", "big.moot", "-o", "model.onnx")
    assert named in message
    assert "moot distil big.moot" in message
    assert (cli.folder / "model.onnx").read_text() == "kept"
    cli("distil", "big.moot", "data.csv", "-o", "model.moot", "--rows", 300)
    check_model(cli, "data.csv")


PLUGIN = """
#include <moot/graph.hpp>
#include <moot/transform.hpp>
struct Halve {
  static constexpr const char* name = "halve";
  static constexpr const char* help = "halves the first number";
  std::vector<moot::InputColumn> outputs() const { return {{"half"}}; }
  void apply(const moot::Input& rows, moot::Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) cells(r, 0) = rows(r, 0) / 2;
  }
  moot::graph::Tensor to_onnx(const moot::graph::Source& source) const {
    return source.values().column(0) / 3.0;
  }
};
MOOT_PLUGIN(moot::transform<Halve>())
"""


def test_a_wrong_graph_is_not_written(cli, data):
    need_onnx_plugin()
    build = ["g++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "-o", "halve.so"]
    subprocess.run([*build, cli.write("halve.cpp", PLUGIN)], cwd=cli.folder, check=True)
    path = ("--plugin-path", "halve.so")
    system = cli.write("system.json", alone("lda", transforms=["halve"]))
    cli("fit", system, cli.write_csv("data.csv", *data), "-o", "model.moot", *path)
    message = cli.fails("export", "model.moot", "-o", "model.onnx", *path)
    assert "a component's graph is wrong" in message
    assert not (cli.folder / "model.onnx").exists()


def test_from_python(frame, tmp_path):
    X, y = frame.drop(columns="paid"), frame["paid"]
    small = moot.Classifier("qda-elm").fit(X, y).distil(X, rows=1000)
    small.export(tmp_path / "model.onnx")
    with pytest.raises(moot.WrongCall, match="name a .onnx file"):
        small.export(tmp_path / "model.moot")
    X.to_csv(tmp_path / "data.csv", index=False)
    classes, labels, probabilities = run_graph(tmp_path / "model.onnx", tmp_path / "data.csv")
    assert classes == small.classes_.tolist()
    assert labels.tolist() == small.predict(X).tolist()
    np.testing.assert_allclose(probabilities, small.predict_proba(X), rtol=0, atol=1e-5)
