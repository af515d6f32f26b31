"""Help and shell completion."""

import re
import shlex
import shutil

import pytest
from building import call
from program import MOOT


def commands(moot):
    return re.findall(r"^  ([a-z-]+)  ", moot("--help"), re.MULTILINE)


def complete(moot, line):
    """What bash offers at the end of the line."""
    words = shlex.join([str(MOOT), *line.split(" ")])
    script = f"""source <({shlex.quote(str(MOOT))} completion bash)
        COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _moot "${{COMP_WORDS[0]}}"; printf '%s\\n' "${{COMPREPLY[@]}}" """
    return [word for word in call("bash", "-c", script, cwd=moot.folder).splitlines() if word]


def test_every_command_has_an_example_and_completes_its_flags(moot):
    assert {"compare", "stream", "new-plugin", "check-plugin"} <= set(commands(moot))
    assert complete(moot, "") == commands(moot)
    for command in commands(moot):
        text, example = moot(command, "--help").split("\nExample:\n")
        flags = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE)
        assert f"moot {command}" in example
        assert set(re.findall(r"--[a-z-]+", example.split(f"moot {command}")[1])) <= set(flags)
        assert complete(moot, f"{command} --") == flags


def test_operands_complete_by_their_meaning(moot):
    moot.write("qda-elsewhere copy.json", "{}")
    assert complete(moot, "compare qda-mean qda-el") == [
        "qda-ela",
        "qda-elm",
        "qda-elsewhere copy.json",
    ]
    assert complete(moot, "new-plugin c") == ["classifier", "confidence"]
    assert complete(moot, "help pre") == ["predict"]
    # With no candidate, bash offers files.
    assert complete(moot, "fit qda-elm qda") == []
    assert complete(moot, "compare qda-elm --data a.csv qda") == []
    assert complete(moot, "nonsense ") == []


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_gets_the_same_candidates(moot):
    script = f"""compdef() {{ : }}; compadd() {{ shift; print -l -- $@ }}
        _files() {{ print files }}
        source <({shlex.quote(str(MOOT))} completion zsh)
        words=({shlex.quote(str(MOOT))} compare qda-el); CURRENT=3; _moot"""
    assert call("zsh", "-fc", script).split() == ["qda-ela", "qda-elm", "files"]


def test_an_unknown_shell(moot):
    assert "bash and zsh" in moot.fails("completion", "tcsh", status=2)
