"""The examples that the man pages show with their output print just that. camerata's have their own test."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT

ESCAPES = {"\\-": "-", "\\(aq": "'", "\\(ha": "^", "\\(ti": "~", "\\(dq": '"', "\\e": "\\"}
SHOWN = [
    pytest.param(page.stem, block, id=f"{page.stem}-{number}")
    for page in sorted(ROOT.glob("man/man[17]/*"))
    for number, block in enumerate(re.findall(r"(?s)\.EX\n\$ (.*?)\.EE", page.read_text("utf-8")), 1)
    if page.stem != "camerata"
]


@pytest.mark.parametrize(("page", "block"), SHOWN)
def test_the_output_shown_is_real(page, block):
    for escape, character in ESCAPES.items():
        block = block.replace(escape, character)
    command, shown = block.split("\n", 1)
    path = os.pathsep.join(map(str, (ROOT / "bin", Path(sys.executable).parent, os.environ["PATH"])))
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=EXAMPLES / "songs" if page == "cadindex" else EXAMPLES,
        env=os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.stdout.split(), done.stderr) == (shown.split(), "")
