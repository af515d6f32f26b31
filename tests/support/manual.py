"""Runs the examples of a page of the manual from top to bottom, as a reader would.

docs/development.md says how a page writes its examples.
"""

import contextlib
import math
import os
import re
import signal
import socket
import subprocess
import sys
from typing import NamedTuple

from optional import need, need_onnx_plugin
from program import BUILD, MOOT, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^```(\w*)( untested)?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) ([\w/-]+\.\w+)\n")
NUMBER = r"(?<![\w.])(-?\d+(?:\.\d+)?(?:e-?\d+)?)"
DONE = "-- the example has ended --"


class Example(NamedTuple):
    language: str  # "sh" or "python"
    code: str
    shown: str = ""


def examples(page):
    text = page.read_text()
    blocks = list(FENCE.finditer(text))
    fences = re.findall(r"^ *```", text, re.MULTILINE)
    assert len(fences) == 2 * len(blocks), f"{page.name} has a fence of an unknown form"
    found = []
    for block in blocks:
        language, is_untested, code = block.groups()
        if is_untested:
            continue
        if language in ("sh", "python"):
            found.append(Example(language, code))
        elif language == "text":
            found[-1] = found[-1]._replace(shown=code)
        elif language == "console":
            for part in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                found.append(Example("sh", *re.split(r"(?<!\\)\n", part, maxsplit=1)))
        else:
            name = FILE_NAME.match(code)
            assert name, f"{page.name}: this block must start with the name of its file:\n{code}"
            later = "".join(rest for *_, rest in FENCE.findall(text, block.end()))
            assert language != "json" or name[1] in later, f"{page.name} never uses {name[1]}"
            found.append(Example("sh", f"cat > {name[1]} <<'END_OF_FILE'\n{code}END_OF_FILE"))
    return found


def pages_to_run(with_python):
    return [page for page in PAGES if ("```python\n" in page.read_text()) == with_python]


def is_shown_as(line, shown):
    """In `shown`, three points stand for any text, and a number for any that is near it."""
    parts = re.split(NUMBER, " ".join(shown.split()))
    words = [".*?".join(map(re.escape, re.split(r" ?\.\.\. ?", part))) for part in parts[::2]]
    match = re.fullmatch(NUMBER.join(words), " ".join(line.split()))
    return bool(match) and all(
        math.isclose(float(printed), float(expected), rel_tol=0.1, abs_tol=0.02)
        for printed, expected in zip(match.groups(), parts[1::2], strict=True)
    )


def check_output(printed, shown):
    """The lines that a page shows must come in their order, and must include every warning."""
    expected = [line for line in shown.splitlines() if line.strip() not in ("", "...")]
    for line in printed.splitlines():
        if expected and is_shown_as(line, expected[0]):
            expected.pop(0)
        else:
            assert "moot: warning" not in line, f"the page does not show this:\n{line}"
    assert not expected, f"the page shows\n{expected[0]}\nbut the example prints\n{printed}"


class Interpreter:
    """A shell or a Python that keeps its variables from one example to the next."""

    LOOPS = {
        "sh": ["bash", "-eo", "pipefail", "-c",
               f'while read -r _example; do source "$_example" </dev/null; echo "{DONE}"; done'],
        "python": [sys.executable, "-u", "-c",
                   f"for _example in open(0): exec(open(_example[:-1]).read()); print({DONE!r})"],
    }  # fmt: skip

    def __init__(self, language, folder):
        self.file = folder / f".example.{language}"
        path = f"{MOOT.parent}{os.pathsep}{os.environ['PATH']}"
        self.process = subprocess.Popen(
            ["timeout", "600", *self.LOOPS[language]],
            cwd=folder,
            env={"MOOT_ONNXRUNTIME_ROOT": str(BUILD / "onnx-env")}
            | os.environ
            | {"PATH": path, "no_proxy": "localhost,127.0.0.1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, code):
        """Returns all that the code printed."""
        self.file.write_text(f"{code}\n")
        print(self.file, file=self.process.stdin, flush=True)
        printed = ""
        for line in self.process.stdout:
            printed += line
            if line.endswith(f"{DONE}\n"):
                return printed.removesuffix(f"{DONE}\n")
        raise AssertionError(f"this example failed:\n{code}\n{printed}")

    def close(self):
        """Also ends a server that a failed example has left running."""
        self.process.stdin.close()
        self.process.wait()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.stdout.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def need_what_it_uses(found):
    python = "\n".join(example.code for example in found if example.language == "python")
    if python:
        # The package gives its results as data frames.
        for module in ["pandas", *re.findall(r"^(?:import|from) (\w+)", python, re.MULTILINE)]:
            need(module)
    if any(re.search('"type": "onnx"|MOOT_ONNXRUNTIME_ROOT', example.code) for example in found):
        need_onnx_plugin()


def run_page(page, folder):
    found = examples(page)
    need_what_it_uses(found)
    (folder / "sdk").symlink_to(ROOT / "sdk")
    port = str(free_port())
    with contextlib.ExitStack() as stack:
        interpreters = {
            language: stack.enter_context(contextlib.closing(Interpreter(language, folder)))
            for language in {example.language for example in found}
        }
        for language, code, shown in found:
            printed = interpreters[language].run(re.sub(r"\b8080\b", port, code))
            check_output(printed, shown)
