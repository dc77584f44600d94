"""How an analysis agrees with an analyst's.

Chords are scored by the share of the labelled time in which they agree, with spellings compared exactly;
time that the analyst labels `?` counts against the numeral. A cadence is right if the analyst has one of
its type within a crotchet, and each of the analyst's is matched once.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from humcad.analysis.cadences.cadences import Cadence
from humcad.analysis.harmony.chords import Chord
from humcad.theory.cadences import TYPES

MEASURES = ("numeral", "key", "root", "chord")
SIX_FOUR_COUNTS = ("six-four right", "six-four found", "six-four labelled")
ANY_TYPE = "any"


def agreement(found: Sequence[Chord], labelled: Sequence[Chord], resolution: int) -> Counter[str]:
    """Crotchets: in all (`time`), with each of MEASURES right, and in SIX_FOUR_COUNTS, of `Ic` and `ic`.

    `chord` is tones and bass in any key.
    """
    ticks: Counter[str] = Counter()
    found_starts, labelled_starts = ([chord.start for chord in chords] for chords in (found, labelled))
    edges = sorted({*found_starts, *labelled_starts, labelled[-1].end})
    for start, stop in pairwise(edge for edge in edges if edge >= labelled_starts[0]):
        ticks["time"] += stop - start
        if not found:
            continue
        ours = found[max(bisect_right(found_starts, start) - 1, 0)]
        theirs = labelled[bisect_right(labelled_starts, start) - 1]
        key = ours.key == theirs.key
        rights = {"key": key}
        if ours.numeral and theirs.numeral:
            rights["numeral"] = key and ours.label == theirs.label
            rights["root"] = ours.tones[0] == theirs.tones[0]
            rights["chord"] = (
                ours.tones == theirs.tones[:4] and ours.numeral.inversion == theirs.numeral.inversion
            )
        sixes = [chord.label in ("Ic", "ic") for chord in (ours, theirs)]
        rights |= dict(zip(SIX_FOUR_COUNTS, (all(sixes), *sixes), strict=True))
        for measure, right in rights.items():
            ticks[measure] += right * (stop - start)
    return Counter({measure: count / resolution for measure, count in ticks.items()})


def matches(found: Sequence[Cadence], labelled: Sequence[Cadence], crotchet: int) -> Counter[tuple[str, str]]:
    """Counts by (type, `labelled`, `found` or `right`). ANY_TYPE looks at places only."""
    counts: Counter[tuple[str, str]] = Counter()
    for kind in (*TYPES, ANY_TYPE):
        ours, theirs = ([c.tick for c in side if kind in (c.type, ANY_TYPE)] for side in (found, labelled))
        counts[kind, "found"], counts[kind, "labelled"] = len(ours), len(theirs)
        while ours and theirs:
            if abs(ours[-1] - theirs[-1]) <= crotchet:
                counts[kind, "right"] += 1
                del ours[-1], theirs[-1]
            else:
                (ours if ours[-1] > theirs[-1] else theirs).pop()
    return counts
