"""camerata: ask a score in English."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import gcd, lcm
from typing import NamedTuple

from humcad.filters.base import Filter, Notation, chosen_part
from humcad.filters.camerata.options import QueryOptions
from humcad.filters.errors import UsageError
from humcad.humdrum.edit import Edit
from humcad.humdrum.errors import InputError
from humcad.humdrum.piece import DATA
from humcad.query.notation import coarsest_divisions, written
from humcad.query.parsing.errors import QueryError
from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import Search
from humcad.query.search.parts import MissingPart, labels_of
from humcad.query.search.passages import Passage, events_of
from humcad.query.search.sheet import Sheet
from humcad.query.spine import spine_records
from humcad.query.tree import Query
from humcad.score.marking import Tokens, colour, colour_again
from humcad.score.score import Score

_COLUMNS = ("passage", "start", "end", "match", "bar", "beat", "end_bar", "end_beat", "parts", "answer")


class QueryAnswer(NamedTuple):
    sheet: Sheet
    passages: list[Passage]
    total: int


def explain_query(query: str) -> str:
    """How `camerata` reads a query, as `--explain` prints it."""
    from humcad.query.explain import explain

    return explain(_understood(query).pattern)


def _understood(query: object) -> Query:
    if not isinstance(query, str):
        raise UsageError("no query; try camerata 'dotted minim G' FILE")
    try:
        return parse(query)
    except QueryError as error:
        raise UsageError(error.pointing(query)) from None


class QueryFilter(Filter[QueryOptions, QueryAnswer]):
    name = "camerata"

    def __init__(self, options: QueryOptions, wants_passages: bool = False) -> None:
        """Unless its passages are wanted, "how many" is counted, and "what" asks for the table."""
        super().__init__(options)
        self.query = _understood(options.query)
        self.counts = options.count or (self.query.counts and not (wants_passages or options.mark))
        self.columns = ("count",) if self.counts else _COLUMNS
        self.names = self.query.names and not (wants_passages or options.mark or self.counts)
        self.presumes = self.query.presumes and not self.counts
        self._searched = self._matched = self._guessed_part = False
        for word in self.query.epithets:
            self.notice(f'"{word}" is taken to describe, and narrows nothing')

    @property
    def misunderstood(self) -> bool:
        """Whether a word of the query has proved neither known nor the name of any piece's part."""
        return self._guessed_part and not self._searched

    @property
    def why_empty(self) -> str | None:
        """Where no piece has a match, the reading that found none, since it may not be the one meant."""
        if self._matched or not self._searched:
            return None
        from humcad.query.explain import in_brackets

        reading = in_brackets(self.query.pattern)
        if self.presumes:
            return f"cannot answer: the query expects a match, and may be misread; nothing matches {reading}"
        return f"nothing matches {reading}"

    def analyse(self, score: Score) -> QueryAnswer:
        sheet = Sheet(score)
        try:
            search, pattern, part = Search(sheet), self.query.pattern, chosen_part(score, self.options.k)
            passages = search.answer(pattern, part)
            total = search.count(pattern, part) if self.query.counts else len(passages)
        except InputError as error:
            self._guessed_part |= isinstance(error, MissingPart) and error.guessed
            raise InputError(error.cause, score.piece.blocks[0].start) from None
        if not passages:
            self._say_why_none(search, part)
        self._searched = True
        self._matched |= bool(passages)
        if "chords" in vars(sheet) and sheet.has_harm:
            from humcad.analysis.harmony.chords import unread_notice

            if message := unread_notice(score):
                self.notice(message, score)
        return QueryAnswer(sheet, passages, total)

    def _say_why_none(self, search: Search, part: int | None) -> None:
        """Second readings are only named, so that one query means the same in every piece."""
        from humcad.query.near_misses import second_readings, unencoded

        for name in unencoded(self.query.pattern, search.sheet):
            self.notice(f"a piece has no {name} encoded, so its lack of matches proves nothing")
        with suppress(InputError):
            for other, advice in () if self._searched else second_readings(self.query.pattern):
                if search.answer(other, part):
                    self.notice(f"no match: {advice}")

    def edit(self, score: Score, result: QueryAnswer) -> Edit:
        lines = [line for line, kind in enumerate(score.piece.kinds) if kind == DATA]
        times = [score.times[line] for line in lines]
        signs: dict[int, list[str]] = {}
        for number, passage in enumerate(result.passages, 1):
            if passage.start == passage.end:
                covered = sorted({score.events.line[event] for event in events_of([passage])})
            else:
                # Grace notes share the time of the note after them, and are left outside.
                first = max(bisect_left(times, passage.start + 1) - 1, 0)
                covered = lines[first : max(bisect_left(times, passage.end), first + 1)]
            label = str(number)
            for line in covered:
                signs.setdefault(line, []).append(label)
            signs[covered[0]][-1] = "[" + label
            signs[covered[-1]][-1] += "]"
        marks: Tokens = {}
        references = []
        if self.options.mark and self.options.replace:
            references = colour_again(
                score, set(range(len(score.parts))), events_of(result.passages), "camerata", marks
            )
        elif self.options.mark:
            references = colour(score, events_of(result.passages), "camerata", marks)
        tokens = {line: " ".join(labels) for line, labels in signs.items()}
        parts = (
            [result.sheet.parts_of(events_of([each])) for each in result.passages] if score.parts[1:] else []
        )
        records = spine_records(score, self.options.query, parts)
        return Edit([self.spine(score, "camerata", tokens, records=records)], marks, references)

    def rows(self, score: Score, result: QueryAnswer) -> Iterator[Sequence[object]]:
        sheet, passages = result.sheet, result.passages
        if self.counts:
            yield (result.total,)
            return
        from humcad.query.search.naming import name_of

        divisions = lcm(*(coarsest_divisions(sheet, each.start, each.end) for each in passages))
        labels = (
            [label or f"spine {part}" for part, label in enumerate(labels_of(sheet.staves), 1)]
            if passages
            else []
        )
        for number, passage in enumerate(passages, 1):
            start, end = passage[:2]
            last = score.position(max(start, end - 1))
            beat = sheet.ticks(1, "beat", max(start, end - 1))
            parts = sorted(sheet.parts_of(events_of([passage])), reverse=True)
            yield (
                Notation(written(sheet, start, end, divisions)),
                _crotchets(start, score.resolution),
                _crotchets(end, score.resolution),
                number,
                *score.position(start),
                last[0],
                round(last[1] + (end > start) / beat, 6),
                ", ".join(dict.fromkeys(labels[part] for part in parts)),
                name_of(sheet, passage),
            )


def _crotchets(ticks: int, resolution: int) -> Notation:
    common = gcd(ticks, resolution)
    return Notation(f"{ticks // common}/{resolution // common}".removesuffix("/1"))
