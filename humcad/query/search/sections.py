"""Bars and phrases, and the facts that hold over a stretch: its key, meter, clef and range."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

from humcad.query import tree
from humcad.query.search.naming import key_name, note_name, range_name
from humcad.query.search.parts import labels_of
from humcad.query.search.passages import Passage, distinct, events_of
from humcad.query.search.runs import scales_of
from humcad.query.search.scope import Scope
from humcad.query.search.times import signatures, spans_of

Changes = Iterable[tuple[int, str]]
_ENDS_OF_STRAINS = (":", "||", "==")


def find_sections(scope: Scope, section: tree.Section) -> list[Passage]:
    sheet = scope.sheet
    onset = sheet.events.onset
    if section.name == "piece":
        struck = [n for n in scope.notes if n not in sheet.heads]
        return [
            _section(scope, onset[first], sheet.score.end, onset[struck[-1]], "piece") for first in struck[:1]
        ]
    if section.name == "part":
        return list(_each_part(scope))
    if section.name == "half":
        halves = (span for number in (1, 2) for span in spans_of(sheet, tree.Half(number), lambda _: []))
        return [_section(scope, start, end, None, "") for start, end in halves]
    if section.name == "strain":
        stops = {bar.end for bar in sheet.score.bars if any(sign in bar.closing for sign in _ENDS_OF_STRAINS)}
        spans = pairwise(sorted({0, *stops, sheet.score.end})) if stops - {0, sheet.score.end} else ()
        return [_section(scope, *span, None, f"section {number}") for number, span in enumerate(spans, 1)]
    if section.name != "phrase":
        has_upbeat = section.name == "full bar" and bool(sheet.bars[0].offset)
        bars = [bar for bar in sheet.bars[has_upbeat:] if bar.end > bar.start]
        bars = [bar for bar in bars if not scope.is_placed or scope.with_rests(bar.start, bar.end).notes]
        return [_section(scope, bar.start, bar.end, None, f"bar {bar.number}") for bar in bars]
    scope = scope.of_the_tune() if len(sheet.score.sung_parts) == 1 else scope
    melody, ends = sheet.verse_lines.melody, sheet.verse_lines.ends
    return [
        _section(
            scope, melody.onset[before + 1], melody.end[last], onset[melody.event[last]], f"phrase {number}"
        )
        for number, (before, last) in enumerate(pairwise([-1, *ends]), 1)
    ]


def _each_part(scope: Scope) -> Iterator[Passage]:
    sheet = scope.sheet
    labels = labels_of(sheet.staves)
    spans = scope.clip(0, sheet.score.end)
    for part in sorted(sheet.parts_of(scope.pool) if spans else (), reverse=True):
        start, end, name = spans[0][0], spans[-1][1], labels[part] or f"spine {part + 1}"
        yield Passage(start, end, (), (), tuple(scope.of_part(part).pool[:1]), start, start, name=name)


def _section(scope: Scope, start: int, end: int, closes: int | None, name: str) -> Passage:
    notes = scope.struck(start, end)
    if closes is None:
        closes = scope.sheet.events.onset[notes[-1]] if notes else start
    return Passage(start, end, (), (), tuple(notes), start, closes, name=name)


def find_facts(scope: Scope, fact: tree.Fact) -> list[Passage]:
    return (
        _FACTS[fact.name](scope)
        if fact.name in _FACTS
        else list(_stretches(scope, CHANGES[fact.name](scope)))
    )


def _key(scope: Scope) -> list[Passage]:
    """ "The key" of a whole piece is its home key, and "the keys" are all through which it passes."""
    return find_facts(scope, tree.Fact("home key" if scope.spans is None else "keys"))


def _mode(scope: Scope) -> list[Passage]:
    scales = ", ".join(
        name for name in scales_of(scope) if name not in ("diatonic", "heptatonic", "minor", "melodic minor")
    )
    return [
        each._replace(name=f"{each.name}; its notes fit {scales or 'no one mode'}") for each in _key(scope)
    ]


def _tempo_marking(scope: Scope) -> list[Passage]:
    """That at the head of the piece."""
    words = scope.sheet.tempo_marking
    return scope.keep([scope.stretch(*scope.sheet.bars[0][:2])._replace(name=words)]) if words else []


def _parts(scope: Scope) -> list[Passage]:
    """How many staves have notes."""
    found = (scope.stretch(*span) for span in scope.clip(0, scope.sheet.score.end))
    return [each._replace(name=str(len(scope.sheet.parts_of(events_of([each]))))) for each in found]


def _voices(scope: Scope) -> list[Passage]:
    """Each stretch in which so many notes sound at once."""
    runs = ((size, list(run)) for size, run in groupby(scope.slices, lambda each: len(each.notes)))
    return [
        scope.stretch(*span)._replace(name=str(size))
        for size, run in runs
        for span in scope.clip(run[0].start, run[-1].end)
    ]


def _pitches(scope: Scope) -> list[Passage]:
    """How many different ones there are, and which."""
    sheet, notes = scope.sheet, scope.timed.notes
    names = dict.fromkeys(note_name(sheet, n) for n in sorted(notes, key=sheet.events.midi.__getitem__))
    return [scope.melody(notes)._replace(name=f"{len(names)}: {' '.join(names)}")] if notes else []


def _degrees(scope: Scope) -> list[Passage]:
    """Those of the home key that are used, and those that are not."""
    key, fifths = scope.sheet.score.home_key, scope.sheet.events.fifths
    used = sorted({fifths[n] for n in scope.timed.notes}, key=key.degree)
    missing = sorted({*range(1, 8)} - {key.degree(each)[0] for each in used})
    name = f"{' '.join(map(key.degree_name, used))}; missing: {' '.join(map(str, missing)) or 'none'}"
    return [scope.melody(scope.timed.notes)._replace(name=name)] if used else []


def _tune(scope: Scope) -> list[Passage]:
    from humcad.query.search.tunes import find_tunes

    return find_tunes(scope)


def _form(scope: Scope) -> list[Passage]:
    from humcad.analysis.catalogue.form import find_form

    return [
        scope.stretch(0, scope.sheet.score.end)._replace(name=" ".join(find_form(scope.sheet.verse_lines)))
    ]


def _clef(scope: Scope) -> list[Passage]:
    parts = sorted(scope.sheet.parts_of(scope.pool), reverse=True)
    return [each for part in parts for each in _stretches(scope.of_part(part), _clefs(scope, part))]


def _rhyme_scheme(scope: Scope) -> list[Passage]:
    from humcad.query.search.rhymes import rhyme_schemes

    return rhyme_schemes(scope)


def _dynamics(scope: Scope, all_signs: bool = False) -> list[Passage]:
    parts = {part: scope.of_part(part) for part in scope.sheet.parts_of(scope.pool)}
    levels = [(part, each) for part in parts for each in scope.sheet.dynamics(part)]
    return distinct(
        passage._replace(name=each.name)
        for part, each in levels
        if all_signs or not each.name.strip("mpf")
        for span in scope.clip(each.start, each.end)
        if (passage := parts[part].with_rests(*span)).notes
    )


def _stretches(scope: Scope, changes: Changes) -> Iterator[Passage]:
    firsts = [next(run) for _, run in groupby(changes, lambda change: change[1])]
    for (start, name), (end, _) in pairwise([*firsts, (scope.sheet.score.end, "")]):
        yield from (
            scope.stretch(*span)._replace(name=name) for span in scope.clip(start, end) if span[0] < span[1]
        )


def _range(scope: Scope) -> list[Passage]:
    """That of a solo song is its voice's."""
    sheet = scope.sheet
    notes = (scope.of_the_tune() if len(sheet.score.sung_parts) == 1 else scope).timed.notes
    if not notes:
        return []
    low, high = (pick(notes, key=sheet.events.midi.__getitem__) for pick in (min, max))
    start, end = sheet.events.onset[notes[0]], max(sheet.ends[n] for n in notes)
    return [Passage(start, end, (), (), (low, high), start, start, name=range_name(sheet, low, high))]


def _clefs(scope: Scope, part: int) -> Changes:
    return [(scope.sheet.score.times[line], f"{name} clef") for line, name in scope.sheet.staves[part].clefs]


def _signature_name(sharps: int) -> str:
    return (
        f"{abs(sharps)} {'sharp' if sharps > 0 else 'flat'}{'s' * (abs(sharps) > 1)}"
        if sharps
        else "no sharps or flats"
    )


CHANGES: dict[str, Callable[[Scope], Changes]] = {
    "keys": lambda scope: [(time, key_name(key)) for time, key in scope.sheet.keys],
    "home key": lambda scope: [(0, key_name(scope.sheet.score.home_key))],
    "meter": lambda scope: [
        (bar.start, bar.meter.name if bar.meter else "free") for bar in scope.sheet.score.bars
    ],
    "key signature": lambda scope: [
        (time, _signature_name(sharps)) for time, sharps in signatures(scope.sheet)
    ],
}
_FACTS: dict[str, Callable[[Scope], list[Passage]]] = {
    "key": _key,
    "mode": _mode,
    "tempo marking": _tempo_marking,
    "parts": _parts,
    "voices": _voices,
    "pitches": _pitches,
    "range": _range,
    "degrees": _degrees,
    "form": _form,
    "tune": _tune,
    "clef": _clef,
    "dynamic": _dynamics,
    "dynamic markings": lambda scope: _dynamics(scope, all_signs=True),
    "rhyme scheme": _rhyme_scheme,
}
