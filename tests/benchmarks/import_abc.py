"""tokern's ABC reader against abc2midi, and its MIDI reader on abc2midi's files.

usage: python tests/benchmarks/import_abc.py TUNES FILE.abc...

Takes a seeded sample of TUNES tunes. Repeats, ornaments and grace notes are taken out first, since a player
unfolds them.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import mido

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import to_kern

from humcad.formats.abc.tunes import split_tunes
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.score.tokens import TIED_FROM


def as_played(lines):
    kept = []
    for _, line in lines:
        if not re.match(r"[A-Za-z]:", line):
            line = re.sub(r'"[^"]*"|\{[^}]*\}|![^!\s|]*!|[~.H-WYh-w](?!:)', "", line)
            line = re.sub(r"(:*\|+:*|::)\s*\[?\d[\d,]*|\[\d|:+\|*:*(?![^\[]*\])|\|:", "|", line)
        if not line.startswith(("R:", "P:", "I:", "w:")):
            kept.append(line)
    return "\n".join([kept[0], "%%MIDI ratio 3 1", "%%MIDI chordattack 0", *kept[1:], ""])


def struck(text):
    """(onset from the first note, MIDI number, spelling) of each note."""
    score = Score.from_text(text)
    events = score.events
    notes = [n for n in score.notes if not events.flags[n] & TIED_FROM]
    start = min((events.onset[n] for n in notes), default=0)
    return sorted(
        (Fraction(events.onset[n] - start, score.resolution), events.midi[n], events.fifths[n]) for n in notes
    )


def played(path):
    file = mido.MidiFile(path)
    notes, now = [], 0
    for message in mido.merge_tracks(file.tracks):
        now += message.time
        if message.type == "note_on" and message.velocity:
            notes.append((now, message.note))
    return [((time - notes[0][0]) / file.ticks_per_beat, midi) for time, midi in sorted(notes)]


def main(count, paths):
    tunes = [(path, tune) for path in sorted(paths) for tune in split_tunes(Path(path).read_bytes())]
    totals = Counter()
    with tempfile.TemporaryDirectory() as folder:
        source, midi = Path(folder, "tune.abc"), Path(folder, "tune.mid")
        for path, tune in random.Random(1).sample(tunes, min(count, len(tunes))):
            totals["tunes"] += 1
            source.write_text(as_played([line for line in tune.lines if line[0] >= tune.start]))
            midi.unlink(missing_ok=True)
            subprocess.run(["abc2midi", source, "-silent", "-o", midi], capture_output=True)
            try:
                Score.from_text(to_kern("\n".join(line for _, line in tune.lines).encode(), path)[0].text)
                ours = struck(to_kern(source.read_bytes(), path)[0].text)
                theirs = played(midi)
            except (InputError, OSError, EOFError) as error:
                print(f"{path}:{tune.start}: {error}")
                continue
            pairs = list(zip(ours, theirs, strict=False))
            wrong = [(a, b) for a, b in pairs if abs(a[0] - b[0]) > 0.03 or a[1] != b[1]]
            if wrong or len(ours) != len(theirs):
                print(f"{path}:{tune.start}: {len(ours)} and {len(theirs)} notes; {wrong[:1]}")
                continue
            totals["tunes that agree"] += 1
            back = struck(to_kern(midi.read_bytes(), "")[0].text)
            totals["notes through MIDI"] += len(ours)
            totals["with the right onset"] += sum(a[:2] == b[:2] for a, b in zip(ours, back, strict=True))
            totals["with the right spelling"] += sum(a[2] == b[2] for a, b in zip(ours, back, strict=True))
    print(dict(totals))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
