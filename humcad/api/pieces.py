"""Pieces in memory, with a method for each command. Each imports its filter only when it is called."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, SupportsIndex

from humcad.api.keywords import keywords
from humcad.api.memory import keep
from humcad.api.reading import Corpus, Errors, PieceText, PythonReader, Readable, declared_as_utf8
from humcad.api.records import LazyRecords, Record, records
from humcad.api.writing import FORMATS, SourceFiles, compressed, save, suffix_to_write
from humcad.filters.allocation import rare_collections
from humcad.filters.base import Analyser, Filter, Result
from humcad.filters.cadence.options import CadenceOptions
from humcad.filters.cadfeat.options import FeatureOptions
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.cadview.options import ViewOptions
from humcad.filters.camerata.options import QueryOptions
from humcad.filters.errors import UsageError
from humcad.filters.fromkern.options import ExportOptions
from humcad.filters.harman.options import HarmonyOptions
from humcad.filters.options import operand
from humcad.filters.rhyme.options import RhymeOptions
from humcad.filters.sources import Entry, Output
from humcad.filters.texture.options import TextureOptions
from humcad.filters.trigrams.options import TrigramOptions
from humcad.filters.values import File
from humcad.humdrum.edit import write
from humcad.humdrum.errors import InputError
from humcad.humdrum.stream import BATCH_BYTES
from humcad.progress import progress
from humcad.score.score import Score


def read(*sources: Readable, errors: Errors = "raise") -> "Pieces":
    """The pieces in files, folders, texts, music21 scores and other Pieces, or in lists of these.

    A piece that cannot be read or analysed raises InputError; with `errors="skip"` it is left out, here and
    in every later step, with a HumcadWarning.
    """
    if errors not in ("raise", "skip"):
        raise UsageError(f"errors is 'raise' or 'skip', not {errors!r}")
    files = SourceFiles()
    with rare_collections():
        return Pieces(PythonReader(errors).pieces(sources, files), errors, files)


def explain(query: str) -> str:
    """How `camerata` reads a query."""
    from humcad.filters.camerata.filter import explain_query

    return explain_query(query)


class IndexKeywords(IndexOptions):
    like: "Pieces | None" = operand(default=None, kw_only=False)

    def check(self) -> None:
        if not isinstance(self.like, Pieces | None):
            raise TypeError("like takes pieces, such as humcad.read('song.krn')")
        super().check()


class Pieces(Corpus):
    """One piece or a corpus, as it would stand in a pipe. An analysis returns new pieces, with its spine."""

    def __init__(
        self,
        pieces: Sequence[PieceText],
        errors: Errors,
        files: SourceFiles,
        tables: Sequence[LazyRecords] = (),
    ) -> None:
        self._pieces = pieces
        self._files = files
        self._errors: Errors = errors
        self._tables = tables

    def __len__(self) -> int:
        return len(self._pieces)

    def __getitem__(self, which: SupportsIndex | slice) -> "Pieces":
        if not isinstance(which, slice):
            start = range(len(self))[which]
            which = slice(start, start + 1)
        return Pieces(self._pieces[which], self._errors, self._files, self._tables[which])

    def __iter__(self) -> Iterator["Pieces"]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Pieces: {', '.join(self[:3].names)}{f' and {len(self) - 3} more' * (len(self) > 3)}>"

    @property
    def names(self) -> list[str]:
        """Each piece's segment, else its file, else its title, else its number."""
        return [piece.name for piece in self._pieces]

    @property
    def records(self) -> list[Record]:
        """The rows of the last analysis, with the columns of its `--table`."""
        return [record for table in self._tables for record in table.records()]

    @property
    def text(self) -> str:
        """The Humdrum stream. Pieces from several sources get segment lines, as on the command line."""
        if len(self) == 1:
            return self._pieces[0].text
        texts: list[str] = []
        for piece in self._pieces:
            line_open = bool(texts) and not texts[-1].endswith(("\n", "\r"))
            texts.append("\n" * line_open + piece.heading + piece.text)
        return "".join(texts)

    @property
    def notes(self) -> list[Record]:
        """A record for each note, with the analyses in force there, as `fromkern --to notes` has it."""
        from humcad.filters.fromkern.filter import Exporter

        tool = Exporter(ExportOptions())
        tables = self._analyse(tool, lambda name, score, _: [(name, *row) for row in tool.rows(score)])
        return [record for _, rows in tables for record in records(tool.columns, rows)]

    @property
    def lines(self) -> list[Record]:
        """A record for each line as it is sung, as `cadindex --lines` has it."""
        return self.cadindex(lines=True)

    def write(self, path: File, *, onto: "File | None" = None, replace: bool = False) -> None:
        """Save in the format of the path's suffix: MusicXML, MEI, RomanText, a table of notes, or Humdrum.

        A file that was read is refused unless `replace` is given. `onto` is as for `fromkern`.
        """
        target = Path(path).expanduser()
        protected = SourceFiles()
        protected.include(self._files)
        protected.add(onto)
        suffix = suffix_to_write(target, None if replace else protected)
        if onto and not suffix:
            raise UsageError(f"{path}: onto writes MusicXML, so the path needs its suffix")
        content = self._exported(ExportOptions(to=FORMATS[suffix], onto=onto)) if suffix else None
        content = self.text.encode("utf-8", "surrogateescape") if content is None else content
        save(target, compressed(content) if suffix == ".mxl" else content)

    @keywords(ExportOptions)
    def fromkern(self, options: ExportOptions) -> str:
        """One piece and its analyses as MusicXML, MEI or RomanText; or the table of any number's notes."""
        from humcad.formats.musicxml.onto import encoding_of

        content = self._exported(options)
        return declared_as_utf8(content.decode(encoding_of(content)))

    def to_music21(self) -> Any:
        """A music21 Score with the analyses as `fromkern` writes them; for several pieces, an Opus."""
        from humcad.formats.to_music21 import music21_scores

        return music21_scores([piece.fromkern() for piece in self])

    def with_analysis(self, romantext: File) -> "Pieces":
        """One piece with this RomanText file as its `**harm`, as by `tokern --analysis`."""
        from humcad.filters.tokern.analysis import with_analysis

        if len(self) != 1:
            raise UsageError(f"an analysis goes with one piece, and here are {len(self)}")
        text, messages = with_analysis(self.text, os.fspath(romantext))
        for message in messages:
            PythonReader(self._errors).warn(f"{romantext}: {message}")
        files = SourceFiles()
        files.include(self._files)
        files.add(romantext)
        return Pieces([self._pieces[0]._replace(text=text, kept=None, edit=None)], self._errors, files)

    @keywords(RhymeOptions)
    def rhyme(self, options: RhymeOptions) -> "Pieces":
        """Add `**rhyme`, or `**scheme`."""
        from humcad.filters.rhyme.filter import RhymeFilter

        return self._filter(RhymeFilter(options))

    @keywords(TrigramOptions)
    def trigrams(self, options: TrigramOptions) -> "Pieces":
        """Add `**trigram`."""
        from humcad.filters.trigrams.filter import TrigramFilter

        return self._filter(TrigramFilter(options))

    @keywords(FeatureOptions)
    def cadfeat(self, options: FeatureOptions) -> "Pieces":
        """Add `**cadfeat`."""
        from humcad.filters.cadfeat.filter import FeatureFilter

        return self._filter(FeatureFilter(options))

    @keywords(CadenceOptions)
    def cadence(self, options: CadenceOptions) -> "Pieces":
        """Add `**cadence`: a melody's phrase ends, or the cadence types of several voices."""
        from humcad.filters.cadence.filter import CadenceFilter

        return self._filter(CadenceFilter(options))

    @keywords(HarmonyOptions)
    def harman(self, options: HarmonyOptions) -> "Pieces":
        """Add `**harm`: keys and Roman numerals."""
        from humcad.filters.harman.filter import HarmonyFilter

        return self._filter(HarmonyFilter(options))

    @keywords(TextureOptions)
    def texture(self, options: TextureOptions) -> "Pieces":
        """Add `**texture`."""
        from humcad.filters.texture.filter import TextureFilter

        return self._filter(TextureFilter(options))

    @keywords(QueryOptions)
    def camerata(self, options: QueryOptions) -> "Pieces":
        """Add `**camerata`: the passages that match a query in English."""
        from humcad.filters.camerata.filter import QueryFilter

        return self._filter(QueryFilter(options))

    def matching(self, query: str, *, k: int | None = None) -> "Pieces":
        """The pieces in which a query finds something, as they are."""
        from humcad.filters.camerata.filter import QueryFilter

        tool = QueryFilter(QueryOptions(query, k=k))
        found = self._analyse(tool, lambda _, __, answer: bool(answer.passages))
        return Pieces([piece for piece, matches in found if matches], self._errors, self._files)

    @keywords(IndexKeywords)
    def cadindex(self, options: IndexKeywords) -> list[Record]:
        """The catalogue, families or alignment of these songs, or their ranking by likeness to `like`."""
        from humcad.filters.cadindex.filter import Indexer

        tool = Indexer(options)
        songs = [song for _, song in self._analyse(tool, tool.named)]
        models = (
            None if options.like is None else [song for _, song in options.like._analyse(tool, tool.named)]
        )
        return records(tool.columns, tool.table(songs, models))

    @keywords(ViewOptions)
    def cadview(self, options: ViewOptions) -> str:
        """The annotated score as SVG. Several pieces, or `html`, give one HTML page."""
        from humcad.filters.cadview.filter import view

        return "".join(view([piece.entry() for piece in self._pieces], options, PythonReader(self._errors)))

    def _exported(self, options: ExportOptions) -> bytes:
        from humcad.filters.fromkern.filter import Exporter

        if len(self) != 1 and options.to != "notes":
            raise UsageError(f"{options.to} holds one piece, and here are {len(self)}; write each in a loop")
        tool = Exporter(options)
        documents = [document for _, document in self._analyse(tool, tool.document)]
        if len(self) == 1 and not documents:
            raise InputError(f"{self.names[0]}: the piece cannot be written as {options.to}")
        return tool.header + b"".join(documents)

    def _filter(self, tool: Filter[Any, Any]) -> "Pieces":
        def finish(name: str, score: Score, result: object) -> tuple[PieceText, LazyRecords]:
            edit = tool.edit(score, result)
            text = write(score.piece, edit)
            table = LazyRecords(
                lambda: records(tool.columns, ((name, *row) for row in tool.rows(score, result)))
            )
            if keep(score, len(text)):
                return PieceText(name, text, "", score, edit), table
            table.records()  # after which it lets go of the score
            return PieceText(name, text, ""), table

        done = self._analyse(tool, finish)
        pieces = [new._replace(name=old.name, heading=old.heading) for old, (new, _) in done]
        return Pieces(pieces, self._errors, self._files, [table for _, (_, table) in done])

    def _analyse(
        self, tool: Analyser[Any, Result], finish: Callable[[str, Score, Result], Output]
    ) -> list[tuple[PieceText, Output]]:
        """In batches, which the models need for speed."""
        reader = PythonReader(self._errors)
        done: list[tuple[PieceText, Output]] = []
        batch: dict[Entry, PieceText] = {}
        size = 0
        with rare_collections():
            for number, piece in enumerate(progress(self._pieces, "piece"), 1):
                entry = piece.entry()
                entry.score = piece.score()
                batch[entry] = piece
                size += len(piece.text)
                if size >= BATCH_BYTES or number == len(self):
                    outputs = reader.analyse(tool, list(batch), finish)
                    done += [(batch[entry], output) for entry, output in outputs.items()]
                    batch, size = {}, 0
        return done
