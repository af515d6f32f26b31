"""Mistakes in a description, and the forms that it may take."""

import json

import jsonschema
import pytest
from program import REFERENCE, ROOT

DATA = REFERENCE / "plain-train.csv"
SOUND = {"team": [{"classifier": "lda"}], "aggregator": "mean"}

MISTAKES = [
    ({"agregator": "mean"}, ["agregator", "did you mean 'aggregator'"]),
    ({"aggregator": "meen"}, ["aggregator", "did you mean 'mean'"]),
    ({"team": []}, ["team", "at least one"]),
    ({"team": [{"classifier": "lda", "count": -1}]}, ["team.0.count", "integer"]),
    ({"team": [{"classifier": "lda", "count": 2.7}]}, ["team.0.count", "2.7"]),
    ({"team": [{"classifier": "lda", "count": 10**7}]}, ["team.0.count", "10000"]),
    ({"team": [{"classifier": "lda", "rows": "bootsrap"}]}, ["team.0.rows", "'bootstrap'"]),
    ({"team": [{"classifier": {"type": "knn", "kk": 3}}]}, ["team.0.classifier.kk", "'k'"]),
    ({"confidence": {"type": "elm", "k": 0}}, ["confidence.k", "an integer >= 1"]),
    ({"confidence": {"type": "elm", "k": "7"}}, ["confidence.k", "an integer"]),
    ({"confidence": {"k": 7}}, ["confidence", "'type' is missing"]),
    ({"validation": {"holdout": 1}}, ["validation.holdout", "< 1"]),
    ({"scale": "minmax"}, ["scale", '"standard" or "none"']),
    ({"aggregator": {"type": "logistic", "prior": {"men": 0}}}, ["aggregator.prior.men", "'mean'"]),
    (
        {
            "aggregator": {
                "type": "dynamic_logistic",
                "updater": {"type": "particle", "particles": 1e9},
            }
        },
        ["aggregator.updater.particles", "1000000"],
    ),
]
MISFITS = [
    ({"confidence": "ela", "aggregator": "static_weighted"}, ["static", "'ela' is dynamic"]),
    ({"aggregator": "dynamic_weighted"}, ["needs a 'confidence'"]),
    ({"validation": "out_of_bag"}, ["validation", "out of its bag"]),
    ({"team": [{"classifier": "lda", "features": ["x9"]}]}, ["team.0.features", "'x9'"]),
    ({"team": [{"classifier": "lda", "data": "gone.csv"}]}, ["team.0.data", "gone.csv"]),
    ({"aggregator": {"type": "dynamic_logistic", "updater": "dglm"}}, ["two classes"]),
    ({"aggregator": {"type": "dynamic_logistic", "constraint": "nonnegative"}}, ["'particle'"]),
]


@pytest.mark.parametrize(("change", "words"), MISTAKES + MISFITS)
def test_one_message_gives_the_file_the_place_and_the_cause(moot, change, words):
    moot.write("s.json", SOUND | change)
    (message,) = moot.fails("fit", "s.json", DATA, "-o", "m.moot").splitlines()
    assert all(word in message for word in ["s.json", *words]), message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"team": [{"count": 1, "count": 2}]}', "team.0.count: duplicate key"),
        ('{"team": [\n{"count": 1,}]}', "line 2"),
        ("[" * 100_000, "deeper than the limit"),
        (b'{"name": "caf\xe9"}', "UTF-8"),
        ("", "is empty"),
    ],
    ids=["duplicate", "comma", "deep", "latin-1", "empty"],
)
def test_broken_json(moot, text, cause):
    assert cause in moot.fails("fit", moot.write("s.json", text), DATA, "-o", "m.moot")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_comments_a_byte_order_mark_and_crlf(moot, encoding):
    text = "// a comment\n" + json.dumps({"$schema": "x.json", **SOUND}, indent=1) + "/* more */"
    saved = moot.write("saved.json", text.replace("\n", "\r\n").encode(encoding))
    assert moot.fit_predict(saved, DATA, DATA).rows == moot.fit_predict(SOUND, DATA, DATA).rows


def test_settings_reach_into_lists_names_and_defaults(moot):
    moot.write("s.json", SOUND | {"aggregator": "dynamic_logistic"})
    changes = ["team.0.count=5", "team.0.classifier.ridge=0.5", "validation.folds=3", "name=a b"]
    changes += ["aggregator.updater.variances=[0.5]", "team.1.classifier=qda"]
    flags = [word for change in changes for word in ("--set", change)]
    config = moot.json("fit", "s.json", DATA, "-o", "m.moot", *flags)["config"]
    assert [(e["classifier"]["ridge"], e["count"]) for e in config["team"]] == [(0.5, 5), (0, 1)]
    assert (config["name"], config["validation"]) == ("a b", {"folds": 3})
    assert config["aggregator"]["updater"] == {"type": "adaptive", "variances": [0.5]}


def test_a_setting_must_suit_one_of_the_systems(moot):
    systems = ["compare", "qda-mean", "qda-ga", "qda-elm", "--data", DATA, "--folds", 2, "--set"]
    assert "does not apply to qda-mean, qda-ga" in moot.run(*systems, "confidence.k=5").stderr
    assert "confidence.kk" in moot.fails(*systems, "confidence.kk=5")


def test_the_schema_agrees_with_the_validation(moot):
    validator = jsonschema.Draft7Validator(json.loads(moot("schema")))
    validator.check_schema(validator.schema)
    paths = list((ROOT / "configs").rglob("*.json"))
    assert len({path.name for path in paths}) == len(paths) > 30
    for path in paths:
        validator.validate(json.loads(path.read_text()))
    assert not any(validator.is_valid(SOUND | change) for change, _ in MISTAKES)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["compair"],
        ["fit", "auto"],
        ["fit", "auto", "a.csv"],
        ["compare", "--dat", "a.csv"],
        ["compare", "--data", "a.csv", "--folds", "-1"],
        ["generate", "clouds", "--rows", "many"],
    ],
)
def test_a_wrong_call_exits_with_2(moot, words):
    assert "--help" in moot.fails(*words, status=2)
