"""The home key that cadindex gives to pieces without their key records.

Each fold of the labelled pieces is read by a copy of humcad whose model learned from the other folds.
"""

import re
import shutil
import subprocess
import sys
from collections import defaultdict
from statistics import fmean

from commands import command, music21_corpus
from support import ROOT, table
from topics.phrases import german_songs

from humcad.humdrum.stream import cut
from humcad.score.score import Score
from humcad.theory.keys import read_key
from humcad.training.tonic.recipe import FOLDS, editors_key, examples_of, fit, labelled_files, save_model

PAGE = "accuracy-key.md"
TOLERANCE = 0.01
FOLDERS = {
    "dutch-sung": "Dutch songs",
    "dutch-played": "Dutch played",
    "chorales": "Bach",
    "dcml": "Distant",
}
IRISH = ("oneills1850", "ryansMammoth")
KEY_RECORD = r"(?<![^\t\n])\*[A-Ga-g][#-]*:[a-z]*(?=[\t\r\n])"
SIGNATURE = r"\*k\[[^\]]*\]"


def found_keys(root, texts, hidden):
    stream = "".join(
        f"!!!!SEGMENT: {number}\n" + re.sub(hidden, "*", re.sub("!!!!SEGMENT.*\n", "", text))
        for number, text in enumerate(texts)
    )
    done = subprocess.run(
        [sys.executable, root / "bin/cadindex"],
        input=stream.encode("utf-8", "surrogateescape"),
        capture_output=True,
        check=True,
    )
    keys = {int(row["piece"]): row["key"] for row in table(done.stdout.decode(errors="replace"))}
    return [read_key("*" + key + ":" * (":" not in key)) for _, key in sorted(keys.items())]


def outcomes(root, texts):
    """For each piece, the editor's key, and those found with the signature and without."""
    editors = [editors_key(Score.from_text(text)) for text in texts]
    found = (found_keys(root, texts, hidden) for hidden in (KEY_RECORD, f"{KEY_RECORD}|{SIGNATURE}"))
    return list(zip(editors, *found, strict=True))


def converted(*paths, stdin=""):
    pieces = cut(command("tokern", *paths, stdin=stdin, check=False).encode())
    return outcomes(ROOT, [one.text for one in pieces if re.search(KEY_RECORD, one.text)])


def figures(keys):
    return {
        "count": len(keys),
        "with the signature": fmean(signed.tonic == editor.tonic for editor, signed, _ in keys),
        "without": fmean(unsigned.tonic == editor.tonic for editor, _, unsigned in keys),
        "tonic and mode, with the signature": fmean(signed == editor for editor, signed, _ in keys),
    }


def fold_models(files, work):
    """Trained, unless they are there from an earlier run."""
    models = [work / f"tonic-{fold}.npz" for fold in range(FOLDS)]
    if not all(model.exists() for model in models):
        examples = {path: examples_of(path) for path in files}
        for fold, model in enumerate(models):
            save_model(model, fit([each for path in files if files[path] != fold for each in examples[path]]))
    return models


def measure(corpora, work):
    files, copy = labelled_files(corpora), work / "tonic"
    for folder in ("bin", "humcad"):
        shutil.copytree(ROOT / folder, copy / folder, dirs_exist_ok=True)
    keys = defaultdict(list)
    for fold, model in enumerate(fold_models(files, work)):
        shutil.copy(model, copy / "humcad/score/models/tonic.npz")
        for folder, row in FOLDERS.items():
            paths = [path for path in files if files[path] == fold and path.parent.name == folder]
            keys[row] += outcomes(copy, [path.read_text("utf-8", "surrogateescape") for path in paths])
    yield from zip(keys, map(figures, keys.values()), strict=True)
    yield "German", figures(converted(stdin="".join(german_songs())))
    irish = converted(*(path for book in IRISH for path in sorted(music21_corpus().glob(f"{book}/*.abc"))))
    yield "Irish", figures(irish)
    yield "those in", figures([keys for keys in irish if keys[0].mode not in ("major", "minor")])
