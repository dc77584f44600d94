"""What a filter is: options, an analysis of scores, and that analysis as spines or as rows."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from humcad.cli.options import add_shared, new_parser
from humcad.humdrum.edit import Edit, Spine
from humcad.humdrum.errors import InputError
from humcad.score.melody import Melody, main_part, read_melody
from humcad.score.score import Score
from humcad.score.verses import Verse
from humcad.theory.keys import Key

Result = TypeVar("Result")


class Filter(Generic[Result]):
    """The one object behind a command and the Python API. It does no I/O of its own.

    `__init__` raises UsageError for options that do not go together, and `analyse` raises InputError
    for a piece that it cannot analyse. The runner adds `piece` as every table's first column.
    """

    name: str
    purpose: str
    example: str
    operands = "[FILE...]"
    columns: Sequence[str]

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self._notices: dict[str, bool] = {}

    @classmethod
    def parser(cls) -> ArgumentParser:
        parser = new_parser(cls.name, cls.purpose, cls.example, cls.operands)
        cls.add_options(parser)
        add_shared(parser, "--table", "--cdata", "--replace", "files")
        return parser

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        raise NotImplementedError

    def analyse(self, score: Score) -> Result:
        raise NotImplementedError

    def analyse_all(self, scores: Sequence[Score]) -> list[Result]:
        """Override where a batch is faster than its pieces one by one."""
        return [self.analyse(score) for score in scores]

    def edit(self, score: Score, result: Result) -> Edit:
        raise NotImplementedError

    def rows(self, score: Score, result: Result) -> Iterable[Sequence[object]]:
        raise NotImplementedError

    @property
    def writes_humdrum(self) -> bool:
        """Override, with `report`, for an output that is neither Humdrum nor the table."""
        return not self.options.table

    def report(self, name: str, score: Score, result: Result) -> str:
        from humcad.cli.table import format_rows

        return format_rows((name, *row) for row in self.rows(score, result))

    def notice(self, message: str) -> None:
        """Have this said on standard error, once in a run."""
        self._notices.setdefault(message, False)

    def messages(self) -> list[str]:
        """The notices that have come up since the last call."""
        new = [message for message, said in self._notices.items() if not said]
        self._notices.update(dict.fromkeys(new, True))
        return new

    def melody(self, score: Score) -> Melody:
        return chosen_melody(score, self.options.k, self.options.key)

    def spine(
        self,
        score: Score,
        name: str,
        tokens: Mapping[int, str],
        owner: int | Verse | None = None,
        records: Mapping[int, str] | None = None,
    ) -> Spine:
        """A spine for a part, a verse or (with no owner) the whole score, placed and named by the options."""
        names = score.piece.names
        if isinstance(owner, Verse):
            beside = score.verse_analyses(owner)
        else:
            beside = score.tracks_of(owner) if owner is not None and score.parts else score.piece.order
        same = [track for track in beside if names[track] in (name, "cdata-" + name)]
        if isinstance(owner, Verse):
            after: int | None = same[-1] if same else owner.track
        else:
            after = None if beside[-1] == score.piece.order[-1] else beside[-1]
        replaces = same[-1] if same and self.options.replace else None
        return Spine("cdata-" + name if self.options.cdata else name, tokens, after, records or {}, replaces)


def chosen_part(score: Score, number: int | None) -> int | None:
    """The part that `-k` names, or None without the option."""
    if number and number > len(score.parts):
        cause = f"-k {number}, but the piece has {len(score.parts)} **kern spines"
        raise InputError(cause, score.piece.blocks[0].start)
    return number - 1 if number else None


def chosen_melody(score: Score, number: int | None, key: Key | None = None) -> Melody:
    """The voice that `-k` names, else the piece's tune, in the key that `--key` names."""
    return read_melody(score, chosen_part(score, number) if number else main_part(score), key)
