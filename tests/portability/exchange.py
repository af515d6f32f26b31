"""Models move between the main build and another: for another processor, or with other libraries.

It is run by name, with the other build in MOOT_BUILD_DIR.
"""

import numpy as np
import pytest
from program import BUILD, ROOT, Program, Table, provided, settings
from synthetic import blobs


@pytest.fixture(params=["saved here", "saved there"])
def saver_and_opener(request, moot):
    assert BUILD != ROOT / "build"
    main = Program(moot.folder, [ROOT / "build/bin/moot"])
    return (main, moot) if request.param == "saved here" else (moot, main)


def write_rows(moot, name, rows, seed):
    x, y = blobs(rows, 3, 3, seed)
    towns = ["Zürich", "Oslo", "Łódź"]
    cells = [
        [*row, towns[(y[r] + (r % 4 == 0)) % 3], f"2021-03-{1 + r % 28:02}"]
        for r, row in enumerate(x)
    ]
    return moot.write_csv(name, cells, y)


def require_the_same(*outputs):
    first, second = (Table(output) for output in outputs)
    assert first.header == second.header
    assert np.abs(first.numbers("p_") - second.numbers("p_")).max() < 1e-5


@pytest.mark.parametrize("system", ["auto", "meta-des"])
def test_a_model(moot, saver_and_opener, system):
    training, queries = write_rows(moot, "a.csv", 60, 0), write_rows(moot, "b.csv", 30, 1)
    saver_and_opener[0]("fit", system, training, "-o", "m.moot")
    require_the_same(*(each("predict", "m.moot", queries) for each in saver_and_opener))


def test_a_graph_of_approximate_neighbours(moot, saver_and_opener):
    """The search is so rough that any other path through the graph would find other rows."""
    if "approximate" not in provided("neighbourhood"):
        pytest.skip("needs the optional approximate plugin")
    training, queries = (moot.write_csv(f"{seed}.csv", *blobs(400, 13, 3, seed)) for seed in (0, 1))
    rough = settings(neighbourhood={"type": "approximate", "links": 2, "breadth": 1})
    saver_and_opener[0]("fit", "qda-elm", training, "-o", "m.moot", *rough)
    require_the_same(*(each("predict", "m.moot", queries) for each in saver_and_opener))


def test_a_checkpoint(moot, saver_and_opener):
    first, rest = write_rows(moot, "a.csv", 300, 0), write_rows(moot, "b.csv", 100, 1)
    saver_and_opener[0]("stream", "stream-auto", first, "--delay", 3, "--checkpoint", "c.moot")
    require_the_same(*(each("stream", "c.moot", rest, "-o", "-") for each in saver_and_opener))
