"""The examples of the manual's pages, run from top to bottom as a reader would."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from building import code_blocks
from optional import need, need_onnx_plugin
from program import MOOT, ROOT

import moot

NEEDS = {"python": "pandas", "model-report": "pandas", "onnx": "skl2onnx", "dask": "distributed"}


@pytest.mark.parametrize("page", NEEDS)
def test_examples_run(page, tmp_path):
    need(NEEDS[page])
    if page == "onnx":
        need_onnx_plugin()
    text = (ROOT / "docs" / f"{page}.md").read_text()
    blocks = re.findall(r"^```(python|json|console)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    script = []
    for language, code in blocks:
        if language == "python":
            script.append(code)
        elif language == "json":
            script.append(f"open({re.match(r'// (.+)', code)[1]!r}, 'w').write({code!r})")
        else:
            for command in re.findall(r"^\$ (.+)", code, re.MULTILINE):
                script.append(f"__import__('subprocess').run({command!r}, shell=True, check=True)")
    path = {"PATH": f"{MOOT.parent}{os.pathsep}{os.environ['PATH']}"}
    words = [sys.executable, "-c", "\n".join(script)]
    done = subprocess.run(
        words, cwd=tmp_path, env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def run_python_of(page):
    need("pandas")
    names = {"__name__": __name__}
    exec("\n".join(code_blocks(f"{page}.md", "python")), names)
    return names


def test_the_examples_of_components_and_pools_do_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = run_python_of("python-plugins")
    bundled = moot.Classifier("qda-elm", settings={"confidence.k": 10}).fit(page["X"], page["y"])
    answers = [model.predict_proba(page["X"]) for model in (page["again"], bundled)]
    np.testing.assert_allclose(*answers, rtol=0, atol=1e-12)
    page = run_python_of("selection")
    assert page["model"].score(page["X"][400:], page["y"][400:]) > 0.7


def test_the_tutorial_ends_in_a_table_and_a_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    errors = run_python_of("paper")["results"].groupby("system")["error"].mean()
    assert errors["Blend"] < errors["mean"]
    for name in re.findall(r"`(paper/.*?)`", (ROOT / "docs/paper.md").read_text()):
        assert (tmp_path / name).exists()
    assert f"{100 * errors['Blend']:.2f}" in (tmp_path / "paper/table.tex").read_text()
    assert "Blend" in next(tmp_path.glob("paper/figures/01-*")).read_text()


def test_the_tutorials_measure_is_the_same_in_both_languages(cli, data, tmp_path):
    system = run_python_of("plugins")["system"]
    (tmp_path / "plugin.cpp").write_text(code_blocks("plugins.md", "cpp")[0])
    (tmp_path / "system.json").write_text(code_blocks("plugins.md", "json")[0])
    build = ["g++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "plugin.cpp"]
    subprocess.run([*build, "-o", "mine.so"], cwd=tmp_path, check=True)
    file = cli.write_csv("data.csv", *data)
    for words in (["fit", "system.json", file, "-o", "m"], ["predict", "m", file, "-o", "p.csv"]):
        subprocess.run([MOOT, *words, "--plugin-path", "mine.so"], cwd=tmp_path, check=True)
    native = need("pandas").read_csv(tmp_path / "p.csv").filter(like="p_")
    in_python = moot.Classifier(system).fit(*data).predict_proba(data[0])
    np.testing.assert_allclose(in_python, native, rtol=0, atol=1e-12)
