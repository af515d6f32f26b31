"""Models and checkpoints saved by each release open whole, and answer as they did then."""

import gzip
import json

import pytest
import store_models
from program import Table
from releases import (
    OPTIONAL,
    RELEASES,
    answer,
    components_of,
    differences,
    format_of,
    registered,
    signals,
)

MAY_BE_ABSENT = {*OPTIONAL, "approximate"}
STORED = [path for release in RELEASES for path in sorted(release.glob("*.moot"))]
# The checkpoint with ids takes other rows than the rest do, so only its stored answers are checked.
CHECKPOINTS = [
    p
    for p in STORED
    if p.stem.startswith("checkpoint") and p.stem != "checkpoint-ids" and format_of(p.read_bytes())
]


def used_by(paths):
    return set().union(*(components_of(path.read_bytes()) for path in paths))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_answers_as_it_did(moot, path):
    if path.stem in MAY_BE_ABSENT and path.stem not in {name for _, name in registered(moot)}:
        pytest.skip(f"needs the optional {path.stem} plugin")
    answers = json.loads(gzip.decompress((path.parent / "answers.json.gz").read_bytes()))
    assert differences(answer(moot, path), answers[path.stem]) == []
    assert signals(moot) == answers.get(f"{path.stem} signals", [])


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_they_use_every_component_of_their_release(moot, release):
    listing = json.loads((release / "components.json").read_text())
    released = {(kind, name) for kind, names in listing.items() for name in names}
    assert released - used_by(release.glob("*.moot")) == set()
    assert {name for _, name in released - registered(moot)} <= MAY_BE_ABSENT


def test_every_component_is_in_a_stored_file_or_in_one_that_the_next_release_will_store(moot):
    store = store_models.Store(moot.folder / "next", moot.folder)
    store.folder.mkdir()
    store_models.write_rows(store)
    store_models.store_components(store)
    coming = list(store.folder.glob("*.moot"))
    # Storing a model with `embed` takes the onnx module, as one with `onnx` does.
    assert registered(moot) - used_by([*STORED, *coming]) <= {("transform", "embed")}
    assert all(Table(answer(store.program(), path)).rows for path in coming)


@pytest.mark.parametrize("name", OPTIONAL)
def test_an_optional_component_has_a_file_of_the_newest_format(moot, name):
    if ("classifier", name) not in registered(moot):
        pytest.skip(f"needs the optional {name} plugin")
    assert ("classifier", name) in used_by(RELEASES[-1].glob(f"{name}.moot"))


@pytest.mark.parametrize("path", CHECKPOINTS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_checkpoint_goes_on_alike_once_saved_in_the_present_format(moot, path):
    """It takes a part of its rows, is saved, and then takes the rest."""
    rows = next(p for p in (path.parent / "rest.csv", path.parent / "queries.csv") if p.exists())
    header, *lines = rows.read_text().splitlines(keepends=True)
    half = len(lines) // 2
    first = moot.write("first.csv", header + "".join(lines[:half]))
    second = moot.write("second.csv", header + "".join(lines[half:]))
    unbroken = Table(moot("stream", path, rows, "-o", "-"))
    moot("stream", path, first, "--checkpoint", "saved.moot")
    assert format_of((moot.folder / "saved.moot").read_bytes()) == 3
    assert Table(moot("stream", "saved.moot", second, "-o", "-")).rows == unbroken.rows[half:]
