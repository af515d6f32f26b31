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
    content_of,
    differences,
    facts,
    format_of,
    models_in,
    registered,
    resume,
    signals,
)

MAY_BE_ABSENT = {*OPTIONAL, "approximate", "embed"}
STORED = [path for release in RELEASES for path in models_in(release)]
# The checkpoint with ids takes other rows than the rest do, so only its stored answers are checked.
CHECKPOINTS = [
    p
    for p in STORED
    if p.stem.startswith("checkpoint") and p.stem != "checkpoint-ids" and format_of(content_of(p))
]
RESTARTS = [path for release in RELEASES for path in sorted(release.glob("restarts/*"))]


def answers_of(release):
    return json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))


WITH_FACTS = [
    release / key.replace(" facts", ".moot")
    for release in RELEASES
    for key in answers_of(release)
    if key.endswith(" facts")
]


def used_by(paths):
    return set().union(*(components_of(content_of(path)) for path in paths))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_answers_as_it_did(moot, path):
    optional = {name for _, name in used_by([path])} & MAY_BE_ABSENT
    if optional and optional - {name for _, name in registered(moot)}:
        pytest.skip(f"needs the optional {path.stem} plugin")
    answers = answers_of(path.parent)
    assert differences(answer(moot, path), answers[path.stem]) == []
    assert signals(moot) == answers.get(f"{path.stem} signals", [])


@pytest.mark.parametrize("path", WITH_FACTS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_keeps_its_scores_and_profiles(moot, path):
    rows, then = answers_of(path.parent)[f"{path.stem} facts"]
    now = facts(moot, path, rows)
    assert {place: now[place] for place in then} == pytest.approx(then, rel=0, abs=1e-5)


@pytest.mark.parametrize("folder", RESTARTS, ids=lambda path: f"{path.parts[-3]}-{path.name}")
def test_a_stopped_stream_goes_on_as_the_unbroken_one_did(moot, folder):
    unbroken, its_signals = answers_of(folder.parents[1])[f"restarts/{folder.name}"]
    resumed, signals_now = resume(moot, folder)
    assert (differences(resumed, unbroken), signals_now) == ([], its_signals)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_they_use_every_component_of_their_release(moot, release):
    listing = json.loads((release / "components.json").read_text())
    released = {(kind, name) for kind, names in listing.items() for name in names}
    assert released - used_by(models_in(release)) == set()
    assert {name for _, name in released - registered(moot)} <= MAY_BE_ABSENT


def test_every_component_is_in_a_stored_file_or_in_one_that_the_next_release_will_store(moot):
    store = store_models.Store(moot.folder / "next", moot.folder)
    store.folder.mkdir()
    store_models.write_rows(store)
    store_models.store_components(store)
    coming = list(store.folder.glob("*.moot"))
    assert registered(moot) - used_by([*STORED, *coming]) == set()
    assert all(Table(answer(store.program(), path)).rows for path in coming)


@pytest.mark.parametrize("name", OPTIONAL)
def test_an_optional_component_has_a_file_of_the_newest_format(moot, name):
    if ("classifier", name) not in registered(moot):
        pytest.skip(f"needs the optional {name} plugin")
    assert ("classifier", name) in used_by([RELEASES[-1] / f"{name}.moot"])


@pytest.mark.parametrize("path", CHECKPOINTS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_checkpoint_goes_on_alike_once_saved_in_the_present_format(moot, path):
    """It takes a part of its rows, is saved, and then takes the rest."""
    rows = next(p for p in (path.parent / "rest.csv", path.parent / "queries.csv") if p.exists())
    header, *lines = rows.read_text().splitlines(keepends=True)
    half = len(lines) // 2
    first = moot.write("first.csv", header + "".join(lines[:half]))
    second = moot.write("second.csv", header + "".join(lines[half:]))
    stored = moot.write("stored.moot", content_of(path))
    unbroken = Table(moot("stream", stored, rows, "-o", "-"))
    moot("stream", stored, first, "--checkpoint", "saved.moot")
    assert format_of((moot.folder / "saved.moot").read_bytes()) == 3
    assert Table(moot("stream", "saved.moot", second, "-o", "-")).rows == unbroken.rows[half:]
