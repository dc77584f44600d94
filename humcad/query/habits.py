"""The habits of the C@merata task's answers, which hold under `--questions` and nowhere else.

Many of them lose true matches.
"""

from itertools import combinations, groupby
from typing import Any

from humcad.query import tree
from humcad.query.notation import Written, coarsest_divisions, written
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

# Each notehead is a note, at the pitch at which it is written, and a word has no melisma.
_AS_PRINTED = PageReading(joins_ties=False, written=True, melismas=False)
# A texture that fills so much of a piece is taken for that of the whole.
_MOST_OF_A_PIECE = 0.5


def answer(sheet: Sheet, pattern: tree.Pattern, divisions: int) -> list[Written]:
    """Passages off the grid are left out if any are on it. Where the habits leave none, they are dropped."""
    sheet.notation = _AS_PRINTED
    found = _Habitual(sheet).answer(pattern) or _Habitual(sheet).answer(_in_the_signature(sheet, pattern))
    if not found:
        sheet.notation = PageReading(written=True)
        found = Search(sheet).answer(pattern)
    on_grid = [each for each in found if divisions % coarsest_divisions(sheet, each.start, each.end) == 0]
    return list(dict.fromkeys(written(sheet, each.start, each.end, divisions) for each in on_grid or found))


def _in_the_signature(sheet: Sheet, pattern: tree.Pattern) -> tree.Pattern:
    """Where the score has no such natural, a bare letter means the note of the key signature."""
    sharps = signatures(sheet)[0][1]

    def respelt(node: Any) -> Any:
        is_bare = isinstance(node, tree.Pitch) and node.alter is None
        return node._replace(alter=alter_in_signature(node.letter, sharps)) if is_bare else node

    return tree.rewritten(pattern, respelt)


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
            case tree.IntervalPattern(melodic=True):
                # A leap rises, and of a chord only the top note moves.
                rising = leaf._replace(direction=leaf.direction or 1) if leaf.leap and leaf.sizes else leaf
                return melodic_intervals(scope, rising, basses=False)
            case tree.IntervalPattern(melodic=None) if not any(each.notes[1:] for each in scope.slices):
                return melodic_intervals(scope, leaf)
            case tree.IntervalPattern():
                return self._harmonic(scope, leaf)
            case tree.Harmony(root=tree.Degree(), seventh=False, target=None, special=None):
                return self._triads(scope, leaf)
            case tree.Harmony(root=tree.Pitch(), special=None):
                return spelt_chords(scope, leaf)
            case tree.CadencePattern("perfect", None, (), None):
                return self._final_cadence(scope, leaf)
            case tree.TexturePattern(name, None) if name != "unison":
                return self._whole_bars(scope, leaf)
        return super().leaf(leaf, scope, composed)

    def _harmonic(self, scope: Scope, interval: tree.IntervalPattern) -> list[Passage]:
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
