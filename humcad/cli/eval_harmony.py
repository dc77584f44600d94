"""cadeval --task harmony and --task cadences: agreement with an analyst's spines."""

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from humcad.analysis.cadences.cadences import TYPES, written_cadences
from humcad.analysis.harmony.chords import written_chords
from humcad.cli.harman import chord_finder
from humcad.cli.harmonic_cadence import cadence_finder
from humcad.cli.main import output, say
from humcad.cli.sources import Entry, Sources
from humcad.cli.table import format_rows
from humcad.evaluation import harmony as scoring
from humcad.evaluation.folds import group_of, read_groups
from humcad.humdrum.errors import InputError
from humcad.score.score import Score

ALL = "all"


def labelled_scores(sources: Sources, task: str) -> Iterator[tuple[Entry, Score]]:
    """The pieces that have notes and this task's labels. It is an error if there are none."""
    spine = "**harm numerals" if task == "harmony" else "**cadence types"
    labelled, unlabelled = 0, []
    for entry, score in sources.scores():
        labels = (
            written_cadences(score) if task == "cadences" else [c for c in written_chords(score) if c.numeral]
        )
        if labels and score.notes:
            labelled += 1
            yield entry, score
        else:
            unlabelled.append(entry.name)
    if not labelled:
        raise InputError(f"no piece has notes and {spine}")
    if unlabelled:
        say(sources.command, f"left out {len(unlabelled)} without {spine}, such as {unlabelled[0]}")


def evaluate(options: Namespace) -> int:
    sources = Sources("cadeval", options.files)
    rows = _harmony_rows if options.task == "harmony" else _cadence_rows
    output(format_rows(rows(options, sources, read_groups(options.groups))))
    return sources.status


def _rows_of(entry: Entry, groups: dict[str, str]) -> set[str]:
    return {ALL, group_of(entry.name, groups) or ALL}


def _total_last(group: str) -> tuple[bool, str]:
    return group == ALL, group


def _harmony_rows(options: Namespace, sources: Sources, groups: dict[str, str]) -> Iterator[Sequence[object]]:
    find_chords = chord_finder(options.method, options.model)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for entry, score in labelled_scores(sources, "harmony"):
        counts = scoring.agreement(find_chords(score, None), written_chords(score), score.resolution)
        for group in _rows_of(entry, groups):
            totals[group].update(counts, pieces=1)
    yield "group", "pieces", "crotchets", *scoring.MEASURES
    for group in sorted(totals, key=_total_last):
        counts = totals[group]
        shares = (counts[measure] / (counts["time"] or 1) for measure in scoring.MEASURES)
        yield group, counts["pieces"], round(counts["time"]), *shares


def _cadence_rows(options: Namespace, sources: Sources, groups: dict[str, str]) -> Iterator[Sequence[object]]:
    """From the notes alone, and again from the analyst's chords in the pieces that have them."""
    find_chords, find_cadences = (
        chord_finder(options.method, None),
        cadence_finder(options.method, options.model),
    )
    totals: dict[str, dict[str, Counter[tuple[str, str]]]] = defaultdict(lambda: defaultdict(Counter))
    for entry, score in labelled_scores(sources, "cadences"):
        for source, chords in (("harman", find_chords(score, None)), ("given", written_chords(score))):
            if chords:
                counts = scoring.matches(
                    find_cadences(score, chords), written_cadences(score), score.resolution
                )
                for group in _rows_of(entry, groups):
                    totals[group][source].update(counts)
    yield "group", "chords", "cadence", "labelled", "found", "precision", "recall", "f1"
    for group in sorted(totals, key=_total_last):
        for source, counts in totals[group].items():
            for kind in (*TYPES, scoring.ANY_TYPE):
                sizes = counts[kind, "labelled"], counts[kind, "found"]
                if any(sizes):
                    yield group, source, kind, *sizes, *scoring.precision_recall_f1(counts, kind)
