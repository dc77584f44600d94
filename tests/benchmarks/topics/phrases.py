"""The shipped phrase model, on songs of other countries. No shipped model may learn from Essen's."""

import re

from commands import command, music21_corpus, rows
from figures import Neutral

PAGE = "accuracy.md"
LAST_NOTE = re.compile(r"[_^=]*[A-Ga-gz][^A-Ga-gz]*$")
COLUMNS = {"precision": "precision", "recall": "recall", "F1": "f1"}


def german_songs():
    """music21's ABC copy of the Essen collection has a phrase on each line. A fermata goes on its end."""
    for path in sorted(music21_corpus().glob("essenFolksong/*.abc")):
        for tune in re.split(r"(?m)^(?=X:)", path.read_text(errors="replace")):
            for line in tune.splitlines() if "Deutschland" in tune else ():
                yield (line if line[1:2] == ":" else LAST_NOTE.sub(r"H\g<0>", line)) + "\n"


def evaluated(melodies, *arguments, **options):
    found = rows("cadeval", *arguments, **options)
    for row in found:
        yield (melodies, row["lyrics"]), {title: float(row[column]) for title, column in COLUMNS.items()}
    yield melodies, {"ends": int(found[0]["ends"])}
    if not melodies.startswith(("Bach", "hymns", "chansons")):
        yield melodies, {"calibration": Neutral(found[0]["calibration"])}


def measure(corpora, work):
    yield from evaluated("French songs", *sorted(corpora.glob("songs/french-1865/*.krn")))
    essen = command("tokern", stdin="".join(german_songs()), check=False)
    yield from evaluated("German songs", "--labels", "fermatas", stdin=essen)
