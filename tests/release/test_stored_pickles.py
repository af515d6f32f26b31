"""Pickles and model files with typed labels or components in Python go on as they did."""

import gzip
import importlib
import pickle

import pytest
from program import BUILD
from releases import RELEASES

STORED = {
    f"{release.name}-{name}": (release, *stored)
    for release in RELEASES
    for path in release.glob("further-pickles.gz")
    for name, stored in pickle.loads(gzip.decompress(path.read_bytes())).items()
}


@pytest.mark.parametrize("name", STORED)
def test_a_pickle_and_its_model_file(monkeypatch, tmp_path, name):
    monkeypatch.setenv("MOOT_PREFIX", str(BUILD))
    script = importlib.import_module("store_python")
    release, kind, pickled, saved, (labels, probabilities) = STORED[name]
    components = script.import_components(release).COMPONENTS
    expected = (labels, pytest.approx(probabilities, abs=1e-9))
    assert script.behaviour(pickle.loads(pickled)) == expected
    if saved is not None:
        (tmp_path / "model.moot").write_bytes(saved)
        load = getattr(script.moot, kind).load
        assert script.behaviour(load(tmp_path / "model.moot", components=components)) == expected
