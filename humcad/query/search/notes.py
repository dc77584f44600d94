"""The notes and rests that pass a query's tests and lie in its places."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

from humcad.query import tree
from humcad.query.search.passages import Passage, covers, events_of, merged
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet, hands_named, in_force
from humcad.score.signs import ORNAMENTS, signs_of, slurs, written_value
from humcad.score.tokens import GRACE, REST, TIED_FROM, TIED_TO, UNPITCHED
from humcad.theory.keys import Key
from humcad.theory.pitch import from_fifths, midi_number, to_fifths

_SIGN_FAMILIES = {
    "mordent": {"upper mordent", "lower mordent"},
    "turn": {"turn", "inverted turn"},
    "ornament": set(ORNAMENTS.values()),
    "staccato": {"staccato", "staccatissimo"},
    "articulation": {"staccato", "staccatissimo", "tenuto", "accent"},
}
_SIGN_FAMILIES["sign"] = {
    *_SIGN_FAMILIES["ornament"],
    *_SIGN_FAMILIES["articulation"],
    "fermata",
    "sforzando",
}
_KINDS = {name: _SIGN_FAMILIES[name] for name in ("ornament", "articulation", "sign")}
_KINDS["non-chord note"] = {"passing note", "neighbour note", "anticipation", "appoggiatura", "escape note"}
_ALTERS = {"sharp": 1, "flat": -1, "double sharp": 2, "double flat": -2}
_LEVELS = {
    "loud": {"mf", "f", "ff", "fff", "ffff"},
    "soft": {"mp", "p", "pp", "ppp", "pppp"},
    "hairpin": {"crescendo", "diminuendo"},
    "louder": {"crescendo"},
    "softer": {"diminuendo"},
}
_BEYOND_THE_SIGNATURE = {"outside the key signature": (1, -1), "raised": (1,), "lowered": (-1,)}
_BLACK_KEYS = (1, 3, 6, 8, 10)
_BOTTOM_LINES = {"treble": 30, "soprano": 28, "mezzo-soprano": 26, "alto": 24, "tenor": 22, "bass": 18}
_STAFF_PLACES: dict[str, Callable[[int], bool]] = {
    "above the staff": lambda steps: steps > 8,
    "below the staff": lambda steps: steps < 0,
    "with ledger lines": lambda steps: not -2 < steps < 10,
}
_STAFF_OF_A_HAND = {"right": "upper", "left": "lower"}
_C_CLEFS = ("soprano", "mezzo-soprano", "alto", "tenor")
Predicate = Callable[[int], object]


def find_notes(scope: Scope, note: tree.Note, composed: bool) -> list[Passage]:
    """The matching notes of one chord make one passage, which the highest of them stands for."""
    sheet = scope.sheet
    events, ends = sheet.events, sheet.ends
    flags, onset = events.flags, events.onset
    if lyric := next((test for test in note.tests if isinstance(test, tree.Lyric)), None):
        from humcad.query.search.lyrics import find_words, has_text

        if not has_text(scope):
            beside = sorted(events_of(find_words(scope, tree.WordsPattern(lyric))))
            scope = Scope(sheet, beside, scope.spans)
            note = note._replace(tests=tuple(test for test in note.tests if test != lyric))
    if any(isinstance(test, tree.Mark) and test.name == "grace" for test in note.tests):
        pool = scope.timed.graces()
    else:
        wanted = REST if note.rest else 0
        pool = [n for n in scope.timed.pool if flags[n] & (REST | GRACE) == wanted]
    chosen = select(sheet, note.tests, pool)
    # A syncopation is one thing, however many noteheads it takes.
    as_heard = composed or any(
        isinstance(test, tree.NoteRole) or _is_about_holding(test) for test in note.tests
    )
    whole_ties = as_heard and sheet.notation.joins_ties and not any(map(_concerns_the_notehead, note.tests))
    found: dict[tuple[object, ...], Passage] = {}
    for n in chosen:
        if whole_ties and flags[n] & (TIED_TO | TIED_FROM):
            if n in sheet.heads:
                continue
            passage = sheet.tone(n)
        else:
            one = (n,)
            passage = Passage(onset[n], ends[n], one, one, one, onset[n], onset[n])
        key = (events.line[n], events.column[n], passage.end)
        twin = found.setdefault(key, passage)
        if twin is not passage:
            top = passage if events.midi[n] > events.midi[twin.first[0]] else twin
            found[key] = top._replace(notes=(twin.notes, passage.notes))
    return list(found.values())


def with_kinds(sheet: Sheet, note: tree.Note, found: list[Passage]) -> list[Passage]:
    """Where the query names a family, such as "ornament", or a syllable's stress, the answer says which."""
    from humcad.query.search.naming import note_name

    for test in note.tests:
        if isinstance(test, tree.NoteRole) and test.name.endswith("syllable"):
            from humcad.query.search.lyrics import sung_units

            texts = {each.first: each.name for each in sung_units(Scope(sheet, sheet.visible), True)}
            return [
                each._replace(name=f"{texts[each.first]} on {note_name(sheet, each.first[0])}")
                if each.first in texts
                else each
                for each in found
            ]
        if isinstance(test, tree.Mark | tree.NoteRole) and (names := _KINDS.get(test.name)):
            pool = sorted(events_of(found))
            kinds = {n: name for name in sorted(names) for n in select(sheet, [type(test)(name)], pool)}
            return [
                each._replace(
                    name=next(
                        (f"{kinds[n]} on {note_name(sheet, n)}" for n in events_of([each]) if n in kinds), ""
                    )
                )
                for each in found
            ]
    return found


def _is_about_holding(test: tree.Condition) -> bool:
    return test == tree.Mark("tied") or isinstance(test, tree.Beyond) and isinstance(test.limit, tree.Length)


def _concerns_the_notehead(test: tree.Condition) -> bool:
    test = tree.core(test)
    return isinstance(test, tree.Length) or test == tree.Mark("fermata")


def select(sheet: Sheet, conditions: Iterable[tree.Condition], pool: list[int]) -> list[int]:
    """The events that pass all the tests and places."""
    for condition in conditions:
        match condition:
            case tree.Not(inner):
                excluded = set(select(sheet, [inner], pool))
                pool = [n for n in pool if n not in excluded]
            case tree.AnyOf(options):
                pool = sorted({n for option in options for n in select(sheet, [option], pool)})
            case tree.Between(one, other):
                pool = select(sheet, [tree.AnyOf((one, other))], pool)
            case tree.Pitch():
                pool = _with_pitch(sheet, condition, pool)
            case _:
                pool = list(filter(_predicate(sheet, condition), pool))
    return pool


def _with_pitch(sheet: Sheet, pitch: tree.Pitch, pool: list[int]) -> list[int]:
    events = sheet.events
    steps, alters, flags = events.step, events.alter, events.flags
    written = sheet.notation.written if pitch.written is None else pitch.written
    if written and any(staff.transpositions for staff in sheet.staves):
        shifts = [
            in_force(sheet.staves[part].transpositions, line, (0, 0))
            for part, line in zip(events.part, events.line, strict=True)
        ]
        steps = [step + shift[0] for step, shift in zip(steps, shifts, strict=True)]
        alters = [
            midi + shift[1] - midi_number(step, 0)
            for midi, step, shift in zip(events.midi, steps, shifts, strict=True)
        ]
    letter, alter = pitch.letter, pitch.alter or 0
    found = [
        n for n in pool if steps[n] % 7 == letter and alters[n] == alter and not flags[n] & (REST | UNPITCHED)
    ]
    return found if pitch.octave is None else [n for n in found if steps[n] // 7 == pitch.octave]


def is_degree(degree: tree.Degree, fifths: int, key: Key) -> bool:
    """In a minor key, the sixth and seventh are the key's own both raised and not."""
    number, alter = key.degree(fifths)
    if number != degree.number:
        return False
    if degree.alter is None:
        return not alter or (alter == 1 and key.mode == "minor" and number > 5)
    return alter == 1 if degree.alter > 0 else Key(key.tonic, "major").degree(fifths)[1] == degree.alter


def is_root(root: tree.Pitch | tree.Degree, fifths: int, key: Key) -> bool:
    """Whether a place on the line of fifths is the pitch class or degree named."""
    if isinstance(root, tree.Degree):
        return is_degree(root, fifths, key)
    return fifths == to_fifths(root.letter, root.alter or 0)


def _predicate(sheet: Sheet, condition: tree.Condition) -> Predicate:
    score, events = sheet.score, sheet.events
    match condition:
        case tree.Length(value, _, tuplet):
            if value and not tuplet:
                ticks = condition.crotchets * score.resolution
                return lambda n: (
                    events.duration[n] == ticks
                    or (not events.duration[n] and _has_value(condition, *written_value(score, n)))
                )
            return lambda n: _has_value(condition, *written_value(score, n))
        case tree.Degree(solfa=solfa):
            keys = sheet.written_keys if solfa and not sheet.has_harm else sheet.keys
            return lambda n: (
                events.midi[n]
                and any(
                    is_degree(condition, events.fifths[n], in_force(keys, events.onset[n] - back, keys[0][1]))
                    for back in range(1 + condition.pivots)
                )
            )
        case tree.Beyond(tree.Pitch(letter, alter, octave), side, inclusive):
            midi = midi_number(7 * (octave or 0) + letter, alter or 0)
            return lambda n: events.midi[n] and (events.midi[n] - midi) * side + inclusive > 0
        case tree.Beyond(tree.Degree(number), side):
            limit = _tonic_step(sheet) + number - 1
            return lambda n: events.midi[n] and (events.step[n] - limit) * side > 0
        case tree.Beyond(tree.Length() as length, side, inclusive):
            return lambda n: (
                (_ticks_held(sheet, n) - length.crotchets * score.resolution) * side + inclusive > 0
            )
        case tree.Mark(name):
            return _marked(sheet, name)
        case tree.Lyric():
            from humcad.query.search.lyrics import notes_sung_to

            return notes_sung_to(sheet, condition).__contains__
        case tree.NoteRole(name):
            from humcad.query.search.roles import notes_in_role

            return notes_in_role(sheet, name).__contains__
    return _placed(sheet, condition)


def _ticks_held(sheet: Sheet, note: int) -> int:
    if not (sheet.notation.joins_ties and sheet.events.flags[note] & (TIED_TO | TIED_FROM)):
        return sheet.events.duration[note]
    start, end = sheet.tone(sheet.heads.get(note, note))[:2]
    return end - start


def _tonic_step(sheet: Sheet) -> int:
    """The tonic at the tune's final, or next below it."""
    final = sheet.events.step[sheet.final] if sheet.final is not None else 0
    return final - (final - from_fifths(sheet.score.home_key.tonic)[0]) % 7


def _has_value(length: tree.Length, value: float, dots: int, tuplet: int) -> bool:
    in_tuplet = not length.tuplet or (tuplet and tuplet % length.tuplet == 0)
    return bool(in_tuplet) and length.value in (None, value) and length.dots in (None, dots)


def _marked(sheet: Sheet, name: str) -> Predicate:
    score, events = sheet.score, sheet.events
    if name in ("tied", "grace"):
        flag = GRACE if name == "grace" else TIED_TO | TIED_FROM
        return lambda n: events.flags[n] & flag
    if name == "natural":  # of all naturals, only those that need the sign
        foreign = _marked(sheet, "outside the key signature")
        return lambda n: events.midi[n] and not events.alter[n] and (foreign(n) or "n" in events.text[n])
    if name in _ALTERS:
        return lambda n: events.midi[n] and events.alter[n] == _ALTERS[name]
    if name in _BEYOND_THE_SIGNATURE:
        return lambda n: events.midi[n] and _side_of_the_signature(sheet, n) in _BEYOND_THE_SIGNATURE[name]
    if name in ("black key", "white key"):
        return lambda n: events.midi[n] and (events.midi[n] % 12 in _BLACK_KEYS) == (name == "black key")
    if name in _STAFF_PLACES:
        return lambda n: events.midi[n] and _STAFF_PLACES[name](_steps_up_the_staff(sheet, n))
    if name == "single":
        struck = Counter((events.part[n], events.onset[n]) for n in sheet.pitched)
        return lambda n: struck[events.part[n], events.onset[n]] == 1
    if name == "whole bar":
        return lambda n: score.bar_at(events.onset[n])[:2] == (events.onset[n], sheet.ends[n])
    if name == "slurred":
        arcs: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for first, last in slurs(score):
            for voice in {sheet.voices[first], sheet.voices[last]}:
                arcs.setdefault(voice, []).append((events.line[first], events.line[last] + 1))
        arcs = {voice: merged(spans) for voice, spans in arcs.items()}
        return lambda n: covers(arcs.get(sheet.voices[n], ()), events.line[n], events.line[n])
    if name in ("pizzicato", "arco"):
        plucked = [_plucking(sheet, part) for part in range(len(score.parts))]
        return lambda n: (
            ("pizzicato" in signs_of(score, n) or in_force(plucked[events.part[n]], events.onset[n], False))
            == (name == "pizzicato")
        )
    names = _SIGN_FAMILIES.get(name, {name})
    accents = set()
    if name in ("sforzando", "fortepiano"):
        accents = {
            (part, each.start)
            for part in range(len(score.parts))
            for each in sheet.dynamics(part)
            if each.name == name
        }
    return lambda n: not names.isdisjoint(signs_of(score, n)) or (events.part[n], events.onset[n]) in accents


def _side_of_the_signature(sheet: Sheet, note: int) -> int:
    """1 for a note that is sharper than the key signature has it, and -1 for one that is flatter."""
    events = sheet.events
    fifths = events.fifths[note] - in_force(sheet.staves[events.part[note]].signatures, events.line[note], 0)
    return (fifths > 5) - (fifths < -1)


def _steps_up_the_staff(sheet: Sheet, note: int) -> int:
    """From its bottom line. A note without a clef is taken to be in the middle."""
    events = sheet.events
    clef = in_force(sheet.staves[events.part[note]].clefs, events.line[note], "")
    return events.step[note] - _BOTTOM_LINES[clef] if clef in _BOTTOM_LINES else 4


def _plucking(sheet: Sheet, part: int) -> list[tuple[int, bool]]:
    from humcad.score.dynamics import read_words

    words = [(time, text.lower()) for time, text in read_words(sheet.score, part)]
    return sorted((time, "pizz" in text) for time, text in words if "pizz" in text or "arco" in text)


def loudness(level: str) -> int:
    return 2 * (level.count("f") - level.count("p")) - level.startswith("m") * (1 if "f" in level else -1)


def _at_a_dynamic(sheet: Sheet, part: int, dynamic: tree.Dynamic) -> list[tuple[int, int]]:
    """Music gets louder in a crescendo, and where a louder level comes without one."""
    name, markings = dynamic.name, sheet.dynamics(part)
    marked = [each for each in markings if each.name in _LEVELS.get(name, {name})]
    spans = [
        (each.start, each.end + (dynamic.arriving and each.name in _LEVELS["hairpin"])) for each in marked
    ]
    side, ends = {"louder": 1, "softer": -1}.get(name, 0), {each.end for each in marked}
    return spans + [
        (after.start, after.start + 1)
        for before, after in pairwise(each for each in markings if not each.name.strip("mpf"))
        if (loudness(after.name) - loudness(before.name)) * side > 0 and after.start not in ends
    ]


def _placed(sheet: Sheet, place: tree.Condition) -> Predicate:
    events, staves = sheet.events, sheet.staves
    match place:
        case tree.Part() | tree.Hand():
            from humcad.query.search.parts import MissingPart, staves_of

            if isinstance(place, tree.Part):
                parts = set(staves_of(place, staves))
            elif not (
                parts := {
                    n
                    for n, staff in enumerate(staves)
                    if place.side in (staff.hand, *hands_named(staff.name))
                    or (len(staves) == 2 and staff.name.lower() == _STAFF_OF_A_HAND[place.side])
                }
            ):
                raise MissingPart(f"{place.side} hand", staves)
            return lambda n: events.part[n] in parts
        case tree.Clef(name):
            clefs = _C_CLEFS if name == "C" else (name,)
            return lambda n: in_force(staves[events.part[n]].clefs, events.line[n], "") in clefs
        case tree.Dynamic():
            spans = [merged(_at_a_dynamic(sheet, part, place)) for part in range(len(staves))]
            return lambda n: covers(spans[events.part[n]], events.onset[n], events.onset[n])
        case tree.Direction(text):
            from humcad.score.dynamics import read_words

            marked = {
                (staff.player, time)
                for part, staff in enumerate(staves)
                for time, words in read_words(sheet.score, part)
                if " " + text.lower() in " " + words.lower()
            }
            return lambda n: (staves[events.part[n]].player, events.onset[n]) in marked
    raise TypeError(place)
