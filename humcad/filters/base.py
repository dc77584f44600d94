"""What a filter is: options, an analysis of scores, and that analysis as spines or as rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from humcad.filters.options import Options
from humcad.filters.values import SpineOptions, typed_key
from humcad.humdrum.edit import Edit, Spine, write
from humcad.humdrum.errors import InputError
from humcad.score.score import Score
from humcad.score.verses import Verse

if TYPE_CHECKING:
    from humcad.score.melody import Melody

AnyOptions = TypeVar("AnyOptions", bound=Options)
FilterOptions = TypeVar("FilterOptions", bound=SpineOptions)
Result = TypeVar("Result")


class Notation(str):
    """A cell in humcad's own vocabulary, such as the numeral `-VII`, which is written exactly as it is."""


class Analyser(Generic[AnyOptions, Result]):
    """The one object behind a command and its Python method. It reads and writes no stream.

    A subclass has `analyse`, or `analyse_all` where a batch is faster than its pieces one by one. They raise
    InputError for a piece that cannot be analysed. The fronts put `piece` before the `columns`.
    """

    name: str
    columns: Sequence[str]
    # Without it, batches stay small, so that the next command in a pipe never waits long for its work.
    gains_by_batches = False

    def __init__(self, options: AnyOptions) -> None:
        self.options = options
        self.notices: list[tuple[str, Score | None]] = []

    def analyse(self, score: Score) -> Result:
        raise NotImplementedError

    def analyse_all(self, scores: Sequence[Score]) -> list[Result]:
        return [self.analyse(score) for score in scores]

    def notice(self, message: str, about: Score | None = None) -> None:
        """Have this said to the user: of one piece, or else once in a run."""
        self.notices.append((message, about))


class Filter(Analyser[FilterOptions, Result]):
    """An analyser whose result can be written into the piece, or as the rows of a table."""

    def edit(self, score: Score, result: Result) -> Edit:
        raise NotImplementedError

    def rows(self, score: Score, result: Result) -> Iterable[Sequence[object]]:
        raise NotImplementedError

    def humdrum(self, score: Score, result: Result) -> str:
        return write(score.piece, self.edit(score, result))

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
            beside = score.piece.order if owner is None or len(score.parts) < 2 else score.tracks_of(owner)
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


def chosen_melody(score: Score, number: int | None, key: str | None = None) -> "Melody":
    """The voice that `-k` names, else the piece's tune, in the key that `--key` names."""
    from humcad.score.melody import main_part, read_melody  # which `rhyme` does without

    return read_melody(score, chosen_part(score, number) if number else main_part(score), typed_key(key))
