"""Making music21's notes and measures, for the formats whose text or events humcad reads itself."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from music21 import chord, clef, duration, key, note, pitch, stream, tie

from humcad.humdrum.errors import InputError
from humcad.theory.keys import MODES, Key
from humcad.theory.pitch import LETTERS, pitch_class_name

_TIES = {(False, True): "start", (True, True): "continue", (True, False): "stop"}
_MODE_NAMES = ("major", "minor", "ionian", "dorian", "phrygian", "lydian", "mixolydian", "aeolian", "locrian")
_MIDDLE_C = 28
_MOST_MEASURES = 100_000


class Head(NamedTuple):
    """A spelt pitch, as in `score.pitch`. `shown` is whether its accidental is printed."""

    step: int
    alter: int
    shown: bool = False
    tied_from: bool = False
    tied_to: bool = False


def new_note(heads: Sequence[Head], length: Fraction, drum: bool = False) -> note.GeneralNote:
    """A rest, a note or a chord, by the number of heads."""
    value = duration.Duration(length)
    if not heads:
        return note.Rest(duration=value)
    if drum:
        from music21.percussion import PercussionChord

        strokes = [note.Unpitched(f"{LETTERS[head.step % 7]}{head.step // 7}") for head in heads]
        return PercussionChord(strokes, duration=value)
    notes = []
    for head in heads:
        spelt = pitch.Pitch(step=LETTERS[head.step % 7], octave=head.step // 7)  # type: ignore[arg-type]
        if head.alter or head.shown:
            spelt.accidental = accidental = pitch.Accidental(head.alter)
            accidental.displayStatus = head.shown
        notes.append(note.Note(spelt, duration=value))
        if head.tied_from or head.tied_to:
            notes[-1].tie = tie.Tie(_TIES[head.tied_from, head.tied_to])
    return notes[0] if len(notes) == 1 else chord.Chord(notes)


def check_size(measures: int) -> None:
    """A few bytes can ask for any number of empty bars."""
    if measures > _MOST_MEASURES:
        raise InputError(f"the staves have more than {_MOST_MEASURES:,} bars in all")


def new_key(named: Key) -> key.Key:
    return key.Key(pitch_class_name(named.tonic), _MODE_NAMES[list(MODES).index(named.mode)])


def fitting_clef(steps: Sequence[int]) -> clef.Clef:
    return clef.BassClef() if sum(steps) < (_MIDDLE_C - 1) * len(steps) else clef.TrebleClef()


def beam(group: Sequence[note.GeneralNote]) -> None:
    """Beam each run of notes in the group that have flags."""
    run: list[note.NotRest] = []
    for element in (*group, None):
        if isinstance(element, note.NotRest) and _has_flag(element.quarterLength):
            run.append(element)
            continue
        if len(run) > 1:
            run[0].beams.append("start")
            run[-1].beams.append("stop")
        run = []


def _has_flag(length: float | Fraction) -> bool:
    return length <= 0.5 or length in (0.75, 0.875)


def number_measures(measures: Sequence[stream.Measure], fills: Sequence[Fraction]) -> None:
    """An upbeat is bar 0, and the rest of a bar that a repeat sign divides has no number.

    `fills` has the share of its meter that each measure fills.
    """
    number = 0 if len(fills) > 1 and fills[0] < 1 else 1
    unfinished = Fraction(0)
    for index, (measure, fill) in enumerate(zip(measures, fills, strict=True)):
        if unfinished and unfinished + fill <= 1:
            measure.number, measure.numberSuffix = number - 1, "X"
            unfinished = (unfinished + fill) % 1
        else:
            measure.number = number
            number += 1
            unfinished = fill if index and fill < 1 else Fraction(0)
