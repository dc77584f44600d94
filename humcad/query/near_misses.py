"""Why an answer may be empty: the words have a second reading, or the score does not encode the thing."""

from collections.abc import Callable, Iterator

from humcad.query import tree
from humcad.query.search.sheet import Sheet
from humcad.query.tree import Record

_OF_LYRICS = (
    "word",
    "syllable",
    "melisma",
    "rhyme",
    "rhyme scheme",
    "stressed syllable",
    "unstressed syllable",
)
_OF_DYNAMICS = ("dynamic", "dynamic markings", "change of dynamic")


def second_readings(pattern: tree.Pattern) -> Iterator[tuple[tree.Pattern, str]]:
    """Each with what to tell the user if it finds something."""
    for loosen, advice in _READINGS:
        if (other := tree.rewritten(pattern, loosen)) != pattern:
            yield other, advice


def unencoded(pattern: tree.Pattern, sheet: Sheet) -> Iterator[str]:
    """What the pattern asks about, and the score has none of."""
    nodes = list(tree.nodes(pattern))
    names = {getattr(each, "name", None) for each in nodes}
    is_sung = not names.isdisjoint(_OF_LYRICS) or any(isinstance(each, tree.Lyric) for each in nodes)
    if is_sung and not sheet.score.verses:
        yield "lyrics"
    is_dynamic = not names.isdisjoint(_OF_DYNAMICS) or any(isinstance(each, tree.Dynamic) for each in nodes)
    if is_dynamic and not any(map(sheet.dynamics, range(len(sheet.staves)))):
        yield "dynamics"
    if "tempo marking" in names and not sheet.tempo_marking:
        yield "tempo marking"


def _in_any_position(node: Record) -> Record:
    if isinstance(node, tree.Harmony) and node.inversion == 0 and node.seventh is not None and node.root:
        return node._replace(inversion=None, seventh=node.seventh or None)
    return node


def _not_at_once(node: Record) -> Record:
    if isinstance(node, tree.Together) and len(set(map(tree.subject, node.items))) == 1 and not node.order:
        return tree.Either(node.items) if all(isinstance(each, tree.Within) for each in node.items) else node
    if isinstance(node, tree.Tutti) and isinstance(tree.subject(node), tree.Note | tree.IntervalPattern):
        return node.item
    return node


def _reaching_into_bars(node: Record) -> Record:
    if not isinstance(node, tree.Within) or isinstance(node.item, tree.Note | tree.Harmony | tree.Section):
        return node
    return node._replace(
        conditions=tuple(
            tree.AnyOf((tree.Edge(each), tree.Edge(each, True))) if isinstance(each, tree.Bars) else each
            for each in node.conditions
        )
    )


def _with_compounds(node: Record) -> Record:
    is_harmonic = isinstance(node, tree.IntervalPattern) and not node.melodic and node.sizes
    return node._replace(octaves=True) if is_harmonic else node


def _in_two_voices(node: Record) -> Record:
    if (
        isinstance(node, tree.IntervalPattern)
        and node.direction
        and node.sizes
        and not (node.leap or node.origin)
    ):
        return tree.Doubling(node._replace(melodic=False))
    return node


def _for_two_notes(node: Record) -> Record:
    return node._replace(fewest_notes=2) if isinstance(node, tree.Doubling) else node


def _of_four_notes(node: Record) -> Record:
    is_unsized = isinstance(node, tree.Run) and node.shape == "scale" and not node.size
    return node._replace(size=tree.Count(4, None, True)) if is_unsized else node


def _of_one_step(node: Record) -> Record:
    is_unsized = isinstance(node, tree.Run) and node.shape == "stepwise line" and not node.size
    return node._replace(size=tree.Count(2, None, True)) if is_unsized else node


def _across_staves(node: Record) -> Record:
    is_unsized = isinstance(node, tree.ChordPattern) and not (node.size or node.pitches)
    return node._replace(size=2, most=tree.WIDEST) if is_unsized else node


def _through_other_notes(node: Record) -> Record:
    if not (isinstance(node, tree.IntervalPattern) and node.direction and node.melodic and node.sizes):
        return node
    line = tree.Run("line", direction=node.direction, tests=node.tests, origin=node.origin, goal=node.goal)
    return node if node.leap or node.sizes[0] < 4 else tree.Spanning(line, tree.IntervalPattern(node.sizes))


def _in_octaves(node: Record) -> Record:
    is_unison = isinstance(node, tree.IntervalPattern) and node.sizes == (1, 1) and not node.melodic
    return node._replace(sizes=(8, 8), octaves=True) if is_unison else node


def _after_any_rest(node: Record) -> Record:
    is_an_entry = isinstance(node, tree.Device) and node.name in ("entry", "first entry", "re-entry")
    return node._replace(name="any entry") if is_an_entry else node


def _not_straight_after(node: Record) -> Record:
    if isinstance(node, tree.Succession) and tree.subject(node) == tree.AllMusic():
        return node._replace(
            links=tuple(each._replace(gap=each.gap or tree.Gap(None)) for each in node.links)
        )
    return node


def _in_a_row(node: Record) -> Record:
    if isinstance(node, tree.ChordPattern) and node.among and node.size:
        return tree.Repeat(tree.Note(node.tests), tree.Count(node.size, node.size))
    return node


def _as_applied(node: Record) -> Record:
    if isinstance(node, tree.Within) and isinstance(node.item, tree.Harmony):
        key, *others = node.conditions
        if isinstance(key, tree.InKey) and isinstance(key.tonic, tree.Degree):
            return tree.Within(node.item._replace(target=key.tonic), tuple(others))
    return node


def _at_least_so_long(node: Record) -> Record:
    is_exact = isinstance(node, tree.Lasting) and isinstance(node.item, tree.Device) and not node.side
    return node._replace(side=1) if is_exact else node


def _on_weak_beats(node: Record) -> Record:
    return node._replace(which="weak") if isinstance(node, tree.Beat) and node.which == "off" else node


_READINGS: tuple[tuple[Callable[[Record], Record], str], ...] = (
    (
        _in_any_position,
        'a bare numeral is in root position; for others, say "dominant chord" or "V-I progression"',
    ),
    (_not_at_once, '"both" and "all" mean at once; without that word there are matches'),
    (
        _reaching_into_bars,
        'a match lies wholly in its bars; for others, say "starting in" or "ending in" them',
    ),
    (_in_two_voices, 'an interval that rises or falls is melodic; for two voices, say "falling in thirds"'),
    (
        _for_two_notes,
        'such a passage has three notes or more; for shorter ones, add "for at least two notes"',
    ),
    (_of_four_notes, 'a scale has five notes or more; for shorter ones, say "of four notes"'),
    (
        _of_one_step,
        'a line by step has three notes or more; for two, say "a rising step" or "a falling step"',
    ),
    (
        tree.as_melodic,
        'where notes sound together, an interval is harmonic; for notes in turn, say "melodic"',
    ),
    (_across_staves, 'two notes on different staves are no chord; for those, say "chord of two notes"'),
    (_through_other_notes, 'an interval has two notes; for a line that goes so far, say "spans"'),
    (_in_octaves, 'a unison is on one pitch; for others, say "in octaves"'),
    (_after_any_rest, "an entry comes after a bar's rest, and there are only shorter ones"),
    (_not_straight_after, 'one thing follows another at once; for others, add "later"'),
    (_in_a_row, '"together" means at once; for notes in turn, say "in a row"'),
    (
        _as_applied,
        'the music is never in that key; for a chord applied to its tonic, say "V of vi" or the like',
    ),
    (_at_least_so_long, 'a length is exact, and that of the whole figure; for longer ones, say "at least"'),
    (_on_weak_beats, 'an off-beat lies between two beats; for the others, say "on a weak beat"'),
    (_with_compounds, 'a tenth is no third; for those, say "compound"'),
)
