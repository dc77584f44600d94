"""Chords: by their notes, as they sound, and by name or numeral, as the harmony is labelled."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from humcad.query import tree
from humcad.query.search.intervals import together_test
from humcad.query.search.naming import notes_name
from humcad.query.search.notes import is_degree, is_root, select
from humcad.query.search.passages import Passage, Span, clipped, events_of, merged, outermost, sounding
from humcad.query.search.scope import Scope, Slice
from humcad.query.search.sheet import Sheet
from humcad.theory.chords import AUGMENTED_SIXTH_NAMES, DOMINANT, SEVENTHS, TRIADS
from humcad.theory.keys import SCALES, Key

if TYPE_CHECKING:
    from humcad.analysis.harmony.chords import Chord


def find_chords(scope: Scope, chord: tree.ChordPattern) -> list[Passage]:
    """Pitches with octaves are a chord whatever else sounds; without, some group has to have no others."""
    if chord == tree.ChordPattern() and not scope.is_placed and _is_part_writing(scope.sheet):
        return find_harmonies(scope, tree.Harmony())
    if not chord.pitches:
        return _struck_chords(scope, chord)
    sheet = scope.sheet
    onset, ends = sheet.events.onset, sheet.ends
    wanted = [set(select(sheet, [pitch], scope.notes)) for pitch in chord.pitches]
    every = set().union(*wanted)
    lengths = [test for test in chord.tests if isinstance(tree.core(test), tree.Length)]
    suited = set(select(sheet, lengths, sorted(every)))
    passes = together_test(scope, chord.tests)
    pinned = chord.among or all(
        isinstance(each, tree.Pitch) and each.octave is not None for each in chord.pitches
    )
    is_all_of_it = chord.among and len(wanted) == 1  # "the chord with F#" is more than the F#
    found = []
    for each in scope.slices:
        if any(notes.isdisjoint(each.notes) for notes in wanted):
            continue
        for group in [each.notes] if pinned else _groups(scope, each):
            if not (pinned or every.issuperset(group)) or len(group) < 2 or not chord.has_size(len(group)):
                continue
            chosen: list[int] = []
            for notes in wanted:
                free = [n for n in group if n in notes and n not in chosen]
                chosen += [max(free, key=lambda n: (n in suited, onset[n], ends[n]))] if free else []
            end = min((ends[n] for n in chosen), default=0)
            if (
                len(chosen) == len(wanted)
                and max(onset[n] for n in chosen) == each.start
                and passes(tuple(chosen), end - each.start)
            ):
                found.append(
                    sounding(each.start, end, tuple(chosen))._replace(
                        notes=group if is_all_of_it else tuple(n for n in group if n in every)
                    )
                )
    return outermost(found)


def _is_part_writing(sheet: Sheet) -> bool:
    """Its voices seldom start and end together, so its chords are its harmonies."""
    return len(sheet.staves) > 2 and not any(staff.hand for staff in sheet.staves)


def _groups(scope: Scope, at: Slice) -> list[tuple[int, ...]]:
    """What sounds in a slice, and what was struck together: in all and by instrument, staff and voice."""
    sheet = scope.sheet
    groups: dict[object, list[int]] = {}
    for n in at.notes:
        part = sheet.events.part[n]
        for owner in (None, sheet.voices[n], part, str(sheet.staves[part].player)):
            groups.setdefault((owner, None), []).append(n)
            groups.setdefault((owner, sheet.events.onset[n]), []).append(n)
    return list(dict.fromkeys(map(tuple, groups.values())))


def _struck_chords(scope: Scope, chord: tree.ChordPattern) -> list[Passage]:
    """Notes that start and end together: two on a staff, or three anywhere."""
    sheet = scope.sheet
    events = sheet.events
    passes = together_test(scope, chord.tests)
    found = []
    for start, struck in groupby(scope.notes, events.onset.__getitem__):
        notes = sorted(struck, key=sheet.ends.__getitem__)
        for end, alike in groupby(notes, sheet.ends.__getitem__):
            together = tuple(alike)
            staves = [
                tuple(n for n in together if events.part[n] == part) for part in sheet.parts_of(together)
            ]
            spread = [together] if not chord.on_one_staff and len(together) >= (chord.size or 3) else []
            groups = [
                each
                for each in spread + staves
                if each[1:] and chord.has_size(len(each)) and passes(each, end - start)
            ]
            found += [sounding(start, end, each) for each in ([together] if together in groups else groups)]
    return [each._replace(name=notes_name(sheet, each)) if len(each.first) == 2 else each for each in found]


def find_harmonies(scope: Scope, harmony: tree.Harmony) -> list[Passage]:
    """The chords of `**harm`, or those that `harman` would write."""
    if (
        harmony == tree.Harmony(harmony.root, harmony.quality, False)
        and scope.sheet.is_melody
        and not scope.sheet.has_harm
    ):
        from humcad.query.search.runs import find_runs

        return find_runs(
            scope, tree.Run("arpeggio", harmony.root, harmony.quality)
        )  # a tune spells its triads
    if harmony == tree.Harmony() and (played := _played_by_one_staff(scope)):
        return played
    chords = scope.sheet.chords
    passes = together_test(scope, harmony.tests)
    found = [
        passage
        for chord, following in zip(chords, [*chords[1:], None], strict=False)
        if _is_harmony(harmony, chord, following)
        for span in scope.clip(chord.start, chord.end)
        for passage in _as_sounded(scope, harmony, chord, span, passes)
    ]
    return found + _without_thirds(scope, harmony, found) if harmony.lacking == 3 else found


def _played_by_one_staff(scope: Scope) -> list[Passage]:
    """The chords of one hand are those that it strikes, each named with the harmony that holds."""
    sheet = scope.sheet
    if not scope.is_placed or len(sheet.parts_of(scope.pool)) > 1:
        return []
    struck = ((each, sheet.chord_at(each.start)) for each in _struck_chords(scope.timed, tree.ChordPattern()))
    return [
        each._replace(name=f"{notes_name(sheet, each)} ({chord.key.name} {chord.label})") if chord else each
        for each, chord in struck
    ]


def _as_sounded(
    scope: Scope,
    harmony: tree.Harmony,
    chord: "Chord",
    span: Span,
    passes: Callable[[tuple[int, ...], int], bool],
) -> list[Passage]:
    """Parts that are named have to sound all of the chord but one note."""
    whole = chord_passage(scope, chord, *span)
    notes = tuple(events_of([whole]))
    if scope.is_placed and len({scope.sheet.events.fifths[n] for n in notes}) < len(chord.tones) - 1:
        return []
    if harmony.lacking and not _lacks(scope, chord, harmony.lacking, notes):
        return []
    blocks = _blocks(scope, tuple(sorted(notes)), span[0], passes)
    return [chord_passage(scope, chord, *block) for block in blocks] if harmony.tests else [whole]


def chord_passage(
    scope: Scope, chord: "Chord", start: int, end: int, notes: tuple[int, ...] | None = None
) -> Passage:
    if notes is None:
        notes = tuple(n for n in scope.heard(start, end) if scope.sheet.events.fifths[n] in chord.tones)
    return Passage(start, end, (), (), notes, start, start, name=f"{chord.key.name} {chord.label}")


def _blocks(
    scope: Scope, notes: tuple[int, ...], start: int, passes: Callable[[tuple[int, ...], int], bool]
) -> Iterator[Slice]:
    """The notes of a harmony that are struck together and pass its tests."""
    for time, struck in groupby(notes, scope.sheet.events.onset.__getitem__):
        block = tuple(struck)
        stop = min(scope.sheet.ends[n] for n in block)
        if block[1:] and time >= start and passes(block, stop - time):
            yield Slice(time, stop, block)


def _lacks(scope: Scope, chord: "Chord", member: int, notes: tuple[int, ...]) -> bool:
    heard = {scope.sheet.events.fifths[n] for n in notes}
    tone = chord.tones[member // 2 : member // 2 + 1]
    return len(notes) > 1 and heard.isdisjoint(tone) and (bool(tone) or member == 7)


def _without_thirds(scope: Scope, harmony: tree.Harmony, labelled: list[Passage]) -> list[Passage]:
    """An analysis may run a bare fifth of a beat or more into the chord beside it."""
    sheet, spans = scope.sheet, merged(each[:2] for each in labelled)
    fifths = sheet.events.fifths
    return [
        sounding(start, end, notes)._replace(first=(), last=(), name="open fifth")
        for start, end, notes in (
            scope.slices if harmony._replace(lacking=None, seventh=None) == tree.Harmony() else ()
        )
        if {fifths[n] - fifths[notes[0]] for n in notes} == {0, 1}
        and notes[2:]
        and end - start >= sheet.ticks(1, "beat", start)
        and not clipped(start, end, spans)
    ]


def spelt_chords(scope: Scope, harmony: tree.Harmony) -> list[Passage]:
    """The slices whose notes are all of a chord, and nothing else."""
    sheet = scope.sheet
    fifths = sheet.events.fifths
    tables = {None: (TRIADS, SEVENTHS), False: (TRIADS,), True: (SEVENTHS,)}[harmony.seventh]
    shapes = [tones for table in tables for name, tones in table.items() if harmony.quality in (None, name)]
    passes = together_test(scope, harmony.tests)
    found = []
    for start, end, notes in scope.slices:
        heard = {fifths[n] for n in notes}
        for root, shape in ((root, shape) for root in heard for shape in shapes if len(shape) == len(heard)):
            tones = [root + tone for tone in shape]
            if heard == set(tones) and (not harmony.root or is_root(harmony.root, root, Key(0, "major"))):
                inverted = _is_inversion(harmony.inversion, tones.index(fifths[notes[0]]))
                found += [sounding(start, end, notes)] * (inverted and passes(notes, end - start))
    return scope.keep(found)


def _is_inversion(wanted: int | None, inversion: int) -> bool:
    return wanted in (None, inversion) or (wanted == -1 and inversion > 0)


def _is_harmony(wanted: tree.Harmony, chord: "Chord", following: "Chord | None") -> bool:
    numeral = chord.numeral
    if not numeral:
        return False
    if wanted.special in (*AUGMENTED_SIXTH_NAMES, "augmented sixth"):
        return bool(numeral.named) and numeral.named == AUGMENTED_SIXTH_NAMES.get(
            wanted.special, numeral.named
        )
    if numeral.named and wanted._replace(tests=()) in (tree.Harmony(), tree.Harmony(special="chromatic")):
        return True
    has_seventh = numeral.seventh is not None
    if (
        numeral.named
        or wanted.seventh not in (None, has_seventh)
        or not _is_inversion(wanted.inversion, numeral.inversion)
    ):
        return False
    shape = tuple(tone - numeral.root for tone in numeral.tones)
    if wanted.quality in ("major third", "minor third"):
        qualified = (shape[1] > 0) == (wanted.quality == "major third")
    elif wanted.quality and wanted.seventh and wanted.quality in SEVENTHS:
        qualified = shape[:4] == SEVENTHS[wanted.quality] or (
            isinstance(wanted.root, tree.Degree)
            and wanted.quality == numeral.quality == "diminished"
            and not chord.key.is_minor
        )
    else:
        qualified = wanted.quality in (None, numeral.quality)
    if wanted.special == "cadential":
        qualified = qualified and bool(following and following.numeral and following.numeral.root == DOMINANT)
    if wanted.special == "ninth":
        return qualified and len(numeral.tones) > 4
    if wanted.special == "chromatic":
        return qualified and not {tone - chord.key.tonic for tone in chord.tones} <= _own_tones(chord.key)
    if wanted.special == "borrowed":
        return qualified and _is_borrowed(chord)
    if wanted.special == "Neapolitan":
        return qualified and numeral.is_neapolitan
    if isinstance(wanted.root, tree.Degree):
        return qualified and _is_on_degree(wanted, wanted.root, chord)
    applied = wanted.special != "secondary" or bool(numeral.target)
    return qualified and applied and (not wanted.root or is_root(wanted.root, chord.tones[0], chord.key))


def _own_tones(key: Key) -> set[int]:
    return set(SCALES["minor" if key.is_minor else "major"])


def _is_borrowed(chord: "Chord") -> bool:
    """It belongs to the parallel key, and not to its own."""
    parallel = "major" if chord.key.is_minor else "minor"
    tones = {tone - chord.key.tonic for tone in chord.tones}
    return not tones <= _own_tones(chord.key) and tones.issubset(SCALES[parallel])


def _is_on_degree(wanted: tree.Harmony, degree: tree.Degree, chord: "Chord") -> bool:
    numeral = chord.numeral
    assert numeral
    key = Key(0, chord.key.mode)
    if wanted.target or wanted.special == "secondary":
        if not numeral.target or (wanted.target and not is_degree(wanted.target, numeral.target.tonic, key)):
            return False
        key = numeral.target
    elif numeral.target:
        return False
    # The dominant is a major chord unless the query says otherwise.
    usual = wanted.quality or degree.number != 5 or numeral.triad[0] > 0
    return bool(usual) and is_degree(degree, numeral.root, key)
