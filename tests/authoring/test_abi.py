"""Plugins from other languages, compilers and releases work in this host."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from building import SDK_HEADERS, STRICT, TEMPLATES, c_plugin, call, cmake_build
from optional import lacking
from program import BUILD, ROOT, Table

FROZEN = ROOT / "tests" / "release" / "version1" / "include"


def unequal_classes(moot, name="data.csv", rows=90, seed=0):
    """Writes three overlapping classes, and returns their features and labels."""
    labels = np.minimum(np.arange(rows) % 4, 2)
    features = np.random.default_rng(seed).normal(size=(rows, 3)) + 1.5 * np.eye(3)[labels]
    moot.write_csv(name, features, labels)
    return features, labels


def explained(moot, plugin, description):
    flags = ["--plugin-path", plugin]
    system = moot.write("system.json", description | {"validation": "training"})
    moot("fit", system, "data.csv", "-o", "model.moot", *flags)
    return Table(moot("predict", "model.moot", "query.csv", "--explain", *flags))


@pytest.mark.parametrize(
    "headers, macros",
    [(SDK_HEADERS, []), (FROZEN, []), (FROZEN, ["OLDER"]), (SDK_HEADERS, ["NEWER"])],
    ids=["current", "frozen", "shorter", "longer"],
)
def test_a_plugin_in_c_gives_the_right_answers(moot, headers, macros):
    plugin = c_plugin(moot.folder / "plain.so", "version1.c", *macros, headers=headers)
    features, labels = unequal_classes(moot)
    query, _ = unequal_classes(moot, "query.csv", rows=20, seed=1)
    results = moot.json("check-plugin", plugin, status=1)["results"]
    assert len({result["kind"] for result in results}) == 4
    # Its classifier reads no features.
    faults = [(r["component"], r["check"]) for r in results if r["verdict"] in ("fail", "crash")]
    assert faults == [("c_shares", "beats-chance")]

    # One member answers with the class shares, so it votes 2; the other has seen other rows.
    moot.write_csv("other.csv", features[:10], [0] * 7 + [1, 1, 2])
    team = [{"classifier": "c_shares"}, {"classifier": "c_shares", "data": "other.csv"}]
    degrees = np.array([np.bincount(labels) / len(labels), [0.7, 0.2, 0.1]])
    confidence = {"type": "c_accuracy", "k": 30}
    table = explained(
        moot,
        plugin,
        {"team": team, "scale": "none", "confidence": confidence, "aggregator": "c_weighted"},
    )
    near = labels[np.linalg.norm(query[:, None] - features, axis=2).argsort()[:, :30]]
    accuracy = np.stack([(near == 2).mean(1), (near == 0).mean(1)], axis=1)
    np.testing.assert_allclose(table.numbers("confidence_"), accuracy)
    np.testing.assert_allclose(table.numbers("p_"), accuracy @ degrees / accuracy.sum(1)[:, None])

    aggregator = {
        "type": "dynamic_logistic",
        "updater": "c_gradient",
        "link": "difference",
        "intercept": False,
    }
    table = explained(moot, plugin, {"team": team, "aggregator": aggregator})
    eta, weights = (degrees - degrees[:, :1]).T, np.zeros(2)
    for label in [*labels, None]:
        p = np.exp(eta @ weights) / np.exp(eta @ weights).sum()
        weights += 0.1 * ((np.arange(3) == label) - p) @ eta
    np.testing.assert_allclose(table.numbers("p_")[0], p)


def test_a_plugin_from_clang_and_libcxx_works(moot):
    clang = shutil.which("clang++-16") or shutil.which("clang++")
    # A machine may have libc++ to run programs with, yet not to build them.
    probe = [clang, "-stdlib=libc++", moot.write("probe.cpp", "#include <string>\nint main() {}")]
    if not clang or subprocess.run(probe, cwd=moot.folder, capture_output=True).returncode != 0:
        lacking("clang, and libc++ with its headers")
    source = "#include <moot/sdk/child.hpp>\n"
    for kind in ("classifier", "confidence", "aggregator", "updater", "transform", "detector"):
        text = (TEMPLATES / kind / "plugin.cpp").read_text().replace("@NAME@", "foreign")
        source += re.sub(r"MOOT_PLUGIN.*", "", text)
    source += """MOOT_PLUGIN(moot::classifier<NearestMean>(), moot::confidence<WeightedMatch>(),
                   moot::aggregator<PowerWeighted>(), moot::updater<DiagonalFilter>(),
                   moot::transform<SoftScale>(), moot::detector<CumulativeSum>())"""
    (moot.folder / "plugin.cpp").write_text(source)
    moot.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
           project(foreign CXX)
           find_package(moot REQUIRED)
           moot_add_plugin(foreign plugin.cpp)
           set_target_properties(foreign PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)""",
    )
    flags = " ".join(["-stdlib=libc++", *STRICT])
    cmake_build(
        moot.folder,
        f"-DCMAKE_PREFIX_PATH={BUILD}",
        f"-DCMAKE_CXX_COMPILER={clang}",
        f"-DCMAKE_CXX_FLAGS={flags}",
    )
    plugin = moot.folder / "build" / "foreign.so"
    needed = call("readelf", "--dynamic", plugin)
    assert "libc++.so" in needed and "libstdc++" not in needed

    # Refusing damaged state and a constraint both throw inside the plugin. A sanitizer objects to
    # how the two standard libraries share the text of an exception.
    environment = os.environ | {
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":alloc_dealloc_mismatch=0"
    }
    results = moot.json("check-plugin", plugin, env=environment)["results"]
    assert {result["verdict"] for result in results} == {"pass"}
    assert len({result["kind"] for result in results}) == 6


def plainly_linked(moot, name, kind):
    """A starter, built as a Makefile would build it: every symbol is visible."""
    text = (TEMPLATES / kind / "plugin.cpp").read_text().replace("@NAME@", name)
    words = ["-std=c++20", "-shared", "-fPIC", f"-I{SDK_HEADERS}", "-o", f"{name}.so"]
    call("g++", *words, moot.write(f"{name}.cpp", text), cwd=moot.folder)
    return ["--plugin-path", f"{name}.so"]


def test_plainly_linked_plugins_share_nothing_with_the_host_or_each_other(moot):
    unequal_classes(moot)
    paths = plainly_linked(moot, "one", "confidence") + plainly_linked(moot, "two", "confidence")
    # Both libraries call their class WeightedMatch.
    for name in ("one", "two"):
        words = ["qda-elm", "--set", f"confidence={name}", "--data", "data.csv", *paths]
        assert moot.run("compare", *words).stderr == ""
    assert " 0 failed, 0 crashed" in moot("check-plugin", "one.so")


def test_the_host_exports_nothing_of_the_sdk():
    exported = call("nm", "-DC", "--defined-only", BUILD / "lib/libmoot.so")
    headers = "".join(path.read_text() for path in SDK_HEADERS.rglob("*.hpp"))
    classes = set(re.findall(r"^class (\w+)", headers, re.MULTILINE))
    assert {"Scratch", "Archive"} <= classes and "moot::Model::fit" in exported
    assert not classes & set(re.findall(r"^\w+ \w moot::(\w+)", exported, re.MULTILINE))
    assert "moot::Scratch" not in exported


def test_a_component_of_an_unknown_kind_or_input_is_passed_over(moot):
    plugin = c_plugin(moot.folder / "later.so", "later.c")
    listing = moot.json("plugins", "--plugin-path", plugin)["components"]
    assert [c["name"] for c in listing if c["plugin"].endswith("later.so")] == ["c_known"]


@pytest.mark.parametrize("header", sorted(SDK_HEADERS.rglob("*.h")), ids=lambda path: path.name)
def test_each_c_header_stands_alone_in_c99(header):
    assert call("cc", "-std=c99", *STRICT, "-fsyntax-only", f"-I{SDK_HEADERS}", header) == ""


def test_bundled_plugins_export_one_symbol_and_do_not_link_the_host():
    plugins = list((BUILD / "lib" / "moot" / "plugins").glob("*.so"))
    assert plugins
    for plugin in plugins:
        assert call("nm", "-D", "--defined-only", "-j", plugin).split() == ["moot_plugin_entry"]
        assert "libmoot" not in call("readelf", "--dynamic", plugin)
