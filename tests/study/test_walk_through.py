"""The worked examples of the manual, run as written, and what they say will happen."""

import os
import subprocess

from building import code_blocks
from program import MOOT, Table


def run_page(moot, page):
    path = {"PATH": f"{MOOT.parent}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(code_blocks(page, "sh"))
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=moot.folder,
        env=os.environ | path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and done.stderr == ""
    return done.stdout


def test_finding_a_rare_class(moot):
    shown = run_page(moot, "rare-class.md")
    assert "has the highest average precision" in shown
    assert "tuned.moot relies most on amount and night." in shown

    plain, tuned = moot.json("evaluate", "plain.moot", "tuned.moot", "test.csv")["results"]
    assert 0.05 < plain["majority_error"] < 0.07 and plain["auc"] == tuned["auc"]
    assert tuned["recall"] > plain["recall"] and tuned["error"] > plain["error"]
    table = Table((moot.folder / "answers.csv").read_text())
    alarms = [row for row, answer in enumerate(table["prediction"]) if answer == "fraud"]
    assert {table["reason_1"][row] for row in alarms} == {"amount", "night"}


def test_the_example_of_text(moot):
    run_page(moot, "text.md")
    table = Table((moot.folder / "answers.csv").read_text())
    assert table["prediction"] == ["keep", "return"] and table["words_1"] == ["STURDY", "brokn"]


def test_the_examples_of_studies(moot):
    run_page(moot, "studies.md")
    first, again = (moot.folder / name / "table.tex" for name in ("results", "results/again"))
    assert "tuned ELM" in first.read_text() == again.read_text()
    moot("study", moot.write("parts.json", code_blocks("studies.md", "json")[0]))
    assert len(list(moot.folder.glob("paper/*/table.tex"))) == 3
