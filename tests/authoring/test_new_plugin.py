"""`moot new-plugin` refuses what would not work, and the SDK explains an author's mistakes."""

import pytest
from building import SDK_HEADERS, call


@pytest.mark.parametrize("name", ["../up", "two words", "1st", "", 'quo"te', "é", "x" * 65])
def test_a_name_must_be_plain(moot, name):
    assert "must start with a letter" in moot.fails("new-plugin", "updater", name, status=2)
    assert not list(moot.folder.iterdir())


def test_other_refusals(moot):
    assert "confidence" in moot.fails("new-plugin", "measure", "mine", status=2)
    assert "measure" in moot.fails("new-plugin", "updater", "mine", "--plain-c", status=2)
    assert "confidence 'elm' exists already" in moot.fails("new-plugin", "confidence", "elm")
    assert not list(moot.folder.iterdir())


def test_an_existing_project_is_left_alone(moot):
    moot("new-plugin", "confidence", "mine")
    source = moot.write("mine/plugin.cpp", "a day's work")
    assert "exists already" in moot.fails("new-plugin", "confidence", "mine")
    assert source.read_text() == "a day's work"


SCORE = "void score(const moot::Block&, moot::Matrix<double>)"
MISTAKES = [
    ("classifier", "", "a classifier needs: void predict("),
    ("confidence", SCORE + " {}", "a measure needs: void score("),
    ("aggregator", "", "an aggregator needs: void combine("),
    ("updater", "", "an updater needs add_weights()"),
    ("detector", "bool add(double);", "a detector needs: moot::Signal add("),
    ("neighbourhood", "", "a neighbourhood needs: std::size_t coordinates("),
    ("resampler", "", "a resampler needs: void resample("),
    ("confidence", SCORE + " const {} void fit(moot::Block&) {}", "expected a public: void fit("),
    ("confidence", SCORE + " const {} private: void state(moot::Archive&);", "public: void state("),
    (
        "confidence",
        SCORE + " const {} void add_class(std::string) {} bool can_add_class();",
        "expected a public: bool can_add_class() const",
    ),
]


def test_each_mistake_is_one_error_that_gives_the_signature(moot):
    lines = [f"#include <moot/{kind}.hpp>" for kind, _, _ in MISTAKES]
    for i, (kind, body, _) in enumerate(MISTAKES):
        lines.append(f'struct C{i} {{ static constexpr auto name = "n", help = "h"; {body} }};')
        lines.append(f"auto* entry{i} = moot::{kind}<C{i}>();")
    source = moot.write("plugin.cpp", "\n".join(lines))
    output = call("c++", "-std=c++20", "-fsyntax-only", f"-I{SDK_HEADERS}", source, succeeds=False)
    errors = [line for line in output.splitlines() if "error:" in line]
    assert len(errors) == len(MISTAKES), output
    for _, _, words in MISTAKES:
        assert any(words in error for error in errors), output
