"""The layers of man/architecture.md, and what a start-up may import."""

import ast
import subprocess
import sys

import pytest
from support import EXAMPLES, ROOT

LAYERS = {"humdrum": 1, "score": 2, "analysis": 3, "query": 4, "training": 5, "importing": 5, "rendering": 5}
LAYERS |= {"commands": 6, "api": 7}
HEAVY = {"sklearn", "torch", "music21", "verovio"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("package", sorted(path.parent.name for path in ROOT.glob("humcad/*/__init__.py")))
def test_a_layer_imports_only_from_those_before_it(package):
    for path in (ROOT / "humcad" / package).rglob("*.py"):
        for first, *rest in imports(path):
            assert first not in HEAVY or LAYERS[package] == 5, f"{path} imports {first}"
            if first == "humcad" and rest and rest[0] in LAYERS:
                assert LAYERS[rest[0]] <= LAYERS[package], f"{path} imports {rest[0]}"


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        *(
            (command, HEAVY | {"numpy"})
            for command in ("rhyme", "trigrams", "cadfeat", "texture", "camerata G")
        ),
        *((command, HEAVY) for command in ("cadence", "cadence --method paper", "harman", "cadindex")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_command_loads_no_library_that_it_does_not_use(command, unwanted):
    name, *options = command.split()
    arguments = [sys.executable, "-X", "importtime", ROOT / "bin" / name, *options, EXAMPLES / "song.krn"]
    report = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert not unwanted & {line.rpartition("|")[2].strip() for line in report.splitlines()}
