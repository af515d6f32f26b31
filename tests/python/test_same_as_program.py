"""Python does what the program does, through the same library, and words advice as Python."""

import numpy as np
import pytest
from optional import need
from program import Table

import moot


def test_advice_names_the_keyword_that_follows_it(cli):
    need("pandas")
    rows = "".join(f"{1 + i % 2},{100 + i};{'ab'[i % 2]}\n" for i in range(40))
    path = cli.write("data.csv", "x;class\n" + rows)
    with pytest.raises(moot.BadInput, match="decimal='comma'") as caught:
        moot.compare("qda-mean", path)
    assert "--" not in str(caught.value).replace(str(path), "")
    assert moot.compare("qda-mean", path, decimal="comma", folds=2)["error"][0] == 0


def test_errors_tell_who_is_at_fault(data, tmp_path):
    with pytest.raises(moot.BadInput):
        moot.Classifier({"team": []}).fit(*data)
    with pytest.raises(moot.WrongCall):
        moot.Stream().save(tmp_path / "too early.moot")
    with pytest.raises(moot.Failure):
        moot.Classifier("qda-mean").fit(*data).save(tmp_path / "no folder" / "model.moot")
    assert all(issubclass(e, moot.Error) for e in (moot.BadInput, moot.WrongCall, moot.Failure))


def test_decisions_have_the_least_expected_loss(data):
    model = moot.Classifier("qda-mean").fit(*data)
    p, loss = model.predict_proba(data[0]), np.array([[0, 1, 1], [9, 0, 9], [1, 1, 0]])
    expected = np.where(p.max(axis=1) < 0.5, None, model.classes_[(p @ loss).argmin(axis=1)])
    assert None in expected and (expected != model.predict(data[0])).sum() > (p.max(1) < 0.5).sum()
    assert list(model.decide(data[0], reject_below=0.5, loss=loss)) == list(expected)


def test_a_simulation(cli):
    need("pandas")
    results = moot.simulate("stream-auto", "slow", steps=50, runs=3)
    printed = cli.json("simulate", "stream-auto", "--scenario", "slow", "--steps", 50, "--runs", 3)
    assert results.details["results"] == printed["results"]


def test_a_stream_with_labels_by_id(cli, data):
    x, y = data[0][:, :2].tolist(), data[1]
    stream, lines, answers = moot.Stream("stream-auto", warmup=100), [], []
    for r, (a, b) in enumerate(x):
        if r < 100:
            stream.learn_one({"a": a, "b": b}, y[r])
        else:
            answers.append(list(stream.observe({"a": a, "b": b}, id=f"r{r}")[1].values()))
        lines.append(f"r{r},{a!r},{b!r},{y[r] if r < 100 else ''}")
        if r >= 103:
            assert stream.deliver(f"r{r - 3}", y[r - 3])
            lines.append(f"r{r - 3},,,{y[r - 3]}")
    words = ["stream", "stream-auto", cli.write("s.csv", "\n".join(["id,a,b,class", *lines]))]
    words += ["--id", "id", "--warmup", 100]
    assert np.array(answers) == pytest.approx(Table(cli(*words, "-o", "-")).numbers("p_"))
    (printed,) = cli.json(*words)["results"]
    for key in ("accuracy", "log_loss"):
        assert stream.scores()[key] == pytest.approx(printed[key])
