"""The `**texture` spine: a label where each stretch begins, and its confidence as a second subtoken."""

import re

from humcad.analysis.texture.stretches import (
    ACCOMPANIED,
    CONTRAPUNTAL,
    HOMOPHONIC,
    LABELS,
    MONOPHONIC,
    POLYPHONIC,
    UNLABELLED,
    Stretch,
    data_lines,
)
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

# People who correct a spine write `Homophony` or `melody with accompaniment`.
_STEMS = {
    "mono": MONOPHONIC,
    "homo": HOMOPHONIC,
    "melo": ACCOMPANIED,
    "acco": ACCOMPANIED,
    "poly": POLYPHONIC,
    "cont": CONTRAPUNTAL,
    "coun": CONTRAPUNTAL,
    "none": UNLABELLED,
}


def texture_tokens(score: Score, stretches: list[Stretch], confidence: bool) -> dict[int, str]:
    lines = data_lines(score)
    return {
        lines[each.start]: f"{each.label} {each.confidence:.2f}" if confidence else each.label
        for each in stretches
    }


def read_textures(score: Score, track: int) -> list[Stretch]:
    """A spine's stretches. A label that repeats the one before it starts no new stretch."""
    stretches: list[Stretch] = []
    for line, token in score.piece.tokens(track):
        label, start = _STEMS.get(token[:4].lower()), score.times[line]
        if not label:
            raise InputError(f"{token[:40]!r} is not a texture: {', '.join(LABELS)} or {UNLABELLED}", line)
        if stretches and stretches[-1].label == label:
            continue
        if stretches:
            stretches[-1] = stretches[-1]._replace(end=start)
        confidence = re.search(r" ([01](?:\.[0-9]+)?)$", token)
        stretches.append(Stretch(start, score.end, label, float(confidence[1]) if confidence else None))
    return [stretch for stretch in stretches if stretch.start < stretch.end]
