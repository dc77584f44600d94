"""Labelled pieces and their groups, read as a whole before anything is learned or scored."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, TypeVar

from humcad.filters.sources import Source, SourceReader
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.training.groups import GroupTable, Listing

Labels = TypeVar("Labels")


class LabelledCorpus(SourceReader):
    """Problems go to the `front`. With `whole`, a file or piece that cannot be read stops the work."""

    def __init__(
        self, front: SourceReader, sources: Iterable[Source], groups: str | None, whole: bool
    ) -> None:
        super().__init__()
        self.front, self.sources, self.whole = front, sources, whole
        self.unnamed = front.unnamed
        self.groups = GroupTable(groups)

    def report(self, place: str, error: Exception) -> None:
        self.front.refuse(place, error)

    def warn(self, message: str, skipped: bool = False) -> None:
        self.front.warn(message, skipped)

    def open(self, path: str) -> BinaryIO:
        return self.front.open(path)

    def labelled(
        self, read: Callable[[Score, Listing], Labels | None], wanted: str
    ) -> Iterator[tuple[str, Labels]]:
        """Each piece's name and what `read` finds in it, if anything. `wanted` names that in messages."""
        names: list[str] = []
        unlabelled = []
        for entry in (entry for batch in self.read(self.sources) for entry in batch):
            try:
                labels = read(entry.score, self.groups[entry.name]) if entry.score else None
            except InputError as error:
                self.fail(entry, error)
                continue
            if labels:
                names.append(entry.name)
                yield entry.name, labels
            elif entry.score:
                unlabelled.append(entry.name)
        if self.whole and self.refusals:
            raise InputError("no model is written, since not all of the input could be read")
        if not names:
            raise InputError(f"no piece has {wanted}")
        if unlabelled:
            self.warn(f"left out {len(unlabelled)} without {wanted}, such as {unlabelled[0]}")
        if unlisted := self.groups.unlisted(names):
            self.warn(f"{len(unlisted)} not in {self.groups.path} are in no group, such as {unlisted[0]}")
