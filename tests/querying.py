"""Searching small scores. A match is (start, end) in crotchets."""

import re
from fractions import Fraction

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


def aligned(*spines):
    """A piece from spines of (header, "4c 4d | 2e"). Beside `**kern`, a token is written "4:V7"."""
    columns = []
    for _, music in spines:
        tokens, time = {}, Fraction(0)
        for number, bar in enumerate(music.split("|"), 1):
            tokens[time, 0] = f"={number}"
            for token in bar.split():
                if token.startswith("*"):
                    tokens[time, 1] = token
                    continue
                tokens[time, 2] = token.split(":")[-1]
                time += Fraction(1, int(re.search("[0-9]+", token)[0]))
        columns.append(tokens)
    places = sorted(set().union(*columns))
    return humdrum(
        *(
            " ".join([header, *(tokens.get(place, "=*."[place[1]]) for place in places)])
            for (header, _), tokens in zip(spines, columns, strict=True)
        )
    )
