"""Signs written into `**kern` tokens, for the options that say so."""

import re
from collections.abc import Iterable, Sequence
from math import gcd

from humcad.humdrum.errors import InputError
from humcad.score.melody import Melody, parts_of
from humcad.score.score import Score
from humcad.score.tokens import PHRASE_END, PHRASE_START
from humcad.theory.pitch import kern_pitch

FREE_SIGNIFIERS = "@ijlNVZ+|<>"

Tokens = dict[tuple[int, int], str]


def colour(score: Score, events: Iterable[int], meaning: str, tokens: Tokens) -> list[str]:
    """Mark these events in `tokens` with a signifier that the piece does not use; return its RDF record."""
    events = set(events)
    if not events:
        return []
    piece = score.piece
    used = set("".join(token for track in score.parts for _, token in piece.tokens(track)))
    for comment in piece.comments:
        if comment.startswith("!!!RDF**kern"):
            used.update(comment.partition(":")[2].partition("=")[0])
    signifier = next((sign for sign in FREE_SIGNIFIERS if sign not in used), None)
    if not signifier:
        raise InputError("no signifier is free to mark notes with", piece.blocks[0].start)
    for event in events:
        add_sign(score, event, tokens, after=signifier)
    return [_record(signifier, meaning)]


def colour_again(
    score: Score, parts: set[int], events: Iterable[int], meaning: str, tokens: Tokens
) -> list[str]:
    """As `colour`, but in place of the marks that an earlier run left in these parts."""
    signs = (sign for sign in FREE_SIGNIFIERS if _record(sign, meaning) in score.piece.comments)
    signifier = next(signs, None)
    if not signifier:
        return colour(score, events, meaning, tokens)
    every = score.events
    for line, column, part, text in zip(every.line, every.column, every.part, every.text, strict=True):
        if part in parts and signifier in text:
            token = tokens.get((line, column), score.piece.rows[line][column])
            tokens[line, column] = token.replace(signifier, "")
    for event in events:
        add_sign(score, event, tokens, after=signifier)
    return []


def _record(signifier: str, meaning: str) -> str:
    return f'!!!RDF**kern: {signifier} = marked note, color="orange", {meaning}'


def plain_token(score: Score, event: int) -> str:
    """An event's length and pitch as they were read; without a pitch, an invisible rest."""
    events = score.events
    whole, ticks = 4 * score.resolution, events.duration[event]
    common = gcd(whole, ticks)
    value = f"{whole // common}%{ticks // common}".removesuffix("%1") if ticks else "8q"
    return value + (kern_pitch(events.step[event], events.alter[event]) if events.midi[event] else "ryy")


def remove_phrase_marks(score: Score, part: int, tokens: Tokens) -> None:
    events = score.events
    for line, column, own, flags in zip(events.line, events.column, events.part, events.flags, strict=True):
        if own == part and flags & (PHRASE_START | PHRASE_END):
            tokens[line, column] = re.sub(r"&*[{}]", "", score.piece.rows[line][column])


def mark_phrases(melody: Melody, ends: Sequence[int], tokens: Tokens) -> None:
    """Write `{ }` for the phrases that end on these notes, in place of those that the melody has."""
    for part in parts_of(melody):
        remove_phrase_marks(melody.score, part, tokens)
    for before, end in zip([-1, *ends], ends, strict=False):
        add_sign(melody.score, melody.event[before + 1], tokens, before="{")
        add_sign(melody.score, melody.last_event[end], tokens, after="}")


def add_sign(score: Score, event: int, tokens: Tokens, before: str = "", after: str = "") -> None:
    """Put signs round one note of a token, on top of the changes already in `tokens`."""
    events = score.events
    line, column = events.line[event], events.column[event]
    written = score.piece.rows[line][column]
    first = event
    while first and (events.line[first - 1], events.column[first - 1]) == (line, column):
        first -= 1
    place = -1
    # As in read_token, any white space parts the notes, and here it is kept.
    as_written = re.split(r"(\s+)", written)
    for sibling in range(first, event + 1):
        place = as_written.index(events.text[sibling], place + 1)
    subtokens = re.split(r"(\s+)", tokens.get((line, column), written))
    subtokens[place] = before + subtokens[place] + after
    tokens[line, column] = "".join(subtokens)
