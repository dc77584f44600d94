"""Figures and devices that have a name: each function finds one in a scope."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise

from humcad.query import tree
from humcad.query.search.figures import alberti_bass, hemiolas, ostinatos, sequences
from humcad.query.search.landmarks import LANDMARKS
from humcad.query.search.motifs import opening_motif
from humcad.query.search.naming import amount_name, note_name
from humcad.query.search.notes import select
from humcad.query.search.passages import Passage, complement, events_of, joined, merged, sounding
from humcad.query.search.runs import scales_of
from humcad.query.search.scope import Scope
from humcad.score.signs import slurs, written_value
from humcad.theory.intervals import CONSONANCES
from humcad.theory.keys import SCALES

_SUSPENSIONS = {3: "4-3", 6: "7-6", 1: "9-8", 5: "6-5"}
_TUPLETS = {3: "triplet", 5: "quintuplet", 7: "septuplet"}
_RISING, _FALLING = range(1, 5), range(-4, 0)


def find_devices(scope: Scope, device: tree.Device) -> list[Passage]:
    """A pitch is asked of a device's first note and a length of all, but either of any note of a word."""
    name, tests = device
    if name.endswith("suspension"):
        found = _suspensions(scope, name.removesuffix("suspension").strip())
    elif name == "pedal":
        found = _pedals(scope, named=bool(tests))
    elif name == "rhyme":
        from humcad.query.search.rhymes import line_rhymes, rhyming_words

        lyrics = [test for test in tests if isinstance(test, tree.Lyric)]
        found = rhyming_words(scope, lyrics) if lyrics else line_rhymes(scope)
        tests = tuple(test for test in tests if not isinstance(test, tree.Lyric))
    else:
        found = (_DEVICES | LANDMARKS)[name](scope)
    for test in tests:
        found = _passing(scope, found, test, name in ("word", "syllable"))
    return [each if each.name else each._replace(name=name) for each in found]


def _passing(
    scope: Scope, passages: Iterator[Passage], test: tree.Condition, is_sung: bool
) -> Iterator[Passage]:
    having = set(select(scope.sheet, [test], scope.pool))
    if isinstance(tree.core(test), tree.Length) and not is_sung:
        return (each for each in passages if having >= events_of([each]))
    if isinstance(tree.core(test), tree.Pitch | tree.Degree) and not is_sung:
        return (each for each in passages if not having.isdisjoint(each.first or events_of([each])))
    return (each for each in passages if not having.isdisjoint(events_of([each])))


def _pedals(scope: Scope, named: bool) -> Iterator[Passage]:
    """A pitch held or repeated while others move: past a bar, or for a bar in which they clash with it.

    Unnamed, it has to be the bass, and to do both or to last two bars.
    """
    sheet = scope.sheet
    events = sheet.events
    everything = Scope(sheet, sheet.visible)
    for strand in scope.strands:
        for midi, run in groupby((chord[-1] for chord in strand), events.midi.__getitem__):
            notes = list(run)
            start, end = events.onset[notes[0]], sheet.ends[notes[-1]]
            if end - start < (bar := sheet.ticks(1, "bar", start)):
                continue
            others = [n for n in everything.struck(start, end) if events.midi[n] != midi]
            clashes = any(events.fifths[n] - events.fifths[notes[0]] not in CONSONANCES for n in others)
            is_bass = all(
                events.midi[n] >= midi - 12 * (events.fifths[n] == events.fifths[notes[0]]) for n in others
            )
            long = end - start > bar
            if len({events.onset[n] for n in others}) > 1 and (
                (clashes or long) if named else is_bass and (clashes and long or end - start >= 2 * bar)
            ):
                yield scope.melody(notes)._replace(
                    closes=start, name=f"pedal on {note_name(sheet, notes[0])}"
                )


def _suspensions(scope: Scope, figure: str) -> Iterator[Passage]:
    """A note held or repeated into a dissonance on a stronger beat than its fall by a step."""
    sheet = scope.sheet
    events, strength = sheet.events, sheet.score.beat_strength
    everything = Scope(sheet, sheet.visible)
    for line in scope.lines(basses=True):
        for before, note, after in zip([None, *line], line, line[1:], strict=False):
            if events.step[after] != events.step[note] - 1:
                continue
            repeated = before is not None and events.midi[before] == events.midi[note]
            resolution = events.onset[after]
            struck = everything.struck(events.onset[note] + (not repeated), resolution)
            for time in sorted({events.onset[n] for n in struck if sheet.voices[n] != sheet.voices[note]}):
                found = _figure(everything, note, time)
                weights = strength(time) or 1, strength(resolution) or 0
                stressed = weights[0] > weights[1] or weights == (0.5, 0.5)
                earlier = _figure(everything, note, time - 1)
                # The seventh of ii7 prepares a fourth, and the fourth of a six-four that of a five-four.
                clashed, clashes = (_is_below_a_second(everything, note, at) for at in (time - 1, time))
                prepared = not earlier or (found == "4-3" and (earlier != found if clashed else clashes))
                if stressed and prepared and found and figure in (found, "", found.replace("9-8", "2-1")):
                    yield scope.melody([note, after])._replace(
                        start=time, opens=time, name=f"{found} suspension"
                    )
                    break


def _figure(everything: Scope, note: int, time: int) -> str | None:
    """How a note clashes at a time, in the figures of a suspension."""
    events = everything.sheet.events
    others = [n for n in everything.heard(time, time + 1) if events.midi[n] != events.midi[note]]
    if not others:
        return None
    bass = min(others, key=events.midi.__getitem__)
    below_a_second = _is_below_a_second(everything, note, time)
    if events.midi[bass] > events.midi[note]:
        return "2-3" if below_a_second else None
    figure = _SUSPENSIONS.get((events.step[note] - events.step[bass]) % 7)
    if not figure and below_a_second:  # it clashes with an upper voice alone
        return "7-6" if any((events.step[note] - events.step[n]) in (6, 13) for n in others) else "2-3"
    return figure if figure != "6-5" or below_a_second else None


def _is_below_a_second(everything: Scope, note: int, time: int) -> bool:
    step = everything.sheet.events.step
    return any((step[n] - step[note]) % 7 == 1 for n in everything.heard(time, time + 1))


def _dotted(scope: Scope, snap: bool) -> Iterator[Passage]:
    sheet = scope.sheet
    duration, onset = sheet.events.duration, sheet.events.onset
    for strand in scope.strands:
        for (one, *_), (other, *_) in pairwise(strand):
            long, short = (other, one) if snap else (one, other)
            value = written_value(sheet.score, long)
            bar = sheet.score.bar_at(onset[one])
            is_whole_beats = bar.meter and bar.meter.is_compound and duration[long] % bar.meter.beat == 0
            if onset[other] >= bar.end or is_whole_beats:
                continue
            if value.dots and duration[long] == duration[short] * (2 ** (value.dots + 1) - 1):
                weights = [sheet.score.beat_strength(onset[n]) or 0 for n in (one, other)]
                if not snap or weights[0] > weights[1]:
                    yield scope.melody([one, other])


def _tuplets(scope: Scope) -> Iterator[Passage]:
    """Each group, which ends where its notes and rests add up to a plain value."""
    sheet = scope.sheet
    events = sheet.events
    open_groups: dict[tuple[int, int], list[int]] = {}
    for n in scope.pool:
        if events.duration[n] and written_value(sheet.score, n).tuplet:
            group = open_groups.setdefault(sheet.voices[n], [])
            if group and events.onset[n] > sheet.ends[group[-1]]:
                group.clear()
            group.append(n)
            if (sheet.ends[n] - events.onset[group[0]]) * 256 % sheet.score.resolution == 0:
                yield scope.melody(group)._replace(
                    name=_TUPLETS.get(written_value(sheet.score, n).tuplet, "")
                )
                if n + 1 == len(events.line) or (events.line[n + 1], sheet.voices[n + 1]) != (
                    events.line[n],
                    sheet.voices[n],
                ):
                    group.clear()


def _slurs(scope: Scope) -> Iterator[Passage]:
    sheet = scope.sheet
    pool = set(scope.pool)
    for first, last in slurs(sheet.score):
        if first in pool and last in pool:
            voices = (sheet.voices[first], sheet.voices[last])
            yield scope.melody([n for n in range(first, last + 1) if n in pool and sheet.voices[n] in voices])


def _ties(scope: Scope) -> Iterator[Passage]:
    return (scope.sheet.tone(n) for n in scope.notes if n in scope.sheet.tails)


def _melismas(scope: Scope) -> Iterator[Passage]:
    from humcad.query.search.lyrics import melismas

    pool = set(scope.pool)
    return (
        scope.melody(notes)._replace(name=f"melisma on {text}")
        for text, notes in melismas(scope.sheet)
        if pool.issuperset(notes)
    )


def _sung(scope: Scope, syllables: bool) -> Iterator[Passage]:
    from humcad.query.search.lyrics import sung_units

    return sung_units(scope, syllables)


def _entries(scope: Scope, again: bool = False, bars: float = 1) -> Iterator[Passage]:
    """A part's first note, and each after a rest of so many bars or more."""
    sheet = scope.sheet
    silent_from: dict[int, int] = {}
    for n in scope.notes:
        part, onset = sheet.events.part[n], sheet.events.onset[n]
        least = max(sheet.ticks(bars, "bar", onset), 1)
        if onset - silent_from[part] >= least if part in silent_from else not again:
            yield sheet.tone(n)._replace(name=f"entry on {note_name(sheet, n)}")
        silent_from[part] = max(silent_from.get(part, 0), sheet.ends[n])


def _first_entries(scope: Scope) -> Iterator[Passage]:
    """That of each part, in the times asked for."""
    entries = scope.keep(list(_entries(scope)))
    return iter({scope.sheet.events.part[each.first[0]]: each for each in reversed(entries)}.values())


def _exits(scope: Scope) -> Iterator[Passage]:
    """Each silence of a part that has been playing: those of a bar or more, if it has any."""
    sheet = scope.sheet
    for part in sheet.parts_of(scope.pool):
        own = scope.of_part(part)
        gaps = complement(merged(each[:2] for each in own.slices), sheet.score.end)
        gaps = [(start, end) for start, end in gaps if start and own.clip(start, start + 1)]
        for start, end in [gap for gap in gaps if gap[1] - gap[0] >= sheet.ticks(1, "bar", gap[0])] or gaps:
            name = f"silent for {amount_name(sheet, start, end, 'bar')}"
            yield own.with_rests(start, end)._replace(name=name)


def _in_a_scale(scope: Scope, name: str) -> Iterator[Passage]:
    if name in scales_of(scope):
        yield scope.melody(scope.timed.notes)


def _open_fifths(scope: Scope) -> Iterator[Passage]:
    """A root and its fifth, in any octaves, and nothing else."""
    fifths = scope.sheet.events.fifths
    for start, end, notes in scope.slices:
        if {fifths[n] - fifths[notes[0]] for n in notes} == {0, 1}:
            yield sounding(start, end, notes)


def _crossings(scope: Scope) -> Iterator[Passage]:
    """A staff's note above the top note of the staff over it."""
    events = scope.sheet.events
    for start, end, notes in scope.slices:
        tops = sorted({events.part[n]: n for n in notes}.items())
        for (_, lower), (_, upper) in pairwise(tops):
            if events.midi[lower] > events.midi[upper]:
                yield sounding(start, end, (upper, lower))


def _false_relations(scope: Scope) -> Iterator[Passage]:
    """One letter in two forms in two voices, at once or straight after one another."""
    sheet = scope.sheet
    events = sheet.events
    for note in scope.notes:
        time = events.onset[note]
        heard = scope.heard(time - 1, time + 1)
        for other in heard:
            if other < note and abs(events.fifths[other] - events.fifths[note]) == 7:
                own = any(
                    events.fifths[n] == events.fifths[other]
                    for n in heard
                    if sheet.voices[n] == sheet.voices[note]
                )
                if not own:
                    yield joined(sheet.tone(other), sheet.tone(note))


_DEVICES: dict[str, Callable[[Scope], Iterator[Passage]]] = {
    "Alberti bass": alberti_bass,
    "dotted rhythm": lambda scope: _dotted(scope, snap=False),
    "Scotch snap": lambda scope: _dotted(scope, snap=True),
    "tuplet": _tuplets,
    "slur": _slurs,
    "tie": _ties,
    "melisma": _melismas,
    "voice crossing": _crossings,
    "false relation": _false_relations,
    "melodic sequence": lambda scope: sequences(scope, {*_RISING, *_FALLING}),
    "rising sequence": lambda scope: sequences(scope, _RISING),
    "falling sequence": lambda scope: sequences(scope, _FALLING),
    "repeated figure": lambda scope: sequences(scope, {0}),
    "opening motif": opening_motif,
    "open fifth": _open_fifths,
    "entry": _entries,
    "exit": _exits,
    "first entry": _first_entries,
    "any entry": partial(_entries, bars=0),
    "re-entry": partial(_entries, again=True),
    **{name: partial(_in_a_scale, name=name) for name in (*SCALES, "diatonic", "hexatonic", "heptatonic")},
    "word": lambda scope: _sung(scope, syllables=False),
    "syllable": lambda scope: _sung(scope, syllables=True),
    "ostinato": ostinatos,
    "hemiola": hemiolas,
}
