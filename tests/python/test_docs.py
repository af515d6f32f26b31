"""The examples of the manual's pages, run from top to bottom as a reader would."""

import os
import re
import subprocess
import sys

import pytest
from optional import need, need_onnx_plugin
from program import MOOT, ROOT

NEEDS = {"python": "pandas", "onnx": "skl2onnx", "dask": "distributed"}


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
