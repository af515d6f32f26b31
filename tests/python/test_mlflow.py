"""MLflow keeps a Classifier through its flavour for scikit-learn. It uses only local files here."""

import os
import subprocess
import sys

import numpy as np
import pytest
from building import code_blocks
from optional import need

import moot

# MLflow reads these when it is imported.
os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
mlflow = need("mlflow")

SAVING = {"serialization_format": "cloudpickle", "pip_requirements": ["scikit-learn"]}


@pytest.fixture(autouse=True)
def local_store(tmp_path, monkeypatch):
    """mlflow-skinny has no database, and its store in plain files must be asked for."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", (tmp_path / "runs").as_uri())


def test_a_saved_model_answers_the_same_in_another_process(frame):
    X = frame.drop(columns="paid")
    model = moot.Classifier("gbdt").fit(X, frame["paid"])
    mlflow.sklearn.save_model(model, "saved", pyfunc_predict_fn="predict_proba", **SAVING)
    X.to_pickle("rows.pickle")
    script = (
        "import mlflow, numpy, pandas\n"
        "rows = pandas.read_pickle('rows.pickle')\n"
        "numpy.save('answers', mlflow.pyfunc.load_model('saved').predict(rows))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    np.testing.assert_array_equal(np.load("answers.npy"), model.predict_proba(X))


def test_a_run_keeps_the_model_its_scores_and_its_report(frame):
    X = frame[["income", "plan"]]
    model = moot.Classifier().fit(X[:100], frame["paid"][:100])
    with mlflow.start_run() as run:
        mlflow.log_metrics(model.out_of_fold_)
        mlflow.log_text(model.report(), "report.html")
        logged = mlflow.sklearn.log_model(model, name="model", input_example=X[:5], **SAVING)
    assert mlflow.get_run(run.info.run_id).data.metrics == model.out_of_fold_
    assert mlflow.artifacts.load_text(f"{run.info.artifact_uri}/report.html") == model.report()
    assert mlflow.sklearn.load_model(logged.model_uri).members_.equals(model.members_)
    served = mlflow.pyfunc.load_model(logged.model_uri)
    np.testing.assert_array_equal(served.predict(X), model.predict(X))


def test_the_example_of_the_manual(data):
    (example,) = (code for code in code_blocks("python.md", "py") if "mlflow" in code)
    names = {"model": moot.Classifier("qda-elm").fit(*data), "X_test": data[0]}
    exec(example, names)
    np.testing.assert_array_equal(names["served"].predict(data[0]), names["model"].predict(data[0]))
