"""A grouping of songs, scored against known tune families."""

from collections.abc import Iterator, Sequence

from humcad.evaluation.families import b_cubed
from humcad.filters.cadindex.filter import Indexer
from humcad.filters.cadindex.options import IndexOptions
from humcad.filters.learning.corpus import LabelledCorpus
from humcad.filters.learning.options import EvaluateOptions
from humcad.filters.sources import STANDARD_INPUT, Source, path_of
from humcad.humdrum.errors import InputError
from humcad.training.groups import GroupTable

_TABLE_SUFFIXES = (".tsv", ".csv", ".txt")


def evaluate(options: EvaluateOptions, corpus: LabelledCorpus) -> Iterator[Sequence[object]]:
    """The input is tables of families, or songs to sort. A song without a family is a family of one."""
    found: list[tuple[str, object]] = []
    songs: list[Source] = []
    for number, source in enumerate(corpus.sources):
        if table := _table(source, corpus, songs):
            rows = table.rows.items()
            found += [(name, (number, row.group, "" if row.group else name)) for name, row in rows]
    if songs:
        found += _sorted_songs(songs, options, corpus)
    elif given := options.given("k", "tightness", "tune_only"):
        raise InputError(f"{given[0]} is for songs, and the input is a table of families")
    corpus.groups.unlisted(name for name, _ in found)
    scored = [(group, corpus.groups[name].group) for name, group in found if corpus.groups[name].group]
    if not scored:
        raise InputError(f"no song has a family in {corpus.groups.path}")
    if len(scored) < len(found):
        corpus.warn(f"left out {len(found) - len(scored)} without a family in {corpus.groups.path}")
    groups, families = zip(*scored, strict=True)
    yield "songs", "families", "found", "precision", "recall", "f1"
    yield len(scored), len(set(families)), len(set(groups)), *b_cubed(groups, families)


def _table(source: Source, corpus: LabelledCorpus, songs: list[Source]) -> GroupTable | None:
    """The table that a source is; if it is music, it goes to `songs`."""
    if isinstance(source, str) and (source == STANDARD_INPUT or source.lower().endswith(_TABLE_SUFFIXES)):
        with corpus.open(source) as file:
            content = file.read()
        if b"**kern" not in content:
            return GroupTable(path_of(source) or corpus.unnamed, content)
        source = content if source == STANDARD_INPUT else source
    songs.append(source)
    return None


def _sorted_songs(
    sources: list[Source], options: EvaluateOptions, corpus: LabelledCorpus
) -> list[tuple[str, object]]:
    tool = Indexer(
        IndexOptions(families=True, k=options.k, tightness=options.tightness, tune_only=options.tune_only)
    )
    songs = [
        song for batch in corpus.read(sources) for song in corpus.analyse(tool, batch, tool.named).values()
    ]
    family = 1 + tool.columns.index("family")
    return [(str(row[0]), row[family]) for row in tool.table(songs)]
