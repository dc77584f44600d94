"""Places in a piece's form: its upbeat, its ending, and the points where something changes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

from humcad.query import tree
from humcad.query.search.naming import note_name, notes_name
from humcad.query.search.passages import Passage, complement, covers, merged
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sections import CHANGES, find_sections
from humcad.query.search.textures import labelled, stretches
from humcad.query.search.times import spans_of

_CHANGING: dict[type, str] = {tree.InMeter: "meter", tree.InSignature: "key signature"}


def _at(scope: Scope, times: Iterable[int]) -> Iterator[Passage]:
    """A change is shown on the first notes or rests that come with it."""
    sheet = scope.sheet
    onset = sheet.events.onset
    pool = [n for n in scope.pool if sheet.events.duration[n]]
    for time in times:
        at = bisect_left(pool, time, key=onset.__getitem__)
        if at < len(pool):
            start = onset[pool[at]]
            events = tuple(pool[at : bisect_left(pool, start + 1, key=onset.__getitem__)])
            yield Passage(start, min(sheet.ends[n] for n in events), (), (), events, start, start)


def _changes(values: Iterable[tuple[int, object]]) -> list[int]:
    return [time for (_, before), (time, value) in pairwise(values) if value != before]


def _named_changes(scope: Scope, fact: str) -> Iterator[Passage]:
    changes = {
        time: f"from {before} to {after}"
        for (_, before), (time, after) in pairwise(CHANGES[fact](scope))
        if before != after
    }
    times = list(changes)
    return (
        passage._replace(name=changes[times[bisect_left(times, passage.start + 1) - 1]])
        for passage in _at(scope, times)
    )


def find_changes(search: Searcher, scope: Scope, change: tree.Change, composed: bool) -> list[Passage]:
    sheet = scope.sheet
    state = change.goal or change.origin
    fact = _CHANGING.get(type(state), "keys")
    origins, goals = (
        spans_of(sheet, each, lambda _: []) if each else [(0, sheet.score.end)] for each in change
    )

    def leads(time: int) -> bool:
        return covers(origins, time - 1, time - 1) and covers(goals, time, time)

    return scope.keep([each for each in _named_changes(scope, fact) if leads(each.start)])


def _clef_changes(scope: Scope) -> Iterator[Passage]:
    sheet = scope.sheet
    for part, staff in enumerate(sheet.staves):
        times = (sheet.score.times[line] for line in _changes(staff.clefs))
        yield from _at(scope.of_part(part), filter(None, times))


def _dynamic_changes(scope: Scope) -> Iterator[Passage]:
    changes = {
        after.start: f"from {before.name} to {after.name}"
        for part in scope.sheet.parts_of(scope.pool)
        for before, after in pairwise(
            each for each in scope.sheet.dynamics(part) if not each.name.strip("mpf")
        )
        if before.name != after.name
    }
    return (passage._replace(name=name) for time, name in changes.items() for passage in _at(scope, [time]))


def _barlines(scope: Scope, signs: tuple[str, ...]) -> Iterator[Passage]:
    """The bars that such a barline ends."""
    for bar in scope.sheet.score.bars:
        if any(sign in bar.closing for sign in signs):
            yield scope.stretch(bar.start, bar.end)


def _anacrusis(scope: Scope) -> Iterator[Passage]:
    first = scope.sheet.bars[0]
    return iter(stretches(scope, [first[:2]] if first.offset else []))


def _upbeats(scope: Scope) -> Iterator[Passage]:
    """The notes with which each phrase leads to its first barline."""
    sheet, tune = scope.sheet, scope.of_the_tune()
    for phrase in find_sections(tune, tree.Section("phrase")):
        bar = sheet.bars[sheet.bar_index(phrase.start)]
        if (phrase.start > bar.start or bar.offset) and (notes := tune.struck(phrase.start, bar.end)):
            yield tune.melody(notes)._replace(name=f"upbeat {notes_name(sheet, tune.melody(notes))}")


def _without_the_singer(scope: Scope, name: str) -> Iterator[Passage]:
    """The `introduction`, the `postlude`, or each `interlude` of a bar or more."""
    sheet = scope.sheet
    sung = merged(
        (sheet.events.onset[n], sheet.ends[n])
        for n in sheet.pitched
        if sheet.staves[sheet.events.part[n]].sung
    )
    for start, end in complement(sung, sheet.score.end) if sung else ():
        kind = "introduction" if not start else "postlude" if end == sheet.score.end else "interlude"
        if kind == name and end - start >= sheet.ticks(1, "bar", start):
            yield from stretches(scope, [(start, end)])


def _final(scope: Scope) -> Iterator[Passage]:
    sheet = scope.sheet
    if sheet.final is not None:
        yield sheet.tone(sheet.final)._replace(name=note_name(sheet, sheet.final))


def _general_pauses(scope: Scope) -> Iterator[Passage]:
    sheet = scope.sheet
    for start, end in complement(merged(each[:2] for each in scope.slices), sheet.score.end):
        if start and end < sheet.score.end and end - start >= sheet.ticks(1, "beat", start):
            yield Passage(start, end, (), (), (), start, start)


def _picardy_third(scope: Scope) -> Iterator[Passage]:
    """A major last chord on the tonic, after music in the minor."""
    sheet = scope.sheet
    fifths = sheet.events.fifths
    for start, end, notes in Scope(sheet, sheet.visible).slices[-1:]:
        tonic = fifths[notes[0]]
        before = [fifths[n] - tonic for n in sheet.score.noteheads if sheet.events.onset[n] < start]
        if {0, 4} <= {fifths[n] - tonic for n in notes} <= {0, 1, 4} and before.count(-3) > before.count(4):
            third = min(sheet.events.onset[n] for n in notes if fifths[n] == tonic + 4)
            yield from stretches(scope, [(min(start, third), end)])


LANDMARKS: dict[str, Callable[[Scope], Iterator[Passage]]] = {
    "anacrusis": _anacrusis,
    "upbeat": _upbeats,
    "final": _final,
    **{name: partial(_without_the_singer, name=name) for name in ("introduction", "interlude", "postlude")},
    "Picardy third": _picardy_third,
    "general pause": _general_pauses,
    "modulation": lambda scope: _named_changes(scope, "keys"),
    "change of key signature": lambda scope: _named_changes(scope, "key signature"),
    "change of meter": lambda scope: _named_changes(scope, "meter"),
    "change of harmony": lambda scope: _at(
        scope, _changes((each.start, each.tones) for each in scope.sheet.chords)
    ),
    "change of texture": lambda scope: _at(scope, [start for start, _ in labelled(scope, None)[1:]]),
    "change of dynamic": _dynamic_changes,
    "change of clef": _clef_changes,
    "repeat sign": lambda scope: _barlines(scope, (":|", ":!")),
    "double bar": lambda scope: _barlines(scope, ("||", "==", "|!")),
}
