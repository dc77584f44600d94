"""Every note of tokern's **kern against a second MusicXML reader, and the **kern through humlib."""

from commands import converted, music21_corpus
from figures import Fault
from plain_musicxml import differences, humlib_agrees, kern_notes

PAGE = "accuracy-import.md"
BATCH = 40


def measure(corpora, work):
    folders = {"C@merata": "camerata", "Lieder": "formats/lieder", "the MusicXML": "formats/musicxml-suite"}
    for row, folder in {**folders, "every MusicXML": music21_corpus()}.items():
        folder = corpora / folder
        texts = converted(sorted(p for p in folder.rglob("*") if p.suffix in (".xml", ".musicxml", ".mxl")))
        wrong = {path: sum(differences(path.read_bytes(), text), []) for path, text in texts.items()}
        for path in filter(wrong.get, wrong):
            print(f"{path}: {len(wrong[path])} notes differ, such as {wrong[path][0]}")
        pieces = list(texts.values())
        agreed = sum(sum(humlib_agrees(pieces[n : n + BATCH])) for n in range(0, len(pieces), BATCH))
        yield row, {"count": float(len(pieces)), "notes": sum(len(kern_notes(text)) for text in pieces)}
        yield row, {"lost, added or moved": Fault(sum(map(len, wrong.values())))}
        yield row, {"timed alike by humlib": float(agreed)}
