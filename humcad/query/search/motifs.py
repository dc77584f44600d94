"""A motif, and where it comes again: as it was, transposed, inverted, backwards, or in other note values."""

from collections.abc import Iterator
from itertools import pairwise

from humcad.query import tree
from humcad.query.search.aspects import line_of, tune_of
from humcad.query.search.passages import Passage
from humcad.query.search.scope import Scope, Searcher
from humcad.query.search.sheet import Sheet

_FEWEST_NOTES = 4
_MOST_NOTES = 8
_MOST_NOTES_IN_A_THEME = 32
_AS_IT_WAS = ("statement", "return")
_SHIFTED = {"transposition": True, "repetition": False, "pitches": False}
_STRETCHES = {"augmentation": (2, 3, 4), "diminution": (0.5, 0.25)}


def opening_motif(scope: Scope) -> Iterator[Passage]:
    """The highest voice that starts the piece, to the end of its first full bar, but four to eight notes."""
    sheet = scope.sheet
    onset, midi = sheet.events.onset, sheet.events.midi
    lines = [line for line in scope.timed.lines() if len(line) >= _FEWEST_NOTES - 1]
    for line in sorted(lines, key=lambda line: (onset[line[0]], -midi[line[0]]))[:1]:
        end = onset[line[0]] + sheet.ticks(1, "bar", onset[line[0]])
        size = max(sum(onset[n] < end for n in line[:_MOST_NOTES]), _FEWEST_NOTES)
        yield scope.melody(line[:size])


def find_restatements(
    search: Searcher, scope: Scope, wanted: tree.Restatement, composed: bool
) -> list[Passage]:
    """Intervals count in staff steps, and the rhythm is the model's but for the length of the last note."""
    sheet = scope.sheet
    is_a_return = wanted.name in ("return", "repetition") and not (scope.is_placed or wanted.interval)
    if is_a_return and tree.subject(wanted.model) == tree.Section("phrase"):
        return _same_phrases(search, scope, wanted.model)
    models = {
        _shape(sheet, notes): notes
        for each in search.find(wanted.model, search.everything, True)[::-1]
        if (notes := line_of(sheet, each))[1:]
    }
    # A theme is as long as it is anywhere in the piece, whichever part is asked about.
    is_a_theme = tree.subject(wanted.model) == tree.Device("opening motif") and wanted.name in _AS_IT_WAS
    lines = (search.everything if is_a_theme else scope).lines()
    found = []
    for (steps, gaps), model in models.items():
        shapes = set(_transformed(wanted.name, steps, gaps))
        # A bit of a scale in even notes is all over any piece, so its place in the bar has to agree too.
        is_plain = len(set(steps)) == len(set(gaps)) == 1 and wanted.name in _AS_IT_WAS
        for line in lines:
            for at in range(len(line) - len(model) + 1):
                notes = line[at : at + len(model)]
                shift = sheet.events.step[notes[0]] - sheet.events.step[model[0]]
                if (
                    (set(notes).isdisjoint(model) or (notes == model and wanted.name == "statement"))
                    and _SHIFTED.get(wanted.name) in (None, bool(shift))
                    and _is_shifted(wanted.interval, shift)
                    and _has_shape(sheet, notes, shapes)
                    and (wanted.name != "rhythm" or _is_placed_alike(sheet, notes, model))
                    and not (is_plain and shift % 7 and _beat(sheet, notes) != _beat(sheet, model))
                ):
                    found.append(notes)
    if is_a_theme:
        themes, pool = _as_far_as_shared(sheet, [*models.values(), *found])[len(models) :], set(scope.pool)
        found = [theme for theme, head in zip(themes, found, strict=True) if pool.issuperset(head)]
    # It lies in the bar where it starts.
    return [each for each in map(scope.melody, found) if scope.clip(each.start, each.start + 1)]


def _as_far_as_shared(sheet: Sheet, heads: list[list[int]]) -> list[list[int]]:
    """A theme goes on for as long as all its statements agree."""
    following = {one: other for line in Scope(sheet, sheet.visible).lines() for one, other in pairwise(line)}
    firsts = {head[0] for head in heads}
    themes = [head.copy() for head in heads]
    while len(firsts) > 1 and len(themes[0]) < _MOST_NOTES_IN_A_THEME:
        pairs = [[theme[-1], following.get(theme[-1], theme[0])] for theme in themes]
        if any(pair[1] in firsts for pair in pairs) or len({_shape(sheet, pair) for pair in pairs}) > 1:
            break
        themes = [[*theme, pair[1]] for theme, pair in zip(themes, pairs, strict=True)]
    return themes


def _same_phrases(search: Searcher, scope: Scope, model: tree.Pattern) -> list[Passage]:
    """Those with the pitches of another, whatever notes are repeated to fit the words."""
    sheet = scope.sheet

    starts: dict[tuple[int, ...], set[int]] = {}
    for phrase in search.find(model, scope):
        starts.setdefault(tune_of(sheet, phrase), set()).add(phrase.start)
    return [
        each
        for each in search.find(tree.Section("phrase"), scope)
        if starts.get(tune_of(sheet, each), set()) - {each.start}
    ]


Shape = tuple[tuple[int, ...], tuple[float, ...]]


def _is_shifted(interval: tree.IntervalPattern | None, steps: int) -> bool:
    """In staff steps and in any octave, as an imitation is."""
    if not interval:
        return True
    size = interval.sizes[0] - 1 if interval.sizes else ((interval.semitones or 0) + 1) // 2
    return abs(steps) >= size and (abs(steps) - size) % 7 == 0 and (interval.direction or 0) * steps >= 0


def _shape(sheet: Sheet, notes: list[int]) -> Shape:
    step, onset = sheet.events.step, sheet.events.onset
    return tuple(step[b] - step[a] for a, b in pairwise(notes)), tuple(
        onset[b] - onset[a] for a, b in pairwise(notes)
    )


def _is_placed_alike(sheet: Sheet, notes: list[int], model: list[int]) -> bool:
    """On the same beat of the bar, and with a last note of the same length."""
    return len({(_beat(sheet, each), sheet.events.duration[each[-1]]) for each in (notes, model)}) == 1


def _beat(sheet: Sheet, notes: list[int]) -> float:
    return sheet.score.position(sheet.events.onset[notes[0]])[1]


def _has_shape(sheet: Sheet, notes: list[int], shapes: set[Shape]) -> bool:
    steps, gaps = _shape(sheet, notes)
    return not shapes.isdisjoint([(steps, gaps), (steps, ()), ((), gaps)])


def _transformed(name: str, steps: tuple[int, ...], gaps: tuple[float, ...]) -> Iterator[Shape]:
    """A retrograde may have any rhythm."""
    turned = tuple(-step for step in steps)
    if name == "retrograde":
        yield turned[::-1], ()
    elif name == "pitches":
        yield steps, ()
    elif name == "rhythm":
        yield (), gaps
    else:
        for stretch in _STRETCHES.get(name, (1,)):
            yield turned if name == "inversion" else steps, tuple(gap * stretch for gap in gaps)
