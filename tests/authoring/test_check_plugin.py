"""`moot check-plugin` passes sound components, and finds each fault with the right check."""

import numpy as np
import pytest
from building import FAULTY, c_plugin, verdicts
from program import BUILD

BUNDLED = BUILD / "lib" / "moot" / "plugins"
BEHAVIOUR = ("beats-chance", "right-member", "unanimous-team")


def check(moot, component, *flags, status=0, plugin=FAULTY):
    return moot.json("check-plugin", plugin, "--only", component, *flags, status=status)


@pytest.mark.parametrize("plugin", sorted(BUNDLED.glob("*.so")), ids=lambda path: path.stem)
def test_every_bundled_plugin_passes(moot, plugin):
    results = moot.json("check-plugin", plugin, "--time-limit", 300)["results"]
    listed = moot.json("plugins")["components"]
    names = {entry["name"] for entry in listed if entry["plugin"].endswith(plugin.name)}
    assert {result["component"] for result in results} == names
    for result in results:
        # Models trained elsewhere need their own data, and these two checks may be declined.
        optional = result["check"] in ("no-rows", "new-class")
        # This measure is the same for all members.
        optional |= (result["component"], result["check"]) == ("nearness", "right-member")
        if not optional and result["component"] not in ("columns", "onnx", "embed"):
            assert result["verdict"] == "pass", result


def test_a_sound_component_passes_all_that_applies(moot):
    found = verdicts(check(moot, "sound"))
    assert set(found.values()) == {"pass"}
    assert set(found) >= {
        "valid-output", "block-size", "determinism", "concurrency", "save-load", "damaged-state",
        "absent-class", "one-row", "constant-features", "beats-chance",
    }  # fmt: skip


@pytest.mark.parametrize(
    "component, culprit",
    [
        ("block_bound", "block-size"),
        ("racy", "concurrency"),
        ("lossy_save", "save-load"),
        ("unsavable", "save-load"),
        ("needs_every_class", "absent-class"),
        ("needs_two_rows", "one-row"),
        ("needs_spread", "constant-features"),
        ("needs_whole_weights", "row-weights"),
        ("wrong_table", "lookup"),
        ("forgets_new_class", "new-class"),
        ("falsely_static", "static"),
        ("needs_every_answer", "abstentions"),
        ("two_faced", "stream"),
        ("ignores_constraint", "nonnegative"),
        ("unseeded", "determinism"),
    ],
)
def test_a_fault_fails_its_own_check_and_no_other(moot, component, culprit):
    found = verdicts(check(moot, component, status=1))
    # Most of these components make no attempt at their kind's job.
    others = {name: v for name, v in found.items() if v != "pass" and name not in BEHAVIOUR}
    assert others == {culprit: "fail"}


@pytest.mark.parametrize(
    "component, name, verdict, words",
    [
        ("crashing", "valid-output", "crash", ""),
        ("exiting", "valid-output", "crash", "ended the process"),
        ("trusting", "damaged-state", "crash", ""),
        ("throwing", "valid-output", "fail", "the matrix is singular"),
        ("never_starts", "valid-output", "fail", "unknown type"),
        ("nan", "valid-output", "fail", "NaN"),
        ("negative", "valid-output", "fail", "-0.5"),
        ("nan_confidence", "valid-output", "fail", "NaN"),
        ("out_of_range", "valid-output", "fail", "1.5"),
        ("nan_aggregator", "valid-output", "fail", "NaN"),
        ("unnormalised", "valid-output", "fail", "sum to 2"),
        ("guessing", "beats-chance", "fail", "hardly above chance"),
        ("backwards", "right-member", "fail", "mostly wrong get"),
        ("stubborn", "unanimous-team", "fail", "follows them on"),
        ("collapsed", "near-rows", "fail", "are of its class"),
        ("starving", "rare-class", "fail", "gets only"),
        ("bad_default", "declaration", "fail", ">= 1"),
    ],
)
def test_a_verdict_says_why(moot, component, name, verdict, words):
    (result,) = check(moot, component, "--check", name, status=1)["results"]
    assert result["verdict"] == verdict
    assert words in result["detail"]


def test_a_hang_is_cut_off_and_the_next_component_is_checked(moot):
    flags = ["--only", "nan", "--check", "valid-output", "--time-limit", 3]
    hanging, after = check(moot, "hanging", *flags, status=1)["results"]
    assert (hanging["verdict"], hanging["detail"]) == ("fail", "did not finish within 3 s")
    assert "NaN" in after["detail"]


def test_the_text_report(moot):
    text = moot("check-plugin", FAULTY, "--only", "lossy_save", status=1)
    assert text.startswith("classifier lossy_save\n  pass  declaration\n")
    assert "  fail  save-load: a degree was " in text
    assert text.endswith(" passed, 1 failed, 0 crashed, 0 skipped\n")


def test_without_a_time_limit_the_verdicts_are_the_same(moot):
    apart = check(moot, "lossy_save", status=1)
    assert check(moot, "lossy_save", "--time-limit", 0, status=1) == apart


def test_a_required_parameter_is_asked_for(moot):
    declaration, *others = check(moot, "demanding")["results"]
    assert declaration["verdict"] == "pass"
    assert {(r["verdict"], r["detail"]) for r in others} == {("skip", "it needs --set key=VALUE")}
    assert set(verdicts(check(moot, "demanding", "--set", "key=x")).values()) == {"pass"}


def test_claimed_columns_are_checked_on_given_data(moot):
    plugin = BUNDLED / "moot-classifiers.so"
    assert "--data" in check(moot, "columns", plugin=plugin)["results"][1]["detail"]
    cells = np.random.default_rng(0).dirichlet([1, 1, 1], size=60)
    moot.write_csv("outputs.csv", cells, list("abc") * 20, ["m_a", "m_b", "m_c", "class"])
    report = check(moot, "columns", "--set", "prefix=m_", "--data", "outputs.csv", plugin=plugin)
    assert set(verdicts(report).values()) == {"pass"}


@pytest.mark.parametrize("name", ["dglm", "moment_matching"])
def test_a_two_class_component_is_checked_on_two_classes(moot, name):
    report = check(moot, name, "--check", "stream", plugin=BUNDLED / "moot-updaters.so")
    assert verdicts(report) == {"stream": "pass"}
    assert "two classes only" in report["results"][0]["detail"]


@pytest.mark.parametrize(
    "plugin, component, setting",
    [
        ("classifiers", "knn", "window=25"),
        ("classifiers", "lda", "forgetting=0.99"),
        ("classifiers", "qda", "forgetting=0.99"),
        ("classifiers", "naive_bayes", "forgetting=0.99"),
        ("confidence", "ga", "window=25"),
        ("confidence", "elm", "window=25"),
        ("aggregators", "dynamic_weighted", "prune=ga"),
        ("updaters", "particle", "variance=unknown"),
    ],
)
def test_bundled_components_pass_in_their_other_modes(moot, plugin, component, setting):
    report = check(moot, component, "--set", setting, plugin=BUNDLED / f"moot-{plugin}.so")
    assert set(verdicts(report).values()) == {"pass"}


def test_a_wrong_request_is_one_message(moot):
    knn = [BUNDLED / "moot-classifiers.so", "--only", "knn"]
    assert "did you mean 'sound'" in moot.fails("check-plugin", FAULTY, "--only", "suond")
    assert "block-size" in moot.fails("check-plugin", FAULTY, "--check", "size", status=2)
    assert "--set kk=1" in moot.fails("check-plugin", *knn, "--set", "kk=1")
    assert ">= 1" in moot.fails("check-plugin", *knn, "--set", "k=0")
    assert "absent.csv" in moot.fails("check-plugin", *knn, "--data", "absent.csv")
    assert "absent.so" in moot.fails("check-plugin", "absent.so")


def test_a_plugin_that_dies_while_loading_is_reported(moot):
    plugin = c_plugin(moot.folder / "aborts.so", "broken.c", "ABORTS")
    assert f"plugin {plugin}: loading: killed by signal 6" in moot.fails("check-plugin", plugin)
