"""Cadences: tonal ones from the chord that leads to them, Renaissance ones from their suspension."""

from bisect import bisect_left

from humcad.analysis.cadences.cadences import Cadence, written_cadences
from humcad.analysis.cadences.renaissance.clausula import Clausula
from humcad.analysis.cadences.renaissance.find import has_clausulae
from humcad.analysis.harmony.chords import Chord
from humcad.query import tree
from humcad.query.search.intervals import together_test
from humcad.query.search.naming import note_name
from humcad.query.search.notes import is_root, select
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet
from humcad.query.search.times import is_key
from humcad.score.tokens import FERMATA
from humcad.theory.cadences import AUTHENTIC, CADENCE_NAMES, is_phrygian, supported_root
from humcad.theory.pitch import pitch_class_name

_TYPES = {name: (kind,) for kind, name in CADENCE_NAMES.items()} | {"perfect": (*AUTHENTIC, "AC")}
# These are made by voices, so they are sought that way in any style.
_OF_VOICES = ("clausula vera", "Landini")


def find_cadences(scope: Scope, wanted: tree.CadencePattern) -> list[Passage]:
    """A cadence lies in the bar, the key and the beat of its arrival."""
    sheet = scope.sheet
    if not wanted.name and sheet.is_melody and not written_cadences(sheet.score):
        return _phrase_ends(scope, wanted)
    if wanted.name in _OF_VOICES or has_clausulae(sheet.score):
        found = [
            _clausula_passage(scope, each) for each in sheet.clausulae if _is_wanted(sheet, wanted, each)
        ]
    else:
        found = [_tonal_passage(scope, each) for each in sheet.cadences if _is_wanted(sheet, wanted, each)]
    passes = together_test(scope, wanted.tests)
    return [
        each for each in found if each.notes and passes(tuple(scope.heard(*each[:2])), each.end - each.opens)
    ]


def _is_wanted(sheet: Sheet, wanted: tree.CadencePattern, cadence: Cadence | Clausula) -> bool:
    tone = cadence.fifths if isinstance(cadence, Clausula) else cadence.tone
    if wanted.goal and not (tone is not None and is_root(wanted.goal, tone, sheet.score.home_key)):
        return False
    if wanted.key and not (isinstance(cadence, Clausula) and wanted.key.tonic is None):
        key = cadence.key if isinstance(cadence, Cadence) else None
        if not (
            is_key(wanted.key, key, sheet.score.home_key)
            if key
            else tone is not None
            and wanted.key.tonic
            and is_root(wanted.key.tonic, tone, sheet.score.home_key)
        ):
            return False
    return not wanted.name or any(_is_kind(name, cadence) for name in wanted.name.split(" or "))


def _is_kind(name: str, cadence: Cadence | Clausula) -> bool:
    if isinstance(cadence, Clausula):
        return cadence.landini if name == "Landini" else cadence.type in _TYPES[name]
    if name == "Phrygian" and cadence.type == "HC":
        return bool(cadence.chords and cadence.chords[0].numeral and is_phrygian(cadence.chords[0].numeral))
    return cadence.type in _TYPES.get(name, ())


def _tonal_passage(scope: Scope, cadence: Cadence) -> Passage:
    key = cadence.key or scope.sheet.score.home_key
    name = f"{cadence.type} in {pitch_class_name(key.tonic, 'b')}{' minor' * key.is_minor}"
    return cadence_at(scope, cadence.tick, on_dominant=cadence.type not in ("HC", "PC"))._replace(name=name)


def _clausula_passage(scope: Scope, clausula: Clausula) -> Passage:
    """Its notes are those of its voices, and it has none unless one of them is in the scope."""
    table = scope.sheet.score.note_table
    rows = [row for role in clausula.roles.values() for row in role.notes]
    heard = scope.heard(min((table.onset[row] for row in rows), default=0), clausula.tick + 1)
    start = min((table.onset[row] for row in rows), default=clausula.tick)
    end = min((table.end[role.notes[-1]] for role in clausula.roles.values()), default=clausula.tick + 1)
    notes = (
        tuple({table.event[row] for row in rows}.intersection(heard))
        if rows
        else tuple(scope.heard(start, end))
    )
    return Passage(start, end, (), (), notes, clausula.tick, clausula.tick, name=_clausula_name(clausula))


def _clausula_name(clausula: Clausula) -> str:
    return clausula.type + (
        "" if clausula.fifths is None else f" on {pitch_class_name(clausula.fifths, 'b')}"
    )


def find_cadence_roles(scope: Scope, wanted: tree.CadenceRole) -> list[Passage]:
    sheet, allowed = scope.sheet, set(scope.notes)
    event = sheet.score.note_table.event
    found = []
    for clausula in sheet.clausulae:
        role = clausula.roles.get(wanted.name)
        if role and event[role.notes[-1]] in allowed and _is_wanted(sheet, wanted.cadence, clausula):
            passage = scope.melody([event[row] for row in role.notes])
            found.append(
                passage._replace(
                    opens=clausula.tick,
                    closes=clausula.tick,
                    name=f"{wanted.name} of {_clausula_name(clausula)}",
                )
            )
    return found


def cadence_at(scope: Scope, arrival: int, on_dominant: bool) -> Passage:
    sheet = scope.sheet
    chords = sheet.chords
    at = bisect_left(chords, arrival, key=lambda chord: chord.start) - 1
    while on_dominant and at > 0 and _prolongs(chords[at - 1], chords[at]):
        at -= 1
    earliest = sheet.bars[sheet.bar_index(max(arrival - 1, 0))].start
    earliest = max([earliest, *(skip.end for skip in sheet.score.skips if skip.end <= arrival)])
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
    sheet = scope.sheet
    melody = sheet.verse_lines.melody
    tone = wanted.goal or (wanted.key and wanted.key.tonic)
    chosen = set(select(sheet, (*wanted.tests, *filter(None, [tone])), scope.notes))
    return [
        sheet.tone(note)._replace(
            name=f"{note_name(sheet, note)}, degree {melody.key[end].degree_name(melody.fifths[end])}"
        )
        for end in sheet.verse_lines.ends
        if (note := melody.event[end]) in chosen
    ]


def with_their_approach(sheet: Sheet, cadences: list[Passage]) -> list[Passage]:
    """What happens "at the cadence" of a melody may be on the note before its last."""
    if not any(each.first for each in cadences):
        return cadences
    melody = sheet.verse_lines.melody
    starts = {melody.event[end]: melody.onset[end - 1] for end in sheet.verse_lines.ends if end}
    return [each._replace(start=starts.get(each.first[0], each.start)) for each in cadences]
