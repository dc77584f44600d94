"""What survives `fromkern | tokern`."""

import tempfile
from pathlib import Path

from commands import command, converted
from music_facts import facts

from humcad.analysis.lyrics.words import read_words
from humcad.score.score import Score

PAGE = "accuracy-import.md"
CORPORA = {
    "Lieder": ("formats/lieder/*.mxl", 1),
    "chorales": ("songs/chorales/*.krn", 1),
    "chansons": ("renaissance/chansons/*.krn", 1),
    "Dutch": ("songs/dutch-*/*.krn", 40),
}
KINDS = ("notes and ties", "words", "order of performance", "part names")


def kept(text):
    notes, _, order, names = facts(text)
    verses = ((verse.part, read_words(verse)) for verse in Score.from_text(text).verses)
    return notes, [(part, [word.text for word in words]) for part, words in verses if words], order, names


def measure(corpora, work):
    for row, (pattern, step) in CORPORA.items():
        paths = sorted(corpora.glob(pattern))[::step]
        texts = list(converted(paths).values()) if row == "Lieder" else [path.read_text() for path in paths]
        stream = "".join(
            f"!!!!SEGMENT: {n}\n{text.replace('!!!!SEGMENT', '!!')}" for n, text in enumerate(texts)
        )
        before = list(map(kept, texts))
        for way in "MusicXML", "MEI":
            with tempfile.TemporaryDirectory() as folder:
                command("fromkern", "--to", way.lower(), "--into", folder, stdin=stream)
                back = converted([Path(folder, f"{number}.{way.lower()}") for number in range(len(texts))])
            pairs = list(zip(before, map(kept, back.values()), strict=True))
            same = {
                kind: float(sum(a[place] == b[place] for a, b in pairs)) for place, kind in enumerate(KINDS)
            }
            yield (row, way), {"pieces out and back": len(pairs), **same}
