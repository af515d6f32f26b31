"""`predict --reject-below` and `--loss`."""

import numpy as np
import pytest
from program import Table
from synthetic import write_blobs


def predict(moot, *flags, classes="abc"):
    moot("fit", "qda-mean", write_blobs(moot, "data.csv", classes), "-o", "model.moot")
    return Table(moot("predict", "model.moot", "data.csv", *flags))


def test_rejection_empties_only_the_unsure_predictions(moot):
    plain = predict(moot)
    top = plain.numbers("p_").max(axis=1)
    threshold = float(np.sort(top)[80])
    table = predict(moot, "--reject-below", repr(threshold))
    assert table["prediction"] == np.where(top < threshold, "", plain["prediction"]).tolist()
    assert table["prediction"].count("") == 80
    assert (table.numbers("p_") == plain.numbers("p_")).all()


@pytest.mark.parametrize("classes", ["abc", "012", "123"])
@pytest.mark.parametrize("corner, separator", [("", ","), ("true", ";")])
def test_the_answer_has_the_least_expected_loss(moot, classes, corner, separator):
    loss = np.array([[0, 1, 2], [2.5, 0, 1], [1, 3, 0]])
    lines = [[corner, *classes[::-1]]] + [[classes[k], *map(str, loss[k, ::-1])] for k in (1, 2, 0)]
    moot.write("loss.csv", "".join(separator.join(line) + "\n" for line in lines))
    table = predict(moot, "--loss", "loss.csv", classes=classes)
    p = table.numbers("p_")
    best = (p @ loss).argmin(axis=1)
    assert table["prediction"] == [classes[k] for k in best]
    assert (best != p.argmax(axis=1)).any()


@pytest.mark.parametrize(
    "text, message",
    [
        (",a,b\na,0,1\n", "no row for the class 'b'"),
        (",a\na,0\nb,1\n", "no column for the class 'b'"),
        (",a,z\na,0,1\nb,1,0\n", "'z' is none of the model's classes"),
        (",a,b\na,0,1\na,1,0\n", "line 3: a second row"),
        (",a,b\na,0,much\nb,1,0\n", "line 2, column 'b': expected a loss"),
        (",a,b\na,0,\nb,1,0\n", "expected a loss"),
    ],
)
def test_a_wrong_loss_matrix(moot, text, message):
    predict(moot, classes="ab")
    moot.write("loss.csv", text)
    assert message in moot.fails("predict", "model.moot", "data.csv", "--loss", "loss.csv")
