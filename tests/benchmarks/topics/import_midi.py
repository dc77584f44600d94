"""How much of a score tokern gets back from MIDI that has no key signature.

Each piece is written as a notation program would (notes 95% of their length), and as a player with a click
might.
"""

import io
import random
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import mido
from commands import converted

from humcad.score.score import Score
from humcad.training.corpora import read_score

PAGE = "accuracy-import.md"
PIECES = 30

TICKS = 480
CROTCHETS = 400


def sounded(score):
    """The first onset, and (part, MIDI number, onset, end, spelling) of each note."""
    table = score.note_table
    onsets, ends = (
        [Fraction(tick, score.resolution) for tick in ticks] for ticks in (table.onset, table.end)
    )
    notes = list(zip(table.part, table.midi, onsets, ends, table.fifths, strict=True))
    first = min(note[2] for note in notes)
    return first, [note for note in notes if note[2] < first + CROTCHETS]


def perform(notes, player):
    tracks = defaultdict(list)
    for part, midi, onset, end, _ in notes:
        start = max(onset + (player.gauss(0, 0.02) if player else 0), 0)
        length = float(end - onset)
        lift = min(length, 1) * (player.uniform(-0.02, 0.2) if player else 0.05)
        tracks[part] += [(round(start * TICKS), 64, midi), (round((start + length - lift) * TICKS), 0, midi)]
    file = mido.MidiFile(ticks_per_beat=TICKS)
    for events in tracks.values():
        track, now = file.add_track(), 0
        for tick, velocity, midi in sorted(events):
            track.append(mido.Message("note_on", note=midi, velocity=velocity, time=tick - now))
            now = tick
    data = io.BytesIO()
    file.save(file=data)
    return data.getvalue()


def measure(corpora, work):
    sample = random.Random(2).sample(sorted(map(str, corpora.glob("scores/*/*.krn"))), PIECES)
    scores = {work / f"{Path(path).stem}.mid": sounded(read_score(Path(path))) for path in sample}
    count = sum(len(notes) for _, notes in scores.values())
    for row, is_played in (("30 pieces", False), ("the same", True)):
        for path, (_, notes) in scores.items():
            path.write_bytes(perform(notes, random.Random(1) if is_played else None))
        right = Counter()
        for path, text in converted(list(scores)).items():
            for name, fields in (("onset", ()), ("onset and length", (3,)), ("spelling", (4,))):
                ours, theirs = (
                    Counter((n[1], n[2] - shift, *(n[f] - shift * (f == 3) for f in fields)) for n in own)
                    for shift, own in (scores[path], sounded(Score.from_text(text)))
                )
                right[name] += (ours & theirs).total()
        yield row, {"notes": count} | {name: total / count for name, total in right.items()}
