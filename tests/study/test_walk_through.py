"""The page on finding a rare class, run as written, and what it says will happen."""

import os
import subprocess

from building import code_blocks
from program import MOOT, Table


def test_finding_a_rare_class(moot):
    path = {"PATH": f"{MOOT.parent}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(code_blocks("rare-class.md", "sh"))
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=moot.folder,
        env=os.environ | path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and done.stderr == ""
    assert "has the highest average precision" in done.stdout
    assert "tuned.moot relies most on amount and night." in done.stdout

    plain, tuned = moot.json("evaluate", "plain.moot", "tuned.moot", "test.csv")["results"]
    assert 0.05 < plain["majority_error"] < 0.07 and plain["auc"] == tuned["auc"]
    assert tuned["recall"] > plain["recall"] and tuned["error"] > plain["error"]
    table = Table((moot.folder / "answers.csv").read_text())
    alarms = [row for row, answer in enumerate(table["prediction"]) if answer == "fraud"]
    assert {table["reason_1"][row] for row in alarms} == {"amount", "night"}
