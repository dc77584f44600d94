"""What can be asked of any passage, such as its rhythm or its contour, and the passages that share it."""

from collections.abc import Callable
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from humcad.query import tree
from humcad.query.search import naming
from humcad.query.search.intervals import width_test
from humcad.query.search.notes import loudness
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet, in_force
from humcad.score.signs import signs_of
from humcad.theory.chords import SEVENTHS
from humcad.theory.pitch import pitch_class_name

if TYPE_CHECKING:
    from humcad.analysis.harmony.chords import Chord

_POSITIONS = ("root position", "first inversion", "second inversion", "third inversion")


def find_measured(search: Searcher, scope: Scope, measured: tree.Measured, composed: bool) -> list[Passage]:
    sheet, found = scope.sheet, search.find(measured.item, scope, True)
    named = [(each, _ASPECTS[measured.aspect](sheet, each)) for each in found]
    if measured.wanted:
        return [each for each, name in named if name == measured.wanted]
    return [each._replace(name=name, pieces=()) for each, name in named if name]


def find_alike(search: Searcher, scope: Scope, alike: tree.Alike, composed: bool) -> list[Passage]:
    """A model may lie outside the bars asked for."""
    sheet = scope.sheet
    aspect = _LIKENESSES.get(alike.aspect) or _ASPECTS.get(alike.aspect) or _end(alike.aspect, alike.notes)
    found = search.find(alike.item, scope, True)
    models = search.find(alike.model, Scope(sheet, scope.pool), True) if alike.model else found
    groups: dict[object, list[Passage]] = {}
    for model in models:
        groups.setdefault(aspect(sheet, model), []).append(model)
    kept = []
    for each in found:
        value = aspect(sheet, each)
        twin = next((other for other in groups.get(value, ()) if other.start != each.start), None)
        if value and twin:
            name = ", like ".join(dict.fromkeys(naming.name_of(sheet, one) for one in (each, twin)))
            kept.append(each._replace(name=name, pieces=()))
    return kept


def find_spanning(search: Searcher, scope: Scope, wanted: tree.Spanning, composed: bool) -> list[Passage]:
    sheet, fits = scope.sheet, width_test(wanted.interval, melodic=True)
    found = search.find(wanted.item, scope, True)
    return [each for each in found if (ends := _extremes(sheet, each)) and fits(*naming.width(sheet, *ends))]


def line_of(sheet: Sheet, passage: Passage) -> list[int]:
    """Its highest note at each onset, in the part that has the highest."""
    events = sheet.events
    notes = sorted(events_of([passage]) & sheet.pitched - sheet.heads.keys(), key=events.midi.__getitem__)
    return sorted({events.onset[n]: n for n in notes if events.part[n] == events.part[notes[-1]]}.values())


def tune_of(sheet: Sheet, passage: Passage) -> tuple[int, ...]:
    """Its pitches, whatever notes are repeated to fit the words."""
    return tuple(midi for midi, _ in groupby(sheet.events.midi[n] for n in line_of(sheet, passage)))


def _extremes(sheet: Sheet, passage: Passage) -> list[int]:
    notes = sorted(events_of([passage]) & sheet.pitched, key=sheet.events.midi.__getitem__)
    return notes[:1] + notes[-1:]


def _range(sheet: Sheet, passage: Passage) -> str:
    return naming.range_name(sheet, *ends) if (ends := _extremes(sheet, passage)) else ""


def _semitones(sheet: Sheet, passage: Passage) -> str:
    size = naming.width(sheet, *ends)[1] if (ends := _extremes(sheet, passage)) else 0
    return f"{size} semitone{'s' * (size != 1)}"


def _rhythm(sheet: Sheet, passage: Passage) -> str:
    names = []
    for tone, following in pairwise([*map(sheet.tone, line_of(sheet, passage)), None]):
        assert tone
        names.append(naming.length_name(sheet, tone))
        names += ["rest"] * bool(following and following.start > tone.end)
    return ", ".join(names)


def _contour(sheet: Sheet, passage: Passage) -> str:
    """The first and last pitch against the mean of those between, after Huron's nine types."""
    pitches = [sheet.events.midi[n] for n in line_of(sheet, passage)]
    if not pitches:
        return ""
    first, last, inner = pitches[0], pitches[-1], pitches[1:-1] or pitches
    middle = sum(inner) / len(inner)
    if (middle - first) * (middle - last) > 0:
        return "arch" if middle > first else "bowl"
    return _overall(sheet, passage)


def _overall(sheet: Sheet, passage: Passage) -> str:
    tune = tune_of(sheet, passage)
    return (
        "" if not tune else "rising" if tune[-1] > tune[0] else "falling" if tune[-1] < tune[0] else "level"
    )


def _end(side: str, notes: int) -> Callable[[Sheet, Passage], object]:
    wanted = slice(notes) if side == "start" else slice(-notes, None)
    return lambda sheet, passage: tuple(sheet.events.midi[n] for n in line_of(sheet, passage)[wanted])


def _of_the_chord(name: Callable[["Chord"], str]) -> Callable[[Sheet, Passage], str]:
    def aspect(sheet: Sheet, passage: Passage) -> str:
        chord = sheet.chord_at(passage.opens)
        return f"{name(chord)} ({chord.key.name} {chord.label})" if chord and chord.numeral else ""

    return aspect


def _quality(chord: "Chord") -> str:
    assert chord.numeral
    shape = tuple(tone - chord.tones[0] for tone in chord.tones[:4])
    seventh = next((f"{name} seventh" for name, tones in SEVENTHS.items() if tones == shape), None)
    return seventh or str(chord.numeral.quality)


def _missing(sheet: Sheet, passage: Passage) -> str:
    chord, heard = sheet.chord_at(passage.opens), {sheet.events.fifths[n] for n in events_of([passage])}
    members = zip(("root", "third", "fifth", "seventh"), chord.tones if chord else (), strict=False)
    return ", ".join(f"{name} ({pitch_class_name(tone, 'b')})" for name, tone in members if tone not in heard)


def _words(sheet: Sheet, passage: Passage) -> str:
    from humcad.query.search.lyrics import sung_units

    return " ".join(each.name for each in sung_units(Scope(sheet, sorted(events_of([passage]))), False))


def _with_its_word(sheet: Sheet, passage: Passage) -> str:
    from humcad.query.search.lyrics import sung_units

    notes = events_of([passage])
    words = (
        each.name for each in sung_units(Scope(sheet, sheet.visible), False) if notes & events_of([each])
    )
    return f"{naming.name_of(sheet, passage)} on {' '.join(words) or 'no word'}"


def _signs(sheet: Sheet, passage: Passage) -> str:
    signs = sorted({sign for n in events_of([passage]) for sign in signs_of(sheet.score, n)})
    return f"{', '.join(signs) or 'no sign'} on {naming.notes_name(sheet, passage)}"


def _level(sheet: Sheet, passage: Passage) -> str:
    """The loudest that is in force in it."""
    levels = (
        each.name
        for part in sheet.parts_of(events_of([passage]))
        for each in sheet.dynamics(part)
        if each.start < passage.end and each.end > passage.start and not each.name.strip("mpf")
    )
    return max(levels, key=loudness, default="")


def _rhyme(sheet: Sheet, passage: Passage) -> object:
    from humcad.query.search.rhymes import line_rhymes

    rhymes = [
        each for each in line_rhymes(Scope(sheet, sheet.visible)) if passage.start < each.end <= passage.end
    ]
    return rhymes[-1].name.split()[-1] if rhymes else None


def _timing(sheet: Sheet, passage: Passage) -> object:
    tones = map(sheet.tone, line_of(sheet, passage))
    return tuple((each.start - passage.start, each.end - each.start) for each in tones)


def _music(sheet: Sheet, passage: Passage) -> object:
    events = sheet.events
    notes = events_of([passage]) & sheet.pitched
    return frozenset((events.onset[n] - passage.start, events.duration[n], events.midi[n]) for n in notes)


def _shape(sheet: Sheet, passage: Passage) -> object:
    steps = [step for step, _ in groupby(sheet.events.step[n] for n in line_of(sheet, passage))]
    return tuple(after - before for before, after in pairwise(steps))


_ASPECTS: dict[str, Callable[[Sheet, Passage], str]] = {
    "length": naming.length_name,
    "beats": lambda sheet, passage: naming.amount_name(sheet, passage.start, passage.end, "beat"),
    "bars": lambda sheet, passage: naming.amount_name(sheet, passage.start, passage.end, "bar"),
    "degree": naming.degree_name,
    "size": lambda sheet, passage: str(len(events_of([passage]) - sheet.heads.keys())),
    "syllables": lambda sheet, passage: str(sheet.syllable_count(events_of([passage]))),
    "pitches": naming.notes_name,
    "pitch and length": lambda sheet, each: (
        f"{naming.notes_name(sheet, each)}, {naming.length_name(sheet, each)}"
    ),
    "sol-fa": naming.solfa_name,
    "dynamic": _level,
    "range": _range,
    "semitones": _semitones,
    "rhythm": _rhythm,
    "contour": _contour,
    "direction": _overall,
    "words": _words,
    "signs": _signs,
    "word": _with_its_word,
    "missing": _missing,
    "key": lambda sheet, passage: naming.key_name(in_force(sheet.keys, passage.closes, sheet.keys[0][1])),
    "root": _of_the_chord(lambda chord: pitch_class_name(chord.tones[0], "b")),
    "quality": _of_the_chord(_quality),
    "inversion": _of_the_chord(lambda chord: _POSITIONS[chord.numeral.inversion % 4 if chord.numeral else 0]),
}
# What is compared where an aspect has no name, or where its name says too little.
_LIKENESSES: dict[str, Callable[[Sheet, Passage], object]] = {
    "tune": tune_of,
    "name": naming.name_of,
    "pitch class": lambda sheet, passage: tuple(sheet.events.fifths[n] for n in passage.first),
    "chord": lambda sheet, passage: (chord := sheet.chord_at(passage.opens)) and chord.tones[:3],
    "music": _music,
    "shape": _shape,
    "rhythm": _timing,
    "rhyme": _rhyme,
    "length": lambda sheet, passage: naming.amount_name(sheet, passage.start, passage.end, "bar").split(" (")[
        0
    ],
}
