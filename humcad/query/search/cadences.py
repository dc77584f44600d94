"""Cadences, from the chord that leads to them to the end of the one on which they arrive."""

from bisect import bisect_left

from humcad.analysis.cadences.cadences import written_cadences
from humcad.analysis.cadences.finders import cadences_of
from humcad.analysis.harmony.chords import Chord
from humcad.query import tree
from humcad.query.search.intervals import together_test
from humcad.query.search.notes import is_root, select
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.score.tokens import FERMATA
from humcad.theory.cadences import AUTHENTIC, CADENCE_NAMES, is_phrygian, supported_root

_TYPES = {name: (kind,) for kind, name in CADENCE_NAMES.items()} | {"perfect": AUTHENTIC, "Phrygian": ("HC",)}


def find_cadences(scope: Scope, wanted: tree.CadencePattern) -> list[Passage]:
    """A cadence lies in the bar, the key and the beat of its arrival."""
    sheet = scope.sheet
    if not wanted.name and sheet.is_melody and not written_cadences(sheet.score):
        return _phrase_ends(scope, wanted)
    names = wanted.name.split(" or ") if wanted.name else ["any"]
    passes = together_test(scope, wanted.tests)
    found = []
    for cadence in cadences_of(sheet.score, sheet.chords):
        before, final = sheet.chord_at(cadence.tick - 1), sheet.chord_at(cadence.tick)
        phrygian = before and before.numeral and is_phrygian(before.numeral)
        if not any(
            cadence.type in _TYPES.get(name, (cadence.type,)) and (phrygian or name != "Phrygian")
            for name in names
        ):
            continue
        if wanted.goal and not (
            final and final.tones and is_root(wanted.goal, final.tones[0], sheet.score.home_key)
        ):
            continue
        passage = cadence_at(scope, cadence.tick, on_dominant=cadence.type not in ("HC", "PC"))
        if passage.notes and passes(
            tuple(scope.heard(passage.start, passage.end)), passage.end - cadence.tick
        ):
            found.append(passage)
    return found


def cadence_at(scope: Scope, arrival: int, on_dominant: bool) -> Passage:
    sheet = scope.sheet
    chords = sheet.chords
    at = bisect_left(chords, arrival, key=lambda chord: chord.start) - 1
    while on_dominant and at > 0 and _prolongs(chords[at - 1], chords[at]):
        at -= 1
    earliest = sheet.bars[sheet.bar_index(max(arrival - 1, 0))].start
    start = max(chords[at].start, earliest) if at >= 0 else arrival
    flags = sheet.events.flags
    pauses = [sheet.ends[n] for n in scope.struck(start, arrival) if flags[n] & FERMATA]
    start = max([start, *(end for end in pauses if end < arrival)])
    end = _end_of_arrival(sheet, scope, arrival)
    return Passage(start, end, (), (), tuple(scope.heard(start, end)), arrival, arrival)


def _prolongs(chord: Chord, dominant: Chord) -> bool:
    """Whether a chord is the dominant that follows in another form, or the six-four that leans on it."""
    if not (chord.numeral and dominant.numeral):
        return False
    return chord.key.tonic + supported_root(chord.numeral) == dominant.key.tonic + supported_root(
        dominant.numeral
    )


def _end_of_arrival(sheet: Sheet, scope: Scope, arrival: int) -> int:
    """The final chord lasts to the next chord, a fermata's end or its bar's, and no longer than it sounds."""
    final = sheet.chord_at(arrival)
    notes = scope.struck(arrival, arrival + 1)
    held = min((sheet.ends[sheet.tails.get(n, n)] for n in notes), default=arrival)
    end = min(final.end if final else sheet.score.end, max(held, sheet.score.bar_at(arrival).end))
    notes = scope.heard(arrival, end)
    pauses = [sheet.ends[n] for n in notes if sheet.events.flags[n] & FERMATA]
    return min(end, max((sheet.ends[n] for n in notes), default=end), *pauses)


def _phrase_ends(scope: Scope, wanted: tree.CadencePattern) -> list[Passage]:
    """In a melody, a cadence is the last note of a phrase."""
    from humcad.score.melody import notes_on_lines, read_melody

    sheet = scope.sheet
    melody = read_melody(sheet.score)
    track = sheet.score.analysis("cadence")
    if track is not None:
        ends = [
            note
            for note in notes_on_lines(melody, [line for line, _ in sheet.score.piece.tokens(track)])
            if note >= 0
        ]
    else:
        from humcad.analysis.phrases.detect import phrase_ends

        ends = phrase_ends(melody)
    tests = (*wanted.tests, *filter(None, [wanted.goal]))
    chosen = set(select(sheet, tests, scope.notes))
    return [sheet.tone(melody.event[note]) for note in ends if melody.event[note] in chosen]
