"""Building plugins and programs as an outsider would."""

import os
import re
import subprocess

import pytest
from program import BUILD, ROOT

PLUGIN_SOURCES = ROOT / "tests" / "authoring" / "plugins"
FAULTY = BUILD / "tests" / "faulty.so"
SDK_HEADERS = ROOT / "sdk" / "include"
TEMPLATES = ROOT / "sdk" / "templates"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]

unless_sanitized = pytest.mark.skipif(
    "-fsanitize" in (BUILD / "CMakeCache.txt").read_text(),
    reason="a sanitized build is not shipped",
)


def call(*words, cwd=None, succeeds=True, env=None):
    """Returns all that the command printed."""
    clean = {
        k: v for k, v in os.environ.items() if k not in ("MOOT_PLUGIN_PATH", "LD_LIBRARY_PATH")
    }
    done = subprocess.run(
        [*map(str, words)],
        cwd=cwd,
        env=clean | (env or {}),
        text=True,
        timeout=600,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def c_plugin(output, source, *macros, headers=SDK_HEADERS):
    """Compiles a file of tests/authoring/plugins as strict C99."""
    output.parent.mkdir(exist_ok=True)
    defines = [f"-D{macro}" for macro in macros]
    call(
        "cc",
        "-std=c99",
        *STRICT,
        "-Wno-unused-parameter",
        "-shared",
        "-fPIC",
        f"-I{headers}",
        *defines,
        PLUGIN_SOURCES / source,
        "-o",
        output,
        "-lm",
    )
    return output


def cmake_build(folder, *options):
    call("cmake", "-B", "build", "-G", "Ninja", *options, cwd=folder)
    call("cmake", "--build", "build", cwd=folder)


def code_blocks(page, language):
    """The fenced blocks of a page of the manual."""
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}(?: untested)?\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def verdicts(report):
    """From check-plugin's JSON: the verdict of each check, for one component."""
    assert len({result["component"] for result in report["results"]}) == 1
    return {result["check"]: result["verdict"] for result in report["results"]}
