"""The wheel, and an install from a git URL, each in a fresh environment outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from optional import lacking, need
from program import BUILD, ROOT

need("scikit_build_core")
need("pandas")

# No index is asked: the build tools and the dependencies are those of this Python.
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--quiet"]

COMPARISON = """
import json, moot
results = moot.compare(["qda-mean", "forest-elm"], "clouds.csv", folds=3)
libraries = {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
print(json.dumps([list(results["error"]), moot.__file__, sorted(libraries), moot.__version__]))
"""


def run(*words, cwd, **variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MOOT_", "PYTHON"))}
    done = subprocess.run(words, cwd=cwd, env=kept | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(python, *words, folder):
    """With the main build's flags and relative paths, so that ccache already has every object."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    wanted = r"CMAKE_(?:UNITY_BUILD|C_COMPILER|CXX_COMPILER|\w+_LAUNCHER)|MOOT_(?:WARN|ONNX)\w+"
    defines = re.findall(rf"^({wanted}):\w+=(.+)$", cache, re.MULTILINE)
    settings = ["-Cbuild-dir=build", *(f"-Ccmake.define.{name}={value}" for name, value in defines)]
    scratch = {"TMPDIR": str(folder), "CCACHE_BASEDIR": str(folder)}
    jobs = {"CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0)))}
    run(python, "-m", "pip", *words, *OFFLINE, *settings, cwd=folder, **scratch, **jobs)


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


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installation_runs_a_comparison(source, tmp_path, cli, way):
    fresh = tmp_path / "fresh"
    run(
        sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", fresh, cwd=tmp_path
    )
    python, command = fresh / "bin/python", fresh / "bin/moot"
    if way == "wheel":
        pip(sys.executable, "wheel", source, folder=tmp_path)
        (wheel,) = tmp_path.glob("moot-*-py3-none-linux_*.whl")
        pip(python, "install", wheel, folder=tmp_path)
    else:
        pip(python, "install", f"git+{source.as_uri()}", folder=tmp_path)
    shutil.rmtree(source)

    run(command, "generate", "clouds", "--rows", "300", "-o", "clouds.csv", cwd=tmp_path)
    errors, package, libraries, version = json.loads(run(python, "-c", COMPARISON, cwd=tmp_path))
    words = ["compare", "qda-mean", "forest-elm", "--data", "clouds.csv", "--folds", "3"]
    assert errors == [result["error"] for result in cli.json(*words)["results"]]
    installed = json.loads(run(command, *words, "--json", "-", cwd=tmp_path))
    assert errors == [result["error"] for result in installed["results"]]
    assert run(command, "plugins", cwd=tmp_path).count("\n") == cli("plugins").count("\n")
    assert version in cli("--version")

    ours = [
        path for path in libraries if re.search(r"/(libmoot|moot-|libfmt|libhwy|libtbb\.)", path)
    ]
    assert len(ours) > 5
    assert all(path.startswith(str(fresh)) for path in [package, *ours])
    (program,) = fresh.glob("lib/*/site-packages/moot/native/bin/moot")
    assert any((program.parents[1] / "share/licenses").glob("libtbb.*.txt"))
    outside = re.findall(
        rf"(\S+)\.so\S* => (?!{re.escape(str(fresh))})", run("ldd", program, cwd=fresh)
    )
    assert set(outside) <= {"libc", "libm", "libgcc_s", "libstdc++", "libz", "libexpat"}
