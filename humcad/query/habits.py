"""The habits of the C@merata task's answers, which hold under `--questions` and nowhere else.

Many of them lose true matches. And since every question of the task has an answer, one that finds
nothing is asked again in looser readings.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, groupby
from typing import Any

from humcad.query import tree
from humcad.query.notation import Written, coarsest_divisions, written
from humcad.query.search import composing
from humcad.query.search.cadences import cadence_at, find_cadences
from humcad.query.search.chords import spelt_chords
from humcad.query.search.evaluate import Search
from humcad.query.search.intervals import harmonic_intervals, melodic_intervals, together_test
from humcad.query.search.notes import is_root
from humcad.query.search.passages import Passage, clipped, merged, sounding
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import PageReading, Sheet
from humcad.query.search.textures import stretches, texture_spans
from humcad.query.search.times import signatures
from humcad.theory.chords import TRIADS
from humcad.theory.keys import alter_in_signature
from humcad.theory.pitch import from_fifths, to_fifths

# Each notehead is a note, at the pitch at which it is written, and a word has no melisma.
_AS_PRINTED = PageReading(joins_ties=False, written=True, melismas=False)
# A texture that fills so much of a piece is taken for that of the whole.
_MOST_OF_A_PIECE = 0.5
_PROGRESSIONS = {"half": (1, 5), "plagal": (4, 1), "deceptive": (5, 6)}


def answer(sheet: Sheet, pattern: tree.Pattern, divisions: int) -> list[Written]:
    """The passages of the first reading that finds any. Those off the grid are left out if any are on it."""
    for search, notation, reading in _readings(sheet, pattern):
        sheet.notation = notation
        if found := search(sheet).answer(reading):
            on_grid = [
                each for each in found if divisions % coarsest_divisions(sheet, each.start, each.end) == 0
            ]
            return list(
                dict.fromkeys(written(sheet, each.start, each.end, divisions) for each in on_grid or found)
            )
    return []


def _readings(
    sheet: Sheet, pattern: tree.Pattern
) -> Iterator[tuple[type[Search], PageReading, tree.Pattern]]:
    sharps = signatures(sheet)[0][1]
    variants = {repr(each): each for each in _spellings(pattern, sharps)}.values()
    for search, notation in (
        (_Habitual, _AS_PRINTED),
        (Search, PageReading(written=True)),
        (_Loose, _AS_PRINTED),
        (_Loose, PageReading()),
    ):
        for variant in variants:
            yield search, notation, _rewritten(variant, _loosened) if search is _Loose else variant


def _spellings(pattern: tree.Pattern, sharps: int) -> Iterator[tree.Pattern]:
    """As asked; with bare letters as in the key signature; with do as its major tonic, and as C."""

    def by_signature(node: Any) -> Any:
        if isinstance(node, tree.Pitch) and node.alter is None:
            return node._replace(alter=alter_in_signature(node.letter, sharps))
        return node

    def with_do_on(tonic: int) -> Callable[[Any], Any]:
        def rewrite(node: Any) -> Any:
            if isinstance(node, tree.Degree) and node.solfa:
                return tree.Pitch(*from_fifths(tonic + to_fifths(node.number - 1, node.alter or 0)))
            return node

        return rewrite

    yield pattern
    yield from (_rewritten(pattern, rewrite) for rewrite in (by_signature, with_do_on(sharps), with_do_on(0)))


def _rewritten(node: Any, rewrite: Callable[[Any], Any]) -> Any:
    if not isinstance(node, tuple) or isinstance(node, tree.Beyond | tree.Words):
        return node
    children = [_rewritten(child, rewrite) for child in node]
    return rewrite(type(node)(*children)) if hasattr(node, "_fields") else tuple(children)


def _loosened(node: Any) -> Any:
    match node:
        case tree.Within(tree.Succession(items, links), conditions):
            places = tuple(each for each in conditions if isinstance(tree.core(each), tree.Place))
            times = tuple(each for each in conditions if not isinstance(tree.core(each), tree.Place))
            return tree.Within(tree.Succession((*items[:-1], tree.Within(items[-1], places)), links), times)
        case tree.Succession(items, links) if (
            any(not isinstance(item, tree.Note) for item in items) or len(items) == 2
        ):
            return node._replace(links=tuple(link._replace(across=True) for link in links))
        case tree.Link(slurred=True):
            return node._replace(slurred=False)
        case tree.CadencePattern("half" | "plagal" | "deceptive" as name, None, ()):
            chords = (tree.Harmony(tree.Degree(degree)) for degree in _PROGRESSIONS[name])
            return tree.Succession(tuple(chords), (tree.Link(),))
        case tree.ChordPattern():
            return node._replace(among=True)
        case tree.Run(shape="melody", size=tree.Count() as size, origin=(), goal=()):
            return tree.Repeat(tree.Note(node.tests), size, tree.Link(direction=node.direction))
        case tree.Run(shape="arpeggio", direction=None):
            return node._replace(shape="broken chord")
        case tree.Interval(melodic=None):
            return node._replace(melodic=True)
        case tree.Length(value, _, 0) if value:
            return tree.AnyOf((node, node._replace(tuplet=1)))
        case tree.Note(tests, True) if repr(tree.Length(4.0)) in repr(tests):
            return tree.Either((node, tree.Note((tree.Mark("whole bar"),), True)))
        case tree.NoteRole("appoggiatura"):
            return tree.Mark("grace")
        case tree.Lyric():
            return tree.AnyOf((node, node._replace(syllable=True)))
        case tree.Mark("accent" | "sforzando" | "strong accent"):
            return tree.AnyOf((tree.Mark("accent"), tree.Mark("sforzando")))
        case tree.InKey(tree.Pitch(letter, alter), "major" | "minor" as mode):
            return tree.AnyOf((node, tree.InSignature(to_fifths(letter, alter or 0) - 3 * (mode == "minor"))))
        case tree.TexturePattern("homophonic"):
            return tree.Either(
                (node._replace(name="homorhythmic"), node._replace(name="melody with accompaniment"))
            )
    return node


def _pitch_name(pattern: tree.Pattern) -> tree.Pitch | None:
    tests = pattern.tests if isinstance(pattern, tree.Note) else ()
    return next((test for test in tests if isinstance(test, tree.Pitch) and test.octave is None), None)


class _Habitual(Search):
    def branch(self, pattern: tree.Pattern, scope: Scope, composed: bool) -> list[Passage]:
        """A pitch name twice running is in one octave."""
        if isinstance(pattern, tree.Succession):
            names = list(map(_pitch_name, pattern.items))
            links = [
                link._replace(same_pitch=True) if name and name == following and link == tree.Link() else link
                for link, name, following in zip(pattern.links, names, names[1:], strict=False)
            ]
            pattern = pattern._replace(links=tuple(links))
        elif isinstance(pattern, tree.Repeat) and _pitch_name(pattern.item):
            pattern = pattern._replace(link=pattern.link._replace(same_pitch=True))
        return super().branch(pattern, scope, composed)

    def leaf(self, leaf: tree.Leaf, scope: Scope, composed: bool) -> list[Passage]:
        match leaf:
            case tree.Interval(widest=True):
                pass
            case tree.Interval(melodic=True):
                # A leap rises, and of a chord only the top note moves.
                rising = leaf._replace(direction=leaf.direction or 1) if leaf.leap and leaf.sizes else leaf
                return melodic_intervals(scope, rising, basses=False)
            case tree.Interval(melodic=None) if not any(each.notes[1:] for each in scope.slices):
                return melodic_intervals(scope, leaf)
            case tree.Interval():
                return self._harmonic(scope, leaf)
            case tree.Harmony(root=tree.Degree(), seventh=False, target=None, special=None):
                return self._triads(scope, leaf)
            case tree.Harmony(root=tree.Pitch(), special=None):
                return spelt_chords(scope, leaf)
            case tree.CadencePattern("perfect", None, ()):
                return self._final_cadence(scope, leaf)
            case tree.TexturePattern(name, None) if name != "unison":
                return self._whole_bars(scope, leaf)
        return super().leaf(leaf, scope, composed)

    def _harmonic(self, scope: Scope, interval: tree.Interval) -> list[Passage]:
        """None lies between a soloist and a keyboard, and in an ensemble both notes start together."""
        staves, events = self.sheet.staves, self.sheet.events

        def counts(passage: Passage) -> bool:
            low, high = (staves[events.part[n]] for n in passage.first)
            if low.player == high.player or scope.sides:
                return True
            return not (low.hand or high.hand) and len({events.onset[n] for n in passage.first}) == 1

        return list(filter(counts, harmonic_intervals(scope, interval)))

    def _triads(self, scope: Scope, harmony: tree.Harmony) -> list[Passage]:
        """Three notes in close position, of one onset and length, in the home key. They alone decide the
        inversion, and a triad without one is in root position."""
        assert harmony.root
        sheet = self.sheet
        events, key = sheet.events, sheet.score.home_key
        passes = together_test(scope, harmony.tests)
        found = []
        for start, struck in groupby(scope.notes, events.onset.__getitem__):
            for notes in combinations(sorted(struck, key=events.midi.__getitem__)[:12], 3):
                heard = [events.fifths[n] for n in notes]
                if (
                    len({sheet.ends[n] for n in notes}) > 1
                    or events.step[notes[2]] - events.step[notes[0]] > 6
                ):
                    continue
                for root in (root for root in heard if is_root(harmony.root, root, key)):
                    for tones in ([root + tone for tone in shape] for shape in TRIADS.values()):
                        diatonic = all(is_root(tree.Degree(key.degree(tone)[0]), tone, key) for tone in tones)
                        if (
                            diatonic
                            and sorted(tones) == sorted(heard)
                            and tones.index(heard[0]) == (harmony.inversion or 0)
                        ):
                            end = sheet.ends[notes[0]]
                            found += [sounding(start, end, notes)] * passes(notes, end - start)
        return found

    def _final_cadence(self, scope: Scope, cadence: tree.CadencePattern) -> list[Passage]:
        """Only the last counts. A piece that goes from dominant to tonic at its end has one there."""
        chords = [chord for chord in self.sheet.chords if chord.tones]
        while chords[1:] and chords[-2].tones[0] == chords[-1].tones[0]:
            chords.pop()
        if scope.spans is None and chords[1:] and chords[-2].tones[0] - chords[-1].tones[0] == 1:
            return [cadence_at(scope, chords[-1].start, on_dominant=True)]
        found = scope.keep(find_cadences(scope, cadence))
        return found if scope.spans else found[-1:]

    def _whole_bars(self, scope: Scope, texture: tree.TexturePattern) -> list[Passage]:
        """Runs of the bars that are mostly of a texture; of monophony, those without any chord."""
        sheet = self.sheet
        spans = texture_spans(scope, texture)
        bars = [
            bar[:2]
            for bar in sheet.bars
            if 2 * sum(end - start for start, end in clipped(bar.start, bar.end, spans))
            >= bar.end - bar.start
        ]
        if texture.name == "monophonic":
            chords = merged(
                each[:2] for each in scope.slices if len({sheet.events.fifths[n] for n in each.notes}) > 1
            )
            bars = [bar for bar in bars if not clipped(*bar, chords)]
        elif (
            scope.spans is None
            and sum(end - start for start, end in bars) > _MOST_OF_A_PIECE * sheet.score.end
        ):
            bars = [(0, sheet.score.end)]
        return stretches(scope, merged(bars))


class _Loose(Search):
    def branch(self, pattern: tree.Pattern, scope: Scope, composed: bool) -> list[Passage]:
        match pattern:
            case tree.Together((one, other), order):
                return composing.together(
                    self.sheet, self.find(one, scope, True), self.find(other, scope, True), order, whole=False
                )
            case tree.Lasting(tree.Run(shape="melody"), span, 0):
                return scope.keep(list(self._melodies_lasting(scope, span)))
        return super().branch(pattern, scope, composed)

    def _melodies_lasting(self, scope: Scope, span: tree.Gap) -> Iterator[Passage]:
        sheet = self.sheet
        for line in scope.lines():
            ending = {sheet.ends[note]: at for at, note in enumerate(line)}
            for at, note in enumerate(line):
                start = sheet.events.onset[note]
                last = ending.get(start + sheet.ticks(span.amount or 0, span.unit, start), at)
                if last > at:
                    yield scope.melody(line[at : last + 1])
