"""cadindex: a catalogue of songs by their cadences, a ranking by likeness, tune families, or an alignment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import abspath
from typing import TYPE_CHECKING, NamedTuple

from humcad.analysis.catalogue.cards import Cadences, read_cadences
from humcad.analysis.phrases.verse_lines import VerseLines, verse_lines
from humcad.filters.base import Analyser, chosen_melody
from humcad.filters.cadindex.catalogue import CADENCE_COLUMNS, Catalogue, cadence_cells
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.errors import UsageError
from humcad.filters.values import path_text
from humcad.humdrum.errors import InputError
from humcad.progress import progress
from humcad.score.score import Score
from humcad.score.text import decode

if TYPE_CHECKING:
    from humcad.analysis.catalogue.comparison import SungTune
    from humcad.analysis.catalogue.tunes import Tune

_RANKING_COLUMNS = ("title", "rank", "likeness", *CADENCE_COLUMNS, "like")
_FAMILY_COLUMNS = ("family", "members", "typical", "firmness", "rival", "basis")
_NOTE_COLUMNS = ("note", "line", "bar", "beat", "pitch")
_ALIGNMENT_COLUMNS = (*_NOTE_COLUMNS, "transposed", "relation", "like", *(f"like_{c}" for c in _NOTE_COLUMNS))


class IndexedSong(NamedTuple):
    """All that is kept of a piece, so that a large collection fits in memory.

    A catalogue needs the `rows`, a search the `tune`, and an alignment the tune as it is `sung`.
    """

    title: str
    cadences: Cadences
    rows: Sequence[Sequence[object]] = ()
    tune: "Tune | None" = None
    sung: "SungTune | None" = None
    fields: Sequence[str] = ()

    @property
    def cells(self) -> tuple[object, ...]:
        return cadence_cells(self.cadences)


NamedSongs = Sequence[tuple[str, IndexedSong]]


class Indexer(Analyser[IndexOptions, IndexedSong]):
    """Songs are analysed one batch at a time, like a filter's, but written only when all are known."""

    name = "cadindex"

    def __init__(self, options: IndexOptions) -> None:
        super().__init__(options)
        self._catalogue = Catalogue(options.lines, options.field or [], options.lang)
        self.columns = self._columns()
        self.known = None
        if path := path_text(options.known):
            from humcad.training.groups import GroupTable

            self.known = GroupTable(path)
        self.model = None
        if path := path_text(options.model):
            from humcad.analysis.phrases.detect import load_model

            self.model = load_model(path)

    def _columns(self) -> Sequence[str]:
        options = self.options
        if options.align:
            return _ALIGNMENT_COLUMNS
        columns = (*_RANKING_COLUMNS, *self._catalogue.fields) if options.ranks else self._catalogue.columns
        columns += _FAMILY_COLUMNS * options.families
        if taken := [key for key in self._catalogue.fields if columns.count(key) > 1]:
            raise UsageError(f"--field: the table has a column {taken[0]!r} already")
        return columns

    def analyse_all(self, scores: Sequence[Score]) -> list[IndexedSong]:
        melodies = [chosen_melody(score, self.options.k) for score in scores]
        songs = verse_lines(melodies, self.model, self.options.lang, self.options.detect)
        if self.model and any(song.is_given for song in songs):
            self.notice(
                "songs with { } or **cadence keep their phrases; add --detect to use the model on them"
            )
        return list(map(self._song, songs))

    def _song(self, song: VerseLines) -> IndexedSong:
        options, score = self.options, song.melody.score
        kept = IndexedSong(score.title, read_cadences(song))
        if options.ranks or options.families:
            from humcad.analysis.catalogue.tunes import read_tune

            kept = kept._replace(tune=read_tune(song, options.families and not options.tune_only))
        if options.align:
            from humcad.analysis.catalogue.comparison import read_sung_tune

            return kept._replace(sung=read_sung_tune(song))
        if options.ranks:
            return kept._replace(
                fields=[decode(score.piece.reference(key) or "") for key in options.field or ()]
            )
        return kept._replace(rows=self._catalogue.rows(song, kept.cadences))

    @staticmethod
    def named(name: str, score: Score, song: IndexedSong) -> tuple[str, IndexedSong]:
        return name, song

    def table(self, songs: NamedSongs, models: NamedSongs | None = None) -> Iterator[Sequence[object]]:
        """The rows that the options ask for. `models` are the songs of `--like`."""
        if self.options.align:
            return self._alignments(songs, models)
        if models is not None:
            return self.ranking(songs, models)
        return self.catalogue(songs)

    def catalogue(self, songs: NamedSongs) -> Iterator[Sequence[object]]:
        """Cards go in the order of their cadences, and lines in that of the input."""
        if not self._catalogue.by_line:
            songs = sorted(songs, key=lambda named: (named[1].cadences.order, named[0]))
        if self.options.families:
            return self._families(songs)
        return ((name, *row) for name, song in songs for row in song.rows)

    def _families(self, songs: NamedSongs) -> Iterator[Sequence[object]]:
        """The largest family comes first, and in each its typical member."""
        from humcad.analysis.catalogue.families import find_families

        names, known = [name for name, _ in songs], []
        if self.known:
            self.known.unlisted(names)
            known = [self.known[name].group for name in names]
        found = find_families([song.tune for _, song in songs if song.tune], known, self.options.tightness)
        first = {member.family: place for place, member in reversed(list(enumerate(found)))}

        def order(place: int) -> tuple[int, int, bool]:
            return -found[place].members, first[found[place].family], found[place].typical != place

        for place in sorted(range(len(songs)), key=order):
            family, members, typical, *rest = found[place]
            yield names[place], *songs[place][1].rows[0], family, members, names[typical], *rest

    def ranking(self, songs: NamedSongs, models: NamedSongs) -> Iterator[Sequence[object]]:
        """For each model in turn, the songs from the most to the least alike."""
        for (like, _), ranked in zip(models, self._ranked(songs, models), strict=True):
            for rank, (name, song, likeness) in enumerate(ranked, 1):
                yield name, song.title, rank, likeness, *song.cells, like, *song.fields

    def _ranked(
        self, songs: NamedSongs, models: NamedSongs
    ) -> Iterator[list[tuple[str, IndexedSong, float]]]:
        from humcad.analysis.catalogue.ranking import rankings

        for name, model in models:
            if not model.cadences.tones:
                raise InputError(f"{name}: the song to compare with has no notes")
        songs = sorted(songs, key=lambda named: named[0])
        tunes, queries = ([song.tune for _, song in each if song.tune] for each in (songs, models))
        left_out = _themselves(songs, models) if self.options.others else []
        ranked = rankings(tunes, queries, self.options.method, self.options.top, left_out)
        for _, ranking in zip(progress(models, "song"), ranked, strict=True):
            yield [(*songs[number], likeness) for number, likeness in ranking]

    def _alignments(self, songs: NamedSongs, models: NamedSongs | None) -> Iterator[Sequence[object]]:
        from humcad.filters.cadindex.alignment import alignment_rows

        if models is None and len(songs) < 2:
            raise InputError("--align needs two songs or more")
        ranked = (
            [songs[1:]]
            if models is None
            else ([row[:2] for row in rows] for rows in self._ranked(songs, models))
        )
        for (like, model), others in zip(songs[:1] if models is None else models, ranked, strict=True):
            assert model.sung
            yield from alignment_rows(like, model.sung, [(name, s.sung) for name, s in others if s.sung])


def _themselves(songs: NamedSongs, models: NamedSongs) -> list[list[int]]:
    """For each model, its own place among the songs, if it has one.

    That is a song with its tune, pitch and title, whatever path it was read by. Of several, its namesake.
    """

    def signature(song: IndexedSong) -> tuple[object, ...]:
        return song.tune and song.tune.identity, song.cadences.final, song.title

    places = defaultdict(list)
    for place, (_, song) in enumerate(songs):
        places[signature(song)].append(place)
    return [
        sorted(places[signature(model)], key=lambda place: abspath(songs[place][0]) != abspath(name))[:1]
        for name, model in models
    ]
