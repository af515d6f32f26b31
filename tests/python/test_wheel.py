"""The wheel, and an install from a git URL, each in an empty environment outside the checkout.

As for a user, pip takes the build tools and the dependencies from its index.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from optional import lacking, need
from program import BUILD, ROOT, Table
from serving import Server

# Only the Python of `.ci/python` has this, so the README's test command asks no index.
need("scikit_build_core")

INSTALL = ["-m", "pip", "install", "--quiet", "--no-compile"]

COMPARISON = """
import json, moot
results = moot.compare(["qda-mean", "forest-elm"], "clouds.csv", folds=3)
libraries = {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
print(json.dumps([list(results["error"]), moot.__file__, sorted(libraries), moot.__version__]))
"""

# Imports and uses each library in turn, so that each has started its threads before the next.
NEIGHBOURS = """
import importlib, json, sys, numpy
x = numpy.random.default_rng(0).normal(size=(500, 4))
scores = {}
for name in sys.argv[1:]:
    module, maker = {
        "moot": ("moot", "Classifier"),
        "xgboost": ("xgboost", "XGBClassifier"),
        "sklearn": ("sklearn.ensemble", "HistGradientBoostingClassifier"),
    }[name]
    model = getattr(importlib.import_module(module), maker)()
    scores[name] = model.fit(x, x[:, 0] > x[:, 1]).score(x, x[:, 0] > x[:, 1])
print(json.dumps(scores, sort_keys=True))
"""


def run(*words, cwd, **variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MOOT_", "PYTHON"))}
    done = subprocess.run(words, cwd=cwd, env=kept | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_with(*words, cwd, folder):
    """With the main build's flags and relative paths, so that ccache already has every object."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    wanted = r"CMAKE_(?:UNITY_BUILD|C_COMPILER|CXX_COMPILER|\w+_LAUNCHER)|MOOT_(?:WARN|ONNX)\w+"
    defines = re.findall(rf"^({wanted}):\w+=(.+)$", cache, re.MULTILINE)
    settings = ["-Cbuild-dir=build", *(f"-Ccmake.define.{name}={value}" for name, value in defines)]
    scratch = {"TMPDIR": str(folder), "CCACHE_BASEDIR": str(folder)}
    jobs = {"CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0)))}
    run(*words, *settings, cwd=cwd, **scratch, **jobs)


@pytest.fixture
def source(tmp_path):
    """The working tree, committed or not, as a repository of its own."""
    if not (ROOT / ".git").exists():
        lacking("a git checkout")
    copy = tmp_path / "source"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *words, cwd=copy)
    return copy


@pytest.fixture
def fresh(tmp_path):
    folder = tmp_path / "fresh"
    run(sys.executable, "-m", "venv", folder, cwd=tmp_path)
    return folder


def require_it_compares(fresh, cli):
    """Returns the shared libraries that the package has loaded."""
    python, command, cwd = fresh / "bin/python", fresh / "bin/moot", cli.folder
    run(command, "generate", "clouds", "--rows", "300", "-o", "clouds.csv", cwd=cwd)
    errors, package, libraries, version = json.loads(run(python, "-c", COMPARISON, cwd=cwd))
    words = ["compare", "qda-mean", "forest-elm", "--data", "clouds.csv", "--folds", "3"]
    assert errors == [result["error"] for result in cli.json(*words)["results"]]
    installed = json.loads(run(command, *words, "--json", "-", cwd=cwd))
    assert errors == [result["error"] for result in installed["results"]]
    assert run(command, "plugins", cwd=cwd).count("\n") == cli("plugins").count("\n")
    assert version in cli("--version")
    ours = [path for path in libraries if re.search(r"/(libmoot|moot-)", path)]
    assert len(ours) > 5 and all(path.startswith(str(fresh)) for path in [package, *ours])
    return libraries


def require_it_fits_predicts_and_serves(fresh, cli):
    command, cwd = fresh / "bin/moot", cli.folder
    run(command, "fit", "clouds.csv", "-o", "model.moot", cwd=cwd)
    rows = [{"x1": 0.1, "x2": 0.2}, {"x1": 2.0, "x2": 0.0}]
    cli.write("new.csv", "x1,x2\n" + "".join(f"{row['x1']},{row['x2']}\n" for row in rows))
    answers = run(command, "predict", "model.moot", "new.csv", cwd=cwd)
    assert answers == cli("predict", "model.moot", "new.csv")
    with Server(cwd, "model.moot", program=command) as server:
        served = [list(answer["probabilities"].values()) for answer in server.predict(rows)]
        server.terminate()
    assert Table(answers).numbers("p_") == pytest.approx(np.array(served), abs=1e-5)


def test_an_installation_from_git(source, fresh, cli):
    words = [fresh / "bin/python", *INSTALL, f"git+{source.as_uri()}"]
    build_with(*words, cwd=cli.folder, folder=cli.folder)
    shutil.rmtree(source)
    require_it_compares(fresh, cli)
    require_it_fits_predicts_and_serves(fresh, cli)


def test_the_wheel_brings_its_libraries_under_names_of_their_own(source, fresh, cli):
    if not shutil.which("micromamba"):
        lacking("micromamba")
    build_with("./run", "wheel", cwd=source, folder=cli.folder)
    (wheel,) = source.glob("dist/moot-*-py3-none-manylinux_*.whl")
    run(fresh / "bin/python", *INSTALL, wheel, cwd=cli.folder)
    shutil.rmtree(source)

    libraries = require_it_compares(fresh, cli)
    require_it_fits_predicts_and_serves(fresh, cli)
    (native,) = fresh.glob("lib/*/site-packages/moot/native")
    for name in ("libfmt", "libhwy", "libtbb"):
        assert any(re.match(rf"{re.escape(str(fresh))}.*/{name}-\w+\.so", p) for p in libraries)
        assert any(native.glob(f"share/licenses/{name}.*.txt"))
    assert (native / "share/licenses/libeigen3-dev.txt").exists()
    for binary in [native / "bin/moot", *native.glob("lib/**/*.so")]:
        linked = run("ldd", binary, cwd=fresh)
        outside = re.findall(rf"(\S+)\.so\S* => (?!{re.escape(str(fresh))})", linked)
        assert set(outside) <= {"libc", "libm", "libgcc_s", "libstdc++", "libz", "libexpat"}

    run(fresh / "bin/python", *INSTALL, "xgboost-cpu", cwd=fresh)
    answers = [
        run(fresh / "bin/python", "-c", NEIGHBOURS, *order, cwd=fresh)
        for order in (["moot", "xgboost", "sklearn"], ["sklearn", "xgboost", "moot"])
    ]
    assert answers[0] == answers[1]
    assert min(json.loads(answers[0]).values()) > 0.9
