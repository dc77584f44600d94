"""The columns by which a page of songs is browsed by tune family."""

from humcad.analysis.catalogue.cards import Cadences, read_cadences
from humcad.analysis.catalogue.families import find_families
from humcad.analysis.catalogue.tunes import Tune, read_tune
from humcad.analysis.phrases.verse_lines import verse_lines
from humcad.filters.values import File, path_text
from humcad.humdrum.errors import InputError
from humcad.score.melody import main_melody
from humcad.score.score import Score
from humcad.training.groups import GroupTable


class FamilyColumns:
    """It is given each item of the page in turn, and keeps only the tunes. `known` is a table of families."""

    def __init__(self, known: "File | None" = None) -> None:
        self._known = GroupTable(path_text(known))
        self._names: list[str] = []
        self._songs: dict[int, tuple[Cadences, Tune]] = {}

    def add(self, name: str, score: Score | None) -> None:
        """An item without a score, or whose repeats cannot be followed, has no family."""
        self._names.append(name)
        try:
            for song in verse_lines([main_melody(score)] if score else []):
                self._songs[len(self._names) - 1] = read_cadences(song), read_tune(song, with_words=True)
        except InputError:
            pass

    def columns(self) -> dict[str, list[object]]:
        """As `cadindex --families` has them, so in its order; none if no two songs are related."""
        items = sorted(self._songs, key=lambda item: (self._songs[item][0].order, self._names[item]))
        self._known.unlisted(self._names)
        known = [self._known[self._names[item]].group for item in items]
        found = find_families([self._songs[item][1] for item in items], known)
        if not any(known) and all(member.members == 1 for member in found):
            return {}
        members = dict(zip(items, found, strict=True))
        return {
            column: [
                getattr(members[item], column) if item in members else None
                for item in range(len(self._names))
            ]
            for column in ("family", "firmness")
        }
