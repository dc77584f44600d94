"""tokern's reading of MEI editions against another conversion of the same pieces."""

from collections import Counter
from fractions import Fraction

from commands import converted
from figures import Fault

from humcad.score.score import Score

PAGE = "accuracy-import.md"


def notes(text):
    score = Score.from_text(text)
    table = score.note_table
    times = ([Fraction(tick, score.resolution) for tick in ticks] for ticks in (table.onset, table.end))
    return Counter(zip(table.part, table.midi, table.fifths, *times, strict=True))


def measure(corpora, work):
    pairs = [
        (notes(text), notes((corpora / f"renaissance/chansons/{path.stem}.krn").read_text()))
        for path, text in converted(sorted(corpora.glob("renaissance/mei/*.mei"))).items()
    ]
    unlike = sum((ours - theirs).total() + (theirs - ours).total() for ours, theirs in pairs)
    yield "chansons", {"count": float(len(pairs)), "notes": sum(ours.total() for ours, _ in pairs)}
    yield "chansons", {"unlike the corpus's conversion": Fault(unlike)}
