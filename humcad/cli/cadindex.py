"""cadindex: a catalogue of songs by their cadences, or a ranking by likeness to one song."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from humcad.analysis.catalogue.cards import Cadences, given_ends, read_cadences, read_lines
from humcad.analysis.catalogue.form import find_form
from humcad.cli.filter import Filter, chosen_melody
from humcad.cli.main import FAILURE, UsageError, output
from humcad.cli.options import add_shared, new_parser, positive
from humcad.cli.sources import Sources
from humcad.cli.table import format_rows
from humcad.humdrum.errors import InputError
from humcad.progress import progress
from humcad.score.melody import Melody
from humcad.score.score import Score

if TYPE_CHECKING:
    from humcad.analysis.catalogue.tunes import Tune

METHODS = ("alignment", "cadences", "ngrams")
_CADENCE_COLUMNS = ("phrases", "cadences", "main")
_CATALOGUE_COLUMNS = ("title", *_CADENCE_COLUMNS, "syllables", "scheme", "form", "final", "source")
_RANKING_COLUMNS = ("title", "rank", "likeness", *_CADENCE_COLUMNS, "like")


class Song(NamedTuple):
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


Named = Sequence[tuple[str, Song]]


class Index(Filter[Song]):
    """Songs are analysed one batch at a time, like a filter's, but written only when all are known."""

    name = "cadindex"
    purpose = "Catalogue songs by their phrases and cadence tones, or rank them by likeness."
    example = "cadindex --like song.krn --top 10 *.krn"

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        if not options.like and (options.method or options.top):
            raise UsageError("--method and --top go with --like")
        self.columns = _RANKING_COLUMNS if options.like else _CATALOGUE_COLUMNS
        self.model = None
        if options.model:
            from humcad.analysis.phrases.detect import load_model

            self.model = load_model(options.model)

    @classmethod
    def parser(cls) -> ArgumentParser:
        parser = new_parser(cls.name, cls.purpose, cls.example)
        add = parser.add_argument
        add("--like", metavar="SONG", help="rank the songs by likeness to each song in this file")
        add("--top", type=positive, metavar="N", help="keep the N most alike")
        add("--method", choices=METHODS, metavar="NAME", help="alignment (default), cadences or ngrams")
        add("--detect", action="store_true", help="find the phrases, even where { } or **cadence has them")
        add("--table", action="store_true", help="write a TSV table, as always")
        add_shared(parser, "-k", "--lang", "--model", "files")
        return parser

    def analyse(self, score: Score) -> Song:
        return self.analyse_all([score])[0]

    def analyse_all(self, scores: Sequence[Score]) -> list[Song]:
        melodies = [chosen_melody(score, self.options.k) for score in scores]
        given = [None if self.options.detect else given_ends(melody) for melody in melodies]
        detected = self._detect([melody for melody, ends in zip(melodies, given, strict=True) if not ends])
        return [
            self._song(melody, *(ends or (next(detected), "detected")))
            for melody, ends in zip(melodies, given, strict=True)
        ]

    def _detect(self, melodies: list[Melody]) -> Iterator[list[int]]:
        """A generator, so that marked songs never load the model."""
        from humcad.analysis.phrases.detect import find_phrases

        yield from (phrases.ends for phrases in find_phrases(melodies, self.model, self.options.lang))

    def _song(self, melody: Melody, ends: list[int], source: str) -> Song:
        title, cadences = melody.score.title, read_cadences(melody, ends)
        if self.options.like:
            from humcad.analysis.catalogue.tunes import read_tune

            return Song(title, cadences, tune=read_tune(melody, ends))
        by_phrase = (*read_lines(melody, ends, self.options.lang), find_form(melody, ends))
        return Song(
            title, cadences, [*(" ".join(map(str, cells)) for cells in by_phrase), cadences.final, source]
        )

    def catalogue(self, songs: Named) -> Iterator[Sequence[object]]:
        for name, song in sorted(songs, key=lambda named: (named[1].cadences.order, named[0])):
            yield name, song.title, *song.cells, *song.details

    def ranking(self, songs: Named, models: Named) -> Iterator[Sequence[object]]:
        """For each model in turn, the songs from the most to the least alike."""
        from humcad.analysis.catalogue.likeness import LikenessSearch

        for name, model in models:
            if not model.cadences.tones:
                raise InputError(f"{name}: the song to compare with has no notes")
        if not songs:
            return
        songs = sorted(songs, key=lambda named: named[0])
        tunes = [song.tune for _, song in (*songs, *models) if song.tune]
        search = LikenessSearch(tunes, self.options.method or METHODS[0], candidates=len(songs))
        for number, (like, _) in enumerate(progress(models, "song"), len(songs)):
            likeness = search.likeness(number).round(9)
            for rank, found in enumerate((-likeness).argsort(kind="stable")[: self.options.top], 1):
                name, song = songs[found]
                yield name, song.title, rank, float(likeness[found]), *song.cells, like


def run(argv: Sequence[str]) -> int:
    options = Index.parser().parse_intermixed_args(argv)
    if options.like == "-" and "-" in (options.files or ["-"]):
        raise UsageError("the song and the collection cannot both come from standard input")
    tool = Index(options)
    models: Named = []
    if options.like:
        source = Sources(tool.name, [options.like])
        models = _read(tool, source)
        if source.status:
            return FAILURE
        if not models:
            raise InputError(f"{options.like}: there is no song in it")
    sources = Sources(tool.name, options.files)
    songs = _read(tool, sources)
    rows = tool.ranking(songs, models) if models else tool.catalogue(songs)
    output(format_rows([("piece", *tool.columns), *rows]))
    return sources.status


def _read(tool: Index, sources: Sources) -> Named:
    batches = sources.batches(writes_at_end=True)
    done = (sources.attempt(lambda _, scores: tool.analyse_all(scores), batch) for batch in batches)
    return [(entry.name, song) for songs in done for entry, song in songs.items()]
