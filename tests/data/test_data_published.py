"""Public files as they were published, against the counts of other readers."""

import pytest

# Rows, features, classes and missing cells by Weka, liac-arff, scikit-learn or pandas; the target.
FILES = {
    "labor.arff": (57, 16, 2, 326, None),
    "credit-g.arff": (1000, 20, 2, 0, None),
    "oh5.wc.arff": (918, 3012, 10, 0, None),
    "keel-iris.dat": (150, 4, 3, 0, None),
    "keel-cleveland.dat": (303, 13, 5, 6, None),
    "heart_scale": (270, 13, 2, 0, None),
    "dna.scale": (2000, 180, 3, 0, None),
    "breast-cancer-wisconsin.data": (699, 10, 2, 16, None),
    "balance-scale.data": (625, 4, 3, 0, "1"),
    "concentric.dat": (2500, 2, 2, 0, None),
    "winequality-red.csv": (1599, 11, 6, 0, None),
    "titanic.csv": (891, 11, 2, 866, "Survived"),
    "penguins.csv": (344, 7, 3, 19, "species"),
}


@pytest.mark.parametrize("name", FILES)
def test_file_is_read_right_and_can_be_learnt(moot, public_data, name):
    *counts, target = FILES[name]
    data = [public_data / "raw" / name, *(["--target", target] if target else [])]
    found = moot.json("inspect", *data)
    assert [found["rows"], found["features"], len(found["classes"]), found["missing"]] == counts

    error = moot.json("compare", "forest-elm", "--data", *data)["results"][0]["error"]
    majority_error = 1 - max(found["class_sizes"]) / found["rows"]
    assert error < majority_error
