"""What the recipes share. They read a folder of public corpora, laid out as man/models.md says."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

from humcad.score.score import Score


def recipe_paths(purpose: str | None, target: str) -> tuple[Path, Path]:
    """From a recipe's command line: the folder of corpora, and where to write."""
    parser = ArgumentParser(description=purpose)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(target, type=Path)
    options = parser.parse_args()
    return options.corpora, getattr(options, target)


def read_score(path: Path) -> Score:
    return Score.from_text(path.read_text("utf-8", "surrogateescape"))


def write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), "utf-8")


def write_weights(
    path: Path, purpose: str, recipe: str, tables: Mapping[str, object], imports: str = ""
) -> None:
    """A Python module that assigns each of `tables`. Keys and values of a dict are written as code."""
    lines = [
        f'"""{purpose}\n\nWritten by humcad.training.{recipe}.\n"""\n',
        *[imports + "\n"] * bool(imports),
    ]
    for name, table in tables.items():
        if isinstance(table, dict):
            lines += [f"{name} = {{", *(f"    {key}: {value}," for key, value in table.items()), "}"]
        else:
            lines.append(f"{name} = {table}")
    write_lines(path, lines)
