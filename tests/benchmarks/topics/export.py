"""What survives `fromkern | tokern`."""

import tempfile
from pathlib import Path

from commands import command, converted
from music_facts import facts

PAGE = "accuracy-import.md"
CORPORA = {
    "Lieder": "formats/lieder/*.mxl",
    "chorales": "songs/chorales/*.krn",
    "chansons": "renaissance/chansons/*.krn",
}
KINDS = ("notes and ties", "lyrics", "repeats", "part names")


def measure(corpora, work):
    for row, pattern in CORPORA.items():
        paths = sorted(corpora.glob(pattern))
        texts = converted(paths) if row == "Lieder" else {path: path.read_text() for path in paths}
        stream = "".join(
            f"!!!!SEGMENT: {n}\n{text.replace('!!!!SEGMENT', '!!')}" for n, text in enumerate(texts.values())
        )
        with tempfile.TemporaryDirectory() as folder:
            command("fromkern", "--into", folder, stdin=stream)
            back = converted([Path(folder, f"{number}.musicxml") for number in range(len(texts))])
        pairs = [
            (facts(text), facts(again)) for text, again in zip(texts.values(), back.values(), strict=True)
        ]
        same = {kind: float(sum(a[place] == b[place] for a, b in pairs)) for place, kind in enumerate(KINDS)}
        yield row, {"pieces out and back": len(pairs), **same}
