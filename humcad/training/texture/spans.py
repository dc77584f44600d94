"""Spans of texture that experts marked, as in the SEILS madrigals.

In a `**spans` spine `<NAME` opens a span and `>` closes the last one opened. Only spans that are wholly
counterpoint (`CON…`) or homorhythm (`HOM…`) are read.
"""

import re
from typing import NamedTuple

from humcad.analysis.texture.stretches import HOMOPHONIC, POLYPHONIC
from humcad.score.score import Score

_LABELS = {"CON": POLYPHONIC, "HOM": HOMOPHONIC}


class TextureSpan(NamedTuple):
    start: float
    end: float
    label: str


def marked_spans(score: Score) -> list[TextureSpan]:
    """In ticks."""
    spans, opened = [], []
    for track in score.piece.tracks("spans"):
        for line, token in score.piece.tokens(track):
            for mark in re.findall(r"<[^<>]*|>", token):
                if mark != ">":
                    opened.append((score.times[line], mark[1:]))
                elif opened:
                    start, name = opened.pop()
                    if name[:3] in _LABELS and not re.search("CON|HOM|ANTIF", name[3:]):
                        spans.append(TextureSpan(start, score.times[line], _LABELS[name[:3]]))
    return [span for span in spans if span.start < span.end]
