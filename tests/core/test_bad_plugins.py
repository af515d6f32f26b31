"""A bad plugin gives one clear message, and stops only the systems that use it."""

import os
import shutil

import pytest
from building import FAULTY, c_plugin
from program import BUILD
from synthetic import write_blobs


def system(classifier="lda", aggregator="mean", **more):
    return {"team": [{"classifier": classifier}], "aggregator": aggregator, **more}


def fit(moot, description, *paths, status=0, **options):
    """Returns the messages."""
    write_blobs(moot, "data.csv")
    flags = [word for path in paths for word in ("--plugin-path", path)]
    config = moot.write("system.json", description)
    words = ["fit", config, "data.csv", "-o", "model.moot", *flags]
    return moot.run(*words, status=status, **options).stderr


def test_a_missing_plugin_is_named(moot):
    assert "absent.so: no such file" in fit(moot, system(), "absent.so", status=1)
    assert "no plugin provides the classifier 'mine'" in fit(moot, system("mine"), status=1)
    (moot.folder / "unbuilt").mkdir()
    assert "unbuilt: holds no .so file" in fit(moot, system("mine"), "unbuilt", status=1)


@pytest.mark.parametrize("stripped", [False, True])
def test_a_truncated_plugin_is_refused_at_every_length(moot, stripped):
    whole = bytearray(c_plugin(moot.folder / "whole.so", "version1.c").read_bytes())
    end = len(whole)
    if stripped:
        # With no section table, as sstrip leaves a file, only the segments tell its length.
        whole[40:48], whole[60:64] = bytes(8), bytes(4)
        word = lambda at, size=8: int.from_bytes(whole[at : at + size], "little")  # noqa: E731
        headers = [word(32) + 56 * i for i in range(word(56, 2))]
        end = max(word(at + 8) + word(at + 32) for at in headers)
    lengths = {*range(70), *range(70, end, 97), end - 1}
    (moot.folder / "cut").mkdir()
    for length in lengths:
        moot.write(f"cut/{length}.so", bytes(whole[:length]))
    broken = moot.json("plugins", "--plugin-path", "cut")["broken"]
    assert set(broken) == {
        f"plugin cut/{n}.so: {'not a shared library' if n < 4 else 'the file is truncated'}"
        for n in lengths
    }
    moot.write("enough.so", bytes(whole[:end]))
    assert fit(moot, system("c_shares"), "enough.so") == ""


@pytest.mark.parametrize(
    "macro, words",
    [
        ("NO_ENTRY", "not a Moot plugin"),
        ("UNRESOLVED", "undefined symbol: defined_nowhere"),
        ("NULL_ENTRY", "failed to list its components"),
        ("VERSION=2", "ABI version 2, but this host has version 1"),
        ("VERSION=1", "classifier 'hollow' lacks create"),
    ],
)
def test_a_broken_plugin_stops_only_what_needs_it(moot, macro, words):
    plugin = c_plugin(moot.folder / "plugins" / "broken.so", "broken.c", macro)
    c_plugin(moot.folder / "plugins" / "good.so", "version1.c")
    (warning,) = fit(moot, system("c_shares"), plugin.parent).splitlines()
    assert warning.startswith(f"moot: warning: skipping plugin {plugin}: ")
    assert words in warning
    error = fit(moot, system("hollow"), plugin.parent, status=1).splitlines()[-1]
    assert "no plugin provides the classifier 'hollow'" in error
    assert words in error
    assert words in moot.fails("check-plugin", plugin)


def test_files_that_are_no_libraries(moot):
    folder = moot.folder / "plugins"
    (folder / "folder.so").mkdir(parents=True)
    (folder / "dangling.so").symlink_to("nowhere")
    (folder / "text.so").write_text("INPUT(libc.so.6)\n" * 10)
    os.mkfifo(folder / "pipe.so")
    warnings = fit(moot, system(), "plugins").splitlines()
    names = [line.split()[4] for line in warnings]
    assert names == [f"plugins/{name}.so:" for name in ("dangling", "folder", "pipe", "text")]


@pytest.mark.parametrize(
    "description, words",
    [
        (system("throwing"), "team.0.classifier: classifier 'throwing': the matrix is singular"),
        (system("never_starts"), "classifier 'never_starts': an exception of unknown type"),
        (system("nan"), "classifier 'nan': returned NaN"),
        (system("negative"), "classifier 'negative': returned -0.5"),
        (system(aggregator="nan_aggregator"), "aggregator 'nan_aggregator': returned NaN"),
        (system("lda", "dynamic_weighted", confidence="nan_confidence"), "the confidence NaN"),
        (system("lda", "dynamic_weighted", confidence="out_of_range"), "1.5, outside its range"),
        (system("lda", "dynamic_weighted", confidence="reads_labels"), "labels only in fit()"),
    ],
)
def test_a_failing_component_is_named(moot, description, words):
    write_blobs(moot, "data.csv")
    config = moot.write("system.json", description)
    message = moot.fails("compare", config, "--plugin-path", FAULTY, "--data", "data.csv")
    assert message.count("\n") == 1
    assert "system.json" in message
    assert words in message


def test_a_component_that_cannot_be_saved_is_compared_and_spoils_no_file(moot):
    moot.write("model.moot", "an older model")
    assert "'unsavable': cannot be saved" in fit(moot, system("unsavable"), FAULTY, status=1)
    assert (moot.folder / "model.moot").read_text() == "an older model"
    report = moot.json("compare", "system.json", "--plugin-path", FAULTY, "--data", "data.csv")
    assert report["results"][0]["error"] == pytest.approx(0.5)


def test_a_model_says_which_plugin_it_needs(moot):
    first = c_plugin(moot.folder / "first" / "shares.so", "version1.c")
    second = c_plugin(moot.folder / "second" / "shares.so", "version1.c", "STATE_VERSION=2")
    predict = ["predict", "model.moot", "data.csv"]

    fit(moot, system("c_shares"), first)
    assert moot(*predict, "--plugin-path", second) == moot(*predict, "--plugin-path", first)
    assert "needs the classifier 'c_shares', from the plugin shares.so" in moot.fails(*predict)

    fit(moot, system("c_shares"), second)
    message = moot.fails(*predict, "--plugin-path", first)
    assert f"needs a newer classifier 'c_shares' than {first}" in message
    assert "version 2" in message


def test_two_claims_to_a_name_are_reported_and_the_search_order_decides(moot):
    bundled = BUILD / "lib" / "moot" / "plugins" / "moot-confidence.so"
    by_flag = shutil.copy(bundled, moot.folder / "flag.so")
    by_variable = shutil.copy(bundled, moot.folder / "variable.so")
    environment = os.environ | {"MOOT_PLUGIN_PATH": str(by_variable)}
    for flags, winner, loser in [
        ([], by_variable, bundled),
        (["--plugin-path", by_flag], by_flag, by_variable),
    ]:
        done = moot.run("plugins", "elm", "--json", "-", *flags, env=environment)
        assert f"confidence 'elm' is claimed by both {winner} and {loser}" in done.stderr
        assert f'"plugin": "{winner}"' in done.stdout


def test_the_working_directory_is_never_searched(moot):
    c_plugin(moot.folder / "aborts.so", "broken.c", "ABORTS")
    assert fit(moot, system(), env=os.environ | {"MOOT_PLUGIN_PATH": ":"}) == ""
