"""What a note does: its place in the chord or outside the harmony, and syncopation."""

from collections import Counter

from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.score.signs import written_value
from humcad.theory.intervals import CONSONANCES

_MEMBERS = ("root", "third", "fifth", "seventh")


def notes_in_role(sheet: Sheet, role: str) -> set[int]:
    scope = Scope(sheet, sheet.visible)
    if role == "syncopation":
        struck = (n for n in scope.notes if n not in sheet.heads and _is_syncopated(sheet, n))
        return {each for n in struck for each in sheet.tone(n).notes if isinstance(each, int)}
    if role.endswith("stressed syllable"):
        from humcad.query.search.lyrics import notes_with_stress

        return notes_with_stress(sheet, role == "stressed syllable")
    if role == "cambiata":
        return _cambiatas(scope)
    if role == "doubled":
        return _doubled(scope)
    if role.endswith("of the chord"):
        place = next(place for place, name in enumerate(_MEMBERS) if name in role)
        fifths = sheet.events.fifths
        if sheet.is_melody and not sheet.has_harm:  # "the seventh" of a tune is that of its scale
            members = {n for n in scope.notes if sheet.score.home_key.degree(fifths[n])[0] == 2 * place + 1}
        else:
            members = {n for n in scope.notes if _chord_tones(sheet, n)[place : place + 1] == (fifths[n],)}
        return members & _doubled(scope) if role.startswith("doubled") else members
    if role == "non-chord note":
        return {n for n in scope.notes if _is_foreign(sheet, n)}
    return {
        note
        for line in scope.lines(basses=True)
        for before, note, after in zip(line, line[1:], line[2:], strict=False)
        if role in _figures(sheet, before, note, after) and _is_unessential(sheet, before, note, after)
    }


def _cambiatas(scope: Scope) -> set[int]:
    """Reached by a step down, and left by a third down and a step back up. It is short or on a weak beat."""
    sheet = scope.sheet
    step, onset, duration = sheet.events.step, sheet.events.onset, sheet.events.duration
    return {
        note
        for line in scope.lines()
        for before, note, after, last in zip(line, line[1:], line[2:], line[3:], strict=False)
        if (step[note] - step[before], step[after] - step[note], step[last] - step[after]) == (-1, -2, 1)
        and (duration[note] < duration[before] or _weight(sheet, onset[note]) < _weight(sheet, onset[before]))
        and (sheet.is_melody or _clashes(scope, note))
    }


def _clashes(scope: Scope, note: int) -> bool:
    events = scope.sheet.events
    heard = scope.heard(events.onset[note], events.onset[note] + 1)
    bass = min(heard, key=events.midi.__getitem__)
    return (
        any(events.fifths[note] - events.fifths[n] not in CONSONANCES for n in heard)
        or events.fifths[note] - events.fifths[bass] == -1
    )


def _figures(sheet: Sheet, before: int, note: int, after: int) -> tuple[str, ...]:
    """The roles that a note would have, by how it is reached and left, if it were no chord note."""
    step, midi, onset = sheet.events.step, sheet.events.midi, sheet.events.onset
    reached, left = step[note] - step[before], step[after] - step[note]
    chromatic = abs(midi[note] - midi[before]) == 1 and midi[after] - midi[note] == midi[note] - midi[before]
    stressed = _weight(sheet, onset[note]) > _weight(sheet, onset[after])
    if chromatic or (abs(reached) == 1 and left == reached):
        return "passing note", f"{'' if stressed else 'un'}accented passing note"
    if abs(reached) == 1 and midi[before] == midi[after]:
        return "neighbour note", f"{'upper' if reached > 0 else 'lower'} neighbour"
    if reached and midi[note] == midi[after] and not stressed:
        return ("anticipation",)
    if abs(reached) > 1 and abs(left) == 1 and stressed:
        return ("appoggiatura",)
    return ("escape note",) if abs(reached) == 1 and left * reached < -1 and not stressed else ()


def _is_unessential(sheet: Sheet, before: int, note: int, after: int) -> bool:
    """By the harmony, but in a bare melody by being lighter and no longer than the note before."""
    if sheet.has_harm or not sheet.is_melody:
        return _is_foreign(sheet, note)
    onset, duration = sheet.events.onset, sheet.events.duration
    lightest = _weight(sheet, onset[note]) <= min(_weight(sheet, onset[before]), _weight(sheet, onset[after]))
    return lightest and duration[note] <= duration[before]


def _is_foreign(sheet: Sheet, note: int) -> bool:
    tones = _chord_tones(sheet, note)
    return bool(tones) and sheet.events.fifths[note] not in tones


def _chord_tones(sheet: Sheet, note: int) -> tuple[int, ...]:
    chord = sheet.chord_at(sheet.events.onset[note])
    return chord.tones if chord else ()


def _doubled(scope: Scope) -> set[int]:
    """The notes that start while another of their pitch class sounds, in any octave."""
    events = scope.sheet.events
    found: set[int] = set()
    for start, _, notes in scope.slices:
        heard = Counter(events.fifths[n] for n in notes)
        found.update(n for n in notes if events.onset[n] == start and heard[events.fifths[n]] > 1)
    return found


def _weight(sheet: Sheet, time: int) -> float:
    return sheet.score.beat_strength(time) or 0


def _is_syncopated(sheet: Sheet, note: int) -> bool:
    """Whether it is held over a stronger place than the one where it is struck."""
    start, end = sheet.tone(note)[:2]
    bar = sheet.score.bar_at(start)
    if not bar.meter or written_value(sheet.score, note).tuplet:
        return False
    slot = max(bar.meter.length // len(bar.meter.strengths), 1)
    end = min(end, start + bar.meter.length + 1)  # a downbeat has come by then
    following = start + slot - (start - bar.start + bar.offset) % slot
    return any(
        _weight(sheet, time) > _weight(sheet, start) for time in range(following, min(end, bar.end + 1), slot)
    )
