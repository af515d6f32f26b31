"""The pages of the manual that have examples in Python. tests/docs runs the others."""

import subprocess

import numpy as np
import pytest
from building import code_blocks
from manual import pages_to_run, run_page
from optional import need
from program import MOOT, ROOT

import moot


@pytest.mark.parametrize("page", pages_to_run(with_python=True), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    run_page(page, tmp_path)


def test_the_tutorials_measure_is_the_same_in_both_languages(cli, data, tmp_path):
    need("pandas")
    names = {"__name__": __name__}
    exec("\n".join(code_blocks("plugins.md", "python")), names)
    (tmp_path / "plugin.cpp").write_text(code_blocks("plugins.md", "cpp")[0])
    (tmp_path / "system.json").write_text(code_blocks("plugins.md", "json")[0])
    build = ["g++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "plugin.cpp"]
    subprocess.run([*build, "-o", "mine.so"], cwd=tmp_path, check=True)
    file = cli.write_csv("data.csv", *data)
    for words in (["fit", "system.json", file, "-o", "m"], ["predict", "m", file, "-o", "p.csv"]):
        subprocess.run([MOOT, *words, "--plugin-path", "mine.so"], cwd=tmp_path, check=True)
    native = need("pandas").read_csv(tmp_path / "p.csv").filter(like="p_")
    in_python = moot.Classifier(names["system"]).fit(*data).predict_proba(data[0])
    np.testing.assert_allclose(in_python, native, rtol=0, atol=1e-12)
