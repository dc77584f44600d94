"""The guide's commands run in order in a copy of the examples, and print what the guide says."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT

GUIDE = (ROOT / "man" / "guide.md").read_text()
# The Humdrum Extras are in no package registry; verovio has the same tools under these names.
TWINS = {"extractx": "extract", "ridx": "rid", "thrux": "thru"}
TWIN = """#!/usr/bin/env python3
import sys
from humlib import humlib
print(humlib(sys.stdin.read(), " ".join([{name!r}, *sys.argv[1:]])), end="")
"""


def steps():
    """Each command with its output."""
    for block in re.findall(r"(?s)```console\n(.*?)```", GUIDE):
        if "--task harmony" not in block or importlib.util.find_spec("torch"):
            yield from (step.split("\n", 1) for step in re.split(r"(?m)^\$ ", block)[1:])


def words(text):
    return [line.split() for line in text.splitlines()]


@pytest.fixture
def shell(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for command, name in TWINS.items():
        (tmp_path / command).write_text(TWIN.format(name=name))
        (tmp_path / command).chmod(0o755)
    folders = (tmp_path, ROOT / "bin", Path(sys.executable).parent, os.environ["PATH"])
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, folders)),
        "PYTHONPATH": str(ROOT / "tests"),
        "LC_ALL": "C.UTF-8",
    }
    return lambda command: subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],
        cwd=tmp_path / "examples",
        env=environment,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )


def test_the_guide(shell):
    faults = []
    for command, expected in steps():
        done = shell(command)
        if done.returncode or words(done.stdout) != words(expected):
            faults.append(f"$ {command}\n{done.stdout}{done.stderr}")
    assert not faults, "\n".join(faults)
    assert (
        shell("grep -c '<svg' chorale.svg && grep -c 'class=\"piece\"' songs.html").stdout.split()[1] == "5"
    )
