"""The names and the pickles of each release still work."""

import gzip
import json
import pickle
import runpy

import pytest
from optional import need
from program import ROOT

RELEASES = sorted((ROOT / "tests/release").glob("version*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(scope="module")
def stored():
    return runpy.run_path(ROOT / "tests/release/store_python.py")


@each_release
def test_every_call_of_a_release_means_what_it_did(stored, release):
    need("pandas")
    now = stored["surface"]()
    for name, then in json.loads((release / "python.json").read_text()).items():
        assert name in now
        if then is None:
            continue
        positional = [p for p in then if p[1].startswith("POSITIONAL")]
        assert now[name][: len(positional)] == positional, name
        assert all(p in now[name] for p in then), name
        added = [p for p in now[name] if p not in then and not p[1].startswith("VAR")]
        assert all("empty" not in default for _, _, default in added), name


@each_release
def test_its_pickles_go_on_as_they_did(stored, release):
    kept = pickle.loads(gzip.decompress((release / "pickles.gz").read_bytes()))
    classifier, expected = kept.pop("classifier")
    answers = pickle.loads(classifier).predict_proba(stored["rows"]()[0])
    assert answers.ravel() == pytest.approx([p for row in expected for p in row], abs=1e-9)
    assert len(kept) == 2
    for stream, ticket, first, expected in kept.values():
        answers = stored["carry_on"](pickle.loads(stream), ticket, first)
        assert answers == pytest.approx(expected, abs=1e-9)
