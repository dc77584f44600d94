"""cadindex: a catalogue of songs by their cadences, or a ranking by likeness to one song."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from humcad.analysis.catalogue.cards import Cadences, given_ends, read_cadences, read_lines
from humcad.analysis.catalogue.form import find_form
from humcad.filters.base import Analyser, chosen_melody
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.values import path_text
from humcad.humdrum.errors import InputError
from humcad.progress import progress
from humcad.score.melody import Melody
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.analysis.catalogue.tunes import Tune

_CADENCE_COLUMNS = ("phrases", "cadences", "main")
_CATALOGUE_COLUMNS = ("title", *_CADENCE_COLUMNS, "syllables", "scheme", "form", "final", "source")
_RANKING_COLUMNS = ("title", "rank", "likeness", *_CADENCE_COLUMNS, "like")


class IndexedSong(NamedTuple):
    """All that is kept of a piece, so that a large collection fits in memory.

    A catalogue needs the `details`, which are its last columns, and a ranking needs the `tune`.
    """

    title: str
    cadences: Cadences
    details: Sequence[str] = ()
    tune: "Tune | None" = None

    @property
    def cells(self) -> tuple[object, ...]:
        tones, main, _ = self.cadences
        return len(tones), " ".join(tone.name for tone in tones), main and main.name


NamedSongs = Sequence[tuple[str, IndexedSong]]


class Indexer(Analyser[IndexOptions, IndexedSong]):
    """Songs are analysed one batch at a time, like a filter's, but written only when all are known."""

    name = "cadindex"

    def __init__(self, options: IndexOptions) -> None:
        super().__init__(options)
        self.columns = _RANKING_COLUMNS if options.ranks else _CATALOGUE_COLUMNS
        self.model = None
        if path := path_text(options.model):
            from humcad.analysis.phrases.detect import load_model

            self.model = load_model(path)

    def analyse_all(self, scores: Sequence[Score]) -> list[IndexedSong]:
        melodies = [chosen_melody(score, self.options.k) for score in scores]
        given = [None if self.options.detect else given_ends(melody) for melody in melodies]
        if self.model and any(given):
            self.notice(
                "songs with { } or **cadence keep their phrases; add --detect to use the model on them"
            )
        detected = self._detect([melody for melody, ends in zip(melodies, given, strict=True) if not ends])
        return [
            self._song(melody, *(ends or (next(detected), "detected")))
            for melody, ends in zip(melodies, given, strict=True)
        ]

    def _detect(self, melodies: list[Melody]) -> Iterator[list[int]]:
        """A generator, so that marked songs never load the model."""
        from humcad.analysis.phrases.detect import find_phrases

        yield from (phrases.ends for phrases in find_phrases(melodies, self.model, self.options.lang))

    def _song(self, melody: Melody, ends: list[int], source: str) -> IndexedSong:
        title, cadences = melody.score.title, read_cadences(melody, ends)
        if self.options.ranks:
            from humcad.analysis.catalogue.tunes import read_tune

            return IndexedSong(title, cadences, tune=read_tune(melody, ends))
        by_phrase = (*read_lines(melody, ends, self.options.lang), find_form(melody, ends))
        return IndexedSong(
            title, cadences, [*(" ".join(map(str, cells)) for cells in by_phrase), cadences.final, source]
        )

    @staticmethod
    def named(name: str, score: Score, song: IndexedSong) -> tuple[str, IndexedSong]:
        return name, song

    def catalogue(self, songs: NamedSongs) -> Iterator[Sequence[object]]:
        for name, song in sorted(songs, key=lambda named: (named[1].cadences.order, named[0])):
            yield name, song.title, *song.cells, *song.details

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
