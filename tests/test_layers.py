"""The layers of man/architecture.md, and what a start-up may import."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from support import EXAMPLES, ROOT

LAYERS = "lookups progress humdrum models theory score analysis query formats rendering training".split()
LAYERS += ["evaluation", "filters"]
FRONTS = ["cli", "api"]
HEAVY = {"sklearn", "scipy", "torch", "music21", "verovio"}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text()
    )
    for path in ROOT.glob("humcad/**/*.py")
}
del TREES["humcad"]  # it hands out the API's names


def imports(module):
    """Every module that it imports, also inside a function or only for its types."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in inner)


def layer(module):
    return module.split(".")[1]


def test_a_package_imports_only_from_those_above_it():
    def allowed(own):
        return [*LAYERS, own] if own in FRONTS else LAYERS[: LAYERS.index(own) + 1]

    pairs = ((module, used) for module in TREES for used in imports(module) if used in TREES)
    assert [(module, used) for module, used in pairs if layer(used) not in allowed(layer(module))] == []


def test_no_files_import_each_other_in_a_circle():
    graph = {module: set(imports(module)) & TREES.keys() for module in TREES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)


def test_only_the_command_line_knows_argparse():
    assert {layer(module) for module in TREES if "argparse" in imports(module)} <= {"cli", "training"}


def test_phrase_training_needs_no_pytorch():
    reached = [module for module in TREES if module.startswith("humcad.training.phrases")]
    for module in reached:
        reached += [used for used in set(imports(module)) & TREES.keys() if used not in reached]
    assert not [module for module in reached if any(used.startswith("torch") for used in imports(module))]


def test_each_class_has_a_name_of_its_own():
    places = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in places.items() if modules[1:]} == {}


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
