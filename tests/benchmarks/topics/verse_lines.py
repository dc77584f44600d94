"""Hymns with exactly their metre, and chansons with exactly their poem, by a model that saw neither."""

import csv
from difflib import SequenceMatcher
from itertools import combinations, groupby
from statistics import fmean

from commands import command, rows
from topics.phrases_held_out import held_out_model

from humcad.analysis.phrases.poem import spelling_key
from humcad.evaluation.folds import fold_of
from humcad.training.groups import GroupTable

PAGE = "accuracy-lines.md"
TOLERANCE = 0.04  # one piece
FOLDS = (3, 4)
SAME_LINE = 0.85


def listed(path):
    return csv.DictReader(path.read_text("utf-8").splitlines(), dialect="excel-tab", quoting=csv.QUOTE_NONE)


def has_text(lines, poem):
    """The poem's edition and the parts differ a little in spelling."""
    pairs = ([spelling_key(row["text"].lower()) for row in pair] for pair in zip(lines, poem, strict=False))
    return len(lines) == len(poem) and all(SequenceMatcher(None, *pair).ratio() > SAME_LINE for pair in pairs)


def has_scheme(lines, poem):
    """Lines to which the edition gives no letter may have any."""
    letters = [(ours["rhyme"], theirs["rhyme"]) for ours, theirs in zip(lines, poem, strict=False)]
    pairs = combinations([pair for pair in letters if pair[1]], 2)
    return len(lines) == len(poem) and all((a[0] == b[0]) == (a[1] == b[1]) for a, b in pairs)


def hymn_figures(metres, options):
    alone = rows("cadindex", *options, *metres)
    after = rows("cadindex", *options, stdin=command("cadence", *metres))
    for row, cards in (("hymns: the metre", alone), ("hymns after", after)):
        right = sum(card["syllables"] == metres[card["piece"]] for card in cards)
        yield row, len(metres), right / len(metres)


def chanson_figures(poems, options):
    lines = rows("cadindex", "--lines", *options, *poems)
    found = {piece: list(own) for piece, own in groupby(lines, lambda line: line["piece"])}
    right = [(has_text(found[path], poem), has_scheme(found[path], poem)) for path, poem in poems.items()]
    yield "chansons: the text", len(poems), fmean(text for text, _ in right)
    yield "chansons: the number", len(poems), fmean(scheme for _, scheme in right)
    yield "chansons: text and", len(poems), fmean(map(all, right))


def figures(corpora, is_chosen, *options):
    metres = {
        str(corpora / "hymns" / row["file"]): row["metre"]
        for row in listed(corpora / "hymns/metres.tsv")
        if row["metre"] and is_chosen(row["file"].removesuffix(".abc"))
    }
    poems = {
        str(corpora / f"renaissance/chansons/{name}.krn"): list(poem)
        for name, poem in groupby(listed(corpora / "renaissance/chansons.tsv"), lambda row: row["piece"])
        if is_chosen(name)
    }
    return [*hymn_figures(metres, options), *chanson_figures(poems, options)]


def measure(corpora, work):
    model, groups_path, _ = held_out_model(corpora, work)
    groups = GroupTable(groups_path)
    for row, count, share in figures(corpora, lambda name: fold_of(name, groups) in FOLDS, "--model", model):
        yield row, {"pieces": count, "right": share}
