"""Pieces in memory, with a method for each command. Each imports its command only when it is called."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, SupportsIndex, Unpack

from humcad.api import options as keywords
from humcad.api.reading import Errors, Item, Items, Source, read_items, refuse
from humcad.api.running import Record, analyse, parse, records
from humcad.cli.filter import Filter
from humcad.cli.main import UsageError
from humcad.humdrum.edit import write
from humcad.humdrum.errors import InputError
from humcad.score.score import Score


def read(*sources: Source, errors: Errors = "raise") -> "Pieces":
    """The pieces in files, folders, texts, music21 scores and other Pieces, or in lists of these.

    A piece that cannot be read or analysed raises InputError; with `errors="skip"` it is left out, here and
    in every later step, with a HumcadWarning.
    """
    if errors not in ("raise", "skip"):
        raise UsageError(f"errors is 'raise' or 'skip', not {errors!r}")
    return Pieces(list(read_items(sources, errors)), errors)


class Pieces(Items):
    """One piece or a corpus, as it would stand in a pipe. An analysis returns new pieces, with its spine."""

    def __init__(self, items: Sequence[Item], errors: Errors, tables: Sequence[list[Record]] = ()) -> None:
        self._items = items
        self._errors: Errors = errors
        self._tables = tables

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, which: SupportsIndex | slice) -> "Pieces":
        if not isinstance(which, slice):
            start = range(len(self))[which]
            which = slice(start, start + 1)
        return Pieces(self._items[which], self._errors, self._tables[which])

    def __iter__(self) -> Iterator["Pieces"]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Pieces: {', '.join(self[:3].names)}{f' and {len(self) - 3} more' * (len(self) > 3)}>"

    @property
    def names(self) -> list[str]:
        """Each piece's segment, else its file, else its title, else its number."""
        return [item.name for item in self._items]

    @property
    def records(self) -> list[Record]:
        """The rows of the last analysis, with the columns of its `--table`."""
        return [record for table in self._tables for record in table]

    @property
    def text(self) -> str:
        """The Humdrum stream. Pieces from several sources get segment lines, as on the command line."""
        if len(self) == 1:
            return self._items[0].text
        texts: list[str] = []
        for item in self._items:
            line_open = bool(texts) and not texts[-1].endswith(("\n", "\r"))
            texts.append("\n" * line_open + item.heading + item.text)
        return "".join(texts)

    def write(self, path: keywords.File) -> None:
        """Save the stream, with every byte of the input as it came."""
        Path(path).expanduser().write_bytes(self.text.encode("utf-8", "surrogateescape"))

    def rhyme(self, **options: Unpack[keywords.Rhyme]) -> "Pieces":
        """Add `**rhyme`, or `**scheme`."""
        from humcad.cli.rhyme import Rhymes

        return self._filter(Rhymes, options)

    def trigrams(self, **options: Unpack[keywords.Trigrams]) -> "Pieces":
        """Add `**trigram`."""
        from humcad.cli.trigrams import Trigrams

        return self._filter(Trigrams, options)

    def cadfeat(self, **options: Unpack[keywords.Cadfeat]) -> "Pieces":
        """Add `**cadfeat`."""
        from humcad.cli.cadfeat import Cadfeat

        return self._filter(Cadfeat, options)

    def cadence(self, **options: Unpack[keywords.Cadence]) -> "Pieces":
        """Add `**cadence`: a melody's phrase ends, or the cadence types of several voices."""
        from humcad.cli.cadence import Cadence

        return self._filter(Cadence, options)

    def harman(self, **options: Unpack[keywords.Harman]) -> "Pieces":
        """Add `**harm`: keys and Roman numerals."""
        from humcad.cli.harman import Harman

        return self._filter(Harman, options)

    def texture(self, **options: Unpack[keywords.Texture]) -> "Pieces":
        """Add `**texture`."""
        from humcad.cli.texture import Texture

        return self._filter(Texture, options)

    def camerata(self, query: str, **options: Unpack[keywords.Camerata]) -> "Pieces":
        """Add `**camerata`: the passages that match a query in English."""
        from humcad.cli.camerata import Camerata

        return self._filter(Camerata, options, query)

    def cadindex(self, like: "Pieces | None" = None, **options: Unpack[keywords.Cadindex]) -> list[Record]:
        """The catalogue of these songs, or their ranking by likeness to each of the songs in `like`."""
        from humcad.cli.cadindex import Index

        if not isinstance(like, Pieces | None):
            raise TypeError("like takes pieces, such as humcad.read('song.krn')")
        tool = Index(parse(Index.parser(), {**options, "like": None if like is None else "pieces"}))
        songs, models = (
            [(item.name, song) for item, _, song in analyse(tool, items, self._errors)]
            for items in (self._items, like._items if like else [])
        )
        return records(tool, tool.catalogue(songs) if like is None else tool.ranking(songs, models))

    def cadview(self, *, html: bool = False, width: int | None = None) -> str:
        """The annotated score as SVG. Several pieces, or `html`, give one HTML page."""
        from humcad.cli.cadview import parser
        from humcad.rendering.engraver import Engraver
        from humcad.rendering.page import Page
        from humcad.rendering.picture import draw

        pixels = parse(parser(), {"width": width}).width
        page = Page()
        entries = []
        with Engraver() as engraver:
            for item in self._items:
                score = Score.from_text(item.text)
                try:
                    picture = draw(score, engraver, pixels)
                except InputError as error:
                    refuse(item.name, error, self._errors)
                    entries.append(page.entry(item.name, score, error.cause))
                    continue
                if len(self) == 1 and not html:
                    return picture.document()
                entries.append(page.entry(item.name, score, picture))
        return page.opening() + "".join(entries) + page.closing()

    def _filter(self, kind: type[Filter[Any]], options: Mapping[str, object], *operands: str) -> "Pieces":
        tool = kind(parse(kind.parser(), options, *operands))
        items, tables = [], []
        for item, score, result in analyse(tool, self._items, self._errors):
            try:
                text = write(score.piece, tool.edit(score, result))
                rows = [(item.name, *row) for row in tool.rows(score, result)]
            except InputError as error:
                refuse(item.name, error, self._errors)
                continue
            items.append(item._replace(text=text))
            tables.append(records(tool, rows))
        return Pieces(items, self._errors, tables)
