"""Whether humcad reads every note of a corpus as humlib does, and writes every byte back.

humlib's `recip` gives the length of every data line. Its `semitones` fails on spine paths, so it is given
each distinct note of the corpus in one spine.
"""

import re
from fractions import Fraction

from figures import Fault
from humlib import humlib, humlib_each
from support import run, without_spines

from humcad.humdrum.piece import DATA
from humcad.score.score import Score
from humcad.score.tokens import read_value

PAGE = "accuracy.md"
SEGMENT = "(?m)^!!!!SEGMENT.*\n"


def data_records(text):
    return [line.split("\t") for line in text.splitlines() if line and line[0] not in "!*="]


def wrong_time(score, lengths):
    lines = [line for line, kind in enumerate(score.piece.kinds) if kind == DATA]
    time = Fraction(0)
    for line, (*_, record) in zip(lines, data_records(lengths), strict=True):
        if Fraction(score.times[line], score.resolution) != time:
            return f"onset of line {line + 1}"
        time += Fraction(*read_value(record)) if record[0].isdigit() and "q" not in record else 0
    return "total length" if Fraction(score.end, score.resolution) != time else None


def measure(corpora, work):
    paths = sorted(
        path for folder in ("songs", "scores", "harmony") for path in (corpora / folder).rglob("*.krn")
    )
    pitches = {}
    changed = mistimed = 0
    for start in range(0, len(paths), 100):
        some = paths[start : start + 100]
        texts = [path.read_bytes().decode("utf-8", "surrogateescape") for path in some]
        pieces = re.split(SEGMENT, run("trigrams", *some, some[0]).out)[1:-1]
        plain = [re.sub("(?m)^!!!.*", "!!", text.encode("ascii", "replace").decode()) for text in texts]
        # humlib gives groupetto notes time, and then finds the bar too long.
        plain = [text.replace("Q", "q") for text in plain]
        for path, text, piece, lengths in zip(
            some, texts, pieces, humlib_each(plain, "recip -c -a"), strict=True
        ):
            score = Score.from_text(text)
            pitches |= {
                re.sub(r"[]_[]", "", score.events.text[n]): score.events.midi[n] for n in score.noteheads
            }
            kept = without_spines(piece, "trigram").rstrip("\n") == re.sub(SEGMENT, "", text).rstrip("\n")
            changed += not kept
            mistimed += bool(found := wrong_time(score, lengths))
            if found or not kept:
                print(f"{path}: {found or 'bytes'}", flush=True)
    theirs = data_records(humlib("\n".join(["**kern", *pitches, "*-\n"]), "semitones -m"))
    wrong = [record for record, midi in zip(theirs, pitches.values(), strict=True) if record[1] != str(midi)]
    yield "every byte", {"compared": len(paths), "differing": Fault(changed)}
    yield "times", {"compared": len(paths), "differing": Fault(mistimed)}
    yield "pitches", {"compared": len(pitches), "differing": Fault(len(wrong))}
