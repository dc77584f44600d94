"""cadindex: a catalogue of songs by their cadences, or a ranking by likeness to one song."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from humcad.analysis.catalogue.cards import Cadences, read_cadences
from humcad.analysis.phrases.verse_lines import VerseLines, verse_lines
from humcad.filters.base import Analyser, chosen_melody
from humcad.filters.cadindex.catalogue import CADENCE_COLUMNS, Catalogue, cadence_cells
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.values import path_text
from humcad.humdrum.errors import InputError
from humcad.progress import progress
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.analysis.catalogue.tunes import Tune

_RANKING_COLUMNS = ("title", "rank", "likeness", *CADENCE_COLUMNS, "like")


class IndexedSong(NamedTuple):
    """All that is kept of a piece, so that a large collection fits in memory.

    A catalogue needs the `rows`, and a ranking needs the `tune`.
    """

    title: str
    cadences: Cadences
    rows: Sequence[Sequence[object]] = ()
    tune: "Tune | None" = None

    @property
    def cells(self) -> tuple[object, ...]:
        return cadence_cells(self.cadences)


NamedSongs = Sequence[tuple[str, IndexedSong]]


class Indexer(Analyser[IndexOptions, IndexedSong]):
    """Songs are analysed one batch at a time, like a filter's, but written only when all are known."""

    name = "cadindex"

    def __init__(self, options: IndexOptions) -> None:
        super().__init__(options)
        self._catalogue = Catalogue(
            bool(options.given("lines")), getattr(options, "field", None) or [], options.lang
        )
        self.columns = _RANKING_COLUMNS if options.ranks else self._catalogue.columns
        self.model = None
        if path := path_text(options.model):
            from humcad.analysis.phrases.detect import load_model

            self.model = load_model(path)

    def analyse_all(self, scores: Sequence[Score]) -> list[IndexedSong]:
        melodies = [chosen_melody(score, self.options.k) for score in scores]
        songs = verse_lines(melodies, self.model, self.options.lang, self.options.detect)
        if self.model and any(song.is_given for song in songs):
            self.notice(
                "songs with { } or **cadence keep their phrases; add --detect to use the model on them"
            )
        return list(map(self._song, songs))

    def _song(self, song: VerseLines) -> IndexedSong:
        title, cadences = song.melody.score.title, read_cadences(song)
        if self.options.ranks:
            from humcad.analysis.catalogue.tunes import read_tune

            return IndexedSong(title, cadences, tune=read_tune(song.melody, song.ends))
        return IndexedSong(title, cadences, self._catalogue.rows(song, cadences))

    @staticmethod
    def named(name: str, score: Score, song: IndexedSong) -> tuple[str, IndexedSong]:
        return name, song

    def catalogue(self, songs: NamedSongs) -> Iterator[Sequence[object]]:
        """Cards go in the order of their cadences, and lines in that of the input."""
        if not self._catalogue.by_line:
            songs = sorted(songs, key=lambda named: (named[1].cadences.order, named[0]))
        return ((name, *row) for name, song in songs for row in song.rows)

    def ranking(self, songs: NamedSongs, models: NamedSongs) -> Iterator[Sequence[object]]:
        """For each model in turn, the songs from the most to the least alike."""
        from humcad.analysis.catalogue.ranking import rankings

        for name, model in models:
            if not model.cadences.tones:
                raise InputError(f"{name}: the song to compare with has no notes")
        songs = sorted(songs, key=lambda named: named[0])
        tunes, queries = ([song.tune for _, song in each if song.tune] for each in (songs, models))
        ranked = rankings(tunes, queries, self.options.method, self.options.top)
        for (like, _), ranking in zip(progress(models, "song"), ranked, strict=True):
            for rank, (number, likeness) in enumerate(ranking, 1):
                name, song = songs[number]
                yield name, song.title, rank, likeness, *song.cells, like
