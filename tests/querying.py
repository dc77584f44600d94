"""Searching small scores. A match is (start, end) in crotchets."""

from support import humdrum

from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import search
from humcad.score.score import Score


def found(text, query):
    score = Score.from_text(text)
    return [
        (each.start / score.resolution, each.end / score.resolution)
        for each in search(score, parse(query).pattern)
    ]


def line(notes):
    return humdrum("**kern *M4/4 " + notes)
