"""Searching small scores. A match is (start, end) in crotchets."""

from support import humdrum

from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import search
from humcad.query.search.naming import name_of
from humcad.query.search.sheet import Sheet
from humcad.score.score import Score


def found(text, query):
    score = Score.from_text(text)
    return [
        (each.start / score.resolution, each.end / score.resolution)
        for each in search(score, parse(query).pattern)
    ]


def answers(text, query):
    """The start of each match, and what it is."""
    sheet = Sheet(Score.from_text(text))
    passages = search(sheet.score, parse(query).pattern)
    return [(each.start / sheet.score.resolution, name_of(sheet, each)) for each in passages]


def line(notes):
    return humdrum("**kern *M4/4 " + notes)
