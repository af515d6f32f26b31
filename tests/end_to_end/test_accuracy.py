"""Accuracy on public data, against independent implementations."""

import numpy as np
import pytest

# % error of mean, GA, ELA and ELM over these sets, from an independent NumPy implementation.
SETS = ["clouds", "concentric", "gauss3d", "waveform", "phoneme", "pima", "satimage", "texture"]
AVERAGES = [20.1, 20.1, 16.9, 16.7]


def errors(moot, systems, paths, *flags):
    results = moot.json("compare", *systems, "--data", *paths, *flags)["results"]
    return 100 * np.reshape([r["error"] for r in results], (len(paths), len(systems)))


def test_dynamic_qda_systems_beat_static_and_confidence_free_ones(moot, public_data):
    paths = [public_data / "batch" / f"{name}.csv" for name in SETS]
    averages = errors(moot, ["qda-mean", "qda-ga", "qda-ela", "qda-elm"], paths).mean(axis=0)
    assert averages == pytest.approx(AVERAGES, abs=2)
    assert averages[2:].max() <= averages[:2].min() - 2


def test_auto_beats_a_forest_on_small_sets(moot, public_data):
    names = ["balance", "iris", "sonar", "vehicle", "vowel", "wdbc", "wine", "pima"]
    paths = [public_data / "batch" / f"{name}.csv" for name in names]
    auto, forest = errors(moot, ["auto", "forest-mean"], paths, "--folds", 5).mean(axis=0)
    assert auto < 0.82 * forest


@pytest.mark.parametrize(
    ("name", "warmup", "delay", "accuracy", "log_loss"),
    [
        ("elec2", 4531, 0, 0.922, 0.2),
        ("elec2", 4531, 48, 0.794, 0.44),
        ("weather", 1815, 0, 0.795, 0.43),
        ("keystroke", 160, 0, 0.964, 0.12),
        ("covtype", 1512, 0, 0.815, 0.51),
        ("agrawal_abrupt", 2000, 0, 0.88, 0.27),
    ],
)
def test_stream_auto(moot, public_data, name, warmup, delay, accuracy, log_loss):
    path = public_data / "streams" / f"{name}.csv"
    result = moot.json("stream", "stream-auto", path, "--warmup", warmup, "--delay", delay)
    assert result["results"][0]["accuracy"] >= accuracy
    assert result["results"][0]["log_loss"] <= log_loss
