"""Agreement with marked spans of texture: the label that fills most of a span is the answer for it."""

from collections import Counter
from collections.abc import Iterable

from humcad.analysis.texture.stretches import CONTRAPUNTAL, POLYPHONIC
from humcad.training.texture.spans import TextureSpan


def prevailing_label(span: TextureSpan, found: Iterable[TextureSpan]) -> str:
    """Contrapuntal counts as polyphonic."""
    filled: Counter[str] = Counter()
    for start, end, label in found:
        overlap = min(end, span.end) - max(start, span.start)
        filled[POLYPHONIC if label == CONTRAPUNTAL else label] += max(round(overlap * 960), 0)
    return filled.most_common(1)[0][0]
