"""Programs and plugins that were written against a release still build, and still work."""

import re
from pathlib import Path

import pytest
from building import STRICT, call, unless_sanitized
from program import BUILD, ROOT

RELEASE = Path(__file__).parent / "version1"
THEN = [f"-I{RELEASE / 'include'}"]
NOW = [f"-I{ROOT / folder / 'include'}" for folder in ("sdk", "framework")]
LIBRARY = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lmoot"]
CXX = ["g++", "-std=c++20", *STRICT, "-isystem", "/usr/include/eigen3"]

pytestmark = unless_sanitized


@pytest.fixture
def data(moot):
    moot("generate", "clouds", "--rows", 400, "-o", "data.csv")
    return "data.csv"


def public_names(header):
    """The types, functions and fields that a C++ header declares for its users."""
    text = re.sub(r"//(?!.*namespace).*", "", header.read_text())
    text = re.sub(r"namespace (moot::)?detail \{.*?// namespace \S*detail", "", text, flags=re.S)
    text = re.sub(r"^ private:.*?^\};", "", text, flags=re.S | re.M)
    types = r"^(?:  )?(?:class|struct|using|concept|enum class) (\w+)\b(?!;)"
    functions = r"^(?:  )?(?!return|if|for)[\w\[][\w\[\]:<>,&* ]*[ &*](\w+)\("
    fields = r"^  (?!return)[\w:<>*][\w:<>,* ]* (\w+)(?: = [^;]*)?;"
    names = {n for kind in (types, functions, fields) for n in re.findall(kind, text, re.M)}
    # These lead to what the headers leave undefined; the rest are words of function bodies.
    return names - {"State", "state", "spec", "operator", "best", "top", "Plain"}


def test_the_programs_use_every_name_of_their_release():
    used = set(re.findall(r"\w+", "".join(path.read_text() for path in RELEASE.glob("*.?pp"))))
    names = set().union(*map(public_names, (RELEASE / "include").rglob("*.hpp")))
    assert len(names) > 200 and names - used == set()

    called = set(re.findall(r"(moot_\w+)\(", (RELEASE / "program.c").read_text()))
    declared = set(re.findall(r"(moot_\w+)\(", (RELEASE / "include/moot/host.h").read_text()))
    assert len(declared) > 30 and declared - called == set()


@pytest.mark.parametrize("headers", [THEN, NOW], ids=["as built then", "built now"])
def test_the_c_program(moot, data, headers):
    """Built then, its structs are smaller than the library's."""
    words = ["-std=c11", *STRICT, "-Wno-unused-parameter", *headers, RELEASE / "program.c"]
    call("cc", *words, *LIBRARY, "-o", "program", cwd=moot.folder)
    assert call("./program", data, cwd=moot.folder) == ""


def test_the_cpp_program(moot, data):
    call(*CXX, *THEN, "-fsyntax-only", RELEASE / "program.cpp")
    call(*CXX, *NOW, RELEASE / "program.cpp", *LIBRARY, "-o", "program", cwd=moot.folder)
    assert call("./program", data, cwd=moot.folder) == ""


def test_a_cpp_plugin_as_built_then(moot, data):
    words = ["-shared", "-fPIC", "-x", "c++", moot.write("plugin.cpp", '#include "components.hpp"')]
    call(*CXX, *THEN, f"-I{RELEASE}", *words, "-o", "old.so", cwd=moot.folder)
    system = {
        "team": [{"classifier": "nearest"}],
        "confidence": "local",
        "aggregator": {"type": "filtered", "updater": "steady"},
    }
    words = [moot.write("system.json", system), "--plugin-path", "old.so", "--data", data]
    (result,) = moot.json("compare", *words)["results"]
    assert result["error"] < 0.35
