"""Textures: as labelled, or read off the notes where the query names parts, voices or a unison."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

from humcad.query import tree
from humcad.query.explain import describe_count
from humcad.query.search.naming import notes_by_part
from humcad.query.search.notes import select
from humcad.query.search.passages import Passage, Span, clipped, covers, merged
from humcad.query.search.scope import Scope, Slice

_FEWEST_CHORDS = 3
_FEWEST_UNISONS = 2


def find_textures(scope: Scope, texture: tree.TexturePattern) -> list[Passage]:
    if texture == tree.TexturePattern(None):
        doubled = texture_spans(scope, tree.TexturePattern("unison"))
        return [
            each._replace(
                name=f"one line in unison or octaves, in a {label} passage"
                if covers(doubled, each.start, each.end - 1)
                else label
            )
            for start, end, label in _labels(scope)
            for each in stretches(scope, [(start, end)])
        ]
    if (
        texture == tree.TexturePattern(None, tree.Count(1, 1)) and scope.is_placed
    ):  # a part is alone in the score
        spans = texture_spans(Scope(scope.sheet, scope.sheet.visible), texture)
        own = merged(each[:2] for each in scope.slices)
        return [
            each._replace(name="alone")
            for each in stretches(scope, [piece for span in spans for piece in clipped(*span, own)])
        ]
    voices = texture.voices or tree.Count(1, 1)
    name = texture.name or f"{describe_count(voices)} voice{'s' * (voices.most != 1)}"
    return [each._replace(name=name) for each in stretches(scope, texture_spans(scope, texture))]


def find_music(scope: Scope, _: tree.AllMusic) -> list[Passage]:
    sheet = scope.sheet
    parts = sheet.parts_of(scope.pool)
    is_whole_parts = scope.is_placed and len(scope.pool) == sum(
        sheet.events.part[n] in parts for n in sheet.visible
    )
    sounds = scope.notes if is_whole_parts and scope.spans is None else scope.pool
    found = stretches(scope, merged((sheet.events.onset[n], sheet.ends[n]) for n in sounds))
    is_some_parts = len(parts) == 1 or len(parts) < len(sheet.staves)
    if not is_some_parts or ((is_whole_parts or not scope.is_placed) and scope.spans is None):
        return found
    return [each._replace(name=notes_by_part(sheet, each)) for each in found]


def find_solos(scope: Scope, solo: tree.Solo) -> list[Passage]:
    """Their own rests do not break the passage, but a note in any other part does."""
    sheet = scope.sheet
    groups = [set(select(sheet, [part], scope.notes)) for part in solo.parts]
    own = set().union(*groups)
    if any(
        str(getattr(part, "instrument", "")).endswith((" 2", " 3", " half")) for part in solo.parts
    ):  # the top two
        groups = [own.intersection(scope.of_part(part).notes) for part in sheet.parts_of(own)]
    runs = (
        list(run)
        for alone, run in groupby(
            scope.slices,
            lambda at: own.issuperset(at.notes) and not any(group.isdisjoint(at.notes) for group in groups),
        )
        if alone
    )
    return [
        each._replace(name="alone")
        for each in stretches(scope, [(run[0].start, run[-1].end) for run in runs])
    ]


def texture_spans(scope: Scope, texture: tree.TexturePattern) -> list[Span]:
    sheet = scope.sheet
    onset, fifths = sheet.events.onset, sheet.events.fifths
    name, voices = texture

    def counted(at: Slice) -> bool:
        return not voices or voices.least <= len(at.notes) <= (voices.most or len(at.notes))

    def in_unison(at: Slice) -> bool:
        """A voice that has a chord is in unison with none."""
        tones: dict[object, set[int]] = {}
        for n in at.notes:
            tones.setdefault(sheet.voices[n], set()).add(fifths[n])
        alike = Counter(min(own) for own in tones.values() if len(own) == 1)
        return max(alike.values(), default=0) >= (voices.least if voices else max(len(tones), 2))

    def in_step(at: Slice) -> bool:
        return len(at.notes) > 1 and all(onset[n] == at.start for n in at.notes) and counted(at)

    if name == "unison":
        return _while(scope, in_unison, 1 if voices else _FEWEST_UNISONS)
    if name == "homorhythmic" or (name == "homophonic" and scope.is_placed):
        return _while(scope, in_step, _FEWEST_CHORDS)
    if name == "monophonic" and scope.is_placed:
        return _while(
            scope, lambda at: len({fifths[n] for n in at.notes}) == 1 and counted(at), _FEWEST_CHORDS
        )
    spans = labelled(scope, name) if name or not voices else [(0, sheet.score.end)]
    return [piece for span in _while(scope, counted) for piece in clipped(*span, spans)] if voices else spans


def _labels(scope: Scope) -> list[tuple[int, int, str]]:
    from humcad.analysis.texture.find import textures_of
    from humcad.analysis.texture.stretches import UNLABELLED

    return [
        (each[0], each[1], each.label) for each in textures_of(scope.sheet.score) if each.label != UNLABELLED
    ]


def labelled(scope: Scope, name: str | None) -> list[Span]:
    """The stretches with a label, or without a name, each stretch that has any."""
    from humcad.analysis.texture import stretches as labels

    if not name:
        return [each[:2] for each in _labels(scope)]
    wanted = {
        "monophonic": (labels.MONOPHONIC,),
        "homophonic": (labels.HOMOPHONIC,),
        "polyphonic": (labels.POLYPHONIC, labels.CONTRAPUNTAL),
        "melody with accompaniment": (labels.ACCOMPANIED,),
    }[name]
    return merged((start, end) for start, end, label in _labels(scope) if label in wanted)


def stretches(scope: Scope, spans: list[Span]) -> list[Passage]:
    """What lies of the spans in the scope's times, where any of its notes sound."""
    pieces = (scope.stretch(*piece) for span in spans for piece in scope.clip(*span))
    return [piece for piece in pieces if piece.notes]


def _while(scope: Scope, holds: Callable[[Slice], bool], fewest: int = 1) -> list[Span]:
    runs = (list(run) for held, run in groupby(scope.slices, holds) if held)
    return [(run[0].start, run[-1].end) for run in runs if len(run) >= fewest]
