"""Textures: as labelled, or read off the notes where the query names parts, voices or a unison."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

from humcad.query import tree
from humcad.query.search.passages import Passage, Span, clipped, merged
from humcad.query.search.scope import Scope, Slice

_FEWEST_CHORDS = 3


def find_textures(scope: Scope, texture: tree.TexturePattern) -> list[Passage]:
    return stretches(scope, texture_spans(scope, texture))


def stretches(scope: Scope, spans: list[Span]) -> list[Passage]:
    """What lies of the spans in the scope's times, where any of its notes sound."""
    pieces = (scope.stretch(*piece) for span in spans for piece in scope.clip(*span))
    return [piece for piece in pieces if piece.notes]


def texture_spans(scope: Scope, texture: tree.TexturePattern) -> list[Span]:
    sheet = scope.sheet
    onset, fifths = sheet.events.onset, sheet.events.fifths
    name, voices = texture

    def counted(at: Slice) -> bool:
        return voices in (None, len(at.notes))

    def in_unison(at: Slice) -> bool:
        if voices:
            return max(Counter(fifths[n] for n in at.notes).values()) >= voices
        return len({sheet.voices[n] for n in at.notes}) > 1 and len({fifths[n] for n in at.notes}) == 1

    def in_step(at: Slice) -> bool:
        return len(at.notes) > 1 and all(onset[n] == at.start for n in at.notes) and counted(at)

    if name == "unison":
        return _while(scope, in_unison, 1 if voices else _FEWEST_CHORDS)
    if name == "homorhythmic" or (name == "homophonic" and scope.is_placed):
        return _while(scope, in_step, _FEWEST_CHORDS)
    if name == "monophonic" and scope.is_placed:
        return _while(
            scope, lambda at: len({fifths[n] for n in at.notes}) == 1 and counted(at), _FEWEST_CHORDS
        )
    if not name and voices:
        return _while(scope, counted)
    spans = labelled(scope, name)
    if voices:
        return [piece for span in _while(scope, counted) for piece in clipped(*span, spans)]
    return spans


def labelled(scope: Scope, name: str | None) -> list[Span]:
    """The stretches with a label, or without a name, each stretch that has any."""
    from humcad.analysis.texture import stretches as labels
    from humcad.analysis.texture.find import textures_of

    found = textures_of(scope.sheet.score)
    if not name:
        return [each[:2] for each in found if each.label != labels.UNLABELLED]
    wanted = {
        "monophonic": (labels.MONOPHONIC,),
        "homophonic": (labels.HOMOPHONIC,),
        "polyphonic": (labels.POLYPHONIC, labels.CONTRAPUNTAL),
        "melody with accompaniment": (labels.ACCOMPANIED,),
    }[name]
    return merged(each[:2] for each in found if each.label in wanted)


def _while(scope: Scope, holds: Callable[[Slice], bool], fewest: int = 1) -> list[Span]:
    runs = (list(run) for held, run in groupby(scope.slices, holds) if held)
    return [(run[0].start, run[-1].end) for run in runs if len(run) >= fewest]
