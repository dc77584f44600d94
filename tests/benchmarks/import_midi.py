"""How much of a score tokern gets back from MIDI that has no key signature.

usage: python tests/benchmarks/import_midi.py PIECES FILE.krn...

Takes a seeded sample of PIECES pieces, and the first 400 crotchets of each. Each is written as a notation
program would (notes 95% of their length), and as a player with a click might (onsets off by a normal error
of 0.02 crotchets, notes 80% to 102% of their length).
"""

import io
import random
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import mido

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import to_kern

from humcad.score.score import Score
from humcad.score.tokens import TIED_FROM

TICKS = 480
CROTCHETS = 400


def sounded(score):
    """[part, MIDI number, onset, end, spelling] of each note, with ties joined."""
    events, notes, last = score.events, [], {}
    for n in score.notes:
        onset = Fraction(events.onset[n], score.resolution)
        end = onset + Fraction(events.duration[n], score.resolution)
        held = last.get((events.part[n], events.midi[n], onset))
        if held and events.flags[n] & TIED_FROM:
            held[3] = end
        else:
            notes.append(held := [events.part[n], events.midi[n], onset, end, events.fifths[n]])
        last[events.part[n], events.midi[n], end] = held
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


def main(count, paths):
    totals = {"notated": Counter(), "played": Counter()}
    for path in random.Random(2).sample(sorted(paths), count):
        first, notes = sounded(Score.from_text(Path(path).read_text(errors="replace")))
        for way, total in totals.items():
            data = perform(notes, random.Random(1) if way == "played" else None)
            start, back = sounded(Score.from_text(to_kern(data, "")[0].text))
            total["notes"] += len(notes)
            total["kept"] += len(back)
            for name, fields in (("onset", ()), ("length", (3,)), ("spelling", (4,))):
                ours, theirs = (
                    Counter((n[1], n[2] - shift, *(n[f] - shift * (f == 3) for f in fields)) for n in own)
                    for own, shift in ((notes, first), (back, start))
                )
                total[name] += (ours & theirs).total()
    for way, total in totals.items():
        shares = (
            f"{name} {total[name] / total['notes']:.3f}" for name in ("kept", "onset", "length", "spelling")
        )
        print(way, total["notes"], "notes:", *shares)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
