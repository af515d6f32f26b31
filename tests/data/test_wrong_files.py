"""A file that is given where another kind belongs."""

import pytest
from synthetic import write_blobs

KEEL = "@relation r\n@attribute a real\n@attribute c {0,1}\n@data\n1,0\n2,1\n"


@pytest.mark.parametrize(
    "words, message",
    [
        ("fit model.moot data.csv -o out", "model.moot: is a model, where the JSON description"),
        ("compare iris.dat --data data.csv", "iris.dat: is an ARFF or KEEL data file, where"),
        ("fit data.csv qda-mean -o out", "data.csv: is a table of data, where"),
        ("stream empty.moot data.csv", "empty.moot: is empty, where"),
        ("predict empty.moot data.csv", "not a Moot model file; it is empty"),
        (
            "predict system.json data.csv",
            "not a Moot model file; it is the description of a system",
        ),
        ("evaluate data.csv model.moot", "not a Moot model file; it is a table of data"),
        ("predict graph.onnx data.csv", "not a Moot model file; it is an ONNX graph"),
        ("fit qda-mean model.moot -o out", "model.moot: is a model, where a data file belongs"),
        ("fit qda-mean system.json -o out", "system.json: is the description of a system, where"),
        ("fit broken.json data.csv -o out", "broken.json: not valid JSON"),
    ],
)
def test_the_message_says_what_it_is(moot, words, message):
    moot("fit", "qda-mean", write_blobs(moot, "data.csv"), "-o", "model.moot")
    moot.write("iris.dat", KEEL)
    moot.write("empty.moot", "")
    moot.write("graph.onnx", b"\x08\x09\x12\x04Moot,\n")
    moot.write("system.json", '{\n  "team": [{"classifier": "lda"}],\n  "aggregator": "mean"\n}\n')
    moot.write("broken.json", '{"team": [], "aggregator": }')
    assert message in moot.fails(*words.split())
