"""Which part has the tune, and where it passes to another."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from humcad.query import tree
from humcad.query.search.figures import alberti_bass
from humcad.query.search.imitation import find_imitations
from humcad.query.search.notes import select
from humcad.query.search.parts import labels_of
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.scope import Scope
from humcad.query.search.sheet import Sheet

# To have the tune, a part has to move so many times as often as any other.
_LEAD = 2


def find_handovers(scope: Scope, wanted: tree.Handover) -> list[Passage]:
    """The bars in which one part has the tune, and those straight after in which another has it."""
    sheet = scope.sheet
    givers, takers = (set(select(sheet, side, scope.notes)) for side in wanted)
    labels = [label or f"spine {part}" for part, label in enumerate(labels_of(sheet.staves), 1)]
    found = []
    for (giver, given), (taker, taken) in pairwise(_turns(sheet)):
        adjoins = (
            sheet.bar_index(sheet.events.onset[taken[0]]) - sheet.bar_index(sheet.ends[given[-1]] - 1) <= 1
        )
        if (
            giver != taker
            and adjoins
            and given[-1] in givers
            and taken[0] in takers
            and scope.spans_sides(given[-1], taken[0])
        ):
            moment = sheet.events.onset[taken[0]]
            name = f"from {labels[giver]} to {labels[taker]}"
            found.append(scope.melody(given + taken)._replace(opens=moment, closes=moment, name=name))
    # Where the giver goes on playing, a tune is handed over by being imitated.
    return found or find_imitations(scope, tree.Imitation("imitation", None, None, *wanted))


def find_tunes(scope: Scope) -> list[Passage]:
    """The stretches in which one part has the tune. Where none stands out, the highest that moves has it."""
    own, labels = set(scope.timed.notes), labels_of(scope.sheet.staves)
    turns = ((part, [n for n in notes if n in own]) for part, notes in _turns(scope.sheet, or_highest=True))
    return [
        scope.melody(notes)._replace(name=labels[part] or f"spine {part + 1}")
        for part, notes in turns
        if notes
    ]


def _turns(sheet: Sheet, or_highest: bool = False) -> Iterator[tuple[int, list[int]]]:
    """Each part that has the tune for some bars, with its notes in them. An Alberti bass is no tune."""
    events = sheet.events
    moves: dict[int, Counter[int]] = {}
    everything = Scope(sheet, sheet.visible)
    figures = events_of(alberti_bass(everything))
    for line in everything.lines():
        for before, note in zip([None, *line], line, strict=False):
            if note not in figures and (before is None or events.midi[before] != events.midi[note]):
                moves.setdefault(sheet.bar_index(events.onset[note]), Counter())[events.part[note]] += 1
    holders = {bar: _holder(counts, or_highest) for bar, counts in moves.items()}
    tune = (
        n
        for n in sheet.score.note_table.event
        if holders.get(sheet.bar_index(events.onset[n])) == events.part[n]
    )
    return ((part, list(notes)) for part, notes in groupby(tune, events.part.__getitem__))


def _holder(moves: Counter[int], or_highest: bool) -> int | None:
    (part, most), (_, next_most) = [*moves.most_common(2), (0, 0)][:2]
    if most > 1 and most >= _LEAD * next_most:
        return part
    return max(each for each in moves if _LEAD * moves[each] > most) if or_highest else None
