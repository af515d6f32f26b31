"""From an installation that has been moved, an outsider gets to a working plugin or program."""

import json
import os
import shlex

import jsonschema
import pytest
from building import STRICT, call, cmake_build, code_blocks, unless_sanitized
from program import BUILD, ROOT, Program
from synthetic import blobs

pytestmark = unless_sanitized


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_nothing_installed_points_back(prefix, tmp_path):
    listing = json.loads(call(prefix / "bin/moot", "plugins", "--json", "-", cwd=tmp_path))
    assert all(entry["plugin"].startswith(str(prefix)) for entry in listing["components"])
    assert len(listing["configs"]) == len(list((ROOT / "configs").rglob("*.json")))
    assert f"{prefix}/bin/../lib/libmoot.so" in call("ldd", prefix / "bin/moot")
    for file in (prefix / "lib/cmake/moot").iterdir():
        assert not any(str(place) in file.read_text() for place in (ROOT, BUILD, prefix.parent))


def test_an_installed_copy_writes_and_reads_parquet(prefix, tmp_path):
    if not (BUILD / "lib/moot/moot-parquet.so").exists():
        pytest.skip("needs the optional Parquet module")
    moot = Program(tmp_path, [prefix / "bin/moot"])
    moot("generate", "clouds", "--rows", 100, "-o", "data.csv")
    moot("fit", "qda-mean", "data.csv", "-o", "m.moot")
    moot("predict", "m.moot", "data.csv", "-o", "answers.parquet")
    assert moot.json("inspect", "answers.parquet", "--target", "prediction")["rows"] == 100


def test_the_runtime_component_stands_alone(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path, "--component", "runtime")
    assert not (tmp_path / "include").exists()
    call("bin/moot", "generate", "clouds", "-o", "data.csv", cwd=tmp_path)
    assert "qda-elm" in call("bin/moot", "compare", "qda-elm", "--data", "data.csv", cwd=tmp_path)
    assert "no SDK" in call("bin/moot", "new-plugin", "updater", "u", cwd=tmp_path, succeeds=False)


def test_the_installed_schema_knows_the_bundled_components(prefix):
    schema = json.loads((prefix / "share/moot/schema.json").read_text())
    config = {"team": [{"classifier": {"type": "knn", "k": 3}}], "aggregator": "mean"}
    jsonschema.validate(config, schema)
    config["team"][0]["classifier"]["k"] = 0
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config, schema)


@pytest.mark.parametrize(
    "words",
    [
        "classifier mine",
        "confidence test",
        "aggregator My-Rule",
        "updater mine",
        "transform mine",
        "detector mine",
        "neighbourhood mine",
        "resampler mine",
        "confidence mine --plain-c",
    ],
)
def test_the_printed_steps_lead_to_a_comparison(prefix, tmp_path, words):
    printed = call(prefix / "bin/moot", "new-plugin", *words.split(), cwd=tmp_path)
    steps = [line for line in printed.splitlines() if line.startswith("  ")]
    strict = " ".join(STRICT)
    environment = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "CFLAGS": strict,
        "CXXFLAGS": strict,
    }
    output = call("bash", "-ec", "\n".join(steps), cwd=tmp_path, env=environment)
    assert "100% tests passed, 0 tests failed out of 2" in output
    assert "qda-elm" in output

    # The name is in use: without the plugin the config fails.
    project = tmp_path / words.split()[1]
    message = call(
        prefix / "bin/moot",
        "fit",
        "system.json",
        "build/waveform.csv",
        "-o",
        "model",
        cwd=project,
        succeeds=False,
    )
    assert f"no plugin provides the {words.split()[0]} '{project.name}'" in message

    study = {"systems": ["system.json", "qda-elm"], "data": "build/waveform.csv", "folds": 3}
    (project / "study.json").write_text(json.dumps(study | {"output": "out"}))
    call(prefix / "bin/moot", "study", "study.json", "--plugin-path", "build", cwd=project)
    record = json.loads((project / "out/record.json").read_text())["record"]
    assert any(project.name in plugin["name"] for plugin in record["plugins"])


def test_the_tutorial(prefix, tmp_path):
    call(prefix / "bin/moot", "new-plugin", "confidence", "class_accuracy", cwd=tmp_path)
    project = tmp_path / "class_accuracy"
    (project / "plugin.cpp").write_text(code_blocks("plugins.md", "cpp")[0])
    (project / "system.json").write_text(code_blocks("plugins.md", "json")[0])
    cmake_build(project, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={shlex.join(STRICT)}")
    assert "100% tests passed" in call(
        "ctest", "--test-dir", "build", "--output-on-failure", cwd=project
    )

    call("cmake", "--install", "build", "--prefix", prefix, cwd=project)
    assert "smoothing" in call(prefix / "bin/moot", "plugins", "class_accuracy", cwd=tmp_path)
    (prefix / "lib/moot/plugins/class_accuracy.so").unlink()


def test_the_tutorial_on_children(prefix, tmp_path):
    moot = prefix / "bin/moot"
    call(moot, "new-plugin", "confidence", "referee", cwd=tmp_path)
    project = tmp_path / "referee"
    (project / "plugin.cpp").write_text(code_blocks("plugins.md", "cpp")[1])
    (project / "system.json").write_text(code_blocks("plugins.md", "json")[1])
    cmake_build(project, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={shlex.join(STRICT)}")
    assert " 0 failed, 0 crashed" in call(moot, "check-plugin", "build/referee.so", cwd=project)

    # The referees have two classes, in a system of eleven.
    x, labels = blobs(1100, classes=11, gap=4)
    Program(project).write_csv("data.csv", x, labels)
    words = [
        "system.json",
        "qda-mean",
        "--plugin-path",
        "build",
        "--json",
        "-",
        "--data",
        "data.csv",
    ]
    refereed, mean = json.loads(call(moot, "compare", *words, cwd=project))["results"]
    assert refereed["error"] < mean["error"] + 0.02 < 0.5


def test_the_embedding_example(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(code_blocks("embedding.md", "cmake")[0])
    (source,) = code_blocks("embedding.md", "cpp")
    (tmp_path / "main.cpp").write_text(source)
    cmake_build(
        tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={shlex.join(STRICT)}"
    )
    moot = prefix / "bin/moot"
    call(moot, "generate", "clouds", "-o", "clouds.csv", cwd=tmp_path)
    printed = call("build/app", "clouds.csv", cwd=tmp_path).splitlines()

    results = call(moot, "compare", "qda-elm", "--json", "-", "--data", "clouds.csv", cwd=tmp_path)
    assert printed[0] == f"qda-elm: error {json.loads(results)['results'][0]['error']:.4f}"
    assert printed[1].startswith("mine: error 0.")
    (tmp_path / "row.csv").write_text("x1,x2\n0.5,-1\n")
    row = call(moot, "predict", "clouds.moot", "row.csv", cwd=tmp_path).splitlines()[1].split(",")
    assert printed[2] == f"p(0) = {float(row[1]):.4f}"
