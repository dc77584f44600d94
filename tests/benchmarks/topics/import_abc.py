"""tokern's ABC reader against abc2midi, and its MIDI reader on abc2midi's files.

Repeats, ornaments and grace notes are taken out of the tunes first, since a player unfolds them.
"""

import random
import re
import subprocess
from fractions import Fraction
from pathlib import Path
from statistics import fmean

import mido
from commands import converted, music21_corpus

from humcad.formats.abc.tunes import split_tunes
from humcad.score.score import Score

PAGE = "accuracy-import.md"
BOOKS = ("airdsAirs", "miscFolk", "nottingham-dataset", "oneills1850", "ryansMammoth")
TUNES = 600


def as_played(lines):
    kept = []
    for _, line in lines:
        if not re.match(r"[A-Za-z]:", line):
            line = re.sub(r'(\[[A-Z]:[^\]]*\])|"[^"]*"|\{[^}]*\}|![^!\s|]*!|[~.H-WYh-w](?!:)', r"\1", line)
            line = re.sub(r"(:*\|+:*|::)\s*\[?\d[\d,]*|\[\d|:+\|*:*(?![^\[]*\])|\|:", "|", line)
        if not line.startswith(("R:", "P:", "I:", "w:")):
            kept.append(line)
    return "\n".join([kept[0], "%%MIDI ratio 3 1", "%%MIDI chordattack 0", *kept[1:], ""])


def struck(text):
    """(onset from the first note, MIDI number, spelling) of each note."""
    score = Score.from_text(text)
    notes = score.note_table
    onsets = (Fraction(onset - notes.onset[0], score.resolution) for onset in notes.onset)
    return sorted(zip(onsets, notes.midi, notes.fifths, strict=True))


def played(path):
    file = mido.MidiFile(path)
    notes, now = [], 0
    for message in mido.merge_tracks(file.tracks):
        now += message.time
        if message.type == "note_on" and message.velocity:
            notes.append((now, message.note))
    return sorted((round((time - notes[0][0]) / file.ticks_per_beat, 2), midi) for time, midi in notes)


def agree(ours, theirs):
    pairs = zip(ours, theirs, strict=True)
    return len(ours) == len(theirs) and all(abs(a[0] - b[0]) <= 0.03 and a[1] == b[1] for a, b in pairs)


def agreeing(tunes, folder):
    """Our notes of each tune that abc2midi plays alike, by its MIDI file."""
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number}.abc" for number in range(len(tunes))]
    for path, tune in zip(paths, tunes, strict=True):
        path.write_text(as_played([line for line in tune.lines if line[0] >= tune.start]))
        subprocess.run(["abc2midi", path, "-silent", "-o", path.with_suffix(".mid")], capture_output=True)
    read = {path.with_suffix(".mid"): struck(text) for path, text in converted(paths).items()}
    agreed = {midi: notes for midi, notes in read.items() if midi.exists() and agree(notes, played(midi))}
    for path in paths:
        if path.with_suffix(".mid") not in agreed:
            print(f"{path} differs")
    return agreed


def measure(corpora, work):
    hymns = [tune for path in sorted(corpora.glob("hymns/*.abc")) for tune in split_tunes(path.read_bytes())]
    agreed = agreeing(hymns, work / "hymns")
    yield "hymns", {"count": len(hymns), "as `abc2midi` plays them": float(len(agreed))}
    books = sorted(str(path) for book in BOOKS for path in music21_corpus().glob(f"{book}/*.abc"))
    tunes = [tune for path in books for tune in split_tunes(Path(path).read_bytes())]
    agreed = agreeing(random.Random(1).sample(tunes, TUNES), work / "abc")
    yield "folk tunes", {"count": TUNES, "as `abc2midi` plays them": float(len(agreed))}
    pairs = [
        pair
        for midi, text in converted(list(agreed)).items()
        for pair in zip(agreed[midi], struck(text), strict=True)
    ]
    onset, spelling = (fmean(a[part] == b[part] for a, b in pairs) for part in (slice(2), 2))
    yield "those tunes", {"notes": len(pairs), "onset": onset, "spelling": spelling}
