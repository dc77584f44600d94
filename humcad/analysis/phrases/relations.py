"""Which notes bear on which, among those that a stage of the phrase network reads."""

from math import log2
from typing import TYPE_CHECKING

import numpy as np

from humcad.analysis.phrases.cues import Column
from humcad.analysis.phrases.evidence import BAR, Evidence, clipped
from humcad.analysis.phrases.sequences import Songs, group_sums
from humcad.lookups import cached_property
from humcad.models.arrays import Floats
from humcad.models.embedding import Category

if TYPE_CHECKING:
    from humcad.models.lstm import Packing

SPACING_SIZES = (26, 26, 18, 18, 13, 13, 13)


class NoteRelations:
    """Among the `chosen` notes, which include the last of each song.

    links    a row for each note, with the notes that send to it; -1 is none
    members  a row for each note, with its groups, which are numbered through
    """

    def __init__(self, evidence: Evidence, chosen: Column) -> None:
        self.chosen = chosen
        self.songs = songs = Songs(np.bincount(evidence.songs.song[chosen]))
        pairs = [
            songs.links(places[chosen], distance if isinstance(distance, int) else distance[chosen])
            for places, distance in evidence.links.values()
        ]
        self.links = np.column_stack([link for pair in pairs for link in pair])
        groups = evidence.groups.values()
        counts = np.array([len(each.starts) for each in groups])
        self.members = np.column_stack([each.of_note[chosen] for each in groups]) + counts.cumsum() - counts
        self._others = np.column_stack([each.size_of_note[chosen] for each in groups]).astype(np.float32) - 1
        self._shares = np.empty(0, np.float32)
        self._clocks = [clock[chosen] for clock in evidence.clocks]

    @cached_property
    def packing(self) -> "Packing":
        from humcad.models.lstm import pack

        return pack(self.songs.lengths)

    def means_of_others(self, values: Floats) -> Floats:
        """Each row, one for each entry of `members`, becomes the mean of the others in its group.

        A note that was not chosen counts as 0.
        """
        if not self._shares.size:
            # Whole rows, since numpy is slow to spread one number over a short row.
            self._shares = np.reciprocal(np.maximum(self._others, 1)).repeat(values.shape[1])
        members = self.members.ravel()
        means = group_sums(values, members, members.max() + 1).take(members, axis=0)
        means -= values
        means *= self._shares.reshape(values.shape)
        return means

    def spacing(self, guessed: Column) -> list[Category]:
        """How far each note is from the `guessed` phrase ends on either side, and a usual phrase's length.

        In syllables, in half bars, and against that length; the length itself is in bars.
        """
        songs, lasts = self.songs, self.songs.starts + self.songs.lengths - 1
        guessed[lasts] = True
        ends, passed = guessed.nonzero()[0], guessed.cumsum()
        before, after = ends.take(passed - guessed - 1), ends.take(passed, mode="clip")
        after[lasts] = lasts
        is_inner = (before < songs.note) & (before >= songs.first)
        time, syllables = (
            (clock - clock.take(before) * is_inner, clock.take(after) - clock) for clock in self._clocks
        )
        phrases = np.add.reduceat(guessed, songs.starts, dtype=np.float32)
        log_usual = 4 * np.log2(self._clocks[0][lasts] / phrases + 1)[songs.song]
        found = [
            *(clipped(each, 0, 25) for each in syllables),
            *(clipped(np.rint(each / (BAR / 2)), 0, 17) for each in time),
            *(clipped(np.rint(4 * np.log2(np.maximum(each, 1)) - log_usual), -8, 4) for each in time),
            clipped(np.rint(log_usual - 4 * log2(BAR)), 0, 12),
        ]
        return list(zip(found, SPACING_SIZES, strict=True))
