"""What many tests share: running the commands, and writing and reading small scores."""

import csv
import io
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "man" / "examples"


class Run(NamedTuple):
    out: str
    err: str
    status: int


def run(command, *arguments, stdin="", cwd=None):
    """Run a command from bin/. Stray bytes are surrogates, both ways."""
    done = subprocess.run(
        [sys.executable, ROOT / "bin" / command, *map(str, arguments)],
        input=stdin.encode("utf-8", "surrogateescape"),
        capture_output=True,
        cwd=cwd,
    )
    out, err = (data.decode("utf-8", "surrogateescape") for data in (done.stdout, done.stderr))
    return Run(out, err, done.returncode)


def pipe(text, *commands):
    """The output of commands such as "cadence -k 2", each of which must succeed."""
    for command in commands:
        text, err, status = run(*command.split(), stdin=text)
        assert status == 0, err
    return text


def humdrum(*spines):
    """A piece from spines written as "**kern *M2/4 4c 4d"; `+` stands for a space in a token."""
    columns = [[token.replace("+", " ") for token in spine.split()] + ["*-"] for spine in spines]
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))


def tokens(text, name):
    """The non-null data tokens of the rightmost spine of that name, in a text of one piece."""
    from humcad.humdrum.piece import Piece

    piece = Piece(text)
    return [token for _, token in piece.tokens(piece.tracks(name)[-1])]


def table(text):
    return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))


def without_spines(text, *names):
    """A piece less the spines so named and the records that only they had, by a walk of its own."""
    kept = []
    spines = []
    for line in text.splitlines(True):
        record = line.rstrip("\r\n")
        if record.lstrip("\ufeff").startswith("!!") or not record:
            kept.append(line)
            continue
        row = record.split("\t")
        spines = spines or row
        spines = [token if token.startswith("**") else name for token, name in zip(row, spines, strict=True)]
        left = [token for token, name in zip(row, spines, strict=True) if name[2:] not in names]
        if set(left) != {"*"} or set(row) == {"*"}:
            kept.append("\t".join(left) + line[len(record) :])
        if record.startswith("*"):
            spines = _after_paths(spines, row)
    return "".join(kept)


def _after_paths(spines, row):
    spines = list(spines)
    if "*x" in row:
        left, right = (column for column, token in enumerate(row) if token == "*x")
        spines[left], spines[right] = spines[right], spines[left]
    after = []
    for column, (name, token) in enumerate(zip(spines, row, strict=True)):
        if token == "*v":
            assert "*v" in row[column + 1 : column + 2] + row[max(column - 1, 0) : column]
        if token == "*v" and column and row[column - 1] == "*v":
            assert name == after[-1]
        elif token != "*-":
            after += [name] * (2 if token in ("*^", "*+") else 1)
    return after


def to_kern(data, name):
    """Every piece of a MusicXML, ABC or MIDI file."""
    from humcad.formats.convert import conversions

    return [convert() for convert in conversions(data, name)]
