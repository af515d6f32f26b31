"""The .deb and the tarball, the SDK alone through FetchContent, and the rule on layers."""

import json
import re
import shutil

import pytest
from building import call, cmake_build, code_blocks, unless_sanitized
from program import BUILD, ROOT


def package(folder, generator, pattern):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (made,) = folder.glob(pattern)
    return made


def require_it_compares(program, folder):
    call(program, "generate", "concentric", "-o", "data.csv", cwd=folder)
    words = ["compare", "qda-mean", "qda-elm", "--json", "-", "--data", "data.csv"]
    mean, elm = json.loads(call(program, *words, cwd=folder))["results"]
    assert elm["error"] < mean["error"] < 0.5
    listing = json.loads(call(program, "plugins", "--json", "-"))
    assert all(entry["plugin"].startswith(str(folder)) for entry in listing["components"])


@unless_sanitized
def test_the_tarball_runs_where_it_is_unpacked(tmp_path):
    tarball = package(tmp_path / "out", "TGZ", "moot-*.tar.gz")
    call("tar", "-xf", tarball, cwd=tmp_path)
    require_it_compares(tmp_path / tarball.name.removesuffix(".tar.gz") / "bin/moot", tmp_path)


@unless_sanitized
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_deb_runs_and_depends_on_all_that_it_links(tmp_path):
    deb = package(tmp_path / "out", "DEB", "moot_*.deb")
    call("dpkg-deb", "--extract", deb, tmp_path)
    require_it_compares(tmp_path / "usr/bin/moot", tmp_path)

    depends = {item.split()[0] for item in call("dpkg-deb", "--field", deb, "Depends").split(",")}
    needed = set()
    for binary in [tmp_path / "usr/bin/moot", *tmp_path.glob("usr/lib/**/*.so")]:
        needed |= set(re.findall(r"Shared library: \[(.*)\]", call("readelf", "--dynamic", binary)))
    needed.remove("libmoot.so.1")
    owners = call("dpkg-query", "--search", *(f"*/{library}" for library in needed)).splitlines()
    for library in needed:
        assert depends & {line.split(":")[0] for line in owners if line.endswith(library)}, library
    assert not any(name.endswith("-dev") or name == "moot" for name in depends)


def copy_of_the_source(folder):
    for name in ("sdk", "framework", "plugins"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    return folder


@unless_sanitized
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("language", ["CXX", "C"])
def test_the_sdk_is_fetched_from_git_without_boost_or_a_host(moot, language):
    origin = copy_of_the_source(moot.folder / "origin")
    identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    for words in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Moot"]):
        call("git", *words, cwd=origin)

    moot("new-plugin", "confidence", "mine", *(["--plain-c"] if language == "C" else []))
    (recipe,) = code_blocks("plugins.md", "cmake")
    if language == "C":
        recipe = recipe.replace("CXX", "C").replace("plugin.cpp", "plugin.c")
    moot.write("mine/CMakeLists.txt", recipe)
    project = moot.folder / "mine"
    cmake_build(project, f"-DMOOT_URL={origin.as_uri()}", "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON")
    assert [path.name for path in project.glob("build/**/*.so*")] == ["mine.so"]
    assert " 0 failed, 0 crashed, 0 skipped" in moot("check-plugin", project / "build/mine.so")


def test_an_include_across_layers_is_refused(tmp_path):
    script = ROOT / "framework/packaging/check-layers.cmake"
    command = ["cmake", f"-DROOT={copy_of_the_source(tmp_path)}", "-P", script]
    assert call(*command) == ""
    breaches = {
        "plugins/one.hpp": '#include "core/base/fail.hpp"',
        "plugins/two.hpp": "#  include <moot/host/model.hpp>",
        "plugins/common/three.cpp": '#include "../../framework/core/base/fail.hpp"',
        "framework/four.cpp": '#include "common/probability.hpp"',
        "framework/core/base/five.hpp": '#include "../../plugins/confidence/elm.hpp"',
        "sdk/six.h": '#include "core/base/fail.hpp"',
        "framework/fronts/cli/seven.cpp": '#include "core/base/fail.hpp"',
        "framework/live/stream/nine.cpp": '#include "system/model/model_state.hpp"',
        "framework/system/team/eight.hpp": '#include "system/model/model_state.hpp"',
    }
    for name, line in breaches.items():
        (tmp_path / name).write_text(line + "\n")
    output = call(*command, succeeds=False)
    assert output.count("CMake Error") == len(breaches)
    assert all(name in output for name in breaches)


@pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="reads Ninja's build graph")
@pytest.mark.parametrize("target", ["moot_host", "moot_plugins"])
def test_the_build_runs_that_check(target):
    assert "check-layers.cmake" in call("ninja", "-C", BUILD, "-t", "commands", target)
