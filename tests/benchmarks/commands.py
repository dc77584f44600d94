"""What the topics share: running the commands, and keeping the models that they train."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

from support import run, table

from humcad.evaluation.metrics import precision_recall_f1


def command(name, *arguments, stdin="", check=True):
    """Its output. With `check` off, pieces may fail; the figures must then count them as wrong."""
    done = run(name, *arguments, stdin=stdin)
    if (check and done.status) or "internal error" in done.err:
        raise RuntimeError(f"{name} exits with {done.status}: {done.err[-2000:]}")
    return done.out


def rows(name, *arguments, **options):
    return table(command(name, *arguments, **options))


def segments(stream):
    parts = re.split(r"(?m)^!!!!SEGMENT: *(.*)\n", stream)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def converted(paths):
    """The **kern of each of several files that tokern can read."""
    pieces = segments(command("tokern", *paths, check=False))
    return {path: pieces[str(path)] for path in paths if str(path) in pieces}


def trained(model, *arguments):
    """A model made by cadtrain, unless it is there from an earlier run."""
    print(f"{'reusing' if model.exists() else 'training'} {model}", file=sys.stderr)
    if not model.exists():
        command("cadtrain", "-o", model, *arguments)
    return model


def pooled_f1(pairs):
    """Of pairs of sets: what was found, and what is labelled."""
    counts = [(len(found & labelled), len(found), len(labelled)) for found, labelled in pairs]
    return precision_recall_f1(*map(sum, zip(*counts, strict=True))).f1


def music21_corpus():
    return Path(find_spec("music21").origin).parent / "corpus"
