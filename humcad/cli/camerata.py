"""camerata: ask a score in English."""

from argparse import ArgumentParser, Namespace
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import gcd, lcm
from typing import NamedTuple

from humcad.cli.filter import Filter, chosen_part
from humcad.cli.main import USAGE, UsageError, output
from humcad.cli.options import add_shared
from humcad.cli.runner import run_tool
from humcad.cli.table import Notation, format_rows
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
from humcad.score.marking import Tokens, colour, colour_again
from humcad.score.score import Score


class Found(NamedTuple):
    sheet: Sheet
    passages: list[Passage]


class Camerata(Filter[Found]):
    name = "camerata"
    purpose = "Add **camerata: the passages that match a query in English."
    example = "camerata --table 'rising sixth followed by a rest in the soprano' *.krn"
    operands = "QUERY [FILE...]"
    columns: Sequence[str] = (
        "passage",
        "start",
        "end",
        "match",
        "bar",
        "beat",
        "end_bar",
        "end_beat",
        "parts",
    )

    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        if options.query is None:
            raise UsageError("no query; try camerata 'dotted minim G' FILE")
        try:
            self.query = parse(options.query)
        except QueryError as error:
            raise UsageError(error.pointing(options.query)) from None
        asked = [name for name in ("count", "list", "mark") if getattr(options, name)]
        if asked[1:] or (options.table and asked and asked != ["count"]):
            raise UsageError(f"--{asked[0]} and --{asked[1] if asked[1:] else 'table'} do not go together")
        self.counts = options.count or (self.query.counts and not (asked or options.table))
        if self.counts:
            self.columns = ("count",)
        self.searched = False
        self.stranger = False

    @classmethod
    def add_options(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "query", nargs="?", metavar="QUERY", help="such as 'two quavers then a minim G' or 'half cadence'"
        )
        add("-c", "--count", action="store_true", help="write each piece's name and number of matches")
        add("-l", "--list", action="store_true", help="write the names of the pieces that match")
        add("--explain", action="store_true", help="say how the query is read, and search nothing")
        add("--questions", metavar="XML", help="answer a C@merata task file, with the task's habits")
        add("--no-habits", action="store_true", help="answer it as any other query is answered")
        add_shared(parser, "-k", "--mark")

    def analyse(self, score: Score) -> Found:
        sheet = Sheet(score)
        try:
            passages = Search(sheet).answer(self.query.pattern, chosen_part(score, self.options.k))
        except InputError as error:
            self.stranger |= isinstance(error, MissingPart) and error.guessed
            raise InputError(error.cause, score.piece.blocks[0].start) from None
        self.searched = True
        return Found(sheet, passages)

    @property
    def writes_humdrum(self) -> bool:
        return not (self.options.table or self.options.list or self.counts)

    def edit(self, score: Score, result: Found) -> Edit:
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
            parts = set(range(len(score.parts)))
            references = colour_again(score, parts, events_of(result.passages), "camerata", marks)
        elif self.options.mark:
            references = colour(score, events_of(result.passages), "camerata", marks)
        tokens = {line: " ".join(labels) for line, labels in signs.items()}
        return Edit([self.spine(score, "camerata", tokens)], marks, references)

    def report(self, name: str, score: Score, result: Found) -> str:
        if self.options.list:
            return name + "\n" if result.passages else ""
        return format_rows((name, *row) for row in self.rows(score, result))

    def rows(self, score: Score, result: Found) -> Iterator[Sequence[object]]:
        sheet, passages = result
        if self.counts:
            yield (len(passages),)
            return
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
            )


def _crotchets(ticks: int, resolution: int) -> Notation:
    common = gcd(ticks, resolution)
    return Notation(f"{ticks // common}/{resolution // common}".removesuffix("/1"))


def run(argv: Sequence[str]) -> int:
    options = Camerata.parser().parse_intermixed_args(argv)
    if options.questions:
        others = [
            name
            for name in ("count", "list", "explain", "mark", "table", "cdata", "replace", "k")
            if getattr(options, name)
        ]
        if options.query is not None or others:
            raise UsageError("--questions takes its queries and scores from the file, and writes XML only")
        from humcad.cli.camerata_questions import answer_questions

        return answer_questions(options.questions, not options.no_habits)
    if options.no_habits:
        raise UsageError("--no-habits is for --questions; other queries have no such habits")
    tool = Camerata(options)
    if options.explain:
        from humcad.query.explain import explain

        output(explain(tool.query.pattern))
        return 0
    status = run_tool(tool, options.files)
    # A word that is neither known nor any piece's part was not understood.
    return USAGE if tool.stranger and not tool.searched else status
