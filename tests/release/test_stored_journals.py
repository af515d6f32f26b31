"""A server goes on from the checkpoint and the journal that a killed one of a release left."""

import json

import pytest
from releases import RELEASES, answer_as_server

STORED = [folder for release in RELEASES for folder in release.glob("server")]


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.parent.name)
def test_it_has_lost_nothing(moot, folder):
    expected = json.loads((folder / "answers.json").read_text())
    assert answer_as_server(moot, folder) == pytest.approx(expected, abs=1e-5)
