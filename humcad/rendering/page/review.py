"""All that the page must know to correct a piece, so that its script reads no **kern and knows no theory.

The script changes only the fields that are named here, each by its line and column.
"""

from bisect import bisect_right
from typing import Any

from humcad.analysis.confidence import split_confidence
from humcad.analysis.lyrics.words import last_note_lines, read_words
from humcad.analysis.phrases.verse_lines import given_lines
from humcad.humdrum.edit import Edit, Spine, above_comments, write
from humcad.humdrum.piece import DATA, Piece
from humcad.rendering.annotations import (
    NO_TRACK,
    Annotations,
    degree_text,
    key_records,
    sung_syllables,
    tracks_named,
    word_lines,
)
from humcad.rendering.phrases import read_braces
from humcad.score.marking import Tokens, add_sign
from humcad.score.melody import Melody, note_at, parts_of, read_melody
from humcad.score.score import Score
from humcad.score.sung_order import sung_order
from humcad.score.tokens import PHRASE_END
from humcad.score.verses import Verse
from humcad.theory.keys import Key

Json = dict[str, Any]


def moments(score: Score) -> list[tuple[int, str]]:
    """Each data line that takes time, with its bar and beat."""
    lines, times = score.piece.lines_of(DATA), score.times
    ends = [*(times[line] for line in lines[1:]), score.end]
    return [
        (line, bar_and_beat(score, line)) for line, end in zip(lines, ends, strict=True) if times[line] < end
    ]


def bar_and_beat(score: Score, line: int) -> str:
    bar, beat = score.position(score.times[line])
    return f"bar {bar}, beat {round(beat, 2):g}"


def correctable_spines(score: Score, notes: Annotations) -> list[Json]:
    """The rightmost spine of each kind, or one that the page can add.

    kind     "ends", "tonic", "harm", "cadence", "rhyme" or "scheme"
    track    below zero if the piece lacks the spine
    labels   by line, without their probabilities
    columns  from each line on at which the layout changes, the spine's columns
    added    for a spine that the piece lacks, its place and its blank token in every line
    """
    last = {melody.part: track for track, melody in notes.melodies.items()}
    spines = [_ends(notes.melodies[track], track) for track in last.values()]
    typed = [track for track in tracks_named(score, "cadence") if track not in notes.melodies]
    if not spines or score.analysis("harm") is not None:
        spines.append(_harmony(score))
    elif len(score.parts) == 1:
        spines.append(_tonic(score))
    if typed or not notes.melodies:
        spines.append(_cadence_types(score, typed[-1] if typed else None))
    for number, verse in enumerate(
        (verse for verse in score.verses if verse.lines and verse.part is not None), 1
    ):
        spines += _rhymes(score, verse, number)
    for number, spine in enumerate(spines):
        spine.setdefault("track", NO_TRACK - 1 - number)
    return spines


def _spine(score: Score, kind: str, track: int | None, name: str, after: int | None = None) -> Json:
    piece = score.piece
    if track is None:
        return {"kind": kind, "labels": {}, "added": _added(piece, name, after)}
    labels = {line: split_confidence(token)[0] for line, token in reversed(piece.tokens(track))}
    columns = [
        (block.start, [column for column, strand in enumerate(block.layout) if strand.track == track])
        for block in piece.blocks
    ]
    return {"kind": kind, "track": track, "labels": labels, "columns": columns}


def _added(piece: Piece, name: str, after: int | None) -> Json:
    """The spine as a filter would add it."""
    marker = name + "#"
    wider = Piece(write(piece, Edit([Spine(marker, {}, after)])))
    track = wider.names.index(marker)
    places, blanks = [], [""] * len(piece.lines)
    for start, stop, layout, _ in wider.blocks:
        place = next(column for column, strand in enumerate(layout) if strand.track == track)
        places.append((start, place))
        blanks[start:stop] = [row[place] if row else "" for row in wider.rows[start:stop]]
    blanks[piece.blocks[0].start] = "**" + name
    return {"places": places, "blanks": blanks}


def _ends(melody: Melody, track: int) -> Json:
    """`notes` has each note's first and last line, degree and printed degree; `ends`, its tokens' lines."""
    score = melody.score
    beside = score.tracks_of(melody.part)[-1]
    spine = _spine(score, "ends", None if track == NO_TRACK else track, "cadence", beside)
    degrees = [key.degree_name(fifths) for key, fifths in zip(melody.key, melody.fifths, strict=True)]
    ends: dict[int, list[int]] = {}
    for line in spine["labels"]:
        ends.setdefault(note_at(melody, line), []).append(line)
    braces = _braces(melody)
    if track == NO_TRACK:
        given = given_lines(melody)
        ends = {note: [] for note in (braces["closing"] if braces else given.ends if given else ())}
        # Braces say all that a spine would.
        spine |= {"track": NO_TRACK} | ({"added": None} if braces else {})
    last_lines = [score.events.line[event] for event in melody.last_event]
    return spine | {
        "name": "phrase end" + f" in part {melody.part + 1}" * (len(score.parts) > 1),
        "parts": sorted(parts_of(melody)),
        "notes": list(zip(melody.line, last_lines, degrees, map(degree_text, degrees), strict=True)),
        "fifths": melody.fifths,
        "ends": ends,
        "final": sung_order(melody).notes[-1],
        "braces": [braces] if braces else [],
    }


def _braces(melody: Melody) -> Json | None:
    """The (line, column, subtoken) of the braces that are there, and of each note's place for new ones."""
    opening, closing = read_braces(melody)
    if not closing:
        return None
    score = melody.score
    return {
        "lines": melody.line,
        "opening": {note: [_subtoken(score, event) for event in own] for note, own in opening.items()},
        "closing": {note: [_subtoken(score, event) for event in own] for note, own in closing.items()},
        "first": [_subtoken(score, event) for event in melody.event],
        "last": [_subtoken(score, event) for event in melody.last_event],
    }


def _subtoken(score: Score, event: int) -> tuple[int, int, int]:
    tokens: Tokens = {}
    add_sign(score, event, tokens, before="\0")
    [((line, column), token)] = tokens.items()
    return line, column, len(token.partition("\0")[0].split())


def _keys(score: Score, track: int | None, home: Key) -> Json:
    """`keys` has the line and token of each key record, by the data line that follows it.

    A new record goes before its line, or where `above` says so, before the comments that lead to it.
    `home` is the key without any record.
    """
    keys: dict[int, list[tuple[int, str]]] = {}
    timed = [line for line, _ in moments(score)]
    for line, key in key_records(score, track).items() if track is not None else ():
        if (place := bisect_right(timed, line)) < len(timed):
            keys.setdefault(timed[place], []).append((line, key.name))
    above = {line: top for line in timed if (top := above_comments(score.piece, line)) != line}
    return {"keys": keys, "above": above, "home": home.name}


def _harmony(score: Score) -> Json:
    track = score.analysis("harm")
    return _spine(score, "harm", track, "harm") | _keys(score, track, score.home_key) | {"name": "numeral"}


def _tonic(score: Score) -> Json:
    """A song's key is that of its `**kern` spine."""
    track = score.parts[0]
    return _spine(score, "tonic", track, "kern") | _keys(score, track, score.estimated_key) | {"labels": {}}


def _cadence_types(score: Score, track: int | None) -> Json:
    """Braces follow the cadences in parts where they close at them, as after `cadence --phrases`."""
    spine: Json = _spine(score, "cadence", track, "cadence") | {"name": "cadence", "braces": []}
    closing = sorted(line for line, label in spine["labels"].items() if label != "EC")
    for part in range(len(score.parts)) if closing and score.flags_used & PHRASE_END else ():
        melody = read_melody(score, part)
        if braces := melody.line and _braces(melody):
            ends = {note_at(melody, line) for line in closing}
            if 2 * len(ends & set(braces["closing"])) >= max(len(ends), len(braces["closing"])):
                spine["braces"].append(braces)
    return spine


def _rhymes(score: Score, verse: Verse, number: int) -> list[Json]:
    """`words` has the lines of each word's syllables, and that of its letter."""
    own = score.verse_analyses(verse)
    tracks = {kind: [t for t in tracks_named(score, kind) if t in own] for kind in ("rhyme", "scheme")}
    words = read_words(verse)
    sung = sung_syllables(verse)
    lines = sorted(set(last_note_lines(score, verse, words, range(len(words)))))
    spines = []
    for kind in [kind for kind in tracks if tracks[kind]] or ["rhyme"]:
        spine = _spine(score, kind, tracks[kind][-1] if tracks[kind] else None, kind, verse.track)
        # A letter that stands elsewhere in its word is corrected where it is.
        slots = {tuple(word_lines(sung, line)): line for line in [*lines, *sorted(spine["labels"])]}
        name = kind + f" {number}" * (len(score.verses) > 1)
        places = [(syllables, line) for syllables, line in sorted(slots.items()) if syllables]
        spines.append(spine | {"name": name, "verse": verse.track, "words": places})
    return spines
