"""The style test on every corpus of several voices: as the files are, and on their notes alone."""

import re

from commands import converted, music21_corpus
from figures import Fault, Neutral

from humcad.analysis.counterpoint.style import is_renaissance
from humcad.score.score import Score
from humcad.training.renaissance.style_recipe import BETWEEN_THE_STYLES

PAGE = "accuracy-renaissance.md"


def bare(text):
    """Without reference records, part names, instrument codes and mensuration signs."""
    return re.sub(r"\*(?:I|met)[^\t\n]*", "*", re.sub(r"(?m)^!!!.*\n", "", text))


def repertoires(corpora):
    def read(paths):
        return (path.read_text(errors="replace") for path in sorted(paths))

    harmony = list(corpora.glob("harmony/[ad]*/*.krn"))
    between = {path for path in harmony if BETWEEN_THE_STYLES.search(path.name)}
    yield "Du Chemin chansons", float, read(corpora.glob("renaissance/chansons/*.krn"))
    yield "five-voice madrigals", float, read(corpora.glob("renaissance/madrigals/*.krn"))
    yield "Josquin Research Project", float, read(corpora.glob("scores/josquin-sample/*.krn"))
    yield "Palestrina's masses", float, read(sorted(music21_corpus().glob("palestrina/*.krn"))[::4])
    yield "Peri, Sweelinck", Neutral, read(between)
    yield "Bach chorales", Fault, read(corpora.glob("*/chorales/*.krn"))
    yield "hymns", Fault, converted(sorted(corpora.glob("hymns/*.abc"))).values()
    yield "Corelli to Poulenc", Fault, read({*harmony, *corpora.glob("scores/[bcm]*/*.krn")} - between)


def measure(corpora, work):
    for name, kind, texts in repertoires(corpora):
        verdicts = []
        for text in texts:
            score, stripped = Score.from_text(text), bare(text)
            same = stripped == text
            verdict = is_renaissance(score)
            verdicts.append((verdict, verdict if same else is_renaissance(Score.from_text(stripped))))
        as_they_are, notes_alone = (kind(sum(column)) for column in zip(*verdicts, strict=True))
        yield name, {"files": len(verdicts), "as they are": as_they_are, "stripped": notes_alone}
