"""Models and checkpoints saved by each release open whole, and answer as they did then."""

import gzip
import json
import re

import pytest
from program import ROOT
from releases import (
    OPTIONAL,
    RELEASES,
    answer,
    components_of,
    differences,
    format_of,
    registered,
    sections_of,
    signals,
)

STORED = [path for release in RELEASES for path in sorted(release.glob("*.moot"))]


def used_by(paths):
    return set().union(*(components_of(path.read_bytes()) for path in paths))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_answers_as_it_did(moot, path):
    if path.stem in OPTIONAL and ("classifier", path.stem) not in registered(moot):
        pytest.skip(f"needs the optional {path.stem} plugin")
    answers = json.loads(gzip.decompress((path.parent / "answers.json.gz").read_bytes()))
    assert differences(answer(moot, path), answers[path.stem]) == []
    assert signals(moot) == answers.get(f"{path.stem} signals", [])


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_they_use_every_component_of_their_release(moot, release):
    listing = json.loads((release / "components.json").read_text())
    released = {(kind, name) for kind, names in listing.items() for name in names}
    assert released - used_by(release.glob("*.moot")) == set()
    assert {name for _, name in released - registered(moot)} <= set(OPTIONAL)


def test_every_component_of_the_registry_is_in_a_stored_file(moot):
    assert registered(moot) - used_by(STORED) == set()


@pytest.mark.parametrize("name", OPTIONAL)
def test_an_optional_component_has_a_file_of_the_newest_format(moot, name):
    if ("classifier", name) not in registered(moot):
        pytest.skip(f"needs the optional {name} plugin")
    assert ("classifier", name) in used_by(RELEASES[-1].glob(f"{name}.moot"))


def test_the_newest_files_have_the_present_format_and_all_its_sections(moot):
    moot("generate", "clouds", "--rows", 40, "-o", "data.csv")
    moot("fit", "qda-mean", "data.csv", "-o", "model.moot")
    present = format_of((moot.folder / "model.moot").read_bytes())
    stored = [path.read_bytes() for path in RELEASES[-1].glob("*.moot")]
    assert {format_of(model) for model in stored} - {None} == {present}

    sources = "".join(path.read_text() for path in (ROOT / "framework/model").glob("*.cpp"))
    written = set(re.findall(r'sections\.add(?:_bytes)?\("(\w{4})"', sources))
    assert {tag for model in stored if format_of(model) for tag in sections_of(model)} == written
