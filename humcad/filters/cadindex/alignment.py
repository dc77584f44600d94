"""The table of `cadindex --align`."""

from collections.abc import Iterator, Sequence

from humcad.analysis.catalogue.comparison import SungNote, SungTune, correspondences, systems


def alignment_rows(
    like: str, first: SungTune, others: Sequence[tuple[str, SungTune]]
) -> Iterator[Sequence[object]]:
    """For each of the others, a row for each column that `cadview --compare` gives the two."""
    matches = correspondences(first, [tune for _, tune in others])
    for (name, tune), match in zip(others, matches, strict=True):
        for own, other in (column for system in systems([first, tune], [match]) for column in system):
            model = None if own is None else first.notes[own]
            note = None if other is None else tune.notes[other]
            moved = note and note.moved(match.interval)
            ours, theirs = _cells(other, note), _cells(own, model)
            yield name, *ours, moved and moved.name, _relation(model, moved), like, *theirs


def _cells(place: int | None, note: SungNote | None) -> tuple[object, ...]:
    if place is None or note is None:
        return (None,) * 5
    return place + 1, note.line, note.bar, note.beat, note.name


def _relation(model: SungNote | None, note: SungNote | None) -> str:
    if model is None or note is None:
        return "added" if note else "missing"
    return "same" if model.midi == note.midi else "changed"
