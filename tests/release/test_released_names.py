"""Programs and plugins that were written against a release still build, and still work."""

import re

import pytest
from building import STRICT, call, unless_sanitized
from program import BUILD, ROOT
from releases import RELEASES

NOW = [f"-I{ROOT / folder / 'include'}" for folder in ("sdk", "framework")]
LIBRARY = [f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-lmoot"]
CXX = ["g++", "-std=c++20", *STRICT, "-isystem", "/usr/include/eigen3"]

pytestmark = [
    unless_sanitized,
    pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name),
]


@pytest.fixture
def data(moot):
    moot("generate", "clouds", "--rows", 400, "-o", "data.csv")
    return "data.csv"


def then(release):
    return [f"-I{release / 'include'}"]


def upgraded(moot, path):
    """A copy with the changelog's upgrade step for systems that name no `validation`.

    The first release's classifier checks that it is fitted on all the rows, and so on no fold.
    """
    measure = '"confidence": "local",'
    text = path.read_text()
    if path.parent.name == "version1":
        assert measure in text
        text = text.replace(measure, f'{measure} "validation": "training",')
    return moot.write(path.name, text)


def c_assertions(release):
    """C that compiles only after headers which keep all that the release's declare."""
    text = "".join(path.read_text() for path in sorted((release / "include").rglob("*.h")))
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)

    def check(condition):
        return f'_Static_assert({condition}, "{condition}");'

    for body, name in re.findall(r"^typedef struct \w+ \{(.*?)^\} (\w+);", text, re.S | re.M):
        old = f"struct old_{name}"
        yield f"{old} {{{body}}};"
        fields = [re.search(r"(\w+)(\)\(|\[|$)", line)[1] for line in body.split(";")[:-1]]
        for field in fields:
            yield check(f"offsetof({name}, {field}) == offsetof({old}, {field})")
            types = (f"__typeof__((({struct}*)0)->{field})" for struct in (name, old))
            yield check(f"__builtin_types_compatible_p({', '.join(types)})")
        # A struct may grow if it tells its size, or if only the library makes one.
        if fields[0] != "size" and name != "moot_failure":
            yield check(f"sizeof({name}) == sizeof({old})")
    for body in re.findall(r"^enum \{(.*?)\};", text, re.S | re.M):
        for name, value in re.findall(r"(\w+) = ([^,\n]+)", body):
            yield check(f"{name} == ({value})")
    for name, value in re.findall(r'^#define (\w+) (".*"|\d+)$', text, re.M):
        yield f"#ifndef {name}\n#error {name}\n#endif\n#define {name} {value}"
    for declaration, name in re.findall(r"^(\w[\w* ]* (moot_\w+)\([^;{]*\);)", text, re.M):
        yield check(f"sizeof &{name}")
        yield declaration


def test_the_c_headers_keep_every_field_constant_and_signature(moot, release):
    lines = ["#include <moot/host.h>", *c_assertions(release)]
    assert len(lines) > 400
    source = moot.write("same.c", "\n".join(lines) + "\n")
    call("cc", "-std=c11", *STRICT, *NOW, "-fsyntax-only", source)


@pytest.mark.parametrize("built", ["as built then", "built now"])
def test_the_c_program(moot, data, release, built):
    """Built then, its structs may be smaller than the library's."""
    headers = NOW if built == "built now" else then(release)
    words = ["-std=c11", *STRICT, "-Wno-unused-parameter", *headers, release / "program.c"]
    call("cc", *words, *LIBRARY, "-o", "program", cwd=moot.folder)
    assert call("./program", data, cwd=moot.folder) == ""


def test_the_cpp_program(moot, data, release):
    source = upgraded(moot, release / "program.cpp")
    call(*CXX, *NOW, f"-I{release}", source, *LIBRARY, "-o", "program", cwd=moot.folder)
    upgraded(moot, release / "system.json")
    assert call("./program", data, cwd=moot.folder) == ""


def test_a_cpp_plugin_as_built_then(moot, data, release):
    words = ["-shared", "-fPIC", "-x", "c++", moot.write("plugin.cpp", '#include "components.hpp"')]
    call(*CXX, *then(release), f"-I{release}", *words, "-o", "old.so", cwd=moot.folder)
    words = [upgraded(moot, release / "system.json"), "--plugin-path", "old.so", "--data", data]
    (result,) = moot.json("compare", *words)["results"]
    assert result["error"] < 0.35
