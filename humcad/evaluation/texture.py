"""Agreement with spans of texture that experts marked, as in the SEILS madrigals.

In a `**spans` spine `<NAME` opens a span and `>` closes the last one opened. Only spans that are wholly
counterpoint (`CON…`) or homorhythm (`HOM…`) are scored: the label that fills most of one is the answer.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from humcad.analysis.texture.stretches import CONTRAPUNTAL, HOMOPHONIC, POLYPHONIC
from humcad.score.score import Score

_LABELS = {"CON": POLYPHONIC, "HOM": HOMOPHONIC}


class Span(NamedTuple):
    start: float
    end: float
    label: str


def marked_spans(score: Score) -> list[Span]:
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
                        spans.append(Span(start, score.times[line], _LABELS[name[:3]]))
    return [span for span in spans if span.start < span.end]


def prevailing_label(span: Span, found: Iterable[Span]) -> str:
    """Contrapuntal counts as polyphonic."""
    filled: Counter[str] = Counter()
    for start, end, label in found:
        overlap = min(end, span.end) - max(start, span.start)
        filled[POLYPHONIC if label == CONTRAPUNTAL else label] += max(round(overlap * 960), 0)
    return filled.most_common(1)[0][0]
