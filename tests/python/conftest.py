import os

import numpy as np
import pytest
from optional import need
from program import BUILD, ROOT, Program
from sklearn.datasets import make_classification

# For this process and those that the tests start.
os.environ["MOOT_PREFIX"] = str(BUILD)
os.environ["PYTHONPATH"] = str(ROOT / "framework/python")


@pytest.fixture
def cli(tmp_path):
    """The built program; here `moot` is the package."""
    return Program(tmp_path)


@pytest.fixture
def data():
    """Numbers, and three classes with names."""
    X, y = make_classification(
        400, 6, n_informative=4, n_redundant=0, n_classes=3, class_sep=1.5, random_state=0
    )
    return X, np.array(["pine", "ash", "elm"])[y]


@pytest.fixture
def frame():
    """A column of each type, with missing cells, and the target `paid`."""
    pandas = need("pandas")
    random = np.random.default_rng(0)
    rows = 300
    table = pandas.DataFrame(
        {
            "income": random.normal(50, 10, rows),
            "children": pandas.array(random.integers(0, 4, rows), dtype="Int64"),
            "home town": pandas.Categorical(random.choice(["Oslo", "Zürich", "Lyon"], rows)),
            "plan": random.choice(["basic", "plus"], rows),
            "member": random.random(rows) < 0.5,
        }
    )
    score = table["income"] + 15 * (table["home town"] == "Oslo") + random.normal(0, 3, rows)
    for column in ["income", "children", "home town", "plan"]:
        table.loc[random.random(rows) < 0.05, column] = None
    return table.assign(paid=np.where(score > 55, "yes", "no"))
